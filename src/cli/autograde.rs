//! `roadtest autograde`, which Gradescope's `run_autograder` calls.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::{
    Exit, print,
    setup::{self, Cases, DEFAULT_SEED},
};
use crate::{
    intake::Found,
    report::{self, Ink, Story},
    results::Status,
    rubric::{Folder, Rubric},
    sandbox::{self, Confinement},
};

pub const CASES: &str = "assignment";
pub const SEED: &str = "seed";

#[derive(clap::Args)]
pub struct Arguments {
    root: PathBuf,
}

pub fn run(Arguments { root }: &Arguments) -> Result<Exit> {
    let write = |results: Value| {
        let path = root.join("results/results.json");
        fs::write(&path, results.to_string()).with_context(|| format!("cannot write {}", path.display()))
    };
    // With no score, Gradescope reports that the autograder failed rather than a mark.
    let unmarked = "This submission could not be marked, which is not a mark of 0. Submit it again, or tell your instructor.";
    write(json!({ "output": unmarked, "output_format": "text", "stdout_visibility": "hidden" }))?;

    let has = |name| sandbox::protections().iter().any(|each| each.name == name && each.missing.is_none());
    let confinement =
        Confinement { landlock: has("Landlock"), seccomp: has("seccomp"), as_nobody: sandbox::is_root() };
    if !confinement.seccomp || !(confinement.landlock || confinement.as_nobody) {
        bail!(
            "this container lacks {}, so the submission cannot be confined",
            setup::missing_protections().unwrap_or_default()
        );
    }
    let seed = fs::read_to_string(root.join("source").join(SEED))
        .map_or(Ok(DEFAULT_SEED), |seed| seed.trim().parse())?;
    let rubric = Rubric::load(&Folder::named(&root.join("source").join(CASES))?)?;
    let grader = setup::grader(rubric, seed, confinement)?;
    let student = grader.grade("", Found::in_folder(&root.join("submission"), true)).student;
    // Only the instructor sees what is printed.
    print(&report::text(&Story::new(&grader.run(), &student, "roadtest check FILE"), Ink::Plain))?;
    if matches!(student.status, Status::GraderError | Status::Stalled | Status::OverLimit) {
        return Ok(Exit::Error);
    }
    let (run, student) = (setup::run_for_students(grader.run(), &grader), student.without_secrets());
    let command = report::check_command(&student, &Cases::default().options(&run));
    write(report::gradescope(&run, &student, &Story::new(&run, &student, &command)))?;
    Ok(Exit::Done)
}
