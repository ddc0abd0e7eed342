//! A spent budget proves that a call is slow, and not that it is endless. This finds out which it is.

use anyhow::Result;

use super::shrink::Example;
use crate::{
    domain::{Cause, Observation, Stop, Trial},
    runner::Runner,
    source::LoopFacts,
    worker::protocol::{Patience, RunOptions},
};

/// No honest way of handling small inputs takes this many. It is about a second.
const STEPS_THAT_PROVE_IT: u64 = 400_000_000;
/// The most that a small scenario has for any number or length.
const SMALL: u64 = 1000;
/// The same for loops inside loops, which may be a search by brute force.
const TINY: u64 = 10;

pub enum Settled {
    /// If it is unfinished, it is endless.
    Known(Observation),
    /// A person has to decide.
    Unknown(Observation),
}

/// `seen` is what the trial does alone. `smallest` finds the smallest scenario that spends its
/// budget too, unless this one is as small as any. A built-in assignment calls for no search, but one that `has_model` may.
pub fn settle(
    runner: &mut Runner,
    has_model: bool,
    (trial, options): (&Trial, RunOptions),
    mut seen: Observation,
    smallest: impl Fn(&mut Runner, &Observation) -> Result<Option<Example>>,
) -> Result<Settled> {
    // Each round has patience with one more function.
    while let Some(stop) = seen.stop.filter(|_| seen.is_unfinished()) {
        let Some(function) = trial.plan.function_at(stop.action) else { break };
        let loops = runner.library(trial)?.loops_round(stop.at);
        let all = |test: fn(&LoopFacts) -> bool| !loops.is_empty() && loops.iter().all(|each| test(each));
        let small = if has_model && !all(|each| each.is_flat) { TINY } else { SMALL };
        let must_end = all(|each| each.is_counted) && stop.cause != Cause::EndlessOutput;
        let only_tallies =
            |each: &LoopFacts| stop.changing.is_some_and(|words| usize::from(words) <= each.tallies);
        let is_known = stop.cause == Cause::EndlessLoop
            || loops.iter().any(|each| each.is_stuck || only_tallies(each))
            || runner.endless.iter().any(|(other, known)| *other == function && known.is_like(&stop));
        if !is_known && runner.patience.functions.contains(function) {
            return Ok(Settled::Unknown(seen));
        }
        let is_endless = is_known
            || stop.cause != Cause::OutOfCalls && {
                let smaller = smallest(runner, &seen)?;
                let is_small = smaller.as_ref().is_none_or(|example| example.scenario.magnitude() <= small);
                let tried = smaller.as_ref().map_or(trial, |example| &example.trial);
                match with_far_more_steps(runner, (tried, options), function)?.map(|stop| stop.cause) {
                    Some(Cause::EndlessLoop) => true,
                    // Endless or not, that is far more than the model prints.
                    Some(Cause::EndlessOutput) if !trial.plan.world.arguments.is_empty() => true,
                    Some(Cause::OutOfSteps | Cause::EndlessOutput) => is_small && !must_end,
                    Some(Cause::OutOfTime) => {
                        // More steps are no use to a call that spends its time in libc.
                        runner.patience =
                            Patience { functions: runner.patience.functions.with(function), spare_steps: 0 };
                        return Ok(Settled::Unknown(seen));
                    }
                    _ => false,
                }
            };
        if is_endless {
            runner.note_endless(function, stop);
            break;
        }
        runner.patience.functions.insert(function);
        seen = runner.run_alone((trial, options))?;
    }
    Ok(Settled::Known(seen))
}

/// How the function is stopped, if it still is.
fn with_far_more_steps(
    runner: &mut Runner,
    run: (&Trial, RunOptions),
    function: usize,
) -> Result<Option<Stop>> {
    let usual = runner.patience;
    let spare_steps = STEPS_THAT_PROVE_IT.max(4 * crate::worker::step_budget(run.0.plan.scale));
    runner.patience = Patience { functions: usual.functions.with(function), spare_steps };
    let seen = runner.run_alone(run);
    runner.patience = usual;
    Ok(seen?.stop.filter(|stop| run.0.plan.function_at(stop.action) == Some(function)))
}
