//! The launcher process: forks a child for each job, watches it and says how it ended.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io::{self, Read},
    os::{
        fd::{AsFd, BorrowedFd, RawFd},
        unix::{fs::FileExt, process::ExitStatusExt},
    },
    process::ExitStatus,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::{
    Ended, Exit, Limits, WorkerMain, child, signals,
    wire::{self, Job, Reply},
};

/// The wall clock is counted in looks, so that a laptop's sleep does not use it up.
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Five seconds with no CPU time at all. On a busy machine a child is slow, but not idle.
const MAX_IDLE_LOOKS: u32 = 100;
/// Ten minutes.
const MAX_LOOKS: u32 = 12_000;

/// Serves the socket on standard input until the grader goes away.
pub fn serve(worker: WorkerMain) -> Result<()> {
    let stdin = io::stdin();
    let socket = stdin.as_fd();
    // Fails on anything but a socket, so that a launcher started by hand removes nothing.
    rustix::net::sockopt::socket_type(socket).context("this option is for roadtest's own use")?;
    // All that follows, forking above all, is sound only with no other thread.
    anyhow::ensure!(std::fs::read_dir("/proc/self/task")?.count() == 1, "a launcher must have one thread");
    let scratch = std::env::current_dir()?;
    // libc has read its one setting, which no child is to inherit.
    // SAFETY: this process has one thread.
    unsafe { libc::clearenv() };
    signals::reset();
    signals::listen_for_children();
    super::addresses::move_heap();
    close_inherited()?;
    let mut served = false;
    while let Ok(Some((job, files))) = wire::receive::<Job>(socket) {
        served = true;
        let reply =
            run(job, files, worker, socket).unwrap_or_else(|error| Reply::Failed(format!("{error:#}")));
        if wire::send(socket, &reply, &[]).is_err() {
            break;
        }
    }
    let removed = if served { std::fs::remove_dir_all(scratch) } else { std::fs::remove_dir(scratch) };
    Ok(removed?)
}

/// Closes whatever came from whoever started the grader. Every later descriptor has an owner, and
/// is closed by `exec`.
fn close_inherited() -> Result<()> {
    let names = std::fs::read_dir("/proc/self/fd").context("cannot list /proc/self/fd")?;
    let open: Vec<RawFd> = names.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|open| *open > 2) {
        // SAFETY: this process has just started, so nothing in it owns them.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

fn run(job: Job, files: Vec<File>, worker: WorkerMain, grader: BorrowedFd) -> Result<Reply> {
    // The child closes this before anything of the student's runs, so only we can write to it.
    let (complaints, complain) = io::pipe()?;
    let launcher = process::getpid();
    // SAFETY: this process has one thread, so the child may go on running Rust code.
    let pid = match unsafe { libc::fork() } {
        0 => {
            drop(complaints);
            child::run(job, files, complain, launcher, worker)
        }
        -1 => return Err(io::Error::last_os_error()).context("cannot start a process"),
        pid => Pid::from_raw(pid).context("fork returned no process")?,
    };
    drop(complain);
    let watched = watch(pid, &job.limits, files.first().context("a job has no output")?, grader);
    // Until it is reaped its number cannot be reused, so these reach nobody else.
    let _ = process::kill_process_group(pid, Signal::KILL);
    let _ = process::kill_process(pid, Signal::KILL);
    let (status, cpu) = reap(pid)?;

    let mut complaint = String::new();
    complaints.take(1024).read_to_string(&mut complaint)?;
    if !complaint.is_empty() {
        bail!(complaint);
    }
    let exit = match (watched?, status.signal()) {
        (Watched::Stalled, _) => return Ok(Reply::Stalled),
        (Watched::Over(exit), _) => exit,
        (Watched::Ended, None) => Exit::Code(status.code().unwrap_or(-1)),
        (Watched::Ended, Some(libc::SIGXFSZ)) => Exit::FileTooLarge,
        (Watched::Ended, Some(libc::SIGXCPU)) => Exit::OutOfCpu,
        (Watched::Ended, Some(signal)) if signals::FAULTS.contains(&signal) => Exit::Fault,
        (Watched::Ended, Some(signal)) => bail!("a process was killed from outside (signal {signal})"),
    };
    Ok(Reply::Ended(Ended { exit, cpu }))
}

enum Watched {
    Ended,
    Over(Exit),
    Stalled,
}

fn watch(pid: Pid, limits: &Limits, output: &File, grader: BorrowedFd) -> Result<Watched> {
    let (mut progress, mut cpu_at_progress) = ([0; 16], Duration::ZERO);
    let (mut last_cpu, mut idle_looks) = (Duration::ZERO, 0);
    for _look in 0..MAX_LOOKS {
        let has_news = signals::wait_for_child_or(grader, LOOK_EVERY)?;
        let without_reaping = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if process::waitid(WaitId::Pid(pid), without_reaping).context("cannot watch a process")?.is_some() {
            return Ok(Watched::Ended);
        } else if has_news {
            bail!("the grader has gone");
        }
        let cpu = cpu_time(pid).unwrap_or(last_cpu);
        let mut now = [0; 16];
        output.read_at(&mut now, 0)?;
        if now != progress {
            (progress, cpu_at_progress) = (now, cpu);
        }
        idle_looks = if cpu == last_cpu { idle_looks + 1 } else { 0 };
        last_cpu = cpu;
        if cpu > limits.cpu {
            return Ok(Watched::Over(Exit::OutOfCpu));
        } else if cpu.saturating_sub(cpu_at_progress) > limits.cpu_without_progress {
            return Ok(Watched::Over(Exit::NoProgress));
        } else if idle_looks > MAX_IDLE_LOOKS {
            break;
        }
    }
    Ok(Watched::Stalled)
}

fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls write only to the locals that they are given.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn reap(pid: Pid) -> io::Result<(ExitStatus, Duration)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and `wait4` writes only to the locals that it is given.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok((ExitStatus::from_raw(status), time(usage.ru_utime) + time(usage.ru_stime)))
}
