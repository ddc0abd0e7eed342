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
mod types;
mod value;
mod world;

pub use check::{Care, Check, Closeness, CompareAs, Comparison, Trial};
pub use driver::{Driver, Statement};
pub use evidence::{Evidence, Finding, lines, printable, printable_bytes, printable_code, shown_lines};
pub use functions::FunctionSet;
pub use interface::{Interface, MAIN, Parameter, Signature};
pub use marks::Marks;
pub use observation::{Address, Cause, Change, FileUse, Observation, Output, Stop};
pub use plan::{Action, ArchivedAction, ArchivedArgument, ArchivedPlan, Argument, Plan, Unset};
pub use scenario::{Call, Drawn, Scenario, Size};
pub use types::{Layout, Length, Type, UNNAMED};
pub use value::{JUNK, Value, Variable, VariableId, is_junk};
pub use world::{ArchivedStartingFile, ArchivedStdin, Bytes, StartingFile, Stdin, World};
