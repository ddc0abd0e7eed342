//! The words every other stage shares. Imports nothing from them and names no assignment.

mod evidence;
mod interface;
mod marks;
mod observation;
mod scenario;
mod trial;
mod types;

pub use evidence::{Evidence, Finding, lines, printable, printable_bytes, printable_code, shown_lines};
pub use interface::{Interface, MAIN, Parameter, Signature};
pub use marks::Marks;
pub use observation::{Address, Cause, Change, FileUse, Observation, Output, Stop};
pub use scenario::{Call, Drawn, Scenario, Size};
pub use trial::{
    ArchivedArgument, ArchivedPlan, ArchivedStep, Argument, Check, INPUT_FILE, Plan, Step, Tolerance, Trial,
    Unset,
};
pub use types::{Layout, Length, Type, UNNAMED, Value, Variable};
