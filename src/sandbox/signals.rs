//! Signals, and what can be learned about the code that they interrupt.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    io, mem,
    os::fd::{AsRawFd, BorrowedFd},
    ptr,
    sync::OnceLock,
    time::Duration,
};

/// The signals that a program's own instructions raise.
pub(super) const FAULTS: [c_int; 7] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT, libc::SIGSYS];

/// The CPU time between two [`Trap::Tick`]s.
pub const TICK: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug)]
pub enum Trap {
    Tick,
    Memory { address: usize, stack_pointer: usize },
    Arithmetic,
    Abort,
    FileTooLarge,
    Exit(i32),
    Other,
}

/// Is told the trap and the interrupted instruction. If it returns, the program goes on.
type Handler = fn(Trap, usize);

static HANDLER: OnceLock<Handler> = OnceLock::new();

unsafe extern "C" {
    fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
}

/// Sends every fault, every call of `exit` and a regular tick to `handler`.
pub fn catch_traps(handler: Handler) -> io::Result<()> {
    HANDLER.get_or_init(|| handler);
    let stack = Vec::<u8>::with_capacity(256 << 10);
    let stack = mem::ManuallyDrop::new(stack);
    let tick = libc::timeval { tv_sec: 0, tv_usec: TICK.as_micros() as _ };
    // SAFETY: the stack is never freed, the structures are plain numbers that outlive each call,
    // and the handlers have the shapes that these calls expect.
    unsafe {
        let stack = libc::stack_t { ss_sp: stack.as_ptr() as *mut _, ss_flags: 0, ss_size: stack.capacity() };
        succeed(libc::sigaltstack(&stack, ptr::null_mut()))?;
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaddset(&mut action.sa_mask, libc::SIGPROF);
        libc::sigaddset(&mut action.sa_mask, libc::SIGXFSZ);
        for signal in FAULTS.into_iter().chain([libc::SIGPROF, libc::SIGXFSZ]) {
            succeed(libc::sigaction(signal, &action, ptr::null_mut()))?;
        }
        succeed(on_exit(on_call_of_exit, ptr::null_mut()))?;
        let timer = libc::itimerval { it_interval: tick, it_value: tick };
        succeed(libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut()))
    }
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both structures to an `SA_SIGINFO` handler.
    let (code, address, registers) = unsafe {
        ((*info).si_code, (*info).si_addr() as usize, &(*context.cast::<libc::ucontext_t>()).uc_mcontext)
    };
    // An address that no program can have is reported as 0, and is no null pointer.
    let address = if code == libc::SI_KERNEL { usize::MAX } else { address };
    #[cfg(target_arch = "x86_64")]
    let [instruction, stack_pointer] =
        [libc::REG_RIP, libc::REG_RSP].map(|r| registers.gregs[r as usize] as usize);
    #[cfg(target_arch = "aarch64")]
    let [instruction, stack_pointer] = [registers.pc as usize, registers.sp as usize];
    let trap = match signal {
        libc::SIGPROF => Trap::Tick,
        libc::SIGSEGV | libc::SIGBUS => Trap::Memory { address, stack_pointer },
        libc::SIGFPE => Trap::Arithmetic,
        libc::SIGABRT => Trap::Abort,
        libc::SIGXFSZ => Trap::FileTooLarge,
        _ => Trap::Other,
    };
    if let Some(handler) = HANDLER.get() {
        handler(trap, instruction);
    }
}

extern "C" fn on_call_of_exit(code: c_int, _: *mut c_void) {
    if let Some(handler) = HANDLER.get() {
        handler(Trap::Exit(code), 0);
    }
}

/// The return addresses on the stack, innermost first, as far as unwind tables reach.
pub fn callers() -> impl Iterator<Item = usize> {
    let mut frames = [ptr::null_mut(); 48];
    // SAFETY: it writes at most as many entries as it is told there are.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) };
    frames.into_iter().take(count.max(0) as usize).map(|frame| frame as usize)
}

/// Undoes whatever the grader's own parent did to signals, so that children start alike.
pub(super) fn reset() {
    // SAFETY: default actions and an empty mask leave no handler that could misbehave.
    unsafe {
        for signal in [libc::SIGCHLD, libc::SIGXFSZ, libc::SIGXCPU] {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
    }
}

/// From now on a child's end interrupts [`wait_for_child_or`], and nothing else. Unlike
/// `pidfd_open`, this works under gVisor and on old kernels.
pub(super) fn listen_for_children() {
    extern "C" fn wake(_: c_int) {}
    // SAFETY: the handler does nothing, and the structures are plain numbers that outlive each call.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = wake as *const () as usize;
        libc::sigaction(libc::SIGCHLD, &action, ptr::null_mut());
        libc::sigaddset(&mut action.sa_mask, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_BLOCK, &action.sa_mask, ptr::null_mut());
    }
}

/// Waits until a child ends, the time is up or there is news on the socket. Returns whether it was the last.
pub(super) fn wait_for_child_or(socket: BorrowedFd, time: Duration) -> io::Result<bool> {
    let mut event = libc::pollfd { fd: socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let time = libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() };
    // SAFETY: it writes only to `event`. The empty mask lets the signal through while it waits.
    match unsafe { libc::ppoll(&mut event, 1, &time, &mem::zeroed()) } {
        -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => {
            Err(io::Error::last_os_error())
        }
        count => Ok(count > 0),
    }
}

/// Turns address randomisation off for programs that this thread starts, and says whether that was allowed.
/// A submission's own memory has fixed addresses anyway. This fixes the C library's too.
pub fn fix_addresses_of_children() -> bool {
    // SAFETY: this only sets a flag that the next `exec` reads.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) != -1 }
}

/// Runs a few quick steps that Ctrl-C or `kill` must not come between.
pub fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
    // SAFETY: ignoring a signal runs no code.
    let before = signals.map(|signal| unsafe { libc::signal(signal, libc::SIG_IGN) });
    let outcome = steps();
    for (signal, action) in signals.into_iter().zip(before) {
        // SAFETY: this is the action that the signal had a moment ago.
        unsafe { libc::signal(signal, action) };
    }
    outcome
}

/// Ends a forked child without running its parent's clean-up, or a submission's destructors.
pub fn exit_now(code: c_int) -> ! {
    // SAFETY: `_exit` touches no memory.
    unsafe { libc::_exit(code) }
}

fn succeed(code: c_int) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
