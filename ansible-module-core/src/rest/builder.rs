//! [`Rest`], and the methods by which an author describes an API.

use std::marker::PhantomData;
use std::sync::Arc;

use super::description::{Description, Endpoint, Method, Paging};
use crate::Result;
use crate::http::Client;
use crate::resource::{Changes, Key, PasswordCheck, Properties, Server, Stored};
use crate::task::Permit;

/// A [`ResourceSet`](crate::resource::ResourceSet) that is made from a description of a JSON API's endpoints.
///
/// `P` is the struct of properties, and `K` the [key](Key). A path is relative to the client's `base_url`. In braces
/// it can have the object's [key](Self::key), a [parent](Self::parent), or any other key of the stored object, such
/// as `{id}`. Each stays one segment.
///
/// A description does not compile until it says how the server takes an update, and what a purge may delete. The last
/// two type parameters keep track of that, and you never write them.
///
/// ```
/// use ansible_module_core::http::{Client, Method, Rest};
/// use ansible_module_core::prelude::*;
/// use ansible_module_core::resource::Properties;
///
/// #[derive(ModuleArgs, Properties)]
/// struct Team {
///     /// What it is for.
///     description: Option<String>,
/// }
///
/// fn teams(client: Client) -> Rest<Team> {
///     Rest::new(client, "team")
///         .list("teams")
///         .read("teams/{name}")
///         .create(Method::POST, "teams")
///         .merge(Method::PATCH, "teams/{name}")
///         .may_purge(|name, _| name != "owners")
/// }
/// ```
#[must_use]
pub struct Rest<P, K = String, Update = Decided, Purge = Decided> {
    pub(super) api: Description<K, P>,
    decisions: PhantomData<fn() -> (Update, Purge)>,
}

pub struct Decided;
pub struct NeedsMergeOrReplace;
pub struct NeedsMayPurge;

impl<P, K, Update, Purge> Clone for Rest<P, K, Update, Purge> {
    fn clone(&self) -> Self {
        Self::from_description(self.api.clone())
    }
}

impl<P, K, Update, Purge> Rest<P, K, Update, Purge> {
    fn from_description(api: Description<K, P>) -> Self {
        Self {
            api,
            decisions: PhantomData,
        }
    }
}

impl<P: Properties, K: Key> Rest<P, K, NeedsMergeOrReplace, NeedsMayPurge> {
    /// Starts a description. `kind` is what messages call one object, such as `policy`.
    pub fn new(client: Client, kind: &str) -> Self {
        Self::from_description(Description::new(client, kind))
    }
}

impl<P: Properties> Rest<P, (), NeedsMergeOrReplace, Decided> {
    /// Starts the description of a server's one set of settings, which is read from this path.
    pub fn settings(client: Client, kind: &str, path: &'static str) -> Self {
        Self::from_description(Description::new(client, kind)).read(path)
    }
}

/// How the server takes an update. [`Server`] says what the choices mean.
impl<P: Properties, K: Key, Purge> Rest<P, K, NeedsMergeOrReplace, Purge> {
    /// An update goes here, and the server merges it into the object at every depth.
    pub fn merge(self, method: Method, path: &'static str) -> Rest<P, K, Decided, Purge> {
        self.update_at(Server::merges, method, path)
    }

    /// An update goes here, and the server replaces each top-level key that it has.
    pub fn replace_keys(self, method: Method, path: &'static str) -> Rest<P, K, Decided, Purge> {
        self.update_at(Server::replaces_keys, method, path)
    }

    /// An update goes here, and the server replaces the whole object.
    pub fn replace(self, method: Method, path: &'static str) -> Rest<P, K, Decided, Purge> {
        self.update_at(Server::replaces_object, method, path)
    }

    /// Updates by hand. `server` is [`Server::merges`] or another of its kind, and chooses the body.
    pub fn update_with(
        mut self,
        server: fn(&str, &str) -> Server,
        update: impl Fn(&Client, &Permit, &K, &Stored<P>, Changes<P>) -> Result<()>
        + Send
        + Sync
        + 'static,
    ) -> Rest<P, K, Decided, Purge> {
        self.api.server = server;
        self.api.update = Endpoint::ByHand(Arc::new(update));
        Rest::from_description(self.api)
    }

    fn update_at(
        mut self,
        server: fn(&str, &str) -> Server,
        method: Method,
        path: &'static str,
    ) -> Rest<P, K, Decided, Purge> {
        self.api.server = server;
        self.api.update = Endpoint::At((method, path));
        Rest::from_description(self.api)
    }
}

impl<P: Properties, K: Key, Update> Rest<P, K, Update, NeedsMayPurge> {
    /// Says whether a purge may delete an object. Protect what is built in, and the account that the module uses.
    pub fn may_purge(
        mut self,
        may_purge: impl Fn(&K, &Stored<P>) -> bool + Send + Sync + 'static,
    ) -> Rest<P, K, Update, Decided> {
        self.api.may_purge = Arc::new(may_purge);
        Rest::from_description(self.api)
    }
}

impl<P: Properties, K: Key, Update, Purge> Rest<P, K, Update, Purge> {
    /// The key under which an object has its name, if that is not `name`.
    ///
    /// Repeat it for each part of a longer key, in order. A struct needs none if its fields have the server's names.
    pub fn key(mut self, name: &'static str) -> Self {
        self.api.key_names.push(name);
        self
    }

    /// What the objects lie below, such as a project. Paths have it as `{name}`.
    ///
    /// If the path of the listing lacks it, only the objects that have this value under `name` count. If the path of
    /// a creation lacks it, the body has it.
    pub fn parent(mut self, name: &'static str, value: &str) -> Self {
        self.api.parents.push((name, value.to_owned()));
        self
    }

    /// Where the objects are listed. The answer is a list of objects, or of their names.
    pub fn list(mut self, path: &'static str) -> Self {
        self.api.list = Endpoint::At(path);
        self
    }

    /// Where a listing has that list, if it wraps it: `items`, say, or `data.keys`.
    pub fn items_at(mut self, keys: &'static str) -> Self {
        self.api.items_at = keys;
        self
    }

    /// How the listing goes from page to page.
    pub fn paging(mut self, paging: Paging) -> Self {
        self.api.paging = paging;
        self
    }

    /// Says that the listing shows every property, so that an object which needs no change is not [read](Self::read).
    pub fn lists_in_full(mut self) -> Self {
        self.api.lists_in_full = true;
        self
    }

    /// Takes a missing listing for an empty one, as when its [parent](Self::parent) does not exist.
    ///
    /// At a wrong address the listing is missing too, so this needs a path that always answers a `GET`, such as `version`.
    pub fn empty_if_missing(mut self, always_there: &'static str) -> Self {
        self.api.always_there = Some(always_there);
        self
    }

    /// Where one object is read. Without this, the listing has to show every property.
    pub fn read(mut self, path: &'static str) -> Self {
        self.api.read = Endpoint::At(path);
        self
    }

    /// Where an answer has the one object, if it wraps it: `data`, say.
    pub fn object_at(mut self, keys: &'static str) -> Self {
        self.api.object_at = keys;
        self
    }

    /// How the server says that an object is missing, as in [`Request::missing_when`](crate::http::Request::missing_when).
    pub fn missing_when(mut self, status: u16, text: &'static str) -> Self {
        self.api.missing_when.push((status, text));
        self
    }

    /// Where an object is created. The body has its key and its parents too, unless the path has.
    pub fn create(mut self, method: Method, path: &'static str) -> Self {
        self.api.create = Endpoint::At((method, path));
        self
    }

    /// Where an object is deleted, if that is not where it is updated.
    pub fn delete(mut self, path: &'static str) -> Self {
        self.api.delete = Endpoint::At(path);
        self
    }

    /// Where a request has the object, if it must wrap it: `user` gives `{"user": {..}}`.
    pub fn send_in(mut self, keys: &'static str) -> Self {
        self.api.envelope = keys;
        self
    }

    /// Adds what else is known of the [`Server`]: `.facts(Server::independent)`, say.
    pub fn facts(mut self, facts: fn(Server) -> Server) -> Self {
        self.api.facts.push(facts);
        self
    }

    /// As [`Resource::is_ready`](crate::resource::Resource::is_ready).
    pub fn ready_when(mut self, is_ready: fn(&Stored<P>) -> Result<bool>) -> Self {
        self.api.is_ready = is_ready;
        self
    }

    /// Lists by hand.
    pub fn list_with(
        mut self,
        list: impl Fn(&Client) -> Result<Vec<(K, Stored<P>)>> + Send + Sync + 'static,
    ) -> Self {
        self.api.list = Endpoint::ByHand(Arc::new(list));
        self
    }

    /// Reads by hand.
    pub fn read_with(
        mut self,
        read: impl Fn(&Client, &K) -> Result<Option<Stored<P>>> + Send + Sync + 'static,
    ) -> Self {
        self.api.read = Endpoint::ByHand(Arc::new(read));
        self
    }

    /// Creates by hand.
    pub fn create_with(
        mut self,
        create: impl Fn(&Client, &Permit, &K, Changes<P>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.api.create = Endpoint::ByHand(Arc::new(create));
        self
    }

    /// Deletes by hand.
    pub fn delete_with(
        mut self,
        delete: impl Fn(&Client, &Permit, &K, &Stored<P>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.api.delete = Endpoint::ByHand(Arc::new(delete));
        self
    }

    /// Makes the list [`ordered`](Server::ordered), and says how to put it into an order.
    pub fn reorder_with(
        mut self,
        reorder: impl Fn(&Client, &Permit, &[K]) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.api.reorder = Some(Arc::new(reorder));
        self.facts(Server::ordered)
    }

    /// As [`Resource::check_password`](crate::resource::Resource::check_password).
    pub fn check_password_with(
        mut self,
        check: impl Fn(&K, &Stored<P>, &P) -> Result<PasswordCheck> + Send + Sync + 'static,
    ) -> Self {
        self.api.check_password = Some(Arc::new(check));
        self
    }
}
