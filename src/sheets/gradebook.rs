//! Fills an export in. A row is written only if it gets a mark, so that an upload blanks nothing.

use std::collections::HashMap;

use anyhow::Result;

use super::{
    export::{Column, Export},
    table::{Row, id, number, plain},
};
use crate::{
    intake::{Lms, moodle_feedback},
    results::{Results, Student},
};

/// Where an id that is not the LMS's own may be found.
const OTHER_IDS: &[&str] =
    &["SIS User ID", "SIS Login ID", "Student ID", "ID number", "Email address", "Email"];

pub struct Filled {
    pub bytes: Vec<u8>,
    pub summary: String,
    /// Everybody who has no mark in it, and why.
    pub left_out: Vec<String>,
    /// For Moodle: each entry of feedback.zip, and the student whose report it is.
    pub feedback: Option<Vec<(String, usize)>>,
}

impl Export {
    pub fn fill(&self, column: &Column, results: &Results) -> Result<Filled> {
        let (table, kept) = (&self.table, self.kept_columns(column));
        let quoting =
            if self.lms == Lms::Blackboard { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut csv =
            csv::WriterBuilder::new().delimiter(table.separator).quote_style(quoting).from_writer(Vec::new());
        let mut write =
            |row: &Row| csv.write_record(kept.iter().map(|at| row.cells.get(*at).map_or("", |cell| cell)));
        [&table.header].into_iter().chain(&self.points_row).try_for_each(&mut write)?;

        let (claims, mut left_out) = self.claims(results);
        let (points, decimal_mark) = (number(&column.points).unwrap_or_default(), self.decimal_mark(column));
        let (mut filled, mut replaced, mut feedback) = (0, 0, Vec::new());
        for (row, claims) in table.rows.iter().zip(claims) {
            let (old, name) = (row.at(column.index), self.name_of(row));
            let is_locked =
                table.header.column(&["Grade can be changed"]).is_some_and(|at| plain(row.at(at)) == "no");
            if let [only] = claims[..] {
                feedback.push((moodle_feedback(&name, self.id_of(row)), only));
            }
            let why = match claims[..].iter().map(|at| &results.students[*at]).collect::<Vec<_>>()[..] {
                [] => "has no submission".into(),
                [_, _, ..] => "has more than one submission".into(),
                _ if ["ex", "na", "exempt"].contains(&&*plain(old)) => format!("is {old} in the gradebook"),
                _ if is_locked => "has a locked grade".into(),
                [student @ Student { total: None, .. }] => {
                    format!("has no mark yet ({})", student.status.name())
                }
                [student @ Student { total: Some(total), .. }] => {
                    let scaled =
                        (f64::from(*total) * points * 100.0 / f64::from(results.run.max)).round() / 100.0;
                    replaced += usize::from(number(old).is_some_and(|old| old != scaled));
                    filled += 1;
                    let mut row = row.clone();
                    row.cells.resize(table.header.cells.len(), String::new());
                    row.cells[column.index] = scaled.to_string().replace('.', decimal_mark);
                    row.cells[self.id] = row.at(self.id).trim_end_matches(".0").into();
                    self.add_comment(&mut row, column, student, results);
                    write(&row)?;
                    continue;
                }
            };
            left_out.push(format!("{name} ({}) {why}", self.id_of(row)));
        }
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
            feedback: (self.lms == Lms::Moodle).then_some(feedback),
        })
    }

    /// For each row, the students that belong to it. Then those who belong to none.
    fn claims(&self, results: &Results) -> (Vec<Vec<usize>>, Vec<String>) {
        let (header, rows) = (&self.table.header, &self.table.rows);
        let is_own_download = results.lms == Some(self.lms);
        // Canvas's and Moodle's own numbers could be anybody's student number.
        let has_own_ids = results.lms != Some(Lms::Gradescope) || self.lms == Lms::Blackboard;
        let others: Vec<_> = OTHER_IDS
            .iter()
            .filter_map(|title| header.column(&[title]))
            .filter(|_| !is_own_download)
            .collect();
        let team = header.column(&["Group"]).filter(|_| is_own_download);
        let (mut by_id, mut by_team) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, row) in rows.iter().enumerate() {
            let ids = others.iter().map(|at| row.at(*at)).chain(has_own_ids.then(|| self.id_of(row)));
            ids.filter(|text| !text.is_empty())
                .for_each(|text| by_id.entry(id(text)).or_default().push(index));
            if let Some(team) = team {
                by_team.entry(plain(row.at(team))).or_default().push(index);
            }
        }
        let (mut claims, mut strangers) = (vec![Vec::new(); rows.len()], Vec::new());
        for (index, student) in results.students.iter().enumerate() {
            let name = plain(student.sender.name.as_deref().unwrap_or_default());
            let ids = [Some(&student.student), student.sender.email.as_ref()].into_iter().flatten();
            let mut own: Vec<_> = ids.filter_map(|text| by_id.get(&id(text))).flatten().copied().collect();
            // A Moodle team's number looks like a participant's, and so does one from another assignment.
            own.retain(|row| {
                self.lms != Lms::Moodle || !is_own_download || self.has_name(&rows[*row], &name)
            });
            own.sort_unstable();
            own.dedup();
            let members = by_team.get(&name).filter(|_| own.is_empty() && !name.is_empty());
            match (members, own.len()) {
                (Some(members), _) => members.iter().for_each(|row| claims[*row].push(index)),
                (None, 1) => claims[own[0]].push(index),
                (None, 0) => strangers.push(format!("the submission of {} matches nobody", student.label())),
                _ => strangers.push(format!("the submission of {} matches several rows", student.label())),
            }
        }
        (claims, strangers)
    }

    fn has_name(&self, row: &Row, name: &str) -> bool {
        let team = self.table.header.column(&["Group"]);
        let cells = (0..row.cells.len()).filter(|at| Some(*at) != team).map(|at| plain(row.at(at)));
        // Under blind marking, everybody is called what the identifier starts with.
        plain(row.at(self.id)).starts_with(name)
            || cells.filter(|cell| cell.chars().count() > 1).any(|cell| name.ends_with(&cell))
    }

    fn name_of(&self, row: &Row) -> String {
        let titles = ["Student", "Full name", "First Name", "Last Name"];
        let names: Vec<_> = titles
            .iter()
            .filter_map(|title| self.table.header.column(&[title]))
            .map(|at| row.at(at))
            .collect();
        if names.is_empty() { row.at(self.id).into() } else { names.join(" ") }
    }

    fn decimal_mark(&self, column: &Column) -> &'static str {
        let shown = [column.points.as_str()]
            .into_iter()
            .chain(self.table.rows.iter().map(|row| row.at(column.index)));
        match shown.filter(|cell| number(cell).is_some()).find_map(|cell| cell.rmatches(['.', ',']).next()) {
            Some(",") => ",",
            None if self.table.separator == b';' => ",",
            _ => ".",
        }
    }

    /// Blackboard takes no files back, but it has a column for a comment. The instructor's own stays.
    fn add_comment(&self, row: &mut Row, column: &Column, student: &Student, results: &Results) {
        let header = &self.table.header;
        let is_free = |text: &str| text.is_empty() || text.trim_start_matches("<p>").starts_with("Marks: ");
        let mut own = self.kept_columns(column).into_iter();
        let Some(at) = own.find(|at| plain(header.at(*at)) == "feedbacktolearner" && is_free(row.at(*at)))
        else {
            return;
        };
        let tasks = results.run.tasks.iter().enumerate();
        let tasks: Vec<_> = tasks
            .filter_map(|(index, task)| {
                Some(format!("{} {}/{}", task.title, student.marks_for(index)?, task.marks))
            })
            .collect();
        let reasons: String =
            student.adjustments.iter().map(|change| format!(" Adjusted: {}.", change.reason)).collect();
        row.cells[at] = format!("Marks: {}.{reasons}", tasks.join(", ")).replace('<', "&lt;");
        if plain(header.at(at + 1)) == "feedbackformat" {
            row.cells[at + 1] = "SMART_TEXT".into();
        }
    }
}
