//! The right answers, in one submission's own terms.

use anyhow::Result;

use crate::{
    domain::{Check, Finding, Observation, Scenario, Trial},
    repro::Replay,
};

/// What one rule is about: a function, a kind of input, and the aspects of the result that count.
#[derive(Clone, Debug)]
pub struct RuleTarget {
    pub function: usize,
    pub inputs: String,
    pub aspects: Vec<String>,
    /// The exact words that the instructor wants printed.
    pub wording: Option<String>,
    /// Whether the judged call comes after an earlier one, which must make no difference.
    pub again: bool,
}

pub trait Reading: Send + Sync {
    /// Readings with the same key make the same trials, which can then be shared.
    fn key(&self) -> Option<String>;

    fn trials(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<Vec<Trial>>;

    /// Whether printing is part of a function's job.
    fn prints(&self, function: usize) -> bool;

    /// Whether a trial of this function means nothing without the submission's own set-up calls.
    fn needs_set_up(&self, _function: usize) -> bool {
        false
    }

    /// Whether an earlier call of this function could leave something behind that it must not use.
    fn may_go_stale(&self, _function: usize) -> bool {
        false
    }

    /// The scenario as a student would write it.
    fn replay(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Replay>;

    /// The same for a report. The last line is the judged call.
    fn calls(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Vec<String>>;

    /// `failed` is the first check that did not hold, or `None` if the call was stopped. The summary then follows
    /// the sentence about the stop.
    fn explain(
        &self,
        target: &RuleTarget,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding>;

    /// What a student calls this buffer.
    fn buffer_name(&self, _buffer: usize) -> String {
        "what it was given a pointer to".into()
    }
}
