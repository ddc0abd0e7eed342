//! A scenario made concrete for one submission: what the worker does, and what must come of it.

use std::{ops::Range, sync::Arc};

use rkyv::{Archive, Serialize};

use super::{Change, Finding, Observation, Size, Type, Value};

/// No starter has this name, so code that ignores the name it is given cannot find the file.
pub const INPUT_FILE: &str = "given-4093.txt";

pub struct Trial {
    pub size: Size,
    pub plan: Plan,
    /// Stays in the parent: the worker is never told an answer.
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Default, Archive, Serialize)]
pub struct Plan {
    pub constants: Vec<i32>,
    /// How much data the calls handle, in cells. Step and output budgets grow with it.
    pub scale: u32,
    /// The memory that pointer arguments refer to, as it is before the first step.
    pub buffers: Vec<Vec<u8>>,
    /// What nothing has set when the observed call starts. It holds each run's own junk.
    pub unset: Vec<Unset>,
    /// A byte that would mislead a call which strays from its data, such as the one it looks for.
    pub decoy: Option<u8>,
    /// The last step is the call that is observed.
    pub steps: Vec<Step>,
    /// The contents of the one file that can be opened, as [`INPUT_FILE`].
    pub file: Option<Vec<u8>>,
    /// With this, the call runs as a program does at a console. These lines are typed, one each
    /// time it asks, standard error is seen too, and `exit` is a proper way to end.
    pub typed: Option<Vec<u8>>,
    /// Whether what is typed comes from a pipe instead: it ends, and standard error is not seen.
    pub is_piped: bool,
    /// Whether it may still be asking when the lines run out. The call then ends there, with no stop.
    pub may_wait: bool,
    /// Whether `fflush(stdin)` and `rewind(stdin)` drop the rest of the line, as they do on some systems.
    pub may_discard: bool,
}

#[derive(Clone, Debug, Archive, Serialize)]
pub struct Unset {
    pub buffer: usize,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, Archive, Serialize)]
pub enum Step {
    Call {
        function: usize,
        arguments: Vec<Argument>,
    },
    /// Replaces a buffer's contents, so that no call depends on an earlier one being right.
    Write {
        buffer: usize,
        bytes: Vec<u8>,
    },
    /// Stores what the last call returned.
    Keep {
        buffer: usize,
    },
}

/// Values are held in words, which are aligned as any C scalar needs.
#[derive(Clone, Debug, Archive, Serialize)]
pub enum Argument {
    /// A value of up to 8 bytes, which needs no allocation.
    Word(u64),
    /// A larger struct, passed by value.
    Words(Vec<u64>),
    /// The address of a buffer.
    Buffer(usize),
    Null,
}

impl Argument {
    pub fn by_value(bytes: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte));
        if bytes.len() <= 8 {
            Self::Word(word(bytes))
        } else {
            Self::Words(bytes.chunks(8).map(word).collect())
        }
    }
}

/// Is given the expected bytes and the actual ones, which differ, and says whether they will do.
pub type Tolerance = Arc<dyn Fn(&[u8], &[u8]) -> bool + Send + Sync>;

pub type Judge = dyn Fn(&Observation) -> Option<Finding> + Send + Sync;

/// One thing that must be true after the observed call. What no check names is not judged.
#[derive(Clone)]
pub enum Check {
    /// Floating-point numbers may be off by less than `within`.
    Returns { of: Type, value: Value, within: f64 },
    /// Made by [`Plan::must_leave`]. Only the change is held, so that a pass is quick to confirm.
    Holds { buffer: usize, change: Option<Change>, tolerance: Option<Tolerance> },
    /// Prints these lines, whatever blanks surround each and whatever empty lines there are.
    Prints(Vec<u8>),
    /// Prints none of the blanks that [`Check::Prints`] forgives, and ends its last line.
    PrintsNoExtraBlanks,
    /// At a console: calls `exit` with this code instead of returning.
    Exits(i32),
    /// Anything that only the assignment can judge. It says what is wrong, if something is.
    Satisfies(Arc<Judge>),
}

impl Plan {
    pub fn must_leave(&self, buffer: usize, bytes: &[u8], tolerance: Option<Tolerance>) -> Check {
        Check::Holds { buffer, change: Change::between(buffer, self.before(buffer), bytes), tolerance }
    }

    /// The function that step `index` calls.
    pub fn function_at(&self, index: usize) -> Option<usize> {
        match self.steps.get(index)? {
            Step::Call { function, .. } => Some(*function),
            Step::Write { .. } | Step::Keep { .. } => None,
        }
    }

    /// What `buffer` holds when the observed call starts, if a write or nothing precedes it.
    pub fn before(&self, buffer: usize) -> &[u8] {
        let written = self.steps.iter().rev().find_map(|step| match step {
            Step::Write { buffer: target, bytes } if *target == buffer => Some(bytes),
            _ => None,
        });
        written.or(self.buffers.get(buffer)).map_or(&[], |bytes| bytes)
    }
}
