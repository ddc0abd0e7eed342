//! Text in which each `{expression}` is filled in: standard input, and strings such as `item{n}`.

use itertools::Itertools;

use super::{
    expression::{DrawError, invalid},
    names::Names,
};
use crate::{
    domain::{Type, Value},
    repro::literal,
    source::{Kind, spellings},
};

/// `{{` and `}}` stand for a brace. A `char` is put in as itself, and an array's elements with spaces between.
pub fn fill(template: &str, names: &Names) -> Result<String, DrawError> {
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
            text += &written(&names.evaluate(expression)?, is_character(expression, names));
            after
        };
    }
    Ok(text + rest)
}

/// Text that names no input between braces is no template, so `{[()]}` stays as it is.
pub fn fill_if_it_names_an_input(text: &str, names: &Names) -> Result<String, DrawError> {
    let between = text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0));
    let names_one = between.flat_map(spellings).any(|(_, word)| names.inputs.contains(word));
    if names_one { fill(text, names) } else { Ok(text.into()) }
}

/// Such as `letter` or `word[0]`. Arithmetic gives a number, as it does in C.
fn is_character(expression: &str, names: &Names) -> bool {
    match spellings(expression).collect::<Vec<_>>()[..] {
        [(Kind::Quoted, _)] => true,
        [(_, name)] | [(_, name), (_, "["), .., (_, "]")] => names.characters.contains(name),
        _ => false,
    }
}

fn written(value: &Value, is_character: bool) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(values) => values.iter().map(|value| written(value, is_character)).join(" "),
        Value::Int(code) if is_character => char::from(*code as u8).into(),
        number => literal(&Type::Double, number),
    }
}
