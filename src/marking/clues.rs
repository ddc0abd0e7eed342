//! Runs a failure again in other surroundings, to learn whether it comes from memory that the call
//! has no business reading.

use anyhow::Result;

use super::shrink::{Example, Shrinker};
use crate::{
    model::{Address, Observation},
    worker::protocol::{Conditions, Surroundings},
};

#[derive(Default)]
pub struct Clues {
    /// Where it reads beside a buffer.
    pub reads_outside: Option<Address>,
    /// Whether what it does changes with what lies there.
    pub depends_on_surroundings: bool,
    /// Whether it changes with what unset memory holds.
    pub depends_on_junk: bool,
}

pub fn of(shrinker: &mut Shrinker, example: &Example) -> Result<Clues> {
    let Example { trial, seen, conditions, .. } = example;
    let mut clues = Clues { reads_outside: seen.read_outside, ..Clues::default() };
    if seen.stop.is_some() {
        return Ok(clues);
    }
    let own = conditions.surroundings;
    let other = |of: fn(&Surroundings) -> u8| {
        (0..3).map(Surroundings::nth).map(move |each| of(&each)).filter(move |byte| *byte != of(&own))
    };
    // A read is noticed only on the side that faults, and only once.
    let sides = [Surroundings { guard_end: !own.guard_end, ..own }];
    let fills = other(|each| each.fill).map(|fill| Surroundings { fill, ..own });
    let junk = other(|each| each.junk).map(|junk| Surroundings { junk, ..own });
    let variations: Vec<_> = sides.into_iter().chain(fills).chain(junk).collect();
    let batch: Vec<_> = variations
        .iter()
        .map(|each| (trial, Conditions { surroundings: *each, hurried: true, ..*conditions }))
        .collect();
    for (again, surroundings) in shrinker.run(&batch)?.into_iter().zip(variations) {
        clues.reads_outside = clues.reads_outside.or(again.read_outside);
        let differs = !again.is_unfinished() && !is_same(example, &again, surroundings.junk);
        clues.depends_on_surroundings |= differs && surroundings.fill != own.fill;
        clues.depends_on_junk |= differs && surroundings.junk != own.junk;
    }
    Ok(clues)
}

/// Junk that was handed in and merely left alone makes no difference.
fn is_same(Example { trial, seen, conditions, .. }: &Example, again: &Observation, junk: u8) -> bool {
    let left_alone = (conditions.surroundings.junk, junk);
    let is_alike = |one: &[u8], other: &[u8]| {
        one.len() == other.len()
            && one.iter().zip(other).all(|(one, other)| one == other || (*one, *other) == left_alone)
    };
    let buffer_is_alike = |buffer| {
        let (one, other) = (seen.after(&trial.plan, buffer), again.after(&trial.plan, buffer));
        if trial.plan.unset.iter().any(|unset| unset.buffer == buffer) {
            is_alike(&one, &other)
        } else {
            one == other
        }
    };
    // A struct's padding, and the end of a string in it, are junk in a right answer too.
    let is_struct = seen.returned.len() > size_of::<u64>();
    again.stop.is_none()
        && seen.output == again.output
        && (seen.returned == again.returned || is_struct && is_alike(&seen.returned, &again.returned))
        && (0..trial.plan.buffers.len()).all(buffer_is_alike)
}
