//! The body of a request, from memory or streamed from a file.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::{Bytes, Frame};

use super::timer::Timer;

const BLOCK_SIZE: u64 = 64 * 1024;

#[derive(Clone)]
pub enum Body {
    Bytes(Bytes),
    File(PathBuf),
}

impl Body {
    /// The content from its start, and its length.
    pub fn open(&self, timer: &Timer) -> io::Result<(reqwest::Body, u64)> {
        match self {
            Self::Bytes(bytes) => Ok((bytes.clone().into(), bytes.len() as u64)),
            Self::File(path) => {
                let upload = Upload::open(path, timer).map_err(|error| unreadable(path, error))?;
                let length = upload.remaining;
                Ok((reqwest::Body::wrap(upload), length))
            }
        }
    }
}

/// Written by hand, since reqwest's own body for a file tells nobody that the transfer is moving.
struct Upload {
    path: PathBuf,
    file: fs::File,
    remaining: u64,
    timer: Timer,
}

impl Upload {
    fn open(path: &Path, timer: &Timer) -> io::Result<Self> {
        // Nothing else has a length, and opening a named pipe would block.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = fs::File::open(path)?;
        Ok(Self {
            path: path.into(),
            remaining: file.metadata()?.len(),
            file,
            timer: timer.clone(),
        })
    }

    fn next_block(&mut self) -> io::Result<Frame<Bytes>> {
        let size = self.remaining.min(BLOCK_SIZE);
        let mut block = vec![0; size as usize];
        self.file
            .read_exact(&mut block)
            .map_err(|error| unreadable(&self.path, error))?;
        self.remaining -= size;
        self.timer.note_progress();
        Ok(Frame::data(block.into()))
    }
}

impl hyper::body::Body for Upload {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if self.remaining == 0 {
            return Poll::Ready(None);
        }
        Poll::Ready(Some(self.next_block()))
    }
}

fn unreadable(path: &Path, error: io::Error) -> io::Error {
    io::Error::other(format!("cannot read {}: {error}", path.display()))
}
