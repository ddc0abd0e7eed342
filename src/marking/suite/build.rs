//! Makes a suite from a rubric: the written cases, and the generated ones.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Entry, Group, Purpose, Suite, bind};
use crate::{
    assignments::{Edges, Focus, Stored},
    machinery::Supply,
    model::{Marks, Scenario, Size},
    rubric::{Rubric, Rule},
};

/// The share of a visible rule's scenarios that the seed chooses.
const SEEDED_PERCENT: usize = 20;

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
        suite.add_second_calls()?;
        let position = |size: &Size| suite.sizes.iter().position(|known| known == size);
        suite.groups.sort_by_cached_key(|group| {
            let cost = (group.purpose == Purpose::Again).then(|| cost_of(&suite.entries, group.entry));
            (group.hidden, group.purpose, group.is_special, cost, position(&group.size))
        });
        Ok(suite)
    }

    /// Tries the rules that say nothing of `again` after an earlier call too, unless their task has a rule for that.
    fn add_second_calls(&mut self) -> Result<()> {
        let fixed = || self.groups.iter().filter(|group| group.purpose == Purpose::Fixed);
        let visible: Vec<_> =
            fixed().filter(|group| !group.hidden).map(|group| (&group.focus, &*group.scenarios)).collect();
        if !self.assignment.prepare_second_calls(&visible)? {
            return Ok(());
        }
        let has_own_rule =
            |function| self.entries.iter().any(|entry| entry.focus.again && entry.focus.function == function);
        let unspoken = fixed().filter(|group| {
            self.entries[group.entry].rule.again.is_none() && !has_own_rule(group.focus.function)
        });
        let copy = |group: &Group| Group {
            purpose: Purpose::Again,
            focus: Focus { again: true, ..group.focus.clone() },
            ..group.clone()
        };
        let copies: Vec<_> = unspoken.map(copy).collect();
        self.groups.extend(copies);
        Ok(())
    }

    /// Its entry is only known once the rules, which are made in parallel, are added in order.
    fn group(
        &self,
        focus: &Focus,
        (hidden, seeded): (bool, bool),
        scenarios: Vec<Scenario>,
        written: usize,
    ) -> Option<Group> {
        let first = scenarios.first()?;
        Some(Group {
            entry: 0,
            focus: focus.clone(),
            size: first.size.clone(),
            hidden,
            purpose: if seeded { Purpose::Seeded } else { Purpose::Fixed },
            is_special: self.assignment.plain_forms(&focus.inputs, first).is_some(),
            scenarios: scenarios.into(),
            written,
        })
    }

    fn make_groups(&self, rule: &Rule, sizes: &[(Size, usize)]) -> Result<(Focus, Vec<Group>)> {
        let focus = bind::focus(self.assignment, rule)?;
        if let Some(stored) = self.assignment.stored() {
            let own = stored.iter().filter(|group| group.rule == rule.id.value);
            let group = |Stored { seeded, written, scenarios, .. }: &Stored| {
                self.group(&focus, (false, *seeded), scenarios.clone(), *written)
            };
            let groups =
                own.filter_map(group).filter(|group| sizes.iter().any(|(size, _)| *size == group.size));
            return Ok((focus.clone(), groups.collect()));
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
                let mut written = scenarios.len();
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
                if count > 0 {
                    let Edges { scenarios: mut edges, may_stray } =
                        self.assignment.edges(&focus.inputs, size);
                    edges.retain(|edge| !scenarios.contains(edge));
                    written += if may_stray { edges.len() } else { 0 };
                    scenarios.extend(edges);
                }
                scenarios.extend(generate(count - by_seed, &stream, &scenarios));
                let extra = generate(by_seed, &self.seed.to_string(), &scenarios);
                for (seeded, scenarios, written) in [(false, scenarios, written), (true, extra, 0)] {
                    groups.extend(self.group(&focus, (hidden, seeded), scenarios, written));
                }
            }
        }
        let all: Vec<_> = groups.iter().flat_map(|group| group.scenarios.iter()).cloned().collect();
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
}

/// What is lost with a rule, and then which rule it is, so that its repeats stay beside it.
fn cost_of(entries: &[Entry], entry: usize) -> (Marks, usize) {
    let entry = entries[entry].original.unwrap_or(entry);
    let lost = entries.iter().enumerate().filter(|(other, each)| *other == entry || each.requires == [entry]);
    (lost.map(|(_, each)| each.rule.marks).sum(), entry)
}
