//! A script as typed calls, in which each function is judged alone.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT,
    encoding::{Encoding, to_bytes},
    engine::{Road, letter},
    inputs::{AFTER_REFUSAL, UNPRINTED},
    script::{Action, Judged, Played, Script},
};
use crate::domain::{Call, Driver, Length, Size, Type, Value, Variable, VariableId};

pub const ROAD: VariableId = VariableId(0);
pub const OUTPUTS: [VariableId; 4] = [VariableId(1), VariableId(2), VariableId(3), VariableId(4)];
pub const OUTPUT_NAMES: [&str; 4] = ["rowStart", "colStart", "rowEnd", "colEnd"];
/// What `FindCar` writes to when it only sets up.
const SCRATCH_OUTPUTS: [VariableId; 4] = [VariableId(5), VariableId(6), VariableId(7), VariableId(8)];

/// Each byte of what is not set. The first is Visual Studio's own junk.
pub const JUNK: [u8; 2] = [0xCC, 0x4B];

/// The choices that one submission has made.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadReading {
    pub encoding: Encoding,
    /// Set-up calls are made only if they can leave something behind, such as a car counter.
    pub keeps_state: bool,
    /// If `MoveCar` needs `PrintRoad` to have run: what that turns each value of the road into.
    pub printed: Option<BTreeMap<i32, i32>>,
}

impl RoadReading {
    pub fn prints_first(&self, inputs: &str, game: &Played) -> bool {
        self.printed.is_some() && game.function() == MOVE && inputs != UNPRINTED
    }

    /// A road as the judged function gets or leaves it.
    pub fn paint(&self, inputs: &str, game: &Played, road: &Road) -> Vec<i32> {
        let mut values = self.encoding.paint(road, &game.origins);
        if let Some(printed) = self.printed.as_ref().filter(|_| self.prints_first(inputs, game)) {
            values.iter_mut().for_each(|value| *value = printed.get(value).copied().unwrap_or(*value));
        }
        values
    }

    /// As it is marked.
    pub fn driver(&self, inputs: &str, game: &Played, size: &Size) -> Result<Driver> {
        let mut driver = empty(&game.script, size);
        if game.judged != Judged::Initialise {
            if self.keeps_state {
                add_call(&mut driver, &game.script, Judged::Initialise, OUTPUTS);
                self.set_up(inputs, game, &mut driver)?;
            }
            driver.fill(ROAD, to_bytes(&self.paint(inputs, game, &game.before)));
        }
        add_call(&mut driver, &game.script, game.judged, OUTPUTS);
        Ok(driver)
    }

    /// The student's own calls, as the handout makes them, each on a road that is right.
    fn set_up(&self, inputs: &str, game: &Played, driver: &mut Driver) -> Result<()> {
        let (mut road, mut origins) = (game.script.empty_road(), Vec::new());
        let call = |driver: &mut Driver, judged| add_call(driver, &game.script, judged, SCRATCH_OUTPUTS);
        let fill = |driver: &mut Driver, road: &Road| {
            driver.fill(ROAD, to_bytes(&self.encoding.paint(road, &game.origins)))
        };
        let prepare_move = |driver: &mut Driver, road: &Road, car: usize| {
            fill(driver, road);
            if self.prints_first(inputs, game) {
                call(driver, Judged::Print);
            }
            call(driver, Judged::Find(car, road.cars[car]));
        };
        fill(driver, &road);
        for action in game.script.set_up() {
            match action {
                Action::Move(car) => prepare_move(driver, &road, *car),
                Action::Find(_) | Action::Percent => fill(driver, &road),
                Action::Add(_) | Action::Print => {}
            }
            match action.apply(&mut road, &mut origins).map_err(anyhow::Error::msg)? {
                Judged::Add(_, Some(_)) if inputs != AFTER_REFUSAL => {}
                Judged::Move(..) if !matches!(game.function(), FIND | MOVE) => {}
                done => call(driver, done),
            }
        }
        if let Judged::Move(car, ..) = game.judged {
            prepare_move(driver, &road, car);
        }
        Ok(())
    }

    /// As a student would write it: just the script's own calls.
    pub fn plain_driver(&self, inputs: &str, game: &Played, size: &Size) -> Result<Driver> {
        let (script, mut driver) = (&game.script, empty(&game.script, size));
        let (mut road, mut origins) = (script.empty_road(), Vec::new());
        add_call(&mut driver, script, Judged::Initialise, OUTPUTS);
        for action in &script.actions {
            if self.prints_first(inputs, game) && matches!(action, Action::Move(_)) {
                add_call(&mut driver, script, Judged::Print, OUTPUTS);
            }
            add_call(
                &mut driver,
                script,
                action.apply(&mut road, &mut origins).map_err(anyhow::Error::msg)?,
                OUTPUTS,
            );
        }
        if let Some(judged) = driver.statements.pop_if(|_| game.judged != Judged::Initialise) {
            driver.fill(ROAD, to_bytes(&self.paint(inputs, game, &game.before)));
            for output in OUTPUTS.into_iter().filter(|_| game.function() == FIND) {
                driver.fill(output, vec![driver.junk; size_of::<i32>()]);
            }
            driver.statements.push(judged);
        }
        Ok(driver)
    }
}

pub fn road_type(script: &Script) -> Type {
    Type::Int.array(Length::Fixed(script.cols as usize)).array(Length::Fixed(script.rows as usize))
}

/// With a road that is not set, and no call. Its junk has either sign, by turns, so that no function can count on one.
pub fn empty(script: &Script, size: &Size) -> Driver {
    let (variables, cells) = (vec![Variable::unset("road", road_type(script))], script.rows * script.cols);
    Driver {
        junk: JUNK[(script.position as usize + 1) % 2],
        ..Driver::new(size.clone(), variables, cells as u32)
    }
}

/// `MoveCar` is given the engine's coordinates, never those of the student's `FindCar`.
pub fn add_call(driver: &mut Driver, script: &Script, judged: Judged, outputs: [VariableId; 4]) {
    let (int, character) =
        (|number: i32| Value::Int(number.into()), |letter: char| Value::Int(letter as i64));
    let (function, rest) = match judged {
        Judged::Initialise => (INITIALISE, vec![character(script.side.letter()), int(script.position)]),
        Judged::Print => (PRINT, vec![]),
        Judged::Percent => (PERCENT, vec![]),
        Judged::Add(car, _) => (ADD, [car.row, car.col, car.size].map(int).into()),
        Judged::Find(car, _) => {
            let new = OUTPUT_NAMES.iter().cycle().take(outputs[3].0).skip(driver.variables.len() - 1);
            driver.variables.extend(new.map(|name| Variable::unset(name, Type::Int)));
            (FIND, [character(letter(car))].into_iter().chain(outputs.map(Value::Variable)).collect())
        }
        Judged::Move(_, car, _) => (MOVE, [car.row, car.col, car.end().0, car.end().1].map(int).into()),
    };
    driver.call(Call::new(function, [Value::Variable(ROAD)].into_iter().chain(rest).collect()));
}
