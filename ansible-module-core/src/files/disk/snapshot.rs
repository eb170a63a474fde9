//! What is at a path, as data, for comparing a twin with its Python module. What is not known is left out.

use std::path::Path;

use super::entry::{Entry, EntryKind};
use super::view;
use crate::Dict;
use crate::files::formats::checksum::{Algorithm, Checksum};
use crate::task::Context;

pub fn on_disk(path: &Path) -> Dict {
    match Entry::read(path) {
        Ok(entry) => describe(entry.as_ref()),
        Err(_) => Dict::new(),
    }
}

/// As the dry run would have left it.
pub fn predicted(ctx: &Context, path: &Path) -> Dict {
    let Ok(entry) = view::entry(ctx, path) else {
        return Dict::new();
    };
    let mut state = describe(entry.as_ref());
    if let Some(entry) = entry {
        for (key, id) in [("owner", entry.owner), ("group", entry.group)] {
            if ctx.predicted.stand_in_name(id).is_some() {
                state.remove(key);
            }
        }
    }
    state
}

fn describe(entry: Option<&Entry>) -> Dict {
    let Some(entry) = entry else {
        return Dict::new().with("kind", "absent");
    };
    let mut state = Dict::new()
        .with("kind", entry.noun())
        .with("mode", format!("{:04o}", entry.mode))
        .with("owner", entry.owner)
        .with("group", entry.group);
    let checksum = match &entry.kind {
        EntryKind::File(content) => content
            .open()
            .and_then(|content| Checksum::of(content, Algorithm::Sha256)),
        EntryKind::Link(target) => {
            Checksum::of(target.as_os_str().as_encoded_bytes(), Algorithm::Sha256)
        }
        EntryKind::Directory | EntryKind::Special => return state.with("content", ""),
    };
    if let Ok(checksum) = checksum {
        state.insert("content", checksum.hex());
    }
    state
}
