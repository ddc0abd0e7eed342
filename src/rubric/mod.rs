//! The instructor's YAML: tasks, rules, marks and written cases.

mod calls;
mod conduct;
mod course;
mod edit;
mod folder;
mod format;
mod handout;
mod load;
mod load_rule;
mod recipe;
mod source_rule;
mod test_names;
mod tests_folder;
mod visible;
mod world;

use std::{collections::BTreeMap, fmt, sync::Arc};

pub use calls::Written;
pub use conduct::{Conduct, Habit};
pub use edit::with_cases;
pub use folder::{Folder, MAIN_FILE};
pub use format::{Inspection, Ruling, schema};
pub use handout::FROZEN_FILE;
pub use recipe::{Form, Input, Links, Recipe, Scalar, SetUp, Shape};
pub use test_names::Part;
pub use tests_folder::{MAX_STARTING_FILES, Test, Tests, words};
pub use world::{Patterns, Words, WorldText};

use crate::{
    domain::{Marks, Value},
    intake::Candidate,
    project::Course,
};

/// What a rule compares by default, if there is a model.
pub const EVERYTHING: &str = "everything";
/// What it compares by default if it has `matches`.
pub const MATCHES: &str = "matches";
/// The same if it has a `checker`.
pub const CHECKER: &str = "checker";

/// A rubric whose structure and arithmetic are sound. Only the engine can judge its scenarios.
pub struct Rubric {
    pub answers: Located<Answers>,
    /// Other correct solutions.
    pub also: Vec<Version>,
    /// The instructor's builders and checkers, with the path of their file.
    pub helpers: Option<(String, Candidate)>,
    pub drops_undefined: bool,
    /// The starter of each file that is handed in, if the rubric has its own.
    pub template: Vec<Candidate>,
    pub constants: Vec<Located<String>>,
    pub globals: Vec<Located<String>>,
    /// Each with its C expression.
    pub callbacks: Vec<(String, String)>,
    pub forgives_stray_reads: bool,
    pub title: String,
    pub course: Course,
    /// The path of each file that the course provides.
    pub provided: Vec<String>,
    pub marks: Marks,
    pub partial_credit: bool,
    pub private_seed: u64,
    pub size: Located<Vec<i32>>,
    pub tasks: Vec<Task>,
    /// Their marks are not among `marks`.
    pub by_hand: Vec<HandTask>,
    /// Rules about the source whose findings are shown and cost nothing.
    pub notes: Vec<SourceRule>,
    pub rulings: Vec<Ruling>,
    /// With the name of their folder.
    pub tests: Option<(String, Tests)>,
    /// The text of each file that it was read from, by name.
    pub files: BTreeMap<String, String>,
    /// Of those texts, and of the provided files and the tests.
    pub hash: String,
}

/// Where the expected results come from.
pub enum Answers {
    Engine(String),
    /// Each file has the name that students give theirs, and a path for messages.
    Model {
        paths: Vec<String>,
        files: Vec<Candidate>,
    },
    Frozen(String),
}

/// One solution's version of each file that is handed in.
#[derive(Clone)]
pub struct Version {
    /// What messages call it.
    pub name: String,
    pub paths: Vec<String>,
    pub files: Vec<Candidate>,
}

pub struct Task {
    pub id: String,
    pub title: String,
    pub marks: Marks,
    /// Its own, or those of the tasks that it repeats.
    pub rules: Vec<Arc<Rule>>,
    /// Empty unless it repeats other tasks at these sizes.
    pub sizes: Vec<OtherSize>,
    /// A task that has these has no other rules.
    pub source_rules: Vec<SourceRule>,
}

/// A task that a person marks. Only `grade` has a column for it.
pub struct HandTask {
    pub id: String,
    pub title: String,
    pub marks: Marks,
    pub criteria: Vec<Criterion>,
}

pub struct Criterion {
    pub id: String,
    pub title: String,
    pub marks: Marks,
}

pub struct SourceRule {
    pub id: String,
    pub title: String,
    pub marks: Marks,
    pub hint: String,
    pub check: Inspection,
    /// What `functions` must not do, themselves or through a helper.
    pub forbid: Vec<Located<Conduct>>,
    /// What they must do.
    pub require: Vec<Located<Conduct>>,
    /// How often they may do what is forbidden.
    pub at_most: usize,
    /// The library's functions that they may call, if not all.
    pub only_calls: Option<Vec<Located<Conduct>>>,
    pub only_operators: Option<Vec<Located<Conduct>>>,
    pub only_headers: Vec<String>,
    /// With none, the rule is about every required function.
    pub functions: Vec<Located<String>>,
    /// How many comments are enough.
    pub at_least: usize,
}

pub struct OtherSize {
    pub size: Located<Vec<i32>>,
    /// How many scenarios are generated here, for each hundred at the main size.
    pub percent: usize,
}

#[derive(Clone)]
pub struct Rule {
    pub id: Located<String>,
    pub title: String,
    pub marks: Marks,
    pub hint: String,
    pub function: Located<String>,
    /// A kind of scenario that the engine knows, or else this rule's id, which stands for its recipe.
    pub inputs: Located<String>,
    pub recipe: Recipe,
    pub compare: Located<Vec<String>>,
    pub wording: Option<Located<String>>,
    pub patterns: Patterns,
    pub generate: usize,
    /// It earns nothing unless one of these rules holds.
    pub requires: Vec<String>,
    /// Whether its calls come after an earlier one, if it says.
    pub again: Option<bool>,
    pub hidden: bool,
    pub cases: Vec<Case>,
}

#[derive(Clone)]
pub struct Case {
    pub world: WorldText,
    /// In place of that, if it is one of the course's tests.
    pub test: Option<Arc<Test>>,
    pub calls: Located<Vec<Written>>,
    /// For a built-in engine: the text of each file that an argument names.
    pub files: BTreeMap<String, String>,
    pub size: Option<Located<Vec<i32>>>,
    pub hidden: bool,
    pub expect: Vec<(String, Located<String>)>,
}

impl Case {
    /// A built-in engine's arguments are numbers, words and the names of files.
    pub fn plain_call<'a>(&self, written: &'a Written) -> Result<(&'a str, Vec<Value>), String> {
        let (None, Some((name, arguments))) = (&written.target, &written.call) else {
            return Err("a case of this engine has only calls, and no `=`".into());
        };
        let value =
            |argument: &Written| match (argument.text.parse(), argument.text.parse::<f64>(), argument.word())
            {
                (Ok(whole), ..) => Value::Int(whole),
                (_, Ok(number), _) if number.is_finite() => Value::Float(number),
                (.., "NULL") => Value::Null,
                (.., name) if let Some(text) = self.files.get(name) => {
                    Value::File { name: name.into(), text: text.clone() }
                }
                (.., word) => Value::Text(word.into()),
            };
        Ok((name, arguments.iter().map(value).collect()))
    }
}

/// A value with the place where the instructor wrote it.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    file: Arc<str>,
    line: u64,
}

impl<T> Located<T> {
    pub fn error(&self, message: impl fmt::Display) -> anyhow::Error {
        anyhow::anyhow!("{}:{}: {message}", self.file, self.line)
    }

    fn map<U>(self, change: impl FnOnce(T) -> U) -> Located<U> {
        Located { value: change(self.value), file: self.file, line: self.line }
    }

    fn with<U>(&self, value: U) -> Located<U> {
        Located { value, file: self.file.clone(), line: self.line }
    }
}

impl Rubric {
    /// Or the stored answers of one.
    pub fn has_model(&self) -> bool {
        !matches!(self.answers.value, Answers::Engine(_))
    }

    /// What results.json calls the assignment.
    pub fn name(&self) -> &str {
        if let Answers::Engine(name) = &self.answers.value { name } else { &self.title }
    }

    /// Whether a file is named as the handout asks, whatever a student or an LMS has put in front.
    pub fn names(&self, file: &str) -> bool {
        self.course.handed_in.iter().any(|name| file.to_lowercase().ends_with(&name.to_lowercase()))
    }

    /// Scored or not.
    /// With those that are given by hand.
    pub fn marks_in_all(&self) -> Marks {
        self.by_hand.iter().map(|task| task.marks).chain([self.marks]).sum()
    }

    /// For a command that leaves them out.
    pub fn remark_on_hand_marks(&self) -> Option<String> {
        let titles: Vec<_> =
            self.by_hand.iter().map(|task| format!("{} (out of {})", task.title, task.marks)).collect();
        (!titles.is_empty())
            .then(|| format!("a person marks {}, which is not counted here", titles.join(" and ")))
    }

    pub fn source_rules(&self) -> impl Iterator<Item = &SourceRule> {
        self.tasks.iter().flat_map(|task| &task.source_rules).chain(&self.notes)
    }

    pub fn has_hidden_parts(&self) -> bool {
        let mut rules = self.tasks.iter().flat_map(|task| &task.rules);
        rules.any(|rule| rule.hidden || rule.cases.iter().any(|case| case.hidden))
    }
}
