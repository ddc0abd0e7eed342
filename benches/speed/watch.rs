//! How long a student waits between a save and its report.

use std::{
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result};

use crate::{ROADTEST, median};

const SAVES: usize = 21;
pub const HEADING: &str = "| `check --watch`, from a save to its report | Seconds |\n|---|--:|";

/// Each with its name.
pub type Files = Vec<(String, String)>;

/// The median wait, as the `first` files become each of the `later` ones.
pub fn seconds(
    assignment: impl AsRef<OsStr>,
    first: Files,
    later: impl Iterator<Item = Files>,
) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let save = |files: Files, number: usize| {
        let write =
            |(name, text)| fs::write(folder.path().join::<String>(name), format!("{text}// {number}\n"));
        files.into_iter().try_for_each(write)
    };
    save(first, 0)?;
    let mut command = Command::new(ROADTEST);
    command.args(["check", "--watch", "--assignment"]).arg(assignment).current_dir(folder.path());
    let mut watcher = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut lines = BufReader::new(watcher.stdout.take().context("no output")?).lines().map_while(Result::ok);
    let mut report = || lines.find(|line| line.starts_with("Waiting")).context("the watcher ended");
    report()?;
    let mut seconds = Vec::new();
    for (files, number) in later.zip(1..=SAVES) {
        let start = Instant::now();
        save(files, number)?;
        report()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    watcher.kill()?;
    watcher.wait()?;
    Ok(median(&mut seconds))
}
