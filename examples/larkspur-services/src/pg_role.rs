//! One item of a set.

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Policy, State, UpdatePassword};

use crate::postgres::Database;
use crate::roles::{Role, Roles};

/// Manage a PostgreSQL role.
///
/// A property that the task leaves out stays as it is.
///
/// # Notes
///
/// - Only a superuser can tell whether a password is already set. For any other, `update_password=always` reports a
///   change in every run.
#[derive(ModuleArgs)]
#[module(name = "pg_role", group = "postgresql", check_mode, sandbox, examples = include_str!("pg_role.yml"))]
pub struct PgRole {
    #[arg(flatten)]
    database: Database,
    /// Name of the role.
    name: String,
    /// Whether the role should exist.
    #[arg(default = State::Present)]
    state: State,
    #[arg(flatten)]
    role: Role,
    /// Whether the role also stays in the roles that `member_of` does not name.
    #[arg(default = false)]
    append: bool,
    /// When to set the password.
    #[arg(default = UpdatePassword::Always)]
    update_password: UpdatePassword,
}

impl Module for PgRole {
    type Output = Option<Role>;

    fn run(self, ctx: &mut Context) -> Result<Option<Role>> {
        let mut roles = Roles::connect(&self.database)?;
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password);
        let outcome = ctx.reconcile_item(&mut roles, &self.name, self.state, &self.role, policy)?;
        Ok(outcome.into_properties())
    }
}
