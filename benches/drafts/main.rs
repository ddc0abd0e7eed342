//! Measures the unedited drafts that `roadtest new` writes.
//!
//!     cargo bench --bench drafts -- [--only WORD] [--every N] [--list]
//!
//! Each folder has a model, two unlike correct solutions, and a harness that says whether a mutant differs
//! from the model on any input that the model's comments allow. The search was tuned on the models in `tuned/`.
//! Those in `fresh/` were written afterwards. Fails if either half misses more than 2% of the mutants
//! that differ, or if a correct solution loses marks.

mod slips;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use itertools::Itertools;
use rayon::prelude::*;
use roadtest::{
    marking::{self, Suite},
    project::Project,
    rubric::{Folder, Rubric},
    runner::{OverLimit, Runner},
    sandbox::Confinement,
    source::Source,
    tools::Tools,
};

const BINARY: &str = env!("CARGO_BIN_EXE_roadtest");
const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/drafts");
const CORRECT: [&str; 2] = ["first.c", "second.c"];
const LEAST_PERCENT: f64 = 98.0;

#[derive(Parser)]
struct Options {
    /// Take only the models whose path holds this word
    #[arg(long, default_value = "")]
    only: String,
    /// Take only every Nth mutant
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Also list the mutants that lose marks although the harness sees no difference
    #[arg(long)]
    list: bool,
    /// Draft with this program, such as an older release
    #[arg(long, default_value = BINARY)]
    program: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    differing: usize,
    caught: usize,
    /// The harness sees no difference.
    alike: usize,
    alike_caught: usize,
    correct: usize,
    wronged: usize,
    seconds: f64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            differing: self.differing + other.differing,
            caught: self.caught + other.caught,
            alike: self.alike + other.alike,
            alike_caught: self.alike_caught + other.alike_caught,
            correct: self.correct + other.correct,
            wronged: self.wronged + other.wronged,
            seconds: self.seconds + other.seconds,
        }
    }

    fn percent(self) -> f64 {
        100.0 * self.caught as f64 / self.differing.max(1) as f64
    }

    fn row(self, name: &str) -> String {
        let Self { differing, caught, alike, alike_caught, correct, wronged, seconds } = self;
        format!(
            "| {name} | {differing} | {caught} ({:.1}%) | {alike_caught} of {alike} | {wronged} of {correct} | {seconds:.1} |",
            self.percent()
        )
    }
}

fn main() -> Result<()> {
    let (options, mut rows, mut halves) = (Options::parse(), Vec::new(), Vec::new());
    for half in ["tuned", "fresh"] {
        let folders = fs::read_dir(Path::new(MODELS).join(half))?
            .map_ok(|entry| entry.path())
            .collect::<Result<Vec<_>, _>>()?;
        let mut all = Tally::default();
        for folder in folders.iter().sorted().filter(|path| path.to_string_lossy().contains(&options.only)) {
            let tally = measure(folder, &options).with_context(|| folder.display().to_string())?;
            rows.push(tally.row(&folder.file_name().unwrap_or_default().to_string_lossy()));
            all = all.plus(tally);
        }
        rows.extend((all.correct > 0).then(|| all.row(&format!("**All {half}**"))));
        halves.extend((all.correct > 0).then_some(all));
    }
    println!(
        "\n| Model | Mutants that differ | Lose marks | Others that lose marks | Correct solutions that lose marks | Seconds for `new` |"
    );
    println!("|---|--:|--:|--:|--:|--:|\n{}", rows.join("\n"));
    ensure!(!halves.is_empty(), "no model has that in its path");
    ensure!(halves.iter().all(|half| half.wronged == 0), "a correct solution loses marks");
    ensure!(halves.iter().all(|half| half.percent() >= LEAST_PERCENT), "too many mutants keep full marks");
    Ok(())
}

fn measure(folder: &Path, options: &Options) -> Result<Tally> {
    let (desk, model, name) =
        (tempfile::tempdir()?, folder.join("solution.c"), folder.file_name().unwrap_or_default().display());
    let (draft, start) = (desk.path().join("lab"), Instant::now());
    let drafted = Command::new(&options.program).arg("new").arg(&draft).arg("--from").arg(&model).output()?;
    ensure!(drafted.status.success(), "{}", String::from_utf8_lossy(&drafted.stderr));
    let mut tally = Tally { seconds: start.elapsed().as_secs_f64(), ..Tally::default() };
    print!("{}", String::from_utf8_lossy(&drafted.stderr));
    let tools = Tools::new(BINARY.as_ref(), Confinement::FULL)?;
    let suite = Suite::new(Rubric::load(&Folder::OnDisk(draft))?, 1, &|| Ok(tools.clone()))?;

    let source = Source::new(fs::read_to_string(model)?);
    let own = behaviour(folder, source.text())?
        .filter(|own| own.is_some())
        .context("the model does not survive its harness")?;
    for file in CORRECT {
        let text = fs::read_to_string(folder.join(file))?;
        ensure!(behaviour(folder, &text)? == Some(own), "{file} is not correct");
        tally.correct += 1;
        if !gets_full_marks(&suite, &tools, &text)? {
            println!("WRONGED: {name}/{file}");
            tally.wronged += 1;
        }
    }
    let fate = |slip: &slips::Slip| {
        let differs = behaviour(folder, &slip.text)?.map(|theirs| theirs != own);
        differs.map(|differs| Ok((differs, !gets_full_marks(&suite, &tools, &slip.text)?))).transpose()
    };
    let slips = slips::slips(&source).into_iter().step_by(options.every).collect_vec();
    for (slip, fate) in
        slips.iter().zip(slips.par_iter().with_max_len(1).map(fate).collect::<Result<Vec<_>>>()?)
    {
        let Some((differs, is_caught)) = fate else { continue };
        let (all, caught) = if differs {
            (&mut tally.differing, &mut tally.caught)
        } else {
            (&mut tally.alike, &mut tally.alike_caught)
        };
        (*all, *caught) = (*all + 1, *caught + usize::from(is_caught));
        if differs != is_caught && (differs || options.list) {
            let (what, line) =
                (if differs { "MISSED" } else { "alike" }, source.excerpt(slip.line).unwrap_or_default());
            println!("{what}: {name}:{} {} in `{line}`", slip.line, slip.change);
        }
    }
    Ok(tally)
}

/// A mark that is left to a person is no full mark.
fn gets_full_marks(suite: &Suite, tools: &Tools, text: &str) -> Result<bool> {
    let project = Project::of("submission.c", text);
    let marks = tools.with_launcher(|launcher| {
        let build = tools.build(&suite.request(&project), launcher)?;
        Ok(marking::judge(suite, &mut Runner::new(launcher, &build), &[])?.marks(suite))
    });
    match marks {
        Err(error) if error.is::<OverLimit>() => Ok(false),
        marks => Ok(suite.is_full(&marks?)),
    }
}

/// `None` if it does not compile. Otherwise the hash of what the harness prints, if that ends properly.
fn behaviour(folder: &Path, text: &str) -> Result<Option<Option<blake3::Hash>>> {
    let desk = tempfile::tempdir()?;
    fs::write(desk.path().join("own.c"), text)?;
    let flags = "-fwrapv -ftrivial-auto-var-init=pattern -Werror=int-conversion -Werror=incompatible-pointer-types -DSOLUTION=\"own.c\" -I.";
    let mut compile = Command::new("gcc");
    compile
        .args(flags.split(' '))
        .args(["-I", MODELS])
        .arg(folder.join("harness.c"))
        .args(["-o", "harness", "-lm"]);
    if !compile.current_dir(&desk).output()?.status.success() {
        return Ok(None);
    }
    // An endless loop may print, or allocate, without end.
    let limited = "ulimit -t 1; ulimit -f 40000; ulimit -v 1000000; ./harness > printed";
    let ended = Command::new("sh").args(["-c", limited]).current_dir(&desk).output()?.status.success();
    Ok(Some(
        ended
            .then(|| fs::read(desk.path().join("printed")))
            .transpose()?
            .map(|printed| blake3::hash(&printed)),
    ))
}
