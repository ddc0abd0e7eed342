//! A special scenario without what makes it special. If that fails too, another rule is to blame.

use super::{
    engine::Car,
    inputs::{AFTER_REFUSAL, FIND_AGAIN, HANDFUL, LONG, MOVE_AGAIN, PERCENT_AGAIN, UNPRINTED, is_crowded},
    script::{Action, Judged, Played, Script},
};
use crate::assignments::kinds::Kind;

/// `None` for inputs that are not special.
pub fn forms(inputs: &Kind<Played>, game: &Played) -> Option<Vec<Script>> {
    if !is_crowded(inputs)
        && ![AFTER_REFUSAL, FIND_AGAIN, LONG, MOVE_AGAIN, PERCENT_AGAIN, UNPRINTED].contains(&inputs.name)
    {
        return None;
    }
    let (road, cars) = (&game.before, &game.before.cars);
    // The cars are added where they now stand, with no other call between.
    let script = |cars: &[Car], judged| Script {
        actions: cars.iter().copied().map(Action::Add).chain([judged]).collect(),
        ..game.script
    };
    let among = |subject: Car, judged: fn(usize) -> Action| {
        let few = if is_crowded(inputs) { nearest(game, subject) } else { cars.clone() };
        vec![script(&few, judged(few.iter().position(|car| *car == subject).unwrap_or(0)))]
    };
    Some(match game.judged {
        Judged::Initialise => Vec::new(),
        Judged::Print => cars.chunks(HANDFUL).map(|few| script(few, Action::Print)).collect(),
        Judged::Percent => cars.chunks(HANDFUL).map(|few| script(few, Action::Percent)).collect(),
        Judged::Find(_, car) => among(car, Action::Find),
        Judged::Move(_, car, _) => among(car, Action::Move),
        Judged::Add(car, _) if inputs.name == LONG => {
            let length = (2..).find(|length| road.at(car.along(*length)).is_none()).unwrap_or(2);
            vec![script(cars, Action::Add(Car { size: car.size.signum() * length, ..car }))]
        }
        Judged::Add(car, _) if is_crowded(inputs) => {
            let mut few = nearest(game, car);
            few.truncate(HANDFUL - 1);
            vec![script(&few, Action::Add(car))]
        }
        Judged::Add(car, _) => vec![script(cars, Action::Add(car))],
    })
}

/// A handful of cars in their old order: the subject, whatever blocks or stops it, a car at the exit,
/// and then its neighbours.
fn nearest(game: &Played, subject: Car) -> Vec<Car> {
    let road = &game.before;
    let [back, forward] = road.room(subject);
    let stops = [subject.along(-1 - back), subject.along(subject.length() + forward)];
    let distance =
        |car: &Car, (row, col): (i32, i32)| car.cells().map(|(r, c)| (r - row).abs() + (c - col).abs()).min();
    let mut cars: Vec<_> = road.cars.iter().copied().enumerate().collect();
    cars.sort_by_cached_key(|(_, car)| {
        let is_in_the_way = car.cells().any(|place| stops.contains(&place));
        let gap = subject.cells().map(|place| distance(car, place)).min();
        (*car != subject, !is_in_the_way, distance(car, road.exit) > Some(1), gap)
    });
    cars.truncate(HANDFUL);
    cars.sort_by_key(|(letter, _)| *letter);
    cars.into_iter().map(|(_, car)| car).collect()
}
