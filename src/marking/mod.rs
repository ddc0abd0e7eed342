//! Compares, shrinks, and derives marks from verdicts. Knows no particular assignment.
//!
//! [`judge`] decides every rule, which settles the mark. [`explain`] then finds the smallest
//! example of each failure and words it, and can no longer change the mark.

mod bind;
mod compare;
mod explain;
mod inspect;
mod judge;
mod notes;
mod shrink;
mod subject;
mod suite;
mod wording;

pub use explain::{Explained, explain};
pub use judge::Judgement;
pub use subject::judge;
pub use suite::Suite;
