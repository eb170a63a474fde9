//! A server that keeps its connections open, answers by a closure, and records what arrives.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct Arrival {
    pub method: String,
    pub target: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Which connection it came over.
    pub connection: usize,
    /// How many requests came before it.
    pub number: usize,
    pub time: Instant,
}

impl Arrival {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter();
        let (_, value) = headers.find(|(other, _)| other.eq_ignore_ascii_case(name))?;
        Some(value)
    }
}

pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
}

pub fn reply(status: u16, body: impl Into<Vec<u8>>) -> Reply {
    Reply {
        status,
        headers: String::new(),
        body: body.into(),
    }
}

pub fn redirect(status: u16, location: &str) -> Reply {
    reply(status, "").with("Location", location)
}

pub fn web_page(status: u16, body: &str) -> Reply {
    reply(status, body).with("Content-Type", "text/html; charset=utf-8")
}

impl Reply {
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

pub struct Scripted {
    pub url: String,
    seen: Arc<Mutex<Vec<Arrival>>>,
}

impl Scripted {
    pub fn start(answer: impl Fn(&Arrival) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let (seen, answer) = (server.seen.clone(), Arc::new(answer));
        thread::spawn(move || {
            for (connection, stream) in listener.incoming().enumerate() {
                let (seen, answer) = (seen.clone(), answer.clone());
                thread::spawn(move || serve(stream?, connection, &seen, &*answer));
            }
        });
        server
    }

    pub fn seen(&self) -> Vec<Arrival> {
        self.seen.lock().unwrap().clone()
    }

    /// How many requests such as `GET /users` have arrived.
    pub fn count(&self, request: &str) -> usize {
        let is_it =
            |arrival: &&Arrival| format!("{} {}", arrival.method, arrival.target) == request;
        self.seen().iter().filter(is_it).count()
    }
}

fn serve(
    stream: TcpStream,
    connection: usize,
    seen: &Mutex<Vec<Arrival>>,
    answer: &dyn Fn(&Arrival) -> Reply,
) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    while let Some(mut arrival) = read_request(&mut reader, connection)? {
        {
            let mut seen = seen.lock().unwrap();
            arrival.number = seen.len();
            seen.push(arrival.clone());
        }
        let reply = answer(&arrival);
        let head = format!(
            "HTTP/1.1 {} X\r\nContent-Length: {}\r\n{}\r\n",
            reply.status,
            reply.body.len(),
            reply.headers
        );
        (&stream).write_all(&[head.as_bytes(), &reply.body].concat())?;
    }
    Ok(())
}

fn read_request(reader: &mut impl BufRead, connection: usize) -> io::Result<Option<Arrival>> {
    let mut lines = reader.lines();
    let Some(first) = lines.next().transpose()? else {
        return Ok(None);
    };
    let words: Vec<&str> = first.split(' ').collect();
    let mut headers = Vec::new();
    for line in lines {
        match line?.split_once(':') {
            Some((name, value)) => headers.push((name.to_owned(), value.trim().to_owned())),
            None => break,
        }
    }
    let mut arrival = Arrival {
        method: words[0].into(),
        target: words[1].into(),
        headers,
        body: Vec::new(),
        connection,
        number: 0,
        time: Instant::now(),
    };
    let length = arrival
        .header("Content-Length")
        .unwrap_or("0")
        .parse()
        .unwrap();
    reader.take(length).read_to_end(&mut arrival.body)?;
    Ok(Some(arrival))
}
