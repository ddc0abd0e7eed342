//! Everything that is the same for a whole class: the rules, and their scenarios at each size.

mod bind;
mod build;
mod kept;
mod scheme;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{
    assignments::{Assignment, ExportedSet, Reading, RuleTarget},
    compile::{BuildRequest, Tells},
    domain::{Marks, Scenario, Size, Trial},
    intake::{Candidate, decode},
    project::Project,
    rubric::{Rubric, Rule},
    source::Source,
    worker::{Pack, protocol::Padding},
};

/// A class uses two or three readings. This bounds what an inventive one can cost in memory.
const MAX_CACHED_READINGS: usize = 12;

pub struct Suite {
    pub rubric: Rubric,
    pub assignment: Assignment,
    pub seed: u64,
    /// The main size comes first.
    pub sizes: Vec<Size>,
    pub(super) task_rules: Vec<TaskRule>,
    /// Visible before hidden, by purpose, ordinary before special, and then by size, so that one
    /// library serves a long run of them.
    pub(super) sets: Vec<ScenarioSet>,
    trials: Mutex<HashMap<String, Arc<Trials>>>,
}

/// The scenarios as one reading puts them.
pub struct Trials {
    /// One for each scenario, set after set.
    pub all: Vec<Trial>,
    /// Where each set's start.
    pub starts: Vec<usize>,
    pub pack: Pack,
}

/// One rule in one task. A repeated rule has a second task rule.
pub(super) struct TaskRule {
    pub task: usize,
    pub rule: Arc<Rule>,
    pub target: RuleTarget,
    pub requires: Vec<usize>,
    /// The task rule that this one repeats.
    pub original: Option<usize>,
}

/// One task rule's scenarios at one size. The written ones come first.
#[derive(Clone)]
pub(super) struct ScenarioSet {
    pub task_rule: usize,
    pub target: RuleTarget,
    pub size: Size,
    pub hidden: bool,
    pub purpose: Purpose,
    /// Whether its scenarios have [plain forms](crate::assignments::Scenarios::plain_forms).
    pub is_special: bool,
    pub scenarios: Arc<[Scenario]>,
    written: usize,
    by_bulk: OnceLock<Vec<(usize, usize)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Fixed,
    /// The seed's own scenarios look for a fault that the fixed ones have missed. They do not run
    /// for a function that is known to answer wrongly, where luck would only decide how many rules
    /// the one mistake costs.
    Seeded,
    /// The fixed scenarios, each after an earlier call. The cheapest rule that fails so pays for all.
    Again,
}

const KINDS: usize = 3;
const THOROUGH_TESTS: usize = 3;
const SHORT_TEST_BYTES: usize = 64 << 10;

impl ScenarioSet {
    pub fn runs(&self) -> usize {
        self.scenarios.len() + (KINDS - 1) * self.thorough()
    }

    /// So many scenarios are run in each kind of padding: the written ones, or all of a few.
    fn thorough(&self) -> usize {
        let is_few = self.scenarios.len() < KINDS && self.purpose != Purpose::Seeded;
        let count = if is_few { self.scenarios.len() } else { self.written };
        if !self.scenarios[0].is_program() {
            return count;
        }
        // A course may have thousands of tests, and long ones.
        self.scenarios
            .iter()
            .take(count.min(THOROUGH_TESTS))
            .take_while(|test| test.world.byte_count() < SHORT_TEST_BYTES)
            .count()
    }

    /// The bulk and the position of each scenario that has one, the least first.
    pub fn by_bulk(&self, bulk: impl Fn(&Scenario) -> Option<usize>) -> &[(usize, usize)] {
        let measured =
            self.scenarios.iter().enumerate().filter_map(|(nth, scenario)| Some((bulk(scenario)?, nth)));
        self.by_bulk.get_or_init(|| measured.sorted().collect())
    }

    fn exported(&self, rule: &str) -> ExportedSet {
        let seeded = self.purpose == Purpose::Seeded;
        ExportedSet { rule: rule.into(), seeded, written: self.written, scenarios: self.scenarios.clone() }
    }

    pub fn applies_to(&self, reading: &dyn Reading) -> bool {
        self.purpose != Purpose::Again || reading.may_go_stale(self.target.function)
    }

    /// Those of its first run.
    pub fn padding_of(&self, scenario: usize) -> Padding {
        Padding::nth(scenario + (KINDS - 1) * scenario.min(self.thorough()))
    }

    /// The scenarios that are not run in each kind of padding take turns.
    pub fn run(&self, nth: usize) -> Option<(usize, Padding)> {
        let thorough = self.thorough();
        let scenario = if nth < KINDS * thorough { nth / KINDS } else { nth - (KINDS - 1) * thorough };
        (scenario < self.scenarios.len()).then(|| (scenario, Padding::nth(nth)))
    }
}

impl Suite {
    pub(super) fn rules_of(&self, task: usize) -> impl Iterator<Item = (usize, &TaskRule)> {
        self.task_rules.iter().enumerate().filter(move |(_, task_rule)| task_rule.task == task)
    }

    /// Those that are not a copy of another.
    pub(super) fn own_sets(&self) -> impl Iterator<Item = &ScenarioSet> {
        self.sets.iter().filter(|set| set.purpose != Purpose::Again)
    }

    pub fn trials(&self, reading: &dyn Reading) -> Result<Arc<Trials>> {
        let key = reading.key();
        if let Some(trials) = key.as_ref().and_then(|key| self.trials.lock().get(key).cloned()) {
            return Ok(trials);
        }
        let of_set = |set: &ScenarioSet| {
            reading.trials(&set.target, if set.applies_to(reading) { &set.scenarios } else { &[] })
        };
        let (mut all, mut starts) = (Vec::<Trial>::new(), Vec::new());
        for set in self.sets.par_iter().map(of_set).collect::<Result<Vec<_>>>()? {
            starts.push(all.len());
            all.extend(set);
        }
        // Copied together, the checks lie side by side in memory, which saves each student a cache miss a trial.
        let checks: Vec<_> = all.iter().map(|trial| trial.checks.clone()).collect();
        all.iter_mut().zip(checks).for_each(|(trial, checks)| trial.checks = checks);
        let trials = Arc::new(Trials { pack: Pack::new(all.iter().map(|trial| &trial.plan))?, all, starts });
        let mut cache = self.trials.lock();
        if let Some(key) = key.filter(|_| cache.len() < MAX_CACHED_READINGS) {
            cache.insert(key, trials.clone());
        }
        Ok(trials)
    }

    /// Makes the trials that most submissions need, unless they have to be calibrated first.
    pub fn prepare(&self) -> Result<()> {
        self.assignment
            .custom
            .iter()
            .try_for_each(|custom| self.trials(&*custom.clone().reading(false)).map(drop))
    }

    /// Each run that can cost marks. The sets take turns, so that a fault of any kind shows early.
    pub fn scored_runs<'a>(
        &self,
        trials: &'a Trials,
        reading: &dyn Reading,
        with_seeded: bool,
    ) -> Vec<(&'a Trial, Padding)> {
        let counts = |(set, _): &(&ScenarioSet, _)| {
            set.applies_to(reading)
                && (with_seeded || set.purpose != Purpose::Seeded)
                && self.task_rules[set.task_rule].rule.marks != Marks::ZERO
        };
        let runs = self.sets.iter().zip(&trials.starts).filter(counts).flat_map(|(set, start)| {
            (0..).map_while(move |nth| {
                set.run(nth).map(|(scenario, padding)| (nth, (&trials.all[start + scenario], padding)))
            })
        });
        runs.sorted_by_key(|(nth, _)| *nth).map(|(_, run)| run).collect()
    }

    /// Whether these marks, one for each task, are all that its behaviour can earn.
    pub fn is_full(&self, marks: &[Marks]) -> bool {
        self.rubric.tasks.iter().zip(marks).all(|(task, marks)| task.rules.is_empty() || task.marks == *marks)
    }

    /// The files that a student starts with. Those to hand in come first.
    pub fn starter(&self) -> Vec<Candidate> {
        let samples =
            self.assignment.spec.samples.iter().map(|(name, text)| Candidate::new(name, (*text).into()));
        self.template().into_iter().chain(self.rubric.course.provided.clone()).chain(samples).collect()
    }

    /// Empty if there is none.
    pub fn template(&self) -> Vec<Candidate> {
        template(&self.assignment, &self.rubric)
    }

    pub fn template_text(&self) -> String {
        self.template().iter().map(|file| decode(&file.bytes) + "\n").collect()
    }

    /// The scenarios with their answers, unless the engine is built in.
    pub fn frozen(&self) -> Option<Result<String>> {
        let all = self.own_sets().map(|set| set.exported(&self.task_rules[set.task_rule].rule.id.value));
        // Two tasks may try one rule at the same size.
        let stored = all.unique_by(|set| (set.rule.clone(), set.seeded, set.scenarios[0].size.clone()));
        Some(self.assignment.custom.as_ref()?.export(stored.collect()))
    }

    pub fn request<'a>(&'a self, project: &'a Project) -> BuildRequest<'a> {
        BuildRequest {
            project,
            course: &self.rubric.course,
            interface: self.assignment.interface(),
            sizes: &self.sizes,
            salvage: self.rubric.partial_credit,
            tells: Tells::Nothing,
        }
    }

    /// How much a file looks like an attempt at this assignment. 0 is not at all.
    pub fn likeness(&self, name: &str, source: &Source) -> usize {
        2 * source.coverage(self.assignment.interface()).1 + usize::from(self.rubric.names(name))
    }

    /// For the instructor: what the assignment has, and that no rule uses.
    pub fn remarks(&self) -> Vec<String> {
        let strays = self.rubric.tests.iter().filter(|(_, tests)| !tests.strays.is_empty());
        let strays = strays.map(|(folder, tests)| tests.describe_strays(folder));
        strays
            .chain(self.assignment.custom.iter().flat_map(|custom| {
                custom.missed_files().chain(custom.stray_reads()).chain(custom.unused_channels())
            }))
            .collect()
    }

    pub fn scenario_count(&self) -> usize {
        self.own_sets().map(|set| set.scenarios.len()).sum()
    }
}

fn template(assignment: &Assignment, rubric: &Rubric) -> Vec<Candidate> {
    match assignment.spec.starter {
        built_in if rubric.template.is_empty() && !built_in.is_empty() => {
            vec![Candidate::new(&rubric.course.handed_in[0], built_in.into())]
        }
        _ => rubric.template.clone(),
    }
}
