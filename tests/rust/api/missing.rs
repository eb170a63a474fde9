//! Telling a missing object from a missing API.

use ansible_module_core::prelude::*;

use crate::scripted::{Scripted, redirect, reply};

fn answering(status: u16, content_type: &'static str, body: &'static str) -> Scripted {
    Scripted::start(move |_| reply(status, body).with("Content-Type", content_type))
}

#[test]
fn an_api_says_that_the_object_is_missing() {
    for (status, content_type, body) in [
        (404, "application/json", r#"{"message": "Not Found"}"#),
        (404, "text/html", r#"{"errors": []}"#),
        (404, "text/html", ""),
        (404, "text/plain", "Role not found"),
        (
            404,
            "application/xml",
            "<Error><Code>NoSuchKey</Code></Error>",
        ),
        (410, "application/json", "{}"),
    ] {
        let client = crate::client(&answering(status, content_type, body).url);
        assert!(client.get("x").send_optional().unwrap().is_none(), "{body}");
    }
    let client = crate::client(&answering(200, "text/plain", "it").url);
    assert_eq!(
        client.get("x").send_optional().unwrap().unwrap().text(),
        "it"
    );
}

#[test]
fn a_servers_default_is_an_error_that_names_the_address() {
    for (status, content_type, body) in [
        (404, "text/html", "<title>Oops</title>"),
        (404, "text/plain", "\n<!DOCTYPE HTML>"),
        (404, "text/plain", "404 page not found\n"),
        (404, "text/plain", "Not found.\n"),
        (404, "text/plain", "default backend - 404"),
        (
            404,
            "application/json",
            r#"{"errors": ["no handler for route 'x'"]}"#,
        ),
        (403, "text/plain", "ACL not found"),
    ] {
        let server = answering(status, content_type, body);
        let error = crate::client(&server.url)
            .get("x")
            .send_optional()
            .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(&format!("GET {}/x: ", server.url)),
            "{error}"
        );
        assert_eq!(error.field("status"), Some(&Value::from(status)));
    }
}

#[test]
fn the_author_can_say_how_the_api_puts_it() {
    for (status, body, is_missing) in [
        (403, "rpc error: ACL not found", true),
        (404, "Not Found", true),
        (403, "Permission denied", false),
        (404, "", false),
    ] {
        let client = crate::client(&answering(status, "text/plain", body).url);
        let request = client.get("x").missing_when(403, "ACL not found");
        match request.missing_when(404, "Not Found").send_optional() {
            Ok(found) => assert!(found.is_none() && is_missing, "{status} {body}"),
            Err(error) => assert!(!is_missing, "{error}"),
        }
    }
}

#[test]
fn a_404_for_a_request_without_its_credentials_proves_nothing() {
    let other = answering(404, "application/json", "{}");
    let api = Scripted::start(move |_| redirect(301, &other.url));
    let client = crate::client(&api.url).bearer("the-token");
    let error = client.get("x").send_optional().unwrap_err().to_string();
    assert!(error.contains("the credentials stayed behind"), "{error}");
}

/// Vault answers so for any path outside its API.
#[test]
fn a_web_page_is_not_the_object_unless_the_author_says_so() {
    let client = crate::client(&answering(200, "text/html", "\n\t<!DOCTYPE html>").url);
    let error = client.get("x").send_optional().unwrap_err().to_string();
    assert!(error.contains("200 with a web page"), "{error}");

    let request = client.get("x").allow_statuses([200]);
    assert!(request.send_optional().unwrap().is_some());
}
