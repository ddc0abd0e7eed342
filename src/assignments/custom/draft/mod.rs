//! A first draft of an assignment, guessed from a model solution's prototypes.

mod handles;
mod inputs;
mod pointers;
pub mod program;
pub mod template;

pub use self::handles::lacks_constructor;
use self::{
    handles::Sequences,
    inputs::{DATA_FILE, TYPED, inputs},
    pointers::Guesser,
};
use crate::{
    compile::Declared,
    domain::{MAIN, Signature, Type},
    project::Project,
    source::Source,
};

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

#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub signature: &'a Signature,
    /// Of its numbers.
    pub range: &'a str,
    /// Whether it has a rule about being called again.
    pub has_again: bool,
    /// Those that can make and change what it takes, if that is opaque.
    pub others: &'a [Signature],
}

/// `files` are the lines that name the assignment's files.
pub fn rubric(title: &str, files: &str, source: &Source, tasks: &[Draft]) -> String {
    let head = HEAD
        .replace("@FILES@\n", files)
        .replace("@TITLE@", &format!("{title:?}"))
        .replace("@MARKS@", &(MARKS_A_TASK * tasks.len()).to_string());
    head + &tasks.iter().zip(1..).map(|(task, number)| task.written(number, source)).collect::<String>()
}

impl Draft<'_> {
    /// The keys that say what its scenarios are, each with its YAML.
    fn recipe(&self, sequences: Option<&Sequences>, source: &Source) -> Vec<(&'static str, String)> {
        let (name, range) = (&self.signature.name, self.range);
        let mut inputs = sequences.map_or_else(|| inputs(self.signature, range, source), Sequences::inputs);
        let reads = ["scanf", "getchar", "fgets"].iter().any(|word| source.calls(name, word));
        let has_file = inputs.iter().any(|line| line.ends_with(DATA_FILE));
        let has_text = has_file || inputs.iter().any(|line| line.ends_with(TYPED));
        let reads = reads && !has_text;
        inputs.extend((reads || has_text).then(|| {
            format!("typed: {{ length: {}, each: {range} }}", if has_text { "1..12" } else { "12" })
        }));
        let rolls = ["rand", "random"].iter().any(|word| source.calls(name, word));
        inputs.extend(rolls.then(|| "rolls: { length: 20, each: 0..32767 }".into()));
        let keys = [
            ("before", sequences.map(|sequences| block(&sequences.before())).unwrap_or_default()),
            ("inputs", block(&inputs)),
            (
                "files",
                if has_file { format!(" {{ {DATA_FILE}: \"{{lines(typed)}}\" }}") } else { String::new() },
            ),
            ("stdin", if reads { format!(" {TYPED}") } else { String::new() }),
            ("random", if rolls { " \"{rolls}\"".into() } else { String::new() }),
        ];
        keys.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    fn written(&self, number: usize, source: &Source) -> String {
        let Self { signature, range, has_again, others } = *self;
        let (name, guesser) = (&signature.name, Guesser { signature, range, source });
        let sequences = Sequences::of(signature, others, range, source);
        let recipe = self.recipe(sequences.as_ref(), source);
        // The first rule names each block of lines, and the others use that name.
        let keys = |is_first: bool| {
            let line = |(key, text): &(&str, String)| match (text.starts_with('\n'), is_first) {
                (true, true) => format!("\n        {key}: &{key}{number}{text}"),
                (true, false) => format!("\n        {key}: *{key}{number}"),
                (false, _) => format!("\n        {key}:{text}"),
            };
            recipe.iter().map(line).collect::<String>()
        };
        let rule = |id: &str, title: &str, marks: usize, rest: String| {
            format!(
                "      - id: task{number}-{id}\n        title: {title}\n        marks: {marks}\n        {rest}\n"
            )
        };
        let comparing =
            guesser.comparing().iter().map(|line| format!("\n        {line}")).collect::<String>();
        let after = sequences.as_ref().map(Sequences::after).filter(|lines| !lines.is_empty());
        let after = after.map(|lines| format!("\n        after:{}", block(&lines)));
        // What it does to an opaque value shows only in later calls. What it returns gets a rule of its own.
        let (after_first, after_second) =
            if sequences.as_ref().is_some_and(Sequences::has_answer) { (None, after) } else { (after, None) };
        let has_leaks = guesser.may_leak();
        let marks = MARKS_A_TASK - usize::from(has_again) - if has_leaks { MARKS_FOR_LEAKS } else { 0 };
        let for_second = if after_second.is_some() { marks / 2 } else { 0 };
        let (requires, judged) =
            (format!("requires: [task{number}-any]"), comparing + &after_first.unwrap_or_default());

        let mut rules = rule(
            "any",
            "it does what the handout says",
            marks - for_second,
            format!("again: false\n        generate: 100{}{judged}", keys(true)),
        );
        rules.extend(after_second.map(|after| {
            rule(
                "after",
                "it leaves the rest as it should be",
                for_second,
                format!("again: false\n        {requires}\n        generate: 100{}{after}", keys(false)),
            )
        }));
        rules.extend(has_leaks.then(|| {
            let rest = format!(
                "compare: [leaks]\n        again: false\n        {requires}\n        generate: 50{}",
                keys(false)
            );
            rule("leaks", "it leaks no memory", MARKS_FOR_LEAKS, rest)
        }));
        rules.extend(has_again.then(|| {
            let hint = "hint: A global or static variable keeps its value from the last call.";
            rule(
                "again",
                "it is right when it is called again",
                1,
                format!(
                    "{hint}\n        again: true\n        {requires}\n        generate: 30{}{judged}",
                    keys(false)
                ),
            )
        }));
        format!(
            "\n  # {}\n  - id: task{number}\n    title: {name}\n    marks: {MARKS_A_TASK}\n    function: {name}\n    rules:\n{rules}",
            signature.prototype()
        )
    }
}

/// The lines under a rule's key.
fn block(lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n          {line}")).collect()
}
