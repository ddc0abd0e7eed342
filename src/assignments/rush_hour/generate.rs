//! Draws likely scripts for a kind of input. Faults live at the edges, so the draws favour them.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use super::{
    CREATE, FIND, MOVE, PRINT, SOLVED,
    engine::{BORDER, Board, Car, HOLE, MAX_STEP, SIDE},
    inputs::WITH_INVALID_MOVES,
    script::{Script, rounds},
    solve::{self, Move},
};
use crate::assignments::Kind;

/// A puzzle that needs a longer search is dropped: an easy game shows the same faults.
const MAX_POSITIONS: usize = 400;
/// Added to `'0'`, these give `:`, `/`, `.`, `#`, the null character and, in a `char`, `0` and `1` again.
const NOT_DIGITS: [i32; 9] = [10, -1, -2, -13, -48, 256, 257, 11, 48];

pub fn draw(kind: &Kind<Script>, random: &mut ChaCha8Rng) -> Option<Script> {
    let may_be_solved = matches!(kind.function, PRINT | FIND | SOLVED) || kind.name == "move-into-border";
    let solved = may_be_solved && random.random_bool(if kind.function == SOLVED { 0.3 } else { 0.1 });
    let mut board = board(solved, random);
    let car = match kind.name {
        // Only the empty tiles can be mistaken for a car that has room to move.
        "move-not-a-digit" if random.random_bool(0.5) => -2,
        "find-not-a-digit" | "move-not-a-digit" => *NOT_DIGITS.choose(random)?,
        "find-absent" | "move-absent" => random.random_range(1..=9),
        "move-into-hole" => 0,
        _ if solved && random.random_bool(0.5) => 0,
        _ => board.cars.choose(random)?.number,
    };
    let step = match kind.name {
        "move-no-step" => 0,
        "move-too-far" => *[6, 6, 7, 8, 10, 100].choose(random)? * *[1, -1].choose(random)?,
        _ => step(random),
    };
    if matches!(kind.function, PRINT | FIND | MOVE | SOLVED) {
        // A search that runs one row too far finds totalSteps there.
        let looks_like_car = i32::from(b'0') + car.rem_euclid(10);
        board.total_steps = *[
            0,
            random.random_range(1..10),
            random.random_range(10..100),
            random.random_range(100..1000),
            looks_like_car,
        ]
        .choose(random)?;
    }
    Some(match kind.function {
        CREATE if kind.name == "create-missing" => Script::CreateMissing,
        CREATE => Script::Create(board),
        PRINT => Script::Print(board),
        FIND => Script::Find(board, car),
        MOVE if kind.name == "move-null" => Script::MoveNull((car, step)),
        MOVE => Script::Move(board, (car, step)),
        SOLVED if board.is_just_short() => return None,
        SOLVED => Script::Solved(board),
        _ => game(board, kind.name == WITH_INVALID_MOVES, random)?,
    })
}

fn step(random: &mut ChaCha8Rng) -> i32 {
    random.random_range(1..=MAX_STEP) * if random.random_bool(0.5) { 1 } else { -1 }
}

/// No other car lies along car 0's row on its right, where it would make the puzzle hopeless.
fn board(solved: bool, random: &mut ChaCha8Rng) -> Board {
    let col = if solved { SIDE - 2 } else { random.random_range(1..SIDE - 2) };
    let mut cars = vec![Car { number: 0, row: HOLE.0, col, length: 2, is_vertical: false }];
    let mut numbers: Vec<_> = (1..=9).collect();
    numbers.shuffle(random);
    numbers.truncate(random.random_range(0..=11));
    let mut taken = BORDER | cars[0].tiles();
    for number in numbers {
        let mut any = || {
            let (length, is_vertical) =
                (if random.random_bool(0.35) { 3 } else { 2 }, random.random_bool(0.5));
            let last = SIDE - 1 - length;
            let along = [1, last, random.random_range(1..=last), random.random_range(1..=last)]
                [random.random_range(0..4)];
            let across = random.random_range(1..SIDE - 1);
            let (row, col) = if is_vertical { (along, across) } else { (across, along) };
            Car { number, row, col, length, is_vertical }
        };
        let fits =
            |car: &Car| car.tiles() & taken == 0 && (car.is_vertical || car.row != HOLE.0 || car.col < col);
        if let Some(car) = (0..12).map(|_| any()).find(fits) {
            taken |= car.tiles();
            cars.push(car);
        }
    }
    cars.sort_by_key(|car| car.number);
    Board { cars, total_steps: 0 }
}

/// A detour, and then the shortest way to win.
fn game(start: Board, with_invalid_moves: bool, random: &mut ChaCha8Rng) -> Option<Script> {
    let (mut board, mut moves) = (start.clone(), Vec::new());
    for _ in 0..12 {
        let (car, step) = (board.cars.choose(random)?.number, step(random));
        if board.is_solved() || board.is_just_short() {
            return None;
        }
        moves.extend(board.make(car, step).is_ok().then_some((car, step)));
    }
    moves.extend(solve::shortest(&board, MAX_POSITIONS).ok().flatten().filter(|_| !board.is_just_short())?);
    for _ in 0..if with_invalid_moves { random.random_range(1..=4) } else { 0 } {
        let at = random.random_range(0..moves.len());
        let there = rounds(&start, &moves[..at]).pop().map_or(start.clone(), |round| round.board);
        let mut any =
            || -> Move { (random.random_range(0..=9), random.random_range(-MAX_STEP - 1..=MAX_STEP + 1)) };
        moves.insert(at, (0..20).map(|_| any()).find(|(car, step)| there.moved(*car, *step).is_err())?);
    }
    Some(Script::Game(start, moves))
}
