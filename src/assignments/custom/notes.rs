//! What a search needs to know of a draw, and how it puts in values of its own.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{expression::DrawError, values::Drawer};
use crate::{
    domain::{Type, Value},
    rubric::{Form, Input},
};

/// Below a leaf's path: the value that a search has given it, which may lie outside its input.
pub const SET: u16 = u16::MAX - 1;
/// A real number is searched in thousandths.
pub const TICKS: f64 = 1000.0;

#[derive(Clone, Default)]
pub struct Notes {
    /// By path.
    pub leaves: BTreeMap<Vec<u16>, Leaf>,
    /// Of the inputs, by name.
    pub values: HashMap<String, Value>,
    pub types: HashMap<String, Arc<Type>>,
    /// The scenario as an entry of `cases`, without its braces.
    pub case: String,
}

/// One number or character that has a range or choices.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub kind: LeafKind,
    pub value: i64,
    /// Whether its input allows that value.
    pub is_inside: bool,
    /// Whether it allows one close by.
    pub is_near: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LeafKind {
    Whole,
    Real,
    Letter,
}

impl LeafKind {
    fn of(of: &Type) -> Option<Self> {
        match of {
            Type::Char => Some(Self::Letter),
            Type::Float | Type::Double => Some(Self::Real),
            Type::Int => Some(Self::Whole),
            Type::Integer { enumerators, .. } => enumerators.is_empty().then_some(Self::Whole),
            _ => None,
        }
    }

    /// What a value that is [`SET`] counts from, and so shrinks to.
    pub fn origin(self) -> i64 {
        if self == Self::Letter { b'a'.into() } else { 0 }
    }
}

impl Drawer<'_> {
    /// `None` unless notes are being taken and this is a leaf.
    pub(super) fn leaf(&mut self, of: &Type, input: &Input) -> Option<Result<Value, DrawError>> {
        self.choices.record.notes.as_ref()?;
        let varies = matches!(&input.form, Form::List(_))
            || matches!(&input.form, Form::Text(text) if text.0.contains(".."));
        let kind = LeafKind::of(of).filter(|_| varies)?;
        // Its choices are no leaves of their own.
        let mut notes = self.choices.record.notes.take()?;
        let set = self
            .within(SET.into(), |drawer| drawer.choices.earlier().inspect(|set| drawer.choices.keep(*set)));
        let value = match set {
            Some(ticks) if kind == LeafKind::Real => Ok(Value::Float(ticks as f64 / TICKS)),
            Some(distance) => Ok(Value::Int(kind.origin() + distance)),
            None => self.value(of, input),
        };
        if let Some(number) = value.as_ref().ok().and_then(Value::number) {
            let value = if kind == LeafKind::Real { (number * TICKS).round() } else { number } as i64;
            let is_inside = set.is_none() || self.allows(of, input, number);
            let is_near =
                is_inside || [-2.0, -1.0, 1.0, 2.0].iter().any(|step| self.allows(of, input, number + step));
            notes.leaves.insert(self.choices.path.clone(), Leaf { kind, value, is_inside, is_near });
        }
        self.choices.record.notes = Some(notes);
        Some(value)
    }

    fn allows(&self, of: &Type, input: &Input, number: f64) -> bool {
        let end = |text| self.end(of, text).ok()?.number();
        match &input.form {
            Form::Text(text) => {
                let (least, most) = text.0.split_once("..").unwrap_or((&text.0, &text.0));
                end(least).zip(end(most)).is_some_and(|(least, most)| (least..=most).contains(&number))
            }
            Form::List(options) => options.iter().any(|option| self.allows(of, option, number)),
            Form::Map(_) => false,
        }
    }
}
