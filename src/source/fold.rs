//! clang and C++ let `const int SIZE = 8;` size any array or label a case. gcc wants an enumerator,
//! so each such constant gets one beside it, which stands for it in those places.

use std::{collections::HashMap, ops::Range};

use super::{Edits, Kind, Source, is_type_word};

const PREFIX: &str = "__roadtest_value_";

/// One declaration of a name.
struct Meaning {
    /// The token at which its scope ends.
    until: usize,
    /// If it is a constant, the token that starts its declaration.
    constant: Option<usize>,
}

struct Folder<'a> {
    source: &'a Source,
    meanings: HashMap<&'a str, Vec<Meaning>>,
    edits: Edits,
}

pub fn fold_constants(source: &Source) -> String {
    let mut folder = Folder { source, meanings: HashMap::new(), edits: Edits::default() };
    let count = source.tokens().len();
    let (mut scopes, mut folds_until, mut declared_until) = (Vec::new(), 0, 0);
    let mut functions = source.functions().iter().peekable();
    for index in 0..count {
        while scopes.pop_if(|end| *end <= index).is_some() {}
        scopes
            .extend(functions.next_if(|function| function.name == index).map(|function| function.tokens.end));
        let (word, until) = (source.at(index), scopes.last().copied().unwrap_or(count));
        let before = index.checked_sub(1).map_or(";", |before| source.at(before));
        match word {
            "{" => scopes.push(source.partner(index).unwrap_or(until)),
            // A prototype's parameters.
            "(" if scopes.is_empty() => scopes.extend(source.partner(index)),
            "[" => folds_until = folds_until.max(source.partner(index).unwrap_or(0)),
            "case" if index > folds_until => {
                folds_until = source.next_outside_brackets(index..until, &[":"]).unwrap_or(until);
            }
            _ if index < declared_until => {}
            _ if is_type_word(word) && matches!(before, ";" | "{" | "}") => {
                declared_until = folder.declare(index, until).unwrap_or(declared_until);
            }
            _ if is_type_word(before) => folder.note(word, Meaning { until, constant: None }),
            _ if index < folds_until && !matches!(before, "." | "->") => folder.fold(index),
            _ => {}
        }
    }
    folder.edits.apply(source.text())
}

impl<'a> Folder<'a> {
    fn note(&mut self, name: &'a str, meaning: Meaning) {
        self.meanings.entry(name).or_default().push(meaning);
    }

    /// Where the word at `index` was declared, if it is a constant there.
    fn constant(&mut self, index: usize) -> Option<usize> {
        let meanings = self.meanings.get_mut(self.source.at(index))?;
        while meanings.pop_if(|meaning| meaning.until <= index).is_some() {}
        meanings.last()?.constant
    }

    fn fold(&mut self, index: usize) {
        if let Some(declaration) = self.constant(index) {
            let tokens = self.source.tokens();
            self.edits.insert(tokens[index].span.start, PREFIX);
            self.edits.insert(tokens[declaration].span.start, "__attribute__((unused)) ");
        }
    }

    /// Reads a declaration of `const` integers, and returns its end. `None` for any other.
    fn declare(&mut self, start: usize, until: usize) -> Option<usize> {
        let source = self.source;
        let name = (start..until).find(|at| !is_type_word(source.at(*at)))?;
        let has = |word| (start..name).any(|at| source.at(at) == word);
        if !has("const") || has("float") || has("double") || source.at(name + 1) != "=" {
            return None;
        }
        let end = source.next_outside_brackets(name..until, &[";"]).unwrap_or(until);
        for declarator in source.split(name..end, ",") {
            let name = source.at(declarator.start);
            let has_value = declarator.len() > 2 && source.at(declarator.start + 1) == "=";
            let value = self
                .value(declarator.start + 2..declarator.end)
                .filter(|_| has_value && source.at(end) == ";");
            if let Some(value) = &value {
                self.edits.insert(
                    source.tokens()[end].span.end,
                    format!(" enum {{ {PREFIX}{name} = (int)({value}) }};"),
                );
            }
            self.note(name, Meaning { until, constant: value.map(|_| start) });
        }
        Some(end)
    }

    /// These tokens as a constant expression, if they seem to be one.
    fn value(&mut self, tokens: Range<usize>) -> Option<String> {
        let source = self.source;
        let spell = |at: usize| {
            let word = source.at(at);
            let is_measured =
                source.at(at - 1) == "sizeof" || source.at(at - 1) == "(" && source.at(at - 2) == "sizeof";
            let is_macro = source.defines(word) && source.function(word).is_none();
            if source.tokens()[at].kind != Kind::Word
                || word == "sizeof"
                || is_measured
                || is_macro
                || is_type_word(word)
            {
                (!word.contains('\n')).then(|| format!("{word} "))
            } else {
                self.constant(at).map(|_| format!("{PREFIX}{word} "))
            }
        };
        tokens.map(spell).collect()
    }
}
