//! Deadline night: many clients at once on one server, beside `grade` on the same files.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Instant,
};

use anyhow::{Result, ensure};
use roadtest::results::Results;

use crate::{ROADTEST, classes::Course, http::Server, scale::megabytes};

const CLIENTS: usize = 50;
pub const HEADING: &str =
    "| `serve` on deadline night | Seconds | Of `grade`'s throughput | Longest wait | MB after each quarter |
|---|--:|--:|--:|--:|";

pub fn run(scratch: &Path, course: &Course, files: usize) -> Result<()> {
    let class = course.class(scratch, "varied", course.varied().take(files))?;
    let _ = fs::remove_dir_all(scratch.join("graded"));
    let start = Instant::now();
    let mut grade = Command::new(ROADTEST);
    ensure!(
        grade
            .args(["grade", &class, "--assignment", course.assignment, "--out", "graded"])
            .current_dir(scratch)
            .stdout(Stdio::null())
            .status()?
            .success()
    );
    let batch = start.elapsed().as_secs_f64();
    let Results { students, .. } = serde_json::from_slice(&fs::read(scratch.join("graded/results.json"))?)?;

    let mut serve = Command::new(ROADTEST);
    serve.args(["serve", "--assignment", course.assignment]);
    let (server, next, start) = (Server::start(serve), AtomicUsize::new(0), Instant::now());
    let client = || -> Result<Vec<(usize, f64, Option<usize>)>> {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .map_while(|turn| Some((turn, students.get(turn)?)));
        let submit = |(turn, graded): (usize, &roadtest::results::Student)| {
            let (file, sent) =
                (fs::read(scratch.join(format!("graded/sources/{}.c", graded.student)))?, Instant::now());
            let served = server.results(&format!("Cookie: roadtest={turn}\r\n"), &file);
            ensure!(
                served.students[0].total == graded.total,
                "{} got another mark from the server",
                graded.student
            );
            Ok((turn, sent.elapsed().as_secs_f64(), megabytes(&server.process, "VmRSS")))
        };
        turns.map(submit).collect()
    };
    let answers = thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(client)).collect();
        clients
            .into_iter()
            .map(|client| client.join().expect("an answer was lost"))
            .collect::<Result<Vec<_>>>()
    });
    let (mut answers, served) = (answers?.concat(), start.elapsed().as_secs_f64());
    answers.sort_by_key(|(turn, ..)| *turn);
    let memory: Vec<_> = (1..=4).filter_map(|quarter| answers[answers.len() * quarter / 4 - 1].2).collect();
    let longest = answers.iter().map(|(_, wait, _)| *wait).fold(0.0, f64::max);
    println!(
        "| {}, {files} files | {served:.1} | {:.0}% | {longest:.1} | {memory:?} |",
        course.title,
        100.0 * batch / served
    );
    Ok(())
}
