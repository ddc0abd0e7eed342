//! Pure functions from finished results to text and pages. They import no assignment.

mod by_rule;
mod changes;
mod command;
mod csv;
mod diff;
mod feedback;
mod html;
mod ink;
mod json;
mod overview;
mod repro;
mod rules;
mod story;
mod summary;
mod text;

pub use by_rule::{gradescope, junit};
pub use changes::{Standing, changes, progress};
pub use command::{check_command, quoted};
pub use csv::{grades, similar};
pub use feedback::{feedback, zip};
pub use html::{Desk, Download, Form, Setting, index_page, pair_page, student_page};
pub use ink::{Ink, plural};
pub use json::{json, write_json};
pub use overview::doubtful_rules;
pub use repro::repro_comment;
pub use rules::rules;
pub use story::Story;
pub use summary::summary;
pub use text::text;
