//! Draws one value of a C type from what a rule says of it. docs/assignments.md has the notation.

use std::cmp::Ordering;

use super::{
    choices::{Choices, FIRST, LENGTH},
    expression::{DrawError, elements, invalid, real},
    names::{Names, array},
    scope::Scope,
    template,
};
use crate::{
    domain::{Length, Type, Value},
    rubric::{Form, Input, Shape},
    source::{Kind, spellings},
};

/// Memory that is left as junk.
pub const OUT: &str = "out";
/// For a string that is only written to, if nothing says how long it may get.
const ROOM_FOR_TEXT: usize = 256;
const TRIES_FOR_A_NEW_VALUE: usize = 20;
const MAX_LENGTH: i64 = 10_000;

pub struct Drawer<'a> {
    pub choices: Choices<'a>,
    pub names: Names<'a>,
    pub scope: Scope,
}

impl Drawer<'_> {
    pub fn within<T>(&mut self, step: usize, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.choices.path.push(step as u16);
        let drawn = draw(self);
        self.choices.path.pop();
        drawn
    }

    /// Lets later inputs name this one. They see what a pointer leads to.
    pub fn bind(&mut self, name: &str, of: &Type, value: &Value) {
        // Only its block says whether a pointer leads to one struct or to several.
        let heap = &self.scope.heap;
        let behind = if let Value::Address(address) = value { heap.blocks.get(address) } else { None };
        match behind.map(|block| self.names.with_fields(&block.of)) {
            Some(block) if block.innermost().struct_name().is_some() && !block.is_linked() => {
                self.names.bind(name, block, heap.plain(value))
            }
            _ => self.names.bind(name, of, heap.plain(value)),
        }
    }

    /// The length of the list at this path.
    pub fn length(&mut self, input: &Input) -> Result<usize, DrawError> {
        let length = match self.within(LENGTH, |drawer| drawer.value(&Type::Int, input))? {
            Value::Int(length @ 0..=MAX_LENGTH) => length as usize,
            Value::Int(..0) => return Err(DrawError::Rejected),
            _ => return invalid(format!("a length is a whole number up to {MAX_LENGTH}")),
        };
        self.choices.record.lists.push((self.choices.path.clone(), length));
        Ok(length)
    }

    /// `of` is concrete, except that the outermost length of an array may be open.
    pub fn value(&mut self, of: &Type, input: &Input) -> Result<Value, DrawError> {
        if let Some(value) = self.leaf(of, input) {
            return value;
        }
        let is_string = of.is_chars();
        match (&input.form, of) {
            (Form::Text(word), _) if word.0 == OUT && !(is_string && input.is_quoted) => Ok(Value::Unset),
            (Form::List(options), _) if options.is_empty() => invalid("a list of choices cannot be empty"),
            (Form::List(options), _) => {
                let chosen =
                    self.within(0, |drawer| drawer.choices.between(0, options.len() as i64 - 1, false));
                self.within(1, |drawer| drawer.value(of, &options[chosen as usize]))
            }
            (_, Type::Pointer(to)) => self.pointer(to, input),
            (Form::Text(name), Type::Callback(_)) if name.0 == super::pointers::NULL => Ok(Value::Null),
            (_, Type::Callback(_)) => {
                invalid("a function in a struct can only be \"NULL\". Set it with a `before` call")
            }
            (Form::Map(shape), _) => self.shaped(of, shape),
            (Form::Text(text), _) if is_string => {
                Ok(Value::Text(if template::is_template(&text.0, &self.names) {
                    self.text(&text.0)?
                } else {
                    text.0.clone()
                }))
            }
            (Form::Text(name), Type::Array(..) | Type::Struct { .. })
                if let Some(whole @ Value::List(_)) = self.names.values.get(&name.0) =>
            {
                Ok(whole.clone())
            }
            (Form::Text(_), Type::Array(..)) => {
                self.shaped(of, &Shape { each: Some(input.clone()), ..Shape::default() })
            }
            (Form::Text(_), Type::Struct { name, .. }) => invalid(format!("a {name} needs `fields`")),
            (Form::Text(text), _) => self.scalar(of, &text.0),
        }
    }

    /// Fills a template, in which a range such as `{1..9}` is drawn on the spot.
    pub fn text(&mut self, written: &str) -> Result<String, DrawError> {
        let mut ranges = 0;
        template::fill_with(written, |inside| {
            if !template::is_range(inside) {
                return template::evaluated(inside, &self.names);
            }
            ranges += 1;
            let of = type_of_text(inside, &self.names);
            Ok(template::written(
                &self.within(ranges, |drawer| drawer.scalar(&of, inside))?,
                of == Type::Char,
            ))
        })
    }

    /// A single value, or one end of a range.
    pub(super) fn end(&self, of: &Type, text: &str) -> Result<Value, DrawError> {
        match text.as_bytes() {
            [letter] if *of == Type::Char => Ok(Value::Int((*letter).into())),
            _ => self.names.evaluate(text),
        }
    }

    fn scalar(&mut self, of: &Type, text: &str) -> Result<Value, DrawError> {
        let end = |text| self.end(of, text);
        let Some((least, most)) = text.split_once("..") else { return end(text) };
        match (end(least)?, end(most)?) {
            (least, most) if real(&least)? > real(&most)? => Err(DrawError::Rejected),
            (least, most) if of.is_real() => {
                // Some thousands of round numbers, so that a failure is easy to read.
                let (least, most) = (real(&least)?, real(&most)?);
                let ticks = 10_f64.powi(2 - (most - least).max(1e-9).log10().floor().min(0.0) as i32);
                let tick = self.choices.between(
                    (least * ticks).ceil() as i64,
                    (most * ticks).floor().max((least * ticks).ceil()) as i64,
                    true,
                );
                Ok(Value::Float(tick as f64 / ticks))
            }
            (Value::Int(least), Value::Int(most)) => Ok(Value::Int(self.choices.between(least, most, true))),
            _ => invalid(format!("`{text}` is not a range of whole numbers")),
        }
    }

    fn shaped(&mut self, of: &Type, shape: &Shape) -> Result<Value, DrawError> {
        self.check_keys(of, shape)?;
        if let Some(input) = &shape.is {
            return self.value(of, input);
        } else if let Some(from) = &shape.pick {
            let mut all = elements(&self.names.evaluate(from)?)?;
            let last = all.len().checked_sub(1).ok_or(DrawError::Rejected)?;
            return Ok(all.swap_remove(self.choices.between(0, last as i64, true) as usize));
        }
        match of {
            Type::Struct { name, .. } if of.is_union() && shape.fields.len() != 1 => invalid(format!(
                "a {name} holds one of its fields at a time. Give one, or a list of choices with one in each"
            )),
            Type::Struct { name, fields, .. } => {
                let unused = of.is_union().then(|| Input::text(OUT));
                if let Some(stranger) = shape.fields.keys().find(|key| of.field(key).is_none()) {
                    return invalid(format!("a {name} has no field `{stranger}`"));
                }
                let missing =
                    |field| DrawError::Invalid(format!("the field `{field}` needs an input, or `{OUT}`"));
                let wanted = fields.iter().map(|(field, of)| {
                    Ok((
                        field.as_str(),
                        (of, shape.fields.get(field).or(unused.as_ref()).ok_or_else(|| missing(field))?),
                    ))
                });
                let wanted = wanted.collect::<Result<_, _>>()?;
                // While the fields are drawn, their names are their own.
                let hidden: Vec<_> = fields.iter().map(|(field, _)| self.names.take(field)).collect();
                let values = self.in_any_order(wanted, |drawer, name, (of, input)| {
                    let value = drawer.value(of, input)?;
                    drawer.bind(name, of, &value);
                    drawer.scope.note_place(name, of, &value);
                    Ok(value)
                });
                fields.iter().zip(hidden).for_each(|((field, _), outer)| self.names.put_back(field, outer));
                values.map(Value::List)
            }
            Type::Array(..) if shape.length.is_none() && shape.each.is_none() && shape.alphabet.is_none() => {
                Ok(Value::Unset)
            }
            Type::Array(element, declared) => self.array(element, declared, shape),
            _ => invalid("a single value takes a range, a list of choices or `pick`"),
        }
    }

    /// A key that does not apply would otherwise be dropped, and the inputs not be what was asked for.
    fn check_keys(&self, of: &Type, shape: &Shape) -> Result<(), DrawError> {
        let is_drawn = shape.length.is_some() || shape.each.is_some() || shape.alphabet.is_some();
        for key in shape.keys() {
            let why = match (key, of) {
                ("text", _) if has_characters(of) => continue,
                ("text", _) => "there is no array of char here",
                ("capacity", Type::Array(_, Length::Fixed(length))) => match &shape.capacity {
                    Some(capacity) if self.names.count(&capacity.0).is_ok_and(|room| room == *length) => {
                        continue;
                    }
                    _ => "this array's declaration gives its size",
                },
                // The pointer that leads here has seen to these.
                ("type" | "heap", _) | ("links" | "key" | "at", Type::Array(_, Length::Constant(_))) => {
                    continue;
                }
                ("into" | "at" | "links" | "key", _) => "this is no pointer, list or tree",
                ("capacity", Type::Array(..)) | ("is", _) => continue,
                _ if shape.is.is_some() => "`is` gives the whole value",
                ("pick", _) => continue,
                _ if shape.pick.is_some() => "`pick` gives the whole value",
                ("fields", Type::Struct { .. }) | ("length" | "each", Type::Array(..)) => continue,
                ("fields", _) => "this is no struct. For an array of structs, put it under `each`",
                ("alphabet", Type::Array(element, _)) if **element == Type::Char && shape.each.is_none() => {
                    continue;
                }
                ("alphabet", _) => "it is for a string, and goes without `each`",
                (_, Type::Array(..)) if is_drawn => continue,
                (_, Type::Array(..)) => "the array needs `each`, to say what its elements are",
                _ => "this is no array",
            };
            return invalid(format!("`{key}` cannot be used here: {why}"));
        }
        Ok(())
    }

    fn array(&mut self, element: &Type, declared: &Length, shape: &Shape) -> Result<Value, DrawError> {
        let is_text = *element == Type::Char && shape.each.is_none();
        let length = match (&shape.length, declared) {
            (Some(length), _) => self.length(length)?,
            (None, Length::Fixed(all)) => {
                self.length(&Input::text(&all.saturating_sub(is_text.into()).to_string()))?
            }
            (None, _) => return invalid("this array needs a `length`"),
        };
        let each = match (&shape.each, element) {
            _ if is_text => Input::new(Form::List(alphabet(shape.alphabet.as_deref().unwrap_or("a-z"))?)),
            (None, _) => return invalid("this array needs `each`, to say what its elements are"),
            // What says nothing about a row is about its cells.
            (Some(each), Type::Array(_, Length::Fixed(_))) if !matches!(each.form, Form::Map(_)) => {
                Input::new(Form::Map(Box::new(Shape { each: Some(each.clone()), ..Shape::default() })))
            }
            (Some(each), _) => each.clone(),
        };
        let field = shape.order().map(|field| sorting_field(element, field)).transpose()?.flatten();
        let identity = shape.key.as_deref().and_then(|key| element.field(key)).map(|(at, _)| at).or(field);
        let part = |plain: &Value, field: Option<usize>| match (plain, field) {
            (Value::List(fields), Some(field)) => fields[field].clone(),
            _ => plain.clone(),
        };
        // Each with what tells it from the others.
        let mut values = Vec::<(Value, Value)>::new();
        for index in 0..length {
            let mut tries = (0..TRIES_FOR_A_NEW_VALUE).map(|nth| {
                let value = self.within(FIRST + index, |drawer| {
                    drawer.within(nth, |drawer| drawer.value(element, &each))
                })?;
                Ok((part(&self.scope.heap.plain(&value), identity), value))
            });
            let is_taken =
                |(own, _): &(Value, Value)| shape.distinct && values.iter().any(|(other, _)| other == own);
            let new = tries.find(|drawn| !drawn.as_ref().is_ok_and(is_taken));
            values.push(new.unwrap_or(Err(DrawError::Rejected))?);
        }
        if shape.order().is_some() {
            values.iter_mut().for_each(|(key, value)| *key = part(&self.scope.heap.plain(value), field));
            values.sort_by(|(one, _), (other, _)| order(one, other));
        }
        let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
        let letters = values.iter().map(|value| char::from(real(value).unwrap_or(0.0) as u8));
        Ok(if is_text { Value::Text(letters.collect()) } else { Value::List(values) })
    }

    /// One may be sized by another that comes after it.
    pub fn in_any_order<I, T>(
        &mut self,
        wanted: Vec<(&str, I)>,
        mut draw: impl FnMut(&mut Self, &str, &I) -> Result<T, DrawError>,
    ) -> Result<Vec<T>, DrawError> {
        let mut drawn: Vec<_> = wanted.iter().map(|_| None).collect();
        for (name, _) in &wanted {
            self.names.values.remove(*name);
            if !self.names.inputs.contains(*name) {
                self.names.inputs.insert((*name).into());
            }
        }
        loop {
            let (mut unknown, before) = (None, drawn.iter().flatten().count());
            for (index, (name, input)) in wanted.iter().enumerate() {
                match drawn[index].is_none().then(|| self.within(index, |drawer| draw(drawer, name, input))) {
                    Some(Ok(value)) => drawn[index] = Some(value),
                    Some(Err(error @ DrawError::Unknown(_))) => unknown = Some(error),
                    Some(Err(DrawError::Invalid(why))) => return invalid(format!("{name}: {why}")),
                    Some(Err(error)) => return Err(error),
                    None => {}
                }
            }
            match unknown {
                Some(error) if drawn.iter().flatten().count() == before => return Err(error),
                Some(_) => {}
                None => return Ok(drawn.into_iter().flatten().collect()),
            }
        }
    }
}

/// An array of any length.
pub fn open(element: Type) -> Type {
    element.array(Length::Constant(String::new()))
}

/// Of two numbers or two strings.
pub fn order(one: &Value, other: &Value) -> Ordering {
    match (one, other) {
        (Value::Text(one), Value::Text(other)) => one.cmp(other),
        _ => one.number().unwrap_or(0.0).total_cmp(&other.number().unwrap_or(0.0)),
    }
}

/// The type of a single value or a range, by its notation.
pub fn type_of_text(text: &str, names: &Names) -> Type {
    let is_letter = |text: &str| {
        let is_name = names.inputs.contains(text) || names.is_constant(text);
        text.starts_with('\'')
            || text.len() == 1 && !is_name && !text.starts_with(|c: char| c.is_ascii_digit())
    };
    if text.split("..").any(is_letter) {
        Type::Char
    } else if spellings(&text.replace("..", " "))
        .any(|(kind, word)| kind == Kind::Number && word.contains('.'))
    {
        Type::Double
    } else {
        Type::Int
    }
}

fn has_characters(of: &Type) -> bool {
    match of {
        Type::Array(element, _) => **element == Type::Char || has_characters(element),
        Type::Struct { fields, .. } => fields.iter().any(|(_, of)| has_characters(of)),
        _ => false,
    }
}

/// The position of the field by which structs are sorted. `None` for numbers and strings.
fn sorting_field(element: &Type, named: Option<&str>) -> Result<Option<usize>, DrawError> {
    let has_order = |of: &Type| match of {
        Type::Array(element, _) => **element == Type::Char,
        other => !matches!(other, Type::Struct { .. }),
    };
    match (element, named) {
        (Type::Struct { name, fields, .. }, _) => {
            let is_wanted = |field: &str| named.map_or(fields.len() == 1, |named| named == field);
            let found = fields.iter().position(|(field, of)| is_wanted(field) && has_order(of));
            found.map(Some).ok_or_else(|| DrawError::Invalid(format!("to sort an array of {name}, name a field that is a number or a string, as in `sorted: id`")))
        }
        (_, None) if has_order(element) => Ok(None),
        (_, None) => invalid("rows cannot be sorted. To sort each of them, put `sorted` under `each`"),
        (_, Some(_)) => invalid("`sorted` is true or false here"),
    }
}

/// Such as `a-z0-9 .`. A `-` at either end is itself.
fn alphabet(text: &str) -> Result<Vec<Input>, DrawError> {
    let (mut letters, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, after @ ..] = rest {
        let (last, next) = if let [b'-', last, next @ ..] = after { (last, next) } else { (first, after) };
        letters.extend((*first..=*last).map(|letter| Input::text(&char::from(letter).to_string())));
        rest = next;
    }
    if text.is_ascii() { Ok(letters) } else { invalid("an alphabet holds only ASCII characters") }
}

/// What a parameter refers to, with the outermost length open unless it is declared.
pub fn referent(parameter: &Type, is_array: bool, names: &Names) -> Result<Type, DrawError> {
    let open = |element| names.concrete(element).map(open);
    match parameter {
        Type::Array(element, Length::Constant(length)) if length.is_empty() => open(element),
        Type::Pointer(to) if is_array || *to.innermost() == Type::Char => open(to),
        Type::Pointer(to) => names.concrete(to),
        other => names.concrete(other),
    }
}

/// Closes an open length: with `capacity`, or else with just the room that the value needs.
pub fn closed(of: Type, value: &Value, input: Option<&Input>, names: &Names) -> Result<Type, DrawError> {
    let Type::Array(element, Length::Constant(_)) = of else { return Ok(of) };
    let shape = input.and_then(Input::shape);
    let is_out = *value == Value::Unset;
    let length = match (shape.and_then(|shape| shape.capacity.as_ref()), value) {
        (Some(capacity), _) => names.count(&capacity.0)?,
        _ if is_out && *element == Type::Char => ROOM_FOR_TEXT,
        _ if is_out => {
            return invalid(
                "this array needs a `length` and `each`, or a `capacity` if it is only written to",
            );
        }
        (None, Value::Text(text)) => text.len() + 1,
        (None, value) => elements(value)?.len(),
    };
    array(*element, length)
}
