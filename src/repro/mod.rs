//! The one C printer: a driver as lines to read in a report, and as a `main` to step through in a debugger.

mod abridge;
mod command;
mod heap;
mod literal;
mod main;
mod picture;
mod showing;
mod statements;
mod world;

pub use abridge::{MAX_LINES, abridged};
pub use command::commands;
pub use literal::{literal, string};
pub use main::{Grid, Replay};
pub use picture::Painter;
pub use statements::Printer;
