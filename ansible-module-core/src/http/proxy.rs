//! The proxy variables, read as Python reads them.

use ureq::Proxy;
use ureq::http::Uri;

use crate::{ErrorContext, Result};

pub fn for_address(uri: &Uri) -> Result<Option<Proxy>> {
    let name = if uri.scheme_str() == Some("https") {
        "https_proxy"
    } else {
        "http_proxy"
    };
    let address = variable(name);
    if address.is_empty() || is_exempt(uri) {
        return Ok(None);
    }
    // Text after the host is the rest of a password with an unescaped `/`, `?` or `#`.
    let is_whole = |proxy: &Proxy| {
        address
            .rsplit('@')
            .next()
            .is_some_and(|end| end.contains(proxy.host()))
    };
    let proxy = Proxy::new(&address).ok().filter(is_whole).filter(|proxy| {
        !proxy
            .uri()
            .scheme_str()
            .unwrap_or_default()
            .starts_with("socks")
    });
    // The address may hold a password, so it is not quoted.
    proxy.map(Some).with_context(|| {
        format!("{name} is no valid http or https URL; is its password percent-encoded?")
    })
}

fn variable(name: &str) -> String {
    std::env::var(name)
        .or_else(|_| std::env::var(name.to_uppercase()))
        .unwrap_or_default()
}

fn is_exempt(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().to_lowercase();
    let with_port = uri.port_u16().map(|port| format!("{host}:{port}"));
    let spellings = [
        host.trim_matches(['[', ']']),
        &host,
        with_port.as_deref().unwrap_or(&host),
    ];
    variable("no_proxy")
        .to_lowercase()
        .split(',')
        .map(str::trim)
        .any(|entry| {
            let domain = entry.trim_start_matches(['*', '.']);
            let matches = |spelt: &&str| *spelt == domain || spelt.ends_with(&format!(".{domain}"));
            entry == "*" || (!domain.is_empty() && spellings.iter().any(matches))
        })
}
