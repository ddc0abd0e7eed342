//! What the model does in one scenario.

use std::{collections::HashSet, ops::Range, sync::Arc};

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::memory::MemoryAnswer;
use crate::{
    domain::{Bytes, Change, CompareAs, JUNK, Room, Scenario, StartingFile, Type, World},
    worker::MAX_OUTPUT_BYTES,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    /// What the set-up calls left in each variable, if there were any.
    pub state: Option<Vec<Vec<u8>>>,
    pub returned: Vec<u8>,
    pub changes: Vec<Change>,
    pub output: Bytes,
    pub exited: Option<i32>,
    #[serde(flatten)]
    pub effects: Effects,
    /// Sets a submission's budget of steps.
    pub scale: u32,
    pub returns: Type,
    /// For each variable, and then for the result.
    pub compare_as: Vec<CompareAs>,
    /// The bytes of each variable that nothing has set when the judged call starts.
    pub unset_before: Vec<Vec<Range<usize>>>,
    /// The same when it has ended, and then those of the result. They are not judged.
    pub unset_after: Vec<Vec<Range<usize>>>,
}

/// An [`Answer`] for `postcard`, which cannot flatten.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Answer")]
struct Nested {
    state: Option<Vec<Vec<u8>>>,
    returned: Vec<u8>,
    changes: Vec<Change>,
    output: Bytes,
    exited: Option<i32>,
    effects: Effects,
    scale: u32,
    returns: Type,
    compare_as: Vec<CompareAs>,
    unset_before: Vec<Vec<Range<usize>>>,
    unset_after: Vec<Vec<Range<usize>>>,
}

/// An answer in a form that `postcard` can hold.
pub struct Packed(pub Arc<Answer>);

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Nested::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Nested::deserialize(deserializer).map(|answer| Self(answer.into()))
    }
}

/// The rest of what it does to its world. Each is empty for most functions.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// The parts of the output that only ask for input.
    pub prompts: Vec<Range<usize>>,
    /// Those that may be a banner or a menu. `None` if it reads nothing.
    pub menu: Option<Vec<Range<usize>>>,
    pub asks_past_end: bool,
    pub leaves_input: bool,
    /// A file that it looks for in vain. Only the instructor is told.
    #[serde(skip)]
    pub misses: Option<String>,
    pub errors: Bytes,
    /// The files as the set-up calls left them, if there were any.
    pub files_before: Option<Vec<StartingFile>>,
    /// Those that the judged call writes, and with no contents those that it removes.
    pub files: Vec<(String, Option<Bytes>)>,
    pub memory: MemoryAnswer,
    /// See [`MemoryAnswer::used_up`]. It becomes a habit.
    #[serde(skip)]
    pub used_up: Vec<usize>,
    /// See [`Behaviour::cost`](super::oracle::Behaviour::cost).
    #[serde(skip)]
    pub cost: u64,
    /// Under a rule with `growth`.
    pub work: Option<u64>,
}

impl Answer {
    pub fn byte_count(self: &Arc<Self>) -> usize {
        packed_length(&Packed(self.clone()))
    }

    /// A program's, as a shell sees it.
    pub fn status(&self) -> u8 {
        self.exited.unwrap_or(0) as u8
    }

    /// The parts of the output that are no answer, given the lines that the model always opens with.
    pub fn prompts(&self, menu: &HashSet<Vec<u8>>) -> Vec<Range<usize>> {
        let own = self.menu_lines().filter(|(_, line)| menu.contains(*line)).map(|(range, _)| range);
        self.effects.prompts.iter().merge_by(own, |one, other| one.start <= other.start).cloned().collect()
    }

    pub fn menu_lines(&self) -> impl Iterator<Item = (&Range<usize>, &[u8])> {
        let ranges = self.effects.menu.iter().flatten();
        ranges.filter_map(|range| Some((range, self.output.get(range.clone())?.trim_ascii())))
    }

    /// Enough for a submission that does as much, with a prompt for every word that it reads.
    pub fn room(&self, world: &World) -> Room {
        const PROMPT_FOR_A_BYTE: usize = 40;
        let Effects { errors, files, .. } = &self.effects;
        let texts = files.iter().filter_map(|(_, contents)| contents.as_ref()).chain([&self.output, errors]);
        let bytes =
            2 * texts.map(|text| text.len()).max().unwrap_or(0) + PROMPT_FOR_A_BYTE * world.byte_count();
        Room {
            bytes: bytes.min(MAX_OUTPUT_BYTES) as u32,
            files: (2 * (files.len() + world.files.len())).min(100) as u8,
        }
    }

    pub fn before(&self, scenario: &Scenario) -> Vec<Vec<u8>> {
        self.state.clone().unwrap_or_else(|| initial(scenario, JUNK[0]))
    }

    /// What the model leaves in a buffer.
    pub fn after(&self, buffer: usize, before: &[u8]) -> Vec<u8> {
        Change::applied(self.change(buffer), before)
    }

    pub fn change(&self, buffer: usize) -> Option<&Change> {
        self.changes.iter().find(|change| change.buffer == buffer)
    }

    /// For each byte of a variable, or of the result, whether the model leaves it unset.
    pub fn mask(&self, nth: usize, length: usize) -> Vec<bool> {
        let mut mask = vec![false; length];
        for bytes in self.unset_after.get(nth).into_iter().flatten() {
            mask.get_mut(bytes.clone()).unwrap_or_default().fill(true);
        }
        mask
    }
}

/// How much there is of something.
pub fn packed_length(value: &impl Serialize) -> usize {
    postcard::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// What each variable holds before the first call.
pub fn initial(scenario: &Scenario, junk: u8) -> Vec<Vec<u8>> {
    scenario.variables.iter().map(|variable| variable.bytes(junk)).collect()
}

/// The stretches for which `mask` holds.
pub fn stretches(mask: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut all = Vec::<Range<usize>>::new();
    for (at, _) in mask.enumerate().filter(|(_, holds)| *holds) {
        match all.last_mut().filter(|last| last.end == at) {
            Some(last) => last.end += 1,
            None => all.push(at..at + 1),
        }
    }
    all
}
