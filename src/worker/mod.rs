//! The confined child: the only place where a submission runs. It observes and never judges.
#![allow(unsafe_code)]

mod buffers;
mod checker;
mod file_store;
mod files;
mod guarded;
mod handlers;
mod heap;
mod keyboard;
mod libc_state;
mod library;
mod overtime;
mod plans;
pub mod protocol;
mod reach;
mod shadow;
mod sink;
mod stack;
mod state;
mod streams;
mod variables;
mod watch;

use std::{
    convert::Infallible,
    ffi::CStr,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use anyhow::Result;
use rkyv::primitive::ArchivedUsize;

use self::{
    libc_state::{Dice, heap_end},
    library::Loaded,
    plans::Plans,
    protocol::{Batch, ReplyWriter, RunOptions, Stage},
    shadow::Shadow,
    watch::Watch,
};
use crate::{
    domain::{ArchivedAction, ArchivedArgument, ArchivedPlan},
    sandbox::{self, ChildSetUp, SharedFile, WorkerFiles},
};

pub use libc_state::LibcState;
pub use library::{is_provided, load_system_libraries};
pub use plans::{Pack, PlanId};
pub use sink::MAX_OUTPUT_BYTES;
pub use watch::{hurried_budget, step_budget, time_for_steps};

/// The exit code of a worker whose own code faulted after a call had scribbled on its memory.
pub const DAMAGED: i32 = 125;

/// A worker whose calls have left so much allocated ends, and the next one goes on.
const LEAKED_BYTES: usize = 32 << 20;
const OWN_STACK_BYTES: usize = 8 << 20;

/// Runs the trials in order, until one stops or the worker is no longer as good as new.
pub fn run(set_up: &mut ChildSetUp, files: WorkerFiles) -> Result<Infallible> {
    let batch: Batch = postcard::from_bytes(sandbox::map_to_read(&files.batch)?)?;
    let plans = Plans::map(&files.plans)?;
    // SAFETY: the grader only reads this file, and its descriptor is closed before any C runs.
    let reply = ReplyWriter::new(unsafe { SharedFile::map(&files.reply, batch.reply_bytes)?.into_bytes() });
    let mut watch = Watch::start(reply, &batch)?;
    // Constructors run at load, so confinement comes first.
    let path = set_up.lock(files)?;
    let outcome = catch_unwind(AssertUnwindSafe(|| run_all(&mut watch, &path, &batch, &plans)));
    watch.with(|state| {
        state.finish(if matches!(outcome, Ok(Ok(()))) { Stage::Finished } else { Stage::Failed })
    })
}

fn run_all(watch: &mut Watch, path: &str, batch: &Batch, plans: &Plans) -> Result<()> {
    if batch.image.checked.is_some_and(|checked| checked.constructs) {
        // A constructor runs on our own stack, and marks its variables there.
        let here = ptr::from_ref(&path) as usize;
        Shadow::of(here - OWN_STACK_BYTES..here)?;
    }
    let libc_start = heap_end();
    let mut library = watch.during_load(|| Loaded::load(path, &batch.image))?;
    let checker = library.checker(&batch.image, libc_start)?;
    watch.with(|state| state.checker = checker);
    sandbox::fresh_heap();
    let mut addresses = Vec::with_capacity(8);
    let heap_start = heap_end();
    for &(id, mut options) in &batch.trials {
        // SAFETY: the runner sends a pack together with ids from it.
        let plan = unsafe { plans.get(id) };
        options.padding = options.padding.with_decoy(plan.decoy.as_ref().copied());
        library.reset(plan.constants.iter().map(|constant| constant.to_native()))?;
        sandbox::fill_new_blocks(options.padding.junk);
        watch.with(|state| {
            state.files.start_with(&plan.world.files);
            state.dice = Dice::new(plan.world.random.as_deref());
        });
        run_trial(watch, &library, plan, options, batch, &mut addresses)?;
        let is_spent =
            batch.image.libc_state == LibcState::CannotBeReset || heap_end() > heap_start + LEAKED_BYTES;
        if !watch.with(|state| state.send()) || is_spent {
            break;
        }
        watch.with(|state| state.close_descriptors());
        batch.image.libc_state.reset();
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
    watch.with(|state| {
        state.checker.iter_mut().try_for_each(|checker| checker.begin(plan, options.padding.junk))
    })?;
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
                state
                    .buffers
                    .contents(number(buffer))
                    .iter_mut()
                    .zip(&state.seen.returned)
                    .for_each(|(kept, byte)| *kept = *byte);
            }),
            ArchivedAction::Call { function, .. } if !observed && is_skipped(number(function)) => {}
            ArchivedAction::Call { function, arguments } => {
                let mut streams = Vec::new();
                watch.with(|state| {
                    if observed && plan.restores_files {
                        state.files.restore();
                    }
                    for argument in arguments.iter() {
                        if let ArchivedArgument::Stream { name, is_written } = argument {
                            streams.push(state.open_stream(
                                CStr::from_bytes_until_nul(name).unwrap_or_default(),
                                *is_written,
                            ));
                        }
                    }
                    let mut opened = streams.iter();
                    let address = |argument: &ArchivedArgument| match argument {
                        ArchivedArgument::Stream { .. } => {
                            opened.next().map_or(0, |stream| ptr::from_ref(stream) as usize)
                        }
                        ArchivedArgument::Word(word) => ptr::from_ref(word) as usize,
                        ArchivedArgument::Buffer(buffer) => state.buffers.addresses(number(buffer)).start,
                        ArchivedArgument::Held(buffer) => {
                            reach::words(state.buffers.contents(number(buffer))).next().unwrap_or(0)
                        }
                        ArchivedArgument::Words(words) => words.as_ptr() as usize,
                        ArchivedArgument::Null => 0,
                    };
                    addresses.clear();
                    addresses.extend(arguments.iter().map(address));
                });
                // SAFETY: the plan was made for this signature, and each address is of the plan, a buffer or a stream.
                let call = unsafe { library.prepare(number(function), addresses) };
                let has_hung = batch.hung.contains(call.function);
                watch.during_call(call, plan, index, options, has_hung)?;
            }
        }
    }
    watch.with(|state| state.seen.changes.extend(state.buffers.changes()));
    Ok(())
}
