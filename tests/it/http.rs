//! Just enough of a client to talk to `roadtest serve` and `roadtest review`. The speed benchmark uses it too.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

pub struct Server {
    pub process: Child,
    pub address: String,
    /// The path of its first page.
    pub root: String,
    #[allow(dead_code, reason = "the benchmark does not read it")]
    pub log: tempfile::NamedTempFile,
}

impl Server {
    /// `command` is a `roadtest serve`.
    pub fn start(mut command: Command) -> Self {
        command.args(["--listen", "127.0.0.1:0"]);
        Self::start_any(command)
    }

    /// `command` ends its first line with an address.
    pub fn start_any(mut command: Command) -> Self {
        let log = tempfile::NamedTempFile::new().expect("there is room for its log");
        command.stderr(log.reopen().expect("the log opens"));
        let mut process = command.stdout(Stdio::piped()).spawn().expect("it starts");
        let line = process
            .stdout
            .take()
            .and_then(|out| BufReader::new(out).lines().next()?.ok())
            .expect("it listens");
        let (address, path) =
            line.rsplit("//").next().and_then(|rest| rest.split_once('/')).expect("it gives an address");
        Self { process, address: address.into(), root: format!("/{path}"), log }
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).expect("it accepts")
    }

    /// The status, and the whole response.
    pub fn send(&self, request: &[u8]) -> (u16, String) {
        let (mut stream, mut response) = (self.connect(), String::new());
        // A refusal may come before all of the request is taken.
        let _ = stream.write_all(request);
        let _ = stream.read_to_string(&mut response);
        (response.get(9..12).and_then(|code| code.parse().ok()).unwrap_or(0), response)
    }

    /// For a page below the first, as the desk's own pages ask for it. Any `body` is JSON.
    pub fn ask(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.address);
        self.request(&format!("{method} {}{path}", self.root), &headers, body)
    }

    /// `start` is a method and a path. Each of `headers` ends in a line end.
    pub fn request(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let length = body.len();
        self.send(
            format!(
                "{start} HTTP/1.1\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
            )
            .as_bytes(),
        )
    }

    /// A field is such as `name="text"`. Each of `headers` ends in a line end.
    pub fn upload(headers: &str, fields: &[(&str, &[u8])]) -> Vec<u8> {
        let part = |(field, contents): &(&str, &[u8])| {
            [
                format!("--edge\r\nContent-Disposition: form-data; {field}\r\n\r\n").as_bytes(),
                contents,
                b"\r\n",
            ]
            .concat()
        };
        let body: Vec<_> = fields.iter().flat_map(part).chain(*b"--edge--\r\n").collect();
        let kind = "Content-Type: multipart/form-data; boundary=edge";
        let head = format!(
            "POST /check HTTP/1.1\r\nHost: x\r\n{headers}{kind}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        [head.as_bytes(), &body].concat()
    }

    pub fn post(&self, headers: &str, field: &str, contents: &[u8]) -> (u16, String) {
        self.send(&Self::upload(headers, &[(field, contents)]))
    }

    pub fn check(&self, headers: &str, contents: &[u8]) -> (u16, String) {
        self.post(headers, "name=\"file\"; filename=\"mine.c\"", contents)
    }

    pub fn results(&self, headers: &str, contents: &[u8]) -> roadtest::results::Results {
        let (_, response) = self.check(&format!("Accept: application/json\r\n{headers}"), contents);
        serde_json::from_str(response.split_once("\r\n\r\n").map_or("", |(_, body)| body)).expect(&response)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
