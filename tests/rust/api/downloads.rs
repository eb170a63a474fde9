//! What a download takes for the file.

use std::fs;

use ansible_module_core::files::File;
use ansible_module_core::testing::TaskResult;

use crate::in_task::run;
use crate::scripted::{Reply, Scripted, redirect, reply, web_page};

const PAGE: &str = "<!doctype html><html><body>Welcome";
/// The text `hi`, packed.
const GZIP: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\xc8\x04\0\xac\x2a\x93\xd8\x02\0\0\0";

/// Downloads over a file that holds `old`. Gives the result, and what the file holds then.
fn download(
    answer: fn() -> Reply,
    address: &'static str,
    name: &str,
    accept: &'static str,
) -> (TaskResult, Vec<u8>) {
    let server = Scripted::start(move |arrival| match arrival.target.as_str() {
        "/moved" => redirect(302, "/index.html"),
        _ => answer(),
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, "old").unwrap();

    let file = File::new(&path);
    let result = run(move |ctx| {
        let client = crate::client(&server.url).header("Accept", accept);
        client.download(address, file).ensure(ctx).map(drop)
    });
    (result, fs::read(path).unwrap())
}

#[test]
fn a_web_page_does_not_replace_a_file_of_another_kind() {
    for (address, name) in [("app.tar.gz", "app.tar.gz"), ("moved", "agent")] {
        let (result, content) = download(|| web_page(200, PAGE), address, name, "*/*");
        assert_eq!(content, b"old", "{address}");
        assert!(result.to_string().contains("a web page"), "{result}");
        assert!(!result.changed());
    }
}

#[test]
fn a_web_page_that_was_asked_for_is_stored() {
    for (address, name, accept) in [
        ("moved", "Index.HTML", "*/*"),
        ("index.htm", "start", "*/*"),
        ("status", "status", "text/html"),
    ] {
        let (result, content) = download(|| web_page(200, PAGE), address, name, accept);
        assert_eq!(content, PAGE.as_bytes(), "{result}");
    }
}

#[test]
fn a_file_that_only_resembles_a_web_page_is_stored() {
    let (_, mislabelled) = download(|| web_page(200, "#!/bin/sh"), "a", "a", "*/*");
    assert_eq!(mislabelled, b"#!/bin/sh");
    let (_, template) = download(|| reply(200, PAGE), "page.j2", "page.j2", "*/*");
    assert_eq!(template, PAGE.as_bytes());
}

#[test]
fn the_destinations_name_shows_a_gzip_file() {
    let packed = || reply(200, GZIP).with("Content-Encoding", "gzip");
    assert_eq!(download(packed, "latest", "dump.gz", "*/*").1, GZIP);
    assert_eq!(download(packed, "latest", "dump", "*/*").1, b"hi");
}

#[test]
fn a_part_of_the_file_is_not_quoted() {
    let (result, content) = download(|| reply(206, "the start of a key"), "key", "key", "*/*");
    assert_eq!(content, b"old");
    assert_eq!(result["status"].as_i64(), Some(206));
    assert!(!result.to_string().contains("start of a key"), "{result}");
}
