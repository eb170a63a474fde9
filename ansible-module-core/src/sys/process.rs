//! Feeding a child process and collecting its output, in one thread and without deadlock.
//!
//! `Child::wait_with_output` has no timeout, and would wait for any daemon that holds the pipes.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

const FIRST_PAUSE: Duration = Duration::from_micros(50);
/// The longest wait between looks at a child whose pipes are quiet.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
/// The most that a pipe can hold.
const PIPE_CAPACITY: usize = 1024 * 1024;
/// How much is kept of an output that has grown too large.
const KEPT_OF_EXCESS: usize = 1024 * 1024;

#[derive(Clone, Copy)]
pub struct Limits {
    /// With this, the child must lead its own process group.
    pub time: Option<Duration>,
    /// In bytes, for both outputs together.
    pub output: usize,
}

/// Why a child was killed.
pub enum Overrun {
    Time(Duration),
    Output(usize),
    Memory,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub overrun: Option<Overrun>,
}

/// Returns when the child ends, even if a daemon that it started still holds the pipes.
pub fn communicate(mut child: Child, input: &[u8], limits: Limits) -> io::Result<Finished> {
    let started = Instant::now();
    let mut stdin = Feeder {
        pipe: non_blocking(child.stdin.take())?,
        rest: input,
    };
    let mut stdout = Collector::new(non_blocking(child.stdout.take())?);
    let mut stderr = Collector::new(non_blocking(child.stderr.take())?);
    let mut pause = FIRST_PAUSE;
    let mut overrun = None;

    loop {
        // In this order, so that all that the child wrote before it ended is read.
        let status = child.try_wait()?;
        if let Some(excess) = collect(&mut stdout, &mut stderr, limits.output)? {
            overrun = Some(excess);
            if status.is_none() {
                kill(&mut child, limits);
            }
            stdout.abandon();
            stderr.abandon();
        }
        if let Some(status) = status {
            return Ok(Finished {
                status,
                stdout: stdout.into_bytes(),
                stderr: stderr.into_bytes(),
                overrun,
            });
        }

        stdin.write_some();
        if let Some(limit) = limits.time
            && overrun.is_none()
            && started.elapsed() >= limit
        {
            overrun = Some(Overrun::Time(limit));
            kill(&mut child, limits);
        }

        if stdin.pipe.is_none() && stdout.pipe.is_none() && stderr.pipe.is_none() {
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        } else {
            wait_for([
                (&stdin.pipe, PollFlags::OUT),
                (&stdout.pipe, PollFlags::IN),
                (&stderr.pipe, PollFlags::IN),
            ]);
        }
    }
}

/// Reads what both outputs have ready, and says if that is too much.
fn collect(
    stdout: &mut Collector,
    stderr: &mut Collector,
    limit: usize,
) -> io::Result<Option<Overrun>> {
    match stdout.read_available().and(stderr.read_available()) {
        Ok(()) if stdout.bytes.len() + stderr.bytes.len() > limit => {
            Ok(Some(Overrun::Output(limit)))
        }
        Ok(()) => Ok(None),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(Some(Overrun::Memory)),
        Err(error) => Err(error),
    }
}

/// The child's input. The pipe is closed once all is written or the child stops reading.
struct Feeder<'a> {
    pipe: Option<File>,
    rest: &'a [u8],
}

impl Feeder<'_> {
    fn write_some(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        match pipe.write(self.rest) {
            Ok(written) if written < self.rest.len() => self.rest = &self.rest[written..],
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(_) | Err(_) => self.pipe = None,
        }
    }
}

/// One of the child's outputs. The pipe is closed at its end.
struct Collector {
    pipe: Option<File>,
    bytes: Vec<u8>,
}

impl Collector {
    fn new(pipe: Option<File>) -> Self {
        Self {
            pipe,
            bytes: Vec::new(),
        }
    }

    /// Reads no more than a pipe can hold, so that an endless writer cannot hold up the timeout.
    fn read_available(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else {
            return Ok(());
        };
        // Reserved here, since `read_to_end` may abort where it cannot grow.
        self.bytes.try_reserve(PIPE_CAPACITY + 1)?;
        match pipe.take(PIPE_CAPACITY as u64).read_to_end(&mut self.bytes) {
            Ok(0) => self.pipe = None,
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.shrink_to_fit();
        self.bytes
    }

    /// Drops most of the output, and closes the pipe, which ends any other process that writes to it.
    fn abandon(&mut self) {
        self.pipe = None;
        self.bytes.truncate(KEPT_OF_EXCESS);
    }
}

fn kill(child: &mut Child, limits: Limits) {
    if limits.time.is_some() {
        // The child has not been reaped, so its id still names its own group.
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    // It may have left that group.
    let _ = child.kill();
}

fn non_blocking(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Option<File>> {
    let Some(pipe): Option<OwnedFd> = pipe.map(Into::into) else {
        return Ok(None);
    };
    rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::NONBLOCK)?;
    Ok(Some(pipe.into()))
}

/// Sleeps until one of the open pipes is ready, or for the longest pause.
fn wait_for(pipes: [(&Option<File>, PollFlags); 3]) {
    let mut watched = Vec::new();
    for (pipe, event) in pipes {
        if let Some(pipe) = pipe {
            watched.push(PollFd::new(pipe, event));
        }
    }
    let pause = Timespec::try_from(LONGEST_PAUSE).unwrap_or_default();
    // An error only ends the wait early.
    let _ = poll(&mut watched, Some(&pause));
}
