//! One login to Vault for all tasks of a run.

use std::time::Duration;

use ansible_module_core::http::{Client, SendAs, UrlOptions, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::PasswordCheck;
use ansible_module_core::session::{Login, Session};

const TOKEN_HEADER: &str = "X-Vault-Token";

#[derive(ModuleArgs)]
pub struct Vault {
    /// Address of the Vault server.
    #[arg(env = "VAULT_ADDR")]
    pub url: String,
    /// User to log in as, with the method `userpass`.
    login_user: String,
    /// That user's password.
    login_password: Secret<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

impl Vault {
    /// A client that is logged in, and that logs in again if its token has been revoked.
    pub fn client(&self, ctx: &mut Context) -> Result<Client> {
        let login = self.login_as(&self.login_user, &self.login_password)?;
        let session = ctx.session(login)?;
        Ok(self
            .anonymous_client()?
            .session(&session, SendAs::Header(TOKEN_HEADER))
            .log_in_again_on([403]))
    }

    /// A client, and the policies that a purge must spare: the built-in ones, and those of its own token.
    pub fn client_with_policies(&self, ctx: &mut Context) -> Result<(Client, Vec<String>)> {
        let client = self.client(ctx)?;
        let token = client.get("auth/token/lookup-self").send()?.json()?;
        let mut names = Vec::from(["root", "default", "default-ceiling"].map(String::from));
        for source in ["policies", "identity_policies"] {
            let more: Option<Vec<String>> = token["data"][source].deserialize()?;
            names.extend(more.unwrap_or_default());
        }
        Ok((client, names))
    }

    pub fn login_as(&self, user: &str, password: &Secret<String>) -> Result<Userpass> {
        Ok(Userpass {
            client: self.anonymous_client()?,
            path: path(&["auth", "userpass", "login", user])?,
            password: password.clone(),
        })
    }

    fn anonymous_client(&self) -> Result<Client> {
        let api = format!("{}/v1", self.url.trim_end_matches('/'));
        Ok(Client::new(&self.http)?.base_url(api))
    }
}

#[derive(Hash)]
pub struct Userpass {
    client: Client,
    path: String,
    password: Secret<String>,
}

impl Userpass {
    /// Whether the password is right. The token that shows it is revoked at once.
    pub fn check(&self) -> Result<PasswordCheck> {
        let error = match self.token() {
            Ok((token, _)) => {
                self.log_out(&token)?;
                return Ok(PasswordCheck::Works);
            }
            Err(error) => error,
        };
        match error.field("status") {
            Some(Value::Int(400)) => Ok(PasswordCheck::Differs),
            // Vault does not say which of the two it is.
            Some(Value::Int(403)) => Ok(PasswordCheck::Unknown(
                "the user is locked out, or token_bound_cidrs forbids a login from here".into(),
            )),
            _ => Err(error),
        }
    }

    /// A new token, and how long it lasts.
    fn token(&self) -> Result<(String, Duration)> {
        let body = Dict::new().with("password", self.password.expose());
        let answer = self
            .client
            .post(&self.path)
            .json(&body)
            .read_only()
            .send()?
            .json()?;
        let token = answer["auth"]["client_token"]
            .as_str()
            .context("Vault sent no token")?;
        let lease = answer["auth"]["lease_duration"].as_u64().unwrap_or(0);
        Ok((token.to_owned(), Duration::from_secs(lease)))
    }
}

impl Login for Userpass {
    fn log_in(&self) -> Result<Session> {
        let (token, lease) = self.token()?;
        Ok(Session::new(token).expires_in(lease))
    }

    fn log_out(&self, token: &str) -> Result<()> {
        // Vault stores no batch token, and so has none to revoke.
        if token.starts_with("hvb.") || token.starts_with("b.") {
            return Ok(());
        }
        let request = self
            .client
            .post("auth/token/revoke-self")
            .header(TOKEN_HEADER, token);
        // A token that is dead, or may not revoke itself, gets 403.
        request.allow_statuses([403]).read_only().send()?;
        Ok(())
    }
}
