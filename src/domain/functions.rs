//! A set of an interface's functions.

use serde::{Deserialize, Serialize};

/// Holds each by its position in the interface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FunctionSet(u64);

impl FunctionSet {
    /// The most functions that an interface can have.
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).filter(move |function| self.contains(*function))
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn contains(self, function: usize) -> bool {
        self.0 >> function & 1 == 1
    }

    pub fn with(self, function: usize) -> Self {
        Self(self.0 | 1 << function)
    }

    pub fn insert(&mut self, function: usize) {
        *self = self.with(function);
    }
}

impl FromIterator<usize> for FunctionSet {
    fn from_iter<I: IntoIterator<Item = usize>>(functions: I) -> Self {
        functions.into_iter().fold(Self::default(), Self::with)
    }
}
