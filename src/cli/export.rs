//! `roadtest export`

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Exit,
    autograde::{CASES, SEED},
    init::create,
    print,
    setup::{self, Cases},
};
use crate::{
    marking::Suite,
    report,
    rubric::{FROZEN_FILE, Folder, Rubric},
    sandbox,
};

/// Ubuntu 22.04's.
const NEWEST_GLIBC: u32 = 35;

/// Pack an assignment for your students, or for Gradescope
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  roadtest export student --assignment my-assignment\n  roadtest export gradescope --assignment traffic-jam"
)]
pub struct Arguments {
    target: Target,
    #[command(flatten)]
    cases: Cases,
    /// Where it goes. Nothing is overwritten. [default: <assignment>-student, or <assignment>-gradescope.zip]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A folder with the starter and the visible scenarios, and neither the model nor anything hidden
    Student,
    /// The zip that Gradescope takes as an autograder
    Gradescope,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let Some(name) = &arguments.cases.assignment else {
        bail!("say which assignment with --assignment NAME|FOLDER")
    };
    let folder = Folder::named(name)?;
    let (rubric, seed) = (Rubric::load(&folder)?, arguments.cases.seed());
    let out = |ending| arguments.out.clone().unwrap_or(format!("{}-{ending}", folder.name()).into());
    match arguments.target {
        Target::Student => student(rubric.visible(), seed, out("student")),
        Target::Gradescope => gradescope(&setup::suite(rubric, seed)?, out("gradescope.zip")),
    }
}

fn student(visible: Rubric, seed: u64, out: PathBuf) -> Result<Exit> {
    ensure!(!visible.tasks.is_empty(), "every rule is hidden, so there is nothing to hand out");
    let suite = setup::suite(visible, seed)?;
    let mut files = suite.rubric.handout()?;
    files.extend(suite.starter().into_iter().map(|file| (file.name, file.bytes)));
    files.extend(suite.frozen().transpose()?.map(|text| (FROZEN_FILE.into(), text.into())));
    files.iter().try_for_each(|(name, _)| check_is_inside(name))?;
    create(&files.into_iter().map(|(name, bytes)| (out.join(name), bytes)).collect::<Vec<_>>())?;
    if suite.rubric.tasks.iter().flat_map(|task| &task.rules).any(|rule| rule.recipe.checker.is_some()) {
        super::tell(
            "note",
            "checkers are not handed out. In this copy, their rules pass on the model's own answers and leave any others undecided. `roadtest serve` judges them all",
        );
    }
    let (count, marks) = (suite.scenario_count(), suite.rubric.marks);
    print(&format!(
        "Hand out {}. In it, `roadtest check` tries {count} scenarios, for {marks} marks.\n",
        out.display()
    ))?;
    Ok(Exit::Done)
}

fn check_is_inside(name: &str) -> Result<()> {
    ensure!(
        !name.starts_with('/') && !name.contains(".."),
        "{name} lies outside the assignment's folder. Move it in."
    );
    Ok(())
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
    let rubric = &suite.rubric;
    let provided = rubric.provided.iter().zip(rubric.course.provided.iter().map(|file| &file.bytes[..]));
    let tests = rubric.tests.iter().flat_map(|(folder, tests)| {
        tests
            .files
            .iter()
            .map(move |(path, bytes)| (format!("{}/{path}", folder.trim_end_matches('/')), &**bytes))
    });
    let own = rubric.files.iter().map(|(name, text)| (name, text.as_bytes())).chain(provided);
    for (name, bytes) in own.map(|(name, bytes)| (name.clone(), bytes)).chain(tests) {
        check_is_inside(&name)?;
        files.push((format!("{CASES}/{}", name.trim_start_matches("./")), bytes.into()));
    }
    create(&[(out.clone(), report::zip(files.into_iter().map(Ok))?)])?;
    print(&format!(
        "Upload {} under Configure Autograder, and make the assignment worth {} points.\n",
        out.display(),
        suite.rubric.marks
    ))?;
    if let Some(remark) = rubric.remark_on_hand_marks() {
        super::tell("note", &format!("{remark}. Give it a manually graded question on Gradescope"));
    }
    Ok(Exit::Done)
}
