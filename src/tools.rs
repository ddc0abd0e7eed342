//! The compiler, and launchers to run it and the workers.

use std::{
    borrow::Cow,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use parking_lot::Mutex;

use crate::{
    cache::{Cache, Entry},
    compile::{self, Build, BuildRequest, Declared, Diagnostic, Provided, Toolchain},
    domain::Size,
    project::{Course, Project},
    sandbox::{Confinement, Launcher},
};

/// Gives the tools to whoever turns out to need it. A built-in assignment's cases do not.
pub type LazyTools<'a> = dyn Fn() -> Result<Arc<Tools>> + 'a;

pub struct Tools {
    pub toolchain: Toolchain,
    /// For the instructor's own code, which is the same in run after run.
    for_course: Toolchain,
    /// The user's, unless nothing is to be kept between runs.
    cache: Option<Arc<Cache>>,
    pub program: PathBuf,
    pub confinement: Confinement,
    provided: Provided,
    idle: Mutex<Vec<Launcher>>,
}

impl Tools {
    /// `program` is the `roadtest` binary, which is also the launcher.
    pub fn new(program: &Path, confinement: Confinement) -> Result<Arc<Self>> {
        Self::with_cache(program, confinement, None)
    }

    pub fn with_cache(
        program: &Path,
        confinement: Confinement,
        cache: Option<Arc<Cache>>,
    ) -> Result<Arc<Self>> {
        let launcher = Launcher::start(program, confinement)?;
        let toolchain = Toolchain::find(&launcher)?;
        Ok(Arc::new(Self {
            for_course: cache.clone().map_or_else(|| toolchain.clone(), |cache| toolchain.with_cache(cache)),
            cache,
            toolchain,
            program: program.into(),
            confinement,
            provided: Provided::default(),
            idle: Mutex::new(vec![launcher]),
        }))
    }

    /// Where the user's cache has what this very program makes of these `parts`.
    pub fn cache_for(&self, parts: &[&str]) -> Option<Entry> {
        let (cache, program) = (self.cache.clone()?, std::fs::metadata(&self.program).ok()?);
        let this =
            format!("{:?}", (program.ino(), program.size(), program.modified().ok()?, self.confinement));
        let name = cache.name(&[parts, &[&this, &self.toolchain.fingerprint()]].concat());
        Some(Entry { cache, name })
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

    /// [`Tools::resolved`] for the instructor's own code.
    pub fn resolved_model(&self, project: &Project, course: &Course) -> Result<Project> {
        self.with_launcher(|launcher| compile::resolve(project, course, &self.for_course, launcher))
            .map(Cow::into_owned)
    }

    pub fn probe(
        &self,
        request: &BuildRequest,
        size: &Size,
        names: &[&str],
    ) -> Result<Result<Declared, Diagnostic>> {
        self.with_launcher(|launcher| compile::probe(request, size, names, &self.for_course, launcher))
    }

    pub fn build(&self, request: &BuildRequest, launcher: &Launcher) -> Result<Build> {
        self.build_with(&self.toolchain, request, launcher)
    }

    pub fn build_model(&self, request: &BuildRequest) -> Result<Build> {
        self.with_launcher(|launcher| self.build_with(&self.for_course, request, launcher))
    }

    fn build_with(
        &self,
        toolchain: &Toolchain,
        request: &BuildRequest,
        launcher: &Launcher,
    ) -> Result<Build> {
        let provided = self.provided.objects(request, &self.for_course, launcher)?;
        compile::build(request, &provided, toolchain, launcher)
    }
}
