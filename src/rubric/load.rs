//! Reads a rubric's files, and refuses any mistake with its file and line.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

use super::{
    Answers, Case, Folder, Form, Located, OtherSize, Recipe, Rubric, Rule, SourceRule, Task, Written,
    calls::{parse_calls, parse_size},
    course,
    folder::MAIN_FILE,
    format::{self, At, Names},
    recipe::Scalar,
    source_rule,
};
use crate::{domain::Marks, intake::Candidate};

const MAX_GENERATED: usize = 2000;
/// Columns of grades.csv, and kinds of adjustment, that a task's id must not collide with.
const RESERVED_IDS: [&str; 12] = [
    "student",
    "status",
    "total",
    "max",
    "name",
    "late",
    "submitted",
    "adjusted",
    "bonus",
    "deduction",
    "penalty",
    "final",
];

pub(super) struct File {
    path: Arc<str>,
    text: String,
}

struct Loader<'a> {
    folder: &'a Folder,
    files: BTreeMap<String, String>,
    ids: HashSet<String>,
    has_engine: bool,
}

impl Rubric {
    pub fn load(folder: &Folder) -> Result<Self> {
        let mut loader = Loader {
            folder,
            files: BTreeMap::new(),
            has_engine: false,
            ids: RESERVED_IDS.map(String::from).into(),
        };
        let file = loader.read(MAIN_FILE)?;
        let version = file.locate(file.parse::<format::Versioned>()?.format);
        if version.value != format::VERSION {
            let known = format::VERSION;
            return Err(version.error(format!("this roadtest reads format {known}, not {}", version.value)));
        }
        let mut written: format::Assignment = file.parse()?;
        let handed_in = file.names(written.file.clone());
        let (course, provided) = course::read(&mut written, handed_in, &file, folder)?;
        let answers = match (written.engine, written.model, written.frozen) {
            (Some(name), None, None) => file.locate(name).map(Answers::Engine),
            (None, Some(names), None) => loader.versions(&file, names, &course.handed_in)?.map(|all| {
                let (paths, files) = all.into_iter().unzip();
                Answers::Model { paths, files }
            }),
            (None, None, Some(name)) => loader.named(&file, name)?.map(|(_, text)| Answers::Frozen(text)),
            _ => return Err(version.error("an assignment has either an `engine` or a `model`")),
        };
        loader.has_engine = matches!(answers.value, Answers::Engine(_));
        if loader.has_engine && !(written.constants.is_empty() && written.globals.is_empty()) {
            return Err(answers.error("a built-in engine has its own `constants`, and no `globals`"));
        }
        let mut tasks = Vec::new();
        for task in written.tasks {
            tasks.push(loader.task(&file, task, &tasks)?);
        }
        let marks = file.locate(written.marks);
        adds_up(&marks, "tasks", tasks.iter().map(|task| task.marks))?;
        let template =
            written.template.map(|name| loader.versions(&file, name, &course.handed_in)).transpose()?;
        let size =
            written.size.map_or(Ok(answers.with(Vec::new())), |size| file.parse_text(size, parse_size))?;
        let notes =
            written.notes.map_or(Ok(Vec::new()), |name| loader.source_rules(&file.locate(name), false))?;
        // A student's copy shares its folder with whatever else they keep there.
        if !matches!(answers.value, Answers::Frozen(_)) {
            folder.ensure_all_read(loader.files.keys().chain(&provided))?;
        }
        Ok(Self {
            answers,
            template: template.into_iter().flat_map(|all| all.value).map(|(_, file)| file).collect(),
            constants: written.constants.into_iter().map(|name| file.locate(name)).collect(),
            globals: written.globals.into_iter().map(|name| file.locate(name)).collect(),
            notes,
            title: written.title,
            marks: marks.value,
            partial_credit: written.partial_credit.unwrap_or(true),
            private_seed: written.private_seed.unwrap_or(0),
            size,
            tasks,
            rulings: written.rulings,
            hash: blake3::hash(
                format!(
                    "{:?}{}",
                    loader.files,
                    String::from_iter(course.provided.iter().map(Candidate::hash))
                )
                .as_bytes(),
            )
            .to_string(),
            course,
            provided,
            files: loader.files,
        })
    }
}

impl Loader<'_> {
    fn read(&mut self, name: &str) -> Result<File> {
        let (path, text) = self.folder.read(name)?;
        self.files.insert(name.trim_start_matches("./").into(), text.clone());
        Ok(File { path: path.into(), text })
    }

    /// Reads a file that is named at some line of another.
    fn read_named<T>(&mut self, place: &Located<T>, name: &str) -> Result<File> {
        self.read(name).map_err(|error| place.error(format!("{error:#}")))
    }

    /// Its path as messages show it, and its text.
    fn named(&mut self, file: &File, name: At<String>) -> Result<Located<(String, String)>> {
        let name = file.locate(name);
        self.read_named(&name, &name.value).map(|read| name.with((read.path.to_string(), read.text)))
    }

    /// One version of each file that is handed in, under that file's name, with its path as messages show it.
    fn versions(
        &mut self,
        file: &File,
        paths: Names,
        handed_in: &[String],
    ) -> Result<Located<Vec<(String, Candidate)>>> {
        let paths = file.names(paths);
        if paths.value.len() != handed_in.len() {
            return Err(paths.error(format!(
                "this needs one file for each in `file`, in the same order: {}",
                handed_in.join(", ")
            )));
        }
        let version = |(path, name): (&String, &String)| {
            let read = self.read_named(&paths, path)?;
            Ok((read.path.to_string(), Candidate::new(name, read.text.into())))
        };
        Ok(paths.with(paths.value.iter().zip(handed_in).map(version).collect::<Result<_>>()?))
    }

    /// Ids appear in commands and column headings, so they are plain and unique.
    fn new_id(&mut self, id: Located<String>) -> Result<Located<String>> {
        let name = &id.value;
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if !plain || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            Err(id.error(format!("`{name}` cannot be an id: use a letter, then letters, digits, - and _")))
        } else if !self.ids.insert(name.clone()) {
            Err(id.error(format!("the id `{name}` is already in use")))
        } else {
            Ok(id)
        }
    }

    fn task(&mut self, file: &File, task: format::Task, earlier: &[Task]) -> Result<Task> {
        let id = self.new_id(file.locate(task.id))?;
        let marks = file.locate(task.marks);
        let (mut rules, mut source_rules) = (Vec::new(), Vec::new());
        match (task.function, task.rules, task.source, task.repeats.is_empty(), task.sizes.is_empty()) {
            (None, None, Some(name), true, true) => {
                let name = file.locate(name);
                source_rules = self.source_rules(&name, true)?;
                adds_up(
                    &marks,
                    &format!("rules in {}", name.value),
                    source_rules.iter().map(|rule| rule.marks),
                )?;
            }
            (Some(function), Some(name), None, true, true) => {
                let (function, form) = (file.locate(function), file.locate(name));
                let (other_file, written) = match form.value {
                    Form::Text(Scalar(ref name)) => self
                        .read_named(&form, name)
                        .and_then(|other| Ok((other.parse()?, other)))
                        .map(|(written, other)| (Some(other), written))?,
                    Form::List(written) => (None, written),
                };
                for rule in written {
                    rules.push(Arc::new(self.rule(
                        other_file.as_ref().unwrap_or(file),
                        rule,
                        &function,
                        &rules,
                    )?));
                }
                adds_up(&marks, "task's rules", rules.iter().map(|rule| rule.marks))?;
            }
            (None, None, None, false, false) => {
                let mut repeated = HashSet::new();
                for name in task.repeats.into_iter().map(|name| file.locate(name)) {
                    let other = earlier.iter().find(|other| {
                        other.id == name.value && other.sizes.is_empty() && !other.rules.is_empty()
                    });
                    let other = other.filter(|other| repeated.insert(&other.id));
                    let unknown = || {
                        name.error(format!(
                            "`{}` is listed twice, or is not an earlier task about a function",
                            name.value
                        ))
                    };
                    rules.extend(other.ok_or_else(unknown)?.rules.iter().cloned());
                }
            }
            _ => {
                return Err(
                    id.error("a task has `function` and `rules`, or `repeats` and `sizes`, or `source`")
                );
            }
        }
        let sizes = task.sizes.into_iter().map(|other| {
            Ok(OtherSize {
                size: file.parse_text(other.size, parse_size)?,
                percent: other.generate_percent.unwrap_or(100).into(),
            })
        });
        Ok(Task {
            id: id.value,
            title: task.title,
            marks: marks.value,
            rules,
            source_rules,
            sizes: sizes.collect::<Result<_>>()?,
        })
    }

    fn source_rules(&mut self, name: &Located<String>, scored: bool) -> Result<Vec<SourceRule>> {
        let file = self.read_named(name, &name.value)?;
        let rule = |rule: format::SourceRule| {
            let id = self.new_id(file.locate(rule.id.clone()))?;
            if !scored && rule.marks != Marks::ZERO {
                return Err(id.error("a rule among the `notes` carries no marks"));
            }
            source_rule::read(rule, id, &file)
        };
        file.parse::<Vec<_>>()?.into_iter().map(rule).collect()
    }

    /// An argument that ends in `.txt` stands for the contents of that file.
    fn case(&mut self, file: &File, case: format::Case) -> Result<Case> {
        let text = file.locate(case.calls);
        let calls = text.with(parse_calls(&text.value).map_err(|message| text.error(message))?);
        if self.has_engine && case.stdin.is_some() {
            return Err(text.error("only an assignment with a `model` has `stdin`"));
        }
        let mut files = BTreeMap::new();
        for name in calls.value.iter().flat_map(Written::arguments).map(Written::word) {
            if self.has_engine && name.to_lowercase().ends_with(".txt") {
                files.insert(name.into(), self.read_named(&calls, name)?.text);
            }
        }
        Ok(Case {
            calls,
            files,
            stdin: case.stdin,
            size: case.size.map(|size| file.parse_text(size, parse_size)).transpose()?,
            hidden: case.hidden.unwrap_or(false),
            expect: case
                .expect
                .into_iter()
                .map(|(name, text)| (name, file.locate(text).map(|text| text.0)))
                .collect(),
        })
    }

    fn rule(
        &mut self,
        file: &File,
        rule: format::Rule,
        function: &Located<String>,
        earlier: &[Arc<Rule>],
    ) -> Result<Rule> {
        let generate = rule.generate.map(|count| file.locate(count));
        if let Some(count) = generate.as_ref().filter(|count| count.value > MAX_GENERATED) {
            return Err(count.error(format!("a rule can generate at most {MAX_GENERATED} scenarios")));
        }
        let requires: Vec<_> = rule.requires.into_iter().map(|id| file.locate(id)).collect();
        if let Some(unknown) =
            requires.iter().find(|id| !earlier.iter().any(|other| other.id.value == id.value))
        {
            return Err(unknown.error(format!("`{}` is not an earlier rule of this task", unknown.value)));
        }

        let id = self.new_id(file.locate(rule.id))?;
        let format::Rule { before, condition, stdin, up_to, tolerance, patience, .. } = rule;
        let mut recipe =
            Recipe { inputs: Default::default(), before, condition, stdin, up_to, tolerance, patience };
        let inputs = rule.inputs.map_or(id.with(Form::Map(Default::default())), |inputs| file.locate(inputs));
        let inputs = match &inputs.value {
            Form::Text(Scalar(kind)) if self.has_engine && recipe == Recipe::default() && rule.again.is_none() => inputs.with(kind.clone()),
            Form::Map(each) if !self.has_engine => {
                recipe.inputs = each.clone();
                inputs.with(id.value.clone())
            }
            _ if self.has_engine => return Err(inputs.error("with a built-in engine, a rule has `inputs` that name a kind of scenario, and no recipe of its own")),
            _ => return Err(inputs.error("`inputs` gives each parameter an input, as in `inputs: { n: 1..9 }`")),
        };
        recipe.respell(&file.text);
        let everything = if self.has_engine { Vec::new() } else { vec![super::EVERYTHING.into()] };
        Ok(Rule {
            title: rule.title,
            marks: rule.marks,
            hint: rule.hint.trim().into(),
            function: function.clone(),
            compare: rule.compare.map_or(id.with(everything), |compare| file.locate(compare)),
            id,
            inputs,
            recipe,
            wording: rule.wording.map(|wording| file.locate(wording)),
            generate: generate.map_or(0, |count| count.value),
            requires: requires.into_iter().map(|id| id.value).collect(),
            again: rule.again,
            hidden: rule.hidden.unwrap_or(false),
            cases: rule.cases.into_iter().map(|case| self.case(file, case)).collect::<Result<_>>()?,
        })
    }
}

/// Without strict booleans, a parameter named `n` or `y` would be read as one.
pub(super) fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })
}

impl File {
    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        parse_yaml(&self.text).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line());
            let message = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            anyhow!("{}:{line}: {message}", self.path)
        })
    }

    pub(super) fn locate<T>(&self, At(spanned): At<T>) -> Located<T> {
        Located { value: spanned.value, file: self.path.clone(), line: spanned.referenced.line() }
    }

    fn parse_text<T>(&self, text: At<Scalar>, parse: fn(&str) -> Result<T, String>) -> Result<Located<T>> {
        let text = self.locate(text);
        parse(&text.value.0).map(|value| text.with(value)).map_err(|message| text.error(message))
    }
}

fn adds_up(whole: &Located<Marks>, what: &str, parts: impl Iterator<Item = Marks>) -> Result<()> {
    match parts.sum::<Marks>() {
        Marks::ZERO => Err(whole.error(format!("the {what} carry no marks"))),
        sum if sum != whole.value => {
            Err(whole.error(format!("this says {} marks, but the {what} add up to {sum}", whole.value)))
        }
        _ => Ok(()),
    }
}
