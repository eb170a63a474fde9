//! The options of a module that fetches URLs.

use std::path::PathBuf;

use ansible_module_derive::ModuleArgs;

use crate::types::Secret;
use crate::{Error, Result};

/// Ansible's usual options for a module that fetches URLs. Flatten them in.
#[doc(alias = "url_argument_spec")]
#[derive(ModuleArgs, Clone)]
#[module(required_by(client_key => client_cert), validate = Self::check)]
pub struct UrlOptions {
    /// Whether to verify the server's TLS certificate.
    #[arg(default = true)]
    pub(super) validate_certs: bool,
    /// PEM file, or directory of them, with the authorities to trust instead of the host's own.
    pub(super) ca_path: Option<PathBuf>,
    /// PEM file with the client's certificate chain, and with its key unless `client_key` is given.
    pub(super) client_cert: Option<PathBuf>,
    /// PEM file with the key of `client_cert`.
    #[arg(no_log = false)]
    pub(super) client_key: Option<PathBuf>,
    /// User for HTTP basic authentication.
    pub(super) url_username: Option<String>,
    /// Password for HTTP basic authentication.
    pub(super) url_password: Option<Secret<String>>,
    /// Send the user and password with the first request, without waiting for the server to ask.
    #[arg(default = false)]
    pub(super) force_basic_auth: bool,
    /// Whether to honour the environment variables E(http_proxy), E(https_proxy) and E(no_proxy).
    #[arg(default = true)]
    pub(super) use_proxy: bool,
    /// Seconds that one request may take, from connecting to the end of the response.
    #[arg(default = DEFAULT_TIMEOUT)]
    pub(super) timeout: u32,
    /// Value of the `User-Agent` header.
    #[arg(default = DEFAULT_AGENT)]
    pub(super) http_agent: String,
}

const DEFAULT_TIMEOUT: u32 = 30;
const DEFAULT_AGENT: &str = "ansible-httpget";

impl UrlOptions {
    fn check(&self) -> Result<()> {
        if self.timeout == 0 {
            Err(Error::msg("timeout must be at least 1"))
        } else {
            Ok(())
        }
    }
}

/// The options of a task that sets none of them.
impl Default for UrlOptions {
    fn default() -> Self {
        Self {
            validate_certs: true,
            ca_path: None,
            client_cert: None,
            client_key: None,
            url_username: None,
            url_password: None,
            force_basic_auth: false,
            use_proxy: true,
            timeout: DEFAULT_TIMEOUT,
            http_agent: DEFAULT_AGENT.into(),
        }
    }
}
