//! Watches a running call, and ends the worker with a last observation when it goes wrong.
//!
//! Budgets are counted in steps (basic blocks), so a verdict is the same on any machine. CPU
//! ticks stand behind them for what steps do not count: libc, and an empty `for (;;);`.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_long},
    time::Duration,
};

use anyhow::Result;

use super::{
    file_store::{FileStore, SPARE_FILES},
    handlers::{self, in_c, on_draw, on_event, on_file, on_heap, on_read, on_seek, with_state},
    keyboard::Keyboard,
    libc_state::set_errno,
    library::Prepared,
    protocol::{Batch, ReplyWriter, RunOptions, Study},
    state::{Pace, State},
    streams::{Hooks, Streams},
};
use crate::{
    domain::{ArchivedAction, ArchivedPlan, ArchivedStdin, COVERAGE_BYTES, Cause, Effects, Trace},
    sandbox,
};

/// What `time` gives unless a scenario says: a day in November 2023.
const SOME_DAY: i64 = 1_700_000_000;
/// What libc does for a call counts as work too.
const BYTES_A_STEP: usize = 8;
/// In the code, as far as a trace tells them apart.
const PLACES: usize = 4096;
const PATIENT_TICKS: u32 = 40;
const IMPATIENT_TICKS: u32 = 2;
/// No machine is so slow that this many steps take a tick.
const STEPS_A_TICK: u64 = 1_000_000;

pub fn step_budget(scale: u32) -> u64 {
    1_000_000 + 20_000 * u64::from(scale)
}

/// Several times what a usual solution takes.
pub fn hurried_budget(scale: u32) -> u64 {
    step_budget(scale) / 20
}

/// The most processor time that so many steps are taken to need.
pub fn time_for_steps(steps: u64) -> Duration {
    sandbox::TICK * (steps / STEPS_A_TICK) as u32
}

/// The right to use the state while no C runs.
pub struct Watch {
    scans: bool,
}

impl Watch {
    /// At most once in a process.
    pub fn start(reply: ReplyWriter, batch: &Batch) -> Result<Self> {
        let streams =
            Streams::capture(Hooks { read: on_read, seek: on_seek }, batch.room_for_files.is_some())?;
        let planned = usize::from(batch.room_for_files.unwrap_or(0));
        let files =
            FileStore::new(if batch.image.uses_files || planned > 0 { planned + SPARE_FILES } else { 0 })?;
        handlers::install(State::new(reply, streams, files, batch, PATIENT_TICKS))?;
        Ok(Self { scans: batch.image.scans })
    }

    pub fn with<T>(&mut self, act: impl FnOnce(&mut State) -> T) -> T {
        with_state(act)
    }

    /// Constructors are watched like a call, though with no step count.
    pub fn during_load<T>(&mut self, load: impl FnOnce() -> T) -> T {
        with_state(|state| state.streams.begin_call(Some(0), Keyboard::default()));
        let loaded = in_c(load);
        with_state(|state| (state.streams.end_call(&mut state.seen, 0), state.streams.collect_errors(0)));
        loaded
    }

    pub fn during_call(
        &mut self,
        mut call: Prepared,
        plan: &'static ArchivedPlan,
        action: usize,
        RunOptions { padding, hurried, study, .. }: RunOptions,
        has_hung: bool,
    ) -> Result<()> {
        let scale = plan.scale.to_native();
        let keyboard = Keyboard::new(&plan.world.stdin, plan.may_discard, self.scans);
        let may_wait = matches!(plan.world.stdin, ArchivedStdin::Console { may_wait: true, .. });
        let (stack_floor, is_observed) = (call.stack.floor(), action + 1 == plan.actions.len());
        let budget = with_state(|state| {
            let is_slow = state.patience.functions.contains(call.function);
            (state.pace, state.granted) = match (is_slow, hurried) {
                (true, _) => (Pace::Patient, step_budget(scale)),
                (_, true) => (Pace::Hurried, hurried_budget(scale)),
                _ => (Pace::Usual, step_budget(scale)),
            };
            let ticks = if has_hung && !is_slow { IMPATIENT_TICKS } else { PATIENT_TICKS };
            let steps = step_budget(scale) + if is_slow { state.patience.spare_steps } else { 0 };
            state.ticks_left = i64::from(ticks) + (steps / STEPS_A_TICK) as i64 - 1;
            (state.runtime, state.base, state.code) = (call.runtime, call.base, call.code.clone());
            (state.stack_floor, state.stack_top) = (stack_floor, call.stack.top());
            (state.action, state.overtime, state.last_ticks) = (action, None, [None; 2]);
            (state.seen.read_outside, state.seen.exited, state.may_wait) = (None, None, may_wait);
            state.reply.set_action(action);
            state.streams.begin_call((!is_slow).then_some(scale), keyboard);
            state.seen.asked_at.clear();
            state.seen.paused_at.clear();
            (state.seen.asked_past_end, state.has_quit_at_once) = (false, false);
            if is_observed {
                state.buffers.fill_unset(plan, padding.junk);
            }
            if let Some(checker) = &mut state.checker {
                checker.countdown = plan
                    .world
                    .failing_allocation
                    .as_ref()
                    .filter(|_| is_observed)
                    .map(|nth| nth.to_native().max(1));
                (checker.bytes_moved, checker.has_freed) = (0, false);
                if is_observed && action > 0 {
                    checker.forgive_earlier_leaks(state.buffers.all_addresses());
                }
                state.show_shadows();
            }
            state.buffers.arm(call.function).map(|()| state.granted)
        })?;
        let (shared, function) = (call.runtime, call.function);
        // SAFETY: the runtime's state lives as long as the library, and no C runs just now.
        let runtime = move || unsafe { &mut *shared };
        let before = runtime();
        (before.steps_left, before.stack_floor) = (budget as c_long, stack_floor);
        before.event = Some(on_event);
        before.use_file = Some(on_file);
        before.draw = Some(on_draw);
        before.use_heap = Some(on_heap);
        before.bytes_handled = 0;
        before.running = function as u8 + 1;
        let notes = |length| {
            with_state(|state| {
                state.seen.reached.resize(length, 0);
                state.seen.reached.as_mut_ptr()
            })
        };
        before.reached = if study == Study::Places { notes(PLACES) } else { std::ptr::null_mut() };
        before.coverage = if study == Study::Coverage { notes(COVERAGE_BYTES) } else { std::ptr::null_mut() };
        before.trace = std::ptr::null_mut();
        if study == Study::Trace {
            before.trace = with_state(|state| {
                Trace::start(&mut state.seen.reached, state.buffers.all_addresses());
                state.seen.reached.as_mut_ptr()
            });
        }
        // 0 is the model itself, as it is for a constructor.
        before.mutant = if let Study::Mutant(number) = study { number + 1 } else { 0 };
        before.overflowed = 0;
        before.first_second = plan.world.time.as_ref().map_or(SOME_DAY, |time| time.to_native());
        let mut command_line = CommandLine::of(plan);
        before.arguments = command_line.pointers.as_mut_ptr();
        (before.no_return, before.called_from) = (0, 0);
        before.beside = c_int::from_ne_bytes([padding.fill; 4]);
        before.junk = u64::from_ne_bytes([padding.junk; 8]);

        set_errno(0);
        let returned = in_c(|| call.call(padding.junk));
        if let Some((standard, flushes)) = with_state(|state| {
            (is_observed && state.files.is_in_use())
                .then(|| (state.streams.standard(), !state.has_quit_at_once))
        }) {
            // SAFETY: this was the trial's last call, and the globals are reset before the next.
            in_c(|| unsafe { standard.close_others(flushes) });
        }

        let after = runtime();
        with_state(|state| {
            if state.overtime.as_ref().is_some_and(|overtime| overtime.has_meddled()) {
                state.stop_unfinished(state.spent_budget(), 0);
            } else if is_observed {
                if state.seen.read_outside.is_some() && study != Study::Strays {
                    state.buffers.straying.insert(function);
                }
                if let Some(buffer) = state.buffers.iter_mut().position(|buffer| !buffer.slack_is_intact()) {
                    state.stop(Cause::WroteOutside(buffer), [None; 2]);
                } else if after.no_return != 0 {
                    state.stop(Cause::NoReturn, [state.call_at(after.no_return); 2]);
                }
            }
            <[u8]>::clone_into(returned, &mut state.seen.returned);
            state.count_steps();
            state.seen.overflowed = state.seen.overflowed.or(state.call_at(after.overflowed));
            let mut handled = after.bytes_handled;
            if let Some(checker) = &state.checker {
                handled += checker.bytes_moved;
                // The thunk's copy would keep a block from being lost.
                returned.fill(0);
                if is_observed {
                    let report = checker.report(
                        state.buffers.all_addresses(),
                        &state.seen.returned,
                        plan.heap.is_some(),
                    );
                    state.seen.memory = report.map(Box::new);
                }
            }
            if matches!(plan.actions.last(), Some(ArchivedAction::Call { function: last, .. }) if last.to_native() as usize == function)
            {
                state.seen.work += state.seen.steps_taken + (handled / BYTES_A_STEP) as u64;
            }
            let more = plan.room.as_ref().filter(|_| is_observed).map(|room| room.bytes.to_native() as usize);
            state.streams.end_call(&mut state.seen, more.unwrap_or(0));
            let errors = state.streams.collect_errors(more.unwrap_or(0));
            state.seen.effects = more.map(|more| Box::new(Effects { errors, files: state.files.left(more) }));
        });
        Ok(())
    }
}

/// `argv`, in memory that a program may change.
#[derive(Default)]
struct CommandLine {
    _words: Vec<Vec<u8>>,
    pointers: Vec<*mut u8>,
}

impl CommandLine {
    /// Only a call that has input can be `main`.
    fn of(plan: &ArchivedPlan) -> Self {
        if matches!(plan.world.stdin, ArchivedStdin::Absent) {
            return Self::default();
        }
        let given = plan.world.arguments.iter().map(|word| word.as_str());
        let given = given.chain(plan.world.arguments.is_empty().then_some("program"));
        let mut words: Vec<_> = given.map(|word| [word.as_bytes(), &[0]].concat()).collect();
        let pointers = words.iter_mut().map(|word| word.as_mut_ptr()).chain([std::ptr::null_mut()]).collect();
        Self { _words: words, pointers }
    }
}
