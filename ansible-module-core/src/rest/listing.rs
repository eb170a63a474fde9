//! Fetching a listing, whatever its form.

use std::sync::atomic::Ordering;

use super::description::{Description, Endpoint, Paging};
use super::template::inside;
use crate::http::{Reads, Request, Response};
use crate::resource::key::{self, part_text};
use crate::resource::{Key, Properties, Stored};
use crate::{Dict, Error, ErrorContext, Result, Value};

impl<K: Key, P: Properties> Description<K, P> {
    pub fn list(&self) -> Result<Vec<(K, Stored<P>)>> {
        self.check_key_names()?;
        let listed = match &self.list {
            Endpoint::At(template) => self.list_at(template)?,
            Endpoint::ByHand(list) => list(&self.client)?,
            Endpoint::Missing => {
                let kind = &self.kind;
                return Err(
                    format!("the module cannot list a {kind}; it lacks `Rest::list`").into(),
                );
            }
        };
        self.seen.has_found_api.store(true, Ordering::Relaxed);
        if self.reads_by_id() {
            let mut objects = self.seen.listed();
            objects.clear();
            for (key, stored) in &listed {
                objects.insert(key.clone(), stored.object().cloned().unwrap_or_default());
            }
        }
        Ok(listed)
    }

    pub fn reads_by_id(&self) -> bool {
        matches!(self.read, Endpoint::At(template) if self.needs_object(template))
    }

    /// A `GET` that knows how the server says "missing".
    pub fn get(&self, path: &str) -> Request<'_, Reads> {
        let mut request = self.client.get(path);
        for (status, text) in &self.missing_when {
            request = request.missing_when(*status, text);
        }
        request
    }

    fn list_at(&self, template: &str) -> Result<Vec<(K, Stored<P>)>> {
        let path = self.filled(template, &Dict::new(), None)?;
        let request = || format!("GET {path}");
        let mut listed = Vec::new();
        for item in self.items(&path)? {
            if self
                .is_below_parents(template, &item)
                .with_context(request)?
            {
                listed.push(self.entry(&item).with_context(request)?);
            }
        }
        Ok(listed)
    }

    /// A listing whose path lacks a parent has the objects of every other one too, and a purge must not see those.
    fn is_below_parents(&self, template: &str, item: &Value) -> Result<bool> {
        for (name, parent) in self.parents_outside(template) {
            let Some(shown) = item.get(name) else {
                let problem =
                    format!("the path lacks {{{name}}}, and a listed object has no `{name}`");
                return Err(unexpected(&problem, item));
            };
            if part_text(shown) != parent {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn items(&self, path: &str) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        if self.always_there.is_some() && self.get(path).send_optional()?.is_none() {
            self.require_api()?;
            return Ok(items);
        }
        let request = self.client.get(path);
        match self.paging {
            Paging::Links | Paging::Never => {
                for page in request.pages() {
                    self.add_page(&page?, &mut items)
                        .context(format!("GET {path}"))?;
                }
            }
            Paging::Number(parameter) => {
                let mut number = 1;
                request
                    .query(parameter, number)
                    .pages_by(parameter, |page| {
                        let (count, _) = self.add_page(page, &mut items)?;
                        number += 1;
                        Ok((count > 0).then_some(number))
                    })?;
            }
            Paging::Offset(parameter) => request.pages_by(parameter, |page| {
                let (count, _) = self.add_page(page, &mut items)?;
                Ok((count > 0).then_some(items.len()))
            })?,
            Paging::Cursor { at, parameter } => request.pages_by(parameter, |page| {
                let (_, answer) = self.add_page(page, &mut items)?;
                let cursor = inside(&answer, at).filter(|cursor| !cursor.is_null());
                Ok(cursor.map(part_text).filter(|cursor| !cursor.is_empty()))
            })?,
        }
        Ok(items)
    }

    /// Gives the number of the page's items, and the whole answer.
    fn add_page(&self, page: &Response, items: &mut Vec<Value>) -> Result<(usize, Value)> {
        let answer = page.json()?;
        let more = match inside(&answer, self.items_at) {
            Some(Value::List(more)) => &more[..],
            // Go writes an empty list in this way.
            Some(Value::Null) => &[],
            _ if self.items_at.is_empty() => {
                return Err(unexpected(
                    "the answer is no list; say where it has one with `Rest::items_at`",
                    &answer,
                ));
            }
            _ => {
                return Err(unexpected(
                    &format!("the answer has no list at `{}`", self.items_at),
                    &answer,
                ));
            }
        };
        items.extend_from_slice(more);
        Ok((more.len(), answer))
    }

    fn entry(&self, item: &Value) -> Result<(K, Stored<P>)> {
        let can_read = !matches!(self.read, Endpoint::Missing);
        if item.as_dict().is_none() {
            if !can_read || self.reads_by_id() {
                return Err(
                    "the listing has only names, so the module needs `Rest::read` by name".into(),
                );
            }
            return Ok((key::from_parts(vec![item.clone()])?, Stored::unread()?));
        }
        let Some(key) = self.key_of(item)? else {
            let names = self.key_names().join("`, `");
            let problem =
                format!("a listed object has no `{names}`; name its key with `Rest::key`");
            return Err(unexpected(&problem, item));
        };
        let stored = self.stored(&key, item)?;
        if can_read && !self.lists_in_full {
            return Ok((key, stored.into_summary()));
        }
        Ok((key, stored))
    }

    /// The object, with the computed properties that only the answer to its creation has shown.
    pub fn stored(&self, key: &K, object: &Value) -> Result<Stored<P>> {
        let created = self.seen.created();
        let (Some(once), Value::Dict(object)) = (created.get(key), object) else {
            return Stored::from_server(object);
        };
        let mut object = object.clone();
        for (name, value) in once {
            if object[name].is_null() || object[name].as_str() == Some("") {
                object.insert(name, value.clone());
            }
        }
        Stored::from_server(&object.into())
    }
}

/// It names the keys that the server has sent, and none of their values, which may be secret.
pub fn unexpected(problem: &str, sent: &Value) -> Error {
    match sent.as_dict() {
        Some(object) => {
            let keys: Vec<&str> = object.keys().take(20).collect();
            Error::msg(format!("{problem} (its keys are {})", keys.join(", ")))
        }
        None => Error::msg(format!("{problem} (it is {})", sent.json_type())),
    }
}
