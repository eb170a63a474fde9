//! A quick, seeded run of the fuzz target in `tests/fuzz`, on mutations of valid input.

mod target;

#[test]
fn mutated_input_never_panics_and_json_round_trips() {
    let seeds = [
        r#"{"a": [1, -2.5e3, NaN, "\ud83d\ude00\udcff\n", null], "b": {"c": 123456789012345678901234567890}}"#,
        r#"{'a': (1, 0x1f, -1_0.5e-3), 2: r'\x', "c": {None, '\101\u00e9' """x"""}}"#,
        r#"a=1, b="x y" c=\'"#,
        "1.5 MB",
        "~/${A}/$B https://u:p%41@h",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let mut input = random.choice(seeds).unwrap().as_bytes().to_vec();
        for _ in 0..random.u8(..4) {
            let at = random.usize(..=input.len());
            match random.u8(..3) {
                0 => input.insert(at, random.u8(..)),
                1 => input.insert(at, *random.choice(seeds[1].as_bytes()).unwrap()),
                _ => drop(input.drain(at..input.len().min(at + random.usize(..9)))),
            }
        }
        target::exercise(&input);
    }
}
