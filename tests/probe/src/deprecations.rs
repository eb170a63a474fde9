//! Plugins that are renamed or deprecated, or have facts and free-form keys in their results.

use std::path::PathBuf;

use ansible_module_core::controller::{Action, Controller, Host};
use ansible_module_core::prelude::*;
use ansible_module_core::{Deprecation, filter};

/// Survey a **site**.
///
/// # See also
///
/// - M(ansible.builtin.setup): Gathers the other facts.
/// - P(ansible.builtin.env#lookup)
/// - [The guide](https://example.org/guide)
#[derive(ModuleArgs)]
#[module(name = "survey", read_only)]
#[module(former_name = "census", former_name("poll", version = "3.0.0"))]
pub struct Survey {
    /// Number of racks.
    #[arg(default = 4)]
    racks: u8,
    /// Keys to return.
    #[arg(default, documented_keys = Extra)]
    extra: Dict,
    /// A secret, which it returns as a key.
    token: Option<Secret<String>>,
    /// Status to fail with.
    status: Option<u16>,
    /// When to set a password.
    #[arg(deprecated(version = "2.0.0"))]
    update_password: Option<Update>,
}

#[derive(ModuleArgs)]
struct Extra {
    /// A colour.
    colour: Option<String>,
}

#[derive(Choices)]
enum Update {
    Always,
    OnCreate,
}

#[derive(ModuleOutput)]
pub struct Surveyed {
    /// When the password is set.
    #[output(omit_none)]
    update: Option<Update>,
    #[output(flatten)]
    extra: Dict,
    /// Facts about the site.
    #[output(facts)]
    facts: Site,
}

#[derive(ModuleOutput)]
struct Site {
    /// Number of racks.
    site_racks: u8,
}

impl Module for Survey {
    type Output = Surveyed;

    fn run(mut self, ctx: &mut Context) -> Result<Surveyed> {
        if let Some(status) = self.status {
            return Err(Error::msg("the site is closed").with_field("status", status));
        }
        if let Some(token) = &self.token {
            self.extra.insert(format!("for {}", token.expose()), true);
        }
        ctx.set_fact("site_surveyed", true);
        Ok(Surveyed {
            update: self.update_password,
            extra: self.extra,
            facts: Site {
                site_racks: self.racks,
            },
        })
    }
}

/// Do nothing, the old way.
#[derive(ModuleArgs)]
#[module(name = "retired", diff_mode(partial = "It shows nothing."))]
#[module(deprecated(
    version = "4.0.0",
    why = "It does nothing.",
    alternative = "Use M(tests.probe.survey)."
))]
pub struct Retired;

#[derive(ModuleOutput)]
pub struct Remains {
    /// Number of racks.
    racks: u8,
    /// The same.
    #[output(deprecated(version = "7.0.0"))]
    cabinets: u8,
    /// Where they stand.
    room: Room,
}

#[derive(ModuleOutput)]
struct Room {
    /// Its name.
    #[output(deprecated(date = "2098-01-31", collection = "acme.rooms"))]
    name: &'static str,
}

impl Module for Retired {
    type Output = Remains;

    fn run(self, ctx: &mut Context) -> Result<Remains> {
        let deprecation = Deprecation::in_version("Cabinets are going.", "8.0.0")
            .collection("acme.rooms")
            .help("Buy racks.");
        ctx.deprecate_with(deprecation);
        Ok(Remains {
            racks: 4,
            cabinets: 4,
            room: Room { name: "cellar" },
        })
    }
}

/// Have a site surveyed.
#[derive(ModuleArgs)]
#[module(name = "commission", check_mode)]
#[module(former_name("order", date = "2099-01-31"))]
pub struct Commission {
    /// Options for the survey.
    #[arg(default)]
    survey: Dict,
    /// Whether to call a module without check mode first.
    #[arg(default = false)]
    retired: bool,
    /// A path, which it returns.
    #[arg(env = "COMMISSION_PATH")]
    path: Option<PathBuf>,
}

#[derive(ModuleOutput)]
pub struct Commissioned {
    /// Twice the number of racks.
    doubled: u8,
    /// The survey's free-form keys.
    extra: Dict,
    /// The path.
    path: Option<PathBuf>,
}

impl Action for Commission {
    type Output = Commissioned;

    fn run(self, ctx: &mut Context, _: &Controller, host: &Host) -> Result<Commissioned> {
        if self.retired {
            host.call_for_output::<Retired>(ctx, Dict::new())?;
        }
        let surveyed = host.call_for_output::<Survey>(ctx, self.survey)?;
        Ok(Commissioned {
            doubled: surveyed.facts.site_racks * 2,
            extra: surveyed.extra,
            path: self.path,
        })
    }
}

/// Write text in capitals.
#[filter(former_name("yell", version = "5.0.0"))]
pub fn shout(
    /// Text.
    text: &str,
) -> String {
    text.to_uppercase()
}
