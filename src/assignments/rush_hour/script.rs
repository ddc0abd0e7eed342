//! A scenario in the game's own terms.

use super::{
    CREATE, FIND, GAME, MOVE, PRINT, SOLVED,
    engine::{Board, Refusal},
    solve::{self, Move},
};
use crate::{
    assignments::{Picture, search::MAX_POSITIONS},
    domain::{Call, Scenario, Size, Value},
};

/// No starter has this name, so code that ignores the name it is given cannot find the file.
pub const PUZZLE_FILE: &str = "given-4093.txt";
/// Keeps a stray access within the margins that the worker watches.
const MAX_NUMBER: u64 = 1000;
/// Keeps a game's output within what a worker keeps.
const MAX_MOVES: usize = 150;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Script {
    CreateMissing,
    Create(Board),
    Print(Board),
    Find(Board, i32),
    Move(Board, Move),
    MoveNull(Move),
    Solved(Board),
    /// The moves are typed, and the last of them wins.
    Game(Board, Vec<Move>),
}

/// One typed move of a game, and the board after it.
pub struct Round {
    pub typed: Move,
    pub refusal: Option<Refusal>,
    pub board: Board,
}

pub fn rounds(start: &Board, moves: &[Move]) -> Vec<Round> {
    let mut board = start.clone();
    let round = |&(car, step): &Move| Round {
        typed: (car, step),
        refusal: board.make(car, step).err(),
        board: board.clone(),
    };
    moves.iter().map(round).collect()
}

impl Script {
    pub fn of(scenario: &Scenario) -> anyhow::Result<Self> {
        Self::read(scenario).map_err(anyhow::Error::msg)
    }

    /// Refuses whatever the handout does not cover.
    pub fn read(scenario: &Scenario) -> Result<Self, String> {
        const FORM: &str = "a case is createPuzzle(FILE.txt), any moveCar(car, step), and at most one of printPuzzle(), \
            findCarPos(car), hasSolvedPuzzle() and main(); or createPuzzle(missing), or moveCar(NULL, car, step), alone";
        let (first, rest) = scenario.calls.split_first().ok_or(FORM)?;
        let mut board = match (first.function, &first.arguments[..], rest) {
            (CREATE, [Value::Text(word)], []) if word == "missing" => return Ok(Self::CreateMissing),
            (MOVE, [Value::Null, car, step], []) => {
                return Ok(Self::MoveNull((number(car)?, number(step)?)));
            }
            (CREATE, [Value::File { name, text }, steps @ ..], _) if steps.len() <= 1 => {
                let board = Picture::find(text)
                    .and_then(|picture| Board::read(&picture))
                    .map_err(|fault| format!("{name}:{fault}"))?;
                Board { total_steps: steps.first().map_or(Ok(0), number)?, ..board }
            }
            _ => return Err(FORM.into()),
        };
        let Some((last, earlier)) = rest.split_last() else {
            return Ok(Self::Create(Board { total_steps: 0, ..board }));
        };
        let as_move = |call: &Call| match (call.function, &call.arguments[..]) {
            (MOVE, [car, step]) => Ok((number(car)?, number(step)?)),
            _ => Err(FORM.to_owned()),
        };
        let moves: Vec<_> = earlier.iter().map(as_move).collect::<Result<_, _>>()?;
        if (last.function, last.arguments.len()) == (GAME, 0) {
            return Self::game(Board { total_steps: 0, ..board }, moves);
        }
        moves.into_iter().for_each(|(car, step)| _ = board.make(car, step));
        match (last.function, &last.arguments[..]) {
            (PRINT, []) => Ok(Self::Print(board)),
            (FIND, [car]) => Ok(Self::Find(board, number(car)?)),
            (SOLVED, []) if board.is_just_short() => {
                Err("whether car 0 has won when it is just short of the hole is not scored".into())
            }
            (SOLVED, []) => Ok(Self::Solved(board)),
            _ => Ok(Self::Move(board, as_move(last)?)),
        }
    }

    /// Moves that do not finish the game are followed by the shortest way to finish it.
    fn game(start: Board, mut moves: Vec<Move>) -> Result<Self, String> {
        let played = rounds(&start, &moves);
        let boards: Vec<_> = [&start].into_iter().chain(played.iter().map(|round| &round.board)).collect();
        let (end, earlier) = (boards[moves.len()], &boards[..moves.len()]);
        if start.is_solved() || earlier.iter().any(|board| board.is_solved()) {
            return Err("this game is over before its last move".into());
        } else if boards.iter().any(|board| board.is_just_short()) {
            return Err(
                "car 0 must not stop just short of the hole, where it is not clear whether it has won".into(),
            );
        }
        if !end.is_solved() {
            moves.extend(
                solve::shortest(end, MAX_POSITIONS)
                    .map_err(|error| error.to_string())?
                    .ok_or("this puzzle has no solution")?,
            );
        }
        if moves.len() > MAX_MOVES {
            Err(format!("a game has at most {MAX_MOVES} moves"))
        } else {
            Ok(Self::Game(start, moves))
        }
    }

    pub fn scenario(&self) -> Scenario {
        let call = |function, arguments: &[i32]| {
            Call::new(function, arguments.iter().map(|n| Value::Int((*n).into())).collect())
        };
        let with = |first: Value, mut call: Call| {
            call.arguments.insert(0, first);
            call
        };
        let create = |board: &Board| {
            with(
                Value::File { name: PUZZLE_FILE.into(), text: board.draw().join("\n") },
                call(CREATE, &[board.total_steps]),
            )
        };
        let calls = match self {
            Self::CreateMissing => vec![with(Value::Text("missing".into()), call(CREATE, &[]))],
            Self::MoveNull((car, step)) => vec![with(Value::Null, call(MOVE, &[*car, *step]))],
            Self::Create(board) => vec![create(board)],
            Self::Print(board) => vec![create(board), call(PRINT, &[])],
            Self::Find(board, car) => vec![create(board), call(FIND, &[*car])],
            Self::Move(board, (car, step)) => vec![create(board), call(MOVE, &[*car, *step])],
            Self::Solved(board) => vec![create(board), call(SOLVED, &[])],
            Self::Game(board, moves) => {
                let moves = moves.iter().map(|(car, step)| call(MOVE, &[*car, *step]));
                [create(board)].into_iter().chain(moves).chain([call(GAME, &[])]).collect()
            }
        };
        Scenario::new(Size::default(), calls)
    }

    pub fn function(&self) -> usize {
        match self {
            Self::CreateMissing | Self::Create(_) => CREATE,
            Self::Print(_) => PRINT,
            Self::Find(..) => FIND,
            Self::Move(..) | Self::MoveNull(_) => MOVE,
            Self::Solved(_) => SOLVED,
            Self::Game(..) => GAME,
        }
    }

    /// The board that the judged call is given.
    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::CreateMissing | Self::MoveNull(_) => None,
            Self::Create(board)
            | Self::Print(board)
            | Self::Find(board, _)
            | Self::Move(board, _)
            | Self::Solved(board)
            | Self::Game(board, _) => Some(board),
        }
    }

    /// The board as it should be afterwards.
    pub fn after(&self) -> Option<Board> {
        let mut board = self.board()?.clone();
        let moves = match self {
            Self::Move(_, one) => std::slice::from_ref(one),
            Self::Game(_, moves) => moves,
            _ => &[],
        };
        moves.iter().for_each(|(car, step)| _ = board.make(*car, *step));
        Some(board)
    }

    /// What the call should return, if that is true or false.
    pub fn answer(&self) -> Option<bool> {
        match self {
            Self::Find(board, car) => Some(board.car(*car).is_some()),
            Self::Move(board, (car, step)) => Some(board.moved(*car, *step).is_ok()),
            Self::MoveNull(_) => Some(false),
            Self::Solved(board) => Some(board.is_solved()),
            _ => None,
        }
    }

    pub fn with_board(&self, board: Board) -> Self {
        match self.clone() {
            Self::Create(_) => Self::Create(board),
            Self::Print(_) => Self::Print(board),
            Self::Find(_, car) => Self::Find(board, car),
            Self::Move(_, made) => Self::Move(board, made),
            Self::Solved(_) => Self::Solved(board),
            Self::Game(_, moves) => Self::Game(board, moves),
            other => other,
        }
    }
}

fn number(value: &Value) -> Result<i32, String> {
    match value {
        Value::Int(number) if number.unsigned_abs() <= MAX_NUMBER => Ok(*number as i32),
        _ => Err(format!("cars and steps are whole numbers from -{MAX_NUMBER} to {MAX_NUMBER}")),
    }
}
