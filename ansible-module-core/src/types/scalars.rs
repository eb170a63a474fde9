//! Text, paths, booleans, numbers and raw values as options.

use std::ffi::OsString;
use std::num::NonZero;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use super::{ArgType, FileContents, Mismatch};
use crate::Value;
use crate::declaration::{Kind, TypeDecl};

#[diagnostic::do_not_recommend]
impl ArgType for Value {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Raw);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        Ok(value)
    }

    fn to_arg(&self) -> Value {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for String {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Str);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        text(value)
    }

    fn to_arg(&self) -> Value {
        self.into()
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for OsString {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Str);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        os_text(value)
    }

    fn to_arg(&self) -> Value {
        Path::new(self).into()
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for PathBuf {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Path);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        os_text(value).map(Self::from)
    }

    fn to_arg(&self) -> Value {
        self.as_path().into()
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for bool {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Bool);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        value
            .as_bool()
            .ok_or_else(|| Mismatch::expected("a boolean", &value))
    }

    fn to_arg(&self) -> Value {
        Value::Bool(*self)
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for f64 {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Float);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        float(&value)
    }

    fn to_arg(&self) -> Value {
        Value::Float(*self)
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for f32 {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Float);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        let number = float(&value)?;
        let rounded = number as f32;
        if number.is_finite() && !rounded.is_finite() {
            let range = format!("a number from {:e} to {:e}", f32::MIN, f32::MAX);
            return Err(Mismatch::expected(&range, &value));
        }
        Ok(rounded)
    }

    fn to_arg(&self) -> Value {
        Value::from(*self)
    }
}

macro_rules! integer_options {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ArgType for $ty {
            const TYPE: TypeDecl = TypeDecl {
                range: (<$ty>::MIN as i128, <$ty>::MAX as i128),
                ..TypeDecl::of(Kind::Int)
            };

            fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
                let in_range = integer(&value, Self::TYPE.range)?;
                Ok(in_range as $ty)
            }

            fn to_arg(&self) -> Value {
                Value::from(*self)
            }
        }
    )*};
}

integer_options!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);

macro_rules! positive_options {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ArgType for NonZero<$ty> {
            const TYPE: TypeDecl = TypeDecl {
                range: (1, <$ty>::MAX as i128),
                ..TypeDecl::of(Kind::Int)
            };

            fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
                let in_range = integer(&value, Self::TYPE.range)?;
                Ok(Self::new(in_range as $ty).expect("the range starts at 1"))
            }

            fn to_arg(&self) -> Value {
                Value::from(self.get())
            }
        }
    )*};
}

positive_options!(u8, u16, u32, u64, usize);

fn integer(value: &Value, (least, most): (i128, i128)) -> Result<i128, Mismatch> {
    let number = match value {
        // Python's validation leaves a boolean as it is, since it counts as an integer there.
        Value::Bool(flag) => Some(i128::from(*flag)),
        Value::Int(number) => Some(i128::from(*number)),
        Value::BigInt(digits) => digits.parse().ok(),
        _ => None,
    };
    match number {
        Some(number) if least <= number && number <= most => Ok(number),
        _ => {
            let range = format!("an integer from {least} to {most}");
            Err(Mismatch::expected(&range, value))
        }
    }
}

fn float(value: &Value) -> Result<f64, Mismatch> {
    value
        .as_f64()
        .ok_or_else(|| Mismatch::expected("a number", value))
}

pub(super) fn text(value: Value) -> Result<String, Mismatch> {
    os_text(value)?
        .into_string()
        .map_err(|_| Mismatch::new("must be valid UTF-8, and it holds other bytes"))
}

fn os_text(value: Value) -> Result<OsString, Mismatch> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Bytes(bytes) => Ok(OsString::from_vec(bytes)),
        other => Err(Mismatch::expected("a string", &other)),
    }
}
