//! Which blocks can still be reached. Any word that could be a pointer counts as one, so no types are needed.

use std::collections::BTreeMap;

use super::heap::Heap;
use crate::domain::{History, Leak, Piece, Storage};

const MAX_LEAKS: usize = 32;
/// Of a snapshot. The model's must be within it.
const MAX_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 32;

/// The bits below these are for the first variables.
pub const BY_RESULT: u64 = 1 << 62;
pub const BY_PROGRAM: u64 = 1 << 63;

pub struct Reach<'a> {
    heap: &'a Heap,
    /// For each block, a bit for each root that leads to it.
    pub holders: Vec<u64>,
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes)
}

impl<'a> Reach<'a> {
    /// Each root is its bit and its bytes.
    pub fn from<'r>(heap: &'a Heap, roots: impl Iterator<Item = (u64, &'r [u8])>) -> Self {
        let mut holders = vec![0; heap.blocks.len()];
        for (bit, root) in roots {
            let mut unread = vec![root];
            while let Some(bytes) = unread.pop() {
                for position in words(bytes).filter_map(|word| heap.find(word)) {
                    let (block, is_new) = (&heap.blocks[position], holders[position] & bit == 0);
                    holders[position] |= bit;
                    unread.extend((is_new && block.storage != Storage::Freed).then(|| heap.contents(block)));
                }
            }
        }
        Self { heap, holders }
    }

    pub fn leaks(&self) -> Vec<Leak> {
        let mut all = BTreeMap::new();
        for (block, held_by) in self.heap.blocks.iter().zip(self.holders.iter().copied()) {
            if block.is_allocated() && !block.was_lost && held_by < BY_RESULT {
                let made_at = block.made_at;
                let leak = all.entry((held_by, made_at)).or_insert(Leak {
                    made_at,
                    blocks: 0,
                    first: block.start as u64,
                    held_by,
                });
                leak.blocks += 1;
            }
        }
        all.into_values().take(MAX_LEAKS).collect()
    }

    /// The variables, and what they and the result lead to.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let blocks = self.heap.blocks.iter().zip(&self.holders);
        let wanted = blocks
            .filter(|(block, holders)| block.storage == Storage::Variable || **holders & !BY_PROGRAM != 0);
        let pieces = wanted.map(|(block, _)| {
            let (bytes, history) = match block.storage {
                Storage::Freed => (&[][..], History { made_at: block.made_at, freed_at: block.freed_at }),
                _ => (self.heap.contents(block), History::default()),
            };
            Piece { size: block.size as u64, history, ..Piece::new(block.start as u64, block.storage, bytes) }
        });
        pieces.scan(0, |bytes, piece| {
            *bytes += PIECE_BYTES + piece.bytes.len();
            (*bytes < MAX_BYTES).then_some(piece)
        })
    }
}
