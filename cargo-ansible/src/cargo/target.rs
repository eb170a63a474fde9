//! Rust targets, and which hosts each one fits.

use ansible_module_core::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub triple: String,
    pub system: System,
    /// What `uname -sm` prints on the hosts that it fits, the usual spelling first.
    pub platforms: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    FreeBsd,
}

impl System {
    fn of(triple: &str) -> Option<Self> {
        if triple.contains("-linux-") && !triple.contains("android") {
            Some(Self::Linux)
        } else if triple.contains("-darwin") {
            Some(Self::MacOs)
        } else if triple.contains("-freebsd") {
            Some(Self::FreeBsd)
        } else {
            None
        }
    }

    /// What `uname -s` prints.
    fn uname(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::MacOs => "Darwin",
            Self::FreeBsd => "FreeBSD",
        }
    }
}

fn architecture(triple: &str) -> &str {
    triple.split('-').next().unwrap_or_default()
}

impl Target {
    pub fn new(triple: &str) -> Result<Self> {
        let Some(system) = System::of(triple) else {
            return Err(Error::msg(format!(
                "cannot build for `{triple}`; name a Rust target for Linux, macOS or FreeBSD, \
                 such as aarch64-unknown-linux-musl"
            )));
        };
        let machines: &[&str] = match (architecture(triple), system) {
            ("x86_64", System::FreeBsd) => &["amd64"],
            ("aarch64", System::MacOs | System::FreeBsd) => &["arm64"],
            ("aarch64", System::Linux) => &["aarch64", "arm64"],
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
            .map(|machine| format!("{} {machine}", system.uname()))
            .collect();
        Ok(Self {
            triple: triple.into(),
            system,
            platforms,
        })
    }

    pub fn same_platform(&self, other: &Self) -> bool {
        self.platforms[0] == other.platforms[0]
    }

    pub fn is_linux(&self) -> bool {
        self.system == System::Linux
    }

    pub fn is_musl(&self) -> bool {
        self.triple.contains("-musl")
    }

    pub fn is_glibc(&self) -> bool {
        self.is_linux() && !self.is_musl()
    }

    /// The triple for the same hosts with musl in place of glibc.
    pub fn musl_triple(&self) -> String {
        self.triple.replace("-gnu", "-musl")
    }

    pub fn linkage(&self) -> &'static str {
        if self.is_musl() {
            "static, musl"
        } else if self.is_glibc() {
            "static, glibc"
        } else {
            "linked to the system's libraries"
        }
    }

    /// How the names of GNU's cross tools for this architecture start, such as `aarch64-linux-gnu`.
    pub fn gnu_prefix(&self) -> String {
        match architecture(&self.triple) {
            "arm" | "armv7" if self.triple.ends_with("hf") => "arm-linux-gnueabihf".into(),
            "arm" | "armv7" => "arm-linux-gnueabi".into(),
            other => format!("{}-linux-gnu", other.trim_end_matches("gc")),
        }
    }

    pub fn linker_variable(&self) -> String {
        let triple = self.triple.to_uppercase().replace(['-', '.'], "_");
        format!("CARGO_TARGET_{triple}_LINKER")
    }
}
