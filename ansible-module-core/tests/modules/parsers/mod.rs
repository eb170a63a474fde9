//! A quick, seeded run of the fuzz target in `tests/fuzz`, on mutations of valid input.

mod target;

use fastrand::Rng;

const JSON: &str = r#"{"a": [1, -2.5e3, NaN, "\ud83d\ude00\udcff\n", null], "b": {"c": 123456789012345678901234567890}}"#;
const SPEC: &str =
    r#"{"argument_spec": {"a": {"type": "list", "elements": "int"}}, "params": {"a": "1,2"}}"#;
const PYTHON: &str = r#"{'a': (1, 0x1f, -1_0.5e-3), 2: r'\x', "c": {None, '\101\u00e9' """x"""}}"#;
const PAIRS: &str = r#"a=1, b="x y" c=\'"#;
const SIZE: &str = "1.5 MB";
const PATH_AND_URL: &str = "~/${A}/$B https://u:p%41@h";

#[test]
fn the_properties_hold_for_mutated_input() {
    let seeds = [JSON, SPEC, PYTHON, PAIRS, SIZE, PATH_AND_URL];
    let mut random = Rng::with_seed(3);
    for _ in 0..5000 {
        let mut input = random.choice(seeds).unwrap().as_bytes().to_vec();
        for _ in 0..random.u8(..4) {
            mutate(&mut input, &mut random);
        }
        target::exercise(&input);
    }
}

/// Inserts any byte, inserts a byte that is likely to be syntax, or removes a few bytes.
fn mutate(input: &mut Vec<u8>, random: &mut Rng) {
    let position = random.usize(..=input.len());
    match random.u8(..3) {
        0 => input.insert(position, random.u8(..)),
        1 => input.insert(position, *random.choice(PYTHON.as_bytes()).unwrap()),
        _ => {
            let end = input.len().min(position + random.usize(..9));
            input.drain(position..end);
        }
    }
}
