//! Where the students are. A download may have been unpacked, zipped again or put beside others.

use std::{cell::Cell, collections::HashSet, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Found, Upload,
    item::{Item, Shape},
    lms::{self, Lms},
    plain,
};

/// How many folders and zips may lie round a download.
pub(super) const MAX_WRAPPERS: usize = 5;
/// More than this in one place are students, and not downloads or sections.
pub(super) const MAX_SIDE_BY_SIDE: usize = 40;
const MAX_LOOKS: usize = 400;
/// What roadtest returns is named just as a download is.
pub const FEEDBACK: &str = "feedback.zip";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// One folder or file a student
    Plain,
    /// One folder a section, each with one folder or file a student
    Sections,
}

/// What is known of a class besides its files.
pub struct Hints<'a> {
    /// The instructor's word, which settles it.
    pub layout: Option<Layout>,
    /// Whether a doubt is passed over, as it is when only the assignment has to be recognised.
    pub may_guess: bool,
    /// Whether names that may or may not be Canvas's are taken to be.
    pub expects_canvas: bool,
    /// The ids in a Canvas gradebook.
    pub canvas_users: HashSet<&'a str>,
    /// Whether the gradebook or an earlier run has this id.
    pub is_student: &'a dyn Fn(&str) -> bool,
    /// The names that the handout gives to a submission's files.
    pub handout: &'a [String],
    pub holds_work: &'a dyn Fn(&Found) -> bool,
}

/// The uploads in one download or folder.
pub(super) struct Batch {
    pub lms: Option<Lms>,
    pub place: String,
    pub uploads: Vec<Upload>,
}

pub(super) struct Survey {
    pub batches: Vec<Batch>,
    pub unrecognised: Vec<String>,
}

impl Layout {
    pub(super) fn lms(self) -> Option<Lms> {
        match self {
            Self::Canvas => Some(Lms::Canvas),
            Self::Moodle => Some(Lms::Moodle),
            Self::Blackboard => Some(Lms::Blackboard),
            Self::Brightspace => Some(Lms::Brightspace),
            Self::Gradescope => Some(Lms::Gradescope),
            Self::Plain | Self::Sections => None,
        }
    }
}

impl Survey {
    pub fn of(path: &Path, hints: &Hints) -> Result<Self> {
        let (shown, root) = (path.display().to_string(), Item::named(path));
        ensure!(path.exists(), "there is no folder or zip {shown}");
        let advice = if root.has_extension(&["c"]) {
            "For one file, use `roadtest check`."
        } else {
            "Unpack it first."
        };
        ensure!(
            root.is_container(),
            "`grade` takes a folder or a zip of submissions, and {shown} is neither. {advice}"
        );
        let items = root.children().map_err(|(_, why)| anyhow!("{shown} {why}"))?;
        let place = shown.trim_end_matches('/');
        if hints.layout.is_some_and(|layout| layout.lms().is_none()) {
            return plain::survey(place, items, hints);
        }
        let (mut batches, rest) = Search { hints, looks: Cell::new(0) }.downloads(place, items, 0)?;
        let Some(first) = batches.first_mut() else {
            if let Some(lms) = hints.layout.and_then(Layout::lms) {
                bail!("nothing in {shown} is named as it would be in {}", Lms::describe(Some(lms)));
            }
            let is_asked_for =
                |item: &Item| hints.handout.iter().any(|name| item.name.eq_ignore_ascii_case(name));
            let is_one_students = rest.iter().any(is_asked_for)
                && rest
                    .iter()
                    .filter(|item| item.may_hold_c())
                    .all(|item| is_asked_for(item) || hints.handout.len() > 1 && item.shape == Shape::File);
            let items = if is_one_students { vec![Item::named(&path.canonicalize()?)] } else { rest };
            return plain::survey(place, items, hints);
        };
        let (mut strays, unrecognised) = plain::by_name(rest, false);
        for stray in &mut strays {
            let doubt = "this is not named as the rest of the download is, so whose it is is not known";
            stray.doubts.push(doubt.into());
        }
        plain::tell_apart(strays.iter_mut().map(|stray| (place, stray)));
        first.uploads.extend(strays);
        Ok(Self { batches, unrecognised })
    }
}

struct Search<'a> {
    hints: &'a Hints<'a>,
    looks: Cell<usize>,
}

impl Search<'_> {
    /// The downloads among these items or inside them, and whatever is left.
    fn downloads(&self, place: &str, items: Vec<Item>, depth: usize) -> Result<(Vec<Batch>, Vec<Item>)> {
        let (own, mut rest) = lms::read(place, items, self.hints)?;
        let mut batches = Vec::from_iter(own);
        rest.retain(|item| item.name != FEEDBACK);
        let holders = rest.iter().filter(|item| item.may_hold_c()).count();
        if depth == MAX_WRAPPERS || holders > MAX_SIDE_BY_SIDE {
            return Ok((batches, rest));
        }
        let is_alone = holders == 1;
        let mut inner = Vec::new();
        for (at, item) in rest.iter().enumerate().filter(|(_, item)| item.is_container()) {
            let is_allowed = self.looks.replace(self.looks.get() + 1) < MAX_LOOKS;
            let Some(children) = is_allowed.then(|| item.children().ok()).flatten() else { continue };
            match self.downloads(&format!("{place}/{}", item.name), children, depth + 1) {
                Ok(found) if !found.0.is_empty() => inner.push((at, found)),
                // What is odd in one student's folder must not stop the class.
                Err(error) if is_alone || item.shape == Shape::File && !batches.is_empty() => {
                    return Err(error);
                }
                _ => {}
            }
        }
        // One name of the right shape in a student's own folder does not make it a download.
        let ids =
            |batch: &Batch| batch.uploads.iter().map(|each| each.sender.id.clone()).unique().collect_vec();
        let found = || inner.iter().flat_map(|(_, (batches, _))| batches);
        let are_all_apart = inner.len() == holders && found().flat_map(ids).all_unique();
        if !batches.is_empty() || are_all_apart || found().any(|batch| ids(batch).len() > 1) {
            for (at, (found, left)) in inner.into_iter().rev() {
                rest.splice(at..=at, left);
                batches.splice(..0, found);
            }
        }
        Ok((batches, rest))
    }
}
