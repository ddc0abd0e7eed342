//! Who is in a folder or a download. Nobody is dropped, and no two are merged.

use std::{collections::HashSet, path::Path};

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{
    files::{self, Found},
    item::{Item, Shape},
    lms::{self, Lms},
};

pub struct Class {
    pub lms: Option<Lms>,
    /// By id.
    pub submissions: Vec<Submission>,
    /// Loose files that are nobody's submission.
    pub unrecognised: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Submission {
    /// Unique in its class, and safe as the name of a folder.
    pub student: String,
    pub sender: Sender,
    /// What the instructor should look at.
    pub doubts: Vec<String>,
    pub(super) parts: Vec<Item>,
    /// Where feedback on each part goes in feedback.zip.
    pub(super) return_to: Vec<String>,
}

/// What the LMS says of a submission. Nothing here is ever guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    pub name: Option<String>,
    pub email: Option<String>,
    pub late: Option<bool>,
    pub submitted: Option<String>,
    /// How many attempts the download holds, if there are several. The last is marked.
    pub attempts: Option<usize>,
}

/// What a gradebook, if there is one, says of the class.
#[derive(Default)]
pub struct Roster<'a> {
    pub ids: HashSet<&'a str>,
    pub teams: HashSet<&'a str>,
}

impl Class {
    pub fn read(path: &Path, roster: &Roster) -> Result<Self> {
        let (shown, root) = (path.display(), Item::named(path));
        ensure!(path.exists(), "there is no folder or zip {shown}");
        let advice = if root.has_extension(&["c"]) {
            "For one file, use `roadtest check`."
        } else {
            "Unpack it first."
        };
        ensure!(
            root.shape == Shape::Folder || root.is_zip(),
            "`grade` takes a folder or a zip of submissions, and {shown} is neither. {advice}"
        );
        let items = root.children().map_err(|(_, why)| anyhow!("{shown} {why}"))?;
        let items = unwrapped(items);
        let (lms, mut submissions, rest) = match lms::read(&items, roster)? {
            Some((lms, submissions, rest)) => (Some(lms), submissions, rest),
            None => (None, Vec::new(), items),
        };
        let (mut others, unrecognised) = by_name(rest, lms.is_some());
        for other in others.iter_mut().filter(|_| lms.is_some()) {
            other
                .doubts
                .push("this is not named as the rest of the download is, so whose it is is not known".into());
        }
        submissions.extend(others);
        make_ids_unique(&mut submissions);
        submissions.sort_by(|one, other| one.student.cmp(&other.student));
        Ok(Self { lms, submissions, unrecognised })
    }
}

impl Submission {
    /// For somebody on the roster who uploaded nothing.
    pub fn absent(id: &str) -> Self {
        let mut alone = [Self { student: id.into(), ..Self::default() }];
        make_ids_unique(&mut alone);
        let [absent] = alone;
        absent
    }

    pub fn files(&self) -> Found {
        files::gather(&self.parts)
    }

    /// The entry of feedback.zip that the LMS returns to whoever sent `file`.
    pub fn feedback_name(&self, file: Option<&str>) -> Option<String> {
        let outermost = file.and_then(|file| file.split('/').next());
        let part = self.parts.iter().position(|part| Some(&*part.name) == outermost);
        part.and_then(|part| self.return_to.get(part)).or(self.return_to.first()).cloned()
    }
}

/// Unpacking a download, or zipping a folder, puts one more folder round the class.
fn unwrapped(items: Vec<Item>) -> Vec<Item> {
    let [only] = &items[..] else { return items };
    let is_container = (only.shape == Shape::Folder || only.is_zip()) && lms::recognise(&items).is_none();
    let Some(inner) = is_container.then(|| only.children().ok()).flatten() else { return items };
    let is_export = |inner: &[Item]| matches!(inner, [export] if export.name.ends_with("_export"));
    if is_export(&inner) && only.shape == Shape::Folder {
        unwrapped(inner)
    } else if lms::recognise(&inner).is_some() || only.is_zipped() && only.shape == Shape::Folder {
        inner
    } else {
        items
    }
}

/// One submission a folder or a file, and the names of the files that are none.
fn by_name(mut items: Vec<Item>, in_download: bool) -> (Vec<Submission>, Vec<String>) {
    let is_work = |item: &Item| item.shape != Shape::File || item.has_extension(&["c", "zip"]);
    // A folder or a C file has first claim on a name.
    items.sort_by_key(|item| (item.shape != Shape::Folder, !item.has_extension(&["c"])));
    // Among loose uploads, any other file is taken to be somebody's upload too.
    let is_flat = !in_download && items.iter().any(|item| item.has_extension(&["c", "zip"]));
    let (mut submissions, mut unrecognised, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for item in items {
        let stem = match item.name.rsplit_once('.') {
            Some((stem, _)) if item.shape != Shape::Folder => stem,
            _ => &item.name,
        };
        let is_new = taken.insert(stem.to_lowercase());
        if is_work(&item) || is_flat && is_new && !stem.eq_ignore_ascii_case("readme") {
            let student = if is_new { stem } else { &item.name }.into();
            submissions.push(Submission { student, parts: vec![item], ..Submission::default() });
        } else {
            unrecognised.push(item.name);
        }
    }
    (submissions, unrecognised)
}

fn make_ids_unique(submissions: &mut [Submission]) {
    let mut taken = HashSet::new();
    for submission in submissions {
        let mut id = submission.student.replace(|c: char| c.is_control() || "/\\".contains(c), "_");
        id.truncate(id.floor_char_boundary(200));
        if id.is_empty() || id.starts_with('.') {
            id.insert(0, '_');
        }
        let mut ids = [id.clone()].into_iter().chain((2..).map(|number| format!("{id} ({number})")));
        // Two that differ only in case would share a folder on Windows.
        submission.student = ids.find(|id| taken.insert(id.to_lowercase())).unwrap_or_default();
        if submission.student != id {
            submission.doubts.push(format!("another submission has the id {id} too"));
            submission.return_to.clear();
        }
    }
}
