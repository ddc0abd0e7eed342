//! A rubric written out again for students, with nothing that is hidden and no model.

use anyhow::Result;
use serde_json::Value as Json;

use super::{Form, MAIN_FILE, Rubric, format, load::parse_yaml};
use crate::intake::Candidate;

pub const FROZEN_FILE: &str = "scenarios.json";
const ORIGINALS: &str = "course";
/// Frozen scenarios stand in for these.
const RECIPE_KEYS: [&str; 14] = [
    "args", "files", "random", "time", "tests", "inputs", "before", "where", "stdin", "generate", "cases",
    "patience", "up_to", "when",
];

impl Rubric {
    /// The files of a [`Rubric::visible`] one, by name.
    pub fn handout(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let text_of = |name: &str| self.files.get(name.trim_start_matches("./")).map_or("", String::as_str);
        let has_model = self.has_model();
        let mut written: format::Assignment = parse_yaml(text_of(MAIN_FILE))?;
        let mut copied: Vec<_> = written.notes.iter().map(|name| name.0.value.clone()).collect();
        let by_hand: Vec<_> = written.tasks.extract_if(.., |task| !task.by_hand.is_empty()).collect();
        written.tasks.retain(|task| self.tasks.iter().any(|own| own.id == task.id.0.value));
        for (task, own) in written.tasks.iter_mut().zip(&self.tasks) {
            task.marks.0.value = own.marks;
            task.repeats.retain(|id| self.tasks.iter().any(|other| other.id == id.0.value));
            copied.extend(task.source.iter().map(|name| name.0.value.clone()));
            let Some(form) = task.rules.as_mut().map(|rules| &mut rules.0.value) else { continue };
            if let Form::Text(name) = form {
                *form = Form::List(parse_yaml(text_of(&name.0))?);
            }
            if let Form::List(rules) = form {
                rules.retain(|rule| own.rules.iter().any(|kept| kept.id.value == rule.id.0.value));
                rules.iter_mut().for_each(|rule| rule.cases.retain(|case| case.hidden != Some(true)));
            }
        }
        written.tasks.extend(by_hand);
        (written.marks.0.value, written.private_seed, written.model) = (self.marks_in_all(), None, None);

        (written.tests, written.also, written.helpers, written.drop_undefined) = (None, None, None, None);
        let mut json = serde_json::to_value(&written)?;
        let tasks = json["tasks"].as_array_mut().into_iter().flatten().zip(&self.tasks);
        for (rule, own) in
            tasks.flat_map(|(task, own)| task["rules"].as_array_mut().into_iter().flatten().zip(&own.rules))
        {
            rule["requires"] = own.requires.clone().into();
            RECIPE_KEYS.iter().filter(|_| has_model).for_each(|key| rule[key] = Json::Null);
            copied.extend(own.cases.iter().flat_map(|case| case.files.keys().cloned()));
        }
        json["frozen"] = has_model.then_some(FROZEN_FILE).into();
        // A student may edit the starter or a provided file, and the rubric must go on seeing the original.
        let original = |ending: &'static str| {
            move |file: &Candidate| (format!("{ORIGINALS}/{}{ending}", file.name), file.bytes.clone())
        };
        let templates: Vec<_> = self.template.iter().map(original(".txt")).collect();
        let provided: Vec<_> = self.course.provided.iter().map(original("")).collect();
        let names = |files: &[(String, Vec<u8>)]| Json::from_iter(files.iter().map(|(name, _)| name.clone()));
        (json["template"], json["provide"]) = (names(&templates), names(&provided));
        tidy(&mut json);
        // Without the key, a built-in engine's copy would take the student's own headers for the course's.
        if !has_model && provided.is_empty() {
            json["provide"] = Json::Array(Vec::new());
        }
        copied.sort();
        copied.dedup();
        let main = (MAIN_FILE.into(), serde_saphyr::to_string(&json)?.into());
        let copied = copied.into_iter().map(|name| (name.clone(), text_of(&name).into()));
        Ok([main].into_iter().chain(templates).chain(provided).chain(copied).collect())
    }
}

/// Drops the keys that say nothing.
fn tidy(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(tidy),
        Json::Object(keys) => {
            keys.values_mut().for_each(tidy);
            keys.retain(|_, value| {
                !value.is_null()
                    && *value != Json::Array(Vec::new())
                    && *value != Json::Object(Default::default())
            });
        }
        _ => {}
    }
}
