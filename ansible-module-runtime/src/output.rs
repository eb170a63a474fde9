//! The Rust types that a module can return.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::spec::Kind;
use crate::spec::verdict::Verdict;
use crate::{Dict, Value};

/// A type that a result field, a fact, or a plugin's return value can have.
///
/// Do not implement it: derive [`ModuleOutput`] or [`Choices`](crate::Choices), or convert with
/// [`Value::from_serialize`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to Ansible",
    label = "unsupported type",
    note = "use `String`, `bool`, a number, `PathBuf`, `Value`, `Dict`, or a `Vec`, map or `Option` of these",
    note = "derive `ModuleOutput` on a struct or `Choices` on an enum; a `Secret` is never returned as such"
)]
pub trait OutputType {
    #[doc(hidden)]
    const RETURN: ReturnDecl;

    #[doc(hidden)]
    fn to_output(&self) -> Value;
}

/// A struct of result fields, which also documents them. Derive it, or use `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a module's output",
    note = "use a struct with `#[derive(ModuleOutput)]`, or `()`"
)]
pub trait ModuleOutput: OutputType {}

#[derive(Clone, Copy)]
pub struct ReturnDecl {
    pub kind: Kind,
    pub optional: bool,
    pub item: Option<&'static ReturnDecl>,
    pub fields: &'static [ReturnField],
}

#[derive(Clone, Copy)]
pub struct ReturnField {
    pub name: &'static str,
    pub doc: &'static str,
    pub mentions: &'static [&'static str],
    pub ty: ReturnDecl,
    pub returned: Option<&'static str>,
    pub sample: Option<crate::spec::declaration::Literal>,
    pub version_added: Option<&'static str>,
}

impl ReturnDecl {
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            optional: false,
            item: None,
            fields: &[],
        }
    }

    /// The declared field names at every depth. They come from the source, so they are never secret.
    pub(crate) fn field_names(&self) -> Vec<&'static str> {
        let own = self
            .fields
            .iter()
            .flat_map(|field| [vec![field.name], field.ty.field_names()].concat());
        own.chain(self.item.into_iter().flat_map(Self::field_names))
            .collect()
    }
}

/// The conversion of a result field's type. Only [`output_codec`] has a bound, so an unsupported type is reported once.
pub struct OutputCodec<T> {
    pub ty: ReturnDecl,
    pub to_output: fn(&T) -> Value,
}

pub const fn output_codec<T: OutputType>() -> OutputCodec<T> {
    OutputCodec {
        ty: T::RETURN,
        to_output: T::to_output,
    }
}

/// For a key of a result that Ansible acts on, what an author should do instead of returning it.
pub const fn reserved_key(name: &str) -> Option<&'static str> {
    Some(match name.as_bytes() {
        b"changed" => "call `ctx.converge` or `ctx.change`, which set it",
        b"failed" | b"exception" => "return an `Err`",
        b"diff" => "call `ctx.converge`, which records it",
        b"warnings" => "call `ctx.warn`",
        b"deprecations" => "call `ctx.deprecate`",
        b"ansible_facts" => "call `ctx.set_fact`",
        b"skipped"
        | b"unreachable"
        | b"invocation"
        | b"results"
        | b"finished"
        | b"add_host"
        | b"add_group"
        | b"ansible_job_id"
        | b"ansible_stats"
        | b"ansible_parsed"
        | b"module_stdout"
        | b"module_stderr"
        | [b'_', b'a', b'n', b's', b'i', b'b', b'l', b'e', b'_', ..] => "choose another name",
        _ => return None,
    })
}

/// For a key of a result that Ansible reads, the type that it expects, and that type in Rust.
pub const fn expected_type(name: &str) -> Option<(Kind, &'static str)> {
    match name.as_bytes() {
        b"rc" => Some((Kind::Int, "i32")),
        b"msg" | b"stdout" | b"stderr" => Some((Kind::Str, "String")),
        b"stdout_lines" | b"stderr_lines" => Some((Kind::List, "Vec<String>")),
        _ => None,
    }
}

pub const fn check_result_name(name: &str) -> Verdict {
    let Some(instead) = reserved_key(name) else {
        return Verdict::FINE;
    };
    Verdict::mistake(&["Ansible reserves `", name, "` in a result; ", instead])
        .and(&[" (a struct that only stands inside another can be marked `#[output(nested)]`)"])
}

pub const fn check_result_type(field: &ReturnField) -> Verdict {
    match expected_type(field.name) {
        Some((kind, rust_type)) if kind as u8 != field.ty.kind as u8 => Verdict::mistake(&[
            "Ansible reads `",
            field.name,
            "` itself; give it the type `",
            rust_type,
            "` or another name",
        ]),
        _ => Verdict::FINE,
    }
}

macro_rules! output {
    ($([$($generics:tt)*] $ty:ty),* => $decl:expr, |$this:ident| $value:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> OutputType for $ty {
            const RETURN: ReturnDecl = $decl;

            fn to_output(&self) -> Value {
                let $this = self;
                $value
            }
        }
    )*};
}

output!([] () => ReturnDecl::of(Kind::Dict), |_nothing| Dict::new().into());
impl ModuleOutput for () {}

output!([] bool => ReturnDecl::of(Kind::Bool), |flag| (*flag).into());
output!([] i8, [] i16, [] i32, [] i64, [] i128, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize
    => ReturnDecl::of(Kind::Int), |number| (*number).into());
output!([] f32, [] f64 => ReturnDecl::of(Kind::Float), |number| (*number).into());
output!([] str, [] String, [] std::net::IpAddr, [] std::net::Ipv4Addr, [] std::net::Ipv6Addr, [] std::net::SocketAddr
    => ReturnDecl::of(Kind::Str), |text| text.to_string().into());
output!([] Path, [] PathBuf, [] std::ffi::OsString => ReturnDecl::of(Kind::Str), |path| Path::new(path).into());
output!([] Value => ReturnDecl::of(Kind::Raw), |value| value.clone());
#[cfg(feature = "serde_json")]
output!([] serde_json::Value => ReturnDecl::of(Kind::Raw), |value| value.clone().into());
output!([] Dict => ReturnDecl::of(Kind::Dict), |dict| dict.clone().into());
output!([T: OutputType + ?Sized] &T => T::RETURN, |value| T::to_output(value));
output!([T: OutputType] Option<T>
    => ReturnDecl { optional: true, ..T::RETURN }, |value| value.as_ref().map_or(Value::Null, T::to_output));
output!([T: OutputType] [T], [T: OutputType] Vec<T>, [T: OutputType] BTreeSet<T>
    => ReturnDecl { item: Some(&T::RETURN), ..ReturnDecl::of(Kind::List) },
    |items| items.iter().map(T::to_output).collect());
output!([T: OutputType] BTreeMap<String, T>, [T: OutputType, S] HashMap<String, T, S>
    => ReturnDecl { item: Some(&T::RETURN), ..ReturnDecl::of(Kind::Dict) },
    |entries| Value::Dict(entries.iter().map(|(key, item)| (key, item.to_output())).collect()));
