//! Traffic Jam: six functions over a grid of cars that slide towards an exit.

mod aspects;
mod calibrate;
mod driver;
mod edges;
mod encoding;
pub mod engine;
mod explain;
mod generate;
mod inputs;
mod plain;
mod play;
mod reading;
mod script;
#[cfg(test)]
mod tests;
mod variations;

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use self::script::{Judged, Played, Script, dimensions};
use super::{
    Assignment, Batches, Calibrate, Choices, Edges, Kind, Scenarios, Score, Spec, Subject, kinds, one_batch,
};
use crate::domain::{Interface, Length, Scenario, Signature, Size, Type, Value};

// The functions, by their position in the interface.
const INITIALISE: usize = 0;
const PRINT: usize = 1;
const PERCENT: usize = 2;
const ADD: usize = 3;
const FIND: usize = 4;
const MOVE: usize = 5;

/// The smallest grid holds a car in each direction. The largest is drawn whole within the output
/// that a worker keeps.
const SIDES: std::ops::RangeInclusive<i32> = 4..=64;

static INTERFACE: LazyLock<Interface> = LazyLock::new(|| {
    use Type::{Char, Double, Int, Void};
    let [rows, cols] = ["NUM_ROWS", "NUM_COLS"].map(String::from);
    let grid = Int.array(Length::Constant(cols.clone())).array(Length::Constant(rows.clone()));
    let function = |returns, name, rest: &[(&str, Type)]| {
        Signature::new(returns, name, &[&[("road", grid.clone())], rest].concat())
    };
    let outputs = driver::OUTPUT_NAMES.map(|name| (name, Int.pointer()));
    let functions = vec![
        function(Void, "InitialiseRoad", &[("side", Char), ("pos", Int)]),
        function(Void, "PrintRoad", &[]),
        function(Double, "PercentUsed", &[]),
        function(Void, "AddCar", &[("row", Int), ("col", Int), ("size", Int)]),
        function(Void, "FindCar", &[&[("move", Char)], &outputs[..]].concat()),
        function(Int, "MoveCar", &[("r0", Int), ("c0", Int), ("r1", Int), ("c1", Int)]),
    ];
    Interface { structs: Vec::new(), globals: Vec::new(), functions, constants: vec![rows, cols] }
});

pub struct TrafficJam;

pub fn assignment() -> Assignment {
    let choices =
        |function| Choices::new(kinds::names(inputs::ALL, function), aspects::of(function).iter().copied());
    let spec = Spec {
        interface: INTERFACE.clone(),
        choices: (INITIALISE..=MOVE).map(choices).collect(),
        starter: include_str!("../../../student_template/traffic-jam/traffic_simulation.c"),
        game: Some(&TrafficJam),
        ..Spec::default()
    };
    Assignment::built_in(spec, TrafficJam)
}

impl Scenarios for TrafficJam {
    fn check_size(&self, size: &Size) -> Result<(), String> {
        if size.values().all(|side| SIDES.contains(&side)) {
            return Ok(());
        }
        Err(format!("a grid has {} to {} rows and columns", SIDES.start(), SIDES.end()))
    }

    fn admits(&self, name: &str, scenario: &Scenario) -> Result<(), String> {
        kinds::admit(inputs::ALL, name, &Script::read(scenario)?.play()?)
    }

    fn answers(&self, scenario: &Scenario) -> Result<Vec<(String, String)>> {
        let game = Played::of(scenario)?;
        let mut answers = vec![("road", game.after.draw().join("\n"))];
        answers.extend(match game.judged {
            Judged::Percent => {
                Some(("returns", explain::show(Some(&Value::Float(game.after.percent_used())))))
            }
            Judged::Move(.., slide) => Some(("returns", u8::from(slide.wins).to_string())),
            Judged::Find(_, car) => Some(("position", format!("{:?} - {:?}", (car.row, car.col), car.end()))),
            _ => None,
        });
        Ok(answers.into_iter().map(|(name, text)| (name.into(), text)).collect())
    }

    fn generate(
        &self,
        name: &str,
        size: &Size,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Scenario>> {
        let scripts = Kind::named(inputs::ALL, name)
            .map(|inputs| generate::generate(inputs, dimensions(size), count, random));
        Ok(scripts.iter().flatten().map(|script| script.scenario(size)).collect())
    }

    fn edges(&self, name: &str, size: &Size) -> Edges {
        let Some(inputs) = Kind::named(inputs::ALL, name) else { return Edges::default() };
        let scenarios =
            edges::of(inputs, dimensions(size)).iter().map(|script| script.scenario(size)).collect();
        Edges { scenarios, may_stray: inputs.function == ADD }
    }

    fn plain_forms(&self, name: &str, scenario: &Scenario) -> Option<Vec<Scenario>> {
        let forms = plain::forms(Kind::named(inputs::ALL, name)?, &Played::of(scenario).ok()?)?;
        Some(forms.iter().map(|script| script.scenario(&scenario.size)).collect())
    }

    fn simpler<'a>(&'a self, scenario: &'a Scenario) -> Batches<'a> {
        one_batch(vary(scenario, variations::simpler))
    }

    fn nearby(&self, scenario: &Scenario) -> Vec<Scenario> {
        vary(scenario, variations::nearby)
    }
}

impl Calibrate for TrafficJam {
    fn calibrate(self: Arc<Self>, subject: &mut dyn Subject) -> Result<Score> {
        calibrate::calibrate(subject)
    }
}

fn vary(scenario: &Scenario, variations: fn(&Script) -> Vec<Script>) -> Vec<Scenario> {
    let scripts = Script::read(scenario).map(|script| variations(&script)).unwrap_or_default();
    scripts.iter().map(|script| script.scenario(&scenario.size)).collect()
}
