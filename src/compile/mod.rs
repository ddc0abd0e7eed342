//! Turns a submission into libraries that a worker can load, and says what did not build.

mod checks;
mod diagnostics;
mod dwarf;
mod library;
mod link;
mod probe;
mod provided;
mod remedy;
mod stored;
mod symbols;
mod thunks;
mod tool_runner;
mod toolchain;
mod unit;

use std::{borrow::Cow, collections::HashSet, sync::Arc};

use anyhow::Result;
use itertools::Itertools;

pub use diagnostics::{Diagnostic, Warning};
pub use library::{Library, MissingFunction, Unavailable};
pub use probe::{Declared, probe};
pub use provided::Provided;
pub use symbols::{Symbols, Use};
pub use toolchain::Toolchain;

use self::{
    link::Linker,
    tool_runner::{Halt, Made, ToolRunner},
    unit::{Seat, Unit},
};
use crate::{
    domain::{FunctionSet, Interface, Size},
    intake::decode,
    project::{Course, Project, Role},
    sandbox::Launcher,
    source::Source,
};

const MAX_FOREIGN_BRANCHES: usize = 10;

pub struct BuildRequest<'a> {
    pub project: &'a Project,
    pub course: &'a Course,
    pub interface: &'a Interface,
    /// The first is the size at which errors are worded.
    pub sizes: &'a [Size],
    /// Whether what does compile is kept when something else does not.
    pub salvage: bool,
    pub tells: Tells,
}

/// What the built code reports besides its steps. A build that marks a submission tells nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tells {
    #[default]
    Nothing,
    /// Arithmetic with no defined result, and an index outside its row.
    Overflows,
    /// The two sides of each comparison.
    Comparisons,
    /// A trace of these functions and their helpers.
    Values(FunctionSet),
}

impl BuildRequest<'_> {
    /// The unit that a required function is called through: the one that defines it, or else one that may.
    fn home_of(&self, function: &str) -> usize {
        let units = || self.project.units().iter();
        let defining = units().position(|unit| units().len() == 1 || unit.function(function).is_some());
        defining.or_else(|| units().position(|unit| unit.all_words().contains(function))).unwrap_or(0)
    }

    fn probed(&self) -> HashSet<&str> {
        let Tells::Values(wanted) = self.tells else { return HashSet::new() };
        let functions = self.interface.functions.iter().enumerate().filter(|(nth, _)| wanted.contains(*nth));
        functions.flat_map(|(_, function)| self.project.whole().reach(&function.name)).collect()
    }

    fn options(&self, toolchain: &Toolchain) -> impl Iterator<Item = String> {
        let checks = if self.course.checks_memory { toolchain.check_options } else { &[] };
        let sharing = self.shares_variables().then_some("-fcommon");
        let more = checks.iter().chain(toolchain.options_for(self.tells)).copied().chain(sharing);
        standard(self.course).into_iter().chain(more.map(String::from))
    }

    /// Visual Studio lets a header define a variable for several files. The memory checks miss such a variable.
    fn shares_variables(&self) -> bool {
        if self.project.units().len() == 1 && self.course.provided_as(Role::Source).next().is_none() {
            return false;
        }
        let names =
            self.project.units().iter().flat_map(|unit| unit.public_variables().unique()).collect_vec();
        let is_named = |text: String| names.iter().any(|name| text.contains(name));
        let code = self.course.provided.iter().filter(|file| Role::of(&file.name) != Role::Data);
        !names.iter().all_unique() || code.map(|file| decode(&file.bytes)).any(is_named)
    }
}

fn standard(course: &Course) -> Vec<String> {
    Vec::from_iter(course.standard.map(|standard| standard.option().into()))
}

#[derive(Default)]
pub struct Build {
    /// One for each size, or none at all. Usually they are all the same library.
    libraries: Vec<(Size, Arc<Library>)>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Warning>,
    /// Why what did not build is not known to be the student's fault.
    pub doubt: Option<String>,
}

impl Build {
    pub fn library(&self, size: &Size) -> Option<&Arc<Library>> {
        self.libraries.iter().find(|(known, _)| known == size).map(|(_, library)| library)
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Library> {
        self.libraries.iter().map(|(_, library)| &**library)
    }
}

/// An error is our own failure. A file that does not compile is a `Build` with no libraries.
/// `provided` are the course's [objects](Provided::objects).
pub fn build(
    request: &BuildRequest,
    provided: &[Vec<Vec<u8>>],
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Build> {
    let tool_runner = ToolRunner::new(toolchain, launcher);
    let build = match build_in(request, provided, &tool_runner) {
        Ok(build) => build,
        Err(Halt::DoesNotCompile(errors)) => Build { errors, ..Build::default() },
        Err(Halt::GaveUp(errors, why)) if errors.is_empty() => {
            Build { errors: vec![Diagnostic::new(None, &why)], doubt: Some(why), ..Build::default() }
        }
        Err(Halt::GaveUp(errors, why)) => Build { errors, doubt: Some(why), ..Build::default() },
        Err(Halt::Ours(error)) => return Err(error),
    };
    Ok(Build { doubt: needed_header(request, &build).or(build.doubt), ..build })
}

/// A header that is not here, if its absence may be what breaks the rest. Leaving out one that the handout asks for is a mistake like any other.
fn needed_header(request: &BuildRequest, build: &Build) -> Option<String> {
    let is_missing =
        |line| build.errors.iter().any(|error| error.line == Some(line) && error.is_missing_header());
    let mut own = request
        .project
        .whole()
        .includes()
        .filter(|each| each.is_quoted() && !request.course.asks_for(each.name));
    let name = own.find(|each| is_missing(each.line))?.name;
    let is_whole =
        |library: &Library| library.missing.is_empty() && library.unavailable.iter().all(Option::is_none);
    let is_harmless = build.libraries().next().is_some_and(is_whole)
        && build.errors.iter().all(Diagnostic::is_missing_header);
    (!is_harmless)
        .then(|| format!("it includes {name}, which was not found among the files that were handed in"))
}

/// The marked lines at which `variant`, a [marked](crate::mutation::Schema::marked) text for unit `nth`, has errors.
pub fn refused_lines(
    request: &BuildRequest,
    (nth, variant): (usize, &Source),

    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Vec<usize>> {
    let tool_runner = ToolRunner::new(toolchain, launcher);
    let unit = Unit::new(request, &tool_runner, &request.project.units()[nth], Seat::Student(nth));
    match unit.and_then(|unit| unit.refused_lines(variant)) {
        Ok(lines) => Ok(lines),
        Err(Halt::Ours(error)) => Err(error),
        Err(_) => anyhow::bail!("the solution does not compile"),
    }
}

/// The same project, with each `#if` decided.
pub fn resolve<'a>(
    project: &'a Project,
    course: &Course,
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Cow<'a, Project>> {
    let (tool_runner, options) = (ToolRunner::new(toolchain, launcher), standard(course));
    let resolved = |source| {
        let here = ask_about_branches(source, &tool_runner, &options)?;
        let theirs = std::iter::successors(here.as_on_its_own_system(), Source::as_on_its_own_system);
        let Some(theirs) = theirs.take(MAX_FOREIGN_BRANCHES).last() else { return Ok(here) };
        Ok(Cow::Owned(ask_about_branches(&theirs, &tool_runner, &options)?.into_owned()))
    };
    let units = project.units().iter().map(resolved).collect::<Result<Vec<_>>>()?;
    if units.iter().all(|unit| matches!(unit, Cow::Borrowed(_))) {
        return Ok(Cow::Borrowed(project));
    }
    Ok(Cow::Owned(project.with_units(units.into_iter().map(Cow::into_owned).collect())))
}

fn ask_about_branches<'a>(
    source: &'a Source,
    tool_runner: &ToolRunner,
    options: &[String],
) -> Result<Cow<'a, Source>> {
    if !source.has_guess() {
        return Ok(Cow::Borrowed(source));
    }
    Ok(match tool_runner.compile(&source.question_about_branches(), options)? {
        Made::Done(_, said) => Cow::Owned(source.with_answer(&said)),
        // The file itself will fail in the same way, and be told why.
        Made::Refused(_) | Made::OverLimit(_) => Cow::Borrowed(source),
    })
}

/// One library serves every size, unless some file needs its sizes written out.
fn build_in(
    request: &BuildRequest,
    provided: &[Vec<Vec<u8>>],
    tool_runner: &ToolRunner,
) -> Result<Build, Halt> {
    fn at<T>(objects: &[T], size: usize) -> &T {
        &objects[size % objects.len()]
    }
    let compile = |(nth, source)| Unit::new(request, tool_runner, source, Seat::Student(nth))?.objects();
    let own = request.project.units().iter().enumerate().map(compile).collect::<Result<Vec<_>, _>>()?;
    let errors = own.iter().flatten().flat_map(|object| object.unit.errors.clone()).unique().collect_vec();
    let linker = Linker { request, tool_runner, errors: &errors };
    let link = |size| {
        let provided = provided.iter().map(|objects| at(objects, size).as_slice()).collect_vec();
        linker.link(&own.iter().map(|objects| at(objects, size)).collect_vec(), &provided).map(Arc::new)
    };
    let count = own.iter().map(Vec::len).chain(provided.iter().map(Vec::len)).max().unwrap_or(1);
    let libraries = (0..count).map(link).collect::<Result<Vec<_>, _>>()?;
    Ok(Build {
        libraries: request.sizes.iter().cloned().zip(libraries.into_iter().cycle()).collect(),
        warnings: own.iter().flat_map(|objects| objects[0].unit.warnings.clone()).collect(),
        errors,
        doubt: None,
    })
}
