//! The desk's addresses. Each starts with a token, and only the desk's own pages may use one.

use std::{net::SocketAddr, sync::Arc};

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderValue},
    http::request::Parts,
};
use percent_encoding::percent_decode_str;

use super::keeper::Keeper;
use crate::report::{self, Desk, Setting, Story};

/// Enough for one ruling about 10,000 students.
const MAX_CHANGE_BYTES: usize = 32 << 20;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; form-action 'none'; frame-ancestors 'none'";
const PAGE: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const SCRIPT: &str = "text/javascript";

pub struct Routes {
    pub keeper: Arc<Keeper>,
    pub address: SocketAddr,
    pub token: String,
}

type Reply = (StatusCode, &'static str, Vec<u8>);

fn words(status: StatusCode, text: impl Into<String>) -> Reply {
    (status, TEXT, text.into().into())
}

impl Routes {
    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<Full<Bytes>>> {
        let (head, body) = request.into_parts();
        let (status, kind, bytes) = match self.admit(&head) {
            None => words(StatusCode::FORBIDDEN, "Open the address that `roadtest review` printed."),
            Some(path) => match Limited::new(body, MAX_CHANGE_BYTES).collect().await {
                Err(_) => {
                    words(StatusCode::PAYLOAD_TOO_LARGE, "That change is over 32 MB, and was not saved.")
                }
                Ok(body) => {
                    let reply = move || self.reply(&head.method, &path, &body.to_bytes());
                    tokio::task::spawn_blocking(reply)
                        .await?
                        .unwrap_or_else(|error| words(StatusCode::CONFLICT, format!("{error:#}")))
                }
            },
        };
        let mut response = Response::new(Full::from(bytes));
        *response.status_mut() = status;
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        Ok(response)
    }

    /// The path after the token. Another site can name this machine or post a form to it, and then gives itself away in a header.
    fn admit(&self, head: &Parts) -> Option<String> {
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST)?;
        let is_here =
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.address.port()));
        let is_own_page =
            text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        let is_no_form = head.method == Method::GET || text(header::CONTENT_TYPE) == Some("application/json");
        let (token, path) = head.uri.path().strip_prefix('/')?.split_once('/')?;
        // Hashes are compared in constant time.
        let has_token = blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes());
        (is_here && is_own_page && is_no_form && has_token).then(|| path.into())
    }

    fn reply(&self, method: &Method, path: &str, body: &[u8]) -> Result<Reply> {
        let (keeper, (view, trouble), root) = (&self.keeper, self.keeper.view(), format!("/{}/", self.token));

        let (results, trouble) = (&view.results, trouble.as_deref());
        let desk = Desk { results, rulings: &view.rulings, root: &root, files: &view.files, trouble };
        let named = |id: &str| {
            results.students.iter().find(|each| each.student == percent_decode_str(id).decode_utf8_lossy())
        };
        let (kind, bytes) = match (method, &path.split('/').collect::<Vec<_>>()[..]) {
            (&Method::POST, ["change"]) => {
                let saved =
                    serde_json::from_slice(body).map_err(Into::into).and_then(|change| keeper.save(&change));
                (TEXT, saved.context("Not saved")?.into())
            }
            (&Method::GET, [""]) => (PAGE, report::index_page(results, Some(&desk))?.into()),
            (&Method::GET, ["index.js"]) => (SCRIPT, include_str!("../../../templates/index.js").into()),
            (&Method::GET, ["desk.js"]) => (SCRIPT, include_str!("../../../templates/desk.js").into()),
            (&Method::GET, ["students", id, "report.html"]) if let Some(student) = named(id) => {
                let source = view.sources.get(&student.student).map_or("", |text| text);
                let command = report::check_command(student, &view.memory.cases().options(&results.run))
                    + " --show-hidden";
                let story = Story::new(&results.run, student, &command);
                (
                    PAGE,
                    report::student_page(&results.run.title, &story, student, source, Setting::Desk(&desk))?
                        .into(),
                )
            }
            (&Method::GET, ["pairs", nth])
                if let Ok(nth) = nth.parse::<usize>()
                    && let Some(pair) = results.similar.get(nth) =>
            {
                let sides = view.compared()?.sides(pair).context("one of these files has gone")?;
                (PAGE, report::pair_page(&desk, nth, sides)?.into())
            }
            (&Method::GET, ["files", name]) if view.files.iter().any(|file| file == name) => {
                keeper.flush()?;
                ("application/octet-stream", keeper.read(name)?)
            }
            _ => return Ok(words(StatusCode::NOT_FOUND, "There is no such page.")),
        };
        Ok((StatusCode::OK, kind, bytes))
    }
}
