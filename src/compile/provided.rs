//! The course's own sources and data files, which are compiled once for a whole class.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Result, anyhow, bail};
use parking_lot::Mutex;

use super::{
    BuildRequest, Toolchain, resolve,
    tool_runner::{Halt, Made, ToolRunner},
    unit::{Seat, Unit},
};
use crate::{
    intake::Candidate,
    project::{Course, Project, Role},
    sandbox::Launcher,
};

/// For each file: one object for all sizes, or one for each.
type Objects = Vec<Vec<Vec<u8>>>;

/// By all that they depend on.
#[derive(Default)]
pub struct Provided(Mutex<HashMap<String, Arc<Objects>>>);

impl Provided {
    /// Every failure is an error, as none is the student's.
    pub fn objects(
        &self,
        request: &BuildRequest,
        toolchain: &Toolchain,
        launcher: &Launcher,
    ) -> Result<Arc<Objects>> {
        if request.course.provided.is_empty() {
            return Ok(Arc::default());
        }
        let key =
            format!("{} {:?}", request.course.fingerprint(), (&request.interface.constants, request.sizes));
        // Whoever comes second waits for these, and does not compile them again.
        let mut known = self.0.lock();
        if let Some(objects) = known.get(&key) {
            return Ok(objects.clone());
        }
        let sources =
            request.course.provided_as(Role::Source).map(|file| compile(file, request, toolchain, launcher));
        let mut objects = sources.collect::<Result<Objects>>()?;
        if let Some(table) = data_table(request.course) {
            let Made::Done(object, _) = ToolRunner::new(toolchain, launcher).compile(&table, &[])? else {
                bail!("the provided data files are too large to be compiled in");
            };
            objects.push(vec![object]);
        }
        Ok(known.entry(key).or_insert(Arc::new(objects)).clone())
    }
}

fn compile(
    file: &Candidate,
    request: &BuildRequest,
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Vec<Vec<u8>>> {
    let project = Project::assemble(&[file], &[], request.course);
    let project = &resolve(&project, request.course, toolchain, launcher)?;
    let (request, tool_runner) = (
        BuildRequest { project, salvage: false, tells: super::Tells::Nothing, ..*request },
        ToolRunner::new(toolchain, launcher),
    );
    let objects = Unit::new(&request, &tool_runner, project.whole(), Seat::Course).and_then(Unit::objects);
    let errors = match objects {
        Ok(objects) if objects.iter().all(|object| object.unit.errors.is_empty()) => {
            return Ok(objects.into_iter().map(|object| object.bytes).collect());
        }
        Ok(objects) => objects.into_iter().flat_map(|object| object.unit.errors).collect(),
        Err(Halt::DoesNotCompile(errors) | Halt::GaveUp(errors, _)) => errors,
        Err(Halt::Ours(error)) => return Err(error),
    };
    let (line, why) = errors
        .first()
        .map_or((1, ""), |error| (project.location(error.line.unwrap_or(1)).line, &error.message));
    Err(anyhow!("{}:{line}: this provided file does not compile: {why}", file.name))
}

/// `__roadtest_provided` in `runtime/files.h`.
fn data_table(course: &Course) -> Option<String> {
    let quoted = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let entry = |file: &Candidate| {
        format!(
            "{{\"{}\", \"{}\", {}}},\n",
            quoted(file.name.to_lowercase().as_bytes()),
            quoted(&file.bytes),
            file.bytes.len()
        )
    };
    let entries: String = course.provided_as(Role::Data).map(entry).collect();
    let table = "const struct { const char *name, *bytes; long length; } __roadtest_provided[]";
    (!entries.is_empty()).then(|| format!("{table} = {{\n{entries}{{0}}}};\n"))
}
