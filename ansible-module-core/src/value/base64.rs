//! Standard base64. The `base64` crate would add 3% to the compile time of a minimal module.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn encode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len().div_ceil(3) * 4);
    for group in bytes.chunks(3) {
        let mut word = [0; 4];
        word[1..=group.len()].copy_from_slice(group);
        for place in 0..4 {
            let digit = DIGITS[(u32::from_be_bytes(word) >> (18 - 6 * place)) as usize & 63];
            text.push(if place <= group.len() {
                digit.into()
            } else {
                '='
            });
        }
    }
    text
}

pub fn decode(text: &str) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::with_capacity(text.len() / 4 * 3);
    for group in text.trim_end_matches('=').as_bytes().chunks(4) {
        let mut word = 0;
        for (place, digit) in group.iter().enumerate() {
            let value = match digit {
                b'A'..=b'Z' => digit - b'A',
                b'a'..=b'z' => digit - b'a' + 26,
                b'0'..=b'9' => digit - b'0' + 52,
                b'+' => 62,
                b'/' => 63,
                _ => return Err("the content is not valid base64"),
            };
            word |= u32::from(value) << (18 - 6 * place);
        }
        bytes.extend_from_slice(&word.to_be_bytes()[1..group.len()]);
    }
    Ok(bytes)
}

#[cfg(test)]
#[test]
fn agrees_with_the_base64_crate() {
    use ::base64::Engine;
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..300 {
        let bytes = Vec::from_iter((0..length).map(|_| random.u8(..)));
        assert_eq!(
            encode(&bytes),
            ::base64::engine::general_purpose::STANDARD.encode(&bytes)
        );
        assert_eq!(decode(&encode(&bytes)), Ok(bytes));
    }
    assert!(decode("a b").is_err());
}
