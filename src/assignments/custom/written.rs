//! A written case, which reads like C: `start(game); place(game, 1, 2); mean({1, 2, 3}, 3)`.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{
    expression::{Parser, Snag, invalid},
    generate::{argument, suits, unused},
    names::Names,
    template,
    values::{OUT, UNSET, closed, referent},
};
use crate::{
    model::{Call, Interface, Type, Value, Variable},
    rubric::Input,
};

pub const NULL: &str = "NULL";

/// `inputs` are the rule's, which may give an array its capacity.
pub fn read(
    text: &str,
    interface: &Interface,
    inputs: &IndexMap<String, Input>,
    mut names: Names,
) -> Result<Vec<Call>, Snag> {
    let (mut parser, mut calls) = (names.parser(text)?, Vec::<Call>::new());
    // What is assigned to a global before the next call.
    let mut globals = HashMap::new();
    while !parser.peek().is_empty() {
        let kept = assigned(&mut parser);
        if let Some(global) = kept
            .filter(|name| interface.global(name).is_some() && interface.position(parser.peek()).is_none())
        {
            globals.insert(global, parser.expression(&names)?);
            parser.take(";");
            continue;
        }
        let name = parser.word().unwrap_or_default();
        let Some(function) = interface.position(name) else {
            return invalid(format!("`{name}` is not one of the assignment's functions"));
        };
        let signature = &interface.functions[function];
        parser.expect("(")?;
        let mut written = Vec::new();
        while !parser.take(")") {
            let (name, value) = read_argument(&mut parser, &names)?;
            written.push((name.map(String::from), value));
            if parser.peek() != ")" {
                parser.expect(",")?;
            }
        }
        parser.take(";");
        if written.len() != signature.true_parameters().len() {
            return invalid(format!(
                "this call has {} arguments, and the function is {}",
                written.len(),
                signature.prototype()
            ));
        }
        for global in signature.globals().iter().map(|global| global.name.as_str()) {
            let value = globals.remove(global);
            // A new value makes a new variable, which the calls after this one share.
            let latest = calls.last().and_then(|call| variable_for(global, call, interface));
            written.push(if value.is_some() {
                (None, value)
            } else {
                (latest.or(Some(global.into())), None)
            });
        }
        let pairs = || signature.parameters.iter().zip(&written);
        names.values = pairs()
            .filter_map(|(parameter, (_, value))| Some((parameter.name.clone(), value.clone()?)))
            .collect();

        let mut call = Call { function, arguments: Vec::new() };
        for (parameter, (name, value)) in pairs() {
            let earlier = name.as_deref().and_then(|name| variable(name, calls.iter().chain([&call])));
            call.arguments.push(match (earlier, value) {
                (Some(earlier), None) if suits(&earlier, &parameter.of) => earlier,
                (Some(_), _) => {
                    return invalid(format!(
                        "`{}` is in use for something else",
                        name.as_deref().unwrap_or_default()
                    ));
                }
                _ if name.as_deref() == Some(NULL)
                    && matches!(parameter.of, Type::Pointer(_) | Type::Array(..)) =>
                {
                    Value::Text(NULL.into())
                }
                (None, value) => {
                    let (out, input) = (Input::text(OUT), inputs.get(&parameter.name));
                    let has_capacity =
                        input.and_then(Input::shape).is_some_and(|shape| shape.capacity.is_some());
                    let is_list = matches!(value, Some(Value::List(_)))
                        && !matches!(parameter.of.innermost(), Type::Struct { .. });
                    let of = names
                        .global(&parameter.name)
                        .unwrap_or_else(|| referent(&parameter.of, is_list || has_capacity, &names))?;
                    let input = input.filter(|_| has_capacity).or(value.is_none().then_some(&out));
                    let value = value.clone().unwrap_or(UNSET);
                    let name = name.clone().unwrap_or_else(|| unused(&parameter.name, &calls));
                    argument(&name, &parameter.of, closed(of, &value, input, &names)?, value)?
                }
            });
        }
        if let Some(name) = kept {
            let new = Variable { name: name.into(), of: names.concrete(&signature.returns)?, initial: UNSET };
            call.arguments
                .push(variable(name, calls.iter().chain([&call])).unwrap_or(Value::Variable(Box::new(new))));
        }
        names.values.clear();
        calls.push(call);
    }
    Ok(calls)
}

/// A case's `stdin` may name the judged call's parameters.
pub fn typed(
    text: &str,
    call: &Call,
    interface: &Interface,
    inputs: &IndexMap<String, Input>,
    mut names: Names,
) -> Result<String, String> {
    names.inputs.extend(inputs.keys().cloned());
    for (parameter, given) in interface.functions[call.function].parameters.iter().zip(&call.arguments) {
        names.inputs.insert(parameter.name.clone());
        let value = if let Value::Variable(variable) = given { &variable.initial } else { given };
        names.bind(&parameter.name, &parameter.of, value.clone());
    }
    template::fill_if_it_names_an_input(text, &names).map_err(|snag| match snag {
        Snag::Unknown(name) => format!("a written case draws no `{name}`, so write its `stdin` out"),
        other => other.into(),
    })
}

/// The `name` of `name =`.
fn assigned<'a>(parser: &mut Parser<'a>) -> Option<&'a str> {
    let name = (parser.ahead(1) == "=").then(|| parser.word())??;
    parser.take("=").then_some(name)
}

/// A value, a variable's name, or `name = value`.
fn read_argument<'a>(
    parser: &mut Parser<'a>,
    names: &Names,
) -> Result<(Option<&'a str>, Option<Value>), Snag> {
    parser.take("&");
    let is_alone = matches!(parser.ahead(1), "," | ")") && !names.is_constant(parser.peek());
    if let Some(name) = is_alone.then(|| parser.word()).flatten() {
        return Ok((Some(name), None));
    }
    Ok((assigned(parser), Some(parser.expression(names)?)))
}

fn variable<'a>(name: &str, calls: impl Iterator<Item = &'a Call>) -> Option<Value> {
    calls
        .flat_map(|call| &call.arguments)
        .find(|given| matches!(given, Value::Variable(given) if given.name == name))
        .cloned()
}

/// The name of the variable that stands for a global in this call.
fn variable_for(global: &str, call: &Call, interface: &Interface) -> Option<String> {
    let mut pairs = interface.functions[call.function].parameters.iter().zip(&call.arguments);
    match pairs.find(|(parameter, _)| parameter.name == global)? {
        (_, Value::Variable(variable)) => Some(variable.name.clone()),
        _ => None,
    }
}
