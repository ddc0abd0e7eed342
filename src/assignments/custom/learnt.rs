//! What asking the model has taught, in a form that a later run can take over without asking again.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Custom, ExportedSet, answer::Packed, answers::key, compare_as::StringRows, manner::Manner};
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

/// Some of one rule's scenarios with their answers. The written ones come first.
#[derive(Serialize, Deserialize)]
pub struct PackedSet {
    rule: String,
    seeded: bool,
    written: usize,
    /// Packed apart, so that sets can be unpacked side by side.
    #[serde(with = "serde_bytes")]
    entries: Vec<u8>,
}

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

    pub fn pack(&self, ExportedSet { rule, seeded, written, scenarios }: &ExportedSet) -> Result<PackedSet> {
        let entries = scenarios.iter().zip(self.answers_to(rule, scenarios)?).map(|(scenario, answer)| {
            Ok((scenario, scenario.drawn.clone(), Packed(answer.map_err(anyhow::Error::msg)?)))
        });
        let entries = postcard::to_vec(&entries.collect::<Result<Vec<Entry<_>>>>()?)?;
        Ok(PackedSet { rule: rule.clone(), seeded: *seeded, written: *written, entries })
    }

    /// From now on their answers are known.
    pub fn unpack(&self, PackedSet { rule, seeded, written, entries }: &PackedSet) -> Result<ExportedSet> {
        let entries: Vec<Entry<Scenario>> = postcard::from_bytes(entries)?;
        let (answers, scenarios): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .map(|(scenario, drawn, answer)| {
                ((key(rule, &scenario), answer.0), Scenario { drawn, ..scenario })
            })
            .unzip();
        self.known.write().extend(answers);
        Ok(ExportedSet {
            rule: rule.clone(),
            seeded: *seeded,
            written: *written,
            scenarios: scenarios.into(),
        })
    }
}
