//! A written case, which reads like C: `start(game); place(game, 1, 2); mean({1, 2, 3}, 3)`.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{
    expression::{DrawError, invalid},
    names::Names,
    pointers::{self, pointer_variable},
    scope::Scope,
    template,
    values::{closed, referent},
    world,
};
use crate::{
    domain::{Call, Interface, Parameter, Scenario, Type, Value, Variable},
    rubric::{Case, Form, Input, Recipe, Words, WorldText, Written},
    source::{Kind, spellings},
};

/// A variable's name, a value, or both.
#[derive(Default)]
struct Given {
    name: Option<String>,
    value: Option<Value>,
    /// For `&list[2]`: the variable that it points into. The value is then the index.
    within: Option<String>,
}

struct Reader<'a> {
    interface: &'a Interface,
    /// The rule's, which may give an array its capacity.
    inputs: &'a IndexMap<String, Input>,
    names: Names<'a>,
    scope: Scope,
    calls: Vec<Call>,
    /// What is assigned to a global before the next call.
    globals: HashMap<String, Value>,
}

pub fn read<'a>(
    case: &Case,
    interface: &'a Interface,
    recipe: &'a Recipe,
    program: Option<&str>,
    names: Names<'a>,
) -> Result<Scenario, String> {
    let mut reader = Reader {
        interface,
        inputs: &recipe.inputs,
        names,
        scope: Scope::default(),
        calls: Vec::new(),
        globals: HashMap::new(),
    };
    case.calls.value.iter().try_for_each(|statement| reader.statement(statement))?;
    // What a rule fixes of `rand` and `time` holds for its cases too, unless it is drawn.
    let is_fixed = |random: &Words| !matches!(random, Form::Text(text) if text.0.contains('{'));
    let random = case.world.random.clone().or(recipe.world.random.clone().filter(is_fixed));
    let text = WorldText {
        random,
        time: case.world.time.clone().or(recipe.world.time.clone().filter(|time| !time.0.contains('{'))),
        fail_malloc: case.world.fail_malloc.clone().or(recipe
            .world
            .fail_malloc
            .clone()
            .filter(|nth| nth.0.parse::<u32>().is_ok())),
        ..case.world.clone()
    };
    let mut world = world::filled(&text, program, |text| reader.text(text))?;
    if let Some(test) = &case.test {
        world = world::of_test(test, world);
    }
    world.files.append(&mut reader.scope.files);
    let name = case.test.as_ref().map(|test| test.name.clone());
    let (variables, heap) = reader.scope.used_by(&mut reader.calls, interface);
    Ok(Scenario { name, world, variables, heap, ..Scenario::new(reader.names.size.clone(), reader.calls) })
}

impl Reader<'_> {
    fn statement(&mut self, Written { target, text, call }: &Written) -> Result<(), DrawError> {
        let name = call.as_ref().map_or(text, |(name, _)| name);
        match (self.interface.position(name).zip(call.as_ref()), target) {
            (Some((function, (_, arguments))), _) => self.call(function, arguments, target.as_deref()),
            (None, Some(global)) if self.interface.global(global).is_some() => {
                self.globals.insert(global.clone(), self.names.evaluate(text)?);
                Ok(())
            }
            (None, _) => invalid(format!("`{name}` is not one of the assignment's functions")),
        }
    }

    fn call(&mut self, function: usize, written: &[Written], kept: Option<&str>) -> Result<(), DrawError> {
        let signature = &self.interface.functions[function];
        let is_variadic = signature.true_parameters().last().is_some_and(|last| last.of == Type::Variadic);
        let fixed = signature.true_parameters().len() - usize::from(is_variadic);
        if written.len() < fixed || written.len() > fixed && !is_variadic {
            return invalid(format!(
                "this call has {} arguments, and the function is {}",
                written.len(),
                signature.prototype()
            ));
        }
        let pairs = signature.parameters.iter().zip(&written[..fixed]);
        let mut given = pairs
            .map(|(parameter, argument)| self.given(parameter, argument))
            .collect::<Result<Vec<_>, _>>()?;
        if is_variadic {
            let extra =
                written[fixed..].iter().map(|argument| match self.names.evaluate(&argument.text)? {
                    text @ Value::Text(_) => self.scope.built(&Type::Char.pointer(), text, None, &self.names),
                    number => Ok(number),
                });
            let all = pointers::variadic(
                extra.collect::<Result<_, _>>()?,
                signature.parameters.iter().map(|each| &each.of),
            )?;
            given.push(Given { value: Some(all), ..Given::default() });
        }
        for (global, from_end) in signature.globals().iter().zip((1..=signature.globals().len()).rev()) {
            // A new value makes a new variable, which the calls after this one share.
            let latest =
                self.calls.last().and_then(|call| call.arguments[call.arguments.len() - from_end].variable());
            let value = self.globals.remove(&global.name);
            let name = value
                .is_none()
                .then(|| latest.map_or(&global.name, |id| &self.scope.variables[id.0].name).clone());
            given.push(Given { name, value, within: None });
        }
        let pairs = || signature.parameters.iter().zip(&given);
        self.names.values = pairs()
            .filter_map(|(parameter, given)| Some((parameter.name.clone(), given.value.clone()?)))
            .collect();
        let arguments =
            pairs().map(|(parameter, given)| self.argument(parameter, given)).collect::<Result<_, _>>()?;
        let mut call = Call::new(function, arguments);
        if let Some(name) = kept {
            let new = Variable::unset(name, self.names.concrete(&signature.returns)?);
            call.result = Some(self.scope.find(name).unwrap_or_else(|| self.scope.add(new)));
        }
        self.names.values.clear();
        self.calls.push(call);
        Ok(())
    }

    /// A value, a variable's name, `name = value`, or `&name[index]`.
    fn given(
        &self,
        parameter: &Parameter,
        Written { target, text, .. }: &Written,
    ) -> Result<Given, DrawError> {
        let (text, name) = (text.strip_prefix('&').unwrap_or(text), target.clone());
        Ok(match spellings(text).collect::<Vec<_>>()[..] {
            _ if let Type::Callback(callback) = &parameter.of => {
                Given { value: Some(pointers::choice(callback, text)?), ..Given::default() }
            }
            [(Kind::Word, word)]
                if name.is_none() && word != pointers::NULL && !self.names.is_constant(word) =>
            {
                Given { name: Some(word.into()), ..Given::default() }
            }
            [(Kind::Word, whole), (_, "["), .., (_, "]")] if parameter.is_by_address() => {
                let index = self.names.evaluate(text[whole.len()..].trim().trim_matches(['[', ']']))?;
                Given { name, value: Some(index), within: Some(whole.into()) }
            }
            _ => Given { name, value: Some(self.names.evaluate(text)?), within: None },
        })
    }

    fn argument(
        &mut self,
        parameter: &Parameter,
        Given { name, value, within }: &Given,
    ) -> Result<Value, DrawError> {
        if let (Type::Callback(_) | Type::Variadic, Some(value)) = (&parameter.of, value) {
            return Ok(value.clone());
        }
        let input = self.inputs.get(&parameter.name);
        let pointer = pointer_variable(&parameter.of, input, &self.names)?.filter(|_| !parameter.is_global);
        match (name.as_deref().and_then(|name| self.scope.find(name)).map(Value::Variable), value) {
            (Some(earlier), None) if self.scope.suits(&earlier, &parameter.of) => return Ok(earlier),
            (Some(_), _) => {
                return invalid(format!(
                    "`{}` is in use for something else",
                    name.as_deref().unwrap_or_default()
                ));
            }
            (None, Some(Value::Null))
                if parameter.is_by_address() && name.is_none() && !parameter.is_global =>
            {
                return Ok(Value::Null);
            }
            (None, Some(Value::Null)) if parameter.of == Type::Stream => {
                return invalid("a FILE * cannot be NULL here");
            }
            (None, text) if parameter.of == Type::Stream => {
                return self.scope.stream(
                    name.as_deref().unwrap_or(&parameter.name),
                    text.clone().unwrap_or(Value::Unset),
                );
            }
            (None, _) => {}
        }
        let with_capacity = input.filter(|input| input.shape().is_some_and(|shape| shape.capacity.is_some()));
        let (name, value) = (
            name.clone().unwrap_or_else(|| self.scope.unused(&parameter.name)),
            value.clone().unwrap_or(Value::Unset),
        );
        let is_list =
            matches!(value, Value::List(_)) && !matches!(parameter.of.innermost(), Type::Struct { .. });
        let has_rows = is_list
            && parameter.of.depth() == 2
            && matches!(&value, Value::List(rows) if matches!(rows.first(), Some(Value::List(_) | Value::Text(_))));
        let (of, value) = match (within, &parameter.of, &value, pointer) {
            (Some(whole), Type::Pointer(to) | Type::Array(to, _), Value::Int(index), _) => {
                (self.names.concrete(&(**to).clone().pointer())?, self.scope.element(whole, *index, to)?)
            }
            // A bare name, such as `&list`, is a struct to be filled in.
            (_, _, _, Some(of))
                if !has_rows && (value != Value::Unset || of.depth() < parameter.of.depth()) =>
            {
                (of, value)
            }
            _ => {
                let plain = || referent(&parameter.of, is_list || with_capacity.is_some(), &self.names);
                (self.names.global(&parameter.name).unwrap_or_else(plain)?, value)
            }
        };
        if let Type::Opaque(_) | Type::Void = of {
            return invalid(format!(
                "`{name}` needs a value, from an earlier call as in `{name} = create()`"
            ));
        }
        let value = self.scope.built(&of, value, input, &self.names)?;
        let of = closed(of, &value, with_capacity, &self.names)?;
        let given = self.scope.argument(&name, &parameter.of, of.clone(), value)?;
        self.scope.note_place(&name, &of, &given);
        Ok(given)
    }

    /// A case's `stdin` or file may name the judged call's parameters.
    fn text(&mut self, text: &str) -> Result<String, DrawError> {
        self.names.inputs.extend(self.inputs.keys().cloned());
        let pairs =
            self.calls.last().into_iter().flat_map(|call| {
                self.interface.functions[call.function].parameters.iter().zip(&call.arguments)
            });
        for (parameter, given) in pairs {
            self.names.inputs.insert(parameter.name.clone());
            let value = given.variable().map_or(given, |id| &self.scope.variables[id.0].initial);
            self.names.bind(&parameter.name, &parameter.of, value.clone());
        }
        match template::fill_if_it_names_an_input(text, &self.names) {
            Err(DrawError::Unknown(name)) => {
                invalid(format!("a written case draws no `{name}`, so write its `stdin` out"))
            }
            other => other,
        }
    }
}
