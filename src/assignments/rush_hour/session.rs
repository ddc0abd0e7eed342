//! The aspects of a whole game: what the program prints in answer to each typed move.

use std::sync::Arc;

use super::{
    aspects::printed,
    engine::Board,
    script::{Round, rounds},
    solve::Move,
    transcript::{Screen, filled, has_number, has_wording},
    typing::Typing,
};
use crate::domain::{Check, Evidence, Finding, Observation};

pub struct Session {
    start: Vec<String>,
    /// Each with its board drawn.
    rounds: Vec<(Round, Vec<String>)>,
    typing: Typing,
    wording: Option<String>,
}

impl Session {
    pub fn new(start: &Board, moves: &[Move], typing: Typing, wording: Option<&str>) -> Arc<Self> {
        let rounds = rounds(start, moves)
            .into_iter()
            .map(|round| (round.board.draw(), round))
            .map(|(rows, round)| (round, rows));
        Arc::new(Self {
            start: start.draw(),
            rounds: rounds.collect(),
            typing,
            wording: wording.map(String::from),
        })
    }

    /// `ending` has no check of its own: without it, a game may go on asking.
    pub fn check(self: &Arc<Self>, aspect: &str) -> Option<Check> {
        let judge = match aspect {
            "prompt" => Self::prompt,
            "first-board" => Self::first_board,
            "boards" => Self::boards,
            "complaint" => Self::complaints,
            "congratulations" => Self::congratulations,
            "total" => Self::total,
            _ => return None,
        };
        let session = self.clone();
        Some(Check::Satisfies(Arc::new(move |seen| judge(&session, seen))))
    }

    fn answer<'a>(&self, seen: &'a Observation, round: usize) -> Result<Screen<'a>, Finding> {
        let Typing { lines_a_move, lines_before_path, .. } = self.typing;
        let first = lines_before_path + 1 + round * lines_a_move;
        // After the last move, all that follows is its answer, however often Enter is pressed.
        let end = if round + 1 == self.rounds.len() { usize::MAX } else { first + lines_a_move };
        Screen::answering(seen, first..end).ok_or_else(|| {
            let tail = &seen.output.start
                [seen.asked_at.last().map_or(0, |at| seen.output.start.len().min(*at as usize))..];
            Finding {
                summary: format!("The program ended without reading {}.", self.name(round)),
                evidence: vec![printed(tail)],
            }
        })
    }

    fn name(&self, round: usize) -> String {
        let (car, step) = self.rounds[round].0.typed;
        format!("move {} (car {car}, step {step})", round + 1)
    }

    /// The answer to a valid move that does not win: a board, a step count and a prompt.
    fn usual<'a>(&self, seen: &'a Observation) -> Screen<'a> {
        let round = self.rounds.iter().position(|(round, _)| round.refusal.is_none());
        round.and_then(|round| self.answer(seen, round).ok()).unwrap_or_default()
    }

    fn steps(&self) -> i32 {
        self.rounds.last().map_or(0, |(round, _)| round.board.total_steps)
    }

    fn prompt(&self, seen: &Observation) -> Option<Finding> {
        let asked = seen
            .asked_at
            .get(self.typing.lines_before_path)
            .and_then(|at| seen.output.start.get(..*at as usize));
        let holds = asked.is_some_and(|text| match &self.wording {
            Some(wording) => has_wording(text, wording, 0),
            None => !text.trim_ascii().is_empty(),
        });
        let words =
            self.wording.as_ref().map(|wording| format!(", with \"{}\"", wording.trim())).unwrap_or_default();
        let summary = format!(
            "The program should start by asking for the name of the puzzle file{words}, and then read it."
        );
        (!holds).then(|| Finding { summary, evidence: vec![printed(asked.unwrap_or(&seen.output.start))] })
    }

    fn first_board(&self, seen: &Observation) -> Option<Finding> {
        let path = self.typing.lines_before_path;
        let screen = Screen::answering(seen, path..path + 1).unwrap_or_default();
        wrong_board(screen, &self.start, || "After reading the file's name".into())
    }

    fn boards(&self, seen: &Observation) -> Option<Finding> {
        let valid = (0..self.rounds.len() - 1).filter(|round| self.rounds[*round].0.refusal.is_none());
        valid.into_iter().find_map(|round| self.board_after(seen, round))
    }

    fn board_after(&self, seen: &Observation, round: usize) -> Option<Finding> {
        self.answer(seen, round).map_or_else(Some, |screen| {
            wrong_board(screen, &self.rounds[round].1, || format!("After {}", self.name(round)))
        })
    }

    fn complaints(&self, seen: &Observation) -> Option<Finding> {
        let usual = self.usual(seen);
        self.rounds.iter().enumerate().find_map(|(index, (round, _))| {
            let refusal = round.refusal?;
            let screen = match self.answer(seen, index) {
                Ok(screen) => screen,
                Err(ended) => return Some(ended),
            };
            let should = match &self.wording {
                _ if !screen.board.is_empty() => "should not print the puzzle".into(),
                Some(wording) if !has_wording(screen.whole, wording, round.board.total_steps) => {
                    format!("should print \"{}\"", wording.trim())
                }
                None if !screen.says_more_than(&usual) => {
                    "should say so, in any words, before it asks again".into()
                }
                _ => return None,
            };
            let summary = format!(
                "The program should refuse {}, because {}. It {should}.",
                self.name(index),
                refusal.reason(round.typed.0)
            );
            Some(Finding { summary, evidence: vec![printed(screen.whole)] })
        })
    }

    /// `should` completes "..., so the program should ...".
    fn farewell(&self, seen: &Observation, should: &str, holds: impl Fn(&[u8]) -> bool) -> Option<Finding> {
        let last = self.rounds.len() - 1;
        self.answer(seen, last).map_or_else(Some, |screen| {
            let summary =
                || format!("The puzzle is solved by {}, so the program should {should}.", self.name(last));
            (!holds(&screen.beyond(&self.usual(seen))))
                .then(|| Finding { summary: summary(), evidence: vec![printed(screen.whole)] })
        })
    }

    fn congratulations(&self, seen: &Observation) -> Option<Finding> {
        self.board_after(seen, self.rounds.len() - 1).or_else(|| match &self.wording {
            Some(wording) => {
                self.farewell(seen, &format!("print \"{}\"", filled(wording, self.steps())), |text| {
                    has_wording(text, wording, self.steps())
                })
            }
            None => self.farewell(seen, "congratulate the player, in any words", |text| !text.is_empty()),
        })
    }

    fn total(&self, seen: &Observation) -> Option<Finding> {
        self.farewell(
            seen,
            &format!("give the total of {} steps in its last message", self.steps()),
            |text| has_number(text, self.steps()),
        )
    }
}

fn wrong_board(screen: Screen, expected: &[String], when: impl Fn() -> String) -> Option<Finding> {
    let actual = screen.rows();
    let expected = Some(expected).filter(|expected| actual != *expected)?.to_vec();
    Some(if actual.is_empty() {
        Finding {
            summary: format!("{}, the program should print the puzzle.", when()),
            evidence: vec![printed(screen.whole)],
        }
    } else {
        let evidence = vec![Evidence::Grids { before: Vec::new(), expected, actual }];
        Finding { summary: format!("{}, the program printed the wrong puzzle.", when()), evidence }
    })
}
