//! Cuts what is too long to read in a report. A repro keeps all of it.

/// Of one variable.
pub const MAX_LINES_OF_A_VALUE: usize = 5;
/// Of a drawing, such as a tree, and of a scenario's calls.
pub const MAX_LINES: usize = 24;
const MAX_CHARS: usize = 200;

/// The start and the end of some lines, and of each line.
pub fn abridged(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most {
        let cut = most / 2..lines.len() - most / 3;
        let note = format!("    /* ... {} more lines, which the repro has ... */", cut.len());
        lines.splice(cut, [note]);
    }
    let shortened = |line: String| {
        let all: Vec<_> = line.chars().collect();
        if all.len() <= MAX_CHARS {
            return line;
        }
        let [start, end] = [&all[..MAX_CHARS / 4], &all[all.len() - MAX_CHARS / 10..]].map(String::from_iter);
        format!("{start} [{} more characters] {end}", all.len() - MAX_CHARS / 4 - MAX_CHARS / 10)
    };
    lines.into_iter().map(shortened).collect()
}
