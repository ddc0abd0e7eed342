//! Gathers the clues to one failure's cause. Where they need a trace, the submission is built again with probes.
//!
//! The verdicts are settled by now. Whatever goes wrong here leaves a failure with fewer clues, and nothing else.

use std::{cell::OnceCell, collections::HashMap};

use anyhow::Result;

use super::{Explainer, StopAtLine};
use crate::{
    compare::{self, Flaw, flaw},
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

/// Nothing is built until a failure needs it.
pub(super) struct Tracer<'a> {
    rebuild: &'a Rebuild<'a>,
    builds: HashMap<Size, Build>,
    probes: OnceCell<Probes>,
    runs: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(rebuild: &'a Rebuild<'a>) -> Self {
        Self { rebuild, builds: HashMap::new(), probes: OnceCell::new(), runs: 0 }
    }
}

impl Explainer<'_, '_> {
    /// The strongest first. `line` has been quoted with the failure.
    pub(super) fn clues_to(
        &mut self,
        function: &str,
        example: &Example,
        stop: Option<StopAtLine>,
        clues: &Clues,
        line: Option<usize>,
    ) -> Vec<Clue> {
        let mut found = match stop {
            Some((cause, _)) => self.clues_to_a_stop(example, cause, line),
            None => self.clues_to_luck(example, clues, line),
        };
        let has_cause = !found.is_empty();
        let missing =
            self.shrinker.runner.build.libraries().take(1).flat_map(|library| library.missing.values());
        let undefined = Vec::from_iter(missing.filter(|absent| !absent.defined).map(|absent| &*absent.name));
        let suspects = self
            .suspects
            .in_reach_of(function, &undefined)
            .into_iter()
            .filter(|each| found.iter().all(|known| known.line != each.line));
        // What a stop has shown leaves room only for a suspect on its own line.
        let suspects = suspects.filter(|each| {
            !has_cause || each.line == line || stop.is_some_and(|(cause, _)| cause.is_unfinished())
        });
        let worded = |Clue { line: own, words }| Clue {
            line: own.filter(|_| own != line || has_cause),
            words: format!("A likely cause: {words}"),
        };
        found.extend(suspects.take(MAX_SUSPECTS).map(worded).collect::<Vec<_>>());
        if stop.is_none() && found.is_empty() {
            found = self.clues_to_an_answer(function, example);
        }
        found
    }

    fn clues_to_a_stop(&mut self, example: &Example, cause: Cause, line: Option<usize>) -> Vec<Clue> {
        if matches!(cause, Cause::MissingFunction(_) | Cause::NoReturn | Cause::Exited(_)) {
            return Vec::new();
        }
        let padding = example.options.padding;
        let shown = self.replayed(example, padding, |replay, seen| match cause {
            _ if seen.stop.is_none() => replay.first_stray(true, line),
            _ if cause.is_unfinished() && seen.is_unfinished() => Some(replay.endless_calls())
                .filter(|calls| !calls.is_empty())
                .unwrap_or_else(|| replay.endless_loop(line)),
            Cause::OutOfStack => replay.endless_calls(),
            _ => replay.crash(line, cause == Cause::Misused(Misuse::UseAfterFree)),
        });
        let unset = line.map(|_| {
            self.replayed(example, Padding { junk: JUNK[0], ..padding }, |replay, _| {
                replay.unset(JUNK[0], line)
            })
        });
        unset.filter(|unset| !unset.is_empty()).unwrap_or(shown)
    }

    /// For an answer that changes with memory which the call should not have read.
    fn clues_to_luck(&mut self, example: &Example, clues: &Clues, line: Option<usize>) -> Vec<Clue> {
        if !clues.depends_on_junk && !clues.depends_on_padding {
            return Vec::new();
        }
        self.replayed(example, Padding { junk: JUNK[0], ..example.options.padding }, |replay, _| {
            let unset = if clues.depends_on_junk { replay.unset(JUNK[0], None) } else { Vec::new() };
            if unset.is_empty() { replay.first_stray(true, line) } else { unset }
        })
    }

    fn clues_to_an_answer(&mut self, function: &str, example: &Example) -> Vec<Clue> {
        let (source, Example { trial, seen, options, .. }) = (self.source, example);
        let Some(Flaw::Wrong(check)) = flaw(trial, seen) else { return Vec::new() };
        let is_alike = |again: &Observation| {
            again.stop.is_none() && (&again.changes, &again.returned) == (&seen.changes, &seen.returned)
        };
        if let Some((buffer, offset, name)) = compare::wrong_cell(check, trial, seen)
            && !WRITERS.iter().any(|writer| source.calls(function, writer))
        {
            return self.replayed(example, options.padding, |replay, again| {
                let stray = replay.first_stray(false, None);
                if stray.is_empty() && is_alike(again) {
                    replay.last_writer(buffer, offset, &name)
                } else {
                    stray
                }
            });
        }
        if matches!(check, Check::Returns(..)) && count_returns(source, function) > 1 {
            return self.replayed(example, options.padding, |replay, again| {
                if is_alike(again) { replay.way_out() } else { Vec::new() }
            });
        }
        Vec::new()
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
        let build = tracer.builds.entry(trial.size.clone()).or_insert_with(|| {
            let faulty = self.judgement.faulty_functions(self.suite);
            // A call that builds its own data may be stopped in any function.
            let all = (0..self.suite.assignment.interface().functions.len())
                .filter(|each| trial.plan.heap.is_some() || faulty.contains(each));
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
