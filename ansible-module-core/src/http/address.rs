//! Turning text into a URL that names what its author meant.
//!
//! The `url` crate parses as a browser does, and so repairs some text in silence. That is prevented here.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use url::{Position, Url};

use super::text::encode;
use crate::{Error, ErrorContext, Result};

/// A browser drops tabs and line breaks, and reads a backslash as a slash.
const MISREAD: &AsciiSet = &CONTROLS.add(b'\\');

/// A URL from a module or its task.
pub fn parse(text: &str) -> Result<Url> {
    let text = text.trim_ascii();
    let after_scheme = match split_scheme(text) {
        Some((scheme, rest)) if is_http(scheme) => rest,
        _ => return Err(wrong_scheme()),
    };
    validate(after_scheme).context("the URL is not valid")?;
    Url::parse(&escape(text.as_bytes())).context("the URL is not valid")
}

fn validate(after_scheme: &str) -> Result<()> {
    if after_scheme.starts_with('/') {
        return Err(Error::msg("it has no host"));
    }
    if after_scheme.contains(|character: char| character.is_ascii_control()) {
        return Err(Error::msg("it holds a control character"));
    }

    // `encode("..")` is meant as a name, but would be resolved to the parent.
    let path = after_scheme.split(['?', '#']).next().unwrap_or_default();
    for segment in path.split('/') {
        let decoded = percent_decode_str(segment).decode_utf8_lossy();
        if decoded != segment && (decoded == "." || decoded == "..") {
            return Err(format!("'{decoded}' cannot be a name in its path").into());
        }
    }
    Ok(())
}

/// Where a server's `Location` or `Link` leads from `base`.
pub fn resolve(base: &Url, reference: &[u8]) -> Result<Url> {
    let url = base
        .join(&escape(reference))
        .context("the URL is not valid")?;
    if !is_http(url.scheme()) {
        return Err(wrong_scheme());
    }
    Ok(url)
}

/// Appends `address` to the base's whole path, unless it is an absolute URL. Both keep their queries.
pub fn append(base: &str, address: &str) -> String {
    if split_scheme(address).is_some() {
        return address.into();
    }
    let (base_path, base_query) = split_query(base.trim_ascii());
    let (path, query) = split_query(address);

    let mut url = base_path.to_owned();
    if !path.is_empty() {
        url = format!(
            "{}/{}",
            base_path.trim_end_matches('/'),
            path.trim_start_matches('/')
        );
    }
    add_query(&add_query(&url, base_query), query)
}

/// Adds encoded parameters to the URL's query. Its fragment, which is never sent, is dropped.
pub fn add_query(url: &str, parameters: &str) -> String {
    if parameters.is_empty() {
        return url.into();
    }
    match split_query(url) {
        (path, "") => format!("{path}?{parameters}"),
        (path, query) => format!("{path}?{query}&{parameters}"),
    }
}

/// The URL with this value for a parameter, in place of any that it had.
pub fn with_parameter(url: &Url, name: &str, value: &str) -> String {
    let (path, query) = split_query(url.as_str());
    let mut changed = path.to_owned();
    for parameter in query.split('&') {
        let mut decoded = url::form_urlencoded::parse(parameter.as_bytes());
        if decoded.next().is_some_and(|(other, _)| other != name) {
            changed = add_query(&changed, parameter);
        }
    }
    add_query(&changed, &format!("{}={}", encode(name), encode(value)))
}

/// Removes the user and password from a URL, and gives them decoded.
pub fn take_credentials(url: &mut Url) -> Option<(Vec<u8>, Vec<u8>)> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let user = percent_decode_str(url.username()).collect();
    let password = percent_decode_str(url.password().unwrap_or_default()).collect();

    // These fail only for a URL without a host.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    Some((user, password))
}

/// For showing an address that a server has named. Its query often holds a signature, which nobody
/// has marked as a secret.
pub fn without_query(url: &Url) -> &str {
    &url[..Position::AfterPath]
}

fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    if scheme.contains(['/', '?', '#']) {
        return None;
    }
    Some((scheme, rest))
}

fn split_query(url: &str) -> (&str, &str) {
    let without_fragment = url.split('#').next().unwrap_or_default();
    without_fragment
        .split_once('?')
        .unwrap_or((without_fragment, ""))
}

fn is_http(scheme: &str) -> bool {
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

fn wrong_scheme() -> Error {
    Error::msg("the URL must start with http:// or https://")
}

fn escape(text: &[u8]) -> String {
    percent_encode(text, MISREAD).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_encoded_and_keeps_its_meaning() {
        for (text, expected) in [
            ("HTTP://h/a b\"é?c d", "http://h/a%20b%22%C3%A9?c%20d"),
            ("http://h/DOMAIN\\ann", "http://h/DOMAIN%5Cann"),
            ("http://h/a%2Fb/%2E%2E%2E\n", "http://h/a%2Fb/%2E%2E%2E"),
            ("http://h/?up=/%2E%2E/", "http://h/?up=/%2E%2E/"),
            ("http://bücher.test/", "http://xn--bcher-kva.test/"),
        ] {
            assert_eq!(parse(text).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn what_a_browser_would_repair_is_rejected() {
        for (text, expected) in [
            ("http:h/a", "must start with http"),
            ("http:///a/b", "no host"),
            ("http://h:65536/", "invalid port"),
            ("http://h:8o/", "invalid port"),
            ("http://h/a\nb", "control character"),
            ("http://h/teams/%2E%2E/x", "'..' cannot be a name"),
            ("http://h/teams/.%2e", "'..' cannot be a name"),
            ("http://h/teams/%2E?x", "'.' cannot be a name"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn an_address_is_appended_to_the_whole_base() {
        for (base, address, expected) in [
            ("http://h/v1", "users/ann", "http://h/v1/users/ann"),
            ("http://h/v1/", "/users/", "http://h/v1/users/"),
            ("http://h/v1", "//other/x", "http://h/v1/other/x"),
            ("http://h/v1", "a?to=http://o", "http://h/v1/a?to=http://o"),
            ("http://h/v1?k=1#top", "a?b=2", "http://h/v1/a?k=1&b=2"),
            ("http://h/v1", "", "http://h/v1"),
            ("http://h/v1", "https://other/x", "https://other/x"),
        ] {
            assert_eq!(append(base, address), expected);
        }
    }
}
