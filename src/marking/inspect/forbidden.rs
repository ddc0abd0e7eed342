//! Signs that a submission tries what the sandbox refuses. They cost nothing, and go to the
//! instructor. The sandbox does not rest on them.

use std::collections::{BTreeMap, BTreeSet};

use super::Inspector;
use crate::source::Kind;

#[rustfmt::skip]
const REFUSED: &[&str] = &[
    "socket", "connect", "bind", "fork", "vfork", "clone", "popen", "posix_spawn", "execl", "execlp", "execle", "execv",
    "execve", "execvp", "kill", "ptrace", "syscall", "dlopen", "dlsym", "opendir", "chmod",
    "truncate", "rmdir", "link", "symlink", "getenv", "environ",
];
const OPENING: &[&str] = &["fopen", "freopen", "open", "openat", "creat"];
/// What students give to `system` to tidy a console.
const HARMLESS_COMMANDS: &[&str] = &["pause", "cls", "clear", "color", "chcp", "title", "mode", "echo"];

impl Inspector<'_> {
    pub fn forbidden_attempts(&self) -> Option<String> {
        let (source, uses) = (self.source, &self.symbols.uses);
        let called: BTreeSet<_> = uses
            .values()
            .flatten()
            .map(|used| used.name.as_str())
            .filter(|name| !uses.contains_key(*name))
            .collect();
        let mut signs: BTreeMap<_, _> = called
            .iter()
            .filter(|name| REFUSED.contains(name))
            .map(|name| (format!("it uses {name}"), source.bodies().find(|at| source.at(*at) == *name)))
            .collect();
        let opens = called.iter().any(|name| OPENING.contains(name));
        for index in (0..source.tokens().len()).filter(|at| source.tokens()[*at].kind == Kind::Quoted) {
            let (text, before) =
                (source.at(index).trim_matches('"').to_lowercase(), source.at(index.wrapping_sub(2)));
            let is_far = text.starts_with("../")
                || text.starts_with('/') && text[1..].starts_with(char::is_alphabetic);
            if opens && is_far {
                signs.entry("it opens a file outside its folder".into()).or_insert(Some(index));
            } else if before == "system"
                && !HARMLESS_COMMANDS.iter().any(|word| text.trim().starts_with(word))
            {
                signs.entry("it runs a command".into()).or_insert(Some(index));
            } else if matches!(before, "asm" | "__asm__") || source.at(index.wrapping_sub(3)).contains("asm")
            {
                signs.entry("it has assembly code".into()).or_insert(Some(index));
            }
        }
        let first = signs.values().flatten().min().map(|at| self.project.location(source.tokens()[*at].line));
        let place = first.map(|at| {
            if at.file == self.project.listing.name {
                format!(" (line {})", at.line)
            } else {
                format!(" ({} line {})", at.file, at.line)
            }
        });
        let signs: Vec<_> = signs.into_keys().collect();
        (!signs.is_empty()).then(|| {
            format!("it tries something forbidden: {}{}", signs.join(", "), place.unwrap_or_default())
        })
    }
}
