//! One text that holds a file and all its mutants, so that they are compiled once.
//!
//! Each site asks the runtime whether the running mutant is one of its own. `x++;` becomes
//! `{ if (site) { if (is 1) { x--; } else if (is 2) { ; } else ; } else x++; }`, with every line where it was.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Mutant,
    sites::{Role, Site, Sites},
};
use crate::source::{Edits, Function, Kind, Source};

/// In a marked text, the nth mutant is on the nth line from this one.
pub const FIRST_MARKED_LINE: usize = 1_000_000;
const MARK: [&str; 2] = ["/*roadtest#", "#roadtest*/"];
const DECLARATIONS: &str = "int __roadtest_site(unsigned, unsigned, unsigned), __roadtest_is(unsigned); ";

pub struct Schema<'a> {
    source: &'a Source,
    sites: Vec<Site>,
    labels: Vec<usize>,
    /// Each with its site, and in the order of those.
    pub mutants: Vec<(usize, Mutant)>,
}

impl<'a> Schema<'a> {
    /// Leaves out the mutants that plainly do not compile.
    pub fn new(source: &'a Source, functions: &[&Function], all: &[Mutant]) -> Self {
        let mut schema = Self { source, sites: Vec::new(), labels: Vec::new(), mutants: Vec::new() };
        for function in functions {
            let sites = Sites::of(source, function);
            let own = all.iter().filter(|mutant| function.tokens.contains(&mutant.tokens.start));
            for mutant in own.filter(|mutant| is_in_scope(source, function, &sites.locals, mutant)) {
                let holds = |site: &Site| {
                    site.tokens.start <= mutant.tokens.start && mutant.tokens.end <= site.tokens.end
                };
                let innermost = sites.all.iter().rposition(holds);
                schema.mutants.extend(innermost.map(|site| (schema.sites.len() + site, mutant.clone())));
            }
            schema.sites.extend(sites.all);
            schema.labels.extend(sites.labels);
        }
        schema.mutants.sort_by_key(|(site, _)| *site);
        schema
    }

    /// The line of each site that a scenario should reach. A block is reached with its parts.
    pub fn lines(&self) -> impl Iterator<Item = Option<usize>> {
        let line = |site: &Site| self.source.tokens()[site.tokens.start].line;
        self.sites.iter().map(move |site| (site.role != Role::Block).then(|| line(site)))
    }

    /// Its sites and its mutants are numbered on from these.
    pub fn text(&self, first_site: usize, first_mutant: usize) -> String {
        self.written(first_site, first_mutant, false)
    }

    /// A text in which an error's line says which mutant does not compile, once it has been through [`with_marks`].
    pub fn marked(&self) -> String {
        self.written(0, 0, true)
    }

    fn written(&self, first_site: usize, first_mutant: usize, is_marked: bool) -> String {
        let (source, mut edits) = (self.source, Edits::default());
        for (nth, site) in self.sites.iter().enumerate() {
            let [start, end] =
                [nth, nth + 1].map(|site| self.mutants.partition_point(|(own, _)| *own < site));
            if site.role == Role::Block && start == end {
                continue;
            }
            // The runtime's 0 is the file itself.
            let number = |mutant: usize| first_mutant + mutant + 1;
            let is_here =
                format!("__roadtest_site({}, {}, {})", first_site + nth, number(start), number(end));
            let variants = (start..end).map(|mutant| {
                let Mutant { tokens, new, .. } = &self.mutants[mutant].1;
                let text = format!(
                    "{} {new} {}",
                    source.spell(site.tokens.start..tokens.start),
                    source.spell(tokens.end..site.tokens.end)
                );
                let line = is_marked.then(|| mark(FIRST_MARKED_LINE + mutant));
                (format!("{}__roadtest_is({})", line.unwrap_or_default(), number(mutant)), text)
            });
            let unmarked = if is_marked { mark(1) } else { String::new() };
            let cast = match site.role {
                Role::Statement | Role::Block => {
                    // Each copy needs labels of its own.
                    let labels =
                        self.labels.iter().filter(|at| (site.tokens.start + 1..site.tokens.end).contains(at));
                    let labels = labels.map(|at| format!("__label__ {}; ", source.at(*at))).join("");
                    let variants = variants
                        .map(|(is_it, text)| format!("if ({is_it}) {{ {labels}{text} }} else "))
                        .join("");
                    let before = format!("{{ if ({is_here}) {{ {variants}{unmarked} {{}} }} else ");
                    edits.wrap(source.span(&site.tokens), before, " }");
                    continue;
                }
                Role::Condition => "!!".into(),
                Role::Effect => "(void)".into(),
                Role::Initialiser(name) => format!("(__typeof__({}))", source.at(name)),
            };
            let variants = variants.map(|(is_it, text)| format!("{is_it} ? {cast}({text}) : ")).join("");
            let own = source.spell(site.tokens.clone());
            let before = match start == end {
                true => format!("({is_here}, {cast}("),
                // The last choice is never taken, and is there for its type.
                false => format!("({is_here} ? ({variants}{unmarked} {cast}({own})) : {cast}("),
            };
            edits.wrap(source.span(&site.tokens), before, "))");
        }
        for function in source.functions().iter().filter(|function| self.has_sites_in(function)).take(1) {
            edits.insert(source.span(&function.tokens).start, DECLARATIONS);
        }
        edits.apply(source.text())
    }

    fn has_sites_in(&self, function: &Function) -> bool {
        self.sites.iter().any(|site| site.tokens.start == function.body)
    }
}

/// It is a comment until the text has been prepared for the compiler, as that takes out any `#line`.
fn mark(line: usize) -> String {
    format!("{}line {line}{}", MARK[0], MARK[1])
}

pub fn with_marks(prepared: &str) -> String {
    prepared.replace(MARK[0], "\n#").replace(MARK[1], "\n")
}

/// gcc names an undeclared variable only once in a function, so it cannot be left to find them all.
fn is_in_scope(source: &Source, function: &Function, locals: &[Range<usize>], mutant: &Mutant) -> bool {
    let (at, name) = (mutant.tokens.start, &*mutant.new);
    let is_field = |at: usize| matches!(source.at(at - 1), "." | "->");
    let is_declared_here = locals.iter().any(|scope| scope.start == at) && mutant.tokens.len() == 1;
    if source.tokens()[at].kind != Kind::Word || is_field(at) || mutant.tokens.len() > 1 {
        return true;
    }
    let mut scopes = locals.iter().filter(|scope| source.at(scope.start) == name).peekable();
    let mut uses = (function.name..function.tokens.end).filter(|at| source.at(*at) == name).peekable();
    match uses.peek() {
        _ if is_declared_here => false,
        Some(first) if *first >= function.body && scopes.peek().is_some() => {
            scopes.any(|scope| scope.contains(&at))
        }
        Some(_) => !uses.all(is_field),
        None => true,
    }
}
