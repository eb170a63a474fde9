//! A response whose body is still arriving.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use hyper::body::{Buf, Bytes};
use reqwest::StatusCode;
use reqwest::header::{
    CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, TRANSFER_ENCODING,
};

use super::failure;
use super::timer::Timer;

const UNMARKED_END: &str = "the response may be cut short: it has no length, and its TLS connection was not closed properly; give a checksum";

pub struct Incoming {
    response: reqwest::Response,
    /// As at the start. reqwest counts it down while the body is read.
    length: Option<u64>,
    timer: Timer,
    /// What has arrived and not been read.
    chunk: Bytes,
    /// What follows `chunk`, once that is known.
    end: Option<End>,
    needs_marked_end: bool,
}

enum End {
    Marked,
    /// Without a length or TLS's own farewell. Many servers end a body so, and so does a broken connection.
    Unmarked,
    Failed(io::Error),
}

impl Incoming {
    pub(super) fn new(response: reqwest::Response, timer: Timer) -> Self {
        Self {
            length: response.content_length(),
            response,
            timer,
            chunk: Bytes::new(),
            end: None,
            needs_marked_end: false,
        }
    }

    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    /// In lower case, and empty if the server names none.
    pub fn content_type(&self) -> String {
        let value = self.headers().get(CONTENT_TYPE);
        let text = value.and_then(|value| value.to_str().ok());
        text.unwrap_or_default().to_ascii_lowercase()
    }

    /// Makes it an error if the body ends in a way that a broken connection would too.
    pub fn require_marked_end(&mut self) {
        self.needs_marked_end = true;
    }

    /// About `size` bytes from the start of the body, unpacked. Reading still gives the whole, and any error.
    pub fn peek(&mut self, size: usize) -> Vec<u8> {
        let mut arrived = self.chunk.to_vec();
        while arrived.len() < size && self.end.is_none() {
            arrived.extend(self.next_chunk());
        }
        self.chunk = arrived.into();
        if !self.is_packed() {
            return self.chunk.to_vec();
        }

        let mut start = Vec::new();
        let decoder = MultiGzDecoder::new(&self.chunk[..]);
        // It fails where the input breaks off, and keeps what came before.
        let _ = decoder.take(size as u64).read_to_end(&mut start);
        start
    }

    /// Empty at the end, which it then notes.
    fn next_chunk(&mut self) -> Bytes {
        let end = match self.timer.wait(self.response.chunk()) {
            Ok(Ok(Some(chunk))) => return chunk,
            Ok(Ok(None)) => End::Marked,
            Ok(Err(error)) => {
                let error = failure::explain(&error);
                if self.ends_at_close() && failure::is_early_close(&error) {
                    End::Unmarked
                } else {
                    End::Failed(error)
                }
            }
            Err(timed_out) => End::Failed(timed_out),
        };
        self.end = Some(end);
        Bytes::new()
    }

    /// The size of the body, if the server has announced it. After `HEAD` it is 0.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// Whether only the end of the connection marks the end of the body.
    fn ends_at_close(&self) -> bool {
        let headers = self.headers();
        !headers.contains_key(CONTENT_LENGTH) && !headers.contains_key(TRANSFER_ENCODING)
    }

    pub fn is_packed(&self) -> bool {
        let Some(encoding) = self.headers().get(CONTENT_ENCODING) else {
            return false;
        };
        let encoding = encoding.as_bytes().to_ascii_lowercase();
        (encoding == b"gzip" || encoding == b"x-gzip") && self.length() != Some(0)
    }

    /// The body, without its gzip encoding if it has one.
    pub fn unpacked(self) -> io::Result<Box<dyn Read>> {
        if !self.is_packed() {
            return Ok(Box::new(self));
        }
        let mut packed = BufReader::new(self);
        // Servers put the header on empty bodies too, which are not valid gzip.
        if packed.fill_buf()?.is_empty() {
            return Ok(Box::new(io::empty()));
        }
        Ok(Box::new(Unpacked(MultiGzDecoder::new(packed))))
    }
}

/// The body as it comes.
impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            match &self.end {
                None => self.chunk = self.next_chunk(),
                Some(End::Failed(error)) => {
                    return Err(io::Error::new(error.kind(), error.to_string()));
                }
                Some(End::Unmarked) if self.needs_marked_end => {
                    return Err(io::Error::other(UNMARKED_END));
                }
                Some(End::Marked | End::Unmarked) => return Ok(0),
            }
        }
        (&mut self.chunk).reader().read(buffer)
    }
}

/// Says that gzip is at fault, which the decoder's own errors do not.
struct Unpacked(MultiGzDecoder<BufReader<Incoming>>);

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let message = format!("cannot unpack the gzip-encoded response: {error}");
            io::Error::new(error.kind(), message)
        })
    }
}
