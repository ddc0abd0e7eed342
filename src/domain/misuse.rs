//! What the memory checks find.

use serde::{Deserialize, Serialize};

use super::{Address, Snapshot};

/// A way of using memory that C forbids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Misuse {
    Overrun,
    Underrun,
    UseAfterFree,
    /// Of a local variable whose function has returned.
    UseAfterReturn,
    DoubleFree,
    InvalidFree,
}

/// What became of a call's memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryReport {
    /// If a [`Misuse`] stopped it.
    pub fault: Option<Fault>,
    pub leaks: Vec<Leak>,
    /// Empty unless the scenario has pointers.
    pub snapshot: Snapshot,
    /// Whether an allocation was made to fail.
    pub was_refused: bool,
    pub has_freed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub is_write: bool,
    pub victim: Victim,
    /// The victim's, in bytes.
    pub size: u64,
    /// From its start.
    pub offset: i64,
}

/// What was misused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Victim {
    /// One that the scenario gave was made nowhere.
    Block {
        made_at: Option<Address>,
        freed_at: Option<Address>,
    },
    /// One of the scenario's variables.
    Argument(usize),
    /// With its name, if that is known.
    Local(String),
    Global(String),
    Unknown,
}

/// Blocks from one line that are still allocated, and that neither the result nor a global leads to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leak {
    pub made_at: Option<Address>,
    pub blocks: u64,
    /// The address of one of them.
    pub first: u64,
    /// A bit for each variable that leads to them.
    pub held_by: u64,
}

impl MemoryReport {
    /// `consumed` has a bit for each variable that the caller can no longer use.
    pub fn lost(&self, consumed: u64) -> impl Iterator<Item = &Leak> {
        self.leaks.iter().filter(move |leak| leak.held_by & !consumed == 0)
    }
}
