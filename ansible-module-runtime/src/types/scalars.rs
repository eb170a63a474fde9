use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use super::{ArgType, Mismatch};
use crate::Value;
use crate::spec::Kind;
use crate::spec::declaration::TypeDecl;

macro_rules! scalar {
    ($ty:ty, $decl:expr, |$value:ident| $from:expr, |$this:ident| $to:expr) => {
        #[diagnostic::do_not_recommend]
        impl ArgType for $ty {
            const TYPE: TypeDecl = $decl;

            fn from_arg($value: Value) -> Result<Self, Mismatch> {
                $from
            }

            fn to_arg(&self) -> Value {
                let $this = self;
                $to
            }
        }
    };
}
pub(super) use scalar;

macro_rules! integers {
    ($($ty:ty),*) => {$(
        scalar!(
            $ty,
            TypeDecl { range: (<$ty>::MIN as i128, <$ty>::MAX as i128), ..TypeDecl::of(Kind::Int) },
            |value| integer(&value, Self::TYPE.range).map(|number| number as $ty),
            |number| (*number).into()
        );
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);
scalar!(Value, TypeDecl::of(Kind::Raw), |value| Ok(value), |value| {
    value.clone()
});
scalar!(
    String,
    TypeDecl::of(Kind::Str),
    |value| text(value),
    |text| text.into()
);
scalar!(
    OsString,
    TypeDecl::of(Kind::Str),
    |value| os_text(value),
    |text| Path::new(text).into()
);
scalar!(
    PathBuf,
    TypeDecl::of(Kind::Path),
    |value| os_text(value).map(Into::into),
    |path| path.as_path().into()
);
scalar!(
    f64,
    TypeDecl::of(Kind::Float),
    |value| float(&value),
    |number| (*number).into()
);
scalar!(
    f32,
    TypeDecl::of(Kind::Float),
    |value| single_float(&value),
    |number| (*number).into()
);
scalar!(
    bool,
    TypeDecl::of(Kind::Bool),
    |value| value
        .as_bool()
        .ok_or_else(|| Mismatch::expected("a boolean", &value)),
    |flag| (*flag).into()
);

pub(super) fn integer(value: &Value, (least, most): (i128, i128)) -> Result<i128, Mismatch> {
    let number = match value {
        Value::Bool(flag) => Some(i128::from(*flag)),
        Value::BigInt(digits) => digits.parse().ok(),
        other => other.as_i64().map(Into::into),
    };
    let in_range = number.filter(|number| (least..=most).contains(number));
    in_range.ok_or_else(|| Mismatch::expected(&format!("an integer from {least} to {most}"), value))
}

fn float(value: &Value) -> Result<f64, Mismatch> {
    value
        .as_f64()
        .ok_or_else(|| Mismatch::expected("a number", value))
}

fn single_float(value: &Value) -> Result<f32, Mismatch> {
    let number = float(value)?;
    if number.is_finite() && !(number as f32).is_finite() {
        return Err(Mismatch::expected(
            &format!("a number from {:e} to {:e}", f32::MIN, f32::MAX),
            value,
        ));
    }
    Ok(number as f32)
}

pub(super) fn text(value: Value) -> Result<String, Mismatch> {
    os_text(value)?
        .into_string()
        .map_err(|_| Mismatch::new("must be valid UTF-8, and it holds other bytes", None))
}

fn os_text(value: Value) -> Result<OsString, Mismatch> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Bytes(bytes) => Ok(OsString::from_vec(bytes)),
        other => Err(Mismatch::expected("a string", &other)),
    }
}
