//! `roadtest new`

use std::{fs, path::PathBuf};

use anyhow::{Result, bail, ensure};

use super::{
    Exit,
    init::create,
    print,
    setup::{self, DEFAULT_SEED},
    tell,
};
use crate::{
    assignments::custom::scaffold::{self, Draft},
    compile::Order,
    intake::{MAX_FILE_MB, decode, read_file},
    machinery::Machinery,
    marking::Suite,
    model::{Interface, Size},
    report::{plural, quoted},
    rubric::{self, Folder, MAIN_FILE, Rubric},
    sandbox,
    source::Source,
};

/// Start an assignment of your own from a model solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  roadtest new statistics --from solution.c")]
pub struct Arguments {
    /// Where the assignment goes. Nothing is overwritten
    folder: PathBuf,
    /// Each of its functions becomes a task, except main and those that are static
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
}

pub fn run(Arguments { folder, from }: &Arguments) -> Result<Exit> {
    let source = Source::new(decode(&read_file(from, MAX_FILE_MB)?));
    let machinery = Machinery::new(sandbox::OWN_PROGRAM.as_ref(), setup::confinement_for_own_code())?;
    let source = machinery.with_launcher(|launcher| machinery.resolved(&source, launcher))?;
    let title = std::path::absolute(folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files = |tasks: &[Draft]| {
        let functions: Vec<_> = tasks.iter().map(|task| task.signature).collect();
        [
            (MAIN_FILE, scaffold::rubric(&title, &source, tasks)),
            ("template.c", scaffold::template(&title, &source, &functions)),
            ("solution.c", source.text().into()),
            ("assignment.schema.json", rubric::schema()),
        ]
    };
    let draft = tempfile::tempdir()?;
    let runs = |task: Draft| {
        files(&[task]).iter().try_for_each(|(name, text)| fs::write(draft.path().join(name), text))?;
        Suite::new(Rubric::load(&Folder::OnDisk(draft.path().into()))?, DEFAULT_SEED, &|| {
            Ok(machinery.clone())
        })
        .map(drop)
    };

    let nothing = Interface { functions: Vec::new(), constants: Vec::new() };
    let order = Order { source: &source, interface: &nothing, sizes: &[Size::default()], salvage: false };
    if let Some(error) = machinery.with_launcher(|launcher| machinery.build(&order, launcher))?.errors.first()
    {
        bail!("{}:{}: this does not compile: {}", from.display(), error.line.unwrap_or(1), error.message);
    }

    let (functions, mut tasks) = (scaffold::functions(&source), Vec::new());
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
    ensure!(!tasks.is_empty(), "{} has no function that can be marked", from.display());
    let mut files: Vec<_> =
        files(&tasks).into_iter().map(|(name, text)| (folder.join(name), text.into_bytes())).collect();
    // The model may be in its place already.
    files.retain(|(path, _)| fs::canonicalize(path).ok() != fs::canonicalize(from).ok());
    create(&files)?;
    let shown = quoted(&folder.to_string_lossy());
    print(&format!(
        "Wrote {} into {shown}. Read template.c, which students will see. Edit {MAIN_FILE}, and then run\n\n    roadtest audit {shown}\n",
        plural(tasks.len(), "task")
    ))?;
    Ok(Exit::Done)
}
