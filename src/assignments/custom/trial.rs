//! A scenario and the model's answer to it, as a plan with its checks.

use super::{
    Custom,
    answer::Answer,
    aspects::{self, Aspects},
    checker::{self, Consultation},
    driver::{self, Earlier},
    manner::{Habit, Manner},
    memory,
};
use crate::{
    assignments::RuleTarget,
    domain::{Care, Channel, Check, Effort, Leniency, Scenario, Trial, Unset},
    plan::plan,
    rubric::EVERYTHING,
};

/// `float` arithmetic is this good.
const TOLERANCE: f64 = 1e-4;
/// A worker always keeps twice as much.
const LONG_OUTPUT_BYTES: usize = 24 << 10;

impl Custom {
    pub(super) fn trial(
        &self,
        target: &RuleTarget,
        scenario: &Scenario,
        answer: &Answer,
        sets_up: bool,
        earlier: &Earlier,
    ) -> Trial {
        self.trial_in(&self.manners, target, (scenario, answer), sets_up, earlier)
    }

    /// `manners` are what the model's functions are known to do.
    pub(super) fn trial_in(
        &self,
        manners: &[Manner],
        target: &RuleTarget,
        (scenario, answer): (&Scenario, &Answer),
        sets_up: bool,
        earlier: &Earlier,
    ) -> Trial {
        let mut driver = driver::judged(scenario, answer.scale, &answer.before(scenario), sets_up, earlier);
        for (buffer, all) in answer.unset_before.iter().enumerate() {
            driver.unset.extend(all.iter().map(|bytes| Unset { buffer, bytes: bytes.clone() }));
        }
        // With `after`, the call that is observed is not the rule's own function's.
        let observed = scenario.observed_function().unwrap_or(target.function);
        let manner = &manners[observed];
        driver.forgives_reads = self.forgives_reads(&manners[target.function]);
        // A model whose own set-up calls matter was asked with them, on the files as they first were.
        if !(sets_up && manner.has(Habit::NeedsSetUp) || scenario.builds_itself()) {
            driver.restores_files = sets_up;
            driver.world.files = answer.effects.files_before.clone().unwrap_or(driver.world.files);
        }
        let rule = self.rules.get(&target.inputs);
        let aspects = Aspects {
            named: &target.aspects,
            tolerance: rule.and_then(|rule| rule.recipe.tolerance).unwrap_or(TOLERANCE),
            leniency: self.leniency(target),
            patterns: rule.map_or(&[], |rule| &rule.patterns.required),
            manner,
            interface: &self.interface,
            is_again: !matches!(earlier, Earlier::Apart(others) if others.is_empty()),
            style: self.style.get().cloned().unwrap_or_default(),
        };
        let signature = &self.interface.functions[observed];
        let mut checks = aspects.checks(signature, scenario, answer, &driver.world);
        if let Some(name) = rule.and_then(|rule| rule.recipe.checker.as_ref()) {
            let same = Aspects { named: &[EVERYTHING.into()], patterns: &[], ..aspects.clone() };
            let checker = self
                .consultation(name, scenario, answer)
                .map_or_else(checker::absent, Consultation::into_checker);
            checks.push(Check::Consults(same.checks(signature, scenario, answer, &driver.world), checker));
        }
        let is_plain = |check: &Check| match check {
            Check::Prints(text) => {
                text.channel == Channel::Output
                    && text.expected.len() < LONG_OUTPUT_BYTES
                    && text.care != Care::Answer
            }
            Check::Matches(..) | Check::Removes(_) | Check::Consults(..) => false,
            _ => true,
        };
        let needs_room = scenario.is_program()
            || !driver.world.files.is_empty()
            || !answer.effects.files.is_empty()
            || !checks.iter().all(is_plain);
        driver.room = needs_room.then(|| answer.room(&driver.world));
        let leak_checks = aspects.of_leaks(signature, scenario, answer, &checks);
        if aspects::is_everything(&target.aspects) && !manners[target.function].has(Habit::Borrows) {
            checks.extend(memory::copies(memory::strings_given(target.function, scenario)));
        }
        if scenario.world.failing_allocation.is_some() {
            checks = vec![Check::IfRefused(answer.effects.memory.was_refused, checks)];
        }
        checks.extend(leak_checks);
        if let (Some((input, _)), Some(size), Some(work)) =
            (rule.and_then(|rule| rule.recipe.growth.as_ref()), scenario.grown, answer.effects.work)
        {
            checks.extend((!target.again).then(|| Check::Grows(Effort { input: input.clone(), size, work })));
        }
        Trial { size: scenario.size.clone(), plan: plan(&self.interface, &driver), checks }
    }

    /// `None` in a student's copy, which has no helpers.
    pub(super) fn consultation(
        &self,
        checker: &str,
        scenario: &Scenario,
        answer: &Answer,
    ) -> Option<Consultation> {
        let helpers = self.helpers.clone()?;
        let (checker, interface) = (helpers.interface.position(checker)?, self.interface.clone());
        Some(Consultation { helpers, checker, interface, scenario: scenario.clone(), answer: answer.clone() })
    }

    pub(super) fn leniency(&self, target: &RuleTarget) -> Leniency {
        let (rule, has) =
            (self.rules.get(&target.inputs), |word| target.aspects.iter().any(|own| own == word));
        Leniency {
            any_case: has(aspects::ANY_CASE),
            any_order: has(aspects::ANY_ORDER),
            tolerance: rule.and_then(|rule| rule.recipe.tolerance),
            ignored: rule.and_then(|rule| rule.patterns.ignored.clone()),
        }
    }

    pub(super) fn forgives_reads(&self, manner: &Manner) -> bool {
        self.forgives_stray_reads || manner.has(Habit::Strays)
    }
}
