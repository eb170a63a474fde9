//! Telling whether a Linux executable is static. By hand, since it takes only four fields.

/// The type of the program header that names a dynamic loader.
const PT_INTERP: usize = 3;

/// Whether an ELF file names a dynamic loader, which the hosts might lack.
pub fn needs_loader(elf: &[u8]) -> bool {
    let is_64_bit = elf.get(4) == Some(&2);
    // The fields `e_phoff`, `e_phentsize` and `e_phnum`.
    let (first_header, header_size, header_count) = if is_64_bit {
        (number(elf, 32, 8), number(elf, 54, 2), number(elf, 56, 2))
    } else {
        (number(elf, 28, 4), number(elf, 42, 2), number(elf, 44, 2))
    };
    (0..header_count).any(|index| {
        let header_type = number(elf, first_header + index * header_size, 4);
        header_type == PT_INTERP
    })
}

/// An unsigned number in the file's byte order, or 0 beyond the end of the file.
fn number(elf: &[u8], offset: usize, length: usize) -> usize {
    let mut bytes = elf
        .get(offset..offset + length)
        .unwrap_or_default()
        .to_vec();
    let is_little_endian = elf.get(5) == Some(&1);
    if is_little_endian {
        bytes.reverse();
    }
    let mut number = 0;
    for byte in bytes {
        number = (number << 8) | usize::from(byte);
    }
    number
}

#[cfg(test)]
mod tests {
    use super::needs_loader;

    #[test]
    fn finds_the_loader_in_either_class_and_byte_order() {
        // Offsets and bytes: class, byte order, first header, header size, header count.
        let little_64 = [(4, 2), (5, 1), (32, 64), (54, 56), (56, 2)];
        let big_32 = [(4, 1), (5, 2), (31, 52), (43, 32), (45, 2)];
        for (fields, second_header_type) in [(little_64, 120), (big_32, 87)] {
            let mut elf = [0; 200];
            for (offset, byte) in fields {
                elf[offset] = byte;
            }
            assert!(!needs_loader(&elf));
            elf[second_header_type] = 3;
            assert!(needs_loader(&elf));
        }
    }
}
