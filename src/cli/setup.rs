//! What the commands share: choosing the assignment, and getting a grader ready.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use crate::{
    assignments::ENGINES,
    cache::Cache,
    grader::Grader,
    intake::{Candidate, Found, decode},
    marking::{Suite, judge},
    project::Project,
    report::quoted,
    results::Run,
    rubric::{Folder, Rubric},
    runner::Runner,
    sandbox::{self, Confinement},
    source::Source,
    tools::Tools,
};

pub const DEFAULT_SEED: u64 = 1;
/// So many submissions decide which assignment a class has handed in.
const ENOUGH_VOTES: usize = 9;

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
        let votes = submissions.filter_map(|found| attempted(&found)).take(ENOUGH_VOTES).counts();
        match votes.into_iter().max_by_key(|(name, count)| (*count, *name)) {
            Some((name, _)) => Folder::named(name.as_ref()),
            None => bail!(
                "cannot tell which assignment this is, as none of its functions is defined. Check the path, or name it with --assignment ({}).",
                ENGINES.iter().map(|(name, _)| name).join(", ")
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

/// The built-in assignment whose functions a submission defines, or else whose file it has.
fn attempted(found: &Found) -> Option<&'static str> {
    let sources: Vec<_> = found.candidates.iter().map(|file| Source::new(decode(&file.bytes))).collect();
    let defined = ENGINES
        .iter()
        .cartesian_product(&sources)
        .map(|((name, engine), source)| (source.coverage(engine.interface()).1, *name));
    let is_named = |name: &&str| {
        let mut files = found
            .candidates
            .iter()
            .map(|file| &file.name)
            .chain(found.problems.iter().map(|file| &file.name));
        let rubric = Folder::built_in_named(name).and_then(|folder| Rubric::load(&folder).ok());
        rubric.is_some_and(|rubric| files.any(|file| rubric.names(file)))
    };
    let best = defined.max().filter(|(count, _)| *count > 0).map(|(_, name)| name);
    best.or_else(|| ENGINES.iter().map(|(name, _)| *name).find(is_named))
}

fn tools(confinement: Confinement) -> Result<Arc<Tools>> {
    Tools::with_cache(sandbox::OWN_PROGRAM.as_ref(), confinement, Cache::of_user().map(Arc::new))
}

/// Generates the scenarios while the compiler is being found.
pub fn grader(rubric: Rubric, seed: u64, confinement: Confinement) -> Result<Grader> {
    let found = OnceLock::new();
    let tools = || {
        let found = found.get_or_init(|| tools(confinement));
        found.as_ref().cloned().map_err(|error| anyhow!("{error:#}"))
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, tools).context("cannot start a thread")?;
        let suite = Suite::new(rubric, seed, &tools)?;
        suite.remarks().iter().for_each(|remark| super::tell("note", remark));
        Ok(Grader::new(suite, tools()?))
    })
}

/// For a command that marks nobody. Only a model solution is run.
pub fn suite(rubric: Rubric, seed: u64) -> Result<Suite> {
    Suite::new(rubric, seed, &|| tools(confinement_for_own_code()))
}

/// For your own files: each rule's id, its task's position and whether it holds. There are none if nothing compiles.
/// No failure is explained, which takes far longer than finding it.
pub fn verdicts<'a>(
    suite: &'a Suite,
    tools: &Tools,
    files: &[Candidate],
) -> Result<Vec<(&'a str, usize, bool)>> {
    tools.with_launcher(|launcher| {
        let project = Project::of_all(files, &suite.rubric.course);
        let project = tools.resolved(&project, &suite.rubric.course, launcher)?;
        let build = tools.build(&suite.request(&project), launcher)?;
        if build.libraries().next().is_none() {
            return Ok(Vec::new());
        }
        Ok(judge(suite, &mut Runner::new(launcher, &build), &[])?.verdicts(suite).collect())
    })
}

pub fn confinement_for_a_class(no_sandbox: bool) -> Result<Confinement> {
    if let Some(missing) = missing_protections().filter(|_| !no_sandbox) {
        bail!(
            "this system lacks {missing}, so the submissions cannot be confined. Use a newer kernel, or add --no-sandbox on a machine that holds nothing you would mind losing."
        );
    }
    Ok(Confinement::either(!no_sandbox))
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
    let mut missing = sandbox::protections()
        .into_iter()
        .filter_map(|protection| Some(format!("{} ({})", protection.name, protection.missing?)));
    Some(missing.join(" and ")).filter(|missing| !missing.is_empty())
}

/// A seed would give away the hidden scenarios.
pub fn run_for_students(run: Run, grader: &Grader) -> Run {
    Run { seed: run.seed.filter(|_| !grader.suite.rubric.has_hidden_parts()), ..run }
}
