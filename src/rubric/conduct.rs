//! What a rule about calls can forbid or require.

use std::fmt;

use crate::source::OPERATORS;

/// Those that a handout may ban.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "for", "while", "do", "goto", "switch", "case", "break", "continue", "if", "else", "return", "static", "sizeof", "struct",
    "union", "enum", "char", "short", "int", "long", "float", "double", "unsigned",
];

#[derive(Clone, PartialEq)]
pub enum Conduct {
    Habit(Habit),
    Loops,
    Recursion,
    Arrays,
    /// Any of them, or one.
    Operator(Option<&'static str>),
    Keyword(String),
    Function(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    Printing,
    Reading,
}

impl Conduct {
    pub const KINDS: &str = "a function's name, printing, reading, loops, recursion, arrays, operators, an operator such as *, or a keyword such as for";

    pub(super) fn named(name: String) -> Self {
        match name.as_str() {
            "printing" => Self::Habit(Habit::Printing),
            "reading" => Self::Habit(Habit::Reading),
            "loops" => Self::Loops,
            "recursion" => Self::Recursion,
            "arrays" => Self::Arrays,
            "operators" => Self::Operator(None),
            word if let Some(operator) = OPERATORS.iter().find(|known| **known == word) => {
                Self::Operator(Some(operator))
            }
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
            Self::Arrays => "an array",
            Self::Operator(which) => which.unwrap_or("an operator"),
            Self::Keyword(name) | Self::Function(name) => name,
        })
    }
}
