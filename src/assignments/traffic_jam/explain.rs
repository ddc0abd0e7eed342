//! Says in a beginner's words what a function did wrong, and draws it.

use super::{
    driver::{JUNK, OUTPUT_NAMES, OUTPUTS, ROAD, RoadReading},
    encoding::{EXIT, SPACE, WALL, from_bytes, is_car},
    engine::{Car, Cell, Place, Refusal, letter},
    inputs::Motion,
    script::{Judged, Played},
};
use crate::{
    assignments::RuleTarget,
    compare,
    domain::{Check, Evidence, Finding, Observation, Plan, Trial, Value},
};

/// The road's values before the call, as they should be after it, and as they are.
struct Scene<'a> {
    game: &'a Played,
    before: Vec<i32>,
    expected: Vec<i32>,
    actual: Vec<i32>,
    /// What each value is drawn as. The first match counts.
    glyphs: Vec<(i32, char)>,
}

pub fn finding(
    reading: &RoadReading,
    target: &RuleTarget,
    game: &Played,
    trial: &Trial,
    seen: &Observation,
    failed: Option<&Check>,
) -> Finding {
    let plan = &trial.plan;
    let expected = reading.paint(&target.inputs, game, &game.after);
    let scene = Scene {
        game,
        before: from_bytes(plan.before(ROAD.0)),
        actual: from_bytes(&seen.after(plan, ROAD.0)),
        glyphs: glyphs(reading, game, &expected),
        expected,
    };
    let only_the_road =
        |road: Vec<String>| Evidence::Grids { before: road, expected: Vec::new(), actual: Vec::new() };
    match (failed, game.judged) {
        (None, Judged::Initialise) => Finding::default(),
        (None, _) => Finding { summary: String::new(), evidence: vec![only_the_road(game.before.draw())] },
        (Some(Check::Leaves(ROAD, ..)), _) => {
            Finding { summary: scene.wrong_road(target), evidence: vec![scene.roads()] }
        }
        (Some(Check::Leaves(..)), _) => {
            let (summary, values) = wrong_position(game, plan, seen);
            Finding {
                summary,
                evidence: [only_the_road(game.before.draw())].into_iter().chain(values).collect(),
            }
        }
        (Some(Check::Returns(bytes, how)), judged) => {
            let actual = how.of.decode(&seen.returned);
            let values = Evidence::Value {
                name: "returned".into(),
                expected: show(how.of.decode(bytes).as_ref()),
                actual: show(actual.as_ref()),
            };
            let (summary, roads) = match judged {
                Judged::Move(..) => (wrong_result(game), scene.roads()),
                _ => (wrong_percent(game, actual.as_ref()), only_the_road(game.before.draw())),
            };
            Finding { summary, evidence: vec![roads, values] }
        }
        (Some(check), _) => compare::explain([check], trial, seen),
    }
}

/// The values of this road first, then the letters that the student's other cars would have.
pub fn glyphs(reading: &RoadReading, game: &Played, expected: &[i32]) -> Vec<(i32, char)> {
    let on_road = expected.iter().copied().zip(game.after.cells().iter().map(|cell| cell.glyph()));
    let tables = [reading.encoding.horizontal, reading.encoding.vertical];
    let letters = tables
        .into_iter()
        .flat_map(|values| values.into_iter().enumerate().map(|(car, value)| (value, letter(car))));
    let mut glyphs = Vec::new();
    for (value, glyph) in on_road.chain(letters) {
        if !glyphs.iter().any(|(known, _)| *known == value) {
            glyphs.push((value, glyph));
        }
    }
    glyphs
}

impl Scene<'_> {
    fn glyph(&self, value: i32) -> char {
        self.glyphs.iter().find(|(known, _)| *known == value).map_or('?', |(_, glyph)| *glyph)
    }

    fn roads(&self) -> Evidence {
        let rows = self.actual.chunks(self.game.after.cols as usize);
        let unchanged = matches!(
            self.game.judged,
            Judged::Initialise | Judged::Print | Judged::Percent | Judged::Find(..)
        );
        Evidence::Grids {
            before: if unchanged { Vec::new() } else { self.game.before.draw() },
            expected: self.game.after.draw(),
            actual: rows.map(|row| row.iter().map(|value| self.glyph(*value)).collect()).collect(),
        }
    }

    fn wrong_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.expected.len()).filter(|index| self.expected[*index] != self.actual[*index])
    }

    fn wrong_road(&self, target: &RuleTarget) -> String {
        let first = self.wrong_cells().next().unwrap_or(0);
        let sentence = match self.game.judged {
            Judged::Initialise => {
                let concerns = |index: &usize| match target.aspects.first().map(String::as_str) {
                    Some("walls") => self.expected[*index] == WALL && self.actual[*index] != EXIT,
                    Some("inside") => self.expected[*index] == SPACE && self.actual[*index] != EXIT,
                    _ => self.expected[*index] == EXIT,
                };
                return self.cell(self.wrong_cells().find(concerns).unwrap_or(first));
            }
            Judged::Print | Judged::Percent | Judged::Find(..) => {
                return format!(
                    "This function should only look at the road, but it changed it. {}",
                    self.cell(first)
                );
            }
            Judged::Add(_, Some(refusal)) => {
                format!("This car {}, so the road must stay as it was. It changed.", reason(refusal))
            }
            Judged::Add(car, None) => self.wrong_addition(car, first),
            Judged::Move(index, car, slide) => self.wrong_move(index, car, slide.distance),
        };
        match self.wrong_cells().find(|index| self.glyph(self.actual[*index]) == '?') {
            Some(index) if !sentence.contains("stored") => {
                format!("{sentence} The ? at {} is the value {}.", self.name(index), self.actual[index])
            }
            _ => sentence,
        }
    }

    fn wrong_addition(&self, car: Car, first: usize) -> String {
        let name = letter(self.game.before.cars.len());
        if self.actual == self.before {
            format!("This car fits, from {}, but it was not added.", span(car))
        } else if self.wrong_cells().all(|index| {
            self.before[index] == SPACE && is_car(self.expected[index]) && is_car(self.actual[index])
        }) {
            format!(
                "The car is in the right place but has the wrong letter. It is car {name}, which is {} in the numbering that fits the rest of your program, but {} was stored.",
                self.expected[first], self.actual[first],
            )
        } else {
            format!("Car {name} should cover {}, and nothing else should change.", span(car))
        }
    }

    fn wrong_move(&self, index: usize, car: Car, distance: i32) -> String {
        let road = &self.game.before;
        let own: Vec<_> =
            car.cells().filter_map(|place| road.index(place)).map(|cell| self.before[cell]).collect();
        let cells: Vec<_> = (0..self.actual.len()).filter(|cell| own.contains(&self.actual[*cell])).collect();
        let should = match distance {
            0 => "is blocked at both ends, so it should stay where it is".into(),
            _ => format!("should move {}", travel(car, distance)),
        };
        let is_there = |steps: &i32| {
            car.shifted(*steps).cells().map(|place| road.index(place)).eq(cells.iter().copied().map(Some))
        };
        let reach = road.rows.max(road.cols);
        let did = match (-reach..reach).find(is_there) {
            Some(steps) if steps == distance => "It did, but other cells changed too.".into(),
            Some(0) => "It did not move.".into(),
            Some(steps) => format!("It moved {}.", travel(car, steps)),
            None if cells.is_empty() => "It disappeared.".into(),
            None if cells.len() == own.len() => "Its cells ended up in the wrong places.".into(),
            None => format!("It was {} cells long, and now covers {}.", own.len(), cells.len()),
        };
        format!("Car {} {should}. {did}", letter(index))
    }

    fn name(&self, index: usize) -> String {
        let cols = self.game.after.cols as usize;
        format!("road[{}][{}]", index / cols, index % cols)
    }

    fn cell(&self, index: usize) -> String {
        let describe = |value: i32| match value {
            SPACE => "SPACE (0)".into(),
            WALL => "WALL (-1)".into(),
            EXIT => "EXIT (-2)".into(),
            _ => value.to_string(),
        };
        let (name, expected) = (self.name(index), describe(self.expected[index]));
        if JUNK.map(|byte| [byte; 4]).contains(&self.actual[index].to_ne_bytes()) {
            format!("{name} should be {expected}, but it was never set (shown as ?).")
        } else {
            format!("{name} should be {expected}, but it is {}.", describe(self.actual[index]))
        }
    }
}

fn wrong_position(game: &Played, plan: &Plan, seen: &Observation) -> (String, Vec<Evidence>) {
    let Judged::Find(index, car) = game.judged else { return Default::default() };
    let found = OUTPUTS.map(|output| {
        let buffer = output.0;
        Some(seen.after(plan, buffer))
            .filter(|after| after != plan.before(buffer))
            .map(|bytes| from_bytes(&bytes)[0])
    });
    let expected = [car.row, car.col, car.end().0, car.end().1];
    let value = |n: usize| Evidence::Value {
        name: OUTPUT_NAMES[n].into(),
        expected: expected[n].to_string(),
        actual: found[n].map_or("not set".into(), |value| value.to_string()),
    };
    let did = if found == [None; 4] {
        "FindCar never set its four outputs."
    } else {
        "FindCar gave another position."
    };
    (format!("Car {} covers {}. {did}", letter(index), span(car)), (0..4).map(value).collect())
}

fn wrong_percent(game: &Played, actual: Option<&Value>) -> String {
    let wild = matches!(actual, Some(Value::Float(percent)) if percent.abs() > 1e5);
    let advice = if wild {
        " A result as far off as yours usually comes from a variable that was never given a starting value."
    } else {
        ""
    };
    let road = &game.before;
    let percent = show(Some(&Value::Float(road.percent_used())));
    format!(
        "Cars cover {} of the {} cells inside the walls, which is {percent} percent.{advice}",
        road.occupied(),
        road.interior()
    )
}

fn wrong_result(game: &Played) -> String {
    let (Judged::Move(index, _, slide), Some(motion)) = (game.judged, Motion::of(game)) else {
        return String::new();
    };
    let why = match motion.stops_at {
        Some(Cell::Exit) => "travelled towards the exit and reached it",
        None if motion.faced_exit => "is at the exit already and did not travel",
        Some(_) if motion.faced_exit => "drives away from the exit",
        _ if motion.beside_exit => "ends up beside the exit, but does not point at it",
        _ if motion.other_at_exit => "does not reach the exit (the car that is there is another one)",
        _ => "does not reach the exit",
    };
    format!("Car {} {why}, so MoveCar must return {}.", letter(index), u8::from(slide.wins))
}

fn reason(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::StartsOutside => "starts outside the grid",
        Refusal::Wall => "would cover a wall",
        Refusal::Exit => "would cover the exit",
        Refusal::Car => "would cover another car",
    }
}

fn span(car: Car) -> String {
    let place = |(row, col): Place| format!("row {row}, column {col}");
    format!("{} to {}", place((car.row, car.col)), place(car.end()))
}

fn travel(car: Car, distance: i32) -> String {
    let direction =
        [["right", "left"], ["down", "up"]][usize::from(car.is_vertical())][usize::from(distance < 0)];
    format!("{} {} {direction}", distance.abs(), if distance.abs() == 1 { "cell" } else { "cells" })
}

pub fn show(value: Option<&Value>) -> String {
    match value {
        Some(Value::Int(number)) => number.to_string(),
        Some(Value::Float(number)) if number.abs() < 1e12 => format!("{number:.6}"),
        Some(Value::Float(number)) => format!("{number:.3e}"),
        _ => "nothing".into(),
    }
}
