//! What templates/parts.html needs, to draw a sentence or some evidence on any page.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    domain::printable,
    report::diff::{Piece, Table, Tone},
};

/// The `.c0` to `.c7` of the style sheet.
const COLOURS: u32 = 8;

/// From the top of the results.
pub fn link(student: &str) -> String {
    format!("students/{}/report.html", utf8_percent_encode(student, NON_ALPHANUMERIC))
}

/// A sentence's parts, each with whether it stood between backticks.
pub fn spans(text: &str) -> Vec<(String, bool)> {
    let text = printable(&text.replace('\n', " "));
    if text.matches('`').count() % 2 == 1 {
        return vec![(text, false)];
    }
    text.split('`').map(String::from).zip([false, true].into_iter().cycle()).collect()
}

pub fn tone_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain => "",
        Tone::Faint => "faint",
        Tone::Typed => "typed",
        Tone::Wanted => "wanted",
        Tone::Wrong => "wrong",
    }
}

/// A letter or a digit has a colour of its own, in whatever assignment.
pub fn cell_class(text: &str) -> String {
    match text.chars().last() {
        Some('#') => "wall".into(),
        Some(c) if c.is_alphanumeric() => format!("c{}", u32::from(c) % COLOURS),
        _ => "space".into(),
    }
}

pub fn width(rows: &[&Piece]) -> usize {
    rows.first().map_or(0, |row| row.len())
}

/// The rows of one of a table's grids, without the row that numbers the columns.
pub fn grid(table: &Table, column: usize) -> Vec<&Piece> {
    table.rows.iter().skip(1).filter_map(|(pieces, _)| pieces.get(column)).collect()
}
