//! `roadtest new`

mod files;

use std::{fs, path::PathBuf};

use anyhow::{Result, ensure};

use self::files::Given;
use super::{
    Exit,
    init::create,
    print,
    setup::{self, DEFAULT_SEED},
    tell,
};
use crate::{
    assignments::custom::{
        Solution,
        scaffold::{self, Draft},
    },
    domain::Size,
    marking::Suite,
    report::{plural, quoted},
    rubric::{self, Folder, MAIN_FILE, Rubric},
    sandbox,
    tools::Tools,
};

/// Start an assignment of your own from a model solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest new lab --from solution.c                       the headers that it includes come along
  roadtest new lab --from list.c stack.c --provide io.c    students hand in two files
  roadtest new lab --from solution.c -D SIZE=10")]
pub struct Arguments {
    /// Where the assignment goes. Nothing is overwritten
    folder: PathBuf,
    /// Your version of each file that students hand in. Each function becomes a task, except main and those that are static
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    from: Vec<PathBuf>,
    /// C files, headers and data files that the course supplies
    #[arg(long, value_name = "FILE", num_args = 1..)]
    provide: Vec<PathBuf>,
    /// A macro that every file is compiled with
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    define: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (folder, given) = (&arguments.folder, Given::read(arguments)?);
    let tools = Tools::new(sandbox::OWN_PROGRAM.as_ref(), setup::confinement_for_own_code())?;
    let paths: Vec<_> = given.paths.iter().map(|path| path.display().to_string()).collect();
    let solution = Solution::new(&paths, &given.model, &given.course, &tools)?;
    let title = std::path::absolute(folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files = |tasks: &[Draft]| {
        let functions: Vec<_> = tasks.iter().map(|task| task.signature).collect();
        let yaml = scaffold::rubric(&title, &given.keys(), solution.project.whole(), tasks);
        let own =
            [(MAIN_FILE.into(), yaml.into()), ("assignment.schema.json".into(), rubric::schema().into())];
        own.into_iter().chain(given.copies(&title, &functions))
    };
    let runs = |task: Draft| {
        let draft = tempfile::tempdir()?;
        create(&files(&[task]).map(|(name, bytes)| (draft.path().join(name), bytes)).collect::<Vec<_>>())?;
        Suite::new(Rubric::load(&Folder::OnDisk(draft.path().into()))?, DEFAULT_SEED, &|| Ok(tools.clone()))
            .map(drop)
    };

    let declared = solution.declared(&[], &Size::default(), &[], &tools)?;

    let (functions, mut tasks) = (scaffold::functions(&solution.project, &declared), Vec::new());
    for function in &functions {
        let outcome = function.as_ref().map_err(String::clone).and_then(|signature| {
            let mut why = String::new();
            let drafts = scaffold::RANGES
                .into_iter()
                .flat_map(|range| [true, false].map(|has_again| Draft { signature, range, has_again }));
            let found = drafts
                .into_iter()
                .find(|task| runs(*task).map_err(|error| why = format!("{error:#}")).is_ok());
            let why = why
                .split_once(&format!("{MAIN_FILE}:"))
                .and_then(|(_, rest)| rest.split_once(": "))
                .map_or(&*why, |(_, why)| why);
            found.ok_or(format!(
                "no inputs could be guessed for {}, so add its task yourself: {why}",
                signature.name
            ))
        });
        match outcome {
            Ok(task) => tasks.push(task),

            Err(why) => tell("note", &why),
        }
    }
    ensure!(!tasks.is_empty(), "{} has no function that can be marked", solution.name());
    let mut files: Vec<_> = files(&tasks).map(|(name, bytes)| (folder.join(name), bytes)).collect();
    // What was given may be in its place already.
    let given_paths: Vec<_> = given.paths.iter().flat_map(fs::canonicalize).collect();
    files.retain(|(path, _)| !fs::canonicalize(path).is_ok_and(|real| given_paths.contains(&real)));
    create(&files)?;
    let shown = quoted(&folder.to_string_lossy());
    print(&format!(
        "Wrote {} into {shown}. Read {}, which students will see. Edit {MAIN_FILE}, and then run\n\n    roadtest audit {shown}\n",
        plural(tasks.len(), "task"),
        given.template_places().join(" and ")
    ))?;
    Ok(Exit::Done)
}
