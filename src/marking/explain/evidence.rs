//! Gathers the clues to one failure's cause. Where they need a trace, the submission is built again with probes.
//!
//! The verdicts are settled by now. Whatever goes wrong here leaves a failure with fewer clues, and nothing else.

use std::{cell::OnceCell, collections::HashMap};

use anyhow::Result;
use itertools::Itertools;

use super::{Explainer, StopAtLine};
use crate::{
    compare::{self, Flaw, flaw, stopped_in_set_up},
    compile::{Build, BuildRequest, Tells},
    domain::{Cause, Check, JUNK, Misuse, Observation, Size, Trace},
    marking::{clues::Clues, shrink::Example},
    source::{Probes, Source},
    tutor::{Clue, Replay},
    worker::protocol::{Padding, RunOptions, Study},
};

/// A student reads no further, and each costs a run or two.
const MAX_RUNS: usize = 16;
const MAX_SUSPECTS: usize = 2;
/// No probe sees what these write.
const WRITERS: &[&str] = &[
    "strcpy", "strncpy", "strcat", "strncat", "strtok", "sprintf", "snprintf", "memcpy", "memmove", "memset",
    "scanf", "sscanf", "fscanf", "fgets", "fread", "qsort",
];

pub type Rebuild<'a> = dyn Fn(&BuildRequest) -> Result<Build> + 'a;

#[derive(Default)]
pub(super) struct Findings {
    /// The strongest first.
    pub clues: Vec<Clue>,
    /// Whether they name a cause, and not only what happened.
    pub has_cause: bool,
}

/// Nothing is built until a failure needs it.
pub(super) struct Tracer<'a> {
    rebuild: &'a Rebuild<'a>,
    /// By size, and by whether every function has probes.
    builds: HashMap<(Size, bool), Build>,
    probes: OnceCell<Probes>,
    runs: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(rebuild: &'a Rebuild<'a>) -> Self {
        Self { rebuild, builds: HashMap::new(), probes: OnceCell::new(), runs: 0 }
    }
}

impl Explainer<'_, '_> {
    /// `line` has been quoted with the failure.
    pub(super) fn clues_to(
        &mut self,
        function: usize,
        example: &Example,
        stop: Option<StopAtLine>,
        clues: &Clues,
        line: Option<usize>,
    ) -> Findings {
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            self.suspects_for(function, example).into_iter().partition(|each| each.line == line);
        let mut found = match stop {
            Some((cause, _)) => self.clues_to_a_stop(example, cause, line, here.is_empty()),
            None if clues.depends_on_junk || clues.depends_on_padding => {
                self.clues_to_luck(example, clues, line)
            }
            None => Findings::default(),
        };
        let elsewhere = elsewhere
            .into_iter()
            .filter(|each| !found.has_cause && found.clues.iter().all(|known| known.line != each.line))
            .collect_vec();
        let worded = |Clue { line: own, words }| Clue {
            line: own.filter(|_| own != line),
            words: format!("A likely cause: {words}"),
        };
        found.has_cause |= !here.is_empty() || !elsewhere.is_empty();
        found.clues.splice(..0, here.into_iter().map(worded));
        found.clues.extend(elsewhere.into_iter().take(MAX_SUSPECTS).map(worded));
        if stop.is_none() && found.clues.is_empty() && self.faulty_callees(function).is_empty() {
            found.clues =
                self.clues_to_an_answer(&self.suite.assignment.interface().functions[function].name, example);
        }
        found
    }

    /// In the judged function, and in any other whose own work the scenario rests on.
    fn suspects_for(&self, function: usize, Example { scenario, trial, seen, .. }: &Example) -> Vec<Clue> {
        let missing =
            self.shrinker.runner.build.libraries().take(1).flat_map(|library| library.missing.values());
        let undefined = Vec::from_iter(missing.filter(|absent| !absent.defined).map(|absent| &*absent.name));
        let earlier = scenario.calls.iter().filter(|_| scenario.builds_itself()).map(|call| call.function);
        let all = [function].into_iter().chain(stopped_in_set_up(trial, seen)).chain(earlier).unique();
        let names = all.map(|each| &self.suite.assignment.interface().functions[each].name);
        names
            .flat_map(|name| self.suspects.in_reach_of(name, &undefined))
            .unique_by(|clue| clue.line)
            .collect()
    }

    fn clues_to_a_stop(
        &mut self,
        example: &Example,
        cause: Cause,
        line: Option<usize>,
        may_be_unset: bool,
    ) -> Findings {
        if matches!(cause, Cause::MissingFunction(_) | Cause::NoReturn | Cause::Exited(_)) {
            return Findings::default();
        }
        let padding = example.options.padding;
        let shown = self.replayed(example, padding, |replay, seen| match cause {
            _ if seen.stop.is_none() => replay.first_stray(true, line),
            _ if cause.is_unfinished() && seen.is_unfinished() => Some(replay.endless_calls())
                .filter(|calls| !calls.is_empty())
                .unwrap_or_else(|| replay.endless_loop(line)),
            Cause::OutOfStack => replay.endless_calls(),
            // A probe can hide a pointer from the compiler that would have made it null.
            Cause::NullPointer if seen.stop.is_some_and(|stop| stop.cause != cause) => Vec::new(),
            _ => replay.crash(line, cause == Cause::Misused(Misuse::UseAfterFree)),
        });
        let with_junk = Padding { junk: JUNK[0], ..padding };
        let unset = line
            .filter(|_| may_be_unset)
            .map(|_| self.replayed(example, with_junk, |replay, _| replay.unset(JUNK[0], line)));
        unset
            .filter(|unset| !unset.is_empty())
            .map_or(Findings { clues: shown, has_cause: false }, |clues| Findings { clues, has_cause: true })
    }

    /// For an answer that changes with memory which the call should not have read.
    fn clues_to_luck(&mut self, example: &Example, clues: &Clues, line: Option<usize>) -> Findings {
        let found =
            self.replayed(example, Padding { junk: JUNK[0], ..example.options.padding }, |replay, _| {
                let unset = if clues.depends_on_junk { replay.unset(JUNK[0], None) } else { Vec::new() };
                if unset.is_empty() { replay.first_stray(true, line) } else { unset }
            });
        Findings { has_cause: !found.is_empty(), clues: found }
    }

    fn clues_to_an_answer(&mut self, function: &str, example: &Example) -> Vec<Clue> {
        let (source, Example { trial, seen, options, .. }) = (self.source, example);
        let Some(Flaw::Wrong(check)) = flaw(trial, seen) else { return Vec::new() };
        let is_alike = |again: &Observation| {
            again.stop.is_none() && (&again.changes, &again.returned) == (&seen.changes, &seen.returned)
        };
        let cells = compare::wrong_cells(check, trial, seen)
            .filter(|_| !WRITERS.iter().any(|writer| source.calls(function, writer)));
        if cells.is_none() && !(matches!(check, Check::Returns(..)) && count_returns(source, function) > 1) {
            return Vec::new();
        }
        self.replayed(example, options.padding, |replay, again| {
            match (replay.first_stray(false, None), cells) {
                (stray, _) if !stray.is_empty() || !is_alike(again) => stray,
                (_, Some((buffer, cells))) => replay.last_writer(buffer, &cells),
                (_, None) => replay.way_out(),
            }
        })
    }

    fn replayed(
        &mut self,
        example: &Example,
        padding: Padding,
        read: impl FnOnce(&Replay, &Observation) -> Vec<Clue>,
    ) -> Vec<Clue> {
        let Some(seen) = self.traced(example, padding) else { return Vec::new() };
        let probes =
            self.tracer.probes.get_or_init(|| self.project.units().iter().flat_map(Source::probes).collect());
        let fault = seen.memory.as_ref().and_then(|memory| memory.fault.as_ref());
        let replay = Trace::read(&seen.reached).and_then(|trace| Replay::new(trace, probes, fault));
        replay.map_or(Vec::new(), |replay| read(&replay, &seen))
    }

    fn traced(
        &mut self,
        Example { trial, options, seen, .. }: &Example,
        padding: Padding,
    ) -> Option<Observation> {
        let tracer = &mut self.tracer;
        tracer.runs = Some(tracer.runs + 1).filter(|runs| *runs <= MAX_RUNS)?;
        // Set-up calls are made by functions that may have lost no mark.
        let is_whole = trial.plan.heap.is_some() || stopped_in_set_up(trial, seen).is_some();
        let build = tracer.builds.entry((trial.size.clone(), is_whole)).or_insert_with(|| {
            let faulty = self.judgement.faulty_functions(self.suite);

            let all = (0..self.suite.assignment.interface().functions.len())
                .filter(|each| is_whole || faulty.contains(each));
            let (sizes, tells) = (std::slice::from_ref(&trial.size), Tells::Values(all.collect()));
            (tracer.rebuild)(&BuildRequest { sizes, tells, ..self.suite.request(self.project) })
                .unwrap_or_default()
        });
        let options = RunOptions { padding, hurried: seen.is_unfinished(), study: Study::Trace, ..*options };
        self.shrinker.runner.of(build).run_alone((trial, options)).ok()
    }
}

fn count_returns(source: &Source, function: &str) -> usize {
    let body = source.function(function).into_iter().flat_map(|own| own.body..own.tokens.end);
    body.filter(|at| source.at(*at) == "return").count()
}
