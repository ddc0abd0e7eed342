//! Fills an export in. A row is written only if it gets a mark, so that an upload blanks nothing.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::{
    Column, Export,
    matching::Match,
    table::{Row, Table, plain},
};
use crate::{
    intake::{Lms, Sender},
    results::{Results, Student},
};

/// Moodle's answer to "Grade can be changed", for a locked grade.
const NO: &[&str] = &[
    "no",
    "nein",
    "non",
    "não",
    "nee",
    "nej",
    "nei",
    "ei",
    "nie",
    "ne",
    "nem",
    "hayır",
    "нет",
    "いいえ",
    "否",
    "아니오",
];
/// Blackboard's notes, their format, the feedback and its format.
const COMMENT_COLUMNS: usize = 4;

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    /// Everybody who has no mark in it, and why.
    pub left_out: Vec<String>,
    /// For each student, why Moodle might give their report to somebody else.
    pub strays: Vec<Option<String>>,
}

/// What a gradebook says of a student.
pub struct Listed {
    pub name: Option<String>,
    /// When they handed their work in, as it is written.
    pub submitted: Option<String>,
}

impl Export {
    /// By student, for those whose rows are certain.
    pub fn listed(&self, class: &[(&str, &Sender)], download: Option<Lms>) -> HashMap<String, Listed> {
        let (Table { header, rows, .. }, names) = (&self.table, self.name_columns());
        // In any language, Moodle has it third after the grade.
        let by_place =
            || (2..header.cells.len()).find(|at| self.as_column(*at).is_some()).map(|grade| grade + 3);
        let in_other_words = || {
            by_place().filter(|at| {
                header.column(&["Identifier"]).is_none()
                    && header.at(*at).ends_with(')')
                    && header.at(at + 1).ends_with(')')
            })
        };
        let times = header
            .column(&["Last modified (submission)"])
            .or_else(in_other_words)
            .filter(|_| download == Some(Lms::Moodle));
        let time = |row: &usize| {
            Some(rows[*row].at(times?).to_owned()).filter(|time| time.contains(|c: char| c.is_ascii_digit()))
        };
        let matches =
            self.matcher(download).all(&class.iter().map(|(_, sender)| (*sender).clone()).collect_vec());
        let listed = |found| match found {
            Match::Person(row) => Some(Listed {
                name: (!names.is_empty()).then(|| self.name_of(&rows[row], &names)),
                submitted: time(&row),
            }),
            Match::Team(members) => {
                Some(Listed { name: None, submitted: members.iter().filter_map(time).all_equal_value().ok() })
            }
            Match::Unsure(_) => None,
        };
        class
            .iter()
            .zip(matches)
            .filter_map(|((id, _), found)| Some(((*id).into(), listed(found)?)))
            .collect()
    }

    pub fn fill(&self, column: &Column, results: &Results) -> Result<Filled> {
        let (table, kept) = (&self.table, self.kept_columns(column));
        let quoting =
            if self.lms == Lms::Blackboard { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut csv =
            csv::WriterBuilder::new().delimiter(table.separator).quote_style(quoting).from_writer(Vec::new());
        let mut write =
            |row: &Row| csv.write_record(kept.iter().map(|at| row.cells.get(*at).map_or("", |cell| cell)));
        [&table.header].into_iter().chain(&self.points_row).try_for_each(&mut write)?;

        let senders = results.students.iter().map(Student::sender_with_id).collect_vec();
        let mut matcher = self.matcher(results.lms);
        let (matches, mut claims, mut left_out) =
            (matcher.all(&senders), vec![Vec::new(); table.rows.len()], Vec::new());
        for (student, found) in results.students.iter().zip(&matches) {
            match found {
                Match::Person(row) => claims[*row].push(student),
                Match::Team(rows) => rows.iter().for_each(|row| claims[*row].push(student)),
                Match::Unsure(rows) if rows.is_empty() => {
                    left_out.push(format!("the submission of {} matches nobody", student.label()));
                }
                Match::Unsure(rows) => {
                    let names = rows.iter().take(5).map(|row| matcher.label(*row)).join(" or ");
                    left_out.push(format!(
                        "the submission of {} matches nobody for certain, and may be {names}",
                        student.label()
                    ));
                }
            }
        }
        let is_whole_class =
            !matches.iter().any(|found| matches!(found, Match::Unsure(rows) if rows.is_empty()));
        let (points, decimal_mark) = (column.points, self.decimal_mark(column));
        let lock = table.header.column(&["Grade can be changed"]).unwrap_or(column.index + 2);
        let (mut filled, mut replaced, mut waiting) = (0, 0, 0);
        for (index, (row, claims)) in table.rows.iter().zip(claims).enumerate() {
            let old = row.at(column.index);
            let is_locked = self.lms == Lms::Moodle && NO.contains(&&*plain(row.at(lock)));
            let why = match claims[..] {
                [] => "has no submission".into(),
                [_, _, ..] => format!(
                    "has more than one submission: {}",
                    claims.iter().map(|each| each.label()).format(" and ")
                ),
                _ if ["ex", "na", "exempt"].contains(&&*plain(old)) => format!("is {old} in the gradebook"),
                _ if is_locked => "has a locked grade".into(),
                [student] if student.total.is_none() && student.awaits_hand_marks() => {
                    waiting += 1;
                    continue;
                }
                [student @ Student { total: None, .. }] => {
                    format!("has no mark yet ({})", student.why_blank())
                }
                [student @ Student { total: Some(total), .. }] => {
                    let scaled =
                        (f64::from(*total) * points * 100.0 / f64::from(results.run.max)).round() / 100.0;
                    replaced += usize::from(self.number(old).is_some_and(|old| old != scaled));
                    filled += 1;
                    let mut row = row.clone();
                    row.cells.resize(table.header.cells.len(), String::new());
                    row.cells[column.index] = scaled.to_string().replace('.', decimal_mark);
                    if self.lms == Lms::Canvas {
                        row.cells[self.id] = self.id_of(&row).into();
                    }
                    self.add_comment(&mut row, column, student, results);
                    write(&row)?;
                    continue;
                }
            };
            left_out.push(format!("{} {why}", matcher.label(index)));
        }
        left_out.extend((waiting > 0).then(|| format!("{waiting} still to be marked by hand")));
        let replaced = if replaced > 0 {
            format!(" It replaces a different mark for {replaced} of them.")
        } else {
            String::new()
        };
        Ok(Filled {
            bytes: table.saved.write(&String::from_utf8(csv.into_inner()?)?),
            summary: format!(
                "{} fills in `{}`, out of {points}, for {filled} of {} students.{replaced}",
                self.file_name(),
                column.title,
                table.rows.len()
            ),
            left_out,
            strays: senders
                .iter()
                .zip(&matches)
                .map(|(each, found)| matcher.could_stray(each, found, is_whole_class))
                .collect(),
        })
    }

    fn decimal_mark(&self, column: &Column) -> &'static str {
        let shown = [column.shown_points.as_str()]
            .into_iter()
            .chain(self.table.rows.iter().map(|row| row.at(column.index)));
        match shown
            .filter(|cell| self.number(cell).is_some())
            .find_map(|cell| cell.rmatches(['.', ',']).next())
        {
            Some(",") => ",",
            None if self.table.separator == b';' => ",",
            _ => ".",
        }
    }

    /// Blackboard takes no files back, but it has a column for a comment. The instructor's own stays.
    fn add_comment(&self, row: &mut Row, column: &Column, student: &Student, results: &Results) {
        let header = &self.table.header;
        let reasons: String = student.reasons().map(|reason| format!(" Adjusted: {reason}.")).collect();
        let is_free = |text: &str| text.is_empty() || is_our_comment(text, student, results);
        let own = self.kept_columns(column).into_iter().filter(|at| *at > column.index).collect_vec();
        let named = own.iter().copied().find(|at| plain(header.at(*at)) == "feedbacktolearner");
        let placed = (self.lms == Lms::Blackboard && own.len() == COMMENT_COLUMNS).then(|| own[2]);
        let Some(at) = named.or(placed).filter(|at| is_free(row.at(*at))) else { return };
        let tasks = results.run.tasks.iter().enumerate();
        let tasks: Vec<_> = tasks
            .filter_map(|(index, task)| {
                Some(format!("{} {}/{}", task.title, student.marks_for(index)?, task.marks))
            })
            .collect();
        row.cells[at] = format!("Marks: {}.{reasons}", tasks.join(", ")).replace('<', "&lt;");
        if plain(header.at(at + 1)) == "feedbackformat" || placed == Some(at) {
            row.cells[at + 1] = "SMART_TEXT".into();
        }
    }
}

/// Whether an earlier run wrote all of it.
fn is_our_comment(text: &str, student: &Student, results: &Results) -> bool {
    let text = text.trim_start_matches("<p>").trim_end_matches("</p>").replace("&lt;", "<");
    let text =
        student.reasons().fold(text, |text, reason| text.replace(&format!(" Adjusted: {reason}."), ""));
    let Some(marks) = text.strip_prefix("Marks: ") else { return false };
    let titles = results
        .run
        .tasks
        .iter()
        .map(|task| &task.title)
        .sorted_by_key(|title| std::cmp::Reverse(title.len()));
    let rest = titles.fold(marks.to_owned(), |rest, title| rest.replace(title, ""));
    rest != marks && !rest.contains(char::is_alphabetic)
}
