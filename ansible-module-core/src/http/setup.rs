//! What the requests of one client have in common.

use std::sync::Arc;

use url::Origin;

use super::address;
use super::cookies::Jar;
use super::options::UrlOptions;
use super::pace::Pace;
use super::session::Attached;
use super::transport::Transport;
use crate::task::trace::Recorder;
use crate::{ErrorContext, Result};

#[derive(Clone)]
pub struct Setup {
    pub options: UrlOptions,
    pub base_url: Option<String>,
    pub headers: Vec<(String, String)>,
    pub session: Option<Attached>,
    /// The statuses with which the server rejects a session.
    pub rejections: Vec<u16>,
    pub jar: Option<Arc<Jar>>,
    pub transport: Arc<Transport>,
    pub pace: Arc<Pace>,
    pub recorder: Recorder,
}

impl Setup {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            base_url: None,
            headers: Vec::new(),
            session: None,
            rejections: vec![401],
            jar: None,
            transport: Arc::new(Transport::new(options)?),
            pace: Arc::default(),
            recorder: Recorder::of_this_task(),
        })
    }

    /// The scheme, host and port that the credentials are for, if the author has named them.
    pub fn base_origin(&self) -> Result<Option<Origin>> {
        match &self.base_url {
            Some(base) => Ok(Some(address::parse(base).context("base_url")?.origin())),
            None => Ok(None),
        }
    }
}
