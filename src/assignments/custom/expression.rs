//! The small part of C's expressions that an instructor writes in a rubric, or in an array's size.

use std::collections::{BTreeMap, HashMap};

use crate::{
    model::{Length, Size, Type, Value},
    source::{Kind, Source},
};

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];
const MAX_DEPTH: usize = 40;
const MAX_BYTES: usize = 64 << 10;

#[derive(Debug)]
pub enum Snag {
    /// These values do not go together, though others may.
    Rejected,
    Unknown(String),
    Invalid(String),
}

impl From<Snag> for String {
    fn from(snag: Snag) -> Self {
        match snag {
            Snag::Rejected => "these values do not go together".into(),
            Snag::Unknown(name) => format!("`{name}` is neither a constant nor another input"),
            Snag::Invalid(why) => why,
        }
    }
}

pub fn invalid<T>(why: impl Into<String>) -> Result<T, Snag> {
    Err(Snag::Invalid(why.into()))
}

/// What names stand for.
#[derive(Clone)]
pub struct Names<'a> {
    pub size: &'a Size,
    /// The model's `#define`s and enumerators, as text.
    pub macros: &'a BTreeMap<String, String>,
    pub values: HashMap<String, Value>,
}

pub struct Parser<'a> {
    pub source: &'a Source,
    pub at: usize,
    depth: usize,
}

impl Names<'_> {
    pub fn evaluate(&self, text: &str) -> Result<Value, Snag> {
        self.evaluate_within(text, 0)
    }

    fn evaluate_within(&self, text: &str, depth: usize) -> Result<Value, Snag> {
        if let Ok(number) = text.trim().parse() {
            return Ok(Value::Int(number));
        }
        let source = Source::new(text.into());
        let mut parser = Parser { source: &source, at: 0, depth };
        let value = parser.expression(self)?;
        if parser.peek().is_empty() { Ok(value) } else { invalid(format!("`{text}` is not an expression")) }
    }

    pub fn count(&self, text: &str) -> Result<usize, Snag> {
        match self.evaluate(text)? {
            Value::Int(count) => usize::try_from(count).map_err(|_| Snag::Rejected),
            _ => invalid(format!("`{text}` is not a whole number")),
        }
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.size.get(name).is_some() || self.macros.contains_key(name) || standard(name).is_some()
    }

    /// A type with each length worked out, and no `const`.
    pub fn concrete(&self, of: &Type) -> Result<Type, Snag> {
        Ok(match of {
            Type::Const(inner) => self.concrete(inner)?,
            Type::Array(element, Length::Constant(text)) => {
                array(self.concrete(element)?, self.count(text)?)?
            }
            Type::Struct { name, fields } => {
                let fields = fields.iter().map(|(name, of)| Ok((name.clone(), self.concrete(of)?)));
                Type::Struct { name: name.clone(), fields: fields.collect::<Result<_, _>>()? }
            }
            other => other.clone(),
        })
    }
}

pub fn array(element: Type, length: usize) -> Result<Type, Snag> {
    if width(&element).max(1).saturating_mul(length) > MAX_BYTES {
        return invalid(format!("an array of {length} is over the limit of 64 KB"));
    }
    Ok(element.array(Length::Fixed(length)))
}

/// Of a concrete type.
pub fn width(of: &Type) -> usize {
    of.width(&Size::default()).unwrap_or_default()
}

fn standard(name: &str) -> Option<i64> {
    let known = [("true", 1), ("false", 0), ("INT_MAX", i32::MAX), ("INT_MIN", i32::MIN)];
    known.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into())
}

/// An array's elements, or a string's characters.
pub fn elements(value: &Value) -> Result<Vec<Value>, Snag> {
    match value {
        Value::List(values) => Ok(values.clone()),
        Value::Text(text) => Ok(text.bytes().map(|byte| Value::Int(byte.cast_signed().into())).collect()),
        _ => invalid("only an array or a string has elements"),
    }
}

pub fn real(value: &Value) -> Result<f64, Snag> {
    match value {
        Value::Int(number) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        _ => invalid("an array or a string is used as a number"),
    }
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, at: 0, depth: 0 }
    }

    pub fn peek(&self) -> &'a str {
        self.source.at(self.at)
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.peek() == wanted;
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), Snag> {
        if self.take(wanted) {
            Ok(())
        } else {
            invalid(format!("expected {wanted} before `{}`", self.peek()))
        }
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.source.tokens().get(self.at).filter(|token| token.kind == Kind::Word)?;
        self.at += 1;
        Some(self.source.of(word))
    }

    pub fn expression(&mut self, names: &Names) -> Result<Value, Snag> {
        self.binary(names, 0)
    }

    fn binary(&mut self, names: &Names, level: usize) -> Result<Value, Snag> {
        let Some(operators) = OPERATORS.get(level) else {
            self.depth += 1;
            let value = if self.depth > MAX_DEPTH {
                invalid("this is nested too deeply")
            } else {
                self.operand(names)
            };
            self.depth -= 1;
            return value;
        };
        let mut value = self.binary(names, level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            let right = match *operator {
                "||" | "&&" if (real(&value)? != 0.0) == (*operator == "||") => self.skip(operator),
                _ => self.binary(names, level + 1)?,
            };
            value = apply(operator, &value, &right)?;
        }
        Ok(value)
    }

    /// Passes over a right operand that cannot matter, and that may have no value, as in C.
    fn skip(&mut self, operator: &str) -> Value {
        let end = self.source.tokens().len();
        self.at = self
            .source
            .next_outside_brackets(self.at..end, &[operator, "||", ")", "]", "}", ","])
            .unwrap_or(end);
        Value::Int(0)
    }

    fn operand(&mut self, names: &Names) -> Result<Value, Snag> {
        let (text, kind) = (self.peek(), self.source.tokens().get(self.at).map(|token| token.kind));
        self.at += 1;
        let mut value = match (text, kind) {
            ("-" | "+", _) => return apply(text, &Value::Int(0), &self.binary(names, OPERATORS.len())?),
            ("!", _) => return apply("==", &Value::Int(0), &self.binary(names, OPERATORS.len())?),
            ("(", _) => self.expression(names).and_then(|value| self.expect(")").map(|()| value))?,
            ("{", _) => {
                let mut values = Vec::new();
                while !self.take("}") {
                    values.push(self.expression(names)?);
                    self.take(",");
                }
                Value::List(values)
            }
            ("len", _) if self.peek() == "(" => {
                Value::Int(elements(&self.binary(names, OPERATORS.len())?)?.len() as i64)
            }
            (_, Some(Kind::Number)) => {
                number(text).ok_or_else(|| Snag::Invalid(format!("`{text}` is not a number")))?
            }
            (_, Some(Kind::Quoted)) if text.starts_with('"') => Value::Text(unescape(text)),
            (_, Some(Kind::Quoted)) => {
                Value::Int(unescape(text).bytes().next().unwrap_or(0).cast_signed().into())
            }
            (_, Some(Kind::Word)) => {
                match (names.values.get(text), names.size.get(text), names.macros.get(text)) {
                    (Some(value), ..) => value.clone(),
                    (_, Some(constant), _) => Value::Int(constant.into()),
                    (.., Some(definition)) => names.evaluate_within(definition, self.depth)?,
                    _ => Value::Int(standard(text).ok_or_else(|| Snag::Unknown(text.into()))?),
                }
            }
            _ => return invalid(format!("expected a value before `{text}`")),
        };
        while self.take("[") {
            let index = real(&self.expression(names)?)?;
            self.expect("]")?;
            value =
                elements(&value)?.get(index as usize).filter(|_| index >= 0.0).ok_or(Snag::Rejected)?.clone();
        }
        Ok(value)
    }
}

fn number(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let whole = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16));
    whole.map(Value::Int).or_else(|_| digits.trim_end_matches('f').parse().map(Value::Float)).ok()
}

fn unescape(quoted: &str) -> String {
    let (mut text, mut rest) = (String::new(), quoted.get(1..quoted.len() - 1).unwrap_or_default().chars());
    while let Some(c) = rest.next() {
        text.push(match (c, if c == '\\' { rest.next() } else { None }) {
            (_, Some('n')) => '\n',
            (_, Some('t')) => '\t',
            (_, Some('r')) => '\r',
            (_, Some('0')) => '\0',
            (c, escaped) => escaped.unwrap_or(c),
        });
    }
    text
}

fn apply(operator: &str, left: &Value, right: &Value) -> Result<Value, Snag> {
    if let ("==" | "!=", Value::Text(_) | Value::List(_)) = (operator, left) {
        return Ok(Value::Int(((left == right) == (operator == "==")).into()));
    }
    let (x, y) = (real(left)?, real(right)?);
    let whole = |result: Option<i64>| result.map(Value::Int).ok_or(Snag::Rejected);
    let truth = |holds: bool| Ok(Value::Int(holds.into()));
    match (operator, left, right) {
        ("+", Value::Int(a), Value::Int(b)) => whole(a.checked_add(*b)),
        ("-", Value::Int(a), Value::Int(b)) => whole(a.checked_sub(*b)),
        ("*", Value::Int(a), Value::Int(b)) => whole(a.checked_mul(*b)),
        ("/", Value::Int(a), Value::Int(b)) => whole(a.checked_div(*b)),
        ("%", Value::Int(a), Value::Int(b)) => whole(a.checked_rem(*b)),
        ("+", ..) => Ok(Value::Float(x + y)),
        ("-", ..) => Ok(Value::Float(x - y)),
        ("*", ..) => Ok(Value::Float(x * y)),
        ("/", ..) if y != 0.0 => Ok(Value::Float(x / y)),
        ("/" | "%", ..) => Err(Snag::Rejected),
        ("||", ..) => truth(x != 0.0 || y != 0.0),
        ("&&", ..) => truth(x != 0.0 && y != 0.0),
        ("!=", ..) => truth(x != y),
        _ => truth(
            operator.contains('<') && x < y
                || operator.contains('>') && x > y
                || operator.contains('=') && x == y,
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_mean_what_they_do_in_c() {
        let macros =
            [("AREA", "N * (N + 1)"), ("LOOP", "LOOP")].map(|(name, text)| (name.into(), text.into())).into();
        let values = [("word".into(), Value::Text("abc".into()))].into();
        let names = Names { size: &Size::new([("N".into(), 3)]), macros: &macros, values };
        for (text, value) in
            [("AREA - 2 * 3", 6), ("-7 / 2", -3), ("len(word) + word[1] - 'a'", 4), ("1 < 2 && !(N >= 4)", 1)]
        {
            assert_eq!(names.evaluate(text).unwrap(), Value::Int(value), "{text}");
        }
        for (text, value) in
            [("1 || 1 / 0 && word[9]", 1), ("(0 && (1 % 0 || 1)) + 2", 2), ("0 && word[9] || N", 1)]
        {
            assert_eq!(names.evaluate(text).unwrap(), Value::Int(value), "{text}");
        }
        for text in ["0 || 1 / 0", "LOOP", "1 / 0", "word[3]", "1 +", "other", "{1"] {
            assert!(names.evaluate(text).is_err(), "{text}");
        }
    }
}
