//! Limits and confinement for every child process.
//!
//! ```text
//! grader thread ──socket──> launcher ──fork──> compiler stage, or worker
//! ```
//!
//! Each grading thread has a launcher: this program, started afresh with an empty environment,
//! with one thread and little memory. It can therefore fork safely and cheaply, which the grader
//! cannot. It never reads a job's data, only passes descriptors on, so a child inherits no
//! answers and nothing of another student's. It watches the child, and when the grader goes away,
//! however it goes, kills the child and removes the scratch folder.

pub mod addresses;
mod child;
mod confine;
mod heap;
mod launcher;
mod memory;
mod signals;
mod supervisor;
mod wire;

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

pub use addresses::LIBRARY_ADDRESS;
pub use child::{ChildSetUp, WorkerFiles, WorkerMain};
pub use confine::{Confinement, Protection, is_root, protections};
pub use heap::{fill_new_blocks, fresh_heap, keep_freed_memory};
pub use launcher::{Launcher, glibc_needed};
pub use memory::{SharedFile, forget_pages, map_to_read, memory_file, sealed_file};
pub use signals::{TICK, Trap, callers, catch_traps, exit_now, fix_addresses_of_children, uninterrupted};
pub use supervisor::serve;

/// This path still leads to the same binary if it is replaced during a long run.
pub const OWN_PROGRAM: &str = "/proc/self/exe";

/// The argument that makes the binary a launcher.
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub memory_bytes: u64,
    pub file_bytes: u64,
    pub cpu: Duration,
    /// CPU time during which the first bytes of the child's output stay the same.
    pub cpu_without_progress: Duration,
}

/// A program to run in the scratch folder, which is the only place it may write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub readable: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// Ended by a signal that its own instructions can raise.
    Fault,
    FileTooLarge,
    OutOfCpu,
    NoProgress,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ended {
    pub exit: Exit,
    pub cpu: Duration,
}

/// The wall clock alone stopped a child, twice. That proves nothing about the submission.
#[derive(Debug, thiserror::Error)]
#[error("the program stood still without using the processor, twice in a row")]
pub struct Stalled;
