//! A run of a whole program, as commands for a shell.

use itertools::Itertools;

use super::world::TYPED_FILE;
use crate::domain::{Scenario, printable};

/// Longer input is left to the repro.
const MAX_BYTES: usize = 240;
const SHOWN_NUMBERS: usize = 12;

pub fn commands(Scenario { name, world, .. }: &Scenario) -> Vec<String> {
    let mut lines = Vec::from_iter(name.as_ref().map(|name| format!("# Test {name}")));
    if let Some(given) = &world.random {
        let first = given.iter().take(SHOWN_NUMBERS).map(|number| format!("{number}, ")).join("");
        lines.push(format!(
            "# rand() gives {first}{}fixed numbers, as it does in repro.c",
            if given.is_empty() { "" } else { "and then other " }
        ));
    }
    lines.extend(world.time.map(|time| format!("# time() gives {time}")));
    let mut command = world.arguments.iter().map(|word| quoted(word)).join(" ");
    if !world.files.is_empty() {
        // In a folder of its own, so that nothing of the student's is overwritten.
        let folders = world
            .files
            .iter()
            .filter_map(|file| file.name.rsplit_once('/'))
            .map(|(folder, _)| quoted(&format!("repro-run/{folder}")));
        lines.push(format!(
            "mkdir -p {} && cd repro-run",
            ["repro-run".into()].into_iter().chain(folders.unique()).join(" ")
        ));
        command.insert(0, '.');
    }
    for file in &world.files {
        lines.push(match printing(&file.contents) {
            Some(printing) => format!("{printing} > {}", quoted(&file.name)),
            None => format!("# Running repro.c here writes {} ({} bytes)", file.name, file.contents.len()),
        });
    }
    let input = world.stdin.bytes().map_or(&[][..], |bytes| bytes);
    match printing(input) {
        _ if input.is_empty() => lines.push(format!("{command} < /dev/null")),
        Some(printing) => lines.push(format!("{printing} | {command}")),
        None => lines.extend([
            format!("# Running repro.c writes the input ({} bytes) to {TYPED_FILE}", input.len()),
            format!("{command} < {TYPED_FILE}"),
        ]),
    }
    lines
}

fn quoted(word: &str) -> String {
    match printable(word) == word {
        true => shlex::try_quote(word).unwrap_or_default().into(),
        false => format!("\"$({})\"", format_of(word.as_bytes())),
    }
}

fn printing(bytes: &[u8]) -> Option<String> {
    (bytes.len() <= MAX_BYTES).then(|| format_of(bytes))
}

/// A `printf` that any shell runs alike.
fn format_of(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|byte| match byte {
        b'\n' => "\\n".into(),
        b'\t' => "\\t".into(),
        b'%' => "%%".into(),
        b'\\' => "\\\\".into(),
        b'\'' => "'\\''".into(),
        b' '..=b'~' => char::from(*byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("printf {}'{}'", if bytes.starts_with(b"-") { "-- " } else { "" }, escaped.collect::<String>())
}
