//! Moodle: a folder or a prefix a student, such as `Name_4711_assignsubmission_file`.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::is_number;
use crate::intake::{Sender, Upload, item::Item};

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

/// A person's or a team's name, as Moodle writes it in a download.
pub fn spelling(name: &str) -> String {
    let kept = name.nfc().filter(|c| !c.is_control() && !"&<>\"`|':\\/*?".contains(*c));
    kept.collect::<String>().replace(|c: char| c == '_' || c.is_whitespace(), " ").trim().into()
}

/// The entry of feedback.zip, in the download's own folder. The default team has no number, and cannot be reached.
pub fn feedback(sender: &Sender) -> Option<String> {
    let name = sender.name.as_ref()?.replace(|c: char| "_/\\".contains(c) || c.is_control(), " ");
    let number = sender.id.as_ref().filter(|id| is_number(id))?;
    Some(format!("{}_{number}_assignsubmission_file/feedback.html", name.trim_start_matches(['.', '~'])))
}

pub fn read(items: &[Item]) -> Vec<Upload> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (entry, item) in items.iter().filter_map(|item| Some((Entry::parse(&item.name)?, item))) {
        let part = if entry.file.is_empty() { item.clone() } else { item.clone().renamed(entry.file) };
        students.entry((entry.id.unwrap_or(entry.name), entry.name)).or_default().push(part);
    }
    let upload = |((id, name), parts): ((_, &str), _)| {
        Upload::new(Sender { name: Some(name.into()), ..Sender::with_id(id) }, parts)
    };
    students.into_iter().map(upload).collect()
}
