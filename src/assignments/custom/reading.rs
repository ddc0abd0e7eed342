//! The model's answers as trials for one submission.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use anyhow::{Context, Result};

use super::{
    Custom,
    answer::Answer,
    answers::Answered,
    driver::{self, Earlier},
};
use crate::{
    assignments::{Reading, RuleTarget},
    domain::{Plan, Scenario, Trial},
    repro::{Printer, Replay},
};

pub struct ModelReading {
    pub assignment: Arc<Custom>,
    /// Set-up calls and earlier ones are made only if they can leave something behind.
    pub keeps_state: bool,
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
        Some(self.keeps_state.to_string())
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
        Ok(scenarios.iter().zip(self.assignment.answers_to(&target.inputs, scenarios)?).map(trial).collect())
    }

    fn needs_set_up(&self, function: usize) -> bool {
        self.assignment.manners[function].needs_set_up.load(Relaxed)
    }

    fn may_go_stale(&self, function: usize) -> bool {
        let has_one_object = self.assignment.pools.get().is_some_and(|pools| pools[function].has_one_object);
        self.keeps_state && !has_one_object && !self.assignment.manners[function].remembers.load(Relaxed)
    }

    fn prints(&self, function: usize) -> bool {
        self.assignment.manners[function].prints.load(Relaxed)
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
        Ok(Replay { driver, keeps_state: self.keeps_state, grid: None })
    }

    fn calls(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Vec<String>> {
        Ok(Printer { interface: &self.assignment.interface, driver: &self.replay(target, scenario)?.driver }
            .lines())
    }
}
