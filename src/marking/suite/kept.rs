//! Keeps a suite's scenarios and the model's answers in the user's cache. Drawing and answering them can take
//! many times as long as marking a file.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ScenarioSet, Suite, bind, build::RuleSets};
use crate::{
    assignments::custom::{Custom, Learnt, PackedSet},
    cache::Entry,
    rubric::{Answers, Rubric, Rule},
    tools::LazyTools,
};

/// Where one suite is kept.
pub(super) struct Place(Entry);

#[derive(Serialize, Deserialize)]
pub(super) struct KeptSet {
    hidden: bool,
    packed: PackedSet,
}

/// For each rule of each task.
pub(super) type KeptSets = Vec<Vec<KeptSet>>;

impl Place {
    /// `None` if no model is asked, or nothing is to be kept.
    pub fn of(rubric: &Rubric, seed: u64, tools: &LazyTools) -> Result<Option<Self>> {
        if !matches!(rubric.answers.value, Answers::Model { .. }) {
            return Ok(None);
        }
        // The part that students may run has the hash of the whole.
        let rules = rubric.tasks.iter().flat_map(|task| &task.rules);
        let part = (rubric.private_seed, rules.map(|rule| (&rule.id.value, rule.cases.len())).collect_vec());
        Ok(tools()?.cache_for(&[&rubric.hash, &format!("{seed} {part:?}")]).map(Self))
    }

    pub fn read(&self) -> Option<(Learnt, KeptSets)> {
        self.0.read()
    }

    pub fn write(&self, custom: &Custom, all: &[RuleSets]) -> Result<()> {
        let kept = |set: &ScenarioSet| {
            Ok(KeptSet { hidden: set.hidden, packed: custom.pack(&set.exported(&set.target.inputs))? })
        };
        let sets =
            all.par_iter().map(|(_, sets)| sets.iter().map(kept).collect()).collect::<Result<KeptSets>>()?;
        self.0.write(&(custom.learnt(), sets))
    }
}

impl Suite {
    pub(super) fn kept_sets(&self, custom: &Custom, rule: &Rule, kept: &[KeptSet]) -> Result<RuleSets> {
        let target = bind::target(&self.assignment, rule)?;
        let set = |KeptSet { hidden, packed }: &KeptSet| {
            let own = custom.unpack(packed)?;
            Ok(self.set(&target, (*hidden, own.seeded), own.scenarios, own.written))
        };
        let sets = kept.iter().map(set).flatten_ok().collect::<Result<_>>()?;
        Ok((target, sets))
    }
}
