//! Getting the content of the controller's files that a task's options name.

use crate::declaration::FileUse;
use crate::mask::Secrets;
use crate::spec::Spec;
use crate::types::FileContents;
use crate::validate::for_each_innermost;
use crate::value::base64;
use crate::{Dict, ErrorContext, Result, Value};

/// Gets the content for a file name.
pub type Fetch<'a> = &'a mut dyn FnMut(FileUse, &str) -> Result<Vec<u8>>;

/// The content that the launcher sent. `files` has it in base64, by kind and name.
pub fn sent(files: &Value, kind: FileUse, name: &str) -> Result<Vec<u8>> {
    let encoded = files[kind.name()][name].as_str().context(
        "the controller did not send the file; this module needs the `collection` or the `playbook` \
         layout, and the option must be given as plain YAML",
    )?;
    Ok(base64::decode(encoded)?)
}

/// Fetches every file that the validated `params` name. That of a secret option is a secret too.
pub fn fetch_all(
    spec: &Spec,
    params: &mut Dict,
    fetch: Fetch<'_>,
    secrets: &mut Secrets,
) -> Result<FileContents> {
    let mut fetcher = Fetcher {
        fetch,
        secrets,
        contents: FileContents::default(),
    };
    fetcher.level(spec, params, false)?;
    Ok(fetcher.contents)
}

struct Fetcher<'a> {
    fetch: Fetch<'a>,
    secrets: &'a mut Secrets,
    contents: FileContents,
}

impl Fetcher<'_> {
    fn level(&mut self, spec: &Spec, params: &mut Dict, in_secret: bool) -> Result<()> {
        for option in &spec.options {
            if option.content.is_none() && option.suboptions.is_none() {
                continue;
            }
            let Some(value) = params.get_mut(&option.name) else {
                continue;
            };
            let is_secret = in_secret || option.is_secret();
            let mut outcome = Ok(());
            for_each_innermost(value, &option.kinds, "", &mut |value, _| {
                let step = match (value, option.content, &option.suboptions) {
                    (Value::Dict(block), _, Some(sub)) => self.level(sub, block, is_secret),
                    (Value::String(name), Some(kind), _) => self.file(kind, name, is_secret),
                    _ => Ok(()),
                };
                if outcome.is_ok() {
                    outcome = step;
                }
            });
            outcome.with_context(|| format!("argument '{}'", option.name))?;
        }
        Ok(())
    }

    fn file(&mut self, kind: FileUse, name: &str, is_secret: bool) -> Result<()> {
        let bytes = (self.fetch)(kind, name)?;
        if is_secret {
            self.secrets.add(&Value::Bytes(bytes.clone()));
        }
        self.contents.insert(kind, name, bytes);
        Ok(())
    }
}
