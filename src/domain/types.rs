//! C types: how they are written, and how they lie in memory.

use itertools::Either;
use serde::{Deserialize, Serialize};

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
        #[serde(default)]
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
    /// `FILE *`, which is only ever a parameter.
    Stream,
    /// Only ever a parameter, or what one points to.
    Const(Box<Type>),
    /// Or a union. `name` is how C code spells the type: a typedef, or `struct tag`.
    Struct {
        name: String,
        fields: Vec<(String, Type)>,
        layout: Layout,
    },
    /// A struct by its name alone, as where one points to its own kind. The interface has its fields.
    Named(String),
    /// A struct whose fields are each student's own. It is only ever pointed to.
    Opaque(String),
    /// A pointer to a function.
    Callback(Box<Callback>),
    /// The `...` that ends a list of parameters.
    Variadic,
}

/// How many whole numbers and pointers a `...` takes, and how many real numbers a whole call does.
pub const VARIADIC_WHOLES: usize = 12;
pub const VARIADIC_REALS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callback {
    pub returns: Type,
    pub parameters: Vec<Type>,
    /// The functions that a scenario can pass, each as its name and a C expression of `a`, `b` and so on.
    pub choices: Vec<(String, String)>,
}

impl Callback {
    /// The C of one of its choices.
    pub fn definition(&self, name: &str, expression: &str) -> String {
        let parameters: Vec<_> =
            self.parameters.iter().zip('a'..='z').map(|(of, name)| of.declare(&name.to_string())).collect();
        let list = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let start = if self.returns == Type::Void { "" } else { "return " };
        format!("static {} {{ {start}{expression}; }}", self.returns.declare(&format!("{name}({list})")))
    }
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
    /// As it is declared: a constant that varies with the [`Size`](super::Size), an expression, or nothing.
    Constant(String),
}

impl Length {
    fn fixed(&self) -> Option<usize> {
        if let Self::Fixed(length) = self { Some(*length) } else { None }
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
            Self::Integer { name, .. }
            | Self::Struct { name, .. }
            | Self::Named(name)
            | Self::Opaque(name) => name,
            Self::Variadic => return "...".into(),
            Self::Callback(callback) => {
                let parameters: Vec<_> = callback.parameters.iter().map(|of| of.declare("")).collect();
                let list = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
                return callback.returns.declare(&format!("(*{name})({list})"));
            }
            Self::Bits { of, .. } => return of.declare(name),
            Self::Stream => return format!("FILE *{name}"),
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

    pub fn struct_name(&self) -> Option<&String> {
        if let Self::Struct { name, .. } | Self::Named(name) = self { Some(name) } else { None }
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

    /// A struct's field, with its position.
    pub fn field(&self, name: &str) -> Option<(usize, &Self)> {
        let Self::Struct { fields, .. } = self else { return None };
        fields.iter().position(|(own, _)| own == name).map(|at| (at, &fields[at].1))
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

    /// An array of `char`, which may be a string.
    pub fn is_chars(&self) -> bool {
        matches!(self, Self::Array(element, _) if **element == Self::Char)
    }

    /// The bytes it occupies. An array whose length is not worked out yet has none.
    pub fn width(&self) -> usize {
        match self {
            Self::Void | Self::Named(_) | Self::Opaque(_) | Self::Variadic => 0,
            Self::Bool | Self::Char => 1,
            Self::Int | Self::Float => size_of::<i32>(),
            Self::Integer { width, .. } => *width,
            Self::Bits { first, count, .. } => usize::from(first + count).div_ceil(8),
            Self::Double => size_of::<f64>(),
            Self::Pointer(_) | Self::Stream | Self::Callback(_) => size_of::<usize>(),
            Self::Const(of) => of.width(),
            Self::Array(of, length) => of.width() * length.fixed().unwrap_or(0),
            Self::Struct { layout, .. } => layout.width,
        }
    }

    /// The offset and type of each element or field.
    pub fn members(&self) -> Option<impl ExactSizeIterator<Item = (usize, &Type)>> {
        match self {
            Self::Array(of, length) => {
                let width = of.width();
                Some(Either::Left((0..length.fixed()?).map(move |index| (index * width, &**of))))
            }
            Self::Struct { fields, layout, .. } => {
                Some(Either::Right(layout.offsets.iter().copied().zip(fields.iter().map(|(_, of)| of))))
            }
            _ => None,
        }
    }
}
