//! Rust targets: which hosts each one fits, and what it takes to build for it.

use std::path::Path;

use ansible_module_core::command::{Command, find_program};
use ansible_module_core::{Error, Result};

#[derive(Clone, PartialEq)]
pub struct Target {
    pub triple: String,
    /// What `uname -sm` prints on the hosts that it fits, the usual spelling first.
    pub platforms: Vec<String>,
}

fn rustc(args: &[&str]) -> Result<String> {
    let program = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(program).args(args).query()?;
    Ok(output.stdout().trim().into())
}

/// What `uname -s` prints on the hosts of a target.
fn system(triple: &str) -> Option<&'static str> {
    if triple.contains("-linux-") && !triple.contains("android") {
        Some("Linux")
    } else if triple.contains("-darwin") {
        Some("Darwin")
    } else if triple.contains("-freebsd") {
        Some("FreeBSD")
    } else {
        None
    }
}

fn architecture(triple: &str) -> &str {
    triple.split('-').next().unwrap_or_default()
}

impl Target {
    pub fn new(triple: &str) -> Result<Self> {
        let Some(system) = system(triple) else {
            return Err(Error::msg(format!(
                "cannot build for `{triple}`; name a Rust target for Linux, macOS or FreeBSD, \
                 such as aarch64-unknown-linux-musl"
            )));
        };
        let machines: &[&str] = match (architecture(triple), system) {
            ("x86_64", "FreeBSD") => &["amd64"],
            ("aarch64", "Darwin" | "FreeBSD") => &["arm64"],
            ("aarch64", _) => &["aarch64", "arm64"],
            ("i686" | "i586", _) => &["i686", "i586", "i386"],
            ("armv7", _) => &["armv7l", "armv8l"],
            ("arm", _) => &["armv6l"],
            ("powerpc64le", _) => &["ppc64le"],
            ("powerpc64", _) => &["ppc64"],
            ("riscv64gc", _) => &["riscv64"],
            (architecture, _) => &[architecture],
        };
        let platforms = machines
            .iter()
            .map(|machine| format!("{system} {machine}"))
            .collect();
        Ok(Self {
            triple: triple.into(),
            platforms,
        })
    }

    /// This machine, with musl if that target is installed.
    pub fn host() -> Result<Self> {
        let host = Self::new(&rustc(&["--print", "host-tuple"])?)?;
        let musl = Self::new(&host.triple.replace("-gnu", "-musl"))?;
        Ok(if musl.require_installed().is_ok() {
            musl
        } else {
            host
        })
    }

    pub fn same_platform(&self, other: &Self) -> bool {
        self.platforms[0] == other.platforms[0]
    }

    pub fn is_linux(&self) -> bool {
        self.triple.contains("-linux-")
    }

    pub fn is_musl(&self) -> bool {
        self.triple.contains("-musl")
    }

    pub fn linkage(&self) -> &'static str {
        if !self.is_linux() {
            "linked to the system's libraries"
        } else if self.is_musl() {
            "static, musl"
        } else {
            "static, glibc"
        }
    }

    pub fn require_installed(&self) -> Result<()> {
        let triple = &self.triple;
        let libraries = rustc(&["--print", "target-libdir", "--target", triple]);
        let libraries = libraries.map_err(|_| {
            format!("rustc knows no target `{triple}`; see `rustc --print target-list`")
        })?;
        if Path::new(&libraries).exists() {
            return Ok(());
        }
        Err(Error::msg(format!(
            "the target {triple} is not installed; run:\n\n    rustup target add {triple}"
        )))
    }

    /// The linker for another architecture, under the name that Debian gives it.
    pub fn cross_linker(&self) -> Result<String> {
        let architecture = architecture(&self.triple);
        let prefix = match architecture {
            "arm" | "armv7" if self.triple.ends_with("hf") => "arm-linux-gnueabihf".into(),
            "arm" | "armv7" => "arm-linux-gnueabi".into(),
            _ => format!("{}-linux-gnu", architecture.trim_end_matches("gc")),
        };
        let linker = format!("{prefix}-gcc");
        match find_program(&linker) {
            Ok(_) => Ok(linker),
            Err(_) if self.is_musl() => Ok("rust-lld".into()),
            Err(_) => Err(Error::msg(format!(
                "{} needs the linker {linker}; on Debian or Ubuntu, run:\n\n    apt-get install gcc-{}\n\nor name another in {}",
                self.triple,
                prefix.replace('_', "-"),
                self.linker_variable()
            ))),
        }
    }

    pub fn linker_variable(&self) -> String {
        format!(
            "CARGO_TARGET_{}_LINKER",
            self.triple.to_uppercase().replace(['-', '.'], "_")
        )
    }
}
