//! The instructor's own spreadsheets: adjustments and notes to apply, and a gradebook to fill in.

mod adjustments;
mod awards;
mod column;
mod export;
mod gradebook;
mod late;
mod ledger;
mod matching;
mod notes;
mod rulings;
mod students;
mod table;
mod ties;
mod times;

pub use adjustments::{Adjustments, COLUMNS as ADJUSTMENT_COLUMNS, subject};
pub use column::Column;
pub use export::Export;
pub use gradebook::{Filled, Listed};
pub use late::{LateOptions, Policy};
pub use ledger::{Entry, Ledger};
pub use notes::{COLUMNS as NOTE_COLUMNS, Notes, version_of};
pub use rulings::{Before, Rulings};
pub use students::Students;
pub use table::as_text;
