//! Telling what a body is, where the server's headers cannot be taken at their word.

/// How much of a body these tests need.
pub const START_SIZE: usize = 1024;

const HTML_STARTS: [&str; 6] = ["<!doctype html", "<html", "<head", "<body", "<form", "<h1"];
const GZIP_ENDINGS: [&str; 3] = [".gz", ".tgz", ".svgz"];
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const TAR_MAGIC: &[u8] = b"ustar";
const TAR_MAGIC_OFFSET: usize = 257;

/// Whether the body is for a browser. Some APIs label everything as HTML, JSON and empty bodies too.
pub fn is_web_page(content_type: &str, body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&body[..body.len().min(START_SIZE)]).to_ascii_lowercase();
    let start = start.trim_start_matches('\u{feff}').trim_start();
    if body.trim_ascii().is_empty() || start.starts_with(['{', '[']) {
        return false;
    }
    content_type.contains("html") || HTML_STARTS.iter().any(|tag| start.starts_with(tag))
}

/// Whether the label and the body both say that it is HTML. A template has only the body, and a script may have the label.
pub fn is_surely_web_page(content_type: &str, body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(body);
    let start = start.trim_start_matches('\u{feff}').trim_start();
    content_type.contains("html") && start.starts_with('<')
}

/// Whether a path ends in a name such as `index.html` or `page.htm.j2`.
pub fn names_web_page(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let mut extensions = name.split('.').skip(1);
    extensions.any(|extension| extension.to_ascii_lowercase().contains("htm"))
}

/// Whether a body with `Content-Encoding: gzip` is a gzip file as it stands, which many servers mark so.
///
/// `names` are the paths of its addresses and the name of its destination, and `unpacked` is the start of what is inside.
pub fn is_gzip_file(names: [&str; 3], content_type: &str, unpacked: &[u8]) -> bool {
    // The server has packed the file once more.
    if unpacked.starts_with(GZIP_MAGIC) {
        return false;
    }
    let ends_with = |ending: &str| {
        let mut names = names.iter().map(|name| name.to_ascii_lowercase());
        names.any(|name| name.ends_with(ending))
    };
    let after_offset = unpacked.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
    let holds_tar = after_offset.starts_with(TAR_MAGIC);

    GZIP_ENDINGS.into_iter().any(ends_with)
        || content_type.contains("gzip")
        || (holds_tar && !ends_with(".tar"))
}
