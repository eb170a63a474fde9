//! Extended attributes, which hold ACLs and SELinux labels too. Links are not followed.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unsupported;

#[cfg(target_os = "linux")]
pub use linux::{get, names, remove, set};
#[cfg(not(target_os = "linux"))]
pub use unsupported::{get, names, remove, set};
