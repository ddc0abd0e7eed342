//! Rush Hour, to play and to solve.

use anyhow::Result;

use super::{RushHour, engine::Board, solve};
use crate::assignments::{Game, Malformed, Picture, Position, Solution, Turn, search::MAX_POSITIONS};

impl Game for RushHour {
    fn sample(&self) -> &'static str {
        include_str!("../../../cases/rush-hour/puzzles/slides.txt")
    }

    fn likeness(&self, picture: &Picture) -> usize {
        picture.tiles().filter(|(.., tile)| *tile == '.' || tile.is_ascii_digit()).count()
    }

    fn read(&self, picture: &Picture) -> Result<Box<dyn Position>, Malformed> {
        Ok(Box::new(Board::read(picture)?))
    }
}

impl Position for Board {
    fn draw(&self) -> String {
        format!("{}\nSteps: {}\n", Board::draw(self).join("\n"), self.total_steps)
    }

    fn instructions(&self) -> &'static str {
        "Type a car and a step, such as `1 -2`. A positive step is right or down.\nDrive car 0 into the hole on the right."
    }

    fn play(&mut self, typed: &str) -> Turn {
        let numbers: Result<Vec<i32>, _> =
            typed.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(str::parse).collect();
        let Ok(&[car, step]) = numbers.as_deref() else {
            return Turn::Refused("Type two numbers: a car and a step.".into());
        };
        match self.make(car, step) {
            Err(refusal) => {
                Turn::Refused(format!("That move is not valid, because {}.", refusal.reason(car)))
            }
            Ok(()) if self.is_solved() => {
                Turn::Won(format!("Congratulations! Total steps: {}.", self.total_steps))
            }
            Ok(()) => Turn::Moved,
        }
    }

    fn solve(&self) -> Result<Option<Solution>> {
        Ok(solve::shortest(self, MAX_POSITIONS)?.map(|moves| Solution {
            length: moves.iter().map(|(_, step)| step.unsigned_abs() as usize).sum(),
            unit: "step",
            moves: moves.iter().map(|(car, step)| format!("{car} {step:+}")).collect(),
        }))
    }
}
