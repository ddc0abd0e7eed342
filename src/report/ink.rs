//! Colour and line wrapping. Nothing is said by colour alone.

use anstyle::{AnsiColor, Style};

use crate::domain::printable;

pub const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Plain,
    Colour,
}

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default();

impl Ink {
    pub(super) fn paint(self, style: Style, text: &str) -> String {
        match self {
            Self::Colour if !text.is_empty() => format!("{style}{text}{style:#}"),
            _ => text.into(),
        }
    }
}

/// Any text at all, made safe and folded to the page, with its last line end.
pub fn paragraph(first: &str, rest: &str, text: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(&text.replace('\n', " ")), options) + "\n"
}

pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
