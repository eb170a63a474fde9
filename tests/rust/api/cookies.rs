//! A session that is cookies.

use ansible_module_core::http::SendAs;

use crate::in_task::{fails, logged_in, succeeds};
use crate::scripted::{Reply, Scripted, redirect, reply, web_page};

fn setting(mut reply: Reply, cookies: &[&str]) -> Reply {
    for cookie in cookies {
        reply = reply.with("Set-Cookie", cookie);
    }
    reply
}

/// The `Cookie` header of a request for `/api/last`, after the login and one answer have set cookies.
fn sent_after(
    at_login: &'static [&str],
    status: u16,
    later: &'static [&str],
    own: Option<&'static str>,
) -> Option<String> {
    let server = Scripted::start(move |arrival| match arrival.number {
        0 => setting(reply(200, ""), at_login),
        1 => setting(reply(status, ""), later),
        _ => reply(200, ""),
    });
    let url = server.url.clone();
    succeeds(move |ctx| {
        let mut client = logged_in(ctx, &url, SendAs::Cookies)?;
        if let Some(own) = own {
            client = client.header("Cookie", own);
        }
        client.get("api/first").send()?;
        client.get("api/last").send().map(drop)
    });
    server.seen().pop()?.header("Cookie").map(String::from)
}

#[test]
fn deleting_a_cookie_of_another_path_leaves_the_live_one() {
    let sent = sent_after(&["sid=live"], 200, &["sid=; Path=/old; Max-Age=0"], None);
    assert_eq!(sent.unwrap(), "sid=live");
}

#[test]
fn a_cookie_that_comes_with_a_429_is_kept() {
    let sent = sent_after(&["sid=old"], 429, &["sid=new; Path=/"], None);
    assert_eq!(sent.unwrap(), "sid=new");
}

#[test]
fn the_authors_own_cookie_goes_beside_the_session() {
    let sent = sent_after(&["sid=live"], 200, &[], Some("own=1"));
    assert_eq!(sent.unwrap(), "own=1; sid=live");
}

#[test]
fn no_empty_cookie_is_sent() {
    assert_eq!(
        sent_after(&["a=1"], 200, &["a=; Path=/; Max-Age=0"], None),
        None
    );
    let sent = sent_after(&["a=1"], 200, &["a=; Path=/; Max-Age=0", "x=1"], None);
    assert_eq!(sent.unwrap(), "x=1");
}

#[test]
fn a_cookie_keeps_its_path_and_the_longer_path_comes_first() {
    let at_login = &["a=1", "sid=old; Path=/api", "ui=1; Path=/ui"];
    let sent = sent_after(
        at_login,
        200,
        &["sid=new; Path=/api; Domain=127.0.0.1"],
        None,
    );
    assert_eq!(sent.unwrap(), "sid=new; a=1");
}

#[test]
fn a_form_login_may_be_answered_302() {
    let server = Scripted::start(|arrival| match arrival.target.as_str() {
        "/session" => redirect(302, "/home").with("Set-Cookie", "sid=live"),
        _ => web_page(200, "<p>Welcome"),
    });
    let url = server.url.clone();
    succeeds(move |ctx| {
        logged_in(ctx, &url, SendAs::Cookies)?
            .get("data")
            .send()
            .map(drop)
    });
    assert_eq!(
        server.seen().pop().unwrap().header("Cookie"),
        Some("sid=live")
    );
}

#[test]
fn a_query_that_has_moved_does_not_go_on_without_its_body() {
    let server = Scripted::start(|_| redirect(302, "/search/").with("Set-Cookie", "node=1"));
    let client = crate::client(&server.url).keep_cookies();
    let error = client.post("search").read_only().send().unwrap_err();
    assert!(error.to_string().contains("use that address"), "{error}");
}

#[test]
fn a_cookie_is_masked_as_the_server_decodes_it() {
    for (cookie, echoed) in [
        (r#"sid="Zm9vLWJhci1iYXotcQ==""#, "Zm9vLWJhci1iYXotcQ=="),
        (r#"sid="Zm9vLWJhci1iYXotcQ==""#, "foo-bar-baz-q"),
        ("sid=s%3AkQ9x7%2Fw.Tz4", "s:kQ9x7/w.Tz4"),
        ("sid=kQ9x7+Tz4%21", "kQ9x7 Tz4!"),
    ] {
        let server = Scripted::start(move |arrival| match arrival.number {
            0 => reply(200, "").with("Set-Cookie", cookie),
            _ => reply(400, format!("bad <{echoed}>")),
        });
        let message = fails(move |ctx| {
            let client = logged_in(ctx, &server.url, SendAs::Cookies)?;
            client.get("data").send().map(drop)
        });
        assert!(message.ends_with("bad <********>"), "{message}");
    }
}

#[test]
fn a_form_login_may_keep_the_cookie_that_came_with_the_form() {
    let server = Scripted::start(|arrival| match arrival.method.as_str() {
        "POST" => redirect(302, "/home"),
        _ => web_page(200, "<p>A page").with("Set-Cookie", "sid=live"),
    });
    let client = crate::client(&server.url).keep_cookies();
    client.get("login").send().unwrap();
    client.post("login").read_only().send().unwrap();
    assert_eq!(client.take_cookies().unwrap(), "sid=live");
}

#[test]
fn a_cookie_outside_a_session_is_masked_if_it_may_be_a_credential() {
    for (cookie, echoed, shown) in [
        ("JSESSIONID=kQ9x7Tz4w", "kQ9x7Tz4w", "********"),
        ("a=s%3AkQ9x7Tz4; HttpOnly", "s:kQ9x7Tz4", "********"),
        (
            "b=0123456789abcdef0123456789abcdef",
            "0123456789abcdef0123456789abcdef",
            "********",
        ),
        ("user=administrator", "administrator", "administrator"),
        ("sid=deleted; HttpOnly", "deleted", "deleted"),
    ] {
        let server = Scripted::start(move |arrival| match arrival.number {
            0 => reply(200, "").with("Set-Cookie", cookie),
            _ => reply(400, format!("bad <{echoed}>")),
        });
        let message = fails(move |_| {
            let client = crate::client(&server.url).keep_cookies();
            client.get("first").send()?;
            client.get("second").send().map(drop)
        });
        assert!(message.ends_with(&format!("bad <{shown}>")), "{message}");
    }
}
