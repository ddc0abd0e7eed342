//! The handout's struct, as a type and as bytes.

use std::ops::Range;

use super::engine::{Board, SIDE};
use crate::domain::{Layout, Length, Type, printable_bytes};

const ROW_BYTES: usize = 10;
pub const GRID_BYTES: usize = SIDE * ROW_BYTES;

pub fn puzzle_type() -> Type {
    let grid = Type::Char.array(Length::Fixed(ROW_BYTES)).array(Length::Fixed(SIDE));
    Type::Struct {
        name: "RushHour".into(),
        fields: vec![("grid".into(), grid), ("totalSteps".into(), Type::Int)],
        layout: Layout {
            width: GRID_BYTES + size_of::<i32>(),
            offsets: vec![0, GRID_BYTES],
            is_union: false,
        },
    }
}

/// The bytes of the struct that are not in these `columns` of each row.
pub fn all_but_columns(columns: Range<usize>) -> Vec<Range<usize>> {
    let rows = (0..GRID_BYTES).step_by(ROW_BYTES);
    let beside =
        rows.flat_map(|start| [start..start + columns.start, start + columns.end..start + ROW_BYTES]);
    beside.chain(std::iter::once(GRID_BYTES..GRID_BYTES + size_of::<i32>())).collect()
}

pub fn to_bytes(board: &Board) -> Vec<u8> {
    let mut bytes: Vec<_> =
        board.draw().iter().flat_map(|row| row.bytes().chain([0; ROW_BYTES - SIDE])).collect();
    bytes.extend(board.total_steps.to_ne_bytes());
    bytes
}

/// A struct that the student's code has made or changed. It may hold anything.
#[derive(Clone, Copy)]
pub struct PuzzleBytes<'a>(pub &'a [u8]);

impl PuzzleBytes<'_> {
    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.0.get(..GRID_BYTES).unwrap_or(&[0; GRID_BYTES]).chunks(ROW_BYTES)
    }

    pub fn has_tiles_of(&self, other: PuzzleBytes) -> bool {
        self.rows().zip(other.rows()).all(|(own, other)| own[..SIDE] == other[..SIDE])
    }

    /// The first row that does not end after its tiles, and what it has there.
    pub fn unterminated(&self) -> Option<(usize, String)> {
        self.rows()
            .enumerate()
            .find(|(_, row)| row[SIDE] != 0)
            .map(|(index, row)| (index, printable_bytes(&row[SIDE..=SIDE])))
    }

    pub fn total_steps(&self) -> Option<i32> {
        self.0.get(GRID_BYTES..)?.first_chunk().map(|bytes| i32::from_ne_bytes(*bytes))
    }

    pub fn draw(&self) -> Vec<String> {
        let tile = |byte: &u8| if (b' '..=b'~').contains(byte) { char::from(*byte) } else { '?' };
        self.rows().map(|row| row[..SIDE].iter().map(tile).collect()).collect()
    }
}
