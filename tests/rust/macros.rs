//! What the macros reject, and that what they accept compiles anywhere.

mod accepted;
mod hygiene;

#[test]
#[cfg_attr(
    other_compiler,
    ignore = "the expected messages are those of another compiler, which tests/build.rs names"
)]
fn each_mistake_is_a_compile_error() {
    trybuild::TestCases::new().compile_fail("compile_fail/*/*.rs");
}
