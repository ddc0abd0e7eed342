//! Guesses strings and characters from the ones that the model names.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::json;

use super::{
    inputs::{Guess, one_of},
    pointers::Guesser,
};
use crate::{
    assignments::custom::Dictionary,
    domain::{Parameter, Type},
};

const CLASSES: &[&str] = &[
    "isalpha", "isdigit", "isalnum", "isspace", "ispunct", "isupper", "islower", "isxdigit", "toupper",
    "tolower",
];
const CASES: &[&str] = &["isupper", "islower", "toupper", "tolower", "strcasecmp"];
/// A function that uses one of these may look for a word in a part of its string.
const LOOKS_INSIDE: &[&str] = &["strstr", "strncmp", "strncasecmp", "memcmp", "strlen", "strchr", "strrchr"];
const PUNCTUATION: &[u8] = b".,!?";
const EMPTY: &[u8] = b" .-_";
const MAX_WORDS: usize = 16;
const NEAR_MISSES: usize = 3;
const MAX_KINDS_OF_CELL: usize = 6;
/// Of a string that the function may lengthen.
const ROOM: usize = 100;
/// So that two names are often the same.
pub const SHORT_NAME: &str = "{ length: 1..3, alphabet: ab }";

/// As `alphabet` takes it, in quotes.
fn alphabet(letters: &BTreeSet<u8>) -> String {
    let own = letters.iter().copied().filter(|letter| *letter != b'-').collect_vec();
    let runs = own.chunk_by(|one, next| {
        one + 1 == *next && one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()
    });
    let runs = runs.sorted_by_key(|run| !run[0].is_ascii_alphanumeric()).map(|run| match run {
        [first, _, _, .., last] => format!("{}-{}", char::from(*first), char::from(*last)),
        _ => String::from_utf8_lossy(run).into(),
    });
    json!(runs.chain(letters.contains(&b'-').then(|| "-".into())).join("")).to_string()
}

fn letter(letter: u8) -> String {
    if letter.is_ascii_alphanumeric() {
        char::from(letter).into()
    } else {
        json!(char::from(letter)).to_string()
    }
}

/// A word at the end, in the middle and at the start of other text, and twice.
fn surrounded(word: &str) -> [String; 5] {
    [
        format!("a{word}"),
        format!("notes{word}"),
        format!("a{word}b"),
        format!("{word}ab"),
        format!("a{word}{word}"),
    ]
}

impl Guesser<'_> {
    /// Those that a string may hold: a few that matter most, and all.
    fn letters(&self) -> [BTreeSet<u8>; 2] {
        let Dictionary { letters: named, neighbours, .. } = self.dictionary();
        let (source, has_cases) = (self.model.source, self.mentions_any(CASES));
        let sorts = self.mentions_any(CLASSES)
            || named.iter().any(|own| neighbours.contains(&(own + 1)) || b"z9Z".contains(own));
        let counts_from =
            |first: &str| self.tokens().any(|at| source.at(at) == "-" && source.at(at + 1) == first);
        let classes = [("'a'", b'a'..=b'z'), ("'A'", b'A'..=b'Z'), ("'0'", b'0'..=b'9')];
        // `c - '0'` with no test makes sense only for a digit.
        let assumed: BTreeSet<_> = classes
            .into_iter()
            .filter(|(first, _)| !sorts && counts_from(first))
            .flat_map(|(_, all)| all)
            .collect();
        let all: BTreeSet<_> = match () {
            () if !assumed.is_empty() => assumed,
            () if !sorts
                && named.len() > 2
                && named.iter().all(u8::is_ascii_uppercase)
                && !self.says("other|invalid|ignore") =>
            {
                named.clone()
            }
            () if !sorts && self.says(r"(only|all|of) lower-? ?case|lower-? ?case (letters|words?) only") => {
                (b'a'..=b'z').chain(named.clone()).collect()
            }
            () => {
                let others =
                    (b'0'..=b'9').chain(PUNCTUATION.iter().copied()).filter(|_| sorts || named.is_empty());
                (b'a'..=b'z')
                    .chain(b'A'..=b'Z')
                    .chain(*b" ")
                    .chain(others)
                    .chain(named.clone())
                    .chain(neighbours)
                    .collect()
            }
        };
        let usual = b"ab".iter().chain(if has_cases { &b"AB"[..] } else { &[] }).chain(if sorts {
            &b" 1"[..]
        } else {
            &[]
        });
        let few: BTreeSet<_> = named.iter().chain(usual).copied().filter(|own| all.contains(own)).collect();
        [if few.len() < 2 { all.iter().copied().take(3).collect() } else { few }, all]
    }

    /// A string that the function reads. `length` is the parameter that says how long it is.
    pub fn text(&self, parameter: &Parameter, length: Option<&str>) -> Guess {
        let (name, Dictionary { letters: named, words, .. }) = (&parameter.name, self.dictionary());
        let [few, all] = self.letters();
        let is_number = all.iter().all(u8::is_ascii_digit);
        let least = usize::from(is_number || self.says("non-? ?empty|not empty|never empty|at least one"));
        let drawn = |most: usize, letters: &BTreeSet<u8>| {
            format!(
                "{{ length: {}, alphabet: {} }}",
                length.map_or(format!("{least}..{most}"), String::from),
                alphabet(letters)
            )
        };
        let marks: BTreeSet<_> = named.iter().copied().filter(u8::is_ascii_punctuation).collect();
        let is_key = self.signature.parameters.iter().any(|other| has_names(&other.of));
        let mut options = match is_key {
            true => vec![SHORT_NAME.into()],
            false => vec![drawn(if few.len() > 4 { 8 } else { 5 }, &few), drawn(20, &all)],
        };
        options.extend((marks.len() > 1 && !is_number).then(|| drawn(6, &marks)));
        options.extend(
            (is_number && named.contains(&b'-') && length.is_none()).then(|| "\"-{1..9999}\"".into()),
        );
        if !words.is_empty() && length.is_none() {
            let near = words
                .iter()
                .take(NEAR_MISSES)
                .flat_map(|word| [word[..word.len() - 1].to_owned(), format!("{word}s")]);
            let listed =
                |words: Vec<String>| one_of(&words.iter().map(|word| json!(word).to_string()).collect_vec());
            let near = near.filter(|word| !word.is_empty() && !words.contains(word)).collect();
            options.splice(..1, [listed(words.iter().take(MAX_WORDS).cloned().collect()), listed(near)]);
            if self.mentions_any(LOOKS_INSIDE) {
                options
                    .push(listed(words.iter().take(NEAR_MISSES).flat_map(|word| surrounded(word)).collect()));
            }
        }
        let (options, why) =
            (one_of(&options), (all.len() <= 26).then(|| "assumed to hold no other characters".into()));
        let is_constant =
            matches!(&parameter.of, Type::Pointer(to) | Type::Array(to, _) if matches!(**to, Type::Const(_)));
        Guess {
            why,
            ..Guess::new(
                name,
                if is_constant { options } else { format!("{{ is: {options}, capacity: {ROOM} }}") },
            )
        }
    }

    /// A parameter that is one character.
    pub fn character(&self) -> String {
        if self.signature.parameters.iter().any(|each| has_cells(&each.of)) {
            return self.cell(false);
        }
        let [few, all] = self.letters();
        let beside = self.dictionary().neighbours;
        let classes =
            [(b'z', "a..z"), (b'Z', "A..Z"), (b'8', "0..9")].into_iter().filter(|(one, _)| all.contains(one));
        let singles =
            few.union(&beside).copied().chain(all.contains(&b'!').then_some(b'!')).map(letter).collect_vec();
        let classes = classes.map(|(_, class)| class.to_owned()).collect_vec();
        one_of(
            &[singles, classes].iter().filter(|some| !some.is_empty()).map(|some| one_of(some)).collect_vec(),
        )
    }

    /// What a board holds. A function seldom names every kind, so the whole model and the comment are asked.
    /// A player's mark cannot be the one that `may_be_empty`.
    pub fn cell(&self, may_be_empty: bool) -> String {
        let comment = self.comment();
        let quoted = Regex::new("'([ -~])'")
            .into_iter()
            .flat_map(|one| one.find_iter(&comment).map(|found| found.as_str().as_bytes()[1]).collect_vec());
        let quoted: BTreeSet<_> = quoted.collect();
        let with_cells = self
            .model
            .functions
            .iter()
            .filter(|other| other.parameters.iter().any(|each| has_cells(&each.of)));
        let stored = with_cells
            .flat_map(|other| self.model.letters_of(&other.name))
            .chain(quoted.clone())
            .collect::<BTreeSet<_>>();
        let mut kinds =
            if stored.len() <= MAX_KINDS_OF_CELL { stored } else { &self.dictionary().letters | &quoted };
        kinds.retain(|kind| may_be_empty || !EMPTY.contains(kind));
        kinds.extend(b"ab".iter().filter(|_| kinds.len() < 2).collect_vec());
        one_of(&kinds.into_iter().map(letter).collect_vec())
    }
}

/// Whether it has a grid of characters.
fn has_cells(of: &Type) -> bool {
    match of.innermost() {
        Type::Struct { fields, .. } => fields.iter().any(|(_, of)| has_cells(of)),
        inner => {
            *inner == Type::Char
                && matches!(of, Type::Array(row, _) if matches!(row.unqualified(), Type::Array(..)))
        }
    }
}

/// Whether it is an array of structs with a string in each.
fn has_names(of: &Type) -> bool {
    of.depth() == 1
        && matches!(of.innermost(), Type::Struct { fields, .. } if fields.iter().any(|(_, of)| of.is_chars()))
}
