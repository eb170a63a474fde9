//! Many lines of configuration for one wait at FRR's prompt.
//!
//! The connection's `edit_config` waits a tenth of a second after each line. This pastes the lines, as a person would,
//! and then looks for FRR's complaints in what the terminal has shown.

use std::time::{Duration, Instant};

use ansible_module_core::connection::Connection;
use ansible_module_core::prelude::*;

/// So many of the longest lines fit into a terminal's buffer of 4 KiB, and FRR takes them well within the time limit
/// of one call.
const LINES_AT_ONCE: usize = 32;

/// How long to go on reading the rest of an answer that the connection has broken off.
const RECOVERY_TIME: Duration = Duration::from_secs(10);

/// Fails if FRR refuses a line. It takes the others all the same.
pub fn configure(device: &Connection, permit: &Permit, lines: &[String]) -> Result<()> {
    let mut complaints = Vec::new();
    for part in lines.chunks(LINES_AT_ONCE) {
        match paste(device, permit, part) {
            Ok(screen) => complaints.extend(complaints_in(&screen)),
            Err(error) => {
                recover(device);
                return Err(error);
            }
        }
    }
    if complaints.is_empty() {
        return Ok(());
    }
    Err(Error::msg(complaints.join("; ")))
}

/// Gives what the terminal has shown: each line after its prompt, and below it the answer.
fn paste(device: &Connection, permit: &Permit, lines: &[String]) -> Result<String> {
    let answer = device.call("get").arg("configure terminal").query()?;
    if let Some(complaint) = answer.as_str().and_then(|text| text.strip_prefix('%')) {
        return Err(Error::msg(format!("the router says: {}", complaint.trim())));
    }

    let text = format!("{}\nend", lines.join("\n"));
    let sending = device.call("get").arg(text).kwarg("sendonly", true);
    sending.run(permit)?;

    // The connection stops at any prompt that a pause follows. Only the prompt after `end` is the last.
    let mut screen = String::new();
    loop {
        let piece = device
            .call("receive")
            .kwarg("strip_prompt", false)
            .query()?;
        let piece = piece.as_str().context("the router sent no text")?;
        screen += piece;
        let prompt = piece.lines().last().context("the router has hung up")?;
        if !prompt.contains("(config)#") {
            return Ok(screen);
        }
    }
}

/// The connection takes only some of FRR's complaints for errors. These are the others.
fn complaints_in(screen: &str) -> Vec<String> {
    let mut complaints = Vec::new();
    for exchange in screen.split("(config)#") {
        let Some((line, answer)) = exchange.split_once("\n%") else {
            continue;
        };
        // The last line is the start of the next prompt.
        let answer = answer.rsplit_once('\n').map_or(answer, |(text, _)| text);
        let words: Vec<&str> = answer.split_whitespace().collect();
        complaints.push(format!(
            "the router refuses `{}`: {}",
            line.trim(),
            words.join(" ")
        ));
    }
    complaints
}

/// Leaves the configuration mode, and reads what is left of the answer, which the next command would get otherwise.
fn recover(device: &Connection) {
    let started = Instant::now();
    // Each line can raise an error of its own.
    for _ in 0..=LINES_AT_ONCE {
        if device.call("get").arg("end").query().is_ok() || started.elapsed() > RECOVERY_TIME {
            return;
        }
    }
}
