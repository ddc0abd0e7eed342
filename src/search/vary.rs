//! Makes a new input from an earlier one, in the ways that tend to reach a rare branch.

use itertools::Itertools;
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use crate::assignments::custom::{Candidate, Dictionary, FIRST, LENGTH, Leaf, LeafKind, Made, SET, TICKS};

const BRACKETS: [&[u8; 2]; 5] = [b"()", b"[]", b"{}", b"<>", b"\"\""];
const MAX_LENGTH: usize = 40;
const MAX_NUMBER: i64 = 1_000_000_000;
const SMALL: i64 = 15;

type Path = Vec<u16>;

struct Varier<'a> {
    parent: &'a Candidate,
    dictionary: &'a Dictionary,
    random: &'a mut ChaCha8Rng,
    made: Made,
}

/// A list of plain values, such as a string.
struct Row<'a> {
    path: &'a Path,
    /// From an element's path to its leaf's.
    tail: Path,
    kind: LeafKind,
    values: Vec<i64>,
}

pub fn vary(parent: &Candidate, dictionary: &Dictionary, random: &mut ChaCha8Rng) -> Made {
    let changes = *[1, 1, 1, 2, 2, 3].choose(random).unwrap_or(&1);
    let mut varier = Varier { parent, dictionary, random, made: parent.record.made.clone() };
    for _change in 0..changes {
        let done = match varier.random.random_range(0..13) {
            0..=4 => varier.change_a_leaf(),
            5 => varier.draw_from_a_few(),
            6..=8 => varier.rearrange_a_row(),
            9 => varier.copy_an_element(),
            10 => varier.mirror_a_grid().or_else(|| varier.swap_two_leaves()),
            _ => None,
        };
        done.or_else(|| varier.draw_a_part_again());
    }
    varier.made
}

impl<'a> Varier<'a> {
    fn leaves(&self) -> impl Iterator<Item = (&'a Path, &'a Leaf)> + Clone + use<'a> {
        self.parent.notes.leaves.iter()
    }

    fn set(&mut self, path: &[u16], kind: LeafKind, value: i64) {
        let value =
            if kind == LeafKind::Letter { value.clamp(1, 126) } else { value.clamp(-MAX_NUMBER, MAX_NUMBER) };
        self.made.insert([path, &[SET]].concat(), value - kind.origin());
    }

    /// Whatever is not chosen is drawn.
    fn draw_a_part_again(&mut self) -> Option<()> {
        let path = self.made.keys().choose(self.random)?;
        let part =
            path[..path.len().saturating_sub(self.random.random_range(0..4)).max(2).min(path.len())].to_vec();
        self.made.retain(|other, _| !other.starts_with(&part));
        Some(())
    }

    fn named(&mut self, kind: LeafKind) -> Option<i64> {
        let Dictionary { numbers, letters, neighbours, .. } = self.dictionary;
        let beside = *[-1, 0, 0, 1].choose(self.random)?;
        Some(match kind {
            LeafKind::Letter => {
                (*letters.iter().chain(letters).chain(neighbours).choose(self.random)?).into()
            }
            LeafKind::Whole => {
                *numbers.choose(self.random)? as i64 * [1, 1, 1, 2, 5].choose(self.random)? + beside
            }
            LeafKind::Real => (numbers.choose(self.random)? * TICKS) as i64 + 10 * beside,
        })
    }

    fn another(&mut self, kind: LeafKind) -> Option<i64> {
        self.leaves().filter(|(_, leaf)| leaf.kind == kind).choose(self.random).map(|(_, leaf)| leaf.value)
    }

    fn change_a_leaf(&mut self) -> Option<()> {
        // A lone number beside a long array matters as much as all of the array.
        let depth = self.leaves().map(|(path, _)| path.len()).unique().choose(self.random)?;
        let (path, &Leaf { kind, value, .. }) =
            self.leaves().filter(|(path, _)| path.len() == depth).choose(self.random)?;
        let (sign, unit) = (*[-1, 1].choose(self.random)?, if kind == LeafKind::Real { 10 } else { 1 });
        let new = match (self.random.random_range(0..12), kind) {
            (0..=2, _) => self.named(kind)?,
            (3 | 4, _) => self.another(kind)?,
            (5, _) => self.another(kind)? + sign * unit,
            (6 | 7, _) => value + sign * unit,
            (8 | 9, LeafKind::Letter) => value ^ i64::from(b'a' ^ b'A'),
            (_, LeafKind::Letter) => return None,
            (8, _) => self.another(kind)? + sign * self.another(kind)?,
            (9, _) => {
                *[0, -1, -value, 2 * value, value / 2, 10 * value, 100 * value + 1].choose(self.random)?
            }
            _ => {
                value + sign * unit * (1 << self.random.random_range(0..=(value / unit).abs().max(8).ilog2()))
            }
        };
        let is_length = self
            .parent
            .record
            .lists
            .iter()
            .any(|(list, _)| path.strip_suffix(&[LENGTH as u16]) == Some(list));
        (!is_length || new <= value.max(MAX_LENGTH as i64) + 1).then(|| self.set(path, kind, new))
    }

    /// Ties, runs and related numbers come often when there is little to choose from.
    fn draw_from_a_few(&mut self) -> Option<()> {
        let (path, &Leaf { kind, .. }) = self.leaves().choose(self.random)?;
        let few = match self.random.random_range(0..4) {
            0 if kind == LeafKind::Whole => (1..=SMALL).collect(),
            count => (0..count.max(1)).filter_map(|_| self.another(kind)).collect_vec(),
        };
        for (path, _) in self.leaves().filter(|(other, leaf)| other.len() == path.len() && leaf.kind == kind)
        {
            let value = *few.choose(self.random)?;
            self.set(path, kind, value);
        }
        Some(())
    }

    /// What is rare with one argument is often rare with another.
    fn swap_two_leaves(&mut self) -> Option<()> {
        let (path, one) = self.leaves().choose(self.random)?;
        let others = self
            .leaves()
            .filter(|(own, leaf)| leaf.kind == one.kind && own.len() == path.len() && *own != path);
        let (other_path, other) = others.choose(self.random)?;
        self.set(path, one.kind, other.value);
        self.set(other_path, one.kind, one.value);
        Some(())
    }

    /// In its diagonal, if it is square. Only now and then.
    fn mirror_a_grid(&mut self) -> Option<()> {
        let rows = self.rows();
        let first = rows.choose(self.random).filter(|row| row.path.len() > 2 && self.random.random())?;
        // A row's path ends in its index and the number of its try.
        let grid = rows.iter().filter(|row| {
            row.path.len() == first.path.len() && row.path.starts_with(&first.path[..first.path.len() - 2])
        });
        let grid = Some(grid.collect_vec())
            .filter(|grid| grid.len() > 1 && grid.iter().all(|row| row.values.len() == grid.len()))?;
        for (nth, Row { path, tail, kind, .. }) in grid.iter().enumerate() {
            for (at, row) in grid.iter().enumerate().take(nth) {
                self.set(&[path, &[(FIRST + at) as u16][..], tail].concat(), *kind, row.values[nth]);
            }
        }
        Some(())
    }

    /// So that two structs, rows or calls are the same.
    fn copy_an_element(&mut self) -> Option<()> {
        let (list, length) =
            self.parent.record.lists.iter().filter(|(_, length)| *length > 1).choose(self.random)?;
        let [from, to] =
            [(); 2].map(|()| [list, &[(FIRST + self.random.random_range(0..*length)) as u16][..]].concat());
        self.made.retain(|path, _| !path.starts_with(&to));
        let copied = self
            .parent
            .record
            .made
            .iter()
            .filter_map(|(path, value)| Some(([&to, path.strip_prefix(&from[..])?].concat(), *value)));
        self.made.extend(copied);
        Some(())
    }

    fn rows(&self) -> Vec<Row<'a>> {
        let row = |(path, length): &'a (Path, usize)| {
            let own =
                self.parent.notes.leaves.range(path.clone()..).take_while(|(leaf, _)| leaf.starts_with(path));
            let elements = own
                .filter(|(leaf, _)| leaf.get(path.len()).is_some_and(|step| usize::from(*step) >= FIRST))
                .collect_vec();
            let (first, Leaf { kind, .. }) = elements.first().filter(|_| elements.len() == *length)?;
            let values = elements.iter().map(|(_, leaf)| leaf.value).collect();
            Some(Row { path, tail: first[path.len() + 1..].into(), kind: *kind, values })
        };
        self.parent.record.lists.iter().filter_map(row).collect()
    }

    fn rearrange_a_row(&mut self) -> Option<()> {
        let rows = self.rows();
        let Row { path, tail, kind, values } = rows.choose(self.random)?;
        let other = rows.iter().filter(|row| row.kind == *kind).choose(self.random)?.values.clone();
        let (mut values, length) = (values.clone(), values.len());
        let mut ends = [(); 2].map(|()| self.random.random_range(0..=length));
        ends.sort_unstable();
        let [start, end] = ends;
        match self.random.random_range(0..12) {
            0 => (0..length / 2).for_each(|at| values[length - 1 - at] = values[at]),
            1 => values.sort_unstable(),
            2 => values.sort_unstable_by(|one, other| other.cmp(one)),
            3 => values = other,
            4 => {
                values = other;
                values.shuffle(self.random);
            }
            5 => values = other[start.min(other.len())..end.min(other.len())].into(),
            6 => drop(values.splice(start..start, other)),
            7 => drop(values.drain(start..end.min(start + 2))),
            8 => values.insert(start, self.named(*kind).or(values.get(start).copied())?),
            _ if *kind != LeafKind::Letter => {
                let step = self.random.random_range(-1..=1);
                (start + 1..end).for_each(|at| values[at] = values[at - 1] + step);
            }
            9 | 10 if !self.dictionary.words.is_empty() => {
                let word = self.near_miss()?;
                drop(values.splice(if self.random.random() { 0..length } else { start..start }, word));
            }
            _ => values = self.balanced(if start % 2 == 0 { &[] } else { &values })?,
        }
        let own_length = [path, &[LENGTH as u16][..]].concat();
        if self.parent.notes.leaves.contains_key(&own_length) {
            values.truncate(length.max(MAX_LENGTH));
            self.set(&own_length, LeafKind::Whole, values.len() as i64);
        }
        for (at, value) in values.into_iter().enumerate() {
            self.set(&[path, &[(FIRST + at) as u16][..], tail].concat(), *kind, value);
        }
        Some(())
    }

    /// One of the model's words, perhaps with a slip.
    fn near_miss(&mut self) -> Option<Vec<i64>> {
        let mut word = self.dictionary.words.choose(self.random)?.bytes().map(i64::from).collect_vec();
        let at = self.random.random_range(0..word.len());
        match self.random.random_range(0..6) {
            0 => drop(word.pop()),
            1 => word.push(word[at]),
            2 => word[at] ^= i64::from(b'a' ^ b'A'),
            _ => {}
        }
        Some(word)
    }

    /// With some more pairs of the brackets that the model names, each round a part that is balanced if the whole was.
    fn balanced(&mut self, start: &[i64]) -> Option<Vec<i64>> {
        let pairs = BRACKETS
            .iter()
            .filter(|pair| pair.iter().all(|one| self.dictionary.letters.contains(one)))
            .collect_vec();
        let mut values = start.to_vec();
        for _pair in 0..self.random.random_range(1..=3) {
            let ([open, close], at) =
                (pairs.choose(self.random)?.map(i64::from), self.random.random_range(0..=values.len()));
            let [start, end] = if self.random.random() { [at; 2] } else { [0, values.len()] };
            values.insert(end, close);
            values.insert(start, open);
        }
        Some(values)
    }
}
