//! Any assignment that an instructor describes in YAML. Its answers come from a model solution in
//! C, or from a file into which they were frozen.

mod again;
mod answer;
mod answers;
mod aspects;
mod builder;
mod callbacks;
mod candidates;
mod checker;
mod choices;
mod compare_as;
mod copier;
mod dictionary;
pub mod draft;
mod drawing;
mod driver;
mod edits;
mod errands;
mod expression;
mod first_format;
mod frozen;
mod generate;
mod helpers;
mod idle;
mod interface;
mod learnt;
mod manner;
mod memory;
mod names;
mod notes;
mod oracle;
mod parts;
mod pointers;
mod reading;
mod recent;
mod scenarios;
mod scope;
mod sieve;
mod smaller;
mod solution;
mod spelling;
mod stand_ins;
mod survey;
mod template;
mod tests_agree;
mod trial;
mod values;
mod world;
mod written;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result};
use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;

use self::{
    again::Pool,
    answer::Answer,
    answers::Answered,
    compare_as::StringRows,
    expression::DrawError,
    helpers::Helpers,
    manner::Manner,
    names::{Names, Vocabulary},
    oracle::Oracle,
    reading::ModelReading,
    recent::Recent,
};
pub use self::{
    candidates::{Candidate, Family},
    choices::{FIRST, LENGTH, Made, Record, bulk},
    dictionary::Dictionary,
    drawing::Sketch,
    frozen::ExportedSet,
    learnt::{Learnt, PackedSet},
    notes::{Leaf, LeafKind, Notes, SET, TICKS},
    sieve::{Sound, Unsound},
    solution::Solution,
};
use super::{Assignment, Calibrate, Challenger, Reading, RuleTarget, Score, Spec, Subject};
use crate::{
    compile::Tells,
    domain::{AnswerStyle, Interface, MAIN, Scenario, Size},
    rubric::{Answers, Case, Patterns, Recipe, Rubric, Rule, Test, Version},
    tools::{LazyTools, Tools},
};

pub struct Custom {
    interface: Arc<Interface>,
    forgives_stray_reads: bool,
    drops_undefined: bool,
    vocabulary: Arc<Vocabulary>,
    /// By id, which is also the name of a rule's inputs.
    rules: HashMap<String, OwnRule>,
    /// `argv[0]`.
    program: String,
    /// The course's, by name. Each gets the model's answer once that is known.
    tests: HashMap<String, (Arc<Test>, OnceLock<Arc<Answer>>)>,
    style: OnceLock<Arc<AnswerStyle>>,
    shared_runs: Mutex<answers::SharedRuns>,
    /// To scenarios that shrinking has made.
    recent_answers: Recent<Arc<[Answered]>>,
    recent_batches: Recent<Arc<Option<Vec<Scenario>>>>,
    /// The answers to the scenarios that have been sifted and are not yet `known`.
    sifted: Mutex<HashMap<blake3::Hash, Arc<Answer>>>,
    /// `None` if the answers are frozen.
    oracle: Option<Arc<Oracle>>,
    /// Other correct solutions, each with its name.
    others: Arc<[(String, Oracle)]>,
    helpers: Option<Arc<Helpers>>,
    main_size: Size,
    stored: Vec<ExportedSet>,
    known: RwLock<HashMap<blake3::Hash, Arc<Answer>>>,
    /// By rule.
    string_rows: RwLock<HashMap<String, StringRows>>,
    /// For each function, as the pools are.
    manners: Vec<Manner>,
    pools: OnceLock<Vec<Pool>>,
    /// Whether an earlier run has asked the model all that there is to know of its habits.
    is_recalled: bool,
}

/// What a rule says that only an assignment with a model has.
#[derive(Clone)]
struct OwnRule {
    function: usize,
    recipe: Recipe,
    aspects: Vec<String>,
    patterns: Patterns,
    asks_again: bool,
    generates: bool,
    /// See [`generate::Brief`].
    reads_state: bool,
}

impl OwnRule {
    /// Whether C must run while one of its scenarios is drawn.
    fn runs_c(&self) -> bool {
        self.reads_state || self.recipe.builders().next().is_some()
    }
}

/// With what an earlier run has `learnt` of this very rubric, nothing is tried on the model.
pub fn load(rubric: &Rubric, tools: &LazyTools, learnt: Option<Learnt>) -> Result<Assignment> {
    let mut custom = match &rubric.answers.value {
        Answers::Model { paths, files } => {
            let tools = tools()?;
            Custom::with_model(rubric, Solution::new(paths, files, &rubric.course, &tools)?, tools)?
        }
        Answers::Frozen(text) => {
            // With no compiler, a student can still read the rules.
            let tools = tools().ok();
            let cache = tools.as_ref().and_then(|tools| tools.cache_for(&[&rubric.hash]));
            Custom::load_export(text, cache).map_err(|error| rubric.answers.error(format!("{error:#}")))?
        }
        Answers::Engine(_) => anyhow::bail!("a built-in engine has no model"),
    };

    let file =
        rubric.course.handed_in.first().map_or("program", |name| name.strip_suffix(".c").unwrap_or(name));
    custom.program = format!("./{file}");
    custom.tests = rubric
        .tests
        .iter()
        .flat_map(|(_, tests)| &tests.all)
        .map(|test| (test.name.clone(), (test.clone(), OnceLock::new())))
        .collect();
    (custom.forgives_stray_reads, custom.drops_undefined) =
        (rubric.forgives_stray_reads, rubric.drops_undefined);
    custom.main_size = custom.size(&rubric.size.value);
    let mut rules = rubric.tasks.iter().flat_map(|task| &task.rules);
    match learnt {
        None => rules.try_for_each(|rule| custom.add(rule))?,
        Some(Learnt { manners, string_rows, read_state }) => {
            for rule in rules {
                let own =
                    OwnRule { reads_state: read_state.contains(&rule.id.value), ..custom.own_rule(rule)? };
                custom.rules.insert(rule.id.value.clone(), own);
            }
            (custom.manners, custom.string_rows, custom.is_recalled) = (manners, string_rows.into(), true);
        }
    }
    let choices = (0..custom.interface.functions.len()).map(|function| custom.choices(function)).collect();
    let (spec, custom) = (
        Spec { interface: Interface::clone(&custom.interface), choices, ..Spec::default() },
        Arc::new(custom),
    );
    Ok(Assignment { spec, scenarios: custom.clone(), calibration: custom.clone(), custom: Some(custom) })
}

impl Custom {
    fn new(interface: Interface) -> Self {
        Self {
            manners: interface.functions.iter().map(|_| Manner::default()).collect(),
            interface: interface.into(),
            forgives_stray_reads: false,
            drops_undefined: false,
            vocabulary: Arc::default(),
            others: Arc::new([]),
            helpers: None,
            rules: HashMap::new(),
            program: String::new(),
            tests: HashMap::new(),
            style: OnceLock::new(),
            shared_runs: Mutex::default(),
            recent_answers: Recent::default(),
            recent_batches: Recent::default(),
            sifted: Mutex::default(),
            oracle: None,
            main_size: Size::default(),
            string_rows: RwLock::default(),
            pools: OnceLock::new(),
            is_recalled: false,
            stored: Vec::new(),
            known: RwLock::default(),
        }
    }

    fn with_model(rubric: &Rubric, solution: Solution, tools: Arc<Tools>) -> Result<Self> {
        let (interface, sizes, vocabulary) = interface::read(rubric, &solution, &tools)?;
        let tells = if rubric.drops_undefined { Tells::Overflows } else { Tells::Nothing };
        let other = |Version { name, paths, files }: &Version| {
            let solution = Solution::new(paths, files, &rubric.course, &tools)?.called("this other solution");
            Ok((name.clone(), Oracle::new(solution, &interface, &sizes, Tells::Nothing, tools.clone())?))
        };
        let (oracle, (others, helpers)) = rayon::join(
            || Oracle::new(solution, &interface, &sizes, tells, tools.clone()),
            || {
                (
                    rubric.also.par_iter().map(other).collect::<Result<Vec<_>>>(),
                    Helpers::new(rubric, &interface, &sizes, &tools),
                )
            },
        );
        Ok(Self {
            vocabulary: vocabulary.into(),
            oracle: Some(oracle?.into()),
            others: others?.into(),
            helpers: helpers?.map(Arc::new),
            ..Self::new(interface)
        })
    }

    fn own_rule(&self, rule: &Rule) -> Result<OwnRule> {
        let function = self
            .interface
            .position(&rule.function.value)
            .ok_or_else(|| rule.function.error("this function has no stored scenarios"))?;
        let (patterns, aspects, asks_again) =
            (rule.patterns.clone(), rule.compare.value.clone(), rule.again == Some(true));
        Ok(OwnRule {
            function,
            recipe: rule.recipe.clone(),
            aspects,
            patterns,
            asks_again,
            generates: rule.generate > 0,
            reads_state: false,
        })
    }

    fn add(&mut self, rule: &Rule) -> Result<()> {
        let (id, own) = (&rule.id.value, self.own_rule(rule)?);
        // A mistake in a recipe would otherwise only show as a lack of scenarios.
        let tries = match (&self.oracle, &rule.recipe.growth) {
            (None, _) => 0,
            (_, Some(_)) => 1,
            _ => rule.generate.min(20),
        };
        let sketches = Vec::from_iter((0..tries as u64).map(Sketch::random));
        for reads_state in [false, true] {
            self.rules.insert(id.clone(), OwnRule { reads_state, ..own.clone() });
            let drawings = self.draw_all(id, &self.main_size, &sketches, false)?.into_iter();
            match drawings.filter_map(Result::err).find(|error| !matches!(error, DrawError::Rejected)) {
                None => break,
                // It may be what an earlier call leaves.
                Some(DrawError::Unknown(_)) if !reads_state && !rule.recipe.before.is_empty() => {}
                Some(error) => return Err(rule.inputs.error(String::from(error))),
            }
        }
        let idle = idle::in_rule(rule, &self.interface.functions[own.function], &self.interface);
        idle.filter(|_| self.oracle.is_some()).map_or(Ok(()), |why| Err(rule.inputs.error(why)))
    }

    pub fn target(&self, rule: &str) -> Result<RuleTarget> {
        let OwnRule { function, aspects, .. } = self.rules.get(rule).context("this rule has no recipe")?;
        Ok(RuleTarget {
            function: *function,
            inputs: rule.into(),
            aspects: aspects.clone(),
            wording: None,
            again: false,
        })
    }

    /// How any submission is read, unless it counts on `fflush(stdin)`.
    pub fn reading(self: Arc<Self>, keeps_state: bool) -> Arc<dyn Reading> {
        Arc::new(ModelReading { assignment: self, keeps_state, discards: false })
    }

    fn size(&self, values: &[i32]) -> Size {
        Size::new(self.interface.constants.iter().cloned().zip(values.iter().copied()))
    }

    fn names<'a>(&'a self, size: &'a Size) -> Names<'a> {
        Names::new(size, &self.interface, &self.vocabulary)
    }

    /// `argv[0]`, if the function is `main`.
    fn program_of(&self, function: usize) -> Option<&str> {
        self.interface.functions[function].is_main().then_some(&self.program)
    }

    fn choices(&self, function: usize) -> super::Choices {
        let rules =
            self.rules.iter().filter(|(_, rule)| rule.function == function).map(|(id, _)| id.as_str());
        super::Choices::new(rules, aspects::of(&self.interface.functions[function]))
    }

    pub fn read_case(&self, target: &RuleTarget, case: &Case, size: &Size) -> Result<Scenario, String> {
        let OwnRule { recipe, .. } = self.rules.get(&target.inputs).ok_or("this rule has no recipe")?;
        let scenario =
            written::read(case, &self.interface, recipe, self.program_of(target.function), self.names(size))?;
        match scenario.calls.last() {
            _ if scenario.calls.len() > 1
                && scenario.calls.iter().any(|call| Some(call.function) == self.interface.position(MAIN)) =>
            {
                Err("main is a whole run of the program, so it goes with no other call".into())
            }
            Some(last) if last.function == target.function => Ok(scenario),
            // What a function does to a structure may only show in a later call.
            _ if scenario.heap.is_some()
                && scenario.calls.iter().any(|call| call.function == target.function) =>
            {
                Ok(scenario)
            }
            _ => {
                Err(format!("the last call should be to {}", self.interface.functions[target.function].name))
            }
        }
    }

    /// Asks the model about each of a rule's scenarios, and refuses any that it has no sound answer to.
    pub fn answer_all(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<()> {
        let is_all_written = scenarios.iter().any(|each| each.size == self.main_size)
            && scenarios.iter().all(|each| each.drawn.is_none());
        if let Some(why) = self
            .rules
            .get(&target.inputs)
            // Its cases may be all that is ever found of a rare answer.
            .filter(|rule| is_all_written && !(self.sifts(&rule.recipe) && rule.generates))
            .and_then(|rule| idle::without_generating(&rule.recipe))
        {
            anyhow::bail!(why);
        }
        self.learn(target, scenarios)?;
        for scenario in scenarios {
            let Some((test, known)) = scenario
                .name
                .as_ref()
                .and_then(|name| self.tests.get(name))
                .filter(|(_, known)| known.get().is_none())
            else {
                continue;
            };
            for answer in
                self.answers_to(&target.inputs, std::slice::from_ref(scenario))?.into_iter().flatten()
            {
                tests_agree::check(test, &answer, &self.leniency(target))?;
                known.get_or_init(|| answer);
            }
        }
        Ok(())
    }

    /// The scenarios of a student's copy, which take the place of all written and generated ones.
    pub fn exported(&self) -> Option<&[ExportedSet]> {
        self.oracle.is_none().then_some(&self.stored)
    }
}

impl Calibrate for Custom {
    fn calibrate(self: Arc<Self>, subject: &mut dyn Subject) -> Result<Score> {
        let keeps_state = subject.keeps_state();
        let reading = |discards| Arc::new(ModelReading { assignment: self.clone(), keeps_state, discards });
        let readers = subject.readers();
        // Where `rewind(stdin)` starts the input again, code that means to skip a line would never end.
        let discards = !readers.is_empty() && subject.uses_any(&["rewind"])?;
        let best = subject.score(reading(discards))?;
        if !readers.iter().any(|function| best.faulty.contains(function))
            || !subject.uses_any(&["fflush", "rewind", "fseek"])?
        {
            return Ok(best);
        }
        Ok(subject
            .challenge(
                &best,
                Challenger { reading: reading(!discards), contested: &readers, wins_a_tie: false },
            )?
            .unwrap_or(best))
    }
}
