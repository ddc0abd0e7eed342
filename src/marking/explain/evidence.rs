//! Gathers the clues to one failure's cause. Where they need a trace, the submission is built again with probes.
//!
//! The verdicts are settled by now. Whatever goes wrong here leaves a failure with fewer clues, and nothing else.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use anyhow::Result;
use itertools::Itertools;

use super::{Explainer, StopAtLine};
use crate::{
    compare::{self, Flaw, flaw, stopped_in_set_up},
    compile::{Build, BuildRequest, Library, Tells},
    domain::{Cause, Check, FunctionSet, JUNK, Misuse, Observation, Size, Trace},
    intake::decode,
    marking::{clues::Clues, judgement::Outcome, shrink::Example},
    project::Role,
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
    /// By size, each with the functions that it can call.
    builds: HashMap<Size, (FunctionSet, Build)>,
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
        // A program's answer is right here, so a slip somewhere in its sums is not the cause.
        if scenario.is_program()
            && matches!(flaw(trial, seen), Some(Flaw::Wrong(check)) if compare::is_only_layout(check, seen))
        {
            return Vec::new();
        }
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
        let library = self.shrinker.runner.library(&example.trial).ok();
        let inner = || {
            library
                .zip(example.seen.stop)
                .map(|(library, stop)| library.loops_inside(stop.at))
                .unwrap_or_default()
        };
        let shown = self.replayed(example, padding, |replay, seen| match cause {
            _ if seen.stop.is_none() => replay.first_stray(true, line),
            _ if cause.is_unfinished() && seen.is_unfinished() => Some(replay.endless_calls())
                .filter(|calls| !calls.is_empty())
                .unwrap_or_else(|| replay.endless_loop(line, &inner())),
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
        self.tracer.runs = Some(self.tracer.runs + 1).filter(|runs| *runs <= MAX_RUNS)?;
        let called: FunctionSet =
            (0..trial.plan.actions.len()).filter_map(|action| trial.plan.function_at(action)).collect();
        if self.tracer.builds.get(&trial.size).is_none_or(|(own, _)| !called.is_within(*own)) {
            let wanted = called.iter().chain(self.called_in_failures()).collect();
            let build = self.with_probes(wanted, &trial.size).unwrap_or_default();
            self.tracer.builds.insert(trial.size.clone(), (wanted, build));
        }
        let (_, build) = &self.tracer.builds[&trial.size];
        let options = RunOptions { padding, hurried: seen.is_unfinished(), study: Study::Trace, ..*options };
        self.shrinker.runner.of(build).run_alone((trial, options)).ok()
    }

    /// One build should serve every failure.
    fn called_in_failures(&self) -> impl Iterator<Item = usize> {
        let keeps_state = self.shrinker.runner.build.libraries().any(Library::keeps_state);
        self.judgement.outcomes.iter().flat_map(move |outcome| {
            let set =
                if let Outcome::Failed(found) = outcome { Some(&self.suite.sets[found.set]) } else { None };
            let scenarios = set.into_iter().flat_map(|set| set.scenarios.iter());
            let sequences = scenarios.filter(move |scenario| keeps_state || scenario.builds_itself());
            sequences.flat_map(|scenario| scenario.called().iter()).chain(set.map(|set| set.target.function))
        })
    }

    /// Most of a file has nothing to do with its failures, and need not be compiled again.
    fn with_probes(&self, wanted: FunctionSet, size: &Size) -> Result<Build> {
        let (source, functions) = (self.source, &self.suite.assignment.interface().functions);
        let provided =
            self.suite.rubric.course.provided_as(Role::Source).map(|file| decode(&file.bytes)).join("\n");
        let own = source.functions().iter().map(|function| source.name(function));
        let roots = wanted
            .iter()
            .map(|function| &*functions[function].name)
            .chain(source.called_unseen())
            .chain(own.filter(|name| provided.contains(name)));
        let needed: HashSet<_> = roots.flat_map(|name| source.reach(name)).collect();
        let units = self.project.units().iter().map(|unit| unit.hollowed(|name| !needed.contains(name)));
        let project = self.project.with_units(units.collect());
        let (sizes, tells) = (std::slice::from_ref(size), Tells::Values(wanted));
        (self.tracer.rebuild)(&BuildRequest { sizes, tells, ..self.suite.request(&project) })
    }
}

fn count_returns(source: &Source, function: &str) -> usize {
    let body = source.function(function).into_iter().flat_map(|own| own.body..own.tokens.end);
    body.filter(|at| source.at(*at) == "return").count()
}
