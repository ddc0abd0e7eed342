//! The web page on which students check their work.
//!
//! One thread does all the talking, so a slow upload holds no grader. Whole uploads go through a
//! fair queue to the grading threads. Nothing is kept once it is answered.

mod checking;
mod log;
mod queue;
mod routes;

use std::{
    collections::VecDeque,
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use hyper::{header::HeaderName, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    signal::unix::{SignalKind, signal},
    task::{AbortHandle, JoinSet},
};

use self::{queue::Queue, routes::Visit};
use crate::{domain::Marks, grader::Grader, report::Download};

/// Past this, the connection that has taken longest to send its request makes way for a new one.
const MAX_SENDING: usize = 400;
const HEADER_TIME: Duration = Duration::from_secs(10);
const CONNECTION_TIME: Duration = Duration::from_secs(600);

pub struct Site {
    /// Each with the marks that its hidden cases carry. None of them has a hidden case.
    pub graders: Vec<(Grader, Marks)>,
    /// The header in which a proxy names the user who has logged in.
    pub user_header: Option<HeaderName>,
    pub downloads: Vec<Download>,
}

/// Calls `announce` once it is ready. On SIGTERM or Ctrl-C, it answers what it has accepted and returns.
pub fn serve(
    listener: TcpListener,
    site: Site,
    jobs: usize,
    announce: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (site, queue) = (Arc::new(site), Arc::new(Queue::default()));
    for _ in 0..jobs {
        let queue = queue.clone();
        std::thread::Builder::new().spawn(move || queue.work())?;
    }
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let mut stop = async || tokio::select! { _ = terminate.recv() => (), _ = interrupt.recv() => () };
        announce()?;
        let (mut open, mut sending) = (JoinSet::new(), VecDeque::<(AbortHandle, Arc<AtomicBool>)>::new());
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = stop() => break,
            };
            while open.try_join_next().is_some() {}
            sending.retain(|(task, is_queued)| !task.is_finished() && !is_queued.load(Relaxed));
            if (sending.len() >= MAX_SENDING || accepted.is_err())
                && let Some((oldest, _)) = sending.pop_front()
            {
                oldest.abort();
            }
            let Ok((stream, peer)) = accepted else {
                // Probably out of descriptors, for a moment.
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            };
            let visit = Visit {
                site: site.clone(),
                queue: queue.clone(),
                address: peer.ip(),
                is_queued: Arc::default(),
            };
            let is_queued = visit.is_queued.clone();
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIME)
                .keep_alive(false)
                .max_buf_size(64 << 10);
            let connection = http.serve_connection(
                TokioIo::new(stream),
                service_fn(move |request| visit.clone().answer(request)),
            );
            sending.push_back((open.spawn(tokio::time::timeout(CONNECTION_TIME, connection)), is_queued));
        }
        drop(listener);
        while open.try_join_next().is_some() {}
        log::line(&format!("stopping, once the open requests are answered: {}", open.len()));
        tokio::select! {
            _ = open.join_all() => Ok(()),
            () = stop() => bail!("stopped by a second signal, with requests unanswered"),
        }
    })
}
