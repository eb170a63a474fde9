//! The archive that `ansible-galaxy collection install` takes. The same files give the same bytes.

use std::collections::BTreeSet;

use ansible_module_core::{Dict, ErrorContext, Result};
use flate2::{Compression, write::GzEncoder};
use tar::{Builder, EntryType, Header};

use super::Tree;
use super::checksum::sha256;

pub fn pack(collection_info: Dict, tree: &Tree) -> Result<Vec<u8>> {
    let folders = folders(tree);
    let listing = listing(&folders, tree);
    let manifest = Dict::new()
        .with("collection_info", collection_info)
        .with(
            "file_manifest_file",
            entry("FILES.json", Some(listing.as_bytes())),
        )
        .with("format", 1)
        .to_string();
    let time = match std::env::var("SOURCE_DATE_EPOCH") {
        Ok(seconds) => seconds.parse().context("SOURCE_DATE_EPOCH")?,
        Err(_) => DEFAULT_TIME,
    };

    let mut archive = Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    let mut append = |path: &str, kind, mode, content: &[u8]| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(time);
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, path, content)
    };
    append(
        "MANIFEST.json",
        EntryType::Regular,
        0o644,
        manifest.as_bytes(),
    )?;
    append("FILES.json", EntryType::Regular, 0o644, listing.as_bytes())?;
    for folder in folders {
        append(folder, EntryType::Directory, 0o755, &[])?;
    }
    for (path, file) in &tree.files {
        append(path, EntryType::Regular, file.mode(), &file.content)?;
    }
    Ok(archive.into_inner()?.finish()?)
}

fn folders(tree: &Tree) -> BTreeSet<&str> {
    let mut folders = BTreeSet::new();
    for path in tree.files.keys() {
        for (slash, _) in path.match_indices('/') {
            folders.insert(&path[..slash]);
        }
    }
    folders
}

/// The text of `FILES.json`.
fn listing(folders: &BTreeSet<&str>, tree: &Tree) -> String {
    let mut entries = vec![entry(".", None)];
    for folder in folders {
        entries.push(entry(folder, None));
    }
    for (path, file) in &tree.files {
        entries.push(entry(path, Some(&file.content)));
    }
    Dict::new()
        .with("files", entries)
        .with("format", 1)
        .to_string()
}

/// The start of 2000. Some tools take 0 for a missing time.
const DEFAULT_TIME: u64 = 946_684_800;

/// Describes a file with its content, or a folder without.
fn entry(name: &str, content: Option<&[u8]>) -> Dict {
    Dict::new()
        .with("name", name)
        .with("ftype", if content.is_some() { "file" } else { "dir" })
        .with("chksum_type", content.map(|_| "sha256"))
        .with("chksum_sha256", content.map(sha256))
        .with("format", 1)
}
