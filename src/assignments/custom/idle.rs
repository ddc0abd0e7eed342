//! Keys that would do nothing. They are refused, as the instructor must have meant something by them.

use itertools::Itertools;

use crate::{
    domain::{Interface, Signature, Type},
    rubric::{Recipe, Rule},
};

/// What can be known before any scenario is made.
pub fn in_rule(rule: &Rule, signature: &Signature, interface: &Interface) -> Option<String> {
    let (recipe, name) = (&rule.recipe, &signature.name);
    let compares =
        |aspects: &[&str]| rule.compare.value.iter().any(|aspect| aspects.contains(&aspect.as_str()));
    let results = signature
        .parameters
        .iter()
        .map(|each| &each.of)
        .filter(|of| matches!(of, Type::Pointer(_) | Type::Array(..)));
    if signature.returns == Type::Void && compares(&["value", "truth", "sign"]) {
        return Some(format!("{name} returns nothing, so there is no result to `compare`"));
    } else if recipe.tolerance.is_some() && !results.chain([&signature.returns]).any(has_reals) {
        return Some(format!(
            "`tolerance` is for a float or a double that is returned or stored, and {name} has none. Printed numbers are compared as text"
        ));
    }
    // Any use of an input names it a second time.
    let written = serde_json::to_string(recipe).unwrap_or_default().replace("\\n", " ");
    let words = written.split(|c: char| !c.is_alphanumeric() && c != '_').counts();
    let called = recipe
        .before
        .iter()
        .filter_map(|call| interface.position(&call.call))
        .map(|at| &interface.functions[at]);
    let parameters: Vec<_> =
        called.chain([signature]).flat_map(|each| &each.parameters).map(|each| &each.name).collect();
    let mut inputs = recipe.inputs.keys().chain(recipe.before.iter().flat_map(|call| call.inputs.keys()));
    let unused = inputs.find(|input| {
        !parameters.contains(input) && words.get(input.as_str()).is_none_or(|count| *count < 2)
    })?;
    Some(format!("`{unused}` is no parameter of {}, and nothing else uses it", signature.prototype()))
}

/// For a rule that has only written cases.
pub fn without_generating(recipe: &Recipe) -> Option<String> {
    let serves_cases = |input: &crate::rubric::Input| {
        input.shape().is_some_and(|shape| shape.capacity.is_some() || shape.text.is_some())
    };
    let is_needed = recipe.inputs.is_empty() || recipe.inputs.values().any(serves_cases);
    let keys = [
        ("inputs", !is_needed),
        ("before", !recipe.before.is_empty()),
        ("where", recipe.condition.is_some()),
        ("stdin", recipe.stdin.is_some()),
    ];
    let (key, _) = keys.into_iter().find(|(_, is_idle)| *is_idle)?;
    Some(format!(
        "`{key}` is only for generated scenarios, and this rule has none. Add `generate`, check that its inputs can be met, or remove the key"
    ))
}

fn has_reals(of: &Type) -> bool {
    match of.innermost() {
        Type::Struct { fields, .. } => fields.iter().any(|(_, of)| has_reals(of)),
        other => other.is_real(),
    }
}
