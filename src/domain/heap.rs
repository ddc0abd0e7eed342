//! Memory that pointers lead to: what a scenario gives a call, and what the call leaves.
//!
//! A scenario with pointers has all its data at fixed addresses, the same for the model and for every
//! submission. So a pointer in an input is a plain number, and nothing has to be relocated.

use std::{collections::HashSet, ops::Range};

use serde::{Deserialize, Serialize};

use super::{Address, Interface, Size, Type, Value, Variable};

/// Free in any 64-bit Linux process, and unlike any two numbers that lie side by side. scenarios.json depends on it.
pub const HEAP_START: u64 = 0x2B_7D40_0000;
/// Room for a stray access before the first block to be recognised.
pub const FIRST_BLOCK: u64 = HEAP_START + 1024;
/// Where a snapshot has the call's result, which is in no memory.
pub const RESULT_ADDRESS: u64 = HEAP_START - (1 << 20);

/// How far on the next block starts. Nothing may touch the gap.
pub fn room_for(size: u64) -> u64 {
    let least = size + 48 + (size / 2).min(2048);
    // Few different rooms, so that one which is free is soon used again.
    least.next_multiple_of((least.next_power_of_two() / 8).max(16))
}

/// Where a scenario's data lies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GivenHeap {
    /// Of each variable.
    pub addresses: Vec<u64>,
    pub blocks: Vec<Block>,
    pub end: u64,
}

/// Memory that a call is given, as if from `malloc`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub address: u64,
    pub of: Type,
    pub value: Value,
}

/// All that a call's variables and its result lead to, in the order of its addresses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub start: u64,
    pub size: u64,
    pub storage: Storage,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Each byte after those.
    pub rest: u8,
    /// Only a freed block has one.
    pub history: History,
}

/// The instructions that allocated a block and that freed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub made_at: Option<Address>,
    pub freed_at: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Storage {
    /// One of the scenario's, or the result.
    Variable,
    Given,
    /// The submission allocated it.
    New,
    Freed,
    /// A string literal, a global or the like.
    Static,
    /// It was on the stack, and went when its function returned.
    Local,
}

impl Piece {
    pub fn new(start: u64, storage: Storage, bytes: &[u8]) -> Self {
        let rest = bytes.last().copied().unwrap_or(0);
        let kept = bytes.iter().rposition(|byte| *byte != rest).map_or(0, |last| last + 1);
        Self {
            start,
            size: bytes.len() as u64,
            storage,
            bytes: bytes[..kept].into(),
            rest,
            history: History::default(),
        }
    }

    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.size)
    }

    /// From `address` to its end.
    pub fn bytes_from(&self, address: u64) -> impl Iterator<Item = u8> + Clone {
        let kept = self.bytes.get(address.saturating_sub(self.start) as usize..).unwrap_or_default();
        let all = kept.iter().copied().chain(std::iter::repeat(self.rest));
        all.take(self.end().saturating_sub(address) as usize)
    }

    /// Each that is not all [`Piece::rest`], and one more.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let whole = self.bytes.as_chunks().0;
        let last = self.word_at(self.start.saturating_add(size_of_val(whole) as u64));
        whole.iter().copied().map(u64::from_ne_bytes).chain(last)
    }

    fn word_at(&self, address: u64) -> Option<u64> {
        let kept = self.bytes.get(address.saturating_sub(self.start) as usize..).unwrap_or_default();
        let (mut word, count) = ([self.rest; size_of::<u64>()], kept.len().min(size_of::<u64>()));
        word[..count].copy_from_slice(&kept[..count]);
        (self.end().saturating_sub(address) >= word.len() as u64).then_some(u64::from_ne_bytes(word))
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.storage, Storage::Freed | Storage::Local)
    }
}

impl Snapshot {
    /// A pointer may point just past the end.
    pub fn piece(&self, address: u64) -> Option<&Piece> {
        let before = self.0.partition_point(|piece| piece.start <= address).checked_sub(1)?;
        self.0.get(before).filter(|piece| (piece.start..=piece.end()).contains(&address))
    }

    pub fn read(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        let bytes: Vec<_> = self.piece(address)?.bytes_from(address).take(length).collect();
        (bytes.len() == length).then_some(bytes)
    }

    pub fn pointer_at(&self, address: u64) -> Option<u64> {
        self.piece(address)?.word_at(address)
    }

    /// Whether the other has the same pieces, and the same bytes outside the `unset` addresses.
    pub fn is_same_where_set(&self, other: &Self, unset: &[Range<u64>]) -> bool {
        let is_same = |(own, theirs): (&Piece, &Piece)| {
            let rest = own.start + own.bytes.len().max(theirs.bytes.len()) as u64..own.end();
            let mut bytes =
                own.bytes_from(own.start).zip(theirs.bytes_from(own.start)).zip(own.start..rest.start);
            (own.start, own.size, own.storage) == (theirs.start, theirs.size, theirs.storage)
                && (own.rest == theirs.rest || rest.is_empty() || covers(unset, rest))
                && (own.bytes == theirs.bytes
                    || bytes.all(|((one, other), at)| one == other || covers(unset, at..at + 1)))
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_same)
    }

    /// What may be a pointer in the blocks that the call allocated.
    pub fn new_words(&self) -> impl Iterator<Item = u64> {
        self.0.iter().filter(|piece| piece.storage == Storage::New).flat_map(Piece::words)
    }

    /// The addresses at which this holds the first `junk` and another run holds the second.
    pub fn unset_beside(&self, other: &Self, junk: [u8; 2]) -> Vec<Range<u64>> {
        let mut all = Vec::<Range<u64>>::new();
        let mut add = |range: Range<u64>| match all.last_mut().filter(|last| last.end == range.start) {
            Some(last) => last.end = range.end,
            None => all.push(range),
        };
        for (own, theirs) in self.0.iter().filter_map(|own| Some((own, other.piece(own.start)?))) {
            let end = own.end().min(own.start + own.bytes.len().max(theirs.bytes.len()) as u64);
            let pairs = own.bytes_from(own.start).zip(theirs.bytes_from(own.start));
            for (at, _) in (own.start..end).zip(pairs).filter(|(_, pair)| <[_; 2]>::from(*pair) == junk) {
                add(at..at + 1);
            }
            if [own.rest, theirs.rest] == junk && end < own.end() {
                add(end..own.end());
            }
        }
        all
    }
}

/// Whether one of the `ranges`, which are in order, holds all of `part`.
pub fn covers(ranges: &[Range<u64>], part: Range<u64>) -> bool {
    let nearest = ranges.get(ranges.partition_point(|range| range.end <= part.start));
    nearest.is_some_and(|range| range.start <= part.start && part.end <= range.end)
}

impl Block {
    pub fn bytes(&self, interface: &Interface, size: &Size, junk: u8) -> Vec<u8> {
        interface.struct_at(&self.of, size).encode(&self.value, junk).unwrap_or_default()
    }
}

impl GivenHeap {
    /// Whether the pointers in `from` lead to the same place as the pointer `to`.
    pub fn leads(&self, from: &Value, to: &Value) -> bool {
        let (mut unread, mut met) = (vec![from], HashSet::new());
        while let Some(value) = unread.pop() {
            match value {
                Value::Address(_) if value == to => return true,
                Value::Address(address) if met.insert(*address) => {
                    let position = self.blocks.binary_search_by_key(address, |block| block.address);
                    unread.extend(position.ok().map(|at| &self.blocks[at].value));
                }
                Value::List(values) => unread.extend(values),
                _ => {}
            }
        }
        false
    }

    /// What a call finds.
    pub fn snapshot(&self, variables: &[Variable], interface: &Interface, size: &Size, junk: u8) -> Snapshot {
        let variables = variables.iter().zip(&self.addresses);
        let variables =
            variables.map(|(each, address)| Piece::new(*address, Storage::Variable, &each.bytes(junk)));
        let blocks = self
            .blocks
            .iter()
            .map(|block| Piece::new(block.address, Storage::Given, &block.bytes(interface, size, junk)));
        let mut pieces: Vec<_> = variables.chain(blocks).collect();
        pieces.sort_by_key(|piece| piece.start);
        Snapshot(pieces)
    }
}
