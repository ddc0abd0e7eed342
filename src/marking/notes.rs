//! Remarks that cost no marks.

use super::{Judgement, Suite};
use crate::{
    compile::{Build, Diagnostic},
    source::Source,
};

pub fn of(suite: &Suite, source: &Source, judgement: &Judgement, build: &Build) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for (function, habits) in &judgement.habits {
        let name = &suite.assignment.interface().functions[*function].name;
        let mut note = |line: Option<usize>, message: &str| {
            notes.push(Diagnostic {
                line,
                message: format!("{name} {message}"),
                code: line.and_then(|line| source.excerpt(line)),
            });
        };
        if habits.prints {
            note(None, "prints something. Remove any printf that you added for debugging before you submit.");
        }
        if habits.reads_input {
            note(None, "tries to read from the keyboard. Leave reading input to main.");
        }
        if let Some((size, address)) = &habits.reads_outside {
            let line = build.library(size).and_then(|library| library.line(&[Some(*address)]));
            note(
                line,
                "reads outside its array. That did no harm here, but it can crash: check the index first.",
            );
        }
    }
    let warning = |warning: &Diagnostic| Diagnostic {
        message: format!("The compiler warns: {}", warning.message),
        ..warning.clone()
    };
    notes.extend(build.warnings.iter().map(warning));
    notes
}
