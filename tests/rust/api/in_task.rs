//! Running a closure as a module, for a test that needs a context or a permit.

use std::cell::RefCell;

use ansible_module_core::http::{Client, Request, Response, SendAs, Writes};
use ansible_module_core::prelude::*;
use ansible_module_core::session::{Login, Session};
use ansible_module_core::testing::{Task, TaskResult, json};

type Work = Box<dyn FnOnce(&mut Context) -> Result<()>>;

thread_local! {
    static WORK: RefCell<Option<Work>> = const { RefCell::new(None) };
}

/// Do what the test says.
#[derive(ModuleArgs)]
#[module(name = "work")]
struct DoWork;

impl Module for DoWork {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        WORK.take().unwrap()(ctx)
    }
}

/// Runs it as with `-vvv`.
pub fn run(work: impl FnOnce(&mut Context) -> Result<()> + 'static) -> TaskResult {
    WORK.set(Some(Box::new(work)));
    Task::<DoWork>::new(json!({"_ansible_verbosity": 3})).run()
}

#[track_caller]
pub fn succeeds(work: impl FnOnce(&mut Context) -> Result<()> + 'static) -> TaskResult {
    let result = run(work);
    assert!(!result.failed(), "{result}");
    result
}

/// Gives the message.
#[track_caller]
pub fn fails(work: impl FnOnce(&mut Context) -> Result<()> + 'static) -> String {
    let result = run(work);
    assert!(result.failed(), "{result}");
    result["msg"].as_str().unwrap().to_owned()
}

pub fn write(ctx: &mut Context, request: Request<'_, Writes>) -> Result<Response> {
    let change = ctx.change("write", |permit| request.send(permit))?;
    Ok(change.applied().unwrap())
}

/// The session comes from `POST /session`: the body, or else the cookies.
#[derive(Hash)]
pub struct Post {
    pub client: Client,
    pub in_cookies: bool,
}

impl Login for Post {
    fn log_in(&self) -> Result<Session> {
        let response = self.client.post("session").read_only().send()?;
        if self.in_cookies {
            return Ok(Session::new(self.client.take_cookies()?));
        }
        Ok(Session::new(response.text()))
    }
}

pub fn logged_in(ctx: &mut Context, url: &str, send_as: SendAs) -> Result<Client> {
    let session = ctx.session(Post {
        client: crate::client(url).keep_cookies(),
        in_cookies: send_as == SendAs::Cookies,
    })?;
    Ok(crate::client(url).session(&session, send_as))
}
