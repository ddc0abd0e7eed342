//! The bulk downloads of each LMS, recognised by the names in them.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use anyhow::Result;

pub use self::brightspace::time_in_words;
pub use self::moodle::{feedback as moodle_feedback, spelling as moodle_spelling};
use super::{
    item::Item,
    layout::{Batch, Hints},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// From the one with the most particular names.
const ALL: [Lms; 5] = [Lms::Gradescope, Lms::Moodle, Lms::Brightspace, Lms::Blackboard, Lms::Canvas];

impl Lms {
    pub fn describe(lms: Option<Self>) -> String {
        lms.map_or("one folder or file a student".into(), |lms| format!("a {lms:?} download"))
    }

    fn claims(self, item: &Item) -> bool {
        match self {
            Self::Canvas => canvas::claims(item),
            Self::Moodle => moodle::Entry::parse(&item.name).is_some(),
            Self::Blackboard => blackboard::Entry::parse(&item.name).is_some(),
            Self::Brightspace => brightspace::Entry::parse(&item.name).is_some(),
            Self::Gradescope => item.name == gradescope::METADATA || item.name.starts_with("submission_"),
        }
    }

    /// How many of the items are named in its way, if they outnumber the others that could be work.
    fn fit(self, items: &[Item]) -> Option<usize> {
        let (own, others): (Vec<_>, Vec<_>) = items.iter().partition(|item| self.claims(item));
        let fits = match self {
            Self::Gradescope => own.iter().any(|item| item.name == gradescope::METADATA),
            Self::Moodle => true,
            _ => own.len() >= others.iter().filter(|item| item.may_hold_c()).count(),
        };
        Some(own.len()).filter(|count| fits && *count > 0)
    }
}

/// The download that these items are, if they are one, and the items that are no part of it.
pub(super) fn read(place: &str, items: Vec<Item>, hints: &Hints) -> Result<(Option<Batch>, Vec<Item>)> {
    let allowed = ALL.into_iter().filter(|lms| hints.layout.is_none_or(|layout| layout.lms() == Some(*lms)));
    let best = allowed.rev().filter_map(|lms| Some((lms.fit(&items)?, lms))).max_by_key(|(count, _)| *count);
    let Some((_, lms)) = best else { return Ok((None, items)) };
    let (own, mut rest): (Vec<_>, Vec<_>) = items.iter().cloned().partition(|item| lms.claims(item));
    let uploads = match lms {
        Lms::Canvas => canvas::read(place, &own, hints)?,
        Lms::Moodle => Some(moodle::read(&own)),
        Lms::Blackboard => blackboard::read(&own, hints.layout.is_some()),
        Lms::Brightspace => {
            rest.retain(|item| item.name != brightspace::INDEX);
            Some(brightspace::read(&own))
        }
        Lms::Gradescope => Some(gradescope::read(&own)?),
    };
    Ok(uploads.map_or((None, items), |uploads| {
        (Some(Batch { lms: Some(lms), place: place.into(), uploads }), rest)
    }))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of a text, as one number.
fn digits(text: &str) -> Option<u64> {
    text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok()
}
