//! The pages. A report and the index are each one file that loads nothing, and the templates escape every value.
//! The desk serves the same two with its controls added.

mod desk;
mod index;
mod pair;
mod parts;
mod student;

pub use desk::Desk;
pub use index::index_page;
pub use pair::pair_page;
pub use student::{Download, Form, Setting, student_page};
