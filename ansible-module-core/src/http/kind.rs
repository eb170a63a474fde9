//! Telling what a body is, where the server's headers cannot be taken at their word.

use url::Url;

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

/// Whether a body with `Content-Encoding: gzip` is a gzip file as it stands, which many servers mark so.
///
/// It came from the last of `addresses`, and `unpacked` is the start of what is inside.
pub fn is_gzip_file(addresses: [&Url; 2], content_type: &str, unpacked: &[u8]) -> bool {
    // The server has packed the file once more.
    if unpacked.starts_with(GZIP_MAGIC) {
        return false;
    }
    let ends_with = |ending: &str| {
        let mut paths = addresses.iter().map(|url| url.path().to_ascii_lowercase());
        paths.any(|path| path.ends_with(ending))
    };
    let after_offset = unpacked.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
    let holds_tar = after_offset.starts_with(TAR_MAGIC);

    GZIP_ENDINGS.into_iter().any(ends_with)
        || content_type.contains("gzip")
        || (holds_tar && !ends_with(".tar"))
}
