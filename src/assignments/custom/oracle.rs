//! The model solution, built and run exactly as a submission is, and what it answers.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::{
    Solution,
    answer::initial,
    driver::{self, Earlier},
};
use crate::{
    compile::{Build, Library, Tells},
    domain::{
        Address, Cause, Change, Driver, Interface, JUNK, Misuse, Observation, Plan, Room, Scenario, Size,
        StartingFile, Trial, Type, Value, Variable, VariableId,
    },
    plan::unchecked,
    runner::Runner,
    tools::Tools,
    worker::{
        MAX_OUTPUT_BYTES,
        protocol::{Padding, RunOptions, Study},
    },
};

/// About 100 million steps for a function, and 500 million for a program.
const MODELS_SCALE: u32 = 5000;
const PROGRAMS_SCALE: u32 = 25_000;
/// That one scenario may leave.
const MAX_FILES: u8 = 64;

/// By then the inputs are plainly wrong, and each stop costs a worker.
const MAX_STOPS: usize = 20;
/// Each spends its steps.
const MAX_UNFINISHED: usize = 4;
/// A crash after so many has cost as much.
const MANY_STEPS: u64 = 200_000;

#[derive(Clone, Copy)]
pub struct Asking {
    pub forgives_reads: bool,
    /// Whether some of the inputs may well be outside the handout. Each sign of that is then told of.
    pub is_wary: bool,
}

impl Asking {
    pub const PLAIN: Self = Self { forgives_reads: false, is_wary: false };
    pub const WARY: Self = Self { forgives_reads: false, is_wary: true };
}

/// With the size of their library.
type Instructions = (String, Vec<Option<Address>>);

pub struct Oracle {
    tools: Arc<Tools>,
    pub solution: Solution,
    sizes: Vec<Size>,
    tells: Tells,
    build: Build,
    room: Room,
    lines: Mutex<HashMap<Instructions, Option<usize>>>,
}

/// What the model did in one scenario.
#[derive(Clone)]
pub struct Behaviour {
    /// What each variable held when the judged call started.
    pub before: Vec<Vec<u8>>,
    /// The same for the files, if there were set-up calls.
    pub files_before: Option<Vec<StartingFile>>,
    pub seen: Observation,
    /// About how many steps it has taken, with its set-up.
    pub cost: u64,
}

/// What the judged call finds in the variables, and in the files if there were set-up calls.
type Start = (Vec<Vec<u8>>, Option<Vec<StartingFile>>);

impl Behaviour {
    /// The same start in other junk, if the set-up calls have left nothing unset but padding. They can take far
    /// longer than the judged call.
    fn start_in(&self, scenario: &Scenario, junk: u8) -> Option<Start> {
        let is_touched = |id| {
            scenario
                .set_up()
                .iter()
                .any(|call| call.result == Some(id) || call.arguments.contains(&Value::Variable(id)))
        };
        let refilled = |(at, (variable, bytes)): (usize, (&Variable, &Vec<u8>))| {
            if !is_touched(VariableId(at)) {
                return Some(variable.bytes(junk));
            }
            let value = variable
                .of
                .decode(bytes)
                .filter(|value| variable.of.encode(value, JUNK[0]).as_ref() == Some(bytes))?;
            variable.of.encode(&value, junk).filter(|other| !other.contains(&JUNK[0]))
        };
        let state = scenario
            .is_staged()
            .then(|| scenario.variables.iter().zip(&self.before).enumerate().map(refilled).collect());
        Some((Option::flatten(state)?, self.files_before.clone()))
    }

    /// What each variable held at the end, and then the result.
    pub fn after(&self) -> Vec<Vec<u8>> {
        let variables =
            self.before.iter().enumerate().map(|(at, before)| Change::applied(self.seen.change(at), before));
        variables.chain([self.seen.returned.clone()]).collect()
    }
}

impl Oracle {
    pub fn new(
        solution: Solution,
        interface: &Interface,
        sizes: &[Size],
        tells: Tells,
        tools: Arc<Tools>,
    ) -> Result<Self> {
        let name = solution.name();
        let build = solution.build(interface, sizes, tells, &tools)?;
        for library in build.libraries() {
            if let Some(absent) = library.missing.values().next() {
                bail!(
                    "{}: {} calls {}, which is not defined. If a header has it, include that. If another C file has it, `provide` that",
                    solution.place(absent.line),
                    solution.title,
                    absent.name
                );
            } else if let Some((function, _)) =
                interface.functions.iter().zip(&library.unavailable).find(|(_, why)| why.is_some())
            {
                bail!(
                    "{name}: {} cannot be marked: it cannot be called as `{}`",
                    function.name,
                    function.prototype()
                );
            }
        }
        let has_streams =
            interface.functions.iter().flat_map(|each| &each.parameters).any(|each| each.of == Type::Stream);
        let uses_files = has_streams || build.libraries().any(|library| library.image.uses_files);
        let room = Room { bytes: MAX_OUTPUT_BYTES as u32, files: if uses_files { MAX_FILES } else { 0 } };
        Ok(Self { tools, solution, sizes: sizes.into(), tells, build, room, lines: Mutex::default() })
    }

    /// The same, built to tell of arithmetic that has no defined result.
    pub fn telling_overflows(self: &Arc<Self>, interface: &Interface) -> Result<Arc<Self>> {
        if self.tells == Tells::Overflows {
            return Ok(self.clone());
        }
        Self::new(self.solution.clone(), interface, &self.sizes, Tells::Overflows, self.tools.clone())
            .map(Arc::new)
    }

    pub fn keeps_state(&self) -> bool {
        self.build.libraries().any(Library::keeps_state)
    }

    pub fn run(
        &self,
        interface: &Interface,
        scenarios: &[&Scenario],
        asking: Asking,
    ) -> Result<Vec<Behaviour>> {
        self.run_in(0, interface, &Vec::from_iter(scenarios.iter().map(|scenario| (*scenario, None))), asking)
    }

    /// In other padding and another order than the runs that gave these behaviours.
    pub fn run_again(
        &self,
        interface: &Interface,
        first: &[(&Scenario, &Behaviour)],
        asking: Asking,
    ) -> Result<Vec<Behaviour>> {
        let junk = Padding::nth(1).junk;
        let known = first.iter().map(|(scenario, first)| (*scenario, first.start_in(scenario, junk)));
        self.run_in(1, interface, &known.collect::<Vec<_>>(), asking)
    }

    /// A scenario comes with its start, if that is known without its set-up calls.
    fn run_in(
        &self,
        round: usize,
        interface: &Interface,
        scenarios: &[(&Scenario, Option<Start>)],
        Asking { forgives_reads, is_wary }: Asking,
    ) -> Result<Vec<Behaviour>> {
        let (junk, room, keeps_state) = (Padding::nth(round).junk, Some(self.room), self.keeps_state());
        // An input that takes the model very long is no fair one, unless its rule is about that.
        let hurried = is_wary
            && self.tells == Tells::Overflows
            && scenarios.iter().all(|(each, _)| each.grown.is_none());
        let study = if is_wary { Study::Strays } else { Study::Nothing };
        let options = RunOptions { hurried, study, ..RunOptions::default() };
        let set_up = |(scenario, _): &(&Scenario, _)| {
            let mut driver = Driver { junk, room, forgives_reads, ..driver::plain(scenario, MODELS_SCALE) };
            driver.statements.pop();
            unchecked(interface, &driver)
        };
        let staged: Vec<_> = scenarios
            .iter()
            .filter(|(each, known)| each.is_staged() && known.is_none())
            .map(set_up)
            .collect();
        let mut set_ups = self.observe(&staged, round, options)?.into_iter().zip(&staged);
        let start = |(scenario, known): &(&Scenario, Option<Start>)| {
            let Some((seen, Trial { plan, .. })) =
                (scenario.is_staged() && known.is_none()).then(|| set_ups.next()).flatten()
            else {
                return (
                    known.clone().unwrap_or_else(|| (initial(scenario, junk), None)),
                    Observation::default(),
                );
            };
            let state = (0..plan.buffers.len()).map(|buffer| seen.after(plan, buffer)).collect();
            ((state, Some(files_after(&seen, plan))), seen)
        };
        let starts: Vec<(Start, _)> = scenarios.iter().map(start).collect();

        let judged = scenarios.iter().zip(&starts).map(|((scenario, _), ((state, files), _))| {
            let scale = if scenario.is_program() { PROGRAMS_SCALE } else { MODELS_SCALE };
            let mut driver = driver::judged(scenario, scale, state, keeps_state, &Earlier::NOTHING);
            if let Some(files) = files.as_ref().filter(|_| !keeps_state) {
                driver.world.files.clone_from(files);
            }
            unchecked(interface, &Driver { junk, room, forgives_reads, ..driver })
        });
        let seen = self.observe(&judged.collect::<Vec<_>>(), round, options)?;
        let behaviour = |((((before, files_before), set_up), seen), (scenario, _)): (
            ((Start, Observation), Observation),
            &(&Scenario, _),
        )| {
            let is_unsound =
                set_up.stop.is_some() || is_wary && set_up.overflowed.or(set_up.read_outside).is_some();
            // Only the last call of a trial has its steps counted.
            let each_earlier = if scenario.is_staged() { set_up.steps_taken } else { seen.steps_taken };
            let cost = seen.steps_taken + each_earlier * scenario.set_up().len() as u64;
            Behaviour { before, files_before, seen: if is_unsound { set_up } else { seen }, cost }
        };
        Ok(starts.into_iter().zip(seen).zip(scenarios).map(behaviour).collect())
    }

    pub fn observe(&self, trials: &[Trial], round: usize, options: RunOptions) -> Result<Vec<Observation>> {
        let options = RunOptions { padding: Padding::nth(round), ..options };
        let mut batch: Vec<_> = trials.iter().map(|trial| (trial, options)).collect();
        let mut seen = Vec::<Observation>::new();
        if round % 2 == 1 {
            batch.reverse();
        }
        self.tools.with_launcher(|launcher| {
            let (mut stops, mut unfinished) = (0, 0);
            for next in Runner::new(launcher, &self.build).observations(&batch) {
                let next = next?;
                stops += usize::from(next.stop.is_some());
                unfinished +=
                    usize::from(next.is_unfinished() || next.stop.is_some() && next.steps_taken > MANY_STEPS);
                let has_had_enough = match options.study {
                    Study::Strays => unfinished >= MAX_UNFINISHED,
                    _ => stops >= MAX_STOPS || next.is_unfinished(),
                };
                if has_had_enough {
                    seen.resize(batch.len(), next);
                    break;
                }
                seen.push(next);
            }
            Ok(())
        })?;
        if round % 2 == 1 {
            seen.reverse();
        }
        Ok(seen)
    }

    /// Why an observation is no answer, if it is not.
    pub fn flaw(&self, scenario: &Scenario, seen: &Observation) -> Option<String> {
        let Some(stop) = seen.stop else {
            let files = seen.effects.as_ref().map_or(&[][..], |effects| &effects.files);
            let is_cut = files.iter().any(|(_, left)| left.as_ref().is_some_and(|left| !left.end.is_empty()));
            return (is_cut || files.len() > MAX_FILES.into())
                .then(|| format!("leaves more than {MAX_FILES} files, or more than 24 MB in them,"));
        };

        let what = match stop.cause {
            Cause::EndlessOutput => "prints or writes more than the limit",
            cause if cause.is_unfinished() => "does not finish",
            Cause::WroteOutside(_) | Cause::Overflowed => "writes outside an array",
            Cause::Misused(Misuse::Overrun | Misuse::Underrun) if is_stray_read(seen) => {
                "reads outside an array or a block"
            }
            Cause::Misused(Misuse::Overrun | Misuse::Underrun) => "writes outside an array or a block",
            Cause::Misused(Misuse::UseAfterFree | Misuse::UseAfterReturn) => "uses memory that has gone",
            Cause::Misused(Misuse::DoubleFree) => "frees a block twice",
            Cause::Misused(Misuse::InvalidFree) => {
                "frees what is no block from malloc, as an input is unless it has `heap: true`,"
            }
            Cause::Aborted => "aborts",
            Cause::OutOfStack => "runs out of stack",
            Cause::DivisionByZero => "divides by zero",
            Cause::Exited(_) => "calls exit, which only a rule with `stdin` allows,",
            Cause::NoReturn => "returns no value",
            _ => "crashes",
        };
        Some(self.placed(what, scenario, &stop.at))
    }

    /// What it has done that C leaves undefined, and that did not stop it.
    pub fn slip(&self, scenario: &Scenario, seen: &Observation) -> Option<String> {
        let slips = [
            ("overflows, divides by zero or leaves an array", seen.overflowed),
            ("reads outside an array", seen.read_outside),
        ];
        slips.into_iter().find(|(_, at)| at.is_some()).map(|(what, at)| self.placed(what, scenario, &[at]))
    }

    fn placed(&self, what: &str, scenario: &Scenario, at: &[Option<Address>]) -> String {
        // Finding a line takes far longer than a run, and a search meets the same few again and again.
        let find = || self.build.library(&scenario.size).and_then(|library| library.line(at));
        let line = *self.lines.lock().entry((scenario.size.to_string(), at.into())).or_insert_with(find);
        let project = &self.solution.project;
        let place = line.map(|line| match project.listing.included[..] {
            [] => format!(" at line {}", project.location(line).line),
            _ => format!(" at {}", self.solution.place(Some(line))),
        });
        format!("{what}{}", place.unwrap_or_default())
    }
}

/// Whether it was stopped for a read that could have gone on.
pub fn is_stray_read(seen: &Observation) -> bool {
    let is_free = |cause| matches!(cause, Cause::Misused(Misuse::DoubleFree | Misuse::InvalidFree));
    let fault = seen.memory.as_ref().and_then(|memory| memory.fault.as_ref());
    fault.zip(seen.stop).is_some_and(|(fault, stop)| !fault.is_write && !is_free(stop.cause))
}

fn files_after(seen: &Observation, plan: &Plan) -> Vec<StartingFile> {
    let mut files = plan.world.files.clone();
    for (name, left) in seen.effects.iter().flat_map(|effects| &effects.files) {
        files.retain(|file| file.name != *name);
        files.extend(
            left.as_ref()
                .map(|left| StartingFile { name: name.clone(), contents: left.start.clone().into() }),
        );
    }
    files
}
