//! Kinds of input: what a rule names to say which scenarios are its own.

use std::hash::Hash;

use indexmap::IndexSet;

/// After this many draws in a row that do not belong, there are taken to be no more.
pub const PATIENCE: usize = 1500;

/// `Played` is a scenario in an assignment's own terms.
pub struct Kind<Played> {
    pub function: usize,
    pub name: &'static str,
    pub description: &'static str,
    pub holds: fn(&Played) -> bool,
}

impl<Played> Kind<Played> {
    pub fn named<'a>(all: &'a [Self], name: &str) -> Option<&'a Self> {
        all.iter().find(|kind| kind.name == name)
    }
}

pub fn names<Played>(all: &[Kind<Played>], function: usize) -> Vec<&str> {
    all.iter().filter(|kind| kind.function == function).map(|kind| kind.name).collect()
}

pub fn admit<Played>(
    all: &[Kind<Played>],
    name: &str,
    function: usize,
    played: &Played,
) -> Result<(), String> {
    let fits = |kind: &&Kind<Played>| kind.function == function && (kind.holds)(played);
    let kind = Kind::named(all, name).ok_or_else(|| format!("unknown inputs `{name}`"))?;
    if fits(&kind) {
        Ok(())
    } else {
        Err(misfit(name, kind.description, all.iter().filter(fits).map(|other| other.name)))
    }
}

pub fn misfit<'a>(name: &str, description: &str, fitting: impl Iterator<Item = &'a str>) -> String {
    let fitting = fitting.collect::<Vec<_>>().join(" or ");
    let advice = if fitting.is_empty() { fitting } else { format!("; it would fit {fitting}") };
    format!("this rule's inputs are `{name}` ({description}), and this case is not one of them{advice}")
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
