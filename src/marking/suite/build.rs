//! Makes a suite from a rubric: the written cases, and the generated ones.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Purpose, ScenarioSet, Suite, TaskRule, bind, kept::Place};
use crate::{
    assignments::{Edges, ExportedSet, RuleTarget},
    domain::{Marks, Scenario, Size},
    rubric::{Rubric, Rule},
    tools::LazyTools,
};

/// The share of a visible rule's scenarios that the seed chooses.
const SEEDED_PERCENT: usize = 20;

/// One rule's sets in one task.
pub(super) type RuleSets = (RuleTarget, Vec<ScenarioSet>);

impl Suite {
    /// Stops at a case that is impossible, or on which the instructor and the engine disagree.
    pub fn new(rubric: Rubric, seed: u64, tools: &LazyTools) -> Result<Self> {
        let place = Place::of(&rubric, seed, tools)?;
        let (learnt, kept) = place.as_ref().and_then(Place::read).unzip();
        let assignment = bind::engine(&rubric, tools, learnt)?;
        let main = bind::size(&assignment, &rubric.size)?;
        bind::check_source_rules(&assignment, &rubric)?;
        let mut suite = Self {
            assignment,
            seed,
            sizes: vec![main.clone()],
            task_rules: Vec::new(),
            sets: Vec::new(),
            trials: Mutex::default(),
            rubric,
        };
        // For each rule of each task: the sizes at which it is tried, and how thoroughly.
        let mut plans = Vec::new();
        for (task, written) in suite.rubric.tasks.iter().enumerate() {
            let others = written
                .sizes
                .iter()
                .map(|other| Ok((bind::size(&suite.assignment, &other.size)?, other.percent)));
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
            bind::check_case_sizes(&suite.assignment, rule, &used.map(|(size, _)| size).collect::<Vec<_>>())?;
        }
        let custom = suite.assignment.custom.clone();
        let made: Vec<_> = match custom.as_ref().zip(kept.as_ref()) {
            Some((custom, kept)) => plans
                .par_iter()
                .zip(kept)
                .map(|((_, rule, _), kept)| suite.kept_sets(custom, rule, kept))
                .collect(),
            None => plans.par_iter().map(|(_, rule, sizes)| suite.make_sets(rule, sizes)).collect(),
        };
        let mut all = Vec::new();
        for ((task, rule, _), made) in plans.into_iter().zip(made) {
            let made = all.push_mut(made?);
            suite.add(task, rule, made.clone())?;
        }
        if let Some(task) = (0..suite.rubric.tasks.len()).find(|task| {
            suite.rules_of(*task).next().is_none() && suite.rubric.tasks[*task].source_rules.is_empty()
        }) {
            let task = &suite.rubric.tasks[task];
            let place = task.sizes.first().map_or(&suite.rubric.size, |other| &other.size);
            return Err(place.error(format!("no rule of `{}` has a scenario at these sizes", task.id)));
        }
        suite.add_second_calls()?;
        if let (Some(place), Some(custom), None) = (place, custom, kept) {
            place.write(&custom, &all)?;
        }
        let position = |size: &Size| suite.sizes.iter().position(|known| known == size);
        suite.sets.sort_by_cached_key(|set| {
            let cost = (set.purpose == Purpose::Again).then(|| cost_of(&suite.task_rules, set.task_rule));
            (set.hidden, set.purpose, set.is_special, cost, position(&set.size))
        });
        Ok(suite)
    }

    /// Tries the rules that say nothing of `again` after an earlier call too, unless their task has a rule for that.
    fn add_second_calls(&mut self) -> Result<()> {
        let fixed = || self.sets.iter().filter(|set| set.purpose == Purpose::Fixed);
        let all: Vec<_> = fixed().map(|set| (&set.target, &*set.scenarios)).collect();
        let visible: Vec<_> =
            fixed().filter(|set| !set.hidden).map(|set| (&set.target, &*set.scenarios)).collect();
        let Some(custom) = &self.assignment.custom else { return Ok(()) };
        custom.learn_style(&all)?;
        custom.prepare_second_calls(&visible)?;
        let has_own_rule = |function| {
            self.task_rules
                .iter()
                .any(|task_rule| task_rule.target.again && task_rule.target.function == function)
        };
        let unspoken = fixed().filter(|set| {
            self.task_rules[set.task_rule].rule.again.is_none()
                && !has_own_rule(set.target.function)
                && !set.scenarios[0].is_program()
        });
        let copy = |set: &ScenarioSet| ScenarioSet {
            purpose: Purpose::Again,
            target: RuleTarget { again: true, ..set.target.clone() },
            ..set.clone()
        };
        let copies: Vec<_> = unspoken.map(copy).collect();
        self.sets.extend(copies);
        Ok(())
    }

    /// Its task rule is only known once the rules, which are made in parallel, are added in order.
    pub(super) fn set(
        &self,
        target: &RuleTarget,
        (hidden, seeded): (bool, bool),
        scenarios: Arc<[Scenario]>,
        written: usize,
    ) -> Option<ScenarioSet> {
        let first = scenarios.first()?;
        Some(ScenarioSet {
            task_rule: 0,
            target: target.clone(),
            size: first.size.clone(),
            hidden,
            purpose: if seeded { Purpose::Seeded } else { Purpose::Fixed },
            is_special: self.assignment.scenarios.plain_forms(&target.inputs, first).is_some(),
            scenarios,
            written,
            by_bulk: Default::default(),
        })
    }

    fn make_sets(&self, rule: &Rule, sizes: &[(Size, usize)]) -> Result<RuleSets> {
        let target = bind::target(&self.assignment, rule)?;
        if let Some(stored) = self.assignment.custom.as_ref().and_then(|custom| custom.exported()) {
            let own = stored.iter().filter(|set| set.rule == rule.id.value);
            let set = |ExportedSet { seeded, written, scenarios, .. }: &ExportedSet| {
                self.set(&target, (false, *seeded), scenarios.clone(), *written)
            };
            let sets = own.filter_map(set).filter(|set| sizes.iter().any(|(size, _)| *size == set.size));
            return Ok((target.clone(), sets.collect()));
        }
        let mut sets = Vec::new();
        for (size, percent) in sizes {
            for hidden in [false, true] {
                let mut scenarios = Vec::new();
                for case in rule.cases.iter().filter(|case| (rule.hidden || case.hidden) == hidden) {
                    let own_size = case.size.as_ref().unwrap_or(&self.rubric.size);
                    if size.values().eq(own_size.value.iter().copied()) {
                        scenarios.push(bind::case(&self.assignment, &target, case, size)?);
                    }
                }
                let mut written = scenarios.len();
                let count = if hidden == rule.hidden { (rule.generate * percent).div_ceil(100) } else { 0 };
                let by_seed =
                    if hidden || rule.recipe.growth.is_some() { 0 } else { count * SEEDED_PERCENT / 100 };
                let generate = |count, stream: &str, known: &[Scenario]| {
                    // Each rule has its own stream, so that editing one leaves the others' scenarios alone.
                    let name = format!("{stream} {} {size}", rule.id.value);
                    let mut random = ChaCha8Rng::from_seed(blake3::hash(name.as_bytes()).into());
                    let generated =
                        self.assignment.scenarios.generate(&target.inputs, size, count, &mut random);
                    let mut generated = generated.map_err(|error| rule.inputs.error(format!("{error:#}")))?;
                    generated.retain(|new| !known.contains(new));
                    anyhow::Ok(generated)
                };
                let stream = if hidden {
                    format!("{} {}", self.seed, self.rubric.private_seed)
                } else {
                    "fixed".into()
                };
                if count > 0 {
                    let Edges { scenarios: mut edges, may_stray } =
                        self.assignment.scenarios.edges(&target.inputs, size);
                    edges.retain(|edge| !scenarios.contains(edge));
                    written += if may_stray { edges.len() } else { 0 };
                    scenarios.extend(edges);
                }
                scenarios.extend(generate(count - by_seed, &stream, &scenarios)?);
                let extra = generate(by_seed, &self.seed.to_string(), &scenarios)?;
                for (seeded, scenarios, written) in [(false, scenarios, written), (true, extra, 0)] {
                    sets.extend(self.set(&target, (hidden, seeded), scenarios.into(), written));
                }
            }
        }
        if let Some(custom) = &self.assignment.custom {
            let all: Vec<_> = sets.iter().flat_map(|set| set.scenarios.iter()).cloned().collect();
            custom.answer_all(&target, &all).map_err(|error| rule.inputs.error(format!("{error:#}")))?;
        }
        Ok((target, sets))
    }

    fn add(&mut self, task: usize, rule: Arc<Rule>, (target, sets): RuleSets) -> Result<()> {
        let original = self.task_rules.iter().position(|task_rule| Arc::ptr_eq(&task_rule.rule, &rule));
        if sets.is_empty() {
            // At other sizes a rule may simply not apply, as when 15 cars do not fit.
            return original
                .map(drop)
                .ok_or_else(|| rule.id.error("this rule has no scenario: add `cases` or `generate`"));
        }
        let task_rule = self.task_rules.len();
        self.sets.extend(sets.into_iter().map(|set| ScenarioSet { task_rule, ..set }));
        let requires = self.rules_of(task).filter(|(_, other)| rule.requires.contains(&other.rule.id.value));
        let requires = requires.map(|(index, _)| index).collect();
        self.task_rules.push(TaskRule { task, rule, target, requires, original });
        Ok(())
    }
}

/// What is lost with a rule, and then which rule it is, so that its repeats stay beside it.
fn cost_of(task_rules: &[TaskRule], task_rule: usize) -> (Marks, usize) {
    let task_rule = task_rules[task_rule].original.unwrap_or(task_rule);
    let lost = task_rules
        .iter()
        .enumerate()
        .filter(|(other, each)| *other == task_rule || each.requires == [task_rule]);
    (lost.map(|(_, each)| each.rule.marks).sum(), task_rule)
}
