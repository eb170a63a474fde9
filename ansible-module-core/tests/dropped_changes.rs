//! A change whose closure hands back its failure, or its unfinished work.

use ansible_module_core::Change;
use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

#[derive(Choices)]
enum Habit {
    DropsError,
    DropsFuture,
    DropsBoxedFuture,
    DropsCommand,
    LooksAtError,
    MatchesSuccess,
}

/// Make a change.
#[derive(ModuleArgs)]
#[module(name = "careless", check_mode)]
struct Careless {
    /// How.
    habit: Habit,
}

async fn restart() {}

impl Module for Careless {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let failing_write = || std::fs::write("/dev/null/file", "text");
        match self.habit {
            Habit::DropsError => {
                ctx.change("write", |_| Ok(failing_write()))?;
            }
            Habit::DropsFuture => {
                ctx.converge(&1, &2, |_| Ok(restart()))?;
            }
            Habit::DropsBoxedFuture => {
                ctx.change("restart", |_| Ok(Box::pin(restart())))?;
            }
            Habit::DropsCommand => {
                ctx.change("restart", |_| Ok(Command::new("true")))?;
            }
            Habit::LooksAtError => {
                let written = ctx.change("write", |_| Ok(failing_write()))?.applied();
                assert!(matches!(written, Some(Err(_))));
            }
            Habit::MatchesSuccess => {
                let change = ctx.change("parse", |_| Ok("1".parse::<u8>()))?;
                assert!(matches!(change, Change::Applied(Ok(1))));
            }
        }
        Ok(())
    }
}

fn task(habit: &str) -> Task<'static, Careless> {
    Task::new(json!({"habit": habit}))
}

#[test]
fn a_dropped_change_fails_the_task_with_its_place() {
    for (habit, problem) in [
        ("drops_error", "wrapped the error in `Ok`"),
        ("drops_future", "was never made"),
        ("drops_boxed_future", "was never made"),
        ("drops_command", "was never made"),
    ] {
        let result = task(habit).run();
        assert!(result.failed(), "{habit}: {result}");
        assert!(result.msg().contains("dropped_changes.rs:"), "{result}");
        assert!(result.msg().contains(problem), "{result}");
    }
}

#[test]
fn a_module_that_looks_at_the_inner_result_is_left_alone() {
    for habit in ["looks_at_error", "matches_success"] {
        let result = task(habit).run();
        assert!(!result.failed() && result.warnings().is_empty(), "{result}");
    }
}
