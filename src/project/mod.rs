//! What is compiled for one student: the C files that make up their work, with their own headers
//! and the course's.
//!
//! A *unit* is one C file with its headers put in. The units' lines are numbered on from one to the
//! next, so one number says where anything is. That number is the compiler's and the marker's. Whatever a person
//! or a script reads has a [`Location`] instead, which [`Project::location`] gives.

mod choose;
mod course;
mod helpers;
mod listing;
mod splice;

use std::sync::OnceLock;

pub use choose::{Chosen, NoChoice, choose, holds_work};
pub use course::{Course, Role, Standard, file_name};
pub use listing::{Listing, Location};

use self::splice::Splicer;
use crate::{intake::Candidate, source::Source};

#[derive(Clone)]
pub struct Project {
    /// Of each unit's file.
    names: Vec<String>,
    /// There is at least one.
    units: Vec<Source>,
    whole: OnceLock<Source>,
    pub listing: Listing,
    /// For each line of the units. Empty if they are the listing's own.
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    /// In the listing. For a line of the course's, the student's line that brings it in.
    line: usize,
    is_provided: bool,
}

impl Project {
    fn new(names: Vec<String>, units: Vec<Source>, listing: Listing, origins: Vec<Origin>) -> Self {
        Self { names, units, whole: OnceLock::new(), listing, origins }
    }

    /// `files` are compiled, and may include anything in the `upload`.
    pub fn assemble(files: &[&Candidate], upload: &[&Candidate], course: &Course) -> Self {
        Splicer::new(files[0], upload, course).project(files)
    }

    /// Of one file that needs no other.
    pub fn of(name: &str, text: &str) -> Self {
        Self::assemble(&[&Candidate::new(name, text.into())], &[], &Course::default())
    }

    /// Every C file among these is compiled.
    pub fn of_all(files: &[Candidate], course: &Course) -> Self {
        let upload: Vec<_> = files.iter().collect();
        let sources: Vec<_> = files.iter().filter(|file| Role::of(&file.name) != Role::Header).collect();
        Self::assemble(if sources.is_empty() { &upload } else { &sources }, &upload, course)
    }

    pub fn units(&self) -> &[Source] {
        &self.units
    }

    /// The same, with other texts that have every line where these do.
    pub fn with_units(&self, units: Vec<Source>) -> Self {
        Self::new(self.names.clone(), units, self.listing.clone(), self.origins.clone())
    }

    /// All the units as one text to look through. It is never compiled.
    pub fn whole(&self) -> &Source {
        match &self.units[..] {
            [only] => only,
            all => self.whole.get_or_init(|| Source::joined(all)),
        }
    }

    /// For a line of the course's, it is the student's line that brings it in.
    pub fn location(&self, line: usize) -> Location<'_> {
        let origin = self.origins.get(line.wrapping_sub(1)).or(self.origins.last());
        self.listing.location(origin.map_or(line, |origin| origin.line))
    }

    /// Whether the course wrote this line.
    pub fn is_provided(&self, line: usize) -> bool {
        self.origins.get(line.wrapping_sub(1)).is_some_and(|origin| origin.is_provided)
    }

    pub fn has_file_called(&self, name: &str) -> bool {
        self.listing.names().any(|path| file_name(path).eq_ignore_ascii_case(name))
    }

    /// A function that the student wrote.
    pub fn has_own(&self, function: &str) -> bool {
        self.whole().function(function).is_some_and(|found| !self.is_provided(self.whole().line(found)))
    }

    /// With the course's sources, as one file that can be compiled alone.
    pub fn as_one_file(&self, course: &Course) -> Source {
        let provided = course.provided_as(Role::Source).collect::<Vec<_>>();
        if self.units.len() == 1 && provided.is_empty() {
            return self.units[0].clone();
        }
        let found = self.listing.take_apart();
        let upload: Vec<_> = found.candidates.iter().chain(&found.companions).collect();
        let own = self.names.iter().filter_map(|name| upload.iter().copied().find(|file| file.name == *name));
        let files: Vec<_> = own.chain(provided).collect();
        Source::new(Splicer::new(files[0], &upload, course).one_text(&files))
    }
}
