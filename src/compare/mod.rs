//! The one comparer: holds an observation against a trial's checks. Every verdict comes from here.

mod explain;
mod printed;
mod prompts;
mod region;
mod shapes;
mod style;
mod terminal;
mod tokens;
mod wrong_shape;
mod wrong_text;

use std::borrow::Cow;

use self::region::Sides;
pub use self::{
    explain::{explain, printed_before_a_stop},
    printed::says_the_same,
    prompts::{menu_of_model, of_model as prompts_of_model, without as without_prompts},
    terminal::terminal,
    wrong_text::wrong_word,
};
use crate::domain::{
    Care, Cause, Channel, Check, Closeness, Comparison, Evidence, History, Observation, Opinion, Output,
    Snapshot, Stop, Trial, Variable,
};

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
            (Self::Wrong(this), Flaw::Wrong(other)) => {
                matches!(this, Check::Frees { .. }) == matches!(other, Check::Frees { .. })
            }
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
    let whole = |channel| contents(channel, trial, seen)?.whole();
    match check {
        Check::Ends(code) => seen.exited == *code,
        Check::Returns(expected, _) if *expected == seen.returned => true,
        Check::Leaves(variable, change, _) if seen.change(variable.0) == change.as_ref() => true,
        Check::Returns(..) | Check::Leaves(..) => {
            Sides::of(check, trial, seen).is_some_and(|sides| sides.are_close())
        }
        Check::Status { code, is_exact: true } => status(seen) == *code,
        Check::Status { code, .. } => (status(seen) == 0) == (*code == 0),
        Check::Prints(wanted) => {
            whole(&wanted.channel).is_some_and(|actual| printed::accepts(wanted, wanted.care, &actual, seen))
        }
        Check::Matches(channel, pattern) => {
            whole(channel).is_some_and(|actual| pattern.is_match(&String::from_utf8_lossy(&actual)))
        }
        Check::Removes(name) => contents(&Channel::File(name.clone()), trial, seen).is_none(),
        Check::Shaped(wanted) => shapes::difference(wanted, snapshot(seen)).is_none(),
        Check::Frees { consumed, is_scored } => !is_scored || seen.lost(*consumed).next().is_none(),
        Check::IfRefused(was_refused, checks) => {
            *was_refused != seen.memory.as_ref().is_some_and(|memory| memory.was_refused)
                || checks.iter().all(|check| holds(check, trial, seen))
        }
        Check::FreesSome => seen.memory.as_ref().is_some_and(|memory| memory.has_freed),
        Check::Grows(_) => true,
        Check::Satisfies(judge) => judge(seen).is_none(),
        Check::Consults(same, checker) => {
            same.iter().all(|check| holds(check, trial, seen)) || matches!(checker(seen), Opinion::Valid)
        }
    }
}

/// Why it is not known whether the trial passes, if all that stands against it is a checker that could not say.
pub fn doubt(trial: &Trial, seen: &Observation) -> Option<String> {
    trial.checks.iter().find(|check| matches!(check, Check::Consults(..)))?;
    let Flaw::Wrong(Check::Consults(_, checker)) = flaw(trial, seen)? else { return None };
    if let Opinion::Unknown(why) = checker(seen) { Some(why) } else { None }
}

/// Whether a check of what is printed fails although the answer in it is right.
pub fn is_only_layout(check: &Check, seen: &Observation) -> bool {
    matches!(check, Check::Prints(wanted) if wanted.channel == Channel::Output && seen.output.whole().is_some_and(|actual| printed::accepts(wanted, Care::Answer, &actual, seen)))
}

/// The block behind a check that fails, where one is known: it leaks, or was freed and is still in use.
pub fn culprit(check: &Check, seen: &Observation) -> Option<History> {
    match check {
        Check::Shaped(wanted) => shapes::difference(wanted, snapshot(seen))?.culprit(),
        Check::Frees { consumed, .. } => seen
            .lost(*consumed)
            .find_map(|leak| leak.made_at)
            .map(|at| History { made_at: Some(at), freed_at: None }),
        _ => None,
    }
}

/// For a check of what a variable holds: that variable, and the offsets and the names of its first wrong cells.
pub fn wrong_cells(
    check: &Check,
    trial: &Trial,
    seen: &Observation,
) -> Option<(usize, Vec<(usize, String)>)> {
    let (Check::Leaves(variable, ..), mut sides) = (check, Sides::of(check, trial, seen)?) else {
        return None;
    };
    // Each takes a dozen comparisons of the whole.
    let most = if sides.bytes[0].len() <= 8 << 10 { 8 } else { 1 };
    Some((variable.0, std::iter::from_fn(|| sides.next_wrong_cell()).take(most).collect()))
}

/// The boards in a variable that holds these bytes, and words for the rest of it.
pub fn boards_in(Variable { name, of, .. }: &Variable, bytes: &[u8]) -> (Vec<Evidence>, Vec<String>) {
    let (how, (mut grids, mut others)) =
        (Comparison::new(name, of.clone(), Closeness::Exact), Default::default());
    Sides::between(bytes.into(), bytes.into(), vec![false; bytes.len()], &how).region().show_before(
        name,
        &mut grids,
        &mut others,
    );
    (grids, others)
}

fn snapshot(seen: &Observation) -> &Snapshot {
    static EMPTY: Snapshot = Snapshot(Vec::new());
    seen.memory.as_ref().map_or(&EMPTY, |memory| &memory.snapshot)
}

/// As a shell sees it.
fn status(seen: &Observation) -> u8 {
    seen.exited.unwrap_or(0) as u8
}

/// What a channel holds after the call.
enum Contents<'a> {
    Observed(&'a Output),
    /// A starting file that was not written to.
    Untouched(&'a [u8]),
}

impl<'a> Contents<'a> {
    fn whole(&self) -> Option<Cow<'a, [u8]>> {
        match *self {
            Self::Observed(output) => output.whole(),
            Self::Untouched(bytes) => Some(bytes.into()),
        }
    }
}

/// `None` for a file that is not there.
fn contents<'a>(channel: &Channel, trial: &'a Trial, seen: &'a Observation) -> Option<Contents<'a>> {
    let effects = seen.effects.as_deref();
    match channel {
        Channel::Output => Some(Contents::Observed(&seen.output)),
        Channel::Errors => {
            Some(effects.map_or(Contents::Untouched(&[]), |effects| Contents::Observed(&effects.errors)))
        }
        Channel::File(name) => {
            match effects
                .and_then(|effects| effects.files.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)))
            {
                Some((_, left)) => left.as_ref().map(Contents::Observed),
                None => trial.plan.world.file(name).map(|bytes| Contents::Untouched(bytes)),
            }
        }
    }
}
