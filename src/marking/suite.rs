//! Everything that is the same for a whole class: the rules, and their scenarios at each size.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::bind;
use crate::{
    assignments::{Assignment, Focus, Reference, Stored},
    compile::Order,
    machinery::Supply,
    model::{Scenario, Size, Trial},
    results::{RuleScheme, TaskScheme},
    rubric::{Rubric, Rule, SourceRule},
    runner::Pack,
    source::Source,
    worker::protocol::Surroundings,
};

/// The share of a visible rule's scenarios that the seed chooses.
const SEEDED_PERCENT: usize = 20;
/// A class uses two or three dialects. This bounds what an inventive one can cost in memory.
const MAX_CACHED_REFERENCES: usize = 12;

pub struct Suite {
    pub rubric: Rubric,
    pub assignment: &'static dyn Assignment,
    pub seed: u64,
    /// The main size comes first.
    pub sizes: Vec<Size>,
    pub(super) entries: Vec<Entry>,
    /// Visible before hidden, fixed before seeded, and then by size, so that one library serves a long run of them.
    pub(super) groups: Vec<Group>,
    trials: Mutex<HashMap<String, Arc<Trials>>>,
}

/// The scenarios as one reference puts them.
pub(super) struct Trials {
    /// One for each scenario, group after group.
    pub all: Vec<Trial>,
    /// Where each group's start.
    pub starts: Vec<usize>,
    pub pack: Pack,
}

/// One rule in one task. A repeated rule has a second entry.
pub(super) struct Entry {
    pub task: usize,
    pub rule: Arc<Rule>,
    pub focus: Focus,
    pub requires: Vec<usize>,
    /// The entry that this one repeats.
    pub original: Option<usize>,
}

/// One entry's scenarios at one size. The written ones come first.
pub(super) struct Group {
    pub entry: usize,
    pub size: Size,
    pub hidden: bool,
    /// Whether these are the seed's own scenarios. They look for a fault in a function that
    /// passes all the fixed ones. They do not run for a function that is known to be faulty,
    /// where luck would only decide how many rules the one mistake costs.
    pub seeded: bool,
    pub scenarios: Vec<Scenario>,
    written: usize,
}

const KINDS: usize = 3;

impl Group {
    pub fn runs(&self) -> usize {
        self.scenarios.len() + (KINDS - 1) * self.written
    }

    /// A written scenario is run in each kind of surroundings, and the others take turns.
    pub fn run(&self, nth: usize) -> Option<(usize, Surroundings)> {
        let scenario =
            if nth < KINDS * self.written { nth / KINDS } else { nth - (KINDS - 1) * self.written };
        (scenario < self.scenarios.len()).then(|| (scenario, Surroundings::nth(nth)))
    }
}

impl Suite {
    /// Stops at a case that is impossible, or on which the instructor and the engine disagree.
    pub fn new(rubric: Rubric, seed: u64, machinery: &Supply) -> Result<Self> {
        let assignment = bind::engine(&rubric, machinery)?;
        let main = bind::size(assignment, &rubric.size)?;
        bind::check_source_rules(assignment, &rubric)?;
        let mut suite = Self {
            assignment,
            seed,
            sizes: vec![main.clone()],
            entries: Vec::new(),
            groups: Vec::new(),
            trials: Mutex::default(),
            rubric,
        };
        // For each rule of each task: the sizes at which it is tried, and how thoroughly.
        let mut plans = Vec::new();
        for (task, written) in suite.rubric.tasks.iter().enumerate() {
            let others =
                written.sizes.iter().map(|other| Ok((bind::size(assignment, &other.size)?, other.percent)));
            let sizes = if written.sizes.is_empty() {
                vec![(main.clone(), 100)]
            } else {
                others.collect::<Result<_>>()?
            };
            for (size, _) in &sizes {
                suite.sizes.extend((!suite.sizes.contains(size)).then(|| size.clone()));
            }
            plans.extend(written.rules.iter().map(|rule| (task, rule.clone(), sizes.clone())));
        }
        for (_, rule, _) in &plans {
            let used =
                plans.iter().filter(|(_, other, _)| Arc::ptr_eq(rule, other)).flat_map(|(.., sizes)| sizes);
            bind::check_case_sizes(assignment, rule, &used.map(|(size, _)| size).collect::<Vec<_>>())?;
        }
        let made: Vec<_> = plans.par_iter().map(|(_, rule, sizes)| suite.make_groups(rule, sizes)).collect();
        for ((task, rule, _), made) in plans.into_iter().zip(made) {
            suite.add(task, rule, made?)?;
        }
        if let Some(task) = (0..suite.rubric.tasks.len()).find(|task| {
            suite.entries_of(*task).next().is_none() && suite.rubric.tasks[*task].source_rules.is_empty()
        }) {
            let task = &suite.rubric.tasks[task];
            let place = task.sizes.first().map_or(&suite.rubric.size, |other| &other.size);
            return Err(place.error(format!("no rule of `{}` has a scenario at these sizes", task.id)));
        }
        let position = |size: &Size| suite.sizes.iter().position(|known| known == size);
        suite.groups.sort_by_cached_key(|group| (group.hidden, group.seeded, position(&group.size)));
        Ok(suite)
    }

    fn make_groups(&self, rule: &Rule, sizes: &[(Size, usize)]) -> Result<(Focus, Vec<Group>)> {
        let focus = bind::focus(self.assignment, rule)?;
        if let Some(stored) = self.assignment.stored() {
            let own = stored.iter().filter(|group| group.rule == rule.id.value).filter_map(
                |Stored { seeded, written, scenarios, .. }| {
                    let size = scenarios
                        .first()
                        .map(|first| first.size.clone())
                        .filter(|size| sizes.iter().any(|(own, _)| own == size))?;
                    Some(Group {
                        entry: 0,
                        size,
                        hidden: false,
                        seeded: *seeded,
                        scenarios: scenarios.clone(),
                        written: *written,
                    })
                },
            );
            return Ok((focus, own.collect()));
        }
        let mut groups = Vec::new();
        for (size, percent) in sizes {
            for hidden in [false, true] {
                let mut scenarios = Vec::new();
                for case in rule.cases.iter().filter(|case| (rule.hidden || case.hidden) == hidden) {
                    let own_size = case.size.as_ref().unwrap_or(&self.rubric.size);
                    if size.values().eq(own_size.value.iter().copied()) {
                        scenarios.push(bind::case(self.assignment, &focus, case, size)?);
                    }
                }
                let written = scenarios.len();
                let count = if hidden == rule.hidden { (rule.generate * percent).div_ceil(100) } else { 0 };
                let by_seed = if hidden { 0 } else { count * SEEDED_PERCENT / 100 };
                let generate = |count, stream: &str, known: &[Scenario]| {
                    // Each rule has its own stream, so that editing one leaves the others' scenarios alone.
                    let name = format!("{stream} {} {size}", rule.id.value);
                    let mut random = ChaCha8Rng::from_seed(blake3::hash(name.as_bytes()).into());
                    let mut generated = self.assignment.generate(&focus.inputs, size, count, &mut random);
                    generated.retain(|new| !known.contains(new));
                    generated
                };
                let stream = if hidden {
                    format!("{} {}", self.seed, self.rubric.private_seed)
                } else {
                    "fixed".into()
                };
                scenarios.extend(generate(count - by_seed, &stream, &scenarios));
                let extra = generate(by_seed, &self.seed.to_string(), &scenarios);
                for (seeded, scenarios, written) in [(false, scenarios, written), (true, extra, 0)] {
                    if !scenarios.is_empty() {
                        groups.push(Group {
                            entry: 0,
                            size: size.clone(),
                            hidden,
                            seeded,
                            scenarios,
                            written,
                        });
                    }
                }
            }
        }
        let all: Vec<_> = groups.iter().flat_map(|group| &group.scenarios).cloned().collect();
        self.assignment.vet(&focus, &all).map_err(|error| rule.inputs.error(format!("{error:#}")))?;
        Ok((focus, groups))
    }

    fn add(&mut self, task: usize, rule: Arc<Rule>, (focus, groups): (Focus, Vec<Group>)) -> Result<()> {
        let original = self.entries.iter().position(|entry| Arc::ptr_eq(&entry.rule, &rule));
        if groups.is_empty() {
            // At other sizes a rule may simply not apply, as when 15 cars do not fit.
            return original
                .map(drop)
                .ok_or_else(|| rule.id.error("this rule has no scenario: add `cases` or `generate`"));
        }
        let entry = self.entries.len();
        self.groups.extend(groups.into_iter().map(|group| Group { entry, ..group }));
        let requires =
            self.entries_of(task).filter(|(_, other)| rule.requires.contains(&other.rule.id.value));
        let requires = requires.map(|(index, _)| index).collect();
        self.entries.push(Entry { task, rule, focus, requires, original });
        Ok(())
    }

    pub(super) fn entries_of(&self, task: usize) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(move |(_, entry)| entry.task == task)
    }

    pub(super) fn trials(&self, reference: &dyn Reference) -> Result<Arc<Trials>> {
        let cache = || self.trials.lock().unwrap_or_else(PoisonError::into_inner);
        let key = reference.key();
        if let Some(trials) = key.as_ref().and_then(|key| cache().get(key).cloned()) {
            return Ok(trials);
        }
        let of_group = |group: &Group| reference.trials(&self.entries[group.entry].focus, &group.scenarios);
        let (mut all, mut starts) = (Vec::new(), Vec::new());
        for group in self.groups.par_iter().map(of_group).collect::<Result<Vec<_>>>()? {
            starts.push(all.len());
            all.extend(group);
        }
        let trials = Arc::new(Trials { pack: Pack::new(&all)?, all, starts });
        let mut cache = cache();
        if let Some(key) = key.filter(|_| cache.len() < MAX_CACHED_REFERENCES) {
            cache.insert(key, trials.clone());
        }
        Ok(trials)
    }

    /// The files that a student starts with, by name. The C file comes first.
    pub fn starter(&self) -> Vec<(String, String)> {
        let Self { assignment, rubric, .. } = self;
        let name = rubric.file.rsplit('/').next().unwrap_or_default();
        let files = [(name, self.template())].into_iter().chain(assignment.samples().iter().copied());
        files.map(|(name, text)| (name.into(), text.into())).collect()
    }

    /// Empty if there is none.
    pub fn template(&self) -> &str {
        self.rubric.template.as_deref().unwrap_or(self.assignment.starter())
    }

    /// The scenarios with their answers, unless the engine is built in.
    pub fn frozen(&self) -> Option<Result<String>> {
        let mut stored = Vec::<Stored>::new();
        for Group { entry, seeded, written, scenarios, .. } in &self.groups {
            let rule = self.entries[*entry].rule.id.value.clone();
            // Two tasks may try one rule at the same size.
            if !stored.iter().any(|other| {
                (&other.rule, other.seeded, &other.scenarios[0].size) == (&rule, *seeded, &scenarios[0].size)
            }) {
                stored.push(Stored {
                    rule,
                    seeded: *seeded,
                    written: *written,
                    scenarios: scenarios.clone(),
                });
            }
        }
        self.assignment.freeze(stored)
    }

    pub fn order<'a>(&'a self, source: &'a Source) -> Order<'a> {
        Order {
            source,
            interface: self.assignment.interface(),
            sizes: &self.sizes,
            salvage: self.rubric.partial_credit,
        }
    }

    /// How much a file looks like an attempt at this assignment. 0 is not at all.
    pub fn likeness(&self, name: &str, source: &Source) -> usize {
        2 * source.coverage(self.assignment.interface()).1
            + usize::from(name.eq_ignore_ascii_case(&self.rubric.file))
    }

    pub fn scenario_count(&self) -> usize {
        self.groups.iter().map(|group| group.scenarios.len()).sum()
    }

    /// The function that a task marks, unless it repeats other tasks.
    pub fn function_of(&self, task: usize) -> Option<&str> {
        let task = self.rubric.tasks.get(task).filter(|task| task.sizes.is_empty())?;
        task.rules.first().map(|rule| rule.function.value.as_str())
    }

    /// The tasks and rules, as results and reports describe them.
    pub fn scheme(&self) -> Vec<TaskScheme> {
        let rule = |(index, entry): (usize, &Entry)| RuleScheme {
            id: entry.rule.id.value.clone(),
            title: entry.rule.title.clone(),
            marks: entry.rule.marks,
            requires: entry.rule.requires.clone(),
            hidden: entry.rule.hidden,
            scenarios: self
                .groups
                .iter()
                .filter(|group| group.entry == index)
                .map(|group| group.scenarios.len())
                .sum(),
        };
        let source_rule = |rule: &SourceRule| RuleScheme {
            id: rule.id.clone(),
            title: rule.title.clone(),
            marks: rule.marks,
            requires: Vec::new(),
            hidden: false,
            scenarios: 0,
        };
        let tasks = self.rubric.tasks.iter().enumerate().map(|(index, task)| TaskScheme {
            id: task.id.clone(),
            title: task.title.clone(),
            marks: task.marks,
            prototype: self.function_of(index).and_then(|name| {
                let interface = self.assignment.interface();
                Some(interface.functions[interface.position(name)?].prototype())
            }),
            sizes: task
                .sizes
                .iter()
                .filter_map(|other| bind::size(self.assignment, &other.size).ok())
                .map(|size| size.to_string())
                .collect(),
            rules: self
                .entries_of(index)
                .map(rule)
                .chain(task.source_rules.iter().map(source_rule))
                .collect(),
        });
        tasks.collect()
    }
}
