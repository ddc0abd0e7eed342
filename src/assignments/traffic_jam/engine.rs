//! The rules of Traffic Jam, at any grid size. Pure: no I/O, and nothing about C.

pub const MAX_CARS: usize = 26;

/// A row and a column. It may lie outside the grid.
pub type Place = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    North,
    East,
    South,
    West,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Space,
    Wall,
    Exit,
    /// Car 0 is A.
    Car(u8),
}

/// As `AddCar` takes it: from its top or left cell, with a negative size if it is vertical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Car {
    pub row: i32,
    pub col: i32,
    pub size: i32,
}

/// Why a car is not added. If several reasons hold, the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    StartsOutside,
    Wall,
    Exit,
    Car,
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    /// Negative for left or up, and 0 if the car is blocked at both ends.
    pub distance: i32,
    pub wins: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Road {
    pub rows: i32,
    pub cols: i32,
    pub exit: Place,
    pub cars: Vec<Car>,
    cells: Vec<Cell>,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }

    /// The positions at which an exit is not in a corner.
    pub fn positions(self, rows: i32, cols: i32) -> std::ops::Range<i32> {
        1..if matches!(self, Self::North | Self::South) { cols - 1 } else { rows - 1 }
    }
}

impl Cell {
    pub fn glyph(self) -> char {
        match self {
            Self::Space => ' ',
            Self::Wall => '#',
            Self::Exit => 'O',
            Self::Car(car) => letter(car.into()),
        }
    }
}

pub fn letter(car: usize) -> char {
    char::from(b'A' + car as u8)
}

impl Car {
    pub fn is_vertical(self) -> bool {
        self.size < 0
    }

    pub fn length(self) -> i32 {
        self.size.abs()
    }

    /// The cell that lies `steps` along the car's own line from its start.
    pub fn along(self, steps: i32) -> Place {
        if self.is_vertical() { (self.row + steps, self.col) } else { (self.row, self.col + steps) }
    }

    pub fn cells(self) -> impl Iterator<Item = Place> {
        (0..self.length()).map(move |steps| self.along(steps))
    }

    pub fn end(self) -> Place {
        self.along(self.length() - 1)
    }

    /// The cell before its start and the cell after its end.
    pub fn faces(self) -> [Place; 2] {
        [self.along(-1), self.along(self.length())]
    }

    /// The cells on both sides of it.
    pub fn flanks(self) -> impl Iterator<Item = Place> {
        let (down, right) = if self.is_vertical() { (0, 1) } else { (1, 0) };
        self.cells().flat_map(move |(row, col)| [(row - down, col - right), (row + down, col + right)])
    }

    pub fn shifted(self, steps: i32) -> Self {
        let (row, col) = self.along(steps);
        Self { row, col, ..self }
    }
}

impl Road {
    pub fn new(rows: i32, cols: i32, side: Side, position: i32) -> Self {
        let exit = match side {
            Side::North => (0, position),
            Side::East => (position, cols - 1),
            Side::South => (rows - 1, position),
            Side::West => (position, 0),
        };
        let mut road =
            Self { rows, cols, exit, cars: Vec::new(), cells: vec![Cell::Wall; (rows * cols) as usize] };
        for row in road.cells.chunks_mut(cols as usize).skip(1).take(rows as usize - 2) {
            row[1..cols as usize - 1].fill(Cell::Space);
        }
        road.set(exit, Cell::Exit);
        road
    }

    /// Row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn index(&self, (row, col): Place) -> Option<usize> {
        ((0..self.rows).contains(&row) && (0..self.cols).contains(&col))
            .then(|| (row * self.cols + col) as usize)
    }

    pub fn at(&self, place: Place) -> Option<Cell> {
        self.index(place).map(|index| self.cells[index])
    }

    pub fn is_free(&self, place: Place) -> bool {
        self.at(place) == Some(Cell::Space)
    }

    pub fn draw(&self) -> Vec<String> {
        self.cells
            .chunks(self.cols as usize)
            .map(|row| row.iter().map(|cell| cell.glyph()).collect())
            .collect()
    }

    pub fn interior(&self) -> i32 {
        (self.rows - 2) * (self.cols - 2)
    }

    pub fn occupied(&self) -> i32 {
        self.cars.iter().map(|car| car.length()).sum()
    }

    pub fn percent_used(&self) -> f64 {
        100.0 * f64::from(self.occupied()) / f64::from(self.interior())
    }

    pub fn refusal(&self, car: Car) -> Option<Refusal> {
        let covers = |wanted| car.cells().any(|place| self.at(place) == Some(wanted));
        if car.cells().all(|place| self.is_free(place)) {
            None
        } else if self.at((car.row, car.col)).is_none() {
            Some(Refusal::StartsOutside)
        } else if covers(Cell::Wall) {
            Some(Refusal::Wall)
        } else if covers(Cell::Exit) {
            Some(Refusal::Exit)
        } else {
            Some(Refusal::Car)
        }
    }

    pub fn add(&mut self, car: Car) -> Result<(), Refusal> {
        self.refusal(car).map_or(Ok(()), Err)?;
        self.cars.push(car);
        self.paint(car, Cell::Car(self.cars.len() as u8 - 1));
        Ok(())
    }

    /// How far a car could go back (left or up), and how far forward.
    pub fn room(&self, car: Car) -> [i32; 2] {
        let back = (1..).take_while(|steps| self.is_free(car.along(-steps))).count();
        let forward = (car.length()..).take_while(|steps| self.is_free(car.along(*steps))).count();
        [back as i32, forward as i32]
    }

    /// What moving a car would do.
    pub fn slide_of(&self, car: Car) -> Slide {
        let distance = match self.room(car) {
            [0, forward] => forward,
            [back, _] => -back,
        };
        let front = car.shifted(distance).faces()[usize::from(distance > 0)];
        Slide { distance, wins: distance != 0 && front == self.exit }
    }

    pub fn slide(&mut self, index: usize) -> Slide {
        let car = self.cars[index];
        let slide = self.slide_of(car);
        let moved = car.shifted(slide.distance);
        self.paint(car, Cell::Space);
        self.paint(moved, Cell::Car(index as u8));
        self.cars[index] = moved;
        slide
    }

    fn paint(&mut self, car: Car, cell: Cell) {
        car.cells().for_each(|place| self.set(place, cell));
    }

    fn set(&mut self, place: Place, cell: Cell) {
        if let Some(index) = self.index(place) {
            self.cells[index] = cell;
        }
    }
}
