//! Holds what a submission did against the model's answer, and shows where they differ.

use std::sync::Arc;

use serde_bytes::ByteBuf;

use super::{
    code,
    expression::{real, width},
    memory::{JUNK, variables},
    oracle::{Answer, Look},
};
use crate::model::{
    Change, Evidence, Finding, Interface, Observation, Scenario, Size, Type, Value, Variable,
    printable_bytes, shown_lines,
};

pub const EVERYTHING: &str = "everything";
pub const ASPECTS: [&str; 6] = [EVERYTHING, "value", "truth", "sign", "output", "exact-output"];
/// What an uninitialised local holds.
const GCC_PATTERN: u8 = 0xFE;
const CLANG_PATTERN: u8 = 0xAA;
const SHOWN_ELEMENTS: usize = 12;
const SHOWN_LINES: usize = 30;

/// What is worked out once for a whole class.
pub struct Case {
    answer: Arc<Answer>,
    before: Vec<ByteBuf>,
    /// Those that count, with their buffers.
    variables: Vec<(usize, Variable)>,
    value: Option<String>,
    /// Whether blanks count, if the output does.
    is_output_exact: Option<bool>,
    tolerance: f64,
}

/// The same stretch of memory before the call, after the model's and after the submission's.
#[derive(Clone, Copy)]
struct Place<'a> {
    of: &'a Type,
    bytes: [&'a [u8]; 3],
    look: &'a Look,
    /// How many of its elements count, if not all.
    count: Option<usize>,
    is_row: bool,
    is_in_struct: bool,
}

impl Case {
    pub fn new(
        interface: &Interface,
        scenario: &Scenario,
        answer: Arc<Answer>,
        aspects: &[String],
        tolerance: f64,
        prints: bool,
    ) -> Self {
        let has = |aspect: &str| aspects.iter().any(|own| own == aspect);
        let judged = scenario
            .calls
            .last()
            .into_iter()
            .flat_map(|call| interface.functions[call.function].parameters.iter().zip(&call.arguments));
        let names: Vec<_> = judged
            .filter(|(parameter, _)| has(EVERYTHING) || has(&parameter.name))
            .map(|(_, given)| given)
            .collect();
        let counts = |variable: &Variable| {
            names.iter().any(|given| matches!(given, Value::Variable(given) if given.name == variable.name))
        };
        Self {
            before: answer.before(scenario),
            variables: variables(scenario)
                .into_iter()
                .cloned()
                .enumerate()
                .filter(|(_, variable)| counts(variable))
                .collect(),
            value: ["truth", "sign", "value", EVERYTHING]
                .into_iter()
                .find(|aspect| has(aspect))
                .map(String::from),
            is_output_exact: (has("exact-output") || has("output") || has(EVERYTHING) && prints)
                .then_some(has("exact-output")),
            tolerance,
            answer,
        }
    }

    pub fn judge(&self, seen: &Observation) -> Option<Finding> {
        let answer = &*self.answer;
        if (&seen.returned, &seen.changes, &seen.output.start, seen.exited)
            == (&answer.returned, &answer.changes, &answer.output, answer.exited)
        {
            return None;
        }
        let mut faults = Vec::new();
        let mut evidence = Vec::new();
        if seen.exited != answer.exited {
            let ending =
                |code: Option<i32>| code.map_or("return".into(), |code| format!("call exit({code})"));
            faults.push(format!("It should {}, and not {}.", ending(answer.exited), ending(seen.exited)));
        } else if let Some(aspect) =
            self.value.as_deref().filter(|_| answer.returns != Type::Void && answer.exited.is_none())
        {
            let (length, mut actual) = (answer.returned.len(), seen.returned.clone());
            actual.resize(length, JUNK);
            let (zeros, look) = (vec![0; length], Look::default());
            let place = Place::whole(&answer.returns, [&zeros, &answer.returned, &actual], &look);
            let sign = |nth| {
                place.value(nth).and_then(|value| real(&value).ok()).map(|number| number.partial_cmp(&0.0))
            };
            let is_zero = |nth| sign(nth) == Some(Some(std::cmp::Ordering::Equal));
            let (holds, should) = match aspect {
                "truth" if sign(1).is_some() => (is_zero(1) == is_zero(2), " Only whether it is 0 counts."),
                "sign" if sign(1).is_some() => (sign(1) == sign(2), " Only its sign counts."),
                _ => (self.is_same(place), ""),
            };
            if !holds {
                faults.push(format!("It returned the wrong value.{should}"));
                self.show("returned", place, &mut evidence);
            }
        }
        for (buffer, variable) in &self.variables {
            let before = &self.before[*buffer];
            let expected =
                Change::applied(answer.changes.iter().find(|change| change.buffer == *buffer), before);
            let actual = Change::applied(seen.change(*buffer), before);
            let look = &answer.looks.get(*buffer).cloned().unwrap_or_default();
            let (place, name) =
                (Place::whole(&variable.of, [before, &expected, &actual], look), &variable.name);
            if !self.is_same(place) {
                faults.push(match () {
                    () if expected == **before => {
                        format!("It changed `{name}`, which should stay as it was.")
                    }
                    () if actual == **before => {
                        format!("It left `{name}` as it was, and should have changed it.")
                    }
                    () => format!("It left the wrong contents in `{name}`."),
                });
                self.show(name, place, &mut evidence);
            }
        }
        let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let has_the_words = words(&answer.output).eq(words(&seen.output.start));
        if self
            .is_output_exact
            .is_some_and(|is_exact| !has_the_words || is_exact && seen.output.start != **answer.output)
        {
            faults.push(
                if has_the_words {
                    "It printed the right words, with the wrong spaces or line ends."
                } else {
                    "It printed something else."
                }
                .into(),
            );
            let [expected, actual] = [&answer.output, &seen.output.start].map(|text| shown_lines(text));
            let first = expected.iter().zip(&actual).take_while(|(one, other)| one == other).count();
            let window = |lines: Vec<String>| {
                lines.into_iter().skip(first.saturating_sub(SHOWN_LINES / 2)).take(SHOWN_LINES).collect()
            };
            evidence.push(Evidence::Text { expected: window(expected), actual: window(actual) });
        }
        (!faults.is_empty()).then(|| Finding { summary: faults.join(" "), evidence })
    }

    fn is_same(&self, place: Place) -> bool {
        let [before, expected, actual] = place.bytes;
        if expected == actual {
            return true;
        } else if let Some(end) = place.text_end() {
            return expected[..=end] == actual[..=end];
        } else if let Some(parts) = place.parts() {
            return parts.into_iter().all(|part| self.is_same(part));
        }
        // What the model never set is not judged.
        let is_all = |bytes: &[u8], value: u8| bytes.iter().all(|byte| *byte == value);
        // Outside a struct, 0xAAAAAAAA or -258 is more likely to be meant.
        let is_unset = is_all(before, JUNK) && is_all(expected, JUNK)
            || is_all(expected, GCC_PATTERN) && expected.len() > if place.is_in_struct { 1 } else { 2 }
            || is_all(expected, CLANG_PATTERN) && expected.len() > 1 && place.is_in_struct;
        is_unset
            || match (place.value(1), place.value(2)) {
                (Some(Value::Float(expected)), Some(Value::Float(actual))) => {
                    expected.is_nan() && actual.is_nan()
                        || expected.is_finite()
                            && (expected - actual).abs() <= self.tolerance * expected.abs().max(1.0)
                }
                (expected, actual) => expected == actual,
            }
    }

    /// A grid is drawn whole, an array round its first difference, and a struct by what differs.
    fn show(&self, name: &str, place: Place, evidence: &mut Vec<Evidence>) {
        // What is close enough, or not judged, is shown as the model has it.
        let shown = |place: Place, nth| place.shown(if nth == 2 && self.is_same(place) { 1 } else { nth });
        let parts = place.parts().filter(|_| place.text_end().is_none()).unwrap_or_default();
        let is_cell = |cell: &Place| cell.parts().is_none();
        let is_row = |row: &Place| {
            matches!(row.of, Type::Array(..))
                && row.text_end().is_none()
                && row.parts().iter().flatten().all(is_cell)
        };
        match place.of {
            _ if parts.is_empty() => evidence.push(Evidence::Value {
                name: name.into(),
                expected: shown(place, 1),
                actual: shown(place, 2),
            }),
            Type::Struct { fields, .. } => {
                let differing = fields.iter().zip(parts).filter(|(_, part)| !self.is_same(*part));
                differing
                    .take(SHOWN_ELEMENTS)
                    .for_each(|((field, _), part)| self.show(&format!("{name}.{field}"), part, evidence));
            }
            _ if parts.iter().all(is_row) && parts.len() <= 40 && width(place.of) <= 8 << 10 => {
                let cell = |cell: Place, nth| match (cell.of, shown(cell, nth)) {
                    (_, text) if text == "not set" => "?".into(),
                    (Type::Char, text) if text.len() == 3 && text.starts_with('\'') => text[1..2].into(),
                    (_, text) => text,
                };
                let grid = |nth| {
                    parts
                        .iter()
                        .map(|row| row.parts().into_iter().flatten().map(|each| cell(each, nth)).collect())
                        .collect()
                };
                let is_new = place.bytes[0].iter().all(|byte| *byte == JUNK) || name.starts_with("returned");
                evidence.push(Evidence::Cells {
                    name: name.into(),
                    before: if is_new { Vec::new() } else { grid(0) },
                    expected: grid(1),
                    actual: grid(2),
                });
            }
            _ => {
                let first = parts.iter().position(|part| !self.is_same(*part)).unwrap_or(0);
                let window = parts
                    .into_iter()
                    .enumerate()
                    .skip(first.saturating_sub(SHOWN_ELEMENTS / 2))
                    .take(SHOWN_ELEMENTS);
                let telling = window
                    .filter(|(_, part)| !self.is_same(*part) || is_cell(part) && part.shown(1) != "not set");
                telling.for_each(|(index, part)| self.show(&format!("{name}[{index}]"), part, evidence));
            }
        }
    }
}

impl<'a> Place<'a> {
    fn whole(of: &'a Type, bytes: [&'a [u8]; 3], look: &'a Look) -> Self {
        Self { of, bytes, look, count: look.count, is_row: false, is_in_struct: false }
    }

    fn value(&self, nth: usize) -> Option<Value> {
        self.of.decode(self.bytes[nth], &Size::default())
    }

    /// Where the model's string ends, if this is one.
    fn text_end(&self) -> Option<usize> {
        let is_text = matches!(self.of, Type::Array(element, _) if **element == Type::Char)
            && self.look.is_text.unwrap_or(!self.is_row);
        self.bytes[1].iter().position(|byte| *byte == 0).filter(|_| is_text && self.count.is_none())
    }

    fn parts(&self) -> Option<Vec<Self>> {
        let members = self.of.members(&Size::default())?.into_iter().take(self.count.unwrap_or(usize::MAX));
        let count = |index: usize| {
            let Type::Struct { fields, .. } = self.of else { return None };
            self.look.fields.iter().find(|(name, _)| *name == fields[index].0).map(|(_, count)| *count)
        };
        let part = |(index, (offset, of)): (usize, (usize, &'a Type))| Place {
            of,
            bytes: self.bytes.map(|bytes| &bytes[offset..][..width(of)]),
            look: self.look,
            count: count(index),
            is_row: matches!(self.of, Type::Array(..)),
            is_in_struct: self.is_in_struct || matches!(self.of, Type::Struct { .. }),
        };
        Some(members.enumerate().map(part).collect())
    }

    fn shown(&self, nth: usize) -> String {
        let bytes = self.bytes[nth];
        if bytes.iter().all(|byte| *byte == JUNK) {
            return "not set".into();
        } else if self.text_end().is_none() {
            return self.value(nth).map_or("nothing".into(), |value| code::literal(self.of, &value));
        }
        let text = bytes.split(|byte| *byte == 0 || *byte == JUNK).next().unwrap_or_default();
        let ending = if bytes.get(text.len()) == Some(&0) { "" } else { " with no '\\0' after it" };
        format!("\"{}\"{ending}", printable_bytes(&text[..text.len().min(200)]))
    }
}
