//! Holds an observation against a trial's checks. Every verdict comes from here.

use crate::model::{Cause, Change, Check, Observation, Output, Stop, Trial, Value, lines};

#[derive(Clone, Copy)]
pub enum Flaw<'a> {
    Stopped(Stop),
    Wrong(&'a Check),
}

impl Flaw<'_> {
    /// Whether a smaller scenario still shows the same thing.
    pub fn is_like(&self, other: &Flaw) -> bool {
        match (self, other) {
            (Self::Stopped(this), Flaw::Stopped(other)) => {
                // Endless output shows what was printed, and so is kept apart.
                let is_silent = |cause: Cause| cause.is_unfinished() && cause != Cause::EndlessOutput;
                this.cause == other.cause || is_silent(this.cause) && is_silent(other.cause)
            }
            (Self::Wrong(_), Flaw::Wrong(_)) => true,
            _ => false,
        }
    }
}

/// The first thing that is wrong, or `None` if the trial passes.
pub fn flaw<'a>(trial: &'a Trial, seen: &Observation) -> Option<Flaw<'a>> {
    let wrong = || trial.checks.iter().find(|check| !holds(check, trial, seen)).map(Flaw::Wrong);
    seen.stop.map(Flaw::Stopped).or_else(wrong)
}

/// The function whose set-up call was stopped, if that is how the trial ended.
pub fn stopped_in_set_up(trial: &Trial, seen: &Observation) -> Option<usize> {
    let stop = seen.stop.filter(|stop| stop.step < trial.plan.steps.len().saturating_sub(1))?;
    trial.plan.function_at(stop.step)
}

fn holds(check: &Check, trial: &Trial, seen: &Observation) -> bool {
    match check {
        Check::Returns { of, value, within } => {
            of.decode(&seen.returned, &trial.size).is_some_and(|actual| is_close(value, &actual, *within))
        }
        Check::Holds { buffer, change, .. } if seen.change(*buffer) == change.as_ref() => true,
        Check::Holds { buffer, change, tolerance } => {
            let expected = Change::applied(change.as_ref(), trial.plan.before(*buffer));
            tolerance
                .as_ref()
                .is_some_and(|tolerates| tolerates(&expected, &seen.after(&trial.plan, *buffer)))
        }
        Check::Prints(text) => {
            whole(&seen.output).is_some_and(|printed| *text == printed || lines(text).eq(lines(&printed)))
        }
        Check::PrintsNoExtraBlanks => whole(&seen.output).is_some_and(|printed| {
            printed
                .split_inclusive(|byte| *byte == b'\n')
                .all(|line| line.len() > 1 && line.strip_suffix(b"\n") == Some(line.trim_ascii()))
        }),
        Check::Exits(code) => seen.exited == Some(*code),
        Check::Satisfies(judge) => judge(seen).is_none(),
    }
}

fn is_close(expected: &Value, actual: &Value, within: f64) -> bool {
    match (expected, actual) {
        (Value::Float(expected), Value::Float(actual)) => {
            expected == actual || (expected - actual).abs() < within
        }
        (Value::List(expected), Value::List(actual)) => {
            expected.len() == actual.len() && expected.iter().zip(actual).all(|(e, a)| is_close(e, a, within))
        }
        _ => expected == actual,
    }
}

fn whole(output: &Output) -> Option<Vec<u8>> {
    (output.cut == 0).then(|| [&output.start[..], &output.end].concat())
}
