//! Plugins that exercise the co-process.

use std::time::Duration;

use ansible_module_core::controller::{Action, Controller, Host, Lookup, LookupContext};
use ansible_module_core::prelude::*;
use ansible_module_core::{filter, jinja_test};

use crate::protocol::{Echo, overflow};

/// Give the input back, noisily.
#[filter]
pub fn identity(
    /// Anything.
    value: Value,
    /// Text to give instead, with braces for each angle bracket.
    template: Option<String>,
) -> Value {
    println!("{{\"ok\": \"stray\"}}");
    match template {
        Some(text) => text.replace('<', "{").replace('>', "}").into(),
        None => value,
    }
}

/// Panic, or overflow the stack.
#[filter]
pub fn crash(
    /// Whether to overflow.
    hard: bool,
) -> u64 {
    assert!(hard, "a soft crash");
    overflow(0)
}

/// Have the name of a built-in filter.
#[filter]
pub fn unique(
    /// Anything.
    value: Value,
) -> Value {
    value
}

/// Whether a number is even.
#[jinja_test]
pub fn halves(
    /// The number.
    number: i64,
) -> bool {
    number % 2 == 0
}

/// Read variables.
#[derive(ModuleArgs)]
#[module(name = "variable")]
pub struct Variable {
    /// How many copies of each to give.
    #[arg(default = 1, var = "probe_copies", alias = "times")]
    copies: usize,
    /// A secret number.
    #[arg(rename = "pin", var = "probe_pin", env = "PROBE_PIN")]
    _pin: Option<Secret<u32>>,
    /// It has no effect.
    #[arg(rename = "depth", deprecated(version = "6.0.0"))]
    _depth: Option<u8>,
    /// A path to give after the variables.
    #[arg(ini(section = "probe", key = "folder"))]
    folder: Option<std::path::PathBuf>,
}

impl Lookup for Variable {
    type Term = String;
    type Item = Option<Value>;

    fn run(
        self,
        names: Vec<String>,
        _: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<Option<Value>>> {
        let mut values = Vec::new();
        for name in &names {
            for _ in 0..self.copies {
                values.push(controller.variable(name)?);
            }
        }
        if let Some(folder) = self.folder {
            values.push(Some(folder.into()));
        }
        Ok(values)
    }
}

/// Do what an action can.
#[derive(ModuleArgs)]
#[module(name = "relay", check_mode)]
pub struct Relay {
    /// Template to render.
    render: Option<String>,
    /// Where the template is meant for.
    #[arg(rename = "dest")]
    _dest: Option<String>,
    /// Text for the module `echo`.
    echo: Option<String>,
    /// Module to call by name.
    module: Option<String>,
    /// Its arguments.
    #[arg(default)]
    module_args: Dict,
    /// File to read from the host.
    download: Option<String>,
    /// Seconds to hang.
    #[arg(default = 0)]
    hang: u64,
    /// A secret, which it warns about.
    token: Option<Secret<String>>,
}

#[derive(ModuleOutput, Default)]
pub struct Relayed {
    /// The template's text.
    rendered: Option<String>,
    /// The file's bytes.
    downloaded: Option<Vec<u8>>,
    /// The module's result.
    called: Option<Dict>,
    /// Where the template is.
    found: Option<std::path::PathBuf>,
}

impl Action for Relay {
    type Output = Relayed;

    fn run(self, ctx: &mut Context, controller: &Controller, host: &Host) -> Result<Relayed> {
        std::thread::sleep(Duration::from_secs(self.hang));
        if let Some(token) = &self.token {
            ctx.warn(format!("relaying {}", token.expose()));
        }

        let mut relayed = Relayed::default();
        if self.echo.is_some() {
            let echo = Echo {
                value: None,
                text: self.echo,
                token: None,
                old: None,
            };
            relayed.called = Some(host.call(ctx, &echo)?);
        } else if let Some(name) = self.module {
            relayed.called = Some(host.call_by_name(ctx, &name, self.module_args)?);
        }
        if let Some(path) = self.download {
            relayed.downloaded = Some(host.download(path)?);
        }
        if let Some(name) = self.render {
            relayed.found = Some(controller.find_file(format!("templates/{name}"))?);
            relayed.rendered = Some(controller.render_template(name)?);
        }
        Ok(relayed)
    }
}
