//! A toy release service on loopback.
//!
//! `GET`, `PUT` and `DELETE` on `/apps/NAME` need the bearer token. `GET /writes` counts the changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tiny_http::{Method, Request, Response};

/// A running service, which stops when dropped.
pub struct Server {
    http: Arc<tiny_http::Server>,
    writes: Arc<AtomicUsize>,
}

impl Server {
    /// Listens on this port, or on a free one for 0.
    pub fn start(port: u16, token: &str) -> std::io::Result<Self> {
        let http = tiny_http::Server::http(("127.0.0.1", port)).map_err(std::io::Error::other)?;
        let http = Arc::new(http);
        let server = Self {
            http: http.clone(),
            writes: Arc::default(),
        };
        let mut service = Service {
            credentials: format!("Bearer {token}"),
            releases: HashMap::new(),
            writes: server.writes.clone(),
        };
        std::thread::spawn(move || {
            for mut request in http.incoming_requests() {
                let (status, body) = service.answer(&mut request);
                let response = Response::from_string(body.to_string()).with_status_code(status);
                // A client that has gone away needs no answer.
                let _ = request.respond(response);
            }
        });
        Ok(server)
    }

    /// The service's address.
    pub fn url(&self) -> String {
        format!("http://{}", self.http.server_addr())
    }

    /// How many changes it has made.
    pub fn writes(&self) -> usize {
        self.writes.load(Ordering::SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

struct Service {
    credentials: String,
    releases: HashMap<String, Value>,
    writes: Arc<AtomicUsize>,
}

impl Service {
    fn answer(&mut self, request: &mut Request) -> (u16, Value) {
        if request.url() == "/writes" {
            return (200, json!(self.writes.load(Ordering::SeqCst)));
        }
        let Some(app) = request.url().strip_prefix("/apps/") else {
            return (400, json!({"error": "unknown path"}));
        };
        let app = app.to_owned();

        let offered = authorization(request);
        if offered != self.credentials {
            // Real services echo credentials too, which is what masking is for.
            return (401, json!({"error": format!("refused: {offered}")}));
        }

        match request.method() {
            Method::Get => match self.releases.get(&app) {
                Some(live) => (200, live.clone()),
                None => (404, json!({"error": "not deployed"})),
            },
            Method::Put => match serde_json::from_reader(request.as_reader()) {
                Ok(release) => {
                    self.releases.insert(app, release);
                    self.count_write()
                }
                Err(error) => (400, json!({"error": error.to_string()})),
            },
            Method::Delete => {
                self.releases.remove(&app);
                self.count_write()
            }
            _ => (405, json!({"error": "unknown method"})),
        }
    }

    /// Counts a change, and gives the answer to it.
    fn count_write(&self) -> (u16, Value) {
        self.writes.fetch_add(1, Ordering::SeqCst);
        (200, json!({}))
    }
}

/// The `Authorization` header, or an empty text.
fn authorization(request: &Request) -> &str {
    for header in request.headers() {
        if header.field.equiv("Authorization") {
            return header.value.as_str();
        }
    }
    ""
}
