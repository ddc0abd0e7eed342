//! Turns a submission into libraries that a worker can load, and says what did not build.

mod diagnostics;
mod library;
mod remedy;
mod stored;
mod symbols;
mod thunks;
mod toolchain;
mod unit;
mod workshop;

use std::{borrow::Cow, sync::Arc};

use anyhow::Result;

pub use diagnostics::{Diagnostic, Warning};
pub use library::{Gap, Library, Unavailable};
pub use symbols::{Symbols, Use};
pub use toolchain::Toolchain;

use self::{
    unit::{Halt, Unit},
    workshop::{Made, Workshop},
};
use crate::{
    model::{Interface, Size},
    sandbox::Launcher,
    source::{Constants, Source},
};

const MAX_FOREIGN_BRANCHES: usize = 10;

pub struct Order<'a> {
    pub source: &'a Source,
    pub interface: &'a Interface,
    /// The first is the size at which errors are worded.
    pub sizes: &'a [Size],
    /// Whether what does compile is kept when something else does not.
    pub salvage: bool,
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

    fn add(&mut self, sizes: &[Size], library: Library, unit: &Unit) {
        if self.libraries.is_empty() {
            self.warnings.clone_from(&unit.warnings);
        }
        let new: Vec<_> = unit.errors.iter().filter(|error| !self.errors.contains(error)).cloned().collect();
        self.errors.extend(new);
        let library = Arc::new(library);
        self.libraries.extend(sizes.iter().map(|size| (size.clone(), library.clone())));
    }
}

/// An error is our own failure. A file that does not compile is a `Build` with no libraries.
pub fn build(order: &Order, toolchain: &Toolchain, launcher: &Launcher) -> Result<Build> {
    let workshop = Workshop::new(toolchain, launcher);
    let build = match build_in(order, &workshop) {
        Ok(build) => build,
        Err(Halt::DoesNotCompile(errors)) => Build { errors, ..Build::default() },
        Err(Halt::GaveUp(errors, why)) if errors.is_empty() => {
            Build { errors: vec![Diagnostic::new(None, &why)], doubt: Some(why), ..Build::default() }
        }
        Err(Halt::GaveUp(errors, why)) => Build { errors, doubt: Some(why), ..Build::default() },
        Err(Halt::Ours(error)) => return Err(error),
    };
    Ok(Build { doubt: needed_header(order.source, &build).or(build.doubt), ..build })
}

/// A header of the student's or the course's that is not here, if its absence may be what breaks the rest.
fn needed_header(source: &Source, build: &Build) -> Option<String> {
    let is_missing =
        |line| build.errors.iter().any(|error| error.line == Some(line) && error.is_missing_header());
    let (_, name) = source.quoted_includes().find(|(line, _)| is_missing(*line))?;
    let is_whole =
        |library: &Library| library.gaps.is_empty() && library.unavailable.iter().all(Option::is_none);
    let is_harmless = build.libraries().next().is_some_and(is_whole)
        && build.errors.iter().all(Diagnostic::is_missing_header);
    (!is_harmless)
        .then(|| format!("it includes {name}, which was not found among the files that were handed in"))
}

/// The same text, with each `#if` decided.
pub fn resolve<'a>(
    source: &'a Source,
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Cow<'a, Source>> {
    let here = ask_about_branches(source, toolchain, launcher)?;
    let theirs = std::iter::successors(here.as_on_its_own_system(), Source::as_on_its_own_system);
    let Some(theirs) = theirs.take(MAX_FOREIGN_BRANCHES).last() else { return Ok(here) };
    Ok(Cow::Owned(ask_about_branches(&theirs, toolchain, launcher)?.into_owned()))
}

fn ask_about_branches<'a>(
    source: &'a Source,
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Cow<'a, Source>> {
    if !source.has_guess() {
        return Ok(Cow::Borrowed(source));
    }
    Ok(match Workshop::new(toolchain, launcher).compile(&source.question_about_branches(), &[])? {
        Made::Done(_, said) => Cow::Owned(source.with_answer(&said)),
        // The file itself will fail in the same way, and be told why.
        Made::Refused(_) | Made::OverLimit(_) => Cow::Borrowed(source),
    })
}

/// Tries the cheapest way first: nearly every file needs one compile.
fn build_in(order: &Order, workshop: &Workshop) -> Result<Build, Halt> {
    let names = &order.interface.constants;
    let mut build = Build::default();
    let mut unit = Unit::new(order, workshop)?;
    if let Some(library) = unit.attempt(&Constants::Variable(names), true)? {
        build.add(order.sizes, library, &unit);
        return Ok(build);
    }
    for (position, size) in order.sizes.iter().enumerate() {
        let literal = Constants::Literal(names, size);
        let mut sized = unit.clone();
        let library = match sized.attempt(&literal, true)? {
            Some(library) => library,
            None => {
                // An error that shows only at another size is no reason to lose everything.
                let plain = sized.settle(&literal, order.salvage || position > 0)?;
                if position == 0 {
                    if let Some(library) = sized.attempt(&Constants::Variable(names), true)? {
                        build.add(order.sizes, library, &sized);
                        return Ok(build);
                    }
                    unit = sized.clone();
                }
                sized.attempt(&literal, true)?.unwrap_or(plain)
            }
        };
        build.add(std::slice::from_ref(size), library, &sized);
    }
    Ok(build)
}
