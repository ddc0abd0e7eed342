//! Follows a call for a while after its budget is spent, to learn where it is and whether it can end.
//!
//! A call that comes back to the same place with the same memory will go on doing so. One that
//! keeps reading after its input has ended will never get any more.
#![allow(unsafe_code)]

use std::{ops::Range, slice};

use super::streams::Streams;

/// How long a call is followed.
const STEPS: u32 = 200_000;
/// A frame that runs this many blocks is going round a loop.
const BLOCKS_OF_A_LOOP: u32 = 32;
/// Past this, changed words are not counted.
const FEW_WORDS: usize = 4;
const READS_THAT_PROVE_IT: u32 = 100;
/// For all the copying and comparing, which keeps it to a few milliseconds.
const BYTES: usize = 32 << 20;

/// Where a call is at one step.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub frame: usize,
    pub block: usize,
}

pub struct Overtime {
    steps: u32,
    /// The outermost frame that is still busy: the loop, not what it calls.
    frame: usize,
    /// The first and the last block that it runs, and how many times it has run any.
    pub blocks: [usize; 2],
    count: u32,
    /// The fewest words that have changed between two visits to one of its blocks.
    pub changing: Option<u8>,
    earlier: Option<Moment>,
    bytes_left: usize,
    /// How often it has read since its input ended, if that is being counted.
    reads: Option<u32>,
}

struct Moment {
    place: Place,
    input: (usize, usize),
    memory: Vec<u8>,
}

impl Overtime {
    /// Counting reads changes what `feof` says, so the call must not be one that will be judged.
    pub fn new(Place { frame, block }: Place, counts_reads: bool) -> Self {
        let reads = counts_reads.then_some(0);
        Self {
            steps: 0,
            frame,
            blocks: [block; 2],
            count: 0,
            changing: None,
            earlier: None,
            bytes_left: BYTES,
            reads,
        }
    }

    pub fn follow(&mut self, Place { frame, block }: Place) {
        self.steps += 1;
        if frame > self.frame {
            (self.frame, self.blocks, self.count, self.changing) = (frame, [block; 2], 0, None);
        } else if frame == self.frame {
            self.blocks = [self.blocks[0].min(block), self.blocks[1].max(block)];
            self.count += 1;
        }
    }

    pub fn is_over(&self) -> bool {
        self.steps > STEPS
    }

    pub fn is_in_loop(&self) -> bool {
        self.count >= BLOCKS_OF_A_LOOP
    }

    pub fn has_meddled(&self) -> bool {
        self.reads.is_some()
    }

    pub fn reads_for_ever(&mut self, streams: &mut Streams) -> bool {
        self.reads = self.reads.map(|reads| reads + u32::from(streams.forget_end()));
        self.reads >= Some(READS_THAT_PROVE_IT)
    }

    /// Holds each step against the last whose number was a power of two, which finds a cycle of any length.
    ///
    /// # Safety
    /// `memory` must be readable, and nothing may write to it meanwhile.
    pub unsafe fn repeats(
        &mut self,
        place: Place,
        input: (usize, usize),
        memory: impl Iterator<Item = Range<usize>>,
    ) -> bool {
        // SAFETY: as the caller promises.
        let mut parts =
            memory.map(|part| unsafe { slice::from_raw_parts(part.start as *const u8, part.len()) });
        let bytes_left = &mut self.bytes_left;
        let mut affords = |part: &[u8]| {
            *bytes_left = bytes_left.saturating_sub(part.len());
            *bytes_left > 0
        };
        if self.steps.is_power_of_two() {
            let memory = parts.try_fold(Vec::new(), |mut all, part| {
                affords(part).then(|| all.extend_from_slice(part)).map(|()| all)
            });
            self.earlier = memory.map(|memory| Moment { place, input, memory });
            return false;
        }
        let earlier =
            self.earlier.as_ref().filter(|earlier| (earlier.place, earlier.input) == (place, input));
        let changed = earlier.and_then(|earlier| {
            parts.try_fold((&earlier.memory[..], 0), |(rest, changed), part| {
                let (old, rest) = rest.split_at_checked(part.len()).filter(|_| affords(part))?;
                let changed = changed + if old == part { 0 } else { changed_words(old, part) };
                (changed <= FEW_WORDS).then_some((rest, changed))
            })
        });
        let changed = changed.map(|(_, words)| words as u8);
        if place.frame == self.frame {
            self.changing = self.changing.into_iter().chain(changed).min();
        }
        changed == Some(0)
    }
}

/// Stops counting once they are not few. Words of a fixed length need no call to `memcmp`.
fn changed_words(old: &[u8], new: &[u8]) -> usize {
    let ((old, old_rest), (new, new_rest)) = (old.as_chunks::<4>(), new.as_chunks::<4>());
    let changed = old.iter().zip(new).filter(|(old, new)| old != new).take(FEW_WORDS + 1).count();
    changed + usize::from(old_rest != new_rest)
}
