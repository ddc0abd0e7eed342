//! Any assignment that an instructor describes in YAML. Its answers come from a model solution in
//! C, or from a file into which they were frozen.

mod again;
mod answer;
mod answers;
mod aspects;
mod builder;
mod callbacks;
mod choices;
mod compare_as;
pub mod draft;
mod driver;
mod expression;
mod first_format;
mod frozen;
mod generate;
mod idle;
mod interface;
mod manner;
mod memory;
mod names;
mod oracle;
mod pointers;
mod reading;
mod scenarios;
mod scope;
mod solution;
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

use anyhow::Result;
use parking_lot::{Mutex, RwLock};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::{
    again::Pool,
    answer::Answer,
    choices::{Choices, Chooser},
    compare_as::StringRows,
    expression::DrawError,
    manner::Manner,
    names::{Names, Vocabulary},
    oracle::Oracle,
    reading::ModelReading,
};
pub use self::{frozen::ExportedSet, solution::Solution};
use super::{Assignment, Calibrate, Challenger, RuleTarget, Score, Spec, Subject};
use crate::{
    domain::{AnswerStyle, Interface, MAIN, Scenario, Size},
    rubric::{Answers, Case, Patterns, Recipe, Rubric, Test},
    tools::{LazyTools, Tools},
};

pub struct Custom {
    interface: Arc<Interface>,
    forgives_stray_reads: bool,
    vocabulary: Vocabulary,
    /// By id, which is also the name of a rule's inputs.
    rules: HashMap<String, OwnRule>,
    /// `argv[0]`.
    program: String,
    /// The course's, by name. Each gets the model's answer once that is known.
    tests: HashMap<String, (Arc<Test>, OnceLock<Arc<Answer>>)>,
    style: OnceLock<Arc<AnswerStyle>>,
    shared_runs: Mutex<answers::SharedRuns>,
    /// `None` if the answers are frozen.
    oracle: Option<Oracle>,
    main_size: Size,
    stored: Vec<ExportedSet>,
    known: RwLock<HashMap<blake3::Hash, Arc<Answer>>>,
    /// By rule.
    string_rows: RwLock<HashMap<String, StringRows>>,
    /// For each function, as the pools are.
    manners: Vec<Manner>,
    pools: OnceLock<Vec<Pool>>,
}

/// What a rule says that only an assignment with a model has.
struct OwnRule {
    function: usize,
    recipe: Recipe,
    aspects: Vec<String>,
    patterns: Patterns,
    asks_again: bool,
}

pub fn load(rubric: &Rubric, tools: &LazyTools) -> Result<Assignment> {
    let mut custom = match &rubric.answers.value {
        Answers::Model { paths, files } => {
            let tools = tools()?;
            Custom::with_model(rubric, Solution::new(paths, files, &rubric.course, &tools)?, tools)?
        }
        Answers::Frozen(text) => {
            Custom::load_export(text).map_err(|error| rubric.answers.error(format!("{error:#}")))?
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
    custom.forgives_stray_reads = rubric.forgives_stray_reads;
    custom.main_size = custom.size(&rubric.size.value);
    for rule in rubric.tasks.iter().flat_map(|task| &task.rules) {
        let function = custom
            .interface
            .position(&rule.function.value)
            .ok_or_else(|| rule.function.error("this function has no stored scenarios"))?;
        let (recipe, patterns, aspects) =
            (rule.recipe.clone(), rule.patterns.clone(), rule.compare.value.clone());
        custom.rules.insert(
            rule.id.value.clone(),
            OwnRule { function, recipe, aspects, patterns, asks_again: rule.again == Some(true) },
        );
        // A mistake in a recipe would otherwise only show as a lack of scenarios.
        let (size, mut random) = (custom.size(&rubric.size.value), ChaCha8Rng::seed_from_u64(0));
        for _try in 0..rule.generate.min(if rule.recipe.growth.is_some() { 1 } else { 20 }) {
            if let Err(error @ (DrawError::Unknown(_) | DrawError::Invalid(_))) =
                custom.draw((&rule.id.value, 0), &size, Chooser::Random(&mut random))
            {
                return Err(rule.inputs.error(String::from(error)));
            }
        }
        let idle = idle::in_rule(rule, &custom.interface.functions[function], &custom.interface);
        if let Some(why) = idle.filter(|_| custom.oracle.is_some()) {
            return Err(rule.inputs.error(why));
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
            vocabulary: Vocabulary::default(),
            rules: HashMap::new(),
            program: String::new(),
            tests: HashMap::new(),
            style: OnceLock::new(),
            shared_runs: Mutex::default(),
            oracle: None,
            main_size: Size::default(),
            string_rows: RwLock::default(),
            pools: OnceLock::new(),
            stored: Vec::new(),
            known: RwLock::default(),
        }
    }

    fn with_model(rubric: &Rubric, solution: Solution, tools: Arc<Tools>) -> Result<Self> {
        let (interface, sizes, vocabulary) = interface::read(rubric, &solution, &tools)?;
        let oracle = Some(Oracle::new(solution, &interface, &sizes, tools)?);
        Ok(Self { vocabulary, oracle, ..Self::new(interface) })
    }

    fn size(&self, values: &[i32]) -> Size {
        Size::new(self.interface.constants.iter().cloned().zip(values.iter().copied()))
    }

    fn names<'a>(&'a self, size: &'a Size) -> Names<'a> {
        Names::new(size, &self.interface, &self.vocabulary)
    }

    fn draw<'a>(
        &'a self,
        (rule, nth): (&str, usize),
        size: &'a Size,
        chooser: Chooser<'a>,
    ) -> Result<(Scenario, Choices<'a>), DrawError> {
        let OwnRule { function, recipe, .. } = self.rules.get(rule).ok_or(DrawError::Rejected)?;
        generate::draw(
            &self.interface,
            (rule, *function, recipe, nth),
            self.program_of(*function),
            self.names(size),
            chooser,
        )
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
            .filter(|_| is_all_written)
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
