//! Many threads that send through one client.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use ansible_module_core::http::SendAs;
use ansible_module_core::prelude::*;

use crate::in_task::{logged_in, succeeds};
use crate::scripted::{Scripted, reply};

const THREADS: usize = 32;

fn in_threads(work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    thread::scope(|scope| {
        let work = &work;
        let spawn = |number| scope.spawn(move || work(number));
        let threads: Vec<_> = (0..THREADS).map(spawn).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn threads_share_connections_a_permit_and_one_new_login() {
    let logins = AtomicUsize::new(0);
    // No write is rejected until all are in flight at once.
    let all_in_flight = Barrier::new(THREADS);
    let server = Scripted::start(move |arrival| {
        if arrival.target == "/session" {
            let number = logins.fetch_add(1, Ordering::SeqCst);
            return reply(200, format!("token-number-{number}"));
        }
        if arrival.method == "PUT" && arrival.header("X-Token") == Some("token-number-0") {
            all_in_flight.wait();
            return reply(401, "");
        }
        reply(200, "")
    });

    let url = server.url.clone();
    let result = succeeds(move |ctx| {
        let client = logged_in(ctx, &url, SendAs::Header("X-Token"))?;
        client.get("ping").send()?;
        ctx.change("write", |permit| {
            in_threads(|number| {
                let key = permit.secret(format!("hidden-key-{number}"));
                for _ in 0..5 {
                    client.put("item").query("key", key.expose()).send(permit)?;
                }
                Ok(())
            })
        })?;
        Ok(())
    });

    assert_eq!(server.count("POST /session"), 2);
    let connections: HashSet<usize> = server.seen().iter().map(|seen| seen.connection).collect();
    assert!(connections.len() <= 3 * THREADS, "{}", connections.len());
    let shown = result.to_string();
    assert_eq!(shown.matches("key=********: 200 OK").count(), 5 * THREADS);
    assert!(!shown.contains("hidden-key"), "{shown}");
}

#[test]
fn a_429_holds_back_requests_that_did_not_get_it() {
    let server = Scripted::start(|arrival| match arrival.number {
        0 => reply(429, "").with("Retry-After", "1"),
        _ => reply(200, ""),
    });
    let client = crate::client(&server.url);
    thread::scope(|scope| {
        scope.spawn(|| client.get("first").send().unwrap());
        while server.seen().is_empty() {
            thread::yield_now();
        }
        thread::sleep(Duration::from_millis(500));
        client.clone().get("second").send().unwrap();
    });
    let seen = server.seen();
    assert!(seen[1].time - seen[0].time >= Duration::from_secs(1));
}

#[test]
fn all_threads_get_through_a_limit_on_the_rate() {
    let window = Mutex::new((Instant::now(), 0));
    let server = Scripted::start(move |_| {
        let mut window = window.lock().unwrap();
        if window.0.elapsed() > Duration::from_millis(200) {
            *window = (Instant::now(), 0);
        }
        window.1 += 1;
        reply(if window.1 <= 5 { 200 } else { 429 }, "")
    });
    let client = crate::client(&server.url);
    in_threads(|_| client.get("item").send().map(drop)).unwrap();
}
