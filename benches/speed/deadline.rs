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

use crate::{ROADTEST, http::Server};

const CLIENTS: usize = 50;

pub fn run(scratch: &Path) -> Result<()> {
    let start = Instant::now();
    let mut grade = Command::new(ROADTEST);
    ensure!(
        grade
            .args(["grade", "deadline", "--out", "graded"])
            .current_dir(scratch)
            .stdout(Stdio::null())
            .status()?
            .success()
    );
    let batch = start.elapsed().as_secs_f64();
    let Results { students, .. } = serde_json::from_slice(&fs::read(scratch.join("graded/results.json"))?)?;

    let mut serve = Command::new(ROADTEST);
    serve.args(["serve", "--assignment", "traffic-jam"]);
    let (server, next, start) = (Server::start(serve), AtomicUsize::new(0), Instant::now());
    let megabytes = || {
        let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).ok()?;
        Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<usize>().ok()? / 1024)
    };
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
            Ok((turn, sent.elapsed().as_secs_f64(), megabytes()))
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
        "\nDeadline night: {} files from {CLIENTS} clients in {served:.1} s, against {batch:.1} s for `grade` ({:.0}% of its \
         throughput). Longest wait {longest:.1} s. MB after each quarter: {memory:?}.",
        answers.len(),
        100.0 * batch / served
    );
    Ok(())
}
