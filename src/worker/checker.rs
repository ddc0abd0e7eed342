//! The memory checks' side of a trial: it serves `malloc`, names each misuse, and reports what is left.
#![allow(unsafe_code)]

use std::{collections::BTreeSet, io, ops::Range, slice};

use itertools::Itertools;

use super::{
    heap::{Block, Heap, Request},
    reach::{BY_PROGRAM, BY_RESULT, Reach},
    variables::{Meant, Variables},
};
use crate::domain::{
    Address, ArchivedPlan, Cause, Fault, MemoryReport, Misuse, Piece, RESULT_ADDRESS, Snapshot, Storage,
    Victim,
};

/// A request for more may fairly get a null pointer.
const SMALL_BLOCK: usize = 1 << 20;
/// How much is kept of a string or the like that lies outside the heap, and of how many.
const STATIC_BYTES: usize = 4 << 10;
const MAX_STATICS: usize = 500;

pub struct Checker {
    pub heap: Heap,
    pub variables: Variables,
    /// The submission's writable data.
    data: Range<usize>,
    /// Its code and constants, and then all its data. A gap may lie between.
    segments: [Range<usize>; 2],
    /// Where libc's own blocks start.
    libc_start: usize,
    /// Of the plan's buffers, if they are in the heap.
    arguments: Vec<usize>,
    junk: u8,
    pub forgives_reads: bool,
    /// How many more allocations it takes to reach the one that fails.
    pub countdown: Option<u32>,
    was_refused: bool,
    pub has_freed: bool,
    pub bytes_moved: usize,
    /// The end of the stack when `exit` was called. What those frames hold is not lost.
    pub exit_frame: Option<usize>,
}

/// Why a call cannot go on.
pub type Refusal = (Cause, Option<Fault>);

impl Checker {
    pub fn new(
        variables: Variables,
        data: Range<usize>,
        segments: [Range<usize>; 2],
        libc_start: usize,
    ) -> Self {
        Self {
            heap: Heap::default(),
            variables,
            data,
            segments,
            libc_start,
            arguments: Vec::new(),
            junk: 0,
            forgives_reads: false,
            countdown: None,
            was_refused: false,
            has_freed: false,
            bytes_moved: 0,
            exit_frame: None,
        }
    }

    pub fn begin(&mut self, plan: &ArchivedPlan, junk: u8) -> io::Result<()> {
        self.heap.reset();
        self.arguments.clear();
        (self.junk, self.forgives_reads) = (junk, plan.forgives_reads);
        (self.was_refused, self.exit_frame) = (false, None);
        let Some(heap) = plan.heap.as_ref() else { return Ok(()) };
        self.arguments.extend(heap.addresses.iter().map(|address| address.to_native() as usize));
        let variables = self
            .arguments
            .iter()
            .zip(plan.buffers.iter())
            .map(|(start, bytes)| (*start, bytes, Storage::Variable));
        let blocks = heap.blocks.iter().map(|block| (block.0.to_native() as usize, &block.1, Storage::Given));
        let mut all = variables.chain(blocks).sorted_by_key(|(start, ..)| *start);
        all.try_for_each(|(start, bytes, storage)| self.heap.give(start, bytes, storage))
    }

    /// Returns the block's address, or 0.
    pub fn serve(
        &mut self,
        request: Request,
        old: usize,
        size: usize,
        at: Option<Address>,
    ) -> Result<usize, Refusal> {
        let position = self.owned(old)?;
        if request == Request::Free || old != 0 && size == 0 {
            position.into_iter().for_each(|position| self.heap.free(position, at));
            self.has_freed |= position.is_some();
            return Ok(0);
        }
        if let Some(left) = self.countdown.as_mut().filter(|_| request != Request::ResizeForLibc) {
            *left -= 1;
            if *left == 0 {
                (self.countdown, self.was_refused) = (None, true);
                return Ok(0);
            }
        }
        let fill = if request == Request::AllocateZeros { 0 } else { self.junk };
        let new = match position {
            Some(position) => {
                // Whether a block can grow where it is depends on luck, so it always counts as moved.
                self.bytes_moved += size.min(self.heap.blocks[position].size);
                self.heap.resize(position, size, fill, at)
            }
            // SAFETY: `owned` has found that it lies among libc's blocks, and a wrong one only harms this worker.
            None if old != 0 => return Ok(unsafe { libc::realloc(old as *mut _, size) } as usize),
            None => self.heap.allocate(size, fill, at),
        };
        new.or((size > SMALL_BLOCK).then_some(0)).ok_or((Cause::OutOfMemory, None))
    }

    /// The position of the block that may be freed through this pointer. A null pointer has none, and nor has one of libc's own.
    fn owned(&mut self, address: usize) -> Result<Option<usize>, Refusal> {
        let found = self.heap.find(address).filter(|position| self.heap.blocks[*position].start == address);
        let misuse = match found.map(|position| self.heap.blocks[position].storage) {
            Some(Storage::Given | Storage::New) => return Ok(found),
            None if address == 0 || self.libc_blocks().contains(&address) => return Ok(None),
            Some(Storage::Freed) => Misuse::DoubleFree,
            _ => Misuse::InvalidFree,
        };
        Err((Cause::Misused(misuse), Some(self.misuse(address, None).1)))
    }

    fn libc_blocks(&self) -> Range<usize> {
        self.libc_start..super::libc_state::heap_end()
    }

    /// What a use of this address is, and of what. `None` is a try to free it.
    pub fn misuse(&mut self, address: usize, is_write: Option<bool>) -> (Misuse, Fault) {
        let of_block = |block: &Block| Meant {
            victim: match self.arguments.iter().position(|start| *start == block.start) {
                Some(buffer) => Victim::Argument(buffer),
                None => Victim::Block { made_at: block.made_at, freed_at: block.freed_at },
            },
            addresses: block.addresses(),
            misuse: (block.storage == Storage::Freed).then_some(Misuse::UseAfterFree),
        };
        let in_heap =
            self.heap.nearest(address).filter(|_| self.heap.mapped().contains(&address)).map(of_block);
        let unknown = Meant { victim: Victim::Unknown, addresses: address..address, misuse: None };
        let Meant { victim, addresses, misuse } =
            in_heap.or_else(|| self.variables.meant(address, is_write.is_none())).unwrap_or(unknown);
        let side = if address < addresses.start { Misuse::Underrun } else { Misuse::Overrun };
        let offset = address.wrapping_sub(addresses.start) as i64;
        (
            misuse.unwrap_or(side),
            Fault { is_write: is_write == Some(true), victim, size: addresses.len() as u64, offset },
        )
    }

    fn reach<'a>(&'a self, buffers: impl Iterator<Item = Range<usize>>, returned: &[u8]) -> Reach<'a> {
        let stack =
            self.exit_frame.map(|frame| frame..self.variables.stack.memory().end - super::stack::HEADROOM);
        let own = [self.data.clone()].into_iter().chain(stack).map(|range| (BY_PROGRAM, range));
        let buffers =
            buffers.enumerate().map(|(nth, range)| (1 << nth.min(BY_RESULT.ilog2() as usize), range));
        // SAFETY: these are the call's own data, stack and buffers, and no C runs meanwhile.
        let roots = own.chain(buffers).map(|(bit, range)| (bit, unsafe { view(range) }));
        Reach::from(&self.heap, roots.chain([(BY_RESULT, returned)]))
    }

    /// So that the observed call is not charged with what set-up calls have leaked.
    pub fn forgive_earlier_leaks(&mut self, buffers: impl Iterator<Item = Range<usize>>) {
        if !self.heap.blocks.is_empty() {
            let holders = self.reach(buffers, &[]).holders;
            self.heap
                .blocks
                .iter_mut()
                .zip(holders)
                .for_each(|(block, holders)| block.was_lost = holders == 0);
        }
    }

    /// After the observed call. `None` if there is nothing to say.
    pub fn report(
        &self,
        buffers: impl Iterator<Item = Range<usize>>,
        returned: &[u8],
        wants_snapshot: bool,
    ) -> Option<MemoryReport> {
        if !(wants_snapshot || self.was_refused || self.heap.blocks.iter().any(Block::is_allocated)) {
            return None;
        }
        let (reach, mut pieces) = (self.reach(buffers, returned), Vec::new());
        if wants_snapshot {
            pieces.extend(
                [Piece::new(RESULT_ADDRESS, Storage::Variable, returned)].into_iter().chain(reach.pieces()),
            );
            pieces.extend(self.outside_the_heap(&pieces));
            pieces.sort_by_key(|piece| piece.start);
        }
        Some(MemoryReport {
            fault: None,
            leaks: reach.leaks(),
            snapshot: Snapshot(pieces),
            was_refused: self.was_refused,
            has_freed: self.has_freed,
        })
    }

    /// What these pieces point to, such as a string literal.
    fn outside_the_heap(&self, pieces: &[Piece]) -> Vec<Piece> {
        let readable = [self.segments[0].clone(), self.segments[1].clone(), self.libc_blocks()];
        let piece = |address: usize| {
            if self.variables.stack.memory().contains(&address) {
                return Some(Piece::new(address as u64, Storage::Local, &[]));
            }
            let end = readable.iter().find(|range| range.contains(&address))?.end.min(address + STATIC_BYTES);
            // SAFETY: that is inside a part of the library, or of libc's heap.
            Some(Piece::new(address as u64, Storage::Static, unsafe { view(address..end) }))
        };
        let (heap, least) = (
            self.heap.used(),
            self.variables.stack.memory().start.min(self.segments[0].start).min(self.libc_start),
        );
        let behind = |pieces: &[Piece]| {
            let addresses: BTreeSet<_> = pieces
                .iter()
                .flat_map(Piece::words)
                .map(|word| word as usize)
                .filter(|word| *word >= least && !heap.contains(word))
                .collect();
            addresses.into_iter().filter_map(piece).take(MAX_STATICS).collect_vec()
        };
        // A static array of strings is as deep as this goes.
        let first = behind(pieces);
        let second = behind(&first);
        [first, second].concat()
    }
}

/// # Safety
/// The memory must be readable, and stay as it is while the slice lives.
unsafe fn view<'a>(range: Range<usize>) -> &'a [u8] {
    if range.is_empty() {
        return &[];
    }
    // SAFETY: as the caller promises.
    unsafe { slice::from_raw_parts(range.start as *const u8, range.len()) }
}
