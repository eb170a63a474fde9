//! The fuzz target: the properties of the seeded test, under libFuzzer.

#![no_main]

#[path = "../../ansible-module-core/tests/modules/parsers/target.rs"]
mod target;

libfuzzer_sys::fuzz_target!(|input: &[u8]| target::exercise(input));
