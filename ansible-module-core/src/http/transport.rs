//! One request over the wire.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::OnceLock;
use std::time::Duration;

use ureq::Agent;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, NextTimeout, TcpConnector};

use super::exchange::Hop;
use super::tls::Tls;
use super::{Response, UrlOptions, proxy};
use crate::sys::name_service;
use crate::{Error, Result};

const MAX_BODY_SIZE: u64 = 256 << 20;

pub struct Transport {
    options: UrlOptions,
    tls: Tls,
    /// One without the client certificate, and one with it.
    agents: [OnceLock<Agent>; 2],
}

pub struct Failure {
    pub error: Error,
    /// Whether another attempt could succeed.
    pub may_pass: bool,
}

impl Transport {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        name_service::use_built_in_host_lookup();
        Ok(Self {
            options: options.clone(),
            tls: Tls::new(options)?,
            agents: Default::default(),
        })
    }

    pub fn send(&self, hop: &Hop) -> Result<Response, Failure> {
        let agent =
            self.agents[usize::from(hop.at_origin)].get_or_init(|| self.agent(hop.at_origin));
        let proxy = if self.options.use_proxy {
            proxy::for_address(&hop.uri)
        } else {
            Ok(None)
        };
        let proxy = proxy.map_err(|error| Failure {
            error,
            may_pass: false,
        })?;
        let request = ureq::http::Request::builder()
            .method(&hop.method)
            .uri(&hop.uri);
        let request = hop.headers.iter().fold(request, |request, (name, value)| {
            request.header(name, value)
        });
        let exchange = || {
            let response = match &hop.body {
                Some(body) => run(agent, request.body(body)?, proxy),
                None if matches!(hop.method.as_str(), "POST" | "PUT" | "PATCH") => {
                    run(agent, request.body("")?, proxy)
                }
                None => run(agent, request.body(())?, proxy),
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
            ureq::Error::Timeout(_) => (
                format!("timed out after {} seconds", self.options.timeout),
                false,
            ),
            ureq::Error::Io(error) => match error.kind() {
                ErrorKind::UnexpectedEof => (
                    "the connection closed before the response was complete".into(),
                    true,
                ),
                ErrorKind::InvalidData
                    if self.tls.uses_host_store()
                        && error.to_string().contains("UnknownIssuer") =>
                {
                    (
                        format!("{error}; for a private authority, set ca_path"),
                        false,
                    )
                }
                ErrorKind::InvalidData => (
                    error
                        .to_string()
                        .trim_start_matches("unexpected error: ")
                        .into(),
                    false,
                ),
                _ => (error.to_string(), true),
            },
            other => (
                other.to_string(),
                matches!(other, ureq::Error::ConnectionFailed),
            ),
        };
        Failure {
            error: Error::msg(message),
            may_pass,
        }
    }

    fn agent(&self, with_identity: bool) -> Agent {
        let tls = if with_identity {
            self.tls.clone()
        } else {
            self.tls.without_identity()
        };
        let config = Config::builder()
            .proxy(None)
            .user_agent(&self.options.http_agent)
            .timeout_global(Some(Duration::from_secs(self.options.timeout.into())))
            .http_status_as_error(false)
            .max_redirects(0);
        let connector =
            ().chain(ConnectProxyConnector::default())
                .chain(TcpConnector::default())
                .chain(tls);
        Agent::with_parts(config.build(), connector, HostResolver)
    }
}

fn run(
    agent: &Agent,
    request: ureq::http::Request<impl ureq::AsSendBody>,
    proxy: Option<ureq::Proxy>,
) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    agent.run(agent.configure_request(request).proxy(proxy).build())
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
        DefaultResolver::default()
            .resolve(uri, config, timeout)
            .or_else(|error| {
                let may_ask = cfg!(target_feature = "crt-static")
                    && !matches!(error, ureq::Error::Timeout(_));
                let listing = uri
                    .host()
                    .filter(|_| may_ask)
                    .and_then(|host| name_service::getent("ahosts", host))
                    .unwrap_or_default();
                let port = uri
                    .port_u16()
                    .unwrap_or(if uri.scheme_str() == Some("https") {
                        443
                    } else {
                        80
                    });
                let mut addresses = self.empty();
                for line in String::from_utf8_lossy(&listing)
                    .lines()
                    .filter(|line| line.contains("STREAM"))
                    .take(8)
                {
                    line.split(' ')
                        .next()
                        .and_then(|ip| ip.parse().ok())
                        .inspect(|ip| addresses.push(SocketAddr::new(*ip, port)));
                }
                if addresses.is_empty() {
                    Err(error)
                } else {
                    Ok(addresses)
                }
            })
    }
}
