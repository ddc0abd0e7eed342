//! A scenario as C: to read in a report, and to run in a debugger.

use itertools::Itertools;

use super::{
    answer::Answer,
    expression::width,
    memory::{Earlier, JUNK, variables},
    values::UNSET,
};
use crate::{
    assignments::repro,
    model::{Call, Interface, Length, Scenario, Size, Type, Value, Variable},
};

const LINE_WIDTH: usize = 72;
const EARLIER: &str = "/* An earlier call: global and static variables keep their values. */";

pub fn literal(of: &Type, value: &Value) -> String {
    match (of.innermost(), value) {
        (Type::Char, Value::Int(code @ 32..127)) if ![39, 92].contains(code) => {
            format!("'{}'", char::from(*code as u8))
        }
        (Type::Bits { of, .. }, _) => literal(of, value),
        (Type::Integer { enumerators, .. }, Value::Int(number))
            if let Some((name, _)) = enumerators.iter().find(|(_, own)| own == number) =>
        {
            name.clone()
        }
        (Type::Bool, Value::Int(truth)) => (*truth != 0).to_string(),
        (Type::Integer { is_signed: false, .. }, Value::Int(number)) => number.cast_unsigned().to_string(),
        (_, Value::Int(number)) => number.to_string(),
        (Type::Float, Value::Float(number)) => format!("{:?}", *number as f32),
        (_, Value::Float(number)) => format!("{number:?}"),
        (_, Value::Text(text)) => repro::string(text),
        (_, Value::List(values)) if values.is_empty() => "{0}".into(),
        (Type::Struct { fields, .. }, Value::List(values)) if of.is_union() => {
            // What was read from memory has every field.
            let set = fields.iter().zip(values).filter(|(_, value)| **value != UNSET);
            let widest = set.max_by_key(|((_, of), _)| (width(of), !of.is_real()));
            widest
                .map_or("{0}".into(), |((field, of), value)| format!("{{.{field} = {}}}", literal(of, value)))
        }
        (_, Value::List(values)) => {
            let members = of.members(&Size::default()).unwrap_or_default();
            let mut parts = values
                .iter()
                .enumerate()
                .map(|(index, value)| literal(members.get(index).map_or(of, |(_, member)| member), value));
            format!("{{{}}}", parts.join(", "))
        }
        (_, Value::Variable(variable)) => variable.name.clone(),
        (_, Value::File { name, .. }) => name.clone(),
    }
}

/// A global is not declared, only given its value.
fn declaration(interface: &Interface, Variable { name, of, .. }: &Variable, initial: &Value) -> Vec<String> {
    // C has no array of no elements.
    let (declared, value) = (of.declare(name).replacen("[0]", "[1]", 1), literal(of, initial));
    let text = match (interface.global(name).is_some(), of) {
        (true, _) if *initial == UNSET => return Vec::new(),
        (true, Type::Array(..)) => format!(
            "memcpy({name}, ({0}){1}, sizeof({0}));",
            of.declare(""),
            if value.starts_with('{') { value } else { format!("{{{value}}}") }
        ),
        (true, Type::Struct { .. }) => format!("{name} = ({}){value};", of.declare("")),
        (true, _) => format!("{name} = {value};"),
        _ if *initial == UNSET => format!("{declared};"),
        _ => format!("{declared} = {value};"),
    };
    let mut lines = vec![String::new()];
    // Never inside a string or a character.
    for part in text.split_inclusive(if text.contains(['"', '\'']) { "}, " } else { ", " }) {
        match lines.last_mut().filter(|line| line.is_empty() || line.len() + part.len() <= LINE_WIDTH) {
            Some(line) => line.push_str(part),
            None => lines.push(format!("    {part}")),
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn call(interface: &Interface, call: &Call) -> String {
    call_into("", interface, call)
}

/// `result` starts the statement, unless the call keeps its own.
fn call_into(result: &str, interface: &Interface, call: &Call) -> String {
    let signature = &interface.functions[call.function];
    let mut arguments = signature.true_parameters().iter().zip(&call.arguments).map(|(parameter, given)| {
        match (&parameter.of, given) {
            (Type::Pointer(_), Value::Variable(variable)) if !matches!(variable.of, Type::Array(..)) => {
                format!("&{}", variable.name)
            }
            (_, Value::Text(null)) => null.clone(),
            (of, given) => literal(of, given),
        }
    });
    let kept = call.arguments.get(signature.parameters.len()).map(|kept| literal(&Type::Void, kept) + " = ");
    // A later call may give a global a new value, which is then a variable of another name.
    let globals = signature.globals().iter().zip(&call.arguments[signature.true_parameters().len()..]);
    let renamed = globals
        .map(|(global, given)| (&global.name, literal(&Type::Void, given)))
        .filter(|(own, other)| *own != other);
    let carry = |to: &str, from: &str, copy: &str| format!("memcpy(&{to}, &{from}, sizeof {copy});");
    let (before, after): (String, String) = renamed
        .map(|(own, other)| (carry(own, &other, &other) + " ", format!(" {}", carry(&other, own, &other))))
        .unzip();
    format!(
        "{before}{}{}({});{after}",
        kept.unwrap_or_else(|| result.into()),
        signature.name,
        arguments.join(", ")
    )
}

pub fn calls(interface: &Interface, scenario: &Scenario, earlier: &Earlier) -> Vec<String> {
    let declarations = variables(scenario)
        .into_iter()
        .flat_map(|variable| declaration(interface, variable, &variable.initial));
    let typed = scenario.typed.iter().filter(|text| !text.is_empty());
    let typed =
        typed.map(|text| format!("/* The input is {} */", literal(&Type::Char, &Value::Text(text.clone()))));
    let own = declarations.chain(typed).chain(scenario.calls.iter().map(|each| call(interface, each)));
    after(interface, scenario, earlier, own.collect())
}

/// `lines`, which end with the judged call, and the earlier calls in their places.
fn after(
    interface: &Interface,
    scenario: &Scenario,
    earlier: &Earlier,
    mut lines: Vec<String>,
) -> Vec<String> {
    match earlier {
        Earlier::SameCall => {
            let (at, same) = (lines.len() - 1, scenario.calls.last().map(|each| call(interface, each)));
            lines.splice(at..at, [EARLIER.into()].into_iter().chain(same));
        }
        Earlier::Apart(scenarios) => {
            let block = |scenario| {
                let inside = calls(interface, scenario, &Earlier::NOTHING)
                    .into_iter()
                    .map(|line| format!("    {line}"));
                [format!("{{   {EARLIER}")].into_iter().chain(inside).chain(["}".into()])
            };
            lines.splice(..0, scenarios.iter().flat_map(block));
        }
    }
    lines
}

/// A `main` that makes the calls and prints all that they can change. If `is_filled_in`, the judged
/// call gets what the model's set-up left.
pub fn main(
    interface: &Interface,
    scenario: &Scenario,
    answer: &Answer,
    is_filled_in: bool,
    before_it: &Earlier,
) -> String {
    let (variables, mut lines) = (variables(scenario), Vec::new());
    lines.extend(interface.functions[0].globals().iter().map(|global| global.declaration()));
    for variable in &variables {
        lines.extend(declaration(interface, variable, &variable.initial));
        lines.extend(
            (variable.initial == UNSET)
                .then(|| format!("memset(&{0}, {JUNK:#X}, sizeof {0}); /* not set yet */", variable.name)),
        );
    }
    lines.extend(scenario.typed.iter().flat_map(|text| repro::type_in(text)));
    let Some((judged, earlier)) = scenario.calls.split_last() else { return String::new() };
    if let Some(state) = answer.state.as_ref().filter(|_| is_filled_in) {
        lines.push("/* These are filled in directly, so that a mistake in another function does not get in the way. */".into());
        for (variable, bytes) in variables.iter().zip(state) {
            let value = variable.of.decode(bytes, &Size::default()).unwrap_or(UNSET);
            lines.push("{".into());
            lines.extend(
                declaration(
                    interface,
                    &Variable { name: "repro_start".into(), ..(*variable).clone() },
                    &value,
                )
                .iter()
                .map(|line| format!("    {line}")),
            );
            lines.extend([
                format!("    memcpy(&{}, &repro_start, sizeof repro_start);", variable.name),
                "}".into(),
            ]);
        }
    } else {
        lines.extend(earlier.iter().map(|each| call(interface, each)));
    }
    // The judged call's place is held by an empty line. Each call reads the input from its start.
    lines = after(interface, scenario, before_it, [lines, vec![String::new()]].concat());
    lines.pop();
    let is_alone = matches!(before_it, Earlier::Apart(all) if all.is_empty());
    if let Some(text) = scenario.typed.as_ref().filter(|_| !is_alone) {
        lines.splice(..0, repro::type_in(text));
        lines.push("rewind(stdin);".into());
    }
    let has_result = answer.returns != Type::Void;
    let kept = if has_result { answer.returns.declare("returned") + " = " } else { String::new() };
    let mut judged = vec![call_into(&kept, interface, judged)];
    let shown = has_result
        .then_some(("returned", &answer.returns))
        .into_iter()
        .chain(variables.iter().map(|each| (&*each.name, &each.of)));
    judged.extend(shown.map(|(name, of)| format!("printf(\"\\n{name}\"); {}", printing(name, of, 0))));
    judged.push("printf(\"\\n\");".into());
    // A student may have a `bool` of their own.
    let has_bool = lines.iter().chain(&judged).any(|line| line.contains("true") || line.contains("false"));
    repro::program(&["stdbool.h", "stdio.h", "string.h"][usize::from(!has_bool)..], &lines, &judged)
}

fn printing(name: &str, of: &Type, depth: usize) -> String {
    match of {
        Type::Array(element, Length::Fixed(length)) if **element == Type::Char => {
            format!("printf(\" \\\"%.{length}s\\\"\", {name});")
        }
        Type::Array(element, Length::Fixed(length)) => {
            let (index, gap) = (
                format!("repro_{depth}"),
                if matches!(**element, Type::Array(..)) { "printf(\"\\n\"); " } else { "" },
            );
            format!(
                "for (int {index} = 0; {index} < {length}; {index}++) {{ {gap}{} }}",
                printing(&format!("{name}[{index}]"), element, depth + 1)
            )
        }
        Type::Struct { fields, .. } => {
            let field = |(field, of): &(String, Type)| {
                format!("printf(\" .{field}\"); {}", printing(&format!("{name}.{field}"), of, depth))
            };
            fields.iter().map(field).join("\n    ")
        }
        _ if of.is_real() => format!("printf(\" %g\", (double){name});"),
        _ => format!("printf(\" %lld\", (long long){name});"),
    }
}
