//! `roadtest rules`

use std::path::PathBuf;

use anyhow::Result;

use super::{
    Exit, print,
    setup::{self, DEFAULT_SEED},
};
use crate::{
    report,
    rubric::{Folder, Rubric},
};

/// Print the tasks, rules, marks and rulings as Markdown, to publish before the deadline
#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in assignment, or a folder of cases [default: every built-in one]
    #[arg(long, value_name = "NAME|FOLDER")]
    assignment: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let folders = match &arguments.assignment {
        Some(name) => vec![Folder::named(name)?],
        None => Folder::built_in().collect(),
    };
    let page = |folder: &Folder| {
        let suite = setup::suite(Rubric::load(folder)?, DEFAULT_SEED)?;
        Ok(report::rules(&suite.rubric, &suite.scheme()))
    };
    print(&folders.iter().map(page).collect::<Result<Vec<_>>>()?.join("\n"))?;
    Ok(Exit::Done)
}
