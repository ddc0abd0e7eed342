//! Which rows of a gradebook are a student's. Where that is not certain, none is.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    export::Export,
    table::{id, plain},
};
use crate::intake::{Lms, Sender, moodle_spelling};

/// Where an id that is not the LMS's own may be found.
const OTHER_IDS: &[&str] =
    &["SIS User ID", "SIS Login ID", "Student ID", "ID number", "Email address", "Email"];
#[rustfmt::skip]
const GROUP: &[&str] = &[
    "Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupa", "Grupp", "Grup", "Ryhmä", "Skupina", "Csoport",
    "Группа", "グループ", "小组", "群組", "그룹",
];

/// Before a Moodle participant's number, it tells that from a team's.
const PARTICIPANT: &str = "Participant ";

pub(super) enum Match {
    Person(usize),
    Team(Vec<usize>),
    /// With the rows that it could be.
    Unsure(Vec<usize>),
}

/// Rows, by something that they hold.
type Index = HashMap<String, Vec<usize>>;

fn rows_with<'a>(index: &'a Index, key: &str) -> &'a [usize] {
    index.get(key).map_or(&[], Vec::as_slice)
}

fn only(rows: Vec<usize>) -> Match {
    if let [row] = rows[..] { Match::Person(row) } else { Match::Unsure(rows) }
}

/// A name, in whatever order its parts are written.
fn words(name: &str) -> String {
    name.split([' ', ',']).map(plain).filter(|word| !word.is_empty()).sorted().join(" ")
}

pub struct Matcher<'a> {
    export: &'a Export,
    is_own_download: bool,
    name_columns: Vec<usize>,
    own_ids: Index,
    /// For each column that a student's id is looked for in.
    ids: Vec<(usize, Index)>,
    names: Index,
    /// For each column that may be Moodle's Group.
    teams: Vec<(usize, Index)>,
}

impl Export {
    fn index(&self, key: impl Fn(&super::table::Row) -> String) -> Index {
        let keys = self.table.rows.iter().map(key).zip(0..);
        keys.filter(|(key, _)| !key.is_empty()).into_group_map()
    }

    pub fn matcher(&self, download: Option<Lms>) -> Matcher<'_> {
        let (header, is_own_download) = (&self.table.header, download == Some(self.lms));
        let is_english = header.column(&["Identifier"]).is_some();
        let teams = match header.column(GROUP) {
            _ if self.lms != Lms::Moodle || !is_own_download => Vec::new(),
            Some(column) => vec![column],
            None if is_english => Vec::new(),
            None => (2..header.cells.len()).take_while(|at| self.as_column(*at).is_none()).collect(),
        };
        let others =
            OTHER_IDS.iter().filter_map(|title| header.column(&[title])).filter(|_| !is_own_download);
        let keys = if self.lms == Lms::Brightspace { self.keys() } else { Vec::new() };
        let own_ids = self.index(|row| id(self.id_of(row)));
        let others = others.chain(keys).map(|at| (at, self.index(|row| id(row.at(at)))));
        // Canvas's and Moodle's own numbers could be anybody's student number.
        let has_own_ids = download != Some(Lms::Gradescope) || self.lms == Lms::Blackboard;
        let name_columns = self.name_columns();
        Matcher {
            export: self,
            is_own_download,
            ids: others.chain(has_own_ids.then(|| (self.id, own_ids.clone()))).collect(),
            names: self.index(|row| words(&self.name_of(row, &name_columns))),
            teams: teams.into_iter().map(|at| (at, self.index(|row| moodle_spelling(row.at(at))))).collect(),
            own_ids,
            name_columns,
        }
    }
}

impl Matcher<'_> {
    pub fn is_team(&self, sender: &Sender) -> bool {
        !self.teams.is_empty() && matches!(self.in_moodle(sender), Match::Team(_))
    }

    pub fn has_id(&self, given: &str) -> bool {
        self.ids.iter().any(|(_, index)| index.contains_key(&id(given)))
    }

    /// Those by which a student would be matched to this row.
    pub(super) fn ids_of(&self, row: usize) -> impl Iterator<Item = String> {
        let (export, row) = (self.export, &self.export.table.rows[row]);
        let cell = move |at: usize| {
            if at == export.id { export.id_of(row) } else { row.at(at).trim_start_matches('#') }
        };
        let participant = (self.is_own_download && export.lms == Lms::Moodle)
            .then(|| format!("{PARTICIPANT}{}", export.id_of(row)));
        self.ids
            .iter()
            .map(move |(at, _)| cell(*at).to_owned())
            .filter(|own| !own.is_empty())
            .chain(participant)
    }

    pub(super) fn all(&mut self, senders: &[Sender]) -> Vec<Match> {
        // A class that goes by student numbers does not also go by the LMS's own.
        let count = |index: &Index| {
            senders.iter().flat_map(|each| &each.id).filter(|given| index.contains_key(&id(given))).count()
        };
        let most = self.ids.iter().map(|(_, index)| count(index)).max().unwrap_or(0);
        let is_internal =
            |at: usize| at == self.export.id && matches!(self.export.lms, Lms::Canvas | Lms::Moodle);
        self.ids.retain(|(at, index)| !is_internal(*at) || count(index) == most);
        senders.iter().map(|sender| self.rows_of(sender)).collect()
    }

    fn rows_of(&self, sender: &Sender) -> Match {
        match (self.export.lms, &sender.name) {
            _ if !self.is_own_download => self.by_id(sender),
            (Lms::Moodle, Some(_)) => self.in_moodle(sender),
            (Lms::Brightspace, Some(name)) => self.by_name(name),
            // An anonymous id is nobody's user id, even if it is all digits.
            (Lms::Canvas, None) if sender.order.is_some() => Match::Unsure(Vec::new()),
            _ => self.by_id(sender),
        }
    }

    /// An exact spelling comes before one that a spreadsheet could have made of it.
    fn by_id(&self, sender: &Sender) -> Match {
        let mut found = Vec::new();
        for given in sender.id.iter().chain(&sender.email).map(|given| given.trim_start_matches(PARTICIPANT))
        {
            for (at, index) in &self.ids {
                let rows = rows_with(index, &id(given));
                let is_exact =
                    |row: &&usize| self.export.table.rows[**row].at(*at).trim_start_matches('#') == given;
                let exact = rows.iter().filter(is_exact).copied().collect_vec();
                found.extend(if exact.is_empty() { rows } else { &exact });
            }
        }
        only(found.into_iter().unique().collect())
    }

    /// Brightspace's download has no id that its gradebook has, unless the site puts the username first.
    fn by_name(&self, name: &str) -> Match {
        let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
        let users = self.ids.iter().flat_map(|(_, index)| rows_with(index, &id(first)));
        // With no names to check it by, only the letter case tells a first name from a username.
        let is_username = |row: &&usize| match self.name_columns[..] {
            [] => self.ids_of(**row).any(|own| own == first),
            _ => rows_with(&self.names, &words(rest)).contains(row),
        };
        let users = users.filter(is_username);
        only(users.chain(rows_with(&self.names, &words(name))).copied().unique().collect())
    }

    /// A team's number looks like a participant's, and so does one from another assignment. The name decides.
    fn in_moodle(&self, sender: &Sender) -> Match {
        let (export, name) = (self.export, moodle_spelling(sender.name.as_deref().unwrap_or_default()));
        let numbered = self.numbered(sender);
        let is_called = |row: &&usize| {
            let row = &export.table.rows[**row];
            let own = moodle_spelling(&export.name_of(row, &self.name_columns)).to_lowercase();
            // A team's name or a login may come first. Under blind marking, everybody is `Participant`.
            name.to_lowercase()
                .strip_suffix(&own)
                .is_some_and(|start| start.is_empty() || start.ends_with([' ', '-']))
                || plain(row.at(export.id)) == plain(&name) + export.id_of(row)
        };
        if let Ok(row) = numbered.iter().filter(is_called).exactly_one() {
            return Match::Person(*row);
        }
        let members = self
            .teams
            .iter()
            .flat_map(|(at, index)| rows_with(index, &name).iter().map(move |row| (*at, *row)));
        let teams = members.clone().map(|(at, row)| (at, export.table.rows[row].at(at))).unique().count();
        let members = members.map(|(_, row)| row).collect();
        match teams {
            1 => Match::Team(members),
            0 => Match::Unsure(
                [numbered, rows_with(&self.names, &words(&name))].concat().into_iter().unique().collect(),
            ),
            _ => Match::Unsure(members),
        }
    }

    fn numbered(&self, sender: &Sender) -> &[usize] {
        rows_with(&self.own_ids, &id(sender.id.as_deref().unwrap_or_default()))
    }

    /// Why Moodle might hand a report to somebody else. Some versions take a team's number for a participant's.
    pub(super) fn could_stray(&self, sender: &Sender, found: &Match, is_whole_class: bool) -> Option<String> {
        match found {
            Match::Person(_) => None,
            Match::Team(_) if !is_whole_class => {
                Some("the worksheet lacks some of the class, one of whom may have the team's number".into())
            }
            Match::Team(members) => {
                self.numbered(sender).iter().find(|row| !members.contains(row)).map(|row| {
                    format!("Moodle could give it to {}, who has the team's number", self.label(*row))
                })
            }
            Match::Unsure(_) => Some("it is not certain who would get it".into()),
        }
    }

    pub(super) fn label(&self, row: usize) -> String {
        let row = &self.export.table.rows[row];
        format!("{} ({})", self.export.name_of(row, &self.name_columns), self.export.id_of(row))
    }
}
