//! The archive that `ansible-galaxy collection install` takes. The same files give the same bytes.

use std::collections::BTreeSet;

use ansible_module_core::{Dict, ErrorContext, Result, Value};
use flate2::{Compression, write::GzEncoder};
use tar::{Builder, EntryType, Header};

use super::{Tree, sha256};

pub fn pack(collection_info: Dict, tree: &Tree) -> Result<Vec<u8>> {
    let folders = BTreeSet::from_iter(
        tree.0
            .keys()
            .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at])),
    );
    let listed = ["."]
        .iter()
        .chain(&folders)
        .map(|folder| entry(folder, None));
    let listed = listed.chain(
        tree.0
            .iter()
            .map(|(path, file)| entry(path, Some(&file.content))),
    );
    let listing = Dict::new()
        .with("files", Value::from_iter(listed))
        .with("format", 1)
        .to_string();
    let manifest = Dict::new()
        .with("collection_info", collection_info)
        .with(
            "file_manifest_file",
            entry("FILES.json", Some(listing.as_bytes())),
        )
        .with("format", 1);

    let time = std::env::var("SOURCE_DATE_EPOCH")
        .map_or(Ok(DEFAULT_TIME), |seconds| seconds.parse())
        .context("SOURCE_DATE_EPOCH")?;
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
        manifest.to_string().as_bytes(),
    )?;
    append("FILES.json", EntryType::Regular, 0o644, listing.as_bytes())?;
    folders
        .iter()
        .try_for_each(|folder| append(folder, EntryType::Directory, 0o755, &[]))?;
    tree.0.iter().try_for_each(|(path, file)| {
        append(path, EntryType::Regular, file.mode(), &file.content)
    })?;
    Ok(archive.into_inner()?.finish()?)
}

/// The start of 2000. Some tools take 0 for a missing time.
const DEFAULT_TIME: u64 = 946_684_800;

fn entry(name: &str, content: Option<&[u8]>) -> Dict {
    Dict::new()
        .with("name", name)
        .with("ftype", if content.is_some() { "file" } else { "dir" })
        .with("chksum_type", content.map(|_| "sha256"))
        .with("chksum_sha256", content.map(sha256))
        .with("format", 1)
}
