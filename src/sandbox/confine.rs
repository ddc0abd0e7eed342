//! Landlock decides which files a child may reach; seccomp, which system calls it may make.

use std::{collections::BTreeMap, path::PathBuf, thread};

use anyhow::{Result, anyhow, ensure};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
};
use rustix::process::{Gid, Signal, Uid};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};
use serde::{Deserialize, Serialize};

/// Older kernels enforce the part that they know. The worker's seccomp filter covers the rest.
const LANDLOCK: ABI = ABI::V5;

/// Refusing is kinder than killing: libc tries calls such as `ioctl` and copes without them.
const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

type Calls = BTreeMap<i64, Vec<SeccompRule>>;

pub(super) const NOBODY: u32 = 65534;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    pub landlock: bool,
    pub seccomp: bool,
    /// For root in a container that marks one submission. File permissions then stand in for Landlock.
    pub as_nobody: bool,
}

impl Confinement {
    pub const FULL: Self = Self::either(true);

    /// Everything or nothing.
    pub const fn either(confined: bool) -> Self {
        Self { landlock: confined, seccomp: confined, as_nobody: false }
    }

    fn restrict(self, readable: &[PathBuf], writable: &[PathBuf]) -> Result<()> {
        if self.landlock {
            restrict_files(readable, writable)?;
        }
        if self.as_nobody {
            let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_res_gid(group, group, group)?;
            rustix::thread::set_thread_res_uid(user, user, user)?;
            // A change of user clears this.
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        }
        Ok(())
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub struct Protection {
    pub name: &'static str,
    pub guards: &'static str,
    /// Why this kernel cannot provide it.
    pub missing: Option<String>,
}

/// Tries each protection for real, on a thread that then ends.
pub fn protections() -> Vec<Protection> {
    let attempt = |name, guards, apply: fn() -> Result<()>| {
        let tried = thread::Builder::new().spawn(apply).map_err(anyhow::Error::from);
        let outcome =
            tried.and_then(|thread| thread.join().unwrap_or_else(|_| Err(anyhow!("the test failed"))));
        Protection { name, guards, missing: outcome.err().map(|error| error.to_string()) }
    };
    vec![
        attempt("Landlock", "files", || restrict_files(&[], &[])),
        attempt("seccomp", "processes, signals and the network", refuse_tool_calls),
    ]
}

pub(super) fn tool(confinement: Confinement, readable: &[PathBuf]) -> Result<()> {
    confinement.restrict(readable, &[".".into()])?;
    if confinement.seccomp { refuse_tool_calls() } else { Ok(()) }
}

pub(super) fn worker(confinement: Confinement) -> Result<()> {
    confinement.restrict(&[], &[])?;
    if !confinement.seccomp {
        return Ok(());
    }
    let is = |argument, mask: i32, value: i32| {
        let masked = SeccompCmpOp::MaskedEq(mask.cast_unsigned().into());
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, value.cast_unsigned().into())
    };
    // Landlock refuses every file that has a name. A submission's own, which have none, may be opened to write.
    let writing = libc::O_CREAT | libc::O_TRUNC | libc::O_PATH;
    let own = rustix::process::getpid().as_raw_pid();
    let mut allowed = always(&[
        libc::SYS_read,
        libc::SYS_pread64,
        libc::SYS_write,
        libc::SYS_writev,
        libc::SYS_pwrite64,
        libc::SYS_ftruncate,
        libc::SYS_lseek,
        libc::SYS_close,
        libc::SYS_fstat,
        libc::SYS_brk,
        libc::SYS_mprotect,
        libc::SYS_mremap,
        libc::SYS_munmap,
        libc::SYS_clock_gettime,
        libc::SYS_gettimeofday,
        libc::SYS_getpid,
        libc::SYS_gettid,
        libc::SYS_rt_sigreturn,
        libc::SYS_exit,
        libc::SYS_exit_group,
    ]);
    for (call, conditions) in [
        (libc::SYS_openat, vec![is(2, writing, 0)?]),
        // `fdopen` asks.
        (libc::SYS_fcntl, vec![is(1, -1, libc::F_GETFL)?]),
        // How the loader spells `fstat`.
        (libc::SYS_newfstatat, vec![is(3, -1, libc::AT_EMPTY_PATH)?]),
        // Shared memory can outlive its mapping, and so escape the memory limit.
        (libc::SYS_mmap, vec![is(3, libc::MAP_TYPE, libc::MAP_PRIVATE)?]),
        (libc::SYS_madvise, vec![is(2, -1, libc::MADV_DONTNEED)?]),
        // Without this, `abort` looks like a bad address.
        (libc::SYS_tgkill, vec![is(0, -1, own)?, is(2, -1, libc::SIGABRT)?]),
    ] {
        allowed.insert(call, vec![SeccompRule::new(conditions)?]);
    }
    filter(allowed, SeccompAction::Allow, REFUSE)
}

/// The compiler is not the student's program, so this only stands behind a bug in it.
fn refuse_tool_calls() -> Result<()> {
    let refused = always(&[
        libc::SYS_socket,
        libc::SYS_io_uring_setup,
        libc::SYS_kill,
        libc::SYS_ptrace,
        libc::SYS_process_vm_writev,
        libc::SYS_setsid,
        libc::SYS_setpgid,
    ]);
    filter(refused, REFUSE, SeccompAction::Allow)
}

fn always(calls: &[i64]) -> Calls {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

fn filter(calls: Calls, listed: SeccompAction, others: SeccompAction) -> Result<()> {
    let filter = SeccompFilter::new(calls, others, listed, std::env::consts::ARCH.try_into()?)?;
    let mut program = BpfProgram::try_from(filter)?;
    // The kernel rehearses a new filter on every call number, which costs a short-lived process more
    // than it saves. It stops at an instruction that it cannot rehearse, as this idle one is.
    program.insert(0, sock_filter { code: (libc::BPF_LD | libc::BPF_IMM) as u16, jt: 0, jf: 0, k: 0 });
    Ok(seccompiler::apply_filter(&program)?)
}

fn restrict_files(readable: &[PathBuf], writable: &[PathBuf]) -> Result<()> {
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(LANDLOCK)))?
        .restrict_self()?;
    ensure!(
        status.ruleset != RulesetStatus::NotEnforced,
        "it needs Linux 5.13 or later, with Landlock enabled"
    );
    Ok(())
}
