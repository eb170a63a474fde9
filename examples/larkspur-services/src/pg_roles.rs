//! A whole set in one task.

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{ItemOutcome, Policy, State};

use crate::postgres::Database;
use crate::roles::{Role, Roles};

/// Manage a list of PostgreSQL roles.
///
/// The roles are changed in their order, so list a role before those that are members of it. A property that an item
/// leaves out stays as it is.
///
/// # Notes
///
/// - Only a superuser can tell whether a password is already set. For any other, a role with a `password` is changed
///   in every run.
#[derive(ModuleArgs)]
#[module(name = "pg_roles", group = "postgresql", check_mode, sandbox, examples = include_str!("pg_roles.yml"))]
pub struct PgRoles {
    #[arg(flatten)]
    database: Database,
    /// The roles.
    roles: Vec<Item>,
    /// Whether to drop every role that `roles` does not list. Superusers, the built-in roles whose names start with
    /// `pg_`, and the role that the module connects as are never purged.
    #[arg(default = false)]
    purge: bool,
}

#[derive(ModuleArgs)]
struct Item {
    /// Name of the role.
    name: String,
    /// Whether the role should exist.
    #[arg(default = State::Present)]
    state: State,
    #[arg(flatten)]
    role: Role,
}

impl From<Item> for (String, State, Role) {
    fn from(item: Item) -> Self {
        (item.name, item.state, item.role)
    }
}

#[derive(ModuleOutput)]
pub struct Output {
    /// What was done to each role that is listed or purged.
    #[output(returned = "success, and if a role fails")]
    roles: Vec<ItemOutcome<Role>>,
}

impl Module for PgRoles {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let mut roles = Roles::connect(&self.database)?;
        let policy = Policy::new().purge(self.purge);
        ctx.reconcile_set(&mut roles, self.roles, policy, |roles| Output { roles })
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    #[test]
    #[ignore = "needs a PostgreSQL server at PG_DSN, and purges its roles"]
    fn creates_changes_and_purges_once() {
        let dsn = std::env::var("PG_DSN").unwrap();
        let catalogue = || {
            let mut client = postgres::Client::connect(&dsn, postgres::NoTls).unwrap();
            let row = client.query_one(
                "SELECT json_agg(pg_authid ORDER BY oid)::text FROM pg_authid",
                &[],
            );
            row.unwrap().get::<_, String>(0)
        };
        let shop = json!({"name": "shop", "login": true, "member_of": ["readers"], "password": "first-word"});
        for roles in [
            json!([{"name": "readers"}, shop]),
            json!([{"name": "shop", "createdb": true}]),
        ] {
            let task =
                Task::<super::PgRoles>::new(json!({"dsn": dsn, "roles": roles, "purge": true}));
            assert!(task.watch(catalogue).assert_idempotent().changed());
        }
        assert!(catalogue().contains("shop") && !catalogue().contains("readers"));
    }
}
