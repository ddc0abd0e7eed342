//! C types, the values they hold, and the bytes those values occupy.

use serde::{Deserialize, Serialize};

use super::Size;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Void,
    Bool,
    Char,
    Int,
    /// Any other whole number, an enum included.
    Integer {
        name: String,
        width: usize,
        is_signed: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        enumerators: Vec<(String, i64)>,
    },
    /// A bit-field, which starts at bit `first` of its first byte.
    Bits {
        of: Box<Type>,
        first: u8,
        count: u8,
    },
    Float,
    Double,
    Array(Box<Type>, Length),
    Pointer(Box<Type>),
    /// Only ever a parameter, or what one points to.
    Const(Box<Type>),
    /// Or a union. `name` is how C code spells the type: a typedef, or `struct tag`.
    Struct {
        name: String,
        fields: Vec<(String, Type)>,
        layout: Layout,
    },
}

/// Where the compiler puts a struct's fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub width: usize,
    /// One for each field, in bytes.
    pub offsets: Vec<usize>,
    pub is_union: bool,
}

/// Starts the name of a field's struct if that has none of its own.
pub const UNNAMED: &str = "__typeof__";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Length {
    Fixed(usize),
    /// As it is declared: a constant that varies with the [`Size`], an expression, or nothing.
    Constant(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Int(i64),
    Float(f64),
    Text(String),
    /// The contents of a file that a case names.
    File {
        name: String,
        text: String,
    },
    /// The elements of an array or the fields of a struct.
    List(Vec<Value>),
    Variable(Box<Variable>),
}

/// Memory that calls are given, and that they share if they name it alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub of: Type,
    pub initial: Value,
}

impl Value {
    /// The largest of its numbers and lengths.
    pub fn magnitude(&self) -> u64 {
        match self {
            Self::Int(number) => number.unsigned_abs(),
            Self::Float(number) => number.abs() as u64,
            Self::Text(text) | Self::File { text, .. } => text.len() as u64,
            Self::List(values) => values.iter().map(Self::magnitude).fold(values.len() as u64, u64::max),
            Self::Variable(variable) => variable.initial.magnitude(),
        }
    }
}

impl Length {
    fn at(&self, size: &Size) -> Option<usize> {
        match self {
            Self::Fixed(length) => Some(*length),
            Self::Constant(name) => usize::try_from(size.get(name)?).ok(),
        }
    }
}

impl Type {
    pub fn array(self, length: Length) -> Self {
        Self::Array(Box::new(self), length)
    }

    pub fn pointer(self) -> Self {
        Self::Pointer(Box::new(self))
    }

    pub fn constant(self) -> Self {
        Self::Const(Box::new(self))
    }

    /// The C declaration of `name` as this type, such as `int *row`.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Self::Void => "void",
            Self::Bool => "_Bool",
            Self::Char => "char",
            Self::Int => "int",
            Self::Float => "float",
            Self::Double => "double",
            Self::Integer { name, .. } | Self::Struct { name, .. } => name,
            Self::Bits { of, .. } => return of.declare(name),
            Self::Const(of) => return format!("const {}", of.declare(name)),
            Self::Array(of, Length::Fixed(n)) => return of.declare(&format!("{name}[{n}]")),
            Self::Array(of, Length::Constant(n)) => return of.declare(&format!("{name}[{n}]")),
            Self::Pointer(to) if matches!(**to, Self::Array(..)) => {
                return to.declare(&format!("(*{name})"));
            }
            Self::Pointer(to) => return to.declare(&format!("*{name}")),
        };
        format!("{base} {name}").trim_end().to_owned()
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(of, _) | Self::Pointer(of) | Self::Const(of) => of.innermost(),
            _ => self,
        }
    }

    /// How a struct is written out.
    pub fn definition(&self) -> String {
        let Self::Struct { name, .. } = self else { return self.declare("") };
        let (word, body) = self.written_out();
        if name.contains(' ') { format!("{name} {body};") } else { format!("typedef {word} {body} {name};") }
    }

    /// `struct` or `union`, and the fields in their braces.
    fn written_out(&self) -> (&str, String) {
        let Self::Struct { fields, layout, .. } = self else { return Default::default() };
        let field = |(name, of): &(String, Type)| match (of, of.innermost()) {
            (Self::Bits { count, .. }, _) => format!("{} : {count}; ", of.declare(name)),
            (_, inner @ Self::Struct { name: own, .. }) if own.starts_with(UNNAMED) => {
                let (word, body) = inner.written_out();
                format!("{}; ", of.declare(name).replace(own, &format!("{word} {body}")))
            }
            _ => format!("{}; ", of.declare(name)),
        };
        (
            if layout.is_union { "union" } else { "struct" },
            format!("{{ {}}}", fields.iter().map(field).collect::<String>()),
        )
    }

    pub fn is_union(&self) -> bool {
        matches!(self, Self::Struct { layout, .. } if layout.is_union)
    }

    /// The bytes it occupies. `None` if it depends on a constant that `size` lacks.
    pub fn width(&self, size: &Size) -> Option<usize> {
        Some(match self {
            Self::Void => 0,
            Self::Bool | Self::Char => 1,
            Self::Int | Self::Float => size_of::<i32>(),
            Self::Integer { width, .. } => *width,
            Self::Bits { first, count, .. } => usize::from(first + count).div_ceil(8),
            Self::Double => size_of::<f64>(),
            Self::Pointer(_) => size_of::<usize>(),
            Self::Const(of) => of.width(size)?,
            Self::Array(of, length) => of.width(size)? * length.at(size)?,
            Self::Struct { layout, .. } => layout.width,
        })
    }

    /// The offset and type of each element or field.
    pub fn members(&self, size: &Size) -> Option<Vec<(usize, &Type)>> {
        match self {
            Self::Array(of, length) => {
                let width = of.width(size)?;
                Some((0..length.at(size)?).map(|index| (index * width, &**of)).collect())
            }
            Self::Struct { fields, layout, .. } => {
                Some(layout.offsets.iter().copied().zip(fields.iter().map(|(_, of)| of)).collect())
            }
            _ => None,
        }
    }

    /// Puts a member's own `bytes` at the start of `place`. A bit-field leaves its neighbours' bits alone.
    pub fn store(&self, bytes: &[u8], place: &mut [u8]) {
        let Self::Bits { first, count, .. } = self else {
            return place[..bytes.len()].copy_from_slice(bytes);
        };
        let mask = (((1_u128 << count) - 1) << first).to_le_bytes();
        for ((old, new), mask) in place.iter_mut().zip(bytes).zip(mask) {
            *old = *old & !mask | new & mask;
        }
    }

    /// `value` as it lies in memory, or `None` if it is not of this type.
    pub fn encode(&self, value: &Value, size: &Size) -> Option<Vec<u8>> {
        Some(match (self, value) {
            (Self::Const(of), _) => of.encode(value, size)?,
            (Self::Bool, Value::Int(n)) => vec![u8::from(*n != 0)],
            (Self::Char, Value::Int(n)) => i8::try_from(*n).ok()?.to_ne_bytes().into(),
            (Self::Int, Value::Int(n)) => i32::try_from(*n).ok()?.to_ne_bytes().into(),
            (Self::Integer { width, .. }, Value::Int(n)) => {
                let bytes = n.to_le_bytes()[..*width].to_vec();
                (self.decode(&bytes, size)? == *value).then_some(bytes)?
            }
            (Self::Bits { first, .. }, Value::Int(n)) => {
                let bytes = (i128::from(*n) << first).to_le_bytes()[..self.width(size)?].to_vec();
                (self.decode(&bytes, size)? == *value).then_some(bytes)?
            }
            (Self::Float, Value::Float(x)) => (*x as f32).to_ne_bytes().into(),
            (Self::Double, Value::Float(x)) => x.to_ne_bytes().into(),
            (_, Value::List(values)) => {
                let members = self.members(size).filter(|all| all.len() == values.len())?;
                let mut bytes = vec![0; self.width(size)?];
                for ((offset, member), value) in members.into_iter().zip(values) {
                    member.store(&member.encode(value, size)?, &mut bytes[offset..]);
                }
                bytes
            }
            _ => return None,
        })
    }

    /// The value at the start of `bytes`, or `None` if they are too few.
    pub fn decode(&self, bytes: &[u8], size: &Size) -> Option<Value> {
        Some(match self {
            Self::Void | Self::Pointer(_) => return None,
            Self::Const(of) => of.decode(bytes, size)?,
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
                    bytes.get(..self.width(size)?)?.iter().rfold(0, |all, byte| all << 8 | u128::from(*byte));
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
                let members = self.members(size)?.into_iter();
                let values = members.map(|(offset, of)| of.decode(bytes.get(offset..)?, size));
                Value::List(values.collect::<Option<_>>()?)
            }
        })
    }
}
