//! What is known about the running call, and what that says about why it went wrong.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_long},
    ops::Range,
    ptr,
};

use super::{
    buffers::Buffers,
    checker::{Checker, Refusal},
    file_store::FileStore,
    libc_state::Dice,
    library::Runtime,
    overtime::{Overtime, Place},
    protocol::{Batch, Patience, ReplyWriter, Stage},
    sink,
    streams::Streams,
};
use crate::{
    domain::{Address, Cause, MemoryReport, Observation, Stop},
    sandbox,
};

/// Holds the registers that `over_budget` in the runtime saves below a frame.
const SAVED_REGISTERS: usize = 64;

pub struct State {
    pub seen: Observation,
    pub buffers: Buffers,
    pub checker: Option<Checker>,
    pub reply: ReplyWriter,
    pub streams: Streams,
    pub files: FileStore,
    pub last_opened: Vec<u8>,
    /// Those that the trial's calls have been given.
    pub descriptors: Vec<c_int>,
    pub dice: Dice,
    /// Whether the call has ended without flushing its streams.
    pub has_quit_at_once: bool,
    /// Whether libc has begun to end the process, so that no more trials may follow.
    pub is_ending: bool,
    pub runtime: *mut Runtime,
    pub base: usize,
    pub code: Range<usize>,
    pub action: usize,
    pub may_wait: bool,
    pub pace: Pace,
    /// The steps that the running call has been given so far.
    pub granted: u64,
    /// What is left of the batch's.
    pub patience: Patience,
    /// The spare steps that the running call has been given.
    lent: u64,
    spent: u64,
    /// The submission's own data, as offsets. `None` if its next step may depend on more than its memory.
    data: Option<Range<usize>>,
    pub stack_floor: usize,
    pub stack_top: usize,
    pub ticks_left: i64,
    /// The instruction and the steps that were left at this call's last two ticks.
    pub last_ticks: [Option<(usize, c_long)>; 2],
    pub overtime: Option<Overtime>,
}

/// What happens when the running call has spent its steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// It is stopped at once.
    Hurried,
    /// It is followed for a while, and stopped.
    Usual,
    /// It is followed for a while, and gets the spare steps.
    Patient,
}

impl State {
    pub fn new(reply: ReplyWriter, streams: Streams, files: FileStore, batch: &Batch, ticks: u32) -> Self {
        Self {
            seen: Observation { output: sink::reserve(), ..Observation::default() },
            buffers: Buffers::default(),
            checker: None,
            reply,
            streams,
            files,
            last_opened: Vec::new(),
            descriptors: Vec::new(),
            dice: Dice::default(),
            has_quit_at_once: false,
            is_ending: false,
            runtime: ptr::null_mut(),
            base: 0,
            code: 0..0,
            action: 0,
            may_wait: false,
            pace: Pace::Usual,
            granted: 0,
            patience: batch.patience,
            lent: 0,
            spent: 0,
            data: (!batch.image.draws_at_random).then(|| batch.image.data.clone()),
            stack_floor: 0,
            stack_top: 0,
            ticks_left: ticks.into(),
            last_ticks: [None; 2],
            overtime: None,
        }
    }

    /// Sends the observation and starts a new one. Returns whether another trial can follow.
    pub fn send(&mut self) -> bool {
        let sent = self.reply.push(&self.seen);
        self.seen.changes.clear();
        self.seen.reached.clear();
        (self.seen.effects, self.seen.memory, self.seen.work) = (None, None, 0);
        (self.seen.overwritten, self.seen.file_use, self.seen.overflowed) = (false, None, None);
        self.reply.set_action(0);
        sent && !self.is_ending && !self.streams.are_spoiled()
    }

    pub fn finish(&mut self, stage: Stage) -> ! {
        self.reply.finish(stage);
        sandbox::exit_now(0)
    }

    pub fn stop(&mut self, cause: Cause, at: [Option<Address>; 2]) -> ! {
        let changing = self.overtime.as_ref().and_then(|overtime| overtime.changing);
        self.seen.stop = Some(Stop { cause, action: self.action, at, changing });
        self.seen.returned.clear();
        self.count_steps();
        self.streams.end_call(&mut self.seen, 0);
        self.reply.push(&self.seen);
        self.finish(Stage::Finished)
    }

    /// For the memory checks, at the instruction that called them.
    pub fn refuse(&mut self, (cause, fault): Refusal, return_address: usize) -> ! {
        self.seen.memory = Some(Box::new(MemoryReport { fault, ..MemoryReport::default() }));
        self.stop(cause, [self.call_at(return_address); 2])
    }

    /// Tells the runtime which memory has a shadow.
    pub fn show_shadows(&mut self) {
        // SAFETY: the runtime's state lives as long as the library, and no C runs just now.
        if let (Some(checker), Some(runtime)) = (&self.checker, unsafe { self.runtime.as_mut() }) {
            let parts =
                [checker.heap.mapped(), checker.variables.stack.memory(), checker.variables.library.memory()];
            [runtime.heap, runtime.stack, runtime.library] = parts.map(|part| [part.start, part.len()]);
        }
    }

    /// A copy, as C may write to it between two looks. `None` while constructors run.
    pub fn runtime(&self) -> Option<Runtime> {
        // SAFETY: it is set only once the library is loaded, which is never closed.
        (!self.runtime.is_null()).then(|| unsafe { self.runtime.read_volatile() })
    }

    /// Notes the steps of the call that is ending, and takes those beyond its budget from the spare ones.
    pub fn count_steps(&mut self) {
        let left = self.runtime().map_or(0, |runtime| runtime.steps_left);
        self.seen.steps_taken = self.granted.saturating_sub_signed(left);
        if self.lent > 0 {
            self.patience.spare_steps = self.lent.min(left.max(0) as u64);
            self.spent += std::mem::take(&mut self.lent) - self.patience.spare_steps;
            self.reply.set_spent(self.spent);
        }
    }

    pub fn offset(&self, address: usize) -> Option<Address> {
        self.code.contains(&address).then(|| (address - self.base) as Address)
    }

    /// A return address belongs to the line after its call.
    pub fn call_at(&self, return_address: usize) -> Option<Address> {
        self.offset(return_address.wrapping_sub(1))
    }

    /// The submission's instruction that is running, or that called into libc.
    pub fn culprit(&self, instruction: usize) -> Option<Address> {
        let stand_in = self.runtime().and_then(|runtime| self.call_at(runtime.called_from));
        stand_in
            .or(self.offset(instruction))
            .or_else(|| sandbox::callers().find_map(|caller| self.call_at(caller)))
    }

    /// One step beyond the budget, of steps or of time.
    pub fn follow(&mut self, place: Place) {
        let mut overtime = self
            .overtime
            .take()
            .unwrap_or_else(|| Overtime::new(place, self.pace == Pace::Usual && self.streams.forget_end()));
        overtime.follow(place);
        let is_endless = self.pace != Pace::Hurried
            && (overtime.reads_for_ever(&mut self.streams) || self.repeats(&mut overtime, place));
        let is_over = overtime.is_over() || self.pace == Pace::Hurried;
        self.overtime = Some(overtime);
        if is_endless {
            self.stop_unfinished(Cause::EndlessLoop, place.block)
        } else if is_over && self.pace == Pace::Patient && self.ticks_left > 0 {
            self.lend_spare_steps();
        } else if is_over {
            self.stop_unfinished(self.spent_budget(), place.block)
        }
    }

    fn repeats(&self, overtime: &mut Overtime, place: Place) -> bool {
        // Only the memory checks know where the blocks from `malloc` lie.
        let data =
            self.data.as_ref().filter(|_| self.runtime().is_some_and(|runtime| runtime.has_allocated == 0));
        let Some(data) = data else { return false };
        let (start, end, ours) = (self.base + data.start, self.base + data.end, self.runtime as usize);
        let around_ours =
            [start..ours.clamp(start, end), (ours + size_of::<Runtime>()).clamp(start, end)..end];
        let stack = place.frame - SAVED_REGISTERS..self.stack_top;
        let memory = [stack]
            .into_iter()
            .chain(self.buffers.iter().map(|buffer| buffer.addresses()))
            .chain(around_ours)
            .chain(self.checker.iter().map(|checker| checker.heap.used()).filter(|used| !used.is_empty()));
        // SAFETY: these are the call's own stack, buffers and data, and the call is waiting for us.
        unsafe { overtime.repeats(place, self.streams.input_position(), memory) }
    }

    fn lend_spare_steps(&mut self) {
        let left = self.runtime().map_or(0, |runtime| runtime.steps_left);
        self.lent = self.patience.spare_steps;
        self.granted = self.granted.saturating_sub_signed(left) + self.lent;
        (self.pace, self.overtime) = (Pace::Usual, None);
        // SAFETY: the library is loaded, as it has called us.
        unsafe { (*self.runtime).steps_left = self.lent as c_long };
    }

    pub fn spent_budget(&self) -> Cause {
        match &self.overtime {
            _ if self.ticks_left <= 0 => Cause::OutOfTime,
            Some(overtime) if !overtime.is_in_loop() && self.pace != Pace::Hurried => Cause::OutOfCalls,
            _ => Cause::OutOfSteps,
        }
    }

    pub fn stop_unfinished(&mut self, cause: Cause, instruction: usize) -> ! {
        let at = match &self.overtime {
            Some(overtime) => overtime.blocks.map(|block| self.call_at(block)),
            None => [self.culprit(instruction); 2],
        };
        self.stop(cause, at)
    }

    /// `None` if the access was a read beside a buffer, which may go on.
    pub fn memory_fault(
        &mut self,
        address: usize,
        stack_pointer: usize,
        instruction: usize,
    ) -> Option<Cause> {
        let touched =
            self.buffers.iter_mut().enumerate().find_map(|(n, buffer)| Some((n, buffer.touch(address)?)));
        Some(match touched {
            Some((_, true)) => {
                self.seen.read_outside = self.seen.read_outside.or_else(|| self.culprit(instruction));
                return None;
            }
            Some((buffer, false)) => Cause::WroteOutside(buffer),
            None if stack_pointer < self.stack_floor => Cause::OutOfStack,
            // Text and constants lie with the code, which can be read.
            None if self.code.contains(&address) => Cause::WroteConstant,
            // A smashed return address also lands here, but then no instruction is to blame.
            None if (1..4096).contains(&address) || address == 0 && self.culprit(instruction).is_some() => {
                Cause::NullPointer
            }
            None => Cause::BadAddress,
        })
    }
}
