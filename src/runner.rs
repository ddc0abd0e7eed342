//! The parent's end of the worker protocol: trials go in, observations come out.

use std::{iter, os::unix::fs::FileExt, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::{
    compile::{Build, Library},
    domain::{Cause, FunctionSet, Observation, Plan, Room, Stop, Trial},
    sandbox::{Exit, Launcher, Limits},
    worker::{
        self, Pack, PlanId,
        protocol::{Batch, HEADER_BYTES, Patience, Reply, RunOptions, Stage, Study},
    },
};

/// For all of one submission's calls. A usual one needs about a hundredth of a second.
const TOTAL_CPU: Duration = Duration::from_secs(30);
/// For all the calls of one submission's slow functions: about ten seconds.
const SPARE_STEPS: u64 = 5_000_000_000;
/// The spare steps have time of their own, so that a slow machine gives the verdict that a fast one does.
const SPARE_CPU: Duration = Duration::from_secs(60);
const MEMORY_BYTES: u64 = 512 << 20;
/// Stands behind the worker's own watch on each call, which a submission could sabotage.
const CPU_WITHOUT_PROGRESS: Duration = Duration::from_secs(1);

/// The submission as a whole needs more than it is given, so its mark is not known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OverLimit(&'static str);

pub struct Runner<'a> {
    launcher: &'a Launcher,
    pub build: &'a Build,
    cpu_left: Duration,
    spare_cpu_left: Duration,
    /// The loops that are known to be endless, each with the function whose call it stopped.
    pub endless: Vec<(usize, Stop)>,
    /// Whether hurrying has cut short a call that would have ended.
    pub is_slow: bool,
    pub patience: Patience,
    /// In a library of mutants, the one that every call runs.
    pub mutant: Option<u32>,
}

impl<'a> Runner<'a> {
    pub fn new(launcher: &'a Launcher, build: &'a Build) -> Self {
        let patience = Patience { functions: FunctionSet::default(), spare_steps: SPARE_STEPS };
        Self {
            launcher,
            build,
            cpu_left: TOTAL_CPU,
            spare_cpu_left: SPARE_CPU,
            endless: Vec::new(),
            is_slow: false,
            patience,
            mutant: None,
        }
    }

    /// For another build of the same submission.
    pub fn of<'b>(&self, build: &'b Build) -> Runner<'b>
    where
        'a: 'b,
    {
        Runner::new(self.launcher, build)
    }

    /// The verdicts are settled, so their examples get time of their own.
    pub fn renew(&mut self) {
        (self.cpu_left, self.patience.spare_steps) = (TOTAL_CPU, SPARE_STEPS / 5);
    }

    pub fn library(&self, trial: &Trial) -> Result<&'a Arc<Library>> {
        self.build.library(&trial.size).with_context(|| format!("nothing was built for size {}", trial.size))
    }

    /// Runs trials in one fresh worker. Observes at least the first, and none after one that stops.
    pub fn run(&mut self, trials: &[(&Trial, RunOptions)]) -> Result<Vec<Observation>> {
        let pack = Pack::new(trials.iter().map(|(trial, _)| &trial.plan))?;
        Ok(self.run_packed(trials, &pack, &pack.plans)?.collect())
    }

    /// Like [`Runner::run`], for trials whose plans are in a pack already, under these ids.
    pub fn run_packed(
        &mut self,
        trials: &[(&Trial, RunOptions)],
        pack: &Pack,
        ids: &[PlanId],
    ) -> Result<impl Iterator<Item = Observation> + use<>> {
        let (first, _) = trials.first().context("a worker was given nothing to do")?;
        let library = self.library(first)?;
        if library.image.data.len() as u64 > MEMORY_BYTES / 2 {
            bail!(OverLimit("its global variables take more than 256 MB"));
        }
        let shares_library =
            |trial: &Trial| self.build.library(&trial.size).is_some_and(|other| Arc::ptr_eq(other, library));
        let trials = &trials[..trials.iter().take_while(|(trial, _)| shares_library(trial)).count()];

        let scale = trials.iter().map(|(trial, _)| trial.plan.scale).max().unwrap_or(0);
        let (spare, spare_cpu) = match self.patience.functions.is_empty() {
            true => (0, Duration::ZERO),
            false => (self.patience.spare_steps, self.spare_cpu_left),
        };
        let reply_bytes =
            Reply::room(trials.iter().map(|(trial, _)| largest_observation(&trial.plan)).max().unwrap_or(0));
        let limits = Limits {
            // Long tests must not take the submission's memory.
            memory_bytes: MEMORY_BYTES + (reply_bytes + pack.byte_count) as u64,
            file_bytes: worker::MAX_OUTPUT_BYTES as u64,
            cpu: self.cpu_left + spare_cpu,
            cpu_without_progress: CPU_WITHOUT_PROGRESS
                + worker::time_for_steps(worker::step_budget(scale) + spare),
        };
        let study = |options: &RunOptions| self.mutant.map_or(options.study, Study::Mutant);
        let picked = trials
            .iter()
            .zip(ids)
            .map(|((_, options), id)| (*id, RunOptions { study: study(options), ..*options }));
        let hung = self.endless.iter().map(|(function, _)| *function).collect();
        let batch = Batch {
            image: library.image.clone(),
            trials: picked.collect(),
            absent: library.absent(),
            hung,
            patience: self.patience,
            reply_bytes,
            room_for_files: trials.iter().filter_map(|(trial, _)| Some(trial.plan.room?.files)).max(),
        };
        let (ended, file) =
            self.launcher.run_worker(&postcard::to_vec(&batch)?, &pack.file, &library.file, limits)?;
        self.spare_cpu_left -= ended.cpu.min(spare_cpu);
        self.cpu_left = self.cpu_left.saturating_sub(ended.cpu.saturating_sub(spare_cpu));
        if ended.exit == Exit::OutOfCpu || self.cpu_left.is_zero() {
            bail!(OverLimit("it used more than 30 seconds of processor time in all"));
        }
        let mut bytes = vec![0; HEADER_BYTES];
        file.read_exact_at(&mut bytes, 0).context("a worker ended before it began")?;
        bytes.resize(Reply::length(&bytes, reply_bytes), 0);
        file.read_exact_at(&mut bytes, 0).context("cannot read a worker's reply")?;

        let reply = Reply::new(bytes);
        self.patience.spare_steps = self.patience.spare_steps.saturating_sub(reply.spent());
        let constants = library.constants.clone();
        let observations = complete(reply, ended.exit, trials.len())?;
        Ok(observations
            .map(move |seen| Observation { constants: seen.read_input.then(|| constants.clone()), ..seen }))
    }

    /// Later workers are less patient with a function that has hung.
    pub fn note_endless(&mut self, function: usize, stop: Stop) {
        self.endless.push((function, stop));
    }

    /// Observes every trial, starting another worker after a stop only if more are asked for.
    pub fn observations(
        &mut self,
        mut trials: &[(&Trial, RunOptions)],
    ) -> impl Iterator<Item = Result<Observation>> {
        let batches = iter::from_fn(move || {
            let batch = (!trials.is_empty()).then(|| self.run(trials))?;
            trials = &trials[batch.as_ref().map_or(trials.len(), Vec::len)..];
            Some(batch)
        });
        batches.flatten_ok()
    }

    pub fn run_alone(&mut self, trial: (&Trial, RunOptions)) -> Result<Observation> {
        self.run(&[trial])?.pop().context("a worker observed nothing")
    }
}

/// A bound on its bytes, so that a forged reply cannot cost much more than an honest one.
fn largest_observation(plan: &Plan) -> usize {
    const WITH_NO_ROOM: usize = 8 << 20;
    let effects =
        |room: Room| room.bytes as usize * (usize::from(room.files) + 10) + 4 * plan.world.byte_count();
    WITH_NO_ROOM + plan.room.map_or(0, effects)
}

/// At least one observation, and at most one for each trial. A worker that ends without a last word
/// has failed the call that it was making.
fn complete(
    mut reply: Reply,
    exit: Exit,
    trials: usize,
) -> Result<impl Iterator<Item = Observation> + use<>> {
    let cause = match exit {
        Exit::Code(code) if code != worker::DAMAGED => Cause::Exited(code),
        Exit::NoProgress | Exit::OutOfCpu => Cause::OutOfTime,
        Exit::FileTooLarge => Cause::EndlessOutput,
        Exit::Code(_) | Exit::Fault => Cause::Crashed,
    };
    let stop = Some(Stop { cause, action: reply.action, at: [None; 2], changing: None });
    let cut_off = move || Observation { stop, ..Observation::default() };
    let first = reply.next();
    ensure!(
        first.is_some() || reply.stage != Stage::Failed,
        "a worker could not load or call the compiled submission"
    );
    let observations = iter::successors(first.or_else(|| Some(cut_off())), move |last| match last.stop {
        Some(_) => None,
        None => reply.next().or_else(|| (reply.stage == Stage::Running).then(cut_off)),
    });
    Ok(observations.take(trials))
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn any_reply_observes_the_first_trial_and_no_more_than_were_sent(
            bytes in vec(prop_oneof![9 => Just(0), 1 => any::<u8>()], 0..300),
            trials in 1..5_usize,
        ) {
            let reply = Reply::new(bytes);
            prop_assume!(reply.stage != Stage::Failed);
            let observations: Vec<_> = complete(reply, Exit::Fault, trials).unwrap().collect();
            prop_assert!((1..=trials).contains(&observations.len()));
            prop_assert!(observations.iter().rev().skip(1).all(|seen| seen.stop.is_none()));
        }
    }
}
