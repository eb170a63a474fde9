//! [`Server`], the facts about a server that decide how it is written to.

/// What kind of object a [`Resource`](super::Resource) is, where it lives, and how that server behaves.
///
/// Choose the constructor by what the server does with an update: [`merges`](Self::merges),
/// [`replaces_keys`](Self::replaces_keys), [`replaces_object`](Self::replaces_object) or, if it takes no JSON,
/// [`by_hand`](Self::by_hand). A wrong choice would erase data, so there is no default. The manual's page
/// "Awkward servers" shows the body that each one sends.
///
/// `kind` is what messages call one object, such as `user`. `address` tells this server from others, as its URL or
/// its host and port do, and is never shown. Tasks take turns on objects of the same kind and address.
///
/// ```
/// use ansible_module_core::resource::Server;
///
/// let server = Server::replaces_object("user", "https://example.com").keeps_passwords();
/// ```
#[derive(Clone)]
#[must_use]
pub struct Server {
    pub(crate) kind: String,
    pub(crate) address: String,
    pub(crate) update: Update,
    pub(crate) may_lose: &'static [&'static str],
    pub(crate) keeps_passwords: bool,
    pub(crate) renames: bool,
    pub(crate) reads_by_listing: bool,
    /// Whether only a listing can tell that an object is missing.
    pub(crate) finds_by_listing: bool,
    /// Whether a listing comes in one answer, and so can skip no object.
    pub(crate) is_listing_whole: bool,
    pub(crate) is_ordered: bool,
    pub(crate) purges_first: bool,
    pub(crate) is_independent: bool,
    pub(crate) is_batched: bool,
}

/// What a server does with the body of an update.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Update {
    Merges,
    ReplacesKeys,
    ReplacesObject,
    ByHand,
}

impl Server {
    /// A server that merges an update into the object, at every depth, as with a JSON merge patch.
    pub fn merges(kind: &str, address: &str) -> Self {
        Self::new(kind, address, Update::Merges)
    }

    /// A server that replaces each top-level key of an update, and leaves the other keys alone.
    pub fn replaces_keys(kind: &str, address: &str) -> Self {
        Self::new(kind, address, Update::ReplacesKeys)
    }

    /// A server that replaces the whole object with an update.
    pub fn replaces_object(kind: &str, address: &str) -> Self {
        Self::new(kind, address, Update::ReplacesObject)
    }

    /// A server whose updates you write yourself, from [`Changes::values`](super::Changes::values).
    pub fn by_hand(kind: &str, address: &str) -> Self {
        Self::new(kind, address, Update::ByHand)
    }

    pub(crate) fn new(kind: &str, address: &str, update: Update) -> Self {
        Self {
            kind: kind.to_owned(),
            address: address.trim_end_matches('/').to_owned(),
            update,
            may_lose: &[],
            keeps_passwords: false,
            renames: false,
            reads_by_listing: false,
            finds_by_listing: false,
            is_listing_whole: false,
            is_ordered: false,
            purges_first: false,
            is_independent: false,
            is_batched: false,
        }
    }

    /// Names what the server rightly drops or alters along with a change, so that the task does not fail for it.
    ///
    /// Spell each as the error does, such as `pending_email` or `status.reason`. A name covers all that is below it.
    pub fn may_lose(mut self, names: &'static [&'static str]) -> Self {
        self.may_lose = names;
        self
    }

    /// Says that the server keeps a value that it hides, such as a password, if an update leaves it out.
    pub fn keeps_passwords(mut self) -> Self {
        self.keeps_passwords = true;
        self
    }

    /// Says that [`Resource::rename`](super::Resource::rename) is implemented.
    pub fn renames(mut self) -> Self {
        self.renames = true;
        self
    }

    /// Says that `read` has to list every object to find one. A list then does not call it for each item.
    pub fn reads_by_listing(mut self) -> Self {
        self.reads_by_listing = true;
        self.finds_by_listing = true;
        self
    }

    /// Says that the order of the list counts, as that of a firewall's rules does.
    ///
    /// Implement [`ResourceSet::reorder`](super::ResourceSet::reorder).
    pub fn ordered(mut self) -> Self {
        self.is_ordered = true;
        self
    }

    /// Has a purge come before the other writes, for objects that exclude each other, such as DNS records of one name.
    pub fn purges_first(mut self) -> Self {
        self.purges_first = true;
        self
    }

    /// Says that writing one object neither needs nor changes another.
    ///
    /// Writes then go out at once, through [`ResourceSet::WORKER`](super::ResourceSet::WORKER), and an object that was
    /// not written is not fetched a second time.
    pub fn independent(mut self) -> Self {
        self.is_independent = true;
        self
    }

    /// Has a list's changes go to [`ResourceSet::write_batch`](super::ResourceSet::write_batch), in one call.
    pub fn batched(mut self) -> Self {
        self.is_batched = true;
        self
    }

    /// The same for all tasks that manage these objects.
    pub(crate) fn identity(&self) -> String {
        format!("{} at {}", self.kind, self.address)
    }
}
