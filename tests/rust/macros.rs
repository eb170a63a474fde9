//! What the macros reject, and that what they accept compiles anywhere.

mod accepted;
mod hygiene;

use std::io::Write;

/// The compiler's own wording drifts, so the expected text belongs to one release.
const RECORDED_WITH: &str = "rustc 1.95.";

#[test]
fn each_mistake_is_a_compile_error() {
    let version = std::process::Command::new("rustc")
        .arg("--version")
        .output()
        .unwrap()
        .stdout;
    if !version.starts_with(RECORDED_WITH.as_bytes()) {
        assert!(
            std::env::var_os("CI").is_none(),
            "CI needs {RECORDED_WITH}x, or new expected output"
        );
        // The test harness would swallow what `eprintln!` prints.
        let reason = format!("the expected messages are those of {RECORDED_WITH}x");
        return writeln!(std::io::stderr(), "skipped: {reason}").unwrap();
    }
    trybuild::TestCases::new().compile_fail("compile_fail/*/*.rs");
}
