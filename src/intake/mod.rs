//! A file, a folder or an LMS download becomes a list of students, each with the files that might
//! be their work. Archives are read in place, so nothing is ever unpacked.

mod class;
mod files;
mod identity;
mod item;
mod layout;
mod lms;
mod names;
mod plain;
mod replace;
mod sections;
mod stored;
mod text;
mod upload;

pub use class::{Class, Submission};
pub use files::{Candidate, Found, MAX_FILE_MB, Problem, read_file};
pub use identity::{Sender, student_ids};
pub use item::Obstacle;
pub use layout::{FEEDBACK, Hints, Layout};
pub use lms::{Lms, moodle_feedback, moodle_spelling, time_in_words};
pub use replace::replace_file;
pub use text::other_kind;
pub use text::{Saved, decode};
pub use upload::Upload;
