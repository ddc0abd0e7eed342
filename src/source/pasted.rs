//! Characters that come with text pasted from a PDF, a web page or a word processor.
//!
//! Left alone, each compiler would make something else of them. Here every kind of space is a
//! space, and anything else that is no part of C is an error.

use super::{Edits, Kind, Source, Token, tokens::lex};

/// Each kind's characters, its name, and what was probably meant.
const NAMES: &[(&str, &str, &str)] = &[
    ("\u{2013}", "an en dash", "a minus sign, -"),
    ("\u{2014}\u{2015}", "an em dash", "a minus sign, -"),
    ("\u{2010}\u{2011}\u{2012}", "a typeset hyphen", "a minus sign, -"),
    ("\u{2212}", "a typeset minus", "the keyboard's minus sign, -"),
    ("\u{201c}\u{201d}\u{201e}\u{2033}", "a curly quote", "a straight one, \""),
    ("\u{2018}\u{2019}\u{201a}\u{2032}\u{b4}", "a curly quote", "a straight one, '"),
    ("\u{d7}\u{2217}", "a typeset multiplication sign", "a star, *"),
    ("\u{2264}", "a typeset less-or-equal sign", "<="),
    ("\u{2265}", "a typeset greater-or-equal sign", ">="),
    ("\u{2260}", "a typeset not-equal sign", "!="),
    ("\u{37e}", "a Greek question mark", "a semicolon"),
];
const INVISIBLE: &str = "\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}";
const FULL_WIDTH: std::ops::RangeInclusive<char> = '\u{ff01}'..='\u{ff5e}';

/// Those in a string, a character or a comment stay as they are.
pub(super) fn with_plain_spaces(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    let mut edits = Edits::default();
    for token in lex(&text).filter(|token| token.kind == Kind::Other) {
        if text[token.span.clone()].chars().all(|c| c.is_whitespace() || c == '\u{180e}') {
            edits.replace(token.span, " ");
        }
    }
    edits.apply(&text)
}

/// Every compiler refuses `@` wherever it is used.
pub(super) fn make_errors(source: &Source, edits: &mut Edits) {
    for token in source.every_token().filter(|token| source.foreign(token).is_some()) {
        edits.replace(token.span.clone(), "@");
    }
}

impl Source {
    /// Letters of any script may be part of a name.
    fn foreign(&self, token: &Token) -> Option<char> {
        let is_foreign =
            |c: &char| !c.is_ascii() && (!c.is_alphanumeric() && !is_combining(*c) || FULL_WIDTH.contains(c));
        (token.kind == Kind::Other).then(|| self.of(token).chars().find(is_foreign))?
    }

    /// A sentence about the first of these tokens that is no part of C.
    pub(super) fn name_foreign<'t>(
        &self,
        mut tokens: impl Iterator<Item = &'t Token>,
    ) -> Option<(usize, String)> {
        let (line, c) = tokens.find_map(|token| Some((token.line, self.foreign(token)?)))?;
        let code = format!("U+{:04X}", u32::from(c));
        let plain = char::from_u32(u32::from(c).wrapping_sub(0xFEE0)).unwrap_or('?');
        let message = match NAMES.iter().find(|(characters, ..)| characters.contains(c)) {
            Some((_, name, meant)) => format!(
                "This line has {name} ({c}, {code}) where C needs {meant}. Delete it and type it again."
            ),
            None if INVISIBLE.contains(c) => format!(
                "This line has an invisible, zero-width character ({code}). Delete the line and type it again."
            ),
            None if FULL_WIDTH.contains(&c) => format!(
                "This line has a full-width {c} ({code}) where C needs a plain {plain}. Type it again in your keyboard's English mode."
            ),
            None => format!("This line has the character {c} ({code}), which is no part of C. Delete it."),
        };
        Some((line, message))
    }
}

fn is_combining(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}
