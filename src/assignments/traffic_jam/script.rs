//! A scenario in the game's own terms, and what happens when it is played.

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT,
    engine::{Car, MAX_CARS, Refusal, Road, Side, Slide, letter},
};
use crate::domain::{Call, Scenario, Size, Value};

/// Keeps a stray access within the margins that the worker watches.
pub const MAX_NUMBER: i32 = 999;
const MAX_ACTIONS: usize = 200;

/// `InitialiseRoad` and then the actions. The last call is the one that is judged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Script {
    pub rows: i32,
    pub cols: i32,
    pub side: Side,
    pub position: i32,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Print,
    Percent,
    Add(Car),
    Find(usize),
    Move(usize),
}

/// A legal script, played by the engine.
pub struct Played {
    pub script: Script,
    /// The road on both sides of the judged call.
    pub before: Road,
    pub after: Road,
    /// Where each car was first put.
    pub origins: Vec<Car>,
    pub refused_earlier: Vec<Refusal>,
    pub judged: Judged,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judged {
    Initialise,
    Print,
    Percent,
    Add(Car, Option<Refusal>),
    Find(usize, Car),
    Move(usize, Car, Slide),
}

pub fn dimensions(size: &Size) -> (i32, i32) {
    let mut values = size.values();
    (values.next().unwrap_or(0), values.next().unwrap_or(0))
}

impl Script {
    pub fn read(scenario: &Scenario) -> Result<Self, String> {
        const START: &str = "a case starts with InitialiseRoad(side, position), where side is N, E, S or W";
        let (first, rest) =
            scenario.calls.split_first().filter(|(first, _)| first.function == INITIALISE).ok_or(START)?;
        let [side, position] = arguments(first) else { return Err(START.into()) };
        let side = Side::ALL.into_iter().find(|known| Some(known.letter()) == initial(side)).ok_or(START)?;
        let (rows, cols) = dimensions(&scenario.size);
        let actions = rest.iter().map(Action::read).collect::<Result<_, _>>()?;
        Ok(Self { rows, cols, side, position: number(position)?, actions })
    }

    pub fn scenario(&self, size: &Size) -> Scenario {
        let int = |number: i32| Value::Int(number.into());
        let text = |letter: char| Value::Text(letter.into());
        let actions = self.actions.iter().map(|action| match *action {
            Action::Print => (PRINT, vec![]),
            Action::Percent => (PERCENT, vec![]),
            Action::Add(car) => (ADD, vec![int(car.row), int(car.col), int(car.size)]),
            Action::Find(car) => (FIND, vec![text(letter(car))]),
            Action::Move(car) => (MOVE, vec![text(letter(car))]),
        });
        let calls =
            [(INITIALISE, vec![text(self.side.letter()), int(self.position)])].into_iter().chain(actions);
        Scenario::new(
            size.clone(),
            calls.map(|(function, arguments)| Call::new(function, arguments)).collect(),
        )
    }

    pub fn empty_road(&self) -> Road {
        Road::new(self.rows, self.cols, self.side, self.position)
    }

    /// The actions before the judged call.
    pub fn set_up(&self) -> &[Action] {
        self.actions.split_last().map_or(&[], |(_, earlier)| earlier)
    }

    pub fn has_earlier_move(&self) -> bool {
        self.set_up().iter().any(|action| matches!(action, Action::Move(_)))
    }

    /// Refuses whatever the handout does not cover.
    pub fn play(self) -> Result<Played, String> {
        let positions = self.side.positions(self.rows, self.cols);
        if !positions.contains(&self.position) {
            return Err(format!(
                "the exit must be at 1 to {} on that side, and never in a corner",
                positions.end - 1
            ));
        } else if self.actions.len() > MAX_ACTIONS {
            return Err(format!("a case can make at most {MAX_ACTIONS} calls"));
        }
        let (mut before, mut origins, mut refused_earlier) = (self.empty_road(), Vec::new(), Vec::new());
        for action in self.set_up() {
            match action.apply(&mut before, &mut origins)? {
                Judged::Add(_, refusal) => refused_earlier.extend(refusal),
                Judged::Print => {
                    return Err("only the last call is judged, so PrintRoad can only come last".into());
                }
                _ => {}
            }
        }
        let mut after = before.clone();
        let judged = self
            .actions
            .last()
            .map_or(Ok(Judged::Initialise), |last| last.apply(&mut after, &mut origins))?;
        Ok(Played { script: self, before, after, origins, refused_earlier, judged })
    }
}

impl Action {
    fn read(call: &Call) -> Result<Self, String> {
        let car = |name: &Value| {
            let letter =
                initial(name).filter(char::is_ascii_uppercase).ok_or("a car is named by a letter, A to Z");
            letter.map(|letter| letter as usize - 'A' as usize)
        };
        match (call.function, arguments(call)) {
            (PRINT, []) => Ok(Self::Print),
            (PERCENT, []) => Ok(Self::Percent),
            (ADD, [row, col, size]) => Ok(Self::Add(Car { row: number(row)?, col: number(col)?, size: number(size)? })),
            (FIND, [name]) => Ok(Self::Find(car(name)?)),
            (MOVE, [name]) => Ok(Self::Move(car(name)?)),
            (INITIALISE, _) => Err("a case builds one road, so it calls InitialiseRoad once".into()),
            _ => Err("the calls are written PrintRoad(), PercentUsed(), AddCar(row, col, size), FindCar(A) and MoveCar(A)".into()),
        }
    }

    pub fn apply(self, road: &mut Road, origins: &mut Vec<Car>) -> Result<Judged, String> {
        let find = |car: usize| {
            road.cars.get(car).copied().ok_or_else(|| format!("there is no car {} on this road", letter(car)))
        };
        Ok(match self {
            Self::Print => Judged::Print,
            Self::Percent => Judged::Percent,
            Self::Add(car) if car.length() < 2 => return Err("a car is at least 2 cells long".into()),
            Self::Add(_) if road.cars.len() == MAX_CARS => {
                return Err(format!("a road holds at most {MAX_CARS} cars"));
            }
            Self::Add(car) => {
                let refusal = road.add(car).err();
                origins.extend(refusal.is_none().then_some(car));
                Judged::Add(car, refusal)
            }
            Self::Find(car) => Judged::Find(car, find(car)?),
            Self::Move(car) => Judged::Move(car, find(car)?, road.slide(car)),
        })
    }
}

impl Played {
    pub fn of(scenario: &Scenario) -> anyhow::Result<Self> {
        Script::read(scenario).and_then(Script::play).map_err(anyhow::Error::msg)
    }

    pub fn function(&self) -> usize {
        match self.judged {
            Judged::Initialise => INITIALISE,
            Judged::Print => PRINT,
            Judged::Percent => PERCENT,
            Judged::Add(..) => ADD,
            Judged::Find(..) => FIND,
            Judged::Move(..) => MOVE,
        }
    }
}

/// A case may leave `road` out.
fn arguments(call: &Call) -> &[Value] {
    match &call.arguments[..] {
        [Value::Text(first), rest @ ..] if first == "road" => rest,
        all => all,
    }
}

fn initial(value: &Value) -> Option<char> {
    let Value::Text(text) = value else { return None };
    text.parse::<char>().ok().map(|letter| letter.to_ascii_uppercase())
}

fn number(value: &Value) -> Result<i32, String> {
    match value {
        Value::Int(number) if number.unsigned_abs() <= MAX_NUMBER as u64 => Ok(*number as i32),
        _ => Err(format!("positions and sizes are whole numbers from -{MAX_NUMBER} to {MAX_NUMBER}")),
    }
}
