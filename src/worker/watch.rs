//! Watches a running call, and ends the worker with a last observation when it goes wrong.
//!
//! Budgets are counted in steps (basic blocks), so a verdict is the same on any machine. CPU
//! ticks stand behind them for what steps do not count: libc, and an empty `for (;;);`.
#![allow(unsafe_code)]

use std::{
    cell::UnsafeCell,
    ffi::{c_int, c_long, c_void},
    sync::atomic::{
        AtomicBool,
        Ordering::{Relaxed, SeqCst},
        compiler_fence,
    },
    time::Duration,
};

use anyhow::Result;

use super::{
    file_store::{FileStore, SPARE_FILES},
    files::Request,
    keyboard::{Keyboard, Source},
    libc_state::set_errno,
    library::Prepared,
    overtime::Place,
    protocol::{Batch, ReplyWriter, RunOptions},
    state::{Pace, State},
    streams::{Hooks, Streams},
};
use crate::{
    domain::{ArchivedPlan, ArchivedStdin, Cause, Effects},
    sandbox::{self, Trap},
};

/// What `time` gives unless a scenario says: a day in November 2023.
const SOME_DAY: i64 = 1_700_000_000;
const OVERTIME_TICKS: u32 = 1;
const PATIENT_TICKS: u32 = 40;
const IMPATIENT_TICKS: u32 = 2;
/// No machine is so slow that this many steps take a tick.
const STEPS_A_TICK: u64 = 1_000_000;

pub fn step_budget(scale: u32) -> u64 {
    1_000_000 + 20_000 * u64::from(scale)
}

/// Several times what a usual solution takes.
fn hurried_budget(scale: u32) -> u64 {
    step_budget(scale) / 20
}

/// The most processor time that so many steps are taken to need.
pub fn time_for_steps(steps: u64) -> Duration {
    sandbox::TICK * (steps / STEPS_A_TICK) as u32
}

struct Shared(UnsafeCell<Option<State>>);

// SAFETY: a worker has one thread, and `IN_C` says whether it or its handlers own the state.
unsafe impl Sync for Shared {}

static STATE: Shared = Shared(UnsafeCell::new(None));
/// While this is set, only the handlers touch the state. While it is clear, they never do.
static IN_C: AtomicBool = AtomicBool::new(false);

/// The right to use the state while no C runs.
pub struct Watch {
    scans: bool,
}

impl Watch {
    /// At most once in a process.
    pub fn start(reply: ReplyWriter, batch: &Batch) -> Result<Self> {
        static IS_STARTED: AtomicBool = AtomicBool::new(false);
        anyhow::ensure!(
            !IS_STARTED.swap(true, std::sync::atomic::Ordering::Relaxed),
            "a worker has one watch"
        );
        let streams =
            Streams::capture(Hooks { read: on_read, seek: on_seek }, batch.room_for_files.is_some())?;
        let planned = usize::from(batch.room_for_files.unwrap_or(0));
        let files =
            FileStore::new(if batch.image.uses_files || planned > 0 { planned + SPARE_FILES } else { 0 })?;
        let state = State::new(reply, streams, files, batch, PATIENT_TICKS);
        // SAFETY: no handler is installed yet.
        unsafe {
            *STATE.0.get() = Some(state);
        }
        sandbox::catch_traps(on_trap)?;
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
        RunOptions { padding, hurried, .. }: RunOptions,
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
                if state.seen.read_outside.is_some() {
                    state.buffers.straying.insert(function);
                }
                if let Some(buffer) = state.buffers.iter_mut().position(|buffer| !buffer.slack_is_intact()) {
                    state.stop(Cause::WroteOutside(buffer), [None; 2]);
                } else if after.no_return != 0 {
                    state.stop(Cause::NoReturn, [state.call_at(after.no_return); 2]);
                }
            }
            returned.clone_into(&mut state.seen.returned);
            state.count_steps();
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

impl State {
    fn may_exit(&self) -> bool {
        self.streams.keyboard.source != Source::Absent
    }

    fn tick(&mut self, instruction: usize) {
        if let Some(runtime) = self.runtime().filter(|_| self.offset(instruction).is_some()) {
            let now = Some((instruction, runtime.steps_left));
            // Only an empty loop stays on one instruction for two whole ticks.
            if self.last_ticks == [now; 2] {
                self.stop_unfinished(Cause::EndlessLoop, instruction);
            }
            self.last_ticks = [self.last_ticks[1], now];
        }
        self.ticks_left -= 1;
        if self.ticks_left == 0 && !self.runtime.is_null() {
            // SAFETY: the library is loaded. This makes the step hook report every block.
            unsafe { (&raw mut (*self.runtime).stack_floor).write_volatile(usize::MAX) };
        } else if self.ticks_left <= -i64::from(OVERTIME_TICKS) {
            self.stop_unfinished(Cause::OutOfTime, instruction);
        }
    }
}

fn on_trap(trap: Trap, instruction: usize) {
    if !IN_C.load(Relaxed) {
        // Our own code was running: a fault means that the submission has damaged it.
        return match trap {
            Trap::Tick | Trap::FileTooLarge => (),
            _ => crash(),
        };
    }
    set_in_c(false);
    // A function of libc's, such as `err`, has called libc's own `exit`.
    if let Trap::Exit(code) = trap
        && let Some(runtime) = with_state(|state| {
            state.runtime().filter(|_| state.may_exit()).inspect(|_| state.is_ending = true)
        })
    {
        set_in_c(true);
        // SAFETY: a call is running, and the Rust frames that this jumps over own nothing.
        unsafe { (runtime.finish)(code, 0) }
    }
    with_state(|state| {
        let cause = match trap {
            Trap::Tick => return state.tick(instruction),
            Trap::Memory { address, stack_pointer } => {
                match state.memory_fault(address, stack_pointer, instruction) {
                    Some(cause) => cause,
                    None => return,
                }
            }
            Trap::Arithmetic => Cause::DivisionByZero,
            Trap::Abort => Cause::Aborted,
            Trap::FileTooLarge => Cause::EndlessOutput,
            Trap::Exit(code) => Cause::Exited(code),
            Trap::Other => Cause::Crashed,
        };
        state.stop(cause, [state.culprit(instruction); 2])
    });
    set_in_c(true);
}

// `enum event` in `compile/runtime/runtime.c`. The last is a missing function.
const OVER_BUDGET: c_int = 0;
const OVERFLOWED: c_int = 1;
const OVERRAN: c_int = 2;
const OVERLAPPED: c_int = 3;
const EXITED: c_int = 4;
const EXITED_AT_ONCE: c_int = 5;

extern "C" fn on_event(kind: c_int, detail: c_long, return_address: usize) {
    set_in_c(false);
    with_state(|state| {
        let cause = match kind {
            OVER_BUDGET if detail as usize >= state.stack_floor => {
                return state.follow(Place { frame: detail as usize, block: return_address });
            }
            OVER_BUDGET => Cause::OutOfStack,
            OVERFLOWED => Cause::Overflowed,
            OVERRAN => Cause::Overran,
            OVERLAPPED => Cause::Overlapped,
            EXITED | EXITED_AT_ONCE if state.may_exit() => {
                if kind == EXITED_AT_ONCE {
                    state.has_quit_at_once = true;
                    state.streams.drop_unflushed();
                }
                return state.seen.exited = Some(detail as i32);
            }
            EXITED | EXITED_AT_ONCE => Cause::Exited(detail as i32),
            _ => Cause::MissingFunction(detail as usize),
        };
        state.stop(cause, [state.call_at(return_address); 2])
    });
    set_in_c(true);
}

unsafe extern "C" fn on_file(request: c_int, first: *mut c_void, second: *mut c_void) -> c_long {
    // SAFETY: `IN_C` is still set.
    let Some(request) = (unsafe { Request::read(request, first, second) }) else { return -1 };
    set_in_c(false);
    let answer = with_state(|state| state.use_file(request));
    set_in_c(true);
    answer
}

extern "C" fn on_draw() -> c_int {
    set_in_c(false);
    let number = with_state(|state| state.dice.roll());
    set_in_c(true);
    number
}

unsafe extern "C" fn on_seek(_: *mut c_void, offset: *mut i64, whence: c_int) -> c_int {
    if !IN_C.load(Relaxed) {
        return -1;
    }
    set_in_c(false);
    // SAFETY: libc passes the address of its own variable.
    let offset = unsafe { &mut *offset };
    let moved = with_state(|state| state.streams.keyboard.seek(*offset, whence));
    set_in_c(true);
    *offset = moved.unwrap_or(*offset);
    if moved.is_some() { 0 } else { -1 }
}

/// The submission wants more of standard input.
unsafe extern "C" fn on_read(_: *mut c_void, room: *mut u8, length: usize) -> isize {
    // SAFETY: libc passes its own buffer.
    let room = unsafe { std::slice::from_raw_parts_mut(room, length) };
    set_in_c(false);
    let typed = with_state(|state| match state.streams.give_input(room, false, &mut state.seen) {
        Some(count) => Ok(count),
        None if state.may_wait => Err(state.runtime),
        None => state.stop(Cause::OutOfInput, [state.culprit(0); 2]),
    });
    set_in_c(true);
    match typed {
        Ok(count) => count as isize,
        // SAFETY: a call is running, libc holds no lock on the stream, and the two Rust frames that
        // this jumps over own nothing.
        Err(runtime) => unsafe { ((*runtime).leave)() },
    }
}

/// Only this thread's own signal handlers read it, so the processor needs no fence.
fn set_in_c(value: bool) {
    compiler_fence(SeqCst);
    IN_C.store(value, Relaxed);
    compiler_fence(SeqCst);
}

fn in_c<T>(run: impl FnOnce() -> T) -> T {
    set_in_c(true);
    let outcome = run();
    set_in_c(false);
    outcome
}

fn with_state<T>(act: impl FnOnce(&mut State) -> T) -> T {
    // SAFETY: every caller has cleared `IN_C` and runs no C inside `act`, so nothing else is
    // using the state.
    match unsafe { &mut *STATE.0.get() } {
        Some(state) => act(state),
        None => crash(),
    }
}

/// Ends with the exit code that the runner reads as a crash.
fn crash() -> ! {
    sandbox::exit_now(super::DAMAGED)
}
