//! Drafts a task for each function: guesses its inputs, tries them on the model, and searches for what they miss.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Drafter, Files};
use crate::{
    assignments::custom::{
        self, Custom, Sketch, Unsound,
        draft::{self, Draft, Example, Model},
    },
    cli::{progress, setup::verdicts, tell},
    compile::{BuildRequest, Declared, Tells},
    domain::{MAIN, Size},
    marking::Suite,
    report::plural,
    rubric::{MAIN_FILE, Rubric, with_cases},
    search::{self, Exploration, Explorer, Find, Gaps, Mutants, Standing},
};

const TRIAL_DRAWS: u64 = 150;
/// With fewer sound answers than one in so many, the guess has missed what the function takes.
const SOUND_ONE_IN: usize = 8;
const NARROWINGS: usize = 2;
const MAX_REMARKS: usize = 3;
const MAX_REMARK_CHARS: usize = 260;

/// The tasks that have come through a stage. The others are told of.
fn kept<'a>(outcomes: Vec<(&str, Result<Draft<'a>>)>) -> Vec<Draft<'a>> {
    let explain = |name, why| {
        tell("note", &format!("no inputs could be guessed for {name}, so add its task yourself: {why}"))
    };
    outcomes
        .into_iter()
        .filter_map(|(name, outcome)| outcome.map_err(|why| explain(name, why)).ok())
        .collect()
}

/// The first of these forms of a task that `works`.
fn first_that<'a>(
    forms: impl IntoIterator<Item = Draft<'a>>,
    works: impl Fn(&mut Draft<'a>) -> Result<()>,
) -> Result<Draft<'a>> {
    let mut outcome = Err(anyhow!("it has no form"));
    for mut form in forms {
        outcome = works(&mut form).map(|()| form);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn each<'a>(tasks: Vec<Draft<'a>>, stage: impl Fn(Draft<'a>) -> Result<Draft<'a>> + Sync) -> Vec<Draft<'a>> {
    kept(tasks.into_par_iter().with_max_len(1).map(|task| (&*task.signature.name, stage(task))).collect())
}

fn in_each_range<'a>(task: &Draft<'a>) -> impl Iterator<Item = Draft<'a>> {
    draft::RANGES.into_iter().skip_while(|range| *range != task.range).map(|range| task.with_range(range))
}

impl Drafter<'_> {
    pub(super) fn functions(&self, declared: Declared) -> Result<(Files, String)> {
        let found = draft::functions(&self.solution.project, &declared);
        found.iter().filter_map(|each| each.as_ref().err()).for_each(|why| tell("note", why));
        let signatures = found.into_iter().flatten().collect_vec();
        let model = Model::new(self.solution.project.whole(), &signatures, declared.constants);
        let mut tasks = signatures.iter().map(|signature| Draft::new(signature, &model)).collect_vec();
        // Each round that gives nothing has dropped a task or made one more cautious.
        loop {
            let advice = if self.solution.project.has_own(MAIN) {
                ". To mark it as a whole program, add --tests FOLDER, with at least one NAME.in there"
            } else {
                ""
            };
            ensure!(!tasks.is_empty(), "{} has no function that can be marked{advice}", self.solution.name());
            if let Some(files) = self.finish(&mut tasks)? {
                return Ok((files, plural(tasks.len(), "task")));
            }
        }
    }

    fn files_of(&self, tasks: &[Draft]) -> Files {
        self.files(
            draft::rubric(self.title, &self.given.keys(), tasks),
            &tasks.iter().take(1).flat_map(Draft::all_functions).collect_vec(),
        )
    }

    /// Builds the model, and draws nothing.
    fn asked(&self, tasks: &[Draft]) -> Result<Arc<Custom>> {
        let load = |rubric: Rubric| {
            custom::load(&rubric, &|| Ok(self.tools.clone()), None)?.custom.context("there is no model")
        };
        self.load(self.files_of(tasks), load)
    }

    /// `None` if it has had to change which tasks there are.
    fn finish<'a>(&self, tasks: &mut Vec<Draft<'a>>) -> Result<Option<Files>> {
        let (bar, count) = (progress("Trying the model"), tasks.len());
        let asked = match self.asked(tasks) {
            Ok(asked) => asked,
            Err(error) => {
                let before = tasks.iter().map(|task| task.range).collect_vec();
                let alone = |form: &mut Draft| self.asked(std::slice::from_ref(form)).map(drop);
                let outcomes = tasks
                    .par_iter()
                    .map(|task| (&*task.signature.name, first_that(in_each_range(task), alone)));
                let outcomes: Vec<_> = outcomes.collect();
                // What no task gets past, such as another solution that does not compile, is no task's fault.
                let is_shared = count > 1 && outcomes.iter().all(|(_, outcome)| outcome.is_err())
                    || !self.given.also.is_empty() && count == 1;
                *tasks = if is_shared { return Err(error) } else { kept(outcomes) };
                return if tasks.iter().map(|task| task.range).eq(before) { Err(error) } else { Ok(None) };
            }
        };
        let request = BuildRequest {
            project: &self.solution.project,
            course: &self.solution.course,
            interface: asked.interface(),
            sizes: &[Size::default()],
            salvage: false,
            tells: Tells::Nothing,
        };
        let settle = |task| first_that(in_each_range(&task), |form| settle(&asked, form, NARROWINGS));
        let (mutants, settled) =
            rayon::join(|| Mutants::new(&request, self.tools), || each(std::mem::take(tasks), settle));
        *tasks = settled;
        drop(bar);
        if tasks.len() < count {
            return Ok(None);
        }
        let explorer_of = |rubric: Rubric| {
            let rules =
                rubric.tasks.iter().flat_map(|task| &task.rules).map(|rule| (**rule).clone()).collect_vec();
            let custom = asked.for_search(&rules)?;
            Ok((custom.families(rules.iter())?, custom))
        };
        let (families, custom) = self.load(self.files_of(tasks), explorer_of)?;
        let (explorer, bar) =
            (Explorer { custom: &custom, mutants: &mutants? }, progress("Searching for inputs"));
        bar.set_length(families.len() as u64);
        let explorations = explorer.explore_all(&families, || bar.inc(1))?;
        tasks.par_iter_mut().for_each(|task| {
            let mut own = explorations
                .iter()
                .filter(|each| custom.signature(each.family.target.function).name == task.signature.name);
            own.next().into_iter().for_each(|exploration| learn(&custom, task, exploration));
        });
        drop(bar);

        let bar = progress("Marking the mutants");
        let suite = match self.try_out(self.files_of(tasks)) {
            Ok(suite) => suite,
            Err(_) => {
                *tasks = each(std::mem::take(tasks), |task| {
                    first_that(task.plainer(), |form| {
                        self.try_out(self.files_of(std::slice::from_ref(form))).map(drop)
                    })
                });
                if tasks.len() < count {
                    return Ok(None);
                }
                self.try_out(self.files_of(tasks))?
            }
        };
        let earned = verdicts(&suite, self.tools, &suite.template())?
            .into_iter()
            .filter(|(.., holds)| *holds)
            .map(|(_, task, _)| task)
            .collect_vec();
        if !earned.is_empty() {
            let outcome = |(nth, task): (usize, Draft<'a>)| {
                let name = &*task.signature.name;
                (
                    name,
                    if earned.contains(&nth) {
                        Err(anyhow!("an empty function would pass on the ones that were tried"))
                    } else {
                        Ok(task)
                    },
                )
            };
            *tasks = kept(std::mem::take(tasks).into_iter().enumerate().map(outcome).collect());
            return Ok(None);
        }
        let mut files = self.files_of(tasks);
        let edited = with_found_cases(&suite, &explorer, &explorations)?;
        files
            .iter_mut()
            .filter(|(name, _)| name == MAIN_FILE)
            .zip(edited)
            .for_each(|((_, bytes), text)| *bytes = text.into());
        drop(bar);
        explorations
            .iter()
            .flat_map(Exploration::questions)
            .unique()
            .for_each(|question| tell("question", &question));
        Ok(Some(files))
    }
}

/// Tries a task's inputs on the model, and narrows them to what it answers.
fn settle(asked: &Custom, task: &mut Draft, narrowings: usize) -> Result<()> {
    let rule = task.rule("trial")?;
    let custom = asked.for_search(std::slice::from_ref(&rule))?;
    let family = custom.families([&rule].into_iter())?.pop().context("it draws nothing")?;
    let mut candidates = custom.candidates(&family, &Vec::from_iter((0..TRIAL_DRAWS).map(Sketch::random)))?;
    // The model gives up on a batch after a few that are too slow.
    candidates.sort_by_cached_key(|each| each.scenario.magnitude());
    let examined =
        custom.examine(&family.target, &candidates.iter().map(|each| &each.scenario).collect_vec())?;
    let flaws = examined
        .iter()
        .map(|each| if let Err(Unsound::Undefined(flaw)) = each { Some(flaw) } else { None })
        .collect_vec();
    if flaws.iter().filter(|flaw| flaw.is_none()).count() * SOUND_ONE_IN < flaws.len().max(1) {
        let example =
            candidates.iter().zip(&flaws).find_map(|(candidate, flaw)| Some((candidate.shown(), (*flaw)?)));
        let (calls, flaw) = example.context("no inputs go together")?;
        bail!("the model solution {flaw} on {calls}");
    }
    let tried =
        candidates.iter().zip(flaws).map(|(candidate, flaw)| (candidate, flaw.is_none())).collect_vec();
    if narrowings > 0 && task.narrow(&tried) { settle(asked, task, narrowings - 1) } else { Ok(()) }
}

/// Gives a task its rules and its remarks.
fn learn(custom: &Custom, task: &mut Draft, exploration: &Exploration) {
    let allowed = exploration.finds.iter().map(|find| (exploration.standing(find), find));
    let allowed = allowed
        .filter(|(standing, _)| *standing != Standing::Outside)
        .sorted_by_key(|(standing, _)| *standing);
    let examples = allowed.map(|(_, find)| Example {
        candidate: &find.candidate,
        sound: &find.sound,
        is_random: find.is_random,
        is_new: find.is_new,
    });
    let written = |Example { candidate, sound, .. }: &Example| {
        let case = search::written(custom, candidate, sound);
        let read_back = custom.as_written(&exploration.family.target.inputs, &case).ok()??;
        (read_back.is_like(sound)).then_some(case)
    };
    task.split(&examples.collect_vec(), &written);
    let undefined = exploration
        .undefined()
        .into_iter()
        .filter(|remark| remark.len() <= MAX_REMARK_CHARS)
        .take(MAX_REMARKS);
    task.remarks = undefined.chain(exploration.questions()).collect();
}

/// The draft's text with a case for each survivor and each boundary that the search has an input for. `None` if there are none.
fn with_found_cases(
    suite: &Suite,
    explorer: &Explorer,
    explorations: &[Exploration],
) -> Result<Option<String>> {
    let marked = suite.assignment.custom.as_ref().context("there is no model")?;
    let families =
        marked.families(suite.rubric.tasks.iter().flat_map(|task| &task.rules).map(|rule| &**rule))?;
    let mut gaps = Gaps::new(explorer, marked, explorer.mutants.measure(suite, false)?);
    for (exploration, family) in explorations.iter().zip(&families) {
        let home = |find: &Find| marked.home(family, &find.candidate, &find.sound).cloned();
        gaps.close(exploration, &home)?;
        gaps.mark_out(exploration, &home)?;
    }
    Ok(with_cases(&suite.rubric, gaps.cases.iter().map(|case| (&*case.rule, &*case.text)))?.remove(MAIN_FILE))
}
