//! Whom the instructor means by an id, in an adjustment or after `--student`.

use std::collections::HashMap;

use itertools::Itertools;

use super::table::{id, is_exponent};

/// By loosely spelt id: each student's own id, and the one that they are found under.
pub struct Students<'a>(HashMap<String, Vec<(&'a str, &'a str)>>);

impl<'a> Students<'a> {
    /// Each student's id, and the one that the download gave them.
    pub fn new(all: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let spellings = all.flat_map(|(own, given)| [(own, own), (own, given.unwrap_or(own))]).unique();
        Self(spellings.into_group_map_by(|(_, spelling)| id(spelling)))
    }

    /// An exact spelling comes before one that a spreadsheet could have made of it.
    pub fn find(&self, wanted: &str) -> Result<&'a str, String> {
        let alike = self.0.get(&id(wanted)).map_or(&[][..], Vec::as_slice);
        let has_exact = alike.iter().any(|(_, spelling)| *spelling == wanted);
        let fitting = alike.iter().filter(|(_, spelling)| !has_exact || *spelling == wanted);
        match fitting.map(|(own, _)| *own).unique().collect_vec()[..] {
            [only] => Ok(only),
            [] if is_exponent(wanted) => Err(format!(
                "a spreadsheet has rounded an id to `{wanted}`. Format the column as text, and type it again."
            )),
            [] => Err(format!("there is no student `{wanted}`. Use the ids in grades.csv.")),
            ref several => {
                Err(format!("`{wanted}` could be {}. Write the one that you mean.", several.join(" or ")))
            }
        }
    }
}
