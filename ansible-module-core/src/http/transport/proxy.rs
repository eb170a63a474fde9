//! The proxy variables, read as Python reads them.
//!
//! reqwest's own reading connects directly when an address is invalid, and ignores ports in `no_proxy`.

use std::io;

use url::{Position, Url};

use crate::http::address;

pub fn for_url(url: &Url) -> io::Result<Option<Url>> {
    let name = format!("{}_proxy", url.scheme());
    let proxy = variable(&name);
    if proxy.is_empty() || is_exempt(url, &variable("no_proxy")) {
        return Ok(None);
    }
    match parse(&proxy) {
        Some(proxy) => Ok(Some(proxy)),
        // The address may hold a password, so it is not quoted.
        None => Err(io::Error::other(format!(
            "{name} is no valid http or https URL; is its password percent-encoded?"
        ))),
    }
}

fn variable(name: &str) -> String {
    std::env::var(name)
        .or_else(|_| std::env::var(name.to_uppercase()))
        .unwrap_or_default()
}

fn parse(text: &str) -> Option<Url> {
    let proxy = if text.contains("://") {
        address::parse(text).ok()?
    } else {
        address::parse(&format!("http://{text}")).ok()?
    };

    // This is the rest of a password with an unescaped `/`, `?` or `#`, whose start was taken for the host.
    if proxy[Position::BeforePath..].contains('@') {
        return None;
    }
    // reqwest parses it once more, in this way, and would go without a proxy if that failed.
    proxy.as_str().parse::<hyper::Uri>().ok()?;
    Some(proxy)
}

fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let host = url.host_str().unwrap_or_default();
    let port = url.port_or_known_default().unwrap_or_default();
    let spellings = [
        host,
        host.trim_matches(['[', ']']),
        &format!("{host}:{port}"),
    ];

    for entry in no_proxy.to_lowercase().split(',').map(str::trim) {
        if entry == "*" {
            return true;
        }
        let domain = entry.trim_start_matches(['*', '.']);
        let suffix = format!(".{domain}");
        let is_covered = |spelling: &&str| *spelling == domain || spelling.ends_with(&suffix);
        if !domain.is_empty() && spellings.iter().any(is_covered) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_covers_a_domain_and_what_is_below_it() {
        for (url, no_proxy, expected) in [
            ("http://a.corp.test/", "x, .CORP.test", true),
            ("http://corp.test/", "*.corp.test", true),
            ("http://notcorp.test/", "corp.test", false),
            ("https://corp.test/", "corp.test:443", true),
            ("http://corp.test:81/", "corp.test:80", false),
            ("http://[::1]:81/", "::1", true),
            ("http://corp.test./", ",", false),
        ] {
            let url = Url::parse(url).unwrap();
            assert_eq!(is_exempt(&url, no_proxy), expected, "{url} {no_proxy}");
        }
    }

    #[test]
    fn an_unusable_address_is_rejected() {
        assert_eq!(parse("u:p@h:3128").unwrap().as_str(), "http://u:p@h:3128/");
        for text in ["socks5://h", "http://h:99999", "http://u:1/p@h", "a{b"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
