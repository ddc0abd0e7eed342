//! A gradebook export: whose it is, and who is in it. Where its titles are in another language,
//! its columns are known by their places.

use std::{collections::HashSet, path::Path};

use anyhow::{Result, bail};

use super::table::{Row, Table, number, plain};
use crate::intake::Lms;

const END_OF_LINE: &str = "End-of-Line Indicator";
/// Canvas may have a row about posting above its row of points.
const ROWS_ABOVE_STUDENTS: usize = 2;

pub struct Export {
    pub(super) table: Table,
    pub(super) lms: Lms,
    /// The column of the id that the LMS matches on.
    pub(super) id: usize,
    /// Canvas's row of points, which is not among the table's rows.
    pub(super) points_row: Option<Row>,
    extension: String,
}

/// The number in `Participant 4711`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && word.contains(char::is_alphabetic))
}

/// The title and the id in Canvas's `Project 2 (5678)`.
pub(super) fn canvas_assignment(cell: &str) -> Option<(&str, &str)> {
    cell.strip_suffix(')')?
        .rsplit_once('(')
        .filter(|(_, id)| id.parse::<u64>().is_ok())
        .map(|(title, id)| (title.trim(), id))
}

/// `rows` start at the header.
fn canvas_points(rows: &[Row], id: usize) -> Option<&Row> {
    let is_points = |row: &&Row| {
        let has_number = |at: usize| canvas_assignment(rows[0].at(at)).and(number(row.at(at))).is_some();
        row.at(id).is_empty() && !row.at(0).is_empty() && (0..row.cells.len()).any(has_number)
    };
    let named = rows.iter().find(|row| row.column(&["Points Possible"]).is_some());
    named.or_else(|| rows[1..].iter().take(ROWS_ABOVE_STUDENTS).find(is_points))
}

fn recognise(rows: &[Row]) -> Option<(Lms, usize)> {
    let (header, body) = rows.split_first()?;
    let column = |title| header.column(&[title]);
    let all = |test: &dyn Fn(&Row) -> bool| !body.is_empty() && !test(header) && body.iter().all(test);
    let last = header.cells.iter().rposition(|cell| !cell.trim().is_empty())?;
    let canvas_id = column("ID").unwrap_or(1);
    if column("Student").or(column("LastName")).is_some() && column("Section").is_some() {
        Some((Lms::Canvas, column("ID")?))
    } else if header.cells.iter().any(|cell| cell.contains("] |")) {
        Some((Lms::Blackboard, column("Username").unwrap_or(2)))
    } else if column(END_OF_LINE).is_some() || last > 1 && all(&|row| row.at(last) == "#") {
        Some((Lms::Brightspace, header.column(&["OrgDefinedId", "Username"]).unwrap_or(0)))
    } else if header.cells.iter().any(|cell| canvas_assignment(cell.trim()).is_some())
        && last > 2
        && canvas_points(rows, canvas_id).is_some()
    {
        Some((Lms::Canvas, canvas_id))
    } else {
        let in_any_language = last >= 4 && all(&|row| participant(row.at(0)).is_some());
        Some((Lms::Moodle, column("Identifier").or(in_any_language.then_some(0))?))
    }
}

impl Export {
    pub fn read(path: &Path) -> Result<Self> {
        let expected = "be a Canvas gradebook export, a Moodle grading worksheet, a Blackboard Grade Center download or a Brightspace grades export, with its column titles as they came";
        let mut table = Table::read(path, expected, |rows| recognise(rows).is_some())?;
        let rows = [std::slice::from_ref(&table.header), &table.rows].concat();
        let Some((lms, id)) = recognise(&rows) else { bail!("{} should {expected}", path.display()) };
        let points_row = canvas_points(&rows, id).filter(|_| lms == Lms::Canvas).cloned();
        // A row of totals or a note is nobody.
        let is_person = |row: &Row| match lms {
            Lms::Moodle => row.at(id).ends_with(|c: char| c.is_ascii_digit()),
            Lms::Brightspace => row.cells.iter().any(|cell| cell.trim().starts_with('#')),
            _ => true,
        };
        let has_people = table.rows.iter().any(is_person);
        table.rows.retain(|row| !row.at(id).is_empty() && (is_person(row) || !has_people));
        let extension = path
            .extension()
            .and_then(|extension| extension.to_str())
            .filter(|text| plain(text).len() == text.len());
        Ok(Self { table, lms, id, points_row, extension: extension.unwrap_or("csv").to_lowercase() })
    }

    pub fn file_name(&self) -> String {
        format!("gradebook.{}", self.extension)
    }

    /// Everybody's id, if they are this LMS's.
    pub fn ids_in(&self, lms: Option<Lms>) -> HashSet<&str> {
        self.table.rows.iter().filter(|_| lms == Some(self.lms)).map(|row| self.id_of(row)).collect()
    }

    pub(super) fn id_of<'a>(&self, row: &'a Row) -> &'a str {
        let cell = row.at(self.id);
        let id =
            participant(cell).filter(|_| self.lms == Lms::Moodle).unwrap_or(cell.trim_start_matches('#'));
        id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id)
    }

    /// Another LMS's ids would match the wrong students.
    pub fn check_is_for(&self, download: Option<Lms>) -> Result<()> {
        let other = download.filter(|lms| ![self.lms, Lms::Gradescope].contains(lms));
        other.map_or(Ok(()), |other| {
            bail!("the submissions are from {other:?}, but the gradebook is from {:?}", self.lms)
        })
    }

    /// Brightspace's one or two columns of ids.
    pub(super) fn keys(&self) -> Vec<usize> {
        let Table { header, rows, .. } = &self.table;
        let is_key = |at: &usize| {
            ["orgdefinedid", "username"].contains(&&*plain(header.at(*at)))
                || *at < 2 && rows.iter().all(|row| row.at(*at).starts_with('#'))
        };
        (0..header.cells.len()).filter(|at| *at == self.id || is_key(at)).collect()
    }

    /// The columns that make up a person's name.
    pub(super) fn name_columns(&self) -> Vec<usize> {
        let header = &self.table.header;
        let titles = ["Student", "Full name", "First Name", "Last Name"];
        let named: Vec<_> = titles.iter().filter_map(|title| header.column(&[title])).collect();
        match self.lms {
            _ if !named.is_empty() => named,
            Lms::Canvas => vec![0],
            Lms::Moodle if header.column(&["Identifier"]).is_none() => vec![1],
            Lms::Blackboard if self.id == 2 => vec![1, 0],
            Lms::Brightspace => {
                (self.keys().len()..).take(2).take_while(|at| !header.at(*at).contains('<')).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn name_of(&self, row: &Row, columns: &[usize]) -> String {
        let names: Vec<_> = columns.iter().map(|at| row.at(*at)).collect();
        if names.is_empty() { row.at(self.id).into() } else { names.join(" ") }
    }
}
