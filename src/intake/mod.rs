//! A file, a folder or an LMS download becomes a list of students, each with the files that might
//! be their work. Archives are read in place, so nothing is ever unpacked.

mod class;
mod files;
mod item;
mod lms;
mod text;

pub use class::{Class, Roster, Sender, Submission};
pub use files::{Candidate, Found, MAX_FILE_MB, Problem, read_file};
pub use item::Obstacle;
pub use lms::{Lms, moodle_feedback};
pub use text::{Saved, decode};
