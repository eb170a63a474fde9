//! What a dry run would have done to the file system by now, which its later steps must see.

use std::collections::HashSet;
use std::path::PathBuf;

#[derive(Default)]
pub struct PredictedFiles {
    pub removed: HashSet<PathBuf>,
}
