//! Scenarios with their answers, which stand in for the model in what students are given.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Custom,
    answer::Answer,
    answers::key,
    first_format,
    learnt::PackedSet,
    manner::{Habit, Manner},
};
use crate::{
    cache::Entry,
    domain::{Interface, Scenario},
};

/// A change to any type in [`Frozen`] needs a new number, and a reader of its own for the old one.
/// `tests/stored` has a sample that must not change.
pub(super) const FORMAT: u32 = 2;

/// Some of one rule's scenarios, all of one size. The written ones come first.
#[derive(Serialize, Deserialize)]
pub struct ExportedSet {
    pub rule: String,
    pub seeded: bool,
    pub written: usize,
    pub scenarios: Arc<[Scenario]>,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frozen {
    pub format: u32,
    pub interface: Interface,
    /// For each function.
    pub habits: Vec<BTreeSet<Habit>>,
    pub sets: Vec<(ExportedSet, Vec<Answer>)>,
}

impl Custom {
    /// The text of scenarios.json.
    pub fn export(&self, sets: Vec<ExportedSet>) -> Result<String> {
        let answered = sets.into_iter().map(|set| {
            let answers = self
                .answers_to(&set.rule, &set.scenarios)?
                .into_iter()
                .map(|answer| answer.map(|answer| Answer::clone(&answer)));
            Ok((set, answers.collect::<Result<_, _>>().map_err(anyhow::Error::msg)?))
        });
        let frozen = Frozen {
            format: FORMAT,
            interface: Interface::clone(&self.interface),
            habits: self.manners.iter().map(Manner::habits).collect(),
            sets: answered.collect::<Result<_>>()?,
        };
        Ok(serde_json::to_string(&frozen)? + "\n")
    }

    /// Reading the JSON can take several times as long as marking a file, so a quicker form is kept in the `cache`.
    pub(super) fn load_export(text: &str, cache: Option<Entry>) -> Result<Self> {
        let Some(entry) = cache else { return Self::parse_export(text) };
        if let Some(custom) = entry.read().and_then(|kept| Self::unpack_export(kept).ok()) {
            return Ok(custom);
        }
        let custom = Self::parse_export(text)?;
        let sets = custom.stored.par_iter().map(|set| custom.pack(set)).collect::<Result<Vec<_>>>()?;
        entry.write(&(&custom.interface, &custom.manners, sets))?;
        Ok(custom)
    }

    fn unpack_export((interface, manners, sets): (Interface, Vec<Manner>, Vec<PackedSet>)) -> Result<Self> {
        let custom = Self { manners, ..Self::new(interface) };
        Ok(Self { stored: sets.par_iter().map(|set| custom.unpack(set)).collect::<Result<_>>()?, ..custom })
    }

    fn parse_export(text: &str) -> Result<Self> {
        let damaged = "the stored scenarios are damaged. Get them from your instructor again";
        let Versioned { format } = serde_json::from_str(text).context(damaged)?;
        let Frozen { interface, habits, sets, .. } = match format {
            1 => first_format::read(text).context(damaged)?,
            FORMAT => serde_json::from_str(text).context(damaged)?,
            _ => bail!("this roadtest reads stored scenarios up to format {FORMAT}, not {format}"),
        };
        ensure!(habits.len() == interface.functions.len(), damaged);
        let mut custom =
            Self { manners: habits.into_iter().map(Manner::new).collect(), ..Self::new(interface) };
        let mut known = std::collections::HashMap::new();
        for (set, answers) in sets {
            ensure!(answers.len() == set.scenarios.len(), damaged);
            known.extend(
                set.scenarios
                    .iter()
                    .map(|scenario| key(&set.rule, scenario))
                    .zip(answers.into_iter().map(Into::into)),
            );
            custom.stored.push(set);
        }
        Ok(Self { known: known.into(), ..custom })
    }
}
