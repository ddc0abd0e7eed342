//! What the names in a rubric's expressions stand for.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::expression::{Parser, Snag, Token, invalid, width};
use crate::{
    model::{Length, Size, Type, Value},
    source::{Kind, Macro, spellings},
};

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 40;
const MAX_TOKENS: usize = 100_000;

#[derive(Clone)]
pub struct Names<'a> {
    pub size: &'a Size,
    /// The model's.
    macros: &'a BTreeMap<String, Macro>,
    pub values: HashMap<String, Value>,
    /// The inputs, drawn yet or not.
    pub inputs: HashSet<String>,
    /// Those that are a `char`, or are made of them.
    pub characters: HashSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(size: &'a Size, macros: &'a BTreeMap<String, Macro>) -> Self {
        Self { size, macros, values: HashMap::new(), inputs: HashSet::new(), characters: HashSet::new() }
    }

    pub fn bind(&mut self, name: &str, of: &Type, value: Value) {
        self.values.insert(name.into(), value);
        if *of.innermost() == Type::Char {
            self.characters.insert(name.into());
        } else {
            self.characters.remove(name);
        }
    }

    pub fn evaluate(&self, text: &str) -> Result<Value, Snag> {
        if let (Ok(number), false) = (text.parse(), text.trim_start_matches(['-', '+']).starts_with('0')) {
            return Ok(Value::Int(number));
        }
        let mut parser = self.parser(text)?;
        let value = parser.expression(self)?;
        if parser.peek().is_empty() { Ok(value) } else { invalid(format!("`{text}` is not an expression")) }
    }

    pub fn parser<'t>(&self, text: &'t str) -> Result<Parser<'t>, Snag>
    where
        'a: 't,
    {
        let mut tokens = Vec::new();
        self.expand(&spellings(text).collect::<Vec<_>>(), 0, &mut tokens)?;
        Ok(Parser::new(tokens))
    }

    /// As C does it, token for token, so that with `#define SIDE 2 + 1`, `SIDE * 2` is 4.
    fn expand<'t>(&self, mut rest: &[Token<'t>], depth: usize, all: &mut Vec<Token<'t>>) -> Result<(), Snag>
    where
        'a: 't,
    {
        if depth > MAX_DEPTH || all.len() > MAX_TOKENS {
            return invalid("a macro here is nested too deeply");
        }
        while let Some(&(kind, word)) = rest.split_off_first() {
            let is_free =
                kind == Kind::Word && !self.values.contains_key(word) && self.size.get(word).is_none();
            match self.macros.get(word).filter(|_| is_free) {
                Some(Macro { parameters: None, text }) => {
                    self.expand(&spellings(text).collect::<Vec<_>>(), depth + 1, all)?
                }
                Some(Macro { parameters: Some(parameters), text }) if matches!(rest, [(_, "("), ..]) => {
                    let arguments = take_arguments(&mut rest);
                    let given = |token: Token<'t>| {
                        let position = parameters.iter().position(|parameter| parameter == token.1);
                        position
                            .and_then(|position| arguments.get(position))
                            .cloned()
                            .unwrap_or_else(|| vec![token])
                    };
                    self.expand(&spellings(text).flat_map(given).collect::<Vec<_>>(), depth + 1, all)?;
                }
                _ => all.push((kind, word)),
            }
        }
        Ok(())
    }

    /// Of a name that is no macro.
    pub fn value(&self, name: &str) -> Option<Value> {
        let constant = || self.size.get(name).map(i64::from).or(standard(name)).map(Value::Int);
        self.values.get(name).cloned().or_else(constant)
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

/// `rest` starts with the `(` of a macro's call.
fn take_arguments<'t>(rest: &mut &[Token<'t>]) -> Vec<Vec<Token<'t>>> {
    let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
    while let Some(&token) = rest.split_off_first() {
        depth += i32::from(token.1 == "(") - i32::from(token.1 == ")");
        match (token.1, depth) {
            ("(", 1) => {}
            (",", 1) => arguments.push(std::mem::take(&mut argument)),
            (_, 0) => break,
            _ => argument.push(token),
        }
    }
    arguments.push(argument);
    arguments
}

pub fn array(element: Type, length: usize) -> Result<Type, Snag> {
    if width(&element).max(1).saturating_mul(length) > MAX_BYTES {
        return invalid(format!("an array of {length} is over the limit of 64 KB"));
    }
    Ok(element.array(Length::Fixed(length)))
}

fn standard(name: &str) -> Option<i64> {
    Some(match name {
        "true" | "True" | "TRUE" => 1,
        "false" | "False" | "FALSE" => 0,
        "INT_MAX" => i32::MAX.into(),
        "INT_MIN" => i32::MIN.into(),
        "UINT_MAX" => u32::MAX.into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn expressions_mean_what_they_do_in_c() {
        let model = "#define AREA N * (N + 1)\n#define LOOP LOOP\n#define SIDE 2 + 1\n#define SQ(x) ((x) * (x))\n#if 0\n#define SIDE 9\n#endif";
        let (macros, size) =
            (Source::new(model.into()).definitions().collect(), Size::new([("N".into(), 3)]));
        let mut names = Names::new(&size, &macros);
        names.bind("word", &Type::Char, Value::Text("abc".into()));
        for (text, value) in [
            ("AREA - 2 * 3", 6),
            ("-7 / 2", -3),
            ("len(word) + word[1] - 'a'", 4),
            ("1 < 2 && !(N >= 4)", 1),
            ("1 || 1 / 0 && word[9]", 1),
            ("(0 && (1 % 0 || 1)) + 2", 2),
            ("0 && word[9] || N", 1),
            ("SIDE * 2", 4),
            ("SQ(SQ(N - 1))", 16),
            ("010 + 0x10 + 1_000", 1024),
            ("'\\x41' + '\\101'", 130),
            ("1 << 3 | 6 & ~2 ^ 1", 13),
            ("N > 2 ? (int)2.5 : 1 / 0", 2),
        ] {
            assert_eq!(names.evaluate(text).unwrap(), Value::Int(value), "{text}");
        }
        for text in [
            "0 || 1 / 0",
            "LOOP",
            "1 / 0",
            "word[3]",
            "1 +",
            "other",
            "{1",
            "09",
            "~0u",
            "sizeof(int)",
            "'ab'",
        ] {
            assert!(names.evaluate(text).is_err(), "{text}");
        }
    }
}
