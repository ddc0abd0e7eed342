//! What a call was seen to do. It comes from the student's process, so nothing in it is trusted.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Leak, MemoryReport, Misuse, Plan};

/// An offset into the submission's library.
pub type Address = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// `None` if the observed call returned.
    pub stop: Option<Stop>,
    #[serde(with = "serde_bytes")]
    pub returned: Vec<u8>,
    pub changes: Vec<Change>,
    pub output: Output,
    pub read_input: bool,
    /// How much it had printed each time that it was given a typed line.
    pub asked_at: Vec<u32>,
    /// The same each time that it read on within a line or past the last, having printed something.
    pub paused_at: Vec<u32>,
    /// Whether it asked for another line after the last.
    pub asked_past_end: bool,
    /// How many bytes of its input it left.
    pub unread: u32,
    /// The code with which it called `exit` or returned from `main`, if it had input.
    pub exited: Option<i32>,
    /// Where it first read memory beside a buffer. A worker need not tell of one function twice.
    pub read_outside: Option<Address>,
    /// Where arithmetic first had no defined result, if the library was built to say so.
    pub overflowed: Option<Address>,
    /// Whether a set-up call left a buffer other than the plan says.
    pub overwritten: bool,
    pub steps_taken: u64,
    /// The last thing that it did with a file and that may explain a failure.
    pub file_use: Option<Box<FileUse>>,
    /// If the plan has room for them.
    pub effects: Option<Box<Effects>>,
    /// If the memory checks have anything to say.
    pub memory: Option<Box<MemoryReport>>,
    /// The steps of all the trial's calls to the observed function, with one for every 8 bytes that libc handled for them.
    pub work: u64,
    /// Empty unless a run asks for its places, its coverage or its trace.
    #[serde(with = "serde_bytes")]
    pub reached: Vec<u8>,
    /// The library's constant data, in which its fixed texts lie. The runner adds it if there was input.
    #[serde(skip)]
    pub constants: Option<Arc<[u8]>>,
}

/// What a call leaves behind besides standard output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    pub errors: Output,
    /// Those that it has written to, and with no contents those that it has removed.
    pub files: Vec<(String, Option<Output>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileUse {
    /// There is no file of this name.
    Missing(Vec<u8>),
    /// `freopen` put this file in place of the keyboard.
    AsInput(Vec<u8>),
    AsOutput(Vec<u8>),
}

/// The part of a buffer that differs from the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub buffer: usize,
    pub offset: usize,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What was printed or written, with the middle cut if it is long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Output {
    #[serde(with = "serde_bytes")]
    pub start: Vec<u8>,
    pub cut: u32,
    #[serde(with = "serde_bytes")]
    pub end: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub cause: Cause,
    /// The action of the plan that was running.
    pub action: usize,
    /// The instruction at fault, or the two ends of a loop.
    pub at: [Option<Address>; 2],
    /// For a loop: the fewest words of memory that one round was seen to change, if they were few.
    pub changing: Option<u8>,
}

/// Why a call did not return properly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A loop that is known never to end.
    EndlessLoop,
    EndlessOutput,
    /// Spent its budget going round a loop, which may yet have ended.
    OutOfSteps,
    /// Spent its budget with no loop in sight, as plain recursion can.
    OutOfCalls,
    /// Spent its processor time before its steps.
    OutOfTime,
    /// Asked for more than was typed.
    OutOfInput,
    OutOfStack,
    NullPointer,
    BadAddress,
    DivisionByZero,
    Aborted,
    Crashed,
    Exited(i32),
    /// Wrote beside this buffer.
    WroteOutside(usize),
    /// Wrote past an array of the submission's own.
    Overflowed,
    /// Wrote past a block from `malloc`. The stop is placed where the block was made.
    Overran,
    /// Wrote to a string literal or a `const` global.
    WroteConstant,
    /// Copied a string onto a part of itself that was still to be read.
    Overlapped,
    NoReturn,
    Misused(Misuse),
    /// Even a small block could not be had.
    OutOfMemory,
    /// Reached a part that did not build, by its number among the library's missing functions.
    MissingFunction(usize),
}

impl Cause {
    /// Whether the call was stopped for going on too long, endlessly or not.
    pub fn is_unfinished(self) -> bool {
        matches!(
            self,
            Self::EndlessLoop | Self::OutOfSteps | Self::OutOfCalls | Self::OutOfTime | Self::EndlessOutput
        )
    }
}

impl Stop {
    /// Whether it seems to be the same fault: the same cause in the same place, or the same loop.
    pub fn is_like(&self, other: &Self) -> bool {
        let overlaps = self.at[0] <= other.at[1] && other.at[0] <= self.at[1];
        overlaps && (self.cause == other.cause || self.cause.is_unfinished() && other.cause.is_unfinished())
    }
}

impl Observation {
    pub fn is_unfinished(&self) -> bool {
        self.stop.is_some_and(|stop| stop.cause.is_unfinished())
    }

    /// See [`MemoryReport::lost`].
    pub fn lost(&self, consumed: u64) -> impl Iterator<Item = &Leak> {
        self.memory.iter().flat_map(move |memory| memory.lost(consumed))
    }

    pub fn change(&self, buffer: usize) -> Option<&Change> {
        self.changes.iter().find(|change| change.buffer == buffer)
    }

    /// What `buffer` holds after the call.
    pub fn after(&self, plan: &Plan, buffer: usize) -> Vec<u8> {
        Change::applied(self.change(buffer), plan.before(buffer))
    }
}

impl Change {
    /// The stretch from the first to the last block of bytes that differs.
    pub fn between(buffer: usize, before: &[u8], after: &[u8]) -> Option<Self> {
        const BLOCK: usize = 32;
        let differs = |(old, new)| Self::differs(old, new);
        if !differs((before, after)) {
            return None;
        }
        let blocks = || before.chunks(BLOCK).zip(after.chunks(BLOCK));
        let offset = blocks().position(differs)? * BLOCK;
        let end = (blocks().rposition(differs)? + 1) * BLOCK;
        Some(Self { buffer, offset, bytes: after[offset..end.min(after.len())].to_vec() })
    }

    /// Not `memcmp`, whose masked loads are slow beside a guard page.
    pub fn differs(before: &[u8], after: &[u8]) -> bool {
        before.iter().zip(after).fold(0, |all, (old, new)| all | (old ^ new)) != 0
    }

    /// A change that does not fit the buffer is left out.
    pub fn applied(change: Option<&Self>, before: &[u8]) -> Vec<u8> {
        let mut bytes = before.to_vec();
        if let Some(change) = change
            && let Some(place) =
                bytes.get_mut(change.offset..).and_then(|rest| rest.get_mut(..change.bytes.len()))
        {
            place.copy_from_slice(&change.bytes);
        }
        bytes
    }
}

impl Output {
    /// `None` if the middle was cut.
    pub fn whole(&self) -> Option<Cow<'_, [u8]>> {
        match (self.cut, &self.end[..]) {
            (0, []) => Some(Cow::Borrowed(&self.start)),
            (0, end) => Some(Cow::Owned([&self.start, end].concat())),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.start.is_empty()
    }
}
