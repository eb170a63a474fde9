use ansible_module_core::controller::{Controller, Lookup, LookupContext};
use ansible_module_core::prelude::*;

/// Read the last line of files on the controller.
///
/// # Terms
///
/// Files to read.
///
/// # Returns
///
/// The last line of each that is not blank.
///
/// # Examples
///
/// ```yaml
/// latest: "{{ lookup('larkspur.web.lastline', 'versions.txt') }}"
/// ```
#[derive(ModuleArgs)]
#[module(name = "lastline")]
pub struct LastLine;

impl Lookup for LastLine {
    type Term = String;
    type Item = String;

    fn run(
        self,
        names: Vec<String>,
        _: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<String>> {
        let last_line = |name: &String| {
            let text = super::text_file::read(controller, name)?;
            let line = text.lines().rfind(|line| !line.trim().is_empty());
            line.map(String::from)
                .with_context(|| format!("{name} has no line that is not blank"))
        };
        names.iter().map(last_line).collect()
    }
}
