//! Canvas: one flat entry a file, such as `name_LATE_12345_987654_project.c`.

use std::{cmp::Reverse, collections::HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::is_number;
use crate::intake::{
    Hints, Sender, Upload,
    item::{Item, Shape},
};

/// One way to read an item's name.
#[derive(Clone)]
struct Entry {
    /// `None` under anonymous grading.
    name: Option<String>,
    id: String,
    is_late: bool,
    /// `None` for a text entry or a URL.
    attachment: Option<u64>,
    file: Item,
    doubt: Option<String>,
}

pub fn claims(item: &Item) -> bool {
    !readings(item).is_empty()
}

/// There are two if three numbers come in a row, as a name may end in one and a file's may start
/// with one. Canvas leaves no other number standing alone in a name.
fn readings(item: &Item) -> Vec<Entry> {
    let words: Vec<_> = item.name.split('_').collect();
    let is_late = |at: usize| matches!(words[at], "LATE" | "late");
    let starts_ids = |at: &usize| match words.get(at + 1..) {
        Some([attachment, _, ..]) => is_number(attachment),
        Some(["text.html" | "link.html"]) => true,
        _ => false,
    };
    let reading = |at: usize, name: Option<String>, is_late| {
        let attachment = words[at + 1].parse().ok();
        let file = item.clone().renamed(&words[at + 1 + usize::from(attachment.is_some())..].join("_"));
        // An unpacked zip leaves a folder of such a name.
        let entry = Entry { name, id: words[at].into(), is_late, attachment, file, doubt: None };
        attachment.map_or(item.shape != Shape::Folder, |number| number > 9).then_some(entry)
    };
    let anonymous = usize::from(is_late(0)) + 1;
    if words.get(anonymous - 1) == Some(&"anon") && starts_ids(&anonymous) {
        return Vec::from_iter(reading(anonymous, None, is_late(0)));
    }
    let Some(first) = (1..words.len()).find(|at| is_number(words[*at]) && starts_ids(at)) else {
        return Vec::new();
    };
    let is_late = first > 1 && is_late(first - 1);
    let places = [first].into_iter().chain(Some(first + 1).filter(|at| !is_late && starts_ids(at)));
    places.filter_map(|at| reading(at, Some(words[..at - usize::from(is_late)].join("_")), is_late)).collect()
}

/// The reading whose user is in the gradebook, or whose numbers are as long as everybody else's.
fn likeliest(mut readings: Vec<Entry>, usual: Option<[usize; 2]>, users: &HashSet<&str>) -> Entry {
    let is_known = |entry: &Entry| users.contains(&*entry.id);
    let distance = |entry: &Entry| {
        usual.map_or(0, |usual| {
            usual.iter().zip(entry.lengths()).map(|(one, other)| one.abs_diff(other)).sum()
        })
    };
    if readings.len() > 1 && (!is_known(&readings[0]) || is_known(&readings[1])) {
        // The number in a name such as `group_7` is short.
        readings.sort_by_key(|entry| (distance(entry) / 2, !is_known(entry), entry.id.len() < 3));
        let (best, other) = (&readings[0], &readings[1]);
        if is_known(other) || distance(other) < distance(best) + 2 {
            readings[0].doubt =
                Some(format!("the file's name could mean user {} or user {}", best.id, other.id));
        }
    }
    readings.swap_remove(0)
}

impl Entry {
    fn lengths(&self) -> [usize; 2] {
        [self.id.len(), self.attachment.unwrap_or(0).to_string().len()]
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

/// `None` if Canvas cannot have given these names. A scheme such as `lab_2_1001_work.zip` fits them too.
pub fn read(place: &str, items: &[Item], hints: &Hints) -> Result<Option<Vec<Upload>>> {
    let all: Vec<_> = items.iter().map(readings).collect();
    let sure = all.iter().filter_map(|readings| readings.iter().exactly_one().ok());
    let lengths = sure.filter(|entry| entry.attachment.is_some()).map(Entry::lengths).sorted().collect_vec();
    let usual = lengths.get(lengths.len() / 2).copied();
    let entries = all.into_iter().map(|readings| likeliest(readings, usual, &hints.canvas_users));
    let users = entries.into_group_map_by(|entry| (entry.id.clone(), entry.name.clone()));
    let users =
        users.into_iter().sorted_by(|(one, _), (other, _)| one.cmp(other)).map(|(_, own)| own).collect_vec();
    if hints.layout.is_none() && !is_canvas(place, &users, hints)? {
        return Ok(None);
    }
    Ok(Some(users.into_iter().map(upload).collect()))
}

fn is_canvas(place: &str, users: &[Vec<Entry>], hints: &Hints) -> Result<bool> {
    let most =
        |test: &dyn Fn(&[Entry]) -> bool| users.iter().filter(|own| test(own)).count() * 2 >= users.len();
    let work =
        |own: &[Entry]| own.iter().map(|entry| entry.file.clone()).filter(Item::may_hold_c).collect_vec();
    // Canvas numbers every attachment anew, and renames a second file of one name.
    let attachments = users.iter().filter_map(|own| own[0].attachment).collect_vec();
    let repeats_numbers =
        attachments.len() > 1 && attachments.iter().unique().count() * 2 <= attachments.len();
    if repeats_numbers || most(&|own| !work(own).iter().map(|file| &file.name).all_unique()) {
        return Ok(false);
    }
    let are_many = |part: fn(&Entry) -> Option<&String>| !users.iter().map(|own| part(&own[0])).all_equal();
    let has_own_ids = users.len() == 1 || are_many(|entry| Some(&entry.id));
    let is_sure = hints.may_guess
        || hints.expects_canvas
        || most(&|own| own[0].name.is_none() || own[0].is_late || hints.canvas_users.contains(&*own[0].id))
        || has_own_ids && are_many(|entry| entry.name.as_ref())
        || has_own_ids
            && users.iter().all(|own| work(own).iter().map(|file| first_name(&file.name)).all_equal());
    ensure!(
        is_sure,
        "the names in {place} could be read in two ways: as a Canvas download from user {}, or as one student a file. Give --layout canvas or --layout plain.",
        users.iter().map(|own| &own[0].id).unique().take(3).format(" and ")
    );
    Ok(true)
}

/// A download holds only the current attempt, so all of a user's files came together.
fn upload(mut entries: Vec<Entry>) -> Upload {
    // Attachments are numbered in the order of upload, which the suffixes are not.
    entries.sort_by_key(|entry| Reverse(entry.attachment));
    let (latest, mut names) = (&entries[0], HashSet::new());
    let older =
        entries.iter().map(|entry| &entry.file.name).unique().filter(|name| !names.insert(first_name(name)));
    Upload {
        sender: Sender {
            name: latest.name.clone(),
            late: Some(latest.is_late),
            order: latest.attachment.or(Some(0)),
            ..Sender::with_id(&latest.id)
        },
        doubts: entries.iter().filter_map(|entry| entry.doubt.clone()).unique().collect(),
        older_copies: older.cloned().collect(),
        return_to: entries.iter().filter_map(Entry::feedback).collect(),
        parts: entries.into_iter().map(|entry| entry.file).collect(),
    }
}
