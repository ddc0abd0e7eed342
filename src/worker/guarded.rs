//! A buffer with tripwires on both sides.
#![allow(unsafe_code)]

use std::{io, ops::Range, slice};

use rustix::{
    mm::{self, MapFlags, MprotectFlags, ProtFlags},
    param::page_size,
};

use crate::sandbox::addresses::{BUFFER_PLACES, BUFFER_ROOM, BUFFERS};

/// How far from a buffer a stray access is still recognised as one.
const MARGIN: usize = 256 << 10;
/// Beyond each margin lies a moat, which ends a runaway loop before it reaches anything of ours.
const REACH: usize = MARGIN + (64 << 10);

/// A buffer that lies flush against one of two margins, with filled slack towards the other.
///
/// A margin faults when touched. [`Guarded::touch`] then lets a read go on, but never a write.
pub struct Guarded {
    /// The pages between the margins.
    pages: Range<usize>,
    buffer: Range<usize>,
    fill: u8,
    /// The part of each margin that can be read.
    opened: [Range<usize>; 2],
}

impl Guarded {
    /// The same `place` gives the same address in every worker.
    pub fn new(capacity: usize, fill: u8, place: usize) -> io::Result<Self> {
        let length = capacity.max(1).next_multiple_of(page_size());
        let (none, private) = (ProtFlags::empty(), MapFlags::PRIVATE);
        let wished = BUFFERS + place % BUFFER_PLACES * BUFFER_ROOM;
        // SAFETY: the address is only a wish, so the mapping replaces nothing.
        let base = unsafe { mm::mmap_anonymous(wished as *mut _, length + 2 * REACH, none, private) }?;
        let start = base as usize + REACH;
        let guarded = Self { pages: start..start + length, buffer: start..start, fill, opened: [0..0, 0..0] };
        protect(&guarded.pages, MprotectFlags::READ | MprotectFlags::WRITE)?;
        Ok(guarded)
    }

    /// Whether a buffer of this length needs exactly the pages that this one has.
    pub fn suits(&self, length: usize) -> bool {
        length.max(1).next_multiple_of(page_size()) == self.pages.len()
    }

    pub fn place(&mut self, contents: &[u8], at_end: bool) {
        assert!(self.suits(contents.len()));
        let start = if at_end { self.pages.end - contents.len() } else { self.pages.start };
        self.buffer = start..start + contents.len();
        self.contents().copy_from_slice(contents);
    }

    /// Makes any read of a margin fault again.
    pub fn close_margins(&mut self) -> io::Result<()> {
        let mut opened = self.opened.iter_mut().map(std::mem::take).filter(|pages| !pages.is_empty());
        opened.try_for_each(|pages| protect(&pages, MprotectFlags::empty()))
    }

    pub fn fill_slack(&mut self) {
        let fill = self.fill;
        self.slack().fill(fill);
    }

    pub fn addresses(&self) -> Range<usize> {
        self.buffer.clone()
    }

    fn contents(&mut self) -> &mut [u8] {
        self.view(self.buffer.clone())
    }

    pub fn slack_is_intact(&mut self) -> bool {
        let fill = self.fill;
        self.slack().iter().fold(0, |changed, byte| changed | (byte ^ fill)) == 0
    }

    /// Handles a fault at `address`: `Some(true)` if it was a read of a margin, which may now be
    /// repeated, and `Some(false)` if it was a write to one.
    pub fn touch(&mut self, address: usize) -> Option<bool> {
        let margins = self.margins();
        let side = margins.iter().position(|margin| margin.contains(&address))?;
        // A page that can already be read faults only for a write.
        if self.opened[side].contains(&address) {
            return Some(false);
        }
        // Whatever needs a second page is running away, and gets the whole margin at once.
        let start = address - address % page_size();
        let pages =
            if self.opened[side].is_empty() { start..start + page_size() } else { margins[side].clone() };
        self.opened[side] = pages.clone();
        if self.fill != 0 {
            protect(&pages, MprotectFlags::READ | MprotectFlags::WRITE).ok()?;
            let fill = self.fill;
            self.view(pages.clone()).fill(fill);
        }
        protect(&pages, MprotectFlags::READ).ok()?;
        Some(true)
    }

    fn margins(&self) -> [Range<usize>; 2] {
        [self.pages.start - MARGIN..self.pages.start, self.pages.end..self.pages.end + MARGIN]
    }

    fn slack(&mut self) -> &mut [u8] {
        // What lies further off is seen when the buffer is against the other margin.
        let reach = (2 * self.buffer.len()).max(128);
        let flush_with_start = self.buffer.start == self.pages.start;
        self.view(if flush_with_start {
            self.buffer.end..self.pages.end.min(self.buffer.end + reach)
        } else {
            self.pages.start.max(self.buffer.start - reach)..self.buffer.start
        })
    }

    fn view(&mut self, range: Range<usize>) -> &mut [u8] {
        // SAFETY: every caller passes a writable part of this mapping, and no C runs meanwhile.
        unsafe { slice::from_raw_parts_mut(range.start as *mut u8, range.len()) }
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping that `new` made, and nothing borrows from it.
        let _ = unsafe { mm::munmap((self.pages.start - REACH) as *mut _, self.pages.len() + 2 * REACH) };
    }
}

fn protect(pages: &Range<usize>, protection: MprotectFlags) -> io::Result<()> {
    // SAFETY: these pages belong to a `Guarded`, whose own methods are the only callers.
    Ok(unsafe { mm::mprotect(pages.start as *mut _, pages.len(), protection) }?)
}
