//! Sorts a function's scenarios by what the model does, so that each rule is one thing that can go wrong.

use itertools::Itertools;

use super::{inputs::is_whole, pointers::Guesser};
use crate::{
    assignments::custom::{Candidate, Sound},
    domain::{Type, Value},
    repro::literal,
};

const MAX_RESULTS: usize = 5;
const MAX_SPECIAL_RESULTS: usize = 2;
/// Of each behaviour. A rare one may have no other scenarios.
const CASES: usize = 2;
const CASES_IF_RARE: usize = 4;
const RARE_ONE_IN: usize = 15;
const MAX_CASE_CHARS: usize = 160;

/// An input that the model has answered.
pub struct Example<'a> {
    pub candidate: &'a Candidate,
    pub sound: &'a Sound,
    /// Otherwise a search has found it.
    pub is_random: bool,
    /// Whether it did anything that none before it had.
    pub is_new: bool,
}

/// What one rule is about.
#[derive(Clone, Default)]
pub struct Behaviour {
    pub id: String,
    pub title: String,
    pub condition: Vec<String>,
    pub when: Vec<String>,
    /// Of the task's marks.
    pub weight: usize,
    pub generate: usize,
    pub cases: Vec<String>,
}

impl Behaviour {
    fn new(id: &str, title: &str, weight: usize, generate: usize) -> Self {
        Self { id: id.into(), title: title.into(), weight, generate, ..Self::default() }
    }

    pub fn whole() -> Self {
        Self::new("any", "it does what the handout says", 1, 150)
    }
}

fn size(example: &Example, name: &str) -> Option<usize> {
    match example.candidate.notes.values.get(name)? {
        Value::Null => Some(0),
        Value::Text(text) => Some(text.len()),
        Value::List(values) => Some(values.len()),
        _ => None,
    }
}

/// The first is one that no function passes by always doing the same, and the others require it.
/// `written` gives an example as a case, if it can be one.
pub fn sort(
    guesser: &Guesser,
    examples: &[Example],
    written: &dyn Fn(&Example) -> Option<String>,
) -> Vec<Behaviour> {
    let (mut rest, mut edges, mut others) = (examples.iter().collect_vec(), Vec::new(), Vec::new());
    let cases = |own: &[&Example], count: usize| {
        let short = own.iter().filter(|each| each.candidate.notes.case.len() <= MAX_CASE_CHARS);
        short
            .unique_by(|each| &each.candidate.notes.case)
            .take(3 * count)
            .filter_map(|each| written(each))
            .take(count)
            .collect_vec()
    };
    let random = examples.iter().filter(|each| each.is_random).count();
    // `None` if the rule might have no scenario.
    let settled = |behaviour: Behaviour, own: &[&Example]| {
        let is_rare = own.iter().filter(|each| each.is_random).count() * RARE_ONE_IN < random;
        let cases = if is_rare {
            cases(&own.iter().rev().copied().sorted_by_key(|each| !each.is_new).collect_vec(), CASES_IF_RARE)
        } else {
            Vec::new()
        };
        let generate = if is_rare { behaviour.generate.min(5) } else { behaviour.generate };
        (!is_rare || !cases.is_empty()).then_some(Behaviour { cases, generate, ..behaviour })
    };
    let (returns, result) = (&guesser.signature.returns, |example: &Example| example.sound.result());
    let answers = examples
        .iter()
        .map(|each| result(each).as_ref().and_then(Value::number).map(|number| number as i64))
        .unique()
        .collect_vec();
    let named = guesser.dictionary().numbers;
    let is_code = |answer: &Option<i64>| {
        answer.is_some_and(|own| !is_whole(returns) || matches!(own, 0 | 1) || named.contains(&(own as f64)))
    };
    let has_codes = !returns.is_real() && answers.len() <= MAX_RESULTS && answers.iter().all(is_code);
    if let Some((edge, opposite, holds)) =
        edge(guesser, examples, has_codes).filter(|_| !has_codes || answers.len() == 2)
    {
        rest.retain(|each| !holds(each));
        others.push(opposite);
        edges.push(edge);
    }
    let seen = rest
        .iter()
        .filter_map(|each| result(each))
        .filter(|value| matches!(value, Value::Int(_) | Value::Null));
    let counts = seen.counts_by(|value| literal(returns, &value));
    let by_count = counts.keys().sorted_by_key(|text| (usize::MAX - counts[*text], *text)).collect_vec();
    let gives = |text: &str| {
        rest.iter()
            .copied()
            .filter(|each| result(each).is_some_and(|value| literal(returns, &value) == text))
            .collect_vec()
    };
    let about = |nth: usize, text: &str, weight: usize, generate: usize| {
        let title = format!("it is right where the answer is {text}");
        let own = Behaviour {
            condition: others.clone(),
            when: vec![format!("result == {text}")],
            ..Behaviour::new(&format!("answer{nth}"), &title, weight, generate)
        };
        settled(own, &gives(text))
    };
    let has_few = has_codes && by_count.len() > 1;
    let each_answer = by_count
        .iter()
        .zip(1..)
        .filter(|_| has_few)
        .map(|(text, nth)| about(nth, text, 3, 150 / by_count.len() / 5 * 5));
    let firsts =
        by_count.iter().take(2).filter(|_| has_few).map(|text| cases(&gives(text), CASES)).collect_vec();
    if let Some(mut all) = each_answer
        .collect::<Option<Vec<_>>>()
        .filter(|_| has_few && firsts.iter().all(|cases| !cases.is_empty()))
    {
        let first = Behaviour {
            cases: firsts.concat(),
            condition: others.clone(),
            ..Behaviour::new("usual", "it is right for a few ordinary inputs", 2, 2)
        };
        // An answer that was never seen must belong somewhere.
        all[0].when = by_count[1..].iter().map(|text| format!("result != {text}")).collect();
        return [vec![first], all, edges].concat();
    }
    let is_special =
        |text: &&&String| **text == "NULL" || guesser.returns_constant(&gives(text)[0].sound.result());
    let special = by_count.iter().filter(|_| !has_few).filter(is_special).take(MAX_SPECIAL_RESULTS);
    let special =
        special.zip(1..).filter_map(|(text, nth)| Some((*text, about(nth, text, 2, 40)?))).collect_vec();
    let is_ordinary = |each: &&&Example| {
        special.iter().all(|(text, _)| result(each).is_none_or(|value| literal(returns, &value) != **text))
    };
    let ordinary = rest.iter().filter(is_ordinary).filter(|each| each.is_random).collect_vec();
    let varies = returns.depth() > 0
        || *returns == Type::Void
        || !ordinary.iter().map(|each| result(each)).all_equal();
    if special.is_empty() && edges.is_empty() || ordinary.len() * RARE_ONE_IN < 2 * random || !varies {
        return vec![Behaviour::whole()];
    }
    let first = Behaviour {
        condition: others.clone(),
        when: special.iter().map(|(text, _)| format!("result != {text}")).collect(),
        ..Behaviour::new("usual", "it is right in the usual case", 6, 120)
    };
    [first].into_iter().chain(special.into_iter().map(|(_, own)| own)).chain(edges).collect()
}

type Test = Box<dyn Fn(&Example) -> bool>;

/// Inputs that students forget: with the condition that the others meet, and a test for them. Only the plainest
/// is set apart if the function `has_codes` for answers, as those get rules too.
fn edge(guesser: &Guesser, examples: &[Example], has_codes: bool) -> Option<(Behaviour, String, Test)> {
    let mut all = Vec::<(Behaviour, String, Test)>::new();
    let mut add = |id: &str, title: String, [condition, opposite]: [String; 2], test: Test| {
        all.push((
            Behaviour {
                condition: vec![condition],
                ..Behaviour::new(id, &format!("it is right when {title}"), 1, 15)
            },
            opposite,
            test,
        ));
    };
    let parameters = || guesser.signature.parameters.iter().map(|each| (each.name.clone(), &each.of));
    let has_elements = |of: &Type| {
        of.depth() > 0
            && (of.innermost().is_linked()
                || !matches!(of.innermost(), Type::Struct { .. })
                || matches!(of, Type::Array(..)))
    };
    for (id, count, title) in [("empty", 0, "is empty"), ("single", 1, "has one element")]
        .into_iter()
        .take(if has_codes { 1 } else { 2 })
    {
        for (name, _) in parameters().filter(|(_, of)| has_elements(of)) {
            let conditions = ["==", "!="].map(|operator| format!("len({name}) {operator} {count}"));
            add(
                id,
                format!("{name} {title}"),
                conditions,
                Box::new(move |each| size(each, &name) == Some(count)),
            );
        }
    }
    for (id, [is, is_not], title) in
        [("negative", ["<", ">="], "is negative"), ("zero", ["==", "!="], "is 0")]
    {
        let is_telling = |name: &str| match is {
            "<" => {
                guesser.usage(name).tests().iter().any(|test| test.constant == 0.0)
                    || guesser.mentions_any(&["abs", "fabs"])
            }
            _ => guesser.signature.parameters.len() == 1 && !has_codes,
        };
        for (name, _) in parameters().filter(|(name, of)| {
            (is_whole(of) || of.is_real() && is == "<") && is_telling(name) && guesser.takes_only_numbers()
        }) {
            let conditions = [is, is_not].map(|operator| format!("{name} {operator} 0"));
            let title = format!("{name} {title}");
            let number = move |each: &Example| each.candidate.notes.values.get(&name).and_then(Value::number);
            add(
                id,
                title,
                conditions,
                Box::new(move |each| {
                    number(each).is_some_and(|own| if is == "<" { own < 0.0 } else { own == 0.0 })
                }),
            );
        }
    }
    let random = || examples.iter().filter(|each| each.is_random);
    all.into_iter().find(|(_, _, holds)| {
        (1..random().count() * 2 / 3).contains(&random().filter(|each| holds(each)).count())
    })
}

impl Guesser<'_> {
    /// Whether the function has a `return` of just this value.
    fn returns_constant(&self, value: &Option<Value>) -> bool {
        let source = self.model.source;
        let tokens = source.function(&self.signature.name).map(|own| own.tokens.clone()).unwrap_or_default();
        let constant = |at: usize| {
            self.model
                .names()
                .evaluate(&source.spell(at + 1..source.next_outside_brackets(at..tokens.end, &[";"])?))
                .ok()
        };
        tokens.clone().any(|at| source.at(at) == "return" && constant(at) == *value)
    }
}
