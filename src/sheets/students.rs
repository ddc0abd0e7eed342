//! Whom the instructor means by an id, in an adjustment or after `--student`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{
    Export,
    matching::Match,
    table::{id, is_exponent},
};
use crate::intake::{Lms, Sender};

pub struct Students {
    people: Vec<Person>,
    /// Places in `people`, by loosely spelt id.
    index: HashMap<String, Vec<usize>>,
}

struct Person {
    /// Every id that they have. They go by the first.
    ids: Vec<String>,
    standing: Standing,
}

#[derive(PartialEq)]
enum Standing {
    Uploaded,
    /// Only in the gradebook. Work that came by email can be given a mark too.
    Absent,
    InTeam(String),
}

impl Students {
    /// `class` has each student's id, and what the download says of them.
    pub fn new(class: &[(&str, &Sender)], lms: Option<Lms>, export: Option<&Export>) -> Self {
        let person = |(own, sender): &(&str, &Sender)| Person {
            ids: [(*own).to_owned()].into_iter().chain(sender.id.clone()).collect(),
            standing: Standing::Uploaded,
        };
        let mut people = class.iter().map(person).collect_vec();
        if let Some(export) = export {
            add_gradebook(&mut people, class, lms, export);
        }
        let places =
            people.iter().enumerate().flat_map(|(at, each)| each.ids.iter().map(move |own| (id(own), at)));
        Self { index: places.unique().into_group_map(), people }
    }

    /// An exact spelling comes before one that a spreadsheet could have made of it.
    fn called(&self, wanted: &str) -> Vec<&Person> {
        let alike = self.index.get(&id(wanted)).into_iter().flatten().map(|at| &self.people[*at]);
        let exact = alike.clone().filter(|each| each.ids.iter().any(|own| own == wanted)).collect_vec();
        if exact.is_empty() { alike.collect() } else { exact }
    }

    pub fn find(&self, wanted: &str) -> Result<&str, String> {
        match self.called(wanted)[..] {
            [Person { standing: Standing::InTeam(team), .. }] => Err(format!(
                "{wanted} is in {team}, which is marked and adjusted as one. Write the team's name."
            )),
            [only] => Ok(&only.ids[0]),
            [] if is_exponent(wanted) => Err(format!(
                "a spreadsheet has rounded an id to `{wanted}`. Format the column as text, and type it again."
            )),
            [] => Err(format!("there is no student `{wanted}`. Use the ids in grades.csv.")),
            ref several => {
                let own = several.iter().map(|each| {
                    each.ids.iter().find(|own| self.called(own).len() == 1).unwrap_or(&each.ids[0])
                });
                Err(format!("`{wanted}` could be {}. Write the one that you mean.", own.format(" or ")))
            }
        }
    }

    pub fn is_absent(&self, student: &str) -> bool {
        matches!(self.called(student)[..], [Person { standing: Standing::Absent, .. }])
    }
}

/// Gives each student the ids in their row, and adds everybody else who has one.
fn add_gradebook(people: &mut Vec<Person>, class: &[(&str, &Sender)], lms: Option<Lms>, export: &Export) {
    let (mut matcher, mut teams, mut claimed) = (export.matcher(lms), HashMap::new(), HashSet::new());
    let matches = matcher.all(&class.iter().map(|(_, sender)| (*sender).clone()).collect_vec());
    // A team's name and number may be a participant's number too. Any other id is its uploader's alone.
    let (mut of_teams, mut of_people) = (HashSet::new(), HashSet::new());
    for (person, found) in people.iter_mut().zip(matches) {
        let taken = if matches!(found, Match::Team(_)) { &mut of_teams } else { &mut of_people };
        taken.extend(person.ids.iter().map(|own| id(own)));
        match found {
            Match::Person(row) => {
                person.ids.extend(matcher.ids_of(row));
                claimed.insert(row);
            }
            Match::Team(rows) => {
                teams.extend(rows.into_iter().map(|row| (row, person.ids[0].clone())));
                person.ids.push(format!("team {}", person.ids[0]));
            }
            Match::Unsure(_) => {}
        }
    }
    for row in (0..export.table.rows.len()).filter(|row| !claimed.contains(row)) {
        let free = matcher.ids_of(row).filter(|own| !of_people.contains(&id(own)));
        let ids = free.sorted_by_key(|own| of_teams.contains(&id(own))).collect_vec();
        let standing = teams.remove(&row).map_or(Standing::Absent, Standing::InTeam);
        people.extend((!ids.is_empty()).then_some(Person { ids, standing }));
    }
}
