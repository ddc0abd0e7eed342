//! What is learnt from all of the model's answers together.

use std::collections::HashSet;

use anyhow::Result;

use super::{Custom, OwnRule, aspects, manner::Habit};
use crate::{
    assignments::RuleTarget,
    compare::without_prompts,
    domain::{AnswerStyle, Channel, Scenario},
};

impl Custom {
    /// Is shown the fixed scenarios once every rule has been answered.
    pub fn learn_style(&self, fixed: &[(&RuleTarget, &[Scenario])]) -> Result<()> {
        let mut runs = Vec::new();
        for (target, scenarios) in
            fixed.iter().filter(|(target, _)| target.aspects.iter().any(|own| own == aspects::ANSWER))
        {
            runs.extend(
                scenarios
                    .iter()
                    .zip(self.answers_to(&target.inputs, scenarios)?)
                    .filter_map(|(scenario, answer)| Some((scenario, answer.ok()?))),
            );
        }
        let reading = runs.iter().filter(|(_, answer)| answer.effects.menu.is_some());
        let openings =
            reading.map(|(_, answer)| answer.menu_lines().map(|(_, line)| line.to_vec()).collect());
        let menu: HashSet<_> = openings.reduce(|all, own| &all & &own).unwrap_or_default();
        let runs = runs.iter().map(|(scenario, answer)| {
            (
                scenario.world.stdin.bytes().map_or(&[][..], |bytes| bytes),
                without_prompts(&answer.output, &answer.prompts(&menu)),
            )
        });
        let style = AnswerStyle::of(runs);
        self.style.get_or_init(|| AnswerStyle { menu, ..style }.into());
        self.shared_runs.lock().clear();
        self.sifted.lock().clear();
        Ok(())
    }

    /// A remark for each function that never finds the file that it opens, so that only its way of failing is marked.
    pub fn missed_files(&self) -> impl Iterator<Item = String> {
        self.interface.functions.iter().zip(&self.manners).filter_map(|(signature, manner)| {
            let file = manner.always_misses()?;
            Some(format!("the model's {} never finds the file that it opens, such as `{file}`. Put it among the tests, in a rule's `files` or under `provide`", signature.name))
        })
    }

    /// A remark for each function that reads memory which is not its own.
    pub fn stray_reads(&self) -> impl Iterator<Item = String> {
        let straying = self
            .interface
            .functions
            .iter()
            .zip(&self.manners)
            .filter(|(_, manner)| self.oracle.is_some() && manner.has(Habit::Strays));
        straying.map(|(signature, _)| {
            format!(
                "the model's {} reads outside an array or a block, so students are not failed for that there",
                signature.name
            )
        })
    }

    /// A remark for each function that prints errors or writes files which none of its rules compares.
    pub fn unused_channels(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (function, signature) in
            self.interface.functions.iter().enumerate().filter(|_| self.oracle.is_some())
        {
            let rules = || self.rules.values().filter(|rule| rule.function == function);
            let matches_errors = rules()
                .flat_map(|rule| &rule.patterns.required)
                .any(|(channel, _)| *channel == Channel::Errors);
            for (habit, cares, does) in [
                (Habit::PrintsErrors, aspects::ERRORS, "prints on standard error"),
                (Habit::WritesFiles, aspects::FILES, "writes a file"),
            ] {
                let compares = |rule: &OwnRule| {
                    aspects::is_everything(&rule.aspects)
                        || cares.iter().any(|(aspect, _)| rule.aspects.iter().any(|own| own == aspect))
                };
                if self.manners[function].has(habit)
                    && !rules().any(compares)
                    && !(matches_errors && habit == Habit::PrintsErrors)
                {
                    let aspect = if habit == Habit::PrintsErrors { "errors" } else { "files" };
                    remarks.push(format!("the model's {} {does}, and no rule compares that. Add `{aspect}` to a rule's `compare` if it should count", signature.name));
                }
            }
        }
        remarks
    }
}
