//! A gradebook export: whose it is, who is in it, and which column takes the marks.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::table::{Row, Table, number, plain};
use crate::intake::{Lms, Roster};

/// The columns that say who a row is, in any of the three exports.
#[rustfmt::skip]
const IDENTITY: &[&str] = &[
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section",
    "Username", "Student ID",
];

pub struct Export {
    pub(super) table: Table,
    pub(super) lms: Lms,
    /// The column of the id that the LMS matches on.
    pub(super) id: usize,
    /// Canvas's row of points, which is not among the table's rows.
    pub(super) points_row: Option<Row>,
    extension: String,
}

/// A column that can take marks.
pub struct Column {
    pub(super) index: usize,
    pub title: String,
    /// As it is written, which also shows the decimal mark.
    pub(super) points: String,
}

/// The number in `Participant 4711`, in any language.
pub(super) fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && word.contains(char::is_alphabetic))
}

fn recognise(rows: &[Row]) -> Option<(Lms, usize)> {
    let header = &rows[0];
    let column = |title| header.column(&[title]);
    let in_any_language = rows.len() > 1
        && header.cells.len() >= 5
        && participant(header.at(0)).is_none()
        && rows[1..].iter().all(|row| participant(row.at(0)).is_some());
    if column("Student").or(column("LastName")).is_some() && column("Section").is_some() {
        Some((Lms::Canvas, column("ID")?))
    } else if header.cells.iter().any(|cell| cell.contains("] |")) {
        // Where the titles are in another language, the username still comes third.
        Some((Lms::Blackboard, column("Username").unwrap_or(2)))
    } else {
        Some((Lms::Moodle, column("Identifier").or(in_any_language.then_some(0))?))
    }
}

impl Export {
    pub fn read(path: &Path) -> Result<Self> {
        let expected = "be a Canvas gradebook export, a Moodle grading worksheet or a Blackboard Grade Center download, with its column titles as they came";
        let mut table = Table::read(path, expected, |rows| recognise(rows).is_some())?;
        let rows: Vec<_> =
            [table.header.clone()].into_iter().chain(table.rows.iter().take(1).cloned()).collect();
        let Some((lms, id)) = recognise(&rows) else { bail!("{} should {expected}", path.display()) };
        let points_row = table.rows.iter().find(|row| row.column(&["Points Possible"]).is_some()).cloned();
        table.rows.retain(|row| !row.at(id).is_empty());
        let extension = path
            .extension()
            .and_then(|extension| extension.to_str())
            .filter(|text| plain(text).len() == text.len());
        Ok(Self { table, lms, id, points_row, extension: extension.unwrap_or("csv").to_lowercase() })
    }

    pub fn file_name(&self) -> String {
        format!("gradebook.{}", self.extension)
    }

    pub fn roster(&self) -> Roster<'_> {
        let (rows, team) = (&self.table.rows, self.table.header.column(&["Group"]));
        Roster {
            ids: rows.iter().map(|row| self.id_of(row)).collect(),
            teams: rows.iter().filter_map(|row| Some(row.at(team?))).collect(),
        }
    }

    pub(super) fn id_of<'a>(&self, row: &'a Row) -> &'a str {
        participant(row.at(self.id)).filter(|_| self.lms == Lms::Moodle).unwrap_or(row.at(self.id))
    }

    pub fn is_from(&self, download: Option<Lms>) -> bool {
        download == Some(self.lms)
    }

    /// Another LMS's ids would match the wrong students.
    pub fn check_is_for(&self, download: Option<Lms>) -> Result<()> {
        let other = download.filter(|lms| ![self.lms, Lms::Gradescope].contains(lms));
        other.map_or(Ok(()), |other| {
            bail!("the submissions are from {other:?}, but the gradebook is from {:?}", self.lms)
        })
    }

    /// What the upload keeps. Other assignments are left out, so that it cannot undo newer marks.
    pub(super) fn kept_columns(&self, column: &Column) -> Vec<usize> {
        let header = &self.table.header;
        let is_score = |index: &usize| header.at(*index).contains("] |");
        let keeps = |index: &usize| match self.lms {
            Lms::Canvas => IDENTITY.iter().any(|title| plain(title) == plain(header.at(*index))),
            // A score's notes and feedback follow it.
            Lms::Blackboard => (0..=*index).rfind(is_score).is_none_or(|score| score == column.index),
            _ => true,
        };
        (0..header.cells.len()).filter(|index| *index == column.index || keeps(index)).collect()
    }

    /// The one that is `wanted`, or else the only one, or the one with the assignment's `title`.
    pub fn column(&self, wanted: Option<&str>, title: &str) -> Result<Column> {
        let header = &self.table.header;
        let mut columns: Vec<_> = (0..header.cells.len()).filter_map(|index| self.as_column(index)).collect();
        let lacks = match self.lms {
            Lms::Canvas => "an assignment with a number in the `Points Possible` row",
            Lms::Moodle => "a grade with a maximum in points",
            _ => "a column that is graded as a score or a percentage",
        };
        ensure!(
            !columns.is_empty(),
            self.table.error(header, format!("there is no column to fill in: it needs {lacks}"))
        );
        let name = plain(wanted.unwrap_or(title));
        let tests: [&dyn Fn(&Column) -> bool; 3] =
            [&|_| wanted.is_none(), &|column| plain(&column.title) == name, &|column| {
                !name.is_empty() && plain(header.at(column.index)).contains(&name)
            }];
        for test in tests {
            if let [only] = (0..columns.len()).filter(|at| test(&columns[*at])).collect::<Vec<_>>()[..] {
                return Ok(columns.swap_remove(only));
            }
        }
        let known: Vec<_> = columns.iter().map(|column| format!("\n  {}", header.at(column.index))).collect();
        let problem = wanted.map_or("it is not clear which column to fill in".into(), |wanted| {
            format!("`{wanted}` is not one column")
        });
        Err(self.table.error(header, format!("{problem}. Give --column one of these:{}", known.concat())))
    }

    fn as_column(&self, index: usize) -> Option<Column> {
        let (header, rows) = (&self.table.header, &self.table.rows);
        let cell = header.at(index);
        let (title, points) = match self.lms {
            Lms::Canvas => {
                (cell.strip_suffix(')')?.rsplit_once(" (")?.0, self.points_row.as_ref()?.at(index))
            }
            Lms::Blackboard => {
                let (title, about) = cell.rsplit_once("] |")?.0.rsplit_once(" [")?;
                let (points, shown_as) = about.split_once(':')?.1.trim().split_once(' ')?;
                // A calculated column says "up to 100".
                number(points)?;
                match plain(shown_as).as_str() {
                    "percentage" => (title, "100"),
                    "letter" | "text" | "completeincomplete" => return None,
                    _ => (title, points),
                }
            }
            // The maximum is the same in every row, and follows the grade unless a title says otherwise.
            _ if header.column(&["Grade"]).is_some_and(|grade| grade != index) => return None,
            _ => {
                let maximum =
                    header.column(&["Maximum Grade"]).filter(|_| plain(cell) == "grade").unwrap_or(index + 1);
                let points = rows.first()?.at(maximum);
                let fits = |row: &Row| {
                    row.at(maximum) == points && (row.at(index).is_empty() || number(row.at(index)).is_some())
                };
                (cell, Some(points).filter(|_| rows.iter().all(fits))?)
            }
        };
        (number(points)? > 0.0).then(|| Column { index, title: title.into(), points: points.into() })
    }
}
