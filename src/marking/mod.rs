//! Runs scenarios, shrinks failures, and derives marks from verdicts. Knows no particular assignment.
//!
//! [`judge`] decides every rule about behaviour. [`explain`] adds the rules about the source, and
//! finds and words the smallest example of each failure, which cannot change a verdict.

mod clues;
mod explain;
mod inspect;
mod judge;
mod judgement;
mod misuse;
mod notes;
mod patience;
mod shrink;
mod subject;
mod suite;
mod wording;

pub use explain::{Explained, explain};
pub use judgement::Judgement;
pub use notes::READS_OUTSIDE;
pub use subject::judge;
pub use suite::Suite;
