//! Smaller scenarios than one that fails. Its choices are edited and drawn again, so each keeps to its rule.

use std::{cell::LazyCell, rc::Rc, sync::Arc};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{
    Custom,
    answer::packed_length,
    answers,
    choices::{Made, Record, bulk},
    drawing::Sketch,
    edits::{Edit, edited},
};
use crate::{
    assignments::Batches,
    domain::{Drawn, Scenario},
};

/// A batch in which something fails ends a round of shrinking, and each batch costs a few workers.
const BATCH: usize = 32;
/// Nobody follows more calls than this one by one.
const CALLS_TO_FOLLOW: usize = 24;

/// A drawn scenario, as the start of a round.
struct Start<'a> {
    custom: &'a Custom,
    scenario: &'a Scenario,
    rule: &'a str,
    made: Made,
}

impl Custom {
    fn start<'a>(&'a self, scenario: &'a Scenario) -> Option<Start<'a>> {
        let drawn = scenario.drawn.as_ref()?;
        Some(Start {
            custom: self,
            scenario,
            rule: &drawn.inputs,
            made: postcard::from_bytes(&drawn.choices).ok()?,
        })
    }

    /// A rule may ask for a game of fifty moves. The board that they leave is drawn, so tidier moves are worth nothing.
    pub(super) fn can_become_short(&self, scenario: &Scenario) -> bool {
        let simplest = || self.start(scenario)?.drawn([Made::new()]).ok()?.pop().flatten();
        scenario.calls.len() <= CALLS_TO_FOLLOW
            || !scenario.is_staged()
            || simplest().is_none_or(|(simplest, _)| simplest.calls.len() <= CALLS_TO_FOLLOW)
    }

    /// Each is one edit away.
    pub(super) fn smaller<'a>(&'a self, scenario: &'a Scenario) -> Option<Batches<'a>> {
        let start = Rc::new(self.start(scenario)?);

        let own = start.clone();
        let edits = LazyCell::new(move || {
            let drawing = own.drawn([own.made.clone()]).ok()?.pop().flatten();
            Some(drawing.map(|(_, record)| record.edits()).unwrap_or_default())
        });
        Some(Box::new((0..).map_while(move |nth: usize| {
            start.remembered(&nth, || {
                let edits = edits.as_ref().context("a builder could not be run")?.chunks(BATCH).nth(nth);
                edits.map(|edits| start.after(edits.iter().map(|edit| vec![edit]).collect())).transpose()
            })
        })))
    }

    /// See [`Scenarios::combined`](crate::assignments::Scenarios::combined).
    pub(super) fn together(&self, scenario: &Scenario, failing: &[Scenario]) -> Option<Vec<Scenario>> {
        let start = self.start(scenario)?;
        let edit = |each: &Scenario| postcard::from_bytes::<Edit>(&each.drawn.as_ref()?.edit).ok();
        let edits = failing.iter().filter_map(edit).collect_vec();
        // Either half of a list may do, and yet not both.
        let is_mild = |(nth, edit): &(usize, &Edit)| *nth == 0 || matches!(edit, Edit::Lower(..));
        let mild = edits.iter().enumerate().filter(is_mild).map(|(_, edit)| edit).collect_vec();
        let groups = [edits.iter().collect_vec(), mild].into_iter().flat_map(|all| {
            let n = all.len();
            let counts = [n, n.saturating_sub(1), n.saturating_sub(2), 3 * n / 4, n / 2, n / 4];
            counts.into_iter().unique().filter(|count| *count > 1).map(move |count| all[..count].to_vec())
        });
        start.remembered(&edits, || {
            let mut all = start.after(groups.collect())?;
            all.sort_by_cached_key(|each| self.start(each).map(|own| bulk(&own.made)));
            Ok(Some(all))
        })
    }
}

impl Start<'_> {
    fn drawn(&self, all: impl IntoIterator<Item = Made>) -> Result<Vec<Option<(Scenario, Record)>>> {
        let sketches = all.into_iter().map(Sketch::of).collect_vec();
        let drawings = self.custom.draw_all(self.rule, &self.scenario.size, &sketches, false)?;
        Ok(drawings.into_iter().map(Result::ok).collect())
    }

    /// A scenario for each group of edits, if it is smaller and new.
    fn after(&self, groups: Vec<Vec<&Edit>>) -> Result<Vec<Scenario>> {
        let made = groups.iter().map(|edits| (edited(&self.made, edits.iter().copied()), edits[0]));
        let (made, edits): (Vec<_>, Vec<_>) = made.unique_by(|(made, _)| postcard::to_vec(made).ok()).unzip();
        let most = bulk(&self.made);
        let smaller = self.drawn(made)?.into_iter().zip(edits).filter_map(|(drawing, edit)| {
            let (scenario, _) = drawing.filter(|(_, record)| bulk(&record.made) < most)?;
            let drawn =
                Drawn { edit: postcard::to_vec(edit).ok()?, ..Drawn::clone(scenario.drawn.as_ref()?) };
            Some(Scenario { drawn: Some(drawn.into()), ..scenario })
        });
        Ok(smaller.unique_by(|scenario| answers::key("", scenario)).collect())
    }

    /// `question` tells it from the other batches that are made from this start. If a builder cannot be run, this one
    /// example is larger than it might be.
    fn remembered(
        &self,
        question: &impl serde::Serialize,
        make: impl FnOnce() -> Result<Option<Vec<Scenario>>>,
    ) -> Option<Vec<Scenario>> {
        let key =
            blake3::hash(&postcard::to_vec(&(self.rule, &self.scenario.size, &self.made, question)).ok()?);
        let batch = self.custom.recent_batches.get(&key).or_else(|| {
            let batch = Arc::new(make().ok()?);
            self.custom.recent_batches.keep([(key, batch.clone())], packed_length(&batch));
            Some(batch)
        })?;
        Option::clone(&batch)
    }
}
