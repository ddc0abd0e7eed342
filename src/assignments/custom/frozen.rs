//! Scenarios with their answers, which stand in for the model in what students are given.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Custom, answers::key, oracle::Answer};
use crate::{assignments::Stored, model::Interface};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Frozen {
    format: u32,
    interface: Interface,
    /// For each function.
    prints: Vec<bool>,
    keeps_state: bool,
    groups: Vec<(Stored, Vec<Answer>)>,
}

impl Custom {
    pub(super) fn frozen(&self, groups: Vec<Stored>) -> Result<String> {
        let answered = groups.into_iter().map(|group| {
            let answers = self
                .answers_to(&group.rule, &group.scenarios)?
                .into_iter()
                .map(|answer| answer.map(|answer| Answer::clone(&answer)));
            Ok((group, answers.collect::<Result<_, _>>().map_err(anyhow::Error::msg)?))
        });
        let prints = self.printing.iter().map(|prints| prints.load(Relaxed)).collect();
        let frozen = Frozen {
            format: FORMAT,
            interface: self.interface.clone(),
            prints,
            keeps_state: self.keeps_state,
            groups: answered.collect::<Result<_>>()?,
        };
        Ok(serde_json::to_string(&frozen)? + "\n")
    }

    pub(super) fn thaw(text: &str) -> Result<Self> {
        let damaged = "the stored scenarios are damaged. Get them from your instructor again";
        let Versioned { format } = serde_json::from_str(text).context(damaged)?;
        ensure!(format == FORMAT, "this roadtest reads stored scenarios of format {FORMAT}, not {format}");
        let Frozen { interface, prints, keeps_state, groups, .. } =
            serde_json::from_str(text).context(damaged)?;
        ensure!(prints.len() == interface.functions.len(), damaged);
        let mut custom = Self::new(interface);
        custom.printing = prints.into_iter().map(Into::into).collect();
        let mut known = std::collections::HashMap::new();
        for (group, answers) in groups {
            ensure!(answers.len() == group.scenarios.len(), damaged);
            known.extend(
                group
                    .scenarios
                    .iter()
                    .map(|scenario| key(&group.rule, scenario))
                    .zip(answers.into_iter().map(Into::into)),
            );
            custom.stored.push(group);
        }
        Ok(Self { known: known.into(), keeps_state, ..custom })
    }
}
