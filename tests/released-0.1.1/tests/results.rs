//! What the plugins gave under 0.1.1.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread::JoinHandle;

use ansible_module_core::testing::{Task, TaskResult, TestController, json};
use ansible_module_core::{Dict, Value, documentation, package};
use pinned::api::{Fetch, Listing};
use pinned::enums::Banner;
use pinned::on_controller::Machines;
use pinned::resources::{AccountInfo, AccountModule};
use pinned::results::{Careless, Survey};

fn account(folder: &Path, options: Value) -> Task<'static, AccountModule> {
    let options: Dict = options.as_dict().unwrap().clone();
    Task::new(options.with("path", folder.join("account"))).watch_dir(folder)
}

fn request(folder: &Path) -> Value {
    std::fs::read_to_string(folder.join("account.request")).unwrap().parse().unwrap()
}

#[test]
fn a_resource_through_its_life() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(account(folder, json!({"admin": true})).run().msg().ends_with("missing required arguments for creation: email"));

    let created = account(folder, json!({
        "email": "a@x", "admin": false, "region": "north", "tier": "gold", "expiry": 5, "teams": ["b", "a"],
        "domains": ["x.test."], "routes": [{"port": 1, "remark": "first"}], "labels": {"x": "1", "y": "2"},
        "extra": {"a": {"b": 1, "c": 2}}, "quota": {"soft": "1K", "hard": "2K"}, "listen": "::1",
        "weights": {"a": 0.5}, "api_key": "first-key", "password": "first-word",
    })).assert_idempotent();
    assert_eq!(created["diff"]["before"], json!({"state": "absent"}));
    assert_eq!(created["quota"], json!({"soft": 1024, "hard": 2048}));
    assert!(created["api_key"].is_null() && created["password"].is_null());

    let same = json!({"email": "A@X", "teams": ["a", "b"], "domains": ["x.test"], "routes": [{"port": 1}], "password": "first-word"});
    assert!(!account(folder, same).assert_idempotent().changed());

    let changed = account(folder, json!({
        "admin": true, "expiry": "", "teams": ["c", "b"], "labels": {"x": ""}, "extra": {"a": {"c": null}},
        "quota": {"soft": 1}, "api_key": "second-key",
    })).forbid("first-key").assert_idempotent();
    assert_eq!(request(folder), json!({
        "body": {
            "isAdmin": true, "expiry": null, "teams": ["b", "c"], "labels": {"x": null}, "extra": {"a": {"c": null}},
            "quota": {"softLimit": 1}, "api_key": "second-key",
        },
        "added": ["c"], "removed": ["a"],
    }));
    assert_eq!((&changed["labels"], &changed["extra"]), (&json!({"y": "2"}), &json!({"a": {"b": 1}})));
    assert_eq!(changed["diff"]["before"]["api_key"], "<hidden 1>".into());
    assert_eq!("<hidden 2>", changed["diff"]["after"]["api_key"]);

    let appended = json!({"teams": ["d"], "append": true, "read_back": false, "password": "unused", "update_password": "on_create"});
    assert_eq!(account(folder, appended).assert_idempotent()["teams"], json!(["b", "c", "d"]));
    assert_eq!(request(folder)["body"], json!({"teams": ["b", "c", "d"]}));

    assert!(account(folder, json!({"region": "south"})).check().msg().contains("cannot change region after creation"));
    assert!(account(folder, json!({"email": ""})).check().msg().contains("cannot clear email"));

    let info = || Task::<AccountInfo>::new(json!({"path": folder.join("account")})).assert_idempotent();
    assert_eq!((&info()["exists"], &info()["tier"]), (&true.into(), &"gold".into()));
    let deleted = account(folder, json!({"state": "absent"})).assert_idempotent();
    assert_eq!(deleted["diff"]["after"], json!({"state": "absent"}));
    assert_eq!(info()["exists"], false.into());
}

#[test]
fn enums_are_options() {
    let run = |options: Value| -> TaskResult { Task::<Banner>::new(options).run() };
    let shown = run(json!({"message": "hi", "width": "40", "tty": 2, "event": "boot", "settings": {"any": 1}}));
    assert_eq!(r#"Shown { text: "hi", width: Some(40) } Terminal(2) Some(Event("boot")) Some({"any": Int(1)}) None"#, shown["seen"]);
    let guarded = run(json!({"state": "guarded", "word": "sesame", "service": "ssh"}));
    assert_eq!(r#"Guarded { text: None, word: Secret(********) } Service("ssh") None None None"#, guarded["seen"]);
    assert_eq!(run(json!({"tty": 1})).msg(), "state is shown but all of the following are missing: text");
    assert_eq!(run(json!({"state": "hidden"})).msg(), "one of the following is required: terminal, service");

    let page = documentation::<Banner>(package!());
    assert!(page.contains("Nobody reads it.") && page.contains("baud:") && page.contains("The width is a guess."));
}

#[test]
fn results_and_facts_keep_their_shape() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let failed = Task::<Survey>::new(json!({"path": path})).run();
    assert_eq!((failed.msg(), &failed["places"]), ("cannot survey: it is not there", &json!(["a", "b"])));

    std::fs::write(&path, "").unwrap();
    let result = Task::<Survey>::new(json!({"path": path, "_ansible_verbosity": 3})).assert_idempotent();
    assert_eq!("da39a3ee5e6b4b0d3255bfef95601890afd80709", result["checksum"]);
    assert_eq!(result["last"], json!({"changed": false}));
    assert_eq!((&result["size"], &result["colour"], &result["returned_failed"]), (&0.into(), &"red".into(), &true.into()));
    assert_eq!(result["ansible_facts"], json!({"survey_counts": {"files": 1}, "survey_labels": ["plain"]}));
    assert_eq!(result["invocation"]["debug"].as_list().unwrap().last(), Some(&"surveying".into()));
    assert!(!result.to_string().contains("backup"));
}

#[test]
fn the_sandbox_keeps_a_dry_run_dry() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let task = || Task::<Careless>::new(json!({"path": path}));
    // Where the kernel has no sandbox, the demand for one fails the task just as well.
    assert!(task().sandbox(true).check().failed() && !path.exists());
    assert!(!task().sandbox(false).check().failed() && path.exists());
}

#[test]
fn an_inventory_has_hosts_and_groups() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list"), "web r1\ndb r2\n").unwrap();
    let result = TestController::new().search_dir(folder.path()).env("MACHINES_FILE", "list").inventory::<Machines>(json!({}));
    assert_eq!(result["hosts"], json!({"web": {"rack": "r1"}, "db": {"rack": "r2"}}));
    assert_eq!(result["groups"]["machines"]["hosts"], json!(["web", "db"]));
    assert_eq!(result.warnings(), ["the list may be old"]);
}

/// Answers one request with each of these headers and bodies, and gives the requests.
fn serve(answers: &'static [(&'static str, &'static str)]) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let mut requests = Vec::new();
        for (headers, body) in answers {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let mut request = String::new();
            while stream.read_line(&mut request).unwrap() > 2 {}
            let request = request.to_lowercase();
            let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut sent = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            stream.read_exact(&mut sent).unwrap();
            requests.push(request + &String::from_utf8(sent).unwrap());
            let length = body.len();
            write!(stream.get_mut(), "HTTP/1.1 200 OK\r\nConnection: close\r\n{headers}Content-Length: {length}\r\n\r\n{body}").unwrap();
        }
        requests
    });
    (url, server)
}

#[test]
fn pages_are_followed() {
    let (url, server) = serve(&[("Link: <?page=2>; rel=next\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n", r#"["a", "b"]"#), ("", r#"["c"]"#)]);
    let result = Task::<Listing>::new(json!({"url": format!("{url}/v1"), "list": "a b", "use_proxy": false})).run();
    assert_eq!((&result["names"], &result["cookies"]), (&json!(["a", "b", "c"]), &json!(["a=1", "b=2"])));
    let requests = server.join().unwrap();
    assert!(requests[0].starts_with("get /v1/lists/a%20b?limit=2 ") && requests[0].contains("authorization: basic "));
    assert!(requests[1].starts_with("get /v1/lists/a%20b?page=2 "));
}

#[test]
fn a_file_is_downloaded_once_and_uploaded() {
    let (url, server) = serve(&[("", "abc"), ("", "")]);
    let folder = tempfile::tempdir().unwrap();
    let checksum = "sha1:a9993e364706816aba3e25717850c26c9cd0d89d";
    let task = Task::<Fetch>::new(json!({"url": url, "dest": folder.path().join("file"), "checksum": checksum}));
    assert!(task.watch_dir(folder.path()).assert_idempotent().changed());
    let requests = server.join().unwrap();
    assert!(requests[0].contains("user-agent: pinned") && requests[1].starts_with("put / ") && requests[1].ends_with("abc"));
}
