//! What a rule about calls can forbid or require.

use std::fmt;

/// The statements that a handout may ban.
const KEYWORDS: &[&str] =
    &["for", "while", "do", "goto", "switch", "break", "continue", "if", "else", "static", "sizeof"];

#[derive(Clone, PartialEq)]
pub enum Conduct {
    Habit(Habit),
    Loops,
    Recursion,
    Keyword(String),
    Function(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    Printing,
    Reading,
}

impl Conduct {
    pub const KINDS: &str =
        "a function's name, printing, reading, loops, recursion, or a statement such as for or goto";

    pub(super) fn named(name: String) -> Self {
        match name.as_str() {
            "printing" => Self::Habit(Habit::Printing),
            "reading" => Self::Habit(Habit::Reading),
            "loops" => Self::Loops,
            "recursion" => Self::Recursion,
            word if KEYWORDS.contains(&word) => Self::Keyword(name),
            _ => Self::Function(name),
        }
    }
}

impl fmt::Display for Conduct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Habit(Habit::Printing) => "printing",
            Self::Habit(Habit::Reading) => "the keyboard",
            Self::Loops => "a loop",
            Self::Recursion => "recursion",
            Self::Keyword(name) | Self::Function(name) => name,
        })
    }
}
