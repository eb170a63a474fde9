//! Keeping files their owner's, when root builds in a user's checkout, as in a container.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;

/// Gives `new` the owner and the group of what is at `place`, or else of the folder above that.
pub fn keep(new: &Path, place: &Path) {
    let is_roots = new.symlink_metadata().is_ok_and(|made| made.uid() == 0);
    let model = place.ancestors().find_map(|path| path.metadata().ok());
    if let Some(model) = model.filter(|_| is_roots) {
        // Not every file system has owners.
        let _ = lchown(new, Some(model.uid()), Some(model.gid()));
    }
}

/// Creates the folder and those above it. Each new one belongs to the owner of its parent.
pub fn create_folders(folder: &Path) -> io::Result<()> {
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|path| !path.exists())
        .collect();
    fs::create_dir_all(folder)?;
    for new in missing.into_iter().rev() {
        if let Some(parent) = new.parent() {
            keep(new, parent);
        }
    }
    Ok(())
}
