//! Debug lines, and the place of a failure in the author's source.

use ansible_module_core::command::Command;
use ansible_module_core::files::{self, File};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

#[derive(Choices)]
enum Way {
    Message,
    QuestionMark,
    Nothing,
    Command,
    Change,
    File,
    Removal,
}

/// Fail, and note in a fact on which line.
#[derive(ModuleArgs)]
#[module(name = "failing")]
struct Failing {
    /// How.
    way: Way,
}

impl Module for Failing {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.debug("starting with hunter2");
        ctx.secret("hunter2".to_owned());
        match self.way {
            Way::Message => {
                ctx.set_fact("line", line!() + 1);
                return Err(Error::msg("no"));
            }
            Way::QuestionMark => {
                ctx.set_fact("line", line!() + 1);
                "x".parse::<u8>()?;
            }
            Way::Nothing => {
                ctx.set_fact("line", line!() + 1);
                None::<u8>.context("nothing")?;
            }
            Way::Command => {
                ctx.set_fact("line", line!() + 1);
                Command::new("false").arg("hunter2").query()?;
            }
            Way::File => {
                ctx.set_fact("line", line!() + 1);
                File::new("/dev/null/file").content("text").ensure(ctx)?;
            }
            Way::Removal => {
                ctx.set_fact("line", line!() + 1);
                files::remove(ctx, "/dev/null/file")?;
            }
            Way::Change => {
                ctx.set_fact("line", line!() + 1);
                ctx.change("read", |_| std::fs::read("/missing").context("cannot read"))?;
            }
        }
        Ok(())
    }
}

#[test]
fn a_failure_names_its_line_when_asked() {
    for way in [
        "message",
        "question_mark",
        "nothing",
        "command",
        "file",
        "removal",
        "change",
    ] {
        let arguments = json!({"way": way, "_ansible_tracebacks_for": ["error"]});
        let result = Task::<Failing>::new(arguments).run();
        let place = format!("failed at {}:{}:", file!(), result["ansible_facts"]["line"]);
        let traceback = result["exception"].as_str().unwrap();
        assert!(traceback.starts_with(&place), "{result}");
        assert_eq!(
            traceback.contains("passed on at"),
            way == "change",
            "{result}"
        );
    }
}

#[test]
fn rust_backtrace_asks_too() {
    let run = |value| {
        let task = Task::<Failing>::new(json!({"way": "message"}));
        task.env("RUST_BACKTRACE", value).run().to_string()
    };
    assert!(run("1").contains(r#""module_stderr": "failed at "#));
    assert!(!run("0").contains("failed at"));
}

#[test]
fn a_bad_argument_has_no_place() {
    let result = Task::<Failing>::new(json!({"_ansible_tracebacks_for": ["error"]})).run();
    assert!(result.failed() && result["exception"].is_null(), "{result}");
}

#[test]
fn lines_come_in_order_and_masked() {
    let result = Task::<Failing>::new(json!({"way": "command", "_ansible_verbosity": 3})).run();
    let lines = &result["invocation"]["debug"];
    assert_eq!(lines[0], json!("starting with ********"));
    let command = lines[1].as_str().unwrap();
    assert!(
        command.starts_with("false ********: false failed with exit code 1 in "),
        "{command}"
    );
}

#[test]
fn there_are_no_lines_at_low_verbosity_or_under_no_log() {
    for (verbosity, no_log) in [(2, false), (4, true)] {
        let arguments =
            json!({"way": "command", "_ansible_verbosity": verbosity, "_ansible_no_log": no_log});
        assert!(Task::<Failing>::new(arguments).run()["invocation"].is_null());
    }
}
