//! Lets code that Visual Studio or one of our compilers accepts build on all of them.

use std::collections::{HashMap, HashSet};

use super::{Edits, Function, Kind, Source, formats, pasted, tokens::is_type_word};

/// A header that only Windows or Visual Studio has, and what stands in for it.
const HEADERS: &[(&[&str], &str)] = &[
    (&["stdafx.h", "pch.h"], "#include <stdio.h>"),
    (&["windows.h", "synchapi.h", "process.h"], "#include <stdlib.h>"),
    (
        &[
            "conio.h",
            "tchar.h",
            "io.h",
            "direct.h",
            "dos.h",
            "crtdbg.h",
            "targetver.h",
            "sdkddkver.h",
            "corecrt.h",
            "winsdkver.h",
            "sal.h",
            "vcruntime.h",
        ],
        "",
    ),
];

/// What Visual Studio's tests of a character answer for "yes", as far as a `char` holds it.
const YES: &[(&str, u8)] = &[
    ("isupper", 1),
    ("islower", 2),
    ("isalpha", 2),
    ("isalnum", 2),
    ("isdigit", 4),
    ("isspace", 8),
    ("ispunct", 16),
];

/// Sections that each start with `///`. The words after that call for it, and so do the macros that it defines.
const LIBRARY: &str = include_str!("visual_studio.h");

/// Returns what must precede the text.
pub(super) fn apply(source: &Source, edits: &mut Edits) -> String {
    let windows = replace_directives(source, edits);
    for comment in source.comments().iter().filter(|comment| source.of(comment).trim_end().ends_with('\\')) {
        // The lexer has already decided where this comment ends.
        if source.of(comment).starts_with("//") {
            edits.insert(comment.span.end, ".");
        }
    }
    separate_labels_from_declarations(source, edits);
    declare_early_helpers(source, edits);
    narrow_character_tests(source, edits);
    standardise_numbers(source, edits);
    formats::standardise_lengths(source, edits);
    pasted::make_errors(source, edits);
    complete_main(source, edits);

    let words = source.words();
    let wanted = |name: &str| {
        if name == "<windows.h>" { windows } else { words.contains(name) && !source.defines(name) }
    };
    let needed = sections().filter(|(title, code)| title.split(' ').chain(offered(title, code)).any(wanted));
    let mut prelude: String = needed.flat_map(|(_, code)| [code, "\n"]).collect();
    // A section may define several names, and the student's own must win.
    prelude
        .extend(macros(LIBRARY).filter(|name| source.defines(name)).map(|name| format!("#undef {name}\n")));
    prelude
}

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARY.split("\n///").skip(1).filter_map(|section| section.split_once('\n'))
}

fn macros(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(|line| line.strip_prefix("#define ")?.split(['(', ' ']).next())
}

/// The macros that call for a section. Those of a header are the student's own names without it.
fn offered<'a>(title: &str, code: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    macros(if title.contains('<') { "" } else { code })
}

pub fn is_from_visual_studio(name: &str) -> bool {
    macros(LIBRARY).any(|known| known == name)
}

impl Source {
    /// Whether it includes a header that, on Windows, declares more than its stand-in does.
    pub fn has_windows_header(&self) -> bool {
        self.directives().iter().any(|directive| {
            let text = directive.words(self.text()).concat().to_lowercase();
            let name = text.trim_start_matches("include").trim_matches(['<', '>', '"']);
            HEADERS.iter().any(|(names, _)| names.contains(&name) && name != "conio.h")
        })
    }

    /// Each `void` function whose first mention is a call: the call's token, the function and its caller.
    pub fn early_calls(&self) -> impl Iterator<Item = (usize, &Function, &Function)> {
        let helpers = self
            .functions()
            .iter()
            .filter(|f| f.tokens.start + 1 == f.name && self.at(f.tokens.start) == "void");
        let helpers: HashMap<_, _> = helpers.map(|function| (self.name(function), function)).collect();
        let mut seen = HashSet::new();
        (1..self.tokens().len()).filter_map(move |index| {
            let helper = helpers.get(self.at(index)).filter(|helper| seen.insert(helper.name))?;
            let caller =
                self.functions().iter().find(|caller| (caller.body..caller.tokens.end).contains(&index))?;
            (self.at(index + 1) == "(" && self.at(index - 1) != "void" && !is_type_word(self.at(index + 2)))
                .then_some((index, *helper, caller))
        })
    }
}

/// Returns whether the file includes `windows.h`.
fn replace_directives(source: &Source, edits: &mut Edits) -> bool {
    let mut windows = false;
    for directive in source.directives() {
        let span = directive.span.clone();
        match &directive.words(source.text())[..] {
            ["include", header @ ..] if header.first().is_some_and(|first| first.starts_with(['<', '"'])) => {
                // Windows finds <Stdio.h> too.
                let header = header.concat().to_lowercase();
                let name = header.trim_matches(['<', '>', '"']);
                windows |= name == "windows.h";
                if let Some((_, stand_in)) = HEADERS.iter().find(|(names, _)| names.contains(&name)) {
                    edits.replace(span, *stand_in);
                } else if !name.contains(['/', '\\', '\n']) {
                    edits.replace(span, format!("#include {header}"));
                }
            }
            // These would renumber the lines, or change how the code is compiled.
            ["line", ..] | ["pragma", "GCC" | "clang" | "once", ..] => edits.replace(span, ""),
            [_, ..] if directive.tokens[0].kind == Kind::Number => edits.replace(span, ""),
            _ => {}
        }
    }
    windows
}

/// `1i64` is `1LL`. An `int` can start at `LONG_MAX`, as the two have one size in Visual Studio.
fn standardise_numbers(source: &Source, edits: &mut Edits) {
    for at in source.bodies().filter(|at| matches!(source.at(*at), "LONG_MAX" | "LONG_MIN")) {
        let opens_statement = |before: &usize| match source.at(*before) {
            "(" => source.partner(*before).is_none_or(|close| close > at),
            text => matches!(text, ";" | "{" | "}"),
        };
        let start = (0..at).rfind(opens_statement).map_or(0, |end| end + 1);
        if (source.at(start), source.at(at - 1)) == ("int", "=") && !source.defines(source.at(at)) {
            let limit = if source.at(at) == "LONG_MAX" { "__INT_MAX__" } else { "(-__INT_MAX__ - 1)" };
            edits.replace(source.tokens()[at].span.clone(), limit);
        }
    }
    for token in source.every_token().filter(|token| token.kind == Kind::Number) {
        let text = source.of(token).to_ascii_lowercase();
        let mut suffixes = [("i64", "LL"), ("i32", ""), ("i16", ""), ("i8", "")].into_iter();
        if let Some((theirs, ours)) = suffixes.find(|(theirs, _)| text.ends_with(theirs)) {
            edits.replace(token.span.end - theirs.len()..token.span.end, ours);
        }
    }
}

/// gcc accepts `main(int argc, char *argv)`, and clang does not.
fn complete_main(source: &Source, edits: &mut Edits) {
    let Some(main) = source.function("main") else { return };
    if let [_, last] = &source.parameters(main)[..]
        && let name = last.end - 1
        && (last.len(), source.at(last.start), source.at(last.start + 1)) == (3, "char", "*")
        && (main.body..main.tokens.end).all(|at| source.at(at) != source.at(name))
    {
        edits.insert(source.tokens()[name].span.start, "*");
    }
}

/// glibc's answers are 256 and more, which a `char` drops.
fn narrow_character_tests(source: &Source, edits: &mut Edits) {
    for index in source.bodies().filter(|at| source.at(at + 1) == "(") {
        if let Some((name, yes)) = YES.iter().find(|(name, _)| *name == source.at(index))
            && !source.defines(name)
            && !is_type_word(source.at(index - 1))
            && let Some(close) = source.partner(index + 1)
        {
            edits.wrap(source.span(&(index..close + 1)), "(", format!(" ? {yes} : 0)"));
        }
    }
}

/// gcc accepts `case 1: int x;` and a label before `}`. clang wants a statement between.
fn separate_labels_from_declarations(source: &Source, edits: &mut Edits) {
    let (mut start, mut open_conditions) = (0, 0);
    for index in source.bodies() {
        let is_label = || {
            matches!(source.at(start), "case" | "default")
                || start + 1 == index
                    && source.tokens()[start].kind == Kind::Word
                    && !is_type_word(source.at(start))
        };
        match source.at(index) {
            "?" => open_conditions += 1,
            ":" if open_conditions > 0 => open_conditions -= 1,
            ";" | "{" | "}" => (start, open_conditions) = (index + 1, 0),
            ":" if is_label() => {
                edits.insert(source.tokens()[index].span.end, ";");
                start = index + 1;
            }
            _ => {}
        }
    }
}

/// gcc lets a `void` function be called before it is declared. clang does not.
fn declare_early_helpers(source: &Source, edits: &mut Edits) {
    let macros = source.directives().iter().filter_map(|directive| match &directive.tokens[..] {
        [define, name, ..] if source.of(define) == "define" => Some(name),
        _ => None,
    });
    let types = source
        .declarations()
        .iter()
        .filter(|tokens| source.at(tokens.start) == "typedef" && tokens.len() > 2);
    let names = macros.chain(types.map(|tokens| &source.tokens()[tokens.end - 2]));
    let defined_at: HashMap<_, _> = names.rev().map(|name| (source.of(name), name.span.start)).collect();
    for (_, helper, caller) in source.early_calls() {
        let start = source.span(&caller.tokens).start;
        let is_unknown = |at| defined_at.get(source.at(at)).is_some_and(|defined| *defined > start);
        let prototype = if (helper.name..helper.body).any(is_unknown) {
            format!("void {}()", source.name(helper))
        } else {
            source.header(helper).replace('\n', " ")
        };
        edits.insert(start, prototype + "; ");
    }
}
