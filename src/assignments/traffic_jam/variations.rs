//! Smaller and neighbouring scripts, for shrinking a failure and for recognising it elsewhere.

use super::{
    engine::{Car, Side},
    script::{Action, Judged, Script},
};

/// Fewer calls, or shorter cars.
pub fn simpler(script: &Script) -> Vec<Script> {
    let count = script.set_up().len();
    let subject = adds(script).into_iter().zip(0..).find(|(_, car)| matches!(script.actions.last(), Some(Action::Find(judged) | Action::Move(judged)) if judged == car));
    let subject = subject.map(|(position, _)| position);
    let mut scripts = Vec::new();
    for dropped in [0..count, 0..count / 2, count / 2..count].into_iter().filter(|range| range.len() > 1) {
        scripts.push(without(script, |position| dropped.contains(&position) && Some(position) != subject));
    }
    scripts.extend(
        (0..count)
            .filter(|dropped| Some(*dropped) != subject)
            .map(|dropped| without(script, |position| position == dropped)),
    );
    scripts.extend(with_each_car(script, |car| {
        let lengths = [2, car.length() / 2, car.length() - 1]
            .into_iter()
            .filter(|length| (2..car.length()).contains(length));
        let shorter = lengths.map(|length| Car { size: length * car.size.signum(), ..car });
        shorter.flat_map(|short| [short, short.shifted(car.length() - short.length())]).collect()
    }));
    scripts.dedup();
    scripts.retain(|other| other != script);
    scripts
}

/// The same, but for one car's place or direction, or the exit's side.
pub fn nearby(script: &Script) -> Vec<Script> {
    let steps = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)];
    let moved =
        |car: Car| steps.map(|(down, right)| Car { row: car.row + down, col: car.col + right, ..car }).into();
    let mut scripts = simpler(script);
    scripts.extend(Side::ALL.map(|side| Script { side, ..script.clone() }));
    if script.actions.len() <= 4 {
        scripts.extend(with_each_car(script, moved));
        scripts
            .extend(with_each_car(script, |car| vec![Car { row: car.col, col: car.row, size: -car.size }]));
    }
    scripts.push(script.clone());
    scripts
}

/// The position among the actions at which each car is added.
fn adds(script: &Script) -> Vec<usize> {
    let (mut road, mut origins) = (script.empty_road(), Vec::new());
    let mut added =
        |action: &Action| matches!(action.apply(&mut road, &mut origins), Ok(Judged::Add(_, None)));
    script
        .actions
        .iter()
        .enumerate()
        .filter(|(_, action)| added(action))
        .map(|(position, _)| position)
        .collect()
}

/// The later cars take the letters that are freed, and a dropped car's moves go with it.
fn without(script: &Script, dropped: impl Fn(usize) -> bool) -> Script {
    let adds = adds(script);
    let renamed = |car: usize| {
        let position = adds.get(car).filter(|position| !dropped(**position))?;
        Some(adds.iter().filter(|earlier| *earlier < position && !dropped(**earlier)).count())
    };
    let kept = script.actions.iter().enumerate().filter(|(position, _)| !dropped(*position));
    let actions = kept.filter_map(|(_, action)| match *action {
        Action::Find(car) => renamed(car).map(Action::Find),
        Action::Move(car) => renamed(car).map(Action::Move),
        other => Some(other),
    });
    Script { actions: actions.collect(), ..script.clone() }
}

fn with_each_car(script: &Script, vary: impl Fn(Car) -> Vec<Car>) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (position, action) in script.actions.iter().enumerate() {
        let Action::Add(car) = action else { continue };
        for other in vary(*car) {
            let mut varied = script.clone();
            varied.actions[position] = Action::Add(other);
            scripts.push(varied);
        }
    }
    scripts
}
