//! Puts one failure into words, with whatever else is known about its cause.

use super::Explainer;
use crate::marking::{clues, misuse, shrink::Example, wording};
use crate::{
    assignments::RuleTarget,
    compare::{self, Flaw, flaw, stopped_in_set_up},
    compile::Library,
    domain::{Address, Cause, Check, Finding, MAIN},
    results::{Failure, Place, Remark},
    tutor::Clue,
};
use anyhow::Result;

pub(super) struct Described {
    pub failure: Failure,
    /// For a wrong answer: the line that is known to leak, or to read what it must not.
    pub cause: Option<usize>,
}

impl Explainer<'_, '_> {
    /// Only a failure that `is_shown` in full is worth running again for clues.
    pub(super) fn describe(
        &mut self,
        task_rule: usize,
        target: &RuleTarget,
        example: &Example,
        is_shown: bool,
    ) -> Result<Described> {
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
            // With `after`, the rule's own call is not the last.
            let is_own = |function| {
                function == target.function
                    && scenario.builds_itself()
                    && scenario.observed_function() != Some(function)
            };
            let earlier = stopped_in_set_up(trial, seen)
                .filter(|function| !is_own(*function))
                .map(|_| " This happened in one of the earlier calls.");
            let stopped = self.stopped_function(target, example);
            let what = match (cause, seen.memory.as_ref().and_then(|memory| memory.fault.as_ref())) {
                (Cause::Misused(misuse), Some(fault)) => {
                    format!(
                        "{stopped} {}",
                        misuse::describe(misuse, fault, scenario, self.source, &|address| self
                            .place(library, address))
                    )
                }
                _ => wording::stop(stopped, cause, &library.missing, reading),
            };
            let is_of_strings = |line| {
                self.source
                    .excerpt(line)
                    .is_some_and(|code| ["strcpy", "strcat"].iter().any(|copy| code.contains(copy)))
            };
            if matches!(cause, Cause::WroteOutside(_))
                && stop.and_then(|(_, line)| line).is_some_and(is_of_strings)
            {
                finding.summary += " Check that the string which is copied ends with its '\\0', and that there is room for it.";
            }
            finding.summary = what + earlier.unwrap_or_default() + &finding.summary;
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
        let block = wrong.and_then(|check| compare::culprit(check, seen)).unwrap_or_default();
        let culprit = library.line(&[block.freed_at.or(block.made_at)]);
        if culprit.is_some() {
            finding.summary += &match (block.freed_at, self.place(library, block.made_at)) {
                (None, _) => " One was allocated here:".into(),
                (_, Some(made)) => format!(" It was allocated at {made} and freed here:"),
                (_, None) => " It was freed here:".into(),
            };
        }
        if let Some(last) = scenario.calls.last().filter(|_| {
            scenario.builds_itself()
                && matches!(
                    wrong,
                    Some(Check::Returns(..) | Check::Leaves(..) | Check::Shaped(_) | Check::Prints(_))
                )
        }) {
            finding.summary += &if last.function == target.function {
                " If this function looks right, check what the earlier calls leave.".into()
            } else {
                format!(
                    " That is the last call, to {}, which shows what {name} has done.",
                    interface.functions[last.function].name
                )
            };
        }
        let faulty = self.judgement.faulty_functions(self.suite);
        if let Some(last) = scenario.observed_function().filter(|last| {
            scenario.builds_itself()
                && *last != target.function
                && faulty.contains(last)
                && library.unavailable[*last].is_none()
        }) {
            let last = &interface.functions[last].name;
            finding.summary += &format!(" {last} fails in its own task too, so fix that first.");
            self.review.push(format!("{name} fails where {last} shows its work, and {last} fails too"));
        }
        let functions = &interface.functions;
        let mut needed = scenario.calls.iter().filter(|_| scenario.builds_itself());
        let absent = needed
            .find(|call| library.unavailable[call.function].is_some())
            .map(|call| &functions[call.function].name);
        if let Some(absent) = absent {
            finding = Finding {
                summary: format!(
                    "{name} cannot be tried without {absent}, which is missing or does not compile."
                ),
                evidence: Vec::new(),
            };
        }
        let is_unwritten = self.is_stub(task_rule.target.function);
        if is_unwritten {
            finding.summary = format!("{name} is not written yet.");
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
        let is_shown = is_shown && !is_unwritten && absent.is_none();
        let clues = if is_shown { clues::of(&mut self.shrinker, example)? } else { Default::default() };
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
        let line = stop
            .and_then(|(_, line)| line)
            .or(culprit)
            .or(stray_line.filter(|_| clues.depends_on_padding))
            .filter(|_| absent.is_none());
        let found = if is_shown {
            self.clues_to(task_rule.target.function, example, stop, &clues, line)
        } else {
            Default::default()
        };
        let is_luck = clues.depends_on_junk || clues.depends_on_padding;
        let read = found.clues.first().filter(|_| is_luck).and_then(|clue| clue.line);
        let cause = line.or(read).filter(|_| stop.is_none());
        let remark = |Clue { line, words }| Remark {
            at: Place::of(self.project, line),
            code: line.and_then(|line| self.source.excerpt(line)),
            ..Remark::general(words)
        };
        let definition =
            Place::of(self.project, self.source.function(name).map(|function| self.source.line(function)));
        let failure = Failure {
            size: scenario.size.to_string(),
            calls: reading.calls(target, scenario)?,
            stop: stop.map(|(cause, _)| cause.into()),
            summary: finding.summary,
            defined_at: definition.line,
            defined_in: definition.file,
            at: Place::of(self.project, line),
            code: line.and_then(|line| self.source.excerpt(line)),
            evidence: finding.evidence.into_iter().map(Into::into).collect(),
            // A hint is about the rule, which these stops have nothing to do with.
            hint: match stop {
                Some((
                    Cause::MissingFunction(_) | Cause::NoReturn | Cause::WroteConstant | Cause::Overlapped,
                    _,
                )) => String::new(),
                _ if clues.depends_on_padding || absent.is_some() || found.has_cause || blames_a_file => {
                    String::new()
                }
                _ => task_rule.rule.hint.clone(),
            },
            clues: found.clues.into_iter().map(remark).collect(),
            is_unwritten,
            faulty_callees,
            same_as: None,
            hidden: false,
        };
        Ok(Described { failure, cause })
    }

    /// Such as `line 7`, or `list.c line 7` in a project.
    fn place(&self, library: &Library, address: Option<Address>) -> Option<String> {
        let location = self.project.location(library.line(&[address])?);
        let file = if self.project.listing.included.is_empty() {
            String::new()
        } else {
            format!("{} ", location.file)
        };
        Some(format!("{file}line {}", location.line))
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
