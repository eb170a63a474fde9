use std::time::Duration;

use ansible_module_core::command::{Command, find_program};

use crate::{assert_fails, scripted};

fn shell(script: &str) -> Command {
    Command::new("sh").args(["-c", script])
}

#[test]
fn arguments_stay_text_and_the_locale_is_fixed() {
    let output = shell("printf '%s|' \"$0\" \"$LC_ALL\" \"$A\" \"$PWD\"")
        .arg("$HOME; ~ *")
        .env("A", "1")
        .current_dir("/")
        .query();
    assert_eq!(output.unwrap().stdout(), "$HOME; ~ *|C|1|/|");
}

#[test]
fn large_binary_streams_do_not_deadlock() {
    let input = Vec::from_iter((0..=255).cycle().take(5 << 20));
    let output = shell("head -c 3000000 /dev/zero >&2; cat")
        .stdin(input.clone())
        .query()
        .unwrap();
    assert!(output.stdout_bytes() == input && output.stderr().len() == 3_000_000);
    assert_eq!(shell("exit 0").stdin(input).query().unwrap().rc(), 0);
}

#[test]
fn a_daemon_that_holds_the_pipes_is_not_waited_for() {
    let pid = shell("sleep 600 & echo $!")
        .timeout(Duration::from_secs(300))
        .query()
        .unwrap()
        .stdout()
        .trim()
        .to_owned();
    shell("kill $0")
        .arg(pid)
        .query()
        .expect("the daemon is still running");
}

#[test]
fn a_timeout_ends_a_program_that_has_left_its_group() {
    let script = "import os, time; os.setpgid(0, os.getpgid(os.getppid())); time.sleep(30)";
    let error = Command::new("python3")
        .args(["-c", script])
        .timeout(Duration::from_secs(1))
        .query()
        .unwrap_err();
    assert_eq!(error.field("rc"), Some(&(-9).into()));
}

#[test]
fn a_timeout_ends_the_whole_group() {
    let error = shell("sleep 600 & echo $!; while :; do echo busy >&2; done")
        .timeout(Duration::from_secs(1))
        .query()
        .unwrap_err();
    assert_eq!(error.to_string(), "sh timed out after 1s");
    let status = format!(
        "/proc/{}/stat",
        error.field("stdout").unwrap().as_str().unwrap().trim()
    );
    let has_ended = |_| {
        std::thread::sleep(Duration::from_millis(20));
        std::fs::read_to_string(&status).map_or(true, |status| status.contains(") Z"))
    };
    assert!((0..500).any(has_ended));
}

#[test]
fn a_failure_has_pythons_fields_masked() {
    let result = scripted(|ctx| {
        let secret = ctx.secret("it's $ecret".to_owned());
        let script = "printf 'out\\377'; printf '%0495d%s' 0 \"$0\" >&2; exit 3";
        shell(script)
            .args([
                secret.expose(),
                "--password",
                "undeclared",
                "--api-key=undeclared",
            ])
            .query()
    })
    .run();
    assert_fails(&result, "sh failed with exit code 3: 000");
    assert!(
        result.msg().ends_with("0******** [...]"),
        "a cut must not split a secret: {result}"
    );
    assert!(
        result["cmd"]
            .as_str()
            .unwrap()
            .ends_with(r#" "********" --password ******** --api-key=********"#),
        "{result}"
    );
    assert_eq!(
        [&result["rc"], &result["stdout"]],
        [&3.into(), &"out\u{fffd}".into()]
    );
}

#[test]
fn what_cannot_start_is_named() {
    assert!(
        find_program("no-such-program")
            .unwrap_err()
            .to_string()
            .contains("/usr/local/sbin")
    );
    assert!(
        shell(":")
            .current_dir("/missing")
            .query()
            .unwrap_err()
            .to_string()
            .contains("working directory /missing")
    );
    assert!(
        Command::new("ldconfig")
            .env("PATH", "/missing")
            .arg("--version")
            .query()
            .is_ok()
    );
}

#[test]
fn a_displayed_error_ends_with_a_short_stderr() {
    let error = shell("echo refused >&2; exit 2").query().unwrap_err();
    assert_eq!(error.to_string(), "sh failed with exit code 2: refused");
}
