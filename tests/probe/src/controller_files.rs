//! A module that is sent files from the controller.

use std::collections::BTreeMap;

use ansible_module_core::prelude::*;
use ansible_module_core::{ControllerFile, ControllerTemplate};

#[derive(ModuleArgs)]
struct Parcel {
    /// The file.
    #[arg(alias = "source", default = "binary.dat")]
    src: ControllerFile,
    /// A template.
    template: Option<ControllerTemplate>,
    /// Where it is meant for.
    #[arg(rename = "dest")]
    _dest: Option<String>,
}

/// Report the bytes of controller files.
#[derive(ModuleArgs)]
#[module(name = "receive", read_only)]
pub struct Receive {
    /// The files.
    parcels: Vec<Parcel>,
}

#[derive(ModuleOutput)]
pub struct Received {
    /// The bytes by name.
    bytes: BTreeMap<String, Vec<u8>>,
}

impl Module for Receive {
    type Output = Received;

    fn run(self, _: &mut Context) -> Result<Received> {
        let mut bytes = BTreeMap::new();
        for parcel in &self.parcels {
            bytes.insert(parcel.src.name().into(), parcel.src.content().into());
            if let Some(template) = &parcel.template {
                bytes.insert(template.name().into(), template.content().into());
            }
        }
        Ok(Received { bytes })
    }
}
