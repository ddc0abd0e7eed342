//! An assignment's game, as a person plays it or has it solved.

use anyhow::Result;

pub trait Game: Sync {
    /// The puzzle that is played when none is named.
    fn sample(&self) -> &'static str;

    /// How many characters of a picture only this game uses.
    fn likeness(&self, picture: &Picture) -> usize;

    fn read(&self, picture: &Picture) -> Result<Box<dyn Position>, Malformed>;
}

pub trait Position {
    /// With its last line end.
    fn draw(&self) -> String;

    /// How to type a move.
    fn instructions(&self) -> &'static str;

    fn play(&mut self, typed: &str) -> Turn;

    /// `None` if there is no solution.
    fn solve(&self) -> Result<Option<Solution>>;
}

/// Each comes with a sentence for the player.
pub enum Turn {
    Refused(String),
    Moved,
    Won(String),
}

pub struct Solution {
    pub length: usize,
    /// What `length` counts.
    pub unit: &'static str,
    /// As they are typed.
    pub moves: Vec<String>,
}

/// The rows of a puzzle file, without the blanks round them or the text above and below.
pub struct Picture {
    pub rows: Vec<Vec<char>>,
    /// The file's line for each row.
    lines: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Malformed {
    pub line: usize,
    pub message: String,
}

impl Picture {
    /// It runs from the first line that looks like a wall to the last.
    pub fn find(text: &str) -> Result<Self, Malformed> {
        let lines: Vec<_> =
            text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()).collect();
        let is_wall = |(line, _): &(&str, usize)| line.contains("##") && !line.contains(' ');
        let is_row = |line: &(&str, usize)| is_wall(line) || line.0.len() > 1 && line.0.ends_with('#');
        let (Some(first), Some(last)) = (lines.iter().position(is_row), lines.iter().rposition(is_row))
        else {
            return Err(Malformed {
                line: 1,
                message: "there is no puzzle here: it should have a border of #".into(),
            });
        };
        let (rows, lines) = lines[first..=last]
            .iter()
            .map(|(text, line)| (text.to_uppercase().chars().collect(), line))
            .unzip();
        Ok(Self { rows, lines })
    }

    /// A row past the end is blamed on the last one.
    pub fn fault(&self, row: usize, message: impl Into<String>) -> Malformed {
        Malformed { line: self.lines[row.min(self.lines.len() - 1)], message: message.into() }
    }

    pub fn check_width(&self, width: usize) -> Result<(), Malformed> {
        match self.rows.iter().position(|row| row.len() != width) {
            Some(row) => Err(self.fault(
                row,
                format!("this row has {} characters, and should have {width}", self.rows[row].len()),
            )),
            None => Ok(()),
        }
    }

    /// Each character with its row and column, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, usize, char)> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(row, tiles)| tiles.iter().enumerate().map(move |(col, tile)| (row, col, *tile)))
    }

    /// The car that `places` make: its first place, its length, and whether it is vertical.
    pub fn car(
        &self,
        name: char,
        places: &[(usize, usize)],
    ) -> Result<((usize, usize), usize, bool), Malformed> {
        let (row, col) = places[0];
        let is_vertical = places.get(1).is_some_and(|second| second.0 != row);
        let along = |n: usize| if is_vertical { (row + n, col) } else { (row, col + n) };
        match places.iter().enumerate().find(|(n, place)| **place != along(*n)) {
            Some((_, stray)) => Err(self.fault(stray.0, format!("car {name} is not in one straight piece"))),
            None if places.len() == 1 => Err(self.fault(row, format!("car {name} is only 1 long"))),
            None => Ok(((row, col), places.len(), is_vertical)),
        }
    }
}
