//! Deciding which targets to build for and with what, before anything is compiled.

use ansible_module_core::{Error, Result};

use super::machine::Machine;
use super::missing::{self, Missing};
use super::target::Target;
use super::tools::{self, Tools};
use crate::project::Project;

const LINUX_HOSTS: [&str; 2] = ["x86_64-unknown-linux-musl", "aarch64-unknown-linux-musl"];

/// A target that this machine can build for.
pub struct Plan {
    pub target: Target,
    pub(super) tools: Tools,
}

impl Machine {
    /// The error names everything that is missing, for all of the targets.
    pub fn plans(&self, project: &Project, targets: &[Target]) -> Result<Vec<Plan>> {
        let mut plans = Vec::new();
        let mut all_missing = Vec::new();
        for target in targets {
            match self.choose_tools(project, target)? {
                Ok(tools) => plans.push(Plan {
                    target: target.clone(),
                    tools,
                }),
                Err(missing) => all_missing.extend(missing),
            }
        }
        if !all_missing.is_empty() {
            let report = missing::report(&all_missing, self.package_manager());
            return Err(Error::msg(report));
        }
        Ok(plans)
    }

    /// The target for this machine itself: musl if all that it takes is there.
    pub fn own_target(&self, project: &Project) -> Result<Target> {
        let musl = Target::new(&self.host.musl_triple())?;
        // Not every architecture has a musl target.
        let is_installed = self.has_rust_target(&musl.triple).unwrap_or(false);
        if is_installed && self.choose_tools(project, &musl)?.is_ok() {
            Ok(musl)
        } else {
            Ok(self.host.clone())
        }
    }

    /// The targets for a crate that names none, the most useful first.
    pub fn default_targets(&self, project: &Project) -> Result<Vec<Target>> {
        default_targets(self.own_target(project)?)
    }

    fn choose_tools(&self, project: &Project, target: &Target) -> Result<Choice> {
        let found = self.find_tools(target)?;
        let mut crates_with_c = Vec::new();
        if target.is_musl() && !found.zig {
            crates_with_c = self.crates_with_c(project, target);
        }
        Ok(tools::choose(&self.host, target, &found, &crates_with_c))
    }
}

type Choice = Result<Tools, Vec<Missing>>;

/// Managed hosts run Linux, whatever the author does. `own` stays, for tasks on `localhost`.
fn default_targets(own: Target) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    if !own.is_linux() {
        for triple in LINUX_HOSTS {
            targets.push(Target::new(triple)?);
        }
    }
    targets.push(own);
    Ok(targets)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn default_platforms(own: &str) -> Vec<String> {
        let targets = default_targets(Target::new(own).unwrap()).unwrap();
        targets
            .iter()
            .map(|target| target.platforms[0].clone())
            .collect()
    }

    #[test]
    fn a_mac_builds_for_linux_first_and_for_itself() {
        assert_eq!(
            default_platforms("aarch64-apple-darwin"),
            ["Linux x86_64", "Linux aarch64", "Darwin arm64"]
        );
    }

    #[test]
    fn linux_builds_for_itself() {
        let platforms = default_platforms("aarch64-unknown-linux-gnu");
        assert_eq!(platforms, ["Linux aarch64"]);
    }
}
