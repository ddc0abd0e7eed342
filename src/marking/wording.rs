//! Plain words for what any function can do wrong, whatever the assignment.

use super::clues::Clues;
use std::collections::BTreeMap;

use crate::{
    assignments::Reference,
    compile::Gap,
    model::{
        Cause, Check, Evidence, FileUse, Finding, Observation, Output, Trial, lines, printable_bytes,
        shown_lines,
    },
    source::Source,
};

const SHOWN_AT_START: usize = 10;
const SHOWN_AT_END: usize = 3;

/// In a rule that has failed, an unfinished call has been shown to be endless.
pub fn settled(cause: Cause) -> Cause {
    if cause.is_unfinished() && cause != Cause::EndlessOutput { Cause::EndlessLoop } else { cause }
}

pub fn stop(name: &str, cause: Cause, gaps: &BTreeMap<usize, Gap>, reference: &dyn Reference) -> String {
    let what = match cause {
        Cause::EndlessLoop => "never finished: it is stuck in an endless loop.".into(),
        Cause::EndlessOutput => "kept printing until it reached the output limit. It is probably stuck in an endless loop.".into(),
        Cause::OutOfSteps | Cause::OutOfCalls | Cause::OutOfTime => "took too many steps, and was stopped before it finished. It may be only slow: look for a quicker way, or for a loop that never ends.".into(),
        Cause::OutOfInput => "was still asking for input when it should have ended.".into(),
        Cause::OutOfStack => "ran out of stack space. Either a function keeps calling itself, or a local array is far too large.".into(),
        Cause::NullPointer => "crashed: it used a null pointer, which points at nothing.".into(),
        Cause::BadAddress => "crashed: it used memory that is not its own. Look for an index that is out of range, or a variable or pointer that was never given a value.".into(),
        Cause::DivisionByZero => "crashed: it divided a whole number by zero.".into(),
        Cause::Aborted => "stopped the program, through abort, a failed assert or a wrong use of free.".into(),
        Cause::Crashed => "crashed.".into(),
        Cause::Exited(code) => format!("called exit({code}), which ends the whole program. Use return to leave a function."),
        Cause::WroteOutside(buffer) => format!("wrote outside {}, into memory that belongs to something else.", reference.buffer_name(buffer)),
        Cause::Overflowed => "wrote past the end of one of your own arrays. Check the array's size against the index.".into(),
        Cause::Overran => "wrote past the end of memory that it allocated. Check the size that it asks for: malloc counts bytes, and a string needs one more for its '\\0'.".into(),
        Cause::WroteConstant => "crashed: it tried to change text in quotes, or a const variable, and neither can be changed. For text that you change, declare an array, as in char name[] = \"text\"; and not a pointer.".into(),
        Cause::Overlapped => "copied a string onto a later part of itself, so the source and the destination overlap and the copy overwrites what it has yet to read. Use memmove, or a second array.".into(),
        Cause::NoReturn => "reached its end without returning a value. Every path through it needs a return with a value.".into(),
        Cause::Gap(gap) => match gaps.get(&gap) {
            Some(Gap { name, defined: true, .. }) => format!("needs {name}, which does not compile."),
            Some(Gap { name, defined: false, .. }) => format!("calls {name}, which is not defined anywhere in your file."),
            None => "crashed.".into(),
        },
    };
    format!("{name} {what}")
}

/// Sentences that follow a wrong answer, each with a space before it.
pub fn clues(clues: &Clues) -> String {
    let outside = match clues.reads_outside {
        Some(_) => {
            " It reads outside its array, and its answer changes with what lies there. Check the first and the last index."
        }
        None => {
            " Its answer changes with a value that is not its own: it reads outside an array, or uses the result of a function that returned nothing."
        }
    };
    let unset = " Its answer changes from run to run with what its memory held before: it uses a variable or an element that was never given a value.";
    [(clues.depends_on_surroundings, outside), (clues.depends_on_junk, unset)]
        .into_iter()
        .filter_map(|(holds, sentence)| holds.then_some(sentence))
        .collect()
}

/// What to tell the student, with a space before it, and what to tell the instructor. A name that
/// the call was given is no news.
pub fn file_use(used: &FileUse, source: &Source) -> Option<(String, String)> {
    let (FileUse::Missing(name) | FileUse::AsInput(name) | FileUse::AsOutput(name)) = used;
    let name = printable_bytes(name);
    let last = name.rsplit(['/', '\\']).next().filter(|last| !last.is_empty())?;
    let (does, advice) = match used {
        FileUse::Missing(_) if !source.text().contains(&format!("{last}\"")) => return None,
        FileUse::Missing(_) => (
            format!("tried to open {name}, which is not there when it is marked"),
            "Only a file that it is given, or has made, can be read.",
        ),
        FileUse::AsInput(_) => (
            format!("tried to open {name} in place of the keyboard"),
            "Its input comes from the keyboard, so remove that freopen.",
        ),
        FileUse::AsOutput(_) => {
            (format!("sent what it prints to {name} in place of the screen"), "Remove that freopen.")
        }
    };
    Some((format!(" It {does}. {advice}"), does))
}

/// Shows what was printed, if that is what is wrong or if the call was stopped part of the way.
pub fn add_output(finding: &mut Finding, trial: &Trial, seen: &Observation, wrong: Option<&Check>) {
    let wanted = trial
        .checks
        .iter()
        .find_map(|check| if let Check::Prints(text) = check { Some(text.clone()) } else { None });
    let printed = &seen.output.start;
    let expected = match wrong {
        Some(Check::Prints(text)) => {
            finding.summary = wrong_text(text, &seen.output);
            text.clone()
        }
        Some(Check::PrintsNoExtraBlanks) => {
            finding.summary = wrong_blanks(printed);
            wanted.unwrap_or_else(|| {
                lines(printed).take(100).flat_map(|line| line.iter().copied().chain(*b"\n")).collect()
            })
        }
        Some(Check::Exits(code)) => {
            let did = seen.exited.map_or("returned".into(), |other| format!("called exit({other})"));
            return finding.summary = format!("It should call exit({code}) here, but it {did}.");
        }
        None if !printed.is_empty() => wanted.unwrap_or_default(),
        _ => return,
    };
    if !expected.is_empty() {
        finding.evidence.clear();
    }
    let expected = shown_lines(&expected);
    finding.evidence.push(Evidence::Text { actual: excerpt(&seen.output, expected.len()), expected });
}

fn wrong_text(expected: &[u8], output: &Output) -> String {
    let (wanted, got) = (lines(expected).count(), lines(&output.start).count());
    match lines(expected).zip(lines(&output.start)).position(|(expected, actual)| expected != actual) {
        _ if output.is_empty() => "It printed nothing.".into(),
        _ if !output.end.is_empty() => "It printed far more than it should.".into(),
        _ if wanted != got => format!("It should print {wanted} lines, but it printed {got}."),
        Some(_) => "It printed something else on the lines marked <.".into(),
        None => "It printed something else.".into(),
    }
}

fn wrong_blanks(printed: &[u8]) -> String {
    let rows: Vec<_> = printed.strip_suffix(b"\n").unwrap_or(printed).split(|byte| *byte == b'\n').collect();
    let which = |has: &dyn Fn(&[u8]) -> bool| match rows.iter().filter(|row| has(row)).count() {
        0 => None,
        all if all == rows.len() => Some("each row"),
        1 => Some("one row"),
        _ => Some("some rows"),
    };
    let faults = [
        which(&|row| row.ends_with(b" ")).map(|rows| format!("There is a space after {rows}.")),
        which(&|row| row.starts_with(b" ")).map(|rows| format!("There is a space before {rows}.")),
        which(&|row| row.ends_with(b"\r"))
            .map(|rows| format!("There is a \\r after {rows}: \\n alone ends a line.")),
        which(&<[u8]>::is_empty).map(|_| "There is an extra empty line.".into()),
        (!printed.ends_with(b"\n")).then(|| "The last row has no \\n after it.".into()),
    ];
    let sentences: Vec<_> = faults.into_iter().flatten().collect();
    if sentences.is_empty() { "There are extra blanks around the rows.".into() } else { sentences.join(" ") }
}

/// The start and the end of the output, and how much lies between.
fn excerpt(output: &Output, expected_lines: usize) -> Vec<String> {
    let split = |bytes| <[u8]>::split_inclusive(bytes, |byte| *byte == b'\n');
    let kept = [&output.start[..], &output.end].concat();
    let all: Vec<_> = split(&kept).collect();
    let at_start = SHOWN_AT_START.max(2 * expected_lines + 2);
    if output.cut == 0 && all.len() <= at_start + SHOWN_AT_END {
        return shown_lines(&kept);
    }
    let start = split(&output.start).take(at_start).collect::<Vec<_>>().concat();
    let rest = if output.cut == 0 { &kept[start.len()..] } else { &output.end };
    let mut end: Vec<_> = split(rest).rev().take(SHOWN_AT_END).collect();
    end.reverse();
    let end = end.concat();
    let cut = kept.len() + output.cut as usize - start.len() - end.len();
    [shown_lines(&start), vec![format!("[{cut} bytes cut]\n")], shown_lines(&end)].concat()
}
