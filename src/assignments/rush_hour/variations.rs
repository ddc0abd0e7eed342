//! Smaller and neighbouring scripts, for shrinking a failure and for recognising it elsewhere.

use super::{
    engine::{Board, Car},
    script::Script,
};

/// Fewer cars, fewer moves, or smaller numbers.
pub fn simpler(script: &Script) -> Vec<Script> {
    let Some(board) = script.board() else { return Vec::new() };
    let subject = match script {
        Script::Find(_, car) | Script::Move(_, (car, _)) => *car,
        _ => 0,
    };
    let without = |dropped: &dyn Fn(i32) -> bool| {
        let is_gone = |number: i32| number != 0 && number != subject && dropped(number);
        let cars = board.cars.iter().copied().filter(|car| !is_gone(car.number)).collect();
        match script.with_board(Board { cars, ..*board }) {
            Script::Game(smaller, mut moves) => {
                moves.retain(|(car, _)| board.car(*car).is_none() || !is_gone(*car));
                Script::Game(smaller, moves)
            }
            other => other,
        }
    };
    let mut scripts = vec![without(&|_| true)];
    scripts.extend(board.cars.iter().map(|car| without(&|number| number == car.number)));
    scripts.extend(
        [0, 2]
            .into_iter()
            .filter(|fewer| *fewer < board.total_steps)
            .map(|total_steps| script.with_board(Board { total_steps, ..board.clone() })),
    );
    match script {
        Script::Move(_, (car, step)) => {
            scripts.extend(
                (1..step.abs().min(7)).map(|less| Script::Move(board.clone(), (*car, less * step.signum()))),
            );
        }
        Script::Game(_, moves) => {
            // A move is dropped, or made part of the puzzle.
            let mut later = board.clone();
            let _ = later.make(moves[0].0, moves[0].1);
            scripts.push(Script::Game(Board { total_steps: 0, ..later }, moves[1..].into()));
            scripts.extend(
                (0..moves.len() - 1)
                    .map(|n| Script::Game(board.clone(), [&moves[..n], &moves[n + 1..]].concat())),
            );
            scripts.retain(|game| game.after().is_some_and(|end| end.is_solved()));
        }
        _ => {}
    }
    scripts.retain(|other| other != script);
    scripts
}

/// The same call about a lone car, whichever way it lies and goes.
pub fn nearby(script: &Script) -> Vec<Script> {
    let mut scripts = simpler(script);
    scripts.push(script.clone());
    let (Script::Find(board, number) | Script::Move(board, (number, _))) = script else { return scripts };
    for is_vertical in [false, true].into_iter().filter(|_| board.car(*number).is_some()) {
        let number = (*number).max(1);
        let (row, col) = if is_vertical { (2, 4) } else { (5, 2) };
        let cars = vec![
            Car { col: 1, length: 2, ..board.cars[0] },
            Car { number, row, col, length: 2, is_vertical },
        ];
        let lone = Board { cars, ..*board };
        match script {
            Script::Move(..) => {
                scripts.extend([1, -1, 2].map(|step| Script::Move(lone.clone(), (number, step))))
            }
            _ => scripts.push(Script::Find(lone, number)),
        }
    }
    scripts
}
