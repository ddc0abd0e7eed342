//! The parts of a C `main` that replays one scenario, for a student to step through in a debugger.

use itertools::Itertools;

use crate::model::printable;

pub const BREAKPOINT: &str =
    "/* This is the call that goes wrong. Put a breakpoint here and step into it. */";

/// Each of `set_up` and `judged` is a line, or several that are indented already.
pub fn program(headers: &[&str], set_up: &[String], judged: &[String]) -> String {
    let includes: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
    let [set_up, judged] =
        [set_up, judged].map(|lines| lines.iter().map(|line| format!("    {line}\n")).join(""));
    // Visual Studio otherwise refuses `fopen`.
    format!(
        "{includes}#ifdef _MSC_VER\n#pragma warning(disable : 4996)\n#endif\n\n\
         int main(void)\n{{\n{set_up}\n    {BREAKPOINT}\n{judged}    return 0;\n}}\n"
    )
}

pub fn write_file(name: &str, text: &str) -> String {
    let lines = text.split_inclusive('\n').map(string).join("\n              ");
    let lines = if text.is_empty() { string("") } else { lines };
    format!(
        "{{\n        FILE *file = fopen(\"{name}\", \"w\");\n        if (!file) return 1;\n        fputs({lines}, file);\n        fclose(file);\n    }}"
    )
}

/// Makes `text` the standard input.
pub fn type_in(text: &str) -> [String; 2] {
    const FILE: &str = "repro-typed.txt";
    [write_file(FILE, text), format!("if (!freopen(\"{FILE}\", \"r\", stdin)) return 1;")]
}

/// As a C literal.
pub fn string(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"").replace("??", "?\\?")))
}
