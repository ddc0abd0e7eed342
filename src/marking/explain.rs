//! Turns a judgement into verdicts, each failure with its smallest example.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    Judgement, Suite, clues,
    inspect::Inspector,
    judgement::{Counterexample, Outcome},
    notes,
    shrink::{Example, Shrinker},
    wording,
};
use crate::{
    assignments::RuleTarget,
    compare::{self, Flaw, flaw, stopped_in_set_up},
    compile::{Diagnostic, Library},
    domain::{Cause, MAIN, VariableId},
    project::Project,
    results::{Failure, RuleVerdict, TaskMarks, Verdict},
    runner::Runner,
    source::{Constants, Source},
};

pub struct Explained {
    pub tasks: Vec<TaskMarks>,
    pub notes: Vec<Diagnostic>,
    /// What an instructor should look at.
    pub review: Vec<String>,
    judgement: Judgement,
    /// By task rule.
    examples: BTreeMap<usize, (RuleTarget, Example)>,
}

type StopAtLine = (Cause, Option<usize>);

struct Explainer<'a, 'r> {
    suite: &'a Suite,
    source: &'a Source,
    judgement: &'a Judgement,
    shrinker: Shrinker<'a, 'r>,
    examples: BTreeMap<usize, (RuleTarget, Example)>,
    /// The visible failures that are shown in full, by task rule, with the line of their stop.
    shown: Vec<(usize, Option<StopAtLine>)>,
    /// The lines whose stray reads are shown with a failure.
    harmful_reads: Vec<usize>,
    review: Vec<String>,
}

pub fn explain(
    suite: &Suite,
    project: &Project,
    judgement: Judgement,
    runner: &mut Runner,
) -> Result<Explained> {
    let inspector = Inspector::new(suite, project, runner.build)?;
    let (source, build) = (project.whole(), runner.build);
    let shrinker = Shrinker::new(&*suite.assignment.scenarios, &*judgement.reading, runner);
    let mut explainer = Explainer {
        suite,
        source,
        judgement: &judgement,
        shrinker,
        examples: BTreeMap::new(),
        shown: Vec::new(),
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
    review.sort();
    review.dedup();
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
        Ok(Some(
            project.as_one_file(&suite.rubric.course).with_main(&constants, &format!("{comment}\n{main}")),
        ))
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
            Outcome::Unavailable(why) => Verdict::NotCalled { reason: why.clone() },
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
        self.shrinker.locate_stray_write(&mut example)?;
        let mut same_as = self
            .with_same_stop(task_rule, &example)
            .or_else(|| self.of_same_function(task_rule))
            .or_else(|| self.of_other_tests(task_rule, &example));
        if same_as.is_none() {
            example = self.shrinker.shrink(target, example)?;
            self.shrinker.locate_stray_write(&mut example)?;
            same_as = self.with_same_cause(task_rule, &example)?;
        }
        if same_as.is_none() && !set.hidden {
            self.shown.push((task_rule, self.stop_of(&example)));
        }
        let failure = Failure {
            hidden: set.hidden,
            same_as: same_as.map(|other| self.id(other)),
            ..self.describe(task_rule, target, &example, same_as.is_none())?
        };
        self.examples.insert(task_rule, (target.clone(), example));
        Ok(failure)
    }

    /// The scenario that was neither seen to end nor shown to be endless.
    fn doubt(&mut self, task_rule: usize, found: &Counterexample) -> Result<Failure> {
        let set = &self.suite.sets[found.set];
        let scenario = set.scenarios[found.scenario].clone();
        let example = self.shrinker.example(&set.target, scenario, found.options, found.seen.clone())?;
        let (name, stop) =
            (self.stopped_function(&set.target, &example), example.seen.stop.map(|stop| stop.cause));
        let failure = self.describe(task_rule, &set.target, &example, false)?;
        let task = &self.suite.rubric.tasks[self.suite.task_rules[task_rule].task].id;
        self.review.push(format!("{name} took too many steps to be judged, and may be only slow: give `{task}` its mark as an adjustment"));
        let summary =
            wording::stop(name, stop.unwrap_or(Cause::OutOfSteps), &BTreeMap::new(), self.shrinker.reading);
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
        let function = stopped_in_set_up(&example.trial, &example.seen).unwrap_or(target.function);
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
        self.source.function(name).is_some_and(|function| !self.source.is_attempted(function))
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
                && self.shrinker.first_to_fail(&other.target, nearby.clone(), example)?.is_some()
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Only a failure that `is_shown` in full is worth running again for clues.
    fn describe(
        &mut self,
        task_rule: usize,
        target: &RuleTarget,
        example: &Example,
        is_shown: bool,
    ) -> Result<Failure> {
        let (reading, interface) = (self.shrinker.reading, self.suite.assignment.interface());
        let task_rule = &self.suite.task_rules[task_rule];
        let Example { scenario, trial, seen, options } = example;
        let name = &interface.functions[task_rule.target.function].name;
        let library = self.shrinker.runner.library(trial)?;
        let wrong = match flaw(trial, seen) {
            Some(Flaw::Wrong(check)) => Some(check),
            _ => None,
        };
        let mut finding = reading.explain(target, scenario, trial, seen, wrong)?;
        if wrong.is_none() {
            compare::printed_before_a_stop(&mut finding, trial, seen);
        }
        let stop = self.stop_of(example);
        if let Some((cause, _)) = stop {
            let earlier =
                stopped_in_set_up(trial, seen).map(|_| " This happened in one of the earlier calls.");
            let stopped = self.stopped_function(target, example);
            finding.summary = wording::stop(stopped, cause, &library.missing, reading)
                + earlier.unwrap_or_default()
                + &finding.summary;
            if stopped != name {
                self.review
                    .push(format!("{name} fails because {stopped} is stopped while it sets a scenario up"));
            }
        }
        if let Some((Cause::MissingFunction(number), _)) = stop
            && let Some(absent) = library.missing.get(&number).filter(|absent| !absent.defined)
        {
            self.review.push(format!(
                "it calls {}, which neither the file nor the C library here defines",
                absent.name
            ));
        }
        if stop.is_none() && self.is_stub(task_rule.target.function) {
            finding.summary = format!("{name} is not written yet. {}", finding.summary);
        }
        if seen.read_input && !trial.plan.world.has_input() {
            finding.summary += &format!(
                " {name} also tried to read from the keyboard. Nobody types while it is marked, so leave reading input to main."
            );
        }
        if let Some(global) = self.left_to_main(name, library)? {
            finding.summary += &format!(
                " It uses the global variable {global}, which is only set when main runs. Each function is marked without main."
            );
            self.review
                .push(format!("{name} fails, and uses the global variable {global}, which only main sets"));
        }
        let file_use = seen.file_use.as_ref().and_then(|used| wording::file_use(used, self.source));
        let blames_a_file = file_use.is_some();
        if let Some((said, review)) = file_use {
            finding.summary += &said;
            self.review.push(format!("{name} {review}"));
        }
        let clues = if is_shown && !self.is_stub(target.function) {
            clues::of(&mut self.shrinker, example)?
        } else {
            Default::default()
        };
        let stray_line = library.line(&[clues.reads_outside]).filter(|_| stop.is_none());
        self.harmful_reads.extend(stray_line.filter(|_| clues.depends_on_padding));
        finding.summary += &wording::clues(&clues);
        if library.keeps_state()
            && (seen.overwritten || !options.skipped.is_empty())
            && self.has_faulty_set_up(example)
        {
            self.review.push(format!("{name} failed after another function's work was corrected, and the file has global variables that were not"));
        }

        let faulty_callees = self.faulty_callees(task_rule.target.function);
        // That a whole program fails with its parts is no surprise.
        if !faulty_callees.is_empty() && name != MAIN {
            self.review
                .push(format!("{name} fails, and calls {}, which fails too", faulty_callees.join(" and ")));
        }
        let line = stop.and_then(|(_, line)| line).or(stray_line.filter(|_| clues.depends_on_padding));
        Ok(Failure {
            size: scenario.size.to_string(),
            calls: reading.calls(target, scenario)?,
            stop: stop.map(|(cause, _)| cause.into()),
            summary: finding.summary,
            defined_at: self.source.function(name).map(|function| self.source.line(function)),
            line,
            code: line.and_then(|line| self.source.excerpt(line)),
            evidence: finding.evidence,
            // A hint is about the rule, which these stops have nothing to do with.
            hint: match stop {
                Some((
                    Cause::MissingFunction(_) | Cause::NoReturn | Cause::WroteConstant | Cause::Overlapped,
                    _,
                )) => String::new(),
                _ if clues.depends_on_padding || blames_a_file => String::new(),
                _ => task_rule.rule.hint.clone(),
            },
            faulty_callees,
            same_as: None,
            hidden: false,
        })
    }

    /// A global that this function uses, and that only `main` or a helper of its own sets.
    fn left_to_main(&self, name: &str, library: &Library) -> Result<Option<String>> {
        if !library.keeps_state() || name == MAIN {
            return Ok(None);
        }
        let (source, required) = (self.source, &self.suite.assignment.interface().functions);
        let marked = required
            .iter()
            .filter(|each| each.name != MAIN)
            .flat_map(|each| source.reach(&each.name))
            .collect();
        let is_left = |global: &String| {
            source.mentions_in(&source.reach(name), global).next().is_some()
                && source.is_set_in(&source.reach(MAIN), global)
                && !source.is_set_in(&marked, global)
        };
        Ok(library.symbols()?.globals.into_iter().find(is_left))
    }

    /// Whether some other function that sets this scenario up is itself wrong.
    fn has_faulty_set_up(&self, example: &Example) -> bool {
        let plan = &example.trial.plan;
        let mut functions = (0..plan.actions.len()).rev().filter_map(|action| plan.function_at(action));
        let (judged, faulty) = (functions.next(), self.judgement.faulty_functions(self.suite));
        functions.any(|function| Some(function) != judged && faulty.contains(&function))
    }
}
