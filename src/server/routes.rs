//! `GET /` and `POST /check`, as a page, JSON or plain text.

use std::{
    convert::Infallible,
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;
use http_body_util::BodyExt;
use hyper::{
    Method, Request, Response, StatusCode,
    body::Incoming,
    header::{self, HeaderName, HeaderValue},
};
use multer::{Constraints, Multipart, SizeLimit};
use tokio::{sync::oneshot, time::timeout};

use super::{
    Site, log,
    queue::{Client, Queue, Refused},
};
use crate::{
    domain::{Marks, printable},
    grader::Grader,
    intake::{Found, MAX_FILE_MB, decode},
    report::{self, Form, Ink, Story},
    results::{Results, Status},
    source::Source,
};

const UPLOAD_TIME: Duration = Duration::from_secs(30);
const COOKIE: &str = "roadtest=";
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; form-action 'self'";

#[derive(Clone)]
pub struct Visit {
    pub site: Arc<Site>,
    pub queue: Arc<Queue>,
    pub address: IpAddr,
    pub is_queued: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
enum Format {
    Page,
    Json,
    Text,
}

struct Upload {
    /// By name.
    files: Vec<(String, Vec<u8>)>,
    is_pasted: bool,
}

/// A status, and what to tell the student.
type Refusal = (StatusCode, &'static str);

const FAILED: Refusal =
    (StatusCode::INTERNAL_SERVER_ERROR, "The checker failed, through no fault of your file. Try again.");
const TOO_LARGE: Refusal =
    (StatusCode::PAYLOAD_TOO_LARGE, "That is over the limit of 1 MB. Send only your .c and .h files.");
const NO_FILE: Refusal =
    (StatusCode::BAD_REQUEST, "Choose your .c file, or paste its text. With curl, use -F file=@yours.c");

fn text_of(request: &Request<Incoming>, name: &HeaderName) -> String {
    request
        .headers()
        .get(name)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).into())
        .unwrap_or_default()
}

impl Visit {
    pub async fn answer(self, request: Request<Incoming>) -> Result<Response<String>, Infallible> {
        let mut entry = log::Entry::new(self.address, request.method(), request.uri().path());
        let asked = text_of(&request, &header::ACCEPT) + request.uri().query().unwrap_or_default();
        let format = match () {
            () if asked.contains("json") => Format::Json,
            () if asked.starts_with("text/plain") || asked.contains("format=text") => Format::Text,
            () => Format::Page,
        };
        let cookies = text_of(&request, &header::COOKIE);
        let cookie = cookies.split(';').find_map(|pair| pair.trim().strip_prefix(COOKIE));
        let user = self
            .site
            .user_header
            .as_ref()
            .map(|name| text_of(&request, name))
            .filter(|user| !user.is_empty());
        let name = user.as_deref().or(cookie).map(|name| name.chars().take(100).collect());
        let client = Client { address: self.address, name };

        let outcome = match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/" | "/check") => {
                self.site.form("", "").page().map(|page| reply(Format::Page, page)).map_err(|_| FAILED)
            }
            (&Method::GET, "/check.js") => {
                Ok(with_type("text/javascript", include_str!("../../templates/check.js").into()))
            }
            (&Method::POST, "/check") => self.check(request, client, format).await,
            _ => Err((StatusCode::NOT_FOUND, "There is no such page.")),
        };
        let mut response = outcome.unwrap_or_else(|refusal| self.refuse(refusal, format));
        // It names a browser only so that it gets its own turn in the queue.
        let new_cookie = format!("{COOKIE}{:x}; SameSite=Lax; HttpOnly", RandomState::new().hash_one(0));
        let headers = response.headers_mut();
        headers.extend(
            HeaderValue::try_from(new_cookie)
                .ok()
                .filter(|_| cookie.is_none())
                .map(|value| (header::SET_COOKIE, value)),
        );
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        entry.status = Some(response.status());
        Ok(response)
    }

    async fn check(
        &self,
        request: Request<Incoming>,
        client: Client,
        format: Format,
    ) -> Result<Response<String>, Refusal> {
        let too_slow = (StatusCode::REQUEST_TIMEOUT, "The upload took more than 30 seconds. Try again.");
        let upload = timeout(UPLOAD_TIME, receive(request)).await.map_err(|_| too_slow)??;
        let (site, (sender, receiver)) = (self.site.clone(), oneshot::channel());
        let job = move || {
            if !sender.is_closed() {
                let _ = sender.send(site.grade(upload, format));
            }
        };
        self.queue.push(client, Box::new(job)).map_err(|why| match why {
            Refused::TooOften => {
                (StatusCode::TOO_MANY_REQUESTS, "You are checking very often. Wait a minute, and try again.")
            }
            Refused::Full => {
                (StatusCode::SERVICE_UNAVAILABLE, "The checker is very busy. Try again in a minute.")
            }
        })?;
        self.is_queued.store(true, Relaxed);
        receiver.await.map_err(|_| FAILED)?.map(|body| reply(format, body))
    }

    fn refuse(&self, (status, message): Refusal, format: Format) -> Response<String> {
        let body = match format {
            Format::Page => self.site.form(message, "").page().unwrap_or(message.into()),
            Format::Json => format!("{}\n", serde_json::json!({ "error": message })),
            Format::Text => format!("{message}\n"),
        };
        let mut response = reply(format, body);
        *response.status_mut() = status;
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(60));
        }
        response
    }
}

/// Each field `file`, or else the field `text`.
async fn receive(request: Request<Incoming>) -> Result<Upload, Refusal> {
    let limit = MAX_FILE_MB << 20;
    let with_envelope = limit + (16 << 10);
    if text_of(&request, &header::CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > with_envelope) {
        return Err(TOO_LARGE);
    }
    let boundary = multer::parse_boundary(text_of(&request, &header::CONTENT_TYPE)).map_err(|_| NO_FILE)?;
    let limits = Constraints::new().size_limit(SizeLimit::new().whole_stream(with_envelope).per_field(limit));
    let mut fields = Multipart::with_constraints(request.into_body().into_data_stream(), boundary, limits);
    let refusal = |error| match error {
        multer::Error::StreamSizeExceeded { .. } | multer::Error::FieldSizeExceeded { .. } => TOO_LARGE,
        _ => NO_FILE,
    };
    let (mut files, mut pasted) = (Vec::new(), Vec::new());
    while let Some(field) = fields.next_field().await.map_err(refusal)? {
        let (is_wanted, is_pasted) =
            (matches!(field.name(), Some("file" | "text")), field.name() == Some("text"));
        let name = field
            .file_name()
            .and_then(|path| path.rsplit(['/', '\\']).next())
            .unwrap_or("pasted.c")
            .chars()
            .take(100)
            .collect();
        let bytes = field.bytes().await.map_err(refusal)?.to_vec();
        if is_wanted && !bytes.trim_ascii().is_empty() {
            if is_pasted { pasted = vec![(name, bytes)] } else { files.push((name, bytes)) }
        }
    }
    let is_pasted = files.is_empty();
    Some(Upload { files: if is_pasted { pasted } else { files }, is_pasted })
        .filter(|upload| !upload.files.is_empty())
        .ok_or(NO_FILE)
}

impl Site {
    fn form<'a>(&self, message: &'a str, pasted: &'a str) -> Form<'a> {
        let titles: Vec<_> =
            self.graders.iter().map(|(grader, _)| grader.suite.rubric.title.as_str()).collect();
        Form { title: titles.join(" or "), message, pasted }
    }

    fn grade(&self, upload: Upload, format: Format) -> Result<String, Refusal> {
        let found = Found::of_uploads(upload.files);
        let sources: Vec<_> =
            found.candidates.iter().map(|file| (&file.name, Source::new(decode(&file.bytes)))).collect();
        if sources.iter().all(|(_, source)| source.text().contains('\0')) {
            return Err((
                StatusCode::UNPROCESSABLE_ENTITY,
                "That is not a text file, or a zip with a C file in it. Send your .c file, and not a document.",
            ));
        }
        let likeness = |grader: &Grader| {
            sources.iter().map(|(name, source)| grader.suite.likeness(name, source)).sum::<usize>()
        };
        let fits = self.graders.iter().map(|each| (likeness(&each.0), each));
        let best = fits
            .max_by_key(|(likeness, _)| *likeness)
            .filter(|(likeness, _)| *likeness > 0 || self.graders.len() == 1);
        let unknown = "None of the assignment's functions is in that file. Check that it is the right one.";
        let (_, (grader, hidden)) = best.ok_or((StatusCode::UNPROCESSABLE_ENTITY, unknown))?;

        let (run, graded) = (grader.run(), grader.grade("", found));
        let (listing, mut student) = (graded.listing().unwrap_or_default(), graded.student.clone());
        if student.status == Status::GraderError {
            log::line(&format!("error: {}", printable(&student.reason.unwrap_or_default())));
            return Err(FAILED);
        }
        student = student.without_secrets();
        if *hidden != Marks::ZERO {
            student.reason.get_or_insert(format!(
                "hidden cases carry {} more, and are not tried here",
                report::plural(hidden, "mark")
            ));
        }
        let render = || -> Result<String> {
            let command = report::check_command(&student, "");
            let story = Story::new(&run, &student, &command);
            match format {
                Format::Json => report::json(&Results::of_one(run.clone(), student.clone())),
                Format::Text => Ok(report::text(&story, Ink::Plain)),
                Format::Page => {
                    let form = self.form("", if upload.is_pasted { listing } else { "" });
                    report::student_page(&run.title, &story, &student, listing, Some(&form))
                }
            }
        };
        render().map_err(|_| FAILED)
    }
}

fn reply(format: Format, body: String) -> Response<String> {
    let kind = match format {
        Format::Page => "text/html; charset=utf-8",
        Format::Json => "application/json",
        Format::Text => "text/plain; charset=utf-8",
    };
    with_type(kind, body)
}

fn with_type(kind: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
