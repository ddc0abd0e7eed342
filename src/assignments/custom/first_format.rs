//! Reads scenarios.json 1 as today's format.

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    Manner,
    answer::{Answer, stretches},
    expression::width,
    frozen::{FORMAT, Frozen},
    memory::{JUNK, variables},
};
use crate::{
    assignments::Stored,
    model::{Interface, Layout, Scenario, Size, Type},
};

pub fn read(text: &str) -> Result<Frozen> {
    let mut json = serde_json::from_str(text)?;
    add_layouts(&mut json)?;
    Ok(serde_json::from_value::<FirstFormat>(json)?.into())
}

/// It stored no layouts, as it had only plain structs, with each field at its natural alignment.
fn add_layouts(json: &mut Json) -> Result<()> {
    fn alignment(of: &Type) -> usize {
        match of {
            Type::Array(of, _) | Type::Const(of) => alignment(of),
            Type::Struct { fields, .. } => fields.iter().map(|(_, of)| alignment(of)).max().unwrap_or(1),
            _ => width(of).max(1),
        }
    }
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(add_layouts)?,
        Json::Object(keys) => keys.values_mut().try_for_each(add_layouts)?,
        _ => {}
    }
    if let Some(record) = json.get_mut("Struct") {
        let (mut layout, mut widest) = (Layout::default(), 1);
        for (_, of) in Vec::<(String, Type)>::deserialize(&record["fields"])? {
            let offset = layout.width.next_multiple_of(alignment(&of));
            layout.offsets.push(offset);
            (layout.width, widest) = (offset + width(&of), alignment(&of).max(widest));
        }
        layout.width = layout.width.next_multiple_of(widest);
        record["layout"] = serde_json::to_value(layout)?;
    }
    Ok(())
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
    fn from(FirstFormat { mut interface, prints, keeps_state, mut groups }: FirstFormat) -> Self {
        for (group, answers) in &mut groups {
            group.scenarios.iter().zip(answers).for_each(|(scenario, answer)| guess_unset(scenario, answer));
        }
        // Only the scenarios have each struct with its lengths worked out.
        let answered = groups.iter().flat_map(|(group, answers)| group.scenarios.iter().zip(answers));
        let types = answered.flat_map(|(scenario, answer)| {
            let own = variables(scenario).into_iter().map(|variable| &variable.of).chain([&answer.returns]);
            own.map(|of| (&scenario.size, of.innermost()))
        });
        let structs = types.filter(|(_, of)| matches!(of, Type::Struct { .. }));
        let structs = structs.unique_by(|(size, of)| (size.to_string(), of.declare("")));
        interface.structs = structs.map(|(size, of)| (size.clone(), of.clone())).collect();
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
