//! Commands, files and HTTP.

use std::path::PathBuf;
use std::time::Duration;

use ansible_module_core::command::{Command, Output, find_program};
use ansible_module_core::files::{self, Directory, File, FileOptions, Link, Outcome};
use ansible_module_core::http::{self, Client, Reads, Request, Response, UrlOptions, Writes};
use ansible_module_core::prelude::*;
use ansible_module_core::{ControllerFile, ControllerTemplate};

/// Run a script.
#[derive(ModuleArgs)]
#[module(name = "shell", read_only)]
pub struct Shell {
    /// Script.
    script: String,
}

#[derive(ModuleOutput)]
pub struct Ran {
    /// Exit code.
    rc: i32,
    /// Output.
    stdout: String,
    /// Errors.
    stderr: String,
}

impl Module for Shell {
    type Output = Ran;

    fn run(self, _: &mut Context) -> Result<Ran> {
        let command = Command::new(find_program("sh")?)
            .arg("-c")
            .args([&self.script])
            .env("GREETING", "hello")
            .env_remove("HOME")
            .current_dir("/")
            .stdin("input")
            .timeout(Duration::from_secs(60))
            .allow_exit_codes([3]);
        let output: Output = command.clone().query()?;
        assert_eq!(output.stdout_bytes(), output.stdout().as_bytes());
        Ok(Ran {
            rc: output.rc(),
            stdout: output.stdout().into_owned(),
            stderr: output.stderr().into_owned(),
        })
    }
}

/// Fill a directory.
#[derive(ModuleArgs)]
#[module(name = "files", check_mode)]
pub struct Files {
    /// Directory.
    pub folder: PathBuf,
    /// A file.
    pub src: Option<ControllerFile>,
    /// A template.
    pub template: Option<ControllerTemplate>,
    #[arg(flatten)]
    pub file: FileOptions,
}

impl Module for Files {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let content = match (&self.src, &self.template) {
            (Some(file), _) => file.content().to_vec(),
            (_, Some(template)) => template.content().to_vec(),
            _ => b"text\n".to_vec(),
        };
        Directory::new(self.folder.join("private"))
            .options(&FileOptions::new().mode(0o700))
            .ensure(ctx)?;
        let outcome: Outcome = File::new(self.folder.join("a/b"))
            .content(content)
            .options(&self.file.default_mode("0640"))
            .backup(true)
            .validate("test -s %s")
            .create_parents(true)
            .ensure(ctx)?;
        assert!(outcome.changed() || outcome.backup().is_none());
        Link::new(self.folder.join("link"), "a/b").ensure(ctx)?;
        files::remove_tree(ctx, self.folder.join("old"))?;
        if files::read(self.folder.join("stale"))?.is_some() {
            files::remove(ctx, self.folder.join("stale"))?;
            ctx.change("sync", |permit| Command::new("true").run(permit))?;
        }
        Ok(())
    }
}

/// Set a motto.
#[derive(ModuleArgs)]
#[module(name = "motto", check_mode)]
pub struct Motto {
    /// Address.
    url: String,
    /// Motto.
    motto: String,
    /// Token.
    token: Secret<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

impl Module for Motto {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let client = Client::new(&self.http)?
            .header("Accept", "application/json")
            .bearer(self.token.expose());
        let url = format!("{}/{}", self.url, http::encode("a b"));
        let read: Request<'_, Reads> = client.get(&url).query("x", "1&2").allow_statuses([404]);
        let response: Response = read.send()?;
        assert_eq!(response.text().as_bytes(), response.bytes());
        assert_eq!(response.status(), 200);
        assert_eq!(response.header("X-Served"), Some("yes"));
        let current = response.json()?;
        ctx.converge(&current["motto"].as_str(), &Some(&self.motto), |permit| {
            let write: Request<'_, Writes> = client.put(&url).header("If-Match", "*");
            write
                .json(&Dict::new().with("motto", &self.motto))
                .send(permit)
        })?;
        Ok(())
    }
}

/// The calls that the tests have no server for.
pub fn other_methods(permit: &Permit, url: &str) -> Result<()> {
    let client = Client::new(&UrlOptions::default().clone())?;
    client.head(url).send()?;
    client.post(url).body("query").read_only().send()?;
    client.patch(url).body(vec![1, 2]).send(permit)?;
    client.delete(url).send(permit)?;
    Ok(())
}
