//! The words every other stage shares. Imports nothing from them and names no assignment.

mod check;
mod coverage;
mod driver;
mod evidence;
mod functions;
mod heap;
mod interface;
mod links;
mod marks;
mod misuse;
mod observation;
mod plan;
mod scenario;
mod text;
mod trace;
mod types;
mod value;
mod world;

pub use check::{Check, Checker, Closeness, CompareAs, Comparison, Effort, Opinion, Root, Shapes, Trial};
pub use coverage::{COVERAGE_BYTES, Coverage, Feature};
pub use driver::{Driver, Statement};
pub use evidence::{
    Evidence, Finding, Shown, lines, printable, printable_bytes, printable_code, shown_lines,
};
pub use functions::FunctionSet;
pub use heap::{
    Block, FIRST_BLOCK, GivenHeap, HEAP_START, History, Piece, RESULT_ADDRESS, Snapshot, Storage, covers,
    room_for,
};
pub use interface::{Interface, MAIN, Parameter, Signature};
pub use links::{Node, is_capacity};
pub use marks::Marks;
pub use misuse::{Fault, Leak, MemoryReport, Misuse, Victim};
pub use observation::{Address, Cause, Change, Effects, FileUse, Observation, Output, Stop};
pub use plan::{
    Action, ArchivedAction, ArchivedArgument, ArchivedPlan, Argument, Plan, PlannedHeap, Room, Unset,
};
pub use scenario::{Call, Drawn, Scenario, Size};
pub use text::{AnswerStyle, Care, Channel, Leniency, Text, is_binary};
pub use trace::{Sight, Sort, Trace};
pub use types::{Callback, Layout, Length, Type, UNNAMED, VARIADIC_REALS, VARIADIC_WHOLES};
pub use value::{JUNK, Value, Variable, VariableId, is_junk};
pub use world::{ArchivedStartingFile, ArchivedStdin, Bytes, StartingFile, Stdin, World};
