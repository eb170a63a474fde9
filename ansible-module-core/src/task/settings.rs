use crate::validate::coerce::boolean;
use crate::{Dict, Value};

/// What the `_ansible_*` keys say about this run. Unknown ones are ignored, as each release adds some.
#[derive(Default)]
pub struct Settings {
    pub check_mode: bool,
    pub diff: bool,
    pub no_log: bool,
    pub verbosity: u8,
    /// The controller's major and minor version. There is none in a run by hand.
    pub version: Option<(u32, u32)>,
    pub module_name: Option<String>,
    pub collection: Option<String>,
    pub tmpdir: Option<String>,
    pub remote_tmp: Option<String>,
    pub keep_remote_files: bool,
    pub syslog_facility: Option<String>,
    pub log_prefix: Option<String>,
    pub ignore_unknown: bool,
    pub tracebacks: bool,
    pub inject_invocation: bool,
    /// The content of controller files, from the launcher.
    pub controller_files: Value,
}

impl Settings {
    /// Separates the settings from the task's own options.
    pub fn split(arguments: Dict) -> Result<(Self, Dict), String> {
        let (mut internal, mut params) = (Dict::new(), Dict::new());
        for (key, value) in arguments {
            match key.strip_prefix("_ansible_") {
                Some(name) => internal.insert(name, value),
                None => params.insert(key, value),
            };
        }
        let controller_files = internal.remove("controller_files").unwrap_or_default();
        // A misread `check_mode` would turn a dry run into a real one, so nothing is guessed.
        let flag = |name: &str, absent: bool| match &internal[name] {
            Value::Null => Ok(absent),
            value => boolean(value).ok_or(format!("_ansible_{name} must be true or false")),
        };
        let text = |name: &str| internal[name].as_str().map(String::from);
        let module_name = text("module_name");
        let verbosity = internal["verbosity"].as_i64().unwrap_or(0).clamp(0, 255) as u8;
        let settings = Self {
            check_mode: flag("check_mode", false)?,
            diff: flag("diff", false)?,
            no_log: flag("no_log", false)?,
            verbosity,
            version: internal["version"].as_str().and_then(major_minor),
            collection: module_name.as_deref().and_then(collection_of),
            module_name,
            tmpdir: text("tmpdir"),
            remote_tmp: text("remote_tmp"),
            keep_remote_files: flag("keep_remote_files", false)?,
            syslog_facility: text("syslog_facility"),
            log_prefix: text("target_log_info").filter(|prefix| !prefix.is_empty()),
            ignore_unknown: flag("ignore_unknown_opts", false)?,
            tracebacks: match internal["tracebacks_for"].as_list() {
                Some(events) => events.contains(&"error".into()),
                None => verbosity >= 3,
            },
            inject_invocation: flag("inject_invocation", true)?,
            controller_files,
        };
        Ok((settings, params))
    }

    /// Whether the controller takes a list of secrets and masks them itself. Older ones would print it.
    pub fn controller_masks(&self) -> bool {
        self.version >= Some((2, 22))
    }
}

fn major_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

fn collection_of(module_name: &str) -> Option<String> {
    let (collection, _) = module_name.rsplit_once('.')?;
    (collection.matches('.').count() == 1 && collection != "ansible.legacy")
        .then(|| collection.into())
}
