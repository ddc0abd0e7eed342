//! `malloc` for a submission whose memory is checked: blocks with gaps between them, and a ledger of each.
#![allow(unsafe_code)]

use std::{
    collections::{BTreeMap, VecDeque},
    ffi::c_int,
    io,
    ops::Range,
    slice,
};

use super::shadow::{self, Shadow, WORD};
use crate::domain::{Address, FIRST_BLOCK, HEAP_START, Storage, room_for};

const START: usize = HEAP_START as usize;
const GROWTH: usize = 1 << 20;
/// A freed block stays out of use until so many bytes have been freed after it.
const HELD_BACK_BYTES: usize = 16 << 20;
/// More than a worker can have.
const MAX_BYTES: usize = 1 << 30;
/// `realloc` always moves a smaller block, which shows up any stale pointer to it.
const GROWS_IN_PLACE: usize = 4 << 10;

/// The same as the `enum` in `runtime/checked_libc.h`.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    /// Or allocate, if there is no block.
    Resize,
    AllocateZeros,
    Free,
    /// It is never made to fail.
    ResizeForLibc,
}

impl Request {
    pub fn numbered(number: c_int) -> Option<Self> {
        [Self::Resize, Self::AllocateZeros, Self::Free, Self::ResizeForLibc]
            .get(usize::try_from(number).ok()?)
            .copied()
    }
}

#[derive(Clone, Copy)]
pub struct Block {
    pub start: usize,
    pub size: usize,
    pub storage: Storage,
    pub made_at: Option<Address>,
    pub freed_at: Option<Address>,
    /// Whether a set-up call leaked it.
    pub was_lost: bool,
}

#[derive(Default)]
pub struct Heap {
    /// `None` until a block is wanted.
    shadow: Option<Shadow>,
    /// Since the trial began, in the order of their addresses.
    pub blocks: Vec<Block>,
    /// Freed blocks by their positions, the oldest first, and their room in all.
    held_back: (VecDeque<usize>, usize),
    /// The freed blocks that may be used again, by their room.
    reusable: BTreeMap<usize, Vec<usize>>,
}

impl Block {
    fn new(start: usize, size: usize, storage: Storage, made_at: Option<Address>) -> Self {
        Self { start, size, storage, made_at, freed_at: None, was_lost: false }
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start..self.start + self.size
    }

    fn room(&self) -> usize {
        room_for(self.size as u64) as usize
    }

    pub fn is_allocated(&self) -> bool {
        matches!(self.storage, Storage::Given | Storage::New)
    }
}

impl Heap {
    pub fn mapped(&self) -> Range<usize> {
        self.shadow.as_ref().map_or(START..START, Shadow::memory)
    }

    pub fn used(&self) -> Range<usize> {
        let first = FIRST_BLOCK as usize;
        first..self.blocks.last().map_or(first, |last| last.start + last.room())
    }

    pub fn reset(&mut self) {
        self.mark(self.used(), 0);
        self.blocks.clear();
        (self.held_back, self.reusable) = Default::default();
    }

    /// Puts in what a plan gives, in the order of its addresses.
    pub fn give(&mut self, start: usize, bytes: &[u8], storage: Storage) -> io::Result<()> {
        let block = Block::new(start, bytes.len(), storage, None);
        self.reach(start + block.room())?;
        self.open(block.addresses());
        self.bytes(block.addresses()).copy_from_slice(bytes);
        self.blocks.push(block);
        Ok(())
    }

    pub fn allocate(&mut self, size: usize, fill: u8, made_at: Option<Address>) -> Option<usize> {
        let mut block =
            Block::new(self.used().end, Some(size).filter(|size| *size < MAX_BYTES)?, Storage::New, made_at);
        if let Some(position) = self.reusable.get_mut(&block.room()).and_then(Vec::pop) {
            block.start = self.blocks[position].start;
            self.blocks[position] = block;
        } else {
            self.blocks.try_reserve(1).ok()?;
            self.reach(block.start + block.room()).ok()?;
            self.blocks.push(block);
        }
        self.open(block.addresses());
        self.bytes(block.addresses()).fill(fill);
        Some(block.start)
    }

    /// Returns where the block now starts.
    pub fn resize(&mut self, position: usize, size: usize, fill: u8, at: Option<Address>) -> Option<usize> {
        let (old, new) = (
            self.blocks[position],
            Block { size: size.min(MAX_BYTES), made_at: at, ..self.blocks[position] },
        );
        if (GROWS_IN_PLACE..=size).contains(&old.size) && new.room() == old.room() {
            self.open(old.addresses().end..new.addresses().end);
            self.bytes(old.addresses().end..new.addresses().end).fill(fill);
            self.blocks[position] = new;
            return Some(old.start);
        }
        let (start, kept, all) = (self.allocate(size, fill, at)?, size.min(old.size), self.mapped());
        self.bytes(all).copy_within(old.start - START..old.start - START + kept, start - START);
        self.free(position, at);
        Some(start)
    }

    pub fn free(&mut self, position: usize, at: Option<Address>) {
        let block = &mut self.blocks[position];
        (block.storage, block.freed_at) = (Storage::Freed, at);
        let block = *block;
        self.mark(block.addresses(), 0);
        let (queue, bytes) = &mut self.held_back;
        queue.push_back(position);
        *bytes += block.room();
        while let Some(oldest) = queue.pop_front_if(|_| *bytes > HELD_BACK_BYTES) {
            let room = self.blocks[oldest].room();
            *bytes -= room;
            self.reusable.entry(room).or_default().push(oldest);
        }
    }

    /// The position of the block that holds an address, or that ends at it.
    pub fn find(&self, address: usize) -> Option<usize> {
        if !self.used().contains(&address) {
            return None;
        }
        let position = self.blocks.partition_point(|block| block.start <= address).checked_sub(1)?;
        (address <= self.blocks[position].addresses().end).then_some(position)
    }

    pub fn nearest(&self, address: usize) -> Option<&Block> {
        let after = self.blocks.partition_point(|block| block.start <= address);
        let distance = |block: &&Block| {
            block.start.saturating_sub(address) + address.saturating_sub(block.addresses().end)
        };
        self.blocks.iter().skip(after.saturating_sub(1)).take(2).min_by_key(distance)
    }

    pub fn contents(&self, block: &Block) -> &[u8] {
        // SAFETY: a block is inside the mapping, and no C runs meanwhile.
        unsafe { slice::from_raw_parts(block.start as *const u8, block.size) }
    }

    fn bytes(&mut self, range: Range<usize>) -> &mut [u8] {
        // SAFETY: every caller passes a part of the mapping, and no C runs meanwhile.
        unsafe { slice::from_raw_parts_mut(range.start as *mut u8, range.len()) }
    }

    fn mark(&mut self, range: Range<usize>, mark: u8) {
        self.shadow.iter_mut().for_each(|shadow| shadow.marks(range.clone()).fill(mark));
    }

    fn open(&mut self, range: Range<usize>) {
        self.mark(range.clone(), WORD as u8);
        self.shadow.iter_mut().for_each(|shadow| shadow.end_at(range.end));
    }

    /// Maps memory as it is needed, so that the worker's own limit holds for the heap too.
    fn reach(&mut self, end: usize) -> io::Result<()> {
        let more = self.mapped().end..end.next_multiple_of(GROWTH);
        if more.is_empty() {
            return Ok(());
        }
        shadow::map_exactly(more.clone())?;
        let shadowed = match &mut self.shadow {
            Some(shadow) => shadow.extend_to(more.end),
            None => Shadow::of(more.clone()).map(|shadow| self.shadow = Some(shadow)),
        };
        // SAFETY: this was mapped just now, and nothing has used it.
        shadowed.inspect_err(|_| _ = unsafe { rustix::mm::munmap(more.start as *mut _, more.len()) })
    }
}
