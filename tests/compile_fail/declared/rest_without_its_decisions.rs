use ansible_module_core::http::{Client, Method, Rest};
use ansible_module_core::resource::Properties;

fn no_update<P: Properties>(client: Client) -> Rest<P> {
    Rest::new(client, "team").may_purge(|_, _| true)
}

fn no_may_purge<P: Properties>(client: Client) -> Rest<P> {
    Rest::new(client, "team").merge(Method::PATCH, "teams/{name}")
}

fn main() {}
