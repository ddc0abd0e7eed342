//! Reads a model solution's prototypes, types and constants. The compiler checks the reading.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use crate::{
    model::{Length, Parameter, Signature, Type},
    source::{Function, Kind, Macro, Source},
};

const IGNORED: &[&str] = &["static", "extern", "inline", "register", "volatile", "restrict", "typedef"];
const INTEGER_WORDS: &[&str] = &["signed", "unsigned", "short", "long", "int", "char"];

/// Why a type cannot be marked. It completes "... is".
type Read<T> = Result<T, String>;

pub struct Declarations<'a> {
    source: &'a Source,
    /// By typedef name, `struct tag` or `enum tag`.
    types: HashMap<String, Read<Type>>,
    /// With the enumerators and `const` numbers, as expressions in brackets.
    pub macros: BTreeMap<String, Macro>,
}

impl<'a> Declarations<'a> {
    pub fn read(source: &'a Source) -> Self {
        let mut all = Self { source, types: HashMap::new(), macros: source.definitions().collect() };
        for tokens in source.declarations().iter().map(|tokens| tokens.start..tokens.end - 1) {
            let (base, rest) = all.define(tokens.clone());
            for part in source.split(rest..tokens.end, ",") {
                let (name, of) = all.declarator(base.clone(), part.clone());
                let equals = source.next_outside_brackets(part.clone(), &["="]);
                if source.at(tokens.start) == "typedef" {
                    all.types.insert(name, of);
                } else if let (Ok(Type::Const(of)), Some(equals)) = (of, equals) {
                    let value = source.spell(equals + 1..part.end);
                    let cast = if of.is_real() { "(double)" } else { "(long)" };
                    let is_number = !matches!(*of, Type::Struct { .. });
                    all.macros.insert(
                        name,
                        Macro::of(if is_number { format!("({cast}({value}))") } else { value }),
                    );
                }
            }
        }
        all
    }

    /// The error names what is not supported.
    pub fn signature(&self, function: &Function) -> Result<Signature, String> {
        let (name, returns) = self.declared(function.tokens.start..function.name + 1);
        let refuse = |what: &str, why| format!("{name} cannot be marked: {what} is {why}");
        let returns = returns.and_then(plain_data).map_err(|why| refuse("what it returns", why))?;
        let parameter = |tokens| {
            let (name, of) = self.declared(tokens);
            let of = of.and_then(|of| match &of {
                Type::Pointer(to) | Type::Array(to, _) if *to.innermost() == Type::Void => {
                    Err("a void pointer".into())
                }
                Type::Pointer(to) | Type::Array(to, _) => plain_data((**to).clone()).map(|_| of),
                _ => plain_data(of),
            });
            Ok(Parameter { of: of.map_err(|why| refuse(&format!("its parameter `{name}`"), why))?, name })
        };
        let parameters =
            self.source.parameters(function).into_iter().map(parameter).collect::<Result<_, String>>()?;
        let returns = if let Type::Const(of) = returns { *of } else { returns };
        Ok(Signature { name, returns, parameters })
    }

    fn declared(&self, tokens: Range<usize>) -> (String, Read<Type>) {
        let (base, rest) = self.base(tokens.clone());
        self.declarator(base, rest..tokens.end)
    }

    /// Like [`Self::base`], at file scope, where a struct or an enum may be defined.
    fn define(&mut self, tokens: Range<usize>) -> (Read<Type>, usize) {
        let source = self.source;
        let start = tokens.start + usize::from(source.at(tokens.start) == "typedef");
        let open = (start + 1..start + 3)
            .find(|at| source.at(*at) == "{" && matches!(source.at(start), "struct" | "enum" | "union"));
        let Some((open, close)) = open.and_then(|open| Some((open, source.partner(open)?))) else {
            return self.base(tokens);
        };
        let tag = source.spell(start..open);
        // A student's file is sure to have the name that the prototypes use.
        let name = if start > tokens.start && source.at(close + 2) == ";" {
            source.at(close + 1).into()
        } else {
            tag.clone()
        };
        let of = match source.at(start) {
            "enum" => {
                let (mut base, mut count) = ("0".to_owned(), 0);
                for part in self.source.split(open + 1..close, ",") {
                    if part.len() > 2 {
                        (base, count) = (source.spell(part.start + 2..part.end), 0);
                    }
                    self.macros
                        .insert(source.at(part.start).into(), Macro::of(format!("(({base}) + {count})")));
                    count += 1;
                }
                Ok(Type::Integer { name, width: 4, is_signed: true })
            }
            "struct" if source.has_packing() => {
                Err("a struct in a file that has `#pragma pack` or the like".into())
            }
            "struct" => self.fields(open + 1..close).map(|fields| Type::Struct { name, fields }),
            _ => Err("a union".into()),
        };
        self.types.insert(tag, of.clone());
        (of, close + 1)
    }

    fn fields(&self, tokens: Range<usize>) -> Read<Vec<(String, Type)>> {
        let mut fields = Vec::new();
        for line in self.source.split(tokens, ";") {
            let (base, rest) = self.base(line.clone());
            for part in self.source.split(rest..line.end, ",") {
                if self.source.at(part.start) == "*" {
                    return Err("a struct that holds a pointer, such as a linked structure".into());
                }
                let (name, of) = self.declarator(base.clone(), part);
                fields.push((
                    name.clone(),
                    of.and_then(plain_data).map_err(|why| format!("a struct whose `{name}` is {why}"))?,
                ));
            }
        }
        Ok(fields)
    }

    /// The type that a declaration starts with, and where the rest begins.
    fn base(&self, tokens: Range<usize>) -> (Read<Type>, usize) {
        let (mut words, mut is_const, mut at) = (Vec::new(), false, tokens.start);
        while at < tokens.end && self.source.tokens()[at].kind == Kind::Word {
            match (self.source.at(at), words.last().copied()) {
                ("const", _) => is_const = true,
                (word, _) if IGNORED.contains(&word) => {}
                (word, None | Some("struct" | "enum" | "union")) => words.push(word),
                (word, Some(last))
                    if INTEGER_WORDS.contains(&last)
                        && (INTEGER_WORDS.contains(&word) || word == "double") =>
                {
                    words.push(word)
                }
                _ => break,
            }
            at += 1;
        }
        let name = words.join(" ");
        let of = self.types.get(&name).cloned().or(standard(&name).map(Ok));
        let of = of.unwrap_or_else(|| {
            Err(format!("a `{name}`, which is not a number, a string, an array or a plain struct"))
        });
        (of.map(|of| if is_const { of.constant() } else { of }), at)
    }

    /// The name, and the type that it has.
    fn declarator(&self, mut of: Read<Type>, tokens: Range<usize>) -> (String, Read<Type>) {
        let source = self.source;
        let is_name = |at: &usize| {
            source.tokens()[*at].kind == Kind::Word
                && !IGNORED.contains(&source.at(*at))
                && source.at(*at) != "const"
        };
        let Some(name) = tokens.clone().find(is_name) else {
            return ("...".into(), Err("a list of any length".into()));
        };
        let is_bracketed = (tokens.start..name).any(|at| source.at(at) == "(");
        let (mut lengths, mut at) = (Vec::new(), name + 1 + usize::from(is_bracketed));
        while let ("[", Some(close)) = (source.at(at), source.partner(at)) {
            lengths.push(Length::Constant(source.spell(at + 1..close)));
            at = close + 1;
        }
        let stars = (tokens.start..name).filter(|at| source.at(*at) == "*").count();
        if is_bracketed {
            // `(*rows)[N]` is `rows[][N]`.
            lengths.insert(0, Length::Constant(String::new()));
        }
        of = of.map(|of| (usize::from(is_bracketed)..stars).fold(of, |of, _| of.pointer()));
        of = match source.at(at) {
            "(" if at < tokens.end => Err("a function pointer".into()),
            ":" if at < tokens.end => Err("a bit-field".into()),
            _ => of.map(|of| lengths.into_iter().rfold(of, Type::array)),
        };
        (source.at(name).into(), of)
    }
}

fn plain_data(of: Type) -> Read<Type> {
    match &of {
        Type::Pointer(_) => Err("a pointer that roadtest cannot follow".into()),
        Type::Array(inner, _) | Type::Const(inner) => plain_data((**inner).clone()).map(|_| of),
        _ => Ok(of),
    }
}

fn standard(name: &str) -> Option<Type> {
    let has = |word| name.split(' ').any(|own| own == word);
    let sized = name
        .trim_start_matches('u')
        .strip_prefix("int")
        .and_then(|rest| rest.strip_suffix("_t")?.parse::<usize>().ok());
    let (width, is_signed) = match name {
        "void" => return Some(Type::Void),
        "bool" | "_Bool" => return Some(Type::Bool),
        "char" => return Some(Type::Char),
        "int" | "signed" | "signed int" => return Some(Type::Int),
        "float" => return Some(Type::Float),
        "double" => return Some(Type::Double),
        "size_t" => (8, false),
        _ if sized.is_some() => (sized? / 8, !name.starts_with('u')),
        _ if !name.split(' ').all(|word| INTEGER_WORDS.contains(&word)) => return None,
        _ => (
            [("char", 1), ("short", 2), ("long", 8)]
                .iter()
                .find(|(word, _)| has(*word))
                .map_or(4, |(_, width)| *width),
            !has("unsigned"),
        ),
    };
    Some(Type::Integer { name: name.into(), width, is_signed })
}
