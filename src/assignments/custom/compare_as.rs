//! How each variable of a scenario is compared: as text or cell by cell, and how far.

use std::collections::BTreeMap;

use super::{answer::Answer, expression::real, names::Names};
use crate::{
    domain::{CompareAs, Scenario, Signature, Type, Value},
    rubric::{Input, Recipe},
};

fn buffer(given: &Value) -> Option<usize> {
    given.variable().map(|id| id.0)
}

/// `up_to` may name the result, or any number as the call leaves it.
pub fn names_afterwards<'a>(
    signature: &Signature,
    scenario: &Scenario,
    answer: &Answer,
    mut names: Names<'a>,
) -> Names<'a> {
    let (variables, before) = (&scenario.variables, answer.before(scenario));
    for (parameter, given) in signature.parameters.iter().zip(scenario.observed_arguments()) {
        let after = |at: usize| variables[at].of.decode(&answer.after(at, &before[at]));
        let number = buffer(given).map_or(Some(given.clone()), |at| {
            (!matches!(variables[at].of, Type::Array(..))).then(|| after(at))?
        });
        let of = buffer(given).map_or(&parameter.of, |at| &variables[at].of);
        number.into_iter().for_each(|number| names.bind(&parameter.name, of, number));
    }
    answer
        .returns
        .decode(&answer.returned)
        .into_iter()
        .for_each(|result| names.bind("result", &answer.returns, result));
    names
}

/// One for each variable, and one for the result. An error completes "the model solution ...".
pub fn of(
    signature: &Signature,
    recipe: Option<&Recipe>,
    scenario: &Scenario,
    names: &Names,
) -> Result<Vec<CompareAs>, String> {
    let (variables, pairs) =
        (&scenario.variables, || signature.parameters.iter().zip(scenario.observed_arguments()));
    let mut compare_as = vec![CompareAs::default(); variables.len() + 1];
    for (parameter, at) in pairs().filter_map(|(parameter, given)| Some((parameter, buffer(given)?))) {
        let input = recipe.and_then(|recipe| recipe.inputs.get(&parameter.name));
        as_asked(&variables[at].of, input, None, "", &mut compare_as[at].texts);
    }
    for (variable, how) in variables.iter().zip(&mut compare_as) {
        as_given(&variable.of, &variable.initial, "", &mut how.texts);
    }
    for (path, count) in recipe.iter().flat_map(|recipe| &recipe.up_to) {
        let (name, field) = path.split_once('.').map_or((&**path, None), |(name, field)| (name, Some(field)));
        if name == "result" && signature.returns.holds_pointer() {
            continue;
        }
        let unknown = || format!("has no array `{path}` for `up_to`");
        let at = pairs()
            .find(|(parameter, _)| parameter.name == name)
            .and_then(|(_, given)| buffer(given))
            .ok_or_else(unknown)?;
        if variables[at].of.holds_pointer() {
            continue;
        }
        let (mut names, mut of) = (names.clone(), &variables[at].of);
        if let (Some(field), Type::Struct { fields, .. }, Some(Value::List(values))) =
            (field, of, names.values.get(name).cloned())
        {
            names.values.extend(fields.iter().map(|(name, _)| name.clone()).zip(values));
            of = fields.iter().find(|(own, _)| own == field).map_or(&Type::Void, |(_, of)| of);
        }
        let count = names.evaluate(&count.0.replace(&format!("{name}."), "")).and_then(|count| real(&count));
        let count = count.map_err(|error| format!("has no `up_to`, as {},", String::from(error)))? as usize;
        match (field, of) {
            (None, Type::Array(..)) => compare_as[at].count = Some(count),
            (Some(field), Type::Array(..)) => compare_as[at].fields.push((field.into(), count)),
            _ => return Err(unknown()),
        }
    }
    Ok(compare_as)
}

/// Notes what each `text` says. One that is further in overrules `outer`.
fn as_asked(
    of: &Type,
    input: Option<&Input>,
    outer: Option<bool>,
    path: &str,
    texts: &mut Vec<(String, bool)>,
) {
    let shape = input.and_then(Input::shape);
    let asked = shape.and_then(|shape| shape.text).or(outer);
    match of {
        Type::Array(element, _) if **element == Type::Char => {
            texts.extend(asked.map(|is_text| (path.into(), is_text)))
        }
        Type::Array(element, _) => {
            as_asked(element, shape.and_then(|shape| shape.each.as_ref()), asked, path, texts)
        }
        Type::Struct { fields, .. } => {
            for (name, of) in fields {
                as_asked(
                    of,
                    shape.and_then(|shape| shape.fields.get(name)),
                    asked,
                    &format!("{path}.{name}"),
                    texts,
                );
            }
        }
        _ => {}
    }
}

/// What starts as a string is one, and what starts as cells is not.
fn as_given(of: &Type, value: &Value, path: &str, texts: &mut Vec<(String, bool)>) {
    match (of, value) {
        (Type::Array(..), Value::Text(_)) => texts.push((path.into(), true)),
        (Type::Array(element, _), Value::List(values)) => match values.first() {
            Some(_) if **element == Type::Char => texts.push((path.into(), false)),
            Some(first) => as_given(element, first, path, texts),
            None => {}
        },
        (Type::Struct { fields, .. }, Value::List(values)) => {
            for ((name, of), value) in fields.iter().zip(values) {
                as_given(of, value, &format!("{path}.{name}"), texts);
            }
        }
        _ => {}
    }
}

/// The rows of `char` that the model fills with strings, where nothing else says what they are.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct StringRows {
    /// By variable and path: whether every row so far could be a string, and whether any has had text.
    seen: BTreeMap<(String, String), (bool, bool)>,
}

impl StringRows {
    pub fn watch(&mut self, scenario: &Scenario, answer: &Answer) {
        let (variables, before) = (&scenario.variables, answer.before(scenario));
        let left = variables
            .iter()
            .enumerate()
            .map(|(at, each)| (&*each.name, &each.of, answer.after(at, &before[at])));
        for (nth, (name, of, bytes)) in
            left.chain([("", &answer.returns, answer.returned.clone())]).enumerate()
        {
            if bytes.len() == of.width() {
                self.watch_rows(of, (&bytes, &answer.mask(nth, bytes.len())), name, "");
            }
        }
    }

    fn watch_rows(&mut self, of: &Type, (bytes, unset): (&[u8], &[bool]), name: &str, path: &str) {
        if !matches!(of.innermost(), Type::Char | Type::Struct { .. }) || of.is_chars() {
            return;
        }
        for (index, (offset, member)) in of.members().into_iter().flatten().enumerate() {
            let (bytes, unset) = (&bytes[offset..][..member.width()], &unset[offset..][..member.width()]);
            if let Type::Struct { fields, .. } = of {
                self.watch_rows(member, (bytes, unset), name, &format!("{path}.{}", fields[index].0));
            } else if !member.is_chars() {
                self.watch_rows(member, (bytes, unset), name, path);
            } else if unset.contains(&false) {
                let length = bytes
                    .iter()
                    .take_while(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
                    .count();
                let ends = bytes.get(length) == Some(&0)
                    && (length..bytes.len()).all(|at| bytes[at] == 0 || unset[at]);
                let (all, any) = self.seen.entry((name.into(), path.into())).or_insert((true, false));
                (*all, *any) = (*all && ends, *any || length > 0);
            }
        }
    }

    pub fn apply(&self, scenario: &Scenario, compare_as: &mut [CompareAs]) {
        for ((name, path), _) in self.seen.iter().filter(|(_, seen)| **seen == (true, true)) {
            let variables = &scenario.variables;
            let at = variables.iter().map(|each| &*each.name).chain([""]).position(|own| own == name);
            at.into_iter().for_each(|at| compare_as[at].texts.push((path.clone(), true)));
        }
    }
}
