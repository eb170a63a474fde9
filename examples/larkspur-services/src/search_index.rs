//! A resource whose server carries out each write later, as a job, and that may have to be replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ansible_module_core::http::{Client, Response, UrlOptions, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Changes, Policy, Properties, Resource, Server, State, Stored};

/// Manage a Meilisearch index.
///
/// A property that the task leaves out stays as it is. The task ends when Meilisearch has carried the change out.
#[derive(ModuleArgs)]
#[module(name = "search_index", check_mode, sandbox, examples = include_str!("search_index.yml"))]
pub struct SearchIndex {
    /// Address of the Meilisearch server.
    #[arg(env = "MEILI_URL")]
    url: String,
    /// Key that may manage indexes and their settings, and read tasks. A server without a master key needs none.
    #[arg(env = "MEILI_API_KEY")]
    api_key: Option<Secret<String>>,
    /// Name of the index.
    name: String,
    /// Whether the index should exist.
    #[arg(default = State::Present)]
    state: State,
    #[arg(flatten)]
    index: Index,
    /// Whether to delete the index and create it again if it has another `primary_key`.
    ///
    /// That deletes its documents, and resets every setting but the synonyms.
    #[arg(default = false)]
    recreate: bool,
    /// How long to wait for each of Meilisearch's tasks.
    #[arg(default = "5m")]
    wait_timeout: Duration,
    #[arg(flatten)]
    http: UrlOptions,
}

#[derive(ModuleArgs, Properties)]
pub struct Index {
    /// Field that identifies a document.
    #[property(server_name = "primaryKey", fixed_once_set)]
    primary_key: Option<String>,
    /// Each word, with the words that a search for it also finds.
    #[property(exact)]
    synonyms: Option<BTreeMap<String, BTreeSet<String>>>,
}

impl Module for SearchIndex {
    type Output = Option<Index>;

    fn run(self, ctx: &mut Context) -> Result<Option<Index>> {
        let mut client = Client::new(&self.http)?.base_url(&self.url);
        if let Some(key) = &self.api_key {
            client = client.bearer(key.expose());
        }
        let mut indexes = Indexes {
            client,
            url: self.url,
            timeout: self.wait_timeout,
        };
        let policy = Policy::new().recreate(self.recreate);
        let outcome = ctx.reconcile(&mut indexes, &self.name, self.state, &self.index, policy)?;
        Ok(outcome.into_properties())
    }
}

struct Indexes {
    client: Client,
    url: String,
    timeout: Duration,
}

impl Resource for Indexes {
    type Key = String;
    type Properties = Index;

    fn server(&self) -> Server {
        Server::by_hand("index", &self.url)
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Index>>> {
        let request = self.client.get(path(&["indexes", name])?);
        let Some(response) = request
            .missing_when(404, "index_not_found")
            .send_optional()?
        else {
            return Ok(None);
        };
        let synonyms = self.client.get(synonyms_path(name)?).send()?.json()?;
        let object: Dict = response.json()?.deserialize()?;
        Ok(Some(Stored::from_server(
            &object.with("synonyms", synonyms).into(),
        )?))
    }

    fn create(&mut self, permit: &Permit, name: &String, wanted: Changes<Index>) -> Result<()> {
        let Index {
            primary_key,
            synonyms,
        } = wanted.values();
        let primary_key = primary_key.as_ref().filter(|key| !key.is_empty());
        let body = Dict::new()
            .with("uid", name)
            .with("primaryKey", primary_key);
        self.finish(
            permit,
            self.client.post("indexes").json(&body).send(permit)?,
        )?;
        self.set_synonyms(permit, name, synonyms.as_ref())
    }

    fn update(
        &mut self,
        permit: &Permit,
        name: &String,
        _: &Stored<Index>,
        changes: Changes<Index>,
    ) -> Result<()> {
        let Index {
            primary_key,
            synonyms,
        } = changes.values();
        if let Some(key) = primary_key {
            let body = Dict::new().with("primaryKey", key);
            self.finish(
                permit,
                self.client
                    .patch(path(&["indexes", name])?)
                    .json(&body)
                    .send(permit)?,
            )?;
        }
        self.set_synonyms(permit, name, synonyms.as_ref())
    }

    fn delete(&mut self, permit: &Permit, name: &String, _: &Stored<Index>) -> Result<()> {
        self.finish(
            permit,
            self.client.delete(path(&["indexes", name])?).send(permit)?,
        )
    }
}

fn synonyms_path(name: &str) -> Result<String> {
    path(&["indexes", name, "settings", "synonyms"])
}

impl Indexes {
    fn set_synonyms(
        &self,
        permit: &Permit,
        name: &str,
        synonyms: Option<&BTreeMap<String, BTreeSet<String>>>,
    ) -> Result<()> {
        if let Some(synonyms) = synonyms {
            self.finish(
                permit,
                self.client
                    .put(synonyms_path(name)?)
                    .json(synonyms)
                    .send(permit)?,
            )?;
        }
        Ok(())
    }

    /// Waits for the task that a write was answered with.
    fn finish(&self, permit: &Permit, accepted: Response) -> Result<()> {
        let id = accepted.json()?["taskUid"]
            .as_u64()
            .context("Meilisearch named no task")?;
        let mut task = Value::Null;
        permit
            .wait_until(format!("task {id}"), self.timeout, || {
                task = self.client.get(format!("tasks/{id}")).send()?.json()?;
                Ok(!matches!(
                    task["status"].as_str(),
                    Some("enqueued" | "processing")
                ))
            })
            .map_err(|error| error.with_field("task_status", task["status"].clone()))?;

        if "succeeded" == task["status"] {
            return Ok(());
        }
        let reason = task["error"]["message"]
            .as_str()
            .unwrap_or("it was cancelled");
        Err(Error::msg(format!("task {id} failed: {reason}")).refused())
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    use super::*;

    #[test]
    #[ignore = "needs a Meilisearch server at MEILI_URL, with its key in MEILI_API_KEY"]
    fn creates_replaces_and_deletes_once() {
        let [url, key] = ["MEILI_URL", "MEILI_API_KEY"].map(|name| std::env::var(name).unwrap());
        let client = Client::new(&UrlOptions::new().use_proxy(false))
            .unwrap()
            .base_url(&url)
            .bearer(&key);
        let count_of_writes =
            || client.get("tasks").send().unwrap().json().unwrap()["total"].clone();
        for options in [
            json!({"primary_key": "id", "synonyms": {"sofa": ["couch"]}}),
            json!({"primary_key": "sku", "recreate": true}),
            json!({"state": "absent"}),
        ] {
            let options: Dict = options.deserialize().unwrap();
            let task =
                Task::<SearchIndex>::new(options.with("name", "tested").with("use_proxy", false))
                    .env("MEILI_URL", &url)
                    .env("MEILI_API_KEY", &key);
            assert!(task.watch(count_of_writes).assert_idempotent().changed());
        }
    }
}
