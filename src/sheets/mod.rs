//! The instructor's own spreadsheets: adjustments to read, and a gradebook to fill in.

mod adjustments;
mod export;
mod gradebook;
mod table;

pub use adjustments::Adjustments;
pub use export::{Column, Export};
pub use gradebook::Filled;
