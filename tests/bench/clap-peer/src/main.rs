use clap::Parser;

/// Greet someone.
#[derive(Parser)]
struct Greet {
    /// Whom.
    name: String,
}

fn main() {
    println!("Hello, {}", Greet::parse().name);
}
