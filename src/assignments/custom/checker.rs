//! Asks the instructor's checker whether an answer that is not the model's is valid too.
//!
//! A checker says what it wants to see by the names of its parameters. docs/helpers.md lists them.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use parking_lot::Mutex;

use super::{
    answer::Answer,
    copier::{Copier, Junk},
    helpers::Helpers,
    names::{Names, Vocabulary},
    oracle::Asking,
    scope::Scope,
};
use crate::{
    domain::{
        Call, Change, Checker, Interface, JUNK, Length, MemoryReport, Observation, Opinion, Parameter,
        Scenario, Signature, Type, Value, Variable, printable,
    },
    rubric::Rule,
};

const BEFORE: &str = "_before";
const MAX_MESSAGE_CHARS: usize = 500;
/// A class gives few different answers to one scenario.
const REMEMBERED: usize = 64;

/// What a checker's parameter is given.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// The judged function's parameter at this position, as the call leaves it.
    After(usize),
    Before(usize),
    Result,
    /// The model's result.
    Expected,
    Output,
    ExpectedOutput,
    Input,
}

fn wanted(name: &str, judged: &Signature) -> Option<Wanted> {
    let position = |name: &str| judged.parameters.iter().position(|own| own.name == name);
    let before = || position(name.strip_suffix(BEFORE)?).map(Wanted::Before);
    position(name).map(Wanted::After).or_else(before).or(match name {
        "result" => Some(Wanted::Result),
        "expected" => Some(Wanted::Expected),
        "output" => Some(Wanted::Output),
        "expected_output" => Some(Wanted::ExpectedOutput),
        "input" => Some(Wanted::Input),
        _ => None,
    })
}

/// Fails unless each of a checker's parameters stands for something, and has its type.
pub fn suits(checker: &Signature, judged: &Signature, rule: &Rule) -> Result<(), String> {
    let (name, text) = (&checker.name, Type::Char.pointer());
    if !matches!(checker.returns, Type::Int | Type::Bool) {
        return Err(format!("{name} must return a bool or an int: true for a valid answer"));
    } else if !rule.recipe.after.is_empty() {
        return Err("a checker judges the function's own call, so its rule has no `after`".into());
    }
    for Parameter { name: own, of, .. } in &checker.parameters {
        let given = match wanted(own, judged) {
            Some(Wanted::After(at) | Wanted::Before(at)) => &judged.parameters[at].of,
            Some(Wanted::Result | Wanted::Expected) => &judged.returns,
            Some(_) => &text,
            None => {
                return Err(format!(
                    "{name}'s parameter `{own}` stands for nothing. Name it after one of {}'s, with or without {BEFORE}, or result, expected, output, expected_output or input",
                    judged.name
                ));
            }
        };
        let plain = |of: &Type| (of.innermost().declare(""), of.depth());
        if plain(of) != plain(given) || matches!(given, Type::Stream | Type::Callback(_) | Type::Variadic) {
            return Err(format!("{name} cannot take `{}` as `{}`", given.declare(own), of.declare(own)));
        }
    }
    Ok(())
}

/// One scenario's checker.
pub struct Consultation {
    pub helpers: Arc<Helpers>,
    pub checker: usize,
    pub interface: Arc<Interface>,
    pub scenario: Scenario,
    pub answer: Answer,
}

/// What stands in for a checker in a student's copy of the assignment.
pub fn absent() -> Arc<Checker> {
    const WHY: &str = "Its answer is not the stored one, but there may be several valid ones. Only your instructor's copy of the assignment can tell.";
    Arc::new(|_| Opinion::Unknown(WHY.into()))
}

impl Consultation {
    pub fn into_checker(self) -> Arc<Checker> {
        let known = Mutex::new(HashMap::new());
        Arc::new(move |seen| {
            let snapshot = seen.memory.as_ref().map(|memory| &memory.snapshot);
            let key = blake3::hash(
                &postcard::to_vec(&(&seen.returned, &seen.changes, &seen.output, snapshot))
                    .unwrap_or_default(),
            );
            if let Some(opinion) = known.lock().get(&key) {
                return Opinion::clone(opinion);
            }
            let opinion = Self::ask_all(&[(&self, seen)]).map(|mut all| all.remove(0));
            let opinion = opinion.unwrap_or_else(|error| {
                Opinion::Unknown(format!("Its checker could not be run: {error:#}."))
            });
            let mut known = known.lock();
            if known.len() == REMEMBERED {
                known.clear();
            }
            known.entry(key).or_insert(opinion).clone()
        })
    }

    /// The model's own answer, as if a submission had given it.
    pub fn models(&self) -> Observation {
        let Answer { returned, changes, output, effects, .. } = &self.answer;
        let mut seen =
            Observation { returned: returned.clone(), changes: changes.clone(), ..Observation::default() };
        seen.output.start = output.to_vec();
        seen.memory = Some(Box::new(MemoryReport {
            snapshot: (*effects.memory.snapshot).clone(),
            ..MemoryReport::default()
        }));
        seen
    }

    /// In one worker. They all have the same helpers.
    pub fn ask_all(answers: &[(&Self, &Observation)]) -> Result<Vec<Opinion>> {
        let Some((Self { helpers, .. }, _)) = answers.first() else { return Ok(Vec::new()) };
        let questions: Vec<_> = answers.iter().map(|(own, seen)| own.question(seen)).collect();
        let asked = Vec::from_iter(questions.iter().flatten());
        let mut replies = helpers.oracle.run(&helpers.interface, &asked, Asking::PLAIN)?.into_iter();
        let opinion = |question: &Result<Scenario, String>| {
            let (scenario, seen) = match question.as_ref().map(|scenario| (scenario, replies.next())) {
                Ok((scenario, reply)) => (scenario, reply.map(|reply| reply.seen).unwrap_or_default()),
                Err(why) => return Opinion::Invalid(why.clone()),
            };
            let said = String::from_utf8_lossy(&seen.output.start);
            let said: String = printable(&said.split_whitespace().collect::<Vec<_>>().join(" "))
                .chars()
                .take(MAX_MESSAGE_CHARS)
                .collect();
            match helpers.oracle.flaw(scenario, &seen) {
                Some(flaw) => Opinion::Unknown(format!("The checker of its answer {flaw}.")),
                None if seen.returned.iter().any(|byte| *byte != 0) => Opinion::Valid,
                None if said.is_empty() => Opinion::Invalid("Its answer is not a valid one.".into()),
                None if said.ends_with(['.', '!', '?']) => Opinion::Invalid(said),
                None => Opinion::Invalid(said + "."),
            }
        };
        Ok(questions.iter().map(opinion).collect())
    }

    /// A call of the checker. An error says why the answer cannot be valid.
    fn question(&self, seen: &Observation) -> Result<Scenario, String> {
        let Self { helpers, scenario, answer, .. } = self;
        let judged = &self.interface.functions[scenario.observed_function().unwrap_or_default()];
        let vocabulary = Vocabulary::default();
        let (names, before) =
            (Names::new(&scenario.size, &helpers.interface, &vocabulary), answer.before(scenario));
        let (models, mut given) = (self.models(), Observation::default());
        given.memory = scenario.heap.as_ref().map(|heap| {
            let snapshot = heap.snapshot(&scenario.variables, &self.interface, &scenario.size, JUNK[0]);
            Box::new(MemoryReport { snapshot, ..MemoryReport::default() })
        });
        let mut copiers = [seen, &models, &given].map(|seen| Copier::new(seen, &names, Junk::IsKept));
        let (mut scope, mut arguments, mut copies) = (Scope::default(), Vec::new(), Vec::new());
        for Parameter { name, .. } in &helpers.interface.functions[self.checker].parameters {
            let text =
                |bytes: &[u8]| (Type::Char.array(Length::Fixed(bytes.len() + 1)), [bytes, &[0]].concat());
            let wanted = wanted(name, judged).unwrap_or(Wanted::Input);
            let (mut address, mut is_unended) = (None, false);
            let (of, bytes) = match wanted {
                Wanted::After(at) | Wanted::Before(at) => {
                    let argument = &scenario.observed_arguments()[at];
                    let Some(id) = argument.variable() else {
                        arguments.push(argument.clone());
                        continue;
                    };
                    let (of, before) = (&scenario.variables[id.0].of, &before[id.0]);
                    let bytes =
                        Change::applied(seen.change(id.0).filter(|_| wanted == Wanted::After(at)), before);
                    address = scenario.heap.as_ref().map(|heap| heap.addresses[id.0]);
                    is_unended =
                        of.is_chars() && !bytes.contains(&0) && answer.after(id.0, before).contains(&0);
                    (of.clone(), bytes)
                }
                Wanted::Result => (answer.returns.clone(), seen.returned.clone()),
                Wanted::Expected => (answer.returns.clone(), answer.returned.clone()),
                Wanted::Output => text(&seen.output.whole().ok_or("It prints far too much.")?),
                Wanted::ExpectedOutput => text(&answer.output),
                Wanted::Input => text(scenario.world.stdin.bytes().map_or(&[], |bytes| bytes)),
            };
            if is_unended {
                return Err(format!("`{name}` has no '\\0' at its end."));
            }
            let copier = match wanted {
                Wanted::Expected => 1,
                Wanted::Before(_) => 2,
                _ => 0,
            };
            let id = scope.add(Variable::unset(name, of));
            // So that a pointer into an argument still is one.
            copiers[copier].moved.extend(address.map(|address| (address, scope.address_of(id))));
            copies.push((id, copier, bytes));
            arguments.push(Value::Variable(id));
        }
        for (id, copier, bytes) in copies {
            let Variable { name, of, .. } = scope.variables[id.0].clone();
            let value =
                copiers[copier].copy(&of, &bytes, &mut scope).map_err(|why| format!("`{name}` {why}."))?;
            scope.variables[id.0].initial = value;
        }
        let mut calls = vec![Call::new(self.checker, arguments)];
        let (variables, heap) = scope.used_by(&mut calls, &helpers.interface);
        Ok(Scenario { variables, heap, ..Scenario::new(scenario.size.clone(), calls) })
    }
}
