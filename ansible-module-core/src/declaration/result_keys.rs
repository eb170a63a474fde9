//! The keys of a result that mean something to Ansible.

use super::{CheckResult, Kind, ReturnField};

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

pub const fn check_result_name(name: &str) -> CheckResult {
    let Some(instead) = reserved_key(name) else {
        return CheckResult::OK;
    };
    CheckResult::error(&["Ansible reserves `", name, "` in a result; ", instead])
        .and(&[" (a struct that only stands inside another can be marked `#[output(nested)]`)"])
}

pub const fn check_result_type(field: &ReturnField) -> CheckResult {
    match expected_type(field.name) {
        Some((kind, rust_type)) if kind as u8 != field.ty.kind as u8 => CheckResult::error(&[
            "Ansible reads `",
            field.name,
            "` itself; give it the type `",
            rust_type,
            "` or another name",
        ]),
        _ => CheckResult::OK,
    }
}
