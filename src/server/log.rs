//! One line for each request, on standard error. It holds nothing that a student wrote.

use std::{io::Write, net::IpAddr, time::Instant};

use hyper::{Method, StatusCode};

const PATHS: [&str; 3] = ["/", "/check", "/check.js"];

/// It is written when it is dropped, so a request that is given up leaves a line too.
pub struct Entry {
    start: Instant,
    request: String,
    pub status: Option<StatusCode>,
}

impl Entry {
    pub fn new(address: IpAddr, method: &Method, path: &str) -> Self {
        let method = [Method::GET, Method::HEAD, Method::POST].into_iter().find(|known| known == method);
        let path = PATHS.into_iter().find(|known| *known == path).unwrap_or("-");
        let request = format!("{address} {} {path}", method.as_ref().map_or("-", Method::as_str));
        Self { start: Instant::now(), request, status: None }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let status = self.status.as_ref().map_or("dropped", StatusCode::as_str);
        line(&format!("{} {status} {}ms", self.request, self.start.elapsed().as_millis()));
    }
}

/// A log that cannot be written must not stop the checks.
pub fn line(text: &str) {
    let _ = std::io::stderr().write_all(format!("{:.3} {text}\n", jiff::Timestamp::now()).as_bytes());
}
