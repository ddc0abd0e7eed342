//! The confined child: the only place where a submission runs. It observes and never judges.
#![allow(unsafe_code)]

mod buffers;
mod file_store;
mod files;
mod guarded;
mod library;
mod overtime;
mod plans;
pub mod protocol;
mod stack;
mod state;
mod streams;
mod watch;

use std::{
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use anyhow::Result;
use rkyv::primitive::ArchivedUsize;

use self::{
    library::Loaded,
    plans::Plans,
    protocol::{Batch, REPLY_BYTES, ReplyWriter, RunOptions, Stage},
    streams::Streams,
    watch::Watch,
};
use crate::{
    domain::{ArchivedAction, ArchivedArgument, ArchivedPlan},
    sandbox::{self, ChildSetUp, SharedFile, WorkerFiles},
};

pub use library::{is_provided, load_system_libraries};
pub use plans::{Pack, PlanId};
pub use streams::MAX_OUTPUT_BYTES;
pub use watch::{step_budget, time_for_steps};

/// The exit code of a worker whose own code faulted after a call had scribbled on its memory.
pub const DAMAGED: i32 = 125;

/// Runs the trials in order, until one stops or the reply is full.
pub fn run(set_up: &mut ChildSetUp, files: WorkerFiles) -> Result<Infallible> {
    let batch: Batch = postcard::from_bytes(sandbox::map_to_read(&files.batch)?)?;
    let plans = Plans::map(&files.plans)?;
    // SAFETY: the grader only reads this file, and its descriptor is closed before any C runs.
    let reply = ReplyWriter::new(unsafe { SharedFile::map(&files.reply, REPLY_BYTES)?.into_bytes() });
    let mut watch = Watch::start(reply, Streams::capture(watch::on_read)?, &batch)?;
    // Constructors run at load, so confinement comes first.
    let path = set_up.lock(files)?;
    let outcome = catch_unwind(AssertUnwindSafe(|| run_all(&mut watch, &path, &batch, &plans)));
    watch.with(|state| {
        state.finish(if matches!(outcome, Ok(Ok(()))) { Stage::Finished } else { Stage::Failed })
    })
}

fn run_all(watch: &mut Watch, path: &str, batch: &Batch, plans: &Plans) -> Result<()> {
    let mut library = watch.during_load(|| Loaded::load(path, &batch.image))?;
    sandbox::fresh_heap();
    let mut addresses = Vec::with_capacity(8);
    for &(id, mut options) in &batch.trials {
        // SAFETY: the runner sends a pack together with ids from it.
        let plan = unsafe { plans.get(id) };
        options.padding = options.padding.with_decoy(plan.decoy.as_ref().copied());
        library.reset(plan.constants.iter().map(|constant| constant.to_native()))?;
        sandbox::fill_new_blocks(options.padding.junk);
        watch.with(|state| state.files.start_with(&plan.world.files));
        run_trial(watch, &library, plan, options, batch, &mut addresses)?;
        if !watch.with(|state| state.send()) {
            break;
        }
    }
    Ok(())
}

fn run_trial(
    watch: &mut Watch,
    library: &Loaded,
    plan: &'static ArchivedPlan,
    options: RunOptions,
    batch: &Batch,
    addresses: &mut Vec<usize>,
) -> Result<()> {
    let number = |archived: &ArchivedUsize| archived.to_native() as usize;
    watch.with(|state| state.buffers.place(plan, options.padding))?;
    for (index, action) in plan.actions.iter().enumerate() {
        let observed = index + 1 == plan.actions.len();
        let is_skipped = |function| {
            batch.absent.contains(function)
                || index >= options.skipped_from && options.skipped.contains(function)
        };
        match action {
            ArchivedAction::Write { buffer, bytes } => {
                watch.with(|state| state.seen.overwritten |= state.buffers.write(number(buffer), bytes));
            }
            ArchivedAction::Keep { buffer } => watch.with(|state| {
                state.buffers[number(buffer)]
                    .contents()
                    .iter_mut()
                    .zip(&state.seen.returned)
                    .for_each(|(kept, byte)| *kept = *byte);
            }),
            ArchivedAction::Call { function, .. } if !observed && is_skipped(number(function)) => {}
            ArchivedAction::Call { function, arguments } => {
                watch.with(|state| {
                    let address = |argument: &ArchivedArgument| match argument {
                        ArchivedArgument::Word(word) => ptr::from_ref(word) as usize,
                        ArchivedArgument::Buffer(buffer) => state.buffers[number(buffer)].address(),
                        ArchivedArgument::Null => 0,
                    };
                    addresses.clear();
                    addresses.extend(arguments.iter().map(address));
                });
                // SAFETY: the plan was made for this signature, and each address is of the plan or of a buffer.
                let call = unsafe { library.prepare(number(function), addresses) };
                let has_hung = batch.hung.contains(call.function);
                watch.during_call(call, plan, index, options, has_hung)?;
            }
        }
    }
    watch.with(|state| state.seen.changes.extend(state.buffers.changes()));
    Ok(())
}
