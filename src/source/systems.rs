//! A file that provides for Windows or a Mac, and not for this system.

use super::{Edits, Source};

const THEIRS: &[&str] = &["_WIN32", "_WIN64", "WIN32", "_MSC_VER", "__APPLE__", "__MACH__"];

impl Source {
    /// Takes the first `#ifdef _WIN32` or the like that defines a macro which the code needs, and
    /// which nothing defines here.
    pub fn as_on_its_own_system(&self) -> Option<Self> {
        let words: Vec<_> = self.directives().iter().map(|directive| directive.words(self.text())).collect();
        let is_needed = |name: &str| {
            let is_live = |(directive, words): (&super::preprocessor::Directive, &Vec<&str>)| {
                directive.is_live && words.starts_with(&["define", name])
            };
            !self.directives().iter().zip(&words).any(is_live)
                && !self.defines(name)
                && self.words().contains(name)
        };
        let provides = |at: &usize| {
            let is_theirs = matches!(words[*at].first(), Some(&("if" | "ifdef")))
                && words[*at].iter().any(|word| THEIRS.contains(word))
                && !words[*at].contains(&"!");
            let mut branch = words[at + 1..]
                .iter()
                .take_while(|words| matches!(words.first(), Some(&("define" | "include" | "pragma"))));
            is_theirs && branch.any(|words| matches!(words[..], ["define", name, ..] if is_needed(name)))
        };
        let mut edits = Edits::default();
        edits.replace(self.directives()[(0..words.len()).find(provides)?].span.clone(), "#if 1");
        Some(Self::new(edits.apply(self.text())))
    }
}
