//! The grader's end of a launcher.

use std::{
    fs::File,
    io::{Read, Seek},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::process::CommandExt,
    },
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, bail};
use object::{Object, ObjectSection, read::elf::ElfFile64};
use rustix::net;
use tempfile::TempDir;

use super::{
    Confinement, Ended, LAUNCHER_ARGUMENT, Limits, Stalled, Tool, memory_file, sealed_file, signals,
    wire::{self, Job, Kind, Reply},
};

/// How much of a tool's messages is kept.
const MAX_MESSAGES: u64 = 4 << 20;

pub struct Launcher {
    process: Child,
    socket: OwnedFd,
    scratch: TempDir,
    confinement: Confinement,
}

impl Launcher {
    /// `program` is the `roadtest` binary. A test executable cannot stand in for it.
    pub fn start(program: &Path, confinement: Confinement) -> Result<Self> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder (see TMPDIR)")?;
        if confinement.as_nobody {
            std::os::unix::fs::chown(&scratch, Some(super::confine::NOBODY), None)?;
        }
        let (socket, theirs) = net::socketpair(
            net::AddressFamily::UNIX,
            net::SocketType::SEQPACKET,
            net::SocketFlags::CLOEXEC,
            None,
        )?;
        signals::fix_addresses_of_children();
        let process = Command::new(program)
            .arg0("roadtest")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .envs([super::heap::NO_CACHE, super::addresses::HONOUR_LIBRARY_ADDRESS])
            .current_dir(scratch.path())
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C must not reach it: it cleans up when it sees the grader go.
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        Ok(Self { process, socket, scratch, confinement })
    }

    /// The folder in which tools run.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Runs a tool and returns what it wrote to standard error.
    pub fn run_tool(&self, tool: &Tool, limits: Limits) -> Result<(Ended, String)> {
        let input = sealed_file(&postcard::to_vec(tool)?)?;
        let job = Job { kind: Kind::Tool, limits, confinement: self.confinement };
        let (ended, mut output) = self.run(job, &[input.as_fd()])?;
        let mut messages = Vec::new();
        output.rewind()?;
        output.take(MAX_MESSAGES).read_to_end(&mut messages)?;
        Ok((ended, String::from_utf8_lossy(&messages).into_owned()))
    }

    /// Runs a fresh worker and returns the file that it filled.
    pub fn run_worker(
        &self,
        batch: &[u8],
        plans: &File,
        library: &File,
        limits: Limits,
    ) -> Result<(Ended, File)> {
        let job = Job { kind: Kind::Worker, limits, confinement: self.confinement };
        self.run(job, &[sealed_file(batch)?.as_fd(), plans.as_fd(), library.as_fd()])
    }

    fn run(&self, job: Job, inputs: &[BorrowedFd]) -> Result<(Ended, File)> {
        const GONE: &str = "a helper process was stopped from outside";
        for _attempt in 0..2 {
            let output = memory_file()?;
            wire::send(self.socket.as_fd(), &job, &[&[output.as_fd()], inputs].concat()).context(GONE)?;
            match wire::receive(self.socket.as_fd()).context(GONE)?.context(GONE)?.0 {
                Reply::Ended(ended) => return Ok((ended, output)),
                Reply::Failed(reason) => bail!(reason),
                Reply::Stalled => {}
            }
        }
        Err(Stalled.into())
    }
}

/// The newest minor version of glibc that a program names.
pub fn glibc_needed(program: &[u8]) -> Result<u32> {
    let file = ElfFile64::<object::Endianness>::parse(program)?;
    let names = file.section_by_name(".dynstr").map_or(Ok(&[][..]), |section| section.data())?;
    let minor =
        |name: &[u8]| str::from_utf8(name).ok()?.strip_prefix("GLIBC_2.")?.split('.').next()?.parse().ok();
    Ok(names.split(|byte| *byte == 0).filter_map(minor).max().unwrap_or(0))
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // It is idle, and `scratch` removes the folder.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
