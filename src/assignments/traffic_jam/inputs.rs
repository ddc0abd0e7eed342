//! The kinds of input that a rule can name.
//!
//! Each kind keeps out of the others' way, so that one mistake costs one rule. Above all, a program
//! may have room for only so many cars, and the 15th is `O` like the exit. So only the `crowded`
//! kinds generate more than [`HANDFUL`], and only they admit more than 14.

use std::ops::RangeInclusive;

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT,
    engine::{Car, Cell, Refusal, Side},
    script::{Action, Judged, Played},
};
use crate::assignments::kinds::{Kind, Situation, kind};

/// The one kind whose refused cars are really offered to the student's `AddCar`.
pub const AFTER_REFUSAL: &str = "add-after-refusal";
/// The one kind of move for which `PrintRoad` never runs first.
pub const UNPRINTED: &str = "move-unprinted";
// The kinds for which the generator makes other calls than `AddCar` before the judged one.
pub const PERCENT_AGAIN: &str = "percent-again";
pub const FIND_AGAIN: &str = "find-again";
pub const MOVE_AGAIN: &str = "move-again";

pub const LONG: &str = "add-long";

/// The most cars that an ordinary rule generates.
pub const HANDFUL: usize = 5;
const FEW: RangeInclusive<usize> = 1..=14;
const FEW_OR_NONE: RangeInclusive<usize> = 0..=14;
const SEVERAL: RangeInclusive<usize> = 2..=14;
const CROWDED: RangeInclusive<usize> = HANDFUL + 1..=26;

#[rustfmt::skip]
pub static ALL: &[Kind<Played>] = &[
    kind(INITIALISE, "any-exit", 0..=0, "an exit anywhere", |_| true),
    kind(INITIALISE, "north-exit", 0..=0, "an exit on side N", |game| game.script.side == Side::North),
    kind(INITIALISE, "east-exit", 0..=0, "an exit on side E", |game| game.script.side == Side::East),
    kind(INITIALISE, "south-exit", 0..=0, "an exit on side S", |game| game.script.side == Side::South),
    kind(INITIALISE, "west-exit", 0..=0, "an exit on side W", |game| game.script.side == Side::West),

    kind(PRINT, "print-empty", 0..=0, "a road with no cars", |_| true),
    kind(PRINT, "print-cars", FEW, "1 to 14 cars", |_| true),
    kind(PRINT, "print-any", FEW_OR_NONE, "up to 14 cars", |_| true),
    kind(PRINT, "print-crowded", CROWDED, "6 or more cars", |_| true),

    kind(PERCENT, "percent-empty", 0..=0, "a road with no cars", |_| true),
    kind(PERCENT, "percent-cars", FEW, "1 to 14 cars", |_| true),
    kind(PERCENT, PERCENT_AGAIN, FEW, "1 to 14 cars, after an earlier PercentUsed", |game| game.script.set_up().contains(&Action::Percent)),
    kind(PERCENT, "percent-crowded", CROWDED, "6 or more cars", |_| true),

    kind(ADD, "add-horizontal", FEW, "a horizontal car that touches nothing", |game| added(game).is_some_and(|car| !car.is_vertical() && !touches(game, car))),
    kind(ADD, "add-vertical", FEW, "a vertical car that touches nothing", |game| added(game).is_some_and(|car| car.is_vertical() && !touches(game, car))),
    kind(ADD, "add-touching", FEW, "a car that fits against a wall, the exit or another car", |game| added(game).is_some_and(|car| touches(game, car))),
    kind(ADD, "add-next", FEW, "a car that touches no wall, as one of the first 14", |game| added(game).is_some_and(|car| !touches_border(game, car))),
    kind(ADD, "add-crowded", CROWDED, "a car that fits, as the 6th or later", |game| added(game).is_some()),
    kind(ADD, AFTER_REFUSAL, FEW, "a car that touches no wall, after one that was refused inside the grid", |game| {
        let refused = &game.refused_earlier;
        added(game).is_some_and(|car| !touches_border(game, car)) && !refused.is_empty() && !refused.contains(&Refusal::StartsOutside)
    }),
    kind(ADD, "add-on-car", FEW, "a car that would cover another car, and nothing else", |game| refused(game, Refusal::Car)),
    kind(ADD, "add-on-wall", FEW_OR_NONE, "a car that starts in the grid and would cover a wall", |game| refused(game, Refusal::Wall)),
    kind(ADD, LONG, FEW_OR_NONE, "a car that starts in the grid and is longer than the grid", |game| {
        matches!(game.judged, Judged::Add(car, Some(Refusal::Wall)) if car.length() > game.before.rows.max(game.before.cols))
    }),
    kind(ADD, "add-on-exit", FEW_OR_NONE, "a car that starts in the grid and would cover the exit, but no wall", |game| refused(game, Refusal::Exit)),
    kind(ADD, "add-outside", FEW_OR_NONE, "a car that starts outside the grid", |game| refused(game, Refusal::StartsOutside)),

    kind(FIND, "find-horizontal", 1..=1, "a horizontal car, alone", |game| !is_vertical(game)),
    kind(FIND, "find-vertical", 1..=1, "a vertical car, alone", is_vertical),
    kind(FIND, "find-horizontal-among", SEVERAL, "a horizontal car, one of 2 to 14", |game| !is_vertical(game)),
    kind(FIND, "find-vertical-among", SEVERAL, "a vertical car, one of 2 to 14", is_vertical),
    kind(FIND, "find-any", FEW, "one of up to 14 cars", |_| true),
    kind(FIND, FIND_AGAIN, FEW, "one of up to 14 cars, after earlier finds or moves", |game| game.script.set_up().iter().any(|action| matches!(action, Action::Find(_) | Action::Move(_)))),
    kind(FIND, "find-crowded", CROWDED, "one of 6 or more cars", |_| true),

    kind(MOVE, "move-left", FEW, "a car that can only go left, and stops at a wall", |game| one_way(game, false, true)),
    kind(MOVE, "move-right", FEW, "a car that can only go right, and stops at a wall", |game| one_way(game, false, false)),
    kind(MOVE, "move-up", FEW, "a car that can only go up, and stops at a wall", |game| one_way(game, true, true)),
    kind(MOVE, "move-down", FEW, "a car that can only go down, and stops at a wall", |game| one_way(game, true, false)),
    kind(MOVE, "move-either-way", FEW, "a car with room at both ends, that stops at a wall", |game| moved(game, |m| m.ways == 2 && m.stops_at == Some(Cell::Wall))),
    kind(MOVE, "move-to-car", FEW, "a car that does not face the exit, and stops at another car", |game| moved(game, |m| !m.faced_exit && matches!(m.stops_at, Some(Cell::Car(_))))),
    kind(MOVE, "move-blocked", FEW, "a car that is blocked at both ends", |game| moved(game, |m| m.ways == 0)),
    kind(MOVE, "move-from-exit", FEW, "a car that faces the exit and has room behind it", |game| moved(game, |m| m.faced_exit && m.ways == 1)),
    kind(MOVE, "move-stuck-at-exit", FEW, "a car that faces the exit and cannot move", |game| moved(game, |m| m.faced_exit && m.ways == 0)),
    kind(MOVE, "move-to-south-east-exit", FEW, "a car that reaches an exit on side S or E", |game| wins(game, [Side::South, Side::East])),
    kind(MOVE, "move-to-north-west-exit", FEW, "a car that reaches an exit on side N or W", |game| wins(game, [Side::North, Side::West])),
    kind(MOVE, "move-beside-exit", FEW, "a car that ends up sideways beside the exit", |game| moved(game, |m| m.beside_exit)),
    kind(MOVE, "move-other-at-exit", SEVERAL, "a move while another car is at the exit", |game| moved(game, |m| m.other_at_exit)),
    kind(MOVE, "move-ordinary", FEW, "a car that moves, with no car at the exit before or after", is_ordinary),
    kind(MOVE, MOVE_AGAIN, FEW, "a move after earlier ones, with no car at the exit", |game| is_ordinary(game) && game.script.has_earlier_move()),
    kind(MOVE, UNPRINTED, FEW, "a car that can only go one way and stops at a wall, on a road that was never printed", |game| moved(game, |m| m.is_plain())),
    kind(MOVE, "move-crowded", CROWDED, "a car that moves among 6 or more, and is never at the exit", |game| moved(game, |m| m.ways > 0 && !m.faced_exit && !m.beside_exit && m.stops_at != Some(Cell::Exit))),
];

pub fn is_crowded(kind: &Kind<Played>) -> bool {
    kind.cars == CROWDED
}

impl Situation for Played {
    fn function(&self) -> usize {
        self.function()
    }

    fn cars(&self) -> usize {
        self.after.cars.len()
    }
}

fn added(game: &Played) -> Option<Car> {
    if let Judged::Add(car, None) = game.judged { Some(car) } else { None }
}

fn refused(game: &Played, why: Refusal) -> bool {
    matches!(game.judged, Judged::Add(_, refusal) if refusal == Some(why))
}

fn touches(game: &Played, car: Car) -> bool {
    car.flanks().chain(car.faces()).any(|place| !game.before.is_free(place))
}

fn touches_border(game: &Played, car: Car) -> bool {
    car.flanks()
        .chain(car.faces())
        .any(|place| matches!(game.before.at(place), Some(Cell::Wall | Cell::Exit)))
}

fn is_vertical(game: &Played) -> bool {
    matches!(game.judged, Judged::Find(_, car) | Judged::Move(_, car, _) if car.is_vertical())
}

/// What sets one move apart from another.
pub struct Motion {
    /// In how many directions it had room.
    pub ways: usize,
    pub goes_back: bool,
    /// `None` if it did not move.
    pub stops_at: Option<Cell>,
    pub faced_exit: bool,
    pub beside_exit: bool,
    pub other_at_exit: bool,
}

impl Motion {
    pub fn of(game: &Played) -> Option<Self> {
        let Judged::Move(index, car, slide) = game.judged else { return None };
        let (end, exit) = (game.after.cars[index], game.after.exit);
        let at_exit = |car: &Car| car.flanks().chain(car.faces()).any(|place| place == exit);
        Some(Self {
            ways: game.before.room(car).iter().filter(|room| **room > 0).count(),
            goes_back: slide.distance < 0,
            stops_at: game
                .after
                .at(end.faces()[usize::from(slide.distance > 0)])
                .filter(|_| slide.distance != 0),
            faced_exit: car.faces().contains(&exit),
            beside_exit: end.flanks().any(|place| place == exit),
            other_at_exit: game.after.cars.iter().filter(|other| **other != end).any(at_exit),
        })
    }

    fn is_plain(&self) -> bool {
        self.ways == 1 && !self.faced_exit && self.stops_at == Some(Cell::Wall)
    }
}

fn moved(game: &Played, holds: impl Fn(&Motion) -> bool) -> bool {
    Motion::of(game).is_some_and(|motion| holds(&motion))
}

fn one_way(game: &Played, vertical: bool, back: bool) -> bool {
    is_vertical(game) == vertical && moved(game, |motion| motion.is_plain() && motion.goes_back == back)
}

fn wins(game: &Played, sides: [Side; 2]) -> bool {
    sides.contains(&game.script.side) && moved(game, |motion| motion.stops_at == Some(Cell::Exit))
}

fn is_ordinary(game: &Played) -> bool {
    moved(game, |m| m.ways > 0) && is_clear_of_exit(game)
}

pub fn is_clear_of_exit(game: &Played) -> bool {
    moved(game, |m| !m.faced_exit && !m.beside_exit && !m.other_at_exit && m.stops_at != Some(Cell::Exit))
}
