//! The Landlock rules, which stop a file from being created, written, renamed or removed.

use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, path_beneath_rules,
};

use super::writable::{DEVICES, Writable};
use crate::{Error, Result};

/// Later versions add `ioctl` on a device and connecting to a socket, which queries need.
const VERSION: ABI = ABI::V3;

/// Rules that are not yet in force.
pub struct FileRules(RulesetCreated);

impl FileRules {
    pub fn new() -> Result<Self> {
        // The first version is enough. It lacks `truncate`, but seccomp covers that.
        let ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_write(ABI::V1))
            .map_err(|_| Error::msg("it needs Linux 5.13 or later, with Landlock enabled"))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(every_write())?;
        Ok(Self(ruleset.create()?))
    }

    /// With a supervisor, the directory around a writable file is left for that to guard.
    pub fn enforce(self, writable: &Writable, is_supervised: bool) -> Result<()> {
        let mut rules = self
            .0
            .add_rules(path_beneath_rules(DEVICES, AccessFs::WriteFile))?
            .add_rules(path_beneath_rules(&writable.paths, every_write()))?;

        if is_supervised {
            // The supervisor does not see a socket being bound.
            let access = every_write() & !AccessFs::MakeSock;
            for path in writable.paths.iter().filter(|path| !path.is_dir()) {
                let directory = path.ancestors().find(|ancestor| ancestor.is_dir());
                rules = rules.add_rules(path_beneath_rules(directory, access))?;
            }
        }
        rules.restrict_self()?;
        Ok(())
    }
}

fn every_write() -> BitFlags<AccessFs> {
    AccessFs::from_write(VERSION)
}
