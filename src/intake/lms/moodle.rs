//! Moodle: a folder or a prefix a student, such as `Name_4711_assignsubmission_file`.

use std::collections::{BTreeMap, HashSet};

use super::is_number;
use crate::intake::{Sender, Submission, item::Item};

pub struct Entry<'a> {
    name: &'a str,
    /// The default team has none.
    id: Option<&'a str>,
    /// Empty for a folder.
    file: &'a str,
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (sender, plugin) = text.split_once("_assignsubmission_")?;
        let numbered = sender.rsplit_once('_').filter(|(_, id)| is_number(id));
        let file = plugin.split_once('_').map_or("", |(_, file)| file);
        Some(Self { name: numbered.map_or(sender, |(name, _)| name), id: numbered.map(|(_, id)| id), file })
    }
}

/// The entry of feedback.zip for a participant. Moodle splits it at each `_`.
pub fn feedback(name: &str, id: &str) -> String {
    let name = name.replace(|c: char| "_/\\".contains(c) || c.is_control(), " ");
    format!("{}_{id}_assignsubmission_file/feedback.html", name.trim_start_matches(['.', '~']))
}

/// A team goes by its name, as its number may well be a participant's too.
pub fn read(items: &[Item], teams: &HashSet<&str>) -> Vec<Submission> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (entry, item) in items.iter().filter_map(|item| Some((Entry::parse(&item.name)?, item))) {
        let part = if entry.file.is_empty() { item.clone() } else { item.clone().renamed(entry.file) };
        students
            .entry((entry.id.filter(|_| !teams.contains(entry.name)), entry.name))
            .or_default()
            .push(part);
    }
    let submission = |((id, name), parts): ((Option<&str>, &str), _)| Submission {
        student: id.unwrap_or(name).into(),
        sender: Sender { name: Some(name.into()), ..Sender::default() },
        doubts: Vec::new(),
        return_to: id.map(|id| feedback(name, id)).into_iter().collect(),
        parts,
    };
    students.into_iter().map(submission).collect()
}
