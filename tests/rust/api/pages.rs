//! Lists whose pages are chosen by a query parameter.

use ansible_module_core::http::Response;
use ansible_module_core::prelude::*;
use mockito::{Matcher, Server};

use crate::scripted::{Scripted, reply};

/// Each page is a list of names, and its header `Next` has the cursor.
fn names(server: &Server) -> Result<Vec<String>> {
    let client = crate::client(&server.url());
    let mut names = Vec::new();
    let request = client
        .get(format!("v{}/names", 1))
        .query("after", 0)
        .query("all", true);
    request.pages_by("after", |page| {
        names.extend(page.json()?.deserialize::<Vec<String>>()?);
        Ok(page.header("Next").map(String::from))
    })?;
    Ok(names)
}

fn server(pages: &[(&str, usize, &str, Option<&str>)]) -> mockito::ServerGuard {
    let mut server = Server::new();
    for &(query, status, body, next) in pages {
        let mut page = server
            .mock("GET", "/v1/names")
            .match_query(Matcher::Exact(query.into()));
        if let Some(cursor) = next {
            page = page.with_header("Next", cursor);
        }
        page.with_status(status).with_body(body).create();
    }
    server
}

const FIRST: (&str, usize, &str, Option<&str>) = ("after=0&all=true", 200, r#"["a"]"#, Some("a&b"));
const SECOND: &str = "all=true&after=a%26b";

#[test]
fn each_page_is_asked_for_by_its_value() {
    let pages = [
        FIRST,
        (SECOND, 200, "[]", Some("c")),
        ("all=true&after=c", 200, "[]", Some("d")),
        ("all=true&after=d", 200, r#"["e"]"#, None),
    ];
    assert_eq!(names(&server(&pages)).unwrap(), ["a", "e"]);
}

#[test]
fn a_list_that_cannot_be_completed_is_an_error() {
    for (second, message) in [
        (
            (SECOND, 500, "", None),
            "cannot get the next page: the server answered 500",
        ),
        (
            (SECOND, 200, r#"["b"]"#, Some("a&b")),
            "the pages form a loop",
        ),
        (
            (SECOND, 200, r#"["a"]"#, Some("c")),
            "does it know the parameter `after`?",
        ),
    ] {
        let error = names(&server(&[FIRST, second])).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_parameter_is_replaced_however_the_address_spells_it() {
    let server = server(&[
        ("page[number]=1", 200, "1", None),
        ("page%5Bnumber%5D=2", 200, "2", None),
    ]);
    let client = crate::client(&server.url());
    let mut bodies = Vec::new();
    let request = client.get("v1/names?page[number]=1");
    let paged = request.pages_by("page[number]", |page| {
        bodies.push(page.json()?.to_string());
        Ok((bodies.len() == 1).then_some(2))
    });
    paged.unwrap();
    assert_eq!(bodies, ["1", "2"]);
}

/// Makes the body of the page with this number.
type Body = fn(usize) -> String;

/// Each page names a new one, in both ways. After 3,000 it gives up, so that a test cannot hang.
fn endless(body: Body) -> Scripted {
    Scripted::start(move |arrival| {
        let next = arrival.number + 1;
        let status = if next > 3000 { 500 } else { 200 };
        reply(status, body(next))
            .with("Link", &format!("<?page={next}>; rel=next"))
            .with("Next", &next.to_string())
    })
}

#[test]
fn pages_that_bring_nothing_new_end_in_an_error() {
    let cases: [(Body, &str); 5] = [
        (|_| "[]".into(), "1000 pages in a row"),
        (
            |now| format!(r#"{{"items": [], "now": {now}}}"#),
            "1000 pages in a row",
        ),
        (|_| "[1]".into(), "the same page again"),
        (|now| format!("[{}]", now % 2), "the same page again"),
        (
            |now| format!(r#"{{"items": [1], "meta": {{"now": {now}}}}}"#),
            "the same page again",
        ),
    ];
    for (body, expected) in cases {
        let client = crate::client(&endless(body).url);
        let by_link = client.get("list").pages().find_map(Result::err).unwrap();
        assert!(by_link.to_string().contains(expected), "{by_link}");

        let client = crate::client(&endless(body).url);
        let next = |page: &Response| Ok(page.header("Next").map(String::from));
        let by_parameter = client.get("list").pages_by("page", next).unwrap_err();
        assert!(
            by_parameter.to_string().contains(expected),
            "{by_parameter}"
        );
    }
}

#[test]
fn pages_that_are_empty_or_only_look_alike_go_on() {
    let bodies: [Body; 5] = [
        |_| r#"{"items": []}"#.into(),
        |_| r#"{"items": null, "count": 0}"#.into(),
        |number| format!(r#"{{"items": [], "warnings": ["old"], "at": {number}}}"#),
        |number| format!(r#"{{"users": {{"u{number}": 1}}, "fields": ["id"]}}"#),
        |number| format!(r#"{{"text": "part {number}"}}"#),
    ];
    for body in bodies {
        let server = endless(body);
        let client = crate::client(&server.url);
        let next = |page: &Response| {
            Ok(page
                .header("Next")
                .filter(|next| *next != "5")
                .map(String::from))
        };
        client.get("list").pages_by("page", next).unwrap();
        assert_eq!(server.seen().len(), 5);
    }
}

#[test]
fn a_sloppy_next_link_is_followed_or_is_an_error() {
    for (link, is_followed) in [
        ("</two?a=1,2>; rel='next'", true),
        ("/two?a=1,2; rel=\"next\"", true),
        ("/zero; rel=prev, /two?a=1,2;rel=next", true),
        ("</two?a=1,2; rel=next", false),
        ("</two?a=1,2> rel=next", true),
        ("rel=next; /two?a=1,2", false),
        ("/two;id=7; rel=next", false),
    ] {
        let server = Scripted::start(move |arrival| match arrival.number {
            0 => reply(200, "one").with("Link", link),
            _ => reply(200, "two"),
        });
        let pages: Result<Vec<_>> = crate::client(&server.url).get("one").pages().collect();
        assert_eq!(pages.is_ok(), is_followed, "{link}");
        assert_eq!(
            server.count("GET /two?a=1,2"),
            usize::from(is_followed),
            "{link}"
        );
    }
}
