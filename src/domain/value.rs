//! The values that scenarios hold, and the bytes that they occupy.

use serde::{Deserialize, Serialize};

use super::Type;

/// What memory holds before it is set. As a number of any width, these are far below 0, far above it, and 0.
/// The first is Visual Studio's own.
pub const JUNK: [u8; 3] = [0xCC, 0x5D, 0];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Memory that nothing has set.
    Unset,
    /// A null pointer.
    Null,
    Int(i64),
    Float(f64),
    Text(String),
    /// The contents of a file that a case names.
    File {
        name: String,
        text: String,
    },
    /// The first elements of an array, or the first fields of a struct. Any others are unset.
    List(Vec<Value>),
    /// Is passed by its address where the parameter is a pointer or an array.
    Variable(VariableId),
    /// A `FILE *` that is opened anew for each call: to read one of the world's files, or to write one.
    Stream {
        file: String,
        is_written: bool,
    },
    /// A pointer to one of the scenario's blocks or variables, or into one.
    Address(u64),
}

/// A variable's position among its scenario's. It is also its buffer's number in a plan.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct VariableId(pub usize);

/// Memory that calls are given, and can share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub of: Type,
    pub initial: Value,
}

/// Whether a value looks as if it was never set. A 0 cannot be told from one that was.
pub fn is_junk(bytes: &[u8]) -> bool {
    let is_all = |junk: u8| bytes.iter().all(|byte| *byte == junk);
    // A lone byte of the second kind is an ordinary character.
    is_all(JUNK[0]) || bytes.len() > 1 && is_all(JUNK[1])
}

impl Value {
    /// The largest of its numbers and lengths.
    pub fn magnitude(&self) -> u64 {
        match self {
            Self::Unset | Self::Null | Self::Variable(_) | Self::Stream { .. } | Self::Address(_) => 0,
            Self::Int(number) => number.unsigned_abs(),
            Self::Float(number) => number.abs() as u64,
            Self::Text(text) | Self::File { text, .. } => text.len() as u64,
            Self::List(values) => values.iter().map(Self::magnitude).fold(values.len() as u64, u64::max),
        }
    }

    /// Each pointer in it.
    pub fn addresses(&mut self) -> Vec<&mut u64> {
        match self {
            Self::Address(address) => vec![address],
            Self::List(values) => values.iter_mut().flat_map(Self::addresses).collect(),
            _ => Vec::new(),
        }
    }

    /// An empty list, too, leaves all of its memory unset.
    pub fn sets_nothing(&self) -> bool {
        matches!(self, Self::Unset) || matches!(self, Self::List(values) if values.is_empty())
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Self::Variable(id) = self { Some(*id) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }
}

impl Variable {
    pub fn unset(name: &str, of: Type) -> Self {
        Self { name: name.into(), of, initial: Value::Unset }
    }

    /// What it holds before the first call.
    pub fn bytes(&self, junk: u8) -> Vec<u8> {
        self.of.encode(&self.initial, junk).unwrap_or_default()
    }
}

impl Type {
    pub fn fits(&self, value: &Value) -> bool {
        self.encode(value, JUNK[0]).is_some()
    }

    /// `value` as it lies in memory, with `junk` in whatever it leaves unset. `None` if it does not fit.
    pub fn encode(&self, value: &Value, junk: u8) -> Option<Vec<u8>> {
        let mut bytes = vec![junk; self.width()];
        self.write(value, &mut bytes, false).map(|()| bytes)
    }

    /// Into the start of `place`. A bit-field that `is_member` leaves its neighbours' bits alone.
    fn write(&self, value: &Value, place: &mut [u8], is_member: bool) -> Option<()> {
        let mut put = |bytes: &[u8]| place.get_mut(..bytes.len()).map(|own| own.copy_from_slice(bytes));
        let fits = |bytes: &[u8]| (self.decode(bytes)? == *value).then_some(());
        match (self, value) {
            (Self::Const(of), _) => of.write(value, place, is_member),
            _ if value.sets_nothing() => Some(()),
            (Self::Pointer(_) | Self::Callback(_), Value::Null) => put(&0_u64.to_ne_bytes()),
            (Self::Pointer(_), Value::Address(address)) => put(&address.to_ne_bytes()),
            (Self::Bool, Value::Int(n)) => put(&[u8::from(*n != 0)]),
            (Self::Char | Self::Int | Self::Integer { .. }, Value::Int(n)) => {
                fits(&n.to_le_bytes()).and_then(|()| put(&n.to_le_bytes()[..self.width()]))
            }
            (Self::Bits { first, count, .. }, Value::Int(n)) => {
                let bytes = (i128::from(*n) << first).to_le_bytes();
                let mask = if is_member { ((1_u128 << count) - 1) << first } else { u128::MAX };
                for ((old, new), mask) in
                    place.get_mut(..self.width())?.iter_mut().zip(bytes).zip(mask.to_le_bytes())
                {
                    *old = *old & !mask | new & mask;
                }
                fits(&bytes)
            }
            (Self::Float, _) => put(&(value.number()? as f32).to_ne_bytes()),
            (Self::Double, _) => put(&value.number()?.to_ne_bytes()),
            (_, Value::Text(text)) if self.is_chars() && text.len() < self.width() => {
                put(&[text.as_bytes(), &[0]].concat())
            }
            (_, Value::List(values)) => {
                let members = self.members().filter(|all| all.len() >= values.len())?;
                members
                    .zip(values)
                    .try_for_each(|((offset, of), value)| of.write(value, place.get_mut(offset..)?, true))
            }
            _ => None,
        }
    }

    /// The value at the start of `bytes`, or `None` if they are too few.
    pub fn decode(&self, bytes: &[u8]) -> Option<Value> {
        Some(match self {
            Self::Void | Self::Stream | Self::Named(_) | Self::Opaque(_) | Self::Variadic => return None,
            Self::Pointer(_) | Self::Callback(_) => match u64::from_ne_bytes(*bytes.first_chunk()?) {
                0 => Value::Null,
                address => Value::Address(address),
            },
            Self::Const(of) => of.decode(bytes)?,
            Self::Bool => Value::Int((*bytes.first()? != 0).into()),
            Self::Char => Value::Int(i8::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Int => Value::Int(i32::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Integer { width, is_signed, .. } => {
                let own = bytes.get(..*width)?;
                let mut wide = [if *is_signed && *own.last()? >= 0x80 { 0xFF } else { 0 }; 8];
                wide[..*width].copy_from_slice(own);
                Value::Int(i64::from_le_bytes(wide))
            }
            Self::Bits { of, first, count } => {
                let whole =
                    bytes.get(..self.width())?.iter().rfold(0, |all, byte| all << 8 | u128::from(*byte));
                let at_top = whole << (128 - first - count);
                let is_signed = !matches!(**of, Self::Bool | Self::Integer { is_signed: false, .. });
                Value::Int(if is_signed {
                    (at_top.cast_signed() >> (128 - count)) as i64
                } else {
                    (at_top >> (128 - count)) as i64
                })
            }
            Self::Float => Value::Float(f32::from_ne_bytes(*bytes.first_chunk()?).into()),
            Self::Double => Value::Float(f64::from_ne_bytes(*bytes.first_chunk()?)),
            Self::Array(..) | Self::Struct { .. } => {
                let values = self.members()?.map(|(offset, of)| of.decode(bytes.get(offset..)?));
                Value::List(values.collect::<Option<_>>()?)
            }
        })
    }
}
