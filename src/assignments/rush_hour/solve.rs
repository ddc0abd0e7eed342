//! Rush Hour as a puzzle for the search.

use super::engine::{BORDER, Board, Car, SIDE};
use crate::assignments::search::{Puzzle, TooManyPositions, search};

/// A car's number, and how far it goes.
pub type Move = (i32, i32);

/// Cars in their lanes. A position is their offsets, three bits each.
pub struct Lanes {
    /// For each car, its tiles at each offset, or all tiles where it cannot be.
    tiles: Vec<[u64; SIDE]>,
    /// The offset at which the first car has won.
    goal: u64,
    /// How far one move may go.
    reach: i32,
}

impl Lanes {
    /// With their first position.
    pub fn new(cars: &[Car], walls: u64, goal: usize, reach: i32) -> (Self, u64) {
        let at = |car: &Car, offset: usize| {
            let tiles = car.shifted(offset as i32 - car.offset() as i32).map(Car::tiles);
            tiles.filter(|tiles| tiles & walls == 0).unwrap_or(u64::MAX)
        };
        let tiles = cars.iter().map(|car| std::array::from_fn(|offset| at(car, offset))).collect();
        (
            Self { tiles, goal: goal as u64, reach },
            cars.iter().rfold(0, |state, car| state << 3 | car.offset() as u64),
        )
    }
}

impl Puzzle for Lanes {
    type State = u64;
    /// A car's position in the list, and how far it goes.
    type Move = (u8, i8);

    fn moves(&self, from: &u64, mut found: impl FnMut(Self::Move, u64)) {
        let offset = |car: usize| (from >> (3 * car) & 7) as usize;
        let taken = self.tiles.iter().enumerate().fold(0, |taken, (car, tiles)| taken | tiles[offset(car)]);
        for (car, tiles) in self.tiles.iter().enumerate() {
            // The corner stands for the walls, so that even a lone car is stopped.
            let others = taken & !tiles[offset(car)] | 1;
            for direction in [1, -1] {
                for step in (1..=self.reach).map(|distance| distance * direction) {
                    let to = offset(car).wrapping_add_signed(step as isize);
                    if tiles.get(to).is_none_or(|there| there & others != 0) {
                        break;
                    }
                    found((car as u8, step as i8), from & !(7 << (3 * car)) | (to as u64) << (3 * car));
                }
            }
        }
    }

    fn is_solved(&self, state: &u64) -> bool {
        state & 7 == self.goal
    }
}

/// The solution with the fewest steps, with a car's steps in a row joined into one move.
pub fn shortest(board: &Board, limit: usize) -> Result<Option<Vec<Move>>, TooManyPositions> {
    let (lanes, start) = Lanes::new(&board.cars, BORDER, SIDE - board.cars[0].length, 1);
    let joined = |steps: Vec<(u8, i8)>| {
        let runs = steps.chunk_by(|one, other| one == other);
        runs.map(|run| (board.cars[usize::from(run[0].0)].number, i32::from(run[0].1) * run.len() as i32))
            .collect()
    };
    Ok(search(&lanes, start, limit)?.shortest.map(joined))
}
