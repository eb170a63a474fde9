//! Feeding a child process and collecting its output, in one thread and without deadlock.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use super::check;

/// The longest wait between looks at a child whose pipes are quiet.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub struct Finished {
    pub status: ExitStatus,
    pub output: [Vec<u8>; 2],
    pub timed_out: bool,
}

/// Returns when the child ends, even if a daemon that it started still holds the pipes.
/// With a `timeout`, the child must lead its own process group.
pub fn communicate(
    mut child: Child,
    mut input: &[u8],
    timeout: Option<Duration>,
) -> io::Result<Finished> {
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut stdin = non_blocking(child.stdin.take())?;
    let mut readers = [
        non_blocking(child.stdout.take())?,
        non_blocking(child.stderr.take())?,
    ];
    let mut output = [Vec::new(), Vec::new()];
    let mut pause = Duration::from_micros(50);
    let mut timed_out = false;
    loop {
        let status = child.try_wait()?;
        for (reader, collected) in readers.iter_mut().zip(&mut output) {
            drain(reader, collected)?;
        }
        if let Some(status) = status {
            return Ok(Finished {
                status,
                output,
                timed_out,
            });
        }
        match stdin.as_mut().map(|pipe| pipe.write(input)) {
            Some(Ok(written)) if written < input.len() => input = &input[written..],
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => stdin = None,
        }
        if !timed_out && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            timed_out = true;
            // SAFETY: the child has not been reaped, so its id still names its own group.
            unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
            // It may have left that group.
            let _ = child.kill();
        }
        if stdin.is_none() && readers.iter().all(Option::is_none) {
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        } else {
            wait_for([
                (&stdin, libc::POLLOUT),
                (&readers[0], libc::POLLIN),
                (&readers[1], libc::POLLIN),
            ]);
        }
    }
}

fn non_blocking(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Option<File>> {
    let Some(pipe) = pipe.map(Into::into) else {
        return Ok(None);
    };
    // SAFETY: the descriptor is open.
    check(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) })?;
    Ok(Some(pipe.into()))
}

/// Reads what is there, but no more than a pipe can hold, so that an endless writer cannot hold up the timeout.
fn drain(reader: &mut Option<File>, collected: &mut Vec<u8>) -> io::Result<()> {
    match reader
        .as_ref()
        .map(|pipe| pipe.take(1 << 20).read_to_end(collected))
    {
        Some(Ok(0)) => *reader = None,
        Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(error),
        _ => {}
    }
    Ok(())
}

fn wait_for(pipes: [(&Option<File>, libc::c_short); 3]) {
    let mut polled = pipes.map(|(pipe, events)| libc::pollfd {
        fd: pipe.as_ref().map_or(-1, File::as_raw_fd),
        events,
        revents: 0,
    });
    // SAFETY: the pointer and the count describe `polled`. An error only ends the wait early.
    unsafe {
        libc::poll(
            polled.as_mut_ptr(),
            3,
            LONGEST_PAUSE.as_millis() as libc::c_int,
        )
    };
}
