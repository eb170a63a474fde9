//! Finding one object: by its name, by its id, or in the listing.

use std::sync::atomic::Ordering;

use super::description::{Description, Endpoint, Paging};
use super::listing::unexpected;
use super::template::inside;
use crate::resource::{Key, Properties, Stored, key};
use crate::{Dict, Error, ErrorContext, Result};

impl<K: Key, P: Properties> Description<K, P> {
    pub fn read(&self, key: &K) -> Result<Option<Stored<P>>> {
        self.check_key_names()?;
        let found = match &self.read {
            Endpoint::ByHand(read) => read(&self.client, key)?,
            Endpoint::At(template) if self.reads_by_id() => self.read_by_id(template, key)?,
            Endpoint::At(template) => self.read_by_name(template, key)?,
            Endpoint::Missing => self.find_in_listing(key)?,
        };
        match found {
            Some(_) => self.seen.has_found_api.store(true, Ordering::Relaxed),
            None => self.require_api()?,
        }
        Ok(found)
    }

    fn read_by_name(&self, template: &str, key: &K) -> Result<Option<Stored<P>>> {
        let Some((own_key, stored)) = self.fetch(&self.path_of(template, key, None)?, key)? else {
            return Ok(None);
        };
        if own_key == *key {
            return Ok(Some(stored));
        }
        if key::folded(&own_key) == key::folded(key) {
            let name = key::text(&own_key);
            return Err(format!("the server calls it `{name}`; spell it in that way").into());
        }
        // The server has redirected a former name to whoever had it.
        Ok(None)
    }

    fn read_by_id(&self, template: &str, key: &K) -> Result<Option<Stored<P>>> {
        let fetch_listed = || -> Result<Option<Stored<P>>> {
            let Some(listed) = self.seen.listed().get(key).cloned() else {
                return Ok(None);
            };
            let found = self.fetch(&self.path_of(template, key, Some(&listed))?, key)?;
            Ok(found.and_then(|(own_key, stored)| (own_key == *key).then_some(stored)))
        };
        if let Some(stored) = fetch_listed()? {
            return Ok(Some(stored));
        }
        // The name may have passed to another object since the last listing.
        match self.find_in_listing(key)? {
            Some(_) => fetch_listed(),
            None => Ok(None),
        }
    }

    fn find_in_listing(&self, key: &K) -> Result<Option<Stored<P>>> {
        // A deletion between two pages makes a listing skip another object.
        let listings = if self.paging == Paging::Never { 1 } else { 2 };
        for _ in 0..listings {
            let mut found = self.list()?;
            found.retain(|(listed, _)| listed == key);
            let Some((_, stored)) = found.pop() else {
                continue;
            };
            if found
                .iter()
                .any(|(_, other)| other.object() != stored.object())
            {
                return Err("the server has more than one of that name".into());
            }
            return Ok(Some(stored));
        }
        Ok(None)
    }

    /// The object at a path, with the key that it shows, or else with `key`.
    fn fetch(&self, path: &str, key: &K) -> Result<Option<(K, Stored<P>)>> {
        let Some(response) = self.get(path).send_optional()? else {
            return Ok(None);
        };
        let parse = || {
            let answer = response.json()?;
            let Some(object) = inside(&answer, self.object_at) else {
                let problem = format!("the answer has nothing at `{}`", self.object_at);
                return Err(unexpected(&problem, &answer));
            };
            let own_key = self.key_of(object)?.unwrap_or_else(|| key.clone());
            Ok((
                own_key,
                self.stored(key, object)?.with_version_of(&response),
            ))
        };
        parse().map(Some).with_context(|| format!("GET {path}"))
    }

    /// A 404 may come from anywhere, so "missing" counts only once something that must exist has answered.
    pub fn require_api(&self) -> Result<()> {
        if self.seen.has_found_api.load(Ordering::Relaxed) {
            return Ok(());
        }
        match (self.always_there, &self.list) {
            (Some(template), _) => {
                let path = self.filled(template, &Dict::new(), None)?;
                self.client.get(path).send()?;
            }
            (None, Endpoint::At(template)) => self.require_listing(template)?,
            (None, Endpoint::ByHand(list)) => drop(list(&self.client)?),
            (None, Endpoint::Missing) => {}
        }
        self.seen.has_found_api.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn require_listing(&self, template: &str) -> Result<()> {
        let path = self.filled(template, &Dict::new(), None)?;
        let Some((name, parent)) = self.parents.last() else {
            return self.client.get(path).send().map(drop);
        };
        match self.get(&path).send_optional()? {
            Some(_) => Ok(()),
            None => Err(Error::msg(format!(
                "there is no {name} `{parent}`, or the address is wrong: GET {path} finds nothing"
            ))
            .with_field("status", 404)),
        }
    }
}
