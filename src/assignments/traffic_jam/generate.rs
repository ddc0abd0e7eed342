//! Makes scenarios for a kind of input, by drawing likely scripts and keeping those that belong.
//!
//! Faults live at the edges, so the draws favour them: cars against walls, neighbours in the same
//! lane, exits in line with a car, and the 15th car.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use super::{
    ADD, FIND, INITIALISE, PERCENT, PRINT,
    engine::{Car, Cell, MAX_CARS, Place, Road, Side},
    inputs::{AFTER_REFUSAL, FIND_AGAIN, HANDFUL, LONG, MOVE_AGAIN, PERCENT_AGAIN, is_crowded},
    script::{Action, MAX_NUMBER, Played, Script},
};
use crate::assignments::kinds::{Kind, PATIENCE, distinct};

/// The car whose letter is `O`.
const CAR_O: usize = 14;

pub fn generate(
    inputs: &Kind<Played>,
    (rows, cols): (i32, i32),
    count: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Script> {
    let empty = Road::new(rows, cols, Side::North, 1);
    // Cars that would fill the road exactly are seldom drawn.
    if empty.interior() < 3 * *inputs.cars.start() as i32 && is_crowded(inputs) {
        return Vec::new();
    }
    // There are few empty roads, and they are soon all found.
    let patience = if *inputs.cars.end() == 0 { PATIENCE / 8 } else { PATIENCE };
    let has_room_for_z = *inputs.cars.end() == MAX_CARS && empty.interior() >= 3 * MAX_CARS as i32;
    let scripts = distinct(count, patience, |found, misses| {
        let game = Draw { random, road: empty.clone() }.script(inputs)?.play().ok()?;
        // The first scenario has car Z, if that can be had.
        let lacks_z =
            has_room_for_z && found == 0 && misses < patience / 2 && game.after.cars.len() < MAX_CARS;
        (inputs.fits(&game) && !lacks_z).then_some(game.script)
    });
    scripts.into_iter().collect()
}

struct Draw<'a> {
    random: &'a mut ChaCha8Rng,
    /// The cars drawn so far. Its exit means nothing: that is chosen last.
    road: Road,
}

impl Draw<'_> {
    fn script(mut self, inputs: &Kind<Played>) -> Option<Script> {
        let wanted = self.number_of_cars(inputs);
        // A full set of cars only fits if there is room to spare.
        let shares = if wanted == MAX_CARS { 2 * wanted } else { wanted.max(1) };
        let longest = (self.road.interior() / shares as i32).max(2);
        let refused = inputs.function == ADD && (inputs.name.starts_with("add-o") || inputs.name == LONG);
        let subject = if wanted > 0 && !refused { Some(self.place(longest)?) } else { None };
        if let Some(car) = subject.filter(|_| inputs.function >= ADD) {
            self.place_neighbours(car, wanted);
        }
        while self.road.cars.len() < wanted && self.place(longest).is_some() {}

        let mut cars = self.road.cars.clone();
        cars.shuffle(self.random);
        let mut index = cars.iter().position(|car| Some(*car) == subject).unwrap_or(0);
        let last = cars.len().saturating_sub(1);
        let favoured = match inputs.function {
            ADD => Some(last),
            _ if last >= CAR_O => {
                [Some(CAR_O), Some(last), None, None].choose(self.random).copied().flatten()
            }
            _ => None,
        };
        if let Some(favoured) = favoured.filter(|_| subject.is_some()) {
            cars.swap(index, favoured);
            index = favoured;
        }
        if last >= CAR_O && index != CAR_O && inputs.function != ADD && self.random.random_bool(0.5) {
            let stops_at = self.obstacle(cars[index]);
            if let Some(other) = cars.iter().position(|car| Some(*car) == stops_at) {
                cars.swap(other, CAR_O);
            }
        }

        let mut actions: Vec<_> = cars.iter().copied().map(Action::Add).collect();
        let mut focus = subject;
        match inputs.function {
            INITIALISE => {}
            PRINT => actions.push(Action::Print),
            PERCENT if inputs.name == PERCENT_AGAIN => {
                actions.insert(self.random.random_range(0..=actions.len()), Action::Percent);
                actions.push(Action::Percent);
            }
            PERCENT => actions.push(Action::Percent),
            ADD if inputs.name == LONG => {
                let (car, least) = (self.inside_car(2), self.road.rows.max(self.road.cols) + 1);
                actions
                    .push(Action::Add(Car { size: car.size.signum() * self.edgy(least, MAX_NUMBER), ..car }));
            }
            ADD if refused => {
                actions.push(Action::Add(*focus.insert(self.stray_car(inputs.name == "add-outside"))))
            }
            ADD if inputs.name == AFTER_REFUSAL => {
                let at = self.random.random_range(0..=last);
                actions.insert(at, Action::Add(self.stray_car(false)));
            }
            ADD => {}
            _ => {
                let judged = if inputs.function == FIND { Action::Find } else { Action::Move };
                let is_again = matches!(inputs.name, FIND_AGAIN | MOVE_AGAIN);
                for _ in 0..if is_again { self.random.random_range(1..=4) } else { 0 } {
                    let other = self.random.random_range(0..=last);
                    let car = *[index, other].choose(self.random)?;
                    let finds = inputs.function == FIND && self.random.random_bool(0.5);
                    actions.push(if finds { Action::Find(car) } else { Action::Move(car) });
                }
                actions.push(judged(index));
            }
        }
        let (side, position) = self.exit(focus)?;
        Some(Script { rows: self.road.rows, cols: self.road.cols, side, position, actions })
    }

    /// Mostly few, since small scenarios are quick and find most faults, but sometimes the most.
    fn number_of_cars(&mut self, inputs: &Kind<Played>) -> usize {
        let most = if is_crowded(inputs) { MAX_CARS } else { HANDFUL.min(*inputs.cars.end()) };
        let most = most.min(self.road.interior() as usize / 2);
        let fewest = *inputs.cars.start();
        // A crowd has car O in it, where that fits.
        let least = if is_crowded(inputs) && most > CAR_O { CAR_O + 1 } else { fewest };
        match self.random.random_range(0..8) {
            0 => most,
            1 | 2 => self.random.random_range(fewest..=most),
            _ => self.random.random_range(least..=most.min(least + 3)),
        }
    }

    fn place(&mut self, longest: i32) -> Option<Car> {
        (0..40).find_map(|_| {
            let car = self.inside_car(longest);
            self.road.add(car).is_ok().then_some(car)
        })
    }

    fn inside_car(&mut self, longest: i32) -> Car {
        let vertical = self.random.random_bool(0.5);
        let (height, width) = (self.road.rows - 2, self.road.cols - 2);
        let (lane, lanes) = if vertical { (height, width) } else { (width, height) };
        let most = lane.min(longest).max(2);
        let length = match self.random.random_range(0..8) {
            0 => most,
            1 | 2 => self.random.random_range(2..=most),
            _ => self.random.random_range(2..=most.min(3)),
        };
        let (along, across) = (self.edgy(1, lane - length + 1), self.edgy(1, lanes));
        if vertical {
            Car { row: along, col: across, size: -length }
        } else {
            Car { row: across, col: along, size: length }
        }
    }

    /// A number in a range, often at one of its ends or next to one.
    fn edgy(&mut self, least: i32, most: i32) -> i32 {
        let most = most.max(least);
        let any = self.random.random_range(least..=most);
        let picks = [least, least, most, most, least + 1, most - 1, any, any, any, any];
        picks[self.random.random_range(0..picks.len())].clamp(least, most)
    }

    /// Puts other cars in a car's lane, touching it or further on.
    fn place_neighbours(&mut self, car: Car, wanted: usize) {
        for (end, room) in self.road.room(car).into_iter().enumerate() {
            if room > 0 && self.road.cars.len() < wanted && self.random.random_bool(0.4) {
                let gap = if self.random.random_bool(0.5) { 0 } else { self.random.random_range(0..room) };
                let (row, col) = car.along(if end == 0 { -1 - gap } else { car.length() + gap });
                let size = if self.random.random_bool(0.5) { 2 } else { -2 };
                let other = Car { row, col, size }.shifted(-self.random.random_range(0..2));
                let _ = self.road.add(other);
            }
        }
    }

    /// The car that this one would stop at, or that blocks it.
    fn obstacle(&self, car: Car) -> Option<Car> {
        let [back, forward] = self.road.room(car);
        let place = if back > 0 { car.along(-1 - back) } else { car.along(car.length() + forward) };
        let Some(Cell::Car(other)) = self.road.at(place) else { return None };
        self.road.cars.get(usize::from(other)).copied()
    }

    /// A car that probably cannot be added.
    fn stray_car(&mut self, outside: bool) -> Car {
        let (rows, cols) = (self.road.rows, self.road.cols);
        let mut car = self.inside_car(rows.max(cols));
        let crossed = self
            .road
            .cars
            .choose(self.random)
            .map(|other| other.along(self.random.random_range(0..other.length())));
        if outside {
            // Up to a whole grid away, where a row that wraps round lands on free cells.
            let (down, right) =
                *[(0, 1), (0, -1), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (-1, 1), (1, -1)]
                    .choose(self.random)
                    .unwrap_or(&(0, 1));
            let mut beyond = |direction, length, inside| match direction {
                1 => self.edgy(length, 2 * length - 1),
                -1 => self.edgy(-length, -1),
                _ => inside,
            };
            (car.row, car.col) = (beyond(down, rows, car.row), beyond(right, cols, car.col));
        } else if let Some((row, col)) = crossed.filter(|_| self.random.random_bool(0.4)) {
            car = Car { row, col, ..car }.shifted(-self.edgy(0, car.length() - 1));
        } else {
            (car.row, car.col) = (self.edgy(0, rows - 1), self.edgy(0, cols - 1));
            car.size += car.size.signum() * self.random.random_range(0..2);
        }
        car
    }

    /// Anywhere, or in line with the car that matters, or beside where it is or will be.
    fn exit(&mut self, car: Option<Car>) -> Option<(Side, i32)> {
        let side = *Side::ALL.choose(self.random)?;
        let positions = side.positions(self.road.rows, self.road.cols);
        let any = self.edgy(positions.start, positions.end - 1);
        let Some(car) = car.filter(|_| self.random.random_bool(0.7)) else { return Some((side, any)) };
        let [back, forward] = self.road.room(car);
        let car = car.shifted(*[0, if back > 0 { -back } else { forward }].choose(self.random)?);
        let (row, col): Place = car.along(self.edgy(0, car.length() - 1));
        let position = if matches!(side, Side::North | Side::South) { col } else { row };
        Some((side, if positions.contains(&position) { position } else { any }))
    }
}
