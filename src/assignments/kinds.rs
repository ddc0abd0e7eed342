//! Kinds of input: what a rule names to say which scenarios are its own.

use std::{hash::Hash, ops::RangeInclusive};

use indexmap::IndexSet;
use itertools::Itertools;

/// After this many draws in a row that do not belong, there are taken to be no more.
pub const PATIENCE: usize = 1500;

/// A scenario in a game's own terms.
pub trait Situation {
    /// The one that is judged.
    fn function(&self) -> usize;

    /// How many there are after the judged call.
    fn cars(&self) -> usize;
}

pub struct Kind<S> {
    pub function: usize,
    pub name: &'static str,
    pub cars: RangeInclusive<usize>,
    description: &'static str,
    holds: fn(&S) -> bool,
}

pub const fn kind<S>(
    function: usize,
    name: &'static str,
    cars: RangeInclusive<usize>,
    description: &'static str,
    holds: fn(&S) -> bool,
) -> Kind<S> {
    Kind { function, name, cars, description, holds }
}

impl<S: Situation> Kind<S> {
    pub fn named<'a>(all: &'a [Self], name: &str) -> Option<&'a Self> {
        all.iter().find(|kind| kind.name == name)
    }

    pub fn fits(&self, situation: &S) -> bool {
        situation.function() == self.function
            && self.cars.contains(&situation.cars())
            && (self.holds)(situation)
    }
}

pub fn names<S>(all: &[Kind<S>], function: usize) -> Vec<&str> {
    all.iter().filter(|kind| kind.function == function).map(|kind| kind.name).collect()
}

pub fn admit<S: Situation>(all: &[Kind<S>], name: &str, situation: &S) -> Result<(), String> {
    let kind = Kind::named(all, name).ok_or_else(|| format!("unknown inputs `{name}`"))?;
    if kind.fits(situation) {
        return Ok(());
    }
    let fitting = all.iter().filter(|other| other.fits(situation)).map(|other| other.name).join(" or ");
    let advice = if fitting.is_empty() { fitting } else { format!("; it would fit {fitting}") };
    Err(format!(
        "this rule's inputs are `{name}` ({}), and this case is not one of them{advice}",
        kind.description
    ))
}

/// Up to `count` different draws. `draw` is told how many there are, and how many misses in a row.
pub fn distinct<T: Eq + Hash>(
    count: usize,
    patience: usize,
    mut draw: impl FnMut(usize, usize) -> Option<T>,
) -> IndexSet<T> {
    let (mut drawn, mut misses) = (IndexSet::new(), 0);
    while drawn.len() < count && misses < patience {
        misses = if draw(drawn.len(), misses).is_some_and(|new| drawn.insert(new)) { 0 } else { misses + 1 };
    }
    drawn
}
