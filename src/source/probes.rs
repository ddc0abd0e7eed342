//! Puts a probe on each use of a variable, each call and each `return`, so that a run leaves a trace.
//!
//! Only the build that explains a failure has them. If they keep a file from compiling, it goes unexplained.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use super::{Edits, Function, Home, Kind, Source, Variables};

/// `compile/runtime/trace.h` has the functions, and `domain/trace.rs` the meaning of the numbers.
/// A program has hundreds of probes, so each argument and each stack slot shows in the time to compile it.
pub(super) const PRELUDE: &str = "\
void *__roadtest_saw(unsigned long, const volatile void *, unsigned long);
#define __roadtest_sort(e) _Generic(e, char: 1, signed char: 2, short: 2, int: 2, long: 2, long long: 2, float: 4, double: 4, \\
    default: __builtin_classify_type(e) < 5 ? 3 : __builtin_classify_type(e) != 5 ? 0 : \\
    __builtin_types_compatible_p(__typeof__(e), __typeof__((0, e))) ? 5 : 6)
#define __roadtest_at(n, place, length, sort) __roadtest_saw(n##UL << 8 | sort, place, length)
#define __roadtest_use(n, reads, ...) (*({ register __auto_type __roadtest_##n = &(__VA_ARGS__); (__typeof__(__roadtest_##n)) \\
    __roadtest_at(n, __roadtest_##n, sizeof *__roadtest_##n, reads | __roadtest_sort(*__roadtest_##n)); }))
";
const READS: u32 = 16;
const FILLS: u32 = 32;
const MOST_ON_A_LINE: u32 = 256;
/// These want their arguments as they are written.
const OPAQUE: &[&str] =
    &["sizeof", "typeof", "__typeof__", "offsetof", "_countof", "va_start", "va_arg", "va_end", "va_copy"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reads,
    Writes,
    /// As `+=` and `++` do.
    Updates,
    /// Takes the address.
    Locates,
    /// With no initialiser.
    Declares,
    Calls,
    Returns,
}

pub struct Probe {
    pub line: usize,
    /// Such as `tally[slot]`. For a call it is the function's name.
    pub text: String,
    pub role: Role,
    /// That of the longest expression which it starts: in `grid[r][c] = 0`, `grid[r]` is read to be written.
    pub purpose: Role,
    /// The probe on `tally` in `tally[slot]`, `tally->next` or `*tally`.
    pub base: Option<u32>,
    /// The `slot` of `tally[slot]`.
    pub index: Option<String>,
    /// The name of the function that holds it.
    pub function: String,
    /// The same for all the probes between two semicolons or braces.
    pub statement: usize,
    pub is_in_loop_test: bool,
    tokens: Range<usize>,
}

/// By number. A number depends on the probe's own line alone.
pub type Probes = BTreeMap<u32, Probe>;

struct Placer<'a> {
    source: &'a Source,
    variables: Variables<'a>,
    /// Bit-fields have no address, and arrays with no length no size.
    awkward: HashSet<&'a str>,
    is_shut: Vec<bool>,
    is_loop_test: Vec<bool>,
    function: &'a str,
    statement: usize,
    counts: HashMap<usize, u32>,
    probes: Probes,
}

impl Source {
    pub fn probes(&self) -> Probes {
        let is_awkward = |at: &usize| {
            let [next, second, third] = [1, 2, 3].map(|ahead| self.at(at + ahead));
            next == ":" && matches!(third, ";" | ",") || [next, second, third] == ["[", "]", ";"]
        };
        let outside = self.declarations().iter().flat_map(Range::clone);
        let mut placer = Placer {
            source: self,
            variables: self.variables(),
            awkward: outside.filter(is_awkward).map(|at| self.at(at)).collect(),
            is_shut: vec![false; self.tokens().len()],
            is_loop_test: vec![false; self.tokens().len()],
            function: "",
            statement: 0,
            counts: HashMap::new(),
            probes: Probes::new(),
        };
        placer.shut_declarations();
        self.functions()
            .iter()
            .filter(|function| function.balanced)
            .for_each(|function| placer.walk(function));
        placer.probes
    }
}

pub(super) fn apply(source: &Source, functions: &HashSet<&str>, edits: &mut Edits) {
    for (number, probe) in
        source.probes().into_iter().filter(|(_, probe)| functions.contains(&*probe.function))
    {
        let (span, name) = (source.span(&probe.tokens), &probe.text);
        let passes = format!("__roadtest_at({number}, 0, 0, 0)");
        match probe.role {
            Role::Reads | Role::Updates => {
                edits.wrap(span, format!("__roadtest_use({number}, {READS}, "), ")")
            }
            Role::Writes | Role::Locates => edits.wrap(span, format!("__roadtest_use({number}, 0, "), ")"),
            Role::Calls => edits.wrap(span, format!("({passes}, "), ")"),
            Role::Returns => edits.insert(span.start, format!("if ({passes}, 0) {{}} else ")),
            Role::Declares => edits.insert(
                span.end,
                format!(", *__roadtest_{number} = __roadtest_at({number}, &{name}, sizeof {name}, {FILLS})"),
            ),
        }
    }
}

impl<'a> Placer<'a> {
    /// Only the initialiser of an ordinary local variable is code that runs.
    fn shut_declarations(&mut self) {
        self.variables.statements.iter().for_each(|tokens| self.is_shut[tokens.clone()].fill(true));
        for variable in &self.variables.all {
            if variable.home == Home::Local && !variable.has(self.source, &["static"]) {
                self.is_shut[variable.initialiser.clone()].fill(false);
            }
        }
    }

    fn walk(&mut self, function: &'a Function) {
        let (source, end) = (self.source, function.tokens.end);
        self.function = source.name(function);
        for at in function.body..end {
            let (word, close) = (source.at(at), source.partner(at + 1).filter(|_| source.at(at + 1) == "("));
            if matches!(word, ";" | "{" | "}") {
                self.statement = at;
            }
            match (word, close) {
                _ if self.is_shut[at] => self.declaration(at),
                ("case", _) => {
                    self.is_shut[at..source.next_outside_brackets(at..end, &[":"]).unwrap_or(at)].fill(true)
                }
                ("while", Some(close)) => self.is_loop_test[at..close].fill(true),
                ("for", Some(close)) => {
                    let test = source.split(at + 2..close, ";").into_iter().nth(1);
                    self.is_loop_test[test.unwrap_or(0..0)].fill(true);
                }
                ("return", _) => drop(self.add(at..at + 1, [Role::Returns; 2], None)),
                (_, Some(close)) if OPAQUE.contains(&word) || source.macro_named(word).next().is_some() => {
                    self.is_shut[at..close].fill(true);
                }
                ("sizeof", None) => {
                    let name = (at + 1..end).find(|next| source.at(*next) != "*").unwrap_or(at);
                    let last = self.steps(name + 1).last().copied().unwrap_or(name + 1);
                    self.is_shut[at..last.min(end)].fill(true);
                }
                (_, Some(close)) if source.function(word).is_some() && self.variables.at(at).is_none() => {
                    self.add(at..close + 1, [Role::Calls; 2], None);
                }
                ("(", _) => self.bracketed(at),
                _ if self.is_variable(at) => self.path(at..at + 1, true),
                _ => {}
            }
        }
    }

    fn is_variable(&self, at: usize) -> bool {
        let (source, name) = (self.source, self.source.at(at));
        self.variables.at(at).is_some_and(|variable| {
            let is_constant = variable.home == Home::Global
                && variable.has(source, &["const"])
                && variable.depth(source) == 0;
            !is_constant
                && !variable.has(source, &["register"])
                && !source.defines(name)
                && !self.awkward.contains(name)
        })
    }

    fn declaration(&mut self, at: usize) {
        let variable = self.variables.at(at).filter(|each| {
            (each.name, each.home) == (at, Home::Local)
                && each.initialiser.is_empty()
                && !each.has(self.source, &["static", "extern", "register"])
                && matches!(self.source.at(each.declarator.end), "," | ";")
        });
        if let Some(end) = variable.map(|each| each.declarator.end) {
            self.add(at..end, [Role::Declares; 2], None);
        }
    }

    /// Such as `(*head)->next` and `*(values + i)`.
    fn bracketed(&mut self, open: usize) {
        let source = self.source;
        let Some(close) = source.partner(open) else { return };
        let is_plain = !source.ends_a_value(open - 1) && !source.ends_a_head(close);
        let first = open + 1 + usize::from(source.at(open + 1) == "*");
        if is_plain && self.is_variable(first) && source.at(close + 1) != "(" {
            self.path(open..close + 1, false);
        }
    }

    /// Where each `[index]`, `.member` or `->member` from here on ends.
    fn steps(&self, start: usize) -> Vec<usize> {
        let source = self.source;
        let next = |at: &usize| match source.at(*at) {
            "[" => Some(source.partner(*at)? + 1),
            "." | "->" => source.is_word(at + 1).then_some(at + 2),
            _ => None,
        };
        std::iter::successors(next(&start), next).collect()
    }

    /// `root` and each longer expression that starts with it.
    fn path(&mut self, root: Range<usize>, is_variable: bool) {
        let source = self.source;
        let ends: Vec<_> = [root.end].into_iter().chain(self.steps(root.end)).collect();
        let last = ends[ends.len() - 1];
        let mut parts: Vec<_> = ends.iter().map(|end| root.start..*end).collect();
        let is_starred = source.at(root.start - 1) == "*" && !source.ends_a_value(root.start - 2);
        if is_starred && source.at(last) != "(" {
            parts.push(root.start - 1..last + usize::from(matches!(source.at(last), "++" | "--")));
        }
        let (purpose, mut base) = (self.role(parts[parts.len() - 1].clone()), None);
        for tokens in parts.into_iter().skip(usize::from(!is_variable)) {
            if self.awkward.contains(source.at(tokens.end - 1)) {
                break;
            }
            base = self.add(tokens.clone(), [self.role(tokens), purpose], base);
        }
    }

    fn role(&self, mut tokens: Range<usize>) -> Role {
        let source = self.source;
        while source.at(tokens.start - 1) == "("
            && source.at(tokens.end) == ")"
            && !source.ends_a_value(tokens.start - 2)
            && !source.ends_a_head(tokens.end)
        {
            tokens = tokens.start - 1..tokens.end + 1;
        }
        let is_prefix = !source.ends_a_value(tokens.start - 2);
        match (source.at(tokens.start - 1), source.at(tokens.end)) {
            (_, "++" | "--") => Role::Updates,
            (_, "[" | "." | "->") => Role::Reads,
            ("*", _) if is_prefix => Role::Reads,
            ("&", _) if is_prefix => Role::Locates,
            (_, "=") => Role::Writes,
            ("++" | "--", _) => Role::Updates,
            (_, after) if after.ends_with('=') && !matches!(after, "==" | "!=" | "<=" | ">=") => {
                Role::Updates
            }
            _ => Role::Reads,
        }
    }

    fn add(&mut self, tokens: Range<usize>, [role, purpose]: [Role; 2], base: Option<u32>) -> Option<u32> {
        let (source, last) = (self.source, tokens.end - 1);
        let line = source.tokens()[tokens.start].line;
        let count = self.counts.entry(line).or_default();
        *count += 1;
        let number = u32::try_from(line).ok()?.checked_mul(MOST_ON_A_LINE)?.checked_add(*count)?;
        let is_element = source.at(last) == "]" && source.tokens()[tokens.start].kind == Kind::Word;
        let probe = (*count < MOST_ON_A_LINE).then(|| Probe {
            line,
            text: match role {
                Role::Declares | Role::Calls => source.at(tokens.start).into(),
                _ => source.spell(tokens.clone()),
            },
            role,
            purpose,
            base,
            index: source
                .partner(last)
                .filter(|_| is_element && base.is_some())
                .map(|open| source.spell(open + 1..last)),
            function: self.function.into(),
            statement: self.statement,
            is_in_loop_test: self.is_loop_test[tokens.start],
            tokens,
        })?;
        self.probes.insert(number, probe);
        Some(number)
    }
}
