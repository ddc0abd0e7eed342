//! Says why: what a compiler's message means, and what points at the cause of a failure. No mark rests on any of it.

mod braces;
mod echoes;
mod messages;
mod moments;
mod names;
mod replay;
mod scene;
mod slips;
mod suspects;

pub use echoes::{errors, warnings};
pub use messages::row_names;
pub use replay::Replay;
pub use suspects::Suspects;

/// One with no line is about the line that was quoted last.
#[derive(Clone)]
pub struct Clue {
    pub line: Option<usize>,
    pub words: String,
}

impl Clue {
    fn new(line: Option<usize>, words: String) -> Self {
        Self { line, words }
    }
}
