//! A module that returns a secret on purpose.

use ansible_module_core::prelude::*;

/// Return a secret that no option holds.
#[derive(ModuleArgs)]
#[module(name = "issue", check_mode)]
pub struct Issue {
    /// The secret is this text, reversed.
    seed: String,
    /// Whether to return it as the password of a URL, without declaring it.
    #[arg(default = false)]
    as_url: bool,
    /// Whether to fail after it is made.
    #[arg(default = false)]
    fail: bool,
}

#[derive(ModuleOutput)]
pub struct Issued {
    /// The secret, or the URL.
    issued: String,
}

impl Module for Issue {
    type Output = Issued;

    fn run(self, ctx: &mut Context) -> Result<Issued> {
        let made: String = self.seed.chars().rev().collect();
        let issued = if self.as_url {
            format!("postgres://app:{made}@db/app")
        } else {
            ctx.secret(made).expose().clone()
        };
        let output = Issued { issued };
        if self.fail {
            ctx.keep_output(&output);
            return Err(Error::msg(format!("cannot store {}", output.issued)));
        }
        Ok(output)
    }
}
