//! All that the instructor has decided about a class, and what that makes of each student's result.

use std::collections::HashMap;

use anyhow::Result;

use super::{Adjustments, Entry, Ledger, Listed, Notes, Policy, Students};
use crate::{
    intake::Sender,
    results::{Run, Student},
};

/// An adjustment cannot be what settles this.
pub const EARLIER_FILE: &str = "the adjustments were made for an earlier file";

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
        Some(blake3::hash(serde_json::json!(entries).to_string().as_bytes()).to_hex()[..16].into())
    }

    pub fn apply(&self, run: &Run, student: &mut Student, listing: &str) {
        let (id, found_in_marking) = (student.student.clone(), student.review.len());
        let listed = self.listed.get(&id);
        student.await_hand_marks(run);
        // Somebody who uploaded nothing is not late.
        let lateness = self.policy.as_ref().filter(|_| student.sender.id.is_some()).and_then(|policy| {
            let time = listed.and_then(|own| own.submitted.as_deref());
            policy.lateness(&student.sender, time, self.adjustments.of(&id).map(|own| &own.times))
        });
        self.adjustments.apply(run, student, lateness);
        self.notes.add_comments(run, student, listing);
        (student.listed_name, student.history.rulings) =
            (listed.and_then(|own| own.name.clone()), self.hash(&id));

        let is_adjusted =
            self.adjustments.overrule(run, &id) && (student.total.is_some() || student.awaits_hand_marks());
        let is_settled = |(nth, remark): &(usize, String)| {
            self.notes.settles(&id, remark)
                || is_adjusted && *nth < found_in_marking && remark != EARLIER_FILE
        };
        let (settled, open): (Vec<_>, Vec<_>) =
            std::mem::take(&mut student.review).into_iter().enumerate().partition(is_settled);
        [student.history.settled, student.review] =
            [settled, open].map(|own| own.into_iter().map(|(_, remark)| remark).collect());
    }
}
