//! The option that every PostgreSQL plugin connects with.

use ansible_module_core::prelude::*;
use postgres::{Client, Config, NoTls};

const DEFAULT_PORT: u16 = 5432;

#[derive(ModuleArgs)]
pub struct Database {
    /// Connection string, as `host=/run/postgresql user=postgres` or `postgresql://user:password@host/db`.
    ///
    /// The connection is not encrypted, so use a socket, the loopback address or a tunnel.
    #[arg(env = "PG_DSN")]
    dsn: Secret<String>,
}

impl Database {
    /// The same for every user and database of one server.
    pub fn address(&self) -> Result<String> {
        let config: Config = self.dsn.expose().parse()?;
        let port = config.get_ports().first().unwrap_or(&DEFAULT_PORT);
        Ok(format!("{:?}:{port}", config.get_hosts()))
    }

    pub fn connect(&self) -> Result<Client> {
        Client::connect(self.dsn.expose(), NoTls).context("cannot connect to PostgreSQL")
    }
}
