//! Where an assignment's scenarios come from, and how one is made smaller.

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use crate::domain::{Scenario, Size};

/// A `String` error is a message for the instructor, about something that they wrote.
pub trait Scenarios: Send + Sync {
    fn check_size(&self, _size: &Size) -> Result<(), String> {
        Ok(())
    }

    /// Whether the scenario is legal, and one of these inputs.
    fn admits(&self, inputs: &str, scenario: &Scenario) -> Result<(), String>;

    /// The right results, by the names under which a case may `expect` them.
    fn answers(&self, scenario: &Scenario) -> Result<Vec<(String, String)>>;

    /// Up to `count` different scenarios. None, if such inputs do not exist at this size.
    fn generate(
        &self,
        inputs: &str,
        size: &Size,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Scenario>>;

    fn edges(&self, _inputs: &str, _size: &Size) -> Edges {
        Edges::default()
    }

    /// For inputs that are ordinary but for one thing, such as the number of cars: the same call
    /// without that thing.
    fn plain_forms(&self, _inputs: &str, _scenario: &Scenario) -> Option<Vec<Scenario>> {
        None
    }

    /// How much there is of it. Only a scenario that has a bulk gives way to a lesser one of its set, or is shrunk by
    /// [several changes](Scenarios::combined) at once.
    fn bulk(&self, _scenario: &Scenario) -> Option<usize> {
        None
    }

    /// Whether a report would be clearer with a simpler one.
    fn is_worth_shrinking(&self, _scenario: &Scenario) -> bool {
        true
    }

    /// Strictly smaller scenarios, the boldest first. They need not be legal.
    fn simpler<'a>(&'a self, scenario: &'a Scenario) -> Batches<'a>;

    /// Scenarios with the changes of several [simpler](Scenarios::simpler) ones at once, the smallest first.
    fn combined(&self, _scenario: &Scenario, _simpler: &[Scenario]) -> Vec<Scenario> {
        Vec::new()
    }

    /// Scenarios that differ in one detail, and so may belong to a neighbouring rule.
    fn nearby(&self, scenario: &Scenario) -> Vec<Scenario>;
}

/// Scenarios at the boundaries of a kind of input, which must not be left to luck at any size.
#[derive(Default)]
pub struct Edges {
    pub scenarios: Vec<Scenario>,
    /// Whether a faulty call would meet what lies beside its buffers, so that each kind must be tried.
    pub may_stray: bool,
}

/// Scenarios a few at a time, each batch made only when it is asked for.
pub type Batches<'a> = Box<dyn Iterator<Item = Vec<Scenario>> + 'a>;

pub fn one_batch(scenarios: Vec<Scenario>) -> Batches<'static> {
    Box::new([scenarios].into_iter())
}
