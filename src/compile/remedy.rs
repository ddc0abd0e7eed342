//! Other ways to read a file, each of them that of a compiler which students use. They are tried
//! only after an error, as they could break a file that builds without them.

use super::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    /// glibc declares names such as `index` and `random` that are the student's to use on Windows.
    IsoHeaders,
    /// C23 has `bool` built in, and Visual Studio's `<stdlib.h>` brings `INT_MAX`.
    Include(&'static str),
    /// clang takes a `const int` for a constant.
    FoldConstants,
}

/// With the words, gcc's or clang's, of the errors that each may cure.
const REMEDIES: &[(Remedy, &[&str])] = &[
    (Remedy::IsoHeaders, &["conflicting types", "redeclared", "redefinition", "static declaration"]),
    (Remedy::Include("stdbool.h"), &["'bool'", "'true'", "'false'"]),
    (
        Remedy::Include("limits.h"),
        &["INT_MAX'", "INT_MIN'", "LONG_MAX'", "LONG_MIN'", "CHAR_MAX'", "CHAR_MIN'"],
    ),
    (Remedy::FoldConstants, &["variably modified", "variable-sized", "case label", "isn't constant"]),
];

impl Remedy {
    pub fn suited_to(error: &Diagnostic) -> impl Iterator<Item = Self> {
        let suited =
            REMEDIES.iter().filter(|(_, words)| words.iter().any(|word| error.message.contains(word)));
        suited.map(|(remedy, _)| *remedy)
    }

    /// What must precede the text.
    pub fn prelude(self) -> String {
        if let Self::Include(header) = self { format!("#include <{header}>\n") } else { String::new() }
    }
}
