//! What a search asks of an assignment: to draw its sketches, and to say which rule each belongs to.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{Custom, Dictionary, Manner, Notes, Record, Sketch, Sound};
use crate::{
    assignments::RuleTarget,
    domain::{Interface, Marks, Scenario, Signature, World},
    rubric::{Recipe, Rule},
    source::Source,
};

/// The rules about one function that differ only in their `where` and `when`.
#[derive(Clone)]
pub struct Family {
    /// The first one's.
    pub target: RuleTarget,
    pub rules: Vec<String>,
}

pub struct Candidate {
    pub scenario: Scenario,
    pub record: Record,
    pub notes: Notes,
}

impl Candidate {
    /// For a message.
    pub fn shown(&self) -> String {
        let only_calls =
            self.notes.case.strip_prefix("calls: ").filter(|_| self.scenario.world == World::default());
        match only_calls.and_then(|quoted| quoted.split_at_checked(1)) {
            Some((quote, rest)) => rest.strip_suffix(quote).unwrap_or(rest).replace(&quote.repeat(2), quote),
            None => self.notes.case.clone(),
        }
    }
}

impl Custom {
    /// A copy that tells of overflows, and that has these rules too.
    pub fn for_search(&self, more: &[Rule]) -> Result<Self> {
        let oracle = self.oracle.as_ref().context("there is no model to ask")?;
        let mut copy = Self {
            interface: self.interface.clone(),
            vocabulary: self.vocabulary.clone(),
            rules: self.rules.clone(),
            program: self.program.clone(),
            style: self.style.clone(),
            oracle: Some(oracle.telling_overflows(&self.interface)?),
            others: self.others.clone(),
            helpers: self.helpers.clone(),
            main_size: self.main_size.clone(),
            string_rows: self.string_rows.read().clone().into(),
            manners: self.manners.iter().map(|manner| Manner::new(manner.habits())).collect(),
            forgives_stray_reads: self.forgives_stray_reads,
            ..Self::new(Default::default())
        };
        more.iter().try_for_each(|rule| copy.add(rule))?;
        Ok(copy)
    }

    /// Those among these rules that draw scenarios, and that one more case could be added to.
    pub fn families<'a>(&self, rules: impl Iterator<Item = &'a Rule>) -> Result<Vec<Family>> {
        let mut all = Vec::<(&Rule, Family)>::new();
        let shared = |rule: &Rule| {
            let recipe = Recipe { condition: None, when: None, ..rule.recipe.clone() };
            (rule.function.value.clone(), rule.compare.value.clone(), serde_json::to_string(&recipe).ok())
        };
        let is_open = |rule: &&Rule| {
            rule.generate > 0
                && rule.marks != Marks::ZERO
                && rule.recipe.growth.is_none()
                && rule.again != Some(true)
        };
        for rule in rules.filter(is_open).unique_by(|rule| &rule.id.value) {
            let id = rule.id.value.clone();
            match all.iter_mut().find(|(first, _)| shared(first) == shared(rule)) {
                Some((_, family)) => family.rules.push(id),
                None => all.push((rule, Family { target: self.target(&id)?, rules: vec![id] })),
            }
        }
        Ok(all.into_iter().map(|(_, family)| family).collect())
    }

    /// Those that can be drawn, at the main size.
    pub fn candidates(&self, family: &Family, sketches: &[Sketch]) -> Result<Vec<Candidate>> {
        let drawn =
            self.draw_all(&family.target.inputs, &self.main_size, sketches, true)?.into_iter().flatten();
        let candidate = |(scenario, mut record): (_, Record)| Candidate {
            scenario,
            notes: record.notes.take().unwrap_or_default(),
            record,
        };
        Ok(drawn.map(candidate).collect())
    }

    /// The last of a family's rules whose conditions it meets.
    pub fn home<'a>(&self, family: &'a Family, candidate: &Candidate, sound: &Sound) -> Option<&'a String> {
        let mut names = self.names(&self.main_size);
        names.values.clone_from(&candidate.notes.values);
        names.types.clone_from(&candidate.notes.types);
        family.rules.iter().rfind(|rule| {
            self.rules
                .get(*rule)
                .is_some_and(|own| names.meet(own.recipe.condition.as_deref()).unwrap_or(false))
                && self.meets_when(rule, &candidate.scenario, &sound.answer).unwrap_or(false)
        })
    }

    /// What marking would make of an entry of this rule's `cases`. `None` if it would refuse it.
    pub fn as_written(&self, rule: &str, case: &str) -> Result<Option<Sound>> {
        let target = self.target(rule)?;
        let text = format!("{{ id: case, title: case, marks: 1, cases: [{case}] }}");
        let Ok(written) = Rule::from_yaml(&text, &self.signature(target.function).name) else {
            return Ok(None);
        };
        let scenarios = written
            .cases
            .iter()
            .flat_map(|case| self.read_case(&target, case, &self.main_size))
            .collect_vec();
        Ok(self.examine(&target, &scenarios.iter().collect_vec())?.pop().and_then(Result::ok))
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    pub fn signature(&self, function: usize) -> &Signature {
        &self.interface.functions[function]
    }

    pub(super) fn model(&self) -> Option<&Source> {
        self.oracle.as_ref().map(Arc::as_ref).map(|oracle| oracle.solution.project.whole())
    }

    /// Of the functions that a family's scenarios call.
    pub fn dictionary(&self, family: &Family) -> Dictionary {
        let others =
            self.rules.get(&family.target.inputs).into_iter().flat_map(|rule| rule.recipe.other_calls());
        let functions = others
            .map(|step| &*step.call)
            .chain([&*self.signature(family.target.function).name])
            .collect_vec();
        self.model()
            .map(|source| Dictionary::of(source, &functions, &self.names(&self.main_size)))
            .unwrap_or_default()
    }
}
