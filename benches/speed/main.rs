//! Times each thing that users run, beside the compiler alone and any other graders.
//!
//!     cargo bench --bench speed -- [--peers DIR [--with NAMES]] [--files N] [--rounds N] [--real DIR] [--only WORD]
//!
//! docs/performance.md has its figures.

mod classes;
mod deadline;
mod desk;
#[path = "../../tests/it/http.rs"]
mod http;
mod lists;
mod programs;
mod races;
mod real;
mod scale;
mod watch;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::Parser;

use self::{
    classes::COURSES,
    races::{Field, Race},
    real::Real,
};

const ROADTEST: &str = env!("CARGO_BIN_EXE_roadtest");

#[derive(Parser)]
struct Options {
    /// A folder with `run-shell`, a grader that is run as `run-shell SUBMISSIONS OUT`
    #[arg(long)]
    peers: Option<PathBuf>,
    /// More graders in that folder, such as `check50` for `run-check50`
    #[arg(long, value_delimiter = ',')]
    with: Vec<String>,
    #[arg(long, default_value_t = 200)]
    files: usize,
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// A folder of assignments of real size, such as ones that roadtest has not been tuned to
    #[arg(long, default_value = real::FOLDER)]
    real: PathBuf,
    /// Run only the tables whose title holds one of these words
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Leave the classes behind, to profile
    #[arg(long)]
    keep: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let folder = tempfile::Builder::new().disable_cleanup(options.keep).tempdir()?;
    let (scratch, files) = (folder.path(), options.files);
    if options.keep {
        println!("The classes are in {}", scratch.display());
    }
    let starts = |heading: &str| {
        let is_wanted = options.only.is_empty() || options.only.iter().any(|word| heading.contains(word));
        is_wanted.then(|| println!("\n{heading}")).is_some()
    };

    let peers = options.peers.as_deref().map(std::path::absolute).transpose()?;
    let jobs = std::thread::available_parallelism()?.get();
    let field = Field { scratch, files, jobs, peers: peers.as_deref() };
    let reals = Real::all_in(&options.real)?;
    let mut races = field.races(&options.with)?;
    for real in &reals {
        races.extend(real.races(&field)?);
    }
    for race in races {
        if starts(&format!("| {} | Seconds | Times the first row |\n|---|--:|--:|", race.title)) {
            let seconds = run(&race, options.rounds, scratch)?;
            for ((name, _), own) in race.contenders.iter().zip(&seconds) {
                println!("| {name} | {own:.3} | {:.2} |", own / seconds[0]);
            }
        }
    }
    if starts(real::PAGE_HEADING) {
        reals.iter().try_for_each(Real::page)?;
    }
    if starts(real::DESK_HEADING) {
        reals.iter().try_for_each(|real| real.desk(scratch))?;
    }
    if starts(watch::HEADING) {
        for course in COURSES.iter() {
            let named = |text: String| vec![("watched.c".into(), text)];
            let first = named(course.correct().next().unwrap_or_default());
            let seconds = watch::seconds(course.assignment, first, course.faulty().map(named))?;
            println!("| {} | {seconds:.3} |", course.title);
        }
    }
    if starts(deadline::HEADING) {
        COURSES.iter().try_for_each(|course| deadline::run(scratch, course, 5 * files))?;
    }
    if starts(scale::HEADING) {
        [5, 50].iter().try_for_each(|times| scale::run(scratch, times * files))?;
    }
    Ok(())
}

/// The median seconds of each contender, over interleaved rounds.
fn run(race: &Race, rounds: usize, folder: &Path) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); race.contenders.len()];
    let untimed = usize::from(race.is_warm);
    for _round in 0..untimed + rounds * race.repeats {
        for ((name, script), times) in race.contenders.iter().zip(&mut times) {
            let _ = fs::remove_dir_all(folder.join("out"));
            let mut command = Command::new("sh");
            command.args(["-c", script]).env("ROADTEST", ROADTEST).current_dir(folder).stdout(Stdio::null());
            let start = Instant::now();
            ensure!(command.status()?.success(), "{name} failed");
            times.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times.iter_mut().map(|times| median(&mut times[untimed..])).collect())
}

fn median(seconds: &mut [f64]) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}
