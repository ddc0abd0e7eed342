//! Finds the reading that fits the choices which a handout leaves to the student.

use std::sync::Arc;

use anyhow::Result;

use super::Reading;
use crate::domain::{Observation, Scenario, Size, Trial};

pub trait Calibrate: Send + Sync {
    /// Returns the score under the reading that it settles on.
    fn calibrate(self: Arc<Self>, subject: &mut dyn Subject) -> Result<Score>;
}

/// A built submission, as calibration sees it.
pub trait Subject {
    /// Whether one call can affect the next through a global or `static` variable.
    fn keeps_state(&self) -> bool;

    /// Whether its code refers to one of these functions.
    fn uses_any(&self, names: &[&str]) -> Result<bool>;

    /// The main size comes first.
    fn sizes(&self) -> &[Size];

    /// The functions whose scenarios have input.
    fn readers(&self) -> Vec<usize>;

    fn scenarios(&self) -> Vec<&Scenario>;

    /// `None` for a trial that did not return.
    fn observe(&mut self, trials: &[Trial]) -> Result<Vec<Option<Observation>>>;

    /// Marks the whole submission against one reading.
    fn score(&mut self, reading: Arc<dyn Reading>) -> Result<Score>;

    /// The score against another reading, if it beats `best`.
    fn challenge(&mut self, best: &Score, challenger: Challenger) -> Result<Option<Score>>;
}

pub struct Challenger<'a> {
    pub reading: Arc<dyn Reading>,
    /// The functions whose trials may differ from those of the best reading so far.
    pub contested: &'a [usize],
    pub wins_a_tie: bool,
}

#[derive(Clone, Debug)]
pub struct Score {
    /// How many scores the subject gave before this one.
    pub attempt: usize,
    /// The functions that break a rule.
    pub faulty: Vec<usize>,
}
