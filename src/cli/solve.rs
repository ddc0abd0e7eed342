//! `roadtest solve`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{Exit, print};
use crate::{
    assignments::{ENGINES, Game, Picture, Position},
    intake::{decode, read_file},
    report::plural,
};

/// Print a shortest solution of a Rush Hour puzzle or a Traffic Jam road
///
/// Exits with 0 if there is one, 1 if there is none and 2 for an error.
#[derive(clap::Args)]
pub struct Arguments {
    /// A Rush Hour puzzle file, or a road as PrintRoad draws it
    puzzle: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let games = ENGINES.iter().filter_map(|(_, engine)| engine.spec.game);
    let Some(solution) = read(&arguments.puzzle, games)?.solve()? else {
        return print("There is no solution.\n").map(|()| Exit::Unmet);
    };
    let moves: String = solution.moves.iter().map(|typed| format!("{typed}\n")).collect();
    print(&format!("Shortest solution: {}\n{moves}", plural(solution.length, solution.unit)))?;
    Ok(Exit::Done)
}

/// The puzzle in a file, as one of whichever game it looks most like.
pub fn read<'a>(path: &Path, games: impl Iterator<Item = &'a dyn Game>) -> Result<Box<dyn Position>> {
    let text = decode(&read_file(path, 1)?);
    let malformed = |fault| anyhow!("{}:{fault}", path.display());
    let picture = Picture::find(&text).map_err(malformed)?;
    games
        .max_by_key(|game| game.likeness(&picture))
        .context("there is no game")?
        .read(&picture)
        .map_err(malformed)
}
