//! `roadtest new`

mod files;
mod functions;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};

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
        draft::{self, program::ProgramDraft},
    },
    compile::Declared,
    domain::{MAIN, Signature, Size},
    marking::Suite,
    report::{plural, quoted},
    rubric::{self, Answers, Folder, MAIN_FILE, Rubric, Tests},
    sandbox,
    tools::Tools,
};

/// Start an assignment of your own from a model solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  roadtest new lab --from solution.c                       the headers that it includes come along
  roadtest new lab --from list.c stack.c --provide io.c    students hand in two files
  roadtest new lab --from solution.c -D SIZE=10
  roadtest new lab --from solution.c --also other.c        keep to what both agree on
  roadtest new lab --from solution.c --tests tests         a whole program")]
pub struct Arguments {
    /// Where the assignment goes. Nothing is overwritten
    folder: PathBuf,
    /// Your version of each file that students hand in. Each function becomes a task, except main and those that are static
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    from: Vec<PathBuf>,
    /// C files, headers and data files that the course supplies
    #[arg(long, value_name = "FILE", num_args = 1..)]
    provide: Vec<PathBuf>,
    /// Other correct solutions. Inputs on which one differs from yours are left out, and shown as questions
    #[arg(long, value_name = "FILE", num_args = 1..)]
    also: Vec<PathBuf>,
    /// A macro that every file is compiled with
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    define: Vec<String>,
    /// Mark the whole program, with the tests in this folder: NAME.in, NAME.args and NAME.out, or input1.txt and output1.txt
    #[arg(long, value_name = "FOLDER")]
    tests: Option<PathBuf>,
}

/// What a draft is made from.
struct Drafter<'a> {
    title: &'a str,
    given: &'a Given,
    solution: &'a Solution,
    tools: &'a Arc<Tools>,
}

/// By their paths in the assignment's folder.
type Files = Vec<(String, Vec<u8>)>;

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let folder = &arguments.folder;
    let title = std::path::absolute(folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut given = Given::read(arguments, &title)?;
    let tools = Tools::new(sandbox::OWN_PROGRAM.as_ref(), setup::confinement_for_own_code())?;
    let paths: Vec<_> = given.paths.iter().map(|path| path.display().to_string()).collect();
    let mut solution = Solution::new(&paths, &given.model, &given.course, &tools)?;
    let probe = |solution: &Solution| solution.declared(&[], &Size::default(), &[], &tools);
    let mut declared = if arguments.tests.is_none() { probe(&solution)? } else { Declared::default() };
    if draft::lacks_constructor(
        &draft::functions(&solution.project, &declared).into_iter().flatten().collect::<Vec<_>>(),
    ) {
        tell(
            "note",
            "no function makes the struct that a header names, so it is not opaque and the template has its fields",
        );
        given.course.opaque = Some(Vec::new());
        solution.course = given.course.clone();
        declared = probe(&solution)?;
    }
    let drafter = Drafter { title: &title, given: &given, solution: &solution, tools: &tools };
    let (files, what) = match &arguments.tests {
        Some(tests) => drafter.program(tests)?,
        None => drafter.functions(declared)?,
    };
    let mut files = under(folder, files);
    // What was given may be in its place already.
    let given_paths: Vec<_> = given.paths.iter().chain(&arguments.tests).flat_map(fs::canonicalize).collect();
    files.retain(|(path, _)| {
        !fs::canonicalize(path).is_ok_and(|real| given_paths.iter().any(|given| real.starts_with(given)))
    });
    create(&files)?;
    let shown = quoted(&folder.to_string_lossy());
    print(&format!(
        "Wrote {what} into {shown}. Read {}, which students will see. Edit {MAIN_FILE}, and then run\n\n    roadtest audit {shown}\n",
        given.template_places().join(" and ")
    ))?;
    Ok(Exit::Done)
}

fn under(folder: &Path, files: Files) -> Vec<(PathBuf, Vec<u8>)> {
    files.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect()
}

impl Drafter<'_> {
    fn files(&self, yaml: String, functions: &[&Signature]) -> Files {
        let own =
            [(MAIN_FILE.into(), yaml.into()), ("assignment.schema.json".into(), rubric::schema().into())];
        own.into_iter().chain(self.given.copies(self.title, functions)).collect()
    }

    /// Loads a draft from a temporary folder. An error does not name that, or a line of the draft.
    fn load<T>(&self, files: Files, finish: impl FnOnce(Rubric) -> Result<T>) -> Result<T> {
        let draft = tempfile::tempdir()?;
        create(&under(draft.path(), files))?;
        let place = format!("{}/", draft.path().display());
        let without_place = |mut rubric: Rubric| {
            let model = if let Answers::Model { paths, .. } = &mut rubric.answers.value {
                &mut paths[..]
            } else {
                &mut []
            };
            for path in model.iter_mut().chain(rubric.also.iter_mut().flat_map(|other| &mut other.paths)) {
                *path = path.replace(&place, "");
            }
            finish(rubric)
        };
        Rubric::load(&Folder::OnDisk(draft.path().into())).and_then(without_place).map_err(|error| {
            let why = format!("{error:#}").replace(&place, "");
            let rest = why.strip_prefix(&format!("{MAIN_FILE}:")).and_then(|rest| rest.split_once(": "));
            anyhow!("{}", rest.map_or(&*why, |(_, why)| why))
        })
    }

    fn try_out(&self, files: Files) -> Result<Suite> {
        let suite =
            self.load(files, |rubric| Suite::new(rubric, DEFAULT_SEED, &|| Ok(self.tools.clone())))?;
        let missed = suite.assignment.custom.as_ref().and_then(|custom| custom.missed_files().next());
        missed.map_or(Ok(suite), |why| Err(anyhow!(why)))
    }

    /// One task, which runs the course's tests.
    fn program(&self, folder: &Path) -> Result<(Files, String)> {
        let (name, tests) = (self.solution.name(), Tests::read(folder, &self.given.model)?);
        ensure!(
            self.solution.project.has_own(MAIN),
            "{name} has no main, and --tests is for a whole program"
        );
        if !tests.strays.is_empty() {
            tell("note", &tests.describe_strays(&folder.display().to_string()));
        }
        let copies = tests.files.iter().map(|(path, bytes)| (format!("tests/{path}"), bytes.to_vec()));
        let files = |yaml| self.files(yaml, &[]).into_iter().chain(copies.clone()).collect();
        let draft = ProgramDraft {
            title: self.title,
            files: &self.given.keys(),
            model: self.solution.project.whole(),
        };
        let in_their_folder = |error: anyhow::Error| {
            anyhow!(error.to_string().replacen(
                "with tests/",
                &format!("with {}", folder.join("").display()),
                1
            ))
        };
        let asked = self.try_out(files(draft.first_try())).map_err(in_their_folder)?.assignment.custom;
        let asked = asked.filter(|asked| ProgramDraft::shows_its_work(asked));
        let asked = asked
            .with_context(|| format!("{name} prints nothing, writes nothing and returns 0 in every test"))?;
        Ok((files(draft.finished(&asked)), format!("a program with {}", plural(tests.all.len(), "test"))))
    }
}
