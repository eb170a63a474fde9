//! The options of a module that fetches URLs.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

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
    validate_certs: bool,
    /// PEM file, or directory of them, with the authorities to trust instead of the host's own.
    ca_path: Option<PathBuf>,
    /// PEM file with the client's certificate chain, and with its key unless `client_key` is given.
    client_cert: Option<PathBuf>,
    /// PEM file with the key of `client_cert`.
    #[arg(no_log = false)]
    client_key: Option<PathBuf>,
    /// User for HTTP basic authentication.
    url_username: Option<String>,
    /// Password for HTTP basic authentication.
    url_password: Option<Secret<String>>,
    /// Send the user and password with the first request, without waiting for the server to ask.
    #[arg(default = false)]
    force_basic_auth: bool,
    /// Whether to honour the environment variables E(http_proxy), E(https_proxy) and E(no_proxy).
    #[arg(default = true)]
    use_proxy: bool,
    /// Seconds that one request may take, from connecting to the end of the response.
    /// When a file is transferred, it limits only how long the transfer may stand still.
    #[arg(default = DEFAULT_TIMEOUT)]
    timeout: u32,
    /// Value of the `User-Agent` header.
    #[arg(default = DEFAULT_AGENT)]
    http_agent: String,
}

const DEFAULT_TIMEOUT: u32 = 30;
const DEFAULT_AGENT: &str = "ansible-httpget";

impl UrlOptions {
    /// The options of a task that sets none of them.
    pub fn new() -> Self {
        Self::default()
    }

    /// The option `validate_certs`.
    pub fn get_validate_certs(&self) -> bool {
        self.validate_certs
    }

    /// Sets the option `validate_certs`.
    #[must_use]
    pub fn validate_certs(mut self, validate_certs: bool) -> Self {
        self.validate_certs = validate_certs;
        self
    }

    /// The option `ca_path`.
    pub fn get_ca_path(&self) -> Option<&Path> {
        given(self.ca_path.as_deref())
    }

    /// Sets the option `ca_path`.
    #[must_use]
    pub fn ca_path(mut self, path: Option<PathBuf>) -> Self {
        self.ca_path = path;
        self
    }

    /// The option `client_cert`.
    pub fn get_client_cert(&self) -> Option<&Path> {
        given(self.client_cert.as_deref())
    }

    /// Sets the option `client_cert`.
    #[must_use]
    pub fn client_cert(mut self, path: Option<PathBuf>) -> Self {
        self.client_cert = path;
        self
    }

    /// The option `client_key`.
    pub fn get_client_key(&self) -> Option<&Path> {
        given(self.client_key.as_deref())
    }

    /// Sets the option `client_key`.
    #[must_use]
    pub fn client_key(mut self, path: Option<PathBuf>) -> Self {
        self.client_key = path;
        self
    }

    /// The option `url_username`.
    pub fn get_url_username(&self) -> Option<&str> {
        self.url_username.as_deref().filter(|user| !user.is_empty())
    }

    /// Sets the option `url_username`.
    #[must_use]
    pub fn url_username(mut self, user: Option<String>) -> Self {
        self.url_username = user;
        self
    }

    /// The option `url_password`.
    pub fn get_url_password(&self) -> Option<&Secret<String>> {
        self.url_password.as_ref()
    }

    /// Sets the option `url_password`.
    #[must_use]
    pub fn url_password(mut self, password: Option<Secret<String>>) -> Self {
        self.url_password = password;
        self
    }

    /// The option `force_basic_auth`.
    pub fn get_force_basic_auth(&self) -> bool {
        self.force_basic_auth
    }

    /// Sets the option `force_basic_auth`.
    #[must_use]
    pub fn force_basic_auth(mut self, force_basic_auth: bool) -> Self {
        self.force_basic_auth = force_basic_auth;
        self
    }

    /// The option `use_proxy`.
    pub fn get_use_proxy(&self) -> bool {
        self.use_proxy
    }

    /// Sets the option `use_proxy`.
    #[must_use]
    pub fn use_proxy(mut self, use_proxy: bool) -> Self {
        self.use_proxy = use_proxy;
        self
    }

    /// The option `timeout`.
    pub fn get_timeout(&self) -> u32 {
        self.timeout
    }

    /// Sets the option `timeout`.
    #[must_use]
    pub fn timeout(mut self, seconds: u32) -> Self {
        self.timeout = seconds;
        self
    }

    /// The option `http_agent`.
    pub fn get_http_agent(&self) -> &str {
        &self.http_agent
    }

    /// Sets the option `http_agent`.
    #[must_use]
    pub fn http_agent(mut self, agent: impl Into<String>) -> Self {
        self.http_agent = agent.into();
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.timeout == 0 {
            Err(Error::msg("timeout must be at least 1"))
        } else {
            Ok(())
        }
    }
}

/// For a [`Login`](crate::session::Login). Tasks that differ only in `timeout` share a session.
impl Hash for UrlOptions {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self {
            validate_certs,
            ca_path,
            client_cert,
            client_key,
            url_username,
            url_password,
            force_basic_auth,
            use_proxy,
            timeout: _,
            http_agent,
        } = self;
        (validate_certs, ca_path, client_cert, client_key).hash(hasher);
        (url_username, url_password, force_basic_auth).hash(hasher);
        (use_proxy, http_agent).hash(hasher);
    }
}

/// A template often gives the empty string for "not set".
fn given(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| !path.as_os_str().is_empty())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::Client;

    #[test]
    fn a_value_from_a_setter_is_validated_like_a_tasks() {
        let options = UrlOptions::new().timeout(0);
        let error = Client::new(&options).err().unwrap();
        assert_eq!(error.to_string(), "timeout must be at least 1");
    }
}
