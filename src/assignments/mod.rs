//! What the rest of the grader needs from an assignment, and the assignments that ship.

mod calibration;
pub mod custom;
mod game;
mod kinds;
mod reading;
pub mod rush_hour;
mod scenarios;
mod search;
pub mod traffic_jam;

use std::sync::{Arc, LazyLock};

pub use self::{
    calibration::{Calibrate, Challenger, Score, Subject},
    custom::ExportedSet,
    game::{Game, Malformed, Picture, Position, Solution, Turn},
    reading::{Reading, RuleTarget},
    scenarios::{Batches, Edges, Scenarios, one_batch},
};
use self::{custom::Custom, kinds::Kind};
use crate::domain::Interface;

/// By the name that a rubric gives as its `engine`.
pub static ENGINES: LazyLock<[(&str, Assignment); 2]> =
    LazyLock::new(|| [("rush-hour", rush_hour::assignment()), ("traffic-jam", traffic_jam::assignment())]);

#[derive(Clone)]
pub struct Assignment {
    pub spec: Spec,
    pub scenarios: Arc<dyn Scenarios>,
    pub calibration: Arc<dyn Calibrate>,
    /// If its answers come from a model solution.
    pub custom: Option<Arc<Custom>>,
}

/// The plain facts about an assignment.
#[derive(Clone, Default)]
pub struct Spec {
    pub interface: Interface,
    /// For each function.
    pub choices: Vec<Choices>,
    /// The aspects for which a rule can give a `wording`.
    pub worded: &'static [&'static str],
    /// The file that students start from, unless the rubric has its own.
    pub starter: &'static str,
    /// Any files that go with the starter, by name.
    pub samples: &'static [(&'static str, &'static str)],
    /// The game itself, to play and to solve.
    pub game: Option<&'static dyn Game>,
}

/// What a rule about one function can name.
#[derive(Clone)]
pub struct Choices {
    /// The kinds of scenario.
    pub inputs: Vec<String>,
    /// The aspects of the result.
    pub aspects: Vec<String>,
}

impl Assignment {
    fn built_in(spec: Spec, engine: impl Scenarios + Calibrate + 'static) -> Self {
        let engine = Arc::new(engine);
        Self { spec, scenarios: engine.clone(), calibration: engine, custom: None }
    }

    pub fn interface(&self) -> &Interface {
        &self.spec.interface
    }
}

impl Choices {
    fn new<'a>(
        inputs: impl IntoIterator<Item = &'a str>,
        aspects: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            inputs: inputs.into_iter().map(String::from).collect(),
            aspects: aspects.into_iter().map(String::from).collect(),
        }
    }
}
