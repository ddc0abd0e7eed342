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
    domain::{Block, Check, Driver, Evidence, Finding, Observation, Plan, Scenario, Trial, Type, Value},
    repro::{MAX_LINES, Printer, Replay, abridged, commands, literal},
};

const CALLS_TO_READ: usize = 6;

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

    /// The boards that many set-up calls have left, which say more than those calls, and words for the other variables.
    fn mid_game(&self, target: &RuleTarget, scenario: &Scenario) -> Result<(Vec<Evidence>, Vec<String>)> {
        if scenario.calls.len() <= CALLS_TO_READ || scenario.builds_itself() {
            return Ok(Default::default());
        }
        let (state, used) = (
            self.answer(target, scenario)?.before(scenario),
            &scenario.calls[scenario.calls.len() - 1].arguments,
        );
        let all = used
            .iter()
            .filter_map(Value::variable)
            .map(|id| compare::boards_in(&scenario.variables[id.0], &state[id.0]));
        let (boards, others): (Vec<_>, Vec<_>) = all.unzip();
        Ok((boards.concat(), others.concat()))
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
        let mut driver = self.replay(target, scenario)?.driver;
        let (boards, others) = self.mid_game(target, scenario)?;
        if boards.is_empty() {
            return Ok(Printer { interface: &self.assignment.interface, driver: &driver }.lines());
        }
        driver.statements.drain(..driver.statements.len().saturating_sub(1));
        let lead = format!(
            "/* {} earlier calls leave the board that is drawn below. The repro makes it too. */",
            scenario.calls.len() - 1
        );
        let others = others.iter().map(|words| format!("/* {words} */"));
        let call = Printer { interface: &self.assignment.interface, driver: &driver }.calls();
        Ok(abridged([lead].into_iter().chain(others).chain(call).collect(), MAX_LINES))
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
            finding.summary.extend(
                given.map(|block| format!(" What it was given and lost includes {}.", described(block))),
            );
        }
        let name_of =
            |each: &Evidence| if let Evidence::Cells { name, .. } = each { Some(name.clone()) } else { None };
        let mut boards = self.mid_game(target, scenario)?.0;
        boards.retain(|board| finding.evidence.iter().all(|shown| name_of(shown) != name_of(board)));
        finding.evidence.splice(..0, boards);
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
