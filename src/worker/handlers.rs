//! The ways back into our own code while C runs: signals, the runtime's events, and libc's reads.
#![allow(unsafe_code)]

use std::{
    cell::UnsafeCell,
    ffi::{c_int, c_long, c_void},
    sync::atomic::{
        AtomicBool,
        Ordering::{Relaxed, SeqCst},
        compiler_fence,
    },
};

use anyhow::{Result, ensure};

use super::{checker::Checker, files::Request, heap, keyboard::Source, overtime::Place, state::State};
use crate::{
    domain::Cause,
    sandbox::{self, Trap},
};

const OVERTIME_TICKS: u32 = 1;

struct Shared(UnsafeCell<Option<State>>);

// SAFETY: a worker has one thread, and `IN_C` says whether it or its handlers own the state.
unsafe impl Sync for Shared {}

static STATE: Shared = Shared(UnsafeCell::new(None));
/// While this is set, only the handlers touch the state. While it is clear, they never do.
static IN_C: AtomicBool = AtomicBool::new(false);

/// Works once in a process.
pub fn install(state: State) -> Result<()> {
    static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
    ensure!(!IS_INSTALLED.swap(true, Relaxed), "a worker has one watch");
    // SAFETY: no handler is installed yet.
    unsafe { *STATE.0.get() = Some(state) };
    Ok(sandbox::catch_traps(on_trap)?)
}

impl State {
    fn may_exit(&self) -> bool {
        self.streams.keyboard.source != Source::Absent
    }

    /// Is called on the submission's stack, whose frames will never return. They may still `hold` blocks.
    fn abandon_frames(&mut self, hold: bool) {
        let here = std::hint::black_box(&raw const hold) as usize & !(size_of::<usize>() - 1);
        if let Some(checker) =
            self.checker.as_mut().filter(|checker| checker.variables.stack.memory().contains(&here))
        {
            checker.variables.stack.marks(here..self.stack_top).fill(0);
            checker.exit_frame = hold.then_some(here);
        }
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
            // Debugging output may go on failing to be written.
            Trap::FileTooLarge if state.streams.has_only_filled_errors() => return,
            Trap::FileTooLarge => Cause::EndlessOutput,
            Trap::Exit(code) => Cause::Exited(code),
            Trap::Other => Cause::Crashed,
        };
        state.stop(cause, [state.culprit(instruction); 2])
    });
    set_in_c(true);
}

// `enum event` in `compile/runtime/state.h`. The last is a missing function.
const OVER_BUDGET: c_int = 0;
const OVERFLOWED: c_int = 1;
const OVERRAN: c_int = 2;
const OVERLAPPED: c_int = 3;
const EXITED: c_int = 4;
const EXITED_AT_ONCE: c_int = 5;
const BAD_READ: c_int = 6;
const BAD_WRITE: c_int = 7;

pub extern "C" fn on_event(kind: c_int, detail: c_long, return_address: usize) {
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
            BAD_READ | BAD_WRITE => {
                let is_judged = |checker: &&mut Checker| kind == BAD_WRITE || !checker.forgives_reads;
                let Some(checker) = state.checker.as_mut().filter(is_judged) else { return };
                let (misuse, fault) = checker.misuse(detail as usize, Some(kind == BAD_WRITE));
                state.refuse((Cause::Misused(misuse), Some(fault)), return_address)
            }
            EXITED | EXITED_AT_ONCE if state.may_exit() => {
                state.abandon_frames(return_address != 0);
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

pub unsafe extern "C" fn on_file(request: c_int, first: *mut c_void, second: *mut c_void) -> c_long {
    // SAFETY: `IN_C` is still set.
    let Some(request) = (unsafe { Request::read(request, first, second) }) else { return -1 };
    set_in_c(false);
    let answer = with_state(|state| state.use_file(request));
    set_in_c(true);
    answer
}

pub extern "C" fn on_heap(request: c_int, block: usize, length: usize, return_address: usize) -> usize {
    set_in_c(false);
    let address = with_state(|state| {
        let at = state.call_at(return_address);
        let (Some(checker), Some(request)) = (&mut state.checker, heap::Request::numbered(request)) else {
            return 0;
        };
        let address =
            checker.serve(request, block, length, at).unwrap_or_else(|why| state.refuse(why, return_address));
        state.show_shadows();
        address
    });
    set_in_c(true);
    address
}

pub extern "C" fn on_draw() -> c_int {
    set_in_c(false);
    let number = with_state(|state| state.dice.roll());
    set_in_c(true);
    number
}

pub unsafe extern "C" fn on_seek(_: *mut c_void, offset: *mut i64, whence: c_int) -> c_int {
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
pub unsafe extern "C" fn on_read(_: *mut c_void, room: *mut u8, length: usize) -> isize {
    // SAFETY: libc passes its own buffer.
    let room = unsafe { std::slice::from_raw_parts_mut(room, length) };
    set_in_c(false);
    let typed = with_state(|state| match state.streams.give_input(room, false, &mut state.seen) {
        Some(count) => Ok(count),
        None if state.may_wait => {
            state.abandon_frames(true);
            Err(state.runtime)
        }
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

pub fn in_c<T>(run: impl FnOnce() -> T) -> T {
    set_in_c(true);
    let outcome = run();
    set_in_c(false);
    outcome
}

/// Never inside itself, and never while C runs.
pub fn with_state<T>(act: impl FnOnce(&mut State) -> T) -> T {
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
