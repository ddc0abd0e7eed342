//! `roadtest serve`

use std::{net::TcpListener, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hyper::header::HeaderName;
use itertools::Itertools;

use super::{
    Exit, print,
    setup::{self, DEFAULT_SEED},
    tell,
};
use crate::{
    domain::Marks,
    marking::Suite,
    report::{self, Download},
    rubric::{Folder, Rubric},
    sandbox::Confinement,
    server::{self, Site},
};

/// Serve a web page on which students check their work. It never runs a hidden case
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest serve --assignment traffic-jam
  curl -F file=@traffic_simulation.c -H 'Accept: text/plain' http://127.0.0.1:8080/check")]
pub struct Arguments {
    /// A built-in assignment, or a folder of cases [default: the built-in one that each file attempts]
    #[arg(long, value_name = "NAME|FOLDER")]
    assignment: Option<PathBuf>,
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The header in which your proxy names the user, so that limits go by user and not by browser
    #[arg(long, value_name = "NAME")]
    user_header: Option<HeaderName>,
    /// How many files are checked at once [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    if let Some(missing) = setup::missing_protections() {
        bail!("this system lacks {missing}, and `serve` never runs strangers' code unconfined");
    }
    let folders = match &arguments.assignment {
        Some(name) => vec![Folder::named(name)?],
        None => Folder::built_in().collect(),
    };
    let grader = |folder: &Folder| {
        let whole = Rubric::load(folder)?;
        tell("cases", &folder.describe());
        let (all, visible) = (f64::from(whole.marks), whole.visible());
        ensure!(!visible.tasks.is_empty(), "every rule is hidden, so there is nothing for students to check");
        let hidden = Marks::nearest(all - f64::from(visible.marks));
        Ok((setup::grader(visible, DEFAULT_SEED, Confinement::FULL)?, hidden))
    };
    let graders: Vec<_> = folders.iter().map(grader).collect::<Result<_>>()?;
    let downloads = graders
        .iter()
        .map(|(grader, _)| downloads(&grader.suite, graders.len() > 1))
        .flatten_ok()
        .collect::<Result<_>>()?;
    let site = Site { graders, downloads, user_header: arguments.user_header.clone() };
    let cannot = || {
        format!("cannot listen on {}. Give --listen a free address, such as 127.0.0.1:8081", arguments.listen)
    };
    let listener = TcpListener::bind(&arguments.listen).with_context(cannot)?;
    let welcome = format!("Students can check their work at http://{}/\n", listener.local_addr()?);
    let jobs = arguments.jobs.map_or(std::thread::available_parallelism()?.get(), usize::from);
    server::serve(listener, site, jobs, || print(&welcome)).map(|()| Exit::Done)
}

/// What `init` and `rules` give. Each is named after its assignment if that `is_one_of_several`.
fn downloads(suite: &Suite, is_one_of_several: bool) -> Result<Vec<Download>> {
    let (title, stem) = (&suite.rubric.title, suite.rubric.name());
    let download = |what: &str, (name, bytes)| {
        let label = if is_one_of_several { format!("the {title} {what}") } else { format!("the {what}") };
        Download { label, name, bytes }
    };
    let files = suite.starter().into_iter().map(|file| (file.name, file.bytes));
    let starter = match files.exactly_one() {
        _ if suite.template().is_empty() => None,
        Ok(only) => Some(only),
        Err(several) => Some((format!("{stem}-starter.zip"), report::zip(several.map(Ok))?)),
    };
    let rules = (format!("{stem}-rules.txt"), report::rules(&suite.rubric, &suite.scheme()).into_bytes());
    Ok(starter.map(|file| download("starter", file)).into_iter().chain([download("rules", rules)]).collect())
}
