//! The one search: breadth first, over the positions of any game.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The hardest published Rush Hour boards have about half a million positions.
pub const MAX_POSITIONS: usize = 2_000_000;

pub trait Puzzle {
    type State: Clone + Eq + Hash;
    type Move: Copy;

    /// Each move costs the same.
    fn moves(&self, from: &Self::State, found: impl FnMut(Self::Move, Self::State));

    fn is_solved(&self, state: &Self::State) -> bool;
}

pub struct Searched<Move> {
    /// `None` if there is no solution.
    pub shortest: Option<Vec<Move>>,
    /// How many positions were reached: all there are, if there is no solution.
    #[cfg(test)]
    pub positions: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("the search gave up at its limit of {0} positions, so it is not known whether there is a solution")]
pub struct TooManyPositions(usize);

pub fn search<P: Puzzle>(
    puzzle: &P,
    start: P::State,
    limit: usize,
) -> Result<Searched<P::Move>, TooManyPositions> {
    // The order of insertion makes this the queue too. Each position has the move that led to it.
    let mut reached = IndexMap::with_hasher(FxBuildHasher);
    let mut goal = puzzle.is_solved(&start).then_some(0);
    reached.insert(start, None);
    let mut next = 0;
    while let Some(state) = reached.get_index(next).filter(|_| goal.is_none()).map(|(state, _)| state.clone())
    {
        if reached.len() > limit {
            return Err(TooManyPositions(limit));
        }
        puzzle.moves(&state, |step, after| {
            if let indexmap::map::Entry::Vacant(new) = reached.entry(after) {
                goal = goal.or(puzzle.is_solved(new.key()).then_some(new.index()));
                new.insert(Some((next, step)));
            }
        });
        next += 1;
    }
    let path = |goal: usize| {
        let back = std::iter::successors(reached[goal], |(earlier, _)| reached[*earlier]);
        let mut moves: Vec<_> = back.map(|(_, step)| step).collect();
        moves.reverse();
        moves
    };
    Ok(Searched {
        shortest: goal.map(path),
        #[cfg(test)]
        positions: reached.len(),
    })
}
