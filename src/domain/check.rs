//! What must come of a plan. `compare` holds an observation against it.

use std::{ops::Range, sync::Arc};

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{Change, Channel, Finding, Interface, Observation, Plan, Size, Snapshot, Text, Type, VariableId};

/// A scenario made concrete for one submission.
pub struct Trial {
    pub size: Size,
    pub plan: Plan,
    /// Stays in the parent: the worker is never told an answer.
    pub checks: Vec<Check>,
}

/// One thing that must be true after the observed call. What no check names is not judged.
#[derive(Clone)]
pub enum Check {
    /// It calls `exit` with this code, or with `None` it returns.
    Ends(Option<i32>),
    Returns(Vec<u8>, Arc<Comparison>),
    /// Made by [`Check::leaves`]. Only the change is held, so that a pass is quick to confirm.
    Leaves(VariableId, Option<Change>, Arc<Comparison>),
    /// A program's exit status. Unless it `is_exact`, only whether it is 0 counts.
    Status {
        code: u8,
        is_exact: bool,
    },
    Prints(Arc<Text>),
    /// Something in the channel matches.
    Matches(Channel, Regex),
    /// No file of this name is left.
    Removes(String),
    Shaped(Arc<Shapes>),
    /// Nothing is lost. See [`MemoryReport::lost`](super::MemoryReport::lost). Unless it `is_scored`, a leak gets only a note.
    Frees {
        consumed: u64,
        is_scored: bool,
    },
    /// It frees at least one block, which a stub whose set-up made nothing does not.
    FreesSome,
    /// These count only if an allocation fails exactly when the model's did, as a submission may allocate more or less often.
    IfRefused(bool, Vec<Check>),
    /// It holds alone. The judge puts a rule's together.
    Grows(Effort),
    /// For words that each student chooses, which only the assignment can judge. It says what is wrong.
    Satisfies(Arc<Judge>),
    /// Unless these hold, and the answer is thus the model's own, the instructor's checker is asked.
    Consults(Vec<Check>, Arc<Checker>),
}

pub type Checker = dyn Fn(&Observation) -> Opinion + Send + Sync;

/// What a checker makes of an answer.
#[derive(Clone)]
pub enum Opinion {
    Valid,
    /// With its message.
    Invalid(String),
    /// With the reason why it could not say. That costs no mark.
    Unknown(String),
}

/// What the model needs at one size of the input that grows.
#[derive(Clone)]
pub struct Effort {
    pub input: String,
    pub size: i64,
    pub work: u64,
}

/// What the pointers in a call's variables and result must lead to.
pub struct Shapes {
    pub interface: Arc<Interface>,
    pub size: Size,
    pub roots: Vec<Root>,
    pub expected: Arc<Snapshot>,
    /// The addresses that the model leaves unset, in order.
    pub unset: Vec<Range<u64>>,
    /// How many elements count behind a pointer, by its path, such as `v.data`.
    pub counts: Vec<(String, usize)>,
    pub tolerance: f64,
    /// Whether each node that the model keeps must be that very node.
    pub needs_same_nodes: bool,
    /// Whether a tree may have any shape.
    pub is_in_order: bool,
}

/// A variable or the result.
pub struct Root {
    pub name: String,
    pub of: Type,
    pub address: u64,
    /// One that is not judged is still followed, to tell a copy from an alias.
    pub is_judged: bool,
}

pub type Judge = dyn Fn(&Observation) -> Option<Finding> + Send + Sync;

/// How a result or a variable is held against the right one.
#[derive(Clone)]
pub struct Comparison {
    /// What a report calls it.
    pub name: String,
    pub of: Type,
    /// The bytes that are not judged.
    pub ignored: Vec<Range<usize>>,
    pub compare_as: CompareAs,
    pub closeness: Closeness,
}

#[derive(Clone)]
pub enum Closeness {
    /// Byte for byte.
    Exact,
    /// A real number may be off by this share of itself, or of 1 if it is smaller.
    Relative(f64),
    /// A real number may be off by less than this.
    Within(f64),
    /// Only whether a number is 0 counts. Anything else is compared as `Relative`.
    Truth(f64),
    /// The same for a number's sign.
    Sign(f64),
    /// Is given the expected bytes and the actual ones, which differ, and says whether they will do.
    Accepting(Arc<Acceptor>),
}

pub type Acceptor = dyn Fn(&[u8], &[u8]) -> bool + Send + Sync;

/// Which parts of a variable count, and which are strings.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CompareAs {
    /// Whether its arrays of `char` are strings. By default, those of one dimension are.
    pub is_text: Option<bool>,
    /// How many of its elements count, if not all.
    pub count: Option<usize>,
    /// The same for arrays that are its fields.
    pub fields: Vec<(String, usize)>,
    /// Overrules `is_text` for a field, such as `.team.names`, or with no path for the variable itself.
    pub texts: Vec<(String, bool)>,
}

impl Check {
    pub fn leaves(plan: &Plan, variable: VariableId, bytes: &[u8], how: Arc<Comparison>) -> Self {
        Self::Leaves(variable, Change::between(variable.0, plan.before(variable.0), bytes), how)
    }
}

impl Comparison {
    pub fn new(name: &str, of: Type, closeness: Closeness) -> Self {
        Self { name: name.into(), of, ignored: Vec::new(), compare_as: CompareAs::default(), closeness }
    }

    pub fn of_result(of: Type, closeness: Closeness) -> Self {
        Self::new("returned", of, closeness)
    }
}

impl CompareAs {
    pub fn is_text_at(&self, path: &str) -> Option<bool> {
        self.texts.iter().find(|(own, _)| own == path).map(|(_, is_text)| *is_text).or(self.is_text)
    }
}
