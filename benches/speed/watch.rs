//! How long a student waits between a save and its report.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result};

use crate::{ROADTEST, classes::Course, median};

const SAVES: usize = 21;
pub const HEADING: &str = "| `check --watch`, from a save to its report | Seconds |\n|---|--:|";

pub fn run(scratch: &Path, course: &Course) -> Result<()> {
    let file = scratch.join("watched.c");
    fs::write(&file, course.correct().next().unwrap_or_default())?;
    let mut command = Command::new(ROADTEST);
    command.args(["check", "--watch", "--assignment", course.assignment]).arg(&file);
    let mut watcher = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(watcher.stdout.take().context("no output")?).lines().map_while(Result::ok);
    let mut report = || lines.find(|line| line.starts_with("Waiting")).context("the watcher ended");
    report()?;
    let mut seconds = Vec::new();
    for (number, text) in course.faulty().take(SAVES).enumerate() {
        let start = Instant::now();
        fs::write(&file, format!("{text}// {number}\n"))?;
        report()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    watcher.kill()?;
    watcher.wait()?;
    println!("| {} | {:.3} |", course.title, median(&mut seconds));
    Ok(())
}
