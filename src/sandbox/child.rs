//! A freshly forked child: takes on its limits, then becomes a tool or a worker.

use std::{
    convert::Infallible,
    fs::File,
    io::{PipeWriter, Write},
    os::{fd::IntoRawFd, unix::process::CommandExt},
    panic::{AssertUnwindSafe, catch_unwind},
    process::Command,
};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::{
    Limits, Tool, confine, map_to_read,
    wire::{Job, Kind},
};

/// The worker's entry point. It returns only if it fails before [`ChildSetUp::lock`].
pub type WorkerMain = fn(set_up: &mut ChildSetUp, files: WorkerFiles) -> Result<Infallible>;

pub struct WorkerFiles {
    pub reply: File,
    pub batch: File,
    pub plans: File,
    pub library: File,
}

/// The place where a worker runs, before the door is locked.
pub struct ChildSetUp {
    job: Job,
    complain: Option<PipeWriter>,
}

pub(super) fn run(job: Job, files: Vec<File>, complain: PipeWriter, launcher: Pid, worker: WorkerMain) -> ! {
    let mut set_up = ChildSetUp { job, complain: Some(complain) };
    // Nothing may unwind into the launcher's code.
    let started = catch_unwind(AssertUnwindSafe(|| set_up.start(files, launcher, worker)));
    let Err(error) = started.unwrap_or_else(|_| Err(anyhow!("a helper process crashed")));
    if let Some(pipe) = &mut set_up.complain {
        let _ = write!(pipe, "{error:#}");
    }
    super::exit_now(1)
}

impl ChildSetUp {
    fn start(&mut self, files: Vec<File>, launcher: Pid, worker: WorkerMain) -> Result<Infallible> {
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        ensure!(process::getppid() == Some(launcher), "the launcher has gone");
        // Standard input is the launcher's socket, which the child must not have.
        rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
        let mut files = files.into_iter();
        let mut file = || files.next().context("a job lacks a file");
        match self.job.kind {
            Kind::Tool => self.become_tool(&file()?, &file()?),
            Kind::Worker => {
                worker(self, WorkerFiles { reply: file()?, batch: file()?, plans: file()?, library: file()? })
            }
        }
    }

    fn become_tool(&self, messages: &File, input: &File) -> Result<Infallible> {
        let tool: Tool = postcard::from_bytes(map_to_read(input)?)?;
        rustix::stdio::dup2_stderr(messages)?;
        limit(&self.job.limits)?;
        confine::tool(self.job.confinement, &tool.readable).context("cannot confine the compiler")?;
        let error =
            Command::new(&tool.program).args(&tool.arguments).env("LC_ALL", "C").env("TMPDIR", ".").exec();
        Err(anyhow!(error).context(format!("cannot run {}", tool.program.display())))
    }

    /// Confines this process for good, and closes its files but for the library. Returns the path
    /// by which to load that.
    pub fn lock(&mut self, files: WorkerFiles) -> Result<String> {
        let path = format!("/proc/self/fd/{}", files.library.into_raw_fd());
        limit(&self.job.limits)?;
        confine::worker(self.job.confinement).context("cannot confine the student's code")?;
        // While a complaint can still be believed, make sure that loading will be possible.
        File::open(&path).context("cannot reach a library through /proc")?;
        self.complain = None;
        Ok(path)
    }
}

fn limit(limits: &Limits) -> Result<()> {
    // The launcher enforces CPU time more finely. This stands behind it.
    let seconds = limits.cpu.as_secs() + 2;
    for (resource, current, maximum) in [
        (Resource::As, limits.memory_bytes, limits.memory_bytes),
        (Resource::Fsize, limits.file_bytes, limits.file_bytes),
        (Resource::Cpu, seconds, seconds + 1),
        (Resource::Stack, 8 << 20, 8 << 20),
        (Resource::Nofile, 400, 400),
        (Resource::Core, 0, 0),
    ] {
        // A lower limit would make marks depend on the machine, so that is our failure.
        process::setrlimit(resource, Rlimit { current: Some(current), maximum: Some(maximum) })
            .with_context(|| {
                format!("this shell's `ulimit` for {resource:?} is below the {maximum} needed")
            })?;
    }
    Ok(())
}
