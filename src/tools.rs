//! The compiler, and launchers to run it and the workers.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use parking_lot::Mutex;

use crate::{
    compile::{self, Build, BuildRequest, Declared, Diagnostic, Provided, Toolchain},
    domain::Size,
    project::{Course, Project},
    sandbox::{Confinement, Launcher},
};

/// Gives the tools to whoever turns out to need it. A built-in assignment's cases do not.
pub type LazyTools<'a> = dyn Fn() -> Result<Arc<Tools>> + 'a;

pub struct Tools {
    pub toolchain: Toolchain,
    pub program: PathBuf,
    pub confinement: Confinement,
    provided: Provided,
    idle: Mutex<Vec<Launcher>>,
}

impl Tools {
    /// `program` is the `roadtest` binary, which is also the launcher.
    pub fn new(program: &Path, confinement: Confinement) -> Result<Arc<Self>> {
        let launcher = Launcher::start(program, confinement)?;
        let toolchain = Toolchain::find(&launcher)?;
        Ok(Arc::new(Self {
            toolchain,
            program: program.into(),
            confinement,
            provided: Provided::default(),
            idle: Mutex::new(vec![launcher]),
        }))
    }

    /// A launcher is used again only after work that went well.
    pub fn with_launcher<T>(&self, work: impl FnOnce(&Launcher) -> Result<T>) -> Result<T> {
        let waiting = self.idle.lock().pop();
        let launcher = waiting.map_or_else(|| Launcher::start(&self.program, self.confinement), Ok)?;
        let outcome = work(&launcher)?;
        self.idle.lock().push(launcher);
        Ok(outcome)
    }

    /// Whatever is built or marked goes through this first.
    pub fn resolved<'a>(
        &self,
        project: &'a Project,
        course: &Course,
        launcher: &Launcher,
    ) -> Result<Cow<'a, Project>> {
        compile::resolve(project, course, &self.toolchain, launcher)
    }

    pub fn probe(
        &self,
        request: &BuildRequest,
        size: &Size,
        names: &[&str],
    ) -> Result<Result<Declared, Diagnostic>> {
        self.with_launcher(|launcher| compile::probe(request, size, names, &self.toolchain, launcher))
    }

    pub fn build(&self, request: &BuildRequest, launcher: &Launcher) -> Result<Build> {
        compile::build(request, &self.provided, &self.toolchain, launcher)
    }
}
