//! A module that manages something through an HTTP API.

use ansible_module_core::http::{Client, UrlOptions, path};
use ansible_module_core::prelude::*;

/// Deploy a release of an application.
///
/// Reads the live version from the release service and deploys only if it differs from `version`.
#[derive(ModuleArgs)]
#[module(name = "app_release", check_mode, sandbox, examples = include_str!("app_release.yml"))]
pub struct AppRelease {
    /// Application to manage.
    #[arg(alias = "name")]
    app: String,

    /// Whether the application should be deployed.
    #[arg(default = "present")]
    state: State,
    /// Address of the release service.
    #[arg(default = "http://127.0.0.1:8750", env = "RELEASE_URL")]
    url: String,
    /// Token for the release service.
    #[arg(env = "RELEASE_TOKEN")]
    token: Secret<String>,
    #[arg(flatten)]
    connection: UrlOptions,
}

#[derive(Choices)]
enum State {
    /// Deploy it.
    Present {
        /// Version that should be live.
        version: String,
    },
    /// Take it down.
    Absent,
}

#[derive(ModuleOutput)]
pub struct Release {
    /// Version that is live after the task.
    #[output(sample = "1.4.2")]
    version: Option<String>,
}

impl Module for AppRelease {
    type Output = Release;

    fn run(self, ctx: &mut Context) -> Result<Release> {
        let wanted = match self.state {
            State::Present { version } => Some(version),
            State::Absent => None,
        };

        let client = Client::new(&self.connection)?
            .base_url(&self.url)
            .bearer(self.token.expose());
        let url = path(&["apps", &self.app])?;
        let live = live_version(&client, &url)?;

        ctx.converge(&live, &wanted, |permit| match &wanted {
            Some(version) => {
                let release = Dict::new().with("version", version);
                client.put(&url).json(&release).send(permit)
            }
            None => client.delete(&url).send(permit),
        })?;
        Ok(Release { version: wanted })
    }
}

/// The version that is deployed, if any is.
fn live_version(client: &Client, url: &str) -> Result<Option<String>> {
    let Some(response) = client.get(url).send_optional()? else {
        return Ok(None);
    };
    let release = response.json()?;
    let version = release["version"]
        .as_str()
        .context("the service names no version")?;
    Ok(Some(version.to_owned()))
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};
    use release_server::Server;

    use super::AppRelease;

    #[test]
    fn deploys_and_removes_once() {
        let server = Server::start(0, "s3cr3t-token").unwrap();
        for args in [
            json!({"app": "shop/eu", "version": "1.10"}),
            json!({"name": "shop/eu", "state": "absent"}),
        ] {
            let task = Task::<AppRelease>::new(args)
                .env("RELEASE_URL", &server.url())
                .env("RELEASE_TOKEN", "s3cr3t-token");
            assert!(task.watch(|| server.writes()).assert_idempotent().changed());
        }
        assert_eq!(server.writes(), 2);
    }

    #[test]
    fn a_rejected_token_stays_masked() {
        let server = Server::start(0, "s3cr3t-token").unwrap();
        let result = Task::<AppRelease>::new(
            json!({"app": "shop", "version": "1", "url": server.url(), "token": "wrong-token"}),
        )
        .run();
        assert!(
            result
                .msg()
                .ends_with(r#"401 Unauthorized: {"error":"refused: Bearer ********"}"#),
            "{result}"
        );
    }

    #[test]
    fn a_null_version_does_not_undeploy() {
        let result = Task::<AppRelease>::new(
            json!({"app": "shop", "version": null, "token": "s3cr3t-token"}),
        )
        .run();
        assert_eq!(
            result.msg(),
            "state is present but all of the following are missing: version"
        );
    }
}
