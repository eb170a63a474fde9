//! Generated files: in memory, on disk, and as a Galaxy tarball.

pub mod install;
pub mod tarball;

use std::collections::BTreeMap;

use ansible_module_core::{Error, Result};
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct File {
    pub content: Vec<u8>,
    pub executable: bool,
}

impl File {
    pub fn mode(&self) -> u32 {
        if self.executable { 0o755 } else { 0o644 }
    }
}

/// Files by their relative paths.
#[derive(Default)]
pub struct Tree(pub BTreeMap<String, File>);

impl Tree {
    pub fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) -> Result<()> {
        self.add_file(
            path.into(),
            File {
                content: content.into(),
                executable: false,
            },
        )
    }

    pub fn add_file(&mut self, path: String, file: File) -> Result<()> {
        match self.0.insert(path.clone(), file) {
            None => Ok(()),
            Some(_) => Err(Error::msg(format!(
                "{path} is generated, and is also among your own files; rename or remove yours"
            ))),
        }
    }
}

pub fn sha256(content: &[u8]) -> String {
    Sha256::digest(content)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// What POSIX `cksum` prints, which every host can check.
pub fn cksum(content: &[u8]) -> String {
    let table: [u32; 256] = std::array::from_fn(|byte| {
        (0..8).fold((byte as u32) << 24, |crc, _| {
            if crc >> 31 == 1 {
                crc << 1 ^ 0x04c1_1db7
            } else {
                crc << 1
            }
        })
    });
    let length = std::iter::successors(Some(content.len()), |rest| Some(rest >> 8))
        .take_while(|rest| *rest > 0);
    let bytes = content.iter().copied().chain(length.map(|rest| rest as u8));
    format!(
        "{} {}",
        !bytes.fold(0, |crc: u32, byte| crc << 8
            ^ table[usize::from((crc >> 24) as u8 ^ byte)]),
        content.len()
    )
}
