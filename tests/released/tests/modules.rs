//! The modules, under the test kit and as an executable.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use ansible_module_core::command::Command;
use ansible_module_core::testing::{Task, TaskResult, json};
use ansible_module_core::{Package, Value, documentation, package};
use released::declarations::Everything;
use released::toolkit::{Files, Motto, Shell};

#[test]
fn options_are_converted_and_results_returned() {
    let task = Task::<Everything>::new(json!({
        "title": "a", "type": 5, "size": "2K", "strict": "yes", "share": "50", "letter": "x",
        "password": "hunter2-hunter2", "more": ["low=1 high=2"], "json": [1], "ip": "::1",
    }));
    let task = task
        .env("USER", "ann")
        .forbid("other")
        .allow_returned_secrets();
    let result: TaskResult = task.run();
    assert!(result.changed() && !result.failed(), "{result} {result:?}");
    assert_eq!(result["state"], json!("present"));
    assert_eq!(result["type"], json!("5"));
    assert_eq!(result["size"], 2048.into());
    assert_eq!(result["zone"], "north".into());
    assert_eq!(result["steps"], json!([{"changed": true}]));
    assert_eq!(result["weights"], json!({"a": 1.5}));
    assert_eq!(result["ansible_facts"], json!({"attempts": 3}));
    assert_eq!(result.warnings(), ["saw ********"]);
    assert_eq!(result["deprecations"].as_list().unwrap().len(), 3);
    assert_eq!(task.check()["diff"], result["diff"]);
}

#[test]
fn invalid_options_keep_their_messages() {
    let message = |arguments: Value| Task::<Everything>::new(arguments).run().msg().to_owned();
    assert_eq!(message(json!({})), "missing required arguments: name");
    assert_eq!(message(json!({"name": ""})), "name is empty");
    assert_eq!(
        message(json!({"name": "a", "v4": "1.1.1.1", "v6": "::1"})),
        "parameters are mutually exclusive: v4|v6"
    );
    assert_eq!(
        message(json!({"name": "a", "state": "build-dep"})),
        "state is build-dep but any of the following are missing: v4, v6"
    );
    assert_eq!(
        message(json!({"name": "a", "share": 101})),
        "argument 'share' is not valid: it is above 100"
    );
}

#[test]
fn a_command_runs() {
    let script = "cat; echo $GREETING >&2; exit 3";
    let result = Task::<Shell>::new(json!({"script": script})).check();
    assert_eq!(result["stdout"].as_str(), Some("input"));
    assert_eq!(result["stderr"].as_str(), Some("hello\n"));
    assert_eq!(result["rc"].as_i64(), Some(3));
    let result = Task::<Shell>::new(json!({"script": "exit 4"})).run();
    assert!(result.failed() && result["rc"] == 4.into());
}

#[test]
fn files_converge() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("old/inner")).unwrap();
    std::fs::write(folder.path().join("stale"), "").unwrap();
    let result = Task::<Files>::new(json!({"folder": folder.path()}))
        .watch_dir(folder.path())
        .watch(|| folder.path().join("link").exists())
        .assert_idempotent();
    assert!(result.changed());
    let text = std::fs::read_to_string(folder.path().join("link")).unwrap();
    assert_eq!(text, "text\n");
    assert!(!folder.path().join("old").exists() && !folder.path().join("stale").exists());
}

/// Answers one request, and gives its head and body.
fn answer(listener: &TcpListener) -> String {
    let mut reader = BufReader::new(listener.accept().unwrap().0);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut request).unwrap(), 0);
    }
    let head = request.to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "));
    let length = length.map_or(0, |digits| digits.parse().unwrap());
    reader
        .by_ref()
        .take(length)
        .read_to_string(&mut request)
        .unwrap();
    let head = "HTTP/1.1 200 OK\r\nX-Served: yes\r\nConnection: close\r\nContent-Length: 15";
    write!(reader.get_mut(), "{head}\r\n\r\n{{\"motto\":\"old\"}}").unwrap();
    request
}

#[test]
fn requests_are_sent() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || [answer(&listener), answer(&listener)]);
    let arguments = json!({"url": url, "motto": "new", "token": "t0ken", "use_proxy": false});
    let result = Task::<Motto>::new(arguments).run();
    assert!(result.changed() && !result.failed(), "{result}");
    let [read, write] = server.join().unwrap();
    assert!(read.starts_with("GET /a%20b?x=1%262 ") && read.contains("Bearer t0ken"));
    assert!(write.starts_with("PUT /a%20b ") && write.ends_with(r#"{"motto":"new"}"#));
}

#[test]
fn documentation_is_generated() {
    let package: Package = package!();
    let yaml = documentation::<Everything>(package);
    assert!(yaml.contains("short_description: Use every attribute\n"));
    assert!(yaml.contains("O(state) and O(name)"));
}

#[test]
fn the_executable_runs_by_hand() {
    let output = Command::new(env!("CARGO_BIN_EXE_released"))
        .args(["--module", "shell", "-"])
        .stdin(r#"{"script": "echo hi", "_ansible_no_log": true}"#)
        .query()
        .unwrap();
    let result: Value = output.stdout().parse().unwrap();
    assert_eq!(result["stdout"], "hi\n".into());
}
