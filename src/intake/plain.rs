//! A class with no LMS's names: one folder or file a student, perhaps in a folder for each section.

use std::collections::HashSet;

use itertools::Itertools;

use super::{
    Sender, Upload,
    files::gather,
    item::{Item, Shape},
    layout::{Batch, Hints, Layout, MAX_SIDE_BY_SIDE, MAX_WRAPPERS, Survey},
};

/// A student may well hand in two C files that both attempt the work.
const LOOSE_FILES_OF_A_SECTION: usize = 3;
/// With so many students in sections, the folders beside those are taken for small sections.
const STUDENTS_THAT_SHOW_SECTIONS: usize = 6;

/// A place, and what it holds.
type Folder = (String, Vec<Item>);

pub(super) fn survey(place: &str, items: Vec<Item>, hints: &Hints) -> Survey {
    let (mut top, mut copies) = (unwrapped((place.into(), items), Item::is_zipped), Vec::new());
    let folders = match hints.layout {
        Some(Layout::Plain) => vec![top],
        Some(_) => top.1.iter().filter_map(|item| open(&top.0, item)).collect(),
        None => {
            copies = take_own_zips(&mut top);
            sections(top, hints, 0)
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
    Survey { batches, unrecognised }
}

fn open(place: &str, item: &Item) -> Option<Folder> {
    Some((format!("{place}/{}", item.name), item.is_container().then(|| item.children().ok())??))
}

/// Zipping a folder puts one more folder round what it holds.
fn unwrapped(folder: Folder, is_wrapper: fn(&Item) -> bool) -> Folder {
    match &folder.1[..] {
        [only] if only.shape == Shape::Folder && is_wrapper(only) => open(&folder.0, only).unwrap_or(folder),
        _ => folder,
    }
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

/// The folders that hold the students: this one, or those in it if each holds the work of several.
fn sections(folder: Folder, hints: &Hints, depth: usize) -> Vec<Folder> {
    let (place, items) = &folder;
    if depth == MAX_WRAPPERS || items.iter().filter(|item| item.may_hold_c()).count() > MAX_SIDE_BY_SIDE {
        return vec![folder];
    }
    let (mut large, mut small, mut loose, mut students) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for item in items {
        match open(place, item).map(|inside| (members(&inside, hints, depth), inside)) {
            Some((Some(names), inside)) if names.len() > 1 => {
                students.extend(names);
                large.push(inside);
            }
            Some((Some(_), inside)) => small.push(inside),
            _ => loose.push(item.clone()),
        }
    }
    let others = small.len() + loose.iter().filter(|item| holds_work(item, hints)).count();
    let are_most = others == 0 || others <= large.len() && students.len() >= STUDENTS_THAT_SHOW_SECTIONS;
    // Where everybody has a `lab1` and a `lab2`, those are not students.
    let are_apart = students.iter().unique().count() * 2 > students.len();
    if !are_most || !are_apart {
        return vec![folder];
    }
    let inner = large.into_iter().flat_map(|section| sections(section, hints, depth + 1));
    let (strays, beside): (Vec<_>, Vec<_>) = loose.into_iter().partition(Item::may_hold_c);
    // Kept apart from the strays, beside which any file would be taken for an upload.
    inner.chain(small).chain([(place.clone(), strays), (place.clone(), beside)]).collect()
}

/// The names of whatever holds work in a folder, unless the folder is plainly one student's.
fn members((place, items): &Folder, hints: &Hints, depth: usize) -> Option<Vec<String>> {
    let working: Vec<_> = items.iter().filter(|item| item.may_hold_c() && holds_work(item, hints)).collect();
    let names = || working.iter().map(|item| item.name.clone()).collect();
    match working[..] {
        [] => None,
        [only] if only.is_container() && depth < MAX_WRAPPERS => {
            let inner = open(place, only).and_then(|inside| members(&inside, hints, depth + 1));
            inner.filter(|names| names.len() > 1).or_else(|| Some(names()))
        }
        _ if working.iter().all(|item| item.is_container()) => Some(names()),
        _ => (working.len() >= LOOSE_FILES_OF_A_SECTION).then(names),
    }
}

fn holds_work(item: &Item, hints: &Hints) -> bool {
    (hints.holds_work)(&gather(std::slice::from_ref(item)))
}

/// One upload a folder or a file, and the names of the files that are none. Where the uploads are
/// loose files, any other file is taken to be somebody's upload too.
pub(super) fn by_name(mut items: Vec<Item>, is_flat: bool) -> (Vec<Upload>, Vec<String>) {
    items.sort_by_key(|item| !item.may_hold_c());
    let (mut uploads, mut unrecognised, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for item in items {
        let stem = match item.name.rsplit_once('.') {
            Some((stem, _)) if item.shape != Shape::Folder => stem.strip_suffix(".tar").unwrap_or(stem),
            _ => &item.name,
        };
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
