//! No form of a secret reaches a result.

mod made;
mod masks_given;
mod returned;

use std::path::PathBuf;

use ansible_module_core::CustomArg;
use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use crate::scripted;

/// The message of a task that knows these secrets and fails with this text.
fn masked(secrets: &[&str], text: &str) -> String {
    let secrets: Vec<String> = secrets.iter().map(|secret| secret.to_string()).collect();
    let text = text.to_owned();
    let fail = move |ctx: &mut Context| -> Result<()> {
        ctx.secret(secrets.clone());
        Err(Error::msg(&text))
    };
    scripted(fail).run().msg().to_owned()
}

fn percent_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02x}");
        }
    }
    encoded
}

fn unquoted(text: String) -> String {
    text[1..text.len() - 1].to_owned()
}

#[test]
fn every_encoding_of_a_random_secret_is_masked() {
    let alphabet: Vec<char> = "abXY019 \"'\\/%+&=\n\t\u{1}é\u{2028}😀".chars().collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let mut secret = String::from("Q");
        for _ in 0..random.usize(2..12) {
            secret.push(*random.choice(&alphabet).unwrap());
        }
        secret.push('Z');

        let percent = percent_encoded(&secret);
        let json = unquoted(Value::from(&secret).to_string());
        // Its length shifts the secret within base64's groups of three bytes.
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

fn doubled(text: &str, special: &str) -> String {
    each_of(text, special, |character| format!("{character}{character}"))
}

fn backslashed(text: &str, special: &str) -> String {
    each_of(text, special, |character| format!("\\{character}"))
}

fn each_of(text: &str, special: &str, escape: fn(char) -> String) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped += &escape(character);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

type Escaping = fn(&str) -> String;

/// Python's encoders for further formats are tried in `tests/ansible/test_masking.py`.
const ESCAPINGS: &[(&str, Escaping)] = &[
    ("JSON", |text| serde_json::json!(text).to_string()),
    ("Debug", |text| format!("{text:?}")),
    ("shell", |text| shlex::try_quote(text).unwrap().into()),
    ("URL", percent_encoded),
    ("SQL string", |text| doubled(text, "'")),
    ("SQL name", |text| doubled(text, "\"")),
    ("PostgreSQL E string", |text| doubled(text, "'\\")),
    ("MySQL name", |text| doubled(text, "`")),
    ("MySQL string", |text| backslashed(text, "'\"\\")),
    ("SQL Server name", |text| doubled(text, "]")),
    ("ODBC", |text| doubled(text, "}")),
    ("format string", |text| doubled(text, "{}")),
    ("printf", |text| doubled(text, "%\\")),
    ("systemd", |text| doubled(text, "%$\\").replace(' ', r"\s")),
    ("QEMU", |text| doubled(text, ",")),
    (".pgpass", |text| backslashed(text, ":\\")),
    ("LDAP name", |text| backslashed(text, ",+\"\\<>;=#")),
    ("LDAP filter", |text| {
        each_of(text, "*()\\", |special| format!("\\{:02x}", special as u8))
    }),
    ("XML", |text| {
        each_of(text, "<>&'\"", |special| format!("&#{};", special as u8))
    }),
    ("CDATA", |text| text.replace("]]>", "]]]]><![CDATA[>")),
];

#[test]
fn a_random_secret_is_masked_under_nested_escapings() {
    let pieces: Vec<&str> = "a|n|2|7| |'|\"|`|\\|%|$|&|;|:|,|*|(|]|]]>|{|}|+|=|!|é"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(11);
    for round in 0..1500 {
        let mut secret = String::from("Qz");
        for _ in 0..random.usize(1..14) {
            secret += random.choice(&pieces).unwrap();
        }
        secret += "Wk";

        let mut text = secret.clone();
        let mut names = Vec::new();
        for _ in 0..=round % 3 {
            let (name, escape) = random.choice(ESCAPINGS).unwrap();
            text = escape(&text);
            names.push(name);
        }

        // The quotes that an escaping has put around the secret stay.
        let (before, _) = text.split_once("Qz").unwrap();
        let (_, after) = text.split_once("Wk").unwrap();
        assert_eq!(
            masked(&[&secret], &text),
            format!("{before}********{after}"),
            "{secret:?} through {names:?} is {text}"
        );
    }
}

#[test]
fn a_password_is_masked_in_a_statement() {
    assert_eq!(
        masked(&["it's-pw-1"], "ALTER ROLE app PASSWORD 'it''s-pw-1';"),
        "ALTER ROLE app PASSWORD '********';"
    );
}

#[test]
fn a_secret_is_masked_in_hex() {
    for hex in ["7a6f6e6b", "7A6F6E6B", "7a:6f:6e:6b", "7a6f 6e\n6b"] {
        assert_eq!(masked(&["zonk"], &format!("0x{hex}.")), "0x********.");
    }
}

#[test]
fn base64_is_masked_when_it_is_escaped() {
    let encoded = STANDARD.encode("me:p>?>?>?w");
    for text in [percent_encoded(&encoded), encoded.replace('/', r"\/")] {
        let shown = masked(&["me:p>?>?>?w"], &format!("<{text}>"));
        assert_eq!(shown, "<********>", "{text}");
    }
}

#[test]
fn text_that_only_resembles_a_secret_is_left_alone() {
    let text = "its-pw it\"s-pw it'x's-pw it&s-pw it%28s-pw IT'S-PW it's-p\nw it's pw 616263";
    assert_eq!(masked(&["it's-pw", "abc"], text), text);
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
fn a_secret_is_masked_without_the_space_around_it() {
    assert_eq!(masked(&[" pin42\n"], "<pin42>"), "<********>");
}

#[test]
fn a_secret_is_masked_through_three_escapings() {
    let secret = "p@ss/word";
    let escaped = percent_encoded(&percent_encoded(&percent_encoded(secret)));
    assert_eq!(masked(&[secret], &format!("<{escaped}>")), "<********>");
}

#[test]
fn every_part_of_a_result_is_masked() {
    let fail = |ctx: &mut Context| -> Result<()> {
        let text = format!("is {}", ctx.secret("hunter2".to_owned()).expose());
        ctx.warn(&text);
        ctx.deprecate(&text, "9.0.0");
        ctx.set_fact("fact", &text);
        Err(Error::msg(&text)
            .with_field("detail", &text)
            .with_field("stdout", &text)
            .with_field("rc", &text))
    };
    let result = scripted(fail).run();
    for part in [
        &result["warnings"][0],
        &result["deprecations"][0]["msg"],
        &result["ansible_facts"]["fact"],
        &result["msg"],
        &result["detail"],
        &result["stdout"],
        &result["error_rc"],
    ] {
        assert_eq!(part.as_str(), Some("is ********"), "{result}");
    }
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
        let secret: String = (0..length).map(|_| random.alphanumeric()).collect();
        let mut wrapped = STANDARD.encode(&secret);
        for line_end in (76..wrapped.len()).step_by(76).rev() {
            wrapped.insert(line_end, '\n');
        }
        assert_eq!(
            masked(&[&secret], &format!("<{secret}> <{wrapped}>")),
            "<********> <********>"
        );
    }
    assert_eq!(masked(&[&"a".repeat(5000)], &"a".repeat(9000)), "********");
}

#[test]
fn bytes_are_a_secret_as_text() {
    let fail = |ctx: &mut Context| -> Result<()> {
        ctx.secret(b"hunter2".to_vec());
        Err(Error::msg("hunter2 104"))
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
    path: Option<Secret<PathBuf>>,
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
fn a_controller_that_masks_is_told_of_each_encoding_that_is_returned() {
    let encoded = STANDARD.encode("hunter2");
    let result = leaky(json!({"token": "hunter2", "shown": encoded, "_ansible_version": "2.22.0"}));
    assert_eq!(result["shown"], json!(encoded));
    assert_eq!(result["_ansible_new_secrets"], json!(["hunter2", encoded]));
}

/// A type that keeps its text in another form than it was given.
struct UpperCase(String);

impl CustomArg for UpperCase {
    type Base = String;

    fn from_base(text: String) -> Result<Self> {
        Ok(Self(text.to_uppercase()))
    }

    fn to_base(&self) -> String {
        self.0.clone()
    }
}

/// Fail with secrets as they were before and after conversion.
#[derive(ModuleArgs)]
#[module(name = "converted")]
struct Converted {
    /// Text.
    code: Secret<UpperCase>,
    /// Text.
    #[arg(no_log, default = "~/hideout")]
    path: PathBuf,
}

impl Module for Converted {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        let code = &self.code.expose().0;
        let path = self.path.display();
        Err(Error::msg(format!("hunter2 {code} ~/hideout {path}")))
    }
}

#[test]
fn a_secret_is_masked_before_and_after_conversion() {
    let task = Task::<Converted>::new(json!({"code": "hunter2"})).env("HOME", "/home/u");
    assert_eq!(task.run().msg(), "******** ******** ******** ********");
}

#[test]
fn masking_keeps_the_structure() {
    for secret in ["hang", "a", "o", "1", "true"] {
        let result = leaky(json!({"token": secret, "shown": [true, null]}));
        assert_eq!(result["changed"], json!(true));
        assert_eq!(result["failed"], json!(false));
        assert_eq!(result["rc"], json!(1));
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
        for secret in ["same-secret", "old-secret", "new-secret"] {
            ctx.secret(secret.to_owned());
        }
        Ok(())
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
    let fail = |_: &mut Context| -> Result<()> {
        Err(Error::msg("no")
            .with_field("failed", false)
            .with_field("rc", "high"))
    };
    let result = scripted(fail).run();
    assert!(result.failed() && result["rc"].is_null());
    assert_eq!(result["error_rc"], json!("high"));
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
            ctx.change("issue a token", |permit| -> Result<()> {
                let message = format!("cannot store {}", permit.secret("xyz".to_owned()).expose());
                if panics {
                    panic!("{message}");
                }
                Err(Error::msg(message))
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
        assert_eq!(leaky(json!({"shown": url}))["shown"], json!(shown));
    }
    for url in [
        "docker://alpine:3.19@sha256:0123456789abcdef0123456789abcdef",
        "ssh://git@host:22/a@b",
        "ssh://git@[::1]/a@b",
        "ssh://git@host:org/a",
    ] {
        assert_eq!(leaky(json!({"shown": url}))["shown"], json!(url));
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
