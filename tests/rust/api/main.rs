//! Modules for an HTTP API, against a scripted server on loopback.

mod cookies;
mod credentials;
mod declared;
mod downloads;
mod dry_run;
mod forge;
mod in_task;
mod missing;
mod pages;
mod resource;
mod scripted;
mod sessions;
mod threads;
mod writes;

use ansible_module_core::http::{Client, UrlOptions};

fn client(url: &str) -> Client {
    Client::new(&UrlOptions::new().use_proxy(false))
        .unwrap()
        .base_url(url)
}
