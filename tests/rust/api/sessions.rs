//! One login for many tasks, and cookies.

use std::time::Duration;

use ansible_module_core::http::{Client, SendAs};
use ansible_module_core::prelude::*;
use ansible_module_core::session::{Login, Session};
use ansible_module_core::testing::{Task, json};
use mockito::{Matcher, Mock, Server};

/// Ask for paths, and return the last answer.
#[derive(ModuleArgs)]
#[module(name = "ask", check_mode, sandbox)]
struct Ask {
    /// Address.
    url: String,
    /// Password.
    #[arg(default = "right-word")]
    password: Secret<String>,
    /// Paths.
    #[arg(default = ["data"])]
    paths: Vec<String>,
    /// Whether the session is cookies.
    #[arg(default = false)]
    cookies: bool,
    /// How long a session lasts.
    #[arg(default = 0)]
    lifetime: Duration,
    /// Whether to go on after an error.
    #[arg(default = false)]
    insist: bool,
    /// Whether to write, and not to read.
    #[arg(default = false)]
    write: bool,
}

#[derive(ModuleOutput)]
struct Answer {
    /// The body.
    body: String,
}

#[derive(Hash)]
struct Form {
    client: Client,
    password: Secret<String>,
    cookies: bool,
    lifetime: Duration,
}

impl Login for Form {
    fn log_in(&self) -> Result<Session> {
        let request = self
            .client
            .post("login")
            .body(self.password.expose().as_str());
        let response = request.read_only().send()?;
        let token = if self.cookies {
            self.client.take_cookies()?
        } else {
            response.text().into_owned()
        };
        Ok(Session::new(token).expires_in(self.lifetime))
    }

    fn log_out(&self, token: &str) -> Result<()> {
        self.client.post("logout").body(token).read_only().send()?;
        Ok(())
    }
}

impl Ask {
    fn ask(&self, ctx: &mut Context, path: &str) -> Result<String> {
        let form = Form {
            client: crate::client(&self.url).keep_cookies(),
            password: self.password.clone(),
            cookies: self.cookies,
            lifetime: self.lifetime,
        };
        let session = ctx.session(form)?;
        let send_as = if self.cookies {
            SendAs::Cookies
        } else {
            SendAs::Bearer
        };
        let client = crate::client(&self.url).session(&session, send_as);
        assert_ne!(path, "panic", "with {}", session.token()?.expose());
        if self.write {
            ctx.change("write", |permit| client.put(path).body("text").send(permit))?;
            return Ok(String::new());
        }
        Ok(client.get(path).send()?.text().into_owned())
    }
}

impl Module for Ask {
    type Output = Answer;

    fn run(self, ctx: &mut Context) -> Result<Answer> {
        let mut body = String::new();
        for path in &self.paths {
            match self.ask(ctx, path) {
                Ok(text) => body = text,
                Err(error) if self.insist => body = error.to_string(),
                Err(error) => return Err(error),
            }
            ctx.set_fact("last", &body);
            ctx.debug(&body);
        }
        Ok(Answer { body })
    }
}

fn task(server: &Server, options: Value) -> Task<'static, Ask> {
    let options: Dict = options.deserialize().unwrap();
    Task::new(options.with("url", server.url()))
}

/// Each login gets the next token, from `token-number-1` on.
fn logins(server: &mut Server, count: usize) -> Mock {
    let counter = std::sync::atomic::AtomicUsize::new(1);
    let next = move |_: &_| {
        format!(
            "token-number-{}",
            counter.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
        )
        .into()
    };
    server
        .mock("POST", "/login")
        .match_body("right-word")
        .with_body_from_request(next)
        .expect(count)
        .create()
}

fn answers(server: &mut Server, method: &str, token: u8, status: usize) -> Mock {
    let bearer = format!("Bearer token-number-{token}");
    server
        .mock(method, "/data")
        .match_header("Authorization", bearer.as_str())
        .with_status(status)
        .with_body("data")
        .create()
}

fn logouts(server: &mut Server, count: usize) -> Mock {
    server.mock("POST", "/logout").expect(count).create()
}

#[test]
fn the_tasks_of_a_run_share_one_login_and_no_other_password_gets_it() {
    let mut server = Server::new();
    let mocks = [logins(&mut server, 1), logouts(&mut server, 0)];
    answers(&mut server, "GET", 1, 200);
    let write = server.mock("POST", "/data").create();
    let first = task(&server, json!({"paths": ["data", "data"]})).watch(move || write.matched());
    assert_eq!("data", first.assert_idempotent()["body"]);
    assert_eq!(
        "data",
        task(&server, json!({})).in_run_of(&first).run()["body"]
    );

    let refusal = server
        .mock("POST", "/login")
        .match_body("wrong-word")
        .with_status(401)
        .expect(1)
        .create();
    let wrong =
        json!({"password": "wrong-word", "paths": ["data", "data", "data"], "insist": true});
    let result = task(&server, wrong).in_run_of(&first).run();
    assert!(
        result["body"]
            .as_str()
            .unwrap()
            .starts_with("cannot log in: POST"),
        "{result}"
    );
    refusal.assert();
    mocks.iter().for_each(Mock::assert);
}

#[test]
fn a_rejected_session_is_replaced_and_the_write_repeated() {
    let mut server = Server::new();
    let mocks = [
        logins(&mut server, 2),
        answers(&mut server, "PUT", 1, 401),
        answers(&mut server, "PUT", 2, 200),
    ];
    answers(&mut server, "GET", 1, 200);
    let first = task(&server, json!({}));
    first.run();
    let result = task(&server, json!({"write": true}))
        .in_run_of(&first)
        .run();
    assert!(!result.failed() && result.warnings().is_empty(), "{result}");

    let with_the_new_one = answers(&mut server, "GET", 2, 200);
    first.run();
    with_the_new_one.assert();
    mocks.iter().for_each(Mock::assert);
}

#[test]
fn a_task_logs_in_again_only_once_and_not_for_a_token_that_never_worked() {
    let mut server = Server::new();
    let (login, logout) = (logins(&mut server, 2), logouts(&mut server, 1));
    server.mock("GET", "/forbidden").with_status(401).create();
    answers(&mut server, "GET", 2, 200);
    let fresh = task(&server, json!({"paths": ["forbidden"]}));
    assert_eq!(fresh.run()["status"], json!(401));

    let paths = ["forbidden", "data", "forbidden", "forbidden"];
    task(&server, json!({"paths": paths, "insist": true}))
        .in_run_of(&fresh)
        .run();
    login.assert();
    logout.assert();
}

#[test]
fn an_expired_session_is_not_used() {
    let mut server = Server::new();
    let login = logins(&mut server, 1);
    server.mock("GET", "/data").create();
    let write = server.mock("POST", "/data").create();
    task(&server, json!({"lifetime": "1h"}))
        .watch(move || write.matched())
        .assert_idempotent();
    login.assert();
    login.remove();

    let login = logins(&mut server, 0).expect_at_least(2);
    let brief = task(&server, json!({"lifetime": "1ns"}));
    assert!(!brief.run().failed());
    login.assert();
}

#[test]
fn a_session_that_cannot_be_kept_ends_with_its_task_however_that_ends() {
    let mut server = Server::new();
    let mocks = [logins(&mut server, 3), logouts(&mut server, 3)];
    server.mock("GET", "/data").create();
    for path in ["data", "missing", "panic"] {
        let result = task(&server, json!({"paths": [path]}))
            .without_kept_sessions()
            .check();
        assert_eq!(result.failed(), path != "data");
        assert!(!result.to_string().contains("token-number"), "{result}");
    }
    mocks.iter().for_each(Mock::assert);

    mocks[1].remove();
    let result = task(&server, json!({})).without_kept_sessions().run();
    assert!(
        !result.failed() && result.warnings()[0].starts_with("The session may stay open: POST"),
        "{result}"
    );
}

#[test]
fn not_even_a_controller_that_masks_is_given_the_token() {
    let mut server = Server::new();
    logins(&mut server, 1);
    server
        .mock("GET", "/data")
        .with_body("you are token-number-1")
        .create();
    server
        .mock("GET", "/error")
        .with_status(500)
        .with_body("bad token-number-1")
        .create();
    for paths in [json!(["data"]), json!(["data", "error"])] {
        let task = task(
            &server,
            json!({"paths": paths, "_ansible_version": "2.22.0", "_ansible_verbosity": 4}),
        );
        let result = task.run();
        assert_eq!(
            "you are ********",
            result.registered("ansible_facts")["last"]
        );
        assert!(!result.to_string().contains("token-number-1"), "{result}");
        server
            .mock("POST", "/login")
            .with_body("token-number-1")
            .create();
    }
}

#[test]
fn the_session_goes_to_no_other_server() {
    let (mut server, mut other) = (Server::new(), Server::new());
    let login = logins(&mut server, 1);
    answers(&mut server, "GET", 1, 200);
    server
        .mock("GET", "/away")
        .with_status(302)
        .with_header("Location", &other.url())
        .create();
    let bare = other
        .mock("GET", "/")
        .match_header("Authorization", Matcher::Missing)
        .with_status(401)
        .expect(2)
        .create();
    let paths = json!(["data", "away", other.url()]);
    let result = task(&server, json!({"paths": paths, "insist": true})).run();
    assert!(result["body"].as_str().unwrap().contains("401"), "{result}");
    bare.assert();
    login.assert();
}

#[test]
fn cookies_can_be_the_session_and_follow_the_servers_changes() {
    let mut server = Server::new();
    let login = server
        .mock("POST", "/login")
        .with_status(303)
        .with_header("Location", "/home");
    let login = login
        .with_header("Set-Cookie", "id=first-cookie; HttpOnly")
        .with_header("Set-Cookie", "lang=en")
        .expect(1)
        .create();
    server.mock("GET", "/home").create();
    let first = server
        .mock("GET", "/data")
        .match_header("Cookie", "id=first-cookie; lang=en");
    let first = first
        .with_header("Set-Cookie", "id=second-cookie; Path=/")
        .with_header("Set-Cookie", "lang=; Max-Age=0")
        .with_body("open first-cookie")
        .create();
    let second = server
        .mock("GET", "/data")
        .match_header("Cookie", "id=second-cookie")
        .create();

    let task = task(&server, json!({"cookies": true}));
    assert_eq!("open ********", task.run()["body"]);
    assert!(!task.run().failed());
    [login, first, second].iter().for_each(Mock::assert);
}

#[test]
fn a_client_keeps_cookies_only_if_told_to_and_only_for_their_server() {
    let (mut server, mut other) = (Server::new(), Server::new());
    server
        .mock("GET", "/set")
        .with_header("Set-Cookie", "id=7")
        .create();
    let mocks = [
        server
            .mock("GET", "/get")
            .match_header("Cookie", "id=7")
            .expect(1)
            .create(),
        server
            .mock("GET", "/get")
            .match_header("Cookie", Matcher::Missing)
            .expect(1)
            .create(),
        other
            .mock("GET", "/get")
            .match_header("Cookie", Matcher::Missing)
            .expect(2)
            .create(),
    ];
    for client in [
        crate::client(&server.url()),
        crate::client(&server.url()).keep_cookies(),
    ] {
        assert!(client.take_cookies().is_err());
        for address in ["set", "get", &format!("{}/get", other.url())] {
            client.get(address).send().unwrap();
        }
    }
    mocks.iter().for_each(Mock::assert);
}

#[test]
fn only_one_servers_cookies_become_a_session() {
    let (mut server, mut provider) = (Server::new(), Server::new());
    server
        .mock("GET", "/")
        .with_header("Set-Cookie", "id=7")
        .create();
    provider
        .mock("GET", "/")
        .with_header("Set-Cookie", "sso=8")
        .create();
    let taken = |client: Client| {
        let client = client.keep_cookies();
        for url in [provider.url(), server.url()] {
            client.get(url).send().unwrap();
        }
        client.take_cookies()
    };
    assert_eq!(taken(crate::client(&server.url())).unwrap(), "id=7");
    let error = taken(Client::new(&Default::default()).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with("several servers"));
}
