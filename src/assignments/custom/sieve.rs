//! Leaves out the drawn scenarios that are not a rule's, or that lie outside the handout.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use super::{
    Custom,
    answer::Answer,
    answers::{Asked, Runs, VARIES, varies},
    checker::Consultation,
    compare_as,
    driver::Earlier,
    expression::DrawError,
    manner::Manner,
};
use crate::{
    assignments::RuleTarget,
    compare::{self, Flaw, flaw},
    domain::{Check, Opinion, Scenario, Trial, Value},
    rubric::Recipe,
    worker::protocol::{RunOptions, Study},
};

/// A scenario to which the model has a sound answer.
pub struct Sound {
    pub(super) answer: Arc<Answer>,
    pub trial: Trial,
}

#[derive(Clone)]
pub enum Unsound {
    /// It completes "the model ...".
    Undefined(String),
    /// Another correct solution differs from the model. The first is its name.
    Disputed(String, String),
}

impl Sound {
    pub fn result(&self) -> Option<Value> {
        self.answer.returns.decode(&self.answer.returned).filter(|_| self.answer.exited.is_none())
    }

    /// Whether the model gives both the same result and output. Where a pointer leads is not looked at.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.answer, &other.answer);
        own.output == theirs.output && (own.returns.holds_pointer() || self.result() == other.result())
    }

    /// About how many steps the model has taken.
    pub fn cost(&self) -> u64 {
        self.answer.effects.cost
    }

    /// Whether it has read all of its input and no more.
    pub fn reads_just_its_input(&self) -> bool {
        !(self.answer.effects.asks_past_end || self.answer.effects.leaves_input)
    }
}

impl Custom {
    /// Whether a drawn scenario of this recipe must be tried on the model before it is kept.
    pub(super) fn sifts(&self, recipe: &Recipe) -> bool {
        self.drops_undefined || !self.others.is_empty() || recipe.when.is_some() || recipe.has_sequences()
    }

    /// The answer to each scenario that the rule keeps.
    pub(super) fn sift(&self, rule: &str, scenarios: &[&Scenario]) -> Result<Vec<Option<Arc<Answer>>>> {
        let examined = self.examine(&self.target(rule)?, scenarios)?;
        let kept = |(scenario, sound): (&&Scenario, Result<Sound, Unsound>)| match sound {
            Ok(Sound { answer, .. }) => Ok(self.meets_when(rule, scenario, &answer)?.then_some(answer)),
            Err(_) => Ok(None),
        };
        scenarios.iter().zip(examined).map(kept).collect()
    }

    pub(super) fn meets_when(&self, rule: &str, scenario: &Scenario, answer: &Answer) -> Result<bool> {
        let Some(when) = self.rules.get(rule).and_then(|rule| rule.recipe.when.as_deref()) else {
            return Ok(true);
        };
        let signature = &self.interface.functions[scenario.observed_function().unwrap_or_default()];
        let mut names = compare_as::names_afterwards(signature, scenario, answer, self.names(&scenario.size));
        names
            .values
            .entry("output".into())
            .or_insert(Value::Text(String::from_utf8_lossy(answer.output.trim_ascii()).into()));
        names.values.entry("status".into()).or_insert(Value::Int(answer.status().into()));
        match names.meet(Some(when)) {
            Err(DrawError::Rejected) => Ok(false),
            other => other.map_err(|error| anyhow!("`when`: {}", String::from(error))),
        }
    }

    /// Asks the model twice, and then each other correct solution.
    pub fn examine(
        &self,
        target: &RuleTarget,
        scenarios: &[&Scenario],
    ) -> Result<Vec<Result<Sound, Unsound>>> {
        let oracle = self.oracle.as_ref().context("there is no model to ask")?;
        let asked = self.ask(oracle, &target.inputs, scenarios, Runs::Warily)?;
        // While rules are loaded side by side, what the others have shown depends on which is quicker.
        let is_loaded = self.style.get().is_some();
        let manners = self
            .manners
            .iter()
            .map(|own| if is_loaded { Manner::new(own.habits()) } else { Manner::default() })
            .collect_vec();
        for (scenario, (answer, _)) in
            scenarios.iter().zip(&asked).filter_map(|(one, asked)| Some((one, asked.as_ref().ok()?)))
        {
            manners[scenario.observed_function().unwrap_or(target.function)].watch(answer);
        }
        let trial = |scenario: &Scenario, answer: &Answer, sets_up| {
            self.trial_in(&manners, target, (scenario, answer), sets_up, &Earlier::NOTHING)
        };
        let sound = |(scenario, asked): (&&Scenario, Asked)| {
            let (answer, second) = asked.map_err(Unsound::Undefined)?;
            let answer = self.with_rows(&target.inputs, scenario, answer);
            let sound = Sound { trial: trial(scenario, &answer, oracle.keeps_state()), answer };
            match sound.result() {
                Some(Value::Float(number)) if !number.is_finite() => {
                    Err(Unsound::Undefined("returns no finite number".into()))
                }
                _ if second.is_some_and(|second| varies(&sound.trial, scenario, &sound.answer, second)) => {
                    Err(Unsound::Undefined(VARIES.into()))
                }
                _ => Ok(sound),
            }
        };
        let mut all = scenarios.iter().zip(asked).map(sound).collect_vec();
        for (name, other) in self.others.iter() {
            let open = all.iter().enumerate().filter_map(|(at, sound)| Some((at, sound.as_ref().ok()?)));
            let (positions, trials): (Vec<_>, Vec<_>) = open
                .map(|(at, sound)| (at, trial(scenarios[at], &sound.answer, other.keeps_state())))
                .unzip();
            // In each kind of junk, as a submission meets them all.
            for round in 0..3 {
                let seen = other.observe(
                    &trials,
                    round,
                    RunOptions { study: Study::Strays, ..RunOptions::default() },
                )?;
                for ((at, trial), seen) in positions.iter().zip(&trials).zip(seen) {
                    let what = match flaw(trial, &seen) {
                        // A leak is no question of what the handout means.
                        None | Some(Flaw::Wrong(Check::Frees { .. })) => continue,
                        Some(Flaw::Wrong(check)) => compare::explain([check], trial, &seen).summary,
                        Some(_) => format!("It {}.", other.flaw(scenarios[*at], &seen).unwrap_or_default()),
                    };
                    all[*at] = Err(Unsound::Disputed(name.clone(), what));
                }
            }
        }
        Ok(all)
    }

    /// The checker must accept the model's own answers, and the other solutions must agree on each written case.
    pub(super) fn check_helpers_and_others(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<()> {
        let checker = self.rules.get(&target.inputs).and_then(|rule| rule.recipe.checker.as_ref());
        let answers = self.answers_to(&target.inputs, if checker.is_some() { scenarios } else { &[] })?;
        let answered = scenarios.iter().zip(answers.iter().flatten());
        let asked = answered
            .filter_map(|(scenario, answer)| self.consultation(checker?, scenario, answer))
            .collect_vec();
        let models = asked.iter().map(Consultation::models).collect_vec();
        for (own, opinion) in
            asked.iter().zip(Consultation::ask_all(&asked.iter().zip(&models).collect_vec())?)
        {
            if let Opinion::Invalid(why) | Opinion::Unknown(why) = opinion {
                let calls = self.lines(&own.scenario).join("\n    ");
                bail!("its checker does not accept the model's own answer to\n\n    {calls}\n\n{why}");
            }
        }
        let written =
            scenarios.iter().filter(|each| each.drawn.is_none() && !self.others.is_empty()).collect_vec();
        for (scenario, examined) in written.iter().zip(self.examine(target, &written)?) {
            if let Err(Unsound::Disputed(name, what)) = examined {
                let calls = self.lines(scenario).join("\n    ");
                bail!(
                    "{name} differs from the model on\n\n    {calls}\n\n{what} Take the case out, or take {name} out of `also`."
                );
            }
        }
        Ok(())
    }
}
