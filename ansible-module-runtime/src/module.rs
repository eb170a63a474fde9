use crate::{Context, ModuleArgs, ModuleOutput, Result};

/// What a module does with its validated arguments. It runs on the managed host.
pub trait Module: ModuleArgs {
    /// The fields that it returns: a struct that derives [`ModuleOutput`], or `()`.
    type Output: ModuleOutput;

    /// Does the work. `Ok` is Ansible's `exit_json`; `Err` and a panic are `fail_json`.
    ///
    /// Changes go through [`Context::converge`] or [`Context::change`], which keep a dry run dry and set
    /// `changed`.
    #[doc(alias = "exit_json", alias = "fail_json")]
    fn run(self, ctx: &mut Context) -> Result<Self::Output>;
}

/// Defines `fn main` for an executable that holds these plugins. Every list is optional.
///
/// ```text
/// ansible_module_core::main!(
///     modules: [AppRelease, ConfigLine],
///     actions: [Backup],
///     filters: [human_bytes],
///     tests: [semver],
///     lookups: [EnvFile],
/// );
/// ```
#[macro_export]
macro_rules! main {
    ($($kind:ident: [$($plugin:ty),* $(,)?]),* $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            use $crate::__private as __rt;
            const __GROUPS: &[&[__rt::Entry]] = &[$(&[$(__rt::plugins::$kind::<$plugin>()),*]),*];
            const __REGISTRY: __rt::Registry = __rt::Registry::new($crate::package!(), __GROUPS);
            const _: () = {
                let verdict = __rt::check_plugins(__GROUPS, &[$(&[$(::core::stringify!($plugin)),*]),*]);
                ::core::assert!(!verdict.is_mistake(), "{}", verdict.text());
            };
            #[cfg(panic = "abort")]
            ::core::compile_error!("a panic must become a failed task; remove `panic = \"abort\"` from the profile");
            __rt::main(&__REGISTRY)
        }
    };
}

/// The calling crate's [`Package`](crate::Package), from Cargo's metadata.
#[macro_export]
macro_rules! package {
    () => {
        $crate::__private::package(
            [
                ::core::env!("CARGO_PKG_NAME"),
                ::core::env!("CARGO_PKG_VERSION"),
                ::core::env!("CARGO_PKG_AUTHORS"),
            ],
            ::core::option_env!("CARGO_ANSIBLE_COLLECTION"),
        )
    };
}
