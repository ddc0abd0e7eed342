//! A suite's tasks and rules, as results and reports describe them.

use super::{Suite, TaskRule, bind};
use crate::{
    results::{RuleScheme, TaskScheme},
    rubric::{Criterion, SourceRule},
};

impl Suite {
    /// The function that a task marks, unless it repeats other tasks.
    pub fn function_of(&self, task: usize) -> Option<&str> {
        let task = self.rubric.tasks.get(task).filter(|task| task.sizes.is_empty())?;
        task.rules.first().map(|rule| rule.function.value.as_str())
    }

    pub fn hand_scheme(&self) -> impl Iterator<Item = TaskScheme> {
        let rule = |Criterion { id, title, marks }: &Criterion| RuleScheme {
            id: id.clone(),
            title: title.clone(),
            marks: *marks,
            requires: Vec::new(),
            hidden: false,
            scenarios: 0,
        };
        self.rubric.by_hand.iter().map(move |task| TaskScheme {
            id: task.id.clone(),
            title: task.title.clone(),
            marks: task.marks,
            prototype: None,
            sizes: Vec::new(),
            is_by_hand: true,
            rules: task.criteria.iter().map(rule).collect(),
        })
    }

    pub fn scheme(&self) -> Vec<TaskScheme> {
        let rule = |(index, task_rule): (usize, &TaskRule)| RuleScheme {
            id: task_rule.rule.id.value.clone(),
            title: task_rule.rule.title.clone(),
            marks: task_rule.rule.marks,
            requires: task_rule.rule.requires.clone(),
            hidden: task_rule.rule.hidden,
            scenarios: self
                .own_sets()
                .filter(|set| set.task_rule == index)
                .map(|set| set.scenarios.len())
                .sum(),
        };
        let source_rule = |rule: &SourceRule| RuleScheme {
            id: rule.id.clone(),
            title: rule.title.clone(),
            marks: rule.marks,
            requires: Vec::new(),
            hidden: false,
            scenarios: 0,
        };
        let tasks = self.rubric.tasks.iter().enumerate().map(|(index, task)| TaskScheme {
            id: task.id.clone(),
            title: task.title.clone(),
            marks: task.marks,
            prototype: self.function_of(index).and_then(|name| {
                let interface = self.assignment.interface();
                Some(interface.functions[interface.position(name)?].prototype())
            }),
            sizes: task
                .sizes
                .iter()
                .filter_map(|other| bind::size(&self.assignment, &other.size).ok())
                .map(|size| size.to_string())
                .collect(),
            is_by_hand: false,
            rules: self.rules_of(index).map(rule).chain(task.source_rules.iter().map(source_rule)).collect(),
        });
        tasks.collect()
    }
}
