//! Text that a call must print or write, and how closely it is read.

use std::{collections::HashSet, ops::Range, sync::Arc};

use regex_lite::Regex;

use super::Bytes;

pub struct Text {
    pub channel: Channel,
    pub expected: Bytes,
    pub care: Care,
    pub leniency: Leniency,
    /// The parts of `expected` that only ask for input.
    pub prompts: Vec<Range<usize>>,
    pub answers: Arc<AnswerStyle>,
}

#[derive(Clone, PartialEq)]
pub enum Channel {
    Output,
    Errors,
    File(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    Bytes,
    /// Forgives blanks at the end of a line or of the output.
    Lines,
    /// Forgives any blanks between the words.
    Words,
    /// Forgives spacing and prompts, and no wrong, missing or extra answer.
    Answer,
    /// Any words will do, where some are expected.
    Something,
    /// For a picture: forgives blanks round each row, and empty lines.
    Rows,
    /// Judges only what `Rows` forgives, and whether the last row ends.
    RowEdges,
}

/// What a rule forgives on top of its [`Care`].
#[derive(Clone, Default)]
pub struct Leniency {
    pub any_case: bool,
    /// Of the lines.
    pub any_order: bool,
    /// A number with a point may be off by this share of itself, or of 1 if it is smaller.
    pub tolerance: Option<f64>,
    /// Whatever matches is taken out of both texts first.
    pub ignored: Option<Regex>,
}

/// What the model's answers look like, over all its scenarios.
#[derive(Default)]
pub struct AnswerStyle {
    /// Its words and signs, in lower case.
    pub words: HashSet<Vec<u8>>,
    /// The same for each line, with every number as 0.
    pub lines: HashSet<Vec<Vec<u8>>>,
    /// The lines that it always opens with, which are a banner or a menu and no answer.
    pub menu: HashSet<Vec<u8>>,
    /// Whether the input has sentences, so that a full stop may be a part of the answer.
    pub reads_sentences: bool,
    /// Whether they differ from their input only in spacing, which is then the whole job.
    pub is_spacing: bool,
}

/// Whether it holds a control code that no text does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| *byte < b' ' && !byte.is_ascii_whitespace() && *byte != 0x1B)
}

impl Text {
    /// On standard output.
    pub fn new(expected: Bytes, care: Care) -> Self {
        static NO_STYLE: std::sync::LazyLock<Arc<AnswerStyle>> = std::sync::LazyLock::new(Arc::default);
        Self {
            channel: Channel::Output,
            expected,
            care,
            leniency: Leniency::default(),
            prompts: Vec::new(),
            answers: NO_STYLE.clone(),
        }
    }
}
