//! `main!`, which lists an executable's plugins, and its helpers.

/// Defines `fn main` for an executable that holds these plugins. Every list is optional.
///
/// ```text
/// ansible_module_core::main!(
///     modules: [AppRelease, ConfigLine],
///     actions: [Backup],
///     filters: [human_bytes],
///     tests: [semver],
///     lookups: [EnvFile],
///     inventories: [PgHosts],
/// );
/// ```
#[macro_export]
macro_rules! main {
    ($($list:ident: [$($plugin:ty),* $(,)?]),* $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            use $crate::__private::macros as __rt;

            #[cfg(panic = "abort")]
            ::core::compile_error!(
                "a panic must become a failed task; remove `panic = \"abort\"` from the profile"
            );
            const __PLUGINS: &[__rt::Plugin] = &[$($($crate::__plugin!($list, $plugin),)*)*];
            const _: () = {
                let type_names = &[$($(::core::stringify!($plugin),)*)*];
                let result = __rt::check_plugins(__PLUGINS, type_names);
                ::core::assert!(!result.is_error(), "{}", result.message());
            };
            const __REGISTRY: __rt::Registry = __rt::Registry::new($crate::package!(), __PLUGINS);
            __rt::main(&__REGISTRY)
        }
    };
}

/// The entry for one type in one list of `main!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __plugin {
    (modules, $plugin:ty) => {
        $crate::__private::macros::module::<$plugin>()
    };
    (actions, $plugin:ty) => {
        $crate::__controller_plugin!(action, $plugin)
    };
    (filters, $plugin:ty) => {
        $crate::__controller_plugin!(filter, $plugin)
    };
    (tests, $plugin:ty) => {
        $crate::__controller_plugin!(test, $plugin)
    };
    (lookups, $plugin:ty) => {
        $crate::__controller_plugin!(lookup, $plugin)
    };
    (inventories, $plugin:ty) => {
        $crate::__controller_plugin!(inventory, $plugin)
    };
    ($unknown:ident, $plugin:ty) => {
        ::core::compile_error!(::core::concat!(
            "`main!` has no list `",
            ::core::stringify!($unknown),
            "`; its lists are `modules`, `actions`, `filters`, `tests`, `lookups` and `inventories`"
        ))
    };
}

#[cfg(feature = "controller")]
#[doc(hidden)]
#[macro_export]
macro_rules! __controller_plugin {
    ($kind:ident, $plugin:ty) => {
        $crate::__private::macros::$kind::<$plugin>()
    };
}

#[cfg(not(feature = "controller"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __controller_plugin {
    ($kind:ident, $plugin:ty) => {
        ::core::compile_error!(
            "a plugin on the controller needs the feature \"controller\" of ansible-module-core"
        )
    };
}

/// The calling crate's [`Package`](crate::Package), from Cargo's metadata.
#[macro_export]
macro_rules! package {
    () => {
        $crate::__private::macros::package(
            ::core::env!("CARGO_PKG_NAME"),
            ::core::env!("CARGO_PKG_VERSION"),
            ::core::env!("CARGO_PKG_AUTHORS"),
            ::core::option_env!("CARGO_ANSIBLE_COLLECTION"),
        )
    };
}
