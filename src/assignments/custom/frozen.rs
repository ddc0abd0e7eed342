//! Scenarios with their answers, which stand in for the model in what students are given.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Custom, Manner,
    answer::{Answer, stretches},
    answers::key,
    expression::width,
    memory::{JUNK, variables},
};
use crate::{
    assignments::Stored,
    model::{Interface, Scenario, Size, Type},
};

const FORMAT: u32 = 2;

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Frozen {
    format: u32,
    interface: Interface,
    /// For each function.
    manners: Vec<Manner>,
    groups: Vec<(Stored, Vec<Answer>)>,
}

/// It knew only whether the model had any variable, and told what was unset by its looks.
#[derive(Deserialize)]
struct FirstFormat {
    interface: Interface,
    prints: Vec<bool>,
    keeps_state: bool,
    groups: Vec<(Stored, Vec<Answer>)>,
}

impl From<FirstFormat> for Frozen {
    fn from(FirstFormat { interface, prints, keeps_state, mut groups }: FirstFormat) -> Self {
        for (group, answers) in &mut groups {
            group.scenarios.iter().zip(answers).for_each(|(scenario, answer)| guess_unset(scenario, answer));
        }
        let manner = |prints: bool| Manner {
            prints: prints.into(),
            needs_set_up: keeps_state.into(),
            remembers: keeps_state.into(),
        };
        Self { format: FORMAT, interface, manners: prints.into_iter().map(manner).collect(), groups }
    }
}

fn guess_unset(scenario: &Scenario, answer: &mut Answer) {
    /// The compilers filled an unset local with 0xFE or 0xAA.
    fn mark(of: &Type, bytes: &[u8], is_in_struct: bool, mask: &mut [bool]) {
        let Some(members) = of.members(&Size::default()) else {
            let is_all = |junk: u8| bytes.iter().all(|byte| *byte == junk);
            return mask
                .fill(is_all(JUNK) || is_in_struct && bytes.len() > 1 && (is_all(0xFE) || is_all(0xAA)));
        };
        for (offset, member) in members {
            let part = offset..offset + width(member);
            mark(
                member,
                &bytes[part.clone()],
                is_in_struct || matches!(of, Type::Struct { .. }),
                &mut mask[part],
            );
        }
    }
    let before = answer.before(scenario);
    let left = variables(scenario)
        .into_iter()
        .zip(&before)
        .enumerate()
        .map(|(at, (each, before))| (&each.of, answer.after(at, before)));
    let unset = |(of, bytes): (&Type, Vec<u8>)| {
        let mut mask = vec![false; bytes.len()];
        if bytes.len() == width(of) {
            mark(of, &bytes, false, &mut mask);
        }
        stretches(mask.into_iter())
    };
    answer.unset_after = left.chain([(&answer.returns, answer.returned.clone())]).map(unset).collect();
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
            1 => serde_json::from_str::<FirstFormat>(text).context(damaged)?.into(),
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
