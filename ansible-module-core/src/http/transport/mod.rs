//! One request over the wire, through reqwest.

mod body;
mod failure;
mod incoming;
mod proxy;
mod resolver;
mod timer;
mod tls;

use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use reqwest::Method;
use reqwest::header::{
    ACCEPT_ENCODING, CONTENT_LENGTH, HeaderMap, HeaderValue, PROXY_AUTHORIZATION,
};
use url::Url;

pub use body::Body;
pub use failure::is_transient;
pub use incoming::Incoming;
pub use timer::Timeout;

use super::options::UrlOptions;
use crate::Result;
use resolver::HostResolver;
use timer::Timer;
use tls::Tls;

/// Some gateways send more than the 100 that reqwest allows by default.
const MAX_HEADERS: usize = 256;

pub struct Outgoing<'a> {
    pub method: &'a Method,
    pub url: &'a Url,
    pub headers: HeaderMap,
    pub body: Option<&'a Body>,
    /// Whether the server may see the client certificate.
    pub with_identity: bool,
}

/// What reqwest fixes for a whole client, and we choose for each request.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Route {
    proxy: Option<Url>,
    proxy_authorization: Option<HeaderValue>,
    with_identity: bool,
}

pub struct Transport {
    options: UrlOptions,
    tls: Tls,
    clients: Mutex<HashMap<Route, reqwest::Client>>,
}

impl Transport {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            tls: Tls::new(options)?,
            clients: Mutex::default(),
        })
    }

    /// Sends the request, and waits for the head of the response.
    pub fn send(&self, mut outgoing: Outgoing<'_>, timeout: Timeout) -> io::Result<Incoming> {
        let mut route = Route {
            proxy: None,
            // Among the headers it would reach the server, through a tunnel or where there is no proxy.
            proxy_authorization: outgoing.headers.remove(PROXY_AUTHORIZATION),
            with_identity: outgoing.with_identity,
        };
        if self.options.get_use_proxy() {
            route.proxy = proxy::for_url(outgoing.url)?;
        }
        let client = self.client(&route)?;

        let timer = Timer::start(timeout, self.options.get_timeout());
        let request = request(outgoing, &timer)?;
        match timer.wait(async { client.execute(request).await })? {
            Ok(response) => Ok(Incoming::new(response, timer)),
            Err(error) if error.is_connect() && route.proxy.is_some() => {
                let error = failure::explain(&error);
                let message = format!("through the proxy: {error}");
                Err(io::Error::new(error.kind(), message))
            }
            Err(error) => Err(failure::explain(&error)),
        }
    }

    /// Whether there is a client certificate that no server has asked for.
    pub fn has_unused_identity(&self) -> bool {
        self.tls.has_unused_identity()
    }

    fn client(&self, route: &Route) -> io::Result<reqwest::Client> {
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(route) {
            return Ok(client.clone());
        }
        let client = self.build_client(route)?;
        clients.insert(route.clone(), client.clone());
        Ok(client)
    }

    fn build_client(&self, route: &Route) -> io::Result<reqwest::Client> {
        let tls = self.tls.config(route.with_identity);
        let mut builder = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.map_err(io::Error::other)?)
            .dns_resolver(HostResolver::new())
            .user_agent(self.options.get_http_agent())
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_title_case_headers()
            // It is shared out among a name's addresses. With only one, our own timer comes first.
            .connect_timeout(Duration::from_secs(
                u64::from(self.options.get_timeout()) + 1,
            ))
            .http1_max_headers(MAX_HEADERS)
            .no_proxy()
            // Another crate in the module may turn on these features of reqwest.
            .http1_only()
            .no_gzip()
            .no_brotli()
            .no_deflate()
            .no_zstd();

        // Its default of 30 seconds would overrule a longer `timeout`.
        #[cfg(target_os = "linux")]
        {
            builder = builder.tcp_user_timeout(None);
        }

        if let Some(url) = &route.proxy {
            let proxy = reqwest::Proxy::all(url.clone());
            let mut proxy = proxy.map_err(|error| failure::explain(&error))?;
            if let Some(credentials) = &route.proxy_authorization {
                proxy = proxy.custom_http_auth(credentials.clone());
            }
            builder = builder.proxy(proxy);
        }
        builder.build().map_err(|error| failure::explain(&error))
    }
}

fn request(outgoing: Outgoing<'_>, timer: &Timer) -> io::Result<reqwest::Request> {
    let mut request = reqwest::Request::new(outgoing.method.clone(), outgoing.url.clone());
    let mut headers = outgoing.headers;
    headers
        .entry(ACCEPT_ENCODING)
        .or_insert(HeaderValue::from_static("identity"));

    if let Some(body) = outgoing.body {
        let (content, length) = body.open(timer)?;
        headers.insert(CONTENT_LENGTH, length.into());
        *request.body_mut() = Some(content);
    } else if matches!(*outgoing.method, Method::POST | Method::PUT | Method::PATCH) {
        headers.insert(CONTENT_LENGTH, 0.into());
    }

    *request.headers_mut() = headers;
    Ok(request)
}
