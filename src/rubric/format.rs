//! The files exactly as they are written. The comments here are what an editor shows, through the
//! JSON Schema. docs/cases.md and docs/assignments.md describe each key.

use std::{borrow::Cow, collections::BTreeMap};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_saphyr::Spanned;

use super::Words;
use super::recipe::{Form, Input, Never, Scalar, SetUp};
use crate::{domain::Marks, project::Standard};

/// One file's name, or a list of them.
pub type Names = At<Form<Vec<Scalar>, Never>>;

pub const VERSION: u32 = 1;

/// A value that knows its line.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct At<T>(pub Spanned<T>);

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Assignment).as_value())
}

/// Read first and alone, since a later format may have keys that this one does not know.
#[derive(Deserialize)]
pub struct Versioned {
    pub format: At<u32>,
}

/// A roadtest assignment.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    /// The version of this format, which is 1.
    pub format: At<u32>,
    /// A built-in reference engine. Give this or `model`.
    pub engine: Option<At<String>>,
    /// The model solution: its version of each `file`, in the same order.
    pub model: Option<Names>,
    /// Other correct solutions. A drawn input on which one differs from the model is left out.
    pub also: Option<Names>,
    /// A C file of builders and checkers. It is compiled after the model, and never handed out.
    pub helpers: Option<At<String>>,
    /// With true, a drawn input is left out if the model overflows, strays, aborts or varies on it.
    pub drop_undefined: Option<bool>,
    /// The stored scenarios that `roadtest export student` writes in place of a model.
    pub frozen: Option<At<String>>,
    /// What students start from, for each `file`.
    pub template: Option<Names>,
    pub title: String,
    /// The name that the handout gives a submission, or a list of the files to hand in.
    pub file: Names,
    /// The course's own headers, C files and data files. Each takes the place of a student's file of its name.
    pub provide: Option<Names>,
    /// Macros that every file is compiled with, as by -D.
    pub define: Option<At<IndexMap<String, Scalar>>>,
    /// The edition of C. The default is c17.
    pub standard: Option<Standard>,
    /// Libraries to link with. The maths library, m, always is.
    pub libraries: Option<Names>,
    /// A folder of tests for a whole program, such as NAME.in with NAME.out.
    pub tests: Option<At<String>>,
    /// The total, which the tasks must add up to.
    pub marks: At<Marks>,
    /// With false, a file that does not compile earns nothing.
    pub partial_credit: Option<bool>,
    /// Mixed into the generated scenarios of hidden rules.
    pub private_seed: Option<u64>,
    /// The model's #define constants that a size sets.
    #[serde(default)]
    pub constants: Vec<At<String>>,
    /// Global variables that the course declares. A rule sets and compares them as it does parameters.
    #[serde(default)]
    pub globals: Vec<At<String>>,
    /// The structs whose fields are each student's own. By default, those that a provided header names and the model defines.
    pub opaque: Option<Vec<String>>,
    /// Functions to pass to a function, each as a C expression of its parameters a, b and so on.
    #[serde(default)]
    pub callbacks: IndexMap<String, Scalar>,
    /// With true, a read outside an array or a block costs nothing unless it changes the answer.
    pub forgive_stray_reads: Option<bool>,
    /// The main value of each constant, such as 8x8.
    pub size: Option<At<Scalar>>,
    /// A file of rules about the source that cost nothing.
    pub notes: Option<At<String>>,
    pub tasks: Vec<Task>,
    #[serde(default)]
    pub rulings: Vec<Ruling>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// Its column in grades.csv.
    pub id: At<String>,
    pub title: String,
    pub marks: At<Marks>,
    pub function: Option<At<String>>,
    /// The rules themselves, or the name of a file of them.
    pub rules: Option<At<Form<Vec<Rule>, Never>>>,
    /// A file of rules about the source.
    pub source: Option<At<String>>,
    /// Earlier tasks whose rules are tried again, at other `sizes`.
    #[serde(default)]
    pub repeats: Vec<At<String>>,
    #[serde(default)]
    pub sizes: Vec<OtherSize>,
    /// What a person marks it against, in `roadtest review`.
    #[serde(default)]
    pub by_hand: Vec<Criterion>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: At<String>,
    /// In words that a student will read.
    pub title: String,
    pub marks: Marks,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherSize {
    pub size: At<Scalar>,
    pub generate_percent: Option<u8>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub question: String,
    pub answer: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: At<String>,
    /// What must hold, in words that a student will read.
    pub title: String,
    pub marks: Marks,
    #[serde(default)]
    pub hint: String,
    /// Each parameter's input. For a built-in engine, the name of a kind of scenario.
    pub inputs: Option<At<Form<Never, IndexMap<String, Input>>>>,
    /// The calls that set a scenario up.
    #[serde(default)]
    pub before: Vec<SetUp>,
    /// The calls that follow. The last one's result is compared, in place of the function's own.
    #[serde(default)]
    pub after: Vec<SetUp>,
    /// One input and its sizes, such as n: [100, 400, 1600]. The steps must not grow much faster than the model's.
    pub growth: Option<At<IndexMap<String, Vec<u16>>>>,
    /// Which of the call's allocations fails, such as 1 or 1..3.
    pub fail_malloc: Option<Scalar>,
    /// A condition that the inputs must meet.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// A condition that the model's answer must meet, such as result == -1.
    pub when: Option<String>,
    /// A function among the helpers, which accepts any valid answer.
    pub checker: Option<String>,
    /// Standard input. Each {name} stands for that input.
    pub stdin: Option<String>,
    /// A program's arguments: one line as a shell splits it, or a list.
    pub args: Option<Words>,
    /// The files that a scenario starts with, each with its text.
    #[serde(default)]
    pub files: IndexMap<String, String>,
    /// What rand gives first. It then goes on in a fixed way, whatever srand is given.
    pub random: Option<Words>,
    /// What time gives, in seconds since 1970.
    pub time: Option<Scalar>,
    /// Which of the assignment's tests it runs: names, patterns such as edge*, or ranges such as t1..t20.
    pub tests: Option<Names>,
    /// A regular expression. What it matches in the output or a file is not compared.
    pub ignore: Option<At<String>>,
    /// Regular expressions that must match somewhere.
    pub matches: Option<Matches>,
    /// For an array, or one in a struct such as s.items: how many elements are compared afterwards.
    #[serde(default)]
    pub up_to: IndexMap<String, Scalar>,
    /// How far off a floating-point number may be. The default is 0.0001 for a result, and 0 for a printed one.
    pub tolerance: Option<f64>,
    /// Multiplies the steps that a call may take.
    pub patience: Option<u8>,
    /// With true, each call comes after an earlier one with other inputs. With false, none does.
    pub again: Option<bool>,
    /// The aspects of the result that count. With a model, the default is everything.
    pub compare: Option<At<Vec<String>>>,
    pub wording: Option<At<String>>,
    /// How many scenarios to generate.
    pub generate: Option<At<usize>>,
    /// Earlier rules of the task. This one earns nothing unless one of them holds.
    #[serde(default)]
    pub requires: Vec<At<String>>,
    /// It counts, and students see only its name and mark.
    pub hidden: Option<bool>,
    #[serde(default)]
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The last is judged, and the others set it up. A run of a whole program needs none.
    pub calls: Option<At<String>>,
    pub args: Option<Words>,
    pub stdin: Option<String>,
    #[serde(default)]
    pub files: IndexMap<String, String>,
    pub random: Option<Words>,
    pub time: Option<Scalar>,
    pub fail_malloc: Option<Scalar>,
    pub size: Option<At<Scalar>>,
    pub hidden: Option<bool>,
    /// Results written out. A disagreement with the reference stops the run.
    #[serde(default)]
    pub expect: BTreeMap<String, At<Scalar>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Matches {
    /// In standard output.
    pub output: Option<At<String>>,
    /// In standard error.
    pub errors: Option<At<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceRule {
    pub id: At<String>,
    pub title: String,
    #[serde(default)]
    pub marks: Marks,
    #[serde(default)]
    pub hint: String,
    pub check: Inspection,
    #[serde(default)]
    pub forbid: Vec<At<String>>,
    #[serde(default)]
    pub require: Vec<At<String>>,
    /// So many of the things that `forbid` lists are let through.
    pub at_most: Option<usize>,
    pub only_calls: Option<Vec<At<String>>>,
    pub only_operators: Option<Vec<At<String>>>,
    pub only_headers: Option<Vec<String>>,
    #[serde(default, rename = "in")]
    pub functions: Vec<At<String>>,
    pub at_least: Option<usize>,
}

/// What a rule about the source looks at.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Inspection {
    Errors,
    Warnings,
    Prototypes,
    Globals,
    Calls,
    Headers,
    Details,
    Comments,
}
