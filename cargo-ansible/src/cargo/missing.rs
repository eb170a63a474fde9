//! What a machine lacks for a build, and the commands that install it there.

use super::target::Target;

#[derive(Debug, PartialEq)]
pub enum Missing {
    RustTarget(Target),
    /// With what it is needed for.
    Zig(String),
    StaticGlibc(Target),
    CrossGcc(Target),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PackageManager {
    Homebrew,
    Apt,
    Dnf,
    Zypper,
    Unknown,
}

/// One paragraph for each remedy, however many targets need it.
pub fn report(missing: &[Missing], manager: PackageManager) -> String {
    let mut rust_targets = Vec::new();
    let mut zig_purposes = Vec::new();
    let mut others = Vec::new();
    for item in missing {
        match item {
            Missing::RustTarget(target) => rust_targets.push(target.triple.as_str()),
            Missing::Zig(purpose) => zig_purposes.push(purpose.as_str()),
            Missing::StaticGlibc(target) => others.push(static_glibc(target, manager)),
            Missing::CrossGcc(target) => others.push(cross_gcc(target, manager)),
        }
    }
    zig_purposes.dedup();

    let mut paragraphs = vec!["this machine lacks what the build needs.".to_owned()];
    if !rust_targets.is_empty() {
        let command = format!("rustup target add {}", rust_targets.join(" "));
        paragraphs.push(run("Rust's standard library for each target", &command));
    }
    if !zig_purposes.is_empty() {
        paragraphs.push(zig(&zig_purposes.join(" and "), manager));
    }
    paragraphs.extend(others);
    paragraphs.join("\n\n")
}

fn run(what: &str, command: &str) -> String {
    format!("{what}:\n\n    {command}")
}

fn zig(purpose: &str, manager: PackageManager) -> String {
    // Either package brings zig along.
    let command = if manager == PackageManager::Homebrew {
        "brew install cargo-zigbuild"
    } else {
        "python3 -m pip install cargo-zigbuild"
    };
    run(&format!("cargo-zigbuild and zig, {purpose}"), command)
}

fn static_glibc(target: &Target, manager: PackageManager) -> String {
    let what = "The static C library, libc.a";
    match manager {
        PackageManager::Apt => run(what, "sudo apt-get install libc6-dev"),
        PackageManager::Dnf => run(what, "sudo dnf install glibc-static"),
        PackageManager::Zypper => run(what, "sudo zypper install glibc-devel-static"),
        PackageManager::Homebrew | PackageManager::Unknown => use_musl(what, target),
    }
}

fn cross_gcc(target: &Target, manager: PackageManager) -> String {
    let prefix = target.gnu_prefix();
    let what = format!(
        "The linker {prefix}-gcc, unless you name another in {}",
        target.linker_variable()
    );
    if manager == PackageManager::Apt {
        let package = format!("gcc-{}", prefix.replace('_', "-"));
        run(&what, &format!("sudo apt-get install {package}"))
    } else {
        use_musl(&what, target)
    }
}

fn use_musl(what: &str, target: &Target) -> String {
    let musl = target.musl_triple();
    format!("{what}. It is easier to build for {musl}, which runs on the same hosts.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(triple: &str) -> Target {
        Target::new(triple).unwrap()
    }

    #[test]
    fn a_mac_gets_one_command_for_rust_and_one_for_homebrew() {
        let missing = [
            Missing::RustTarget(target("x86_64-unknown-linux-musl")),
            Missing::Zig("to compile".into()),
            Missing::RustTarget(target("aarch64-unknown-linux-musl")),
            Missing::Zig("to compile".into()),
        ];
        let expected = "this machine lacks what the build needs.

Rust's standard library for each target:

    rustup target add x86_64-unknown-linux-musl aarch64-unknown-linux-musl

cargo-zigbuild and zig, to compile:

    brew install cargo-zigbuild";
        assert_eq!(report(&missing, PackageManager::Homebrew), expected);
    }

    #[test]
    fn a_mac_is_sent_to_musl_and_not_to_apt() {
        let missing = [Missing::CrossGcc(target("x86_64-unknown-linux-gnu"))];
        let on_mac = report(&missing, PackageManager::Homebrew);
        assert!(on_mac.contains("build for x86_64-unknown-linux-musl"));
        assert!(!on_mac.contains("apt"));
        let on_debian = report(&missing, PackageManager::Apt);
        assert!(on_debian.ends_with("sudo apt-get install gcc-x86-64-linux-gnu"));
    }

    #[test]
    fn the_static_c_library_has_each_distributions_name() {
        let missing = [Missing::StaticGlibc(target("x86_64-unknown-linux-gnu"))];
        assert!(report(&missing, PackageManager::Dnf).ends_with("dnf install glibc-static"));
        assert!(report(&missing, PackageManager::Zypper).ends_with("install glibc-devel-static"));
    }
}
