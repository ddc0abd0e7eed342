//! One byte, a *mark*, for each eight of a submission's memory. `runtime/checks.c` reads it before each access.
//!
//! A mark of 1 to 7 says that so many of the eight may be used. On the stack and in the library, as the
//! compilers have it, 0 is all of them and a negative mark is none. In the heap 0 is none and 8 is all,
//! so that whatever is not a block is out of bounds without being marked.
#![allow(unsafe_code)]

use std::{io, ops::Range, slice};

use rustix::mm::{self, MapFlags, ProtFlags};

/// The compilers are given the same number.
const OFFSET: usize = 0x7FFF_8000;
pub const WORD: usize = 8;

/// The marks of a stretch of memory. They stay mapped until the worker ends.
#[derive(Clone, Default)]
pub struct Shadow {
    memory: Range<usize>,
}

fn pages_for(memory: &Range<usize>) -> Range<usize> {
    let page = rustix::param::page_size();
    (memory.start / WORD + OFFSET) / page * page..(memory.end.div_ceil(WORD) + OFFSET).next_multiple_of(page)
}

/// Fails where anything lies already.
pub fn map_exactly(pages: Range<usize>) -> io::Result<()> {
    let flags = MapFlags::PRIVATE | MapFlags::FIXED_NOREPLACE | MapFlags::NORESERVE;
    // SAFETY: the mapping replaces nothing.
    let start = unsafe {
        mm::mmap_anonymous(pages.start as *mut _, pages.len(), ProtFlags::READ | ProtFlags::WRITE, flags)
    }?;
    if start as usize == pages.start { Ok(()) } else { Err(io::ErrorKind::AddrInUse.into()) }
}

impl Shadow {
    pub fn of(memory: Range<usize>) -> io::Result<Self> {
        map_exactly(pages_for(&memory))?;
        Ok(Self { memory })
    }

    pub fn extend_to(&mut self, end: usize) -> io::Result<()> {
        let more = pages_for(&self.memory).end..pages_for(&(self.memory.start..end)).end;
        if !more.is_empty() {
            map_exactly(more)?;
        }
        self.memory.end = end;
        Ok(())
    }

    pub fn memory(&self) -> Range<usize> {
        self.memory.clone()
    }

    /// Of each word that `memory` reaches into, as far as it has a shadow.
    pub fn marks(&mut self, memory: Range<usize>) -> &mut [u8] {
        let [start, end] = [memory.start, memory.end].map(|at| at.clamp(self.memory.start, self.memory.end));
        // SAFETY: this is inside the mapping, and no C runs meanwhile.
        unsafe {
            slice::from_raw_parts_mut(
                (start / WORD + OFFSET) as *mut u8,
                end.div_ceil(WORD).saturating_sub(start / WORD),
            )
        }
    }

    /// Makes the word that holds `end` usable only up to there.
    pub fn end_at(&mut self, end: usize) {
        if !end.is_multiple_of(WORD) {
            self.marks(end..end + 1).fill((end % WORD) as u8);
        }
    }
}
