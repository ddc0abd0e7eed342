//! Draws a whole scenario from a rule's recipe: the calls that set it up, and the judged one.

use std::{collections::HashMap, sync::Arc};

use indexmap::IndexMap;

use super::{
    choices::{Choices, Chooser, FIRST, Record},
    errands::Errands,
    expression::{DrawError, invalid},
    names::Names,
    notes::Notes,
    pointers::{self, pointer_variable},
    scope::Scope,
    spelling, template,
    values::{Drawer, OUT, closed, open, referent, type_of_text},
    world,
};
use crate::{
    domain::{Call, Drawn, Interface, Scenario, Type, Value, Variable},
    rubric::{Form, Input, Recipe, SetUp},
    source::{Kind, spellings},
};

/// What the calls `after` a function know its result as.
const OWN_RESULT: &str = "result";

/// What a scenario is drawn from.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub interface: &'a Interface,
    pub rule: &'a str,
    pub function: usize,
    pub recipe: &'a Recipe,
    /// `argv[0]`, if the function is `main`.
    pub program: Option<&'a str>,
    /// Counts the scenarios of a rule with `growth`, which takes its sizes in turn.
    pub nth: usize,
    /// Whether its inputs name what the `before` calls leave, which only the model can say.
    pub reads_state: bool,
    /// With this, the draw is for a search: it takes notes, and leaves `where` for later.
    pub is_sought: bool,
    pub errands: &'a Errands<'a>,
}

pub(super) struct Generator<'a> {
    pub interface: &'a Interface,
    pub errands: &'a Errands<'a>,
    /// What earlier calls were given. A later parameter of the same name, and no input, gets it too.
    pub known: HashMap<String, Value>,
    pub calls: Vec<Call>,
}

pub fn draw<'a>(
    brief: &Brief,
    names: Names<'a>,
    chooser: Chooser<'a>,
) -> Result<(Scenario, Record), DrawError> {
    let Brief { interface, rule, function, recipe, errands, .. } = *brief;
    let mut drawer = Drawer { choices: Choices::new(chooser), names, scope: Scope::default() };
    let mut generator = Generator { interface, errands, known: HashMap::new(), calls: Vec::new() };
    let grown = recipe.growth.as_ref().map(|(name, sizes)| {
        let size = drawer.choices.given(sizes[brief.nth % sizes.len()].into());
        drawer.names.inputs.insert(name.clone());
        drawer.bind(name, &Type::Int, &Value::Int(size));
        generator.known.insert(name.clone(), Value::Int(size));
        size
    });
    drawer.choices.record.has_sequences = recipe.has_sequences();
    drawer.choices.record.notes = brief.is_sought.then(Notes::default);
    let mut steps = 1..;
    for (set_up, step) in recipe.before.iter().zip(&mut steps) {
        drawer.within(step, |drawer| generator.set_up(drawer, set_up))?;
    }
    if brief.reads_state {
        generator.read_state(&mut drawer)?;
    }
    drawer.within(0, |drawer| {
        generator.call(drawer, function, &recipe.inputs, recipe.after.first().map(|_| OWN_RESULT))
    })?;
    if let Some(notes) = &mut drawer.choices.record.notes {
        notes.values.clone_from(&drawer.names.values);
        notes.types.clone_from(&drawer.names.types);
    } else if !drawer.names.meet(recipe.condition.as_deref())? {
        return Err(DrawError::Rejected);
    }
    for (set_up, step) in recipe.after.iter().zip(&mut steps) {
        drawer.within(step, |drawer| generator.set_up(drawer, set_up))?;
    }
    generator.calls.last_mut().into_iter().for_each(|observed| observed.result = None);
    let mut texts = recipe.before.len() + recipe.after.len();
    let mut world = world::filled(&recipe.world, brief.program, |text| {
        texts += 1;
        drawer.within(texts, |drawer| drawer.text(text))
    })?;
    let Drawer { choices: Choices { mut record, .. }, names, mut scope } = drawer;
    let drawn = Some(Arc::new(Drawn {
        inputs: rule.into(),
        choices: postcard::to_vec(&record.made).unwrap_or_default(),
        edit: Vec::new(),
    }));
    let Generator { mut calls, .. } = generator;
    if let Some(notes) = &mut record.notes {
        notes.case = spelling::case(interface, &scope, &calls, &world);
    }
    world.files.append(&mut scope.files);
    let (variables, heap) = scope.used_by(&mut calls, interface);
    Ok((
        Scenario { name: None, size: names.size.clone(), world, variables, calls, heap, grown, drawn },
        record,
    ))
}

impl Generator<'_> {
    fn set_up(&mut self, drawer: &mut Drawer, set_up: &SetUp) -> Result<(), DrawError> {
        let times = set_up.times.as_ref().map_or(Ok(1), |times| drawer.length(times))?;
        (0..times).try_for_each(|nth| {
            drawer.within(FIRST + nth, |drawer| {
                match (self.interface.position(&set_up.call), &set_up.any[..]) {
                    (None, [])
                        if let Some(builder) = set_up.build.as_ref().filter(|_| set_up.call.is_empty()) =>
                    {
                        self.build(drawer, builder, set_up)
                    }
                    _ if set_up.build.is_some() => invalid("a step with `build` has no `call` or `any`"),
                    (Some(function), []) => {
                        self.call(drawer, function, &set_up.inputs, set_up.returns.as_deref())
                    }
                    (None, any @ [_, ..])
                        if set_up.call.is_empty() && set_up.inputs.is_empty() && set_up.returns.is_none() =>
                    {
                        let chosen =
                            drawer.within(0, |drawer| drawer.choices.between(0, any.len() as i64 - 1, false));
                        drawer.within(1, |drawer| self.set_up(drawer, &any[chosen as usize]))
                    }
                    (None, []) if !set_up.call.is_empty() => {
                        invalid(format!("there is no function {}", set_up.call))
                    }
                    _ => invalid(
                        "a step has a `call`, a `build`, or `any` with a list of calls and perhaps `times`",
                    ),
                }
            })
        })
    }

    pub fn call(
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
            if let Some(earlier) = self.result_named(input, &drawer.scope) {
                return Ok(earlier);
            } else if let Type::Callback(callback) = &declared {
                let Value::Text(chosen) = drawer.value(&open(Type::Char), input)? else {
                    return invalid("this parameter needs an input");
                };
                return pointers::choice(callback, &chosen);
            } else if declared == Type::Variadic {
                return pointers::variadic(
                    drawer.extra_arguments(input)?,
                    signature.parameters.iter().map(|each| &each.of),
                );
            }
            let is_text_only =
                matches!(&declared, Type::Array(element, _) if element.is_chars() && type_of(name).is_none());
            if declared == Type::Stream || is_text_only || signature.is_main() {
                // It goes into a file or a text, and so needs no memory.
                let of = if declared == Type::Stream { open(Type::Char) } else { declared.clone() };
                let value = drawer.value(&of, input)?;
                drawer.names.bind(name, &of, value.clone());
                return if declared == Type::Stream { drawer.scope.stream(name, value) } else { Ok(value) };
            }
            let is_array = input.shape().is_some_and(pointers::is_array);
            let of =
                match (drawer.names.global(name), pointer_variable(&declared, Some(input), &drawer.names)?) {
                    (Some(global), _) => global?,
                    (None, Some(pointer)) => pointer,
                    (None, None) => referent(&declared, is_array, &drawer.names)?,
                };
            let value = match drawer.value(&of, input)? {
                // It is the struct that is only written to, and not the pointer.
                Value::Unset if let Some(to) = of.target().filter(|_| of.depth() == declared.depth()) => {
                    drawer.scope.heap.block(&pointers::target_of(to, None, &drawer.names)?, Value::Unset)?
                }
                value => value,
            };
            let of = closed(of, &value, Some(input), &drawer.names)?;
            // What the call writes there is not known while inputs are drawn.
            if value != Value::Unset || matches!(of, Type::Array(..)) {
                drawer.bind(name, &of, &value);
            }
            let given = drawer.scope.argument(&drawer.scope.unused(name), &declared, of.clone(), value)?;
            drawer.scope.note_place(name, &of, &given);
            Ok(given)
        })?;
        self.known.extend(order.into_iter().map(String::from).zip(values));

        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let given = self.known[&parameter.name].clone();
            if !drawer.scope.suits(&given, &parameter.of) {
                return invalid(format!(
                    "an earlier call has a `{}` of another type, so this one needs an input",
                    parameter.name
                ));
            }
            arguments.push(given);
        }
        let mut call = Call::new(function, arguments);
        let mut stored =
            signature.parameters.iter().zip(&call.arguments).filter(|(each, _)| each.stores_handle());
        if let (Some(name), Some((_, handle))) =
            (returns, stored.next().filter(|_| !signature.returns.holds_pointer()))
        {
            self.known.insert(name.into(), handle.clone());
        } else if let Some(name) =
            returns.filter(|name| *name != OWN_RESULT || signature.returns != Type::Void)
        {
            let of = drawer.names.concrete(&signature.returns)?;
            // A plain number of that name becomes a variable, for the calls after this one.
            let known = self
                .known
                .get(name)
                .and_then(Value::variable)
                .filter(|id| drawer.scope.variables[id.0].of == of);
            let kept =
                known.unwrap_or_else(|| drawer.scope.add(Variable::unset(&drawer.scope.unused(name), of)));
            self.known.insert(name.into(), Value::Variable(kept));
            call.result = Some(kept);
        }
        self.calls.push(call);
        Ok(())
    }

    /// The variable that an earlier call has written to, or that holds a pointer, if the input is just its name.
    fn result_named(&self, input: &Input, scope: &Scope) -> Option<Value> {
        let Form::Text(name) = &input.form else { return None };
        let is_result = |known: &&Value| {
            known.variable().is_some_and(|id| {
                scope.variables[id.0].initial == Value::Unset || scope.variables[id.0].of.target().is_some()
            })
        };
        self.known.get(&name.0).filter(is_result).filter(|_| !input.is_quoted).cloned()
    }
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
        Form::Text(text)
            if text.0.contains(['.', '>'])
                && let Some(of @ (Type::Char | Type::Float | Type::Double)) = names.type_of(&text.0) =>
        {
            of
        }
        Form::Text(_) if is_words(input, false) => open(Type::Char),
        Form::Text(text) => type_of_text(&text.0, names),
        Form::List(options) if options.iter().any(|option| is_words(option, true)) => open(Type::Char),
        Form::List(options) => {
            let types = || options.iter().map(|option| helper_type(option, names));
            types().find(|of| *of != Type::Int).unwrap_or(Type::Int)
        }
        Form::Map(shape) => match &shape.pick {
            Some(from) if matches!(names.evaluate(from), Ok(Value::List(all)) if matches!(all.first(), Some(Value::Text(_)))) => {
                open(Type::Char)
            }
            Some(from) if names.is_of_characters(from) => Type::Char,
            Some(_) => Type::Int,
            None => open(shape.each.as_ref().map_or(Type::Char, |each| helper_type(each, names))),
        },
    }
}
