//! What a session is for: all that its login holds.

use std::any::type_name;
use std::hash::{Hash, Hasher};

/// Not a digest, but all the bytes that the login would hash. So no two logins are confused by chance.
#[derive(Clone, PartialEq, Hash)]
pub struct Identity(Vec<u8>);

impl Identity {
    pub fn of<L: Hash>(login: &L) -> Self {
        let mut collector = Collector(Vec::new());
        (type_name::<L>(), login).hash(&mut collector);
        Self(collector.0)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

struct Collector(Vec<u8>);

impl Hasher for Collector {
    fn write(&mut self, bytes: &[u8]) {
        // With its length, so that ("ab", "c") is not ("a", "bc").
        self.0.extend(bytes.len().to_le_bytes());
        self.0.extend(bytes);
    }

    /// Nothing asks for this.
    fn finish(&self) -> u64 {
        0
    }
}
