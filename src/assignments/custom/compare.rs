//! Holds what a submission did against the model's answer, aspect by aspect.

use std::sync::Arc;

use super::{
    answer::Answer,
    expression::real,
    memory::{JUNK, variables},
    place::Place,
    printed::Care,
};
use crate::{
    model::{
        Change, Evidence, Finding, Interface, Observation, Scenario, Type, Value, Variable, shown_lines,
    },
    rubric::EVERYTHING,
    worker::protocol::Surroundings,
};

pub const ASPECTS: [&str; 7] =
    [EVERYTHING, "value", "truth", "sign", "output", "output-lines", "exact-output"];
const SHOWN_LINES: usize = 30;

/// What is worked out once for a whole class.
pub struct Case {
    answer: Arc<Answer>,
    before: Vec<Vec<u8>>,
    /// Those that count, with their buffers.
    variables: Vec<(usize, Variable)>,
    value: Option<String>,
    /// How closely the output is read, if it counts.
    care: Option<Care>,
    /// For each variable and then the result.
    masks: Vec<Vec<bool>>,
    tolerance: f64,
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
        let before = answer.before(scenario);
        let lengths = before.iter().map(Vec::len).chain([answer.returned.len()]);
        // `everything` leaves the output to an aspect that names it.
        let cares = [("exact-output", Care::Bytes), ("output-lines", Care::Lines), ("output", Care::Words)];
        let named = cares.into_iter().find(|(aspect, _)| has(aspect)).map(|(_, care)| care);
        Self {
            masks: lengths.enumerate().map(|(nth, length)| answer.mask(nth, length)).collect(),
            care: named.or((has(EVERYTHING) && prints).then_some(Care::Lines)),
            before,
            variables: variables(scenario)
                .into_iter()
                .cloned()
                .enumerate()
                .filter(|(_, variable)| counts(variable))
                .collect(),
            value: ["value", "sign", "truth", EVERYTHING]
                .into_iter()
                .find(|aspect| has(aspect))
                .map(String::from),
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
            let (zeros, nth) = (vec![0; length], self.before.len());
            let look = answer.looks.get(nth).cloned().unwrap_or_default();
            let place = Place::whole(
                &answer.returns,
                [&zeros, &answer.returned, &actual],
                &self.masks[nth],
                &look,
                self.tolerance,
            );
            let sign = |nth| {
                place.value(nth).and_then(|value| real(&value).ok()).map(|number| number.partial_cmp(&0.0))
            };
            let is_zero = |nth| sign(nth) == Some(Some(std::cmp::Ordering::Equal));
            let (holds, should) = match aspect {
                "truth" if sign(1).is_some() => (is_zero(1) == is_zero(2), " Only whether it is 0 counts."),
                "sign" if sign(1).is_some() => (sign(1) == sign(2), " Only its sign counts."),
                _ => (place.is_same(), ""),
            };
            if !holds {
                faults.push(format!("It returned the wrong value.{should}"));
                place.show("returned", &mut evidence);
            }
        }
        for (buffer, variable) in &self.variables {
            let before = &self.before[*buffer];
            let expected = answer.after(*buffer, before);
            let actual = Change::applied(seen.change(*buffer), before);
            let look = &answer.looks.get(*buffer).cloned().unwrap_or_default();
            let (place, name) = (
                Place::whole(
                    &variable.of,
                    [before, &expected, &actual],
                    &self.masks[*buffer],
                    look,
                    self.tolerance,
                ),
                &variable.name,
            );
            if !place.is_same() {
                faults.push(match () {
                    () if expected == **before => {
                        format!("It changed `{name}`, which should stay as it was.")
                    }
                    () if actual == **before
                        || Surroundings::is_junk(before) && Surroundings::is_junk(&actual) =>
                    {
                        format!("It left `{name}` as it was, and should have changed it.")
                    }
                    () => format!("It left the wrong contents in `{name}`."),
                });
                place.show(name, &mut evidence);
            }
        }
        let accepts =
            |care: Care| seen.output.end.is_empty() && care.accepts(&answer.output, &seen.output.start);
        if self.care.is_some_and(|care| !accepts(care)) {
            faults.push(
                if accepts(Care::Words) {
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
}
