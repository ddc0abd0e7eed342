//! Which column of a gradebook takes the marks. A near miss is another assignment's, so only an exact name will do.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{
    export::{Export, canvas_assignment},
    table::{Row, decimal, number, plain},
};
use crate::intake::Lms;

/// Canvas's columns that say who a row is.
#[rustfmt::skip]
const IDENTITY: &[&str] = &[
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section",
];
/// How Blackboard's words for a score and for a percentage start, in the languages that are known.
const SCORE: &[&str] = &["score", "pun", "pont", "poäng", "poeng", "not", "分", "得", "スコア", "점수"];
const PERCENTAGE: &[&str] = &["perc", "pourc", "porc", "proz", "proc", "pros", "百分", "パーセン", "백분"];
const POINTS_GRADE: &str = "points grade";

/// A column that can take marks.
pub struct Column {
    pub(super) index: usize,
    /// All of its cell in the header, which tells it from every other.
    pub heading: String,
    pub title: String,
    id: Option<String>,
    pub(super) points: f64,
    /// As they are written, which shows the decimal mark.
    pub(super) shown_points: String,
}

/// Forgives letter case and the amount of space, and nothing else.
fn folded(text: &str) -> String {
    text.split_whitespace().join(" ").to_lowercase()
}

impl Export {
    /// The one that is `wanted`. Otherwise the `last` that was filled, the one with the assignment's
    /// `title`, or the only one if it is not marked already.
    pub fn column(&self, wanted: Option<&str>, last: Option<&str>, title: &str) -> Result<Column> {
        let (header, rows) = (&self.table.header, &self.table.rows);
        let mut columns: Vec<_> = (0..header.cells.len()).filter_map(|index| self.as_column(index)).collect();
        let lacks = match self.lms {
            Lms::Canvas => "an assignment with a number in the `Points Possible` row",
            Lms::Moodle => "a grade with a maximum in points",
            Lms::Brightspace => "a numeric grade item, exported as Points grade",
            _ => "a column that is graded as a score or a percentage",
        };
        ensure!(
            !columns.is_empty(),
            self.table.error(header, format!("there is no column to fill in: it needs {lacks}"))
        );
        let called = |name: &str| {
            let is_called = |column: &&Column| {
                [&column.heading, &column.title]
                    .into_iter()
                    .chain(&column.id)
                    .any(|own| folded(own) == folded(name))
            };
            columns.iter().positions(|column| is_called(&column)).collect_vec()
        };
        // A worksheet is of one assignment, and names none.
        let is_free = |column: &Column| {
            let marked = rows.iter().filter(|row| self.number(row.at(column.index)).is_some());
            self.lms == Lms::Moodle || marked.count() * 2 <= rows.len()
        };
        let only = if columns.len() == 1 && is_free(&columns[0]) { vec![0] } else { Vec::new() };
        let tries = match wanted {
            Some(name) if self.lms == Lms::Moodle => vec![called(name), only],
            Some(name) => vec![called(name)],
            None => vec![last.map(called).unwrap_or_default(), called(title), only],
        };
        if let Some(found) = tries.iter().find(|found| found.len() == 1) {
            return Ok(columns.swap_remove(found[0]));
        }
        let known: String = columns.iter().map(|column| format!("\n  {}", column.heading)).collect();
        let problem = match wanted {
            Some(wanted) => format!("`{wanted}` is not one column"),
            None if columns.len() == 1 => {
                "the only column has marks already, and may be another assignment's".into()
            }
            None => "it is not clear which column to fill in".into(),
        };
        Err(self.table.error(header, format!("{problem}. Give --column one of these:{known}")))
    }

    /// Moodle writes as many decimals as the grade has, and no mark for thousands.
    pub(super) fn number(&self, cell: &str) -> Option<f64> {
        if matches!(self.lms, Lms::Moodle | Lms::Brightspace) { decimal(cell) } else { number(cell) }
    }

    pub(super) fn as_column(&self, index: usize) -> Option<Column> {
        let (header, rows) = (&self.table.header, &self.table.rows);
        let cell = header.at(index);
        let (title, id, points) = match self.lms {
            Lms::Canvas => {
                let (title, id) = canvas_assignment(cell)?;
                (title, Some(id), self.points_row.as_ref()?.at(index))
            }
            // Such as `Project 1 [Total Pts: 100 Score] |409581`.
            Lms::Blackboard => {
                let (rest, id) = cell.rsplit_once("] |")?;
                let (title, about) = rest.rsplit_once(" [")?;
                let (points, shown_as) = about.split_once([':', '：'])?.1.trim().split_once(' ')?;
                // A calculated column says "up to 100".
                number(points)?;
                let is = |words: &[&str]| words.iter().any(|word| plain(shown_as).starts_with(word));
                (title, Some(id), if is(PERCENTAGE) { "100" } else { is(SCORE).then_some(points)? })
            }
            // Such as `Project 1 Points Grade <Numeric MaxPoints:20 Weight:10>`.
            Lms::Brightspace => {
                let (title, about) = cell.strip_suffix('>')?.rsplit_once(" <")?;
                let points = about.split_once(':')?.1.split_whitespace().next()?;
                let start = title.len().saturating_sub(POINTS_GRADE.len());
                let own = title.split_at_checked(start).filter(|(_, end)| folded(end) == POINTS_GRADE);
                let is_other_kind =
                    ["weighted grade", "symbol", "text grade"].iter().any(|end| folded(title).ends_with(end));
                (own.map_or((!is_other_kind).then_some(title), |(own, _)| Some(own.trim()))?, None, points)
            }
            // The maximum is the same in every row, and follows the grade unless a title says otherwise.
            _ if header.column(&["Grade"]).is_some_and(|grade| grade != index) => return None,
            _ => {
                let named = header.column(&["Maximum Grade"]).filter(|_| plain(cell) == "grade");
                let maximum = named.unwrap_or(index + 1);
                let points = rows.iter().map(|row| row.at(maximum)).find(|cell| decimal(cell).is_some())?;
                let fits = |row: &Row| match named {
                    Some(_) => decimal(row.at(maximum)).is_none_or(|own| Some(own) == decimal(points)),
                    None => {
                        decimal(row.at(maximum)) == decimal(points)
                            && (row.at(index).is_empty() || decimal(row.at(index)).is_some())
                    }
                };
                (cell, None, rows.iter().all(fits).then_some(points)?)
            }
        };
        Some(Column {
            index,
            heading: cell.into(),
            title: title.into(),
            id: id.map(String::from),
            points: self.number(points).filter(|points| *points > 0.0)?,
            shown_points: points.into(),
        })
    }

    /// What the upload keeps. Other assignments are left out, so that it cannot undo newer marks.
    pub(super) fn kept_columns(&self, column: &Column) -> Vec<usize> {
        let (header, keys) = (&self.table.header, self.keys());
        let is_score = |index: &usize| header.at(*index).contains("] |");
        let keeps = |index: &usize| match self.lms {
            Lms::Canvas if header.column(&["Section"]).is_none() => {
                (0..=*index).all(|at| canvas_assignment(header.at(at)).is_none())
            }
            Lms::Canvas => IDENTITY.iter().any(|title| plain(title) == plain(header.at(*index))),
            // A score's notes and feedback follow it.
            Lms::Blackboard => (0..=*index).rfind(is_score).is_none_or(|score| score == column.index),
            Lms::Brightspace => {
                keys.contains(index) || self.table.rows.iter().all(|row| row.at(*index) == "#")
            }
            _ => true,
        };
        (0..header.cells.len()).filter(|index| *index == column.index || keeps(index)).collect()
    }
}
