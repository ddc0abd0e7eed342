//! Scenarios with their answers, which stand in for the model in what students are given.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Custom, Manner, answer::Answer, answers::key, first_format};
use crate::{assignments::Stored, model::Interface};

pub(super) const FORMAT: u32 = 2;

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frozen {
    pub format: u32,
    pub interface: Interface,
    /// For each function.
    pub manners: Vec<Manner>,
    pub groups: Vec<(Stored, Vec<Answer>)>,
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
        let frozen = Frozen {
            format: FORMAT,
            interface: self.interface.clone(),
            manners: self.manners.clone(),
            groups: answered.collect::<Result<_>>()?,
        };
        Ok(serde_json::to_string(&frozen)? + "\n")
    }

    pub(super) fn thaw(text: &str) -> Result<Self> {
        let damaged = "the stored scenarios are damaged. Get them from your instructor again";
        let Versioned { format } = serde_json::from_str(text).context(damaged)?;
        let Frozen { interface, manners, groups, .. } = match format {
            1 => first_format::read(text).context(damaged)?,
            FORMAT => serde_json::from_str(text).context(damaged)?,
            _ => bail!("this roadtest reads stored scenarios up to format {FORMAT}, not {format}"),
        };
        ensure!(manners.len() == interface.functions.len(), damaged);
        let mut custom = Self { manners, ..Self::new(interface) };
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
        Ok(Self { known: known.into(), ..custom })
    }
}
