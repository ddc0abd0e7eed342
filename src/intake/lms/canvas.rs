//! Canvas: one flat entry a file, such as `name_LATE_12345_987654_project.c`.

use std::collections::{BTreeMap, HashSet};

use super::is_number;
use crate::intake::{
    Sender, Submission,
    item::{Item, Shape},
};

pub struct Entry {
    /// `None` under anonymous grading.
    name: Option<String>,
    id: String,
    is_late: bool,
    /// `None` for a text entry or a URL.
    attachment: Option<u64>,
    file: Item,
}

impl Entry {
    pub fn parse(item: &Item, roster: &HashSet<&str>) -> Option<Self> {
        let words: Vec<_> = item.name.split('_').collect();
        let is_late = |word: &&str| matches!(*word, "LATE" | "late");
        let starts_ids = |at: &usize| match words[*at + 1..] {
            [attachment, _, ..] if is_number(attachment) => true,
            ["text.html" | "link.html"] => true,
            _ => false,
        };
        let anonymous = usize::from(is_late(&words[0]));
        let anonymous =
            Some(anonymous + 1).filter(|at| *at < words.len() && words[at - 1] == "anon" && starts_ids(at));
        // A name may end in a number and a file's may start with one. Only a roster can tell.
        let mut places = (1..words.len()).filter(|at| is_number(words[*at]) && starts_ids(at));
        let at = anonymous.or(places.clone().find(|at| roster.contains(words[*at]))).or(places.next())?;
        let attachment = words[at + 1].parse().ok();
        let file = words[at + 1 + usize::from(attachment.is_some())..].join("_");
        let is_late = if anonymous.is_some() { at == 2 } else { at > 1 && is_late(&words[at - 1]) };
        let name = anonymous.is_none().then(|| words[..at - usize::from(is_late)].join("_"));
        // An unpacked zip leaves a folder of such a name, and so may an instructor's own scheme.
        let file = Some(item.clone().renamed(&file))
            .filter(|_| item.shape != Shape::Folder || attachment.is_some())?;
        Some(Self { name, id: words[at].into(), is_late, attachment, file })
    }

    /// Canvas finds the attachment by the two ids, and gives the feedback that attachment's name.
    fn feedback(&self) -> Option<String> {
        let letters = |name: &String| format!("{}-feedback", name.replace('_', ""));
        let name = self.name.as_ref().map_or("anon".into(), letters);
        let extension = if self.file.is_zip() { "zip" } else { "c" };
        Some(format!("{name}_{}_{}_feedback.{extension}", self.id, self.attachment?))
    }
}

/// A file's name without the `-1` or `-<uuid>` that Canvas adds when it has seen the name before.
fn first_name(file: &str) -> String {
    const UUID: usize = 36;
    let (stem, extensions) = file.split_once('.').unwrap_or((file, ""));
    let is_uuid = |text: &str| {
        text.starts_with('-') && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    };
    let unique = stem
        .len()
        .checked_sub(UUID + 1)
        .and_then(|at| stem.split_at_checked(at))
        .filter(|(_, end)| is_uuid(end));
    let counted = stem.rsplit_once('-').filter(|(_, count)| count.len() == 1 && is_number(count));
    let stem = unique.or(counted).map_or(stem, |(stem, _)| stem);
    // Windows numbers a second copy too.
    let copied =
        stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).filter(|(_, count)| is_number(count));
    format!("{}.{extensions}", copied.map_or(stem, |(stem, _)| stem.trim_end()))
}

pub fn read(items: &[Item], roster: &HashSet<&str>) -> Vec<Submission> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for entry in items.iter().filter_map(|item| Entry::parse(item, roster)) {
        students.entry((entry.id.clone(), entry.name.clone())).or_default().push(entry);
    }
    let submission = |((student, name), mut entries): (_, Vec<Entry>)| {
        // Attachments are numbered in the order of upload, which the suffixes are not.
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.attachment));
        let (mut names, mut doubts) = (HashSet::new(), Vec::new());
        entries.retain(|entry| {
            let is_latest = names.insert(first_name(&entry.file.name));
            doubts.extend(
                (!is_latest).then(|| format!("{} was passed over for a later upload", entry.file.name)),
            );
            is_latest
        });
        let attempts = (!doubts.is_empty()).then(|| doubts.len() + 1);
        Submission {
            student,
            sender: Sender { name, late: Some(entries[0].is_late), attempts, ..Sender::default() },
            doubts,
            return_to: entries.iter().filter_map(Entry::feedback).collect(),
            parts: entries.into_iter().map(|entry| entry.file).collect(),
        }
    };
    students.into_iter().map(submission).collect()
}
