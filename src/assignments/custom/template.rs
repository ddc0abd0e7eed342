//! Text in which each `{expression}` is filled in: standard input, and strings such as `item{n}`.

use itertools::Itertools;

use super::{
    expression::{DrawError, elements, invalid},
    names::Names,
};
use crate::{
    domain::{Type, Value},
    repro::literal,
    source::{Kind, spellings},
};

/// `{{` and `}}` stand for a brace. A `char` is put in as itself, and an array's elements with spaces between.
pub fn fill(template: &str, names: &Names) -> Result<String, DrawError> {
    fill_with(template, |expression| evaluated(expression, names))
}

/// `value_of` gives the text for what lies between two braces.
pub fn fill_with(
    template: &str,
    mut value_of: impl FnMut(&str) -> Result<String, DrawError>,
) -> Result<String, DrawError> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        text += &rest[..at];
        rest = if brace == "}" || after.starts_with(brace) {
            text += brace;
            after.strip_prefix(brace).unwrap_or(after)
        } else {
            let Some((expression, after)) = after.split_once('}') else {
                return invalid("a { has no }: write {{ for the brace itself");
            };
            text += &value_of(expression)?;
            after
        };
    }
    Ok(text + rest)
}

/// `lines(values)` has one element on each line.
pub fn evaluated(expression: &str, names: &Names) -> Result<String, DrawError> {
    let Some(inner) = expression.trim().strip_prefix("lines(").and_then(|rest| rest.strip_suffix(')')) else {
        return Ok(written(&names.evaluate(expression)?, is_character(expression, names)));
    };
    Ok(elements(&names.evaluate(inner)?)?
        .iter()
        .map(|value| written(value, is_character(inner, names)) + "\n")
        .collect())
}

/// Whether any braces in a text hold an input or a range.
pub fn is_template(text: &str, names: &Names) -> bool {
    let mut between = text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0));
    between.any(|inside| is_range(inside) || spellings(inside).any(|(_, word)| names.inputs.contains(word)))
}

pub fn is_range(text: &str) -> bool {
    text.split_once("..").is_some_and(|(least, most)| {
        !least.trim().is_empty() && !most.trim().is_empty() && !most.starts_with('.')
    })
}

/// Text that names no input between braces is no template, so `{[()]}` stays as it is.
pub fn fill_if_it_names_an_input(text: &str, names: &Names) -> Result<String, DrawError> {
    let without_ranges = text.replace("..", "  ");
    if is_template(&without_ranges, names) { fill(text, names) } else { Ok(text.into()) }
}

/// Such as `letter` or `word[0]`. Arithmetic gives a number, as it does in C.
fn is_character(expression: &str, names: &Names) -> bool {
    match spellings(expression).collect::<Vec<_>>()[..] {
        [(Kind::Quoted, _)] => true,
        [(_, name)] => names.is_of_characters(name),
        [_, (_, "[" | "." | "->"), ..] => names.is_of_characters(expression),
        _ => false,
    }
}

pub fn written(value: &Value, is_character: bool) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(values) => values.iter().map(|value| written(value, is_character)).join(" "),
        Value::Int(code) if is_character => char::from(*code as u8).into(),
        number => literal(&Type::Double, number),
    }
}
