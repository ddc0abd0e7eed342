//! The comment above a repro's `main`: what goes wrong, and what should happen.

use super::ink::paragraph;
use crate::results::{Exhibit, Failure, Stopped};

pub fn repro_comment(rule: &str, failure: &Failure) -> String {
    let size = if failure.size.is_empty() { String::new() } else { format!(", at size {}", failure.size) };
    let mut lines = vec![paragraph("", "", &format!("Rule {rule}{size}. {}", failure.summary))];
    for evidence in &failure.evidence {
        let picture = |title: &str, rows: &[String]| {
            let rows: String = rows.iter().map(|row| format!("    {}\n", row.trim_end())).collect();
            if rows.is_empty() { rows } else { format!("\n{title}\n{rows}") }
        };
        lines.push(match evidence {
            Exhibit::Grids { expected, .. } => picture("Expected afterwards:", expected),
            Exhibit::Cells { name, expected, .. } => picture(
                &format!("Expected in {name}:"),
                &expected.iter().map(|row| row.join(" ")).collect::<Vec<_>>(),
            ),
            Exhibit::Text { expected, .. } => picture("Expected output:", expected),
            Exhibit::Written { name, expected, .. } => picture(&format!("Expected in {name}:"), expected),
            Exhibit::Drawing { name, expected, .. } => picture(&format!("Expected in {name}:"), expected),
            Exhibit::Terminal { .. } | Exhibit::Curves { .. } => String::new(),
            Exhibit::Value { name, expected, .. } => format!("Expected: {name} {expected}\n"),
        });
    }
    if failure.stop.is_some() {
        lines.push("\nExpected: the call returns normally.\n".into());
    }
    use Stopped::{DoubleFree, InvalidFree, Overrun, Underrun, UseAfterFree, UseAfterReturn};
    if let Some(Overrun | Underrun | UseAfterFree | UseAfterReturn | DoubleFree | InvalidFree) = failure.stop
    {
        lines.push(
            "\nSuch a mistake may go unnoticed unless you compile with -g -fsanitize=address.\n".into(),
        );
    }
    let text = lines.concat().replace("*/", "* /").replace("/*", "/ *");
    format!(
        "/*\n{} */",
        text.lines().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect::<String>()
    )
}
