//! What an author has said about an API's endpoints.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::http::Client;
use crate::resource::{Changes, PasswordCheck, Server, Stored};
use crate::task::Permit;
use crate::{Dict, Result};

/// The method of a write of a [`Rest`](crate::http::Rest).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "HTTP names them")]
pub enum Method {
    POST,
    PUT,
    PATCH,
}

/// How the listing of a [`Rest`](crate::http::Rest) goes from page to page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paging {
    /// By `Link` headers, if there are any. This is the default.
    Links,
    /// One answer has every object, however many there are. That saves asking for each one that it lacks.
    Never,
    /// By this query parameter, which counts the pages from 1, until one is empty.
    Number(&'static str),
    /// By this query parameter, which counts the objects so far, until a page is empty.
    Offset(&'static str),
    /// By a cursor in each page, until one has none.
    Cursor {
        /// Where the page has it, such as `meta.next`.
        at: &'static str,
        /// The query parameter that takes it.
        parameter: &'static str,
    },
}

pub type List<K, P> = dyn Fn(&Client) -> Result<Vec<(K, Stored<P>)>> + Send + Sync;
pub type Read<K, P> = dyn Fn(&Client, &K) -> Result<Option<Stored<P>>> + Send + Sync;
pub type Create<K, P> = dyn Fn(&Client, &Permit, &K, Changes<P>) -> Result<()> + Send + Sync;
pub type Update<K, P> =
    dyn Fn(&Client, &Permit, &K, &Stored<P>, Changes<P>) -> Result<()> + Send + Sync;
pub type Delete<K, P> = dyn Fn(&Client, &Permit, &K, &Stored<P>) -> Result<()> + Send + Sync;
pub type Reorder<K> = dyn Fn(&Client, &Permit, &[K]) -> Result<()> + Send + Sync;
pub type CheckPassword<K, P> = dyn Fn(&K, &Stored<P>, &P) -> Result<PasswordCheck> + Send + Sync;
pub type MayPurge<K, P> = dyn Fn(&K, &Stored<P>) -> bool + Send + Sync;

/// How one operation is done. `At` says where its request goes.
pub enum Endpoint<At, ByHand: ?Sized> {
    Missing,
    At(At),
    ByHand(Arc<ByHand>),
}

// A derive would ask for `ByHand: Clone`.
impl<At: Clone, ByHand: ?Sized> Clone for Endpoint<At, ByHand> {
    fn clone(&self) -> Self {
        match self {
            Self::Missing => Self::Missing,
            Self::At(at) => Self::At(at.clone()),
            Self::ByHand(operation) => Self::ByHand(operation.clone()),
        }
    }
}

pub struct Description<K, P> {
    pub client: Client,
    pub kind: String,
    /// The keys of an object that hold the parts of its key. If there are none, they have the options' names.
    pub key_names: Vec<&'static str>,
    /// Further names that a path can have in braces, with their values.
    pub parents: Vec<(&'static str, String)>,

    pub list: Endpoint<&'static str, List<K, P>>,
    pub items_at: &'static str,
    pub paging: Paging,
    pub lists_in_full: bool,
    /// A path that tells an empty listing from a wrong address. Without one, a missing listing is an error.
    pub always_there: Option<&'static str>,

    pub read: Endpoint<&'static str, Read<K, P>>,
    pub object_at: &'static str,
    pub missing_when: Vec<(u16, &'static str)>,

    pub create: Endpoint<(Method, &'static str), Create<K, P>>,
    pub update: Endpoint<(Method, &'static str), Update<K, P>>,
    pub delete: Endpoint<&'static str, Delete<K, P>>,
    pub envelope: &'static str,
    pub reorder: Option<Arc<Reorder<K>>>,

    pub server: fn(&str, &str) -> Server,
    pub facts: Vec<fn(Server) -> Server>,
    pub may_purge: Arc<MayPurge<K, P>>,
    pub check_password: Option<Arc<CheckPassword<K, P>>>,
    pub is_ready: fn(&Stored<P>) -> Result<bool>,

    pub seen: Arc<Seen<K>>,
}

/// What a task has learnt from the server so far. Its threads share that.
pub struct Seen<K> {
    /// Each object of the latest listing, for the ids in paths.
    listed: Mutex<HashMap<K, Dict>>,
    /// The answers to creations, which may hold what is shown only once.
    created: Mutex<HashMap<K, Dict>>,
    /// Whether an answer has shown that the address leads to the API.
    pub has_found_api: AtomicBool,
}

impl<K> Seen<K> {
    pub fn listed(&self) -> MutexGuard<'_, HashMap<K, Dict>> {
        self.listed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn created(&self) -> MutexGuard<'_, HashMap<K, Dict>> {
        self.created.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K, P> Description<K, P> {
    pub fn new(client: Client, kind: &str) -> Self {
        Self {
            client,
            kind: kind.to_owned(),
            key_names: Vec::new(),
            parents: Vec::new(),
            list: Endpoint::Missing,
            items_at: "",
            paging: Paging::Links,
            lists_in_full: false,
            always_there: None,
            read: Endpoint::Missing,
            object_at: "",
            missing_when: Vec::new(),
            create: Endpoint::Missing,
            update: Endpoint::Missing,
            delete: Endpoint::Missing,
            envelope: "",
            reorder: None,
            // The type of a `Rest` makes the author replace these two.
            server: Server::by_hand,
            may_purge: Arc::new(|_, _| false),
            facts: Vec::new(),
            check_password: None,
            is_ready: |_| Ok(true),
            seen: Arc::new(Seen {
                listed: Mutex::default(),
                created: Mutex::default(),
                has_found_api: AtomicBool::new(false),
            }),
        }
    }
}

// A derive would ask for `P: Clone`.
impl<K, P> Clone for Description<K, P> {
    fn clone(&self) -> Self {
        Self {
            client: self.client.clone(),
            kind: self.kind.clone(),
            key_names: self.key_names.clone(),
            parents: self.parents.clone(),
            list: self.list.clone(),
            read: self.read.clone(),
            missing_when: self.missing_when.clone(),
            create: self.create.clone(),
            update: self.update.clone(),
            delete: self.delete.clone(),
            reorder: self.reorder.clone(),
            facts: self.facts.clone(),
            may_purge: self.may_purge.clone(),
            check_password: self.check_password.clone(),
            seen: self.seen.clone(),
            ..*self
        }
    }
}
