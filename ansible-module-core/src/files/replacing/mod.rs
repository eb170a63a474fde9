//! Putting new content in a file's place in one step.

pub mod backup;
pub mod new_directories;
pub mod replacement;
pub mod staged;
pub mod validator;
