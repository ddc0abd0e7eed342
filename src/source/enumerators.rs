//! clang and C++ let `const int SIZE = 8;` size an array or label a case. gcc wants an enumerator.

use std::collections::HashSet;

use super::{Edits, Kind, Source};

impl Source {
    /// The same text, with an enumerator for each `const int` that has a constant value.
    pub fn with_enumerators(&self) -> Self {
        let (mut edits, mut constants, count) = (Edits::default(), HashSet::new(), self.tokens().len());
        let addressed: HashSet<_> =
            (0..count).filter(|at| self.at(*at) == "&").map(|at| self.at(at + 1)).collect();
        let mut done = 0;
        for name in (2..count).filter(|at| self.at(at + 1) == "=") {
            if name < done
                || !matches!([self.at(name - 2), self.at(name - 1)], ["const", "int"] | ["int", "const"])
            {
                continue;
            }
            let start = name - 2 - usize::from(name > 2 && self.at(name - 3) == "static");
            let Some(end) = self.next_outside_brackets(name..count, &[";"]) else { break };
            done = end;
            let names: HashSet<_> =
                (name..end).filter(|at| self.at(at + 1) == "=").map(|at| self.at(at)).collect();
            let is_constant = |at: usize| {
                self.tokens()[at].kind != Kind::Word
                    || names.contains(self.at(at))
                    || constants.contains(self.at(at))
                    || self.defines(self.at(at)) && self.function(self.at(at)).is_none()
            };
            let starts_statement = start == 0 || matches!(self.at(start - 1), ";" | "{" | "}");
            if starts_statement
                && (name + 2..end).all(is_constant)
                && !names.iter().any(|name| addressed.contains(name))
            {
                edits.replace(self.span(&(start..name)), "enum {");
                edits.insert(self.tokens()[end].span.start, " }");
                constants.extend(names);
            }
        }
        Self::new(edits.apply(self.text()))
    }
}
