//! A program's output, masked and cut to a size that a failed result can carry.

use crate::mask::{HIDDEN, Masker};

/// How much is kept from each end.
const PART: usize = 32 * 1024;

/// The start of a long output and, if it is complete, its end, where programs say what went wrong.
///
/// An output that was cut off may end in half a secret, which no masker would recognise.
pub fn shorten(output: &[u8], is_cut_off: bool, masker: &Masker) -> String {
    if output.len() <= 2 * PART || is_cut_off {
        return masker.excerpt(output, 2 * PART);
    }
    let start = masker.excerpt(output, PART);
    let end = masked_end(output, masker);
    format!("{start} {end}")
}

fn masked_end(output: &[u8], masker: &Masker) -> String {
    // The search begins before the cut, to find a secret that the cut would split.
    let searched = &output[output.len().saturating_sub(PART + masker.lookahead())..];
    let mut done = searched.len() - PART;
    let mut masked = Vec::new();
    for secret in masker.find(searched) {
        if secret.end > done {
            masked.extend(&searched[done..secret.start.max(done)]);
            masked.extend(HIDDEN.bytes());
            done = secret.end;
        }
    }
    masked.extend(&searched[done..]);
    String::from_utf8_lossy(&masked).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::Secrets;

    fn masker() -> Masker {
        let mut secrets = Secrets::default();
        secrets.add(&"hunter2".into());
        Masker::new(&secrets)
    }

    #[test]
    fn neither_cut_splits_a_secret() {
        let filler = ".".repeat(PART - 3);
        let output = format!("{filler}hunter2 {filler} hunter2{filler}");
        let expected = format!("{filler}******** [...] ********{filler}");
        assert!(shorten(output.as_bytes(), false, &masker()) == expected);
    }

    #[test]
    fn the_end_of_a_cut_off_output_is_left_out() {
        let output = ".".repeat(3 * PART) + "hunt";
        assert!(shorten(output.as_bytes(), true, &masker()).ends_with(". [...]"));
    }
}
