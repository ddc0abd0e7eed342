//! What the rest of the grader needs from an assignment, and the assignments that ship.

pub mod custom;
mod game;
mod kinds;
mod repro;
pub mod rush_hour;
mod search;
pub mod traffic_jam;

use std::sync::Arc;

use anyhow::Result;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub use self::game::{Game, Malformed, Picture, Position, Solution, Turn};
use self::kinds::Kind;
use crate::{
    model::{Check, Finding, Interface, Observation, Scenario, Size, Trial},
    rubric::Case,
};

/// By the name that a rubric gives as its `engine`.
pub const ENGINES: &[(&str, &dyn Assignment)] =
    &[("rush-hour", &rush_hour::RushHour), ("traffic-jam", &traffic_jam::TrafficJam)];

/// What one rule is about: a function, a kind of input, and the aspects of the result that count.
#[derive(Clone, Debug)]
pub struct Focus {
    pub function: usize,
    pub inputs: String,
    pub aspects: Vec<String>,
    /// The exact words that the instructor wants printed.
    pub wording: Option<String>,
    /// Whether the judged call comes after an earlier one, which must make no difference.
    pub again: bool,
}

/// Scenarios at the boundaries of a kind of input, which must not be left to luck at any size.
#[derive(Default)]
pub struct Edges {
    pub scenarios: Vec<Scenario>,
    /// Whether a faulty call would meet what lies beside its buffers, so that each kind must be tried.
    pub may_stray: bool,
}

/// Some of one rule's scenarios, all of one size. The written ones come first.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub rule: String,
    pub seeded: bool,
    pub written: usize,
    pub scenarios: Vec<Scenario>,
}

/// A `String` error is a message for the instructor, about something that they wrote.
pub trait Assignment: Sync {
    fn interface(&self) -> &Interface;

    fn check_size(&self, size: &Size) -> Result<(), String>;

    /// The kinds of input that a rule about this function can name.
    fn inputs(&self, function: usize) -> Vec<&str>;

    fn aspects(&self, function: usize) -> Vec<&str>;

    fn takes_wording(&self, _aspect: &str) -> bool {
        false
    }

    /// Whether printing is part of a function's job.
    fn prints(&self, function: usize) -> bool;

    /// The file that students start from, unless the rubric has its own.
    fn starter(&self) -> &str {
        ""
    }

    /// Any files that go with the starter, by name.
    fn samples(&self) -> &[(&str, &str)] {
        &[]
    }

    /// The game itself, to play and to solve.
    fn game(&self) -> Option<&dyn Game> {
        None
    }

    /// A written case, if the assignment has a notation of its own for them.
    fn read_case(&self, _focus: &Focus, _case: &Case, _size: &Size) -> Option<Result<Scenario, String>> {
        None
    }

    /// Is shown each scenario of a suite once, and refuses any that it has no sound answer to.
    fn vet(&self, _focus: &Focus, _scenarios: &[Scenario]) -> Result<()> {
        Ok(())
    }

    /// Scenarios that take the place of all written and generated ones.
    fn stored(&self) -> Option<&[Stored]> {
        None
    }

    /// The text from which [`Assignment::stored`] comes, unless students have the engine anyway.
    fn freeze(&self, _groups: Vec<Stored>) -> Option<Result<String>> {
        None
    }

    /// Whether the scenario is legal, and one of these inputs.
    fn admits(&self, inputs: &str, scenario: &Scenario) -> Result<(), String>;

    /// The right results, by the names under which a case may `expect` them.
    fn answers(&self, scenario: &Scenario) -> Result<Vec<(String, String)>>;

    /// Up to `count` different scenarios. None, if such inputs do not exist at this size.
    fn generate(&self, inputs: &str, size: &Size, count: usize, random: &mut ChaCha8Rng) -> Vec<Scenario>;

    fn edges(&self, _inputs: &str, _size: &Size) -> Edges {
        Edges::default()
    }

    /// For inputs that are ordinary but for one thing, such as the number of cars: the same call
    /// without that thing.
    fn plain_forms(&self, _inputs: &str, _scenario: &Scenario) -> Option<Vec<Scenario>> {
        None
    }

    /// Is shown the visible fixed scenarios, from which earlier calls are taken. Returns whether it
    /// has a use for [`Focus::again`].
    fn prepare_second_calls(&self, _visible: &[(&Focus, &[Scenario])]) -> Result<bool> {
        Ok(false)
    }

    /// Strictly smaller scenarios, the boldest first. They need not be legal.
    fn simpler(&self, scenario: &Scenario) -> Vec<Scenario>;

    /// Scenarios that differ in one detail, and so may belong to a neighbouring rule.
    fn nearby(&self, scenario: &Scenario) -> Vec<Scenario>;

    /// Finds the reference that fits the choices which the handout leaves to the student, and
    /// returns its score.
    fn calibrate(&self, subject: &mut dyn Subject) -> Result<Score>;
}

/// The right answers, in one submission's own terms.
pub trait Reference: Send + Sync {
    /// References with the same key make the same trials, which can then be shared.
    fn key(&self) -> Option<String>;

    fn trials(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<Vec<Trial>>;

    /// Whether a trial of this function means nothing without the submission's own set-up calls.
    fn needs_set_up(&self, _function: usize) -> bool {
        false
    }

    /// Whether an earlier call of this function could leave something behind that it must not use.
    fn may_go_stale(&self, _function: usize) -> bool {
        false
    }

    /// The calls as a student would write them. The last is the judged one.
    fn calls(&self, focus: &Focus, scenario: &Scenario) -> Result<Vec<String>>;

    /// `failed` is the check that did not hold, or `None` if the call was stopped.
    fn explain(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding>;

    /// What a student calls this buffer.
    fn buffer_name(&self, _buffer: usize) -> String {
        "what it was given a pointer to".into()
    }

    /// A C `main` that plays the scenario. It sets up through the functions that are `sound` only.
    fn main(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        trial: &Trial,
        fill: u8,
        sound: &dyn Fn(usize) -> bool,
    ) -> Result<String>;
}

/// A built submission, as calibration sees it.
pub trait Subject {
    /// Whether one call can affect the next through a global or `static` variable.
    fn keeps_state(&self) -> bool;

    /// Whether its code refers to one of these functions.
    fn uses_any(&self, names: &[&str]) -> Result<bool>;

    /// The main size comes first.
    fn sizes(&self) -> &[Size];

    fn scenarios(&self) -> Vec<&Scenario>;

    /// `None` for a trial that did not return.
    fn observe(&mut self, trials: &[Trial]) -> Result<Vec<Option<Observation>>>;

    /// Marks the whole submission against one reference.
    fn score(&mut self, reference: Arc<dyn Reference>) -> Result<Score>;

    /// The score against another reference, if it beats `best`.
    fn challenge(&mut self, best: &Score, challenger: Challenger) -> Result<Option<Score>>;
}

pub struct Challenger<'a> {
    pub reference: Arc<dyn Reference>,
    /// The functions whose trials may differ from those of the best reference so far.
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
