//! `roadtest init`

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use super::{
    Exit, print,
    setup::{self, DEFAULT_SEED},
};
use crate::{
    report::quoted,
    rubric::{Folder, Rubric},
};

/// Write an assignment's starter files. Nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  roadtest init traffic-jam project2")]
pub struct Arguments {
    /// traffic-jam, rush-hour, or a folder from your instructor
    assignment: PathBuf,
    /// Where the starter goes
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(Arguments { assignment, dir }: &Arguments) -> Result<Exit> {
    let folder = Folder::named(assignment)?;
    let suite = setup::suite(Rubric::load(&folder)?, DEFAULT_SEED)?;
    ensure!(!suite.template().is_empty(), "this assignment has no `template`");
    let files: Vec<_> = suite.starter().into_iter().map(|file| (dir.join(file.name), file.bytes)).collect();
    create(&files)?;
    let names: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
    let option = if matches!(folder, Folder::BuiltIn(_)) {
        String::new()
    } else {
        format!(" --assignment {}", quoted(&assignment.to_string_lossy()))
    };
    print(&format!(
        "Wrote {}. To see your marks at each save, run\n\n    roadtest check {}{option} --watch\n",
        names.join(" and "),
        quoted(&names[0])
    ))?;
    Ok(Exit::Done)
}

/// Writes all of the files, or none if any of them is there already.
pub fn create(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    for (path, _) in files {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} is there already, so nothing was written",
            path.display()
        );
    }
    files.iter().try_for_each(|(path, bytes)| {
        let made = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(path)?.write_all(bytes));
        made.with_context(|| format!("cannot write {}", path.display()))
    })
}
