//! Adds cases to a rule in its file, and leaves every other character as it is.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde::{Deserialize, de::IgnoredAny};
use serde_saphyr::Spanned;

use super::{Form, MAIN_FILE, Rubric, load::parse_yaml, recipe::Never};

#[derive(Deserialize)]
struct Assignment {
    tasks: Vec<Task>,
}

#[derive(Deserialize)]
struct Task {
    rules: Option<Form<Vec<Rule>, Never>>,
}

#[derive(Deserialize)]
struct Rule {
    id: Spanned<String>,
    cases: Option<Spanned<Vec<IgnoredAny>>>,
}

/// The new text of each of the rubric's files that these cases go into, by name. Each case is a mapping
/// on one line, and comes with the id of its rule.
pub fn with_cases<'a>(
    rubric: &Rubric,
    cases: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<BTreeMap<String, String>> {
    let mut edited = BTreeMap::new();
    for (rule, cases) in cases.into_group_map().into_iter().sorted() {
        let text_of = |name: &str| edited.get(name).or(rubric.files.get(name)).cloned().unwrap_or_default();
        let (name, text) = add(text_of, rule, &cases)?;
        edited.insert(name, text);
    }
    Ok(edited)
}

fn add(text_of: impl Fn(&str) -> String, rule: &str, cases: &[&str]) -> Result<(String, String)> {
    for task in parse_yaml::<Assignment>(&text_of(MAIN_FILE))?.tasks {
        let (name, rules) = match task.rules {
            Some(Form::List(rules)) => (MAIN_FILE.to_owned(), rules),
            Some(Form::Text(name)) => {
                let name = name.0.trim_start_matches("./");
                (name.to_owned(), parse_yaml(&text_of(name))?)
            }
            _ => continue,
        };
        if let Some(found) = rules.into_iter().find(|each| each.id.value == rule) {
            let mut text = text_of(&name);
            let (at, new) = insertion(&text, &found, cases)
                .with_context(|| format!("cases cannot be added to `{rule}` in {name}"))?;
            text.insert_str(at, &new);
            return Ok((name, text));
        }
    }
    bail!("there is no rule `{rule}`")
}

/// Where to put what.
fn insertion(text: &str, rule: &Rule, cases: &[&str]) -> Result<(usize, String)> {
    let start_of = |place: serde_saphyr::Location| place.span().byte_offset().unwrap_or(0) as usize;
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let items = |indent: usize| cases.iter().map(|case| format!("{:indent$}- {case}\n", "")).join("");
    let key = |name: &str, value: usize| {
        let colon = text[..value].rfind(&format!("{name}:"));
        colon.with_context(|| format!("write its `{name}` without quotes, and with the colon straight after"))
    };
    let Some(known) = &rule.cases else {
        let id = key("id", start_of(rule.id.referenced))?;
        let before = text[..id].lines().map(|line| line.split(" #").next().unwrap_or(line)).join("\n");
        if before.trim_end().ends_with(['{', ',']) {
            return Ok((id, format!("cases: [{}], ", cases.join(", "))));
        }
        let indent = id - line_start(id);
        let end = end_of_block(text, id, indent);
        let gap = if text[..end].ends_with('\n') { "" } else { "\n" };
        return Ok((end, format!("{gap}{:indent$}cases:\n{}", "", items(indent + 2))));
    };
    let after = key("cases", start_of(known.referenced))? + "cases:".len();
    // Past blanks, comments and an anchor.
    let mut rest = text[after..].trim_start();
    while rest.starts_with(['#', '&']) {
        let end = if rest.starts_with('#') { rest.find('\n') } else { rest.find(char::is_whitespace) };
        rest = rest[end.unwrap_or(rest.len())..].trim_start();
    }
    let first = text.len() - rest.len();
    match rest.chars().next() {
        Some('[') => Ok((first + 1, cases.join(", ") + if known.value.is_empty() { "" } else { ", " })),
        Some('-') => Ok((line_start(first), items(first - line_start(first)))),
        _ => bail!("its `cases` are another rule's. Write them out"),
    }
}

/// Just after the last line of the mapping that has a key at `key`, with no comment or blank line that follows it.
fn end_of_block(text: &str, key: usize, indent: usize) -> usize {
    let mut lines = text[key..].split_inclusive('\n');
    let mut end = key + lines.next().map_or(0, str::len);
    let mut read = end;
    for line in lines {
        read += line.len();
        let content = line.trim_start();
        match line.len() - content.len() >= indent {
            true if !content.is_empty() => end = read,
            false if !content.is_empty() && !content.starts_with('#') => break,
            _ => {}
        }
    }
    end
}
