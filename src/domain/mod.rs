//! The words every other stage shares. Imports nothing from them and names no assignment.

mod check;
mod driver;
mod evidence;
mod functions;
mod interface;
mod marks;
mod observation;
mod plan;
mod scenario;
mod text;
mod types;
mod value;
mod world;

pub use check::{Check, Closeness, CompareAs, Comparison, Trial};
pub use driver::{Driver, Statement};
pub use evidence::{
    Evidence, Finding, Shown, lines, printable, printable_bytes, printable_code, shown_lines,
};
pub use functions::FunctionSet;
pub use interface::{Interface, MAIN, Parameter, Signature};
pub use marks::Marks;
pub use observation::{Address, Cause, Change, Effects, FileUse, Observation, Output, Stop};
pub use plan::{Action, ArchivedAction, ArchivedArgument, ArchivedPlan, Argument, Plan, Room, Unset};
pub use scenario::{Call, Drawn, Scenario, Size};
pub use text::{AnswerStyle, Care, Channel, Leniency, Text, is_binary};
pub use types::{Layout, Length, Type, UNNAMED};
pub use value::{JUNK, Value, Variable, VariableId, is_junk};
pub use world::{ArchivedStartingFile, ArchivedStdin, Bytes, StartingFile, Stdin, World};
