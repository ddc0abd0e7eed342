//! Every random choice behind a scenario, by where it was made. Shrinking makes the choices smaller
//! and draws again, so a shrunk scenario keeps to its rule whatever depends on what.

use std::{collections::BTreeMap, ops::Range};

use itertools::Itertools;

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::notes::Notes;

pub type Made = BTreeMap<Vec<u16>, i64>;

/// Below a list's path: where its length is chosen, and where its elements start.
pub const LENGTH: usize = 0;
pub const FIRST: usize = 1;
const MAX_VARIATIONS: usize = 250;
/// Of a list.
const SHORT: usize = 6;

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

    /// A number from 0 up, for a builder to bring into a range of its own. It is not kept.
    pub fn unbounded(&mut self) -> i64 {
        match (self.earlier(), &mut self.chooser) {
            (None, Chooser::Random(random) | Chooser::Mixed(_, random)) => {
                random.random_range(0..=i32::MAX).into()
            }
            (earlier, _) => earlier.unwrap_or(0).clamp(0, i32::MAX.into()),
        }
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

impl Record {
    /// Smaller choices than these, the boldest first.
    pub fn variations(&self) -> Vec<Made> {
        let made = &self.made;
        let changed = |prefix: &[u16], change: fn(i64) -> i64| {
            made.iter()
                .map(|(path, value)| {
                    (path.clone(), if path.starts_with(prefix) { change(*value) } else { *value })
                })
                .collect()
        };
        let mut leaves: Vec<_> =
            made.iter().filter(|(_, value)| **value != 0).map(|(path, _)| path).collect();
        leaves.sort_by_key(|path| path.len());
        let wholes = || [&[][..]].into_iter().chain(self.lists.iter().map(|(path, _)| &path[..]).take(8));
        let places = || wholes().chain(leaves.iter().map(|path| &path[..]).take(MAX_VARIATIONS / 5));
        let mut variations: Vec<Made> = places().map(|place| changed(place, |_| 0)).collect();
        // A long list comes down by halves and quarters, before any round is spent on one element.
        let long = self
            .lists
            .iter()
            .filter(|(_, length)| *length > SHORT)
            .sorted_by_key(|(list, _)| list.len())
            .take(2);
        let cuts = long.flat_map(|(list, length)| {
            let parts = [2, 4, 8].into_iter().flat_map(move |count| {
                (0..count).map(move |nth| nth * length / count..(nth + 1) * length / count)
            });
            let parts =
                parts.filter(|part| !part.is_empty()).cartesian_product(self.lengths_of(list, &leaves));
            parts.map(|(part, own)| without(made, list, part, own))
        });
        variations.splice(1..1, cuts);
        let removals = self.lists.iter().flat_map(|(list, length)| {
            let lengths = self.lengths_of(list, &leaves);
            (0..*length).flat_map(move |index| {
                lengths.clone().into_iter().map(move |length| without(made, list, index..index + 1, length))
            })
        });
        let pairs = self.lists.iter().filter(|_| self.has_sequences).flat_map(|(list, length)| {
            let own = self.lengths_of(list, &leaves).first().copied().cloned().unwrap_or_default();
            let both = (0..*length)
                .rev()
                .flat_map(|later| (later.saturating_sub(4)..later).map(move |earlier| [later, earlier]));
            both.map(move |[later, earlier]| {
                without(&without(made, list, later..later + 1, &own), list, earlier..earlier + 1, &own)
            })
        });
        variations.extend(removals.take(2 * MAX_VARIATIONS / 5).chain(pairs.take(2 * MAX_VARIATIONS / 5)));
        variations.extend(places().map(|place| changed(place, |value| value / 2)));
        variations.extend(places().map(|place| changed(place, |value| value - value.signum())));
        variations.retain(|other| other != made);
        variations
    }

    /// The choices that may be a list's length: its own, or else any that is in no other list.
    fn lengths_of<'p>(&self, list: &[u16], leaves: &[&'p Vec<u16>]) -> Vec<&'p Vec<u16>> {
        let own = [list, &[LENGTH as u16]].concat();
        let is_loose = |path: &&Vec<u16>| {
            !self
                .lists
                .iter()
                .any(|(other, _)| path.starts_with(other) && (other == list || !list.starts_with(other)))
        };
        let owned: Vec<_> = leaves.iter().copied().filter(|path| path.starts_with(&own)).collect();
        if owned.is_empty() { leaves.iter().copied().filter(is_loose).take(3).collect() } else { owned }
    }
}

/// The later elements move up, and the length goes down.
fn without(made: &Made, list: &[u16], elements: Range<usize>, length: &[u16]) -> Made {
    let gone = (FIRST + elements.start) as u16..(FIRST + elements.end) as u16;
    let moved = made.iter().filter_map(|(path, value)| {
        let (mut path, value) =
            (path.clone(), if path == length { value - elements.len() as i64 } else { *value });
        match path.strip_prefix(list).and_then(<[u16]>::first) {
            Some(step) if gone.contains(step) => return None,
            Some(step) if *step >= gone.end => path[list.len()] -= elements.len() as u16,
            _ => {}
        }
        Some((path, value))
    });
    moved.collect()
}

pub fn bulk(made: &Made) -> (usize, u128) {
    (made.len(), made.values().map(|value| u128::from(value.unsigned_abs())).sum())
}
