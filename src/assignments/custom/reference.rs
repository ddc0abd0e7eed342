//! The model's answers as trials for one submission.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};

use super::{Custom, code, compare::Case, memory::Planner};
use crate::{
    assignments::{Focus, Reference, Subject},
    model::{Check, Finding, Observation, Plan, Scenario, Trial},
};

pub struct Dialect {
    assignment: &'static Custom,
    /// Set-up calls are made only if they can leave something behind.
    keeps_state: bool,
    /// The functions whose second call is the one to judge, as a `static int sum` that is never
    /// reset is right once.
    called_twice: BTreeSet<usize>,
}

impl Dialect {
    pub fn new(assignment: &'static Custom, subject: &dyn Subject) -> Self {
        let (keeps_state, mut called_twice) = (subject.keeps_state(), BTreeSet::new());
        if keeps_state && !assignment.keeps_state {
            called_twice.extend(0..assignment.interface.functions.len());
            // A function that some scenario calls along with others may fairly remember a call.
            let sequences = subject.scenarios().into_iter().filter(|scenario| scenario.calls.len() > 1);
            for call in sequences.flat_map(|scenario| &scenario.calls) {
                called_twice.remove(&call.function);
            }
        }
        Self { assignment, keeps_state, called_twice }
    }

    fn calls_twice(&self, focus: &Focus) -> bool {
        self.called_twice.contains(&focus.function)
    }
}

impl Reference for Dialect {
    fn key(&self) -> Option<String> {
        Some(self.keeps_state.to_string())
    }

    fn trials(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let Custom { interface, .. } = self.assignment;
        let trial = |(scenario, answer): (&Scenario, Result<Arc<super::Answer>, String>)| {
            let size = scenario.size.clone();
            // Shrinking may stray where the model has no answer, and nothing fails there.
            let Ok(answer) = answer else { return Trial { size, plan: Plan::default(), checks: Vec::new() } };
            let plan = Planner { interface, scenario, scale: answer.scale }.judged(
                &answer.before(scenario),
                self.keeps_state,
                self.calls_twice(focus),
            );
            let case: Case = self.assignment.case(focus, scenario, answer);
            Trial { size, plan, checks: vec![Check::Satisfies(Arc::new(move |seen| case.judge(seen)))] }
        };
        Ok(scenarios.iter().zip(self.assignment.answers_to(&focus.inputs, scenarios)?).map(trial).collect())
    }

    fn needs_set_up(&self) -> bool {
        self.assignment.keeps_state
    }

    fn calls(&self, focus: &Focus, scenario: &Scenario) -> Result<Vec<String>> {
        let twice = self.calls_twice(focus).then(|| code::TWICE.into());
        Ok(twice.into_iter().chain(code::calls(&self.assignment.interface, scenario)).collect())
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
        let answer = self
            .assignment
            .answers_to(&focus.inputs, std::slice::from_ref(scenario))?
            .pop()
            .and_then(Result::ok);
        let is_filled_in =
            !self.keeps_state && !scenario.calls.iter().rev().skip(1).all(|call| sound(call.function));
        Ok(code::main(
            &self.assignment.interface,
            scenario,
            &*answer.context("the model has no answer")?,
            is_filled_in,
            self.calls_twice(focus),
        ))
    }
}
