//! No form of a secret reaches a result.

use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use crate::scripted;

fn masked(secrets: &[&str], text: &str) -> String {
    let (secrets, text) = (
        Vec::from_iter(secrets.iter().map(|secret| secret.to_string())),
        text.to_owned(),
    );
    let fail = move |ctx: &mut Context| {
        ctx.secret(secrets.clone());
        Err::<(), _>(Error::msg(&text))
    };
    scripted(fail).run().msg().into()
}

#[test]
fn every_encoding_of_a_random_secret_is_masked() {
    let alphabet = Vec::from_iter("abXY019 \"'\\/%+&=\n\t\u{1}é\u{2028}😀".chars());
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let middle =
            String::from_iter((0..random.usize(2..12)).map(|_| *random.choice(&alphabet).unwrap()));
        let secret = format!("Q{middle}Z");
        let percent = String::from_iter(secret.bytes().map(|byte| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte).into()
            } else {
                format!("%{byte:02x}")
            }
        }));
        let unquoted = |text: String| text[1..text.len() - 1].to_owned();
        let json = unquoted(Value::from(&secret).to_string());
        let user = "u".repeat(random.usize(..3));
        for form in [
            secret.clone(),
            unquoted(format!("{secret:?}")),
            unquoted(serde_json::json!(secret).to_string()),
            unquoted(format!("{json:?}")),
            secret.as_bytes().escape_ascii().to_string(),
            percent.replace("%20", "+"),
            percent.replace('%', "%25"),
            percent,
            json,
            STANDARD.encode(format!("{user}:{secret}")),
            URL_SAFE_NO_PAD.encode(format!("{user}{secret}{user}")),
        ] {
            assert_eq!(
                masked(&[&secret], &format!("<{form}>")),
                "<********>",
                "{secret:?} as {form}"
            );
        }
    }
}

#[test]
fn overlaps_lines_and_urls_are_masked() {
    assert_eq!(
        masked(&["abcd", "cdef", "abc"], "1 abcdef 2 abc ab"),
        "1 ******** 2 ******** ab"
    );
    assert_eq!(
        masked(&["first line\nsecond line\n"], "[second line]"),
        "[********]"
    );
    assert_eq!(
        masked(&[], "see ftp://me:p@ss@host/a:b@c and http://host:80/"),
        "see ftp://me:********@host/a:b@c and http://host:80/"
    );
}

#[test]
fn a_url_password_may_hold_what_should_have_been_escaped() {
    assert_eq!(
        masked(&[], "a://u:p/a#s?s@h/x b://h:80/@me c://[::1]/@me"),
        "a://u:********@h/x b://h:80/@me c://[::1]/@me"
    );
}

#[test]
fn long_secrets_are_masked_whole_and_in_wrapped_base64() {
    let mut random = fastrand::Rng::with_seed(5);
    for length in [57, 69, 256, 257, 2000] {
        let secret = String::from_iter((0..length).map(|_| random.alphanumeric()));
        let encoded = STANDARD.encode(&secret);
        let wrapped =
            Vec::from_iter(encoded.as_bytes().chunks(76).map(String::from_utf8_lossy)).join("\n");
        assert_eq!(
            masked(&[&secret], &format!("<{secret}> <{wrapped}>")),
            "<********> <********>"
        );
    }
    assert_eq!(masked(&[&"a".repeat(5000)], &"a".repeat(9000)), "********");
}

#[test]
fn bytes_are_a_secret_as_text() {
    let fail = |ctx: &mut Context| {
        ctx.secret(b"hunter2".to_vec());
        Err::<(), _>(Error::msg("hunter2 104"))
    };
    assert_eq!(scripted(fail).run().msg(), "******** 104");
}

#[derive(ModuleArgs)]
struct Identity {
    /// Text.
    key: ansible_module_core::ControllerFile,
}

/// Text.
#[derive(ModuleArgs)]
#[module(name = "tls")]
struct Tls {
    /// Text.
    identity: Secret<Identity>,
}

impl Module for Tls {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Err(Error::msg(String::from_utf8_lossy(
            self.identity.expose().key.content(),
        )))
    }
}

#[test]
fn a_file_inside_a_secret_block_is_secret() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "private").unwrap();
    assert_eq!(
        Task::<Tls>::new(json!({"identity": {"key": file.path()}}))
            .run()
            .msg(),
        "********"
    );
}

#[derive(ModuleArgs)]
struct Account {
    /// Text.
    #[arg(alias = "pw")]
    password: Option<Secret<String>>,
}

/// Text.
#[derive(ModuleArgs)]
#[module(name = "leaky", check_mode)]
struct Leaky {
    /// Text.
    #[arg(alias = "first", alias = "second")]
    token: Option<Secret<String>>,
    /// Text.
    list: Option<Secret<Vec<String>>>,
    /// Text.
    dict: Option<Secret<Dict>>,
    /// Text.
    #[arg(no_log)]
    number: Option<i64>,
    /// Text.
    path: Option<Secret<std::path::PathBuf>>,
    /// Text.
    accounts: Option<Vec<Account>>,
    /// Returned as it is.
    shown: Option<Value>,
}

#[derive(ModuleOutput)]
struct Shown {
    /// Text.
    shown: Option<Value>,
    /// Text.
    rc: i32,
}

impl Module for Leaky {
    type Output = Shown;

    fn run(self, ctx: &mut Context) -> Result<Shown> {
        ctx.converge(&0, &1, |_| Ok(()))?;
        Ok(Shown {
            shown: self.shown,
            rc: 1,
        })
    }
}

fn leaky(args: Value) -> TaskResult {
    Task::<Leaky>::new(args).env("HOME", "/home/xyz").run()
}

#[test]
fn pythons_leaks_are_closed() {
    for args in [
        json!({"list": "xyz1,xyz2", "dict": "k=xyz3", "shown": ["xyz2", "xyz3"]}),
        json!({"path": "~/f", "shown": "/home/xyz/f"}),
        json!({"number": "x'y\\z xyz"}),
        json!({"accounts": ["password=xyz oops"], "token": "xyz"}),
        json!({"accounts": [["xyz"]]}),
        json!({"accounts": ["pw=xyz"], "shown": "xyz"}),
        json!({"first": "xyz1", "second": "xyz2", "token": "xyz3", "shown": "xyz1 xyz2 xyz3"}),
        json!({"tokne": "xyz"}),
        json!({"token": "xyz", "shown": {"xyz": 1}}),
        json!({"shown": ["https://me:x%79z@host", "xyz"]}),
    ] {
        let result = leaky(args.clone()).to_string();
        assert!(!result.contains("xyz"), "{args} gave {result}");
    }
    let hidden = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER";
    assert_eq!(
        leaky(json!({"number": "0123", "shown": [123, 5]}))["shown"],
        json!([hidden, 5])
    );
}

#[test]
fn masking_keeps_the_structure() {
    for secret in ["hang", "a", "o", "1", "true"] {
        let result = leaky(json!({"token": secret, "shown": [true, null]}));
        assert_eq!(
            [&result["changed"], &result["failed"], &result["rc"]],
            [&true.into(), &false.into(), &1.into()]
        );
        assert_eq!(result["shown"], json!([true, null]));
        assert!(result["diff"]["after"].as_str().is_some());
    }
    let colliding = leaky(json!({"list": ["k1", "k2"], "shown": {"k1": true, "k2": false}}));
    assert_eq!(colliding["shown"].as_dict().unwrap().len(), 2);
}

#[test]
fn a_diff_shows_that_a_secret_changes() {
    let result = scripted(|ctx| {
        let state = |password| {
            Dict::new()
                .with("kept", "same-secret")
                .with("password", password)
        };
        ctx.converge(&state("old-secret"), &state("new-secret"), |_| Ok(()))?;
        Ok(ctx.secret(
            ["same-secret", "old-secret", "new-secret"]
                .map(String::from)
                .to_vec(),
        ))
    })
    .run();
    assert_eq!(
        result["diff"]["before"],
        json!({"kept": "<secret 1>", "password": "<secret 2>"})
    );
    assert_eq!(
        result["diff"]["after"],
        json!({"kept": "<secret 1>", "password": "<secret 3>"})
    );
}

#[test]
fn an_errors_fields_cannot_steer_ansible() {
    let result = scripted(|_| {
        Err::<(), _>(
            Error::msg("no")
                .with_field("failed", false)
                .with_field("rc", "high"),
        )
    })
    .run();
    assert!(result.failed() && result["rc"].is_null());
    assert_eq!(result["error_rc"], "high".into());
}

#[test]
fn a_secret_stays_masked_as_programs_quote_it() {
    for secret in [
        "xyzäxyz",
        "xyz'xyz",
        "xyzä'äxyz",
        "xyz'ä xyz",
        "xyz xyz",
        "xyz\x1bxyz",
    ] {
        for script in [
            "mkdir \"/missing/$0\"",
            "ls \"/missing/$0\"",
            "set -x; false \"$0\"",
            "printf %q \"$0\" >&2; false",
        ] {
            let result = scripted(move |ctx| {
                let secret = ctx.secret(secret.to_owned());
                Command::new("bash")
                    .args(["-c", script, secret.expose()])
                    .query()
            })
            .run();
            assert!(result.msg().contains("********"), "{result}");
            assert!(!result.to_string().contains("xyz"), "{result}");
        }
    }
}

#[test]
fn a_secret_from_inside_a_change_is_masked_when_the_change_fails() {
    for panics in [false, true] {
        let result = scripted(move |ctx| {
            ctx.change("issue a token", |permit| {
                let message = format!("cannot store {}", permit.secret("xyz".to_owned()).expose());
                assert!(!panics, "{message}");
                Err::<(), _>(Error::msg(message))
            })
        })
        .run();
        assert!(result.msg().ends_with("cannot store ********"), "{result}");
    }
}

#[test]
fn only_the_password_of_a_url_is_masked() {
    for (url, shown) in [
        (
            "http://u[1]:p/w@sha256:80/",
            "http://u[1]:********@sha256:80/",
        ),
        (
            "https://me@example.com:p/w@host/",
            "https://me@example.com:********@host/",
        ),
        (
            "docker://me:pw@host/alpine:3.19@sha256:0123456789abcdef0123456789abcdef",
            "docker://me:********@host/alpine:3.19@sha256:0123456789abcdef0123456789abcdef",
        ),
    ] {
        assert_eq!(leaky(json!({"shown": url}))["shown"], shown.into());
    }
    for url in [
        "docker://alpine:3.19@sha256:0123456789abcdef0123456789abcdef",
        "ssh://git@host:22/a@b",
        "ssh://git@[::1]/a@b",
        "ssh://git@host:org/a",
    ] {
        assert_eq!(leaky(json!({"shown": url}))["shown"], url.into());
    }
}

#[test]
fn a_diff_shows_a_change_that_text_would_hide() {
    let result = scripted(|ctx| ctx.converge("x", "x\n", |_| Ok(()))).run();
    assert_eq!(
        result["diff"],
        json!({"before": "\"x\"\n", "after": "\"x\\n\"\n"})
    );
}
