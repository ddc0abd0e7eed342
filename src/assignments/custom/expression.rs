//! The small part of C's expressions that an instructor writes in a rubric, or in an array's size.

use super::{errands::Errand, names::Names, parts};
use crate::{
    domain::{Type, Value},
    source::Kind,
};

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const MAX_DEPTH: usize = 100;

pub type Token<'a> = (Kind, &'a str);

#[derive(Debug)]
pub enum DrawError {
    /// These values do not go together, though others may.
    Rejected,
    Unknown(String),
    Invalid(String),
    /// The draw can go on once this has been run.
    Awaits(Box<Errand>),
}

impl From<DrawError> for String {
    fn from(error: DrawError) -> Self {
        match error {
            DrawError::Rejected | DrawError::Awaits(_) => "these values do not go together".into(),
            DrawError::Unknown(name) => format!("`{name}` is neither a constant nor another input"),
            DrawError::Invalid(why) => why,
        }
    }
}

pub fn invalid<T>(why: impl Into<String>) -> Result<T, DrawError> {
    Err(DrawError::Invalid(why.into()))
}

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// Whether this part cannot matter, and so may have no value, as in C.
    is_skipping: bool,
    /// The type of the whole text, once that has proved to be an input or a part of one.
    pub whole: Option<Type>,
}

/// An array's elements, or a string's characters.
pub fn elements(value: &Value) -> Result<Vec<Value>, DrawError> {
    match value {
        Value::Unset | Value::Null => Ok(Vec::new()),
        Value::List(values) => Ok(values.clone()),
        Value::Text(text) => Ok(text.bytes().map(|byte| Value::Int(byte.cast_signed().into())).collect()),
        _ => invalid("only an array or a string has elements"),
    }
}

pub fn real(value: &Value) -> Result<f64, DrawError> {
    value.number().map_or_else(|| invalid("an array or a string is used as a number"), Ok)
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        Self { tokens, at: 0, depth: 0, is_skipping: false, whole: None }
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn ahead(&self, count: usize) -> &'a str {
        self.tokens.get(self.at + count).map_or("", |(_, text)| text)
    }

    fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.peek() == wanted;
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, wanted: &str) -> Result<(), DrawError> {
        if self.take(wanted) {
            Ok(())
        } else {
            invalid(format!("expected {wanted} before `{}`", self.peek()))
        }
    }

    pub fn expression(&mut self, names: &Names) -> Result<Value, DrawError> {
        let condition = self.binary(names, 0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let holds = real(&condition)? != 0.0;
        let first = self.nested(!holds, |parser| parser.expression(names))?;
        self.expect(":")?;
        let second = self.nested(holds, |parser| parser.expression(names))?;
        Ok(if holds { first } else { second })
    }

    fn nested(
        &mut self,
        skips: bool,
        read: impl FnOnce(&mut Self) -> Result<Value, DrawError>,
    ) -> Result<Value, DrawError> {
        let outer = (self.depth, self.is_skipping);
        (self.depth, self.is_skipping) = (self.depth + 1, self.is_skipping || skips);
        let value = if self.depth > MAX_DEPTH { invalid("this is nested too deeply") } else { read(self) };
        (self.depth, self.is_skipping) = outer;
        value
    }

    fn unless_skipping(&self, value: Result<Value, DrawError>) -> Result<Value, DrawError> {
        if self.is_skipping && matches!(value, Err(DrawError::Rejected)) { Ok(Value::Int(0)) } else { value }
    }

    fn binary(&mut self, names: &Names, level: usize) -> Result<Value, DrawError> {
        let Some(operators) = OPERATORS.get(level) else { return self.unary(names) };
        let mut value = self.binary(names, level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            let is_settled =
                matches!(*operator, "||" | "&&") && (real(&value)? != 0.0) == (*operator == "||");
            let right = self.nested(is_settled, |parser| parser.binary(names, level + 1))?;
            value = self.unless_skipping(apply(operator, &value, &right))?;
        }
        Ok(value)
    }

    fn unary(&mut self, names: &Names) -> Result<Value, DrawError> {
        self.nested(false, |parser| parser.operand(names))
    }

    fn operand(&mut self, names: &Names) -> Result<Value, DrawError> {
        let start = self.at;
        let (text, kind) = (self.peek(), self.tokens.get(self.at).map(|(kind, _)| *kind));
        self.at += 1;
        let is_unsigned = |(kind, text): &Token| {
            *kind == Kind::Number && text.trim_end_matches(['l', 'L']).ends_with(['u', 'U'])
        };
        let mut value = match (text, kind) {
            ("-" | "~", _) if self.tokens.iter().any(is_unsigned) => {
                return invalid("write out a number that would wrap round");
            }
            ("-" | "+", _) => return apply(text, &Value::Int(0), &self.unary(names)?),
            ("!", _) => return apply("==", &Value::Int(0), &self.unary(names)?),
            ("~", _) => return apply("^", &Value::Int(-1), &self.unary(names)?),
            ("(", _)
                if self.ahead(1) == ")" && matches!(self.peek(), "int" | "long" | "double" | "float") =>
            {
                let is_real = matches!(self.peek(), "double" | "float");
                self.at += 2;
                return Ok(match self.unary(names)? {
                    Value::Float(number) if !is_real => Value::Int(number as i64),
                    Value::Int(number) if is_real => Value::Float(number as f64),
                    other => other,
                });
            }
            ("(", _) => self.expression(names).and_then(|value| self.expect(")").map(|()| value))?,
            ("{", _) => {
                let mut values = Vec::new();
                while !self.take("}") {
                    values.push(self.expression(names)?);
                    self.take(",");
                }
                Value::List(values)
            }
            ("len", _) if self.peek() == "(" => Value::Int(elements(&self.unary(names)?)?.len() as i64),
            ("sizeof", _) => {
                self.expect("(")?;
                let words: Vec<_> = (0..)
                    .map(|ahead| self.ahead(ahead))
                    .take_while(|word| !matches!(*word, ")" | ""))
                    .collect();
                self.at += words.len();
                self.expect(")")?;
                Value::Int(names.type_called(&words.join(" "))?.width() as i64)
            }
            (_, Some(Kind::Number)) => {
                number(text).ok_or_else(|| DrawError::Invalid(format!("`{text}` is not a number in C")))?
            }
            (_, Some(Kind::Quoted)) => match (text.starts_with('"'), unescape(text).map(String::from_utf8)) {
                (true, Some(Ok(text))) => Value::Text(text),
                (false, Some(read)) => {
                    match read.map_or_else(|error| error.into_bytes(), String::into_bytes)[..] {
                        [only] => Value::Int(only.cast_signed().into()),
                        _ => return invalid(format!("{text} is not one character")),
                    }
                }
                _ => return invalid(format!("{text} cannot be read as text")),
            },
            (_, Some(Kind::Word)) => names.value(text).ok_or_else(|| DrawError::Unknown(text.into()))?,
            _ => return invalid(format!("expected a value before `{text}`")),
        };
        let mut of = names.types.get(text).map_or(Type::Void, |of| Type::clone(of));
        loop {
            let found = if self.take("[") {
                let index = real(&self.expression(names)?)?;
                self.expect("]")?;
                of = parts::element_type(&of).cloned().unwrap_or(Type::Void);
                elements(&value)?.get(index as usize).filter(|_| index >= 0.0).cloned()
            } else if let Some(operator) = [".", "->"].into_iter().find(|operator| self.take(operator)) {
                let name = self.peek();
                self.at += 1;
                let found;
                (of, found) = if operator == "." { parts::field } else { parts::first_field }(
                    &of, &value, name, names,
                )?;
                if matches!(&of, Type::Array(..)) && !of.is_chars() && matches!(self.peek(), "==" | "!=") {
                    return invalid(format!(
                        "there are several `{name}` here. Compare one of them, as in `{text}[0].{name}`"
                    ));
                }
                found
            } else {
                self.whole = (start == 0 && self.at == self.tokens.len()).then_some(of);
                return Ok(value);
            };
            value = self.unless_skipping(found.ok_or(DrawError::Rejected))?;
        }
    }
}

/// As C writes it, or YAML, which has `1_000` and `0o17` too.
fn number(text: &str) -> Option<Value> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let digits = text.trim_end_matches(['u', 'l']);
    if !digits.starts_with("0x") && digits.contains(['.', 'e']) {
        return digits.trim_end_matches('f').parse().map(Value::Float).ok();
    }
    let mut prefixes = [("0x", 16), ("0b", 2), ("0o", 8)].into_iter();
    let (digits, radix) = prefixes
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)))
        .unwrap_or((digits, if digits.starts_with('0') { 8 } else { 10 }));
    u64::from_str_radix(digits, radix).ok().map(|number| Value::Int(number.cast_signed()))
}

fn unescape(quoted: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), quoted.get(1..)?.strip_suffix(&quoted[..1])?);
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (digits, radix, most) =
            escape.strip_prefix('x').map_or((escape, 8, 3), |digits| (digits, 16, usize::MAX));
        let count = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        if count > 0 {
            bytes.push(u8::from_str_radix(&digits[..count], radix).ok()?);
            rest = &digits[count..];
        } else {
            let at = "abfnrtv\\'\"?".find(escape.chars().next()?)?;
            bytes.push(b"\x07\x08\x0c\n\r\t\x0b\\'\"?"[at]);
            rest = &escape[1..];
        }
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}

fn apply(operator: &str, left: &Value, right: &Value) -> Result<Value, DrawError> {
    if let ("==" | "!=", Value::Text(_) | Value::List(_) | Value::Null | Value::Address(_)) = (operator, left)
    {
        return Ok(Value::Int(((left == right) == (operator == "==")).into()));
    }
    let (x, y) = (real(left)?, real(right)?);
    let whole = |result: Option<i64>| result.map(Value::Int).ok_or(DrawError::Rejected);
    let truth = |holds: bool| Ok(Value::Int(holds.into()));
    match (operator, left, right) {
        ("+", Value::Int(a), Value::Int(b)) => whole(a.checked_add(*b)),
        ("-", Value::Int(a), Value::Int(b)) => whole(a.checked_sub(*b)),
        ("*", Value::Int(a), Value::Int(b)) => whole(a.checked_mul(*b)),
        ("/", Value::Int(a), Value::Int(b)) => whole(a.checked_div(*b)),
        ("%", Value::Int(a), Value::Int(b)) => whole(a.checked_rem(*b)),
        ("<<", Value::Int(a), Value::Int(b @ 0..63)) => whole(a.checked_mul(1 << b)),
        (">>", Value::Int(a), Value::Int(b @ 0..64)) => whole(Some(a >> b)),
        ("&", Value::Int(a), Value::Int(b)) => whole(Some(a & b)),
        ("|", Value::Int(a), Value::Int(b)) => whole(Some(a | b)),
        ("^", Value::Int(a), Value::Int(b)) => whole(Some(a ^ b)),
        ("+", ..) => Ok(Value::Float(x + y)),
        ("-", ..) => Ok(Value::Float(x - y)),
        ("*", ..) => Ok(Value::Float(x * y)),
        ("/", ..) if y != 0.0 => Ok(Value::Float(x / y)),
        ("/" | "%" | "<<" | ">>" | "&" | "|" | "^", ..) => Err(DrawError::Rejected),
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
