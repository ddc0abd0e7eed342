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
    },
    Float,
    Double,
    Array(Box<Type>, Length),
    Pointer(Box<Type>),
    /// Only ever a parameter, or what one points to.
    Const(Box<Type>),
    /// `name` is how C code spells the type: a typedef, or `struct tag`.
    Struct {
        name: String,
        fields: Vec<(String, Type)>,
    },
}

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
        let Self::Struct { name, fields } = self else { return self.declare("") };
        let fields: String = fields.iter().map(|(name, of)| format!("{}; ", of.declare(name))).collect();
        if name.starts_with("struct ") {
            format!("{name} {{ {fields}}};")
        } else {
            format!("typedef struct {{ {fields}}} {name};")
        }
    }

    /// The bytes it occupies. `None` if it depends on a constant that `size` lacks.
    pub fn width(&self, size: &Size) -> Option<usize> {
        Some(match self {
            Self::Void => 0,
            Self::Const(of) => of.width(size)?,
            Self::Array(of, length) => of.width(size)? * length.at(size)?,
            Self::Struct { .. } => {
                let end = match self.members(size)?.last() {
                    Some((offset, last)) => offset + last.width(size)?,
                    None => 0,
                };
                end.next_multiple_of(self.alignment())
            }
            _ => self.alignment(),
        })
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Void | Self::Bool | Self::Char => 1,
            Self::Int | Self::Float => size_of::<i32>(),
            Self::Integer { width, .. } => *width,
            Self::Double => size_of::<f64>(),
            Self::Pointer(_) => size_of::<usize>(),
            Self::Array(of, _) | Self::Const(of) => of.alignment(),
            Self::Struct { fields, .. } => {
                fields.iter().map(|(_, field)| field.alignment()).max().unwrap_or(1)
            }
        }
    }

    /// The offset and type of each element or field.
    pub fn members(&self, size: &Size) -> Option<Vec<(usize, &Type)>> {
        let types: Vec<&Type> = match self {
            Self::Array(of, length) => vec![of; length.at(size)?],
            Self::Struct { fields, .. } => fields.iter().map(|(_, field)| field).collect(),
            _ => return None,
        };
        let mut end = 0_usize;
        let place = |member| {
            let offset = end.next_multiple_of(Type::alignment(member));
            end = offset + member.width(size)?;
            Some((offset, member))
        };
        types.into_iter().map(place).collect()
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
            (Self::Float, Value::Float(x)) => (*x as f32).to_ne_bytes().into(),
            (Self::Double, Value::Float(x)) => x.to_ne_bytes().into(),
            (_, Value::List(values)) => {
                let members = self.members(size).filter(|all| all.len() == values.len())?;
                let mut bytes = Vec::new();
                for ((offset, member), value) in members.into_iter().zip(values) {
                    bytes.resize(offset, 0);
                    bytes.extend(member.encode(value, size)?);
                }
                bytes.resize(self.width(size)?, 0);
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
