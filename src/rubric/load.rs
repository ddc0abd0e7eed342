//! Reads a rubric's files, and refuses any mistake with its file and line.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::{
    Answers, Criterion, Folder, Form, HandTask, Located, OtherSize, Rubric, Rule, SourceRule, Task, Tests,
    Version,
    calls::parse_size,
    course,
    folder::MAIN_FILE,
    format::{self, At, Names},
    recipe::Scalar,
    source_rule,
};
use crate::{domain::Marks, intake::Candidate};

/// What the file of builders and checkers is called in the model's project.
const HELPERS: &str = "roadtest-helpers.c";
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
    pub text: String,
}

pub(super) struct Loader<'a> {
    folder: &'a Folder,
    edited: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    ids: HashSet<String>,
    pub has_engine: bool,
    pub tests: Option<(String, Tests)>,
    pub used_tests: HashSet<String>,
}

impl Rubric {
    pub fn load(folder: &Folder) -> Result<Self> {
        Self::load_edited(folder, BTreeMap::new())
    }

    /// As it would be with these texts in place of its files of those names.
    pub fn load_edited(folder: &Folder, edited: BTreeMap<String, String>) -> Result<Self> {
        let mut loader = Loader::new(folder, edited);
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
        let model = if let Answers::Model { files, .. } = &answers.value { &files[..] } else { &[] };
        if model.is_empty()
            && (written.also.is_some() || written.helpers.is_some() || written.drop_undefined.is_some())
        {
            return Err(answers.error("`also`, `helpers` and `drop_undefined` go with a `model`"));
        }
        let also = written.also.map(|names| loader.also(&file.names(names), &answers.value)).transpose()?;
        let helpers = written.helpers.map(|name| loader.named(&file, name)).transpose()?;
        let tests_folder = written.tests.map(|name| file.locate(name));
        if let Some(name) = &tests_folder {
            loader.tests = Some((
                name.value.clone(),
                folder.tests(&name.value, model).map_err(|error| name.error(format!("{error:#}")))?,
            ));
        }
        let (mut tasks, mut by_hand) = (Vec::new(), Vec::new());
        for task in written.tasks {
            if task.by_hand.is_empty() {
                tasks.push(loader.task(&file, task, &tasks)?);
            } else {
                by_hand.push(loader.hand_task(&file, task)?);
            }
        }
        let mut all_tests = loader.tests.iter().flat_map(|(_, tests)| &tests.all);
        if let Some((unused, place)) =
            all_tests.find(|test| !loader.used_tests.contains(&test.name)).zip(tests_folder)
        {
            return Err(place.error(format!(
                "no rule runs the test `{}`. Add it to a rule's `tests`, or move it out of the folder",
                unused.name
            )));
        }
        let mut hash = blake3::Hasher::new();
        let files: BTreeMap<_, _> = loader.files.iter().map(|(name, text)| (name, stand_in(text))).collect();
        hash.update(
            format!("{files:?}{}", String::from_iter(course.provided.iter().map(Candidate::hash))).as_bytes(),
        );
        for (path, bytes) in loader.tests.iter().flat_map(|(_, tests)| &tests.files) {
            hash.update(format!("{path:?} {} ", bytes.len()).as_bytes()).update(bytes);
        }
        let marks = file.locate(written.marks);
        adds_up(
            &marks,
            "tasks",
            tasks.iter().map(|task| task.marks).chain(by_hand.iter().map(|task| task.marks)),
        )?;
        if tasks.is_empty() {
            return Err(marks.error("every task is marked by hand, which leaves roadtest nothing to run"));
        }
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
            also: also.unwrap_or_default(),
            helpers: helpers
                .map(|Located { value: (path, text), .. }| (path, Candidate::new(HELPERS, text.into()))),
            drops_undefined: written.drop_undefined.unwrap_or(false),
            template: template.into_iter().flat_map(|all| all.value).map(|(_, file)| file).collect(),
            constants: written.constants.into_iter().map(|name| file.locate(name)).collect(),
            callbacks: written.callbacks.into_iter().map(|(name, text)| (name, text.0)).collect(),
            forgives_stray_reads: written.forgive_stray_reads.unwrap_or(false),
            globals: written.globals.into_iter().map(|name| file.locate(name)).collect(),
            notes,
            title: written.title,
            marks: tasks.iter().map(|task| task.marks).sum(),
            by_hand,
            partial_credit: written.partial_credit.unwrap_or(true),
            private_seed: written.private_seed.unwrap_or(0),
            size,
            tasks,
            rulings: written.rulings,
            hash: hash.finalize().to_string(),
            tests: loader.tests,
            course,
            provided,
            files: loader.files,
        })
    }
}

/// For a file in a rubric's hash. Stored scenarios may be tens of megabytes, which take long to quote.
fn stand_in(text: &str) -> Cow<'_, str> {
    if text.len() > 2 << 20 { blake3::hash(text.as_bytes()).to_string().into() } else { text.into() }
}

impl Rule {
    /// One rule about this function, from YAML that is in no file.
    pub fn from_yaml(text: &str, function: &str) -> Result<Self> {
        let (folder, file) = (Folder::OnDisk(".".into()), File { path: MAIN_FILE.into(), text: text.into() });
        let function = Located { value: function.into(), file: file.path.clone(), line: 1 };
        Loader::new(&folder, BTreeMap::new()).rule(&file, file.parse()?, &function, &[])
    }
}

impl<'a> Loader<'a> {
    fn new(folder: &'a Folder, edited: BTreeMap<String, String>) -> Self {
        Self {
            folder,
            edited,
            files: BTreeMap::new(),
            has_engine: false,
            tests: None,
            used_tests: HashSet::new(),
            ids: RESERVED_IDS.map(String::from).into(),
        }
    }

    fn read(&mut self, name: &str) -> Result<File> {
        let (path, text) = self.folder.read(name)?;
        let name = name.trim_start_matches("./");
        let text = self.edited.get(name).cloned().unwrap_or(text);
        self.files.insert(name.into(), text.clone());
        Ok(File { path: path.into(), text })
    }

    /// Each file is a solution. Where the model has several, those in one folder stand in for its files of their names.
    fn also(&mut self, names: &Located<Vec<String>>, answers: &Answers) -> Result<Vec<Version>> {
        let Answers::Model { paths, files } = answers else { return Ok(Vec::new()) };
        let mut all = IndexMap::<&str, Version>::new();
        for name in &names.value {
            let (folder, own) = name.rsplit_once('/').unwrap_or((".", name));
            let (key, position) = match &files[..] {
                [_] => (&**name, Some(0)),
                _ => (folder, files.iter().position(|file| file.name == own)),
            };
            let position = position.ok_or_else(|| {
                names.error(format!("{name} has the name of no file that students hand in"))
            })?;
            let read = self.read_named(names, name)?;
            let version = all.entry(key).or_insert_with(|| Version {
                name: key.into(),
                paths: paths.clone(),
                files: files.clone(),
            });
            version.paths[position] = read.path.to_string();
            version.files[position] = Candidate::new(&files[position].name, read.text.into());
        }
        Ok(all.into_values().collect())
    }

    /// Reads a file that is named at some line of another.
    pub(super) fn read_named<T>(&mut self, place: &Located<T>, name: &str) -> Result<File> {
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
    pub(super) fn new_id(&mut self, id: Located<String>) -> Result<Located<String>> {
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
                return Err(id.error(
                    "a task has `function` and `rules`, or `repeats` and `sizes`, or `source`, or `by_hand`",
                ));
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

    fn hand_task(&mut self, file: &File, task: format::Task) -> Result<HandTask> {
        let (id, marks) = (self.new_id(file.locate(task.id))?, file.locate(task.marks));
        if task.function.is_some()
            || task.rules.is_some()
            || task.source.is_some()
            || !task.repeats.is_empty()
            || !task.sizes.is_empty()
        {
            return Err(id.error("a task with `by_hand` has only an `id`, a `title` and `marks` besides"));
        }
        let criterion = |format::Criterion { id, title, marks }| {
            Ok(Criterion { id: self.new_id(file.locate(id))?.value, title, marks })
        };
        let criteria = task.by_hand.into_iter().map(criterion).collect::<Result<Vec<_>>>()?;
        adds_up(&marks, "task's criteria", criteria.iter().map(|each| each.marks))?;
        Ok(HandTask { id: id.value, title: task.title, marks: marks.value, criteria })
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

    pub(super) fn parse_text<T>(
        &self,
        text: At<Scalar>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Located<T>> {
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
