//! Whether time and memory grow no faster than the class.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::{ROADTEST, classes::TRAFFIC_JAM};

pub const HEADING: &str = "| A large class, half of it faulty | Seconds | Peak MB | Again, unchanged | Peak MB |\n|---|--:|--:|--:|--:|";

pub fn run(scratch: &Path, files: usize) -> Result<()> {
    let class = TRAFFIC_JAM.class(scratch, &files.to_string(), TRAFFIC_JAM.varied().take(files))?;
    let grade = || {
        let mut command = Command::new(ROADTEST);
        command.args(["grade", &class, "--out", &format!("{class}-out")]).current_dir(scratch);
        let (start, mut child, mut peak) = (Instant::now(), command.stdout(Stdio::null()).spawn()?, 0);
        while child.try_wait()?.is_none() {
            peak = megabytes(&child, "VmHWM").unwrap_or(peak);
            sleep(Duration::from_millis(5));
        }
        ensure!(child.wait()?.success(), "{class} was not marked");
        Ok(format!("{:.1} | {peak}", start.elapsed().as_secs_f64()))
    };
    println!("| {files} students | {} | {} |", grade()?, grade()?);
    Ok(())
}

/// One of the amounts of memory that Linux reports for a process.
pub fn megabytes(process: &Child, field: &str) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    Some(status.split(&format!("{field}:")).nth(1)?.split_whitespace().next()?.parse::<usize>().ok()? / 1024)
}
