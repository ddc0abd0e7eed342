//! Says how a check fails, in words that suit any assignment.

use super::{holds, region::Sides, shapes, snapshot, status, wrong_text};
use crate::domain::{
    Care, Check, Closeness, Evidence, Finding, Observation, Opinion, Output, Trial, is_junk, lines,
    shown_lines,
};

const SHOWN_AT_START: usize = 10;
const SHOWN_AT_END: usize = 3;

/// One sentence for each of these checks that fails, with its evidence.
pub fn explain<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    trial: &Trial,
    seen: &Observation,
) -> Finding {
    let (mut faults, mut evidence) = (Vec::new(), Vec::new());
    for check in checks.into_iter().filter(|check| !holds(check, trial, seen)) {
        let Finding { summary, evidence: more } = match check {
            Check::Ends(code) => Finding { summary: wrong_ending(*code, seen.exited), evidence: Vec::new() },
            // That it did not return has been said.
            Check::Returns(..) if seen.exited.is_some() => continue,
            Check::Returns(..) | Check::Leaves(..) => {
                let Some(sides) = Sides::of(check, trial, seen) else { continue };
                sides.region().show(&sides.how.name, &mut evidence);
                faults.push(if matches!(check, Check::Returns(..)) {
                    wrong_result(&sides)
                } else {
                    wrong_contents(&sides)
                });
                continue;
            }
            Check::Prints(text) if text.care == Care::Rows => {
                beside(&text.expected, wrong_rows(&text.expected, &seen.output), &seen.output)
            }
            Check::Prints(text) if text.care == Care::RowEdges => {
                let printed = &seen.output.start;
                let tidy: Vec<_> =
                    lines(printed).take(100).flat_map(|line| line.iter().copied().chain(*b"\n")).collect();
                beside(picture(trial).unwrap_or(&tidy), wrong_blanks(printed), &seen.output)
            }
            Check::Prints(text) => wrong_text::explain(text, trial, seen),
            Check::Matches(channel, pattern) => wrong_text::unmatched(channel, pattern.as_str(), trial, seen),
            Check::Status { code, is_exact } => {
                Finding { summary: wrong_status(*code, *is_exact, status(seen)), evidence: Vec::new() }
            }
            Check::Removes(name) => {
                Finding { summary: format!("It should leave no file called {name}."), evidence: Vec::new() }
            }
            Check::Shaped(wanted) => shapes::difference(wanted, snapshot(seen))
                .map(|found| found.explain(wanted, snapshot(seen)))
                .unwrap_or_default(),
            Check::Frees { consumed, .. } => {
                Finding { summary: leaks(seen, *consumed), evidence: Vec::new() }
            }
            Check::IfRefused(_, checks) => explain(checks.iter().collect::<Vec<_>>(), trial, seen),
            Check::FreesSome => Finding { summary: "It frees nothing.".into(), evidence: Vec::new() },
            Check::Grows(_) => continue,
            Check::Satisfies(judge) => judge(seen).unwrap_or_default(),
            Check::Consults(same, checker) => {
                let (Opinion::Invalid(summary) | Opinion::Unknown(summary)) = checker(seen) else { continue };
                let summary =
                    summary + " Several answers may be valid, and the expected one here is just one of them.";
                Finding { summary, ..explain(same.iter().collect::<Vec<_>>(), trial, seen) }
            }
        };
        faults.push(summary);
        evidence.extend(more);
    }
    Finding { summary: faults.join(" "), evidence }
}

/// Adds what a call had printed when it was stopped. A picture that was wanted takes the place of other evidence.
pub fn printed_before_a_stop(finding: &mut Finding, trial: &Trial, seen: &Observation) {
    if !seen.output.is_empty()
        && !finding.evidence.iter().any(|each| matches!(each, Evidence::Terminal { .. }))
    {
        finding.evidence.retain(|_| picture(trial).is_none());
        finding
            .evidence
            .extend(beside(picture(trial).unwrap_or_default(), String::new(), &seen.output).evidence);
    }
}

fn picture(trial: &Trial) -> Option<&[u8]> {
    trial.checks.iter().find_map(|check| match check {
        Check::Prints(text) if text.care == Care::Rows => Some(&*text.expected),
        _ => None,
    })
}

fn beside(expected: &[u8], summary: String, output: &Output) -> Finding {
    let expected = shown_lines(expected);
    Finding { summary, evidence: vec![Evidence::Text { actual: excerpt(output, expected.len()), expected }] }
}

fn leaks(seen: &Observation, consumed: u64) -> String {
    let blocks = |is_own: bool| {
        let own = seen.lost(consumed).filter(|leak| leak.made_at.is_some() == is_own);
        let whose = if is_own { "allocated" } else { "was given" };
        match own.fold(0_u64, |all, leak| all.saturating_add(leak.blocks)) {
            0 => None,
            1 => Some(format!("a block that it {whose}")),
            count => Some(format!("{count} blocks that it {whose}")),
        }
    };
    let all: Vec<_> = [true, false].into_iter().filter_map(blocks).collect();
    format!("It leaks memory: it never frees {}, and afterwards nothing points there.", all.join(" and "))
}

fn wrong_ending(expected: Option<i32>, actual: Option<i32>) -> String {
    let did = actual.map_or("returned".into(), |code| format!("called exit({code})"));
    let should = expected.map_or("return".into(), |code| format!("call exit({code})"));
    format!("It should {should} here, but it {did}.")
}

fn wrong_result(sides: &Sides) -> String {
    let counts = match sides.how.closeness {
        Closeness::Truth(_) if sides.signs().is_some() => " Only whether it is 0 counts.",
        Closeness::Sign(_) if sides.signs().is_some() => " Only its sign counts.",
        _ => "",
    };
    format!("It returned the wrong value.{counts}")
}

fn wrong_contents(Sides { bytes: [before, expected, actual], how, .. }: &Sides) -> String {
    let name = &how.name;
    if expected == before {
        format!("It changed `{name}`, which should stay as it was for this input.")
    } else if actual == before || is_junk(before) && is_junk(actual) {
        format!("It left `{name}` as it was, and should have changed it.")
    } else {
        format!("It left the wrong contents in `{name}`.")
    }
}

fn wrong_status(expected: u8, is_exact: bool, actual: u8) -> String {
    let should = if is_exact || expected == 0 { format!("be {expected}") } else { "not be 0".into() };
    format!("Its exit status, which main returns or exit is given, should {should}. It was {actual}.")
}

fn wrong_rows(expected: &[u8], output: &Output) -> String {
    let (wanted, got) = (lines(expected).count(), lines(&output.start).count());
    match lines(expected).zip(lines(&output.start)).position(|(expected, actual)| expected != actual) {
        _ if output.is_empty() => "It printed nothing.".into(),
        _ if !output.end.is_empty() => "It printed far more than it should.".into(),
        _ if wanted != got => format!("It should print {wanted} lines, but it printed {got}."),
        Some(_) => "It printed something else on the lines that are marked.".into(),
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
