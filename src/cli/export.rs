//! `roadtest export`

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Exit,
    autograde::{CASES, SEED},
    init::create,
    print,
    setup::Cases,
};
use crate::{
    marking::Suite,
    report,
    rubric::{Folder, Rubric},
    sandbox,
};

/// Ubuntu 22.04's.
const NEWEST_GLIBC: u32 = 35;

/// Pack an assignment for Gradescope
#[derive(clap::Args)]
#[command(after_help = "Example:\n  roadtest export gradescope --assignment traffic-jam")]
pub struct Arguments {
    target: Target,
    #[command(flatten)]
    cases: Cases,
    /// Where it goes. Nothing is overwritten. [default: <assignment>-gradescope.zip]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The zip that Gradescope takes as an autograder
    Gradescope,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let Some(name) = &arguments.cases.assignment else {
        bail!("say which assignment with --assignment NAME|FOLDER")
    };
    let folder = Folder::named(name)?;
    let suite = Suite::new(Rubric::load(&folder)?, arguments.cases.seed())?;
    match arguments.target {
        Target::Gradescope => gradescope(
            &suite,
            arguments.out.clone().unwrap_or(format!("{}-gradescope.zip", folder.name()).into()),
        ),
    }
}

fn gradescope(suite: &Suite, out: PathBuf) -> Result<Exit> {
    let program = fs::read(sandbox::OWN_PROGRAM).context("cannot read roadtest's own program")?;
    let needed = sandbox::glibc_needed(&program)?;
    ensure!(
        needed <= NEWEST_GLIBC && cfg!(target_arch = "x86_64"),
        "this roadtest needs glibc 2.{needed} on {}, and would not start on Gradescope's Ubuntu 22.04. Export with the one that scripts/release builds.",
        std::env::consts::ARCH
    );
    let mut files = vec![
        ("setup.sh".to_owned(), include_bytes!("../../templates/gradescope/setup.sh").to_vec()),
        ("run_autograder".into(), include_bytes!("../../templates/gradescope/run_autograder").into()),
        ("roadtest".into(), program),
        (SEED.into(), suite.seed.to_string().into()),
    ];
    for (name, text) in &suite.rubric.files {
        ensure!(
            !name.starts_with('/') && !name.contains(".."),
            "{name} lies outside the assignment's folder. Move it in."
        );
        files.push((format!("{CASES}/{name}"), text.clone().into()));
    }
    create(&[(out.clone(), report::zip(files.into_iter().map(Ok))?)])?;
    print(&format!(
        "Upload {} under Configure Autograder, and make the assignment worth {} points.\n",
        out.display(),
        suite.rubric.marks
    ))?;
    Ok(Exit::Done)
}
