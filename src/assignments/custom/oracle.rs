//! The model solution, built and run exactly as a submission is, and what it answers.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::{
    Solution,
    answer::initial,
    driver::{self, Earlier},
};
use crate::{
    compile::{Build, Library},
    domain::{Cause, Change, Driver, Interface, Observation, Plan, Scenario, Size, Trial},
    plan::unchecked,
    runner::Runner,
    tools::Tools,
    worker::protocol::{Padding, RunOptions},
};

/// About 100 million steps.
const MODELS_SCALE: u32 = 5000;
/// Their results differ from run to run.
const UNREPEATABLE: &[&str] = &["time", "clock", "rand", "srand", "random"];

pub struct Oracle {
    tools: Arc<Tools>,
    solution: Solution,
    build: Build,
}

/// What the model did in one scenario.
pub struct Behaviour {
    /// What each variable held when the judged call started.
    pub before: Vec<Vec<u8>>,
    pub seen: Observation,
}

impl Behaviour {
    /// What each variable held at the end, and then the result.
    pub fn after(&self) -> Vec<Vec<u8>> {
        let variables =
            self.before.iter().enumerate().map(|(at, before)| Change::applied(self.seen.change(at), before));
        variables.chain([self.seen.returned.clone()]).collect()
    }
}

impl Oracle {
    pub fn new(solution: Solution, interface: &Interface, sizes: &[Size], tools: Arc<Tools>) -> Result<Self> {
        let (name, source) = (solution.name(), solution.project.whole());
        let build = solution.build(interface, sizes, &tools)?;
        for library in build.libraries() {
            if let Some(absent) = library.missing.values().next() {
                bail!(
                    "{}: the model solution calls {}, which is not defined. If another C file has it, `provide` that",
                    solution.place(absent.line),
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
        for function in &interface.functions {
            if let Some(word) = UNREPEATABLE.iter().find(|word| source.calls(&function.name, word)) {
                bail!(
                    "{name}: {} cannot be marked: it calls {word}, so it has no one right answer",
                    function.name
                );
            }
        }
        Ok(Self { tools, solution, build })
    }

    pub fn keeps_state(&self) -> bool {
        self.build.libraries().any(Library::keeps_state)
    }

    /// `round` chooses the padding, and the order of the calls.
    pub fn run(
        &self,
        interface: &Interface,
        scenarios: &[&Scenario],
        round: usize,
    ) -> Result<Vec<Behaviour>> {
        let junk = Padding::nth(round).junk;
        let staged: Vec<_> = scenarios
            .iter()
            .filter(|scenario| scenario.calls.len() > 1)
            .map(|scenario| {
                let mut driver = Driver { junk, ..driver::plain(scenario, MODELS_SCALE) };
                driver.statements.pop();
                unchecked(interface, &driver)
            })
            .collect();
        let staged_seen = self.observe(&staged, round)?;
        let mut set_ups = staged_seen.into_iter().zip(staged.into_iter().map(|trial| trial.plan));
        let set_ups: Vec<_> = scenarios
            .iter()
            .map(|scenario| (scenario.calls.len() > 1).then(|| set_ups.next()).flatten())
            .collect();
        let state = |(seen, plan): &(Observation, Plan)| {
            (0..plan.buffers.len()).map(|buffer| seen.after(plan, buffer)).collect()
        };
        let states: Vec<Vec<Vec<u8>>> = scenarios
            .iter()
            .zip(&set_ups)
            .map(|(scenario, set_up)| set_up.as_ref().map_or_else(|| initial(scenario, junk), state))
            .collect();

        let keeps_state = self.keeps_state();
        let judged = scenarios.iter().zip(&states).map(|(scenario, state)| {
            unchecked(
                interface,
                &driver::judged(scenario, MODELS_SCALE, state, keeps_state, &Earlier::NOTHING),
            )
        });
        let seen = self.observe(&judged.collect::<Vec<_>>(), round)?.into_iter().zip(set_ups).map(
            |(seen, set_up)| {
                set_up.map(|(earlier, _)| earlier).filter(|earlier| earlier.stop.is_some()).unwrap_or(seen)
            },
        );
        Ok(states.into_iter().zip(seen).map(|(before, seen)| Behaviour { before, seen }).collect())
    }

    pub fn observe(&self, trials: &[Trial], round: usize) -> Result<Vec<Observation>> {
        /// By then the inputs are plainly wrong, and each stop costs a worker.
        const MAX_STOPS: usize = 20;
        let options = RunOptions { padding: Padding::nth(round), ..RunOptions::default() };
        let mut batch: Vec<_> = trials.iter().map(|trial| (trial, options)).collect();
        let mut seen = Vec::<Observation>::new();
        if round % 2 == 1 {
            batch.reverse();
        }
        self.tools.with_launcher(|launcher| {
            let mut stops = 0;
            for next in Runner::new(launcher, &self.build).observations(&batch) {
                let next = next?;
                stops += usize::from(next.stop.is_some());
                if stops >= MAX_STOPS || next.is_unfinished() {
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
            return (!seen.output.end.is_empty()).then(|| "prints more than 48 KB".into());
        };
        let line = self.build.library(&scenario.size).and_then(|library| library.line(&stop.at));
        let what = match stop.cause {
            cause if cause.is_unfinished() => "does not finish",
            Cause::WroteOutside(_) | Cause::Overflowed => "writes outside an array",
            Cause::Overran => "writes past the end of the memory that it allocates",
            Cause::DivisionByZero => "divides by zero",
            Cause::Exited(_) => "calls exit, which only a rule with `stdin` allows,",
            Cause::NoReturn => "returns no value",
            _ => "crashes",
        };
        let project = &self.solution.project;
        let place = line.map(|line| match project.listing.included[..] {
            [] => format!(" at line {}", project.listed_line(line)),
            _ => format!(" at {}", self.solution.place(Some(line))),
        });
        Some(format!("{what}{}", place.unwrap_or_default()))
    }
}
