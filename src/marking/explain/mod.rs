//! Turns a judgement into verdicts, each failure with its smallest example.

mod describe;
mod evidence;

use std::{cell::OnceCell, collections::BTreeMap};

use anyhow::Result;

use self::{
    describe::Described,
    evidence::{Rebuild, Tracer},
};
use super::{
    Judgement, Suite,
    inspect::Inspector,
    judgement::{Counterexample, Curves, Outcome},
    notes,
    shrink::{Example, Shrinker},
    wording,
};
use crate::{
    assignments::RuleTarget,
    compare::{self, Flaw, flaw, stopped_in_set_up},
    domain::{Cause, Evidence, VariableId},
    project::Project,
    results::{Failure, NotCalled, Remark, RuleVerdict, TaskMarks, Verdict},
    runner::Runner,
    source::{Constants, Source},
    tutor::Suspects,
};

pub struct Explained {
    pub tasks: Vec<TaskMarks>,
    pub notes: Vec<Remark>,
    /// What an instructor should look at.
    pub review: Vec<String>,
    judgement: Judgement,
    /// By task rule.
    examples: BTreeMap<usize, (RuleTarget, Example)>,
}

type StopAtLine = (Cause, Option<usize>);

struct Explainer<'a, 'r> {
    suite: &'a Suite,
    project: &'a Project,
    source: &'a Source,
    judgement: &'a Judgement,
    shrinker: Shrinker<'a, 'r>,
    tracer: Tracer<'a>,
    suspects: Suspects<'a>,
    starter: OnceCell<Source>,
    examples: BTreeMap<usize, (RuleTarget, Example)>,
    /// The visible failures that are shown in full, by task rule, with the line of their stop.
    shown: Vec<(usize, Option<StopAtLine>)>,
    /// Those of them with a known cause, by its line.
    causes: BTreeMap<usize, usize>,
    /// The lines whose stray reads are shown with a failure.
    harmful_reads: Vec<usize>,
    review: Vec<String>,
}

pub fn explain(
    suite: &Suite,
    project: &Project,
    judgement: Judgement,
    runner: &mut Runner,
    rebuild: &Rebuild,
) -> Result<Explained> {
    let inspector = Inspector::new(suite, project, runner.build)?;
    let (source, build) = (project.whole(), runner.build);
    let shrinker = Shrinker::new(&*suite.assignment.scenarios, &*judgement.reading, runner);
    let mut explainer = Explainer {
        suite,
        project,
        source,
        judgement: &judgement,
        tracer: Tracer::new(rebuild),
        suspects: Suspects::new(source, &build.warnings),
        starter: OnceCell::new(),
        shrinker,
        examples: BTreeMap::new(),
        shown: Vec::new(),
        causes: BTreeMap::new(),
        harmful_reads: Vec::new(),
        review: inspector.forbidden_attempts().into_iter().collect(),
    };
    let mut tasks = Vec::new();
    for (index, marks) in judgement.marks(suite).into_iter().enumerate() {
        let task = &suite.rubric.tasks[index];
        if !task.source_rules.is_empty() {
            tasks.push(inspector.mark(task));
            continue;
        }
        let verdict = |(task_rule, _)| {
            Ok(RuleVerdict::new(explainer.id(task_rule), explainer.verdict(task_rule)?, Vec::new()))
        };
        let rules = suite.rules_of(index).map(verdict).collect::<Result<_>>()?;
        tasks.push(TaskMarks { id: task.id.clone(), marks, rules });
    }
    let Explainer { examples, mut review, harmful_reads, .. } = explainer;
    let mut notes = notes::uncharged_stops(suite, source, &judgement, build);
    review.extend(notes.iter().map(|note| note.message.trim_end_matches('.').to_owned()));
    notes.extend(notes::of(suite, source, &judgement, build, &inspector, &harmful_reads));
    for (function, culprits) in &judgement.cleared {
        let functions = &suite.assignment.interface().functions;
        let names: Vec<_> = (0..functions.len())
            .filter(|other| culprits.contains(*other))
            .map(|other| &*functions[other].name)
            .collect();
        review.push(format!(
            "{} keeps its marks, as it fails only together with {}",
            functions[*function].name,
            names.join(" or ")
        ));
    }
    review.sort();
    review.dedup();
    // A warning that is shown with a failure need not be said again.
    let failures = tasks.iter().flat_map(|task| &task.rules).filter_map(|rule| match &rule.verdict {
        Verdict::Failed(failure) if !failure.hidden => Some(failure),
        _ => None,
    });
    let shown: Vec<_> = failures
        .flat_map(|failure| {
            failure
                .clues
                .iter()
                .map(|clue| (if clue.at.line.is_some() { &clue.at } else { &failure.at }, &clue.message))
        })
        .collect();
    let mut notes = Remark::all(project, notes);
    notes.retain(|note| {
        !shown.iter().any(|(at, said)| {
            **at == note.at && note.explanation.as_ref().is_some_and(|words| said.contains(words))
        })
    });
    Ok(Explained { tasks, notes, review, judgement, examples })
}

impl Explained {
    /// The student's program with a `main` that shows a failure of this rule, under `comment`.
    pub fn repro(
        &self,
        suite: &Suite,
        project: &Project,
        rule: &str,
        comment: &str,
    ) -> Result<Option<String>> {
        let Some((_, (target, example))) =
            self.examples.iter().find(|(task_rule, _)| suite.task_rules[**task_rule].rule.id.value == rule)
        else {
            return Ok(None);
        };
        let faulty = self.judgement.faulty_functions(suite);
        // Set-up calls to the judged function itself are trusted as far as they were in the run.
        let stopped = stopped_in_set_up(&example.trial, &example.seen);
        let sound = |function| !faulty.contains(&function) || stopped == Some(function);
        let is_sound = |function| sound(function) || self.judgement.reading.needs_set_up(target.function);
        let overrun = match example.seen.stop.map(|stop| stop.cause) {
            Some(Cause::WroteOutside(buffer)) => Some(VariableId(buffer)),
            _ => None,
        };
        let replay = self.judgement.reading.replay(target, &example.scenario)?;
        let main =
            replay.main(suite.assignment.interface(), &is_sound, overrun, example.options.padding.fill);
        let constants = Constants::Literal(&suite.assignment.interface().constants, &example.scenario.size);
        let program =
            project.as_one_file(&suite.rubric.course).with_main(&constants, &format!("{comment}\n{main}"));
        Ok(Some(format!("{}{program}", replay.prelude())))
    }
}

impl<'a> Explainer<'a, '_> {
    fn id(&self, task_rule: usize) -> String {
        self.suite.task_rules[task_rule].rule.id.value.clone()
    }

    fn verdict(&mut self, task_rule: usize) -> Result<Verdict> {
        let original = self.suite.task_rules[task_rule].original;
        Ok(match &self.judgement.outcomes[task_rule] {
            Outcome::Passed => Verdict::Passed,
            Outcome::Blocked(by) => Verdict::Blocked { by: self.id(*by) },
            Outcome::Unavailable(why) => {
                Verdict::NotCalled { reason: NotCalled::of(self.project, why.clone()) }
            }
            Outcome::Failed(_) if original.is_some_and(|original| !self.judgement.may_hold(original)) => {
                Verdict::FailedAgain
            }
            Outcome::Failed(found) => Verdict::Failed(Box::new(self.failure(task_rule, found)?)),
            Outcome::Undecided(found) => Verdict::Undecided(Box::new(self.doubt(task_rule, found)?)),
        })
    }

    fn failure(&mut self, task_rule: usize, found: &Counterexample) -> Result<Failure> {
        let set = &self.suite.sets[found.set];
        let target = &set.target;
        let scenario = set.scenarios[found.scenario].clone();
        let mut example = self.shrinker.example(target, scenario, found.options, found.seen.clone())?;
        if let Some(curves) = &found.curves {
            return self.too_steep(task_rule, found, curves, example);
        }
        self.shrinker.locate_stray_write(&mut example)?;
        let mut same_as = self
            .with_same_stop(task_rule, &example)
            .or_else(|| self.of_same_function(task_rule))
            .or_else(|| self.of_other_tests(task_rule, &example))
            .or_else(|| self.with_same_word(&example));
        if same_as.is_none() {
            example = self.shrinker.shrink(set, example)?;
            self.shrinker.locate_stray_write(&mut example)?;
            same_as = self.with_same_cause(task_rule, &example)?.or_else(|| self.with_same_word(&example));
        }
        let Described { failure, cause } = self.describe(task_rule, target, &example, same_as.is_none())?;
        let same_as = same_as.or_else(|| self.causes.get(&cause?).copied());
        if same_as.is_none() && !set.hidden {
            self.shown.push((task_rule, self.stop_of(&example)));
            self.causes.extend(cause.map(|line| (line, task_rule)));
        }
        let failure = Failure { hidden: set.hidden, same_as: same_as.map(|other| self.id(other)), ..failure };
        self.examples.insert(task_rule, (target.clone(), example));
        Ok(failure)
    }

    fn too_steep(
        &mut self,
        task_rule: usize,
        found: &Counterexample,
        curves: &Curves,
        example: Example,
    ) -> Result<Failure> {
        let set = &self.suite.sets[found.set];
        let failure = self.describe(task_rule, &set.target, &example, false)?.failure;
        let signature = &self.suite.assignment.interface().functions[set.target.function];
        self.examples.insert(task_rule, (set.target.clone(), example));
        Ok(Failure {
            hidden: set.hidden,
            calls: vec![signature.prototype()],
            summary: wording::growth(&signature.name, curves),
            evidence: vec![
                Evidence::Curves { input: curves.input.clone(), points: curves.points.clone() }.into(),
            ],
            ..failure
        })
    }

    /// The scenario that was neither seen to end nor shown to be endless, or that a checker could not judge.
    fn doubt(&mut self, task_rule: usize, found: &Counterexample) -> Result<Failure> {
        let set = &self.suite.sets[found.set];
        let scenario = set.scenarios[found.scenario].clone();
        let example = self.shrinker.example(&set.target, scenario, found.options, found.seen.clone())?;
        let (name, stop) =
            (self.stopped_function(&set.target, &example), example.seen.stop.map(|stop| stop.cause));
        let failure = self.describe(task_rule, &set.target, &example, false)?.failure;
        let task = &self.suite.rubric.tasks[self.suite.task_rules[task_rule].task].id;
        let (trouble, summary) = match compare::doubt(&example.trial, &example.seen) {
            Some(why) => ("gave an answer that its checker could not judge", why),
            None => (
                "took too many steps to be judged, and may be only slow",
                wording::stop(
                    name,
                    stop.unwrap_or(Cause::OutOfSteps),
                    &BTreeMap::new(),
                    self.shrinker.reading,
                ),
            ),
        };
        self.review.push(format!("{name} {trouble}: give `{task}` its mark as an adjustment"));
        Ok(Failure {
            hidden: set.hidden,
            stop: stop.map(Into::into),
            summary,
            hint: String::new(),
            ..failure
        })
    }

    /// The one that was running, which may only have been setting up.
    fn stopped_function(&self, target: &RuleTarget, example: &Example) -> &'a str {
        let observed = example
            .scenario
            .calls
            .last()
            .filter(|_| example.scenario.builds_itself())
            .map(|call| call.function);
        let function =
            stopped_in_set_up(&example.trial, &example.seen).or(observed).unwrap_or(target.function);
        &self.suite.assignment.interface().functions[function].name
    }

    fn stop_of(&self, example: &Example) -> Option<StopAtLine> {
        let Some(Flaw::Stopped(stop)) = flaw(&example.trial, &example.seen) else { return None };
        let library = self.shrinker.runner.build.library(&example.scenario.size)?;
        let line = match stop.cause {
            Cause::MissingFunction(absent) => library.missing.get(&absent).and_then(|absent| absent.line),
            _ => library.line(&stop.at),
        };
        Some((wording::settled(stop.cause), line))
    }

    /// An earlier failure that stopped for the same reason at the same line.
    fn with_same_stop(&self, task_rule: usize, example: &Example) -> Option<usize> {
        let stop = self.stop_of(example)?;
        let function = |task_rule: usize| self.suite.task_rules[task_rule].target.function;
        let same = |(other, known): &&(usize, _)| {
            *known == Some(stop) && (stop.1.is_some() || function(*other) == function(task_rule))
        };
        self.shown.iter().find(same).map(|(other, _)| *other)
    }

    /// An earlier failure of a function that is still a stub, or that calls a faulty one.
    fn of_same_function(&self, task_rule: usize) -> Option<usize> {
        let function = |task_rule: usize| self.suite.task_rules[task_rule].target.function;
        let mut earlier = self.shown.iter().map(|(other, _)| *other);
        earlier.find(|other| function(*other) == function(task_rule)).filter(|_| {
            self.is_stub(function(task_rule)) || !self.faulty_callees(function(task_rule)).is_empty()
        })
    }

    /// An earlier failure of a program, under a rule that compares the same things on other tests.
    fn of_other_tests(&self, task_rule: usize, example: &Example) -> Option<usize> {
        let (rules, is_test) = (&self.suite.task_rules, |example: &Example| {
            example.scenario.name.is_some() && example.seen.stop.is_none()
        });
        let is_alike = |other: &usize| {
            rules[*other].target.aspects == rules[task_rule].target.aspects
                && self.examples.get(other).is_some_and(|(_, example)| is_test(example))
        };
        self.shown.iter().map(|(other, _)| *other).find(is_alike).filter(|_| is_test(example))
    }

    /// An earlier failure of a program that prints the same wrong word in the place of the same right one.
    fn with_same_word(&self, example: &Example) -> Option<usize> {
        let word = |Example { scenario, trial, seen, .. }: &Example| match flaw(trial, seen)? {
            // Many mistakes turn a 1 into a 0.
            Flaw::Wrong(check) if scenario.is_program() => {
                compare::wrong_word(check, seen).filter(|both| both.concat().len() > 2)
            }
            _ => None,
        };
        let own = word(example)?;
        let mut earlier = self.shown.iter().map(|(other, _)| *other);
        earlier.find(|other| {
            self.examples.get(other).and_then(|(_, example)| word(example)).as_ref() == Some(&own)
        })
    }

    fn faulty_callees(&self, function: usize) -> Vec<String> {
        let (functions, faulty) =
            (&self.suite.assignment.interface().functions, self.judgement.faulty_functions(self.suite));
        let reached = self.source.reach(&functions[function].name);
        let others = (0..functions.len()).filter(|other| *other != function && faulty.contains(other));
        others
            .map(|other| functions[other].name.clone())
            .filter(|name| reached.contains(name.as_str()))
            .collect()
    }

    fn is_stub(&self, function: usize) -> bool {
        let name = &self.suite.assignment.interface().functions[function].name;
        let starter = self.starter.get_or_init(|| Source::new(self.suite.template_text()));
        // The starter may hold a finished function that needs one of the student's.
        self.source.is_unwritten(name, starter) && self.faulty_callees(function).is_empty()
    }

    /// An earlier failure whose rule breaks on almost the same scenario.
    fn with_same_cause(&mut self, task_rule: usize, example: &Example) -> Result<Option<usize>> {
        let this = &self.suite.task_rules[task_rule];
        let nearby = self.suite.assignment.scenarios.nearby(&example.scenario);
        for (index, stop) in self.shown.clone() {
            let other = &self.suite.task_rules[index];
            let comparable =
                other.task == this.task && other.target.function == this.target.function && stop.is_none();
            if comparable
                && self.stop_of(example).is_none()
                && self.shrinker.first_to_fail(&other.target, [nearby.clone()], example)?.is_some()
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
