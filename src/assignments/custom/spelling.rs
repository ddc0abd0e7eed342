//! A drawn scenario as a written case. The reverse of `written.rs`.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::json;

use super::{builder::data_type, scope::Scope};
use crate::{
    domain::{Call, Interface, Parameter, Type, Value, VariableId, World},
    repro::{literal, string},
};

struct Speller<'a> {
    interface: &'a Interface,
    scope: &'a Scope,
    calls: &'a [Call],
    /// The variables that have been given their values.
    met: HashSet<usize>,
}

/// The keys of a mapping in YAML. Not everything that is drawn can be written, so read it back before trusting it.
pub fn case(interface: &Interface, scope: &Scope, calls: &[Call], world: &World) -> String {
    let mut speller = Speller { interface, scope, calls, met: HashSet::new() };
    let own = calls.iter().filter(|call| !interface.functions[call.function].is_main());
    let statements = own.map(|call| speller.call(call)).join("; ");
    let quoted = match statements.contains(['"', '\\']) || !statements.contains('\'') {
        true => format!("'{}'", statements.replace('\'', "''")),
        false => format!("\"{statements}\""),
    };
    let text = |bytes: &[u8]| json!(String::from_utf8_lossy(bytes)).to_string();
    let files =
        world.files.iter().map(|file| format!("{}: {}", json!(file.name), text(&file.contents))).join(", ");
    let keys = [
        ("calls", (!statements.is_empty()).then_some(quoted)),
        ("args", (world.arguments.len() > 1).then(|| json!(world.arguments[1..]).to_string())),
        ("stdin", world.stdin.bytes().map(|bytes| text(bytes))),
        ("files", (!files.is_empty()).then(|| format!("{{ {files} }}"))),
        ("random", world.random.as_ref().map(|numbers| json!(numbers).to_string())),
        ("time", world.time.map(|time| time.to_string())),
        ("fail_malloc", world.failing_allocation.map(|nth| nth.to_string())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))).join(", ")
}

impl Speller<'_> {
    fn call(&mut self, call: &Call) -> String {
        let signature = &self.interface.functions[call.function];
        let (mut assignments, mut arguments) = (String::new(), Vec::new());
        for (parameter, given) in signature.parameters.iter().zip(&call.arguments) {
            match given.variable().filter(|_| parameter.is_global) {
                Some(id) => assignments
                    .extend(self.first_value(id).map(|value| format!("{} = {value}; ", parameter.name))),
                None => arguments.push(self.argument(parameter, given)),
            }
        }
        self.met.extend(call.result.map(|id| id.0));
        let kept =
            call.result.map(|id| format!("{} = ", self.scope.variables[id.0].name)).unwrap_or_default();
        format!("{assignments}{kept}{}({})", signature.name, arguments.join(", "))
    }

    fn argument(&mut self, parameter: &Parameter, given: &Value) -> String {
        match (given, &parameter.of) {
            (Value::Variable(id), _) => {
                let variable = &self.scope.variables[id.0];
                let uses = self
                    .calls
                    .iter()
                    .flat_map(|call| &call.arguments)
                    .filter(|other| *other == given)
                    .count();
                match self.first_value(*id) {
                    Some(value) if uses > 1 => format!("{} = {value}", variable.name),
                    Some(value) => value,
                    None if variable.of.depth() < parameter.of.depth() => format!("&{}", variable.name),
                    None => variable.name.clone(),
                }
            }
            (Value::Int(choice), Type::Callback(callback)) => {
                callback.choices.get(*choice as usize).map_or("NULL".into(), |(name, _)| name.clone())
            }
            (Value::List(values), Type::Variadic) => {
                values.iter().map(|each| self.value(&Type::Double, &self.scope.heap.plain(each))).join(", ")
            }
            (Value::Stream { file, .. }, _) => {
                let read = self.scope.files.iter().find(|each| each.name == *file);
                read.map_or(parameter.name.clone(), |file| string(&file.contents))
            }
            _ => literal(&parameter.of, given),
        }
    }

    /// `None` if it has none, or has been given it.
    fn first_value(&mut self, id: VariableId) -> Option<String> {
        let variable = &self.scope.variables[id.0];
        let is_empty = matches!(variable.of, Type::Array(..)) && variable.of.width() == 0;
        (self.met.insert(id.0) && (variable.initial != Value::Unset || is_empty)).then(|| {
            match self
                .scope
                .place_of(&variable.initial, &variable.name)
                .filter(|_| variable.initial != Value::Null)
            {
                Some((whole, index)) => format!("&{whole}[{index}]"),
                None => self.value(&variable.of, &self.scope.heap.plain(&variable.initial)),
            }
        })
    }

    /// Each pointer in `value` has been replaced by what it leads to.
    fn value(&self, of: &Type, value: &Value) -> String {
        let target = of.target().map(|to| {
            self.interface.structs.first().map_or(to, |(size, _)| self.interface.struct_at(to, size))
        });
        let values = match value {
            Value::List(values) => {
                &values[..values.iter().rposition(|each| *each != Value::Unset).map_or(0, |last| last + 1)]
            }
            Value::Null if target.is_some_and(Type::is_linked) => &[],
            Value::Unset => &[],
            _ => return literal(of, value),
        };
        let element = match (target, of) {
            (Some(to), _) if let Some(node) = to.node() => data_type(to, &node),
            (Some(to @ Type::Struct { fields, .. }), _) if fields.len() == values.len() => {
                return self.value(to, value);
            }
            (Some(to), _) => to.clone(),
            (_, Type::Array(element, _)) => (**element).clone(),
            (_, Type::Struct { fields, .. }) => {
                return format!(
                    "{{{}}}",
                    fields.iter().zip(values).map(|((_, of), each)| self.value(of, each)).join(", ")
                );
            }
            _ => of.clone(),
        };
        format!("{{{}}}", values.iter().map(|each| self.value(&element, each)).join(", "))
    }
}
