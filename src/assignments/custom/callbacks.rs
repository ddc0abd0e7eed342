//! The functions that a scenario can pass to a function.

use crate::{
    domain::{Signature, Type},
    rubric::Rubric,
};

/// Each is a C expression of its parameters.
#[rustfmt::skip]
const STOCK: [(&str, &str); 24] = [
    ("is_even", "(long)a % 2 == 0"), ("is_odd", "(long)a % 2 != 0"), ("is_positive", "a > 0"), ("is_negative", "a < 0"),
    ("always", "1"), ("never", "0"),
    ("twice", "2 * a"), ("square", "a * a"), ("negate", "-a"), ("plus_one", "a + 1"),
    ("print", "printf(\"%g \", (double)a)"),
    ("add", "a + b"), ("subtract", "a - b"), ("multiply", "a * b"), ("larger", "a > b ? a : b"), ("smaller", "a < b ? a : b"),
    ("is_less", "a < b"), ("ascending", "(a > b) - (a < b)"), ("descending", "(a < b) - (a > b)"),
    ("compare_ints", "(*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b)"),
    ("compare_ints_descending", "(*(const int *)a < *(const int *)b) - (*(const int *)a > *(const int *)b)"),
    ("compare_doubles", "(*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b)"),
    ("compare_chars", "*(const char *)a - *(const char *)b"),
    ("compare_strings", "strcmp(a, b)"),
];

/// Gives each parameter that is a function those that the rubric passes for it. No other need suit its type.
pub fn choose(signature: &mut Signature, rubric: &Rubric) {
    for (nth, parameter) in signature.parameters.iter_mut().enumerate() {
        let Type::Callback(callback) = &mut parameter.of else { continue };
        let mut passed = String::new();
        for rule in rubric.tasks.iter().flat_map(|task| &task.rules) {
            let others = rule.recipe.other_calls().map(|call| (&call.call, &call.inputs));
            for (_, inputs) in others
                .chain([(&rule.function.value, &rule.recipe.inputs)])
                .filter(|(name, _)| **name == signature.name)
            {
                passed += &serde_json::to_string(&inputs.get(&parameter.name)).unwrap_or_default();
            }
            let written =
                rule.cases.iter().flat_map(|case| &case.calls.value).filter_map(|each| each.call.as_ref());
            for (_, arguments) in written.filter(|(name, _)| *name == signature.name) {
                passed += &format!(" {} ", arguments.get(nth).map_or("", |argument| &argument.text));
            }
        }
        let own = rubric.callbacks.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        for (name, expression) in own.chain(STOCK) {
            let is_passed =
                passed.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|word| word == name);
            if is_passed && callback.choices.iter().all(|(known, _)| known != name) {
                callback.choices.push((name.into(), expression.replace('\n', " ")));
            }
        }
    }
}
