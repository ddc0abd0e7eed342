//! The one comparer: holds an observation against a trial's checks. Every verdict comes from here.

mod explain;
mod printed;
mod region;

pub use self::explain::{explain, printed_before_a_stop};
use self::region::Sides;
use crate::domain::{Cause, Check, Observation, Stop, Trial};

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
    let stop = seen.stop.filter(|stop| stop.action < trial.plan.actions.len().saturating_sub(1))?;
    trial.plan.function_at(stop.action)
}

pub fn holds(check: &Check, trial: &Trial, seen: &Observation) -> bool {
    match check {
        Check::Ends(code) => seen.exited == *code,
        Check::Returns(expected, _) if *expected == seen.returned => true,
        Check::Leaves(variable, change, _) if seen.change(variable.0) == change.as_ref() => true,
        Check::Returns(..) | Check::Leaves(..) => {
            Sides::of(check, trial, seen).is_some_and(|sides| sides.are_close())
        }
        Check::Prints(text, care) => {
            seen.output.whole().is_some_and(|printed| printed::accepts(*care, text, &printed))
        }
        Check::Satisfies(judge) => judge(seen).is_none(),
    }
}
