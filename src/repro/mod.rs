//! The one C printer: a driver as lines to read in a report, and as a `main` to step through in a debugger.

mod command;
mod literal;
mod main;
mod showing;
mod statements;
mod world;

pub use command::commands;
pub use literal::{literal, string};
pub use main::{Grid, Replay};
pub use statements::Printer;
