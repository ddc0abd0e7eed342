//! Traffic Jam, to play and to solve, from a road as `PrintRoad` draws it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    SIDES, TrafficJam,
    engine::{Car, Cell, Road, Side},
};
use crate::assignments::{
    Game, Malformed, Picture, Position, Solution, Turn,
    search::{MAX_POSITIONS, Puzzle, search},
};

const SAMPLE: &str = "
##################
#                #
#     A          #
#     A          #
#     A       B  #
#  CCCCCCCCC  B  #
######O###########
";

struct Playing {
    road: Road,
    empty: Road,
    /// A picture's letters need not run from A without gaps.
    names: Vec<char>,
    moves: usize,
}

impl Game for TrafficJam {
    fn sample(&self) -> &'static str {
        SAMPLE
    }

    fn likeness(&self, picture: &Picture) -> usize {
        picture.tiles().filter(|(.., tile)| *tile == ' ' || tile.is_ascii_uppercase()).count()
    }

    fn read(&self, picture: &Picture) -> Result<Box<dyn Position>, Malformed> {
        let (rows, cols) = (picture.rows.len(), picture.rows[0].len());
        if ![rows, cols].iter().all(|side| SIDES.contains(&(*side as i32))) {
            let (least, most) = (SIDES.start(), SIDES.end());
            return Err(picture.fault(
                0,
                format!("this road is {rows}x{cols}, and a road has {least} to {most} rows and columns"),
            ));
        }
        picture.check_width(cols)?;
        let (mut exit, mut cars) = (None, BTreeMap::<_, Vec<_>>::new());
        for (row, col, tile) in picture.tiles() {
            let sides = [(row == 0, col), (col == cols - 1, row), (row == rows - 1, col), (col == 0, row)];
            let on: Vec<_> = Side::ALL.into_iter().zip(sides).filter(|(_, (is_on, _))| *is_on).collect();
            match (tile, &on[..]) {
                ('#', [_, ..]) | (' ', []) => {}
                ('A'..='Z', []) => cars.entry(tile).or_default().push((row, col)),
                ('O', [(side, (_, position))]) if exit.is_none() => exit = Some((*side, *position as i32)),
                ('O', _) => return Err(picture.fault(row, "a road has one exit, which is not in a corner")),
                (_, []) => {
                    return Err(picture.fault(row, format!("`{tile}` is neither a space nor a car's letter")));
                }
                _ => {
                    return Err(picture.fault(
                        row,
                        format!("`{tile}` is on the border, which is all # but for the exit O"),
                    ));
                }
            }
        }
        let (side, position) = exit.ok_or_else(|| picture.fault(0, "the border has no exit, O"))?;
        let empty = Road::new(rows as i32, cols as i32, side, position);
        let mut road = empty.clone();
        for (name, places) in &cars {
            let ((row, col), length, is_vertical) = picture.car(*name, places)?;
            let size = if is_vertical { -(length as i32) } else { length as i32 };
            // Its cells are its own, as the picture shows.
            let _ = road.add(Car { row: row as i32, col: col as i32, size });
        }
        Ok(Box::new(Playing { road, empty, names: cars.into_keys().collect(), moves: 0 }))
    }
}

impl Position for Playing {
    fn draw(&self) -> String {
        let glyph = |cell: &Cell| {
            if let Cell::Car(car) = cell { self.names[usize::from(*car)] } else { cell.glyph() }
        };
        self.road
            .cells()
            .chunks(self.road.cols as usize)
            .flat_map(|row| row.iter().map(glyph).chain(['\n']))
            .collect()
    }

    fn instructions(&self) -> &'static str {
        "Type a car's letter. It goes left or up if it can, and otherwise right or down.\nDrive a car up to the exit, O."
    }

    fn play(&mut self, typed: &str) -> Turn {
        let name = typed.to_uppercase();
        let Some(car) = self.names.iter().position(|known| name.parse() == Ok(*known)) else {
            return Turn::Refused("Type the letter of one of the cars.".into());
        };
        let slide = self.road.slide(car);
        self.moves += usize::from(slide.distance != 0);
        match slide.distance {
            0 => Turn::Refused(format!("Car {name} is blocked at both ends.")),
            _ if slide.wins => Turn::Won(format!("Car {name} is at the exit. Moves: {}.", self.moves)),
            _ => Turn::Moved,
        }
    }

    fn solve(&self) -> Result<Option<Solution>> {
        let start = Some(self.road.cars.iter().map(|car| offset(*car)).collect());
        let shortest = search(self, start, MAX_POSITIONS)?.shortest;
        Ok(shortest.map(|cars| Solution {
            length: cars.len(),
            unit: "move",
            moves: cars.into_iter().map(|car| self.names[car].into()).collect(),
        }))
    }
}

/// Where a car is along its own line.
fn offset(car: Car) -> u8 {
    (if car.is_vertical() { car.row } else { car.col }) as u8
}

impl Puzzle for Playing {
    /// Each car's offset, or `None` once a move has won.
    type State = Option<Box<[u8]>>;
    type Move = usize;

    fn moves(&self, from: &Self::State, mut found: impl FnMut(usize, Self::State)) {
        let Some(offsets) = from else { return };
        let mut road = self.empty.clone();
        for (car, now) in self.road.cars.iter().zip(offsets) {
            let _ = road.add(car.shifted(i32::from(*now) - i32::from(offset(*car))));
        }
        for (index, car) in road.cars.iter().enumerate() {
            let slide = road.slide_of(*car);
            let mut after = offsets.clone();
            after[index] = offset(car.shifted(slide.distance));
            found(index, (!slide.wins).then_some(after));
        }
    }

    fn is_solved(&self, state: &Self::State) -> bool {
        state.is_none()
    }
}
