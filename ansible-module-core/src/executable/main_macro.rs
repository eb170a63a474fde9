//! `main!`, which lists an executable's plugins, and its helpers.

/// Defines `fn main` for an executable that holds these plugins. Every list is optional.
///
/// ```text
/// ansible_module_core::main!(
///     modules: [AppRelease, ConfigLine],
///     resources: [AclPolicy, Role],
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
            const __ENTRIES: &[&[__rt::Plugin]] = &[$($($crate::__plugins!($list, $plugin),)*)*];
            const __PLUGINS: &[__rt::Plugin] =
                &__rt::join_plugins::<{ __rt::count_plugins(__ENTRIES) }>(__ENTRIES);
            const _: () = {
                let type_names = &[$($(::core::stringify!($plugin),)*)*];
                let result = __rt::check_plugins(__ENTRIES, type_names, __PLUGINS);
                ::core::assert!(!result.is_error(), "{}", result.message());
            };
            const __REGISTRY: __rt::Registry = __rt::Registry::new($crate::package!(), __PLUGINS);
            __rt::main(&__REGISTRY)
        }
    };
}

/// The plugins of one type in one list of `main!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __plugins {
    (resources, $resource:ty) => {
        <$resource as $crate::__private::macros::Declaration>::MODULES
    };
    ($list:ident, $plugin:ty) => {
        &[$crate::__plugin!($list, $plugin)]
    };
}

/// The plugin of a type that is a single one.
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
            "`; its lists are `modules`, `resources`, `actions`, `filters`, `tests`, `lookups` and `inventories`"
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
