//! The aspects of one function's result that a rule can compare, each with its explanation.

use std::sync::{Arc, LazyLock};

use super::{
    CREATE, FIND, MOVE, PRINT, SOLVED,
    driver::{OUTPUTS, PUZZLE},
    engine::{Board, SIDE},
    layout::{GRID_BYTES, PuzzleBytes, all_but_columns, puzzle_type, to_bytes},
    script::Script,
    transcript::{Screen, filled, has_number, has_wording},
};
use crate::{
    compare::holds,
    domain::{
        Change, Check, Closeness, Comparison, Evidence, Finding, Observation, Plan, Trial, Type, is_junk,
        lines, shown_lines,
    },
};

/// For the tiles, the end of each row, and the count of steps.
static PARTS: LazyLock<[Arc<Comparison>; 3]> = LazyLock::new(|| {
    let ignored =
        [all_but_columns(0..SIDE), all_but_columns(SIDE..SIDE + 1), Vec::from_iter(Some(0..GRID_BYTES))];
    ignored.map(|ignored| {
        Arc::new(Comparison { ignored, ..Comparison::new("rh", puzzle_type(), Closeness::Exact) })
    })
});

pub const WORDED: [&str; 5] = ["message", "step-line", "prompt", "complaint", "congratulations"];

pub fn of(function: usize) -> &'static [&'static str] {
    match function {
        CREATE => &["tiles", "row-ends", "steps", "message", "exit"],
        PRINT => &["rows", "layout", "step-line"],
        FIND => &["position", "value"],
        MOVE => &["tiles", "row-ends", "steps", "value"],
        SOLVED => &["value"],
        _ => &["prompt", "first-board", "boards", "complaint", "congratulations", "total", "ending"],
    }
}

/// None where a script has no such aspect, as a missing file has no tiles.
pub fn checks(aspect: &str, script: &Script, plan: &Plan, wording: Option<&str>) -> Vec<Check> {
    let prints = |judge: fn(&Expected, &Observation) -> Option<Finding>| {
        let expected = Expected::new(script, wording);
        vec![Check::Satisfies(Arc::new(move |seen| judge(&expected, seen)))]
    };
    let puzzle = |part: usize| {
        let (after, how) = (script.after().as_ref().map(to_bytes).unwrap_or_default(), PARTS[part].clone());
        vec![if let Script::Create(_) = script {
            Check::Returns(after, how)
        } else {
            Check::leaves(plan, PUZZLE, &after, how)
        }]
    };
    match (aspect, script) {
        ("exit", Script::CreateMissing) => vec![Check::Ends(Some(1))],
        ("message", Script::CreateMissing) => prints(Expected::message),
        ("value", _) if let Some(answer) = script.answer() => {
            vec![Check::Returns(
                vec![answer.into()],
                Comparison::of_result(Type::Bool, Closeness::Truth(0.0)).into(),
            )]
        }
        (_, Script::CreateMissing | Script::MoveNull(_)) => Vec::new(),
        ("tiles", _) => puzzle(0),
        ("row-ends", _) => puzzle(1),
        ("steps", _) => puzzle(2),
        ("position", Script::Find(board, car)) if let Some(car) = board.car(*car) => {
            let how = Arc::new(Comparison::new("the position", Type::Int, Closeness::Exact));
            let leaves = |(output, number): (_, usize)| {
                Check::leaves(plan, output, &(number as i32).to_ne_bytes(), how.clone())
            };
            OUTPUTS.into_iter().zip([car.row, car.col]).map(leaves).collect()
        }
        ("rows", _) => prints(Expected::rows),
        ("layout", _) => prints(Expected::layout),
        ("step-line", _) => prints(Expected::step_line),
        _ => Vec::new(),
    }
}

/// Words the first of these aspects that a wrong result or a wrong struct breaks.
pub fn explain(aspects: &[String], script: &Script, trial: &Trial, seen: &Observation) -> Finding {
    let is_broken = |aspect: &&String| {
        checks(aspect, script, &trial.plan, None).iter().any(|check| !holds(check, trial, seen))
    };
    let explain = match aspects.iter().find(is_broken).map(String::as_str) {
        Some("value") => Expected::value,
        Some("position") => Expected::position,
        Some("row-ends") => Expected::row_ends,
        Some("steps") => Expected::steps,
        _ => Expected::tiles,
    };
    explain(&Expected::new(script, None), seen).unwrap_or_default()
}

pub fn picture(board: Option<&Board>) -> Evidence {
    Evidence::Grids {
        before: board.map(Board::draw).unwrap_or_default(),
        expected: Vec::new(),
        actual: Vec::new(),
    }
}

pub fn printed(text: &[u8]) -> Evidence {
    Evidence::Text { expected: Vec::new(), actual: shown_lines(text).into_iter().take(24).collect() }
}

/// What is worked out once for a whole class.
struct Expected {
    script: Script,
    wording: Option<String>,
    before: Vec<u8>,
    after: Vec<u8>,
    rows: Vec<String>,
}

impl Expected {
    fn new(script: &Script, wording: Option<&str>) -> Self {
        let after = script.after();
        Self {
            script: script.clone(),
            wording: wording.map(String::from),
            before: script.board().map(to_bytes).unwrap_or_default(),
            after: after.as_ref().map(to_bytes).unwrap_or_default(),
            rows: after.as_ref().map(Board::draw).unwrap_or_default(),
        }
    }

    /// The struct that the call made or left.
    fn made(&self, seen: &Observation) -> Vec<u8> {
        match self.script {
            Script::Create(_) => seen.returned.clone(),
            _ => Change::applied(seen.change(PUZZLE.0), &self.before),
        }
    }

    fn total(&self) -> i32 {
        PuzzleBytes(&self.after).total_steps().unwrap_or_default()
    }

    /// What the call is about, as the start of an explanation.
    fn situation(&self) -> String {
        match &self.script {
            Script::Move(board, (car, step)) => match board.moved(*car, *step) {
                Ok(moved) => {
                    let way = [["left", "right"], ["up", "down"]][usize::from(moved.is_vertical)]
                        [usize::from(*step > 0)];
                    format!("Car {car} has room to move {way} by {}", step.abs())
                }
                Err(refusal) => format!("This move is not valid, because {}", refusal.reason(*car)),
            },
            Script::MoveNull(_) => "There is no puzzle, as rh is NULL".into(),
            Script::Find(board, car) => match board.car(*car) {
                Some(found) => format!("Car {car} starts at row {}, column {}", found.row, found.col),
                None => format!("There is no car {car}"),
            },
            Script::Solved(board) => {
                format!("Car 0 is {}in the exit hole", if board.is_solved() { "" } else { "not " })
            }
            _ => "The puzzle has just been read from its file".into(),
        }
    }

    fn finding(
        &self,
        rest: &str,
        values: impl IntoIterator<Item = (&'static str, String, String)>,
    ) -> Option<Finding> {
        let values = values.into_iter().map(|(name, expected, actual)| Evidence::Value {
            name: name.into(),
            expected,
            actual,
        });
        let board = self.script.board().map(|board| picture(Some(board)));
        Some(Finding {
            summary: format!("{}{rest}", self.situation()),
            evidence: board.into_iter().chain(values).collect(),
        })
    }

    fn value(&self, _: &Observation) -> Option<Finding> {
        let expected = self.script.answer()?;
        self.finding(
            &format!(", so it must return {expected}."),
            [("returned", expected.to_string(), (!expected).to_string())],
        )
    }

    fn position(&self, seen: &Observation) -> Option<Finding> {
        let Script::Find(board, car) = &self.script else { return None };
        let expected = board.car(*car).map(|car| [car.row as i32, car.col as i32])?;
        let found = OUTPUTS
            .map(|buffer| seen.change(buffer.0)?.bytes.first_chunk().map(|bytes| i32::from_ne_bytes(*bytes)));
        let show = |n: usize| {
            found[n]
                .filter(|value| !is_junk(&value.to_ne_bytes()))
                .map_or("not set".into(), |value| value.to_string())
        };
        self.finding(".", [0, 1].map(|n| (["*row", "*col"][n], expected[n].to_string(), show(n))))
    }

    fn tiles(&self, seen: &Observation) -> Option<Finding> {
        let made = self.made(seen);
        let (before, summary) = match &self.script {
            Script::Move(board, _) if self.before == self.after => (board.draw(), format!("{}, so nothing may change.", self.situation())),
            Script::Move(board, _) if PuzzleBytes(&made).has_tiles_of(PuzzleBytes(&self.before)) => (board.draw(), format!("{}, but it did not move.", self.situation())),
            Script::Move(board, _) => (board.draw(), format!("{}, but the grid ends up wrong.", self.situation())),
            _ => (Vec::new(), "The grid is not the one in the file. A ? is a character that was never set, or cannot be shown.".into()),
        };
        Some(Finding {
            summary,
            evidence: vec![Evidence::Grids {
                before,
                expected: self.rows.clone(),
                actual: PuzzleBytes(&made).draw(),
            }],
        })
    }

    fn row_ends(&self, seen: &Observation) -> Option<Finding> {
        let (row, found) = PuzzleBytes(&self.made(seen)).unterminated()?;
        let summary = format!(
            "Each row is a string of 8 characters, so grid[{row}][8] should be '\\0'. It is '{found}'."
        );
        Some(Finding { summary, evidence: vec![picture(self.script.board())] })
    }

    fn steps(&self, seen: &Observation) -> Option<Finding> {
        let (expected, actual) = (self.total(), PuzzleBytes(&self.made(seen)).total_steps());
        let rest = match &self.script {
            Script::Move(board, _) if board.total_steps == expected => {
                format!(", so totalSteps should stay at {expected}.")
            }
            Script::Move(board, _) => {
                format!(", so totalSteps should go from {} to {expected}.", board.total_steps)
            }
            _ => ", so totalSteps should be 0.".into(),
        };
        self.finding(
            &rest,
            [(
                "totalSteps",
                expected.to_string(),
                actual.map_or("nothing".into(), |steps| steps.to_string()),
            )],
        )
    }

    fn message(&self, seen: &Observation) -> Option<Finding> {
        let output = &seen.output.start;
        let (holds, what) = match &self.wording {
            Some(wording) => (has_wording(output, wording, 0), format!("\"{}\"", wording.trim())),
            None => (!output.trim_ascii().is_empty(), "a message".into()),
        };
        (!holds).then(|| Finding {
            summary: format!("There is no such file, so it should print {what}."),
            evidence: vec![printed(output)],
        })
    }

    /// The output beside the rows, with any step line taken as it is.
    fn beside_rows(&self, seen: &Observation, summary: &str) -> Finding {
        let actual: Vec<_> = shown_lines(&seen.output.start).into_iter().take(24).collect();
        let step_line = actual.last().filter(|line| !line.contains('#') && !line.trim().is_empty()).cloned();
        let expected = self.rows.iter().map(|row| format!("{row}\n")).chain(step_line).collect();
        Finding { summary: summary.into(), evidence: vec![Evidence::Text { expected, actual }] }
    }

    fn rows(&self, seen: &Observation) -> Option<Finding> {
        let lines: Vec<_> = lines(Screen::of(&seen.output.start).board).collect();
        let holds = lines.iter().copied().eq(self.rows.iter().map(String::as_bytes));
        (!holds).then(|| self.beside_rows(seen, "It should print the 8 rows of the grid, one a line."))
    }

    fn layout(&self, seen: &Observation) -> Option<Finding> {
        // What a ninth row prints. Colours and bells are the student's own choice.
        let is_junk = |byte: &u8| byte.is_ascii_control() && !b"\n\r\t\x07\x1b".contains(byte);
        let rows = self.rows.join("\n") + "\n";
        let text = &seen.output.start[seen.output.start.iter().take_while(|byte| **byte == b'\n').count()..];
        let holds = text.strip_prefix(rows.as_bytes()).is_some_and(|rest| {
            !rest.windows(9).any(|part| part == b"########\n") && !rest.iter().any(is_junk)
        });
        (!holds).then(|| {
            self.beside_rows(
                seen,
                "The 8 rows should come first and once, with one \\n after each, no extra spaces and no ninth row.",
            )
        })
    }

    fn step_line(&self, seen: &Observation) -> Option<Finding> {
        let (after, total) = (Screen::of(&seen.output.start).after, self.total());
        let (holds, what) = match &self.wording {
            Some(wording) => (
                has_wording(after, wording, total) && has_number(after, total),
                format!("\"{}\"", filled(wording, total)),
            ),
            None => (has_number(after, total), format!("the number {total}, in any words")),
        };
        let summary = format!("totalSteps is {total}, so after the rows it should print {what}.");
        (!holds).then(|| Finding { summary, evidence: vec![printed(&seen.output.start)] })
    }
}
