//! What asking the model has taught, in a form that a later run can take over without asking again.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Custom, answer::Packed, answers::key, compare_as::StringRows, manner::Manner};
use crate::domain::{Drawn, Scenario};

/// All but the scenarios and their answers.
#[derive(Serialize, Deserialize)]
pub struct Learnt {
    pub(super) manners: Vec<Manner>,
    pub(super) string_rows: HashMap<String, StringRows>,
    /// The rules whose inputs name what their set-up calls leave.
    pub(super) read_state: Vec<String>,
}

/// A scenario with what its own serialisation leaves out.
type Entry<S> = (S, Option<Arc<Drawn>>, Packed);

impl Custom {
    pub fn learnt(&self) -> Learnt {
        Learnt {
            manners: self.manners.clone(),
            string_rows: self.string_rows.read().clone(),
            read_state: self
                .rules
                .iter()
                .filter(|(_, rule)| rule.reads_state)
                .map(|(id, _)| id.clone())
                .collect(),
        }
    }

    /// Some of a rule's scenarios with their answers.
    pub fn pack(&self, rule: &str, scenarios: &[Scenario]) -> Result<Vec<u8>> {
        let entries = scenarios.iter().zip(self.answers_to(rule, scenarios)?).map(|(scenario, answer)| {
            Ok((scenario, scenario.drawn.clone(), Packed(answer.map_err(anyhow::Error::msg)?)))
        });
        Ok(postcard::to_vec(&entries.collect::<Result<Vec<Entry<_>>>>()?)?)
    }

    /// From now on their answers are known.
    pub fn unpack(&self, rule: &str, bytes: &[u8]) -> Result<Vec<Scenario>> {
        let entries: Vec<Entry<Scenario>> = postcard::from_bytes(bytes)?;
        let (answers, scenarios): (Vec<_>, _) = entries
            .into_iter()
            .map(|(scenario, drawn, answer)| {
                ((key(rule, &scenario), answer.0), Scenario { drawn, ..scenario })
            })
            .unzip();
        self.known.write().extend(answers);
        Ok(scenarios)
    }
}
