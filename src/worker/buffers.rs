//! The memory that a trial's pointers refer to.
//!
//! Code that reads beside an array tends to do so in every call, and each fault costs four system
//! calls. So margins stay open to a function that is known to stray, with a set for each fill.
#![allow(unsafe_code)]

use std::{
    collections::BTreeMap,
    io, mem,
    ops::{Deref, DerefMut, Range},
    slice,
};

use super::{guarded::Guarded, protocol::Padding};
use crate::domain::{ArchivedPlan, Change, FunctionSet};

/// Three fills, and a decoy for each digit.
const SETS: usize = 13;

/// Gives the guarded ones of the current trial.
#[derive(Default)]
pub struct Buffers {
    set: Vec<Guarded>,
    /// What the plan last put in each of those that are in use.
    planned: Vec<&'static [u8]>,
    /// Where each starts, if the plan has them in the heap. None is guarded then.
    in_heap: Vec<usize>,
    fill: u8,
    /// In the order in which they were first used.
    fills: Vec<u8>,
    other_sets: BTreeMap<u8, Vec<Guarded>>,
    /// The functions whose read beside a buffer has been reported.
    pub straying: FunctionSet,
}

impl Buffers {
    pub fn place(
        &mut self,
        plan: &'static ArchivedPlan,
        Padding { fill, guard_end, .. }: Padding,
    ) -> io::Result<()> {
        mem::swap(&mut self.set, self.other_sets.entry(self.fill).or_default());
        mem::swap(&mut self.set, self.other_sets.entry(fill).or_default());
        self.fill = fill;
        let set = self.fills.iter().position(|known| *known == fill).unwrap_or(self.fills.len());
        self.fills.extend((set == self.fills.len()).then_some(fill));
        self.planned.clear();
        self.planned.extend(plan.buffers.iter().map(|contents| contents.as_slice()));
        self.in_heap.clear();
        if let Some(heap) = plan.heap.as_ref() {
            self.in_heap.extend(heap.addresses.iter().map(|address| address.to_native() as usize));
            return Ok(());
        }
        for (index, contents) in plan.buffers.iter().enumerate() {
            if !self.set.get(index).is_some_and(|guarded| guarded.suits(contents.len())) {
                self.set.truncate(index);
                self.set.push(Guarded::new(contents.len(), fill, index * SETS + set)?);
            }
            self.set[index].place(contents, guard_end);
        }
        Ok(())
    }

    pub fn addresses(&self, buffer: usize) -> Range<usize> {
        self.in_heap
            .get(buffer)
            .map_or_else(|| self.set[buffer].addresses(), |start| *start..start + self.planned[buffer].len())
    }

    pub fn all_addresses(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.planned.len()).map(|buffer| self.addresses(buffer))
    }

    pub fn contents(&mut self, buffer: usize) -> &mut [u8] {
        let addresses = self.addresses(buffer);
        // SAFETY: it has been placed there, by us or by the checker, and no C runs meanwhile.
        unsafe { slice::from_raw_parts_mut(addresses.start as *mut u8, addresses.len()) }
    }

    /// Returns whether the buffer held something else.
    pub fn write(&mut self, buffer: usize, bytes: &'static [u8]) -> bool {
        self.planned[buffer] = bytes;
        let contents = self.contents(buffer);
        let differs = Change::differs(contents, bytes);
        contents.copy_from_slice(bytes);
        differs
    }

    pub fn fill_unset(&mut self, plan: &ArchivedPlan, junk: u8) {
        for unset in plan.unset.iter() {
            let [buffer, start, end] =
                [unset.buffer, unset.bytes.start, unset.bytes.end].map(|n| n.to_native() as usize);
            self.contents(buffer)[start..end].fill(junk);
        }
    }

    pub fn changes(&mut self) -> impl Iterator<Item = Change> {
        (0..self.planned.len())
            .filter_map(|buffer| Change::between(buffer, self.planned[buffer], self.contents(buffer)))
    }

    /// Makes the padding as they should be before a call.
    pub fn arm(&mut self, function: usize) -> io::Result<()> {
        self.iter_mut().for_each(Guarded::fill_slack);
        if self.straying.contains(function) {
            return Ok(());
        }
        self.iter_mut().try_for_each(Guarded::close_margins)
    }
}

impl Deref for Buffers {
    type Target = [Guarded];

    fn deref(&self) -> &[Guarded] {
        &self.set[..self.planned.len() - self.in_heap.len()]
    }
}

impl DerefMut for Buffers {
    fn deref_mut(&mut self) -> &mut [Guarded] {
        &mut self.set[..self.planned.len() - self.in_heap.len()]
    }
}
