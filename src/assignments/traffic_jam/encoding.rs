//! Which integers stand for which cars. The handout leaves that to the student.

use std::collections::{HashMap, HashSet};

use super::engine::{Car, Cell, MAX_CARS, Road};

pub const SPACE: i32 = 0;
pub const WALL: i32 = -1;
pub const EXIT: i32 = -2;

pub type Values = [i32; MAX_CARS];

#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub horizontal: Values,
    pub vertical: Values,
    /// For an encoding that records more, such as a car's length or which end is which: the cells
    /// that `AddCar` was seen to write for a car, by its letter, its place and the grid.
    pub placed: HashMap<Placement, Vec<i32>>,
}

pub type Placement = (usize, Car, i32, i32);

pub fn is_car(value: i32) -> bool {
    !matches!(value, SPACE | WALL | EXIT)
}

/// Goes on from the first few values as they began. `None` if the result could not work.
pub fn continued(first: &[i32]) -> Option<Values> {
    let step = match first {
        [] => return None,
        [only] => only.signum(),
        [.., previous, last] => last.wrapping_sub(*previous),
    };
    let last = first.len() - 1;
    let values: Values = std::array::from_fn(|car| {
        first
            .get(car)
            .copied()
            .unwrap_or_else(|| first[last].wrapping_add(step.wrapping_mul((car - last) as i32)))
    });
    (values.iter().all(|value| is_car(*value)) && HashSet::from(values).len() == MAX_CARS).then_some(values)
}

impl Encoding {
    pub fn new(horizontal: Values, vertical: Values) -> Self {
        Self { horizontal, vertical, placed: HashMap::new() }
    }

    pub fn counting_from(first: i32) -> Self {
        let values = std::array::from_fn(|car| first + car as i32);
        Self::new(values, values)
    }

    /// The two that nearly every student uses.
    pub fn usual() -> [Self; 2] {
        [Self::counting_from('A' as i32), Self::counting_from(1)]
    }

    /// `origins` say where each car was added, which is when it got its values.
    pub fn paint(&self, road: &Road, origins: &[Car]) -> Vec<i32> {
        let fixed = |cell: &Cell| match cell {
            Cell::Wall => WALL,
            Cell::Exit => EXIT,
            Cell::Space | Cell::Car(_) => SPACE,
        };
        let mut values: Vec<_> = road.cells().iter().map(fixed).collect();
        for (letter, (car, origin)) in road.cars.iter().zip(origins).enumerate() {
            let seen = self.placed.get(&(letter, *origin, road.rows, road.cols));
            let plain = if car.is_vertical() { self.vertical[letter] } else { self.horizontal[letter] };
            for (along, index) in car.cells().filter_map(|place| road.index(place)).enumerate() {
                values[index] = seen.map_or(plain, |cells| cells[along]);
            }
        }
        values
    }
}

/// The values in each car's cells, for as many cars from A on as read right: they lie where they
/// should, and share no value with a wall, a space, the exit or an earlier car.
pub fn read_cars(road: &Road, values: &[i32]) -> Vec<Vec<i32>> {
    let mut taken = HashSet::new();
    let read = |car: &Car| {
        let cells: Vec<_> =
            car.cells().map(|place| values.get(road.index(place)?).copied()).collect::<Option<_>>()?;
        let fresh = cells.iter().all(|value| is_car(*value) && !taken.contains(value));
        taken.extend(cells.iter().copied());
        fresh.then_some(cells)
    };
    road.cars.iter().map_while(read).collect()
}

pub fn to_bytes(values: &[i32]) -> Vec<u8> {
    values.iter().map(|value| value.to_ne_bytes()).collect::<Vec<_>>().into_flattened()
}

pub fn from_bytes(bytes: &[u8]) -> Vec<i32> {
    bytes.as_chunks().0.iter().map(|value| i32::from_ne_bytes(*value)).collect()
}
