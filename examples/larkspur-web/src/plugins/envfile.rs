//! A lookup whose options can also come from variables, the environment and `ansible.cfg`.

use ansible_module_core::controller::{Controller, Lookup, LookupContext};
use ansible_module_core::prelude::*;

use super::{dotenv, text_file};

/// Read values from a dotenv file on the controller.
///
/// A line is `KEY=value`, optionally after `export`. A value may stand in single or double quotes, and
/// then span lines. Values are literal: nothing in them is expanded, and the only escape is `\"` inside
/// double quotes. A `#` after a space starts a comment.
///
/// # Terms
///
/// Keys to read.
///
/// # Returns
///
/// The value of each key.
#[derive(ModuleArgs)]
#[module(
    name = "envfile",
    examples = "url: \"{{ lookup('larkspur.web.envfile', 'DB_URL', file='prod.env') }}\"\n"
)]
pub struct EnvFile {
    /// File to read.
    #[arg(default = ".env", var = "larkspur_envfile", env = "LARKSPUR_ENVFILE")]
    #[arg(ini(section = "larkspur", key = "envfile"))]
    file: String,
    /// Value for a key that the file lacks. Without it, such a key is an error.
    default: Option<String>,
    /// Have ansible-core 2.22 and later mask the values in all output.
    #[arg(default = false)]
    sensitive: bool,
}

impl Lookup for EnvFile {
    type Term = String;
    type Item = String;

    fn run(
        self,
        keys: Vec<String>,
        ctx: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<String>> {
        let text = text_file::read(controller, &self.file)?;
        let values = dotenv::parse(&text).context(&self.file)?;

        let mut found = Vec::new();
        for key in keys {
            let Some(value) = values.get(&key).or(self.default.as_ref()) else {
                return Err(Error::msg(format!("key {key} is not in {}", self.file)));
            };
            found.push(value.clone());
        }
        if self.sensitive {
            ctx.secret(found.clone());
        }
        Ok(found)
    }
}
