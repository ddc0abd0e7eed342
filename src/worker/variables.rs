//! The submission's own local and global variables, as the compiler describes them to the memory checks.
#![allow(unsafe_code)]

use std::{io, ops::Range, slice};

use itertools::Itertools;

use super::shadow::{Shadow, WORD};
use crate::domain::{Misuse, Victim};

/// The marks before the first variable of a frame, before an array whose length varies, and after a global.
const FRAME_START: u8 = 0xF1;
const BEFORE_ARRAY: u8 = 0xCA;
const AFTER_ARRAY: u8 = 0xCB;
const AFTER_GLOBAL: u8 = 0xF9;
/// As in `runtime/state.h`.
const MAX_UNITS: usize = 128;
const KINDS_OF_DATA: usize = 4;

/// `struct globals` there.
#[repr(C)]
pub struct Globals {
    count: usize,
    of_unit: [[usize; 2]; MAX_UNITS],
    /// The start and the length of each.
    gaps: [[usize; 2]; KINDS_OF_DATA],
}

/// As gcc and clang both write it.
#[derive(Clone, Copy)]
#[repr(C)]
struct Global {
    start: usize,
    size: usize,
    /// With the gap after it.
    room: usize,
    name: usize,
    _rest: [usize; 4],
}

pub struct Variables {
    pub stack: Shadow,
    pub library: Shadow,
    /// The part of the library that has its fixed texts.
    constants: Range<usize>,
    globals: Vec<Global>,
}

/// The variable that a stray access was meant for.
pub struct Meant {
    pub victim: Victim,
    pub addresses: Range<usize>,
    pub misuse: Option<Misuse>,
}

impl Variables {
    /// # Safety
    /// `globals` must be null or the runtime's own, and `constants` must be readable.
    pub unsafe fn new(
        stack: Range<usize>,
        library: Range<usize>,
        constants: Range<usize>,
        globals: *const Globals,
    ) -> io::Result<Self> {
        // SAFETY: as the caller promises.
        let gaps = unsafe { globals.as_ref() }.map(|all| all.gaps);
        // SAFETY: as the caller promises. The compiler wrote what the table points to.
        let mut globals: Vec<_> = unsafe {
            let units = globals.as_ref().map_or(&[][..], |all| &all.of_unit[..all.count.min(MAX_UNITS)]);
            units
                .iter()
                .flat_map(|[first, count]| slice::from_raw_parts(*first as *const Global, *count))
                .copied()
                .collect()
        };
        // Of two definitions the linker keeps one, and it is not known which.
        globals.sort_by_key(|global| global.start);
        let alone = globals.chunk_by(|one, other| one.start == other.start).filter(|same| same.len() == 1);
        let globals = alone.map(|only| only[0]).collect_vec();
        let mut library = Shadow::of(library)?;
        for [start, length] in gaps.into_iter().flatten() {
            library.marks(start..start.saturating_add(length)).fill(AFTER_GLOBAL);
        }
        for Global { start, size, room, .. } in &globals {
            library.marks(start + size..start + room).fill(AFTER_GLOBAL);
            library.end_at(start + size);
        }
        Ok(Self { stack: Shadow::of(stack)?, library, constants, globals })
    }

    /// `None` for an address that is neither on the stack nor in the library.
    pub fn meant(&mut self, address: usize, may_be_inside: bool) -> Option<Meant> {
        if self.stack.memory().contains(&address) {
            return Some(self.local(address, may_be_inside).unwrap_or(Meant {
                victim: Victim::Local(String::new()),
                addresses: address..address,
                misuse: Some(Misuse::UseAfterReturn),
            }));
        }
        let globals = self.globals.iter().filter(|_| self.library.memory().contains(&address));
        let global =
            globals.min_by_key(|global| distance(address, &(global.start..global.start + global.size)))?;
        let name = self.text(global.name).split('.').next().unwrap_or_default().to_owned();
        let is_named = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let victim = Victim::Global(if is_named { name } else { String::new() });
        Some(Meant { victim, addresses: global.start..global.start + global.size, misuse: None })
    }

    /// `None` if it is in no living frame.
    fn local(&mut self, address: usize, may_be_inside: bool) -> Option<Meant> {
        let (all, word) = (self.stack.memory(), address / WORD * WORD);
        let marks = &*self.stack.marks(all.clone());
        let (at, address_of) = ((word - all.start) / WORD, |at: usize| all.start + at * WORD);
        let mark = Some(marks[at]).filter(|mark| *mark != 0 || may_be_inside)?;
        // A word that is partly usable ends a variable, and the mark after it says of which kind.
        let kind = if mark < WORD as u8 { *marks.get(at + 1)? } else { mark };
        if matches!(kind, BEFORE_ARRAY | AFTER_ARRAY) {
            let gap = marks[..=at].iter().rposition(|mark| *mark == BEFORE_ARRAY)?;
            let first = gap + marks[gap..].iter().position(|mark| *mark != BEFORE_ARRAY)?;
            let last = first + marks[first..].iter().position(|mark| *mark != 0)?;
            let end = address_of(last) + if marks[last] < WORD as u8 { marks[last].into() } else { 0 };
            return Some(Meant {
                victim: Victim::Local(String::new()),
                addresses: address_of(first)..end,
                misuse: None,
            });
        }
        let gap = marks[..=at].iter().rposition(|mark| *mark == FRAME_START)?;
        let frame = address_of(marks[..gap].iter().rposition(|mark| *mark != FRAME_START)? + 1);
        // SAFETY: this is on the stack. A frame's second word points to a text such as `1 32 20 6 name:7`.
        let description = self.text(unsafe { ((frame + WORD) as *const usize).read() });
        let variables = description.split(' ').skip(1).tuples().filter_map(|(offset, size, _, name)| {
            let start = frame.checked_add(offset.parse().ok()?)?;
            Some((name.split(':').next()?, start..start.checked_add(size.parse().ok()?)?))
        });
        let (name, addresses) = variables.min_by_key(|(_, addresses)| distance(address, addresses))?;
        let is_it = mark != 0 || addresses.contains(&address);
        let name = if is_it && name.chars().all(|c| c.is_alphanumeric() || c == '_') { name } else { "" };

        Some(Meant { victim: Victim::Local(name.into()), addresses, misuse: None })
    }

    fn text(&self, address: usize) -> String {
        let length = if self.constants.contains(&address) {
            self.constants.end - address
        } else {
            return String::new();
        };
        // SAFETY: this is inside the library's constant data.
        let bytes = unsafe { slice::from_raw_parts(address as *const u8, length) };
        String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
    }
}

fn distance(address: usize, range: &Range<usize>) -> usize {
    range.start.saturating_sub(address) + address.saturating_sub(range.end)
}
