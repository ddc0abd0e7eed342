//! Rush Hour: five functions over a struct, and a `main` that plays the game.

mod aspects;
mod driver;
mod engine;
mod generate;
mod inputs;
mod layout;
mod play;
mod reading;
mod script;
mod session;
mod solve;
#[cfg(test)]
mod tests;
mod transcript;
mod typing;
mod variations;

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use self::{reading::PuzzleReading, script::Script, typing::Typing};
use super::{
    Assignment, Batches, Calibrate, Challenger, Choices, Kind, Reading, RuleTarget, Scenarios, Score, Spec,
    Subject, kinds, one_batch,
};
use crate::compare::flaw;
use crate::domain::{Interface, Scenario, Signature, Size, Type};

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
        Signature::main(),
    ];
    Interface { structs: Vec::new(), globals: Vec::new(), functions, constants: Vec::new() }
});

pub struct RushHour;

pub fn assignment() -> Assignment {
    let choices =
        |function| Choices::new(kinds::names(inputs::ALL, function), aspects::of(function).iter().copied());
    let spec = Spec {
        interface: INTERFACE.clone(),
        choices: (CREATE..=GAME).map(choices).collect(),
        worded: &aspects::WORDED,
        starter: include_str!("../../../student_template/rush-hour/rushhour.c"),
        samples: &[("puzzle.txt", include_str!("../../../student_template/rush-hour/puzzle.txt"))],
        game: Some(&RushHour),
    };
    Assignment::built_in(spec, RushHour)
}

impl Scenarios for RushHour {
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

    fn generate(&self, name: &str, _: &Size, count: usize, random: &mut ChaCha8Rng) -> Result<Vec<Scenario>> {
        let Some(kind) = Kind::named(inputs::ALL, name) else { return Ok(Vec::new()) };
        let scripts = kinds::distinct(count, kinds::PATIENCE, |_, _| {
            generate::draw(kind, random).filter(|script| kind.fits(script))
        });
        Ok(scripts.iter().map(Script::scenario).collect())
    }

    fn simpler<'a>(&'a self, scenario: &'a Scenario) -> Batches<'a> {
        one_batch(
            Script::read(scenario)
                .iter()
                .flat_map(variations::simpler)
                .map(|script| script.scenario())
                .collect(),
        )
    }

    fn nearby(&self, scenario: &Scenario) -> Vec<Scenario> {
        Script::read(scenario).iter().flat_map(variations::nearby).map(|script| script.scenario()).collect()
    }
}

impl Calibrate for RushHour {
    /// The handout does not say whether a car and its step are typed on one line or on two, and
    /// does not forbid a "Press Enter to start".
    fn calibrate(self: Arc<Self>, subject: &mut dyn Subject) -> Result<Score> {
        // `scanf` takes either, so two lines suit the most programs.
        let usual = Typing { lines_a_move: 2, lines_before_path: 0, discards: false };
        let mut best = subject.score(Arc::new(PuzzleReading(usual)))?;
        let mut others = vec![Typing { lines_a_move: 1, ..usual }];
        if best.faulty.contains(&GAME) && !shows_its_board(subject, usual)? {
            others.extend([1, 2].map(|lines_a_move| Typing { lines_a_move, lines_before_path: 1, ..usual }));
        }
        if best.faulty.contains(&GAME) && subject.uses_any(&["fflush", "rewind", "fseek"])? {
            let plain = [&[usual][..], &others].concat();
            others.extend(plain.into_iter().map(|typing| Typing { discards: true, ..typing }));
        }
        for typing in others {
            if best.faulty.contains(&GAME) {
                // A failure is easier to read with each move on one line.
                let wins_a_tie = typing.lines_before_path == 0 && !typing.discards;
                let challenger =
                    Challenger { reading: Arc::new(PuzzleReading(typing)), contested: &[GAME], wins_a_tie };
                best = subject.challenge(&best, challenger)?.unwrap_or(best);
            }
        }
        Ok(best)
    }
}

/// Whether a game answers the name of its file with that puzzle, which settles when it reads the name.
fn shows_its_board(subject: &mut dyn Subject, typing: Typing) -> Result<bool> {
    let is_game = |scenario: &&Scenario| scenario.calls.last().is_some_and(|call| call.function == GAME);
    let games: Vec<_> = subject.scenarios().into_iter().filter(is_game).take(1).cloned().collect();
    let target = RuleTarget {
        function: GAME,
        inputs: String::new(),
        aspects: vec!["first-board".into()],
        wording: None,
        again: false,
    };
    let trials = PuzzleReading(typing).trials(&target, &games)?;
    let seen = subject.observe(&trials)?.pop().flatten();
    Ok(trials.last().zip(seen).is_some_and(|(trial, seen)| flaw(trial, &seen).is_none()))
}
