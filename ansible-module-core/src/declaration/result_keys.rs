//! The keys of a result that mean something to Ansible.

use super::Kind;
use super::const_text::starts_with;

/// Where a module hands its sealed sessions to the launcher, which takes them out of the result.
pub const SESSIONS_KEY: &str = "__ansible_rust_sessions";
/// The same for a dry run's predictions.
pub const MEMORY_KEY: &str = "__ansible_rust_memory";
/// It is true in a result that rests on what an earlier task of the dry run would have done.
pub const PREDICTION_KEY: &str = "based_on_prediction";

/// For a key of a result that Ansible acts on, what an author should do instead of returning it.
pub const fn reserved_key(name: &str) -> Option<&'static str> {
    // A `const fn` can match on bytes, but not on a `str`.
    match name.as_bytes() {
        b"changed" => Some("call `ctx.converge` or `ctx.change`, which set it"),
        b"failed" | b"exception" => Some("return an `Err`"),
        b"diff" => Some("call `ctx.converge`, which records it"),
        b"warnings" => Some("call `ctx.warn`"),
        b"deprecations" => Some("call `ctx.deprecate`"),
        b"ansible_facts" => Some("mark a field `#[output(facts)]`, or call `ctx.set_fact`"),
        b"skipped" | b"unreachable" | b"invocation" | b"results" | b"finished" | b"add_host"
        | b"add_group" | b"ansible_job_id" | b"ansible_stats" | b"ansible_parsed"
        | b"module_stdout" | b"module_stderr" => Some("choose another name"),
        _ if starts_with(name, "_ansible_") => Some("choose another name"),
        _ => None,
    }
}

/// Whether a key that comes from data, and not from the author, could steer Ansible.
///
/// Beyond the reserved keys, these are the ones that a declared field has always been free to use.
pub fn is_acted_on(name: &str) -> bool {
    let steers_task = matches!(
        name,
        "failed_when_result"
            | "started"
            | "retries"
            | "attempts"
            | "ansible_loop"
            | "ansible_loop_var"
            | "ansible_index_var"
    );
    steers_task || name.starts_with("__ansible_") || reserved_key(name).is_some()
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
