//! What the commands share: choosing the assignment, and getting a grader ready.

use std::{path::PathBuf, sync::OnceLock};

use anyhow::{Context, Result, anyhow, bail};

use crate::{
    assignments::ENGINES,
    grader::Grader,
    intake::{Found, decode},
    machinery::Machinery,
    marking::Suite,
    report::quoted,
    results::Run,
    rubric::{Folder, Rubric},
    sandbox::{self, Confinement},
    source::Source,
};

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Default, clap::Args)]
pub struct Cases {
    /// A built-in assignment, or a folder of cases [default: recognised from the C files]
    #[arg(long, value_name = "NAME|FOLDER")]
    pub assignment: Option<PathBuf>,
    /// Chooses the generated scenarios [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Cases {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// The one that was asked for, or the built-in one that most of the submissions attempt.
    pub fn folder(&self, submissions: impl Iterator<Item = Found>) -> Result<Folder> {
        if let Some(name) = &self.assignment {
            return Folder::named(name);
        }
        const ENOUGH_VOTES: usize = 5;
        let mut votes: Vec<_> = ENGINES.iter().map(|(name, engine)| (0, *name, engine.interface())).collect();
        for found in submissions {
            let sources: Vec<_> =
                found.candidates.iter().map(|file| Source::new(decode(&file.bytes))).collect();
            for (count, name, interface) in &mut votes {
                // A file of which nothing compiles may still have the handout's name.
                let named = || {
                    let rubric = Folder::named(name.as_ref()).and_then(|folder| Rubric::load(&folder));
                    let mut names = found
                        .candidates
                        .iter()
                        .map(|file| &file.name)
                        .chain(found.problems.iter().map(|file| &file.name));
                    rubric.is_ok_and(|rubric| names.any(|name| name.to_lowercase().ends_with(&rubric.file)))
                };
                *count +=
                    usize::from(sources.iter().any(|source| source.coverage(interface).1 > 0) || named());
            }
            if votes.iter().any(|(count, ..)| *count >= ENOUGH_VOTES) {
                break;
            }
        }
        match votes.iter().max_by_key(|(count, ..)| *count) {
            Some((1.., name, _)) => Folder::named(name.as_ref()),
            _ => bail!(
                "cannot tell which assignment this is, as none of its functions is defined. Check the path, or name it with --assignment ({}).",
                votes.iter().map(|(_, name, _)| *name).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    /// The options that make `roadtest check` use the same cases, each with a space before it.
    pub fn options(&self, run: &Run) -> String {
        let assignment =
            self.assignment.iter().map(|name| format!(" --assignment {}", quoted(&name.to_string_lossy())));
        assignment
            .chain(run.seed.filter(|seed| *seed != DEFAULT_SEED).map(|seed| format!(" --seed {seed}")))
            .collect()
    }
}

/// Generates the scenarios while the compiler is being found.
pub fn grader(rubric: Rubric, seed: u64, confinement: Confinement) -> Result<Grader> {
    let found = OnceLock::new();
    let machinery = || {
        let found = found.get_or_init(|| Machinery::new(sandbox::OWN_PROGRAM.as_ref(), confinement));
        found.as_ref().cloned().map_err(|error| anyhow!("{error:#}"))
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, machinery).context("cannot start a thread")?;
        Ok(Grader::new(Suite::new(rubric, seed, &machinery)?, machinery()?))
    })
}

/// For a command that marks nobody. Only a model solution is run.
pub fn suite(rubric: Rubric, seed: u64) -> Result<Suite> {
    Suite::new(rubric, seed, &|| Machinery::new(sandbox::OWN_PROGRAM.as_ref(), confinement_for_own_code()))
}

/// Your own code is confined where that can be done, and runs anyway where it cannot.
pub fn confinement_for_own_code() -> Confinement {
    let missing = missing_protections();
    if let Some(missing) = &missing {
        super::tell(
            "note",
            &format!(
                "this system lacks {missing}, so the file runs unconfined. Check only code that you trust."
            ),
        );
    }
    Confinement::either(missing.is_none())
}

/// The protections that this kernel lacks, in words. `None` if it has them all.
pub fn missing_protections() -> Option<String> {
    let missing = sandbox::protections()
        .into_iter()
        .filter_map(|protection| Some(format!("{} ({})", protection.name, protection.missing?)));
    Some(missing.collect::<Vec<_>>().join(" and ")).filter(|missing| !missing.is_empty())
}

/// A seed would give away the hidden scenarios.
pub fn run_for_students(grader: &Grader) -> Run {
    let run = grader.run();
    Run { seed: run.seed.filter(|_| !grader.suite.rubric.has_hidden_parts()), ..run }
}
