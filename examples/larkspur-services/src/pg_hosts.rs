//! An inventory from the rows of an SQL query.

use std::collections::HashSet;

use ansible_module_core::controller::{Controller, Inventory, InventoryData, LookupContext};
use ansible_module_core::prelude::*;
use postgres::{Column, Transaction};

use crate::postgres::Database;

/// Take hosts from a PostgreSQL query.
///
/// Each row is a host. The column `name` has its name, and the other columns are its variables.
///
/// A value arrives in PostgreSQL's JSON form. Numbers, booleans, nulls, arrays and JSON keep their
/// types, and the rest, such as dates and addresses, become strings.
#[derive(ModuleArgs)]
#[module(name = "pg_hosts", examples = include_str!("pg_hosts.yml"))]
pub struct PgHosts {
    #[arg(flatten)]
    database: Database,
    /// One `SELECT`, which runs in a read-only transaction.
    query: String,
}

impl Inventory for PgHosts {
    fn run(self, _: &mut LookupContext, _: &Controller) -> Result<InventoryData> {
        let mut client = self.database.connect()?;
        let mut transaction = client.build_transaction().read_only(true).start()?;
        let rows = select(&mut transaction, &self.query).context("the query failed")?;

        let mut inventory = InventoryData::new();
        let mut seen = HashSet::new();
        for mut row in rows {
            let name = match row.remove("name") {
                Some(Value::String(name)) => name,
                Some(Value::Null) | None => return Err(Error::msg("a row's `name` is null")),
                Some(_) => return Err(Error::msg("`name` is not text; write `name::text`")),
            };
            inventory.add_host(&name, row);
            if let Some(repeated) = seen.replace(name) {
                return Err(Error::msg(format!("two rows have the name {repeated:?}")));
            }
        }
        Ok(inventory)
    }
}

/// The query's rows. The server converts them to JSON, since only it knows every type.
fn select(transaction: &mut Transaction<'_>, query: &str) -> Result<Vec<Dict>> {
    validate_columns(transaction.prepare(query)?.columns())?;

    let query = query.trim_end().trim_end_matches(';');
    // The line break ends a comment on the query's last line.
    let as_json = format!("SELECT row_to_json(found.*)::text FROM ({query}\n) AS found");
    let mut rows = Vec::new();
    for row in transaction.query(&as_json, &[])? {
        let Value::Dict(columns) = row.try_get::<_, &str>(0)?.parse()? else {
            return Err(Error::msg("a row is not a JSON object"));
        };
        rows.push(columns);
    }
    Ok(rows)
}

fn validate_columns(columns: &[Column]) -> Result<()> {
    let mut names = HashSet::new();
    for column in columns {
        let name = column.name();
        if !names.insert(name) {
            return Err(Error::msg(format!("it has two columns called `{name}`")));
        }
    }
    if !names.contains("name") {
        return Err(Error::msg("it has no column `name`"));
    }
    Ok(())
}
