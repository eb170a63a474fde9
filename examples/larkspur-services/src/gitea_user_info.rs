//! A module that returns the properties which another one manages.

use ansible_module_core::prelude::*;

use crate::gitea::{self, Account, Gitea};

/// List the users of a Gitea server.
///
/// Each has the properties that M(larkspur.services.gitea_user) sets.
#[derive(ModuleArgs)]
#[module(name = "gitea_user_info", group = "gitea", read_only, sandbox, examples = include_str!("gitea_user_info.yml"))]
pub struct GiteaUserInfo {
    #[arg(flatten)]
    gitea: Gitea,
}

#[derive(ModuleOutput)]
pub struct Users {
    /// Every user.
    users: Vec<User>,
}

#[derive(ModuleOutput)]
struct User {
    /// Name that the user signs in with.
    username: String,
    #[output(flatten)]
    account: Account,
}

impl Module for GiteaUserInfo {
    type Output = Users;

    fn run(self, _: &mut Context) -> Result<Users> {
        let client = self.gitea.admin_client()?;
        let teams = gitea::teams(&client)?;
        let mut users = Vec::new();
        for user in gitea::list(&client, "admin/users")? {
            users.push(User {
                username: gitea::text(&user, "login")?.to_owned(),
                account: gitea::account(&user, &teams)?.into_properties(),
            });
        }
        Ok(Users { users })
    }
}
