//! Holds what a rubric says against its engine, and points at the line where they differ.

use anyhow::Result;
use itertools::Itertools;

use crate::{
    assignments::{Assignment, Choices, ENGINES, RuleTarget, custom},
    domain::{Call, Scenario, Size},
    intake::decode,
    marking::inspect::is_library_name,
    project::Role,
    rubric::{Answers, Case, Conduct, Located, Rubric, Rule, Written},
    source::Source,
    tools::LazyTools,
};

/// A case may write `16.666667`, or `25` for `25.000000`.
const SAME_NUMBER: f64 = 1e-5;

pub fn engine(rubric: &Rubric, tools: &LazyTools, learnt: Option<custom::Learnt>) -> Result<Assignment> {
    let Answers::Engine(wanted) = &rubric.answers.value else { return custom::load(rubric, tools, learnt) };
    let found = ENGINES.iter().find(|(name, _)| name == wanted);
    found
        .map(|(_, engine)| engine.clone())
        .ok_or_else(|| unknown(&rubric.answers, "engine", wanted, ENGINES.iter().map(|(name, _)| *name)))
}

pub fn size(assignment: &Assignment, written: &Located<Vec<i32>>) -> Result<Size> {
    let names = &assignment.interface().constants;
    if names.len() != written.value.len() {
        let message = if names.is_empty() {
            "this engine has no sizes".into()
        } else {
            format!("this engine needs a `size`, written {}", names.join("x"))
        };
        return Err(written.error(message));
    }
    let size = Size::new(names.iter().cloned().zip(written.value.iter().copied()));
    assignment.scenarios.check_size(&size).map(|()| size).map_err(|message| written.error(message))
}

/// A case at a size that no task uses would silently never run.
pub fn check_case_sizes(assignment: &Assignment, rule: &Rule, used: &[&Size]) -> Result<()> {
    for written in rule.cases.iter().filter_map(|case| case.size.as_ref()) {
        let size = size(assignment, written)?;
        if !used.contains(&&size) {
            return Err(
                written.error(format!("no task tries this rule at {size}, so this case would never run"))
            );
        }
    }
    Ok(())
}

pub fn check_source_rules(assignment: &Assignment, rubric: &Rubric) -> Result<()> {
    // A misspelt name would ban nothing. What students are given has been checked against its model.
    let model = if let Answers::Model { files, .. } = &rubric.answers.value { &files[..] } else { &[] };
    let template = super::template(assignment, rubric);
    let code = rubric.course.provided.iter().filter(|file| Role::of(&file.name) != Role::Data);
    let own = Source::new(
        model.iter().chain(&template).chain(code).map(|file| decode(&file.bytes) + "\n").collect(),
    );
    for conduct in rubric
        .source_rules()
        .flat_map(|rule| rule.forbid.iter().chain(&rule.require).chain(rule.only_calls.iter().flatten()))
    {
        if let Conduct::Function(name) = &conduct.value
            && !(matches!(rubric.answers.value, Answers::Frozen(_))
                || own.defines(name)
                || is_library_name(name)?
                || assignment.interface().position(name).is_some())
        {
            return Err(conduct.error(format!(
                "`{name}` is a function of neither the C library nor the assignment. Give {}.",
                Conduct::KINDS
            )));
        }
    }
    let mut named = rubric.source_rules().flat_map(|rule| &rule.functions);
    named.try_for_each(|name| function(assignment, name, &name.value).map(drop))
}

pub fn target(assignment: &Assignment, rule: &Rule) -> Result<RuleTarget> {
    let function = function(assignment, &rule.function, &rule.function.value)?;
    let Choices { inputs: kinds, aspects: known } = &assignment.spec.choices[function];
    if !kinds.contains(&rule.inputs.value) {
        return Err(unknown(&rule.inputs, "inputs", &rule.inputs.value, kinds.iter().map(String::as_str)));
    }
    let aspects = rule.compare.value.clone();
    if aspects.is_empty() {
        return Err(rule.compare.error(format!("a rule compares at least one of {}", known.join(", "))));
    }
    let wording = rule.wording.as_ref();
    if let Some(wording) =
        wording.filter(|_| !aspects.iter().any(|aspect| assignment.spec.worded.contains(&aspect.as_str())))
    {
        return Err(wording.error("nothing that this rule compares has a wording"));
    }
    let wording = wording.map(|wording| wording.value.clone());
    match aspects.iter().find(|aspect| !known.contains(aspect)) {
        Some(aspect) => Err(unknown(&rule.compare, "aspect", aspect, known.iter().map(String::as_str))),
        None => Ok(RuleTarget {
            function,
            inputs: rule.inputs.value.clone(),
            aspects,
            wording,
            again: rule.again == Some(true),
        }),
    }
}

pub fn case(assignment: &Assignment, target: &RuleTarget, case: &Case, size: &Size) -> Result<Scenario> {
    let call = |written: &Written| {
        let (name, arguments) = case.plain_call(written).map_err(|message| case.calls.error(message))?;
        Ok(Call::new(function(assignment, &case.calls, name)?, arguments))
    };
    let scenario = match &assignment.custom {
        Some(custom) => custom.read_case(target, case, size),
        None => {
            let scenario =
                Scenario::new(size.clone(), case.calls.value.iter().map(call).collect::<Result<_>>()?);
            assignment.scenarios.admits(&target.inputs, &scenario).map(|()| scenario)
        }
    };
    let scenario = scenario.map_err(|message| case.calls.error(message))?;

    let answers =
        if case.expect.is_empty() { Vec::new() } else { assignment.scenarios.answers(&scenario)? };
    for (name, written) in case.expect.iter().filter(|_| !answers.is_empty()) {
        let Some((_, answer)) = answers.iter().find(|(known, _)| known == name) else {
            return Err(unknown(written, "result", name, answers.iter().map(|(known, _)| known.as_str())));
        };
        if !agree(&written.value, answer) {
            let written_out = written.value.trim_end();
            return Err(
                written.error(format!("this case expects\n{written_out}\nbut the reference gives\n{answer}"))
            );
        }
    }
    Ok(scenario)
}

fn agree(written: &str, answer: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    match (written.trim().parse::<f64>(), answer.parse::<f64>()) {
        (Ok(written), Ok(answer)) => (written - answer).abs() < SAME_NUMBER,
        // Blanks are part of a picture, but not of a line such as `(3, 1) - (3, 2)`.
        _ if answer.contains('\n') => written.trim().lines().map(str::trim_end).eq(answer.lines()),
        // YAML takes the quotes off `'A'`.
        _ => [answer, answer.trim_matches('\'')].into_iter().any(|own| squeezed(written) == squeezed(own)),
    }
}

fn function<T>(assignment: &Assignment, place: &Located<T>, name: &str) -> Result<usize> {
    let interface = assignment.interface();
    interface.position(name).ok_or_else(|| {
        unknown(place, "function", name, interface.functions.iter().map(|known| known.name.as_str()))
    })
}

fn unknown<'a, T>(
    place: &Located<T>,
    what: &str,
    name: &str,
    mut known: impl Iterator<Item = &'a str>,
) -> anyhow::Error {
    place.error(format!("unknown {what} `{name}`, expected one of {}", known.join(", ")))
}
