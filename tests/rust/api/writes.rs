//! When a write is repeated, and when its answer is no success.

use ansible_module_core::files::File;
use ansible_module_core::http::SendAs;

use crate::in_task::{fails, logged_in, run, succeeds, write};
use crate::scripted::{Scripted, redirect, reply, web_page};

const FORM: &str = r#"<!DOCTYPE html><form><input name="p" TYPE='password'></form>"#;

#[test]
fn a_post_or_patch_is_repeated_after_429_only_if_the_server_invites_it() {
    let server = Scripted::start(|arrival| match arrival.target.as_str() {
        "/invited" => reply(429, "").with("Retry-After", "0"),
        _ => reply(429, ""),
    });
    let url = server.url.clone();
    run(move |ctx| {
        let client = || crate::client(&url);
        write(ctx, client().post("bare")).unwrap_err();
        write(ctx, client().patch("bare")).unwrap_err();
        write(ctx, client().put("bare")).unwrap_err();
        write(ctx, client().post("invited")).unwrap_err();
        Ok(())
    });
    let requests = ["POST /bare", "PATCH /bare", "PUT /bare", "POST /invited"];
    assert_eq!(requests.map(|request| server.count(request)), [1, 1, 3, 3]);
}

/// The first session works for `/ping` alone. With it, all else is redirected.
fn expiring(status: u16, location: &'static str) -> Scripted {
    Scripted::start(move |arrival| {
        let is_renewed = arrival.header("Authorization") == Some("Bearer second-token");
        match arrival.target.as_str() {
            "/session" if arrival.number == 0 => reply(200, "first-token"),
            "/session" => reply(200, "second-token"),
            "/ping" => reply(200, ""),
            "/things" if is_renewed => reply(200, "done"),
            "/things" => redirect(status, location),
            "/things/login" | "/jobs/7" => reply(200, "{}"),
            "/portal" => web_page(200, FORM),
            _ => web_page(200, "<div id=app></div>"),
        }
    })
}

#[test]
fn a_write_that_is_sent_on_to_a_web_page_is_no_success() {
    for (status, location, expected) in [
        (303, "/login?next=/things", "a sign-in page"),
        (307, "/users/Sign_In.php", "a sign-in page"),
        (303, "/#/login", "a sign-in page"),
        (303, "/portal", "does not show whether"),
        (303, "/app", "does not show whether"),
    ] {
        let client = crate::client(&expiring(status, location).url);
        let message = fails(move |ctx| write(ctx, client.post("things")).map(drop));
        assert!(message.contains(expected), "{location}: {message}");
    }
}

#[test]
fn a_write_may_be_sent_on_to_its_result() {
    for location in ["/jobs/7", "/things/login"] {
        let client = crate::client(&expiring(303, location).url);
        succeeds(move |ctx| {
            assert_eq!(write(ctx, client.post("things"))?.text(), "{}");
            let request = client.post("things").allow_statuses([303]);
            assert_eq!(write(ctx, request)?.header("Location"), Some(location));
            Ok(())
        });
    }
}

#[test]
fn a_sign_in_page_leads_to_a_new_login() {
    for (method, status, location) in [
        ("POST", 303, "/login"),
        ("POST", 302, "/login"),
        ("PUT", 303, "/portal"),
        ("GET", 302, "/login"),
        ("GET", 302, "/portal"),
    ] {
        let server = expiring(status, location);
        let url = server.url.clone();
        succeeds(move |ctx| {
            let client = logged_in(ctx, &url, SendAs::Bearer)?;
            client.get("ping").send()?;
            let response = match method {
                "POST" => write(ctx, client.post("things"))?,
                "PUT" => write(ctx, client.put("things"))?,
                _ => client.get("things").send()?,
            };
            assert_eq!(response.text(), "done", "{method} {location}");
            Ok(())
        });
        assert_eq!(server.count("POST /session"), 2);
        assert_eq!(server.count(&format!("{method} /things")), 2);
    }
}

#[test]
fn a_post_that_may_have_been_carried_out_is_not_sent_again() {
    let server = expiring(303, "/portal");
    let url = server.url.clone();
    fails(move |ctx| {
        let client = logged_in(ctx, &url, SendAs::Bearer)?;
        client.get("ping").send()?;
        write(ctx, client.post("things")).map(drop)
    });
    assert_eq!(server.count("POST /things"), 1);
}

#[test]
fn what_is_not_the_file_is_not_installed() {
    let folder = tempfile::tempdir().unwrap();
    for (server, expected) in [
        (expiring(302, "/login"), "a sign-in page"),
        (Scripted::start(|_| reply(202, "soon")), "202 Accepted"),
        (Scripted::start(|_| reply(206, "half")), "206 Partial"),
    ] {
        let file = File::new(folder.path().join("file"));
        let client = crate::client(&server.url);
        let message = fails(move |ctx| client.download("things", file).ensure(ctx).map(drop));
        assert!(message.contains(expected), "{message}");
        assert!(!folder.path().join("file").exists());
    }
}
