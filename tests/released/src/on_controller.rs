//! A filter, a test, a lookup and an action.

use ansible_module_core::controller::{Action, Controller, Host, Lookup, LookupContext};
use ansible_module_core::files::FileOptions;
use ansible_module_core::prelude::*;
use ansible_module_core::{ControllerFile, ControllerTemplate, filter, jinja_test};

use crate::toolkit::Files;

/// Repeat a string.
#[filter]
pub fn repeat(
    /// String.
    text: &str,
    /// How often.
    #[arg(default = 2)]
    times: usize,
) -> String {
    text.repeat(times)
}

/// Whether a number is even.
#[jinja_test(name = "is_even")]
pub fn even(
    /// Number.
    number: i64,
) -> Result<bool> {
    Ok(number % 2 == 0)
}

/// Count lines.
///
/// # Terms
/// Files.
///
/// # Returns
/// Counts.
#[derive(ModuleArgs)]
#[module(name = "line_count")]
pub struct Lines {
    /// Whether to render the files.
    #[arg(
        default = false,
        var = "render",
        ini(section = "lines", key = "render")
    )]
    render: bool,
}

impl Lookup for Lines {
    type Term = String;
    type Item = usize;

    fn run(
        self,
        terms: Vec<String>,
        ctx: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<usize>> {
        ctx.warn("counting");
        ctx.deprecate("old", "2.0.0");
        ctx.deprecate_after("older", "2040-01-31");
        let mut counts = Vec::new();
        for name in &terms {
            let text = if self.render {
                controller.render_template(controller.find_file(name)?)?
            } else {
                String::from_utf8(controller.read_file(name)?)?
            };
            counts.push(ctx.secret(text).expose().lines().count());
        }
        Ok(counts)
    }
}

/// Deploy.
#[derive(ModuleArgs)]
#[module(name = "deploy", check_mode)]
pub struct Deploy;

impl Action for Deploy {
    type Output = ();

    fn run(self, ctx: &mut Context, controller: &Controller, host: &Host) -> Result<()> {
        let owner: Value = controller.variable("owner")?.context("owner is not set")?;
        let uploaded = host.upload(host.download("/etc/hostname")?)?;
        let stat = Dict::new().with("path", uploaded);
        let _: Dict = host.call_by_name(ctx, "ansible.builtin.stat", stat)?;
        let files = Files {
            folder: "/srv".into(),
            src: Some(ControllerFile::new("a")),
            template: Some(ControllerTemplate::new("b")),
            file: FileOptions::default().owner(owner.to_string()).group("0"),
        };
        let _: Dict = host.call(ctx, &files)?;
        Ok(())
    }
}
