//! The aspects of the model's answer that a rule can compare, as checks.

use std::sync::Arc;

use regex_lite::Regex;

use super::{
    answer::Answer,
    manner::{Habit, Manner},
    memory,
};
use crate::{
    domain::{
        AnswerStyle, Bytes, Care, Channel, Check, Closeness, Comparison, Interface, Leniency, Scenario,
        Shapes, Signature, Text, Type, VariableId, World, is_binary,
    },
    rubric::{CHECKER, EVERYTHING, MATCHES},
};

/// Besides these, a rule can name any parameter that is a pointer or an array.
pub const OF_A_FUNCTION: [&str; 3] = ["value", "truth", "sign"];
pub const OF_A_PROGRAM: [&str; 2] = ["status", "success"];
/// Each list starts with the strictest, which wins.
pub const OUTPUT: [(&str, Care); 4] = [
    ("exact-output", Care::Bytes),
    ("output-lines", Care::Lines),
    ("output", Care::Words),
    (ANSWER, Care::Answer),
];
pub const ERRORS: [(&str, Care); 2] = [("errors", Care::Lines), ("any-errors", Care::Something)];
pub const FILES: [(&str, Care); 2] = [("exact-files", Care::Bytes), ("files", Care::Lines)];
pub const ANSWER: &str = "answer";
pub const LEAKS: &str = "leaks";
/// Nothing is compared, so only a stop fails it.
pub const NO_CRASH: &str = "no-crash";
/// These two say how lists and trees are compared.
pub const SAME_NODES: &str = "same-nodes";
pub const IN_ORDER: &str = "in-order";
/// These two only say how the others compare text.
pub const ANY_CASE: &str = "any-case";
pub const ANY_ORDER: &str = "any-order";

/// All that a rule about this function can name.
pub fn of(signature: &Signature) -> impl Iterator<Item = &str> {
    let own: &[_] = if signature.is_main() { &OF_A_PROGRAM } else { &OF_A_FUNCTION };
    let texts = OUTPUT.iter().rev().chain(&ERRORS).chain(FILES.iter().rev()).map(|(aspect, _)| *aspect);
    let changeable = signature
        .parameters
        .iter()
        .filter(|parameter| parameter.is_by_address())
        .map(|parameter| parameter.name.as_str());
    [EVERYTHING]
        .into_iter()
        .chain(own.iter().copied())
        .chain(texts)
        .chain([MATCHES, CHECKER, ANY_CASE, ANY_ORDER, LEAKS, NO_CRASH])
        .chain([SAME_NODES, IN_ORDER].into_iter().filter(|_| signature.has_pointers()))
        .chain(changeable)
}

/// Whether a rule that names these compares everything.
pub fn is_everything(named: &[String]) -> bool {
    named.iter().any(|own| own == EVERYTHING)
        || named.iter().all(|own| [ANY_CASE, ANY_ORDER, SAME_NODES, IN_ORDER].contains(&own.as_str()))
}

#[derive(Clone)]
pub struct Aspects<'a> {
    pub named: &'a [String],
    /// For a result or a variable.
    pub tolerance: f64,
    pub leniency: Leniency,
    pub patterns: &'a [(Channel, Regex)],
    pub manner: &'a Manner,
    pub style: Arc<AnswerStyle>,
    pub interface: &'a Arc<Interface>,
    /// Whether other calls come first, which may leave blocks of their own.
    pub is_again: bool,
}

impl Aspects<'_> {
    fn has(&self, aspect: &str) -> bool {
        if aspect == EVERYTHING {
            is_everything(self.named)
        } else {
            self.named.iter().any(|own| own == aspect)
        }
    }

    /// `world` is the one that the judged call finds.
    pub fn checks(
        &self,
        signature: &Signature,
        scenario: &Scenario,
        answer: &Answer,
        world: &World,
    ) -> Vec<Check> {
        let mut checks =
            if signature.is_main() { Vec::new() } else { self.of_memory(signature, scenario, answer) };
        // A parameter may be called `answer`, `files` or `errors`, and then the name is its own.
        let care = |cares: &[(&str, Care)], habit| {
            let is_named = |aspect: &str| {
                self.has(aspect)
                    && !(signature.parameters.iter().any(|each| each.is_by_address() && each.name == aspect)
                        && !aspect.contains("output"))
            };
            let named = cares.iter().find(|(aspect, _)| is_named(aspect)).map(|(_, care)| *care);
            // `everything` leaves a channel to an aspect that names it.
            named.or((self.has(EVERYTHING) && self.manner.has(habit)).then_some(Care::Lines))
        };
        let text = |channel, expected: &Bytes, care| Text {
            channel,
            leniency: self.leniency.clone(),
            answers: self.style.clone(),
            ..Text::new(expected.clone(), care)
        };
        let output = care(&OUTPUT, Habit::Prints).map(|care| Text {
            prompts: answer.prompts(&self.style.menu),
            ..text(Channel::Output, &answer.output, care)
        });
        let errors = care(&ERRORS, Habit::PrintsErrors)
            .map(|care| text(Channel::Errors, &answer.effects.errors, care));
        checks.extend(output.into_iter().chain(errors).map(|text| Check::Prints(text.into())));
        if let Some(care) = care(&FILES, Habit::WritesFiles) {
            let written = answer.effects.files.iter().map(|(name, left)| (name, left.as_ref()));
            let untouched = world
                .files
                .iter()
                .filter(|file| answer.effects.files.iter().all(|(name, _)| *name != file.name));
            checks.extend(written.chain(untouched.map(|file| (&file.name, Some(&file.contents)))).map(
                |(name, left)| {
                    match left {
                        Some(left) => Check::Prints(
                            text(
                                Channel::File(name.clone()),
                                left,
                                if is_binary(left) { Care::Bytes } else { care },
                            )
                            .into(),
                        ),
                        None => Check::Removes(name.clone()),
                    }
                },
            ));
        }
        checks.extend(
            self.patterns.iter().map(|(channel, pattern)| Check::Matches(channel.clone(), pattern.clone())),
        );
        let is_exact = self.has("status")
            || !self.has("success") && self.has(EVERYTHING) && self.manner.has(Habit::Fails);
        checks.extend(
            (signature.is_main() && (is_exact || self.has("success")))
                .then(|| Check::Status { code: answer.status(), is_exact }),
        );
        checks
    }

    fn of_memory(&self, signature: &Signature, scenario: &Scenario, answer: &Answer) -> Vec<Check> {
        let how = |nth: usize, plain: Comparison| {
            let (ignored, compare_as) = (answer.unset_after.get(nth), answer.compare_as.get(nth));
            Arc::new(Comparison {
                ignored: ignored.cloned().unwrap_or_default(),
                compare_as: compare_as.cloned().unwrap_or_default(),
                ..plain
            })
        };
        let mut checks = Vec::from_iter((self.named != [NO_CRASH]).then_some(Check::Ends(answer.exited)));
        let (consumed, is_named) = (memory::consumed(signature, scenario, self.manner), |name: &str| {
            self.has(EVERYTHING) || self.has(name)
        });
        let gives_result = answer.returns != Type::Void && answer.exited.is_none();
        let result = self.of_result().filter(|_| gives_result);
        let is_followed = answer.returns.holds_pointer() && matches!(result, Some(Closeness::Relative(_)));
        if let Some(closeness) = result.filter(|_| !is_followed) {
            let how = how(scenario.variables.len(), Comparison::of_result(answer.returns.clone(), closeness));
            checks.push(Check::Returns(answer.returned.clone(), how));
        }
        let mut roots =
            memory::roots(signature, scenario, is_followed.then_some(&answer.returns), consumed, is_named);
        // A rule that says how to compare lists and trees, and names none, means them all.
        let has_nodes = |of: &Type| self.interface.leads_to_nodes(of, &scenario.size);
        if (self.has(SAME_NODES) || self.has(IN_ORDER))
            && !roots.iter().any(|root| root.is_judged && has_nodes(&root.of))
        {
            let is_wanted =
                is_followed || gives_result && self.of_result().is_none() && has_nodes(&answer.returns);
            let is_judged = |name: &str| {
                is_named(name)
                    || signature.parameters.iter().any(|each| each.name == name && has_nodes(&each.of))
            };
            roots =
                memory::roots(signature, scenario, is_wanted.then_some(&answer.returns), consumed, is_judged);
        }
        if roots.iter().any(|root| root.is_judged) {
            let left = &answer.effects.memory;
            checks.push(Check::Shaped(Arc::new(Shapes {
                interface: self.interface.clone(),
                size: scenario.size.clone(),
                roots,
                expected: left.snapshot.clone(),
                unset: left.unset.clone(),
                counts: left.counts.clone(),
                tolerance: self.tolerance,
                needs_same_nodes: self.has(SAME_NODES),
                is_in_order: self.has(IN_ORDER),
            })));
        }
        let pairs = scenario
            .calls
            .last()
            .into_iter()
            .flat_map(|call| signature.parameters.iter().zip(&call.arguments));
        let counting: Vec<_> = pairs
            .filter(|(parameter, _)| is_named(&parameter.name))
            .filter_map(|(_, given)| given.variable())
            .collect();
        for (at, variable) in scenario
            .variables
            .iter()
            .enumerate()
            .filter(|(at, variable)| counting.contains(&VariableId(*at)) && !variable.of.holds_pointer())
        {
            let how = how(
                at,
                Comparison::new(&variable.name, variable.of.clone(), Closeness::Relative(self.tolerance)),
            );
            checks.push(Check::Leaves(VariableId(at), answer.change(at).cloned(), how));
        }
        checks
    }

    /// There are none where the model leaks too. A function with nothing else to show, such as one that frees a list, is judged by this.
    pub fn of_leaks(
        &self,
        signature: &Signature,
        scenario: &Scenario,
        answer: &Answer,
        others: &[Check],
    ) -> Vec<Check> {
        let consumed = memory::consumed(signature, scenario, self.manner);
        let is_all = self.has(EVERYTHING)
            && consumed != 0
            && others.iter().all(|check| matches!(check, Check::Ends(_)));
        if self.is_again || answer.effects.memory.leaks(consumed) {
            return Vec::new();
        }
        let is_scored = self.has(LEAKS) || is_all;
        let is_only_job = is_scored
            && consumed != 0
            && signature.returns == Type::Void
            && signature.true_parameters().len() == 1;
        let some = (is_only_job && answer.effects.memory.has_freed).then_some(Check::FreesSome);
        [Check::Frees { consumed, is_scored }].into_iter().chain(some).collect()
    }

    fn of_result(&self) -> Option<Closeness> {
        let kinds = [
            ("value", Closeness::Relative as fn(_) -> _),
            ("sign", Closeness::Sign),
            ("truth", Closeness::Truth),
            (EVERYTHING, Closeness::Relative),
        ];
        kinds.into_iter().find(|(aspect, _)| self.has(aspect)).map(|(_, closeness)| closeness(self.tolerance))
    }
}
