//! Finds the submissions that are most alike. It is evidence for a person, and changes no mark.
//!
//! A *run* is a few tokens in a row, with the student's own names, braces and layout taken out. Two files
//! are alike by the runs that they share, and a run counts for more the fewer files have it.

mod runs;

use std::{cmp::Reverse, collections::HashSet, ops::Range};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::runs::{Run, runs};

/// So few files are not most of a class, however small that is.
const FEW: usize = 5;
/// A file's rivals are found through so many of its rarest runs, and so many other files of each. That keeps the work linear.
const RAREST: usize = 96;
const NEIGHBOURS: usize = 16;
const RIVALS: usize = 12;
/// Of each file's rivals.
const LISTED: usize = 3;
/// Is added to each file's weight, so that two files with next to nothing in them are not called alike.
const LEAST_WEIGHT: f32 = 30.0;

pub struct Class {
    /// Each file's runs that count, in order, by their place in `holders`.
    files: Vec<Vec<u32>>,
    /// For each run, its hash and the files that have it.
    holders: Vec<(Run, Vec<u32>)>,
    weights: Vec<f32>,
}

/// Two files by their positions, with a score from 0 to 100.
pub struct Pair {
    pub files: [usize; 2],
    pub score: f32,
}

/// Some bytes of one file, and where the same code starts in the other.
pub type Match = (Range<usize>, usize);

impl Class {
    /// `given` is what every student started from.
    pub fn new(texts: &[&str], given: &[&str]) -> Self {
        let given: HashSet<_> = given.iter().flat_map(|text| runs(text)).map(|(run, _)| run).collect();
        let own =
            |(file, text): (usize, &&str)| runs(text).into_iter().map(move |(run, _)| (run, file as u32));
        let mut all: Vec<_> = texts.par_iter().enumerate().flat_map_iter(own).collect();
        all.par_sort_unstable();
        all.dedup();
        let (mut files, mut holders, mut weights) = (vec![Vec::new(); texts.len()], Vec::new(), Vec::new());
        for having in all.chunk_by(|one, next| one.0 == next.0) {
            if !given.contains(&having[0].0) && having.len() <= FEW.max(texts.len() / 2) {
                having.iter().for_each(|(_, file)| files[*file as usize].push(holders.len() as u32));
                holders.push((having[0].0, having.iter().map(|(_, file)| *file).collect()));
                // A run of one file alone weighs what one of two does, as each shows as much of its author.
                weights.push((1.0 + texts.len() as f32 / having.len().max(2) as f32).ln());
            }
        }
        Self { files, holders, weights }
    }

    /// Most alike first. Each has one of the first `current` files, which comes first in it. The rest are from earlier years.
    pub fn pairs(&self, current: usize) -> Vec<Pair> {
        let totals: Vec<f32> =
            self.files.iter().map(|own| own.iter().map(|run| self.weights[*run as usize]).sum()).collect();
        let best_of = |file: usize| {
            let pair = |other: usize| {
                let shared = self.files[file]
                    .iter()
                    .merge_join_by(&self.files[other], Ord::cmp)
                    .filter_map(|run| run.both());
                let weight: f32 = shared.map(|(run, _)| self.weights[*run as usize]).sum();
                let score =
                    100.0 * weight / ((totals[file] + LEAST_WEIGHT) * (totals[other] + LEAST_WEIGHT)).sqrt();
                Pair { files: [file.min(other), file.max(other)], score: (score * 10.0).round() / 10.0 }
            };
            self.rivals(file).map(pair).sorted_by(Pair::order).take(LISTED)
        };
        let mut pairs: Vec<_> =
            (0..current).into_par_iter().flat_map_iter(best_of).filter(|pair| pair.score > 0.0).collect();
        pairs.sort_by(Pair::order);
        pairs.dedup_by_key(|pair| pair.files);
        pairs
    }

    fn rivals(&self, file: usize) -> impl Iterator<Item = usize> {
        let shared =
            self.files[file].iter().map(|run| *run as usize).filter(|run| self.holders[*run].1.len() > 1);
        let mut votes = FxHashMap::<u32, u32>::default();
        for run in shared.k_smallest_by_key(RAREST, |run| (self.holders[*run].1.len(), *run)) {
            let having = &self.holders[run].1;
            let after = having.partition_point(|other| *other as usize <= file);
            for other in having[after..].iter().chain(&having[..after - 1]).take(NEIGHBOURS) {
                *votes.entry(*other).or_default() += (100.0 * self.weights[run]) as u32;
            }
        }
        votes
            .into_iter()
            .k_smallest_by_key(RIVALS, |(other, votes)| (Reverse(*votes), *other))
            .map(|(other, _)| other as usize)
    }

    /// The parts of `text` that count and that `other` has too, in order.
    pub fn matches(&self, text: &str, other: &str) -> Vec<Match> {
        let theirs: FxHashMap<_, _> =
            runs(other).into_iter().rev().map(|(run, bytes)| (run, bytes.start)).collect();
        let counts = |run: &Run| self.holders.binary_search_by_key(run, |(own, _)| *own).is_ok();
        let shared = runs(text)
            .into_iter()
            .filter(|(run, _)| counts(run))
            .filter_map(|(run, bytes)| Some((bytes, *theirs.get(&run)?)));
        let joined = |one: Match, next: Match| {
            if next.0.start <= one.0.end {
                Ok((one.0.start..one.0.end.max(next.0.end), one.1))
            } else {
                Err((one, next))
            }
        };
        shared.sorted_by_key(|(bytes, _)| (bytes.start, Reverse(bytes.end))).coalesce(joined).collect()
    }
}

impl Pair {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.score.total_cmp(&self.score).then(self.files.cmp(&other.files))
    }
}
