//! Runs the compiler's programs for one submission, and tells its failures from our own.

use std::{cell::Cell, fs, io::ErrorKind, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use serde_bytes::{ByteBuf, Bytes};

use super::{
    Diagnostic, Toolchain, checks,
    diagnostics::{STUDENT_FILE, THUNK_FILE},
};
use crate::sandbox::{Exit, LIBRARY_ADDRESS, Launcher, Limits, Tool};

pub const SOURCE: &str = "unit.c";
pub const ASSEMBLY: &str = "unit.s";
pub const OBJECT: &str = "unit.o";
const LIBRARY: &str = "unit.so";
/// `runtime/runtime.c`, as build.rs compiled it.
const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
const EXPORTS: &str = "{ global: roadtest_attach; roadtest_call; local: *; };";

/// A file of 3,000 lines needs under a second and 100 MB.
const LIMITS: Limits = Limits {
    memory_bytes: 1 << 30,
    file_bytes: 64 << 20,
    cpu: Duration::from_secs(10),
    cpu_without_progress: Duration::MAX,
};
/// For all the attempts on one submission.
const TOTAL_CPU: Duration = Duration::from_secs(30);

/// How the C library words the failures that are the machine's.
const MACHINE_FAULTS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Too many open files in system",
];
const OUT_OF_MEMORY: &[&str] = &["out of memory", "memory exhausted", "Allocation failed", "bad_alloc"];

/// A product, with what the tools said, or the reason why there is none.
pub enum Made {
    Done(Vec<u8>, String),
    Refused(String),
    OverLimit(&'static str),
}

pub enum Halt {
    DoesNotCompile(Vec<Diagnostic>),
    /// With the reason why it is not known which of its functions compile.
    GaveUp(Vec<Diagnostic>, String),
    Ours(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Ours(error)
    }
}

pub struct ToolRunner<'a> {
    pub toolchain: &'a Toolchain,
    launcher: &'a Launcher,
    /// The time that the tools have used so far.
    cpu: Cell<Duration>,
}

impl<'a> ToolRunner<'a> {
    pub fn new(toolchain: &'a Toolchain, launcher: &'a Launcher) -> Self {
        Self { toolchain, launcher, cpu: Cell::default() }
    }

    /// Fails as [`Self::prove_healthy`] does, or else puts a failure that names no line down to the submission.
    pub fn blame(&self, errors: &[Diagnostic], reason: &str) -> Halt {
        self.prove_healthy().map_or_else(Halt::Ours, |()| Halt::GaveUp(errors.to_vec(), reason.into()))
    }

    /// `options` go to the compiler proper.
    pub fn compile(&self, text: &str, options: &[String]) -> Result<Made> {
        let mut stages = self.toolchain.stages.clone();
        // With this, no sum overflows.
        let tells_overflows = options.iter().any(|option| option.contains("signed-integer-overflow"));
        stages[0].arguments.retain(|argument| !tells_overflows || argument != "-fwrapv");
        stages[0].arguments.extend_from_slice(options);
        self.make(&stages, &[(SOURCE, text.as_bytes())], OBJECT)
    }

    /// What the compiler says of a text for which it makes no code.
    pub fn check(&self, text: &str, options: &[String]) -> Result<String> {
        let mut compiler = self.toolchain.stages[0].clone();
        compiler.arguments.extend(options.iter().cloned().chain(["-fsyntax-only".into()]));
        match self.make(&[compiler], &[(SOURCE, text.as_bytes())], SOURCE)? {
            Made::Done(_, said) | Made::Refused(said) => Ok(said),
            Made::OverLimit(limit) => bail!("the compiler ran out of {limit}"),
        }
    }

    /// Whatever the thunks cannot reach is dropped, `main` included, and only they are exported,
    /// so a helper named like one of libc's functions is still the student's own.
    ///
    /// Of two definitions the first counts, so each file may have a `main`.
    pub fn link(&self, objects: &[&[u8]], checks_memory: bool) -> Result<Made> {
        let names: Vec<_> = (0..objects.len() + 2).map(|nth| format!("{nth}.o")).collect();
        let contents = [RUNTIME]
            .into_iter()
            .chain(checks_memory.then_some(checks::CHECKS))
            .chain(objects.iter().copied());
        let mut inputs: Vec<_> = names.iter().map(String::as_str).zip(contents).collect();
        let address = format!("-Ttext-segment={LIBRARY_ADDRESS:#x}");
        let options = [
            "-shared",
            &address,
            "--gc-sections",
            "--allow-multiple-definition",
            "--version-script=exports",
            "-znorelro",
            "-znoseparate-code",
            "-znoexecstack",
            "-o",
            LIBRARY,
        ];
        let mut linker = self.toolchain.linker.clone();
        linker
            .arguments
            .extend(options.into_iter().chain(inputs.iter().map(|(name, _)| *name)).map(String::from));
        if checks_memory {
            linker.arguments.extend(checks::wrapping(objects)?);
        }
        inputs.push(("exports", EXPORTS.as_bytes()));
        self.make(&[linker], &inputs, LIBRARY)
    }

    /// Fails unless a small, correct file builds just now. Only then is a failure the student's.
    pub fn prove_healthy(&self) -> Result<()> {
        let Made::Done(object, _) =
            self.compile("#include <stdio.h>\n#include <stdlib.h>\nint healthy;", &[])?
        else {
            bail!("the compiler fails even on a correct file; `roadtest doctor` says more")
        };
        ensure!(
            matches!(self.link(&[&object], false)?, Made::Done(..)),
            "the linker fails even on a correct file"
        );
        Ok(())
    }

    fn make(&self, tools: &[Tool], inputs: &[(&str, &[u8])], product: &str) -> Result<Made> {
        let run = || {
            let made = self.run(tools, inputs, product);
            clear(self.launcher).and(made)
        };
        let Some((cache, fingerprint)) = &self.toolchain.cache else { return run() };
        let job = blake3::hash(&postcard::to_vec(&(tools, inputs, product))?);
        let name = cache.name(&[fingerprint, &job.to_string()]);
        match cache
            .get(&name)
            .and_then(|bytes| postcard::from_bytes::<(Option<ByteBuf>, String)>(&bytes).ok())
        {
            Some((Some(product), said)) => return Ok(Made::Done(product.into_vec(), said)),
            Some((None, said)) => return Ok(Made::Refused(said)),
            None => {}
        }
        let made = run()?;
        let kept = match &made {
            Made::Done(product, said) => (Some(Bytes::new(product)), said),
            // Any other failure may be the machine's, and pass.
            Made::Refused(said) if said.contains(THUNK_FILE) => (None, said),
            _ => return Ok(made),
        };
        cache.put(&name, postcard::to_vec(&kept)?);
        Ok(made)
    }

    fn run(&self, tools: &[Tool], inputs: &[(&str, &[u8])], product: &str) -> Result<Made> {
        let folder = self.launcher.scratch();
        for (name, contents) in inputs {
            fs::write(folder.join(name), contents).context("cannot write a temporary file (see TMPDIR)")?;
        }
        let mut said = String::new();
        for tool in tools {
            let (ended, messages) = self.launcher.run_tool(tool, LIMITS)?;
            self.cpu.set(self.cpu.get() + ended.cpu);
            said += &messages;
            if self.cpu.get() > TOTAL_CPU {
                return Ok(Made::OverLimit("time"));
            } else if ended.exit != Exit::Code(0) {
                return blame(ended.exit, said);
            }
        }
        Ok(Made::Done(fs::read(folder.join(product)).context("the compiler wrote nothing")?, said))
    }
}

fn blame(exit: Exit, said: String) -> Result<Made> {
    // An ordinary diagnostic may quote the student, so it is no evidence about the machine.
    let quotes = |line: &str| line.starts_with(STUDENT_FILE) && !line.contains(": fatal error: error ");
    let mentions = |phrases: &[&'static str]| {
        phrases.iter().copied().find(|phrase| said.lines().any(|line| line.contains(phrase) && !quotes(line)))
    };
    if let Some(fault) = mentions(MACHINE_FAULTS) {
        bail!("the compiler could not use the temporary folder (see TMPDIR): {fault}");
    }
    Ok(match exit {
        Exit::OutOfCpu | Exit::NoProgress => Made::OverLimit("time"),
        Exit::FileTooLarge => Made::OverLimit("room for its output"),
        _ if said.contains("File size limit exceeded") || mentions(&["File too large"]).is_some() => {
            Made::OverLimit("room for its output")
        }
        _ if mentions(OUT_OF_MEMORY).is_some() => Made::OverLimit("memory"),
        // Whatever errors it gave first are true. With none, a correct file is tried before the crash is put down to this one.
        Exit::Code(_) | Exit::Fault => Made::Refused(said),
    })
}

/// Nothing of one compile may be there for the next, which may be a classmate's.
fn clear(launcher: &Launcher) -> Result<()> {
    for entry in fs::read_dir(launcher.scratch())? {
        match fs::remove_file(entry?.path()) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(error).context("cannot clear the temporary folder");
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use object::{Object, ObjectSymbol};

    #[test]
    fn the_runtime_calls_no_name_that_a_submission_may_define() {
        let runtime = object::File::parse(super::RUNTIME.to_vec().leak() as &[u8]).unwrap();
        let needed = runtime.symbols().filter(|symbol| symbol.is_undefined() && symbol.is_global());
        let names: Vec<_> = needed.map(|symbol| symbol.name().unwrap()).collect();
        assert!(!names.is_empty() && names.iter().all(|name| name.starts_with('_')), "{names:?}");
    }
}
