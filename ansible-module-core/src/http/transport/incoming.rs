//! A response whose body is still arriving.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use hyper::body::{Buf, Bytes};
use reqwest::StatusCode;
use reqwest::header::{CONTENT_ENCODING, CONTENT_LENGTH, HeaderMap, TRANSFER_ENCODING};

use super::failure;
use super::timer::Timer;

pub struct Incoming {
    response: reqwest::Response,
    timer: Timer,
    /// What has arrived and not been read.
    chunk: Bytes,
}

impl Incoming {
    pub(super) fn new(response: reqwest::Response, timer: Timer) -> Self {
        Self {
            response,
            timer,
            chunk: Bytes::new(),
        }
    }

    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    /// The size of the body, if the server has announced it. After `HEAD` it is 0.
    pub fn length(&self) -> Option<u64> {
        self.response.content_length()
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
            match self.timer.wait(self.response.chunk())? {
                Ok(Some(chunk)) => self.chunk = chunk,
                Ok(None) => return Ok(0),
                Err(error) => {
                    let error = failure::explain(&error);
                    // Many servers end such a body without TLS's own farewell, and Python accepts that.
                    if self.ends_at_close() && failure::is_early_close(&error) {
                        return Ok(0);
                    }
                    return Err(error);
                }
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
