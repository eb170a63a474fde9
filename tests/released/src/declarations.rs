//! Every attribute and every type of option and result.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use ansible_module_core::prelude::*;
use ansible_module_core::{BitSize, ByteSize, Change, CustomArg, JsonArg, JsonText, Parsed};

#[derive(Choices, Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It is there.
    Present,
    /// It is gone.
    Absent,
    /// It can be built.
    #[choice(rename = "build-dep")]
    BuildDep,
}

#[derive(Choices, Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    V1 = 1,
    V2 = 2,
}

pub struct Percentage(u8);

impl CustomArg for Percentage {
    type Base = u8;

    fn from_base(number: u8) -> Result<Self> {
        if number > 100 {
            return Err(Error::msg("it is above 100"));
        }
        Ok(Self(number))
    }

    fn to_base(&self) -> u8 {
        self.0
    }
}

#[derive(ModuleArgs, Clone, Debug, PartialEq)]
#[module(required_together(low, high))]
pub struct Limits {
    /// Attempts.
    #[arg(default = 3)]
    attempts: u8,
    /// Lower bound.
    low: Option<i32>,
    /// Upper bound.
    high: Option<i32>,
}

#[derive(ModuleArgs)]
pub struct Login {
    /// User.
    #[arg(env = "RELEASED_USER", env = "USER")]
    user: Option<String>,
    /// Password.
    password: Option<Secret<String>>,
    /// File with a token.
    #[arg(no_log = false)]
    token_file: Option<PathBuf>,
    /// A code.
    #[arg(no_log)]
    pin: Option<u32>,
}

fn usual_zone() -> Option<String> {
    Some("north".to_owned())
}

/// Use every attribute.
///
/// See O(state) and `name`.
///
/// # Notes
/// It changes nothing for real.
#[derive(ModuleArgs)]
#[module(name = "everything", check_mode, version_added = "1.0.0")]
#[module(author = "The authors", validate = Self::check)]
#[module(examples = "- tests.released.everything:\n    name: a\n")]
#[module(mutually_exclusive(v4, v6), required_by(login.password => login.user))]
#[module(required_one_of(state, v4), allow(always_satisfied))]
#[module(required_if(state = State::BuildDep, any(v4, v6)))]
#[module(required_if(strict = true, share))]
pub struct Everything {
    /// Name.
    #[arg(alias = "title", deprecated_alias("label", version = "2.0.0"))]
    name: String,
    /// State.
    #[arg(default = State::Present)]
    state: State,
    /// Protocol.
    #[arg(default = 2, version_added = "1.0.0", context = {"unit": "none"})]
    protocol: Protocol,
    /// Kind.
    #[arg(rename = "type", deprecated(date = "2040-01-31", collection = "a.b"))]
    kind: Option<String>,
    /// Whether to be strict.
    #[arg(default)]
    strict: bool,
    /// Zone.
    #[arg(fallback = usual_zone)]
    zone: Option<String>,
    /// Limits.
    #[arg(apply_defaults)]
    limits: Limits,
    /// More limits.
    #[arg(default = [])]
    more: Vec<Limits>,
    #[arg(flatten)]
    login: Login,
    /// Tags.
    #[arg(default = ["web"])]
    tags: BTreeSet<String>,
    /// Weights.
    #[arg(default = {"a": 1.5})]
    weights: BTreeMap<String, f64>,
    /// Share.
    share: Option<Percentage>,
    /// Size.
    #[arg(default = "1K")]
    size: ByteSize,
    /// Rate.
    rate: Option<BitSize>,
    /// JSON text.
    json: Option<JsonText>,
    /// JSON argument.
    jsonarg: Option<JsonArg>,
    /// A letter.
    letter: Option<Parsed<char>>,
    /// An address.
    v4: Option<Ipv4Addr>,
    /// An address.
    v6: Option<Ipv6Addr>,
    /// An address.
    ip: Option<IpAddr>,
    /// An address.
    socket: Option<SocketAddr>,
    /// Counts.
    counts: Option<HashMap<String, i128>>,
    /// Any text.
    text: Option<OsString>,
    /// Anything.
    raw: Option<Value>,
    /// Any mapping.
    extra: Option<Dict>,
}

impl Everything {
    fn check(&self) -> Result<()> {
        if self.name.is_empty() {
            return Err("name is empty".into());
        }
        Ok(())
    }
}

#[derive(ModuleOutput, PartialEq)]
#[output(nested)]
pub struct Step {
    /// Whether it changed.
    changed: bool,
}

#[derive(ModuleOutput)]
pub struct Summary {
    /// State.
    #[output(sample = "present", returned = "always", version_added = "1.0.0")]
    state: State,
    /// Kind.
    #[output(rename = "type")]
    kind: Option<String>,
    /// Size.
    size: u64,
    /// Steps.
    steps: Vec<Step>,
    /// Weights.
    weights: BTreeMap<String, f64>,
    /// Zone.
    zone: serde_json::Value,
}

impl Module for Everything {
    type Output = Summary;

    fn run(self, ctx: &mut Context) -> Result<Summary> {
        let _: (bool, bool, u8) = (ctx.check_mode(), ctx.diff_mode(), ctx.verbosity());
        let learnt: Secret<String> = ctx.secret("learnt-at-run-time".to_owned());
        ctx.warn(format!("saw {}", learnt.expose()));
        ctx.deprecate("old", "2.0.0");
        ctx.deprecate_after("older", "2040-01-31");
        ctx.set_fact("attempts", self.limits.attempts);
        std::fs::write(ctx.scratch_dir()?.join("note"), &self.name)?;

        let change = ctx.converge(&State::Absent, &self.state, |permit| {
            Ok(permit.secret("fresh-token".to_owned()).expose().len())
        })?;
        let changed = match change {
            Change::Unneeded => false,
            Change::Predicted | Change::Applied(_) => true,
            _ => unreachable!(),
        };
        assert_eq!((changed, changed), (change.changed(), ctx.changed()));
        if self.strict {
            // A result that the author passes on, and looks at.
            let restart = ctx.change("restart", |_| Ok("7".parse::<u8>()))?;
            restart.applied().transpose().context("cannot restart")?;
        }
        Ok(Summary {
            state: self.state,
            kind: self.kind,
            size: self.size.get(),
            steps: vec![Step { changed }],
            weights: self.weights,
            zone: self.zone.into(),
        })
    }
}
