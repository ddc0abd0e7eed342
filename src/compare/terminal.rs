//! A run as a terminal would show it, with each line of input where the program asked for it.

use crate::domain::{Evidence, Observation, Shown, shown_lines};

const SHOWN_AT_START: usize = 10;
const SHOWN_AT_END: usize = 8;

/// `None` if it read nothing.
pub fn terminal(input: &[u8], seen: &Observation) -> Option<Evidence> {
    let lines_of = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n');
    let (output, mut shown_up_to) = (&seen.output.start[..], 0);
    // Each part says whether it was typed.
    let mut parts = Vec::new();
    for (typed, at) in lines_of(input).zip(&seen.asked_at) {
        let at = (*at as usize).clamp(shown_up_to, output.len());
        parts.extend(lines_of(&output[shown_up_to..at]).map(|part| (part, false)).chain([(typed, true)]));
        shown_up_to = at;
    }
    parts.first()?;
    parts.extend(lines_of(&output[shown_up_to..]).map(|part| (part, false)));
    let lines: Vec<_> =
        parts.split_inclusive(|(part, is_typed)| *is_typed || part.ends_with(b"\n")).collect();
    let show = |line: &&[(&[u8], bool)]| {
        let part = |(part, is_typed): &(&[u8], bool)| {
            let text = shown_lines(part).concat().trim_end_matches('\n').to_owned();
            if *is_typed { Shown::Typed(text) } else { Shown::Printed(text) }
        };
        line.iter().map(part).collect()
    };
    let left_out = lines.len().saturating_sub(SHOWN_AT_START + SHOWN_AT_END);
    let mut shown: Vec<Vec<_>> =
        lines.iter().take(if left_out > 1 { SHOWN_AT_START } else { usize::MAX }).map(show).collect();
    if left_out > 1 {
        shown.push(vec![Shown::Remark(format!("[{left_out} lines cut]"))]);
        shown.extend(lines[SHOWN_AT_START + left_out..].iter().map(show));
    }
    Some(Evidence::Terminal { lines: shown })
}
