//! The rules of Rush Hour. Pure: no I/O, and nothing about C.

use std::collections::BTreeMap;

use crate::assignments::{Malformed, Picture};

pub const SIDE: usize = 8;
pub const HOLE: (usize, usize) = (3, 7);
pub const MAX_STEP: i32 = 5;
/// One bit a tile, row by row: the border, without the hole.
pub const BORDER: u64 = 0xFF81_8181_0181_81FF;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Car {
    pub number: i32,
    pub row: usize,
    pub col: usize,
    pub length: usize,
    pub is_vertical: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// By number, so car 0 comes first.
    pub cars: Vec<Car>,
    pub total_steps: i32,
}

/// Why a move is not valid. If several reasons hold, the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchCar,
    NoStep,
    TooFar,
    Border,
    /// Another car is where it would end up.
    Car(i32),
    /// Its destination is free, and the way there is not.
    Jump(i32),
}

pub fn bit((row, col): (usize, usize)) -> u64 {
    1 << (row * SIDE + col)
}

impl Car {
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.length)
            .map(move |n| if self.is_vertical { (self.row + n, self.col) } else { (self.row, self.col + n) })
    }

    pub fn tiles(self) -> u64 {
        self.places().map(bit).sum()
    }

    /// Where it is along its own line.
    pub fn offset(self) -> usize {
        if self.is_vertical { self.row } else { self.col }
    }

    /// `None` if it would leave the grid.
    pub fn shifted(self, step: i32) -> Option<Self> {
        let offset =
            self.offset().checked_add_signed(step as isize).filter(|offset| offset + self.length <= SIDE)?;
        Some(if self.is_vertical { Self { row: offset, ..self } } else { Self { col: offset, ..self } })
    }
}

impl Board {
    pub fn read(picture: &Picture) -> Result<Self, Malformed> {
        picture.check_width(SIDE)?;
        if picture.rows.len() != SIDE {
            return Err(picture.fault(
                SIDE,
                format!("this puzzle has {} rows, and should have {SIDE}", picture.rows.len()),
            ));
        }
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (row, col, tile) in picture.tiles() {
            let fault =
                |message: &str| Err(picture.fault(row, format!("`{tile}` in column {col} {message}")));
            match (tile, BORDER & bit((row, col)) != 0) {
                ('#', true) | ('.', false) => {}
                (_, true) => return fault("is on the border, which is all #"),
                ('0'..='9', _) => places.entry(tile).or_default().push((row, col)),
                _ if (row, col) == HOLE => return fault("should be the exit hole, a ."),
                _ => return fault("is neither . nor a car's digit"),
            }
        }
        let mut cars = Vec::new();
        for (name, places) in places {
            let ((row, col), length, is_vertical) = picture.car(name, &places)?;
            if length > 3 {
                return Err(picture.fault(row, format!("car {name} is {length} long, and a car is 2 or 3")));
            }
            cars.push(Car { number: name as i32 - '0' as i32, row, col, length, is_vertical });
        }
        match cars.first() {
            Some(Car { number: 0, row, is_vertical: false, .. }) if *row == HOLE.0 => {
                Ok(Self { cars, total_steps: 0 })
            }
            _ => Err(picture.fault(HOLE.0, "car 0 should lie along this row")),
        }
    }

    pub fn draw(&self) -> Vec<String> {
        let mut tiles: [u8; SIDE * SIDE] =
            std::array::from_fn(|index| if BORDER >> index & 1 == 1 { b'#' } else { b'.' });
        for car in &self.cars {
            car.places().for_each(|(row, col)| tiles[row * SIDE + col] = b'0' + car.number as u8);
        }
        tiles.chunks(SIDE).map(|row| String::from_utf8_lossy(row).into_owned()).collect()
    }

    pub fn car(&self, number: i32) -> Option<Car> {
        self.cars.iter().copied().find(|car| car.number == number)
    }

    pub fn taken(&self) -> u64 {
        self.cars.iter().fold(BORDER, |taken, car| taken | car.tiles())
    }

    pub fn is_solved(&self) -> bool {
        self.cars[0].tiles() & bit(HOLE) != 0
    }

    /// The handout can be read either way about this position, so nothing is judged by it.
    pub fn is_just_short(&self) -> bool {
        self.cars[0].col + self.cars[0].length == HOLE.1
    }

    /// The car in its new place.
    pub fn moved(&self, number: i32, step: i32) -> Result<Car, Refusal> {
        let car = self.car(number).ok_or(Refusal::NoSuchCar)?;
        if step == 0 {
            return Err(Refusal::NoStep);
        } else if step.unsigned_abs() > MAX_STEP.unsigned_abs() {
            return Err(Refusal::TooFar);
        }
        let end = car.shifted(step).filter(|end| end.tiles() & BORDER == 0).ok_or(Refusal::Border)?;
        let way = (1..step.abs())
            .filter_map(|n| car.shifted(n * step.signum()))
            .fold(0, |way, on| way | on.tiles());
        let on =
            |tiles: u64| self.cars.iter().find(|other| other.number != number && other.tiles() & tiles != 0);
        match (on(end.tiles()), on(way)) {
            (Some(other), _) => Err(Refusal::Car(other.number)),
            (None, Some(other)) => Err(Refusal::Jump(other.number)),
            (None, None) => Ok(end),
        }
    }

    pub fn make(&mut self, number: i32, step: i32) -> Result<(), Refusal> {
        let moved = self.moved(number, step)?;
        self.cars.iter_mut().filter(|car| car.number == number).for_each(|car| *car = moved);
        self.total_steps += step.abs();
        Ok(())
    }
}

impl Refusal {
    /// Completes "This move is not valid, because ...".
    pub fn reason(self, number: i32) -> String {
        match self {
            Self::NoSuchCar => format!("there is no car {number}"),
            Self::NoStep => "its step is 0".into(),
            Self::TooFar => format!("a step is at most {MAX_STEP} either way"),
            Self::Border => format!("car {number} would run into the border"),
            Self::Car(other) => format!("car {number} would run into car {other}"),
            Self::Jump(other) => format!("car {number} would jump over car {other}"),
        }
    }
}
