//! Keys that would do nothing. They are refused, as the instructor must have meant something by them.

use itertools::Itertools;

use super::aspects::{ERRORS, FILES, OUTPUT};
use crate::{
    domain::{Interface, MAIN, Signature, Type},
    rubric::{CHECKER, MATCHES, Recipe, Rule},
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
    let texts: Vec<_> = OUTPUT.iter().chain(&ERRORS).chain(&FILES).map(|(aspect, _)| *aspect).collect();
    let names_text = signature.is_main() || compares(&texts);
    if signature.returns == Type::Void && recipe.after.is_empty() && compares(&["value", "truth", "sign"]) {
        return Some(format!("{name} returns nothing, so there is no result to `compare`"));
    } else if recipe.tolerance.is_some() && !results.chain([&signature.returns]).any(has_reals) && !names_text
    {
        return Some(format!(
            "`tolerance` is for a float or a double, and {name} returns and stores none. For numbers that it prints, name the output under `compare`"
        ));
    } else if signature.is_main()
        && (recipe.other_calls().any(|step| step.build.is_none())
            || rule.again.is_some()
            || !recipe.up_to.is_empty())
    {
        return Some(
            "each run of a program starts afresh, so its rules have no other calls, and no `again` or `up_to`".into(),
        );
    } else if recipe.other_calls().any(|set_up| set_up.call == MAIN) {
        return Some("main is a whole run of the program, so it cannot set a scenario up".into());
    } else if recipe.world.fail_malloc.is_some() && rule.requires.is_empty() {
        return Some(
            "a function that never calls malloc would pass this rule, so it needs `requires`".into(),
        );
    } else if recipe.growth.is_some() && !rule.cases.is_empty() {
        return Some("a rule with `growth` draws its scenarios, and has no `cases` or `tests`".into());
    } else if compares(&[CHECKER]) && recipe.checker.is_none() {
        return Some("this rule compares `checker`, and has none".into());
    } else if compares(&[MATCHES]) && rule.patterns.required.is_empty() {
        return Some("this rule compares `matches`, and has none".into());
    }
    // Any use of an input names it a second time.
    let written = serde_json::to_string(recipe).unwrap_or_default().replace("\\n", " ").replace("\\t", " ");
    let words = written.split(|c: char| !c.is_alphanumeric() && c != '_').counts();
    let called = recipe
        .other_calls()
        .filter_map(|call| interface.position(&call.call))
        .map(|at| &interface.functions[at]);
    let parameters: Vec<_> =
        called.chain([signature]).flat_map(|each| &each.parameters).map(|each| &each.name).collect();
    let mut inputs = recipe
        .inputs
        .keys()
        .chain(recipe.other_calls().filter(|step| step.build.is_none()).flat_map(|call| call.inputs.keys()));
    let unused = inputs.find(|input| {
        !parameters.contains(input) && words.get(input.as_str()).is_none_or(|count| *count < 2)
    })?;
    Some(format!("`{unused}` is no parameter of {}, and nothing else uses it", signature.prototype()))
}

/// For a rule that has only written cases.
pub fn without_generating(recipe: &Recipe) -> Option<String> {
    let serves_cases = |input: &crate::rubric::Input| {
        input.shape().is_some_and(|shape| {
            shape.keys().any(|key| matches!(key, "capacity" | "text" | "links" | "key" | "type" | "heap"))
        })
    };
    let is_needed = recipe.inputs.is_empty() || recipe.inputs.values().any(serves_cases);
    let keys = [
        ("inputs", !is_needed),
        ("before", !recipe.before.is_empty()),
        ("after", !recipe.after.is_empty()),
        ("where", recipe.condition.is_some()),
        ("when", recipe.when.is_some()),
        ("stdin", recipe.world.stdin.is_some()),
        ("args", recipe.world.args.is_some()),
        ("files", !recipe.world.files.is_empty()),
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
