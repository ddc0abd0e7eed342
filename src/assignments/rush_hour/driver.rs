//! A script as typed calls. Each function gets a struct that the engine has built.

use super::{
    inputs::LONG_PATH,
    layout::{puzzle_type, to_bytes},
    script::{PUZZLE_FILE, Script},
    solve::Move,
    typing::{LAST_KEYS, Typing},
};
use crate::{
    assignments::RuleTarget,
    domain::{Call, Driver, Size, StartingFile, Stdin, Type, Unset, Value, Variable, VariableId},
};

pub const PUZZLE: VariableId = VariableId(0);
pub const OUTPUTS: [VariableId; 2] = [VariableId(1), VariableId(2)];
pub const LONGEST_PATH: usize = 498;
const MISSING_FILE: &str = "missing.txt";
const TILES: u32 = 64;

pub fn driver(typing: Typing, target: &RuleTarget, script: &Script, path: &str) -> Driver {
    let mut driver = Driver::new(Size::default(), Vec::new(), TILES);
    let (int, puzzle) = (|number: &i32| Value::Int((*number).into()), Value::Variable(PUZZLE));
    let arguments = match script {
        Script::CreateMissing => vec![Value::Text(MISSING_FILE.into())],
        Script::Create(_) => vec![Value::Text(path.into())],
        Script::Print(_) | Script::Solved(_) => vec![puzzle],
        Script::Find(_, car) => [puzzle, int(car)].into_iter().chain(OUTPUTS.map(Value::Variable)).collect(),
        Script::Move(_, (car, step)) => vec![puzzle, int(car), int(step)],
        Script::MoveNull((car, step)) => vec![Value::Null, int(car), int(step)],
        Script::Game(..) => Vec::new(),
    };
    if let Script::Create(board) | Script::Game(board, _) = script {
        driver.world.files.push(StartingFile {
            name: PUZZLE_FILE.into(),
            contents: (board.draw().join("\n") + "\n").into(),
        });
    } else if let Some(board) = script.board() {
        driver.variables.push(Variable::unset("rh", puzzle_type()));
        driver.fill(PUZZLE, to_bytes(board));
    }
    if let Script::Find(..) = script {
        driver.variables.extend(["row", "col"].map(|name| Variable::unset(name, Type::Int)));
        driver.unset = OUTPUTS.map(|VariableId(buffer)| Unset { buffer, bytes: 0..size_of::<i32>() }).into();
    }
    if let Script::Find(_, car @ 0..=9) | Script::Move(_, (car @ 0..=9, _)) = script {
        driver.decoy = Some(b'0' + *car as u8);
    }
    let console = |typed: String, may_wait| Stdin::Console { typed: typed.into(), may_wait };
    driver.world.stdin = match script {
        Script::CreateMissing => console(LAST_KEYS.into(), false),
        Script::Game(_, moves) => console(
            typing.typed(path, needed(target, moves)),
            !target.aspects.iter().any(|aspect| aspect == "ending"),
        ),
        _ => Stdin::Absent,
    };
    driver.may_discard = typing.discards;
    driver.call(Call::new(script.function(), arguments));
    driver
}

/// A rule about how a game starts types no move, so a fault in reading one cannot break it.
pub fn needed<'a>(target: &RuleTarget, moves: &'a [Move]) -> &'a [Move] {
    if target.aspects.iter().all(|aspect| aspect == "prompt" || aspect == "first-board") {
        &[]
    } else {
        moves
    }
}

pub fn path(target: &RuleTarget) -> String {
    let length = if LONG_PATH.contains(&target.inputs.as_str()) { LONGEST_PATH } else { PUZZLE_FILE.len() };
    "./".repeat((length - PUZZLE_FILE.len()) / 2) + PUZZLE_FILE
}
