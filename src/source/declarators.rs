//! What the compiler does not report of a declaration: an array's lengths as they are written, and
//! which names are constants.

use std::ops::Range;

use super::{Kind, Source, is_type_word};

/// Of typedefs that stand for typedefs.
const MAX_DEPTH: usize = 20;

#[derive(Default)]
pub struct WrittenParameter {
    pub is_pointer: bool,
    /// Whether what it points to is. gcc loses this where that is a typedef of an array.
    pub is_const: bool,
    /// Of what it is or points to, outermost first. `(*rows)[N]` is read as `rows[][N]`.
    pub lengths: Vec<String>,
}

impl Source {
    pub fn written_parameter(&self, tokens: Range<usize>) -> WrittenParameter {
        let end = self.next_outside_brackets(tokens.clone(), &["["]).unwrap_or(tokens.end);
        let open = (self.at(end - 1) == ")").then(String::new);
        let star = tokens.clone().find(|at| self.at(*at) == "*");
        WrittenParameter {
            is_pointer: open.is_none() && end == tokens.end && star.is_some(),
            is_const: (tokens.start..star.unwrap_or(end)).any(|at| self.at(at) == "const"),
            lengths: open.into_iter().chain(self.lengths_of(tokens.start..end - 1, end - 1)).collect(),
        }
    }

    /// Those in the brackets after `name`, and then those that a typedef among the words `before` it adds.
    fn lengths_of(&self, mut before: Range<usize>, mut name: usize) -> Vec<String> {
        let mut lengths = Vec::new();
        for _ in 0..MAX_DEPTH {
            let mut at = name + 1;
            while let ("[", Some(close)) = (self.at(at), self.partner(at)) {
                let first =
                    (at + 1..close).find(|word| !matches!(self.at(*word), "static" | "const" | "restrict"));
                lengths.push(self.spell(first.unwrap_or(close)..close));
                at = close + 1;
            }
            let Some(next) = before.find_map(|word| self.typedef_of(word)) else { break };
            (before, name) = next;
        }
        lengths
    }

    /// The earlier typedef that a word names: the tokens before that name in it, and the name.
    fn typedef_of(&self, word: usize) -> Option<(Range<usize>, usize)> {
        let is_name = self.tokens()[word].kind == Kind::Word
            && !is_type_word(self.at(word))
            && self.at(word) != "typedef"
            && !matches!(self.at(word.wrapping_sub(1)), "struct" | "union" | "enum");
        let mut earlier = self
            .declarations()
            .iter()
            .filter(|tokens| is_name && tokens.end <= word && self.at(tokens.start) == "typedef");
        earlier.find_map(|tokens| {
            let name = self.next_outside_brackets(tokens.clone(), &[self.at(word)])?;
            // The fields of a struct add no lengths to it.
            let end = self.next_outside_brackets(tokens.start..name, &["{"]).unwrap_or(name);
            Some((tokens.start..end, name))
        })
    }

    /// The macros with no parameters, the enumerators and the `const` variables at file scope.
    pub fn constant_names(&self) -> impl Iterator<Item = &str> {
        let macros = self.directives().iter().filter(|directive| directive.is_live).filter_map(|directive| {
            let [_, name, first, ..] = &directive.tokens[..] else { return None };
            let is_number = first.span.start > name.span.end && !self.of(first).starts_with(['"', '{']);
            (self.of(&directive.tokens[0]) == "define" && is_number).then(|| self.of(name))
        });
        let words = self.declarations().iter().flat_map(Range::clone).filter(|at| self.at(*at) == "enum");
        let bodies = words.filter_map(|at| (at + 1..at + 3).find(|open| self.at(*open) == "{"));
        let enumerators = bodies
            .flat_map(|open| self.split(open + 1..self.partner(open).unwrap_or(open), ","))
            .map(|tokens| tokens.start);
        let variables = self.declared_names().filter(|(at, tokens)| {
            self.at(at + 1) == "=" && (tokens.start..*at).any(|word| self.at(word) == "const")
        });
        macros.chain(enumerators.chain(variables.map(|(at, _)| at)).map(|at| self.at(at)))
    }
}
