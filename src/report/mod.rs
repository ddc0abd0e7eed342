//! Pure functions from finished results to text. They import no assignment.

mod csv;
mod diff;
mod ink;
mod json;
mod repro;
mod rules;
mod student;
mod summary;

pub use csv::grades;
pub use ink::{Ink, plural};
pub use json::json;
pub use repro::repro_comment;
pub use rules::rules;
pub use student::{Audience, student};
pub use summary::summary;
