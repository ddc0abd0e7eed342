//! Every random choice behind a scenario, by where it was made. Shrinking makes the choices smaller
//! and draws again, so a shrunk scenario keeps to its rule whatever depends on what.

use std::collections::BTreeMap;

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::notes::Notes;

pub type Made = BTreeMap<Vec<u16>, i64>;

/// Below a list's path: where its length is chosen, and where its elements start.
pub const LENGTH: usize = 0;
pub const FIRST: usize = 1;

pub enum Chooser<'a> {
    Random(&'a mut ChaCha8Rng),
    /// What was never chosen is 0.
    Again(&'a Made),
    /// What was never chosen is drawn.
    Mixed(&'a Made, &'a mut ChaCha8Rng),
}

/// What a draw has chosen.
#[derive(Clone, Default)]
pub struct Record {
    /// Each is a distance from the simplest value.
    pub made: Made,
    /// With their lengths.
    pub lists: Vec<(Vec<u16>, usize)>,
    /// Whether a list is of calls, of which one may undo the one before it.
    pub has_sequences: bool,
    /// Only a search takes them.
    pub notes: Option<Notes>,
}

pub struct Choices<'a> {
    chooser: Chooser<'a>,
    pub path: Vec<u16>,
    pub record: Record,
}

impl<'a> Choices<'a> {
    pub fn new(chooser: Chooser<'a>) -> Self {
        Self { chooser, path: Vec::new(), record: Record::default() }
    }

    /// What was chosen here before, if this draw follows another.
    pub fn earlier(&self) -> Option<i64> {
        match &self.chooser {
            Chooser::Again(made) | Chooser::Mixed(made, _) => made.get(&self.path).copied(),
            Chooser::Random(_) => None,
        }
    }

    pub fn keep(&mut self, distance: i64) {
        self.record.made.insert(self.path.clone(), distance);
    }

    /// Up to `count` numbers from 0 up, for a builder to bring into ranges of its own. Any others are 0. They are not kept.
    pub fn unbounded(&mut self, count: usize) -> Vec<i64> {
        let mut earlier = Vec::new();
        if let Chooser::Again(made) | Chooser::Mixed(made, _) = &self.chooser {
            for (path, value) in below(made, &self.path) {
                if let [step] = path[self.path.len()..]
                    && let Some(nth) = usize::from(step).checked_sub(FIRST).filter(|nth| *nth < count)
                {
                    earlier.resize(nth, None);
                    earlier.push(Some((*value).clamp(0, i32::MAX.into())));
                }
            }
        }
        let (Chooser::Random(random) | Chooser::Mixed(_, random)) = &mut self.chooser else {
            return earlier.into_iter().map(|value| value.unwrap_or(0)).collect();
        };
        earlier.resize(count, None);
        earlier
            .into_iter()
            .map(|value| value.unwrap_or_else(|| random.random_range(0..=i32::MAX).into()))
            .collect()
    }

    /// Faults live at the ends of a range and near 0, so `is_edgy` draws favour them.
    pub fn between(&mut self, least: i64, most: i64, is_edgy: bool) -> i64 {
        let simplest = 0.clamp(least, most);
        let value = match (self.earlier(), &mut self.chooser) {
            (None, Chooser::Random(random) | Chooser::Mixed(_, random)) => {
                let (any, near) =
                    (random.random_range(least..=most), simplest.saturating_add(random.random_range(-3..=3)));
                *[least, most, near, near, any, any, any, any, any, any]
                    .choose(random)
                    .filter(|_| is_edgy)
                    .unwrap_or(&any)
            }
            (earlier, _) => simplest.saturating_add(earlier.unwrap_or(0)),
        };
        let value = value.clamp(least, most);
        self.keep(value - simplest);
        value
    }

    /// A size that the rule sets, and that shrinks like any choice.
    pub fn given(&mut self, size: i64) -> i64 {
        let value = match self.chooser {
            Chooser::Again(_) => self.earlier().unwrap_or(0) + 1,
            _ => size,
        };
        self.keep(value - 1);
        value
    }
}

pub fn below<'m>(made: &'m Made, place: &'m [u16]) -> impl Iterator<Item = (&'m Vec<u16>, &'m i64)> {
    made.range(place.to_vec()..).take_while(move |(path, _)| path.starts_with(place))
}

pub fn bulk(made: &Made) -> (usize, u128) {
    (made.len(), made.values().map(|value| u128::from(value.unsigned_abs())).sum())
}
