//! Which credentials a request has, and which server gets them.

use ansible_module_core::http::{Client, SendAs, UrlOptions};
use ansible_module_core::prelude::*;

use crate::in_task::{Post, fails, logged_in, succeeds, write};
use crate::scripted::{Scripted, reply};

/// The task has given `url_username: task`.
fn client_of_task(url: &str, force_basic_auth: bool) -> Client {
    let options = UrlOptions::new()
        .use_proxy(false)
        .url_username(Some("task".into()))
        .force_basic_auth(force_basic_auth);
    Client::new(&options).unwrap().base_url(url)
}

fn challenging() -> Scripted {
    Scripted::start(|_| reply(401, "").with("WWW-Authenticate", "Basic"))
}

#[test]
fn an_absolute_address_gets_credentials_only_at_the_origin_of_the_base() {
    let (api, other) = (Scripted::start(|_| reply(200, "")), challenging());
    let clients = [
        crate::client(&api.url).bearer("the-token"),
        client_of_task(&api.url, true),
        client_of_task(&api.url, false),
    ];
    for client in clients {
        let client = client.header("X-Key", "key").header("Accept", "a/b");
        client.get(format!("{}/x", api.url)).send().unwrap();
        let request = client.get(&other.url).header("X-Own", "own");
        let error = request.send().unwrap_err().to_string();
        assert!(error.contains("the credentials stayed behind"), "{error}");
    }

    assert_eq!(
        api.seen()[0].header("Authorization"),
        Some("Bearer the-token")
    );
    assert_eq!(other.seen().len(), 3);
    for arrival in other.seen() {
        for name in ["Authorization", "X-Key", "X-Own"] {
            assert_eq!(arrival.header(name), None, "{name}");
        }
        assert_eq!(arrival.header("Accept"), Some("a/b"));
    }
}

#[test]
fn a_write_to_another_origin_is_not_sent_without_a_header_that_it_was_given() {
    let other = Scripted::start(|_| reply(200, ""));
    let (api, url) = (challenging(), other.url.clone());
    let message = fails(move |ctx| {
        let client = crate::client(&api.url).bearer("the-token");
        write(ctx, client.put(&url).json(&1))?;
        write(ctx, client.put(&url).header("If-Match", "7"))?;
        Ok(())
    });
    assert!(message.contains("the header If-Match"), "{message}");
    let seen = other.seen();
    assert_eq!(seen.len(), 1);
    assert_eq!(seen[0].header("Content-Type"), Some("application/json"));
    assert_eq!(seen[0].header("Authorization"), None);
}

#[test]
fn the_tasks_user_never_replaces_the_authors() {
    for force_basic_auth in [true, false] {
        let server = challenging();
        let client = client_of_task(&server.url, force_basic_auth).basic("ann", "wrong");
        let error = fails(move |_| client.get("user").send().map(drop));
        let seen = server.seen();
        assert_eq!(seen.len(), 1);
        assert_eq!(seen[0].header("Authorization"), Some("Basic YW5uOndyb25n"));
        assert!(error.contains("url_username was not sent"), "{error}");
    }
}

#[test]
fn a_user_in_the_address_and_another_in_the_options_are_an_error() {
    let server = Scripted::start(|_| reply(200, ""));
    let send_as = |user: &str| {
        let url = server.url.replace("//", &format!("//{user}@"));
        client_of_task(&url, true).get("x").send()
    };
    let error = send_as("ann").unwrap_err().to_string();
    assert!(error.contains("give only one of them"), "{error}");
    assert!(server.seen().is_empty());
    send_as("task").unwrap();
}

#[test]
fn a_session_does_not_replace_the_credentials_that_a_request_is_given() {
    let server = Scripted::start(|_| reply(200, "the-token"));
    let url = server.url.clone();
    succeeds(move |ctx| {
        let client = logged_in(ctx, &url, SendAs::Bearer)?;
        client.get("a").header("Authorization", "Own").send()?;
        client.basic("ann", "wrong").get("b").send()?;
        Ok(())
    });
    let seen = server.seen();
    assert_eq!(seen[1].header("Authorization"), Some("Own"));
    assert_eq!(seen[2].header("Authorization"), Some("Basic YW5uOndyb25n"));
}

#[test]
fn whatever_the_logins_client_sends_is_part_of_the_identity() {
    let server = Scripted::start(|arrival| reply(200, format!("token-number-{}", arrival.number)));
    let with = |options: UrlOptions| {
        Client::new(&options.use_proxy(false))
            .unwrap()
            .base_url(&server.url)
    };
    let word = |word: &str| UrlOptions::new().url_password(Some(Secret::new(word.into())));
    let clients = [
        (with(word("right-word")), 0),
        (with(word("wrong-word")), 1),
        (with(word("right-word").timeout(5)), 0),
        (with(word("right-word")).basic("ann", "her-word"), 2),
        (
            with(word("right-word")).base_url(format!("{}/v2", server.url)),
            3,
        ),
    ];
    succeeds(move |ctx| {
        for (client, number) in clients {
            let session = ctx.session(Post {
                client,
                in_cookies: false,
            })?;
            assert_eq!(*session.token()?.expose(), format!("token-number-{number}"));
        }
        Ok(())
    });
}
