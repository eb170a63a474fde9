//! Telling whether a Linux executable is static.

use ansible_module_core::Result;
use elf::ElfBytes;
use elf::abi::PT_INTERP;
use elf::endian::AnyEndian;

/// Whether an ELF file names a dynamic loader, which the hosts might lack.
pub fn needs_loader(content: &[u8]) -> Result<bool> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(content)?;
    match file.segments() {
        Some(segments) => Ok(segments.iter().any(|segment| segment.p_type == PT_INTERP)),
        None => Ok(false),
    }
}
