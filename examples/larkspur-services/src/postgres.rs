//! The option that every PostgreSQL plugin connects with.

use ansible_module_core::prelude::*;
use postgres::{Client, NoTls};

#[derive(ModuleArgs)]
pub struct Database {
    /// Connection string, as `host=/run/postgresql user=postgres` or `postgresql://user:password@host/db`.
    ///
    /// The connection is not encrypted, so use a socket, the loopback address or a tunnel.
    #[arg(env = "PG_DSN")]
    dsn: Secret<String>,
}

impl Database {
    pub fn connect(&self) -> Result<Client> {
        Client::connect(self.dsn.expose(), NoTls).context("cannot connect to PostgreSQL")
    }
}
