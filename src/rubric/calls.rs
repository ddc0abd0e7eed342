//! The two small notations in a case file: `AddCar(3, 1, 2); MoveCar(A)` and `7x18`.

use crate::model::Value;

pub fn parse_calls(text: &str) -> Result<Vec<(String, Vec<Value>)>, String> {
    let mut calls = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let call = rest.split_once('(').and_then(|(name, after)| Some((name.trim(), after.split_once(')')?)));
        let Some((name, (arguments, after))) = call.filter(|(_, (arguments, _))| !arguments.contains('('))
        else {
            return Err(format!(
                "`{rest}` is not a call: write the name, then its arguments between ( and )"
            ));
        };
        let arguments = arguments.split(',').map(str::trim).filter(|_| !arguments.trim().is_empty());
        calls.push((name.to_owned(), arguments.map(parse_value).collect()));
        rest = after.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
    }
    if calls.is_empty() { Err("a case needs at least one call".into()) } else { Ok(calls) }
}

fn parse_value(text: &str) -> Value {
    match (text.parse(), text.parse::<f64>()) {
        (Ok(whole), _) => Value::Int(whole),
        (_, Ok(number)) if number.is_finite() => Value::Float(number),
        _ => Value::Text(text.trim_matches(['\'', '"', '‘', '’']).into()),
    }
}

pub fn parse_size(text: &str) -> Result<Vec<i32>, String> {
    let numbers = text.split(['x', 'X', '×']).map(|number| number.trim().parse());
    numbers.collect::<Result<_, _>>().map_err(|_| format!("`{text}` is not a size: write it like 7x18"))
}
