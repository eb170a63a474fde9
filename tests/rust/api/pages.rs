//! Lists whose pages are chosen by a query parameter.

use ansible_module_core::prelude::*;
use mockito::{Matcher, Server};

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
