//! Whether a folder in a class is one student's, or a section that holds several. Where the names
//! leave that open, the instructor is asked.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{
    files::gather,
    item::Item,
    layout::{Hints, MAX_SIDE_BY_SIDE, MAX_WRAPPERS},
    names::{Hint, hint, numbers, stem},
};

/// A student may well hand in two C files that both attempt the work.
const LOOSE_FILES_OF_A_SECTION: usize = 3;
/// So many different names, each with work, are people's.
const STUDENTS_THAT_SHOW_SECTIONS: usize = 6;

/// A place, and what it holds.
pub(super) type Folder = (String, Vec<Item>);

pub(super) fn open(place: &str, item: &Item) -> Option<Folder> {
    Some((format!("{place}/{}", item.name), item.is_container().then(|| item.children().ok())??))
}

pub(super) fn holds_work(item: &Item, hints: &Hints) -> bool {
    item.may_hold_c() && (hints.holds_work)(&gather(std::slice::from_ref(item)))
}

/// Zipping a folder gives the zip its name, and puts that folder round what it holds.
pub(super) fn is_named_as_section(place: &str, item: &Item, hints: &Hints) -> bool {
    hint(item, hints) == Hint::Section
        || item.is_zipped() && place.rsplit('/').next() == Some(&format!("{}.zip", item.name))
}

/// One thing in a folder, with whatever in it could be a student's work.
struct Branch<'a> {
    item: &'a Item,
    hint: Hint,
    members: Vec<Item>,
    /// How many of those are named as students are.
    ids: usize,
}

impl<'a> Branch<'a> {
    fn new(item: &'a Item, hints: &Hints) -> Self {
        let members = members(item, hints, 0);
        let ids = members.iter().filter(|member| hint(member, hints) == Hint::Student);
        // `123_a.c` and `123_b.c` are one student's.
        let ids = ids.map(stem).unique_by(|name| numbers(name).unwrap_or((*name).into())).count();
        Self { item, hint: hint(item, hints), members, ids }
    }

    fn has_ids(&self) -> bool {
        self.ids * 2 > self.members.len()
    }

    fn has_several(&self) -> bool {
        let containers = self.members.iter().filter(|member| member.is_container()).count();
        self.ids > 1 || containers > 1 || self.members.len() >= LOOSE_FILES_OF_A_SECTION
    }
}

/// What holds work in a folder, and is not named as a part or a version of that work.
fn members(item: &Item, hints: &Hints, depth: usize) -> Vec<Item> {
    let children = open("", item).filter(|_| depth < MAX_WRAPPERS).unwrap_or_default().1;
    let working = children.into_iter().filter(|child| holds_work(child, hints)).collect_vec();
    let within = |child: &Item| match hint(child, hints) {
        Hint::Section if child.is_container() => members(child, hints, depth + 1),
        own => {
            let inner = if working.len() == 1 { members(child, hints, depth + 1) } else { Vec::new() };
            let is_wrapper = inner.iter().filter(|each| hint(each, hints) == Hint::Student).count() > 1;
            if is_wrapper { inner } else { Vec::from_iter((own != Hint::Work).then(|| child.clone())) }
        }
    };
    working.iter().flat_map(within).collect()
}

/// The folders that hold the students: this one, and any sections in it.
pub(super) fn sections(folder: Folder, hints: &Hints, depth: usize) -> Result<Vec<Folder>> {
    let (place, items) = &folder;
    let is_named = |item: &Item| is_named_as_section(place, item, hints);
    let is_small = items.iter().filter(|item| item.may_hold_c()).count() <= MAX_SIDE_BY_SIDE;
    let looked_at = items.iter().filter(|item| depth < MAX_WRAPPERS && (is_small || is_named(item)));
    let branches =
        looked_at.filter(|item| holds_work(item, hints)).map(|item| Branch::new(item, hints)).collect_vec();
    let is_alone = is_small && branches.len() == 1;
    let named = branches.iter().filter(|branch| is_named(branch.item) && !branch.members.is_empty());
    let is_shown = |branch: &Branch| {
        branch.has_ids() || branch.has_several() || is_alone && branch.hint != Hint::Student
    };
    // One that is plainly a section vouches for the others that are named as one.
    let mut found = if named.clone().any(is_shown) { named.collect_vec() } else { Vec::new() };
    let is_found = |found: &[&Branch], item| found.iter().any(|branch| std::ptr::eq(branch.item, item));
    let rest = branches.iter().filter(|branch| !is_found(&found, branch.item)).collect_vec();
    if is_small && are_sections(place, &rest, is_alone, hints)? {
        let is_section =
            |each: &&Branch| each.has_several() || each.hint != Hint::Student && !each.members.is_empty();
        found.extend(rest.into_iter().filter(is_section));
    }
    if found.is_empty() {
        return Ok(vec![folder]);
    }
    let inner = found.iter().filter_map(|branch| open(place, branch.item));
    let inner = inner.map(|section| sections(section, hints, depth + 1)).collect::<Result<Vec<_>>>()?;
    let loose = items.iter().filter(|item| !is_found(&found, *item));
    // Kept apart from the students, beside whom any file would be taken for an upload.
    let (students, beside) = loose.cloned().partition(Item::may_hold_c);
    Ok([inner.concat(), vec![(place.clone(), students), (place.clone(), beside)]].concat())
}

/// For folders whose own names do not say so.
fn are_sections(place: &str, branches: &[&Branch], is_alone: bool, hints: &Hints) -> Result<bool> {
    let is_zips_own = |each: &Branch| is_alone && each.item.is_zipped() && each.hint != Hint::Student;
    let (large, others): (Vec<&Branch>, Vec<_>) = branches.iter().partition(|each| {
        let may_wrap =
            each.has_ids() || each.members.len() > 1 || each.members.iter().any(Item::is_container);
        !(hints.is_student)(stem(each.item)) && (each.has_several() || is_zips_own(each) && may_wrap)
    });
    let members = large.iter().flat_map(|each| &each.members).map(stem).collect_vec();
    // Where everybody has a `mon` and a `tue`, those are not students.
    let are_apart = members.iter().unique().count() * 2 > members.len();
    let have_ids = large.iter().all(|each| each.has_ids());
    let are_most = members.len() > others.len() || have_ids && members.len() == others.len();
    if !are_most || !are_apart {
        return Ok(false);
    }
    let are_students =
        branches.iter().filter(|each| each.hint == Hint::Student).count() * 2 >= branches.len();
    let is_plain = |each: &&Branch| each.hint == Hint::Student || each.members.is_empty() || each.has_ids();
    if have_ids && others.iter().all(is_plain)
        || is_zips_own(large[0]) && members.len() > 1
        || !are_students && others.len() <= large.len() && members.len() >= STUDENTS_THAT_SHOW_SECTIONS
    {
        return Ok(true);
    }
    ensure!(
        hints.may_guess || are_students && !have_ids && !is_alone,
        "{place}/{} could be one student's folder, or a section with {} in it. Give --layout plain if it is a student's, or --layout sections.",
        large[0].item.name,
        large[0].members.iter().take(3).map(stem).format(" and ")
    );
    Ok(false)
}
