//! Finding a program, in the places where Python's `get_bin_path` looks.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::Result;

const DEFAULT_PATH: &str = "/usr/bin:/bin";
const SBIN_DIRECTORIES: [&str; 3] = ["/sbin", "/usr/sbin", "/usr/local/sbin"];

/// Finds a program on the `PATH` or in the `sbin` directories. A name with a slash is taken as it is.
#[doc(alias = "get_bin_path")]
#[track_caller]
pub fn find_program(name: impl AsRef<OsStr>) -> Result<PathBuf> {
    let directories = directories(std::env::var_os("PATH"));
    find_among(name.as_ref(), &directories)
}

/// Like [`find_program`], but looks in these directories first.
///
/// ```
/// use ansible_module_core::command::find_program_in;
///
/// let shell = find_program_in("sh", ["/opt/app/bin"])?;
/// assert!(shell.ends_with("sh"));
/// # Ok::<(), ansible_module_core::Error>(())
/// ```
#[doc(alias = "opt_dirs")]
#[track_caller]
pub fn find_program_in(
    name: impl AsRef<OsStr>,
    first: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<PathBuf> {
    let mut all = Vec::new();
    for directory in first {
        // A command may run in another directory. An empty name gives an error here, and is skipped.
        if let Ok(absolute) = std::path::absolute(directory) {
            all.push(absolute);
        }
    }
    all.extend(directories(std::env::var_os("PATH")));
    find_among(name.as_ref(), &all)
}

pub fn find_on(name: &OsStr, search_path: Option<OsString>) -> Result<PathBuf> {
    find_among(name, &directories(search_path))
}

#[track_caller]
fn find_among(name: &OsStr, directories: &[PathBuf]) -> Result<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return Ok(name.into());
    }

    for directory in directories {
        let candidate = directory.join(name);
        if is_program(&candidate) {
            return Ok(candidate);
        }
    }

    let searched: Vec<_> = directories
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    let searched = searched.join(":");
    Err(format!("Failed to find required executable {name:?} in paths: {searched}").into())
}

fn directories(search_path: Option<OsString>) -> Vec<PathBuf> {
    let search_path = search_path.unwrap_or(DEFAULT_PATH.into());
    let mut directories: Vec<PathBuf> = std::env::split_paths(&search_path)
        .filter(|directory| directory.is_absolute())
        .collect();
    for sbin in SBIN_DIRECTORIES.map(PathBuf::from) {
        if !directories.contains(&sbin) {
            directories.push(sbin);
        }
    }
    directories
}

fn is_program(path: &Path) -> bool {
    match path.metadata() {
        Ok(file) => file.is_file() && file.permissions().mode() & 0o111 != 0,
        Err(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_directories_are_dropped_and_sbin_is_added_once() {
        let expected = ["/usr/sbin", "/sbin", "/usr/local/sbin"].map(PathBuf::from);
        assert_eq!(directories(Some(".::/usr/sbin:bin".into())), expected);
    }
}
