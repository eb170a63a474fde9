//! Results, facts, errors and the sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use ansible_module_core::files::{self, Algorithm, PathInfo};
use ansible_module_core::prelude::*;

/// Describe a file.
#[derive(ModuleArgs)]
#[module(name = "survey", read_only, sandbox(writable = "~/.survey", writable = "/run/survey.lock"))]
pub struct Survey {
    /// The file.
    path: PathBuf,
}

#[derive(ModuleOutput)]
pub struct Surveyed {
    /// Its checksum.
    #[output(returned = "success", sample = "da39a3ee", version_added = "1.0.0")]
    pub checksum: String,
    /// Its backup.
    #[output(omit_none)]
    pub backup: Option<String>,
    /// The latest look at it.
    #[output(rename = "last")]
    pub look: Look,
    #[output(flatten)]
    pub info: Option<PathInfo>,
    #[output(flatten)]
    pub rest: Dict,
    /// Facts about it.
    #[output(facts)]
    pub facts: Facts,
}

#[derive(ModuleOutput)]
#[output(nested)]
pub struct Look {
    /// Whether it had changed.
    pub changed: bool,
}

#[derive(ModuleOutput)]
pub struct Facts {
    /// Its labels.
    pub survey_labels: BTreeSet<String>,
}

impl Module for Survey {
    type Output = Surveyed;

    fn run(self, ctx: &mut Context) -> Result<Surveyed> {
        ctx.debug("surveying");
        ctx.set_fact("survey_counts", BTreeMap::from([("files".to_owned(), 1_u32)]));
        let Some(checksum) = files::checksum(&self.path, Algorithm::Sha1)? else {
            let cause: Box<dyn std::error::Error + Send + Sync> = "it is not there".into();
            let error = Error::from_boxed(cause).context("cannot survey");
            // The value's type is inferred in each of these.
            return Err(error.with_field("tries", 1).with_field("places", ["a", "b"]).with_field("path", self.path));
        };
        Ok(Surveyed {
            checksum: checksum.hex().to_owned(),
            backup: None,
            look: Look { changed: false },
            info: PathInfo::of(&self.path)?,
            rest: Dict::new().with("colour", "red").with("failed", true),
            facts: Facts { survey_labels: BTreeSet::from(["plain".to_owned()]) },
        })
    }
}

/// Write a file without a permit.
#[derive(ModuleArgs)]
#[module(name = "careless", check_mode, sandbox)]
pub struct Careless {
    /// The file.
    path: PathBuf,
}

impl Module for Careless {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        std::fs::write(ctx.scratch_dir()?.join("allowed"), "text")?;
        Ok(std::fs::write(self.path, "text")?)
    }
}
