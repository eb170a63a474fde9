//! The macros under strict lints, with no prelude, and with its names taken.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(
    warnings,
    unused,
    rust_2018_idioms,
    unused_qualifications,
    unused_results,
    trivial_casts,
    clippy::pedantic
)]

macro_rules! shadow {
    ($($name:ident)*) => {$(
        #[allow(dead_code, non_camel_case_types)]
        struct $name;
    )*};
}

shadow!(Result Option Ok Err Some None Default String Vec Box Value Dict Into From str);

#[allow(dead_code)]
mod core {}

type Text = ::std::string::String;
type Maybe<T> = ::core::option::Option<T>;

#[derive(::ansible_module_core::Choices, Clone, Copy)]
enum Answer {
    Ok,
    None,
}

#[derive(::ansible_module_core::ModuleArgs)]
struct Shared {
    /// A number.
    #[arg(default)]
    verdict: u8,
    /// An answer.
    answer: Maybe<Answer>,
}

/// A module.
#[derive(::ansible_module_core::ModuleArgs)]
#[module(name = "strict", required_if(shared.answer = Answer::Ok, r#type), required_one_of(r#type, value))]
#[module(allow(always_satisfied))]
struct Strict {
    /// A keyword.
    r#type: Maybe<Text>,
    /// Like O(type).
    #[arg(default = Self::USUAL)]
    value: Answer,
    #[arg(flatten)]
    shared: Shared,
}

impl Strict {
    const USUAL: Answer = Answer::None;
}

#[derive(::ansible_module_core::ModuleOutput)]
struct Output {
    /// The answer.
    value: Answer,
}

impl ::ansible_module_core::Module for Strict {
    type Output = Output;

    fn run(self, _: &mut ::ansible_module_core::Context) -> ::ansible_module_core::Result<Output> {
        ::core::result::Result::Ok(Output { value: self.value })
    }
}

/// A filter.
#[::ansible_module_core::filter]
fn double(
    /// A number.
    number: u8,
) -> u8 {
    number * 2
}

#[test]
fn type_aliases_and_shadowed_names_work() {
    use ::ansible_module_core::{Dict, testing::Task};
    ::core::assert_eq!(
        Task::<Strict>::new(Dict::new()).run()["value"]
            .as_str()
            .unwrap(),
        "none"
    );
    let result = Task::<Strict>::new(Dict::new().with("answer", "ok")).run();
    ::core::assert_eq!(
        result.msg(),
        "answer is ok but all of the following are missing: type"
    );
    ::core::assert_eq!(double(2), 4);
}
