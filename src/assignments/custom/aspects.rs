//! The aspects of the model's answer that a rule can compare, as checks.

use std::sync::Arc;

use super::answer::Answer;
use crate::{
    domain::{Care, Check, Closeness, Comparison, Scenario, Signature, Type, VariableId},
    rubric::EVERYTHING,
};

/// Besides these, a rule can name any parameter that is a pointer or an array.
pub const GENERAL: [&str; 7] =
    [EVERYTHING, "value", "truth", "sign", "output", "output-lines", "exact-output"];

pub struct Aspects<'a> {
    pub named: &'a [String],
    pub tolerance: f64,
    /// Whether printing is part of the function's job.
    pub prints: bool,
}

impl Aspects<'_> {
    fn has(&self, aspect: &str) -> bool {
        self.named.iter().any(|own| own == aspect)
    }

    pub fn checks(&self, signature: &Signature, scenario: &Scenario, answer: &Answer) -> Vec<Check> {
        let how = |nth: usize, plain: Comparison| {
            let (ignored, compare_as) = (answer.unset_after.get(nth), answer.compare_as.get(nth));
            Arc::new(Comparison {
                ignored: ignored.cloned().unwrap_or_default(),
                compare_as: compare_as.cloned().unwrap_or_default(),
                ..plain
            })
        };
        let mut checks = vec![Check::Ends(answer.exited)];
        if let Some(closeness) =
            self.of_result().filter(|_| answer.returns != Type::Void && answer.exited.is_none())
        {
            let how = how(scenario.variables.len(), Comparison::of_result(answer.returns.clone(), closeness));
            checks.push(Check::Returns(answer.returned.clone(), how));
        }
        let pairs = scenario
            .calls
            .last()
            .into_iter()
            .flat_map(|call| signature.parameters.iter().zip(&call.arguments));
        let counting: Vec<_> = pairs
            .filter(|(parameter, _)| self.has(EVERYTHING) || self.has(&parameter.name))
            .filter_map(|(_, given)| given.variable())
            .collect();
        for (at, variable) in
            scenario.variables.iter().enumerate().filter(|(at, _)| counting.contains(&VariableId(*at)))
        {
            let how = how(
                at,
                Comparison::new(&variable.name, variable.of.clone(), Closeness::Relative(self.tolerance)),
            );
            checks.push(Check::Leaves(VariableId(at), answer.change(at).cloned(), how));
        }
        checks.extend(self.of_output().map(|care| Check::Prints(answer.output.clone(), care)));
        checks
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

    /// `everything` leaves the output to an aspect that names it.
    fn of_output(&self) -> Option<Care> {
        let cares = [("exact-output", Care::Bytes), ("output-lines", Care::Lines), ("output", Care::Words)];
        let named = cares.into_iter().find(|(aspect, _)| self.has(aspect)).map(|(_, care)| care);
        named.or((self.has(EVERYTHING) && self.prints).then_some(Care::Lines))
    }
}
