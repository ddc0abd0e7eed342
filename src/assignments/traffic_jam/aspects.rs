//! The aspects of a result that a rule can compare, as checks.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    ADD, FIND, INITIALISE, MOVE, PERCENT, PRINT,
    driver::{OUTPUT_NAMES, OUTPUTS, ROAD, road_type},
    encoding::{EXIT, SPACE, WALL, from_bytes, is_car, to_bytes},
    inputs::is_clear_of_exit,
    script::{Judged, Played},
};
use crate::domain::{Care, Check, Closeness, Comparison, Plan, Text, Type};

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
    let road = |closeness| {
        vec![Check::leaves(
            plan,
            ROAD,
            &to_bytes(after),
            Comparison::new("road", road_type(&game.script), closeness).into(),
        )]
    };
    let road_where = |accepts: fn(&[u8], &[u8]) -> bool| road(Closeness::Accepting(Arc::new(accepts)));
    let returns = |of, bytes: &[u8], closeness| {
        vec![Check::Returns(bytes.into(), Comparison::of_result(of, closeness).into())]
    };
    let percent =
        |most| returns(Type::Double, &game.after.percent_used().to_ne_bytes(), Closeness::Within(most));
    let prints =
        |care| vec![Check::Prints(Text::new((game.after.draw().join("\n") + "\n").into(), care).into())];
    match (aspect, game.judged) {
        ("walls", _) => road_where(|expected, actual| but_for_one_exit(expected, actual, WALL)),
        ("inside", _) => road_where(|expected, actual| but_for_one_exit(expected, actual, SPACE)),
        ("exit", _) => {
            road_where(|expected, actual| pairs(expected, actual).all(|(e, a)| (e == EXIT) == (a == EXIT)))
        }
        ("cells", _) => road_where(covers_the_same_cells),
        ("text", _) => prints(Care::Rows),
        ("spacing", _) => prints(Care::RowEdges),
        ("value-clear-of-exit", _) if !is_clear_of_exit(game) => Vec::new(),
        ("value" | "value-clear-of-exit", Judged::Move(.., slide)) => {
            returns(Type::Int, &to_bytes(&[slide.wins.into()]), Closeness::Exact)
        }
        ("value", _) => percent(PRECISE),
        ("rough-value", _) => percent(ROUGH),
        ("position", Judged::Find(_, car)) => {
            let leaves = |((output, name), value)| {
                Check::leaves(
                    plan,
                    output,
                    &to_bytes(&[value]),
                    Comparison::new(name, Type::Int, Closeness::Exact).into(),
                )
            };
            OUTPUTS
                .into_iter()
                .zip(OUTPUT_NAMES)
                .zip([car.row, car.col, car.end().0, car.end().1])
                .map(leaves)
                .collect()
        }
        _ => road(printed.cloned().map_or(Closeness::Exact, |printed| {
            Closeness::Accepting(Arc::new(move |expected, actual| {
                pairs(expected, actual).all(|(e, a)| e == a || printed.get(&a) == Some(&e))
            }))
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
