//! What follows from one request: authentication, retries and redirects.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ureq::http::{Method, Uri};

use super::{Client, Response, UrlOptions, link, percent_encode};
use crate::{Error, ErrorContext, Result};

const MAX_ATTEMPTS: u32 = 3;
const MAX_REDIRECTS: usize = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub struct Exchange<'a> {
    pub client: &'a Client,
    pub method: Method,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Result<Option<Vec<u8>>>,
    pub allowed: Vec<u16>,
    pub at_origin: bool,
}

/// The request as it goes to one address.
pub struct Hop {
    pub method: Method,
    pub uri: Uri,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
    /// Whether every address so far has had the first one's scheme, host and port.
    pub at_origin: bool,
    is_safe: bool,
}

impl Exchange<'_> {
    pub fn complete(self, is_safe: bool) -> Result<Response> {
        Ok(self.run(is_safe)?.0)
    }

    /// The response, and the request for the page after it.
    pub fn page(self) -> Result<(Response, Option<Result<Self>>)> {
        let (client, allowed) = (self.client, self.allowed.clone());
        let (response, mut hop) = self.run(true)?;
        let links = response.0.headers().get_all("link").iter();
        let target = links.flat_map(|value| value.to_str()).find_map(link::next);
        let next = target.map(|target| {
            hop.redirect(307, &escaped(target.as_bytes()))?;
            Ok(Self {
                client,
                method: hop.method,
                url: hop.uri.to_string(),
                headers: hop.headers,
                body: Ok(hop.body),
                allowed,
                at_origin: hop.at_origin,
            })
        });
        Ok((response, next))
    }

    fn run(self, is_safe: bool) -> Result<(Response, Hop)> {
        let Self {
            client,
            method,
            url,
            headers,
            body,
            allowed,
            at_origin,
        } = self;
        let doing = format!("{method} {url}");
        let exchange = || {
            let mut hop = Hop {
                method,
                uri: parse(&url)?,
                headers,
                body: body?,
                at_origin,
                is_safe,
            };
            let response = follow(client, &mut hop, &allowed)?;
            if response.0.status().is_success() || allowed.contains(&response.status()) {
                return Ok((response, hop));
            }
            Err(response.error(format!("the server answered {}", response.0.status())))
        };
        exchange().context(doing)
    }
}

fn parse(url: &str) -> Result<Uri> {
    let uri: Uri = url.parse().context("the URL is not valid")?;
    match uri.scheme_str() {
        Some("http" | "https") => Ok(uri),
        _ => Err(Error::msg("the URL must start with http:// or https://")),
    }
}

/// The header for basic authentication, if the options name a user.
fn basic_credentials(options: &UrlOptions) -> Option<(String, String)> {
    let user = options.url_username.as_deref().unwrap_or_default();
    if user.is_empty() {
        return None;
    }
    let password = match &options.url_password {
        Some(password) => password.expose().as_str(),
        None => "",
    };
    let encoded = STANDARD.encode(format!("{user}:{password}"));
    Some(("Authorization".to_owned(), format!("Basic {encoded}")))
}

fn follow(client: &Client, hop: &mut Hop, allowed: &[u16]) -> Result<Response> {
    let mut credentials = basic_credentials(&client.options);
    let is_authorization =
        |(name, _): &(String, String)| name.eq_ignore_ascii_case("authorization");
    if !hop.at_origin || hop.headers.iter().any(is_authorization) {
        credentials = None;
    }
    if client.options.force_basic_auth {
        hop.headers.extend(credentials.take());
    }
    for _ in 0..=MAX_REDIRECTS {
        let response = with_retries(client, hop, allowed)?;
        let mut challenges = response
            .0
            .headers()
            .get_all("www-authenticate")
            .iter()
            .flat_map(|challenge| challenge.to_str());
        let wants_basic =
            challenges.any(|challenge| challenge.to_ascii_lowercase().contains("basic"));
        match (response.status(), response.0.headers().get("location")) {
            (401, _) if wants_basic && hop.at_origin && credentials.is_some() => {
                hop.headers.extend(credentials.take())
            }
            (status @ (301..=303 | 307 | 308), Some(location)) if !allowed.contains(&status) => {
                hop.redirect(status, &escaped(location.as_bytes()))
                    .map_err(|error| error.with_field("status", status))?;
            }
            _ => return Ok(response),
        }
    }
    Err(Error::msg(format!("more than {MAX_REDIRECTS} redirects")))
}

impl Hop {
    fn redirect(&mut self, status: u16, location: &str) -> Result<()> {
        let next = parse(&resolve(&self.uri, location)).context("cannot follow the redirect")?;
        self.at_origin &= origin(&next) == origin(&self.uri);
        if status == 303 && self.method != Method::HEAD {
            (self.method, self.body, self.is_safe) = (Method::GET, None, true);
        }
        // Repeating a write as a GET, as browsers do, would report a change that was never made.
        let is_plain_read = matches!(self.method, Method::GET | Method::HEAD);
        if !(is_plain_read || (self.at_origin && status >= 307)) {
            return Err(Error::msg(format!(
                "the server redirects to {next} ({status}); use that address if it is right"
            )));
        }
        if !self.at_origin {
            self.headers
                .retain(|(name, _)| name.eq_ignore_ascii_case("accept"));
        }
        self.uri = next;
        Ok(())
    }
}

/// Servers send spaces and UTF-8 in a `Location`, which a URL may not hold.
fn escaped(location: &[u8]) -> String {
    percent_encode(location, |byte| {
        byte.is_ascii_graphic() && !b"\"<>`".contains(&byte)
    })
}

fn origin(uri: &Uri) -> (Option<&str>, Option<String>, u16) {
    let usual_port = if uri.scheme_str() == Some("https") {
        443
    } else {
        80
    };
    (
        uri.scheme_str(),
        uri.host().map(str::to_lowercase),
        uri.port_u16().unwrap_or(usual_port),
    )
}

fn resolve(base: &Uri, location: &str) -> String {
    let scheme = base.scheme_str().unwrap_or_default();
    let root = format!(
        "{scheme}://{}",
        base.authority().map_or("", |authority| authority.as_str())
    );
    let has_scheme = location
        .split(['/', '?', '#'])
        .next()
        .is_some_and(|first| first.contains(':'));
    match location.as_bytes() {
        _ if has_scheme => location.into(),
        [b'/', b'/', ..] => format!("{scheme}:{location}"),
        [b'/', ..] => root + location,
        [] | [b'?', ..] => root + base.path() + location,
        _ => {
            let mut segments: Vec<&str> = base.path().split('/').skip(1).collect();
            segments.pop();
            let mut rest = location.strip_prefix("./").unwrap_or(location);
            while let Some(below) = rest.strip_prefix("../") {
                segments.pop();
                rest = below;
            }
            segments.push(rest);
            format!("{root}/{}", segments.join("/"))
        }
    }
}

fn with_retries(client: &Client, hop: &Hop, allowed: &[u16]) -> Result<Response> {
    let longest_pause = Duration::from_secs(client.options.timeout.into());
    let mut attempt = 1;
    loop {
        let outcome = client.transport.send(hop);
        let backoff = FIRST_PAUSE * attempt;
        let pause = match &outcome {
            Ok(response)
                if matches!(response.status(), 429 | 502..=504)
                    && !allowed.contains(&response.status()) =>
            {
                Some(
                    response
                        .header("retry-after")
                        .and_then(retry_after)
                        .unwrap_or(backoff),
                )
            }
            Ok(_) => None,
            Err(failure) => failure.may_pass.then_some(backoff),
        };
        match pause.filter(|pause| hop.is_safe && attempt < MAX_ATTEMPTS && *pause <= longest_pause)
        {
            Some(pause) => std::thread::sleep(pause),
            None => return outcome.map_err(|failure| failure.error),
        }
        attempt += 1;
    }
}

fn retry_after(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(header).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
