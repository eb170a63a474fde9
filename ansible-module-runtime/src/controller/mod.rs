//! Plugins that run on the controller: lookups and actions here, and filters and tests under
//! `#[filter]` and `#[jinja_test]`.
//!
//! The executable serves them as a co-process of Ansible's worker, behind a generated Python shim.

pub(crate) mod action;
mod channel;
#[allow(missing_docs)]
pub(crate) mod function;
mod handles;
pub(crate) mod lookup;

pub use action::Action;
pub use handles::{Controller, Host};
pub use lookup::{Lookup, LookupContext};

use std::cell::OnceCell;

use crate::runtime::registry::{Registry, Run};
use crate::runtime::report::Report;
use crate::runtime::{panic, settings::Settings};
use crate::spec::Spec;
use crate::sys::stdio::Diverted;
use crate::{Context, Dict, ErrorContext, Result, Value};
use channel::Channel;

pub(crate) type Handler = fn(&mut Context, Request<'_>) -> Result<Value>;

mod request {
    /// One call of a plugin.
    pub struct Request<'a> {
        pub(super) spec: &'a super::Spec,
        pub(super) positional: Vec<super::Value>,
        pub(super) keywords: super::Dict,
        pub(super) channel: &'a super::Channel,
    }
}
use request::Request;

/// Answers one JSON line with another until the input ends.
pub(crate) fn serve(registry: &Registry, mut streams: Diverted) -> Result<()> {
    let channel = Channel::new(streams.input.try_clone()?, streams.output.try_clone()?);
    let plugins = Vec::from_iter(registry.plugins().map(|plugin| (plugin, OnceCell::new())));
    panic::install_hook();
    while let Some(mut message) = channel.receive()? {
        let (kind, name) = (message["kind"].as_str(), message["name"].as_str());
        let found = plugins.iter().find_map(|(plugin, spec)| match plugin.run {
            Run::OnController(handler)
                if kind == Some(plugin.kind) && name == Some(plugin.name()) =>
            {
                Some((plugin, spec, handler))
            }
            _ => None,
        });
        let (plugin, spec, handler) =
            found.context("the executable has no such plugin; rebuild the collection")?;
        let spec = spec.get_or_init(|| Spec::from(plugin.declared));
        let positional = if let Some(Value::List(items)) = message.remove("args") {
            items
        } else {
            Vec::new()
        };
        let keywords = if let Some(Value::Dict(entries)) = message.remove("kwargs") {
            entries
        } else {
            Dict::new()
        };
        let (mut settings, keywords) = Settings::split(keywords)?;
        settings.collection = registry.package.collection.map(Into::into);
        let mut ctx = Context::new(settings);
        let outcome = panic::catch(|| {
            handler(
                &mut ctx,
                Request {
                    spec,
                    positional,
                    keywords,
                    channel: &channel,
                },
            )
        });
        let reply = if plugin.is_task() {
            let report = Report::new(ctx);
            let stray = streams.take_stray(report.stray_needed());
            Dict::new().with("ok", report.finish(outcome, stray))
        } else {
            value_reply(ctx, outcome)
        };
        channel.send(&reply)?;
    }
    Ok(())
}

/// A filter's, test's or lookup's value goes back as it is: it is data for a template, not output.
fn value_reply(ctx: Context, outcome: Result<Value>) -> Dict {
    let is_quiet = ctx.warnings.is_empty() && ctx.deprecations.is_empty() && ctx.secrets.is_empty();
    match outcome {
        Ok(value) if is_quiet => Dict::new().with("ok", value),
        outcome => {
            let report = Report::new(ctx);
            let mut reply = match outcome {
                Ok(value) => Dict::new().with("ok", value),
                Err(error) => Dict::new().with("error", report.message(&error)),
            };
            reply.insert_some("warnings", report.warnings());
            reply.insert_some("deprecations", report.deprecations());
            reply.with("secrets", report.secrets())
        }
    }
}
