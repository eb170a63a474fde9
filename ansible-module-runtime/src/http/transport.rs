//! One request over the wire: TLS, proxies and name resolution.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Proxy};

use super::exchange::Hop;
use super::{Response, UrlOptions};
use crate::sys::accounts;
use crate::{Error, ErrorContext, Result, files};

const MAX_BODY_SIZE: u64 = 256 << 20;

pub struct Transport {
    options: UrlOptions,
    authorities: Option<Vec<Certificate<'static>>>,
    identity: Option<ClientCert>,
    /// By whether it speaks TLS and whether it shows the client certificate. Plain HTTP reads no trust store.
    agents: [[OnceLock<Agent>; 2]; 2],
}

pub struct Failure {
    pub error: Error,
    /// Whether another attempt could succeed.
    pub may_pass: bool,
}

impl Transport {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        accounts::use_built_in_host_lookup();
        let identity =
            options.client_cert.as_deref().map(|chain| identity(chain, options.client_key.as_deref()));
        Ok(Self {
            options: options.clone(),
            authorities: options.ca_path.as_deref().map(certificates).transpose().context("ca_path")?,
            identity: identity.transpose().context("client_cert")?,
            agents: Default::default(),
        })
    }

    pub fn send(&self, hop: &Hop) -> Result<Response, Failure> {
        let secure = hop.uri.scheme_str() == Some("https");
        let agent = self.agents[usize::from(secure)][usize::from(hop.at_origin)]
            .get_or_init(|| self.agent(secure, hop.at_origin));
        let request = ureq::http::Request::builder().method(&hop.method).uri(&hop.uri);
        let request = hop.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let exchange = || {
            let response = match &hop.body {
                Some(body) => agent.run(request.body(body)?),
                None if matches!(hop.method.as_str(), "POST" | "PUT" | "PATCH") => {
                    agent.run(request.body("")?)
                }
                None => agent.run(request.body(())?),
            };
            let (head, mut body) = response?.into_parts();
            Ok(Response(ureq::http::Response::from_parts(
                head,
                body.with_config().limit(MAX_BODY_SIZE).read_to_vec()?,
            )))
        };
        exchange().map_err(|error| self.explain(error))
    }

    fn explain(&self, error: ureq::Error) -> Failure {
        let (message, may_pass) = match error {
            ureq::Error::Timeout(_) => (format!("timed out after {} seconds", self.options.timeout), false),
            ureq::Error::Io(error) => match error.kind() {
                ErrorKind::UnexpectedEof => {
                    ("the connection closed before the response was complete".into(), true)
                }
                ErrorKind::InvalidData if error.to_string().contains("peer certificate") => {
                    (format!("{error}; for a private authority, set ca_path"), false)
                }
                kind => (error.to_string(), kind != ErrorKind::InvalidData),
            },
            other => (other.to_string(), matches!(other, ureq::Error::ConnectionFailed)),
        };
        Failure { error: Error::msg(message), may_pass }
    }

    fn agent(&self, secure: bool, with_identity: bool) -> Agent {
        let proxy = self.options.use_proxy.then(|| proxy(secure)).flatten();
        let needs_trust =
            secure || proxy.as_ref().is_some_and(|proxy| proxy.uri().scheme_str() == Some("https"));
        let authorities =
            self.authorities.clone().or_else(|| needs_trust.then(host_authorities)).unwrap_or_default();
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is the smaller and easier to cross-compile"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(provider))
            .root_certs(RootCerts::Specific(Arc::new(authorities)))
            .client_cert(self.identity.clone().filter(|_| with_identity))
            .disable_verification(!self.options.validate_certs);
        let config = Config::builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .user_agent(&self.options.http_agent)
            .timeout_global(Some(Duration::from_secs(self.options.timeout.into())))
            .http_status_as_error(false)
            .max_redirects(0);
        Agent::with_parts(config.build(), DefaultConnector::new(), HostResolver)
    }
}

/// As Python chooses it: by the URL's scheme, with the lower-case variable first.
fn proxy(secure: bool) -> Option<Proxy> {
    let variable = |name: &str| std::env::var(name).or_else(|_| std::env::var(name.to_uppercase())).ok();
    let parsed = Proxy::new(&variable(if secure { "https_proxy" } else { "http_proxy" })?).ok()?;
    let mut proxy = Proxy::builder(parsed.protocol()).host(parsed.host()).port(parsed.port());
    if let Some(user) = parsed.username() {
        proxy = proxy.username(user).password(parsed.password().unwrap_or_default());
    }
    for exempt in
        variable("no_proxy").unwrap_or_default().split(',').map(|host| host.trim().trim_start_matches('.'))
    {
        if !exempt.is_empty() {
            proxy = proxy.no_proxy(exempt).no_proxy(&format!(".{exempt}"));
        }
    }
    proxy.build().ok()
}

fn host_authorities() -> Vec<Certificate<'static>> {
    rustls_native_certs::load_native_certs()
        .certs
        .iter()
        .map(|der| Certificate::from_der(der).to_owned())
        .collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path)?.with_context(|| format!("{} does not exist", path.display()))
}

fn certificates(path: &Path) -> Result<Vec<Certificate<'static>>> {
    let texts = match path.read_dir() {
        Ok(entries) => entries.flatten().flat_map(|entry| read(&entry.path())).collect(),
        Err(_) => vec![read(path)?],
    };
    let items = texts.iter().flat_map(|text| {
        ureq::tls::parse_pem(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).map_while(Result::ok)
    });
    let found = Vec::from_iter(
        items.filter_map(|item| if let PemItem::Certificate(found) = item { Some(found) } else { None }),
    );
    (!found.is_empty())
        .then_some(found)
        .with_context(|| format!("{} holds no certificate in PEM form", path.display()))
}

fn identity(chain: &Path, key: Option<&Path>) -> Result<ClientCert> {
    let key = key.unwrap_or(chain);
    let private = PrivateKey::from_pem(&read(key)?).ok();
    let private =
        private.with_context(|| format!("{} holds no unencrypted private key in PEM form", key.display()))?;
    Ok(ClientCert::new_with_certs(&certificates(chain)?, private))
}

/// Asks the host's `getent` for a name that a static executable cannot resolve itself.
#[derive(Debug)]
struct HostResolver;

impl Resolver for HostResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        DefaultResolver::default().resolve(uri, config, timeout).or_else(|error| {
            let may_ask = cfg!(target_feature = "crt-static") && !matches!(error, ureq::Error::Timeout(_));
            let listing = uri
                .host()
                .filter(|_| may_ask)
                .and_then(|host| accounts::getent("ahosts", host))
                .unwrap_or_default();
            let port = uri.port_u16().unwrap_or(if uri.scheme_str() == Some("https") { 443 } else { 80 });
            let mut addresses = self.empty();
            for line in
                String::from_utf8_lossy(&listing).lines().filter(|line| line.contains("STREAM")).take(8)
            {
                line.split(' ')
                    .next()
                    .and_then(|ip| ip.parse().ok())
                    .inspect(|ip| addresses.push(SocketAddr::new(*ip, port)));
            }
            if addresses.is_empty() { Err(error) } else { Ok(addresses) }
        })
    }
}
