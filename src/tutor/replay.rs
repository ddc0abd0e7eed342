//! Reads a call's trace beside its probes, and finds the moments that matter.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{
    domain::{Fault, Sight, Sort, Trace},
    source::{Probe, Probes, Role},
};

/// A moment is a position among the sights.
pub struct Replay<'a> {
    pub(super) sights: Vec<(&'a Probe, Sight)>,
    buffers: Vec<std::ops::Range<u64>>,
    /// No sight is missing from here on.
    pub(super) unbroken_from: usize,
    pub(super) strays: Vec<Stray>,
}

/// An index outside its array.
pub(super) struct Stray {
    pub moment: usize,
    /// The moment of the array.
    pub base: usize,
    pub index: i64,
    pub elements: u64,
}

impl<'a> Replay<'a> {
    /// `fault` is what the memory checks said of the call. `None` if the trace is not of these probes.
    pub fn new(trace: Trace, probes: &'a Probes, fault: Option<&Fault>) -> Option<Self> {
        let sights = trace.sights.iter().map(|sight| Some((probes.get(&sight.probe)?, *sight)));
        let (sights, unbroken_from) = (sights.collect::<Option<_>>()?, trace.gap.unwrap_or(0));
        let mut replay = Self { sights, buffers: trace.buffers, unbroken_from, strays: Vec::new() };
        let mut latest = HashMap::new();
        for (moment, (probe, sight)) in replay.sights.iter().enumerate() {
            if moment == unbroken_from {
                latest.clear();
            }
            latest.insert((sight.probe, sight.frame), moment);
            let base = probe.base.and_then(|base| latest.get(&(base, sight.frame)));
            let is_last =
                replay.sights[moment..].iter().take(100).all(|(later, _)| later.statement == probe.statement);
            let stray = base.and_then(|base| replay.stray(moment, *base, fault.filter(|_| is_last)));
            replay.strays.extend(stray);
        }
        Some(replay)
    }

    fn stray(&self, moment: usize, base: usize, fault: Option<&Fault>) -> Option<Stray> {
        let ((probe, element), (_, array)) = (self.sights[moment], self.sights[base]);
        probe.index.as_ref()?;
        let start = if array.sort == Sort::Array { array.address } else { array.value? };
        let offset = element.address.wrapping_sub(start).cast_signed();
        let given = self.buffers.iter().find(|buffer| buffer.start == start).map(|buffer| buffer.end - start);
        let is_at_fault = |fault: &&Fault| {
            fault.size > 0 && (0..element.length as i64).contains(&fault.offset.wrapping_sub(offset))
        };
        let bytes = match array.sort {
            Sort::Array => array.length,
            _ => given.or(fault.filter(is_at_fault).map(|fault| fault.size))?,
        };
        let (index, elements) = (offset.checked_div(element.length as i64)?, bytes / element.length);
        // The address just past the end may be taken, though not by a scanf that has been stopped there.
        let is_only_located = probe.purpose == Role::Locates && fault.is_none();
        let last = elements as i64 - i64::from(!is_only_located);
        (!(0..=last).contains(&index)).then_some(Stray { moment, base, index, elements })
    }

    pub(super) fn probe(&self, moment: usize) -> &'a Probe {
        self.sights[moment].0
    }

    /// The last moment of a line, if its function did nothing after that statement.
    pub(super) fn end_at(&self, line: usize) -> Option<usize> {
        let last = self.sights.iter().rposition(|(probe, _)| probe.line == line)?;
        let (probe, sight) = self.sights[last];
        let later = (last..self.sights.len()).filter(|later| self.sights[*later].1.frame >= sight.frame);
        later.clone().all(|later| self.probe(later).statement == probe.statement).then(|| later.max())?
    }

    /// The moments of one pass through the statement that is running at `moment`, up to then.
    pub(super) fn pass(&self, moment: usize) -> Vec<usize> {
        let (probe, sight) = self.sights[moment];
        let first = if moment < self.unbroken_from { 0 } else { self.unbroken_from };
        let own = (first..=moment).rev().filter(|earlier| self.sights[*earlier].1.frame >= sight.frame);
        let mut met = Vec::new();
        let is_of_pass = |earlier: &usize| {
            let (other, seen) = self.sights[*earlier];
            let is_new = !met.contains(&seen.probe);
            met.push(seen.probe);
            is_new && (other.statement, seen.frame) == (probe.statement, sight.frame)
        };
        own.take_while(is_of_pass).collect_vec().into_iter().rev().collect()
    }

    /// The last moment of the pass that `moment` belongs to. A loop's head starts another.
    pub(super) fn end_of_pass(&self, moment: usize) -> usize {
        let (probe, sight) = self.sights[moment];
        let own = (moment + 1..self.sights.len()).filter(|later| self.sights[*later].1.frame >= sight.frame);
        let is_of_pass = |later: &usize| {
            let (other, seen) = self.sights[*later];
            (other.statement, seen.frame) == (probe.statement, sight.frame)
                && seen.probe > sight.probe
                && !other.is_in_loop_test
        };
        own.take_while(is_of_pass).last().unwrap_or(moment)
    }

    /// The calls that are waiting at a moment, innermost first.
    pub(super) fn callers(&self, moment: usize) -> impl Iterator<Item = usize> {
        let caller = |callee: &usize| {
            let (probe, sight) = self.sights[*callee];
            self.sights[..*callee].iter().rposition(|(call, earlier)| {
                call.role == Role::Calls && call.text == probe.function && earlier.frame > sight.frame
            })
        };
        std::iter::successors(caller(&moment), caller)
    }

    /// The first read of what still holds this junk, and the declaration of its variable if that is a local one.
    pub(super) fn unset_read(&self, junk: u8) -> Option<(usize, Option<usize>)> {
        // What lies behind an index that is out of range was never the function's to set.
        let is_stray = |moment: usize| {
            let pass = self.pass(moment);
            self.strays.iter().any(|stray| pass.contains(&stray.moment))
        };
        let read = self
            .sights
            .iter()
            .positions(|(_, sight)| sight.is_all(junk))
            .take(100)
            .find(|moment| !is_stray(*moment))?;
        let sight = self.sights[read].1;
        let declares = |(probe, declared): &(&Probe, Sight)| {
            probe.role == Role::Declares
                && declared.frame >= sight.frame
                && declared.bytes().contains(&sight.address)
        };
        Some((read, self.sights[..read].iter().rposition(declares)))
    }

    /// The last write to a byte of one of the scenario's variables.
    pub(super) fn last_write(&self, buffer: usize, offset: usize) -> Option<usize> {
        let address = self.buffers.get(buffer)?.start.checked_add(offset as u64)?;
        let writes = |(probe, sight): &(&Probe, Sight)| {
            matches!(probe.role, Role::Writes | Role::Updates) && sight.bytes().contains(&address)
        };
        self.sights.iter().rposition(writes).filter(|moment| *moment >= self.unbroken_from)
    }

    /// The `return` with which the outermost call ended.
    pub(super) fn last_return(&self) -> Option<usize> {
        let frame = self.sights.iter().map(|(_, sight)| sight.frame).max()?;
        self.sights.iter().rposition(|(probe, sight)| probe.role == Role::Returns && sight.frame == frame)
    }
}
