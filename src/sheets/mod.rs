//! The instructor's own spreadsheets: adjustments to read, and a gradebook to fill in.

mod adjustments;
mod awards;
mod column;
mod export;
mod gradebook;
mod matching;
mod students;
mod table;

pub use adjustments::Adjustments;
pub use column::Column;
pub use export::Export;
pub use gradebook::Filled;
pub use students::Students;
