//! The model's answers as trials for one submission.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use anyhow::{Context, Result};

use super::{
    Custom,
    answer::Answer,
    code,
    compare::Case,
    memory::{Earlier, Planner},
};
use crate::{
    assignments::{Focus, Reference},
    model::{Check, Finding, Observation, Plan, Scenario, Trial, Unset},
};

pub struct Dialect {
    pub assignment: &'static Custom,
    /// Set-up calls and earlier ones are made only if they can leave something behind.
    pub keeps_state: bool,
}

impl Dialect {
    fn earlier(&self, focus: &Focus, scenario: &Scenario, answer: &Answer) -> Earlier {
        if focus.again && self.keeps_state {
            self.assignment.earlier(focus, scenario, answer)
        } else {
            Earlier::NOTHING
        }
    }

    fn answer(&self, focus: &Focus, scenario: &Scenario) -> Result<Arc<Answer>> {
        let mut answers = self.assignment.answers_to(&focus.inputs, std::slice::from_ref(scenario))?;
        answers.pop().and_then(Result::ok).context("the model has no answer")
    }
}

impl Reference for Dialect {
    fn key(&self) -> Option<String> {
        Some(self.keeps_state.to_string())
    }

    fn trials(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let Custom { interface, .. } = self.assignment;
        let trial = |(scenario, answer): (&Scenario, Result<Arc<Answer>, String>)| {
            let size = scenario.size.clone();
            // Shrinking may stray where the model has no answer, and nothing fails there.
            let Ok(answer) = answer else { return Trial { size, plan: Plan::default(), checks: Vec::new() } };
            let mut plan = Planner { interface, scenario, scale: answer.scale }.judged(
                &answer.before(scenario),
                self.keeps_state,
                &self.earlier(focus, scenario, &answer),
            );
            for (buffer, all) in answer.unset_before.iter().enumerate() {
                plan.unset.extend(all.iter().map(|bytes| Unset { buffer, bytes: bytes.clone() }));
            }
            let case: Case = self.assignment.case(focus, scenario, answer);
            Trial { size, plan, checks: vec![Check::Satisfies(Arc::new(move |seen| case.judge(seen)))] }
        };
        Ok(scenarios.iter().zip(self.assignment.answers_to(&focus.inputs, scenarios)?).map(trial).collect())
    }

    fn needs_set_up(&self, function: usize) -> bool {
        self.assignment.manners[function].needs_set_up.load(Relaxed)
    }

    fn may_go_stale(&self, function: usize) -> bool {
        let has_one_object = self.assignment.pools.get().is_some_and(|pools| pools[function].has_one_object);
        self.keeps_state && !has_one_object && !self.assignment.manners[function].remembers.load(Relaxed)
    }

    fn calls(&self, focus: &Focus, scenario: &Scenario) -> Result<Vec<String>> {
        let earlier = if focus.again {
            self.earlier(focus, scenario, &*self.answer(focus, scenario)?)
        } else {
            Earlier::NOTHING
        };
        Ok(code::calls(&self.assignment.interface, scenario, &earlier))
    }

    fn explain(
        &self,
        _: &Focus,
        _: &Scenario,
        _: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        Ok(if let Some(Check::Satisfies(judge)) = failed {
            judge(seen).unwrap_or_default()
        } else {
            Finding::default()
        })
    }

    fn main(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        _: &Trial,
        _: u8,
        sound: &dyn Fn(usize) -> bool,
    ) -> Result<String> {
        let answer = self.answer(focus, scenario)?;
        let is_filled_in =
            !self.keeps_state && !scenario.calls.iter().rev().skip(1).all(|call| sound(call.function));
        Ok(code::main(
            &self.assignment.interface,
            scenario,
            &answer,
            is_filled_in,
            &self.earlier(focus, scenario, &answer),
        ))
    }
}
