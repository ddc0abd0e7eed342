//! A CSV file as people save it: any separator and encoding, with titles and blank rows.

use std::{fmt::Display, path::Path};

use anyhow::{Result, anyhow, ensure};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::intake::{Saved, read_file};

/// A gradebook of 10,000 students and 200 columns is a quarter of this.
pub const MAX_FILE_MB: u64 = 64;
const MAX_ROWS_ABOVE_HEADER: usize = 30;

pub struct Table {
    path: String,
    /// Such as a title.
    pub above: Vec<Row>,
    pub header: Row,
    /// Without the blank ones.
    pub rows: Vec<Row>,
    pub separator: u8,
    pub saved: Saved,
}

#[derive(Clone)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Table {
    /// `is_header` is asked of the rows from each one on. `expected` describes the header.
    pub fn read(path: &Path, expected: &str, is_header: impl Fn(&[Row]) -> bool) -> Result<Self> {
        Self::of(&read_file(path, MAX_FILE_MB)?, path, expected, is_header)
    }

    pub fn of(bytes: &[u8], path: &Path, expected: &str, is_header: impl Fn(&[Row]) -> bool) -> Result<Self> {
        let (text, saved) = Saved::read(bytes);
        let path = path.display().to_string();
        ensure!(!text.contains('\0'), "{path} is not text. If it is a workbook, save it as CSV.");
        let mut widest: Option<Self> = None;
        for separator in *b",;\t|" {
            let mut reader = csv::ReaderBuilder::new();
            let reader =
                reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
            let mut rows = Vec::new();
            for record in reader.into_records() {
                let record = record?;
                // The reader's position is before any empty lines that it skipped.
                let (line, byte) = record.position().map_or((1, 0), |place| (place.line(), place.byte()));
                let skipped = text.bytes().skip(byte as usize).take_while(|byte| *byte == b'\n').count();
                rows.push(Row {
                    line: line + skipped as u64,
                    cells: record.iter().map(String::from).collect(),
                });
            }
            rows.retain(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()));
            if let Some(at) = (0..rows.len().min(MAX_ROWS_ABOVE_HEADER)).find(|at| is_header(&rows[*at..]))
                && widest.as_ref().is_none_or(|table| table.header.cells.len() < rows[at].cells.len())
            {
                let body = rows.split_off(at + 1);
                let header = rows.remove(at);
                widest = Some(Self { path: path.clone(), above: rows, header, rows: body, separator, saved });
            }
        }
        widest
            .ok_or_else(|| anyhow!("{path} has no header row that can be recognised. It should {expected}."))
    }

    pub fn error(&self, row: &Row, message: impl Display) -> anyhow::Error {
        anyhow!("{}:{}: {message}", self.path, row.line)
    }
}

impl Row {
    /// Trimmed, and empty past the end.
    pub fn at(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The first column with one of these titles, whatever its case and spacing.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|title| self.cells.iter().position(|cell| plain(cell) == plain(title)))
    }
}

/// Letters and digits only, in lower case.
pub fn plain(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The last `.` or `,` is the decimal mark. `1,234` could be either, and is refused.
pub fn number(text: &str) -> Option<f64> {
    decimal(text).filter(|_| text.rsplit_once(['.', ',']).is_none_or(|(_, fraction)| fraction.len() != 3))
}

/// For a number from a program that does not mark thousands.
pub fn decimal(text: &str) -> Option<f64> {
    if is_exponent(text) {
        return text.replace(',', ".").parse().ok();
    }
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    let is_plain = (whole.clone() + fraction).bytes().all(|byte| byte.is_ascii_digit());
    format!("{whole}.{fraction}").parse().ok().filter(|_| is_plain)
}

/// Such as `1.02E+08`, which a spreadsheet makes of a long number.
pub fn is_exponent(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.to_uppercase().split_once("E+").is_some_and(|(_, power)| power.parse::<u8>().is_ok())
}

/// Whether two ids are the same, though a spreadsheet has dropped leading zeros or added `.0`.
pub fn id(text: &str) -> String {
    let text = text.trim().trim_start_matches(['\'', '#']).nfc().collect::<String>().to_lowercase();
    let number = text.strip_suffix(".0").unwrap_or(&text);
    if number.bytes().all(|byte| byte.is_ascii_digit()) {
        number.trim_start_matches('0').into()
    } else {
        text
    }
}

fn is_formula(part: &str) -> bool {
    part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Keeps a spreadsheet from running a name as a formula, also where it splits cells at `;`.
pub fn as_text(name: &str) -> String {
    name.split(';').map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" })).join(";")
}

/// Undoes [`as_text`].
pub fn from_text(cell: &str) -> String {
    cell.split(';')
        .map(|part| part.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(part))
        .join(";")
}
