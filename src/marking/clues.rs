//! Runs a failure again in other padding, to learn whether it comes from memory that the call
//! has no business reading.

use anyhow::Result;

use super::shrink::{Example, Shrinker};
use crate::{
    domain::{Address, Observation},
    worker::protocol::{Padding, RunOptions},
};

#[derive(Default)]
pub struct Clues {
    /// Where it reads beside a buffer.
    pub reads_outside: Option<Address>,
    /// Whether what it does changes with what lies there.
    pub depends_on_padding: bool,
    /// Whether it changes with what unset memory holds.
    pub depends_on_junk: bool,
}

pub fn of(shrinker: &mut Shrinker, example: &Example) -> Result<Clues> {
    let Example { trial, seen, options, .. } = example;
    let mut clues = Clues { reads_outside: seen.read_outside, ..Clues::default() };
    if seen.stop.is_some() {
        return Ok(clues);
    }
    let own = options.padding;
    let other = |of: fn(&Padding) -> u8| {
        (0..3).map(Padding::nth).map(move |each| of(&each)).filter(move |byte| *byte != of(&own))
    };
    // A read is noticed only on the side that faults, and only once.
    let sides = [Padding { guard_end: !own.guard_end, ..own }];
    let fills = other(|each| each.fill).map(|fill| Padding { fill, ..own });
    let junk = other(|each| each.junk).map(|junk| Padding { junk, ..own });
    let variations: Vec<_> = sides.into_iter().chain(fills).chain(junk).collect();
    let batch: Vec<_> = variations
        .iter()
        .map(|each| (trial, RunOptions { padding: *each, hurried: true, ..*options }))
        .collect();
    for (again, padding) in shrinker.run(&batch)?.into_iter().zip(variations) {
        clues.reads_outside = clues.reads_outside.or(again.read_outside);
        let differs = !again.is_unfinished() && !is_same(example, &again, padding.junk);
        clues.depends_on_padding |= differs && padding.fill != own.fill;
        clues.depends_on_junk |= differs && padding.junk != own.junk;
    }
    Ok(clues)
}

/// Junk that was handed in and merely left alone makes no difference.
fn is_same(Example { trial, seen, options, .. }: &Example, again: &Observation, junk: u8) -> bool {
    let left_alone = (options.padding.junk, junk);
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
        && (&seen.output, seen.exited, &seen.effects) == (&again.output, again.exited, &again.effects)
        && (seen.returned == again.returned || is_struct && is_alike(&seen.returned, &again.returned))
        && (0..trial.plan.buffers.len()).all(buffer_is_alike)
}
