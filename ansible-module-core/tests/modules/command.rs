//! Running programs: arguments, streams, timeouts and errors.

use std::time::Duration;

use ansible_module_core::Value;
use ansible_module_core::command::{Command, find_program, find_program_in};

use crate::{assert_contains, assert_fails, lacks, scripted};

fn shell(script: &str) -> Command {
    Command::new("sh").args(["-c", script])
}

#[test]
fn arguments_stay_text_and_the_language_is_fixed() {
    let output = shell("printf '%s|' \"$0\" \"$LANGUAGE\" \"$A\" \"$PWD\"")
        .arg("$HOME; ~ *")
        .env("A", "1")
        .current_dir("/")
        .query();
    assert_eq!(output.unwrap().stdout(), "$HOME; ~ *|C|1|/|");
}

#[test]
fn large_binary_streams_do_not_deadlock() {
    let input: Vec<u8> = (0..=255).cycle().take(5_000_000).collect();
    let output = shell("head -c 3000000 /dev/zero >&2; cat")
        .stdin(input.clone())
        .query()
        .unwrap();
    // `assert_eq!` would print megabytes.
    assert!(output.stdout_bytes() == input);
    assert_eq!(output.stderr().len(), 3_000_000);

    let ignoring_its_input = shell("exit 0").stdin(input);
    assert_eq!(ignoring_its_input.query().unwrap().rc(), 0);
}

#[test]
fn a_daemon_that_holds_the_pipes_is_not_waited_for() {
    let output = shell("sleep 600 & echo $!")
        .timeout(Duration::from_secs(300))
        .query()
        .unwrap();
    let daemon = output.stdout();
    shell("kill $0")
        .arg(daemon.trim())
        .query()
        .expect("the daemon is still running");
}

#[test]
fn a_timeout_ends_a_program_that_has_left_its_group() {
    if lacks("python3") {
        return;
    }
    let script = "import os, time; os.setpgid(0, os.getpgid(os.getppid())); time.sleep(30)";
    let error = Command::new("python3")
        .args(["-c", script])
        .timeout(Duration::from_secs(1))
        .query()
        .unwrap_err();
    let killed = Value::Int(-9);
    assert_eq!(error.field("rc"), Some(&killed));
}

#[test]
fn a_timeout_ends_the_whole_group() {
    let error = shell("sleep 600 & echo $!; while :; do echo busy >&2; done")
        .timeout(Duration::from_secs(1))
        .query()
        .unwrap_err();
    assert_eq!(error.to_string(), "sh timed out after 1s");
    let stdout = error.field("stdout").unwrap().as_str().unwrap();
    let background_job: u32 = stdout.trim().parse().unwrap();
    assert!(ends_soon(background_job));
}

fn ends_soon(pid: u32) -> bool {
    for _ in 0..500 {
        let Ok(status) = std::fs::read_to_string(format!("/proc/{pid}/status")) else {
            return true;
        };
        // In a container there may be nobody to collect it.
        if status.contains("(zombie)") {
            return true;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    false
}

#[test]
fn a_failure_has_pythons_fields_masked() {
    let result = scripted(|ctx| {
        let secret = ctx.secret("it's $ecret".to_owned());
        // The zeros put the secret where the message's excerpt of stderr is cut.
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
    let command = result["cmd"].as_str().unwrap();
    let masked_arguments = r#" "********" --password ******** --api-key=********"#;
    assert!(command.ends_with(masked_arguments), "{result}");
    assert_eq!(result["rc"], Value::Int(3));
    assert_eq!(result["stdout"].as_str(), Some("out\u{fffd}"));
}

#[test]
fn what_cannot_start_is_named() {
    let error = find_program("no-such-program").unwrap_err();
    assert_contains(error, "/usr/local/sbin");

    let error = shell(":").current_dir("/missing").query().unwrap_err();
    assert_contains(error, "working directory /missing");
}

#[test]
fn a_program_in_sbin_is_found_whatever_the_path() {
    if lacks("/sbin/ldconfig") {
        return;
    }
    let command = Command::new("ldconfig").env("PATH", "/missing");
    command.arg("--version").query().unwrap();
}

#[test]
fn a_displayed_error_ends_with_a_short_stderr() {
    let error = shell("echo refused >&2; exit 2").query().unwrap_err();
    assert_eq!(error.to_string(), "sh failed with exit code 2: refused");
}

#[test]
fn text_is_utf8_where_the_host_has_it() {
    if lacks("tar") || lacks("locale") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let output = shell("touch café && tar cf - café | tar tf -")
        .current_dir(folder.path())
        .query()
        .unwrap();

    let locales = Command::new("locale").arg("-a").query().unwrap();
    let has_utf8 = locales
        .stdout()
        .lines()
        .any(|name| name == "C.utf8" || name == "C.UTF-8");
    let expected = if has_utf8 {
        "café\n"
    } else {
        "caf\\303\\251\n"
    };
    assert_eq!(output.stdout(), expected);
}

#[test]
fn further_directories_are_searched_first() {
    let folder = tempfile::tempdir().unwrap();
    let own_shell = folder.path().join("sh");
    std::os::unix::fs::symlink("/bin/sh", &own_shell).unwrap();

    assert_eq!(find_program_in("sh", [folder.path()]).unwrap(), own_shell);
    assert_eq!(
        find_program_in("cat", [folder.path()]).unwrap(),
        find_program("cat").unwrap()
    );
    let error = find_program_in("no-such-program", ["/opt/app"]).unwrap_err();
    assert_contains(error, "in paths: /opt/app:/");
}

#[test]
fn the_output_limit_counts_both_streams() {
    let six_bytes = shell("printf out; printf err >&2");
    six_bytes.clone().output_limit(6).query().unwrap();
    let error = six_bytes.output_limit(5).query().unwrap_err();
    assert_contains(error, "sh wrote more output than the limit of 5 bytes");
}

#[test]
fn endless_output_fails_with_a_short_excerpt() {
    let result = scripted(|_| shell("yes; sleep 600").output_limit(5 << 20).query()).run();
    assert_fails(&result, "more output than the limit");
    assert!(result["stdout"].as_str().unwrap().starts_with("y\ny\n"));
    assert!(result.to_string().len() < 100_000);
}

#[test]
fn a_failure_keeps_both_ends_of_a_long_output() {
    let result = scripted(|_| shell("seq 1000000; exit 1").query()).run();
    let stdout = result["stdout"].as_str().unwrap();
    assert!(stdout.starts_with("1\n2\n") && stdout.ends_with("\n1000000\n"));
    assert!(stdout.len() < 70_000);
}

#[test]
fn output_can_be_a_field_of_an_error() {
    let output = Command::new("echo").arg("draining").query().unwrap();
    let error = ansible_module_core::Error::msg("not ready").with_field("stdout", output.stdout());
    assert_eq!(error.field("stdout").unwrap().as_str(), Some("draining\n"));
}
