//! Streaming a response into a file.

use std::io::{self, Read};

use reqwest::Method;

use super::draft::{Draft, Purpose};
use super::exchange::Exchange;
use super::setup::Setup;
use super::text::Text;
use super::transport::{Timeout, is_transient};
use crate::error::located;
use crate::files::{Algorithm, Checksum, File, Outcome};
use crate::task::Context;
use crate::{ErrorContext, Result};

/// A file whose content comes from a URL, in constant memory. [`Client::download`](super::Client::download) makes one.
///
/// The file is replaced atomically, so a broken transfer or a wrong checksum leaves the old one whole.
/// The option `timeout` limits how long the server may be silent, not the whole transfer.
///
/// ```
/// use ansible_module_core::files::{Checksum, File, FileOptions};
/// use ansible_module_core::http::Client;
/// use ansible_module_core::prelude::*;
///
/// fn install(ctx: &mut Context, client: &Client, checksum: &Checksum) -> Result<()> {
///     let program = File::new("/usr/local/bin/agent").options(&FileOptions::new().mode("0755"));
///     client
///         .download("https://example.com/agent", program)
///         .checksum(checksum)
///         .ensure(ctx)?;
///     Ok(())
/// }
/// ```
#[doc(alias = "get_url", alias = "fetch_file")]
#[must_use = "call `ensure`"]
pub struct Download<'a> {
    setup: &'a Setup,
    draft: Draft,
    file: File,
    checksum: Option<Checksum>,
}

impl<'a> Download<'a> {
    pub(super) fn new(setup: &'a Setup, url: String, file: File) -> Self {
        let mut draft = Draft::new(setup, Method::GET, url);
        draft.timeout = Timeout::Silence;
        Self {
            setup,
            draft,
            file,
            checksum: None,
        }
    }

    /// Sets a header, in place of the client's of that name.
    pub fn header(mut self, name: &str, value: impl Text) -> Self {
        self.draft.set_header(name, value.into_string());
        self
    }

    /// Sets the checksum that the content must have. If the file has it already, no request is sent.
    ///
    /// Without one, the content is fetched each time to compare it, in a dry run too.
    pub fn checksum<'c>(mut self, checksum: impl Into<Option<&'c Checksum>>) -> Self {
        self.checksum = checksum.into().cloned();
        self
    }

    /// Whether to unpack a response with `Content-Encoding: gzip`. By default it is, unless it is itself a gzip file.
    pub fn decompress(mut self, decompress: bool) -> Self {
        self.draft.decompress = Some(decompress);
        self
    }

    /// Brings the file to this state.
    #[track_caller]
    pub fn ensure(mut self, ctx: &mut Context) -> Result<Outcome> {
        self.draft.purpose = match self.checksum {
            Some(_) => Purpose::CheckedFile,
            None => Purpose::UncheckedFile,
        };
        let destination = self.file.destination(ctx)?;
        let name = destination.file_name().unwrap_or_default();
        self.draft.file_name = name.to_string_lossy().into_owned();

        let doing = self.draft.describe();
        let mut transfer = Transfer {
            exchange: Exchange::new(self.setup, self.draft).context(&doing)?,
            broke_off: false,
        };

        // Each attempt starts with an empty file, since the content may have changed meanwhile.
        loop {
            let outcome = transfer.attempt(ctx, &self.file, self.checksum.clone(), &doing);
            if !transfer.broke_off || !transfer.exchange.pause_to_retry() {
                return located(outcome);
            }
        }
    }
}

struct Transfer<'a> {
    exchange: Exchange<'a>,
    /// Whether the connection broke in the middle of the last attempt's body.
    broke_off: bool,
}

impl Transfer<'_> {
    fn attempt(
        &mut self,
        ctx: &mut Context,
        file: &File,
        mut expected: Option<Checksum>,
        doing: &str,
    ) -> Result<Outcome> {
        self.broke_off = false;
        if expected.is_none() && ctx.check_mode() {
            // Only the content can tell whether a real run would change the file.
            let digest = self.stream(|body| Checksum::of(body, Algorithm::Sha256));
            expected = Some(digest.context(doing)?);
        }
        file.ensure_streamed(ctx, expected.as_ref(), |_, staged| {
            self.stream(|body| io::copy(body, staged)).context(doing)?;
            Ok(())
        })
    }

    fn stream<T>(&mut self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        let incoming = self.exchange.open()?;
        let outcome = self.exchange.read(incoming, |mut incoming, unpacks| {
            if unpacks {
                consume(&mut incoming.unpacked()?)
            } else {
                consume(&mut incoming)
            }
        });
        self.broke_off = outcome.as_ref().is_err_and(is_transient);
        Ok(outcome?)
    }
}
