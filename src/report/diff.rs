//! Evidence side by side, with the differences marked and blanks made visible.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::results::{Exhibit, TerminalPart};

pub const BLANK: char = '·';

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Faint,
    /// Expected, and not there.
    Wanted,
    Wrong,
    Typed,
}

/// One cell of a table. In a grid or a printed line, each part is one character.
pub type Piece = Vec<(String, Tone)>;

pub struct Table {
    pub titles: Vec<String>,
    /// Each says whether it differs.
    pub rows: Vec<(Vec<Piece>, bool)>,
    /// Whether its first row and its first column number the others.
    pub is_grid: bool,
    /// Of a grid's variable.
    pub name: String,
}

pub fn tables(evidence: &[Exhibit]) -> Vec<Table> {
    let mut blocks = Vec::new();
    let mut values = Vec::new();
    for item in evidence {
        match item {
            Exhibit::Grids { before, expected, actual } => {
                let cells = [before, expected, actual].map(|grid| {
                    Vec::from_iter(grid.iter().map(|row| row.chars().map(String::from).collect()))
                });
                blocks.extend(grids("", cells.each_ref().map(Vec::as_slice)));
            }
            Exhibit::Cells { name, before, expected, actual } => {
                blocks.extend(grids(name, [before, expected, actual]))
            }
            Exhibit::Text { expected, actual } => blocks.push(text(expected, actual)),
            Exhibit::Written { name, expected, actual } => {
                let mut table = text(expected, actual);
                table.titles[0] = format!("{name}: {}", table.titles[0]);
                blocks.push(table);
            }
            Exhibit::Drawing { name, expected, actual } => blocks.push(drawing(name, expected, actual)),
            Exhibit::Curves { input, points } => blocks.push(curves(input, points)),
            Exhibit::Terminal { lines } => blocks.push(terminal(lines)),
            Exhibit::Value { name, expected, actual } => {
                let tone = if expected == actual { Tone::Plain } else { Tone::Wrong };
                values.push((vec![plain(name), plain(expected), piece(actual, tone)], expected != actual));
            }
        }
    }
    if !values.is_empty() {
        blocks.push(table(&["", "expected", "yours"], values));
    }
    blocks
}

fn grids(name: &str, [before, expected, actual]: [&[Vec<String>]; 3]) -> Option<Table> {
    let first = if expected.is_empty() { "before the last call" } else { "before" };
    let shown: Vec<_> = [(first, before), ("expected", expected), ("yours", actual)]
        .into_iter()
        .filter(|(_, grid)| !grid.is_empty())
        .collect();
    let (_, model) = shown.first()?;
    let widest =
        shown.iter().flat_map(|(_, grid)| grid.iter().flatten()).map(|cell| cell.chars().count()).max()?;
    // Cells of one character are drawn as a program would print them, with nothing between.
    let is_numbers = !name.is_empty()
        && if expected.is_empty() { before } else { expected }
            .iter()
            .flatten()
            .all(|cell| cell.parse::<f64>().is_ok());
    let width = if widest > 1 || is_numbers { widest + 1 } else { 1 };
    let cells = |row: &[String], other: Option<&Vec<String>>, tone| -> Piece {
        let cell = |(column, text): (usize, &String)| {
            let differs = other.is_some_and(|other| other.get(column) != Some(text));
            let (text, quiet) =
                if text == " " { (BLANK.into(), Tone::Faint) } else { (text.clone(), Tone::Plain) };
            (format!("{text:>width$}"), if differs { tone } else { quiet })
        };
        row.iter().enumerate().map(cell).collect()
    };
    let digits: String = (0..model[0].len()).map(|column| format!("{:>width$}", column % 10)).collect();
    let mut rows = vec![(
        [plain(name)].into_iter().chain(shown.iter().map(|_| piece(&digits, Tone::Faint))).collect(),
        false,
    )];
    for row in 0..model.len() {
        let mut pieces = vec![piece(&format!("{row:0$}", name.len().max(2)), Tone::Faint)];
        pieces.extend(before.get(row).map(|own| cells(own, None, Tone::Plain)));
        let pair = expected.get(row).zip(actual.get(row));
        if let Some((expected, actual)) = pair {
            pieces.extend([
                cells(expected, Some(actual), Tone::Wanted),
                cells(actual, Some(expected), Tone::Wrong),
            ]);
        }
        rows.push((pieces, pair.is_some_and(|(expected, actual)| expected != actual)));
    }
    Some(Table {
        titles: [""].into_iter().chain(shown.iter().map(|(title, _)| *title)).map(String::from).collect(),
        rows,
        is_grid: true,
        name: name.into(),
    })
}

fn text(expected: &[String], actual: &[String]) -> Table {
    if expected.is_empty() && actual.is_empty() {
        return table(&["It printed nothing."], Vec::new());
    } else if expected.is_empty() {
        return table(
            &["it printed"],
            actual.iter().map(|line| (vec![plain(line.trim_end_matches('\n'))], false)).collect(),
        );
    }
    let mut rows = Vec::new();
    let mut pair = |expected: Option<&String>, actual: Option<&String>| {
        let (left, right) = (expected.map_or("", |line| line), actual.map_or("", |line| line));
        rows.push((
            vec![changed(left, right, Tone::Wanted), changed(right, left, Tone::Wrong)],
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
    table(&["expected", "yours"], rows)
}

/// Two single lines go one above the other, where they are easier to compare.
fn drawing(name: &str, expected: &[String], actual: &[String]) -> Table {
    let side = |own: &str, other: &str, tone| {
        let same = own
            .chars()
            .zip(other.chars())
            .take_while(|(one, other)| one == other)
            .map(|(c, _)| c.len_utf8())
            .sum();
        [plain(&own[..same]), piece(&own[same..], tone)].concat()
    };
    let sides = |expected: &str, actual: &str| {
        [side(expected, actual, Tone::Wanted), side(actual, expected, Tone::Wrong)]
    };
    if let ([expected], [actual]) = (expected, actual) {
        let rows = ["expected", "yours"].into_iter().zip(sides(expected, actual));
        return table(&["", name], rows.map(|(whose, line)| (vec![plain(whose), line], false)).collect());
    }
    let row = |nth: usize| {
        let [expected, actual] = [expected, actual].map(|lines| lines.get(nth).map_or("", |line| line));
        (vec![plain(expected), plain(actual)], false)
    };
    table(&[&format!("{name}: expected"), "yours"], (0..expected.len().max(actual.len())).map(row).collect())
}

/// A bar for each count of steps, all to one scale.
fn curves(input: &str, points: &[(i64, u64, u64)]) -> Table {
    const LONGEST_BAR: f64 = 24.0;
    let most = points.iter().map(|(_, model, own)| *model.max(own)).max().unwrap_or(0).max(1);
    let bar = |steps: u64, tone| {
        let length = (LONGEST_BAR * steps as f64 / most as f64).ceil() as usize;
        [plain(&format!("{steps:>0$} ", most.to_string().len())), piece(&"#".repeat(length), tone)].concat()
    };
    let row = |(size, model, own): &(i64, u64, u64)| {
        (vec![plain(&size.to_string()), bar(*model, Tone::Wanted), bar(*own, Tone::Wrong)], false)
    };
    table(&[input, "steps that would do", "yours"], points.iter().map(row).collect())
}

fn terminal(lines: &[Vec<TerminalPart>]) -> Table {
    let part = |part: &TerminalPart| match part {
        TerminalPart::Printed(text) => (text.clone(), Tone::Plain),
        TerminalPart::Typed(text) => (format!("«{text}»"), Tone::Typed),
        TerminalPart::Remark(text) => (text.clone(), Tone::Faint),
    };
    table(
        &["your run, with «what is typed»"],
        lines.iter().map(|line| (vec![line.iter().map(part).collect()], false)).collect(),
    )
}

/// `line` with what `other` lacks marked, and its line end shown.
fn changed(line: &str, other: &str, tone: Tone) -> Piece {
    if line.starts_with('[') && line.ends_with(" bytes cut]\n") {
        return piece(line.trim_end(), Tone::Faint);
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
    marked(line, differs, tone)
}

fn marked(text: &str, differs: impl Fn(usize) -> bool, tone: Tone) -> Piece {
    let part = |(at, c): (usize, char)| {
        let (shown, quiet) = match c {
            ' ' => (BLANK.to_string(), Tone::Faint),
            '\n' => ("\\n".into(), Tone::Faint),
            _ => (c.to_string(), Tone::Plain),
        };
        (shown, if differs(at) { tone } else { quiet })
    };
    text.chars().enumerate().map(part).collect()
}

fn piece(text: &str, tone: Tone) -> Piece {
    vec![(text.into(), tone)]
}

fn plain(text: &str) -> Piece {
    piece(text, Tone::Plain)
}

fn table(titles: &[&str], rows: Vec<(Vec<Piece>, bool)>) -> Table {
    Table {
        titles: titles.iter().map(|title| (*title).into()).collect(),
        rows,
        is_grid: false,
        name: String::new(),
    }
}
