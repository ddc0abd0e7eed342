//! A submission's text: decoding it, finding its parts, and preparing it for the compiler.
//!
//! Every change keeps each line where it was, so a line number is always the student's own.

mod causes;
mod conditions;
mod constants;
mod declarators;
mod edits;
mod fold;
mod formats;
mod instrument;
mod linkage;
mod loops;
mod mentions;
mod operators;
mod outline;
mod pasted;
mod portable;
mod preamble;
mod preprocessor;
mod probes;
mod salvage;
mod systems;
mod tokens;
mod variables;

use std::collections::HashSet;

pub use constants::Constants;
pub use declarators::WrittenParameter;
pub use edits::Edits;
pub use fold::fold_constants;
pub use loops::LoopFacts;
pub use mentions::Mention;
pub use operators::OPERATORS;
pub use outline::{Function, Source};
pub use portable::is_from_visual_studio;
pub use preamble::{Include, Macro};
pub use probes::{Probe, Probes, Role};
pub use salvage::{Removed, Salvage};
pub use tokens::{Kind, Token, is_statement_word, is_type_word, lex, spellings};
pub use variables::{Home, Variable, Variables};

impl Source {
    /// What the compiler is given: a prelude of ours, and the student's text.
    pub fn prepare(&self, constants: &Constants, instrumented: bool, runs_main: bool) -> (String, String) {
        self.prepare_with_probes(constants, instrumented, runs_main, &HashSet::new())
    }

    /// The same, with probes in these functions if it is `instrumented`.
    pub fn prepare_with_probes(
        &self,
        constants: &Constants,
        instrumented: bool,
        runs_main: bool,
        probed: &HashSet<&str>,
    ) -> (String, String) {
        let mut edits = Edits::default();
        let mut prelude = constants.apply(self, &mut edits);
        prelude += &portable::apply(self, &mut edits);
        if instrumented {
            prelude += instrument::PRELUDE;
            prelude += if runs_main { "" } else { instrument::skip_main(self, &mut edits) };
            prelude += formats::match_widths(self, &mut edits);
            instrument::apply(self, constants.names(), runs_main, &mut edits);
            loops::skip_delays(self, &mut edits);
            if !probed.is_empty() {
                prelude += probes::PRELUDE;
                probes::apply(self, probed, &mut edits);
            }
        }
        (prelude, edits.apply(self.text()))
    }

    /// A complete program: the student's code at the given size, with `main` in place of theirs.
    /// If it calls `YourMain()`, theirs is kept under that name, and gets `repro_argv` if it takes arguments.
    pub fn with_main(&self, constants: &Constants, main: &str) -> String {
        let mut main = main.to_owned();
        let mut edits = Edits::default();
        constants.apply(self, &mut edits);
        for function in self.functions().iter().filter(|function| self.name(function) == "main") {
            if main.contains("YourMain()") {
                edits.replace(self.tokens()[function.name].span.clone(), "YourMain");
                if self.parameters(function).len() == 2 {
                    main = main.replace(
                        "YourMain()",
                        "YourMain(sizeof repro_argv / sizeof *repro_argv - 1, repro_argv)",
                    );
                }
            } else {
                edits.replace(
                    self.span(&function.tokens),
                    "/* Your main was here. The new one is at the end. */",
                );
            }
        }
        for declaration in self.declarations() {
            let tokens = &self.tokens()[declaration.clone()];
            if tokens.windows(2).any(|pair| self.of(&pair[0]) == "main" && self.of(&pair[1]) == "(") {
                edits.replace(self.span(declaration), "");
            }
        }
        format!("{}\n\n{main}", edits.apply(self.text()).trim_end())
    }
}
