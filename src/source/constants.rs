//! Makes the size constants ours, however the student spelled them.
//!
//! `-DNUM_ROWS=7` does nothing, as the file's own definition wins, so that has to be replaced.

use super::{Edits, Source};
use crate::domain::Size;

pub enum Constants<'a> {
    /// Read from variables, so that one library serves every size. Arrays become variable-length,
    /// and what needs a true constant, an `#if` included, is an error rather than a silent 0.
    Variable(&'a [String]),
    Literal(&'a [String], &'a Size),
}

impl Constants<'_> {
    pub(super) fn names(&self) -> &[String] {
        let (Self::Variable(names) | Self::Literal(names, _)) = self;
        names
    }

    /// Returns what must precede the text.
    pub(super) fn apply(&self, source: &Source, edits: &mut Edits) -> String {
        let (names, mut prelude) = (self.names(), String::new());
        for (position, name) in names.iter().enumerate() {
            let value = match self {
                Self::Variable(_) => format!("(__roadtest_constants[{position}])"),
                Self::Literal(_, size) => size.get(name).unwrap_or_default().to_string(),
            };
            for directive in source.directives() {
                if directive.words(source.text()).starts_with(&["define", name]) {
                    edits.replace(directive.span.clone(), format!("#define {name} {value}"));
                }
            }
            // An enumerator or a `const int`.
            for declaration in source.declarations() {
                for index in declaration
                    .clone()
                    .filter(|index| source.at(*index) == name && source.at(index + 1) == "=")
                {
                    let end = source.next_outside_brackets(index..declaration.end, &[",", ";", "}"]);
                    match (self, end) {
                        (Self::Variable(_), _) => {
                            edits.insert(source.tokens()[index].span.start, "__roadtest_was_");
                            prelude += &format!("#define {name} {value}\n");
                        }
                        (Self::Literal(..), Some(end)) => {
                            edits.replace(source.span(&(index..end)), format!("{name} = {value}"));
                        }
                        (Self::Literal(..), None) => {}
                    }
                }
            }
        }
        if matches!(self, Self::Variable(_)) {
            prelude += "extern __attribute__((visibility(\"hidden\"))) const int __roadtest_constants[];\n";
            zero_by_hand(source, names, edits);
        }
        prelude
    }
}

/// A variable-length array cannot have an initialiser, and `seen[NUM_ROWS] = {0}` is too common to
/// cost a compile for each size. A second declarator clears the array instead.
fn zero_by_hand(source: &Source, constants: &[String], edits: &mut Edits) {
    for equals in source.bodies().filter(|at| source.at(*at) == "=" && source.at(at + 1) == "{") {
        let mut name = equals - 1;
        while let ("]", Some(open)) = (source.at(name), source.partner(name)) {
            name = open - 1;
        }
        let Some(end) = source.partner(equals + 1) else { continue };
        let varies = (name..equals).any(|at| constants.iter().any(|constant| constant == source.at(at)));
        let is_zero =
            (equals + 1..end).all(|at| matches!(source.at(at), "{" | "}" | "0" | "0.0" | "'\\0'" | ","));
        // With `[]`, the initialiser gives the length.
        if varies && is_zero && source.at(name + 2) != "]" {
            let array = source.at(name);
            let clear = format!(", __roadtest_{array} = (__builtin_memset({array}, 0, sizeof {array}), 0)");
            edits.replace(source.span(&(equals..end + 1)), clear);
        }
    }
}
