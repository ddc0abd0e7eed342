//! A file or a folder becomes a list of students, each with the files that might be their work.

mod class;
mod files;

pub use class::{Class, Submission};
pub use files::{Candidate, Found, Obstacle, Problem};
