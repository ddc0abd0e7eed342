//! Turns a script into a trial for one submission, in which each function is judged alone.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT, aspects,
    encoding::{Encoding, to_bytes},
    engine::{Car, Road, letter},
    explain,
    inputs::{AFTER_REFUSAL, UNPRINTED},
    repro,
    script::{Action, Judged, Played, Script},
};
use crate::{
    assignments::{Focus, Reference},
    model::{Argument, Check, Finding, Observation, Plan, Scenario, Step, Trial},
};

pub const ROAD: usize = 0;
pub const OUTPUTS: [usize; 4] = [1, 2, 3, 4];
pub const OUTPUT_NAMES: [&str; 4] = ["rowStart", "colStart", "rowEnd", "colEnd"];
/// What `FindCar` writes to when it only sets up.
const SCRATCH_OUTPUTS: [usize; 4] = [5, 6, 7, 8];

/// What memory holds before it is set. The first is Visual Studio's own junk.
pub const JUNK: [i32; 2] = [0xCCCC_CCCC_u32.cast_signed(), 0x4B4B_4B4B];

/// The choices that one submission has made.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialect {
    pub encoding: Encoding,
    /// Set-up calls are made only if they can leave something behind, such as a car counter.
    pub keeps_state: bool,
    /// If `MoveCar` needs `PrintRoad` to have run: what that turns each value of the road into.
    pub printed: Option<BTreeMap<i32, i32>>,
}

impl Dialect {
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

    fn plan(&self, inputs: &str, game: &Played) -> Result<Plan> {
        let script = &game.script;
        let junk = junk(script);
        let before = to_bytes(&self.paint(inputs, game, &game.before));
        let mut plan = empty_plan(script);
        if game.judged == Judged::Initialise || self.keeps_state {
            plan.buffers.push(to_bytes(&vec![junk; game.before.cells().len()]));
            plan.steps.push(initialise(script));
        } else {
            plan.buffers.push(before.clone());
        }
        if self.keeps_state && game.judged != Judged::Initialise {
            self.set_up(inputs, game, &mut plan.steps)?;
            plan.steps.push(Step::Write { buffer: ROAD, bytes: before });
        }
        plan.steps.extend(call(game.judged, OUTPUTS));
        let last_buffer = plan.steps.iter().filter_map(|step| match step {
            Step::Call { function: FIND, arguments } => arguments.last(),
            _ => None,
        });
        let outputs =
            last_buffer.map(|last| if let Argument::Buffer(buffer) = last { *buffer } else { 0 }).max();
        plan.buffers.resize(outputs.unwrap_or(0) + 1, to_bytes(&[junk]));
        Ok(plan)
    }

    /// The student's own calls, as the handout makes them, each on a road that is right.
    fn set_up(&self, inputs: &str, game: &Played, steps: &mut Vec<Step>) -> Result<()> {
        let (mut road, mut origins) = (game.script.empty_road(), Vec::new());
        let write = |road: &Road| Step::Write {
            buffer: ROAD,
            bytes: to_bytes(&self.encoding.paint(road, &game.origins)),
        };
        let prepare_move = |road: &Road, car: usize, steps: &mut Vec<Step>| {
            steps.push(write(road));
            steps.extend(call(Judged::Print, OUTPUTS).filter(|_| self.prints_first(inputs, game)));
            steps.extend(call(Judged::Find(car, road.cars[car]), SCRATCH_OUTPUTS));
        };
        steps.push(write(&road));
        for action in game.script.set_up() {
            match action {
                Action::Move(car) => prepare_move(&road, *car, steps),
                Action::Find(_) | Action::Percent => steps.push(write(&road)),
                Action::Add(_) | Action::Print => {}
            }
            match action.apply(&mut road, &mut origins).map_err(anyhow::Error::msg)? {
                Judged::Add(_, Some(_)) if inputs != AFTER_REFUSAL => {}
                Judged::Move(..) if !matches!(game.function(), FIND | MOVE) => {}
                done => steps.extend(call(done, SCRATCH_OUTPUTS)),
            }
        }
        if let Judged::Move(car, ..) = game.judged {
            prepare_move(&road, car, steps);
        }
        Ok(())
    }
}

impl Reference for Dialect {
    fn key(&self) -> Option<String> {
        self.encoding.placed.is_empty().then(|| format!("{self:?}"))
    }

    fn trials(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let trial = |scenario: &Scenario| {
            let game = Played::of(scenario)?;
            let after = self.paint(&focus.inputs, &game, &game.after);
            let plan = self.plan(&focus.inputs, &game)?;
            let printed = self.printed.as_ref().filter(|_| self.prints_first(&focus.inputs, &game));
            let checks = focus
                .aspects
                .iter()
                .flat_map(|aspect| aspects::checks(aspect, &game, &plan, &after, printed))
                .collect();
            Ok(Trial { size: scenario.size.clone(), plan, checks })
        };
        scenarios.iter().map(trial).collect()
    }

    fn calls(&self, focus: &Focus, scenario: &Scenario) -> Result<Vec<String>> {
        let game = Played::of(scenario)?;
        explain::calls(&game, self.prints_first(&focus.inputs, &game))
    }

    fn explain(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        Ok(explain::finding(self, focus, &Played::of(scenario)?, &trial.plan, seen, failed))
    }

    fn buffer_name(&self, buffer: usize) -> String {
        let output = OUTPUTS.iter().position(|output| *output == buffer);
        output.map_or("the road array".into(), |output| {
            format!("the int that {} points to", OUTPUT_NAMES[output])
        })
    }

    fn main(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        trial: &Trial,
        fill: u8,
        sound: &dyn Fn(usize) -> bool,
    ) -> Result<String> {
        repro::main(self, focus, &Played::of(scenario)?, &trial.plan, fill, sound)
    }
}

/// Either sign, by turns, so that no function can count on one.
pub fn junk(script: &Script) -> i32 {
    JUNK[(script.position as usize + 1) % 2]
}

pub fn empty_plan(script: &Script) -> Plan {
    Plan {
        constants: vec![script.rows, script.cols],
        scale: (script.rows * script.cols) as u32,
        ..Plan::default()
    }
}

pub fn initialise(script: &Script) -> Step {
    let arguments = vec![Argument::Buffer(ROAD), character(script.side.letter()), int(script.position)];
    Step::Call { function: INITIALISE, arguments }
}

pub fn add(car: Car) -> Step {
    Step::Call {
        function: ADD,
        arguments: vec![Argument::Buffer(ROAD), int(car.row), int(car.col), int(car.size)],
    }
}

/// `MoveCar` is given the engine's coordinates, never those of the student's `FindCar`.
pub fn call(judged: Judged, outputs: [usize; 4]) -> Option<Step> {
    let (function, rest) = match judged {
        Judged::Initialise => return None,
        Judged::Print => (PRINT, vec![]),
        Judged::Percent => (PERCENT, vec![]),
        Judged::Add(car, _) => return Some(add(car)),
        Judged::Find(car, _) => {
            (FIND, [character(letter(car))].into_iter().chain(outputs.map(Argument::Buffer)).collect())
        }
        Judged::Move(_, car, _) => (MOVE, [car.row, car.col, car.end().0, car.end().1].map(int).into()),
    };
    Some(Step::Call { function, arguments: [Argument::Buffer(ROAD)].into_iter().chain(rest).collect() })
}

fn int(value: i32) -> Argument {
    Argument::by_value(&value.to_ne_bytes())
}

fn character(letter: char) -> Argument {
    Argument::by_value(&[letter as u8])
}
