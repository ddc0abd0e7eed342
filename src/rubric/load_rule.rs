//! Reads one rule about behaviour, with its cases.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use regex_lite::Regex;

use super::{
    CHECKER, Case, EVERYTHING, Form, Located, MATCHES, Patterns, Recipe, Rule, WorldText, Written,
    calls::{parse_calls, parse_size},
    format::{self, At},
    load::{File, Loader},
    recipe::Scalar,
};
use crate::domain::{Channel, MAIN};

const MAX_GENERATED: usize = 2000;
/// How many scenarios a rule with `growth` has, unless it says.
const AT_EACH_SIZE: usize = 3;
/// Over a smaller span, n squared cannot be told from n log n.
const LEAST_GROWTH: u16 = 10;

impl Loader<'_> {
    /// An argument that ends in `.txt` stands for the contents of that file.
    fn case(
        &mut self,
        file: &File,
        case: format::Case,
        rule: &Located<String>,
        is_program: bool,
    ) -> Result<Case> {
        let calls = match case.calls.map(|text| file.locate(text)) {
            Some(text) => text.with(parse_calls(&text.value).map_err(|message| text.error(message))?),
            None if is_program => run_of_main(rule),
            None => return Err(rule.error("a case of this rule has no `calls`")),
        };
        let format::Case { args, stdin, files, random, time, fail_malloc, .. } = case;
        let world = WorldText { args, stdin, files, random, time, fail_malloc };
        if self.has_engine && world != WorldText::default() {
            return Err(calls.error(
                "only an assignment with a `model` has `stdin`, `args`, `files`, `random` or `time`",
            ));
        }
        let mut files = BTreeMap::new();
        for name in calls.value.iter().flat_map(Written::arguments).map(Written::word) {
            if self.has_engine && name.to_lowercase().ends_with(".txt") {
                files.insert(name.into(), self.read_named(&calls, name)?.text);
            }
        }
        Ok(Case {
            calls,
            files,
            world,
            test: None,
            size: case.size.map(|size| file.parse_text(size, parse_size)).transpose()?,
            hidden: case.hidden.unwrap_or(false),
            expect: case
                .expect
                .into_iter()
                .map(|(name, text)| (name, file.locate(text).map(|text| text.0)))
                .collect(),
        })
    }

    /// The smallest come first, so that the first to fail is the easiest to follow.
    fn tests(&mut self, wanted: &Located<Vec<String>>, is_program: bool) -> Result<Vec<Case>> {
        let Some((_, tests)) = self.tests.as_ref().filter(|_| is_program) else {
            return Err(wanted.error("`tests` is for a task with `function: main`, in an assignment that names its folder of `tests`"));
        };
        let select = |name: &String| {
            Some(tests.select(name))
                .filter(|found| !found.is_empty())
                .ok_or_else(|| wanted.error(format!("no test is called `{name}`")))
        };
        let chosen: Vec<_> = wanted.value.iter().map(select).flatten_ok().try_collect()?;
        self.used_tests.extend(chosen.iter().map(|test| test.name.clone()));
        let case = |test| Case {
            calls: run_of_main(wanted),
            files: BTreeMap::new(),
            world: WorldText::default(),
            test: Some(test),
            size: None,
            hidden: false,
            expect: Vec::new(),
        };
        Ok(chosen
            .into_iter()
            .unique_by(|test| test.name.clone())
            .sorted_by_key(|test| test.byte_count())
            .map(case)
            .collect())
    }

    pub(super) fn rule(
        &mut self,
        file: &File,
        rule: format::Rule,
        function: &Located<String>,
        earlier: &[Arc<Rule>],
    ) -> Result<Rule> {
        let generate = rule.generate.map(|count| file.locate(count));
        if let Some(count) = generate.as_ref().filter(|count| count.value > MAX_GENERATED) {
            return Err(count.error(format!("a rule can generate at most {MAX_GENERATED} scenarios")));
        }
        let requires: Vec<_> = rule.requires.into_iter().map(|id| file.locate(id)).collect();
        if let Some(unknown) =
            requires.iter().find(|id| !earlier.iter().any(|other| other.id.value == id.value))
        {
            return Err(unknown.error(format!("`{}` is not an earlier rule of this task", unknown.value)));
        }

        let id = self.new_id(file.locate(rule.id))?;
        let format::Rule {
            before,
            after,
            fail_malloc,
            condition,
            when,
            checker,
            args,
            stdin,
            files,
            random,
            time,
            up_to,
            tolerance,
            patience,
            ..
        } = rule;
        let world = WorldText { args, stdin, files, random, time, fail_malloc };
        let growth = rule.growth.map(|written| growth(&file.locate(written))).transpose()?;
        let sizes = growth.as_ref().map(|(_, sizes)| sizes.len());
        let is_program = function.value == MAIN && !self.has_engine;
        let patterns = patterns(file, rule.ignore, rule.matches)?;
        let is_plain = patterns.ignored.is_none() && patterns.required.is_empty();
        let mut recipe = Recipe {
            inputs: Default::default(),
            before,
            after,
            growth,
            condition,
            when,
            checker,
            world,
            up_to,
            tolerance,
            patience,
        };
        let inputs = rule.inputs.map_or(id.with(Form::Map(Default::default())), |inputs| file.locate(inputs));
        let inputs = match &inputs.value {
            Form::Text(Scalar(kind)) if self.has_engine && recipe == Recipe::default() && rule.again.is_none() && is_plain => inputs.with(kind.clone()),
            Form::Map(each) if !self.has_engine => {
                recipe.inputs = each.clone();
                inputs.with(id.value.clone())
            }
            _ if self.has_engine => return Err(inputs.error("with a built-in engine, a rule has `inputs` that name a kind of scenario, and no recipe of its own")),
            _ => return Err(inputs.error("`inputs` gives each parameter an input, as in `inputs: { n: 1..9 }`")),
        };
        recipe.respell(&file.text);
        let usual = match recipe.checker {
            Some(_) => CHECKER,
            None if patterns.required.is_empty() => EVERYTHING,
            None => MATCHES,
        };
        let everything = Vec::from_iter((!self.has_engine).then(|| usual.into()));
        let mut cases: Vec<_> =
            rule.cases.into_iter().map(|case| self.case(file, case, &id, is_program)).try_collect()?;
        if let Some(wanted) = rule.tests {
            cases.extend(self.tests(&file.names(wanted), is_program)?);
        }
        Ok(Rule {
            title: rule.title,
            marks: rule.marks,
            hint: rule.hint.trim().into(),
            function: function.clone(),
            compare: rule.compare.map_or(id.with(everything), |compare| file.locate(compare)),
            id,
            inputs,
            recipe,
            wording: rule.wording.map(|wording| file.locate(wording)),
            generate: generate.map_or(sizes.map_or(0, |_| AT_EACH_SIZE), |count| count.value)
                * sizes.unwrap_or(1),
            requires: requires.into_iter().map(|id| id.value).collect(),
            again: rule.again,
            hidden: rule.hidden.unwrap_or(false),
            patterns,
            cases,
        })
    }
}

fn growth(written: &Located<IndexMap<String, Vec<u16>>>) -> Result<(String, Vec<u16>)> {
    let is_wide = |sizes: &[u16]| matches!(sizes, [first @ 1..=u16::MAX, .., last] if last / first >= LEAST_GROWTH && sizes.is_sorted());
    let only = written.value.iter().exactly_one().ok().filter(|(_, sizes)| is_wide(sizes));
    only.map(|(name, sizes)| (name.clone(), sizes.clone())).ok_or_else(|| {
        written.error(format!(
            "`growth` gives one input its sizes in order, the last at least {LEAST_GROWTH} times the first, as in `n: [100, 400, 1600]`"
        ))
    })
}

fn patterns(file: &File, ignore: Option<At<String>>, matches: Option<format::Matches>) -> Result<Patterns> {
    let read = |written: At<String>| {
        let text = file.locate(written);
        // `^` and `$` are the ends of any line.
        regex_lite::RegexBuilder::new(&text.value)
            .multi_line(true)
            .build()
            .map_err(|error| text.error(format!("this is not a regular expression: {error}")))
    };
    let required =
        matches.into_iter().flat_map(|all| [(Channel::Output, all.output), (Channel::Errors, all.errors)]);
    let required = required
        .filter_map(|(channel, written)| Some(read(written?).map(|pattern: Regex| (channel, pattern))));
    Ok(Patterns { ignored: ignore.map(read).transpose()?, required: required.try_collect()? })
}

/// The one call of a whole program.
fn run_of_main<T>(place: &Located<T>) -> Located<Vec<Written>> {
    place.with(vec![Written {
        target: None,
        text: format!("{MAIN}()"),
        call: Some((MAIN.into(), Vec::new())),
    }])
}
