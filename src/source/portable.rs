//! Lets code that Visual Studio or one of our compilers accepts build on all of them.

use std::collections::{HashMap, HashSet};

use super::{Edits, Function, Kind, Source, tokens::is_type_word};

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
            "sal.h",
            "vcruntime.h",
        ],
        "",
    ),
];

/// Sections that each start with `/// name name ...`, the words that call for it.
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
    // Visual Studio's `isupper` answers 1, where glibc's answers 256.
    for index in source.bodies().filter(|at| source.at(*at) == "isupper" && source.at(at + 1) == "(") {
        if !source.defines("isupper") && !is_type_word(source.at(index - 1)) {
            edits.insert(source.tokens()[index].span.start, "!!");
        }
    }

    let words = source.words();
    let wanted = |name: &str| {
        if name == "<windows.h>" { windows } else { words.contains(name) && !source.defines(name) }
    };
    let sections = LIBRARY.split("\n/// ").skip(1).filter_map(|section| section.split_once('\n'));
    let needed = sections.filter(|(names, _)| names.split(' ').any(wanted));
    let mut prelude: String = needed.flat_map(|(_, code)| [code, "\n"]).collect();
    // A section may define several names, and the student's own must win.
    let own = LIBRARY.lines().filter_map(|line| line.strip_prefix("#define ")?.split(['(', ' ']).next());
    prelude.extend(own.filter(|name| source.defines(name)).map(|name| format!("#undef {name}\n")));
    prelude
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
            (self.at(index + 1) == "(" && self.at(index - 1) != "void").then_some((index, *helper, caller))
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
            ["line", ..] | ["pragma", "GCC" | "clang", ..] => edits.replace(span, ""),
            [_, ..] if directive.tokens[0].kind == Kind::Number => edits.replace(span, ""),
            _ => {}
        }
    }
    windows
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
    for (_, helper, caller) in source.early_calls() {
        // Parameters may use names that are not known yet, so they are left out wherever C allows.
        let is_promoted = |parameter: &std::ops::Range<usize>| {
            let has = |words: &[&str]| parameter.clone().any(|at| words.contains(&source.at(at)));
            has(&["char", "short", "float", "bool", "_Bool", "..."]) && !has(&["*", "["])
        };
        let prototype = if source.parameters(helper).iter().any(is_promoted) {
            source.header(helper).replace('\n', " ")
        } else {
            format!("void {}()", source.name(helper))
        };
        edits.insert(source.span(&caller.tokens).start, prototype + "; ");
    }
}
