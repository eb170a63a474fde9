//! Serving the controller's plugins, as a co-process of Ansible's worker.

use std::cell::OnceCell;

use super::registry::Registry;
use crate::declaration::PluginDecl;
use crate::declaration::result_keys::SESSIONS_KEY;
use crate::mask::{Masker, Secrets};
use crate::plugin::Run;
use crate::plugin::controller::{Handler, Pipe, PluginCall};
use crate::spec::Spec;
use crate::sys::stdio::Diverted;
use crate::task::report::Report;
use crate::task::settings::Settings;
use crate::task::{Context, panic};
use crate::{Dict, ErrorContext, Result, Value};

/// A plugin that can be called.
struct Served {
    decl: PluginDecl,
    handler: Handler,
    /// Made at the first call, since under `map` there are thousands.
    spec: OnceCell<Spec>,
}

impl Served {
    fn is_meant_by(&self, message: &Dict) -> bool {
        message["kind"].as_str() == Some(self.decl.kind.name())
            && message["name"].as_str() == Some(self.decl.name())
    }
}

/// Answers each `{kind, name, args, kwargs}`, or `{kind: "mask", text, secrets}`, with one reply, until the input ends.
pub fn serve(registry: &Registry, streams: &mut Diverted) -> Result<()> {
    let pipe = Pipe::new(streams.input.try_clone()?, streams.output.try_clone()?);
    let plugins = served_plugins(registry);
    panic::install_hook();
    while let Some(mut message) = pipe.receive()? {
        if message["kind"].as_str() == Some("mask") {
            pipe.send(&mask_reply(&message))?;
            continue;
        }
        let plugin = plugins
            .iter()
            .find(|plugin| plugin.is_meant_by(&message))
            .context("the executable has no such plugin; rebuild the collection")?;
        let positional = match message.remove("args") {
            Some(Value::List(items)) => items,
            _ => Vec::new(),
        };
        let keywords = match message.remove("kwargs") {
            Some(Value::Dict(entries)) => entries,
            _ => Dict::new(),
        };
        let (mut settings, keywords) = Settings::split(keywords)?;
        settings.collection = registry.package.collection.map(String::from);

        let mut ctx = Context::new(settings);
        ctx.trace.listen_to_process();
        let call = PluginCall {
            spec: plugin.spec.get_or_init(|| Spec::from(plugin.decl.declared)),
            positional,
            keywords,
            pipe: &pipe,
        };
        let outcome = panic::catch(|| (plugin.handler)(&mut ctx, call));
        let sessions = std::mem::take(&mut ctx.to_report.sealed_sessions);
        let mut reply = if plugin.decl.kind.is_task() {
            task_reply(ctx, outcome, streams)
        } else {
            value_reply(ctx, outcome)
        };
        reply.insert_some(SESSIONS_KEY, sessions);
        pipe.send(&reply)?;
    }
    Ok(())
}

fn served_plugins(registry: &Registry) -> Vec<Served> {
    let mut served = Vec::new();
    for plugin in registry.plugins {
        if let Run::OnController(handler) = plugin.run {
            served.push(Served {
                decl: plugin.decl,
                handler,
                spec: OnceCell::new(),
            });
        }
    }
    served
}

/// Only the shim can tell which text came from a vault, and it looks for that only once there is a message to show.
fn mask_reply(request: &Dict) -> Dict {
    let mut secrets = Secrets::default();
    secrets.add(&request["secrets"]);
    let text = request["text"].as_str().unwrap_or_default();
    Dict::new().with("ok", Masker::new(&secrets).text(text))
}

/// An action answers with a whole result, as a module does.
fn task_reply(ctx: Context, outcome: Result<Value>, streams: &mut Diverted) -> Dict {
    let report = Report::new(ctx);
    let stray = streams.take_stray(report.stray_needed());
    Dict::new().with("ok", report.finish(outcome, stray))
}

/// A filter's, test's or lookup's value goes back as it is: it is data for a template, not output.
fn value_reply(ctx: Context, outcome: Result<Value>) -> Dict {
    let is_quiet = ctx.to_report.warnings.is_empty()
        && ctx.to_report.deprecations.is_empty()
        && ctx.secrets.reportable().is_empty();
    match outcome {
        // Most calls need no masker, which costs more to set up than the call itself.
        Ok(value) if is_quiet => Dict::new().with("ok", value),
        outcome => reply_with_notices(&Report::new(ctx), outcome),
    }
}

fn reply_with_notices(report: &Report, outcome: Result<Value>) -> Dict {
    let mut reply = match outcome {
        Ok(value) => Dict::new().with("ok", value),
        Err(error) => Dict::new().with("error", report.message(&error)),
    };
    reply.insert_some("warnings", report.warnings());
    reply.insert_some("deprecations", report.deprecations());
    reply.with("secrets", report.secrets())
}
