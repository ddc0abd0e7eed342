//! Two kinds of loop that can be known from their text: one that only passes the time, and one that
//! nothing can end. Where there is any doubt a loop is neither, and running it decides.

use std::{
    collections::HashSet,
    ops::{Range, RangeInclusive},
};

use super::{Edits, Kind, Source, is_statement_word, is_type_word};

const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
/// They change none of the caller's variables, and answer the same question alike.
const HARMLESS: &[&str] = &[
    "printf", "putchar", "puts", "strlen", "strcmp", "abs", "fabs", "pow", "sqrt", "tolower", "toupper",
    "isalpha", "isdigit", "isspace", "isupper", "islower",
];
/// A shorter delay is not worth skipping.
const ROUNDS_OF_A_DELAY: u32 = 1000;

/// All positions are indices of tokens.
struct Loop {
    whole: Range<usize>,
    condition: Range<usize>,
    /// All that runs each time round.
    round: Range<usize>,
}

/// Takes `for (i = 0; i < 100000000; i++);` straight to its last rounds. Waiting is not the work that is marked.
pub(super) fn skip_delays(source: &Source, edits: &mut Edits) {
    for each in source.loops().filter(|each| source.at(each.whole.start) == "for") {
        let words = |tokens: Range<usize>| tokens.map(|at| source.at(at)).collect::<Vec<_>>();
        let (condition, rest) =
            (words(each.condition.clone()), words(each.condition.end + 1..each.whole.end));
        let ([counter, "<" | "<=", bound @ ..], [first, second, ")", body @ ..]) =
            (&condition[..], &rest[..])
        else {
            continue;
        };
        let counts = [[*counter, "++"], ["++", counter]].contains(&[first, second]);
        let bound_tokens = each.condition.start + 2..each.condition.end;
        let is_plain = |at: usize| {
            matches!(source.at(at), "+" | "-" | "*" | "/" | ")")
                || source.at(at) == "(" && source.tokens()[at - 1].kind != Kind::Word
                || matches!(source.tokens()[at].kind, Kind::Word | Kind::Number) && source.is_plain_word(at)
        };
        if counts
            && matches!(body, [";"] | ["{", "}"] | ["{", ";", "}"])
            && !bound.contains(counter)
            && !bound.is_empty()
            && bound_tokens.clone().all(is_plain)
        {
            let bound = format!("({})", source.spell(bound_tokens));
            let skip = format!(
                "(void)({bound} - {counter} > {ROUNDS_OF_A_DELAY} && ({counter} += (long long)({bound} - {counter}) - 2)), "
            );
            edits.insert(source.tokens()[each.condition.end + 1].span.start, skip);
        }
    }
}

impl Source {
    /// The lines of each loop whose condition cannot change, and that has no other way out.
    pub fn stuck_loops(&self) -> Vec<RangeInclusive<usize>> {
        let loops: Vec<_> = self.loops().collect();
        let lines =
            |each: &Loop| self.tokens()[each.whole.start].line..=self.tokens()[each.whole.end - 1].line;
        // Only lines tell where a call is, so no other loop may share one.
        let has_own_lines = |each: &Loop| {
            let own = lines(each);
            let (before, after) = ((0..each.whole.start).rev(), each.whole.end..self.tokens().len());
            let is_near = |at: &usize| own.contains(&self.tokens()[*at].line);
            !before
                .take_while(is_near)
                .chain(after.take_while(is_near))
                .any(|at| matches!(self.at(at), "for" | "while" | "do" | "goto"))
        };
        loops.iter().filter(|each| self.is_stuck(each) && has_own_lines(each)).map(lines).collect()
    }

    fn is_stuck(&self, each: &Loop) -> bool {
        let mut written = HashSet::new();
        for at in each.round.clone() {
            let word = self.at(at);
            let is_call = self.at(at + 1) == "("
                && !is_statement_word(word)
                && (self.tokens()[at].kind == Kind::Word
                    || matches!(word, "]" | ")") && !self.ends_condition(at));
            // The first round of a `do` runs whatever its condition, and may hold a slow loop.
            let is_inner = self.at(each.whole.start) == "do"
                && at > each.whole.start
                && at + 2 < each.condition.start
                && matches!(word, "for" | "while");
            if is_inner
                || matches!(word, "break" | "return" | "goto")
                || !self.is_plain_word(at)
                || is_call && (!HARMLESS.contains(&word) || self.defines(word))
            {
                return false;
            } else if ASSIGNMENTS.contains(&word) || matches!(word, "++" | "--") {
                let Some(name) = self.plain_target(at) else { return false };
                written.insert(name);
            }
        }
        let looks_further = each.condition.clone().any(|at| matches!(self.at(at), "*" | "[" | "->" | "("));
        let is_pointed_at = |at: usize| self.at(at) == "&" && written.contains(self.at(at + 1));
        each.condition.clone().all(|at| !written.contains(self.at(at)))
            && !(looks_further && (0..self.tokens().len()).any(is_pointed_at))
    }

    fn ends_condition(&self, close: usize) -> bool {
        self.partner(close)
            .is_some_and(|open| is_statement_word(self.at(open - 1)) || is_type_word(self.at(open + 1)))
    }

    /// The variable that an assignment, `++` or `--` changes, unless it changes part of one or goes through a pointer.
    fn plain_target(&self, operator: usize) -> Option<&str> {
        let follows_operand = self.tokens()[operator - 1].kind == Kind::Word
            && !is_statement_word(self.at(operator - 1))
            || self.at(operator - 1) == "]"
            || self.at(operator - 1) == ")" && !self.ends_condition(operator - 1);
        let name = if follows_operand || ASSIGNMENTS.contains(&self.at(operator)) {
            operator - 1
        } else {
            operator + 1
        };
        let is_whole =
            !matches!(self.at(name - 1), "." | "->" | "*") && !matches!(self.at(name + 1), "." | "->" | "[");
        (self.tokens().get(name)?.kind == Kind::Word && is_whole).then(|| self.at(name))
    }

    /// Whether a token hides nothing: it is no macro, or one that stands for a number.
    fn is_plain_word(&self, at: usize) -> bool {
        let macros = self.macros_behind(vec![self.at(at)]);
        let mut body = macros.iter().flat_map(|(_, directive)| &directive.tokens[2..]);
        body.all(|token| match token.kind {
            Kind::Word => self.macro_named(self.of(token)).next().is_some(),
            Kind::Symbol => matches!(self.of(token), "+" | "-" | "*" | "/" | "(" | ")"),
            _ => true,
        })
    }

    fn loops(&self) -> impl Iterator<Item = Loop> {
        let balanced = self.functions().iter().filter(|function| function.balanced);
        balanced
            .flat_map(|function| function.body..function.tokens.end)
            .filter_map(|start| self.loop_at(start))
    }

    fn loop_at(&self, start: usize) -> Option<Loop> {
        let word = Some(self.at(start)).filter(|word| matches!(*word, "for" | "while" | "do"))?;
        let close = self.partner(start + 1).filter(|close| *close > start)?;
        if word == "do" {
            let end = self.partner(close + 2).filter(|end| self.at(close + 1) == "while" && *end > close)?;
            return Some(Loop { whole: start..end + 1, condition: close + 3..end, round: start..end });
        }
        let end = self.statement_end(close + 1)?;
        let first = self.next_outside_brackets(start + 2..close, &[";"]);
        let condition = match (word, first) {
            ("for", Some(first)) => first + 1..self.next_outside_brackets(first + 1..close, &[";"])?,
            // This may be the end of a `do`.
            ("while", None) if self.at(close + 1) != ";" => start + 2..close,
            _ => return None,
        };
        Some(Loop { whole: start..end, round: condition.start..end, condition })
    }

    /// For a block or a simple statement, with any `for` or `while` before it.
    fn statement_end(&self, mut start: usize) -> Option<usize> {
        while matches!(self.at(start), "for" | "while") {
            start = self.partner(start + 1).filter(|close| *close > start)? + 1;
        }
        let last = match self.at(start) {
            "{" => self.partner(start),
            word if is_statement_word(word) => None,
            _ => self.next_outside_brackets(start..self.tokens().len(), &[";"]),
        };
        last.map(|last| last + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_stuck(code: &str) -> bool {
        let text = format!("#define MOST (3 + 1)\n#define NEXT i++\nint f(int *p) {{\n{code}\n}}");
        !Source::new(text).stuck_loops().is_empty()
    }

    #[test]
    fn a_loop_is_stuck_only_if_nothing_can_end_it() {
        for code in [
            "while (n > 0) sum += n % 10;",
            "for (i = 0; i < MOST; j++) { if (a[i]) (void)printf(\"%d\", ++count); }",
            "for (;;) { n++; }",
            "do { n++; } while (text[i]);",
        ] {
            assert!(is_stuck(code), "{code}");
        }
        for code in [
            "while (n > 0) n /= 10;",
            "while (n-- > 0) { }",
            "while (n > 0) { if (k) --n; }",
            "while (i < n) NEXT;",
            "while (n) { if (++k > 9) break; }",
            "while (n) (*p)--;",
            "while (n) p[0] = 0;",
            "while (s.n) s.n--;",
            "while (n) step();",
            "while (n) (*act)();",
            "while (n) scanf(\"%d\", &n);",
            "p = &k; while (*p < n) k++;",
            "do { k++; } while (k < n);",
            "do { for (k = 0; k < n; k++) { } } while (0);",
            "while (0) { j++; } for (k = 0; k < n; k++) { }",
        ] {
            assert!(!is_stuck(code), "{code}");
        }
    }
}
