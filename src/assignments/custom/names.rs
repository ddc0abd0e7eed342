//! What the names in a rubric's expressions stand for.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use super::expression::{DrawError, Parser, Token, invalid, real};
use crate::{
    domain::{Interface, Length, Size, Type, Value},
    source::{Kind, Macro, spellings},
};

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 40;
const MAX_TOKENS: usize = 100_000;

/// The model's names.
#[derive(Default)]
pub struct Vocabulary {
    /// What the compiler makes of its constants, at each size.
    pub values: Vec<(Size, BTreeMap<String, Value>)>,
    /// For those that are no one number, such as a string or a macro with parameters.
    pub macros: BTreeMap<String, Macro>,
}

#[derive(Clone)]
pub struct Names<'a> {
    pub size: &'a Size,
    interface: &'a Interface,
    constants: Option<&'a BTreeMap<String, Value>>,
    macros: &'a BTreeMap<String, Macro>,
    pub values: HashMap<String, Value>,
    /// The inputs, drawn yet or not.
    pub inputs: HashSet<String>,
    /// Of the values, as an expression sees them.
    pub types: HashMap<String, Arc<Type>>,
}

/// What a name has stood for, if anything.
type Binding = (Option<Value>, Option<Arc<Type>>);

impl<'a> Names<'a> {
    pub fn new(
        size: &'a Size,
        interface: &'a Interface,
        Vocabulary { values, macros }: &'a Vocabulary,
    ) -> Self {
        let constants = values.iter().find(|(at, _)| at == size).map(|(_, constants)| constants);
        Self {
            size,
            interface,
            constants,
            macros,
            values: HashMap::new(),
            inputs: HashSet::new(),
            types: HashMap::new(),
        }
    }

    pub fn bind(&mut self, name: &str, of: &Type, value: Value) {
        self.values.insert(name.into(), value);
        self.types.insert(name.into(), of.clone().into());
    }

    pub fn take(&mut self, name: &str) -> Binding {
        (self.values.remove(name), self.types.remove(name))
    }

    pub fn put_back(&mut self, name: &str, (value, of): Binding) {
        self.take(name);
        self.values.extend(value.map(|value| (name.into(), value)));
        self.types.extend(of.map(|of| (name.into(), of)));
    }

    /// Of an input or a part of one, such as `word[0]` or `point.x`.
    pub fn type_of(&self, text: &str) -> Option<Type> {
        let mut parser = self.parser(text).ok()?;
        parser.expression(self).ok().and(parser.whole)
    }

    /// Whether that is a `char`, or is made of them.
    pub fn is_of_characters(&self, text: &str) -> bool {
        let is_made = |of: &Type| *of.innermost() == Type::Char;
        self.types
            .get(text)
            .map_or_else(|| self.type_of(text).as_ref().is_some_and(is_made), |of| is_made(of))
    }

    /// The struct itself, for a type that only names one.
    pub fn with_fields<'t>(&self, of: &'t Type) -> &'t Type
    where
        'a: 't,
    {
        if matches!(of, Type::Named(_)) { self.interface.struct_at(of, self.size) } else { of }
    }

    pub fn evaluate(&self, text: &str) -> Result<Value, DrawError> {
        if let (Ok(number), false) = (text.parse(), text.trim_start_matches(['-', '+']).starts_with('0')) {
            return Ok(Value::Int(number));
        }
        let mut parser = self.parser(text)?;
        let value = parser.expression(self)?;
        if parser.peek().is_empty() { Ok(value) } else { invalid(format!("`{text}` is not an expression")) }
    }

    /// Whether a rule's `where` or `when` holds, if it has one.
    pub fn meet(&self, condition: Option<&str>) -> Result<bool, DrawError> {
        condition.map_or(Ok(true), |text| Ok(real(&self.evaluate(text)?)? != 0.0))
    }

    fn parser<'t>(&self, text: &'t str) -> Result<Parser<'t>, DrawError>
    where
        'a: 't,
    {
        let mut tokens = Vec::new();
        self.expand(&spellings(text).collect::<Vec<_>>(), 0, &mut tokens)?;
        Ok(Parser::new(tokens))
    }

    /// As C does it, token for token, so that with `#define SIDE 2 + 1`, `SIDE * 2` is 4.
    fn expand<'t>(
        &self,
        mut rest: &[Token<'t>],
        depth: usize,
        all: &mut Vec<Token<'t>>,
    ) -> Result<(), DrawError>
    where
        'a: 't,
    {
        if depth > MAX_DEPTH || all.len() > MAX_TOKENS {
            return invalid("a macro here is nested too deeply");
        }
        while let Some(&(kind, word)) = rest.split_off_first() {
            let is_free =
                kind == Kind::Word && !self.values.contains_key(word) && self.constant(word).is_none();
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
    fn constant(&self, name: &str) -> Option<Value> {
        let sized = self.size.get(name).map(|value| Value::Int(value.into()));
        sized.or_else(|| self.constants?.get(name).cloned())
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.values
            .get(name)
            .cloned()
            .or_else(|| self.constant(name))
            .or_else(|| standard(name).map(Value::Int))
            .or_else(|| (name == super::pointers::NULL).then_some(Value::Null))
    }

    pub fn count(&self, text: &str) -> Result<usize, DrawError> {
        match self.evaluate(text)? {
            Value::Int(count) => usize::try_from(count).map_err(|_| DrawError::Rejected),
            _ => invalid(format!("`{text}` is not a whole number")),
        }
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.constant(name).is_some() || self.macros.contains_key(name) || standard(name).is_some()
    }

    /// What a macro stands for, or else the word itself.
    pub fn text_of<'t>(&'t self, word: &'t str) -> &'t str {
        self.macros.get(word).map_or(word, |found| found.text.trim_start_matches([' ', '(']))
    }

    /// The type of one of the course's globals.
    pub fn global(&self, name: &str) -> Option<Result<Type, DrawError>> {
        self.interface.global_at(name, self.size).map(|global| self.concrete(global.stored()))
    }

    /// A type as a rubric writes it: one of C's own, a struct of the prototypes', or a pointer to either.
    pub fn type_called(&self, written: &str) -> Result<Type, DrawError> {
        let whole = |width, is_signed| Type::Integer {
            name: written.into(),
            width,
            is_signed,
            enumerators: Vec::new(),
        };
        Ok(match written.trim() {
            pointer if let Some(to) = pointer.strip_suffix('*') => {
                self.concrete(&self.type_called(to)?.pointer())?
            }
            "char" => Type::Char,
            "int" => Type::Int,
            "float" => Type::Float,
            "double" => Type::Double,
            "short" => whole(2, true),
            "long" | "long long" => whole(8, true),
            "unsigned char" => whole(1, false),
            "unsigned" | "unsigned int" => whole(4, false),
            "unsigned long" | "size_t" => whole(8, false),
            name => match self.concrete(&Type::Named(name.into()))? {
                Type::Named(_) => {
                    return invalid(format!(
                        "`{name}` is neither one of C's types nor a struct that a prototype has"
                    ));
                }
                found => found,
            },
        })
    }

    /// A type with each length worked out, and no `const`.
    pub fn concrete(&self, of: &Type) -> Result<Type, DrawError> {
        Ok(match of {
            Type::Const(inner) => self.concrete(inner)?,
            Type::Array(element, Length::Constant(text)) => {
                array(self.concrete(element)?, self.count(text)?)?
            }
            Type::Array(element, Length::Fixed(length)) => array(self.concrete(element)?, *length)?,
            // What it leads to is worked out when it is followed. Text keeps its `const`, which C needs further out.
            Type::Pointer(to) => match to.unqualified() {
                Type::Char => of.clone(),
                Type::Struct { name, .. } => Type::Named(name.clone()).pointer(),
                other => self.concrete(other)?.pointer(),
            },
            Type::Struct { name, .. } | Type::Named(name) => match self.interface.struct_at(of, self.size) {
                sized if sized.width() > MAX_BYTES => {
                    return invalid(format!("a {name} is over the limit of 64 KB"));
                }
                sized => sized.clone(),
            },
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

pub fn array(element: Type, length: usize) -> Result<Type, DrawError> {
    if element.width().max(1).saturating_mul(length) > MAX_BYTES {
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
        let (interface, vocabulary) = (Interface::default(), Vocabulary { macros, values: Vec::new() });
        let mut names = Names::new(&size, &interface, &vocabulary);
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
            ("sizeof(int) + sizeof(char *)", 12),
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
            "sizeof(word)",
            "'ab'",
        ] {
            assert!(names.evaluate(text).is_err(), "{text}");
        }
    }
}
