//! Inputs for a search to start from, where a function's rules have only written cases or tests.

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::json;

use super::{
    Custom,
    draft::{Draft, Model},
};
use crate::{
    domain::Marks,
    rubric::{Rule, Test},
};

const TESTS_TO_VARY: usize = 4;
const MAX_TEST_BYTES: usize = 400;

impl Custom {
    /// Each with the id of the rule that what it finds would join. `rules` are all those about one function.
    pub fn stand_ins(&self, rules: &[&Rule]) -> Vec<(Rule, String)> {
        let heaviest =
            rules.iter().rev().filter(|rule| rule.marks != Marks::ZERO).max_by_key(|rule| rule.marks);
        let (Some(home), Some(source)) =
            (heaviest.filter(|_| rules.iter().all(|rule| rule.generate == 0)), self.model())
        else {
            return Vec::new();
        };
        let (id, cases) = (&home.id.value, || rules.iter().flat_map(|rule| &rule.cases));
        let Some(signature) = self.interface.position(&home.function.value).map(|at| self.signature(at))
        else {
            return Vec::new();
        };
        let guessed: Vec<_> = if signature.is_main() {
            let tests = cases().filter_map(|case| case.test.as_deref()).unique_by(|test| &test.name);
            let short = tests
                .filter(|test| test.files.is_empty() && test.byte_count() <= MAX_TEST_BYTES)
                .collect_vec();
            let spread = short.iter().step_by(short.len().div_ceil(TESTS_TO_VARY).max(1));
            spread
                .enumerate()
                .filter_map(|(nth, test)| {
                    Rule::from_yaml(&varied(&format!("{id}-{nth}-sought"), test), &signature.name).ok()
                })
                .collect()
        } else if cases().all(|case| case.calls.value.len() == 1) {
            let constants =
                self.vocabulary.values.first().map(|(_, constants)| constants.clone()).unwrap_or_default();
            let model = Model::new(source, std::slice::from_ref(signature), constants);
            Draft::new(signature, &model).rule(&format!("{id}-sought")).into_iter().collect()
        } else {
            Vec::new()
        };
        let like_home = |mut rule: Rule| {
            (rule.compare, rule.patterns) = (home.compare.clone(), home.patterns.clone());
            (rule.recipe.up_to, rule.recipe.tolerance) = (home.recipe.up_to.clone(), home.recipe.tolerance);
            rule.recipe.checker.clone_from(&home.recipe.checker);
            (rule, id.clone())
        };
        guessed.into_iter().map(like_home).collect()
    }
}

/// A rule whose one scenario is the test, with each number in it an input.
fn varied(id: &str, test: &Test) -> String {
    let mut inputs = Vec::new();
    let mut template = |text: &str| {
        let text = text.replace('{', "{{").replace('}', "}}");
        let Ok(number) = Regex::new(r"-?\b(0|[1-9]\d{0,8})(\.\d+)?\b") else { return text };
        let name = |found: &regex_lite::Captures| {
            inputs.push(format!("number{}: [{}]", inputs.len(), &found[0]));
            format!("{{number{}}}", inputs.len() - 1)
        };
        number.replace_all(&text, name).into_owned()
    };
    let (stdin, arguments) = (
        template(&String::from_utf8_lossy(&test.stdin)),
        test.arguments.iter().map(|each| template(each)).collect_vec(),
    );
    format!(
        "{{ id: {id}, title: {id}, marks: 1, generate: 1, stdin: {}, args: {}, inputs: {{ {} }} }}",
        json!(stdin),
        json!(arguments),
        inputs.join(", ")
    )
}
