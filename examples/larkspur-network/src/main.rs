//! The example collection `larkspur.network`.

mod frr_static_routes;
mod route;
mod router;
mod shell;

ansible_module_core::main!(modules: [frr_static_routes::FrrStaticRoutes]);
