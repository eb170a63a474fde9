//! A declared resource whose operations are written by hand, in SQL.

use std::collections::{BTreeSet, HashSet};

use ansible_module_core::declared::Declared;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Clearable, PasswordCheck, Properties, Resource, ResourceSet, Server, Stored,
};
use postgres::error::SqlState;
use postgres::{Client, Transaction};
use postgres_protocol::escape::{escape_identifier, escape_literal};

use crate::postgres::Database;
use crate::scram;

/// PostgreSQL would cut a longer name short, and so might mean another role.
const MAX_NAME_LENGTH: usize = 63;

/// From PostgreSQL 16 on, whoever creates a role gets a row that only lets them administer it.
const IS_MEMBERSHIP: &str =
    r#"NOT to_jsonb(pg_auth_members) @> '{"inherit_option": false, "set_option": false}'"#;

/// A PostgreSQL role.
///
/// The roles of a list are changed in their order, so list a role before those that are members of it. A purge leaves
/// alone the superusers, the built-in roles whose names start with `pg_`, and the role that the module connects as.
#[derive(ModuleArgs, Properties)]
#[resource(one = "pg_role", many = "pg_roles")]
#[module(group = "postgresql", sandbox, examples = include_str!("pg_role.yml"))]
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
    ///
    /// Only a superuser can tell whether it is already set. For any other, `update_password=always` reports a change
    /// in every run.
    #[property(write_only)]
    password: Option<Secret<Clearable<String>>>,
}

impl Declared for Role {
    type Api = Database;
    type Resource = Roles;

    fn open(database: &Database, _: &mut Context) -> Result<Roles> {
        Ok(Roles {
            client: database.connect()?,
            address: database.address()?,
            protected: HashSet::new(),
        })
    }
}

pub struct Roles {
    client: Client,
    address: String,
    /// Those that a purge leaves alone.
    protected: HashSet<String>,
}

impl Resource for Roles {
    type Key = String;
    type Properties = Role;

    fn server(&self) -> Server {
        Server::by_hand("role", &self.address)
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Role>>> {
        Ok(self.select(Some(name))?.pop().map(|(_, role)| role))
    }

    fn create(&mut self, permit: &Permit, name: &String, wanted: Changes<Role>) -> Result<()> {
        self.write(permit, "CREATE", name, &wanted).map_err(explain)
    }

    fn update(
        &mut self,
        permit: &Permit,
        name: &String,
        _: &Stored<Role>,
        changes: Changes<Role>,
    ) -> Result<()> {
        self.write(permit, "ALTER", name, &changes).map_err(explain)
    }

    fn delete(&mut self, _: &Permit, name: &String, _: &Stored<Role>) -> Result<()> {
        let statement = format!("DROP ROLE IF EXISTS {}", escape_identifier(name));
        self.client.batch_execute(&statement).map_err(explain)
    }

    fn check_changes(&mut self, name: &String, _: &Changes<Role>) -> Result<()> {
        if name.is_empty() || name.len() > MAX_NAME_LENGTH {
            return Err(format!("a role's name has from 1 to {MAX_NAME_LENGTH} bytes").into());
        }
        Ok(())
    }

    fn check_password(
        &mut self,
        name: &String,
        _: &Stored<Role>,
        wanted: &Role,
    ) -> Result<PasswordCheck> {
        let query = "SELECT rolpassword FROM pg_authid WHERE rolname = $1";
        let stored: Option<String> = match self.client.query_one(query, &[name]) {
            Ok(row) => row.try_get(0)?,
            Err(error) if error.code() == Some(&SqlState::INSUFFICIENT_PRIVILEGE) => {
                return Ok(PasswordCheck::Unknown(
                    "only a superuser can read its hash".into(),
                ));
            }
            Err(error) => return Err(error.into()),
        };
        Ok(
            match (wanted.password.as_ref().map(Secret::expose), stored) {
                (Some(Clearable::Set(password)), Some(hash)) if scram::matches(password, &hash) => {
                    PasswordCheck::Works
                }
                (Some(Clearable::Cleared), None) => PasswordCheck::Works,
                _ => PasswordCheck::Differs,
            },
        )
    }
}

impl ResourceSet for Roles {
    fn list(&mut self) -> Result<Vec<(String, Stored<Role>)>> {
        self.select(None)
    }

    fn may_purge(&self, name: &String, _: &Stored<Role>) -> bool {
        !self.protected.contains(name)
    }
}

impl Roles {
    /// The role with this name, or else all of them.
    fn select(&mut self, only: Option<&String>) -> Result<Vec<(String, Stored<Role>)>> {
        let query = format!(
            "SELECT rolname::text, rolcanlogin, rolcreatedb, rolconnlimit,
                ARRAY(SELECT pg_get_userbyid(roleid)::text FROM pg_auth_members
                    WHERE member = pg_roles.oid AND {IS_MEMBERSHIP}) AS groups,
                rolsuper OR starts_with(rolname, 'pg_') OR rolname IN (current_user, session_user) AS is_protected
            FROM pg_roles WHERE $1::text IS NULL OR rolname = $1 ORDER BY rolname"
        );
        let mut roles = Vec::new();
        for row in self.client.query(&query, &[&only])? {
            let name: String = row.try_get("rolname")?;
            if row.try_get("is_protected")? {
                self.protected.insert(name.clone());
            }
            let groups: Vec<String> = row.try_get("groups")?;
            let role = Role {
                login: row.try_get("rolcanlogin")?,
                createdb: row.try_get("rolcreatedb")?,
                connection_limit: row.try_get("rolconnlimit")?,
                member_of: Some(groups.into_iter().collect()),
                password: None,
            };
            roles.push((name, role.into()));
        }
        Ok(roles)
    }

    /// `verb` is `CREATE` or `ALTER`. The server makes all of the changes, or none.
    fn write(
        &mut self,
        permit: &Permit,
        verb: &str,
        name: &str,
        changes: &Changes<Role>,
    ) -> Result<(), postgres::Error> {
        let role = escape_identifier(name);
        let clauses = clauses(permit, changes.values()).join(" ");

        let mut transaction = self.client.transaction()?;
        // Even an empty ALTER writes the role's row, and so clashes with a task on another machine.
        if verb == "CREATE" || !clauses.is_empty() {
            transaction.batch_execute(&format!("{verb} ROLE {role} {clauses}"))?;
        }
        for group in changes.added(|role| &role.member_of) {
            let mut statement = format!("GRANT {} TO {role}", escape_identifier(group));
            // A plain GRANT would leave a row that is no membership as it is.
            if !grantors(&mut transaction, group, name, "true")?.is_empty() {
                statement += " WITH INHERIT TRUE, SET TRUE";
            }
            transaction.batch_execute(&statement)?;
        }
        for group in changes.removed(|role| &role.member_of) {
            // From PostgreSQL 16 on, each grantor's grant is revoked by itself.
            for grantor in grantors(&mut transaction, group, name, IS_MEMBERSHIP)? {
                let (group, grantor) = (escape_identifier(group), escape_identifier(&grantor));
                transaction
                    .batch_execute(&format!("REVOKE {group} FROM {role} GRANTED BY {grantor}"))?;
            }
        }
        transaction.commit()
    }
}

/// Who has granted `group` to `member`, in a row that meets the SQL `condition`.
fn grantors(
    transaction: &mut Transaction<'_>,
    group: &str,
    member: &str,
    condition: &str,
) -> Result<Vec<String>, postgres::Error> {
    let query = format!(
        "SELECT pg_get_userbyid(grantor)::text FROM pg_auth_members
        WHERE roleid = to_regrole(quote_ident($1)) AND member = to_regrole(quote_ident($2)) AND {condition}"
    );
    let rows = transaction.query(&query, &[&group, &member])?;
    rows.iter().map(|row| row.try_get(0)).collect()
}

/// An error that the server has sent means that it has rolled back. A broken connection does not.
fn explain(error: postgres::Error) -> Error {
    match error.code() {
        // Another machine may have created the role in the meantime.
        Some(&SqlState::DUPLICATE_OBJECT | &SqlState::UNIQUE_VIOLATION) => {
            Error::from(error).conflict()
        }
        Some(_) => Error::from(error).refused(),
        None => error.into(),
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

#[cfg(test)]
mod tests {
    use ansible_module_core::declared::Many;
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
                Task::<Many<super::Role>>::new(json!({"dsn": dsn, "roles": roles, "purge": true}));
            assert!(task.watch(catalogue).assert_idempotent().changed());
        }
        assert!(catalogue().contains("shop") && !catalogue().contains("readers"));
    }
}
