//! Guesses each parameter's input from its type and its name.

use super::{RANGES, pointers::Guesser};
use crate::{
    domain::{Length, Parameter, Signature, Type},
    source::Source,
};

const LENGTHS: &[&str] =
    &["n", "m", "len", "length", "size", "count", "num", "rows", "cols", "columns", "width", "height"];
const READERS: &[&str] = &["fscanf", "fgets", "fgetc", "getc", "fread", "getline"];
pub const DATA_FILE: &str = "data.txt";
pub const TYPED: &str = "\"{typed}\\n\"";

/// One parameter's input.
pub struct Guess {
    pub name: String,
    pub input: String,
    /// What was assumed, for a comment beside it.
    pub why: Option<String>,
}

impl Guess {
    pub fn new(name: &str, input: impl Into<String>) -> Self {
        Self { name: name.into(), input: input.into(), why: None }
    }

    pub fn because(self, why: impl Into<String>) -> Self {
        Self { why: Some(why.into()), ..self }
    }

    pub fn entry(&self) -> String {
        format!("{}: {}", self.name, self.input)
    }

    pub fn line(&self) -> String {
        self.why.iter().fold(self.entry(), |entry, why| format!("{entry}  # {why}"))
    }
}

pub fn one_of(options: &[String]) -> String {
    if let [only] = options { only.clone() } else { format!("[{}]", options.join(", ")) }
}

pub fn is_length(name: &str) -> bool {
    let name = name.to_lowercase();
    LENGTHS.iter().any(|word| {
        name.trim_end_matches(|c: char| c.is_ascii_digit()) == *word
            || word.len() > 2 && (name.starts_with(word) || name.ends_with(word))
    })
}

pub fn is_whole(of: &Type) -> bool {
    matches!(of.unqualified(), Type::Int)
        || matches!(of.unqualified(), Type::Integer { enumerators, .. } if enumerators.is_empty())
}

/// One for each parameter. With the boldest range the model's code is read. The others go by names and types alone.
pub fn inputs(guesser: Guesser) -> Vec<Guess> {
    let Guesser { signature, range, model, .. } = guesser;
    let (parameters, source) = (&signature.parameters, model.source);
    let reads_code = range == RANGES[0]
        && !parameters
            .iter()
            .any(|each| each.of.innermost().holds_pointer() || each.of.innermost().is_linked());
    let wholes = || (0..parameters.len()).filter(|at| is_whole(&parameters[*at].of));
    let mut lengths: Vec<_> =
        wholes().filter(|at| is_length(&parameters[*at].name) && !guesser.is_element_size(*at)).collect();
    // Whatever its name, the number after an array is probably its length.
    let is_array =
        |of: &Type| matches!(of, Type::Array(to, _) if is_open(of) && *to.innermost() != Type::Char);
    lengths.extend(wholes().find(|at| lengths.is_empty() && *at > 0 && is_array(&parameters[at - 1].of)));
    let has_array = parameters
        .iter()
        .any(|parameter| matches!(parameter.of, Type::Array(..) | Type::Pointer(_) | Type::Variadic))
        || signature.returns.depth() > 0;
    let input = |(at, parameter): (usize, &Parameter)| {
        let length = lengths
            .iter()
            .find(|other| **other > at)
            .or(lengths.last())
            .map(|other| &parameters[*other].name);
        let input = match (&parameter.of, length) {
            _ if let Some(input) = guesser.input(at, length.map(String::as_str)) => input,
            // The first is there to be read, and any other is new.
            (of, _) if is_file_name(parameter, source, signature) && *of.innermost() == Type::Char => {
                if parameters[..at].iter().any(|earlier| is_file_name(earlier, source, signature)) {
                    format!("{}.txt", parameter.name)
                } else {
                    DATA_FILE.into()
                }
            }
            // Of two streams, the first is read.
            (Type::Stream, _) => {
                let is_first = !parameters[..at].iter().any(|earlier| earlier.of == Type::Stream);
                if is_first && READERS.iter().any(|word| source.calls(&signature.name, word)) {
                    TYPED
                } else {
                    "out"
                }
                .into()
            }
            _ if let Some(guess) =
                reads_code.then(|| by_code(&guesser, at, lengths.contains(&at) && has_array)).flatten() =>
            {
                return Guess { input: guesser.on_heap_if_freed(parameter, guess.input), ..guess };
            }
            _ if lengths.contains(&at) && has_array => {
                if range.starts_with('1') { range } else { "1..10" }.into()
            }
            (Type::Pointer(to) | Type::Array(to, Length::Constant(_)), _)
                if *to.innermost() == Type::Char
                    && !matches!(**to, Type::Array(..))
                    && is_open(&parameter.of) =>
            {
                let room = if matches!(**to, Type::Const(_)) { "" } else { ", capacity: 100" };
                format!("{{ length: 0..20, alphabet: \"a-eA-E0-2 \"{room} }}")
            }
            // One that follows the length, and is not declared as an array, is where a result goes.
            (Type::Pointer(to), Some(length))
                if lengths.iter().any(|other| *other > at) || at == lengths[0] + 1 && lengths[0] == 0 =>
            {
                format!("{{ length: {length}, each: {} }}", value(to, range))
            }
            (Type::Array(to, _), length) if is_open(&parameter.of) => {
                format!("{{ length: {}, each: {} }}", length.map_or("10", |name| name), value(to, range))
            }
            (Type::Pointer(to), _) => value(to, range),
            (of, _) => value(of, range),
        };
        let name = if parameter.of == Type::Variadic { "\"...\"" } else { &parameter.name };
        Guess::new(name, guesser.on_heap_if_freed(parameter, input))
    };
    parameters.iter().enumerate().map(input).collect()
}

fn by_code(guesser: &Guesser, at: usize, seems_a_length: bool) -> Option<Guess> {
    let Signature { parameters, returns, .. } = guesser.signature;
    let Parameter { name, of, .. } = &parameters[at];
    let sizes_a_block = returns.depth() > 0
        || parameters.iter().any(|each| {
            each.of.target() == Some(&Type::Void) || each.of.holds_pointer() && each.of.depth() > 1
        });
    Some(match of.unqualified() {
        Type::Pointer(to) | Type::Array(to, _) if !to.holds_pointer() => guesser.pointed_to(at),
        whole if is_whole(whole) && (guesser.is_a_length(name) || seems_a_length && sizes_a_block) => {
            guesser.length(name)
        }
        number if is_whole(number) || number.is_real() => guesser.number(name, of),
        Type::Char => Guess::new(name, guesser.character()),
        Type::Struct { .. } => Guess::new(name, guesser.contents(name, &guesser.usage(name), of, false)),
        _ => return None,
    })
}

fn is_file_name(parameter: &Parameter, source: &Source, signature: &Signature) -> bool {
    let (function, name) = (source.function(&signature.name), &parameter.name);
    let is_opened = |at: usize| source.at(at) == "fopen" && source.at(at + 2) == name;
    function.is_some_and(|function| function.tokens.clone().any(is_opened))
}

pub fn is_open(of: &Type) -> bool {
    matches!(of, Type::Pointer(_))
        || matches!(of, Type::Array(_, Length::Constant(length)) if length.is_empty())
}

pub fn value(of: &Type, range: &str) -> String {
    match of {
        Type::Pointer(to) if *to.unqualified() == Type::Char => "{ length: 1..6, alphabet: a-e }".into(),
        Type::Pointer(to) if *to.unqualified() == Type::Void => format!("{{ type: int, is: {range} }}"),
        Type::Pointer(to) if matches!(to.unqualified(), Type::Named(_)) => "\"NULL\"".into(),
        Type::Const(of) | Type::Pointer(of) => value(of, range),
        Type::Array(element, Length::Constant(length))
            if matches!(**element, Type::Char) || **element == Type::Char.constant() =>
        {
            format!("{{ length: \"0..{length} - 1\", alphabet: a-e }}")
        }
        Type::Array(element, Length::Fixed(length)) if **element == Type::Char => {
            format!("{{ length: 0..{}, alphabet: a-e }}", length.saturating_sub(1))
        }
        Type::Array(element, _)
            if *element.innermost() == Type::Char && matches!(**element, Type::Array(..)) =>
        {
            "{ each: a..c }".into()
        }
        Type::Array(element, _) => format!("{{ each: {} }}", value(element, range)),
        Type::Struct { fields, .. } if of.is_union() => {
            let choices: Vec<_> = fields
                .iter()
                .map(|(name, of)| format!("{{ fields: {{ {name}: {} }} }}", value(of, range)))
                .collect();
            format!("[{}]", choices.join(", "))
        }
        Type::Integer { enumerators, .. } if !enumerators.is_empty() => {
            format!("[{}]", enumerators.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "))
        }
        Type::Bits { of, .. } if matches!(&**of, Type::Integer { enumerators, .. } if !enumerators.is_empty()) => {
            value(of, range)
        }
        Type::Bits { of, count, .. } => {
            let is_signed = !matches!(**of, Type::Bool | Type::Integer { is_signed: false, .. });
            format!("0..{}", (1_i64 << (count - u8::from(is_signed)).min(7)) - 1)
        }
        Type::Struct { fields, .. } => {
            let fields: Vec<_> =
                fields.iter().map(|(name, of)| format!("{name}: {}", value(of, range))).collect();
            format!("{{ fields: {{ {} }} }}", fields.join(", "))
        }
        Type::Bool => "[false, true]".into(),
        Type::Char => "[a..e, A..E, 0..2]".into(),
        Type::Integer { is_signed: false, .. } => range.replace("-100", "0"),
        _ => range.into(),
    }
}
