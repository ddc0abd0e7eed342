//! `GET /` and `POST /check`, as a page, JSON or plain text.

use std::{
    borrow::Cow,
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
use http_body_util::{BodyExt, Full};
use hyper::{
    Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderName, HeaderValue},
};
use multer::{Constraints, Multipart, SizeLimit};
use tokio::{sync::oneshot, time::timeout};

use super::{
    Site,
    checking::Upload,
    log,
    queue::{Client, Queue, Refused},
};
use crate::{
    domain::printable,
    intake::{MAX_FILE_MB, decode},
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
pub enum Format {
    Page,
    Json,
    Text,
}

/// A status, and what to tell the student.
pub type Refusal = (StatusCode, Cow<'static, str>);

pub const FAILED: Refusal = (
    StatusCode::INTERNAL_SERVER_ERROR,
    Cow::Borrowed("The checker failed, through no fault of your file. Try again."),
);
const TOO_LARGE: Refusal = (
    StatusCode::PAYLOAD_TOO_LARGE,
    Cow::Borrowed("That is over the limit of 1 MB. Send only your .c and .h files."),
);
const NO_FILE: Refusal = (
    StatusCode::BAD_REQUEST,
    Cow::Borrowed("Choose your .c file, or paste its text. With curl, use -F file=@yours.c"),
);

const EMPTY: Refusal = (
    StatusCode::UNPROCESSABLE_ENTITY,
    Cow::Borrowed("This file is empty. Save it in your editor, and send it again."),
);

fn text_of(request: &Request<Incoming>, name: &HeaderName) -> String {
    request
        .headers()
        .get(name)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).into())
        .unwrap_or_default()
}

impl Visit {
    pub async fn answer(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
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
                Ok(with_type("text/javascript", include_str!("../../templates/check.js")))
            }
            (&Method::GET, path)
                if let Some(file) = path
                    .strip_prefix("/files/")
                    .and_then(|nth| self.site.downloads.get(nth.parse::<usize>().ok()?)) =>
            {
                Ok(with_type("application/octet-stream", file.bytes.clone()))
            }
            (&Method::POST, "/check") => self.check(request, client, format).await,
            _ => Err((StatusCode::NOT_FOUND, "There is no such page.".into())),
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
    ) -> Result<Response<Full<Bytes>>, Refusal> {
        let too_slow =
            (StatusCode::REQUEST_TIMEOUT, "The upload took more than 30 seconds. Try again.".into());
        let upload = timeout(UPLOAD_TIME, receive(request)).await.map_err(|_| too_slow)??;
        let (site, (sender, receiver)) = (self.site.clone(), oneshot::channel());
        let job = move || {
            if !sender.is_closed() {
                let _ = sender.send(site.grade(upload, format));
            }
        };
        self.queue.push(client, Box::new(job)).map_err(|why| match why {
            Refused::TooOften => (
                StatusCode::TOO_MANY_REQUESTS,
                "You are checking very often. Wait a minute, and try again.".into(),
            ),
            Refused::Full => {
                (StatusCode::SERVICE_UNAVAILABLE, "The checker is very busy. Try again in a minute.".into())
            }
        })?;
        self.is_queued.store(true, Relaxed);
        receiver.await.map_err(|_| FAILED)?.map(|body| reply(format, body))
    }

    fn refuse(&self, (status, message): Refusal, format: Format) -> Response<Full<Bytes>> {
        let body = match format {
            Format::Page => self.site.form(&message, "").page().unwrap_or(message.to_string()),
            Format::Json => format!("{}\n", serde_json::json!({ "error": message })),
            Format::Text => format!("{}\n", printable(&message)),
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
    let (mut files, mut pasted, mut earlier, mut nothing) = (Vec::new(), Vec::new(), None, NO_FILE);
    while let Some(field) = fields.next_field().await.map_err(refusal)? {
        let (is_wanted, is_pasted) =
            (matches!(field.name(), Some("file" | "text")), field.name() == Some("text"));
        let is_standing = field.name() == Some("standing");
        // A form with no file chosen sends an empty one with no name.
        if is_wanted && field.file_name().is_some_and(|name| !name.is_empty()) {
            nothing = EMPTY;
        }
        let name = field
            .file_name()
            .and_then(|path| path.rsplit(['/', '\\']).next())
            .unwrap_or("pasted.c")
            .chars()
            .take(100)
            .collect();
        let bytes = field.bytes().await.map_err(refusal)?.to_vec();
        if is_standing {
            earlier = serde_json::from_slice(&bytes).ok();
        } else if is_wanted && !decode(&bytes).trim().is_empty() {
            if is_pasted { pasted = vec![(name, bytes)] } else { files.push((name, bytes)) }
        }
    }
    let is_pasted = files.is_empty();
    Some(Upload { files: if is_pasted { pasted } else { files }, is_pasted, earlier })
        .filter(|upload| !upload.files.is_empty())
        .ok_or(nothing)
}

fn reply(format: Format, body: String) -> Response<Full<Bytes>> {
    let kind = match format {
        Format::Page => "text/html; charset=utf-8",
        Format::Json => "application/json",
        Format::Text => "text/plain; charset=utf-8",
    };
    with_type(kind, body)
}

fn with_type(kind: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
