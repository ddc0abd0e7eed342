//! Asks the model, checks that it can be trusted, and remembers what it said for the whole class.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use anyhow::{Result, bail};

use super::{
    Custom,
    answer::{Answer, Effects, stretches},
    compare_as::{self, StringRows},
    driver::{self, Earlier},
    expression::real,
    manner::Habit,
    memory::{self, MemoryAnswer},
    oracle::{Asking, Behaviour, Oracle, is_stray_read},
};
use crate::{
    assignments::RuleTarget,
    compare::{flaw, menu_of_model, prompts_of_model},
    domain::{Change, Channel, FileUse, JUNK, Observation, Scenario, Trial, Type, printable_bytes},
    repro::{Printer, commands},
    worker::protocol::RunOptions,
};

pub const VARIES: &str =
    "answers differently each time, reads outside an array, or uses a variable that was never given a value";
/// About 10 million steps, for a slow way to do something small.
const LEAST_SCALE: u64 = 500;
/// A submission has 100 times the model's steps, and 40 for each unit of its largest argument.
const MODEL_STEPS_A_SCALE: u64 = 200;
const UNITS_A_SCALE: f64 = 500.0;
/// And 40 for each byte that it reads or prints.
const BYTES_A_SCALE: u64 = 500;
const MOST_SCALE: u64 = 25_000;

/// An error says what the model did instead.
pub type Answered = Result<Arc<Answer>, String>;

/// How often the model is run on each scenario.
#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    AsNeeded,
    Twice,
    /// Twice, and anything that C leaves undefined is no answer.
    Warily,
}

/// An answer, with what the model did in other padding if it was run again.
pub type Asked = Result<(Answer, Option<Behaviour>), String>;

/// What the model does in a list of a program's scenarios, which the next rule may have too.
pub type SharedRuns = HashMap<blake3::Hash, Arc<OnceLock<Result<Vec<Asked>, String>>>>;

pub fn key(rule: &str, scenario: &Scenario) -> blake3::Hash {
    blake3::hash(&postcard::to_vec(&(rule, scenario)).unwrap_or_default())
}

/// Whether the model's `second` run fails the trial that was made of its first.
pub fn varies(trial: &Trial, scenario: &Scenario, answer: &Answer, second: Behaviour) -> bool {
    let pairs = answer.before(scenario).into_iter().zip(second.after()).enumerate();
    let changes = pairs.filter_map(|(at, (before, after))| Change::between(at, &before, &after));
    flaw(trial, &Observation { changes: changes.collect(), ..second.seen }).is_some()
}

impl Custom {
    pub(super) fn answers_to(&self, rule: &str, scenarios: &[Scenario]) -> Result<Vec<Answered>> {
        let (mut found, mut missing, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        let known = self.known.read();
        for scenario in scenarios {
            let key = key(rule, scenario);
            if found.push_mut(known.get(&key).cloned().map(Ok)).is_none() {
                missing.push(scenario);
                keys.push(key);
            }
        }
        drop(known);
        let asked =
            if missing.is_empty() { Arc::default() } else { self.recall_or_ask(rule, &missing, &keys)? };
        let mut new = asked.iter().cloned();
        Ok(found
            .into_iter()
            .map(|found| found.or_else(|| new.next()).unwrap_or(Err("was not asked".into())))
            .collect())
    }

    /// The model gives up on a batch in which it often stops. So a refusal holds only for the batch that met it, or one
    /// student's example would depend on what others had asked.
    fn recall_or_ask(
        &self,
        rule: &str,
        scenarios: &[&Scenario],
        keys: &[blake3::Hash],
    ) -> Result<Arc<[Answered]>> {
        let name = |keys: &[blake3::Hash]| {
            blake3::hash(&keys.iter().flat_map(|key| *key.as_bytes()).collect::<Vec<_>>())
        };
        if let Some(answers) = self.recent_answers.get(&name(keys)) {
            return Ok(answers);
        }
        let asked: Arc<[Answered]> = match (&self.oracle, self.rules.get(rule)) {
            (Some(_), Some(own)) if self.sifts(&own.recipe) => {
                let sifted = self.sift(rule, scenarios)?.into_iter();
                sifted.map(|answer| answer.ok_or_else(|| "has no answer for this rule".into())).collect()
            }
            (Some(oracle), _) => {
                let asked = self.ask(oracle, rule, scenarios, Runs::AsNeeded)?.into_iter().zip(scenarios);
                asked.map(|(asked, scenario)| Ok(self.with_rows(rule, scenario, asked?.0))).collect()
            }
            (None, _) => Arc::default(),
        };
        // Until a rule has been learnt, how its answers are compared may still change.
        if self.string_rows.read().contains_key(rule) {
            let answered =
                keys.iter().zip(&*asked).filter_map(|(key, answer)| Some((key, answer.as_ref().ok()?)));
            let alone = answered.map(|(key, answer)| (name(&[*key]), [Ok(answer.clone())].into()));
            let bytes = asked.iter().flatten().map(Answer::byte_count).sum();
            self.recent_answers.keep(alone.chain([(name(keys), asked.clone())]), bytes);
        }
        Ok(asked)
    }

    /// Rows of `char` are strings or not as they were in the rule's own scenarios.
    pub(super) fn with_rows(&self, rule: &str, scenario: &Scenario, mut answer: Answer) -> Arc<Answer> {
        self.string_rows
            .read()
            .get(rule)
            .into_iter()
            .for_each(|rows| rows.apply(scenario, &mut answer.compare_as));
        answer.into()
    }

    fn ask_once(&self, oracle: &Oracle, rule: &str, scenarios: &[Scenario]) -> Result<Vec<Asked>> {
        let ask = || self.ask(oracle, rule, &Vec::from_iter(scenarios), Runs::Twice);
        let sifted: Vec<_> =
            scenarios.iter().map(|scenario| self.sifted.lock().remove(&key(rule, scenario))).collect();
        if sifted.iter().any(Option::is_some) {
            let written = scenarios
                .iter()
                .zip(&sifted)
                .filter(|(_, known)| known.is_none())
                .map(|(scenario, _)| scenario);
            let mut asked = self.ask(oracle, rule, &written.collect::<Vec<_>>(), Runs::Twice)?.into_iter();
            let known = |answer: Arc<Answer>| Ok((Arc::unwrap_or_clone(answer), None));
            return Ok(sifted
                .into_iter()
                .filter_map(|answer| answer.map(known).or_else(|| asked.next()))
                .collect());
        } else if !scenarios.first().is_some_and(Scenario::is_program) {
            return ask();
        }
        let patience = self.rules.get(rule).and_then(|rule| rule.recipe.patience);
        let name = blake3::hash(&postcard::to_vec(&(patience, scenarios))?);
        let shared = self.shared_runs.lock().entry(name).or_default().clone();
        shared.get_or_init(|| ask().map_err(|error| format!("{error:#}"))).clone().map_err(anyhow::Error::msg)
    }

    /// A second run, with other junk, tells what the model never set from what only looks like junk.
    pub(super) fn ask(
        &self,
        oracle: &Oracle,
        rule: &str,
        scenarios: &[&Scenario],
        runs: Runs,
    ) -> Result<Vec<Asked>> {
        let (manner, is_wary) =
            (self.rules.get(rule).map(|rule| &self.manners[rule.function]), runs == Runs::Warily);
        let forgives_reads = !is_wary && manner.is_some_and(|manner| self.forgives_reads(manner));
        let mut asking = Asking { forgives_reads, is_wary };
        let mut first = oracle.run(&self.interface, scenarios, asking)?;
        // An assignment with no pointers may be older than the memory checks, and must still open.
        let strays = |(scenario, first): (&&Scenario, &Behaviour)| {
            scenario.heap.is_none() && is_stray_read(&first.seen)
        };
        if let Some(manner) =
            manner.filter(|_| runs == Runs::Twice && scenarios.iter().zip(&first).any(strays))
        {
            manner.note(Habit::Strays);
            asking.forgives_reads = true;
            first = oracle.run(&self.interface, scenarios, asking)?;
        }
        let wants_second = |first: &Behaviour| {
            first.seen.stop.is_none()
                && first.seen.overflowed.is_none_or(|_| !is_wary)
                && (runs != Runs::AsNeeded
                    || first.seen.memory.as_ref().is_some_and(|memory| !memory.snapshot.0.is_empty())
                    || first.before.iter().chain(&first.after()).any(|bytes| bytes.contains(&JUNK[0])))
        };
        let is_wanted: Vec<_> = first.iter().map(wants_second).collect();
        let again = scenarios.iter().copied().zip(&first).filter(|(_, first)| wants_second(first));
        let mut again = oracle.run_again(&self.interface, &again.collect::<Vec<_>>(), asking)?.into_iter();
        let answer = |((scenario, first), is_wanted): ((&&Scenario, Behaviour), bool)| {
            let second = is_wanted.then(|| again.next()).flatten();
            let flaw = |each: &Behaviour| {
                oracle
                    .flaw(scenario, &each.seen)
                    .or_else(|| is_wary.then(|| oracle.slip(scenario, &each.seen))?)
            };
            let flaw = [&first].into_iter().chain(&second).find_map(flaw);
            match flaw {
                Some(flaw) => Err(flaw),
                None => Ok((self.answer(rule, scenario, first, second.as_ref())?, second)),
            }
        };
        Ok(scenarios.iter().zip(first).zip(is_wanted).map(answer).collect())
    }

    fn answer(
        &self,
        rule: &str,
        scenario: &Scenario,
        first: Behaviour,
        second: Option<&Behaviour>,
    ) -> Result<Answer, String> {
        let (call, recipe) =
            (scenario.calls.last().ok_or("is not called")?, self.rules.get(rule).map(|rule| &rule.recipe));
        let (signature, names) = (&self.interface.functions[call.function], self.names(&scenario.size));
        let largest = call
            .arguments
            .iter()
            .filter_map(|given| real(given).ok())
            .fold(0.0, |most: f64, number| most.max(number.abs()));
        let scale = (first.seen.steps_taken / MODEL_STEPS_A_SCALE)
            .max((largest / UNITS_A_SCALE).min(5000.0) as u64)
            .max((scenario.world.byte_count() + first.seen.output.start.len()) as u64 / BYTES_A_SCALE)
            .clamp(LEAST_SCALE, MOST_SCALE);
        let unset = |first: &[Vec<u8>], second: &[Vec<u8>]| {
            let is_junk = |(one, other): (&u8, &u8)| [*one, *other] == JUNK[..2];
            first
                .iter()
                .zip(second)
                .map(|(one, other)| stretches(one.iter().zip(other).map(is_junk)))
                .collect()
        };
        let (unset_before, unset_after) = second
            .map(|second| (unset(&first.before, &second.before), unset(&first.after(), &second.after())))
            .unwrap_or_default();
        let unset_before = if scenario.builds_itself() { Vec::new() } else { unset_before };
        let Behaviour { before, files_before, mut seen, cost } = first;
        let second_memory = second.and_then(|second| second.seen.memory.as_deref());
        let memory =
            seen.memory.take().map(|first| MemoryAnswer::new(*first, second_memory)).unwrap_or_default();
        let menu = seen.read_input.then(|| menu_of_model(&seen));
        let (prompts, left) = (prompts_of_model(&seen), *seen.effects.unwrap_or_default());
        let effects = Effects {
            prompts,
            menu,
            cost,
            used_up: memory.used_up(signature, scenario, &self.interface),
            memory,
            work: scenario.grown.map(|_| seen.work),
            asks_past_end: seen.asked_past_end,
            leaves_input: seen.unread > 1,
            misses: if let Some(FileUse::Missing(name)) = seen.file_use.as_deref() {
                Some(printable_bytes(name))
            } else {
                None
            },
            errors: left.errors.start.into(),
            files_before: files_before.filter(|files| *files != scenario.world.files),
            files: left
                .files
                .into_iter()
                .map(|(name, left)| (name, left.map(|left| left.start.into())))
                .collect(),
        };
        let mut answer = Answer {
            scale: scale as u32
                * recipe.and_then(|recipe| recipe.patience).map_or(1, |times| u32::from(times.max(1))),
            state: scenario.is_staged().then_some(before),
            returned: seen.returned,
            changes: seen.changes,
            output: seen.output.start.into(),
            exited: seen.exited,
            effects,
            compare_as: Vec::new(),
            returns: if signature.is_main() { Type::Void } else { names.concrete(&signature.returns)? },
            unset_before,
            unset_after,
        };
        if !matches!(answer.returns, Type::Struct { .. })
            && answer.unset_after.last().is_some_and(|bytes| !bytes.is_empty())
        {
            return Err("returns a variable that was never given a value".into());
        }
        let names = compare_as::names_afterwards(signature, scenario, &answer, names);
        answer.compare_as = compare_as::of(signature, recipe, scenario, &names)?;
        if let Some(recipe) = recipe.filter(|recipe| !recipe.up_to.is_empty()) {
            let roots = memory::roots(signature, scenario, Some(&answer.returns), 0, |_| true);
            answer.effects.memory.count(&roots, recipe, &names)?;
        }
        Ok(answer)
    }

    /// The model must answer each scenario, and give the same answer in other padding.
    pub(super) fn learn(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<()> {
        let Some(oracle) = &self.oracle else { return Ok(()) };
        let (mut asked, mut rows) = (Vec::new(), StringRows::default());
        for (scenario, each) in scenarios.iter().zip(self.ask_once(oracle, &target.inputs, scenarios)?) {
            let (answer, second) = each.or_else(|flaw| self.refuse(scenario, &flaw))?;
            self.manners[scenario.observed_function().unwrap_or(target.function)].watch(&answer);
            let strings = memory::strings_given(target.function, scenario);
            if memory::borrowed(&strings, &answer.effects.memory.snapshot).is_some() {
                self.manners[target.function].note(Habit::Borrows);
            }
            if scenario.builds_itself() {
                self.manners[target.function].note(Habit::NeedsSetUp);
            }
            rows.watch(scenario, &answer);
            asked.push((answer, second));
        }
        for (scenario, (mut answer, second)) in scenarios.iter().zip(asked) {
            rows.apply(scenario, &mut answer.compare_as);
            let types = scenario.variables.iter().map(|variable| &variable.of).chain([&answer.returns]);
            answer.effects.memory.forget_behind_handles(types);
            let answer = Arc::new(answer);
            let differs = |second: Behaviour| {
                varies(
                    &self.trial(target, scenario, &answer, false, &Earlier::NOTHING),
                    scenario,
                    &answer,
                    second,
                )
            };
            let unmatched =
                self.rules.get(&target.inputs).into_iter().flat_map(|rule| &rule.patterns.required).find(
                    |(channel, pattern)| {
                        !pattern.is_match(&String::from_utf8_lossy(if *channel == Channel::Errors {
                            &answer.effects.errors
                        } else {
                            &answer.output
                        }))
                    },
                );
            if let Some((_, pattern)) = unmatched {
                return self.refuse(scenario, &format!("prints nothing that matches `{pattern}`"));
            } else if second.is_some_and(differs) {
                return self.refuse(scenario, &format!("{VARIES},"));
            }
            self.known.write().insert(key(&target.inputs, scenario), answer);
        }
        self.string_rows.write().entry(target.inputs.clone()).or_insert(rows);
        self.check_helpers_and_others(target, scenarios)?;
        // A variable that is only a table, or only scratch, keeps nothing from the set-up calls.
        let staged: Vec<_> = scenarios.iter().filter(|scenario| scenario.is_staged()).cloned().collect();
        if oracle.keeps_state() && !self.model_holds(target, &staged, false, |_, _| Earlier::NOTHING)? {
            self.manners[target.function].note(Habit::NeedsSetUp);
        }
        Ok(())
    }

    /// Whether the model itself passes, with or without its set-up calls, and after these earlier ones.
    pub(super) fn model_holds(
        &self,
        target: &RuleTarget,
        scenarios: &[Scenario],
        sets_up: bool,
        earlier: impl Fn(&Scenario, &Answer) -> Earlier,
    ) -> Result<bool> {
        let Some(oracle) = &self.oracle else { return Ok(true) };
        let answers = self
            .answers_to(&target.inputs, scenarios)?
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(anyhow::Error::msg)?;
        let trial = |(scenario, answer): (_, &Arc<Answer>)| {
            self.trial(target, scenario, answer, sets_up, &earlier(scenario, answer))
        };
        let trials: Vec<_> = scenarios.iter().zip(&answers).map(trial).collect();
        Ok(oracle
            .observe(&trials, 0, RunOptions::default())?
            .iter()
            .zip(&trials)
            .all(|(seen, trial)| flaw(trial, seen).is_none()))
    }

    /// The scenario's own calls as C, or a program's command line.
    pub(super) fn lines(&self, scenario: &Scenario) -> Vec<String> {
        if scenario.is_program() {
            return commands(scenario);
        }
        Printer { interface: &self.interface, driver: &driver::plain(scenario, 0) }.lines()
    }

    pub(super) fn refuse<T>(&self, scenario: &Scenario, flaw: &str) -> Result<T> {
        let calls = self.lines(scenario).join("\n    ");
        bail!("the model solution {flaw} on\n\n    {calls}\n\nFix the model, or narrow this rule's inputs.")
    }
}
