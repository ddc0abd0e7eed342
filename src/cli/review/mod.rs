//! `roadtest review`

mod keeper;
mod routes;
mod session;

use std::{
    fs,
    io::{IsTerminal, Write},
    net::Ipv4Addr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use itertools::Itertools;
use tempfile::NamedTempFile;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use self::{keeper::Keeper, routes::Routes, session::Session};
use super::{Exit, print, setup};
use crate::output::{Output, RESULTS};

const HEADER_TIME: Duration = Duration::from_secs(10);

/// Open a class's results in the browser, to settle, adjust, mark by hand, comment and look for copying
///
/// Each change is saved at once, in adjustments.csv or notes.csv, and updates the reports and the uploads.
/// Only this machine can reach the page, and only with the address that is printed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest review                       the only results under reports/
  roadtest review reports/traffic-jam")]
pub struct Arguments {
    /// Where `grade` put the results [default: this folder, or the only one in reports/]
    dir: Option<PathBuf>,
    /// [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// For a class that was marked with --no-sandbox
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let out = arguments.dir.clone().map_or_else(only_results, Ok)?;
    ensure!(
        out.join(RESULTS).exists(),
        "there are no results in {}. Run `roadtest grade` first, or name the folder that it wrote.",
        out.display()
    );
    let keeper = Keeper::start(
        out.clone(),
        Session::new(out.clone(), setup::confinement_for_a_class(arguments.no_sandbox)?),
    )?;
    let mut secret = [0; 16];
    ensure!(
        rustix::rand::getrandom(&mut secret, rustix::rand::GetRandomFlags::empty())? == secret.len(),
        "cannot draw a token"
    );
    let token = format!("{:032x}", u128::from_le_bytes(secret));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let cannot =
            || format!("cannot listen on port {}. Leave out --port, or give a free one", arguments.port);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port)).await.with_context(cannot)?;
        let routes = Arc::new(Routes { keeper: keeper.clone(), address: listener.local_addr()?, token });
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let address = format!("http://{}/{}/", routes.address, routes.token);
        print(&format!(
            "Each change is saved at once. Press Ctrl-C when you are done. The desk is at {address}\n"
        ))?;
        let _page =
            (!arguments.no_open && std::io::stdout().is_terminal()).then(|| open_browser(&out, &address));
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = terminate.recv() => return anyhow::Ok(()),
                _ = interrupt.recv() => return Ok(()),
            };
            let (Ok((stream, _)), routes) = (accepted, routes.clone()) else { continue };
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
            tokio::spawn(http.serve_connection(
                TokioIo::new(stream),
                service_fn(move |request| routes.clone().answer(request)),
            ));
        }
    })?;
    keeper.flush().context("every ruling is saved, and the next `grade` or `review` will apply it")?;
    print(&format!("The reports and the uploads in {} are up to date.\n", out.display())).map(|()| Exit::Done)
}

fn only_results() -> Result<PathBuf> {
    if Path::new(RESULTS).exists() {
        return Ok(".".into());
    }
    let folders = fs::read_dir("reports").into_iter().flatten().flatten().map(|entry| entry.path());
    match &folders.filter(|folder| folder.join(RESULTS).exists()).sorted().collect_vec()[..] {
        [only] => Ok(only.clone()),
        [] => bail!(
            "there are no results here or in reports/. Run `roadtest grade` first, or name the folder that it wrote."
        ),
        several => bail!(
            "it could be {}. Name the one to review.",
            several.iter().map(|path| path.display()).format(" or ")
        ),
    }
}

/// Through a page that only this user can read, as anybody on the machine can see a command's arguments.
/// If this fails, the address has been printed anyway.
fn open_browser(out: &Path, address: &str) -> Option<NamedTempFile> {
    let mut page = tempfile::Builder::new().suffix(".html").tempfile_in(Output::private(out, "")).ok()?;
    write!(page, "<!doctype html><meta http-equiv=refresh content='0; url={address}'>").ok()?;
    let start = |program| {
        Command::new(program)
            .arg(page.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()
    };
    ["wslview", "xdg-open"].into_iter().find_map(start).map(|_| page)
}
