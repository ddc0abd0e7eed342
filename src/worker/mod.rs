//! The confined child: the only place where a submission runs. It observes and never judges.

mod buffers;
mod library;
pub mod protocol;
mod state;
mod watch;

use std::{
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
};

use anyhow::Result;

use self::{
    library::Loaded,
    protocol::{Batch, Conditions, REPLY_BYTES, ReplyWriter, Stage},
    watch::Watch,
};
use crate::{
    model::{Argument, Change, Plan, Step},
    sandbox::{self, Cell, InputFile, Streams, WorkerFiles},
};

pub use library::{is_provided, load_system_libraries};
pub use watch::{step_budget, time_for_steps};

/// The exit code of a worker whose own code faulted after a call had scribbled on its memory.
pub const DAMAGED: i32 = 125;

/// Runs the trials in order, until one stops or the reply is full.
pub fn run(cell: &mut Cell, files: WorkerFiles) -> Result<Infallible> {
    let batch: Batch = postcard::from_bytes(sandbox::map_to_read(&files.batch)?)?;
    let plans = sandbox::map_to_read(&files.plans)?;
    let reply = ReplyWriter::new(sandbox::map_to_write(&files.reply, REPLY_BYTES)?);
    let watch = Watch::start(reply, Streams::capture(watch::on_read)?)?;
    let mut input = InputFile::new()?;
    // Constructors run at load, so confinement comes first.
    let path = cell.lock(files)?;
    sandbox::fill_new_memory();
    let outcome = catch_unwind(AssertUnwindSafe(|| run_all(&watch, &path, &batch, plans, &mut input)));
    watch.with(|state| {
        state.finish(if matches!(outcome, Ok(Ok(()))) { Stage::Finished } else { Stage::Failed })
    })
}

fn run_all(watch: &Watch, path: &str, batch: &Batch, plans: &[u8], input: &mut InputFile) -> Result<()> {
    let mut library = watch.during_load(|| Loaded::load(path, &batch.image))?;
    for &(start, mut conditions) in &batch.trials {
        let plan: Plan = postcard::from_bytes(&plans[start..])?;
        conditions.surroundings = conditions.surroundings.with_decoy(plan.decoy);
        library.reset(&plan.constants)?;
        input.fill(plan.file.as_deref().map(Vec::as_slice))?;
        run_trial(watch, &library, &plan, conditions, batch)?;
        if !watch.with(|state| state.send()) {
            break;
        }
    }
    Ok(())
}

fn run_trial(
    watch: &Watch,
    library: &Loaded,
    plan: &Plan,
    conditions: Conditions,
    batch: &Batch,
) -> Result<()> {
    watch.with(|state| state.buffers.place(plan, conditions.surroundings))?;
    let mut addresses = Vec::with_capacity(8);
    for (index, step) in plan.steps.iter().enumerate() {
        let observed = index + 1 == plan.steps.len();
        match step {
            Step::Write { buffer, bytes } => watch.with(|state| {
                let contents = state.buffers[*buffer].contents();
                state.seen.overwritten |= contents != bytes.as_slice();
                contents.copy_from_slice(bytes);
            }),
            Step::Keep { buffer } => watch.with(|state| {
                state.buffers[*buffer]
                    .contents()
                    .iter_mut()
                    .zip(&state.seen.returned)
                    .for_each(|(kept, byte)| *kept = *byte);
            }),
            Step::Call { function, .. }
                if !observed && (conditions.skipped | batch.absent) >> function & 1 == 1 => {}
            Step::Call { function, arguments } => {
                watch.with(|state| {
                    let address = |argument: &Argument| match argument {
                        Argument::Word(bytes) => bytes.as_ptr() as usize,
                        Argument::Bytes(bytes) => bytes.as_ptr() as usize,
                        Argument::Buffer(buffer) => state.buffers[*buffer].address(),
                        Argument::Null => 0,
                    };
                    addresses.clear();
                    addresses.extend(arguments.iter().map(address));
                });
                let call = library.prepare(*function, &addresses);
                watch.during_call(
                    call,
                    plan,
                    index,
                    conditions.surroundings,
                    batch.hung >> function & 1 == 1,
                )?;
            }
        }
    }
    watch.with(|state| {
        for (buffer, guarded) in state.buffers.iter_mut().enumerate() {
            state.seen.changes.extend(Change::between(buffer, plan.before(buffer), guarded.contents()));
        }
    });
    Ok(())
}
