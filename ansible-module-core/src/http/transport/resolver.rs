//! Looking up host names, from a static executable too.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::sys::name_service;

/// reqwest puts the URL's port in its place.
const ANY_PORT: u16 = 0;

/// Asks the host's `getent` for a name that a static executable cannot resolve itself.
pub struct HostResolver(());

impl HostResolver {
    pub fn new() -> Self {
        name_service::use_built_in_host_lookup();
        Self(())
    }
}

impl Resolve for HostResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = tokio::task::spawn_blocking(move || look_up(name.as_str())).await??;
            let addresses: Addrs = Box::new(addresses.into_iter());
            Ok(addresses)
        })
    }
}

fn look_up(host: &str) -> io::Result<Vec<SocketAddr>> {
    let error = match (host, ANY_PORT).to_socket_addrs() {
        Ok(addresses) => return Ok(addresses.collect()),
        Err(error) => error,
    };
    if cfg!(target_feature = "crt-static") {
        let addresses = ask_getent(host);
        if !addresses.is_empty() {
            return Ok(addresses);
        }
    }
    Err(error)
}

/// It prints lines such as `127.0.0.1 STREAM localhost`.
fn ask_getent(host: &str) -> Vec<SocketAddr> {
    let listing = name_service::getent("ahosts", host).unwrap_or_default();
    let mut addresses = Vec::new();
    for line in String::from_utf8_lossy(&listing).lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        if let [address, "STREAM", ..] = words[..]
            && let Ok(address) = address.parse()
        {
            addresses.push(SocketAddr::new(address, ANY_PORT));
        }
    }
    addresses
}
