//! What was meant by a name that the compiler does not know.

use super::scene::{Found, Scene};
use crate::source::Home;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "sizeof", "int", "char", "double",
    "float", "long", "short", "unsigned", "void", "const", "static", "struct", "enum", "typedef",
];

/// Each header, and what a first course uses of it.
const LIBRARY: &[(&str, &str)] = &[
    (
        "stdio.h",
        "printf scanf fprintf fscanf sprintf snprintf sscanf puts putchar getchar fgets fputs fgetc fputc fopen fclose fflush feof perror FILE EOF stdin stdout stderr",
    ),
    (
        "stdlib.h",
        "malloc calloc realloc free exit abs atoi atof strtol strtod rand srand qsort system NULL size_t RAND_MAX EXIT_SUCCESS EXIT_FAILURE",
    ),
    (
        "string.h",
        "strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok strdup strcspn memcpy memmove memset memcmp",
    ),
    ("ctype.h", "isalpha isdigit isalnum isspace ispunct isupper islower toupper tolower"),
    ("math.h", "sqrt pow fabs floor ceil round fmod exp log log10 sin cos tan M_PI INFINITY"),
    ("stdbool.h", "bool true false"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX"),
    ("float.h", "DBL_MAX DBL_MIN FLT_MAX DBL_EPSILON"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"),
    ("time.h", "time clock time_t clock_t"),
    ("assert.h", "assert"),
    ("errno.h", "errno"),
];

/// How far apart two spellings may be, by the length of the wrong one.
fn is_near(wrong: &str, right: &str) -> bool {
    wrong.len() <= 64
        && (1..=wrong.len().saturating_sub(1).min(6) / 3).contains(&strsim::osa_distance(wrong, right))
}

impl<'a> Scene<'a> {
    /// The one that the message is about.
    fn name(&self) -> Option<&'a str> {
        self.parts.first().copied()
    }

    /// All that its line can use, the file's own first.
    fn known(&self) -> Vec<&'a str> {
        let (source, own) = (self.source, self.tokens());
        let variables = source
            .variables()
            .all
            .into_iter()
            .filter(|each| each.scope.start < own.end && own.start < each.scope.end);
        let functions = source.functions().iter().map(|function| function.name);
        let outside = source
            .declarations()
            .iter()
            .flat_map(|tokens| tokens.clone())
            .filter(|at| *at < own.start && source.is_word(*at));
        let library = LIBRARY.iter().flat_map(|(_, names)| names.split(' '));
        let words = variables.map(|each| each.name).chain(functions).chain(outside).map(|at| source.at(at));
        words.chain(source.constant_names()).chain(KEYWORDS.iter().copied()).chain(library).collect()
    }

    fn meant(&self, is_like: fn(&str, &str) -> bool) -> Found {
        let (name, known) = (self.name()?, self.known());
        let right = known.into_iter().filter(|each| *each != name && is_like(name, each));
        self.with(name, right.min_by_key(|each| strsim::osa_distance(name, each))?)
    }

    pub fn other_capitals(&self) -> Found {
        // `N` is seldom a slip for `n`.
        self.meant(|wrong, right| wrong.len() > 1 && wrong.eq_ignore_ascii_case(right))
    }

    pub fn other_spelling(&self) -> Found {
        self.meant(is_near)
    }

    /// The compiler takes `If (x)` for a call, and objects only to what follows.
    pub fn misspelt_keyword(&self) -> Found {
        let (source, own) = (self.source, self.tokens());
        let starts = |at: &usize| {
            matches!(source.at(at.wrapping_sub(1)), "" | ";" | "{" | "}" | ")" | "else")
                && source.is_word(*at)
        };
        let earlier = (own.start.saturating_sub(40)..own.start).filter(|at| {
            self.line_of(*at) == Some(self.line - 1) && !matches!(source.at(own.start - 1), ";" | "{" | "}")
        });
        let known = self.known();
        earlier
            .chain(own.clone())
            .filter(starts)
            .filter(|at| !known.contains(&source.at(*at)) && !source.defines(source.at(*at)))
            .find_map(|at| {
                let word = source.at(at);
                let is_near = |right: &str| {
                    is_near(word, right)
                        && (source.is_word(at + 1)
                            || matches!(source.at(at + 1), "(" | "{")
                            || right == "return")
                };
                let right =
                    KEYWORDS.iter().find(|right| word.eq_ignore_ascii_case(right) || is_near(right))?;
                Some((self.line_of(at)?, [word.into(), (*right).into()]))
            })
    }

    pub fn needs_header(&self) -> Found {
        let name = self.name().filter(|name| !self.source.defines(name))?;
        let (header, _) = LIBRARY.iter().find(|(_, names)| names.split(' ').any(|each| each == name))?;
        self.with(name, *header)
    }

    pub fn misspelt_header(&self) -> Found {
        let name = self.name().filter(|_| self.text().contains('<'))?;
        let is_like =
            |header: &str| header.strip_suffix(".h") == Some(name) || is_near(&name.to_lowercase(), header);
        let alike = LIBRARY.iter().map(|(header, _)| *header).filter(|header| is_like(header));
        self.with(name, alike.min_by_key(|header| strsim::osa_distance(name, header))?)
    }

    pub fn header_of_cpp(&self) -> Found {
        let name = self.name()?;
        let is_ours = |stem: &str| LIBRARY.iter().any(|(header, _)| header.strip_suffix(".h") == Some(stem));
        let is_theirs =
            "iostream iostream.h iomanip fstream sstream string vector algorithm cmath bits/stdc++.h"
                .split(' ')
                .any(|each| each == name);
        self.with(name, "").filter(|_| is_theirs || name.strip_prefix('c').is_some_and(is_ours))
    }

    pub fn word_of_cpp(&self) -> Found {
        let forms: [&[&str]; 5] = [
            &["cout|cin|cerr", "<<|>>"],
            &["using", "namespace"],
            &["std", ":", ":"],
            &["class", "", "{"],
            &["nullptr|endl"],
        ];
        let allocates = || {
            self.find(&["new|delete"]).filter(|at| {
                self.source.is_word(at + 1) || self.source.at(at + 1) == "[" && self.source.at(at + 2) == "]"
            })
        };
        self.with(self.source.at(forms.iter().find_map(|form| self.find(form)).or_else(allocates)?), "")
    }

    pub fn defined_later(&self) -> Found {
        let name = self.name()?;
        self.source.function(name).filter(|function| self.source.line(function) > self.line)?;
        self.with(name, "")
    }

    /// Where the function declares that name, if that is after the line or, with `is_before`, in a block that has ended.
    pub fn declared_here(&self, is_before: bool) -> Found {
        let (name, function, variables) = (self.name()?, self.function()?, self.source.variables());
        let mut own = variables.named(name).filter(|each| function.tokens.contains(&each.name));
        let found = own.rfind(|each| {
            if is_before { each.name < self.tokens().start } else { each.name >= self.tokens().end }
        })?;
        self.with(name, self.source.excerpt(self.line_of(found.name)?)?)
    }

    /// A variable of one other function. A counter that many have was just forgotten.
    pub fn declared_elsewhere(&self) -> Found {
        let (name, variables) = (self.name()?, self.source.variables());
        let mut all = variables.named(name).filter(|each| each.home != Home::Global);
        let only = all.next().filter(|_| all.next().is_none() && name.len() > 1)?;
        let owner = self.source.functions().iter().find(|function| function.tokens.contains(&only.name))?;
        self.with(name, self.source.name(owner))
    }

    pub fn parameter_again(&self) -> Found {
        let (variables, here) = (self.source.variables(), self.tokens().start);
        variables
            .named(self.name()?)
            .find(|each| each.home == Home::Parameter && each.scope.contains(&here))?;
        self.anywhere()
    }

    pub fn tag_without_struct(&self) -> Found {
        let (name, source) = (self.name()?, self.source);
        let tag = (1..source.tokens().len())
            .find(|at| source.at(*at) == name && matches!(source.at(at - 1), "struct" | "enum" | "union"))?;
        self.with(name, source.at(tag - 1))
    }
}
