//! Recognising a sign-in page, to which a server sends whoever has no session.

use url::Url;

/// How much of a page is searched for a password field.
pub const SEARCHED_SIZE: usize = 256 << 10;

/// In lower case, and without `-` and `_`.
const NAMES: [&str; 6] = ["login", "logon", "signin", "sso", "auth", "authorize"];

/// Whether a request for `asked` has been sent on to an address such as `/login`, `/sign_in.php` or `/#/login`.
pub fn is_address(asked: &Url, reached: &Url) -> bool {
    let fragment = reached.fragment().unwrap_or_default();
    let is_named_so = ends_in_name(reached.path()) || ends_in_name(fragment);
    is_named_so && !ends_in_name(asked.path()) && !is_within(asked, reached)
}

/// Whether a request for `asked` has been sent on to another page, which asks for a password.
pub fn is_form(asked: &Url, reached: &Url, page: &[u8]) -> bool {
    let page = String::from_utf8_lossy(page).to_ascii_lowercase();
    let has_field = page.replace(['"', '\''], "").contains("type=password");
    has_field && !is_within(asked, reached)
}

/// Whether the last segment is the name of a sign-in page.
pub fn ends_in_name(path: &str) -> bool {
    let path = path.split(['?', ';']).next().unwrap_or_default();
    let segment = path
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default();
    let stem = segment.split('.').next().unwrap_or_default();
    NAMES.contains(&stem.to_ascii_lowercase().replace(['-', '_'], "").as_str())
}

/// `/users/login` is within `/users`, and may be the user of that name.
fn is_within(asked: &Url, reached: &Url) -> bool {
    let folder = asked.path().trim_end_matches('/');
    let Some(rest) = reached.path().strip_prefix(folder) else {
        return false;
    };
    !folder.is_empty() && (rest.is_empty() || rest.starts_with('/'))
}
