//! The `_ansible_*` keys that Ansible sends beside a task's options.

use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use super::hiding::Hiding;
use crate::validate::coerce::boolean;
use crate::{Dict, Result, Value};

const SANDBOX_VARIABLE: &str = "ANSIBLE_RUST_SANDBOX";

/// Where the calls for a persistent connection go.
#[derive(Clone)]
pub enum DeviceLink {
    /// To the launcher, which serves it until the module ends, even if the task has timed out.
    Relay(Arc<Mutex<UnixStream>>),
    StandIn(Arc<Mutex<StandIn>>),
}

impl DeviceLink {
    fn to_relay(socket: String) -> Result<Self, String> {
        match UnixStream::connect(socket) {
            Ok(stream) => Ok(Self::Relay(Arc::new(Mutex::new(stream)))),
            Err(error) => Err(format!("cannot reach the launcher: {error}")),
        }
    }
}

/// A test's device. It gets the method and its positional and keyword arguments.
type StandIn = dyn FnMut(&str, &[Value], &Dict) -> Result<Value> + Send;

/// What the `_ansible_*` keys say about this run. Unknown ones are ignored, as each release adds some.
#[derive(Default)]
pub struct Settings {
    pub check_mode: bool,
    pub diff: bool,
    pub no_log: bool,
    pub verbosity: u8,
    /// The controller's major and minor version. There is none in a run by hand.
    pub version: Option<(u32, u32)>,
    pub hiding: Hiding,
    pub module_name: Option<String>,
    pub collection: Option<String>,
    pub tmpdir: Option<String>,
    pub remote_tmp: Option<String>,
    pub keep_remote_files: bool,
    pub syslog_facility: Option<String>,
    pub log_prefix: Option<String>,
    pub ignore_unknown: bool,
    /// Whether Ansible will show a failure's `exception`.
    pub tracebacks: bool,
    /// Whether `RUST_BACKTRACE` is set.
    pub rust_backtrace: bool,
    pub inject_invocation: bool,
    /// The variable `ansible_rust_sandbox`, if it is set.
    pub sandbox: Option<bool>,
    /// Whether nothing else runs in this process, unlike in a test.
    pub has_own_process: bool,
    /// The content of controller files, from the launcher.
    pub controller_files: Value,
    /// The launcher's shelf of sessions, if it keeps any.
    pub sessions: Value,
    /// Its shelf of predictions, if the whole run is a dry run.
    pub memory: Value,
    /// The secrets in the arguments that the controller knows of.
    pub controller_secrets: Value,
    /// The socket of the task's persistent connection, if it has one.
    pub persistent_socket: Option<String>,
    pub link: Option<DeviceLink>,
}

impl Settings {
    /// Separates the settings from the task's own options.
    pub fn split(arguments: Dict) -> Result<(Self, Dict), String> {
        let mut internal = Dict::new();
        let mut params = Dict::new();
        for (key, value) in arguments {
            match key.strip_prefix("_ansible_") {
                Some(name) => internal.insert(name, value),
                None => params.insert(key, value),
            };
        }
        let controller_files = internal.remove("controller_files").unwrap_or_default();
        let sessions = internal.remove("rust_sessions").unwrap_or_default();
        let memory = internal.remove("rust_memory").unwrap_or_default();
        let text = |name: &str| internal[name].as_str().map(String::from);
        let module_name = text("module_name");
        let verbosity = internal["verbosity"].as_i64().unwrap_or(0).clamp(0, 255) as u8;
        let tracebacks = match internal["tracebacks_for"].as_list() {
            Some(events) => events.contains(&"error".into()),
            // Releases without that setting show a traceback from `-vvv` on.
            None => verbosity >= 3,
        };

        let version = internal["version"].as_str().and_then(major_minor);
        let hiding = match version {
            Some(version) if version >= (2, 22) => Hiding::ByController,
            None if internal["version"].is_null() => Hiding::ByMasking,
            _ => Hiding::before_2_22(internal["rust_hiding"].as_str()),
        };

        let settings = Self {
            check_mode: flag(&internal, "check_mode", false)?,
            diff: flag(&internal, "diff", false)?,
            no_log: flag(&internal, "no_log", false)?,
            verbosity,
            version,
            hiding,
            collection: module_name.as_deref().and_then(collection_of),
            module_name,
            tmpdir: text("tmpdir"),
            remote_tmp: text("remote_tmp"),
            keep_remote_files: flag(&internal, "keep_remote_files", false)?,
            syslog_facility: text("syslog_facility"),
            log_prefix: text("target_log_info").filter(|prefix| !prefix.is_empty()),
            ignore_unknown: flag(&internal, "ignore_unknown_opts", false)?,
            tracebacks,
            rust_backtrace: false,
            inject_invocation: flag(&internal, "inject_invocation", true)?,
            sandbox: optional_flag(&internal, "rust_sandbox")?,
            has_own_process: false,
            controller_files,
            sessions,
            memory,
            controller_secrets: internal["rust_secrets"].clone(),
            persistent_socket: text("socket"),
            link: text("rust_relay").map(DeviceLink::to_relay).transpose()?,
        };
        Ok((settings, params))
    }

    /// Where no launcher has passed on `ansible_rust_sandbox`, as in the `plain` layout, the module's environment can.
    pub fn read_sandbox_variable(&mut self) -> Result<(), String> {
        let text = std::env::var(SANDBOX_VARIABLE).unwrap_or_default();
        if self.sandbox.is_some() || text.is_empty() {
            return Ok(());
        }
        self.sandbox = boolean(&text.into());
        match self.sandbox {
            Some(_) => Ok(()),
            None => Err(format!("{SANDBOX_VARIABLE} must be true or false")),
        }
    }

    /// Whether the result is to have debug lines. Ansible shows `invocation`, which holds them, from `-vvv` on.
    pub fn wants_debug_lines(&self) -> bool {
        self.verbosity >= 3 && !self.no_log
    }

    /// Whether the controller takes a list of secrets and masks them itself. Older ones would print it.
    pub fn controller_masks(&self) -> bool {
        self.hiding == Hiding::ByController
    }
}

fn flag(internal: &Dict, name: &str, default: bool) -> Result<bool, String> {
    Ok(optional_flag(internal, name)?.unwrap_or(default))
}

/// A misread `check_mode` would turn a dry run into a real one, so nothing is guessed.
fn optional_flag(internal: &Dict, name: &str) -> Result<Option<bool>, String> {
    let value = &internal[name];
    if value.is_null() {
        return Ok(None);
    }
    match boolean(value) {
        Some(flag) => Ok(Some(flag)),
        None => Err(format!("_ansible_{name} must be true or false")),
    }
}

fn major_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.');
    let major = parts.next()?.parse().ok()?;
    let minor = parts.next()?.parse().ok()?;
    Some((major, minor))
}

/// `acme.web` for `acme.web.site`. `ansible.legacy` stands for modules outside any collection.
fn collection_of(module_name: &str) -> Option<String> {
    let parts: Vec<&str> = module_name.split('.').collect();
    match parts[..] {
        ["ansible", "legacy", _] => None,
        [namespace, name, _] => Some(format!("{namespace}.{name}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(key: &str, value: impl Into<Value>) -> Settings {
        let (settings, _) = Settings::split(Dict::new().with(key, value)).unwrap();
        settings
    }

    #[test]
    fn only_the_options_are_left() {
        let arguments = Dict::new()
            .with("name", "web")
            .with("_ansible_check_mode", "yes")
            .with("_ansible_from_a_later_release", 1);
        let (settings, params) = Settings::split(arguments).unwrap();
        assert!(settings.check_mode);
        assert_eq!(params, Dict::new().with("name", "web"));
    }

    #[test]
    fn an_unclear_flag_is_an_error() {
        let error = Settings::split(Dict::new().with("_ansible_check_mode", "maybe")).err();
        assert_eq!(error.unwrap(), "_ansible_check_mode must be true or false");
    }

    #[test]
    fn the_controller_masks_from_2_22_on() {
        for (version, masks) in [
            ("2.9.1", false),
            ("2.21.9", false),
            ("2.22.0b1", true),
            ("3.0", true),
            ("devel", false),
        ] {
            assert_eq!(
                with("_ansible_version", version).controller_masks(),
                masks,
                "{version}"
            );
        }
    }

    #[test]
    fn only_a_full_name_has_a_collection() {
        assert_eq!(collection_of("acme.web.site").unwrap(), "acme.web");
        for name in ["site", "web.site", "ansible.legacy.site", "a.b.c.d"] {
            assert_eq!(collection_of(name), None, "{name}");
        }
    }
}
