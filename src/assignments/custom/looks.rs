//! How each variable of a scenario is compared: as text or cell by cell, and how far.

use serde::{Deserialize, Serialize};

use super::{
    expression::{Names, real},
    memory::{buffer_of, variables},
    oracle::Answer,
};
use crate::{
    model::{Scenario, Signature, Size, Type, Value},
    rubric::{Input, Recipe},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Look {
    /// Whether its arrays of `char` are strings. By default, those of one dimension are.
    pub is_text: Option<bool>,
    /// How many of its elements count, if not all.
    pub count: Option<usize>,
    /// The same for arrays that are its fields.
    pub fields: Vec<(String, usize)>,
}

/// One for each variable. An error completes "the model solution ...".
pub fn of(
    signature: &Signature,
    recipe: Option<&Recipe>,
    scenario: &Scenario,
    answer: &Answer,
    mut names: Names,
) -> Result<Vec<Look>, String> {
    // `up_to` may name the result, or any number as the call leaves it.
    let (variables, before, fixed) = (variables(scenario), answer.before(scenario), Size::default());
    let buffer = |given| buffer_of(&variables, given);
    let pairs =
        || signature.parameters.iter().zip(scenario.calls.last().map_or(&[][..], |call| &call.arguments));
    for (parameter, given) in pairs() {
        let after = |at: usize| variables[at].of.decode(&answer.after(at, &before[at]), &fixed);
        let number = buffer(given).map_or(Some(given.clone()), |at| {
            (!matches!(variables[at].of, Type::Array(..))).then(|| after(at))?
        });
        names.values.extend(number.map(|number| (parameter.name.clone(), number)));
    }
    names
        .values
        .extend(answer.returns.decode(&answer.returned, &fixed).map(|result| ("result".into(), result)));
    let has_text =
        |value: &Value| matches!(value, Value::List(rows) if matches!(rows.first(), Some(Value::Text(_))));
    let mut looks: Vec<_> = variables
        .iter()
        .map(|variable| Look { is_text: has_text(&variable.initial).then_some(true), ..Look::default() })
        .collect();
    for (parameter, at) in pairs().filter_map(|(parameter, given)| Some((parameter, buffer(given)?))) {
        let shape = recipe.and_then(|recipe| recipe.inputs.get(&parameter.name)).and_then(Input::shape);
        let is_cells = matches!(&variables[at].initial, Value::List(cells) if matches!(cells.first(), Some(Value::Int(_))));
        let look = &mut looks[at];
        look.is_text = shape
            .and_then(|shape| shape.text)
            .or(look.is_text)
            .or((is_cells && matches!(variables[at].of, Type::Array(..))).then_some(false));
    }
    for (path, count) in recipe.iter().flat_map(|recipe| &recipe.up_to) {
        let (name, field) = path.split_once('.').map_or((&**path, None), |(name, field)| (name, Some(field)));
        let unknown = || format!("has no array `{path}` for `up_to`");
        let at = pairs()
            .find(|(parameter, _)| parameter.name == name)
            .and_then(|(_, given)| buffer(given))
            .ok_or_else(unknown)?;
        let (mut names, mut of) = (names.clone(), &variables[at].of);
        if let (Some(field), Type::Struct { fields, .. }, Some(Value::List(values))) =
            (field, of, names.values.get(name).cloned())
        {
            names.values.extend(fields.iter().map(|(name, _)| name.clone()).zip(values));
            of = fields.iter().find(|(own, _)| own == field).map_or(&Type::Void, |(_, of)| of);
        }
        let count = names.evaluate(&count.0.replace(&format!("{name}."), "")).and_then(|count| real(&count));
        let count = count.map_err(|snag| format!("has no `up_to`, as {},", String::from(snag)))? as usize;
        match (field, of) {
            (None, Type::Array(..)) => looks[at].count = Some(count),
            (Some(field), Type::Array(..)) => looks[at].fields.push((field.into(), count)),
            _ => return Err(unknown()),
        }
    }
    Ok(looks)
}
