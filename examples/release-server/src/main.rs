//! `RELEASE_TOKEN=.. release-server [PORT]` prints its address and serves until it is ended.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let token = std::env::var("RELEASE_TOKEN")
        .map_err(|_| "set RELEASE_TOKEN to the token that clients must send")?;
    let port = match std::env::args().nth(1) {
        Some(port) => port.parse()?,
        None => 8750,
    };
    let server = release_server::Server::start(port, &token)?;
    println!("{}", server.url());
    loop {
        std::thread::park();
    }
}
