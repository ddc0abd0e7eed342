//! Looks for inputs that make the model do something new.
//!
//! What is tried depends only on the model and its recipes, and never on which mutants are left. So an
//! audit of a fresh draft tries just what `new` did.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    mutants::{Covered, Mutants, Witness},
    vary::vary,
};
use crate::{
    assignments::custom::{
        Candidate, Custom, Dictionary, Family, LENGTH, Leaf, LeafKind, SET, Sketch, Sound, TICKS, Unsound,
        bulk,
    },
    domain::Coverage,
    worker::protocol::Padding,
};

const RANDOM_DRAWS: usize = 200;
const A_ROUND: usize = 100;
/// For one function. A unit is about a microsecond, but is counted and not timed, so that a search repeats.
const EFFORT: u64 = 500_000;
const EFFORT_A_DRAW: u64 = 50;
const EFFORT_A_CHOICE: u64 = 3;
const EFFORT_A_RUN: u64 = 100;
/// Each costs a worker.
const EFFORT_A_REFUSAL: u64 = 750;
const STEPS_A_UNIT: u64 = 120;
/// For making one input simpler.
const EFFORT_TO_SHRINK: u64 = 100_000;
/// It ends sooner after so many with nothing new.
const IDLE_DRAWS: usize = 1000;
const MAX_SHRINKS: usize = 25;
const SHRINKS_AT_ONCE: usize = 8;
const MAX_SHRINKS_TRIED: usize = 96;

pub struct Explorer<'a> {
    /// From [`Custom::for_search`].
    pub custom: &'a Custom,
    pub mutants: &'a Mutants,
}

/// An input that the model has answered.
pub struct Find {
    pub candidate: Candidate,
    pub sound: Sound,
    pub covered: Covered,
    pub is_random: bool,
    /// Whether it did anything that none before it had.
    pub is_new: bool,
}

type Outcome = Result<Find, Box<(Candidate, Unsound)>>;

pub struct Exploration {
    pub family: Family,
    pub finds: Vec<Find>,
    /// The inputs within the recipe that have no sound answer.
    pub refused: Vec<(Candidate, Unsound)>,
    dictionary: Dictionary,
    /// Of the finds within the recipe.
    inside: Coverage,
}

/// How sure it is that the handout covers an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A rule could have drawn it.
    Inside,
    /// It goes beyond the rule's ranges, but only to what the model names or has code for.
    Named,
    Outside,
}

fn is_inside(candidate: &Candidate) -> bool {
    candidate.notes.leaves.values().all(|leaf| leaf.is_inside)
}

impl Find {
    fn effort(&self) -> u64 {
        EFFORT_A_RUN + (self.sound.cost() + 2 * self.covered.steps) / STEPS_A_UNIT
    }

    pub fn witness(&self) -> Witness<'_> {
        (&self.sound.trial, &self.covered)
    }
}

impl Exploration {
    /// For each other solution that has differed from the model, a question about the shortest such input.
    pub fn questions(&self) -> Vec<String> {
        let disputes = self.shortest_refused().filter_map(|(candidate, why)| match why {
            Unsound::Disputed(name, what) => Some((name, candidate.shown(), what)),
            Unsound::Undefined(_) => None,
        });
        let question = |(name, case, what)| {
            format!("Does the handout settle {case}? {name} differs from the model there. {what}")
        };
        disputes.unique_by(|(name, ..)| *name).map(question).collect()
    }

    /// For each way in which the model has had no sound answer, a sentence with the shortest such input.
    pub fn undefined(&self) -> Vec<String> {
        let flaws = self.shortest_refused().filter_map(|(candidate, why)| match why {
            Unsound::Undefined(flaw) => Some((flaw.trim_end_matches(','), candidate.shown())),
            Unsound::Disputed(..) => None,
        });
        flaws
            .unique_by(|(flaw, _)| *flaw)
            .map(|(flaw, case)| format!("Left out: inputs such as {case}, on which the model {flaw}."))
            .collect()
    }

    fn shortest_refused(&self) -> impl Iterator<Item = &(Candidate, Unsound)> {
        self.refused
            .iter()
            .sorted_by_key(|(candidate, _)| (candidate.notes.case.len(), candidate.scenario.magnitude()))
    }

    pub fn standing(&self, find: &Find) -> Standing {
        let mut outside = find.candidate.notes.leaves.iter().filter(|(_, leaf)| !leaf.is_inside).peekable();
        if outside.peek().is_none() {
            return Standing::Inside;
        }
        let news = find.covered.coverage.landmarks_beyond(&self.inside).collect_vec();
        let is_named = |(path, leaf): (&Vec<u16>, &Leaf)| {
            let is_length = find
                .candidate
                .record
                .lists
                .iter()
                .any(|(list, _)| *path == [list, &[LENGTH as u16][..]].concat());
            let is_word_long =
                self.dictionary.words.iter().any(|word| word.len().abs_diff(leaf.value as usize) <= 1);
            match leaf.kind {
                LeafKind::Letter => self.dictionary.has_letter(leaf.value as u8),
                LeafKind::Whole => {
                    is_length && is_word_long
                        || !news.is_empty() && self.dictionary.has_number(leaf.value as f64)
                }
                LeafKind::Real => !news.is_empty() && self.dictionary.has_number(leaf.value as f64 / TICKS),
            }
        };
        // Another number in a program's input may have been a count of what follows.
        let is_whole = !find.candidate.scenario.is_program() || find.sound.reads_just_its_input();
        let has_own_code = outside
            .clone()
            .exactly_one()
            .is_ok_and(|(_, leaf)| leaf.is_near || leaf.kind == LeafKind::Letter)
            && news.iter().any(|feature| feature.is_site());
        if is_whole && (has_own_code || outside.all(is_named)) { Standing::Named } else { Standing::Outside }
    }
}

impl Explorer<'_> {
    /// Side by side. `done` is called after each.
    pub fn explore_all(&self, families: &[Family], done: impl Fn() + Sync) -> Result<Vec<Exploration>> {
        let siblings = families.iter().map(|family| family.target.function).counts();
        let explore =
            |family: &Family| self.explore(family, siblings[&family.target.function]).inspect(|_| done());
        families.par_iter().with_max_len(1).map(explore).collect()
    }

    /// The function's effort is shared among so many `families`.
    fn explore(&self, family: &Family, families: usize) -> Result<Exploration> {
        let name =
            format!("{} {:?}", self.custom.signature(family.target.function).name, family.target.aspects);
        let random = &mut ChaCha8Rng::from_seed(blake3::hash(name.as_bytes()).into());
        let (dictionary, mut any, mut tried) =
            (self.custom.dictionary(family), Coverage::default(), HashSet::new());
        let (finds, refused, inside) = Default::default();
        let mut own = Exploration { family: family.clone(), finds, refused, dictionary, inside };
        // The new finds within the recipe, and those beyond it.
        let mut parents: [Vec<usize>; 2] = Default::default();
        let (mut spent, mut idle, mut drawn) = (0, 0, 0);
        while spent < EFFORT / families as u64 && idle < IDLE_DRAWS {
            let is_random = drawn < RANDOM_DRAWS && spent < EFFORT / families as u64 / 2;
            let sketch = |_| {
                let among = &parents[usize::from(random.random_ratio(1, 8))];
                // The latest have come nearest to whatever is left. Any other keeps the search broad.
                let parent = match random.random_range(0..6) {
                    0 => None,
                    1 => own.finds.choose(random).filter(|find| is_inside(&find.candidate)),
                    2 | 3 => among[among.len().saturating_sub(6)..].choose(random).map(|at| &own.finds[*at]),
                    _ => among.choose(random).map(|at| &own.finds[*at]),
                };
                let made = parent
                    .filter(|_| !is_random)
                    .map(|parent| vary(&parent.candidate, &own.dictionary, random));
                Sketch { made: made.unwrap_or_default(), seed: Some(random.random()) }
            };
            // A tenth of the effort, at the rate so far.
            let affordable =
                (EFFORT / families as u64 / 10 * drawn as u64).checked_div(spent).unwrap_or(0) as usize;
            let sketches = (0..affordable.clamp(A_ROUND / 10, A_ROUND)).map(sketch).collect_vec();
            let mut candidates = self.custom.candidates(family, &sketches)?;
            spent += EFFORT_A_DRAW * sketches.len() as u64
                + candidates.iter().map(|each| EFFORT_A_CHOICE * each.record.made.len() as u64).sum::<u64>();
            // Random draws are kept as they fall, as they show how common each answer is.
            let key = |each: &Candidate| blake3::hash(&postcard::to_vec(&each.scenario).unwrap_or_default());
            candidates.retain(|each| tried.insert(key(each)) || is_random);
            (drawn, idle) = (drawn + sketches.len(), idle + sketches.len());
            for outcome in self.try_out(family, candidates, drawn)? {
                match outcome {
                    Ok(find) => {
                        spent += find.effort();
                        let (coverage, is_inside) = (&find.covered.coverage, is_inside(&find.candidate));
                        let is_new = any.extend(coverage) | (is_inside && own.inside.extend(coverage));
                        if is_new {
                            parents[usize::from(!is_inside)].push(own.finds.len());
                            idle = 0;
                        }
                        own.finds.push(Find { is_random, is_new, ..find });
                    }
                    Err(refused) => {
                        spent += EFFORT_A_REFUSAL;
                        own.refused.extend(is_inside(&refused.0).then_some(*refused));
                    }
                }
            }
        }
        Ok(own)
    }

    /// The kinds of padding take turns, from `turn` on.
    fn try_out(&self, family: &Family, mut all: Vec<Candidate>, turn: usize) -> Result<Vec<Outcome>> {
        // The model gives up on a batch after a few that are too slow, so those come last.
        all.sort_by_cached_key(|each| {
            each.scenario.magnitude().checked_ilog10().filter(|digits| *digits > 1)
        });
        let examined =
            self.custom.examine(&family.target, &all.iter().map(|each| &each.scenario).collect_vec())?;
        let runs = examined
            .iter()
            .flatten()
            .zip(turn..)
            .map(|(sound, nth)| (&sound.trial, Padding::nth(nth)))
            .collect_vec();
        let mut covered = self.mutants.cover(&runs)?.into_iter();
        let outcome = |(candidate, examined)| match examined {
            Ok(sound) => Some(Ok(Find {
                candidate,
                sound,
                covered: covered.next()??,
                is_random: false,
                is_new: false,
            })),
            Err(why) => Some(Err(Box::new((candidate, why)))),
        };
        Ok(all.into_iter().zip(examined).filter_map(outcome).collect())
    }

    /// A simpler input than `find`, if there is one. `first_to_serve` picks one that still does what it was wanted for.
    pub fn shrink(
        &self,
        exploration: &Exploration,
        find: &Find,
        first_to_serve: impl Fn(&[Find]) -> Result<Option<usize>>,
    ) -> Result<Option<Find>> {
        let (family, standing, mut smallest) = (&exploration.family, exploration.standing(find), None);
        let mut spent = 0;
        'smaller: for _round in 0..MAX_SHRINKS {
            let Candidate { record, notes, .. } = &smallest.as_ref().unwrap_or(find).candidate;
            let beyond = notes.leaves.iter().filter(|(_, leaf)| !leaf.is_inside).map(|(path, _)| {
                let mut made = record.made.clone();
                made.remove(&[path, &[SET][..]].concat());
                made
            });
            let sketches =
                beyond.chain(record.variations()).take(MAX_SHRINKS_TRIED).map(Sketch::of).collect_vec();
            let size = |candidate: &Candidate| (candidate.notes.case.len(), bulk(&candidate.record.made));
            let most = (notes.case.len(), bulk(&record.made));
            for some in sketches.chunks(SHRINKS_AT_ONCE) {
                if spent > EFFORT_TO_SHRINK {
                    break 'smaller;
                }
                let mut candidates = self.custom.candidates(family, some)?;
                candidates.retain(|each| size(each) < most);
                let mut finds = self.try_out(family, candidates, 0)?.into_iter().flatten().collect_vec();
                spent += EFFORT_A_REFUSAL + finds.iter().map(Find::effort).sum::<u64>();
                finds.retain(|each| exploration.standing(each) <= standing);
                if let Some(at) = first_to_serve(&finds)? {
                    smallest = Some(finds.swap_remove(at));
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(smallest)
    }
}
