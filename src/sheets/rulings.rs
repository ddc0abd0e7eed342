//! All that the instructor has decided about a class, and what that makes of each student's result.

use std::collections::HashMap;

use anyhow::Result;

use super::{
    Adjustments, Entry, Ledger, Listed, Notes, Policy, Students,
    late::Lateness,
    ties::{is_about, short_hash, tie_rows, tie_time},
};
use crate::{
    intake::Sender,
    results::{Run, Student},
};

/// An adjustment cannot be what settles this.
const EARLIER_FILE: &str = "the adjustments were made for an earlier file";

/// A student's result in the last run.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    pub student: &'a Student,
    /// Whether `--replace-class` sets it aside. The adjustments outlast that, and so does what they were made for.
    pub is_replaced: bool,
}

pub struct Rulings {
    pub adjustments: Adjustments,
    pub notes: Notes,
    policy: Option<Policy>,
    /// By student.
    listed: HashMap<String, Listed>,
}

impl Rulings {
    /// `class` has everybody who has uploaded anything. The `ledgers` are the adjustments and the notes.
    pub fn new(
        (adjustments, notes): (Option<&Ledger>, &Ledger),
        policy: Option<Policy>,
        run: &Run,
        (class, ids): (&[(&str, &Sender)], &Students),
        listed: HashMap<String, Listed>,
    ) -> Result<Self> {
        let adjustments =
            adjustments.map(|ledger| Adjustments::read(ledger, run, ids)).transpose()?.unwrap_or_default();
        if let Some(policy) = &policy {
            let times = class.iter().filter_map(|(id, sender)| {
                sender.submitted.as_deref().or_else(|| listed.get(*id)?.submitted.as_deref())
            });
            let has_flag = |(id, sender): &(&str, &Sender)| {
                sender.late.is_some() || adjustments.of(id).is_some_and(|own| own.times.has_time())
            };
            policy.check(&times.collect::<Vec<_>>(), class.iter().any(has_flag))?;
        }
        Ok(Self { adjustments, notes: Notes::read(notes, ids)?, policy, listed })
    }

    pub fn has_policy(&self) -> bool {
        self.policy.is_some()
    }

    /// The student's adjustments and notes, as they stand in their files.
    pub fn entries(&self, student: &str) -> [&[Entry]; 2] {
        [self.adjustments.of(student).map_or(&[], |own| &own.entries), self.notes.of(student)]
    }

    /// It is stored with a result, which is out of date if the two differ.
    pub fn hash(&self, student: &str) -> Option<String> {
        let entries = Some(self.entries(student)).filter(|both| both.iter().any(|own| !own.is_empty()))?;
        Some(short_hash(&entries))
    }

    pub fn apply(&self, run: &Run, student: &mut Student, before: Option<Before>, listing: &str) {
        let (id, found_in_marking) = (student.student.clone(), student.review.len());
        let listed = self.listed.get(&id);
        student.await_hand_marks(run);
        let mut foreign = tie_rows(self.entries(&id)[0], before.map(|own| own.student), student);
        if !foreign.is_empty() && !student.review.iter().any(|remark| remark == EARLIER_FILE) {
            student.review.push(EARLIER_FILE.into());
        }
        // By settling that entry, the instructor says that they hold for this file too.
        foreign.retain(|_| !self.notes.settles(student, EARLIER_FILE));
        let arrival = tie_time(
            listed.and_then(|own| own.submitted.as_deref()),
            before.filter(|own| !own.is_replaced).map(|own| own.student),
            student,
        );
        // Somebody who uploaded nothing is not late.
        let lateness = self.policy.as_ref().filter(|_| student.sender.id.is_some()).and_then(|policy| {
            let ruled = self.adjustments.of(&id).map(|own| &own.times);
            match foreign.iter().any(|row| is_about(row, "submitted")) {
                true => Some(Lateness::Unknown("the `submitted` time was given for an earlier file".into())),
                false => policy.lateness(student, arrival, ruled),
            }
        });
        self.adjustments.apply(run, student, lateness);
        self.notes.add_comments(run, student, listing);
        (student.listed_name, student.history.rulings) =
            (listed.and_then(|own| own.name.clone()), self.hash(&id));

        let is_adjusted = foreign.is_empty()
            && self.adjustments.overrule(run, &id)
            && (student.total.is_some() || student.awaits_hand_marks());
        let review = std::mem::take(&mut student.review);
        let is_settled = |(nth, remark): &(usize, String)| {
            self.notes.settles(student, remark)
                || is_adjusted && *nth < found_in_marking && remark != EARLIER_FILE
        };
        let (settled, open): (Vec<_>, Vec<_>) = review.into_iter().enumerate().partition(is_settled);
        [student.history.settled, student.review] =
            [settled, open].map(|own| own.into_iter().map(|(_, remark)| remark).collect());
    }
}
