//! A lookup without options.

use ansible_module_core::controller::{Controller, Lookup, LookupContext};
use ansible_module_core::prelude::*;

use super::text_file;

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
        let mut last_lines = Vec::new();
        for name in names {
            let text = text_file::read(controller, &name)?;
            let Some(line) = text.lines().rfind(|line| !line.trim().is_empty()) else {
                return Err(Error::msg(format!("{name} has no line that is not blank")));
            };
            last_lines.push(line.to_owned());
        }
        Ok(last_lines)
    }
}
