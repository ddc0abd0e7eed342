//! What can be known of a loop from its text: that it only passes the time, that it must end, or that
//! nothing can end it. Where there is any doubt nothing is known, and running it decides.

use std::{
    collections::HashSet,
    ops::{Range, RangeInclusive},
};

use serde::{Deserialize, Serialize};

use super::{Edits, Kind, Source, is_statement_word, is_type_word, variables::Home};

const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
/// They change none of the caller's variables, and answer the same question alike.
const HARMLESS: &[&str] = &[
    "printf", "putchar", "puts", "strlen", "strcmp", "abs", "fabs", "pow", "sqrt", "tolower", "toupper",
    "isalpha", "isdigit", "isspace", "isupper", "islower",
];
/// They return, and can reach no variable whose address has not been taken.
const RETURNING: &[&str] = &[
    "malloc", "calloc", "realloc", "free", "strcpy", "strncpy", "strcat", "strdup", "memcpy", "memset",
    "fprintf", "sizeof",
];
/// In a row, with no braces round them.
const MAX_IFS: usize = 50;
/// A shorter delay is not worth skipping.
const ROUNDS_OF_A_DELAY: u32 = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct LoopFacts {
    pub lines: RangeInclusive<usize>,
    /// Its counter moves steadily towards a bound that stands still.
    pub is_counted: bool,
    /// It has no loop inside it, and calls none of the file's functions.
    pub is_flat: bool,
    /// Its condition cannot change, and it has no other way out.
    pub is_stuck: bool,
    /// How many variables it adds one to each time round and never looks at. If nothing else changes, it cannot end.
    pub tallies: usize,
}

/// `i < bound` with `i++`, or the same downwards.
struct Count<'a> {
    counter: &'a str,
    /// Empty for 0, as in `while (i--)`.
    bound: Range<usize>,
    is_upward: bool,
}

/// All positions are indices of tokens.
struct Loop {
    whole: Range<usize>,
    condition: Range<usize>,
    /// All that runs each time round.
    round: Range<usize>,
}

/// Takes `for (i = 0; i < 100000000; i++);` straight to its last rounds. Waiting is not the work that is marked.
pub(super) fn skip_delays(source: &Source, edits: &mut Edits) {
    for each in source.loops() {
        let Some(Count { counter, bound, is_upward }) = source.count(&each) else { continue };
        let is_plain = |at: usize| {
            matches!(source.at(at), "+" | "-" | "*" | "/" | ")")
                || source.at(at) == "(" && source.tokens()[at - 1].kind != Kind::Word
                || matches!(source.tokens()[at].kind, Kind::Word | Kind::Number) && source.is_plain_word(at)
        };
        // A variable that is declared and added to, and nothing more, keeps a compiler from dropping the loop.
        let is_idle = |word: &str| {
            let function =
                source.functions().iter().find(|function| function.tokens.contains(&each.whole.start));
            let uses = |tokens: Range<usize>| tokens.filter(|at| source.at(*at) == word).collect::<Vec<_>>();
            matches!(uses(function.map_or(0..0, |own| own.tokens.clone()))[..], [first, _] if is_type_word(source.at(first - 1)))
        };
        let does_nothing = |at: usize| {
            let word = source.at(at);
            each.condition.contains(&at)
                || [counter, "++", "--", ";", "(", ")", "{", "}", "do", "while"].contains(&word)
                || source.tokens()[at].kind == Kind::Word && is_idle(word)
        };
        if bound.clone().all(is_plain) && each.round.clone().all(does_nothing) {
            let bound = if bound.is_empty() { "0".into() } else { format!("({})", source.spell(bound)) };
            let (low, high, sign) = if is_upward { (counter, &*bound, '+') } else { (&*bound, counter, '-') };
            let gap = format!("({high} - {low})");
            let skip = format!(
                "(void)({low} < {high} && {gap} > {ROUNDS_OF_A_DELAY} && ({counter} {sign}= (long long){gap} - 2)), "
            );
            edits.insert(source.tokens()[each.condition.start].span.start, skip);
        }
    }
}

impl Source {
    pub fn loop_facts(&self) -> Vec<LoopFacts> {
        let is_loop = |at: usize| matches!(self.at(at), "for" | "while" | "do" | "goto");
        let facts = |each: Loop| {
            let lines = self.tokens()[each.whole.start].line..=self.tokens()[each.whole.end - 1].line;
            // Only lines tell where a call is, so no other loop may share one.
            let (before, after) = ((0..each.whole.start).rev(), each.whole.end..self.tokens().len());
            let is_near = |at: &usize| lines.contains(&self.tokens()[*at].line);
            let has_own_lines = !before.take_while(is_near).chain(after.take_while(is_near)).any(is_loop);
            let mut inside =
                (each.whole.start + 1..each.whole.end).filter(|at| at + 2 != each.condition.start);
            let is_flat = !inside.any(|at| is_loop(at) || self.function(self.at(at)).is_some());
            LoopFacts {
                is_counted: self.count(&each).is_some(),
                is_stuck: has_own_lines && (self.is_stuck(&each) || self.tests_only_idle_locals(&each)),
                tallies: if has_own_lines && is_flat { self.tallies(&each) } else { 0 },
                is_flat,
                lines,
            }
        };
        self.loops().map(facts).collect()
    }

    /// Each `++` and `--` that stands alone and runs every time round, with its variable.
    fn sure_steps(&self, each: &Loop) -> Vec<(&str, bool)> {
        let header_end = self.partner(each.whole.start + 1).filter(|_| self.at(each.whole.start) != "do");
        let body = header_end.unwrap_or(each.whole.start) + 1;
        let may_skip = each.round.clone().any(|at| self.at(at) == "continue");
        let (mut steps, mut at) = (Vec::new(), each.round.start);
        while at < each.round.end {
            let starts = at == body
                || matches!(self.at(at - 1), ";" | "{" | "}")
                || at < body && self.at(at - 1) == ",";
            let ends = self.at(at + 2) == ";" || at < body && matches!(self.at(at + 2), "," | ")");
            if starts && ends && (at < body || !may_skip) {
                steps.extend(match [self.at(at), self.at(at + 1)] {
                    [sign @ ("++" | "--"), name] | [name, sign @ ("++" | "--")] => Some((name, sign == "++")),
                    _ => None,
                });
            }
            at = self.partner(at).filter(|close| *close > at && at != body).unwrap_or(at) + 1;
        }
        steps
    }

    fn tallies(&self, each: &Loop) -> usize {
        let is_unseen = |name: &&str| {
            each.round.clone().filter(|at| self.at(*at) == *name).count() == 1
                && !(1..self.tokens().len()).any(|at| self.at(at) == *name && self.at(at - 1) == "&")
        };
        let hides_nothing = each.round.clone().all(|at| self.is_plain_word(at));
        self.sure_steps(each)
            .into_iter()
            .map(|(name, _)| name)
            .filter(is_unseen)
            .filter(|_| hides_nothing)
            .count()
    }

    fn count(&self, each: &Loop) -> Option<Count<'_>> {
        let (Range { start, end }, words) =
            (each.condition.clone(), each.condition.clone().map(|at| self.at(at)));
        let steps = |counter, is_upward| self.sure_steps(each).contains(&(counter, is_upward));
        let (counter, bound, is_upward) = match words.collect::<Vec<_>>()[..] {
            [counter, "--"] | ["--", counter] => (counter, end..end, false),
            [counter, "--", ">", _, ..] | ["--", counter, ">", _, ..] => (counter, start + 3..end, false),
            [counter, "++", "<", _, ..] | ["++", counter, "<", _, ..] => (counter, start + 3..end, true),
            [counter, "<" | "<=", _, ..] if steps(counter, true) => (counter, start + 2..end, true),
            [counter, ">" | ">=", _, ..] if steps(counter, false) => (counter, start + 2..end, false),
            _ => return None,
        };
        let changes = each
            .round
            .clone()
            .filter(|at| ASSIGNMENTS.contains(&self.at(*at)) || matches!(self.at(*at), "++" | "--"));
        let written: Vec<_> = changes.filter_map(|at| self.plain_target(at)).collect();
        let stands = |at| !written.contains(&self.at(at)) && !matches!(self.at(at), "||" | "?" | ",");
        (written.iter().filter(|name| **name == counter).count() == 1 && bound.clone().all(stands))
            .then_some(Count { counter, bound, is_upward })
    }

    fn is_stuck(&self, each: &Loop) -> bool {
        let mut written = HashSet::new();
        for at in each.round.clone() {
            let word = self.at(at);
            // The first round of a `do` runs whatever its condition, and may hold a slow loop.
            let is_inner = self.at(each.whole.start) == "do"
                && at > each.whole.start
                && at + 2 < each.condition.start
                && matches!(word, "for" | "while");
            if is_inner
                || matches!(word, "break" | "return" | "goto")
                || !self.is_plain_word(at)
                || self.is_called(at) && (!HARMLESS.contains(&word) || self.defines(word))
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

    /// As in `while (node != NULL) add(node->value);`. No call can change a local variable whose address it cannot have.
    fn tests_only_idle_locals(&self, each: &Loop) -> bool {
        let Some(function) = self.functions().iter().find(|own| own.tokens.contains(&each.whole.start))
        else {
            return false;
        };
        let has = |mut tokens: Range<usize>, words: &[&str]| tokens.any(|at| words.contains(&self.at(at)));
        let is_change = |at: usize| ASSIGNMENTS.contains(&self.at(at)) || matches!(self.at(at), "++" | "--");
        let is_bracketed =
            |at: usize| self.at(at - 1) == "(" && self.at(at + 1) == ")" && !self.is_word(at - 2);
        let is_idle = |name: &str| {
            function.tokens.clone().filter(|at| self.at(*at) == name).all(|at| {
                let is_changed = each.round.contains(&at) && (is_change(at - 1) || is_change(at + 1));
                !(is_changed || self.at(at - 1) == "&" || is_bracketed(at))
            })
        };
        let names = each
            .condition
            .clone()
            .filter(|at| self.is_word(*at) && self.at(*at) != "NULL")
            .map(|at| self.at(at))
            .collect::<Vec<_>>();
        let is_plain = self.at(each.whole.start) != "do"
            && !names.is_empty()
            && !has(each.condition.clone(), &["*", "[", "->", ".", "("])
            && !has(each.round.clone(), &["break", "return", "goto"])
            && !has(function.tokens.clone(), &["extern", "volatile"])
            && !has(function.body..function.tokens.end, &["static"])
            && names.iter().all(|name| is_idle(name))
            && function.tokens.clone().all(|at| self.is_plain_word(at));
        let are_local = || {
            let all = self.variables().all;
            names.iter().all(|name| {
                let called = || all.iter().filter(|variable| self.at(variable.name) == *name);
                called().any(|variable| variable.scope.contains(&each.condition.start))
                    && called().all(|variable| variable.home != Home::Global)
            })
        };
        is_plain && self.only_calls_what_returns(each.round.clone()) && are_local()
    }

    /// Whether nothing that these tokens reach may leave by `exit` or `longjmp`.
    fn only_calls_what_returns(&self, tokens: Range<usize>) -> bool {
        let reached =
            tokens.clone().flat_map(|at| self.reach(self.at(at))).filter_map(|name| self.function(name));
        let mut all = tokens.chain(reached.flat_map(|function| function.body..function.tokens.end));
        all.all(|at| {
            let word = self.at(at);
            self.is_plain_word(at)
                && (!self.is_called(at)
                    || self.function(word).is_some()
                    || HARMLESS.contains(&word)
                    || RETURNING.contains(&word))
        })
    }

    /// Whether this token ends the name of a function that is called, or an expression that gives one.
    fn is_called(&self, at: usize) -> bool {
        let word = self.at(at);
        self.at(at + 1) == "("
            && !is_statement_word(word)
            && (self.is_word(at) || matches!(word, "]" | ")") && !self.ends_condition(at))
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
        let end = self.statement_end(close + 1, MAX_IFS)?;
        let first = self.next_outside_brackets(start + 2..close, &[";"]);
        let condition = match (word, first) {
            ("for", Some(first)) => first + 1..self.next_outside_brackets(first + 1..close, &[";"])?,
            ("while", None) if !self.may_end_a_do(start, close) => start + 2..close,
            _ => return None,
        };
        Some(Loop { whole: start..end, round: condition.start..end, condition })
    }

    fn may_end_a_do(&self, start: usize, close: usize) -> bool {
        let block = self.partner(start - 1).filter(|_| self.at(start - 1) == "}");
        let is_bare = |at: usize| self.at(at) == "do" && self.at(at + 1) != "{";
        self.at(close + 1) == ";"
            && block.map_or_else(|| (0..start).any(is_bare), |open| self.at(open - 1) == "do")
    }

    /// For a block or a simple statement, with any `for`, `while` or `if` before it.
    fn statement_end(&self, mut start: usize, depth: usize) -> Option<usize> {
        while matches!(self.at(start), "for" | "while") {
            start = self.partner(start + 1).filter(|close| *close > start)? + 1;
        }
        let last = match self.at(start) {
            "{" => self.partner(start),
            "if" => {
                let end = self.statement_end(
                    self.partner(start + 1).filter(|close| *close > start)? + 1,
                    depth.checked_sub(1)?,
                )?;
                return if self.at(end) == "else" {
                    self.statement_end(end + 1, depth - 1)
                } else {
                    Some(end)
                };
            }
            word if is_statement_word(word) => None,
            _ => self.next_outside_brackets(start..self.tokens().len(), &[";"]),
        };
        last.map(|last| last + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(code: &str) -> Vec<LoopFacts> {
        let text = format!("#define MOST (3 + 1)\n#define NEXT i++\nint f(int *p) {{\n{code}\n}}");
        Source::new(text).loop_facts()
    }

    fn is_stuck(code: &str) -> bool {
        facts(code).iter().any(|each| each.is_stuck)
    }

    #[test]
    fn a_loop_is_counted_only_if_its_counter_must_reach_its_bound() {
        for (code, is_counted) in [
            ("for (i = 0; i < n; i++) if (k) continue; else k++;", true),
            ("while (i > 0) { sum += i; --i; }", true),
            ("do { i++; } while (i <= n * 2);", true),
            ("while (i--);", true),
            ("for (i = 0; i < n; i--) { }", false),
            ("for (i = 0; i < n; i++) { n++; }", false),
            ("for (i = 0; i < n; i++) { i = 0; }", false),
            ("for (i = 0; i < n || k; i++) { }", false),
            ("while (i < n) { if (k) i++; }", false),
            ("while (i < n) { if (k) { i++; } }", false),
            ("while (i < n) { if (k) continue; i++; }", false),
        ] {
            assert_eq!(facts(code)[0].is_counted, is_counted, "{code}");
        }
    }

    #[test]
    fn a_tally_is_stepped_every_round_and_never_looked_at() {
        for (code, tallies) in [
            ("while (n >= 0) { n /= 10; k++; }", 1),
            ("for (i = 0; n; i++) { --k; n /= 2; }", 2),
            ("while (n) { if (j) k++; n /= 2; }", 0),
            ("while (n) { k++; if (k > 9) n = 0; }", 0),
            ("p = &k; while (*p) { k++; }", 0),
            ("while (n) { k++; f(p); }", 0),
        ] {
            assert_eq!(facts(code)[0].tallies, tallies, "{code}");
        }
    }

    #[test]
    fn a_loop_on_a_local_that_nothing_can_change_is_stuck_whatever_it_calls() {
        let is_stuck = |code: &str| {
            let helpers = "int g; void add(int k) { free(malloc(k)); } void quit(void) { exit(0); } void on(void) { quit(); }";
            Source::new(format!("{helpers}\nvoid f(Node *p, int n) {{\n{code}\n}}")).loop_facts()[0].is_stuck
        };
        for code in
            ["while (p != NULL) add(p->k);", "while (p) { p->k = 0; }", "for (int i = 0; i < n;) add(i);"]
        {
            assert!(is_stuck(code), "{code}");
        }
        for code in [
            "while (p) { add(1); p = p->next; }",
            "while (n) { add(1); (n)--; }",
            "while (p->k) add(1);",
            "while (g) add(1);",
            "while (errno) add(1);",
            "while (n) on();",
            "while (n) elsewhere();",
            "while (n) p->act();",
            "int *q = &n;\nwhile (n) { add(1); --*q; }",
            "static int k = 1;\nwhile (k) f(p, 0);",
            "while (n) { add(1); if (g) return; }",
        ] {
            assert!(!is_stuck(code), "{code}");
        }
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
