//! `roadtest play`

use std::{
    io::{BufRead, Read},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow};
use clap::builder::PossibleValuesParser;

use super::{Exit, print, solve};
use crate::assignments::{ENGINES, Picture, Position, Turn};

const MAX_LINE_BYTES: u64 = 1024;

/// Play a game on the reference engine, to see what right looks like
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(ENGINES.iter().map(|(name, _)| name)))]
    game: String,
    /// A puzzle file, as `roadtest solve` takes it [default: the handout's]
    puzzle: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let engine = ENGINES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&arguments.game));
    let game = engine.and_then(|(_, engine)| engine.spec.game).context("that assignment is not a game")?;
    let mut position = match &arguments.puzzle {
        Some(path) => solve::read(path, [game].into_iter())?,
        None => Picture::find(game.sample())
            .and_then(|picture| game.read(&picture))
            .map_err(|fault| anyhow!("{fault}"))?,
    };
    print(&format!(
        "{}\nType `hint` for the best move, or `quit`.\n\n{}",
        position.instructions(),
        position.draw()
    ))?;
    loop {
        print("> ")?;
        let mut line = Vec::new();
        std::io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        let answer = match String::from_utf8_lossy(&line).trim().to_lowercase().as_str() {
            _ if line.is_empty() => return print("\n").map(|()| Exit::Done),
            "quit" | "exit" => return Ok(Exit::Done),
            "" => continue,
            "hint" => hint(&*position),
            typed => match position.play(typed) {
                Turn::Refused(why) => why + "\n",
                Turn::Moved => position.draw(),
                Turn::Won(words) => {
                    return print(&format!("{}{words}\n", position.draw())).map(|()| Exit::Done);
                }
            },
        };
        print(&answer)?;
    }
}

fn hint(position: &dyn Position) -> String {
    match position.solve() {
        Ok(Some(solution)) => {
            solution.moves.first().map_or("It is solved already.\n".into(), |first| format!("Try {first}\n"))
        }
        Ok(None) => "There is no solution from here.\n".into(),
        Err(error) => format!("No hint: {error}.\n"),
    }
}
