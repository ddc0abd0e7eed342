//! Calls that a function must not make, itself or through a helper.

use std::collections::HashSet;

use super::Inspector;
use crate::{
    compile::{Diagnostic, Use},
    rubric::{Forbidden, Habit},
};

/// `fprintf`, `fgets` and the like are known by the stream that they are given.
const PRINTING: &[&str] = &[
    "printf",
    "vprintf",
    "wprintf",
    "puts",
    "putchar",
    "putchar_unlocked",
    "putwchar",
    "perror",
    "dprintf",
    "write",
    "stdout",
    "stderr",
];
const READING: &[&str] =
    &["scanf", "vscanf", "wscanf", "getchar", "getchar_unlocked", "getwchar", "gets", "getch", "stdin"];
/// These take a stream, and neither read nor print.
const HARMLESS: &[&str] = &["fflush", "setbuf", "setvbuf", "rewind", "clearerr"];
const MAX_FINDINGS: usize = 20;

impl Inspector<'_> {
    pub(super) fn forbidden_calls(&self, function: &str, forbid: &[Forbidden]) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        let (mut reached, mut pending) = (HashSet::from([function]), vec![function]);
        while let Some(caller) = pending.pop() {
            let uses = self.symbols.uses.get(caller).map_or(&[][..], Vec::as_slice);
            for (position, used) in uses.iter().enumerate() {
                // The student's own `puts` is not libc's, and our stand-ins are not the student's.
                let is_own =
                    self.symbols.uses.contains_key(&used.name) && !used.name.starts_with("__roadtest_");
                pending.extend((is_own && reached.insert(&used.name)).then_some(used.name.as_str()));
                let Some(does) =
                    forbid.iter().find_map(|forbidden| offence(forbidden, &uses[position..], is_own))
                else {
                    continue;
                };
                if findings.len() < MAX_FINDINGS {
                    let through =
                        if caller == function { String::new() } else { format!(", through {caller}") };
                    let line = self.library.line_in(caller, used.offset).or(self.line_of(caller));
                    findings.push(self.at(line, format!("{function} {does}{through}.")));
                }
            }
        }
        findings
    }
}

/// What the first of `uses` does, if that is forbidden.
fn offence(forbidden: &Forbidden, uses: &[Use], is_own: bool) -> Option<String> {
    let name = spelling(&uses[0].name);
    let is_harmless =
        name.starts_with("std") && uses.get(1).is_some_and(|next| HARMLESS.contains(&next.name.as_str()));
    match forbidden {
        Forbidden::Function(function) => (name == function).then(|| format!("calls {name}")),
        Forbidden::Habit(_) if is_own || is_harmless => None,
        Forbidden::Habit(Habit::Printing) => PRINTING.contains(&name).then(|| "prints something".into()),
        Forbidden::Habit(Habit::Reading) => READING.contains(&name).then(|| "reads from the keyboard".into()),
    }
}

/// A symbol as the student wrote it.
fn spelling(symbol: &str) -> &str {
    ["__isoc99_", "__isoc23_", "__roadtest_"]
        .iter()
        .find_map(|prefix| symbol.strip_prefix(prefix))
        .unwrap_or(symbol)
}
