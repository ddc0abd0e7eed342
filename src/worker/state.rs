//! What is known about the running call, and what that says about why it went wrong.

use std::{ffi::c_long, ops::Range, ptr};

use super::{
    buffers::Buffers,
    library::Runtime,
    protocol::{ReplyWriter, Stage},
};
use crate::{
    model::{Address, Cause, Observation, Stop},
    sandbox::{self, Streams},
};

/// How long a loop is followed, after its budget is spent, to learn where it is.
const OVERTIME_STEPS: u32 = 200_000;

pub struct State {
    pub seen: Observation,
    pub buffers: Buffers,
    pub reply: ReplyWriter,
    pub streams: Streams,
    pub runtime: *mut Runtime,
    pub base: usize,
    pub code: Range<usize>,
    pub step: usize,
    pub may_wait: bool,
    pub hurried: bool,
    pub stack_floor: usize,
    pub ticks_left: i64,
    /// The instruction and the steps that were left at this call's last tick.
    pub last_tick: Option<(usize, c_long)>,
    pub overtime: Option<Overtime>,
}

/// The blocks run in the outermost frame that is still busy: the loop, not what it calls.
pub struct Overtime {
    steps: u32,
    frame: usize,
    blocks: [usize; 2],
}

impl State {
    pub fn new(reply: ReplyWriter, streams: Streams, ticks: u32) -> Self {
        Self {
            seen: Observation { output: Streams::reserve(), ..Observation::default() },
            buffers: Buffers::default(),
            reply,
            streams,
            runtime: ptr::null_mut(),
            base: 0,
            code: 0..0,
            step: 0,
            may_wait: false,
            hurried: false,
            stack_floor: 0,
            ticks_left: ticks.into(),
            last_tick: None,
            overtime: None,
        }
    }

    /// Sends the observation and starts a new one. Returns whether there was room.
    pub fn send(&mut self) -> bool {
        let sent = self.reply.push(&self.seen);
        self.seen.changes.clear();
        self.seen.overwritten = false;
        self.reply.set_step(0);
        sent
    }

    pub fn finish(&mut self, stage: Stage) -> ! {
        self.reply.finish(stage);
        sandbox::exit_now(0)
    }

    pub fn stop(&mut self, cause: Cause, at: [Option<Address>; 2]) -> ! {
        self.seen.stop = Some(Stop { cause, step: self.step, at });
        self.seen.returned.clear();
        self.seen.read_input = self.streams.end_call(&mut self.seen.output);
        self.send();
        self.finish(Stage::Finished)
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
        self.offset(instruction).or_else(|| sandbox::callers().find_map(|caller| self.call_at(caller)))
    }

    pub fn follow_loop(&mut self, frame: usize, block: usize) {
        let overtime = self.overtime.get_or_insert(Overtime { steps: 0, frame, blocks: [block; 2] });
        if frame > overtime.frame {
            (overtime.frame, overtime.blocks) = (frame, [block; 2]);
        } else if frame == overtime.frame {
            overtime.blocks = [overtime.blocks[0].min(block), overtime.blocks[1].max(block)];
        }
        overtime.steps += 1;
        if overtime.steps > OVERTIME_STEPS || self.hurried {
            self.stop_loop(block);
        }
    }

    pub fn stop_loop(&mut self, instruction: usize) -> ! {
        let at = match &self.overtime {
            Some(overtime) => overtime.blocks.map(|block| self.call_at(block)),
            None => [self.culprit(instruction); 2],
        };
        self.stop(Cause::EndlessLoop, at)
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
            // A smashed return address also lands here, but then no instruction is to blame.
            None if (1..4096).contains(&address) || address == 0 && self.culprit(instruction).is_some() => {
                Cause::NullPointer
            }
            None => Cause::BadAddress,
        })
    }
}
