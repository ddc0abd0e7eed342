//! The ways in which a draw's choices can be made smaller, one at a time or several together.

use std::{cmp::Reverse, ops::Range};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::choices::{FIRST, LENGTH, Made, Record, below};

/// Of each kind of edit.
const MAX_LEAVES: usize = 50;
const MAX_REMOVALS: usize = 100;
/// Of a list.
const SHORT: usize = 6;
/// More choices than this are first lowered in as many groups.
const GROUPS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub enum Edit {
    /// Of every choice below one of these paths.
    Lower(Vec<Vec<u16>>, Lowering),
    Remove {
        list: Vec<u16>,
        parts: Vec<Range<usize>>,
        /// The choice that goes down by as many.
        length: Vec<u16>,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Lowering {
    ToZero,
    ByHalf,
    ByOne,
}

impl Lowering {
    fn of(self, value: i64) -> i64 {
        match self {
            Self::ToZero => 0,
            Self::ByHalf => value / 2,
            Self::ByOne => value - value.signum(),
        }
    }
}

impl Record {
    /// Smaller choices than these, the boldest first.
    pub fn variations(&self) -> impl Iterator<Item = Made> {
        self.edits().into_iter().map(|edit| edited(&self.made, [&edit]))
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        let mut leaves =
            self.made.iter().filter(|(_, value)| **value != 0).map(|(path, _)| path).collect_vec();
        let groups = leaves.chunks(leaves.len().div_ceil(GROUPS).max(1)).filter(|group| group.len() > 1);
        let groups = groups
            .map(|group| Edit::Lower(group.iter().copied().cloned().collect(), Lowering::ToZero))
            .collect_vec();
        leaves.sort_by_key(|path| path.len());
        let lists = self.lists.iter().map(|(path, _)| &path[..]).take(8).collect_vec();
        let each = leaves.iter().map(|path| &path[..]).take(MAX_LEAVES).collect_vec();
        let all = [&[&[][..]][..], &lists, &each].concat();
        // Up to `least`, a bolder edit has done the same.
        let lowered = |places: &[&[u16]], how, least| {
            let is_worth =
                |place: &&&[u16]| below(&self.made, place).any(|(_, value)| value.unsigned_abs() > least);
            places.iter().filter(is_worth).map(|place| Edit::Lower(vec![place.to_vec()], how)).collect_vec()
        };
        let removal = |list: &[u16], parts, length: &[u16]| Edit::Remove {
            list: list.into(),
            parts,
            length: length.into(),
        };
        // A long list comes down by halves and eighths, before any round is spent on one element.
        let long = self
            .lists
            .iter()
            .filter(|(_, length)| *length > SHORT)
            .sorted_by_key(|(list, _)| list.len())
            .take(2);
        let cuts = long.flat_map(|(list, length)| {
            let parts = [2, 8].into_iter().flat_map(move |count| {
                (0..count).map(move |nth| nth * length / count..(nth + 1) * length / count)
            });
            let parts =
                parts.filter(|part| !part.is_empty()).cartesian_product(self.lengths_of(list, &leaves));
            parts.map(|(part, own)| removal(list, vec![part], own))
        });
        let singles = self.lists.iter().flat_map(|(list, length)| {
            let each = (0..*length).cartesian_product(self.lengths_of(list, &leaves));
            each.map(|(index, own)| removal(list, std::iter::once(index..index + 1).collect(), own))
        });
        let pairs = self.lists.iter().filter(|_| self.has_sequences).flat_map(|(list, length)| {
            let both = (0..*length)
                .rev()
                .flat_map(|later| (later.saturating_sub(4)..later).map(move |earlier| [later, earlier]));
            let both = both.cartesian_product(self.lengths_of(list, &leaves).first().copied());
            both.map(|(both, own)| removal(list, both.map(|index| index..index + 1).into(), own))
        });
        let to_zero = |places| lowered(places, Lowering::ToZero, 0);
        let by_less = [lowered(&all, Lowering::ByHalf, 1), lowered(&all, Lowering::ByOne, 2)];
        itertools::chain!(
            to_zero(&all[..1]),
            cuts,
            to_zero(&lists),
            groups,
            singles.take(MAX_REMOVALS),
            to_zero(&each),
            by_less.into_iter().flatten(),
            pairs.take(MAX_REMOVALS)
        )
        .collect()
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
        // A list that chooses its own length may be as short as it can be.
        if below(&self.made, &own).next().is_none() {
            leaves.iter().copied().filter(is_loose).take(3).collect()
        } else {
            owned
        }
    }
}

/// Each edit is about `made` itself, and not about what the others leave.
pub fn edited<'e>(made: &Made, edits: impl IntoIterator<Item = &'e Edit>) -> Made {
    let (mut new, mut gone) = (made.clone(), Vec::new());
    for edit in edits {
        match edit {
            Edit::Lower(places, how) => {
                for (path, value) in places.iter().flat_map(|place| below(made, place)) {
                    new.get_mut(path).into_iter().for_each(|own| {
                        *own = std::cmp::min_by_key(*own, how.of(*value), |each| each.unsigned_abs())
                    });
                }
            }
            Edit::Remove { list, parts, length } => {
                gone.extend(parts.iter().cloned().flatten().map(|index| (list, index, length)));
            }
        }
    }
    // Inner lists come first, while their paths still hold.
    let lists = gone.into_iter().into_group_map_by(|(list, ..)| *list);
    for (list, own) in lists.into_iter().sorted_by_key(|(list, _)| Reverse(*list)) {
        let steps = own.iter().map(|(_, index, _)| (FIRST + index) as u16).sorted().dedup().collect_vec();
        new = without(new, list, &steps, own[0].2);
    }
    new
}

/// The later elements move up, and the length goes down. `gone` is in order.
fn without(made: Made, list: &[u16], gone: &[u16], length: &[u16]) -> Made {
    let moved = made.into_iter().filter_map(|(mut path, value)| {
        let value = if path == length { value - gone.len() as i64 } else { value };
        if let Some(step) = path.strip_prefix(list).and_then(<[u16]>::first) {
            path[list.len()] -= gone.binary_search(step).err()? as u16;
        }
        Some((path, value))
    });
    moved.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_that_are_made_together_each_mean_what_they_do_alone() {
        let list = |values: &[i64]| {
            let elements = (FIRST as u16..).zip(values).map(|(step, value)| (vec![7, step], *value));
            elements.chain([(vec![7, LENGTH as u16], values.len() as i64)]).collect::<Made>()
        };
        let remove =
            |part: Range<usize>| Edit::Remove { list: vec![7], parts: vec![part], length: vec![7, 0] };
        let last = |how| Edit::Lower(vec![vec![7, 5]], how);
        let edits = [remove(0..2), last(Lowering::ByHalf), remove(1..2), remove(3..4), last(Lowering::ByOne)];
        assert_eq!(edited(&list(&[10, 20, 30, 40, 50]), &edits), list(&[30, 25]));
    }
}
