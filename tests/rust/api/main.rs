//! Modules for an HTTP API, against a scripted server on loopback.

mod pages;
mod resource;
mod sessions;

use ansible_module_core::http::{Client, UrlOptions};

fn client(url: &str) -> Client {
    Client::new(&UrlOptions::new().use_proxy(false))
        .unwrap()
        .base_url(url)
}
