//! A module that takes a template from the controller and writes a file.

use std::path::PathBuf;

use ansible_module_core::ControllerTemplate;
use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::prelude::*;

/// Install a site's configuration from a template.
#[derive(ModuleArgs)]
#[module(name = "site_config", check_mode, sandbox, examples = include_str!("site_config.yml"))]
pub struct SiteConfig {
    /// Template to render.
    src: ControllerTemplate,
    /// File to write on the host.
    dest: PathBuf,
    /// Command that must accept the new content, with `%s` for its temporary file.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

impl Module for SiteConfig {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        File::new(self.dest)
            .content(self.src.content())
            .options(&self.file)
            .validate(self.validate.as_deref())
            .ensure(ctx)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    #[test]
    fn installs_the_content_once() {
        let folder = tempfile::tempdir().unwrap();
        let [src, dest] = ["site.j2", "site.conf"].map(|name| folder.path().join(name));
        std::fs::write(&src, "listen 80;\n").unwrap();
        Task::<super::SiteConfig>::new(json!({"src": src, "dest": dest}))
            .watch_dir(folder.path())
            .assert_idempotent();
        assert_eq!(std::fs::read_to_string(dest).unwrap(), "listen 80;\n");
    }
}
