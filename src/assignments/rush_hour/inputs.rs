//! The kinds of input that a rule can name. Each keeps out of the others' way.

use super::{
    CREATE, FIND, GAME, MOVE, PRINT, SOLVED,
    engine::{Board, HOLE, Refusal, bit},
    script::{Script, rounds},
};
use crate::assignments::kinds::{self, Kind, Situation};

pub const LONG_PATH: [&str; 2] = ["create-long-path", "game-long-path"];
pub const WITH_INVALID_MOVES: &str = "game-invalid-moves";

/// No kind depends on the number of cars.
const fn kind(
    function: usize,
    name: &'static str,
    description: &'static str,
    holds: fn(&Script) -> bool,
) -> Kind<Script> {
    kinds::kind(function, name, 0..=usize::MAX, description, holds)
}

impl Situation for Script {
    fn function(&self) -> usize {
        self.function()
    }

    fn cars(&self) -> usize {
        self.board().map_or(0, |board| board.cars.len())
    }
}

#[rustfmt::skip]
pub static ALL: &[Kind<Script>] = &[
    kind(CREATE, "create-any", "any puzzle file", |script| matches!(script, Script::Create(_))),
    kind(CREATE, LONG_PATH[0], "a puzzle file with a path of 498 characters", |script| matches!(script, Script::Create(_))),
    kind(CREATE, "create-missing", "a file that does not exist", |script| *script == Script::CreateMissing),

    kind(PRINT, "print-any", "any puzzle, after any number of steps", |_| true),

    kind(FIND, "find-horizontal", "a horizontal car", |script| found(script) == Some(false)),
    kind(FIND, "find-vertical", "a vertical car", |script| found(script) == Some(true)),
    kind(FIND, "find-present", "a car that is there", |script| found(script).is_some()),
    kind(FIND, "find-absent", "a number from 0 to 9 that no car has", |script| matches!(script, Script::Find(board, car @ 0..=9) if board.car(*car).is_none())),
    kind(FIND, "find-not-a-digit", "a number outside 0 to 9", |script| matches!(script, Script::Find(_, ..0 | 10..))),

    kind(MOVE, "move-right", "a valid move right, clear of the hole", |script| plain(script) == Some((false, true))),
    kind(MOVE, "move-left", "a valid move left, clear of the hole", |script| plain(script) == Some((false, false))),
    kind(MOVE, "move-down", "a valid move down", |script| plain(script) == Some((true, true))),
    kind(MOVE, "move-up", "a valid move up", |script| plain(script) == Some((true, false))),
    kind(MOVE, "move-valid", "a valid move, clear of the hole", |script| plain(script).is_some()),
    kind(MOVE, "move-into-hole", "car 0 drives into the hole", |script| script.answer() == Some(true) && !is_in_hole(script.board()) && is_in_hole(script.after().as_ref())),
    kind(MOVE, "move-onto-car", "a move that would end on another car", |script| matches!(refusal(script), Some((_, Refusal::Car(_))))),
    kind(MOVE, "move-over-car", "a move that would jump over another car", |script| matches!(refusal(script), Some((_, Refusal::Jump(_))))),
    kind(MOVE, "move-into-border", "a move of 1 to 5 that would reach the border", |script| matches!(refusal(script), Some((_, Refusal::Border)))),
    kind(MOVE, "move-no-step", "a step of 0", |script| matches!(refusal(script), Some((_, Refusal::NoStep)))),
    kind(MOVE, "move-too-far", "a step of more than 5", |script| matches!(refusal(script), Some((_, Refusal::TooFar)))),
    kind(MOVE, "move-absent", "a number from 0 to 9 that no car has", |script| matches!(refusal(script), Some((0..=9, Refusal::NoSuchCar)))),
    kind(MOVE, "move-not-a-digit", "a number outside 0 to 9", |script| matches!(script, Script::Move(_, (..0 | 10.., _)))),
    kind(MOVE, "move-null", "a null pointer for the puzzle", |script| matches!(script, Script::MoveNull(_))),

    kind(SOLVED, "solved-or-blocked", "car 0 in the hole, or with a car in its way", |script| script.board().is_some_and(|board| !has_clear_way(board))),
    kind(SOLVED, "solved-not-yet", "car 0 with a clear way to the hole", |script| script.board().is_some_and(has_clear_way)),

    kind(GAME, "game-valid-moves", "a game of two or more moves, all valid", |script| matches!(tally(script), (2.., 0))),
    kind(GAME, WITH_INVALID_MOVES, "a game of two or more valid moves, and some invalid ones with cars 0 to 9", |script| matches!(tally(script), (2.., 1..)) && has_digits_only(script)),
    kind(GAME, LONG_PATH[1], "a game of two or more moves, all valid, from a path of 498 characters", |script| matches!(tally(script), (2.., 0))),
];

/// Whether the car that is found is vertical.
fn found(script: &Script) -> Option<bool> {
    let Script::Find(board, car) = script else { return None };
    board.car(*car).map(|car| car.is_vertical)
}

fn is_in_hole(board: Option<&Board>) -> bool {
    board.is_some_and(|board| board.taken() & bit(HOLE) != 0)
}

/// For a valid move: whether the car is vertical, and whether the step is positive.
fn plain(script: &Script) -> Option<(bool, bool)> {
    let Script::Move(board, (car, step)) = script else { return None };
    let moved =
        board.moved(*car, *step).ok().filter(|moved| (moved.tiles() | board.taken()) & bit(HOLE) == 0)?;
    Some((moved.is_vertical, *step > 0))
}

fn refusal(script: &Script) -> Option<(i32, Refusal)> {
    let Script::Move(board, (car, step)) = script else { return None };
    Some((*car, board.moved(*car, *step).err()?))
}

fn has_clear_way(board: &Board) -> bool {
    let car = board.cars[0];
    board.moved(0, (HOLE.1 + 1 - car.length - car.col) as i32).is_ok()
}

/// How many of a game's moves are valid, and how many are not.
fn tally(script: &Script) -> (usize, usize) {
    let Script::Game(board, moves) = script else { return (0, 0) };
    let valid = rounds(board, moves).iter().filter(|round| round.refusal.is_none()).count();
    (valid, moves.len() - valid)
}

fn has_digits_only(script: &Script) -> bool {
    matches!(script, Script::Game(_, moves) if moves.iter().all(|(car, _)| (0..=9).contains(car)))
}
