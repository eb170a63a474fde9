//! [`Rest`] as a resource: its writes, and what it tells the engine.

use super::builder::Rest;
use super::description::{Description, Endpoint, Method, Paging};
use super::template::{inside, names_in, wrapped};
use crate::http::Response;
use crate::resource::data::forms::answer_name;
use crate::resource::{Changes, Key, PasswordCheck, Properties, Resource, ResourceSet, Server};
use crate::resource::{Stored, Worker, key};
use crate::task::Permit;
use crate::{Dict, Error, Result};

impl<P: Properties, K: Key> Resource for Rest<P, K> {
    type Key = K;
    type Properties = P;

    fn server(&self) -> Server {
        let api = &self.api;
        let mut server = (api.server)(&api.kind, &api.address()).renames();
        server.is_listing_whole = api.paging == Paging::Never;
        server.finds_by_listing = api.reads_by_id();
        if matches!(api.read, Endpoint::Missing) {
            server = server.reads_by_listing();
        }
        for facts in &api.facts {
            server = facts(server);
        }
        server
    }

    fn read(&mut self, key: &K) -> Result<Option<Stored<P>>> {
        let found = self.api.read(key)?;
        // Its delete would fail, and so must the dry run.
        if let (Some(stored), Some(template)) = (&found, self.api.delete_template())
            && key::has_blank_part(key)
        {
            self.api.path_of(template, key, stored.object())?;
        }
        Ok(found)
    }

    fn create(&mut self, permit: &Permit, key: &K, mut wanted: Changes<P>) -> Result<()> {
        let api = &self.api;
        match &api.create {
            Endpoint::At((method, template)) => {
                for (name, part) in api.key_entries(key)? {
                    if !names_in(template).any(|in_path| in_path == name) {
                        wanted.body.insert(name, part);
                    }
                }
                for (name, parent) in api.parents_outside(template) {
                    wanted.body.insert(name, parent);
                }
                let path = api.path_of(template, key, None)?;
                let response = api.send(permit, *method, &path, wanted.body)?;
                api.keep_computed(key, &response);
                Ok(())
            }
            Endpoint::ByHand(create) => {
                wanted.body.extend(api.key_entries(key)?);
                create(&api.client, permit, key, wanted)
            }
            Endpoint::Missing => Err(api.cannot("create")),
        }
    }

    fn update(
        &mut self,
        permit: &Permit,
        key: &K,
        stored: &Stored<P>,
        changes: Changes<P>,
    ) -> Result<()> {
        let api = &self.api;
        match &api.update {
            Endpoint::At((method, template)) => {
                let path = api.path_of(template, key, stored.object())?;
                api.send(permit, *method, &path, changes.body)?;
                Ok(())
            }
            Endpoint::ByHand(update) => update(&api.client, permit, key, stored, changes),
            Endpoint::Missing => Err(api.cannot("update")),
        }
    }

    fn delete(&mut self, permit: &Permit, key: &K, stored: &Stored<P>) -> Result<()> {
        let api = &self.api;
        if let Endpoint::ByHand(delete) = &api.delete {
            return delete(&api.client, permit, key, stored);
        }
        let template = api.delete_template().ok_or_else(|| api.cannot("delete"))?;
        let path = api.path_of(template, key, stored.object())?;
        api.client.delete(path).send(permit)?;
        Ok(())
    }

    /// An update whose body has the new key.
    fn rename(
        &mut self,
        permit: &Permit,
        old_key: &K,
        new_key: &K,
        stored: &Stored<P>,
        mut changes: Changes<P>,
    ) -> Result<()> {
        changes.body.extend(self.api.key_entries(new_key)?);
        self.update(permit, old_key, stored, changes)
    }

    fn check_password(&mut self, key: &K, stored: &Stored<P>, wanted: &P) -> Result<PasswordCheck> {
        match &self.api.check_password {
            Some(check) => check(key, stored, wanted),
            None => Ok(stored.without_password_check()),
        }
    }

    fn check_changes(&mut self, key: &K, changes: &Changes<P>) -> Result<()> {
        let api = &self.api;
        let Some(stored) = &changes.stored_object else {
            return match &api.create {
                Endpoint::At((_, template)) => api.path_of(template, key, None).map(drop),
                Endpoint::ByHand(_) => Ok(()),
                Endpoint::Missing => Err(api.cannot("create")),
            };
        };
        if let Endpoint::At((_, template)) = &api.update
            && !(changes.lacks_id && api.needs_object(template))
        {
            api.path_of(template, key, Some(stored))?;
        }
        Ok(())
    }

    fn is_ready(&self, stored: &Stored<P>) -> Result<bool> {
        (self.api.is_ready)(stored)
    }
}

impl<P: Properties, K: Key> ResourceSet for Rest<P, K> {
    const WORKER: Option<Worker<Self>> = Some(|rest| Ok(Box::new(rest.clone())));

    fn list(&mut self) -> Result<Vec<(K, Stored<P>)>> {
        if !self.api.key_names().is_empty() || !matches!(self.api.list, Endpoint::Missing) {
            return self.api.list();
        }
        // A server's settings are a list of one.
        let key = key::from_parts(Vec::new())?;
        Ok(self
            .api
            .read(&key)?
            .map(|stored| (key, stored))
            .into_iter()
            .collect())
    }

    fn may_purge(&self, key: &K, stored: &Stored<P>) -> bool {
        (self.api.may_purge)(key, stored)
    }

    fn reorder(&mut self, permit: &Permit, order: &[K]) -> Result<()> {
        match &self.api.reorder {
            Some(reorder) => reorder(&self.api.client, permit, order),
            None => Err("the module says `Server::ordered`, but lacks `Rest::reorder_with`".into()),
        }
    }
}

impl<K: Key, P: Properties> Description<K, P> {
    /// The same for all tasks that manage these objects, and different below each parent.
    fn address(&self) -> String {
        let mut address = self.client.base().trim_end_matches('/').to_owned();
        for (_, parent) in &self.parents {
            address += &format!("/{parent}");
        }
        address
    }

    fn delete_template(&self) -> Option<&'static str> {
        match (&self.delete, &self.update, &self.read) {
            (Endpoint::At(template), ..) => Some(template),
            (Endpoint::ByHand(_), ..) => None,
            (_, Endpoint::At((_, template)), _) | (_, _, Endpoint::At(template)) => {
                // A path that all objects share would delete them all.
                let is_parent = |name| self.parents.iter().any(|(parent, _)| *parent == name);
                names_in(template)
                    .any(|name| !is_parent(name))
                    .then_some(template)
            }
            _ => None,
        }
    }

    fn send(&self, permit: &Permit, method: Method, path: &str, body: Dict) -> Result<Response> {
        let request = match method {
            Method::POST => self.client.post(path),
            Method::PUT => self.client.put(path),
            Method::PATCH => self.client.patch(path),
        };
        request.json(&wrapped(body, self.envelope)).send(permit)
    }

    /// A server may show a secret that it has made only in the answer to the creation.
    fn keep_computed(&self, key: &K, response: &Response) {
        let answer = response.json().unwrap_or_default();
        let object = inside(&answer, self.object_at).unwrap_or(&answer);
        let mut computed = Dict::new();
        for field in P::DECL.flat_fields() {
            if field.property.computed
                && let Some(value) = object.get(answer_name(field))
            {
                computed.insert(answer_name(field), value.clone());
            }
        }
        self.seen.created().insert(key.clone(), computed);
    }

    fn cannot(&self, verb: &str) -> Error {
        let kind = &self.kind;
        Error::msg(format!(
            "the module cannot {verb} a {kind}; it lacks `Rest::{verb}`"
        ))
    }
}
