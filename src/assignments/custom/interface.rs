//! What a rubric requires of a submission, learnt from the model solution.

use anyhow::Result;
use itertools::Itertools;

use super::{Solution, callbacks, names::Vocabulary};
use crate::{
    compile::Declared,
    domain::{FunctionSet, Interface, MAIN, Parameter, Signature, Size, Type},
    intake::decode,
    project::Role,
    rubric::Rubric,
    source::Source,
    tools::Tools,
};

const MAX_FUNCTIONS: usize = FunctionSet::CAPACITY;
/// The runtime has so many places for them.
const MAX_CONSTANTS: usize = 16;
const OUTWARD: &[&str] = &[
    "printf", "puts", "putchar", "fprintf", "fputs", "fputc", "putc", "fwrite", "exit", "perror", "write",
    "fopen", "remove", "rename",
];

/// With the sizes that the rubric tries, the main one first.
pub fn read(
    rubric: &Rubric,
    solution: &Solution,
    tools: &Tools,
) -> Result<(Interface, Vec<Size>, Vocabulary)> {
    let source = solution.project.whole();
    let known = source.constant_names().collect_vec();
    if let Some(unknown) = rubric.constants.iter().find(|name| !known.contains(&&*name.value)) {
        return Err(unknown.error(format!("{} does not define {}", solution.name(), unknown.value)));
    }
    let constants = rubric.constants.iter().map(|name| name.value.clone()).collect_vec();
    let mut sizes = Vec::new();
    for written in [&rubric.size]
        .into_iter()
        .chain(rubric.tasks.iter().flat_map(|task| &task.sizes).map(|other| &other.size))
    {
        if written.value.len() != constants.len() {
            return Err(
                written.error("a size has one number for each of the `constants`, with an x between them")
            );
        }
        let size = Size::new(constants.iter().cloned().zip(written.value.iter().copied()));
        sizes.extend((!sizes.contains(&size)).then_some(size));
    }
    let words =
        rubric.files.values().flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    let capitals = words
        .filter(|word| word.starts_with(char::is_uppercase) && word.contains('_'))
        .unique()
        .collect_vec();
    let required = |declared: &Declared| required(rubric, solution, declared);
    let (interface, declared) = at_sizes(solution, &constants, (&sizes, &capitals), tools, required)?;
    if interface.functions.len() > MAX_FUNCTIONS || constants.len() > MAX_CONSTANTS {
        return Err(rubric
            .answers
            .error(format!("the limit is {MAX_FUNCTIONS} functions and {MAX_CONSTANTS} constants")));
    }
    let values = sizes.iter().cloned().zip(declared.into_iter().map(|each| each.constants)).collect();
    Ok((interface, sizes, Vocabulary { macros: source.definitions().collect(), values }))
}

/// The `required` functions with their structs and globals at each size, and all that is declared at each.
/// `names` may be macros of the system's headers.
pub fn at_sizes(
    solution: &Solution,
    constants: &[String],
    (sizes, names): (&[Size], &[&str]),
    tools: &Tools,
    required: impl Fn(&Declared) -> Result<Vec<Signature>>,
) -> Result<(Interface, Vec<Declared>)> {
    let declared = sizes
        .iter()
        .map(|size| solution.declared(constants, size, names, tools))
        .collect::<Result<Vec<_>>>()?;
    let (mut structs, mut globals) = (Vec::new(), Vec::new());
    for (size, declared) in sizes.iter().zip(&declared) {
        let sized = required(declared)?;
        let own = sized
            .iter()
            .flat_map(Signature::structs)
            .flat_map(Type::structs_reached)
            .unique_by(|of| of.declare(""));
        let own_globals =
            sized.iter().map(Signature::globals).max_by_key(|all| all.len()).unwrap_or_default();
        globals.extend(own_globals.iter().map(|global| (size.clone(), global.clone())));
        structs.extend(own.map(|of| (size.clone(), of.clone())));
    }
    let functions = required(&declared[0])?;
    Ok((Interface { functions, constants: constants.into(), structs, globals }, declared))
}

/// Each function that a rule judges or calls, with the course's globals after its parameters.
fn required(rubric: &Rubric, solution: &Solution, declared: &Declared) -> Result<Vec<Signature>> {
    let (name, project, mut functions) = (solution.name(), &solution.project, Vec::<Signature>::new());
    let globals = rubric.globals.iter().map(|global| match declared.globals.get(&global.value) {
        Some(found) => found.clone().map_err(|why| global.error(why)),
        None => Err(global.error(format!("{name} has no global variable `{}`", global.value))),
    });
    let globals = globals.collect::<Result<Vec<_>>>()?;
    for rule in rubric.tasks.iter().flat_map(|task| &task.rules) {
        let in_cases = rule
            .cases
            .iter()
            .flat_map(|case| &case.calls.value)
            .filter_map(|each| Some(&*each.call.as_ref()?.0));
        let before =
            rule.recipe.other_calls().filter(|set_up| !set_up.call.is_empty()).map(|set_up| &*set_up.call);
        for wanted in
            before.chain([&*rule.function.value]).chain(in_cases.filter(|name| project.has_own(name)))
        {
            if wanted == MAIN && project.has_own(MAIN) {
                if solution
                    .course
                    .provided_as(Role::Source)
                    .any(|file| Source::new(decode(&file.bytes)).defines(MAIN))
                {
                    return Err(rule.function.error(
                        "a provided file has a main too, which would take the place of the student's",
                    ));
                }
                functions.extend(functions.iter().all(|known| !known.is_main()).then(Signature::main));
                continue;
            }
            let found = declared.functions.get(wanted).filter(|_| project.has_own(wanted));
            let absent = || format!("{name} has no function `{wanted}` that can be marked");
            let mut signature =
                found.cloned().unwrap_or_else(|| Err(absent())).map_err(|why| rule.function.error(why))?;
            if let Some(hidden) =
                signature.parameters.iter().find(|own| globals.iter().any(|global| global.name == own.name))
            {
                return Err(rule.function.error(format!(
                    "`{}` is both a global and a parameter of {wanted}. Rename the model's parameter",
                    hidden.name
                )));
            }
            callbacks::choose(&mut signature, rubric);
            signature.parameters.extend(globals.clone());
            if wanted == rule.function.value
                && rule.recipe.after.is_empty()
                && is_silent(&signature, solution)
            {
                return Err(rule.function.error(format!("nothing that {wanted} does can be seen, so an empty one would pass. Call it `before` a function that shows its work, or list the `globals` that it changes.")));
            }
            functions.extend(functions.iter().all(|known| known.name != wanted).then_some(signature));
        }
    }
    Ok(functions)
}

fn is_silent(signature: &Signature, solution: &Solution) -> bool {
    let is_outward = |parameter: &Parameter| match &parameter.of {
        // One that returns nothing prints.
        Type::Callback(callback) => callback.returns == Type::Void,
        other => parameter.is_by_address() || other.holds_pointer() || *other == Type::Stream,
    };
    let source = solution.project.whole();
    // A function of the course's may print for it.
    let reaches =
        |name: &str| source.expects(name) && !source.defines(name) && source.calls(&signature.name, name);
    signature.returns == Type::Void
        && !signature.parameters.iter().any(is_outward)
        && !OUTWARD.iter().any(|callee| source.calls(&signature.name, callee))
        && !source.declared_names().any(|(at, _)| reaches(source.at(at)))
}
