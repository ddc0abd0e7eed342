//! Scenarios at the boundaries, made for each size. A random draw finds each of them only now and then.

use super::{
    ADD, MOVE,
    engine::{Car, Place, Side},
    script::{Action, MAX_NUMBER, Played, Script},
};
use crate::assignments::kinds::Kind;

/// Those that belong to this kind of input.
pub fn of(inputs: &Kind<Played>, (rows, cols): (i32, i32)) -> Vec<Script> {
    let script = |(side, position), actions| Script { rows, cols, side, position, actions };
    let scripts: Vec<_> = match (inputs.function, inputs.name) {
        (ADD, "add-outside" | "add-long") => {
            stray_cars(rows, cols).map(|car| script((Side::East, 1), vec![Action::Add(car)])).collect()
        }
        (MOVE, "move-ordinary" | "move-beside-exit") => {
            let journeys =
                [false, true].into_iter().flat_map(|is_vertical| journeys(rows, cols, is_vertical));
            let near_misses = journeys.flat_map(|(cars, end, at_wall)| {
                let actions: Vec<_> = cars.into_iter().map(Action::Add).chain([Action::Move(0)]).collect();
                exits_near(end, at_wall, rows, cols)
                    .into_iter()
                    .map(move |exit| script(exit, actions.clone()))
            });
            near_misses.collect()
        }
        _ => Vec::new(),
    };
    scripts
        .into_iter()
        .filter_map(|script| script.play().ok())
        .filter(|game| inputs.fits(game))
        .map(|game| game.script)
        .collect()
}

/// One step outside each wall, two steps where that wraps round onto a space, and as long as a car can be, in both directions.
fn stray_cars(rows: i32, cols: i32) -> impl Iterator<Item = Car> {
    let outside = [(-1, 2), (rows, 2), (2, -1), (2, cols), (rows - 1, cols), (0, -1), (2, -2), (1, cols + 1)]
        .map(|place| (place, 2));
    let starts = outside.into_iter().chain([((1, 1), MAX_NUMBER)]);
    starts.flat_map(|((row, col), length)| [length, -length].map(|size| Car { row, col, size }))
}

/// A car goes each way along a lane by the wall and one clear of it, until it meets a wall or another car.
/// Each comes with its cars, where the first of them ends up, and whether that is at a wall.
fn journeys(rows: i32, cols: i32, is_vertical: bool) -> Vec<(Vec<Car>, Car, bool)> {
    let (last, last_lane) = if is_vertical { (rows - 2, cols - 2) } else { (cols - 2, rows - 2) };
    let car = |along, lane, is_along: bool| {
        let (row, col) = if is_vertical { (along, lane) } else { (lane, along) };
        Car { row, col, size: if is_along == is_vertical { -2 } else { 2 } }
    };
    let mut journeys = Vec::new();
    for (start, stop, obstacle) in [(1, last - 2, last), (last - 1, 2, 1)] {
        for (lane, across) in [(1, 1), (last_lane, last_lane - 1)] {
            journeys.push((
                vec![car(start, lane, true), car(obstacle, across, false)],
                car(stop, lane, true),
                false,
            ));
        }
        journeys.push((vec![car(start, 2, true)], car(last - start, 2, true), true));
    }
    journeys
}

/// Exits in the side walls that are in line with the car or one step beyond it, and in the end walls
/// that are in its lane or the next.
fn exits_near(car: Car, at_wall: bool, rows: i32, cols: i32) -> Vec<(Side, i32)> {
    let (sides, ends) = ([Side::West, Side::East], [Side::North, Side::South]);
    let (sides, ends) = if car.is_vertical() { (sides, ends) } else { (ends, sides) };
    let split = |(row, col): Place| if car.is_vertical() { (row, col) } else { (col, row) };
    let (first, lane) = split((car.row, car.col));
    let along = if at_wall { first..first + 2 } else { first - 1..first + 3 };
    let lanes = if at_wall { lane - 1..lane + 2 } else { lane..lane + 1 };
    let beside = sides.into_iter().flat_map(|side| along.clone().map(move |at| (side, at)));
    let exits = beside.chain(ends.into_iter().flat_map(|side| lanes.clone().map(move |at| (side, at))));
    exits.filter(|(side, at)| side.positions(rows, cols).contains(at)).collect()
}
