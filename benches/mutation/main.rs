//! Measures the strength of the built-in cases by marking mutants of correct solutions.
//!
//!     cargo bench --bench mutation -- [--every N] [--seeds N] [--only FILE] [--list]
//!
//! Fails if a mutant that behaves differently keeps full marks, if one that does so at another size
//! keeps all of the task about sizes, if a mutant loses marks in a task that does not reach it, or if
//! more than 1% of the mutants' marks depend on the seed.

use std::{fs, process::Command};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rayon::prelude::*;
use roadtest::{
    domain::Size,
    marking::Suite,
    mutation::Mutant,
    project::Project,
    rubric::{Folder, Rubric},
    sandbox::Confinement,
    source::{Constants, Source},
    tools::Tools,
};

mod lab;

use lab::{Lab, Marked};

const SOLUTIONS: [(&str, &str); 5] = [
    ("traffic-jam", "numbers.c"),
    ("traffic-jam", "letters.c"),
    ("traffic-jam", "oriented.c"),
    ("rush-hour", "stepwise.c"),
    ("rush-hour", "longhand.c"),
];
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Parser)]
struct Options {
    /// Take only every Nth mutant
    #[arg(long, default_value_t = 1)]
    every: usize,
    #[arg(long, default_value_t = 20)]
    seeds: u64,
    /// Take only the solutions whose path holds this word
    #[arg(long, default_value = "")]
    only: String,
    /// Also list the equivalent mutants
    #[arg(long)]
    list: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Tally {
    compiled: usize,
    caught: usize,
    equivalent: usize,
    missed: usize,
    misplaced: usize,
    unsteady: usize,
}

/// What became of one mutant that compiles.
struct Fate {
    survived_seeds: usize,
    is_equivalent: bool,
    is_missed_at_other_sizes: bool,
    wrong_tasks: Vec<String>,
    is_steady: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut rows = Vec::new();
    for (assignment, name) in SOLUTIONS {
        let path = format!("tests/solutions/{assignment}/{name}");
        if !path.contains(&options.only) {
            continue;
        }
        let folder = Folder::named(assignment.as_ref())?;
        let tools = Tools::new(env!("CARGO_BIN_EXE_roadtest").as_ref(), Confinement::FULL)?;
        let suites =
            (1..=options.seeds).map(|seed| Suite::new(Rubric::load(&folder)?, seed, &|| Ok(tools.clone())));
        let suites = suites.collect::<Result<Vec<_>>>()?;
        let lab = Lab { suites: &suites, tools: &tools };

        let project = Project::of("", &fs::read_to_string(format!("{PROJECT}/{path}"))?);
        let original = project.whole();
        let judgements = lab.judgements(&project)?.context("a solution does not compile")?;
        ensure!(
            judgements.iter().zip(&suites).all(|(each, suite)| suite.is_full(&each.marks(suite))),
            "{name} does not get full marks"
        );
        println!("{name} uses at most 1/{:.0} of a call's step budget", 1.0 / judgements[0].budget_used);
        let own = behaviour(&suites[0], original)?;
        ensure!(own.iter().all(|hash| !hash.is_empty()), "{name} does not survive its harness");
        let mutants = lab.mutate(&project, options.every, |_| ())?;
        let fates = mutants.par_iter().map(|(mutant, marks)| fate(&lab, original, &own, mutant, marks));
        let mut tally = Tally::default();
        for ((mutant, _), fate) in mutants.iter().zip(fates.collect::<Result<Vec<_>>>()?) {
            let line = original.excerpt(mutant.line).unwrap_or_default();
            tally.count(
                &fate,
                &format!("{name}:{} {} in `{line}`", mutant.line, mutant.change),
                options.list,
            );
        }
        rows.push((name, tally));
    }

    println!(
        "\n| Solution | Mutants | Lose marks | Equivalent | Missed | Cost another task | Vary over {} seeds |",
        options.seeds
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, Tally { compiled, caught, equivalent, missed, misplaced, unsteady }) in &rows {
        println!("| `{name}` | {compiled} | {caught} | {equivalent} | {missed} | {misplaced} | {unsteady} |");
    }
    let sum = |field: fn(&Tally) -> usize| rows.iter().map(|(_, tally)| field(tally)).sum::<usize>();
    ensure!(sum(|tally| tally.missed) == 0, "some wrong mutants keep full marks");
    ensure!(sum(|tally| tally.misplaced) == 0, "some mutants lose marks in a task that does not reach them");
    ensure!(
        sum(|tally| tally.unsteady) * 100 <= sum(|tally| tally.compiled),
        "over 1% of the marks depend on the seed"
    );
    Ok(())
}

impl Tally {
    fn count(&mut self, fate: &Fate, mutant: &str, list: bool) {
        self.compiled += 1;
        match (fate.survived_seeds, fate.is_equivalent) {
            _ if fate.is_missed_at_other_sizes => self.missed += 1,
            (0, _) => self.caught += 1,
            (_, true) => self.equivalent += 1,
            (_, false) => self.missed += 1,
        }
        self.misplaced += usize::from(!fate.wrong_tasks.is_empty());
        self.unsteady += usize::from(!fate.is_steady);
        let remarks = [
            (fate.is_equivalent && list).then(|| "equivalent".into()),
            (fate.survived_seeds > 0 && !fate.is_equivalent)
                .then(|| format!("MISSED with {} seeds", fate.survived_seeds)),
            fate.is_missed_at_other_sizes.then(|| "MISSED at other sizes".into()),
            (!fate.wrong_tasks.is_empty()).then(|| format!("COSTS {}", fate.wrong_tasks.join(", "))),
            (!fate.is_steady).then(|| "varies".to_owned()),
        ];
        remarks.into_iter().flatten().for_each(|remark| println!("{remark}: {mutant}"));
    }
}

fn fate(lab: &Lab, original: &Source, own: &[String], mutant: &Mutant, marks: &Marked) -> Result<Fate> {
    let survived_seeds = marks.iter().filter(|tasks| lab.suites[0].is_full(tasks)).count();
    let suite = &lab.suites[0];
    let is_wronged = |(index, task): &(usize, &roadtest::rubric::Task)| {
        let is_apart =
            suite.function_of(*index).is_some_and(|own| !original.reach(own).contains(&*mutant.function));
        is_apart && marks.iter().any(|tasks| tasks[*index] != task.marks)
    };
    let mut repeating = suite.rubric.tasks.iter().enumerate().filter(|(_, task)| !task.sizes.is_empty());
    let keeps_other_sizes =
        repeating.any(|(index, task)| marks.iter().any(|tasks| tasks[index] == task.marks));
    let seen = (survived_seeds > 0 || keeps_other_sizes)
        .then(|| behaviour(suite, &Source::new(mutant.text.clone())))
        .transpose()?;
    Ok(Fate {
        survived_seeds,
        is_equivalent: survived_seeds > 0 && seen.as_deref() == Some(own),
        // The main size comes first.
        is_missed_at_other_sizes: keeps_other_sizes && seen.is_some_and(|seen| seen[1..] != own[1..]),
        wrong_tasks: suite
            .rubric
            .tasks
            .iter()
            .enumerate()
            .filter(is_wronged)
            .map(|(_, task)| task.id.clone())
            .collect(),
        is_steady: marks.iter().all(|tasks| *tasks == marks[0]),
    })
}

/// The hash that the assignment's harness prints at each size.
fn behaviour(suite: &Suite, source: &Source) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let names = &suite.assignment.interface().constants;
    let at_size = |size: &Size| {
        fs::write(
            folder.path().join("solution.c"),
            source.prepare(&Constants::Literal(names, size), false, true).1,
        )?;
        let harness = format!("{PROJECT}/benches/mutation/{}.c", suite.rubric.name());
        let flags = [
            "-O1",
            "-w",
            "-fwrapv",
            "-fno-strict-aliasing",
            "-fno-aggressive-loop-optimizations",
            "-ftrivial-auto-var-init=pattern",
        ];
        let mut compile = Command::new("gcc");
        compile.args(flags).args(["-I.", "-DSOLUTION=\"solution.c\"", &harness, "-o", "behaviour"]);
        ensure!(compile.current_dir(&folder).status()?.success(), "{harness} does not compile");
        Ok(String::from_utf8(
            Command::new(folder.path().join("behaviour")).current_dir(&folder).output()?.stdout,
        )?)
    };
    suite.sizes.iter().map(at_size).collect()
}
