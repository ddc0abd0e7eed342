//! A first draft of an assignment, guessed from a model solution's prototypes, code and comments.

mod arrays;
mod behaviours;
mod globals;
mod handles;
mod inputs;
mod numbers;
mod pointers;
pub mod program;
pub mod template;
mod texts;
mod usage;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;

use self::{
    behaviours::Behaviour,
    handles::Sequences,
    inputs::{DATA_FILE, Guess, TYPED, inputs, is_whole},
    numbers::{MOST_FOR_RECURSION, Span},
    pointers::Guesser,
};
pub use self::{behaviours::Example, handles::lacks_constructor};
use super::{
    Candidate, Dictionary,
    dictionary::constant_at,
    names::{Names, Vocabulary},
};
use crate::{
    compile::Declared,
    domain::{Interface, MAIN, Signature, Size, Type, Value, printable},
    project::Project,
    rubric::Rule,
    source::Source,
};

/// Starts the line of a rule's key.
const INDENT: &str = "\n        ";
/// So many inputs beyond the last that the model answers are no accident.
const ENOUGH_REFUSALS: usize = 8;
const HEAD: &str = include_str!("../../../../templates/assignment.yaml");
/// From the boldest. A model that cannot take one may take the next.
pub const RANGES: [&str; 3] = ["-100..100", "0..20", "1..3"];
const MARKS_A_TASK: usize = 10;
const MARKS_FOR_LEAKS: usize = 2;

/// The functions that are not helpers, each with why it cannot be marked if it cannot.
pub fn functions(project: &Project, declared: &Declared) -> Vec<Result<Signature, String>> {
    let source = project.whole();
    let public = source.functions().iter().filter(|function| {
        source.name(function) != MAIN
            && source.at(function.tokens.start) != "static"
            && !project.is_provided(source.line(function))
    });
    public.filter_map(|function| declared.functions.get(source.name(function)).cloned()).map(|found| match found {
        Ok(signature) if signature.parameters.iter().any(|each| holds_union(&each.of)) => Err(format!(
            "no inputs could be guessed for {}, so add its task yourself: only you know which field of its union goes with which tag",
            signature.name
        )),
        other => other,
    }).collect()
}

/// Whether a struct has a union among its fields.
fn holds_union(of: &Type) -> bool {
    matches!(of.innermost(), Type::Struct { fields, .. } if fields.iter().any(|(_, of)| of.innermost().is_union() || holds_union(of)))
}

/// What is known of the model before it is run.
pub struct Model<'a> {
    source: &'a Source,
    functions: &'a [Signature],
    vocabulary: Vocabulary,
    nothing: (Size, Interface),
}

impl<'a> Model<'a> {
    pub fn new(source: &'a Source, functions: &'a [Signature], constants: BTreeMap<String, Value>) -> Self {
        let vocabulary =
            Vocabulary { values: vec![(Size::default(), constants)], macros: source.definitions().collect() };
        Self { source, functions, vocabulary, nothing: Default::default() }
    }

    fn names(&self) -> Names<'_> {
        Names::new(&self.nothing.0, &self.nothing.1, &self.vocabulary)
    }

    /// The text of the constant that starts at a token.
    fn constant_at(&self, at: usize) -> Option<String> {
        constant_at(self.source, at, &self.names()).map(|(tokens, _)| self.source.spell(tokens))
    }

    fn letters_of(&self, function: &str) -> BTreeSet<u8> {
        Dictionary::of(self.source, &[function], &self.names()).letters
    }
}

/// One task.
#[derive(Clone)]
pub struct Draft<'a> {
    pub signature: &'a Signature,
    model: &'a Model<'a>,
    /// Of its numbers.
    pub range: &'a str,
    /// Whether it has a rule about being called again.
    has_again: bool,
    limits: Vec<(String, Span)>,
    /// A rule for each.
    behaviours: Vec<Behaviour>,
    /// For a comment above it.
    pub remarks: Vec<String>,
}

/// `files` are the lines that name the assignment's files.
pub fn rubric(title: &str, files: &str, tasks: &[Draft]) -> String {
    let head = HEAD
        .replace("@FILES@\n", files)
        .replace("@TITLE@", &format!("{title:?}"))
        .replace("@MARKS@", &(MARKS_A_TASK * tasks.len()).to_string());
    head + &tasks.iter().zip(1..).map(|(task, number)| task.written(number)).collect::<String>()
}

impl<'a> Draft<'a> {
    pub fn new(signature: &'a Signature, model: &'a Model<'a>) -> Self {
        let (limits, remarks) = Default::default();
        Self {
            signature,
            model,
            range: RANGES[0],
            has_again: true,
            limits,
            behaviours: vec![Behaviour::whole()],
            remarks,
        }
    }

    /// Of the whole model, with a task or without.
    pub fn all_functions(&self) -> &[Signature] {
        self.model.functions
    }

    pub fn with_range(&self, range: &'a str) -> Self {
        Self { range, ..self.clone() }
    }

    /// Itself, and then with less and less that a model might not get through.
    pub fn plainer(self) -> [Self; 4] {
        let whole = Self { behaviours: vec![Behaviour::whole()], ..self.clone() };
        [self.clone(), Self { has_again: false, ..self }, whole.clone(), Self { has_again: false, ..whole }]
    }

    fn guesser(&self) -> Guesser<'_> {
        Guesser { signature: self.signature, range: self.range, model: self.model, limits: &self.limits }
    }

    /// Its first rule alone, under this id.
    pub fn rule(&self, id: &str) -> Result<Rule> {
        let Parts { recipe, judged, .. } = self.parts();
        let keys = recipe.iter().map(|(key, text)| format!("{INDENT}{key}:{text}")).join("");
        let text =
            format!("{INDENT}id: {id}{INDENT}title: {id}{INDENT}marks: 1{INDENT}generate: 20{keys}{judged}");
        Rule::from_yaml(&text, &self.signature.name)
    }

    /// Narrows each whole number's range to what the model has answered, where it has refused all that lies beyond.
    /// Returns whether any has changed.
    pub fn narrow(&mut self, tried: &[(&Candidate, bool)]) -> bool {
        let mut has_changed = false;
        for parameter in self.signature.parameters.iter().filter(|each| is_whole(&each.of)) {
            let numbers = |wanted: bool| {
                let own = tried.iter().filter(move |(_, is_sound)| *is_sound == wanted);
                own.filter_map(|(candidate, _)| {
                    Some(candidate.notes.values.get(&parameter.name)?.number()? as i64)
                })
            };
            let Some((least, most)) = numbers(true).minmax().into_option() else { continue };
            let [above, below] = [most + 1..i64::MAX, i64::MIN..least]
                .map(|beyond| numbers(false).filter(|own| beyond.contains(own)).collect_vec());
            if above.len().max(below.len()) >= ENOUGH_REFUSALS && least < most {
                // What lies in between has not been tried.
                let least = below.iter().max().map_or(least, |refused| refused + 1);
                let most = above.iter().min().map_or(most, |refused| refused - 1);
                // What overflows so early grows fast, and a fair solution may take as many steps.
                let grows_fast = above.len() >= ENOUGH_REFUSALS && most < 100 && least >= 0;
                let most = if grows_fast { most.min(MOST_FOR_RECURSION).max(least + 1) } else { most };
                self.limits.retain(|(name, _)| *name != parameter.name);
                self.limits.push((parameter.name.clone(), Span { least, most }));
                has_changed = true;
            }
        }
        has_changed
    }

    /// Gives it a rule for each kind of thing that the model does. `written` gives an example as a case, if it can be one.
    pub fn split(&mut self, examples: &[Example], written: &dyn Fn(&Example) -> Option<String>) {
        if handles::handle_of(self.signature).is_none() {
            self.behaviours = behaviours::sort(&self.guesser(), examples, written);
        }
    }

    fn parts(&self) -> Parts {
        let (guesser, name, range, source) =
            (self.guesser(), &self.signature.name, self.range, self.model.source);
        let sequences = Sequences::of(guesser);
        let mut inputs = sequences.as_ref().map_or_else(|| inputs(guesser), Sequences::inputs);
        let reads = ["scanf", "getchar", "fgets"].iter().any(|word| source.calls(name, word));
        let has_file = inputs.iter().any(|guess| guess.input == DATA_FILE);
        let has_text = has_file || inputs.iter().any(|guess| guess.input == TYPED);
        let reads = reads && !has_text;
        // A loop that reads until it meets some value must be given one: a constant that it tests for, or an argument.
        let ends = guesser.ends_of_input().iter().map(|end| format!("{{{end}}}\\n")).join("");
        inputs.extend((reads || has_text).then(|| {
            Guess::new(
                "typed",
                format!(
                    "{{ length: {}, each: {range} }}",
                    match () {
                        () if has_text => "1..12",
                        () if ends.is_empty() => "12",
                        () => "0..8",
                    }
                ),
            )
        }));
        let rolls = ["rand", "random"].iter().any(|word| source.calls(name, word));
        inputs.extend(rolls.then(|| Guess::new("rolls", "{ length: 20, each: 0..32767 }")));
        let keys = [
            ("before", block(&sequences.as_ref().map_or_else(|| guesser.earlier_calls(), Sequences::before))),
            ("inputs", block(&inputs.iter().map(Guess::line).collect_vec())),
            (
                "files",
                if has_file { format!(" {{ {DATA_FILE}: \"{{lines(typed)}}\" }}") } else { String::new() },
            ),
            ("stdin", if reads { format!(" \"{{typed}}\\n{ends}\"") } else { String::new() }),
            ("random", if rolls { " \"{rolls}\"".into() } else { String::new() }),
        ];
        let comparing = guesser.comparing().iter().map(|line| format!("{INDENT}{line}")).join("");
        let after = sequences.as_ref().map(Sequences::after).filter(|lines| !lines.is_empty());
        let after = after.map(|lines| format!("{INDENT}after:{}", block(&lines)));
        // What it does to an opaque value shows only in later calls. What it returns gets a rule of its own.
        let (first, later) =
            if sequences.as_ref().is_some_and(Sequences::has_answer) { (None, after) } else { (after, None) };
        let recipe = keys.into_iter().filter(|(_, text)| !text.is_empty()).collect();
        Parts { recipe, judged: comparing + &first.unwrap_or_default(), later }
    }

    fn written(&self, number: usize) -> String {
        let Parts { recipe, judged, later } = self.parts();
        // The first rule names each block of lines, and the others use that name.
        let keys = |is_first: bool| {
            let line = |(key, text): &(&str, String)| match (text.starts_with('\n'), is_first) {
                (true, true) => format!("{INDENT}{key}: &{key}{number}{text}"),
                (true, false) => format!("{INDENT}{key}: *{key}{number}"),
                (false, _) => format!("{INDENT}{key}:{text}"),
            };
            recipe.iter().map(line).join("")
        };
        let requires = format!("{INDENT}requires: [task{number}-{}]", self.behaviours[0].id);
        let rule = |(id, title): (&str, &str), marks: f64, generate: usize, rest: String| {
            let is_first = id == self.behaviours[0].id;
            let (requires, again) = (if is_first { "" } else { &requires }, id == "again");
            format!(
                "      - id: task{number}-{id}{INDENT}title: {}{INDENT}marks: {marks}{INDENT}again: {again}{requires}{INDENT}generate: {generate}{}{rest}\n",
                scalar(title),
                keys(is_first)
            )
        };
        let has_leaks = self.guesser().may_leak();
        let marks = MARKS_A_TASK - usize::from(self.has_again) - if has_leaks { MARKS_FOR_LEAKS } else { 0 };
        let for_later = if later.is_some() { marks / 2 } else { 0 };
        // In halves, rounded so that they add up.
        let up_to = |count: usize| {
            let weight = |some: &[Behaviour]| some.iter().map(|each| each.weight).sum::<usize>() as f64;
            (2.0 * (marks - for_later) as f64 * weight(&self.behaviours[..count]) / weight(&self.behaviours))
                .round()
                / 2.0
        };
        let mut rules = String::new();
        for (nth, own @ Behaviour { id, title, generate, cases, .. }) in self.behaviours.iter().enumerate() {
            let cases = (!cases.is_empty()).then(|| {
                format!(
                    "{INDENT}cases:{}",
                    block(&cases.iter().map(|case| format!("- {case}")).collect_vec())
                )
            });
            rules += &rule(
                (id, title),
                up_to(nth + 1) - up_to(nth),
                *generate,
                conditions(own) + &judged + &cases.unwrap_or_default(),
            );
        }
        rules.extend(later.map(|after| {
            rule(("after", "it leaves the rest as it should be"), for_later as f64, 100, after)
        }));
        rules.extend(has_leaks.then(|| {
            rule(
                ("leaks", "it leaks no memory"),
                MARKS_FOR_LEAKS as f64,
                50,
                format!("{INDENT}compare: [leaks]"),
            )
        }));
        rules.extend(self.has_again.then(|| {
            let hint =
                format!("{INDENT}hint: A global or static variable keeps its value from the last call.");
            rule(
                ("again", "it is right when it is called again"),
                1.0,
                30,
                conditions(&self.behaviours[0]) + &judged + &hint,
            )
        }));
        let (name, remarks) = (
            &self.signature.name,
            self.remarks.iter().map(|remark| format!("  # {}\n", printable(remark))).join(""),
        );
        format!(
            "\n  # {}\n{remarks}  - id: task{number}\n    title: {name}\n    marks: {MARKS_A_TASK}\n    function: {name}\n    rules:\n{rules}",
            self.signature.prototype()
        )
    }
}

/// What a task's rules share.
struct Parts {
    /// The keys that say what its scenarios are, each with its YAML.
    recipe: Vec<(&'static str, String)>,
    /// The lines that say what is compared.
    judged: String,
    /// The `after` of a second rule.
    later: Option<String>,
}

fn conditions(Behaviour { condition, when, .. }: &Behaviour) -> String {
    let both = [("where", condition), ("when", when)].into_iter().filter(|(_, all)| !all.is_empty());
    both.map(|(key, all)| format!("{INDENT}{key}: {}", scalar(&all.join(" && ")))).join("")
}

/// In quotes, if YAML would not read it as it stands.
fn scalar(text: &str) -> String {
    if text.contains(['#', ':', '\\']) { serde_json::json!(text).to_string() } else { text.into() }
}

/// The lines under a rule's key.
fn block(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{INDENT}  {line}")).collect()
}
