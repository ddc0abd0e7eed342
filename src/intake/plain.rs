//! A class with no LMS's names: one folder or file a student, perhaps in a folder for each section.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::{
    Sender, Upload,
    item::Item,
    layout::{Batch, Hints, Layout, MAX_SIDE_BY_SIDE, Survey},
    names::stem,
    sections::{Folder, is_named_as_section, open, sections},
};

pub(super) fn survey(place: &str, items: Vec<Item>, hints: &Hints) -> Result<Survey> {
    let (mut top, mut copies) = ((place.to_owned(), items), Vec::new());
    if let (Some(_), [only]) = (hints.layout, &top.1[..])
        && only.is_zipped()
        && is_named_as_section(place, only, hints)
    {
        top = open(place, only).unwrap_or(top);
    }
    let folders = match hints.layout {
        Some(Layout::Plain) => vec![top],
        Some(_) => {
            let (sections, loose): (Vec<_>, Vec<_>) =
                top.1.into_iter().partition(|item| open("", item).is_some());
            let sections = sections.iter().filter_map(|item| open(&top.0, item));
            sections.chain([(top.0.clone(), loose)]).collect()
        }
        None => {
            copies = take_own_zips(&mut top);
            sections(top, hints, 0)?
        }
    };
    let mut unrecognised = Vec::new();
    let mut batch = |(place, items): Folder| {
        let is_flat = items.iter().any(|item| item.has_extension(&["c", "zip"]));
        let (uploads, left) = by_name(items, is_flat);
        unrecognised.extend(left);
        Batch { lms: None, place, uploads }
    };
    let mut batches: Vec<_> = folders.into_iter().map(&mut batch).collect();
    let uploads = batches.iter_mut().flat_map(|Batch { place, uploads, .. }| {
        let section = place.rsplit('/').next().unwrap_or_default();
        uploads.iter_mut().map(move |upload| (section, upload))
    });
    tell_apart(uploads);
    batches.extend(copies.into_iter().map(batch));
    batches.retain(|batch| !batch.uploads.is_empty());
    Ok(Survey { batches, unrecognised })
}

/// Any zip that has been unpacked where it lies.
fn take_own_zips((place, items): &mut Folder) -> Vec<Folder> {
    if items.iter().filter(|item| item.is_zip()).count() > MAX_SIDE_BY_SIDE {
        return Vec::new();
    }
    let (names, mut zips) = (items.iter().map(|item| item.name.clone()).collect::<HashSet<_>>(), Vec::new());
    items.retain(|item| {
        let inside = item.is_zip().then(|| open(place, item)).flatten();
        let inside =
            inside.filter(|(_, own)| own.len() > 1 && own.iter().all(|each| names.contains(&each.name)));
        inside.map(|folder| zips.push(folder)).is_none()
    });
    zips
}

/// One upload a folder or a file, and the names of the files that are none. Where the uploads are
/// loose files, any other file is taken to be somebody's upload too.
pub(super) fn by_name(mut items: Vec<Item>, is_flat: bool) -> (Vec<Upload>, Vec<String>) {
    items.sort_by_key(|item| !item.may_hold_c());
    let (mut uploads, mut unrecognised, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for item in items {
        let stem = stem(&item);
        let is_new = taken.insert(stem.to_lowercase());
        let is_instructors =
            stem.eq_ignore_ascii_case("readme") || item.has_extension(&["csv", "tsv", "xls", "xlsx"]);
        if item.may_hold_c() || is_flat && is_new && !is_instructors {
            uploads.push(Upload::new(Sender::with_id(stem), vec![item]));
        } else {
            unrecognised.push(item.name);
        }
    }
    (uploads, unrecognised)
}

/// Uploads that come to one id, as `s001.c` and `s001/` do, are not known to be one student's. Each
/// is named by its section and file, unless they all hold the same.
pub(super) fn tell_apart<'a>(uploads: impl Iterator<Item = (&'a str, &'a mut Upload)>) {
    for mut alike in uploads.into_group_map_by(|(_, upload)| upload.sender.id.clone()).into_values() {
        if alike.iter().tuple_windows().any(|((_, one), (_, other))| !one.is_copy_of(other)) {
            let mut taken = HashSet::new();
            for (section, upload) in &mut alike {
                let name = format!("{section}/{}", upload.parts[0].name);
                let mut names = [name.clone()].into_iter().chain((2..).map(|n| format!("{name} {n}")));
                upload.sender.name = names.find(|name| taken.insert(name.clone()));
            }
        }
    }
}
