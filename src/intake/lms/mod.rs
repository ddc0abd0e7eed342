//! The bulk downloads of each LMS, recognised by the names in them.

mod blackboard;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::moodle::feedback as moodle_feedback;
use super::{Roster, Submission, item::Item};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
}

impl Lms {
    fn claims(self, item: &Item) -> bool {
        match self {
            Self::Canvas => canvas::Entry::parse(item, &HashSet::new()).is_some(),
            Self::Moodle => moodle::Entry::parse(&item.name).is_some(),
            Self::Blackboard => blackboard::Entry::parse(&item.name).is_some(),
            Self::Gradescope => item.name == gradescope::METADATA || item.name.starts_with("submission_"),
        }
    }
}

/// Canvas has the least particular names, so it comes last and needs half of them.
pub(super) fn recognise(items: &[Item]) -> Option<Lms> {
    let count = |lms: Lms| items.iter().filter(|item| lms.claims(item)).count();
    let exported = items.iter().any(|item| item.name == gradescope::METADATA).then_some(Lms::Gradescope);
    let named = || [Lms::Moodle, Lms::Blackboard].into_iter().find(|lms| count(*lms) > 0);
    exported
        .or_else(named)
        .or_else(|| (count(Lms::Canvas) >= items.len().div_ceil(2).max(1)).then_some(Lms::Canvas))
}

type Download = (Lms, Vec<Submission>, Vec<Item>);

/// The submissions, and the items that are not named as that LMS names them.
pub(super) fn read(items: &[Item], roster: &Roster) -> Result<Option<Download>> {
    let Some(lms) = recognise(items) else { return Ok(None) };
    let (own, rest): (Vec<_>, Vec<_>) = items.iter().cloned().partition(|item| lms.claims(item));
    let submissions = match lms {
        Lms::Canvas => canvas::read(&own, &roster.ids),
        Lms::Moodle => moodle::read(&own, &roster.teams),
        Lms::Blackboard => blackboard::read(&own),
        Lms::Gradescope => gradescope::read(&own)?,
    };
    Ok(Some((lms, submissions, rest)))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
