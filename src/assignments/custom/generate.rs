//! Draws a whole scenario from a rule's recipe: the calls that set it up, and the judged one.

use std::{collections::HashMap, sync::Arc};

use indexmap::IndexMap;

use super::{
    choices::{Choices, Chooser, FIRST},
    expression::{DrawError, invalid, real},
    names::Names,
    scope::Scope,
    template,
    values::{Drawer, OUT, closed, referent, type_of_text},
    world,
};
use crate::{
    domain::{Call, Drawn, Interface, Length, Scenario, Type, Value, Variable},
    rubric::{Form, Input, Recipe},
    source::{Kind, spellings},
};

struct Generator<'a> {
    interface: &'a Interface,
    /// What earlier calls were given. A later parameter of the same name, and no input, gets it too.
    known: HashMap<String, Value>,
    scope: Scope,
    calls: Vec<Call>,
}

pub fn draw<'a>(
    interface: &Interface,
    (rule, function, recipe): (&str, usize, &Recipe),
    program: Option<&str>,
    names: Names<'a>,
    chooser: Chooser<'a>,
) -> Result<(Scenario, Choices<'a>), DrawError> {
    let mut drawer = Drawer { choices: Choices::new(chooser), names };
    let mut generator =
        Generator { interface, known: HashMap::new(), scope: Scope::default(), calls: Vec::new() };
    for (index, set_up) in recipe.before.iter().enumerate() {
        let Some(function) = interface.position(&set_up.call) else {
            return invalid(format!("there is no function {}", set_up.call));
        };
        drawer.within(1 + index, |drawer| {
            let times = set_up.times.as_ref().map_or(Ok(1), |times| drawer.length(times))?;
            (0..times).try_for_each(|nth| {
                drawer.within(FIRST + nth, |drawer| {
                    generator.call(drawer, function, &set_up.inputs, set_up.returns.as_deref())
                })
            })
        })?;
    }
    drawer.within(0, |drawer| generator.call(drawer, function, &recipe.inputs, None))?;
    if let Some(condition) = &recipe.condition
        && real(&drawer.names.evaluate(condition)?)? == 0.0
    {
        return Err(DrawError::Rejected);
    }
    let mut texts = recipe.before.len();
    let mut world = world::filled(&recipe.world, program, |text| {
        texts += 1;
        drawer.within(texts, |drawer| drawer.text(text))
    })?;
    let Drawer { choices, names } = drawer;
    let drawn = Some(Arc::new(Drawn { inputs: rule.into(), choices: choices.made.clone() }));
    let Generator { mut scope, mut calls, .. } = generator;
    world.files.append(&mut scope.files);
    let variables = scope.used_by(&mut calls);
    Ok((Scenario { name: None, size: names.size.clone(), world, variables, calls, drawn }, choices))
}

impl Generator<'_> {
    fn call(
        &mut self,
        drawer: &mut Drawer,
        function: usize,
        inputs: &IndexMap<String, Input>,
        returns: Option<&str>,
    ) -> Result<(), DrawError> {
        let (signature, out) = (&self.interface.functions[function], Input::text(OUT));
        let type_of = |name: &str| {
            signature
                .parameters
                .iter()
                .find(|parameter| parameter.name == name)
                .map(|parameter| &parameter.of)
        };
        let new = signature
            .parameters
            .iter()
            .map(|parameter| &parameter.name)
            .filter(|name| !inputs.contains_key(*name) && !self.known.contains_key(*name));
        let wanted: Vec<_> = inputs
            .iter()
            .map(|(name, input)| (&**name, input))
            .chain(new.map(|name| (&**name, &out)))
            .collect();
        let order: Vec<_> = wanted.iter().map(|(name, _)| *name).collect();
        let values = drawer.in_any_order(wanted, |drawer, name, input| {
            let declared = type_of(name).cloned().unwrap_or_else(|| helper_type(input, &drawer.names));
            if let Some(earlier) = self.result_named(input) {
                return Ok(earlier);
            }
            let is_text_only =
                matches!(&declared, Type::Array(element, _) if element.is_chars() && type_of(name).is_none());
            if declared == Type::Stream || is_text_only || signature.is_main() {
                // It goes into a file or a text, and so needs no memory.
                let of = if declared == Type::Stream { open(Type::Char) } else { declared.clone() };
                let value = drawer.value(&of, input)?;
                drawer.names.bind(name, &of, value.clone());
                return if declared == Type::Stream { self.scope.stream(name, value) } else { Ok(value) };
            }
            let is_array = input.shape().is_some_and(|shape| {
                shape.length.is_some() || shape.each.is_some() || shape.capacity.is_some()
            });
            let of =
                drawer.names.global(name).unwrap_or_else(|| referent(&declared, is_array, &drawer.names))?;
            let value = drawer.value(&of, input)?;
            let of = closed(of, &value, Some(input), &drawer.names)?;
            // What the call writes there is not known while inputs are drawn.
            if value != Value::Unset || matches!(of, Type::Array(..)) {
                drawer.names.bind(name, &of, value.clone());
            }
            self.scope.argument(&self.scope.unused(name), &declared, of, value)
        })?;
        self.known.extend(order.into_iter().map(String::from).zip(values));

        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let given = self.known[&parameter.name].clone();
            if !self.scope.suits(&given, &parameter.of) {
                return invalid(format!(
                    "an earlier call has a `{}` of another type, so this one needs an input",
                    parameter.name
                ));
            }
            arguments.push(given);
        }
        let mut call = Call::new(function, arguments);
        if let Some(name) = returns {
            let of = drawer.names.concrete(&signature.returns)?;
            // A plain number of that name becomes a variable, for the calls after this one.
            let known = self
                .known
                .get(name)
                .and_then(Value::variable)
                .filter(|id| self.scope.variables[id.0].of == of);
            let kept = known.unwrap_or_else(|| self.scope.add(Variable::unset(&self.scope.unused(name), of)));
            self.known.insert(name.into(), Value::Variable(kept));
            call.result = Some(kept);
        }
        self.calls.push(call);
        Ok(())
    }

    /// The variable that an earlier call has written to, if the input is just its name.
    fn result_named(&self, input: &Input) -> Option<Value> {
        let Form::Text(name) = &input.form else { return None };
        let is_result = |known: &&Value| {
            known.variable().is_some_and(|id| self.scope.variables[id.0].initial == Value::Unset)
        };
        self.known.get(&name.0).filter(is_result).filter(|_| !input.is_quoted).cloned()
    }
}

/// An array of any length.
fn open(element: Type) -> Type {
    element.array(Length::Constant(String::new()))
}

/// An input that is no parameter is there for others, or for `stdin`. Its notation gives its type.
fn helper_type(input: &Input, names: &Names) -> Type {
    // A misspelt name standing alone is more likely than a word, so a word needs quotes or company.
    let is_words = |input: &Input, is_option: bool| {
        let Form::Text(text) = &input.form else { return false };
        let is_unknown = |(kind, word): (Kind, &str)| {
            kind == Kind::Word
                && !names.inputs.contains(word)
                && !names.is_constant(word)
                && !matches!(word, "len" | "int" | "double")
        };
        let is_free = (input.is_quoted || is_option)
            && !template::is_range(&text.0)
            && text.0.len() != 1
            && (text.0.is_empty() || spellings(&text.0).any(is_unknown));
        is_free || text.0.contains('{') && text.0.len() > 3
    };
    match &input.form {
        Form::Text(_) if is_words(input, false) => open(Type::Char),
        Form::Text(text) => type_of_text(&text.0, names),
        Form::List(options) if options.iter().any(|option| is_words(option, true)) => open(Type::Char),
        Form::List(options) => {
            let types = || options.iter().map(|option| helper_type(option, names));
            types().find(|of| *of != Type::Int).unwrap_or(Type::Int)
        }
        Form::Map(shape) => match &shape.pick {
            Some(from) if matches!(names.value(from), Some(Value::List(all)) if matches!(all.first(), Some(Value::Text(_)))) => {
                open(Type::Char)
            }
            Some(from) if names.characters.contains(from) => Type::Char,
            Some(_) => Type::Int,
            None => open(shape.each.as_ref().map_or(Type::Char, |each| helper_type(each, names))),
        },
    }
}
