//! Paths, modes, ACLs and checksums as plain data.

pub mod acl;
pub mod checksum;
pub mod mode;
pub mod paths;
