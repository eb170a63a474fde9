//! The check that a module converges, that its dry run is dry, and that it shows no secret.

use super::snapshot::differences;
use super::task::Flags;
use super::{Task, TaskResult};
use crate::plugin::module::Module;

/// One of the four runs.
struct Step {
    result: TaskResult,
    /// How the watched state changed.
    altered: String,
}

impl<M: Module> Task<'_, M> {
    /// Runs the task four times, as a dry run, for real, for real again and as a dry run again, and gives
    /// the result of the first real run. A module without check mode is skipped in the dry runs.
    /// The second real run is without `--diff`, as most of Ansible's are.
    ///
    /// # Panics
    /// With the reason, if
    /// - nothing is watched, unless the test [allows that](Self::allow_unwatched);
    /// - a run fails;
    /// - a dry run alters what is watched;
    /// - the first dry run's `changed` or diff is not the real run's;
    /// - the real run alters what is watched and reports no change;
    /// - a later run reports or makes a change;
    /// - a secret is among the return values or facts, or a [forbidden](Self::forbid) one shows anywhere.
    #[track_caller]
    pub fn assert_idempotent(&self) -> TaskResult {
        match self.prove_idempotent() {
            Ok(result) => result,
            Err(reason) => panic!("{}: {reason}", M::DECL.name.unwrap_or("the module")),
        }
    }

    fn prove_idempotent(&self) -> Result<TaskResult, String> {
        if self.lacks_watch() {
            let reason = "nothing is watched, so this test cannot see whether a dry run is dry. Add \
                `.watch_dir(folder)` or `.watch(|| state)` for what the module changes, or \
                `.allow_unwatched()` if there is nothing that the test could watch.";
            return Err(reason.to_owned());
        }
        let diff = self.diff;
        let dry_flags = Flags { check: true, diff };
        let dry = self.step("the dry run", dry_flags)?;
        let real = self.step("the real run", Flags { check: false, diff })?;
        if M::DECL.check_mode {
            for field in ["changed", "diff"] {
                let predicted = &dry.result[field];
                let actual = &real.result[field];
                if predicted != actual {
                    return Err(format!(
                        "the dry run's `{field}` is not the real run's.\n  dry:  {predicted}\n  real: {actual}"
                    ));
                }
            }
        }
        if !real.result.changed() && !real.altered.is_empty() {
            return Err(format!(
                "the real run reported no change, but made one outside `converge` and `change`:{}",
                real.altered
            ));
        }
        let no_flags = Flags {
            check: false,
            diff: false,
        };
        for (name, flags) in [
            ("the second run", no_flags),
            ("the last dry run", dry_flags),
        ] {
            let Step { result, altered } = self.step(name, flags)?;
            if !altered.is_empty() {
                return Err(format!(
                    "{name} altered the state again, so the module does not converge:{altered}"
                ));
            }
            if result.changed() {
                let hint = "Either it calls `change` without comparing first, or what it reads back is not what it wrote.";
                let with_diff = self.execute(Flags {
                    check: true,
                    diff: true,
                });
                return Err(format!(
                    "{name} still reported a change. {hint}\n  diff of a dry run: {}",
                    with_diff["diff"]
                ));
            }
        }
        Ok(real.result)
    }

    fn step(&self, name: &str, flags: Flags) -> Result<Step, String> {
        let before = self.snapshot();
        let result = self.execute(flags);
        let altered = differences(&before, &self.snapshot());

        if result.failed() {
            Err(format!("{name} failed: {result}"))
        } else if flags.check && !altered.is_empty() {
            Err(format!(
                "{name} was not dry. Make every change inside `converge` or `change`:{altered}"
            ))
        } else if let Some(field) = &result.shown_secret {
            Err(format!(
                "a secret shows in `{field}` of {name}. Declare it as a `Secret`, or pass it to `ctx.secret`."
            ))
        } else if let Some(field) = &result.returned_secret {
            Err(format!(
                "a secret shows in `{field}` of {name}. It is hidden on screen, but `register` can \
                 hold the real value. Leave it out, or call `allow_returned_secrets` if that is the point."
            ))
        } else {
            Ok(Step { result, altered })
        }
    }
}
