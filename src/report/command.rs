//! Commands that a report tells its reader to type.

use crate::results::Student;

/// How a student would check their file themselves. Each of `options` has a space before it.
pub fn check_command(student: &Student, options: &str) -> String {
    let file = student.file.as_deref().and_then(|file| file.rsplit('/').next()).unwrap_or_default();
    format!("roadtest check {}{options}", quoted(file))
}

/// A path as one word of a shell command.
pub fn quoted(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    shlex::try_quote(&path).map_or_else(|_| "FILE".into(), String::from)
}
