//! The instructor's own C: builders, which make inputs, and checkers, which accept any valid answer.
//!
//! They are compiled after the model, into a library that no submission is ever loaded beside.

use std::sync::Arc;

use anyhow::Result;

use super::{Solution, checker, interface, oracle::Oracle};
use crate::{
    compile::{Declared, Tells},
    domain::{Interface, Signature, Size},
    intake::Candidate,
    rubric::Rubric,
    tools::Tools,
};

pub const MAX_CHOICES: usize = 1024;
/// Two globals, which carry a builder's choices in, and carry out what it made of them.
pub const CHOICES: &str = "roadtest_choices";
pub const CHOSEN: &str = "roadtest_chosen";

pub struct Helpers {
    pub oracle: Oracle,
    pub interface: Interface,
}

/// A choice that was not given holds junk, which is below 0.
fn prelude() -> String {
    format!(
        "int {CHOICES}[{MAX_CHOICES}], {CHOSEN};\n\
         int roadtest_choose(int least, int most) {{ if (most < least) __builtin_abort(); \
         if ({CHOSEN} < {MAX_CHOICES} && {CHOICES}[{CHOSEN}] < 0) {CHOICES}[{CHOSEN}] = 0; \
         return {CHOSEN}++ >= {MAX_CHOICES} ? least : least + ({CHOICES}[{CHOSEN} - 1] %= most + 1L - least); }}\n"
    )
}

impl Helpers {
    /// `None` if no rule uses one. `own` is the assignment's interface.
    pub fn new(rubric: &Rubric, own: &Interface, sizes: &[Size], tools: &Arc<Tools>) -> Result<Option<Self>> {
        let rules = || rubric.tasks.iter().flat_map(|task| &task.rules);
        let Some(user) =
            rules().find(|rule| rule.recipe.checker.iter().chain(rule.recipe.builders()).count() > 0)
        else {
            return Ok(None);
        };
        let (path, file) = rubric.helpers.as_ref().ok_or_else(|| {
            user.id.error("a `checker` or a `build` is a function in the C file that `helpers` names, at the top of the assignment")
        })?;
        let start = Candidate::new("roadtest-prelude.h", prelude().into());
        let solution = Solution::followed_by(rubric, [(path, &start), (path, file)], tools)?;
        let required = |declared: &Declared| {
            let mut functions = Vec::<Signature>::new();
            for rule in rules() {
                let builders = rule.recipe.builders().map(|name| (name, true));
                for (name, is_builder) in builders.chain(rule.recipe.checker.iter().map(|name| (name, false)))
                {
                    let found = declared.functions.get(name).cloned();
                    let mut signature = found
                        .unwrap_or(Err(format!("{path} has no function `{name}`")))
                        .map_err(|why| rule.id.error(why))?;
                    if is_builder {
                        let globals = [CHOICES, CHOSEN].map(|name| declared.globals.get(name).cloned()?.ok());
                        signature.parameters.extend(globals.into_iter().flatten());
                    } else {
                        let mut judged = own.functions.iter().filter(|each| each.name == rule.function.value);
                        judged
                            .try_for_each(|judged| checker::suits(&signature, judged, rule))
                            .map_err(|why| rule.id.error(why))?;
                    }
                    functions.extend(functions.iter().all(|known| known.name != *name).then_some(signature));
                }
            }
            Ok(functions)
        };
        let (interface, _) = interface::at_sizes(&solution, &own.constants, (sizes, &[]), tools, required)?;
        let oracle = Oracle::new(solution, &interface, sizes, Tells::Nothing, tools.clone())?;
        Ok(Some(Self { oracle, interface }))
    }
}
