//! What the model does with its memory, and the checks that follow from that.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    expression::real,
    manner::{Habit, Manner},
    names::Names,
};
use crate::{
    domain::{
        Check, Finding, Interface, JUNK, MemoryReport, Parameter, Piece, RESULT_ADDRESS, Root, Scenario,
        Signature, Snapshot, Storage, Type, Value,
    },
    rubric::Recipe,
};

/// What a report calls the result.
const RETURNED: &str = "returned";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryAnswer {
    pub snapshot: Arc<Snapshot>,
    pub unset: Vec<Range<u64>>,
    /// From `up_to`.
    pub counts: Vec<(String, usize)>,
    /// The `held_by` of each block that is left, and that the result does not lead to.
    pub holders: Vec<u64>,
    pub was_refused: bool,
    pub has_freed: bool,
}

/// Each parameter of the observed call that is given a variable: its position, and the variable's.
fn passed<'a>(
    signature: &'a Signature,
    scenario: &'a Scenario,
) -> impl Iterator<Item = (usize, &'a Parameter, usize)> {
    let pairs = signature.parameters.iter().zip(scenario.observed_arguments());
    pairs.enumerate().filter_map(|(nth, (parameter, given))| Some((nth, parameter, given.variable()?.0)))
}

fn bit(variable: usize) -> u64 {
    1_u64.checked_shl(variable as u32).unwrap_or(0)
}

/// A bit for each variable that the caller can no longer use, such as the old head of a list that is reversed.
pub fn consumed(signature: &Signature, scenario: &Scenario, manner: &Manner) -> u64 {
    passed(signature, scenario)
        .filter(|(nth, ..)| manner.has(Habit::Consumes(*nth)))
        .fold(0, |all, (.., variable)| all | bit(variable))
}

/// The variables that are not `consumed` come first, so that the result is told to be a copy or an alias of them.
pub fn roots(
    signature: &Signature,
    scenario: &Scenario,
    returns: Option<&Type>,
    consumed: u64,
    is_judged: impl Fn(&str) -> bool,
) -> Vec<Root> {
    let Some(heap) = &scenario.heap else { return Vec::new() };
    let root = |(at, variable): (usize, &crate::domain::Variable)| Root {
        name: variable.name.clone(),
        of: variable.of.clone(),
        address: heap.addresses[at],
        is_judged: variable.of.holds_pointer()
            && passed(signature, scenario).any(|(_, parameter, own)| own == at && is_judged(&parameter.name)),
    };
    // A variable that only an earlier call had may be stale by now.
    let is_live = |at: usize| {
        passed(signature, scenario).any(|(.., own)| own == at) || !scenario.variables[at].of.holds_pointer()
    };
    let variables =
        scenario.variables.iter().enumerate().filter(|(at, _)| is_live(*at) && consumed & bit(*at) == 0);
    let result = returns.map(|of| Root {
        name: RETURNED.into(),
        of: of.clone(),
        address: RESULT_ADDRESS,
        is_judged: true,
    });
    variables.map(root).chain(result).collect()
}

/// The strings that a function is given in a scenario with an opaque value, by name.
pub fn strings_given(function: usize, scenario: &Scenario) -> Vec<(String, Range<u64>)> {
    let has_handle = scenario.variables.iter().any(|each| matches!(each.of.innermost(), Type::Opaque(_)));
    let Some(heap) = scenario.heap.as_ref().filter(|_| has_handle) else { return Vec::new() };
    let passed = scenario
        .calls
        .iter()
        .filter(|call| call.function == function)
        .flat_map(|call| &call.arguments)
        .filter_map(Value::variable);
    let strings = passed
        .map(|id| (&scenario.variables[id.0], heap.addresses[id.0]))
        .filter(|(variable, _)| variable.of.is_chars());
    strings
        .map(|(variable, start)| (variable.name.clone(), start..start + variable.of.width() as u64))
        .collect()
}

/// The first of these strings into which a block that the call allocated seems to point.
pub fn borrowed<'s>(strings: &'s [(String, Range<u64>)], snapshot: &Snapshot) -> Option<&'s str> {
    let span = strings.iter().map(|(_, at)| at.start).min()?..strings.iter().map(|(_, at)| at.end).max()?;
    let words: Vec<_> = snapshot.new_words().filter(|word| span.contains(word)).collect();
    strings.iter().find(|(_, at)| words.iter().any(|word| at.contains(word))).map(|(name, _)| &**name)
}

/// An opaque value cannot be followed, but it can be seen to point to one of these.
pub fn copies(strings: Vec<(String, Range<u64>)>) -> Option<Check> {
    if strings.is_empty() {
        return None;
    }
    Some(Check::Satisfies(Arc::new(move |seen| {
        let name = borrowed(&strings, &seen.memory.as_ref()?.snapshot)?;
        let summary = format!(
            "It keeps a pointer to `{name}`, which the caller may change or free. It needs a copy of its own, from malloc."
        );
        Some(Finding { summary, evidence: Vec::new() })
    })))
}

impl MemoryAnswer {
    /// `second` is from a run with other junk.
    pub fn new(first: MemoryReport, second: Option<&MemoryReport>) -> Self {
        let unset = second.map(|second| first.snapshot.unset_beside(&second.snapshot, [JUNK[0], JUNK[1]]));
        let mut holders: Vec<_> = first.leaks.iter().map(|leak| leak.held_by).collect();
        holders.dedup();
        Self {
            snapshot: first.snapshot.into(),
            unset: unset.unwrap_or_default(),
            counts: Vec::new(),
            holders,
            was_refused: first.was_refused,
            has_freed: first.has_freed,
        }
    }

    /// What lies behind a handle is each student's own affair, so the model's need not be kept.
    pub fn forget_behind_handles<'t>(&mut self, mut types: impl Iterator<Item = &'t Type>) {
        if !types.all(|of| !of.holds_pointer() || matches!(of.target(), Some(Type::Opaque(_)))) {
            return;
        }
        let is_own = |piece: &&Piece| piece.storage == Storage::Variable;
        let handles = self
            .snapshot
            .0
            .iter()
            .filter(is_own)
            .filter_map(|own| self.snapshot.piece(self.snapshot.pointer_at(own.start)?));
        let handles: Vec<_> = handles.map(|piece| piece.start).collect();
        let kept = self
            .snapshot
            .0
            .iter()
            .filter(|piece| piece.storage != Storage::New || handles.contains(&piece.start));
        self.snapshot = Snapshot(kept.cloned().collect()).into();
        self.unset.retain(|bytes| {
            self.snapshot.0.iter().any(|piece| bytes.start < piece.end() && piece.start < bytes.end)
        });
    }

    pub fn leaks(&self, consumed: u64) -> bool {
        self.holders.iter().any(|held_by| held_by & !consumed == 0)
    }

    /// The parameters that this scenario shows to be used up: the model frees what one points to, or rearranges
    /// it and hands all of it back another way.
    pub fn used_up(&self, signature: &Signature, scenario: &Scenario, interface: &Interface) -> Vec<usize> {
        let Some(heap) = &scenario.heap else { return Vec::new() };
        let rearranges = || {
            let before = heap.snapshot(&[], interface, &scenario.size, JUNK[0]);
            scenario.builds_itself()
                || before.0.iter().any(|piece| self.snapshot.piece(piece.start) != Some(piece))
        };
        let is_used_up = |(_, parameter, variable): &(usize, &Parameter, usize)| {
            let of = &scenario.variables[*variable].of;
            let pointer = self
                .snapshot
                .pointer_at(heap.addresses[*variable])
                .filter(|_| parameter.takes_pointer_in(of));
            let Some(first) = pointer.and_then(|pointer| self.snapshot.piece(pointer)) else { return false };
            let outputs =
                signature.parameters.iter().filter_map(|other| other.of.target()).chain([&signature.returns]);
            let hands_back = outputs
                .filter_map(Type::target)
                .any(|to| Some(to.declare("")) == of.target().map(|own| own.declare("")));
            first.storage == Storage::Freed
                || first.storage != Storage::Variable
                    && hands_back
                    && !parameter.of.declare("").starts_with("const ")
                    && !self.holders.contains(&bit(*variable))
                    && rearranges()
        };
        passed(signature, scenario).filter(is_used_up).map(|(nth, ..)| nth).collect()
    }

    /// Works out each `up_to` that is about what a pointer leads to. An error completes "the model solution ...".
    pub fn count(&mut self, roots: &[Root], recipe: &Recipe, names: &Names) -> Result<(), String> {
        for (path, count) in &recipe.up_to {
            let (name, field) =
                path.split_once('.').map_or((&**path, None), |(name, field)| (name, Some(field)));
            let own_name = if name == "result" { RETURNED } else { name };
            let Some(root) = roots.iter().find(|root| root.name == own_name && root.of.holds_pointer())
            else {
                continue;
            };
            let (mut names, mut of, mut address) = (names.clone(), root.of.clone(), Some(root.address));
            if let Some(to) = root.of.target().filter(|_| field.is_some()) {
                (of, address) = (names.concrete(to)?, self.snapshot.pointer_at(root.address));
            }
            match (&of, address.and_then(|address| of.decode(&self.snapshot.read(address, of.width())?))) {
                (Type::Struct { fields, .. }, _) if fields.iter().all(|(own, _)| Some(&**own) != field) => {
                    return Err(format!("has no array `{path}` for `up_to`"));
                }
                (Type::Struct { fields, .. }, Some(Value::List(values))) => {
                    names.values.extend(fields.iter().map(|(name, _)| name.clone()).zip(values));
                }
                (_, None) => continue,
                _ => {}
            }
            let count =
                names.evaluate(&count.0.replace(&format!("{name}."), "")).and_then(|count| real(&count));
            let count = count.map_err(|error| format!("has no `up_to`, as {},", String::from(error)))?;
            self.counts.push((path.replacen(name, own_name, 1), count as usize));
        }
        Ok(())
    }
}
