//! Inputs that are pointers, whether drawn or written out. docs/pointers.md has the notation.

use super::{
    builder::data_type,
    expression::{DrawError, elements, invalid},
    names::Names,
    scope::Scope,
    values::{Drawer, closed, open, type_of_text},
};
use crate::{
    domain::{Callback, Type, VARIADIC_REALS, VARIADIC_WHOLES, Value},
    rubric::{Form, Input, Links, Scalar, Shape},
};

pub const NULL: &str = "NULL";

pub fn is_array(shape: &Shape) -> bool {
    shape.length.is_some() || shape.each.is_some() || shape.capacity.is_some()
}

/// What a pointer leads to. `void` stands for the type that the input gives.
pub fn target_of(to: &Type, shape: Option<&Shape>, names: &Names) -> Result<Type, DrawError> {
    match (names.concrete(to)?, shape.and_then(|shape| shape.written_type.as_ref())) {
        (Type::Void, Some(written)) => names.type_called(written),
        (Type::Void, None) => {
            invalid("a void pointer needs a `type`, as in `{ type: int, length: n, each: 0..9 }`")
        }
        (Type::Opaque(name), _) => invalid(format!(
            "a {name} is opaque, so only the student's own calls can make one. Name it as what a `before` call `returns`"
        )),
        (other, _) => Ok(other),
    }
}

/// The type of the variable for a parameter, if that is to hold a pointer. Any other holds what the parameter points to.
pub fn pointer_variable(
    declared: &Type,
    input: Option<&Input>,
    names: &Names,
) -> Result<Option<Type>, DrawError> {
    let (Type::Pointer(to) | Type::Array(to, _)) = declared else { return Ok(None) };
    let (target, shape) = (names.concrete(to)?, input.and_then(Input::shape));
    let is_asked = shape.is_some_and(|shape| shape.heap || shape.into.is_some());
    Ok(match (declared, &target) {
        _ if is_asked => Some(target.pointer()),
        (Type::Pointer(_), Type::Struct { .. }) if target.holds_pointer() => Some(target.pointer()),
        (Type::Pointer(_), Type::Opaque(_) | Type::Void) => Some(target.pointer()),
        (Type::Pointer(_), Type::Pointer(inner)) => {
            // Several strings or rows have an `each` of their own.
            let has_rows =
                |each: &Input| each.shape().is_some_and(is_array) || *inner.unqualified() == Type::Char;
            let is_several = shape.and_then(|shape| shape.each.as_ref()).is_some_and(has_rows)
                && !names.concrete(inner)?.is_linked();
            (!is_several).then_some(target)
        }
        _ => None,
    })
}

/// The position of a function among those that can be passed. `NULL` comes after them.
pub fn choice(callback: &Callback, name: &str) -> Result<Value, DrawError> {
    match callback.choices.iter().map(|(own, _)| own.as_str()).chain([NULL]).position(|own| own == name) {
        Some(position) => Ok(Value::Int(position as i64)),
        None => invalid(format!(
            "`{name}` is neither a built-in callback nor one of the assignment's `callbacks`"
        )),
    }
}

/// Fails if a `...` cannot take so many, after parameters of these types.
pub fn variadic<'t>(values: Vec<Value>, earlier: impl Iterator<Item = &'t Type>) -> Result<Value, DrawError> {
    let reals = values.iter().filter(|value| matches!(value, Value::Float(_))).count();
    if values.len() - reals > VARIADIC_WHOLES
        || reals + earlier.filter(|of| of.is_real()).count() > VARIADIC_REALS
    {
        return invalid(format!(
            "a `...` takes at most {VARIADIC_WHOLES} whole numbers and strings, and a call {VARIADIC_REALS} real numbers"
        ));
    }
    Ok(Value::List(values))
}

impl Drawer<'_> {
    pub(super) fn pointer(&mut self, to: &Type, input: &Input) -> Result<Value, DrawError> {
        let shape = input.shape();
        if matches!(&input.form, Form::Text(text) if text.0 == NULL) {
            return Ok(Value::Null);
        } else if let Some((whole, at)) = shape.and_then(|shape| Some((shape.into.as_ref()?, &shape.at))) {
            // A struct's field is known by its own name.
            let whole = whole.rsplit(['.', '>']).next().unwrap_or_default();
            let count = self.scope.length_of(whole).ok_or_else(|| DrawError::Unknown(whole.into()))?;
            let index = self.index(at.as_ref(), count)?;
            return self.scope.element(whole, index, to);
        }
        let target = target_of(to, shape, &self.names)?;
        if let Some(node) = target.node() {
            let Some(shape) = shape.filter(|shape| shape.length.is_some()) else {
                return invalid(
                    "a list or a tree needs a `length` and `each`, as in `{ length: 0..8, each: 0..9 }`",
                );
            };
            let of = data_type(&target, &node);
            let is_search_tree = node.is_tree() && matches!(shape.links, None | Some(Links::SearchTree));
            // Two nodes that differ only beside their keys would be no search tree.
            let keyed = match &of {
                Type::Struct { fields, .. } if is_search_tree && shape.distinct => {
                    let key = shape.key.clone().or_else(|| Some(fields.first()?.0.clone()));
                    Some(Input::new(Form::Map(Shape { key, ..shape.clone() }.into())))
                }
                _ => None,
            };
            let data = elements(&self.value(&open(of), keyed.as_ref().unwrap_or(input))?)?;
            let count = data.len();
            let first = self.scope.heap.linked(&target, &node, data, Some(shape))?;
            let (Some(at), Value::Address(start)) = (&shape.at, &first) else { return Ok(first) };
            let index = self.within(u16::MAX.into(), |drawer| drawer.index(Some(at), count))?;
            let chosen = self.scope.heap.nodes_from(*start).and_then(|nodes| nodes.get(index as usize));
            return chosen.map(|address| Value::Address(*address)).ok_or(DrawError::Rejected);
        } else if target.is_linked() {
            return invalid(
                "this struct is neither a list nor a binary tree, so build it with `before` calls",
            );
        }
        let of = if target == Type::Char || shape.is_some_and(is_array) { open(target) } else { target };
        let value = self.value(&of, input)?;
        self.scope.heap.block(&closed(of, &value, Some(input), &self.names)?, value)
    }

    /// What `at` says, among so many elements or nodes.
    fn index(&mut self, at: Option<&Scalar>, count: usize) -> Result<i64, DrawError> {
        match at.map_or("any", |at| &at.0) {
            "last" => Ok(count as i64 - 1),
            "any" if count == 0 => Err(DrawError::Rejected),
            "any" => Ok(self.choices.between(0, count as i64 - 1, true)),
            index => Ok(self.names.count(index)? as i64),
        }
    }

    /// What a `...` is given: an array of one type, or `fields` in their order.
    pub(super) fn extra_arguments(&mut self, input: &Input) -> Result<Vec<Value>, DrawError> {
        let type_of = |input: &Input, names: &Names| match (
            input.shape().map(|shape| &shape.written_type),
            &input.form,
        ) {
            (Some(Some(written)), _) => names.type_called(written),
            (None, Form::Text(text)) => Ok(type_of_text(&text.0, names)),
            (None, _) => Ok(Type::Int),
            (Some(None), _) => Ok(Type::Char.pointer()),
        };
        let promoted =
            |of: &Type, value: Value| value.number().filter(|_| of.is_real()).map_or(value, Value::Float);
        match input.shape() {
            Some(shape) if !shape.fields.is_empty() => (shape.fields.values().enumerate())
                .map(|(nth, field)| {
                    let of = type_of(field, &self.names)?;
                    Ok(promoted(&of, self.within(nth, |drawer| drawer.value(&of, field))?))
                })
                .collect(),
            Some(Shape { written_type: Some(written), .. }) => {
                let of = self.names.type_called(written)?;
                Ok(elements(&self.value(&open(of.clone()), input)?)?
                    .into_iter()
                    .map(|each| promoted(&of, each))
                    .collect())
            }
            _ => invalid(
                "a `...` takes `{ type: int, length: n, each: 0..9 }`, or `fields` for arguments of several types",
            ),
        }
    }
}

impl Scope {
    /// A value as a case writes it, with a block made for whatever stands in a pointer's place.
    pub fn built(
        &mut self,
        of: &Type,
        value: Value,
        input: Option<&Input>,
        names: &Names,
    ) -> Result<Value, DrawError> {
        let shape = input.and_then(Input::shape);
        let each = shape.and_then(|shape| shape.each.as_ref());
        Ok(match (of, value) {
            (_, value @ (Value::Null | Value::Unset | Value::Address(_))) => value,
            (_, value) if !of.holds_pointer() => value,
            (Type::Array(element, _), Value::List(values)) => Value::List(
                values
                    .into_iter()
                    .map(|one| self.built(element, one, each, names))
                    .collect::<Result<_, _>>()?,
            ),
            (Type::Struct { fields, .. }, Value::List(values)) if values.len() <= fields.len() => {
                let field = |((name, of), one): (&(String, Type), _)| {
                    self.built(of, one, shape.and_then(|shape| shape.fields.get(name)), names)
                };
                Value::List(fields.iter().zip(values).map(field).collect::<Result<_, _>>()?)
            }
            (Type::Pointer(to), value) => {
                let target = target_of(to, shape, names).or_else(|error| match to.unqualified() {
                    Type::Void => Ok(type_by_value(&value)),
                    _ => Err(error),
                })?;
                if let Some(node) = target.node() {
                    let data = self.built(&open(data_type(&target, &node)), value, input, names)?;
                    return self.heap.linked(&target, &node, elements(&data)?, shape);
                }
                let is_several = match (&target, &value) {
                    (Type::Struct { fields, .. }, Value::List(values)) => shape.map_or(
                        matches!(values.first(), Some(Value::List(_)))
                            && fields[0].1.depth() == 0
                            && fields[0].1.members().is_none(),
                        is_array,
                    ),
                    _ => matches!(value, Value::List(_) | Value::Text(_)),
                };
                let of = if is_several { open(target) } else { target };
                let value = self.built(&of, value, input, names)?;
                let roomy = input.filter(|_| {
                    shape.is_some_and(|shape| {
                        shape.capacity.as_ref().is_some_and(|room| names.count(&room.0).is_ok())
                    })
                });
                self.heap.block(&closed(of, &value, roomy, names)?, value)?
            }
            (_, value) => value,
        })
    }
}

fn type_by_value(value: &Value) -> Type {
    match value {
        Value::Text(_) => Type::Char,
        Value::Float(_) => Type::Double,
        Value::List(values) if matches!(values.first(), Some(Value::Text(_))) => Type::Char.pointer(),
        Value::List(values) if values.iter().any(|each| matches!(each, Value::Float(_))) => Type::Double,
        _ => Type::Int,
    }
}
