//! Makes inputs of what a call has left, so that a builder's work can go to a student, and a student's to a checker.

use std::collections::HashMap;

use super::{
    names::{Names, array},
    scope::Scope,
};
use crate::domain::{Observation, Piece, Storage, Type, Value, is_junk};

#[derive(Clone, Copy, PartialEq)]
pub enum Junk {
    /// What a builder has not set stays unset.
    IsUnset,
    /// A checker sees whatever is there.
    IsKept,
}

pub struct Copier<'a> {
    seen: &'a Observation,
    names: &'a Names<'a>,
    junk: Junk,
    /// Where each piece of memory has gone, by where it started.
    pub moved: HashMap<u64, u64>,
    /// Memory below this address is the scope's own already, and keeps its place.
    pub settled: u64,
    /// Those that have a place and are not there yet.
    waiting: Vec<(&'a Piece, Type, u64)>,
}

impl<'a> Copier<'a> {
    pub fn new(seen: &'a Observation, names: &'a Names, junk: Junk) -> Self {
        Self { seen, names, junk, moved: HashMap::new(), settled: 0, waiting: Vec::new() }
    }

    /// The value in these bytes, with a block in `scope` for all that it leads to. An error follows the value's name.
    pub fn copy(&mut self, of: &Type, bytes: &[u8], scope: &mut Scope) -> Result<Value, String> {
        let value = self.value(of, bytes, scope, false)?;
        while let Some((piece, of, address)) = self.waiting.pop() {
            let contents = self.value(
                &of,
                &Vec::from_iter(piece.bytes_from(piece.start).take(of.width())),
                scope,
                false,
            )?;
            scope.heap.put(address, &of, contents)?;
        }
        Ok(value)
    }

    /// The spare end of an array `may_be_unset`.
    fn value(
        &mut self,
        of: &Type,
        bytes: &[u8],
        scope: &mut Scope,
        may_be_unset: bool,
    ) -> Result<Value, String> {
        let bytes = bytes.get(..of.width()).ok_or("is cut short")?;
        let drops_junk = self.junk == Junk::IsUnset;
        let text =
            bytes.split(|byte| *byte == 0).next().filter(|text| of.is_chars() && text.len() < bytes.len());
        Ok(match (of, of.members()) {
            _ if is_junk(bytes) && (drops_junk || may_be_unset && of.holds_pointer()) => Value::Unset,
            (Type::Pointer(to), _) => match of.decode(bytes) {
                Some(Value::Address(address)) => self.pointer(to, address, scope)?,
                _ => Value::Null,
            },
            (Type::Callback(_), _) => Value::Null,
            _ if let Some(text) =
                text.filter(|text| drops_junk && text.is_ascii() && is_blank(&bytes[text.len() + 1..])) =>
            {
                Value::Text(String::from_utf8_lossy(text).into())
            }
            (_, Some(members)) => {
                let may_be_unset = may_be_unset || matches!(of, Type::Array(..));
                let each =
                    |(at, member): (usize, &Type)| self.value(member, &bytes[at..], scope, may_be_unset);
                let mut values = members.map(each).collect::<Result<Vec<_>, _>>()?;
                while values.pop_if(|last| *last == Value::Unset).is_some() {}
                Value::List(values)
            }
            _ => of.decode(bytes).unwrap_or(Value::Unset),
        })
    }

    fn pointer(&mut self, to: &Type, address: u64, scope: &mut Scope) -> Result<Value, String> {
        let piece = self.seen.memory.as_ref().and_then(|memory| memory.snapshot.piece(address));
        let piece = piece
            .filter(|piece| !piece.is_gone())
            .ok_or("has a pointer that is not set, or that leads to memory which has gone")?;
        if !self.moved.contains_key(&piece.start) {
            let of = match self.names.concrete(to)? {
                Type::Opaque(name) => {
                    return Err(format!("is a {name}, whose fields are each student's own"));
                }
                Type::Void => Type::Char,
                other => other,
            };
            let count = piece.size as usize / of.width().max(1);
            let of = if count == 1 && of.struct_name().is_some() { of } else { array(of, count)? };
            let is_settled = piece.start < self.settled;
            let place = if is_settled { piece.start } else { scope.heap.reserve(of.width()) };
            self.moved.insert(piece.start, place);
            if !(is_settled && piece.storage == Storage::Variable) {
                self.waiting.push((piece, of, place));
            }
        }
        Ok(Value::Address(self.moved[&piece.start] + (address - piece.start)))
    }
}

/// Whether what follows the end of a string says nothing.
fn is_blank(rest: &[u8]) -> bool {
    rest.is_empty() || is_junk(rest)
}
