//! Choosing the compiler and the linker for a target, from what a machine has.

use super::missing::Missing;
use super::target::Target;

/// What a machine has for one target.
#[derive(Default)]
pub struct Found {
    pub rust_target: bool,
    /// The author has named a linker, and so takes care of the tools.
    pub own_linker: bool,
    /// The `libc.a` of this machine's own C compiler.
    pub static_glibc: bool,
    /// `cargo-zigbuild`, with a zig that it can run.
    pub zig: bool,
    /// GCC for the target's architecture and glibc.
    pub cross_gcc: bool,
    /// A C compiler for musl, other than zig.
    pub musl_cc: bool,
}

#[derive(Debug, PartialEq)]
pub enum Tools {
    /// Whatever Cargo takes by itself.
    Cargo,
    Linker(String),
    Zig,
}

/// The tools to build with, or all that the machine lacks for it.
pub fn choose(
    host: &Target,
    target: &Target,
    found: &Found,
    crates_with_c: &[String],
) -> Result<Tools, Vec<Missing>> {
    let tools = if found.own_linker {
        Ok(Tools::Cargo)
    } else if target.is_glibc() {
        for_glibc(host, target, found)
    } else if target.is_musl() {
        for_musl(host, target, found, crates_with_c)
    } else {
        for_other_system(host, target, found)
    };

    let rust_target = Missing::RustTarget(target.clone());
    match (found.rust_target, tools) {
        (true, Ok(tools)) => Ok(tools),
        (true, Err(tool)) => Err(vec![tool]),
        (false, Ok(_)) => Err(vec![rust_target]),
        (false, Err(tool)) => Err(vec![rust_target, tool]),
    }
}

/// Zig is no help here, since it cannot link glibc statically.
fn for_glibc(host: &Target, target: &Target, found: &Found) -> Result<Tools, Missing> {
    if target.same_platform(host) {
        if found.static_glibc {
            Ok(Tools::Cargo)
        } else {
            Err(Missing::StaticGlibc(target.clone()))
        }
    } else if found.cross_gcc {
        Ok(cross_gcc(target))
    } else {
        Err(Missing::CrossGcc(target.clone()))
    }
}

/// Rust's musl targets bring their C library along, so only C code needs another tool.
fn for_musl(
    host: &Target,
    target: &Target,
    found: &Found,
    crates_with_c: &[String],
) -> Result<Tools, Missing> {
    if target == host {
        return Ok(Tools::Cargo);
    }
    if found.zig {
        return Ok(Tools::Zig);
    }
    if !crates_with_c.is_empty() && !found.musl_cc {
        let crates = crates_with_c.join(", ");
        return Err(Missing::Zig(format!(
            "to compile the C code in {crates} for musl"
        )));
    }
    if target.same_platform(host) {
        Ok(Tools::Cargo)
    } else if found.cross_gcc {
        Ok(cross_gcc(target))
    } else {
        Ok(Tools::Linker("rust-lld".into()))
    }
}

fn for_other_system(host: &Target, target: &Target, found: &Found) -> Result<Tools, Missing> {
    if target.system == host.system {
        Ok(Tools::Cargo)
    } else if found.zig {
        Ok(Tools::Zig)
    } else {
        Err(Missing::Zig(format!("to link for {}", target.triple)))
    }
}

fn cross_gcc(target: &Target) -> Tools {
    Tools::Linker(format!("{}-gcc", target.gnu_prefix()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAC: &str = "aarch64-apple-darwin";
    const PC: &str = "x86_64-unknown-linux-gnu";
    const PC_MUSL: &str = "x86_64-unknown-linux-musl";
    const ARM: &str = "aarch64-unknown-linux-gnu";
    const ARM_MUSL: &str = "aarch64-unknown-linux-musl";

    fn target(triple: &str) -> Target {
        Target::new(triple).unwrap()
    }

    /// A machine with the Rust target, and whatever `install` adds.
    fn found(install: fn(&mut Found)) -> Found {
        let mut found = Found {
            rust_target: true,
            ..Found::default()
        };
        install(&mut found);
        found
    }

    fn with_ring(host: &str, triple: &str, found: &Found) -> Result<Tools, Vec<Missing>> {
        choose(&target(host), &target(triple), found, &["ring".into()])
    }

    fn without_c(host: &str, triple: &str, found: &Found) -> Result<Tools, Vec<Missing>> {
        choose(&target(host), &target(triple), found, &[])
    }

    fn zig_for_ring() -> Missing {
        Missing::Zig("to compile the C code in ring for musl".into())
    }

    #[test]
    fn zig_builds_for_musl_from_a_mac_and_from_linux() {
        let found = found(|found| found.zig = true);
        for host in [MAC, PC] {
            for triple in [PC_MUSL, ARM_MUSL] {
                assert_eq!(with_ring(host, triple, &found), Ok(Tools::Zig));
            }
        }
    }

    #[test]
    fn a_machine_builds_for_its_own_system_without_zig() {
        let found = found(|found| found.zig = true);
        for (host, triple) in [(MAC, MAC), (MAC, "x86_64-apple-darwin"), (PC_MUSL, PC_MUSL)] {
            assert_eq!(with_ring(host, triple, &found), Ok(Tools::Cargo));
        }
        assert_eq!(with_ring(PC, MAC, &found), Ok(Tools::Zig));
    }

    #[test]
    fn without_zig_only_c_code_needs_a_compiler() {
        let bare = found(|_| {});
        let lld = Ok(Tools::Linker("rust-lld".into()));
        assert_eq!(without_c(MAC, PC_MUSL, &bare), lld);
        assert_eq!(without_c(MAC, ARM_MUSL, &bare), lld);
        assert_eq!(without_c(PC, PC_MUSL, &bare), Ok(Tools::Cargo));
        assert_eq!(with_ring(MAC, ARM_MUSL, &bare), Err(vec![zig_for_ring()]));
        assert_eq!(with_ring(PC, PC_MUSL, &bare), Err(vec![zig_for_ring()]));

        let musl_tools = found(|found| found.musl_cc = true);
        assert_eq!(with_ring(PC, PC_MUSL, &musl_tools), Ok(Tools::Cargo));
    }

    #[test]
    fn glibc_needs_gcc_even_beside_zig() {
        let zig = found(|found| found.zig = true);
        for host in [MAC, PC] {
            let missing = vec![Missing::CrossGcc(target(ARM))];
            assert_eq!(with_ring(host, ARM, &zig), Err(missing));
        }
        let missing = vec![Missing::StaticGlibc(target(PC))];
        assert_eq!(with_ring(PC, PC, &zig), Err(missing));

        let gcc = found(|found| found.cross_gcc = true);
        let linker = Tools::Linker("aarch64-linux-gnu-gcc".into());
        assert_eq!(with_ring(PC, ARM, &gcc), Ok(linker));
    }

    #[test]
    fn the_authors_linker_is_left_alone() {
        let found = found(|found| (found.own_linker, found.zig) = (true, true));
        assert_eq!(with_ring(MAC, ARM_MUSL, &found), Ok(Tools::Cargo));
    }

    #[test]
    fn a_missing_target_does_not_hide_a_missing_tool() {
        let missing = vec![Missing::RustTarget(target(PC_MUSL)), zig_for_ring()];
        assert_eq!(with_ring(MAC, PC_MUSL, &Found::default()), Err(missing));
    }
}
