//! Text for a request: what the client's methods take, and how a name gets into a URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Error, Result};

/// What can stand for text in a request: a `String`, a reference to any text, an integer or a `bool`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be text in a request",
    note = "give a `String`, a `&str`, an integer or a `bool`; for a `Secret`, call `.expose()`"
)]
pub trait Text: sealed::IntoString {}

#[diagnostic::do_not_recommend]
impl<T: sealed::IntoString> Text for T {}

mod sealed {
    pub trait IntoString {
        fn into_string(self) -> String;
    }
}

impl<T: AsRef<str> + ?Sized> sealed::IntoString for &T {
    fn into_string(self) -> String {
        self.as_ref().to_owned()
    }
}

macro_rules! displayed {
    ($($ty:ty),*) => {$(
        impl sealed::IntoString for $ty {
            fn into_string(self) -> String {
                self.to_string()
            }
        }
    )*};
}

displayed!(
    String, bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize
);

/// Joins names into a relative path, each as exactly one segment.
///
/// An empty name, `.` and `..` are errors, since the path would then be that of something else.
///
/// ```
/// use ansible_module_core::http::path;
///
/// assert_eq!(path(&["users", "a b/c", "keys"])?, "users/a%20b%2Fc/keys");
/// assert!(path(&["users", ""]).is_err());
/// # Ok::<(), ansible_module_core::Error>(())
/// ```
#[track_caller]
pub fn path(names: &[&str]) -> Result<String> {
    let segments: Vec<String> = names.iter().map(|name| encode(name)).collect();
    for name in names {
        // Many servers trim a name.
        if matches!(name.trim(), "" | "." | "..") {
            let shown = names.join("/");
            return Err(Error::msg(format!(
                "'{name}' cannot be a name in the path {shown}"
            )));
        }
    }
    Ok(segments.join("/"))
}

/// Percent-encodes text for use as one path segment or query value. For a path, prefer [`path`].
///
/// ```
/// assert_eq!(ansible_module_core::http::encode("a b/c"), "a%20b%2Fc");
/// ```
pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');

    // A segment of dots alone would climb the path. Encoded, it is rejected instead.
    if text.trim_matches('.').is_empty() {
        return text.replace('.', "%2E");
    }
    utf8_percent_encode(text, RESERVED).to_string()
}
