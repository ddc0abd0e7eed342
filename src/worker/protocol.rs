//! What passes between the runner and a worker. Both ends know no assignment.
//!
//! A request is a [`Pack`](super::Pack) of plans, and a [`Batch`] that picks among them. The reply is a file that
//! the worker maps: a header, then one `Observation` a trial. It survives any crash, and the
//! student's code has no descriptor for it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{LibcState, PlanId};
use crate::domain::{FunctionSet, JUNK, Observation};

/// The most room for a reply, which is more than the largest observation needs.
const REPLY_BYTES: usize = 80 << 20;
/// A worker whose reply has grown to this ends, and the next one goes on.
const ENOUGH_BYTES: usize = 4 << 20;
/// Four numbers: the bytes used, the action that is running, the worker's [`Stage`], and the spare steps used.
pub const HEADER_BYTES: usize = 32;
const USED: usize = 0;
const ACTION: usize = 8;
const STAGE: usize = 16;
const SPENT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Running,
    /// It ended of its own accord.
    Finished,
    /// Our own code could not go on, which is not a verdict on the submission.
    Failed,
}

/// What is particular to one worker. The plans are apart from it, so that many can share them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    pub image: Image,
    pub trials: Vec<(PlanId, RunOptions)>,
    /// Those that cannot be called.
    pub absent: FunctionSet,
    /// Those that have hung before. Less CPU time is spent on proving it again.
    pub hung: FunctionSet,
    pub patience: Patience,
    pub reply_bytes: usize,
    /// The most files that a plan has room for, if any has room.
    pub room_for_files: Option<u8>,
}

/// What slow functions get on top of their usual budgets.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Patience {
    pub functions: FunctionSet,
    /// For all their calls together.
    pub spare_steps: u64,
}

/// The parts of a library, as offsets from where it is loaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Image {
    pub code: Range<usize>,
    /// Writable data that is put back between trials. Empty if the submission has none.
    pub data: Range<usize>,
    /// Where the part of `data` starts that is all zero after loading.
    pub zero_from: usize,
    /// Whether it calls anything that takes the name of a file.
    pub uses_files: bool,
    /// Whether it calls `rand` or the like, and so can leave a loop whose variables stand still.
    pub draws_at_random: bool,
    /// Whether it calls `scanf` or the like.
    pub scans: bool,
    pub libc_state: LibcState,
    /// If it was built with the memory checks.
    pub checked: Option<Checked>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Checked {
    /// Where all its writable data starts, and where that ends.
    pub data: [usize; 2],
    /// Whether the submission has a constructor of its own.
    pub constructs: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunOptions {
    /// Those whose set-up calls are left out.
    pub skipped: FunctionSet,
    /// The first action at which they are left out.
    pub skipped_from: usize,
    pub padding: Padding,
    /// Whether calls get only a part of their steps. That finds an endless loop sooner, but proves none.
    pub hurried: bool,
    pub study: Study,
}

/// What else a run is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Study {
    #[default]
    Nothing,
    /// Note, for each of some places in the code, 1 more than the function whose call got there.
    Places,
    /// Tell of a read beside a buffer every time.
    Strays,
    /// Note a [`Coverage`](crate::domain::Coverage), in a library that holds mutants.
    Coverage,
    /// Note a [`Trace`](crate::domain::Trace) of the last call, in a library that has probes.
    Trace,
    /// Run this one of them. They are numbered from 0.
    Mutant(u32),
}

/// What lies beside each buffer, and in whatever has not been set. An answer must be right in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Padding {
    pub fill: u8,
    pub junk: u8,
    /// Which side of the buffer faults at once when it is overstepped.
    pub guard_end: bool,
}

impl Default for Padding {
    fn default() -> Self {
        Self::nth(0)
    }
}

impl Padding {
    const POSITIVE: u8 = 0x2A;

    /// Zero, a positive number and -1, on both sides, in turn.
    pub fn nth(n: usize) -> Self {
        Self { fill: [0, Self::POSITIVE, 0xFF][n % 3], junk: JUNK[n % 3], guard_end: n.is_multiple_of(2) }
    }

    /// A plan's decoy takes the place of the positive number.
    pub fn with_decoy(self, decoy: Option<u8>) -> Self {
        Self { fill: decoy.filter(|_| self.fill == Self::POSITIVE).unwrap_or(self.fill), ..self }
    }
}

pub struct ReplyWriter {
    bytes: &'static mut [u8],
    used: usize,
}

impl ReplyWriter {
    pub fn new(bytes: &'static mut [u8]) -> Self {
        Self { bytes, used: HEADER_BYTES }
    }

    pub fn set_action(&mut self, action: usize) {
        self.set(ACTION, action);
    }

    /// Returns whether there is room for more. Allocates nothing, so a signal handler may call it.
    pub fn push(&mut self, observation: &Observation) -> bool {
        let written = postcard::to_slice(observation, &mut self.bytes[self.used..]).map(|frame| frame.len());
        self.used += written.as_ref().unwrap_or(&0);
        self.set(USED, self.used);
        written.is_ok() && self.used < ENOUGH_BYTES
    }

    pub fn set_spent(&mut self, spare_steps: u64) {
        self.set(SPENT, spare_steps as usize);
    }

    pub fn finish(&mut self, stage: Stage) {
        self.set(STAGE, stage as usize);
    }

    fn set(&mut self, field: usize, value: usize) {
        self.bytes[field..field + 8].copy_from_slice(&(value as u64).to_le_bytes());
    }
}

/// A reply, read as hostile input: any bytes give some observations, of which only the last can hold
/// a stop. They are decoded one by one, as most are looked at once and dropped.
#[derive(Debug)]
pub struct Reply {
    bytes: Vec<u8>,
    read: usize,
    pub action: usize,
    /// Back to [`Stage::Running`] once an observation has proved to be damaged.
    pub stage: Stage,
}

impl Reply {
    /// The bytes for a reply, given the `largest` that one observation can be.
    pub fn room(largest: usize) -> usize {
        (ENOUGH_BYTES + largest).min(REPLY_BYTES)
    }

    /// How many bytes of the file are worth reading, given its header.
    pub fn length(header: &[u8], room: usize) -> usize {
        field(header, USED).clamp(HEADER_BYTES, room)
    }

    /// How many of the spare steps the worker says that it used.
    pub fn spent(&self) -> u64 {
        field(&self.bytes, SPENT) as u64
    }

    pub fn new(bytes: Vec<u8>) -> Self {
        let stage = [Stage::Finished, Stage::Failed]
            .into_iter()
            .find(|stage| *stage as usize == field(&bytes, STAGE));
        Self {
            read: HEADER_BYTES,
            action: field(&bytes, ACTION),
            stage: stage.unwrap_or(Stage::Running),
            bytes,
        }
    }
}

impl Iterator for Reply {
    type Item = Observation;

    fn next(&mut self) -> Option<Observation> {
        let rest = self.bytes.get(self.read..).filter(|rest| !rest.is_empty())?;
        self.read = self.bytes.len();
        let Ok((observation, after)) = postcard::take_from_bytes::<Observation>(rest) else {
            self.stage = Stage::Running;
            return None;
        };
        if observation.stop.is_none() {
            self.read -= after.len();
        }
        Some(observation)
    }
}

fn field(header: &[u8], at: usize) -> usize {
    let bytes = header.get(at..).and_then(|rest| rest.first_chunk());
    bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes) as usize)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::domain::{Change, Plan};

    fn honest_reply(returns: &[Vec<u8>]) -> (Vec<u8>, Vec<Observation>) {
        let observe = |returned: &Vec<u8>| Observation {
            returned: returned.clone(),
            changes: vec![Change { buffer: 0, offset: 2, bytes: returned.clone() }],
            ..Observation::default()
        };
        let observations: Vec<_> = returns.iter().map(observe).collect();
        let mut writer = ReplyWriter::new(vec![0; 4096].leak());
        assert!(observations.iter().all(|observation| writer.push(observation)));
        writer.finish(Stage::Finished);
        (writer.bytes[..Reply::length(writer.bytes, REPLY_BYTES)].to_vec(), observations)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn an_honest_reply_is_read_back_whole(returns in vec(vec(any::<u8>(), 0..9), 0..9)) {
            let (bytes, observations) = honest_reply(&returns);
            let mut reply = Reply::new(bytes);
            prop_assert_eq!(reply.by_ref().collect::<Vec<_>>(), observations);
            prop_assert_eq!(reply.stage, Stage::Finished);
        }

        #[test]
        fn any_bytes_give_a_bounded_reply(bytes in vec(prop_oneof![0..3_u8, any::<u8>()], 0..300)) {
            prop_assert!((HEADER_BYTES..=REPLY_BYTES).contains(&Reply::length(&bytes, REPLY_BYTES)));
            let observations: Vec<_> = Reply::new(bytes.clone()).collect();
            prop_assert!(observations.len() <= bytes.len());
            prop_assert!(observations.iter().rev().skip(1).all(|seen| seen.stop.is_none()));
        }

        #[test]
        fn a_damaged_reply_cannot_resize_a_buffer(
            returns in vec(vec(any::<u8>(), 0..9), 1..9),
            damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        ) {
            let (mut bytes, _) = honest_reply(&returns);
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            let plan = Plan { buffers: vec![vec![7; 8]], ..Plan::default() };
            for observation in Reply::new(bytes) {
                prop_assert_eq!(observation.after(&plan, 0).len(), 8);
            }
        }
    }
}
