//! A resource that is changed by SQL.

use std::collections::BTreeSet;

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Clearable, Policy, Properties, Resource, State, UpdatePassword,
};
use postgres::error::SqlState;
use postgres_protocol::escape::{escape_identifier, escape_literal};

use crate::postgres::Database;
use crate::scram;

/// Manage a PostgreSQL role.
///
/// A property that the task leaves out stays as it is.
///
/// # Notes
///
/// - Only a superuser can tell whether a password is already set. For any other, `update_password=always` reports a
///   change in every run.
#[derive(ModuleArgs)]
#[module(name = "pg_role", check_mode, sandbox, examples = include_str!("pg_role.yml"))]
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

#[derive(ModuleArgs, Properties)]
pub struct Role {
    /// Whether the role can log in. A new one cannot, unless this says so.
    login: Option<bool>,
    /// Whether the role can create databases.
    createdb: Option<bool>,
    /// How many connections the role can have at once, or `-1` for any number.
    connection_limit: Option<i32>,
    /// Roles that it is a member of.
    member_of: Option<BTreeSet<String>>,
    /// Password, or a hash of one as PostgreSQL stores it. Only the hash is sent.
    #[property(write_only)]
    password: Option<Secret<Clearable<String>>>,
}

impl Module for PgRole {
    type Output = Option<Role>;

    fn run(self, ctx: &mut Context) -> Result<Option<Role>> {
        let mut role = RoleOnServer {
            client: self.database.connect()?,
            name: self.name,
        };
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password);
        let outcome = ctx.reconcile_with(&mut role, self.state, &self.role, policy)?;
        Ok(outcome.into_properties())
    }
}

struct RoleOnServer {
    client: postgres::Client,
    name: String,
}

impl Resource for RoleOnServer {
    type Properties = Role;

    fn read(&mut self) -> Result<Option<Role>> {
        let query = "SELECT rolcanlogin, rolcreatedb, rolconnlimit,
                ARRAY(SELECT pg_get_userbyid(roleid)::text FROM pg_auth_members WHERE member = pg_roles.oid) AS groups
            FROM pg_roles WHERE rolname = $1";
        let Some(row) = self.client.query_opt(query, &[&self.name])? else {
            return Ok(None);
        };
        let groups: Vec<String> = row.try_get("groups")?;
        Ok(Some(Role {
            login: row.try_get("rolcanlogin")?,
            createdb: row.try_get("rolcreatedb")?,
            connection_limit: row.try_get("rolconnlimit")?,
            member_of: Some(groups.into_iter().collect()),
            password: None,
        }))
    }

    fn create(&mut self, permit: &Permit, wanted: Changes<Role>) -> Result<()> {
        self.write(permit, "CREATE", &wanted)
    }

    fn update(&mut self, permit: &Permit, changes: Changes<Role>) -> Result<()> {
        self.write(permit, "ALTER", &changes)
    }

    fn delete(&mut self, _: &Permit) -> Result<()> {
        let role = escape_identifier(&self.name);
        Ok(self.client.batch_execute(&format!("DROP ROLE {role}"))?)
    }

    fn password_works(&mut self, wanted: &Role) -> Result<bool> {
        let query = "SELECT rolpassword FROM pg_authid WHERE rolname = $1";
        let stored: Option<String> = match self.client.query_one(query, &[&self.name]) {
            Ok(row) => row.try_get(0)?,
            Err(error) if error.code() == Some(&SqlState::INSUFFICIENT_PRIVILEGE) => {
                return Ok(false);
            }
            Err(error) => return Err(error.into()),
        };
        Ok(
            match (wanted.password.as_ref().map(Secret::expose), stored) {
                (Some(Clearable::Set(password)), Some(stored)) => scram::matches(password, &stored),
                (Some(Clearable::Cleared), None) => true,
                _ => false,
            },
        )
    }
}

impl RoleOnServer {
    /// `verb` is `CREATE` or `ALTER`. The server makes all of the changes, or none.
    fn write(&mut self, permit: &Permit, verb: &str, changes: &Changes<Role>) -> Result<()> {
        let role = escape_identifier(&self.name);
        let clauses = clauses(permit, changes.values()).join(" ");

        let mut transaction = self.client.transaction()?;
        transaction.execute(&format!("{verb} ROLE {role} {clauses}"), &[])?;
        for group in changes.added(|role| &role.member_of) {
            let group = escape_identifier(group);
            transaction.execute(&format!("GRANT {group} TO {role}"), &[])?;
        }
        for group in changes.removed(|role| &role.member_of) {
            let group = escape_identifier(group);
            transaction.execute(&format!("REVOKE {group} FROM {role}"), &[])?;
        }
        Ok(transaction.commit()?)
    }
}

fn clauses(permit: &Permit, values: &Role) -> Vec<String> {
    // With no `..` here, a new property does not compile until it has its SQL.
    let Role {
        login,
        createdb,
        connection_limit,
        member_of: _,
        password,
    } = values;

    let mut clauses = Vec::new();
    for (flag, keyword) in [(login, "LOGIN"), (createdb, "CREATEDB")] {
        match flag {
            Some(true) => clauses.push(keyword.to_owned()),
            Some(false) => clauses.push(format!("NO{keyword}")),
            None => {}
        }
    }
    if let Some(limit) = connection_limit {
        clauses.push(format!("CONNECTION LIMIT {limit}"));
    }
    match password.as_ref().map(Secret::expose) {
        Some(Clearable::Set(password)) => {
            // As a hash, the password reaches neither the wire nor the server's log.
            let hash = permit.secret(scram::hash(password));
            clauses.push(format!("PASSWORD {}", escape_literal(hash.expose())));
        }
        Some(Clearable::Cleared) => clauses.push("PASSWORD NULL".to_owned()),
        None => {}
    }
    clauses
}
