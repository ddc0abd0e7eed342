//! The model solution, built and run exactly as a submission is, and what it answers.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::{
    Solution,
    memory::{Earlier, Planner, initial},
};
use crate::{
    compile::{Build, Library},
    machinery::Machinery,
    model::{Cause, Change, Interface, Observation, Plan, Scenario, Size, Trial},
    runner::Runner,
    worker::protocol::{Conditions, Surroundings},
};

/// About 100 million steps.
const MODELS_SCALE: u32 = 5000;
/// Their results differ from run to run.
const UNREPEATABLE: &[&str] = &["time", "clock", "rand", "srand", "random"];

pub struct Oracle {
    machinery: Arc<Machinery>,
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
    pub fn new(
        solution: Solution,
        interface: &Interface,
        sizes: &[Size],
        machinery: Arc<Machinery>,
    ) -> Result<Self> {
        let (name, source) = (solution.name(), solution.project.whole());
        let build = solution.build(interface, sizes, &machinery)?;
        for library in build.libraries() {
            if let Some(gap) = library.gaps.values().next() {
                bail!(
                    "{}: the model solution calls {}, which is not defined. If another C file has it, `provide` that",
                    solution.place(gap.line),
                    gap.name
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
        Ok(Self { machinery, solution, build })
    }

    pub fn keeps_state(&self) -> bool {
        self.build.libraries().any(Library::keeps_state)
    }

    /// `round` chooses the surroundings, and the order of the calls.
    pub fn run(
        &self,
        interface: &Interface,
        scenarios: &[&Scenario],
        round: usize,
    ) -> Result<Vec<Behaviour>> {
        let planner = |scenario| Planner { interface, scenario, scale: MODELS_SCALE };
        let junk = Surroundings::nth(round).junk;
        let staged: Vec<_> = scenarios
            .iter()
            .filter(|scenario| scenario.calls.len() > 1)
            .map(|scenario| (*scenario, planner(*scenario).set_up(junk)))
            .collect();
        let mut set_ups = self.observe(staged, round)?.into_iter();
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
            (*scenario, planner(*scenario).judged(state, keeps_state, &Earlier::NOTHING))
        });
        let seen =
            self.observe(judged.collect(), round)?.into_iter().zip(set_ups).map(|((seen, _), set_up)| {
                set_up.map(|(earlier, _)| earlier).filter(|earlier| earlier.stop.is_some()).unwrap_or(seen)
            });
        Ok(states.into_iter().zip(seen).map(|(before, seen)| Behaviour { before, seen }).collect())
    }

    pub fn observe(&self, plans: Vec<(&Scenario, Plan)>, round: usize) -> Result<Vec<(Observation, Plan)>> {
        /// By then the inputs are plainly wrong, and each stop costs a worker.
        const MAX_STOPS: usize = 20;
        let trials: Vec<_> = plans
            .into_iter()
            .map(|(scenario, plan)| Trial { size: scenario.size.clone(), plan, checks: Vec::new() })
            .collect();
        let conditions = Conditions { surroundings: Surroundings::nth(round), ..Conditions::default() };
        let mut batch: Vec<_> = trials.iter().map(|trial| (trial, conditions)).collect();
        let mut seen = Vec::<Observation>::new();
        if round % 2 == 1 {
            batch.reverse();
        }
        self.machinery.with_launcher(|launcher| {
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
        Ok(seen.into_iter().zip(trials.into_iter().map(|trial| trial.plan)).collect())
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
