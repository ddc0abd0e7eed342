//! The model solution as a project, and how messages name the places in it.

use anyhow::{Error, Result, anyhow};

use crate::{
    compile::{Build, BuildRequest, Declared, Diagnostic},
    domain::{Interface, Size},
    intake::Candidate,
    project::{Course, Project},
    tools::Tools,
};

pub struct Solution {
    pub project: Project,
    pub course: Course,
    /// Each file's name in the project, and its path.
    paths: Vec<(String, String)>,
}

impl Solution {
    pub fn new(paths: &[String], files: &[Candidate], course: &Course, tools: &Tools) -> Result<Self> {
        let project = Project::of_all(files, course);
        let project =
            tools.with_launcher(|launcher| tools.resolved(&project, course, launcher))?.into_owned();
        let paths = files.iter().map(|file| file.name.clone()).zip(paths.iter().cloned()).collect();
        Ok(Self { project, course: course.clone(), paths })
    }

    /// Of all its files.
    pub fn name(&self) -> String {
        self.paths.iter().map(|(_, path)| path.as_str()).collect::<Vec<_>>().join(" and ")
    }

    /// Such as `lab/list.c:7`.
    pub fn place(&self, line: Option<usize>) -> String {
        let location = self.project.location(line.unwrap_or(1));
        let path =
            self.paths.iter().find(|(name, _)| name == location.file).map_or(location.file, |(_, path)| path);
        format!("{path}:{}", location.line)
    }

    /// Fails unless all of it compiles.
    pub fn build(&self, interface: &Interface, sizes: &[Size], tools: &Tools) -> Result<Build> {
        let request =
            BuildRequest { project: &self.project, course: &self.course, interface, sizes, salvage: false };
        let build = tools.with_launcher(|launcher| tools.build(&request, launcher))?;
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
        };
        tools.probe(&request, size, names)?.map_err(|error| self.refusal(&error))
    }

    fn refusal(&self, error: &Diagnostic) -> Error {
        let is_provided = error.line.is_some_and(|line| self.project.is_provided(line));
        let what = if is_provided { "what this line includes" } else { "the model solution" };
        anyhow!("{}: {what} does not compile: {}", self.place(error.line), error.message)
    }
}
