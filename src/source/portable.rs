//! Lets code that Visual Studio or one of our compilers accepts build on all of them.

use std::collections::HashSet;

use super::{Edits, Kind, Source, tokens::is_type_word};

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
    for index in source.functions().iter().flat_map(|function| function.body..function.tokens.end) {
        let next = source.at(index + 1);
        if source.at(index) == ":" && (next == "}" || is_type_word(next)) {
            edits.insert(source.tokens()[index].span.end, ";");
        }
    }
}

/// gcc lets a `void` function be called before it is declared. clang does not.
fn declare_early_helpers(source: &Source, edits: &mut Edits) {
    let late = source
        .functions()
        .iter()
        .filter(|f| f.tokens.start + 1 == f.name && source.at(f.tokens.start) == "void");
    let late: std::collections::HashMap<_, _> =
        late.map(|function| (source.name(function), function)).collect();
    let mut seen = HashSet::new();
    for index in 0..source.tokens().len() {
        let Some(helper) = late.get(source.at(index)).filter(|helper| seen.insert(helper.name)) else {
            continue;
        };
        let is_call = source.at(index + 1) == "(" && index > 0 && source.at(index - 1) != "void";
        let caller =
            source.functions().iter().find(|caller| (caller.body..caller.tokens.end).contains(&index));
        if let Some(caller) = caller.filter(|_| is_call) {
            edits.insert(
                source.span(&caller.tokens).start,
                format!("{}; ", source.header(helper).replace('\n', " ")),
            );
        }
    }
}
