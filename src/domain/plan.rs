//! What a worker is told to do. It holds no answer.

use std::ops::Range;

use rkyv::{Archive, Serialize};

use super::World;

/// See [`Driver`](super::Driver) for the fields that it has too.
#[derive(Clone, Debug, Default, Archive, Serialize)]
pub struct Plan {
    pub constants: Vec<i32>,
    pub scale: u32,
    /// The memory that pointer arguments refer to, as it is before the first action.
    pub buffers: Vec<Vec<u8>>,
    pub unset: Vec<Unset>,
    pub decoy: Option<u8>,
    /// The last action is the call that is observed.
    pub actions: Vec<Action>,
    pub world: World,
    pub may_discard: bool,
    pub room: Option<Room>,
    pub restores_files: bool,
    pub heap: Option<PlannedHeap>,
    pub forgives_reads: bool,
}

#[derive(Clone, Debug, Default, Archive, Serialize)]
pub struct PlannedHeap {
    /// Of each buffer.
    pub addresses: Vec<u64>,
    /// Each with its address.
    pub blocks: Vec<(u64, Vec<u8>)>,
}

/// What is kept of a call's effects, on top of the little that always is.
#[derive(Clone, Copy, Debug, Default, Archive, Serialize)]
pub struct Room {
    /// Of each stream and each file.
    pub bytes: u32,
    pub files: u8,
}

#[derive(Clone, Debug, Archive, Serialize)]
pub struct Unset {
    pub buffer: usize,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, Archive, Serialize)]
pub enum Action {
    Call {
        function: usize,
        arguments: Vec<Argument>,
    },
    /// Replaces a buffer's contents.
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
    /// A number.
    Word(u64),
    /// The address of a buffer.
    Buffer(usize),
    /// The pointer that a buffer holds.
    Held(usize),
    /// For a `...`: its whole numbers, and then its real ones.
    Words(Vec<u64>),
    Null,
    /// A `FILE *` that is opened for the call. The name ends in a 0.
    Stream {
        name: Vec<u8>,
        is_written: bool,
    },
}

impl Plan {
    /// The function that action `index` calls.
    pub fn function_at(&self, index: usize) -> Option<usize> {
        match self.actions.get(index)? {
            Action::Call { function, .. } => Some(*function),
            Action::Write { .. } | Action::Keep { .. } => None,
        }
    }

    pub fn observed_function(&self) -> Option<usize> {
        self.function_at(self.actions.len().checked_sub(1)?)
    }

    /// What `buffer` holds when the observed call starts, if a write or nothing precedes it.
    pub fn before(&self, buffer: usize) -> &[u8] {
        let written = self.actions.iter().rev().find_map(|action| match action {
            Action::Write { buffer: target, bytes } if *target == buffer => Some(bytes),
            _ => None,
        });
        written.or(self.buffers.get(buffer)).map_or(&[], |bytes| bytes)
    }
}
