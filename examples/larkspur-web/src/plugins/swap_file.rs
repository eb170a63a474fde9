//! An action, which works on the controller and calls modules on the host.

use std::path::PathBuf;

use ansible_module_core::ControllerFile;
use ansible_module_core::controller::{Action, Controller, Host};
use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::prelude::*;

/// Replace a file on the host, and keep the old one on the controller.
#[derive(ModuleArgs)]
#[module(name = "swap_file", check_mode, examples = include_str!("swap_file.yml"))]
pub struct SwapFile {
    /// New content.
    src: ControllerFile,
    /// File to replace on the host.
    dest: PathBuf,
    /// File on the controller that gets the old content, if there is any and it differs.
    keep: PathBuf,
}

#[derive(ModuleOutput)]
pub struct Swap {
    /// Whether old content was kept.
    kept: bool,
}

impl Action for SwapFile {
    type Output = Swap;

    fn run(self, ctx: &mut Context, _: &Controller, host: &Host) -> Result<Swap> {
        let stat_args = Dict::new().with("path", self.dest.as_path());
        let status = host.call_by_name(ctx, "ansible.builtin.stat", stat_args)?;
        let exists = status["stat"]["exists"] == Value::Bool(true);

        if exists {
            let old = host.download(&self.dest)?;
            if old == self.src.content() {
                return Ok(Swap { kept: false });
            }
            File::new(&self.keep)
                .content(old)
                .options(&FileOptions::new().mode("0600"))
                .create_parents(true)
                .ensure(ctx)?;
        }

        let uploaded = host.upload(self.src.content())?;
        let copy_args = Dict::new()
            .with("src", uploaded)
            .with("dest", self.dest)
            .with("remote_src", true);
        host.call_by_name(ctx, "ansible.builtin.copy", copy_args)?;
        Ok(Swap { kept: exists })
    }
}
