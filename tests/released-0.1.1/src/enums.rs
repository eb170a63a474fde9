//! Enums as options, and a module's life.

use std::num::NonZeroU16;

use ansible_module_core::prelude::*;

/// Manage a banner.
#[derive(ModuleArgs, Debug)]
#[module(name = "banner", check_mode(partial = "The width is a guess."), diff_mode(none))]
#[module(former_name = "notice", former_name("motd_banner", version = "2.0.0"))]
#[module(deprecated(version = "3.0.0", why = "Nobody reads it.", alternative = "Send mail."))]
pub struct Banner {
    /// Whether there is a banner.
    #[arg(default = "shown")]
    state: State,
    #[arg(flatten)]
    place: Place,
    #[arg(flatten)]
    expiry: Option<Expiry>,
    /// Settings for the terminal.
    #[arg(documented_keys = Terminal)]
    settings: Option<Dict>,
    /// Where the token is.
    #[arg(no_log = false)]
    token_file: Option<String>,
}

#[derive(Choices, Debug)]
pub enum State {
    /// Show it.
    Shown {
        /// Its text.
        #[arg(alias = "message")]
        text: String,
        /// Its width.
        width: Option<NonZeroU16>,
    },
    /// Show it to those who know a word.
    Guarded {
        #[arg(alias = "message")]
        text: Option<String>,
        /// The word.
        word: Secret<String>,
    },
    /// Hide it.
    Hidden,
}

#[derive(ModuleArgs, Debug)]
pub enum Place {
    /// A terminal's number.
    #[arg(alias = "tty")]
    Terminal(u8),
    /// A service's name.
    Service(String),
}

#[derive(ModuleArgs, Debug)]
pub enum Expiry {
    /// Days until it goes.
    AfterDays(u16),
    /// The event at which it goes.
    Event(String),
}

#[derive(ModuleArgs)]
pub struct Terminal {
    /// Speed of the line.
    pub baud: Option<u32>,
}

#[derive(ModuleOutput)]
pub struct Seen {
    /// The options.
    seen: String,
}

impl Module for Banner {
    type Output = Seen;

    fn run(self, _: &mut Context) -> Result<Seen> {
        let Self { state, place, expiry, settings, token_file } = self;
        Ok(Seen { seen: format!("{state:?} {place:?} {expiry:?} {settings:?} {token_file:?}") })
    }
}
