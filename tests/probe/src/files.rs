//! Modules that exercise files from a static executable.

use std::path::PathBuf;

use ansible_module_core::ByteSize;
use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::prelude::*;

/// Fill a file with one letter.
#[derive(ModuleArgs)]
#[module(name = "put_file", check_mode)]
pub struct PutFile {
    /// The file.
    path: PathBuf,
    /// Its size.
    #[arg(default = 4)]
    size: ByteSize,
    /// Whether to keep a backup.
    #[arg(default = false)]
    backup: bool,
    /// Command that approves the content.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

impl Module for PutFile {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let size = usize::try_from(self.size.get())?;
        File::new(self.path)
            .content(vec![b'n'; size])
            .options(&self.file)
            .backup(self.backup)
            .validate(self.validate.as_deref())
            .ensure(ctx)?;
        Ok(())
    }
}
