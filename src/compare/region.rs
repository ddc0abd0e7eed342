//! One value in memory: whether the submission left it as it should, and how to show it if not.

use std::{cmp::Ordering, rc::Rc};

use itertools::Itertools;

use crate::{
    domain::{
        Change, Check, Closeness, Comparison, Evidence, JUNK, Observation, Trial, Type, Value, is_junk,
        printable_bytes,
    },
    repro::literal,
};

const SHOWN_ELEMENTS: usize = 12;

/// A whole result or variable: before the call, as it should be afterwards, and as it is.
pub struct Sides<'a> {
    pub bytes: [Vec<u8>; 3],
    ignored: Vec<bool>,
    pub how: &'a Comparison,
}

impl<'a> Sides<'a> {
    /// `None` for a check about anything else.
    pub fn of(check: &'a Check, trial: &Trial, seen: &Observation) -> Option<Self> {
        let (bytes, how) = match check {
            Check::Returns(expected, how) => {
                let mut actual = seen.returned.clone();
                actual.resize(expected.len(), JUNK[0]);
                ([vec![0; expected.len()], expected.clone(), actual], how)
            }
            Check::Leaves(variable, change, how) => {
                let before = trial.plan.before(variable.0);
                (
                    [None, change.as_ref(), seen.change(variable.0)]
                        .map(|change| Change::applied(change, before)),
                    how,
                )
            }
            _ => return None,
        };
        let mut ignored = vec![false; bytes[0].len()];
        how.ignored.iter().for_each(|part| ignored.get_mut(part.clone()).unwrap_or_default().fill(true));
        Some(Self { bytes, ignored, how })
    }

    /// For a value that lies behind a pointer.
    pub fn between(expected: Vec<u8>, actual: Vec<u8>, ignored: Vec<bool>, how: &'a Comparison) -> Self {
        Self { bytes: [expected.clone(), expected, actual], ignored, how }
    }

    pub fn region(&self) -> Region<'_> {
        let Self { bytes, ignored, how } = self;
        let (of, bytes, count) = (&how.of, bytes.each_ref().map(Vec::as_slice), how.compare_as.count);
        Region { of, bytes, unset: ignored, how, count, is_row: false, path: "".into() }
    }

    /// The signs of the expected number and of the actual one, if it is a number.
    pub fn signs(&self) -> Option<[Option<Ordering>; 2]> {
        let sign = |nth: usize| match self.how.of.decode(&self.bytes[nth])? {
            Value::Null => Some(Some(Ordering::Equal)),
            Value::Address(_) => Some(Some(Ordering::Greater)),
            value => Some(value.number()?.partial_cmp(&0.0)),
        };
        Some([sign(1)?, sign(2)?])
    }

    /// The first cell that has to change, by its offset and by a name such as `road[1][3]`. It is then taken as mended.
    pub fn next_wrong_cell(&mut self) -> Option<(usize, String)> {
        if self.are_close() {
            return None;
        }
        let (mut actual, offsets) = (self.bytes[2].clone(), Vec::from_iter(0..self.bytes[2].len()));
        let is_enough_to_mend = |from: &usize| {
            self.bytes[2] = [&actual[..*from], &self.bytes[1][*from..]].concat();
            self.are_close()
        };
        let offset = offsets.partition_point(is_enough_to_mend).checked_sub(1)?;
        let (mut name, mut of, mut rest) = (self.how.name.clone(), &self.how.of, offset);
        while let Some(members) = of.members().map(Vec::from_iter) {
            let nth = members.iter().rposition(|(start, _)| *start <= rest)?;
            name += &match of {
                Type::Struct { fields, .. } => format!(".{}", fields[nth].0),
                _ => format!("[{nth}]"),
            };
            (rest, of) = (rest - members[nth].0, members[nth].1);
        }
        let cell = offset..(offset - rest + of.width()).clamp(offset + 1, actual.len());
        actual[cell.clone()].copy_from_slice(&self.bytes[1][cell]);
        self.bytes[2] = actual;
        Some((offset, name))
    }

    pub fn are_close(&self) -> bool {
        match &self.how.closeness {
            Closeness::Accepting(accepts) => accepts(&self.bytes[1], &self.bytes[2]),
            Closeness::Truth(_) if let Some(signs) = self.signs() => {
                signs.iter().map(|sign| *sign == Some(Ordering::Equal)).all_equal()
            }
            Closeness::Sign(_) if let Some([expected, actual]) = self.signs() => expected == actual,
            _ => self.region().is_same(),
        }
    }
}

/// The same stretch of memory before the call, after the model's and after the submission's.
#[derive(Clone)]
pub struct Region<'a> {
    of: &'a Type,
    bytes: [&'a [u8]; 3],
    /// For each byte, whether the model leaves it unset. Those are not judged.
    unset: &'a [bool],
    how: &'a Comparison,
    /// How many of its elements count, if not all.
    count: Option<usize>,
    is_row: bool,
    /// The fields that lead to it.
    path: Rc<str>,
}

impl<'a> Region<'a> {
    fn is_same(&self) -> bool {
        let [_, expected, actual] = self.bytes;
        if expected
            .iter()
            .zip(actual)
            .zip(self.unset)
            .all(|((expected, actual), unset)| expected == actual || *unset)
        {
            return true;
        } else if matches!(self.how.closeness, Closeness::Exact) {
            return false;
        } else if let Some(end) = self.text_end() {
            return expected[..=end] == actual[..=end];
        } else if let Some((_, member)) = self.member_in_use() {
            return member.is_same();
        } else if let Some(parts) = self.parts() {
            return parts.into_iter().all(|part| part.is_same());
        }
        match (self.value(1), self.value(2)) {
            (Some(Value::Float(expected)), Some(Value::Float(actual))) => {
                let distance = (expected - actual).abs();
                let is_near = match self.how.closeness {
                    Closeness::Relative(share) | Closeness::Truth(share) | Closeness::Sign(share) => {
                        distance <= share * expected.abs().max(1.0)
                    }
                    Closeness::Within(most) => distance < most,
                    Closeness::Exact | Closeness::Accepting(_) => false,
                };
                expected.is_nan() && actual.is_nan() || expected.is_finite() && is_near
            }
            (expected, actual) => expected == actual,
        }
    }

    /// A grid is drawn whole, an array round its first difference, and a struct by what differs.
    pub fn show(&self, name: &str, evidence: &mut Vec<Evidence>) {
        let parts = self.parts().filter(|_| self.text_end().is_none()).unwrap_or_default();
        let is_cell = |cell: &Region| cell.parts().is_none();
        match self.of {
            _ if parts.is_empty() => evidence.push(Evidence::Value {
                name: name.into(),
                expected: self.as_judged(1),
                actual: self.as_judged(2),
            }),
            _ if let Some((field, member)) = self.member_in_use() => {
                member.show(&format!("{name}.{field}"), evidence)
            }
            Type::Struct { fields, .. } => {
                let differing = fields.iter().zip(parts).filter(|(_, part)| !part.is_same());
                differing
                    .take(SHOWN_ELEMENTS)
                    .for_each(|((field, _), part)| part.show(&format!("{name}.{field}"), evidence));
            }
            _ if self.is_grid() => {
                let is_new =
                    self.bytes[0].iter().all(|byte| *byte == JUNK[0]) || name.starts_with("returned");
                evidence.push(Evidence::Cells {
                    name: name.into(),
                    before: if is_new { Vec::new() } else { self.grid(0) },
                    expected: self.grid(1),
                    actual: self.grid(2),
                });
            }
            _ => {
                let first = parts.iter().position(|part| !part.is_same()).unwrap_or(0);
                let window = parts
                    .into_iter()
                    .enumerate()
                    .skip(first.saturating_sub(SHOWN_ELEMENTS / 2))
                    .take(SHOWN_ELEMENTS);
                let telling =
                    window.filter(|(_, part)| !part.is_same() || is_cell(part) && part.shown(1) != "not set");
                telling.for_each(|(index, part)| part.show(&format!("{name}[{index}]"), evidence));
            }
        }
    }

    /// Each grid in it as it was before the call, and words for the rest of a struct that holds one.
    pub fn show_before(&self, name: &str, grids: &mut Vec<Evidence>, others: &mut Vec<String>) {
        match (self.of, self.parts()) {
            _ if self.is_grid() => grids.push(Evidence::Cells {
                name: name.into(),
                before: self.grid(0),
                expected: Vec::new(),
                actual: Vec::new(),
            }),
            (Type::Struct { fields, .. }, Some(parts)) if !self.of.is_union() => {
                for ((field, _), part) in fields.iter().zip(parts) {
                    part.show_before(&format!("{name}.{field}"), grids, others);
                }
            }
            _ if is_junk(self.bytes[0]) => {}
            (Type::Array(..), Some(mut parts))
                if !self.of.is_chars() && parts.last().is_some_and(|last| is_junk(last.bytes[0])) =>
            {
                while parts.pop_if(|last| is_junk(last.bytes[0])).is_some() {}
                let set: Vec<_> = parts.iter().map(|part| part.shown(0)).collect();
                others.push(format!("{name} starts with {}", set.join(", ")));
            }
            _ => others.push(format!("{name} is {}", self.shown(0))),
        }
    }

    fn is_grid(&self) -> bool {
        let is_row = |row: &Region| {
            matches!(row.of, Type::Array(..))
                && row.text_end().is_none()
                && row.parts().iter().flatten().all(|cell| cell.parts().is_none())
        };
        let rows = self.parts().filter(|_| matches!(self.of, Type::Array(..)) && self.of.width() <= 8 << 10);
        rows.is_some_and(|rows| (1..=40).contains(&rows.len()) && rows.iter().all(is_row))
    }

    fn grid(&self, nth: usize) -> Vec<Vec<String>> {
        let cell = |cell: Region| match (cell.of, cell.as_judged(nth)) {
            (_, text) if text == "not set" => "?".into(),
            (Type::Char, text) if text.len() == 3 && text.starts_with('\'') => text[1..2].into(),
            (Type::Char, text) if text == "0" => "\\0".into(),
            (_, text) => text,
        };
        self.parts()
            .iter()
            .flatten()
            .map(|row| row.parts().into_iter().flatten().map(cell).collect())
            .collect()
    }

    /// What is close enough, or not judged, is shown as the model has it.
    fn as_judged(&self, nth: usize) -> String {
        self.shown(if nth == 2 && self.is_same() { 1 } else { nth })
    }

    fn value(&self, nth: usize) -> Option<Value> {
        self.of.decode(self.bytes[nth])
    }

    /// For a union: the narrowest field that holds all that the model has stored in it.
    fn member_in_use(&self) -> Option<(&'a str, Self)> {
        let Type::Struct { fields, .. } = Some(self.of).filter(|of| of.is_union())? else { return None };
        let [before, expected, _] = self.bytes;
        let is_stored = |at: &usize| {
            !self.unset[*at] && (expected[*at] != before[*at] || before == expected && expected[*at] != 0)
        };
        let end = (0..expected.len()).rfind(is_stored).map_or(1, |last| last + 1);
        // A small whole number reads as a real one so tiny that any other would be close enough.
        let is_odd = |part: &Self| matches!(part.value(1), Some(Value::Float(number)) if !(1e-20..1e20).contains(&number.abs()));
        let parts = fields.iter().map(|(field, _)| field.as_str()).zip(self.parts()?);
        parts
            .filter(|(_, part)| part.of.width() >= end)
            .min_by_key(|(_, part)| (is_odd(part), part.of.width(), !part.of.is_real()))
    }

    /// Where the model's string ends, if this is one.
    fn text_end(&self) -> Option<usize> {
        let is_text =
            self.of.is_chars() && self.how.compare_as.is_text_at(&self.path).unwrap_or(!self.is_row);
        self.bytes[1].iter().position(|byte| *byte == 0).filter(|_| is_text && self.count.is_none())
    }

    fn parts(&self) -> Option<Vec<Self>> {
        let members = self.of.members()?.take(self.count.unwrap_or(usize::MAX));
        let count = |index: usize| {
            let Type::Struct { fields, .. } = self.of else { return None };
            self.how
                .compare_as
                .fields
                .iter()
                .find(|(name, _)| *name == fields[index].0)
                .map(|(_, count)| *count)
        };
        let part = |(index, (offset, of)): (usize, (usize, &'a Type))| Region {
            of,
            bytes: self.bytes.map(|bytes| &bytes[offset..][..of.width()]),
            unset: &self.unset[offset..][..of.width()],
            how: self.how,
            count: count(index),
            is_row: matches!(self.of, Type::Array(..)),
            path: match self.of {
                Type::Struct { fields, .. } => format!("{}.{}", self.path, fields[index].0).into(),
                _ => self.path.clone(),
            },
        };
        Some(members.enumerate().map(part).collect())
    }

    fn shown(&self, nth: usize) -> String {
        let bytes = self.bytes[nth];
        if if nth == 1 { !self.unset.contains(&false) } else { is_junk(bytes) } {
            return "not set".into();
        } else if self.text_end().is_none() {
            return self.value(nth).map_or("nothing".into(), |value| literal(self.of, &value));
        }
        let text = bytes.split(|byte| *byte == 0 || *byte == JUNK[0]).next().unwrap_or_default();
        let ending = if bytes.get(text.len()) == Some(&0) { "" } else { " with no '\\0' after it" };
        format!("\"{}\"{ending}", printable_bytes(&text[..text.len().min(200)]))
    }
}
