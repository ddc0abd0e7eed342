//! Plain words for what any function can do wrong, whatever the assignment.

use std::collections::BTreeMap;

use super::{clues::Clues, judgement::Curves};
use crate::{
    assignments::Reading,
    compile::MissingFunction,
    domain::{Cause, FileUse, printable_bytes},
    source::Source,
};

/// In a rule that has failed, an unfinished call has been shown to be endless.
pub fn settled(cause: Cause) -> Cause {
    if cause.is_unfinished() && cause != Cause::EndlessOutput { Cause::EndlessLoop } else { cause }
}

pub fn stop(
    name: &str,
    cause: Cause,
    missing: &BTreeMap<usize, MissingFunction>,
    reading: &dyn Reading,
) -> String {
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
        Cause::WroteOutside(buffer) => format!("wrote outside {}, into memory that belongs to something else.", reading.buffer_name(buffer)),
        Cause::Overflowed => "wrote past the end of one of your own arrays. Check the array's size against the index.".into(),
        Cause::Overran => "wrote past the end of memory that it allocated. Check the size that it asks for: malloc counts bytes, and a string needs one more for its '\\0'.".into(),
        Cause::WroteConstant => "crashed: it tried to change text in quotes, or a const variable, and neither can be changed. For text that you change, declare an array, as in char name[] = \"text\"; and not a pointer.".into(),
        Cause::Overlapped => "copied a string onto a later part of itself, so the source and the destination overlap and the copy overwrites what it has yet to read. Use memmove, or a second array.".into(),
        Cause::Misused(_) => "used memory that is not its own.".into(),
        Cause::OutOfMemory => "kept allocating until no memory was left. It is probably stuck in an endless loop.".into(),
        Cause::NoReturn => "reached its end without returning a value. Every path through it needs a return with a value.".into(),
        Cause::MissingFunction(absent) => match missing.get(&absent) {
            Some(MissingFunction { name, defined: true, .. }) => format!("needs {name}, which does not compile."),
            Some(MissingFunction { name, defined: false, .. }) => format!("calls {name}, which is not defined anywhere in your file."),
            None => "crashed.".into(),
        },
    };
    format!("{name} {what}")
}

pub fn growth(name: &str, Curves { input, points }: &Curves) -> String {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return String::new() };
    let times = |from: u64, to: u64| (to as f64 / from.max(1) as f64).round();
    let model = match times(first.1, last.1) {
        ..=1.0 => "about the same".into(),
        times => format!("{times} times as many"),
    };
    format!(
        "{name} gives the right answers, but slows down too fast as its input grows. When `{input}` goes from {} to {}, it takes {} times as many steps, where {model} would do.",
        first.0,
        last.0,
        times(first.2, last.2)
    )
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
    [(clues.depends_on_padding, outside), (clues.depends_on_junk, unset)]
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
