//! What the model's code and its comment say of one parameter or field.

use itertools::Itertools;
use regex_lite::Regex;

use super::{Model, pointers::Guesser};
use crate::{
    assignments::custom::dictionary::{ORDERINGS, constant_at},
    source::{Function, Kind, Source},
};

const MAX_DEPTH: usize = 3;
/// Each of these fills its first argument without reading it.
const FILLERS: &[&str] = &["strcpy", "strncpy", "sprintf", "snprintf", "memcpy", "memset", "fgets"];

pub struct Usage<'a> {
    model: &'a Model<'a>,
    /// The tokens that name it, in the order of the text. A helper's stand in the place of its call.
    pub mentions: Vec<usize>,
}

/// `x < 5`, however it is written round.
pub struct Test<'a> {
    pub operator: &'a str,
    pub constant: f64,
    /// As the model writes it.
    pub text: String,
    /// Whether it only ends a loop, which says little about what the function may be given.
    pub is_in_loop: bool,
}

fn mentions_in(source: &Source, function: &Function, name: &str, depth: usize) -> Vec<usize> {
    let own =
        (function.body..function.tokens.end).filter(|at| source.at(*at) == name && !is_field(source, *at));
    let in_helper = |at: usize| {
        let helper = source
            .function(source.call_round(at)?)
            .filter(|helper| depth < MAX_DEPTH && helper.name != function.name)?;
        let call = (function.body..at).rfind(|call| source.at(*call) == source.name(helper))?;
        let position = source.listed_after(call).iter().position(|argument| *argument == (at..at + 1))?;
        let theirs = source.parameters(helper).get(position)?.clone();
        let name = source.next_outside_brackets(theirs.clone(), &["["]).unwrap_or(theirs.end) - 1;
        Some(mentions_in(source, helper, source.at(name), depth + 1))
    };
    own.flat_map(|at| in_helper(at).unwrap_or(vec![at])).collect()
}

fn is_field(source: &Source, at: usize) -> bool {
    matches!(source.at(at - 1), "." | "->")
}

impl<'a> Guesser<'a> {
    pub fn usage(&self, parameter: &str) -> Usage<'a> {
        let (model, source) = (self.model, self.model.source);
        let own = source.function(&self.signature.name);
        Usage { model, mentions: own.map(|own| mentions_in(source, own, parameter, 0)).unwrap_or_default() }
    }

    pub fn usage_of_field(&self, field: &str) -> Usage<'a> {
        let source = self.model.source;
        Usage {
            model: self.model,
            mentions: self.tokens().filter(|at| source.at(*at) == field && is_field(source, *at)).collect(),
        }
    }

    /// Those of the function's body and its helpers'.
    pub fn tokens(&self) -> impl Iterator<Item = usize> + use<'a> {
        let source = self.model.source;
        let reached = source.reach(&self.signature.name).into_iter().filter_map(|name| source.function(name));
        reached
            .sorted_by_key(|function| function.body)
            .flat_map(|function| function.body..function.tokens.end)
    }

    pub fn mentions_any(&self, words: &[&str]) -> bool {
        self.tokens().any(|at| words.contains(&self.model.source.at(at)))
    }

    /// What may end a loop that reads: the constants and the parameters in its condition.
    pub fn ends_of_input(&self) -> Vec<String> {
        let source = self.model.source;
        let everything = Usage { model: self.model, mentions: Vec::new() };
        let is_compared = |at: &usize| {
            let is_after_a_variable = source.tokens()[at - 2].kind == Kind::Word;
            everything.brackets_round(*at, "(").any(|open| source.at(open - 1) == "while")
                && is_after_a_variable
                && source.at(at - 1).contains(['=', '<', '>'])
        };
        let end = |at: usize| {
            let parameter = self
                .signature
                .parameters
                .iter()
                .find(|each| each.name == source.at(at))
                .map(|each| each.name.clone());
            let constant = self.model.constant_at(at).filter(|text| !text.starts_with('\''));
            parameter.or(constant
                .map(|text| if matches!(source.at(at - 1), ">=") { format!("{text} - 1") } else { text }))
        };
        self.tokens().filter(is_compared).filter_map(end).unique().collect()
    }

    /// The one above the function, on one line.
    pub fn comment(&self) -> String {
        let source = self.model.source;
        let written =
            source.function(&self.signature.name).map_or("", |function| source.comment_above(function));
        written.split_whitespace().map(|word| word.trim_matches(['/', '*', '`'])).join(" ")
    }

    pub fn says(&self, pattern: &str) -> bool {
        Regex::new(&format!("(?i){pattern}")).is_ok_and(|pattern| pattern.is_match(&self.comment()))
    }

    /// The least that the comment allows any number, as in "two positive integers".
    pub fn stated_of_all(&self) -> Option<i64> {
        let holds = |adjective: &str| {
            self.says(&format!(r"(^| ){adjective} (whole )?(number|integer|int)s?\b|\b(it|they|both|all|which|each|the)( \w+)? (is|are) {adjective}"))
                && !self.says(&format!(r"\b(if|when|whether|many|unless)\b[^.;,]*{adjective}"))
        };
        [("positive", 1), ("(non-?negative|not negative|never negative)", 0)]
            .into_iter()
            .find(|(word, _)| holds(word))
            .map(|(_, least)| least)
    }

    /// The least and the most that the comment allows a number, as in "n is positive" or "1 <= n <= 9".
    pub fn stated(&self, name: &str) -> [Option<i64>; 2] {
        let comment = self.comment().to_lowercase().replace(['`', '≤'], "");
        let others = self.signature.parameters.iter().map(|each| each.name.to_lowercase()).join("|");
        let subject = format!(r"\b{}\b(?:(?:,| and|, and) (?:{others})\b)*", name.to_lowercase());
        let verb = r"[ ,(:]*(?:(?:which |that )?(?:is|are|must be|will be|lies|goes|runs) )?(?:always |both |all |each )?(?:an? )?(?:(?:whole )?numbers? |integers? )?";
        let number = |pattern: &str| {
            let pattern = pattern
                .replace("IT", &format!("{subject}{verb}"))
                .replace("NAME", &subject)
                .replace('N', r"(-?\d+)");
            Regex::new(&pattern)
                .ok()?
                .captures(&comment)?
                .get(1)
                .map_or(Some(0), |digits| digits.as_str().parse().ok())
        };
        let kind =
            |adjective: &str| number(&format!(r"IT{adjective}|(?:^|[ (]){adjective} (?:\w+ ){{0,2}}NAME"));
        let least = [
            number(r"IT(?:at least |>= ?|from |between |in )N"),
            number(r"N ?<= ?NAME"),
            number(r"ITN(?: ?\.\. ?| to |-| or more)"),
            number(r"IT(?:> ?|greater than |more than |above )N").map(|below: i64| below + 1),
            kind("(?:non-?negative|not negative|never negative)"),
            kind("positive").map(|_| 1),
        ];
        let most = [
            number(r"IT(?:at most |<= ?|up to )N"),
            number(r"IT(?:from |between |in )?-?\d+(?: ?\.\. ?| to | and |-)N"),
            number(r"IT(?:< ?|less than |below )N").map(|above| above - 1),
        ];
        [least.into_iter().flatten().next(), most.into_iter().flatten().next()]
    }
}

impl<'a> Usage<'a> {
    fn source(&self) -> &'a Source {
        self.model.source
    }

    /// The token after a mention and its indices.
    pub fn end(&self, at: usize) -> usize {
        let mut end = at + 1;
        while let ("[", Some(close)) = (self.source().at(end), self.source().partner(end)) {
            end = close + 1;
        }
        end
    }

    pub fn is_followed_by(&self, words: &[&str]) -> bool {
        self.mentions.iter().any(|at| words.contains(&self.source().at(self.end(*at))))
    }

    pub fn follows(&self, words: &[&str]) -> bool {
        self.mentions.iter().any(|at| words.contains(&self.source().at(at - 1)))
    }

    pub fn is_passed_to(&self, functions: &[&str]) -> bool {
        self.mentions
            .iter()
            .any(|at| self.source().call_round(*at).is_some_and(|name| functions.contains(&name)))
    }

    /// The brackets of this kind that hold a token, from the innermost.
    pub fn brackets_round(&self, at: usize, kind: &'a str) -> impl Iterator<Item = usize> + use<'a> {
        let source = self.source();
        let earlier = (1..at).rev().take_while(|before| !matches!(source.at(*before), "{" | "}"));
        earlier.filter(move |open| {
            source.at(*open) == kind && source.partner(*open).is_some_and(|close| close > at)
        })
    }

    fn is_in_loop(&self, at: usize) -> bool {
        self.brackets_round(at, "(").any(|open| matches!(self.source().at(open - 1), "for" | "while"))
    }

    pub fn bounds_a_loop(&self) -> bool {
        self.mentions.iter().any(|at| self.is_in_loop(*at))
    }

    /// Its comparisons with constants, or those of its elements.
    pub fn tests(&self) -> Vec<Test<'a>> {
        let (source, names) = (self.source(), self.model.names());
        let is_comparison =
            |at: usize| ORDERINGS.contains(&source.at(at)) || matches!(source.at(at), "==" | "!=");
        let is_arithmetic = |at: usize| matches!(source.at(at), "+" | "-" | "*" | "/" | "%" | "&");
        let test = |&at: &usize| {
            let end = self.end(at);
            let (operator, start) = match () {
                () if is_comparison(end) && !is_arithmetic(at - 1) => (source.at(end), end + 1),
                () if is_comparison(at - 1) && !is_arithmetic(end) => {
                    let turned = ORDERINGS.iter().position(|own| *own == source.at(at - 1));
                    (
                        turned.map_or(source.at(at - 1), |nth| ORDERINGS[(nth + 2) % 4]),
                        at - 2 - usize::from(source.at(at - 3) == "-"),
                    )
                }
                () if source.at(at - 1) == "!" => {
                    return Some(Test {
                        operator: "==",
                        constant: 0.0,
                        text: "0".into(),
                        is_in_loop: self.is_in_loop(at),
                    });
                }
                () => return None,
            };
            let (tokens, value) =
                constant_at(source, start, &names).filter(|(tokens, _)| !is_arithmetic(tokens.end))?;
            Some(Test {
                operator,
                constant: value.number()?,
                text: source.spell(tokens),
                is_in_loop: self.is_in_loop(at),
            })
        };
        // Once it has been changed, a test says nothing of what was given.
        let is_changed = |at: &usize| {
            source.at(at + 1) != "["
                && (matches!(source.at(at + 1), "++" | "--" | "+=" | "-=" | "*=")
                    || matches!(source.at(at - 1), "++" | "--"))
        };
        self.mentions.iter().take_while(|at| !is_changed(at)).filter_map(test).collect()
    }

    /// Whether it is used as an array, and not as a pointer to one value.
    pub fn is_indexed(&self) -> bool {
        let source = self.source();
        let moves = |at: usize| {
            source.at(at - 1) != "*" && matches!(source.at(at + 1), "+" | "+=") || source.at(at + 1) == "++"
        };
        self.mentions.iter().any(|at| source.at(at + 1) == "[" || moves(*at))
            || self.is_passed_to(&["qsort", "bsearch", "memcpy", "memmove", "memcmp"])
    }

    /// The first word in each of its first indices.
    pub fn indices(&self) -> impl Iterator<Item = &'a str> {
        let source = self.source();
        let indexed = self.mentions.iter().filter(move |at| source.at(*at + 1) == "[");
        indexed.map(move |at| source.at(at + 2 + usize::from(matches!(source.at(at + 2), "++" | "--"))))
    }

    /// Whether the first thing that is done with it is to store something there.
    pub fn starts_with_a_store(&self) -> bool {
        let (source, Some(&first)) = (self.source(), self.mentions.first()) else { return false };
        let mut end = self.end(first);
        while matches!(source.at(end), "->" | "." | "++") {
            end = if source.at(end) == "++" { end + 1 } else { self.end(end + 1) };
        }
        let is_filled = source.at(first - 1) == "(" && FILLERS.contains(&source.at(first - 2));
        let is_through = end > first + 1 || source.at(first - 1) == "*";
        let rest = source.next_outside_brackets(first..source.tokens().len(), &[";", ")"]).unwrap_or(first);
        let reads_too =
            self.mentions[1..].iter().any(|at| (first..rest).contains(at) && source.at(self.end(*at)) != "=");
        is_filled && !source.spell(first + 1..rest).contains(&format!("{} +", source.at(first)))
            || is_through && source.at(end) == "=" && !reads_too
    }
}
