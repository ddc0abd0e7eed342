//! Times roadtest beside the compiler alone and, if they are given, other graders.
//!
//!     cargo bench --bench speed -- [--peers DIR] [--files N] [--rounds N] [--only WORD]
//!
//! Each figure is the median of interleaved rounds, each round into a new output folder.

mod classes;
mod deadline;
#[path = "../../tests/it/http.rs"]
mod http;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::Parser;

const ROADTEST: &str = env!("CARGO_BIN_EXE_roadtest");

#[derive(Parser)]
struct Options {
    /// A folder of graders that are run as `run-NAME SUBMISSIONS OUT`
    #[arg(long)]
    peers: Option<PathBuf>,
    /// Which of them to run
    #[arg(long, default_value = "shell", value_delimiter = ',')]
    with: Vec<String>,
    #[arg(long, default_value_t = 200)]
    files: usize,
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Run only the tables whose title holds this word
    #[arg(long, default_value = "")]
    only: String,
    /// Leave the classes behind, to profile
    #[arg(long)]
    keep: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A name, and a shell command that runs in the scratch folder and may write to `out`.
type Contender = (String, String);

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::Builder::new().disable_cleanup(options.keep).tempdir()?;
    if options.keep {
        println!("The classes are in {}", scratch.path().display());
    }
    classes::write_all(scratch.path(), options.files)?;
    let jobs = std::thread::available_parallelism()?;
    let peers = options.peers.as_deref().map(std::path::absolute).transpose()?;

    let peers_on = |class: &str| -> Vec<Contender> {
        let run = |folder: &Path, name| {
            (format!("`run-{name}`"), format!("JOBS={jobs} '{}/run-{name}' {class} out", folder.display()))
        };
        peers.iter().flat_map(|folder| options.with.iter().map(|name| run(folder, name))).collect()
    };
    let grade = |name: &str, class: &str| {
        (format!("`roadtest grade`{name}"), format!("\"$ROADTEST\" grade {class} --out out"))
    };
    let floor = |class: &str| {
        ("`gcc -c` alone".to_owned(), format!("ls {class}/*/*.c | xargs -n1 -P{jobs} gcc -w -c -o /dev/null"))
    };
    // Its folder outlasts the rounds. The first round fills it.
    let again = (
        "`roadtest grade` with a new seed".to_owned(),
        "\"$ROADTEST\" grade correct --out kept --seed $$".to_owned(),
    );
    let check = ("`roadtest check`".to_owned(), "\"$ROADTEST\" check one/0/*.c".to_owned());
    let files = options.files;
    let tables = [
        (
            format!("{files} correct Traffic Jam files"),
            1,
            [vec![grade("", "correct"), floor("correct")], peers_on("correct")].concat(),
        ),
        ("One correct Traffic Jam file".into(), 5, [vec![check], peers_on("one")].concat()),
        (
            format!("{files} Traffic Jam files, 95% of them faulty"),
            1,
            [vec![grade("", "faulty")], peers_on("faulty")].concat(),
        ),
        (format!("{files} correct Rush Hour files"), 1, vec![grade("", "rush-hour"), floor("rush-hour")]),
        (
            format!("Marking {files} correct files again"),
            1,
            [vec![again.clone()], peers_on("correct")].concat(),
        ),
        (
            format!("{files} correct files of a custom assignment"),
            1,
            vec![
                grade(
                    "",
                    concat!(
                        "custom --assignment '",
                        env!("CARGO_MANIFEST_DIR"),
                        "/examples/assignments/words'"
                    ),
                ),
                floor("custom"),
            ],
        ),
        (
            format!("{} unchanged files", 5 * files),
            1,
            vec![(
                "`roadtest grade` again".into(),
                "\"$ROADTEST\" grade thousand --out kept-thousand".into(),
            )],
        ),
        (
            "One file in which every function".into(),
            1,
            [grade(": is correct", "one")]
                .into_iter()
                .chain(classes::WORST.iter().map(|(name, _)| grade(&format!(": {name}"), name)))
                .collect(),
        ),
    ];
    for (title, repeats, contenders) in tables.iter().filter(|(title, ..)| title.contains(&options.only)) {
        let seconds = race(contenders, options.rounds * repeats, scratch.path())?;
        println!("\n| {title} | Seconds | Times the first row |\n|---|--:|--:|");
        for ((name, _), own) in contenders.iter().zip(&seconds) {
            println!("| {name} | {own:.3} | {:.2} |", own / seconds[0]);
        }
    }
    if "Deadline night".contains(&options.only) {
        deadline::run(scratch.path())?;
    }
    Ok(())
}

fn race(contenders: &[Contender], rounds: usize, folder: &Path) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); contenders.len()];
    for _round in 0..rounds {
        for ((name, script), times) in contenders.iter().zip(&mut times) {
            let _ = fs::remove_dir_all(folder.join("out"));
            let mut command = Command::new("sh");
            command.args(["-c", script]).env("ROADTEST", ROADTEST).current_dir(folder).stdout(Stdio::null());
            let start = Instant::now();
            ensure!(command.status()?.success(), "{name} failed");
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    Ok(times.into_iter().map(median).collect())
}
