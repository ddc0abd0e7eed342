//! Rush Hour: five functions over a struct, and a `main` that plays the game.

mod aspects;
mod engine;
mod generate;
mod inputs;
mod layout;
mod play;
mod reference;
mod repro;
mod script;
mod session;
mod solve;
#[cfg(test)]
mod tests;
mod transcript;
mod variations;

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use self::{reference::Dialect, script::Script};
use super::{Assignment, Challenger, Focus, Game, Kind, Reference, Score, Subject, kinds};
use crate::model::{Check, Interface, MAIN, Scenario, Signature, Size, Type};

// The functions, by their position in the interface.
const CREATE: usize = 0;
const PRINT: usize = 1;
const FIND: usize = 2;
const MOVE: usize = 3;
const SOLVED: usize = 4;
const GAME: usize = 5;

static INTERFACE: LazyLock<Interface> = LazyLock::new(|| {
    use Type::{Bool, Char, Int, Void};
    let puzzle = layout::puzzle_type;
    let by_value = || ("rh", puzzle().constant());
    let functions = vec![
        Signature::new(puzzle(), "createPuzzle", &[("fname", Char.constant().pointer())]),
        Signature::new(Void, "printPuzzle", &[by_value()]),
        Signature::new(
            Bool,
            "findCarPos",
            &[by_value(), ("car", Int), ("row", Int.pointer()), ("col", Int.pointer())],
        ),
        Signature::new(Bool, "moveCar", &[("rh", puzzle().pointer()), ("car", Int), ("step", Int)]),
        Signature::new(Bool, "hasSolvedPuzzle", &[by_value()]),
        Signature::new(Int, MAIN, &[]),
    ];
    Interface { structs: Vec::new(), globals: Vec::new(), functions, constants: Vec::new() }
});

pub struct RushHour;

impl Assignment for RushHour {
    fn interface(&self) -> &Interface {
        &INTERFACE
    }

    fn check_size(&self, _: &Size) -> Result<(), String> {
        Ok(())
    }

    fn inputs(&self, function: usize) -> Vec<&str> {
        kinds::names(inputs::ALL, function)
    }

    fn aspects(&self, function: usize) -> Vec<&str> {
        aspects::of(function).into()
    }

    fn takes_wording(&self, aspect: &str) -> bool {
        aspects::WORDED.contains(&aspect)
    }

    fn prints(&self, function: usize) -> bool {
        matches!(function, CREATE | PRINT | GAME)
    }

    fn starter(&self) -> &str {
        include_str!("../../../student_template/rush-hour/rushhour.c")
    }

    fn samples(&self) -> &[(&str, &str)] {
        &[("puzzle.txt", include_str!("../../../student_template/rush-hour/puzzle.txt"))]
    }

    fn game(&self) -> Option<&dyn Game> {
        Some(self)
    }

    fn admits(&self, name: &str, scenario: &Scenario) -> Result<(), String> {
        kinds::admit(inputs::ALL, name, &Script::read(scenario)?)
    }

    fn answers(&self, scenario: &Scenario) -> Result<Vec<(String, String)>> {
        let script = Script::of(scenario)?;
        let mut answers = Vec::from_iter(script.answer().map(|answer| ("returns", answer.to_string())));
        if let Some(board) = script.after() {
            answers.extend([("puzzle", board.draw().join("\n")), ("steps", board.total_steps.to_string())]);
        }
        if let Script::Find(board, car) = &script {
            answers.extend(board.car(*car).map(|car| ("position", format!("({}, {})", car.row, car.col))));
        }
        Ok(answers.into_iter().map(|(name, text)| (name.into(), text)).collect())
    }

    fn generate(&self, name: &str, _: &Size, count: usize, random: &mut ChaCha8Rng) -> Vec<Scenario> {
        let Some(kind) = Kind::named(inputs::ALL, name) else { return Vec::new() };
        let scripts = kinds::distinct(count, kinds::PATIENCE, |_, _| {
            generate::draw(kind, random).filter(|script| kind.fits(script))
        });
        scripts.iter().map(Script::scenario).collect()
    }

    fn simpler(&self, scenario: &Scenario) -> Vec<Scenario> {
        Script::read(scenario).iter().flat_map(variations::simpler).map(|script| script.scenario()).collect()
    }

    fn nearby(&self, scenario: &Scenario) -> Vec<Scenario> {
        Script::read(scenario).iter().flat_map(variations::nearby).map(|script| script.scenario()).collect()
    }

    /// The handout does not say whether a car and its step are typed on one line or on two, and
    /// does not forbid a "Press Enter to start".
    fn calibrate(&self, subject: &mut dyn Subject) -> Result<Score> {
        // `scanf` takes either, so two lines suit the most programs.
        let usual = Dialect { lines_a_move: 2, lines_before_path: 0, discards: false };
        let mut best = subject.score(Arc::new(usual))?;
        let mut others = vec![Dialect { lines_a_move: 1, ..usual }];
        if best.faulty.contains(&GAME) && !shows_its_board(subject, usual)? {
            others.extend([1, 2].map(|lines_a_move| Dialect { lines_a_move, lines_before_path: 1, ..usual }));
        }
        if best.faulty.contains(&GAME) && subject.uses_any(&["fflush", "rewind", "fseek"])? {
            let plain = [&[usual][..], &others].concat();
            others.extend(plain.into_iter().map(|dialect| Dialect { discards: true, ..dialect }));
        }
        for dialect in others {
            if best.faulty.contains(&GAME) {
                // A failure is easier to read with each move on one line.
                let wins_a_tie = dialect.lines_before_path == 0 && !dialect.discards;
                let challenger = Challenger { reference: Arc::new(dialect), contested: &[GAME], wins_a_tie };
                best = subject.challenge(&best, challenger)?.unwrap_or(best);
            }
        }
        Ok(best)
    }
}

/// Whether a game answers the name of its file with that puzzle, which settles when it reads the name.
fn shows_its_board(subject: &mut dyn Subject, dialect: Dialect) -> Result<bool> {
    let is_game = |scenario: &&Scenario| scenario.calls.last().is_some_and(|call| call.function == GAME);
    let games: Vec<_> = subject.scenarios().into_iter().filter(is_game).take(1).cloned().collect();
    let focus = Focus {
        function: GAME,
        inputs: String::new(),
        aspects: vec!["first-board".into()],
        wording: None,
        again: false,
    };
    let trials = dialect.trials(&focus, &games)?;
    Ok(match (subject.observe(&trials)?.first(), trials.first().map(|trial| &trial.checks[..])) {
        (Some(Some(seen)), Some([Check::Satisfies(judge)])) => judge(seen).is_none(),
        _ => false,
    })
}
