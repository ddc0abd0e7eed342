//! The marking scheme as Markdown, for an instructor to publish.

use itertools::Itertools;

use super::ink::plural;
use crate::{domain::printable, results::TaskScheme, rubric::Rubric};

pub fn rules(rubric: &Rubric, tasks: &[TaskScheme]) -> String {
    let course = &rubric.course;
    let provided: Vec<_> = course.provided.iter().map(|file| text(&file.name)).collect();
    let provided = if provided.is_empty() {
        String::new()
    } else {
        format!(
            " The course provides {}, and its own copies are the ones that are used.",
            provided.join(", ")
        )
    };
    let mut page = format!("# {}: how it is marked\n\n", text(&rubric.title));
    page += &format!(
        "Submit {}.{provided} It is marked out of {}.\n\n\
         Each task is a list of rules. A rule is tried on many scenarios, and earns its marks if it holds in all of them. \
         Each function is judged on correct inputs, so a mistake in one costs nothing in another unless that one calls it. {}\n",
        match &course.handed_in[..] {
            [one] => format!("one file, {}", text(one)),
            all => format!("these files: {}", text(&all.join(", "))),
        },
        rubric.marks_in_all(),
        if rubric.partial_credit {
            "If the file does not compile, the functions that do are still marked."
        } else {
            "A file that does not compile earns nothing."
        },
    );
    for task in tasks {
        page += &format!("\n## {} ({})\n\n", text(&task.label()), plural(task.marks, "mark"));
        if !task.sizes.is_empty() {
            let repeated = tasks.iter().filter(|other| {
                other.prototype.is_some()
                    && other.rules.iter().any(|rule| task.rules.iter().any(|own| own.id == rule.id))
            });
            page += &format!(
                "The rules of {} again, at sizes {}, scaled to {}. A rule counts if it holds at every one of these sizes where it can apply.\n",
                repeated.map(|other| text(&other.id)).join(", "),
                task.sizes.join(", "),
                plural(task.marks, "mark"),
            );
            continue;
        }
        page.extend(task.prototype.iter().map(|prototype| format!("```c\n{prototype}\n```\n\n")));
        page += "| Rule | Marks | What must hold | Only counts with |\n|---|--:|---|---|\n";
        for rule in &task.rules {
            let requires: Vec<_> = rule.requires.iter().map(|id| format!("`{id}`")).collect();
            let hidden = if rule.hidden { " (hidden cases)" } else { "" };
            page += &format!(
                "| `{}` | {} | {}{hidden} | {} |\n",
                rule.id,
                rule.marks,
                text(&rule.title),
                requires.join(" or ")
            );
        }
    }
    for task in &rubric.by_hand {
        page += &format!(
            "\n## {} ({})\n\nA person marks this.\n\n| Marks | Criterion |\n|--:|---|\n",
            text(&task.title),
            plural(task.marks, "mark")
        );
        page.extend(task.criteria.iter().map(|each| format!("| {} | {} |\n", each.marks, text(&each.title))));
    }
    if !rubric.rulings.is_empty() {
        page += "\n## Rulings\n\n| Question | Ruling |\n|---|---|\n";
        page.extend(
            rubric
                .rulings
                .iter()
                .map(|ruling| format!("| {} | {} |\n", text(&ruling.question), text(&ruling.answer))),
        );
    }
    page
}

/// An instructor's words, kept from breaking a table or turning into markup.
fn text(words: &str) -> String {
    let words = printable(words.trim().replace('\n', " ").as_str());
    words.chars().flat_map(|c| "\\|<*_[`".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
