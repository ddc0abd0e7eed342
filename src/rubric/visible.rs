//! The part of a rubric that students may run.

use std::{collections::HashMap, sync::Arc};

use super::{Rubric, Rule};
use crate::domain::Marks;

impl Rubric {
    /// Without its hidden rules and cases, and without the marks that only they carry.
    pub fn visible(mut self) -> Self {
        // A repeated rule is one rule in two tasks, and must stay one.
        let mut kept = HashMap::<String, Arc<Rule>>::new();
        let mut inherited = HashMap::<String, Vec<String>>::new();
        for task in self.tasks.iter_mut().filter(|task| !task.rules.is_empty()) {
            for rule in task.rules.iter().filter(|_| task.sizes.is_empty()) {
                // What needed a hidden rule now needs whatever that needed.
                let requires = rule
                    .requires
                    .iter()
                    .flat_map(|id| inherited.get(id).cloned().unwrap_or(vec![id.clone()]));
                let cases = rule.cases.iter().filter(|case| !case.hidden).cloned();
                let rule = Rule { requires: requires.collect(), cases: cases.collect(), ..Rule::clone(rule) };
                if rule.hidden || rule.cases.is_empty() && rule.generate == 0 {
                    inherited.insert(rule.id.value, rule.requires);
                } else {
                    kept.insert(rule.id.value.clone(), Arc::new(rule));
                }
            }
            let sum = |rules: &[Arc<Rule>]| rules.iter().map(|rule| rule.marks).sum();
            let rules: Vec<_> =
                task.rules.iter().filter_map(|rule| kept.get(&rule.id.value).cloned()).collect();
            task.marks = task.marks.share(sum(&rules), sum(&task.rules));
            task.rules = rules;
        }
        self.tasks.retain(|task| task.marks != Marks::ZERO);
        Self { marks: self.tasks.iter().map(|task| task.marks).sum(), private_seed: 0, ..self }
    }
}
