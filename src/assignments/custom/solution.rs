//! The model solution as a project, and how messages name the places in it.

use anyhow::{Error, Result, anyhow, bail};
use itertools::Itertools;

use crate::{
    compile::{Build, BuildRequest, Declared, Diagnostic, Tells},
    domain::{Interface, Size},
    intake::Candidate,
    project::{Course, Project, Role},
    rubric::{Answers, Rubric},
    tools::Tools,
};

#[derive(Clone)]
pub struct Solution {
    pub project: Project,
    pub course: Course,
    /// What a message calls it.
    pub title: &'static str,
    /// Each file's name in the project, and its path.
    paths: Vec<(String, String)>,
}

impl Solution {
    pub fn new(paths: &[String], files: &[Candidate], course: &Course, tools: &Tools) -> Result<Self> {
        let paths = files.iter().map(|file| file.name.clone()).zip(paths.iter().cloned()).collect();
        Self::of(Project::of_all(files, course), paths, course, tools)
    }

    /// A rubric's model, with these files and their paths included at the end of its first C file.
    pub fn followed_by(rubric: &Rubric, more: [(&String, &Candidate); 2], tools: &Tools) -> Result<Self> {
        let Answers::Model { paths, files } = &rubric.answers.value else { bail!("there is no model") };
        let mut files = files.clone();
        let mut sources = files.iter_mut().filter(|file| Role::of(&file.name) != Role::Header);
        if let Some(first) = sources.next() {
            more.iter()
                .for_each(|(_, file)| first.bytes.extend(format!("\n#include \"{}\"\n", file.name).bytes()));
        }
        let all = paths.iter().zip(&files).chain(more).collect_vec();
        let sources = files.iter().filter(|file| Role::of(&file.name) != Role::Header).collect_vec();
        let project =
            Project::assemble(&sources, &all.iter().map(|(_, file)| *file).collect_vec(), &rubric.course);
        let paths = all.iter().map(|(path, file)| (file.name.clone(), (*path).clone())).collect();
        Ok(Self::of(project, paths, &rubric.course, tools)?.called("the file of helpers"))
    }

    fn of(project: Project, paths: Vec<(String, String)>, course: &Course, tools: &Tools) -> Result<Self> {
        let project = tools.resolved_model(&project, course)?;
        Ok(Self { project, course: course.clone(), title: "the model solution", paths })
    }

    pub fn called(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    /// Of all its files.
    pub fn name(&self) -> String {
        self.paths.iter().map(|(_, path)| path.as_str()).unique().join(" and ")
    }

    /// Such as `lab/list.c:7`.
    pub fn place(&self, line: Option<usize>) -> String {
        let location = self.project.location(line.unwrap_or(1));
        let path =
            self.paths.iter().find(|(name, _)| name == location.file).map_or(location.file, |(_, path)| path);
        format!("{path}:{}", location.line)
    }

    /// Fails unless all of it compiles.
    pub fn build(&self, interface: &Interface, sizes: &[Size], tells: Tells, tools: &Tools) -> Result<Build> {
        let request = BuildRequest {
            project: &self.project,
            course: &self.course,
            interface,
            sizes,
            salvage: false,
            tells,
        };
        let build = tools.build_model(&request)?;
        build.errors.first().map(|error| self.refusal(error)).map_or(Ok(build), Err)
    }

    /// What it declares when its `constants` have this size. `names` may be macros of the system's headers.
    pub fn declared(
        &self,
        constants: &[String],
        size: &Size,
        names: &[&str],
        tools: &Tools,
    ) -> Result<Declared> {
        let interface = &Interface { constants: constants.into(), ..Interface::default() };
        let request = BuildRequest {
            project: &self.project,
            course: &self.course,
            interface,
            sizes: std::slice::from_ref(size),
            salvage: false,
            tells: Tells::Nothing,
        };
        tools.probe(&request, size, names)?.map_err(|error| self.refusal(&error))
    }

    fn refusal(&self, error: &Diagnostic) -> Error {
        let is_provided = error.line.is_some_and(|line| self.project.is_provided(line));
        let what = if is_provided { "what this line includes" } else { self.title };
        anyhow!("{}: {what} does not compile: {}", self.place(error.line), error.message)
    }
}
