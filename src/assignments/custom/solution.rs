//! The model solution as a project, and how messages name the places in it.

use anyhow::{Result, bail};

use crate::{
    compile::{Build, Order},
    intake::Candidate,
    machinery::Machinery,
    model::{Interface, Size},
    project::{Course, Project},
};

pub struct Solution {
    pub project: Project,
    pub course: Course,
    /// Each file's name in the project, and its path.
    paths: Vec<(String, String)>,
}

impl Solution {
    pub fn new(
        paths: &[String],
        files: &[Candidate],
        course: &Course,
        machinery: &Machinery,
    ) -> Result<Self> {
        let project = Project::of_all(files, course);
        let project =
            machinery.with_launcher(|launcher| machinery.resolved(&project, course, launcher))?.into_owned();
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
    pub fn build(&self, interface: &Interface, sizes: &[Size], machinery: &Machinery) -> Result<Build> {
        let order = Order { project: &self.project, course: &self.course, interface, sizes, salvage: false };
        let build = machinery.with_launcher(|launcher| machinery.build(&order, launcher))?;
        if let Some(error) = build.errors.first() {
            let is_provided = error.line.is_some_and(|line| self.project.is_provided(line));
            let what = if is_provided { "what this line includes" } else { "the model solution" };
            bail!("{}: {what} does not compile: {}", self.place(error.line), error.message);
        }
        Ok(build)
    }
}
