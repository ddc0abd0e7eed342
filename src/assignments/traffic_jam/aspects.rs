//! The aspects of a result that a rule can compare, as checks.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT,
    encoding::{EXIT, SPACE, WALL, from_bytes, is_car, to_bytes},
    inputs::is_clear_of_exit,
    reference::{OUTPUTS, ROAD},
    script::{Judged, Played},
};
use crate::model::{Check, Plan, Tolerance, Type, Value};

/// `float` arithmetic is this good.
const PRECISE: f64 = 1e-4;
/// Forgives a dropped or rounded fraction, and nothing more.
const ROUGH: f64 = 0.999_9;

pub fn of(function: usize) -> &'static [&'static str] {
    match function {
        INITIALISE => &["road", "walls", "inside", "exit"],
        PRINT => &["text", "spacing", "road"],
        PERCENT => &["value", "rough-value", "road"],
        ADD => &["road", "cells"],
        FIND => &["position", "road"],
        MOVE => &["road", "value", "value-clear-of-exit"],
        _ => &[],
    }
}

/// `after` is the road that the call should leave, in the student's encoding.
/// On a road that has been `printed`, a cell may also hold what `PrintRoad` would turn into the right value.
pub fn checks(
    aspect: &str,
    game: &Played,
    plan: &Plan,
    after: &[i32],
    printed: Option<&BTreeMap<i32, i32>>,
) -> Vec<Check> {
    let road = |tolerance: Option<Tolerance>| vec![plan.must_leave(ROAD, &to_bytes(after), tolerance)];
    let percent = |within| {
        vec![Check::Returns { of: Type::Double, value: Value::Float(game.after.percent_used()), within }]
    };
    match (aspect, game.judged) {
        ("walls", _) => road(Some(Arc::new(|expected, actual| but_for_one_exit(expected, actual, WALL)))),
        ("inside", _) => road(Some(Arc::new(|expected, actual| but_for_one_exit(expected, actual, SPACE)))),
        ("exit", _) => road(Some(Arc::new(|expected, actual| {
            pairs(expected, actual).all(|(e, a)| (e == EXIT) == (a == EXIT))
        }))),
        ("cells", _) => road(Some(Arc::new(covers_the_same_cells))),
        ("text", _) => {
            vec![Check::Prints(game.after.draw().iter().flat_map(|row| row.bytes().chain(*b"\n")).collect())]
        }
        ("spacing", _) => vec![Check::PrintsNoExtraBlanks],
        ("value-clear-of-exit", _) if !is_clear_of_exit(game) => Vec::new(),
        ("value" | "value-clear-of-exit", Judged::Move(.., slide)) => {
            vec![Check::Returns { of: Type::Int, value: Value::Int(slide.wins.into()), within: 0.0 }]
        }
        ("value", _) => percent(PRECISE),
        ("rough-value", _) => percent(ROUGH),
        ("position", Judged::Find(_, car)) => {
            let holds = |(buffer, value)| plan.must_leave(buffer, &to_bytes(&[value]), None);
            OUTPUTS.into_iter().zip([car.row, car.col, car.end().0, car.end().1]).map(holds).collect()
        }
        _ => road(printed.cloned().map(|printed| -> Tolerance {
            Arc::new(move |expected, actual| {
                pairs(expected, actual).all(|(e, a)| e == a || printed.get(&a) == Some(&e))
            })
        })),
    }
}

fn pairs(expected: &[u8], actual: &[u8]) -> impl Iterator<Item = (i32, i32)> + use<> {
    from_bytes(expected).into_iter().zip(from_bytes(actual))
}

/// Every cell that should hold `value` does, unless a misplaced exit has taken one of them.
fn but_for_one_exit(expected: &[u8], actual: &[u8], value: i32) -> bool {
    let wrong: Vec<_> =
        pairs(expected, actual).filter(|(e, a)| *e == value && a != e).map(|(_, a)| a).collect();
    matches!(wrong[..], [] | [EXIT])
}

/// The cars cover the right cells, whatever letters they have.
fn covers_the_same_cells(expected: &[u8], actual: &[u8]) -> bool {
    pairs(expected, actual).all(|(e, a)| e == a || is_car(e) && is_car(a))
}
