//! A CSV file of the instructor's rulings, four cells to a row. A change leaves every other line as it was saved.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Students,
    table::{MAX_FILE_MB, Row, Table, as_text, from_text},
};
use crate::intake::{Saved, read_file, replace_file};

const FORMAT: &str = "1";
/// With it, a spreadsheet reads accents rightly.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The titles that each column may have. A new file gets the first.
pub type Columns = [&'static [&'static str]; 4];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub student: String,
    /// Such as a task, or a kind of note.
    pub about: String,
    pub value: String,
    pub words: String,
}

pub struct Ledger {
    path: PathBuf,
    titles: &'static Columns,
    bytes: Vec<u8>,
    table: Table,
    columns: Vec<usize>,
}

impl Ledger {
    /// One that is not there is empty, unless it `must_exist`.
    pub fn read(path: &Path, titles: &'static Columns, must_exist: bool) -> Result<Self> {
        let bytes = match must_exist || path.symlink_metadata().is_ok() {
            true => read_file(path, MAX_FILE_MB)?,
            false => format!("{BYTE_ORDER_MARK}{},format\n", titles.map(|each| each[0]).join(",")).into(),
        };
        Self::of(bytes, path, titles)
    }

    fn of(bytes: Vec<u8>, path: &Path, titles: &'static Columns) -> Result<Self> {
        let columns = |row: &Row| titles.iter().map(|titles| row.column(titles)).collect::<Option<Vec<_>>>();
        let [first, second, third, fourth] = titles.map(|each| each[0]);
        let expected = format!("name the columns {first}, {second}, {third} and {fourth}");
        let table = Table::of(&bytes, path, &expected, |rows| columns(&rows[0]).is_some())?;
        for (row, column) in table.rows.iter().flat_map(|row| Some(row).zip(table.header.column(&["format"])))
        {
            if !["", FORMAT].contains(&row.at(column)) {
                return Err(
                    table.error(row, format!("this roadtest reads format {FORMAT}, not {}", row.at(column)))
                );
            }
        }
        Ok(Self {
            columns: columns(&table.header).unwrap_or_default(),
            path: path.into(),
            titles,
            bytes,
            table,
        })
    }

    fn entry(&self, row: &Row) -> Entry {
        let [student, about, value, words] = [0, 1, 2, 3].map(|nth| row.at(self.columns[nth]));
        // Words that were typed by hand may hold the separator.
        let words = self.spilt(row).fold(words.to_owned(), |words, more| {
            format!("{words}{}{more}", char::from(self.table.separator))
        });
        Entry {
            student: from_text(student),
            about: about.into(),
            value: from_text(value),
            words: from_text(&words),
        }
    }

    /// The cells past the last column.
    fn spilt<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a String> + use<'a> {
        row.cells.iter().skip(self.table.header.cells.len()).filter(|cell| !cell.trim().is_empty())
    }

    /// Whether these cells would make a ruling on somebody.
    fn is_ruling(&self, cells: &[impl AsRef<str>], students: &Students) -> bool {
        let filled = cells.iter().filter(|cell| !cell.as_ref().trim().is_empty());
        filled.count() >= 3
            && cells
                .get(self.columns[0])
                .is_some_and(|id| students.find(id.as_ref().trim_matches([' ', '"'])).is_ok())
    }

    fn check(&self, row: &Row, students: &Students) -> Result<(), String> {
        let mut inner_lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        let separator = char::from(self.table.separator);
        if inner_lines.any(|line| self.is_ruling(&line.split(separator).collect::<Vec<_>>(), students)) {
            return Err(
                "a quotation mark here is not closed, so the rows below have become a part of this one."
                    .into(),
            );
        }
        match self.spilt(row).next().is_some() && !row.at(self.columns[3]).contains(char::is_alphabetic) {
            true => {
                Err("this row has a cell too many. In a file separated by commas, write 7.5 and not 7,5."
                    .into())
            }
            false => Ok(()),
        }
    }

    /// `take` is given each row, after the id of its student. A refusal is given the row's file and line.
    pub fn each(
        &self,
        students: &Students,
        mut take: impl FnMut(&str, Entry) -> Result<(), String>,
    ) -> Result<()> {
        if let Some(row) = self.table.above.iter().find(|row| self.is_ruling(&row.cells, students)) {
            return Err(self.table.error(row, "this row is above the header, as happens when a sheet is sorted whole. Move the header to the top."));
        }
        self.table.rows.iter().try_for_each(|row| {
            let entry = self.entry(row);
            self.check(row, students)
                .and_then(|()| take(students.find(&entry.student)?, entry))
                .map_err(|why| self.table.error(row, why))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.table.rows.is_empty()
    }

    /// As it would be after a change. Nothing is written.
    pub fn changed(&self, removed: &[Entry], added: &[Entry]) -> Result<Self> {
        let (Table { rows, header, separator, saved, .. }, mut gone) = (&self.table, HashSet::new());
        let entries: Vec<_> = rows.iter().map(|row| (row, self.entry(row))).collect();
        for entry in removed {
            let Some((row, _)) = entries.iter().find(|(row, own)| own == entry && !gone.contains(&row.line))
            else {
                bail!("the row for {} has been changed elsewhere. Reload the page to see it", entry.student);
            };
            gone.extend(row.line..=row.line + row.cells.concat().matches('\n').count() as u64);
        }
        let old = Saved::read(&self.bytes).0;
        let kept = old
            .lines()
            .zip(1..)
            .filter(|(_, line)| !gone.contains(line))
            .map(|(text, _)| format!("{text}\n"));
        let mut csv = csv::WriterBuilder::new()
            .delimiter(*separator)
            .from_writer(kept.collect::<String>().into_bytes());
        for Entry { student, about, value, words } in added {
            let mut cells = vec![String::new(); header.cells.len()];
            header.column(&["format"]).into_iter().for_each(|column| cells[column] = FORMAT.into());
            self.columns
                .iter()
                .zip([student, about, value, words])
                .for_each(|(column, text)| cells[*column] = as_text(text));
            csv.write_record(cells)?;
        }
        let text = String::from_utf8(csv.into_inner()?)?;
        // An old encoding may lack a letter, or be guessed differently now.
        let bytes = Some(saved.write(&text)).filter(|bytes| Saved::read(bytes).0 == text);
        let changed = Self::of(
            bytes.unwrap_or_else(|| format!("{BYTE_ORDER_MARK}{text}").into()),
            &self.path,
            self.titles,
        )?;
        let is_whole = changed.table.rows.len() + removed.len() == rows.len() + added.len();
        ensure!(
            is_whole,
            "{} has a quotation mark that is not closed, so no row can be added to it",
            self.path.display()
        );
        Ok(changed)
    }

    /// The file is never half written.
    pub fn save(&self) -> Result<()> {
        replace_file(&self.path, &self.bytes).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
