//! Evidence side by side, with the differences marked and blanks made visible.

use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::ink::{BAD, FAINT, GOOD, Ink};
use crate::model::Evidence;

const INDENT: &str = "    ";
const GAP: usize = 4;
pub const BLANK: char = '·';

/// Painted text, and how wide it is on the screen.
#[derive(Default)]
struct Piece(String, usize);

pub fn render(evidence: &[Evidence], ink: Ink) -> String {
    let mut blocks = Vec::new();
    let mut values = Vec::new();
    for item in evidence {
        match item {
            Evidence::Grids { before, expected, actual } => blocks.push(grids(before, expected, actual, ink)),
            Evidence::Text { expected, actual } => blocks.push(text(expected, actual, ink)),
            Evidence::Value { name, expected, actual } => {
                let style = if expected == actual { Style::new() } else { BAD };
                values.push((
                    vec![plain(name), plain(expected), piece(actual, style, ink)],
                    expected != actual,
                ));
            }
        }
    }
    if !values.is_empty() {
        blocks.push(table(&["", "expected", "yours"], values, ink));
    }
    blocks.join("\n")
}

fn grids(before: &[String], expected: &[String], actual: &[String], ink: Ink) -> String {
    let first = if expected.is_empty() { "before the last call" } else { "before" };
    let shown: Vec<_> = [(first, before), ("expected", expected), ("yours", actual)]
        .into_iter()
        .filter(|(_, grid)| !grid.is_empty())
        .collect();
    let Some((_, model)) = shown.first() else { return String::new() };
    let digits: String =
        (0..model[0].chars().count()).map(|column| char::from(b'0' + (column % 10) as u8)).collect();
    let mut rows = vec![(
        [plain("")].into_iter().chain(shown.iter().map(|_| piece(&digits, FAINT, ink))).collect(),
        false,
    )];
    for row in 0..model.len() {
        let mut pieces = vec![piece(&format!("{row:2}"), FAINT, ink)];
        pieces.extend(before.get(row).map(|cells| marked(cells, |_| false, GOOD, ink)));
        let pair = expected.get(row).zip(actual.get(row));
        if let Some((expected, actual)) = pair {
            let differs: Vec<_> =
                expected.chars().zip(actual.chars()).map(|(one, other)| one != other).collect();
            let differs = |column: usize| differs.get(column) != Some(&false);
            pieces.extend([marked(expected, differs, GOOD, ink), marked(actual, differs, BAD, ink)]);
        }
        rows.push((pieces, pair.is_some_and(|(expected, actual)| expected != actual)));
    }
    table(&[""].into_iter().chain(shown.iter().map(|(title, _)| *title)).collect::<Vec<_>>(), rows, ink)
}

fn text(expected: &[String], actual: &[String], ink: Ink) -> String {
    if expected.is_empty() && actual.is_empty() {
        return format!("{INDENT}It printed nothing.\n");
    } else if expected.is_empty() {
        return table(
            &["it printed"],
            actual.iter().map(|line| (vec![plain(line.trim_end_matches('\n'))], false)).collect(),
            ink,
        );
    }
    let mut rows = Vec::new();
    let mut pair = |expected: Option<&String>, actual: Option<&String>| {
        let (left, right) = (expected.map_or("", |line| line), actual.map_or("", |line| line));
        rows.push((
            vec![changed(left, right, GOOD, ink), changed(right, left, BAD, ink)],
            expected != actual,
        ));
    };
    // With the right number of rows, row against row is what a student expects to see.
    if expected.len() == actual.len() {
        expected.iter().zip(actual).for_each(|(expected, actual)| pair(Some(expected), Some(actual)));
    } else {
        for operation in capture_diff_slices(Algorithm::Myers, expected, actual) {
            let (left, right) = (&expected[operation.old_range()], &actual[operation.new_range()]);
            (0..left.len().max(right.len())).for_each(|row| pair(left.get(row), right.get(row)));
        }
    }
    table(&["expected", "yours"], rows, ink)
}

/// `line` with what `other` lacks marked, and its line end shown.
fn changed(line: &str, other: &str, style: Style, ink: Ink) -> Piece {
    if line.starts_with('[') && line.ends_with(" bytes cut]\n") {
        return piece(line.trim_end(), FAINT, ink);
    }
    let (own, others): (Vec<_>, Vec<_>) = (line.chars().collect(), other.chars().collect());
    let operations = capture_diff_slices(Algorithm::Myers, &own, &others);
    let differs = |at: usize| {
        if own.len() == others.len() {
            return own[at] != others[at];
        }
        operations
            .iter()
            .any(|operation| operation.tag() != DiffTag::Equal && operation.old_range().contains(&at))
    };
    marked(line, differs, style, ink)
}

fn marked(text: &str, differs: impl Fn(usize) -> bool, style: Style, ink: Ink) -> Piece {
    let mut whole = Piece::default();
    for (at, c) in text.chars().enumerate() {
        let (shown, quiet) = match c {
            ' ' => (BLANK.to_string(), FAINT),
            '\n' => ("\\n".into(), FAINT),
            _ => (c.to_string(), Style::new()),
        };
        let Piece(painted, width) = piece(&shown, if differs(at) { style.invert() } else { quiet }, ink);
        whole = Piece(whole.0 + &painted, whole.1 + width);
    }
    whole
}

fn piece(text: &str, style: Style, ink: Ink) -> Piece {
    Piece(ink.paint(style, text), textwrap::core::display_width(text))
}

fn plain(text: &str) -> Piece {
    piece(text, Style::new(), Ink::Plain)
}

/// Each row says whether it differs.
fn table(titles: &[&str], rows: Vec<(Vec<Piece>, bool)>, ink: Ink) -> String {
    let heading = (titles.iter().map(|title| plain(title)).collect(), false);
    let rows: Vec<(Vec<Piece>, bool)> = [heading].into_iter().chain(rows).collect();
    let widest = |column: usize| {
        rows.iter().filter_map(|(pieces, _)| pieces.get(column)).map(|piece| piece.1).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..titles.len()).map(widest).collect();
    let mut table = String::new();
    for (pieces, differs) in &rows {
        let mut line = INDENT.to_owned();
        for (column, (Piece(text, width), widest)) in pieces.iter().zip(&widths).enumerate() {
            let gap = if titles[column].is_empty() || column + 1 == titles.len() { 2 } else { GAP };
            line += &format!("{text}{}", " ".repeat(widest - width + gap));
        }
        line += &ink.paint(BAD, if *differs { "<" } else { "" });
        table += line.trim_end();
        table.push('\n');
    }
    table
}
