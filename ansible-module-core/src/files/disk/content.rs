//! Reading and comparing what files hold, in constant memory.

use std::io::{self, Read};
use std::path::Path;

use super::entry::{Content, Entry};
use super::{pinned, trust};
use crate::Result;
use crate::files::formats::checksum::Checksum;
use crate::files::formats::paths::unless_missing;

const BLOCK_SIZE: u64 = 64 * 1024;

/// Fails if the disk has something else at `path`, or a link on the way cannot be trusted.
pub fn regular_file_exists(path: &Path) -> Result<bool> {
    trust::resolve(path, &Entry::read)?;
    match unless_missing(path.metadata())? {
        None => Ok(false),
        Some(metadata) if metadata.is_file() => Ok(true),
        Some(metadata) if metadata.is_dir() => Err("it is a directory".into()),
        Some(_) => Err("it is not a regular file".into()),
    }
}

/// The content of a regular file, if `entry` is one.
pub fn of(entry: Option<&Entry>) -> Option<&Content> {
    entry?.content().ok()
}

impl Content {
    /// `None` if the content is unknown.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Bytes(bytes) => Some(bytes.len() as u64),
            Self::OnDisk { size, .. } | Self::InParcel { size, .. } => Some(*size),
            Self::Unknown { .. } => None,
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(bytes.as_slice())),
            Self::OnDisk { path, .. } => Ok(Box::new(pinned::open(path)?)),
            Self::InParcel { parcel, .. } => match parcel.open() {
                Ok(bytes) => Ok(Box::new(io::Cursor::new(bytes))),
                Err(error) => Err(io::Error::other(error.to_string())),
            },
            Self::Unknown { .. } => Err(io::Error::other("a dry run does not know the content")),
        }
    }

    /// The first bytes, up to `limit`.
    pub fn start(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Unknown content equals nothing.
    pub fn equals(&self, wanted: &Self) -> io::Result<bool> {
        if self.size().is_none() || wanted.size().is_none() {
            return Ok(false);
        }
        // A source's size proves nothing: those under /proc claim to be empty.
        if matches!(wanted, Self::Bytes(_)) && self.size() != wanted.size() {
            return Ok(false);
        }
        are_equal(self.open()?, wanted.open()?)
    }

    pub fn has_checksum(&self, expected: &Checksum) -> io::Result<bool> {
        if let Self::Unknown { checksum } = self {
            return Ok(*checksum == Some(expected.to_string()));
        }
        Ok(Checksum::of(self.open()?, expected.algorithm())? == *expected)
    }
}

pub fn are_equal(mut left: impl Read, mut right: impl Read) -> io::Result<bool> {
    let mut left_block = Vec::new();
    let mut right_block = Vec::new();
    loop {
        read_block(&mut left, &mut left_block)?;
        read_block(&mut right, &mut right_block)?;
        if left_block != right_block {
            return Ok(false);
        }
        if left_block.is_empty() {
            return Ok(true);
        }
    }
}

fn read_block(source: impl Read, block: &mut Vec<u8>) -> io::Result<()> {
    block.clear();
    source.take(BLOCK_SIZE).read_to_end(block)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_after_the_first_block_counts() {
        let block = vec![7; BLOCK_SIZE as usize];
        let with = |end: &'static [u8]| block.as_slice().chain(end);
        assert!(are_equal(with(b"a"), with(b"a")).unwrap());
        assert!(!are_equal(with(b"a"), with(b"b")).unwrap());
        assert!(!are_equal(with(b""), with(b"a")).unwrap());
    }
}
