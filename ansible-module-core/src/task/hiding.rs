//! How a secret in a return value can be kept off the screen, and yet reach `register` whole.

use std::fmt::Display;

use crate::Error;

/// Where a module lists the secrets in its return values, for the launcher, which then hides the result.
pub const HIDDEN_KEY: &str = "__ansible_rust_hidden";

const NOT_IN_JOB: &str =
    "under `async`. Run the task without `async`, or with `no_log: true` and a `poll` above 0";
const NOT_IN_PLAIN_LAYOUT: &str = "in the `plain` layout. Build the module in another layout";

/// Who hides a secret that a task returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hiding {
    /// From ansible-core 2.22 on, the controller masks whatever it shows.
    ByController,
    /// The launcher has Ansible treat the result as under `no_log`.
    ByLauncher,
    /// The task must fail. The text says where this is so, and what to do.
    Impossible(&'static str),
    /// Nothing registers the result, as in a run by hand, so it is simply masked.
    #[default]
    ByMasking,
}

impl Hiding {
    /// For a release before 2.22, from what the launcher has said, if there is one.
    pub fn before_2_22(launcher_says: Option<&str>) -> Self {
        match launcher_says {
            Some("possible") => Self::ByLauncher,
            Some("needless") => Self::ByMasking,
            Some("not_in_job") => Self::Impossible(NOT_IN_JOB),
            _ => Self::Impossible(NOT_IN_PLAIN_LAYOUT),
        }
    }
}

/// Why a task fails whose return values of these names have been left out.
pub fn refusal(names: &[String], obstacle: &str) -> String {
    format!(
        "The task has run, but cannot return a secret in {}. Before 2.22, ansible-core cannot keep it out of \
         the output {obstacle}, or use ansible-core 2.22 or later.",
        names.join(", ")
    )
}

/// Why a task fails that has been given what another result held in place of a secret.
pub fn mask_given(subject: impl Display) -> Error {
    Error::msg(format!(
        "{subject} holds a mask in place of a secret. It may come from Ansible's output, or from the registered \
         result of a task that was given that secret. Pass the secret itself."
    ))
}
