//! The model's answers as trials for one submission.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{
    Custom,
    answer::Answer,
    answers::Answered,
    driver::{self, Earlier},
    manner::Habit,
    memory,
};
use crate::{
    assignments::{Reading, RuleTarget},
    compare,
    domain::{Block, Check, Driver, Finding, Observation, Plan, Scenario, Trial, Type, Value},
    repro::{Printer, Replay, commands, literal},
};

pub struct ModelReading {
    pub assignment: Arc<Custom>,
    /// Set-up calls and earlier ones are made only if they can leave something behind.
    pub keeps_state: bool,
    /// For code that counts on `fflush(stdin)` or `rewind(stdin)` to drop the rest of a line.
    pub discards: bool,
}

impl ModelReading {
    fn earlier(&self, target: &RuleTarget, scenario: &Scenario, answer: &Answer) -> Earlier {
        if target.again && self.keeps_state {
            self.assignment.earlier(target, scenario, answer)
        } else {
            Earlier::NOTHING
        }
    }

    fn answer(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Arc<Answer>> {
        let mut answers = self.assignment.answers_to(&target.inputs, std::slice::from_ref(scenario))?;
        answers.pop().and_then(Result::ok).context("the model has no answer")
    }
}

impl Reading for ModelReading {
    fn key(&self) -> Option<String> {
        Some(format!("{} {}", self.keeps_state, self.discards))
    }

    fn trials(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let trial = |(scenario, answer): (&Scenario, Answered)| match answer {
            Ok(answer) => self.assignment.trial(
                target,
                scenario,
                &answer,
                self.keeps_state,
                &self.earlier(target, scenario, &answer),
            ),
            // Shrinking may stray where the model has no answer, and nothing fails there.
            Err(_) => Trial { size: scenario.size.clone(), plan: Plan::default(), checks: Vec::new() },
        };
        let mut trials: Vec<_> =
            scenarios.iter().zip(self.assignment.answers_to(&target.inputs, scenarios)?).map(trial).collect();
        trials.iter_mut().for_each(|trial| trial.plan.may_discard = self.discards);
        Ok(trials)
    }

    fn needs_set_up(&self, function: usize) -> bool {
        self.assignment.manners[function].has(Habit::NeedsSetUp)
    }

    fn may_go_stale(&self, function: usize) -> bool {
        let has_one_object = self.assignment.pools.get().is_some_and(|pools| pools[function].has_one_object);
        self.keeps_state
            && !self.assignment.interface.functions[function].is_main()
            && !has_one_object
            && !self.assignment.manners[function].has(Habit::Remembers)
    }

    fn prints(&self, function: usize) -> bool {
        self.assignment.manners[function].has(Habit::Prints)
    }

    fn replay(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Replay> {
        let answer = self.answer(target, scenario)?;
        let driver = driver::judged(
            scenario,
            answer.scale,
            &answer.before(scenario),
            true,
            &self.earlier(target, scenario, &answer),
        );
        let observed = scenario.observed_function().unwrap_or(target.function);
        Ok(Replay {
            driver: Driver { may_discard: self.discards, ..driver },
            keeps_state: self.keeps_state,
            grid: None,
            gone: memory::consumed(
                &self.assignment.interface.functions[observed],
                scenario,
                &self.assignment.manners[observed],
            ),
        })
    }

    fn calls(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Vec<String>> {
        if scenario.is_program() {
            return Ok(commands(scenario));
        }
        Ok(Printer { interface: &self.assignment.interface, driver: &self.replay(target, scenario)?.driver }
            .lines())
    }

    fn explain(
        &self,
        target: &RuleTarget,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        let mut finding = failed.map(|_| compare::explain(&trial.checks, trial, seen)).unwrap_or_default();
        let input = scenario.world.stdin.bytes().map_or(&[][..], |bytes| bytes);
        let answer = self.answer(target, scenario)?;
        if seen.asked_past_end && !answer.effects.asks_past_end {
            finding.summary +=
                " It asked for more input than there is: all of it had been read, so that read got nothing.";
        } else if seen.asked_past_end && seen.is_unfinished() {
            finding.summary +=
                " It went on after its input had ended. Check what scanf, fgets or getchar returns.";
        } else if seen.unread > 1 && !answer.effects.leaves_input && seen.read_input && seen.stop.is_none() {
            finding.summary += " It ended before it had read all of its input.";
        }
        if let (Some(Check::Frees { consumed, .. }), Some(heap)) = (failed, &scenario.heap) {
            let given = seen
                .lost(*consumed)
                .find_map(|leak| heap.blocks.iter().find(|block| block.address == leak.first));
            finding
                .summary
                .extend(given.map(|block| format!(" One that it was given is {}.", described(block))));
        }
        if scenario.is_program() {
            finding.evidence.splice(..0, compare::terminal(input, &answer.output, seen));
        }
        Ok(finding)
    }
}

fn described(Block { of, value, .. }: &Block) -> String {
    match (of, value) {
        (_, Value::Text(_)) => format!("the string {}", literal(of, value)),
        (Type::Array(element, _), _) => format!("an array of {}", element.declare("")),
        _ => format!("a {}", of.declare("")),
    }
}
