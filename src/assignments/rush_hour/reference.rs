//! Turns a script into a trial. Each function gets a struct that the engine has built.

use anyhow::Result;

use super::{
    aspects, inputs::LONG_PATH, layout::to_bytes, repro, script::Script, session::Session, solve::Move,
};
use crate::{
    assignments::{Focus, Reference},
    model::{Argument, Check, Finding, INPUT_FILE, Observation, Plan, Scenario, Step, Trial, Unset},
    worker::protocol::Surroundings,
};

pub const PUZZLE: usize = 0;
pub const OUTPUTS: [usize; 2] = [0, 1];
pub const MISSING_FILE: &str = "missing.txt";
const LONGEST_PATH: usize = 498;
/// For a program that keeps its window open until Enter or any key is pressed.
const LAST_KEYS: &str = "\n\n0\n";
const TILES: u32 = 64;

/// The choices that one submission has made.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// 2 for a `main` that wants the car and the step on lines of their own.
    pub lines_a_move: usize,
    /// 1 for a `main` that starts with "Press Enter".
    pub lines_before_path: usize,
    /// For a `main` that counts on `fflush(stdin)` or `rewind(stdin)` to drop the rest of a line.
    pub discards: bool,
}

impl Dialect {
    pub fn typed(&self, path: &str, moves: &[Move]) -> String {
        let between = if self.lines_a_move == 1 { ' ' } else { '\n' };
        let moves: String = moves.iter().map(|(car, step)| format!("{car}{between}{step}\n")).collect();
        let last_keys = if moves.is_empty() { "" } else { LAST_KEYS };
        format!("{}{path}\n{moves}{last_keys}", "\n".repeat(self.lines_before_path))
    }

    fn plan(&self, focus: &Focus, script: &Script) -> Plan {
        let mut plan = Plan { scale: TILES, may_discard: self.discards, ..Plan::default() };
        let int = |number: i32| Argument::by_value(&number.to_ne_bytes());
        let by_value = |board| Argument::by_value(&to_bytes(board));
        let mut buffer = |bytes: Vec<u8>| {
            plan.buffers.push(bytes);
            Argument::Buffer(plan.buffers.len() - 1)
        };
        let path = path(focus);
        let arguments = match script {
            Script::CreateMissing => vec![buffer(format!("{MISSING_FILE}\0").into())],
            Script::Create(_) => vec![buffer(format!("{path}\0").into())],
            Script::Print(board) | Script::Solved(board) => vec![by_value(board)],
            Script::Find(board, car) => [by_value(board), int(*car)]
                .into_iter()
                .chain(OUTPUTS.map(|_| buffer(vec![Surroundings::JUNK[0]; size_of::<i32>()])))
                .collect(),
            Script::Move(board, (car, step)) => vec![buffer(to_bytes(board)), int(*car), int(*step)],
            Script::MoveNull((car, step)) => vec![Argument::Null, int(*car), int(*step)],
            Script::Game(..) => Vec::new(),
        };
        plan.steps.push(Step::Call { function: script.function(), arguments });
        if let Script::Find(_, car @ 0..=9) | Script::Move(_, (car @ 0..=9, _)) = script {
            plan.decoy = Some(b'0' + *car as u8);
        }
        if let Script::Find(..) = script {
            plan.unset = OUTPUTS.map(|buffer| Unset { buffer, bytes: 0..size_of::<i32>() }).into();
        }
        if let Script::Create(board) | Script::Game(board, _) = script {
            plan.file = Some((board.draw().join("\n") + "\n").into_bytes());
        }
        plan.may_wait =
            matches!(script, Script::Game(..)) && !focus.aspects.iter().any(|aspect| aspect == "ending");
        plan.typed = match script {
            Script::CreateMissing => Some(LAST_KEYS.as_bytes().to_vec()),
            Script::Game(_, moves) => Some(self.typed(&path, needed(focus, moves)).into_bytes()),
            _ => None,
        };
        plan
    }

    fn checks(&self, focus: &Focus, script: &Script) -> Vec<Check> {
        let (aspects, wording) = (focus.aspects.iter(), focus.wording.as_deref());
        let Script::Game(board, moves) = script else {
            return aspects.filter_map(|aspect| aspects::check(aspect, script, wording)).collect();
        };
        let session = Session::new(board, moves, *self, wording);
        aspects.filter_map(|aspect| session.check(aspect)).collect()
    }
}

/// A rule about how a game starts types no move, so a fault in reading one cannot break it.
fn needed<'a>(focus: &Focus, moves: &'a [Move]) -> &'a [Move] {
    if focus.aspects.iter().all(|aspect| aspect == "prompt" || aspect == "first-board") { &[] } else { moves }
}

pub fn path(focus: &Focus) -> String {
    let length = if LONG_PATH.contains(&focus.inputs.as_str()) { LONGEST_PATH } else { INPUT_FILE.len() };
    "./".repeat((length - INPUT_FILE.len()) / 2) + INPUT_FILE
}

/// The judged call, as a student would write it.
pub fn call(script: &Script, path: &str) -> String {
    match script {
        Script::CreateMissing => format!("createPuzzle(\"{MISSING_FILE}\")"),
        Script::Create(_) => format!("createPuzzle(\"{path}\")"),
        Script::Print(_) => "printPuzzle(rh)".into(),
        Script::Find(_, car) => format!("findCarPos(rh, {car}, &row, &col)"),
        Script::Move(_, (car, step)) => format!("moveCar(&rh, {car}, {step})"),
        Script::MoveNull((car, step)) => format!("moveCar(NULL, {car}, {step})"),
        Script::Solved(_) => "hasSolvedPuzzle(rh)".into(),
        Script::Game(..) => "YourMain()".into(),
    }
}

impl Reference for Dialect {
    fn key(&self) -> Option<String> {
        Some(format!("{self:?}"))
    }

    fn trials(&self, focus: &Focus, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let trial = |scenario: &Scenario| {
            let script = Script::of(scenario)?;
            Ok(Trial {
                size: scenario.size.clone(),
                plan: self.plan(focus, &script),
                checks: self.checks(focus, &script),
            })
        };
        scenarios.iter().map(trial).collect()
    }

    fn calls(&self, focus: &Focus, scenario: &Scenario) -> Result<Vec<String>> {
        let script = Script::of(scenario)?;
        let path =
            if path(focus) == INPUT_FILE { INPUT_FILE.into() } else { format!("./././ ... /{INPUT_FILE}") };
        let mut lines = Vec::new();
        lines.extend(
            (path != INPUT_FILE).then(|| format!("/* The path is {LONGEST_PATH} characters long. */")),
        );
        let Script::Game(board, moves) = &script else {
            lines.push(call(&script, &path) + ";");
            return Ok(lines);
        };
        let typed = self.typed(&path, needed(focus, moves));
        let (rows, typed): (_, Vec<_>) = (board.draw(), typed.trim_end_matches(LAST_KEYS).lines().collect());
        lines.push(format!("{INPUT_FILE}    what is typed"));
        lines.extend((0..rows.len().max(typed.len())).map(|n| {
            format!("{:18}{}", rows.get(n).map_or("", |row| row), typed.get(n).unwrap_or(&""))
                .trim_end()
                .to_owned()
        }));
        Ok(lines)
    }

    fn explain(
        &self,
        _: &Focus,
        scenario: &Scenario,
        _: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        let script = Script::of(scenario)?;
        Ok(match (failed, script.board()) {
            (Some(Check::Satisfies(judge)), _) => judge(seen).unwrap_or_default(),
            (_, Some(board)) if !matches!(script, Script::Game(..)) => {
                Finding { summary: String::new(), evidence: vec![aspects::picture(Some(board))] }
            }
            _ => Finding::default(),
        })
    }

    fn main(
        &self,
        focus: &Focus,
        scenario: &Scenario,
        _: &Trial,
        _: u8,
        _: &dyn Fn(usize) -> bool,
    ) -> Result<String> {
        Ok(repro::main(self, &Script::of(scenario)?, &path(focus)))
    }
}
