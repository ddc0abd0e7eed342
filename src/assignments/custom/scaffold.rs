//! A first draft of an assignment, guessed from a model solution's prototypes.

use crate::{
    compile::Declared,
    domain::{Length, MAIN, Parameter, Signature, Type},
    project::Project,
    source::{Edits, Source},
};

const HEAD: &str = include_str!("../../../templates/assignment.yaml");
/// From the boldest. A model that cannot take one may take the next.
pub const RANGES: [&str; 3] = ["-100..100", "0..20", "1..3"];
const LENGTHS: &[&str] =
    &["n", "m", "len", "length", "size", "count", "num", "rows", "cols", "columns", "width", "height"];
const READERS: &[&str] = &["fscanf", "fgets", "fgetc", "getc", "fread", "getline"];
const DATA_FILE: &str = "data.txt";
const TYPED: &str = "\"{typed}\\n\"";
pub(super) const MARKS_A_TASK: usize = 10;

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
}

/// `files` are the lines that name the assignment's files.
pub fn rubric(title: &str, files: &str, source: &Source, tasks: &[Draft]) -> String {
    let head = HEAD
        .replace("@FILES@\n", files)
        .replace("@TITLE@", &format!("{title:?}"))
        .replace("@MARKS@", &(MARKS_A_TASK * tasks.len()).to_string());
    let tasks = tasks.iter().zip(1..).map(|(Draft { signature, range, has_again }, number)| {
        let (name, mut inputs) = (&signature.name, inputs(signature, range, source));
        let reads = ["scanf", "getchar", "fgets"].iter().any(|word| source.calls(name, word));
        let has_file = inputs.iter().any(|line| line.ends_with(DATA_FILE));
        let has_text = has_file || inputs.iter().any(|line| line.ends_with(TYPED));
        let reads = reads && !has_text;
        inputs.extend((reads || has_text).then(|| format!("typed: {{ length: {}, each: {range} }}", if has_text { "1..12" } else { "12" })));
        let rolls = ["rand", "random"].iter().any(|word| source.calls(name, word));
        inputs.extend(rolls.then(|| "rolls: { length: 20, each: 0..32767 }".into()));
        let inputs: String = inputs.iter().map(|line| format!("\n          {line}")).collect();
        let keys = [(has_file, format!("\n        files: {{ {DATA_FILE}: \"{{lines(typed)}}\" }}")), (reads, format!("\n        stdin: {TYPED}")), (rolls, "\n        random: \"{rolls}\"".into())];
        let stdin: String = keys.into_iter().filter_map(|(is_needed, key)| is_needed.then_some(key)).collect();
        let recipe = |written: String| if inputs.is_empty() { stdin.clone() } else { format!("\n        inputs: {written}{stdin}") };
        let (first, second) = (recipe(format!("&inputs{number}{inputs}")), recipe(format!("*inputs{number}")));
        let again = format!(
            "      - id: task{number}-again\n        title: it is right when it is called again\n        marks: 1\n        \
             hint: A global or static variable keeps its value from the last call.\n        \
             again: true\n        requires: [task{number}-any]\n        generate: 30{second}\n"
        );
        format!(
            "\n  # {}\n  - id: task{number}\n    title: {name}\n    marks: {MARKS_A_TASK}\n    function: {name}\n    rules:\n      \
             - id: task{number}-any\n        title: it does what the handout says\n        marks: {}\n        again: false\n        generate: 100{first}\n{}",
            signature.prototype(),
            MARKS_A_TASK - usize::from(*has_again),
            if *has_again { &again } else { "" }
        )
    });
    head + &tasks.collect::<String>()
}

fn inputs(signature: &Signature, range: &str, source: &Source) -> Vec<String> {
    let parameters = &signature.parameters;
    let is_length = |name: &str| {
        let name = name.to_lowercase();
        LENGTHS.iter().any(|word| {
            name.trim_end_matches(|c: char| c.is_ascii_digit()) == *word
                || word.len() > 2 && (name.starts_with(word) || name.ends_with(word))
        })
    };
    let is_whole = |of: &Type| {
        matches!(of, Type::Int)
            || matches!(of, Type::Integer { enumerators, .. } if enumerators.is_empty())
            || matches!(of, Type::Const(of) if **of == Type::Int)
    };
    let wholes = || (0..parameters.len()).filter(|at| is_whole(&parameters[*at].of));
    let mut lengths: Vec<_> = wholes().filter(|at| is_length(&parameters[*at].name)).collect();
    // Whatever its name, the number after an array is probably its length.
    let is_array =
        |of: &Type| matches!(of, Type::Array(to, _) if is_open(of) && *to.innermost() != Type::Char);
    lengths.extend(wholes().find(|at| lengths.is_empty() && *at > 0 && is_array(&parameters[at - 1].of)));
    let has_array =
        parameters.iter().any(|parameter| matches!(parameter.of, Type::Array(..) | Type::Pointer(_)));
    let input = |(at, parameter): (usize, &Parameter)| {
        let length = lengths
            .iter()
            .find(|other| **other > at)
            .or(lengths.last())
            .map(|other| &parameters[*other].name);
        let input = match (&parameter.of, length) {
            // The first is there to be read, and any other is new.
            (of, _) if is_file_name(parameter, source, signature) && *of.innermost() == Type::Char => {
                if parameters[..at].iter().any(|earlier| is_file_name(earlier, source, signature)) {
                    format!("{}.txt", parameter.name)
                } else {
                    DATA_FILE.into()
                }
            }
            // Of two streams, the first is read.
            (Type::Stream, _) => {
                let is_first = !parameters[..at].iter().any(|earlier| earlier.of == Type::Stream);
                if is_first && READERS.iter().any(|word| source.calls(&signature.name, word)) {
                    TYPED
                } else {
                    "out"
                }
                .into()
            }
            _ if lengths.contains(&at) && has_array => {
                if range.starts_with('1') { range } else { "1..10" }.into()
            }
            (Type::Pointer(to) | Type::Array(to, Length::Constant(_)), _)
                if *to.innermost() == Type::Char
                    && !matches!(**to, Type::Array(..))
                    && is_open(&parameter.of) =>
            {
                let room = if matches!(**to, Type::Const(_)) { "" } else { ", capacity: 100" };
                format!("{{ length: 0..20, alphabet: \"a-eA-E0-2 \"{room} }}")
            }
            // One that follows the length, and is not declared as an array, is where a result goes.
            (Type::Pointer(to), Some(length))
                if lengths.iter().any(|other| *other > at) || at == lengths[0] + 1 && lengths[0] == 0 =>
            {
                format!("{{ length: {length}, each: {} }}", value(to, range))
            }
            (Type::Array(to, _), length) if is_open(&parameter.of) => {
                format!("{{ length: {}, each: {} }}", length.map_or("10", |name| name), value(to, range))
            }
            (of, _) => value(of, range),
        };
        format!("{}: {input}", parameter.name)
    };
    parameters.iter().enumerate().map(input).collect()
}

fn is_file_name(parameter: &Parameter, source: &Source, signature: &Signature) -> bool {
    let (function, name) = (source.function(&signature.name), &parameter.name);
    let is_opened = |at: usize| source.at(at) == "fopen" && source.at(at + 2) == name;
    function.is_some_and(|function| function.tokens.clone().any(is_opened))
}

fn is_open(of: &Type) -> bool {
    matches!(of, Type::Pointer(_))
        || matches!(of, Type::Array(_, Length::Constant(length)) if length.is_empty())
}

fn value(of: &Type, range: &str) -> String {
    match of {
        Type::Const(of) | Type::Pointer(of) => value(of, range),
        Type::Array(element, Length::Constant(length))
            if matches!(**element, Type::Char) || **element == Type::Char.constant() =>
        {
            format!("{{ length: \"0..{length} - 1\", alphabet: a-e }}")
        }
        Type::Array(element, Length::Fixed(length)) if **element == Type::Char => {
            format!("{{ length: 0..{}, alphabet: a-e }}", length.saturating_sub(1))
        }
        Type::Array(element, _)
            if *element.innermost() == Type::Char && matches!(**element, Type::Array(..)) =>
        {
            "{ each: a..c }".into()
        }
        Type::Array(element, _) => format!("{{ each: {} }}", value(element, range)),
        Type::Struct { fields, .. } if of.is_union() => {
            let choices: Vec<_> = fields
                .iter()
                .map(|(name, of)| format!("{{ fields: {{ {name}: {} }} }}", value(of, range)))
                .collect();
            format!("[{}]", choices.join(", "))
        }
        Type::Integer { enumerators, .. } if !enumerators.is_empty() => {
            format!("[{}]", enumerators.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "))
        }
        Type::Bits { of, .. } if matches!(&**of, Type::Integer { enumerators, .. } if !enumerators.is_empty()) => {
            value(of, range)
        }
        Type::Bits { of, count, .. } => {
            let is_signed = !matches!(**of, Type::Bool | Type::Integer { is_signed: false, .. });
            format!("0..{}", (1_i64 << (count - u8::from(is_signed)).min(7)) - 1)
        }
        Type::Struct { fields, .. } => {
            let fields: Vec<_> =
                fields.iter().map(|(name, of)| format!("{name}: {}", value(of, range))).collect();
            format!("{{ fields: {{ {} }} }}", fields.join(", "))
        }
        Type::Bool => "[false, true]".into(),
        Type::Char => "[a..e, A..E, 0..2]".into(),
        Type::Integer { is_signed: false, .. } => range.replace("-100", "0"),
        _ => range.into(),
    }
}

/// What each C file of a template starts with.
pub(super) fn heading(title: &str) -> String {
    format!(
        "/*\n * {}\n *\n * Name:\n * Student ID:\n */\n#define _CRT_SECURE_NO_WARNINGS\n",
        title.replace("*/", "")
    )
}

/// A header of the model's, without the functions that it defines.
pub fn header_template(source: &Source) -> String {
    let mut edits = Edits::default();
    source.functions().iter().for_each(|function| edits.replace(source.span(&function.tokens), ""));
    edits.apply(source.text())
}

/// A model file's includes, constants and types, and a stub under the comment of each function.
pub fn template(title: &str, source: &Source, functions: &[&Signature], has_main: bool) -> String {
    let mut text = heading(title);
    text.extend(source.preamble().map(|part| format!("{part}\n")));
    for (signature, function) in
        functions.iter().filter_map(|signature| Some((signature, source.function(&signature.name)?)))
    {
        let unused: String =
            signature.parameters.iter().map(|parameter| format!("    (void){};\n", parameter.name)).collect();
        let result = match &signature.returns {
            Type::Void => String::new(),
            of @ Type::Struct { .. } => {
                format!("    {} = {{0}};\n    return result;\n", of.declare("result"))
            }
            _ => "    return 0;\n".into(),
        };
        text += &format!(
            "\n{}{}\n{{\n{unused}{result}}}\n",
            source.comment_above(function),
            source.header(function)
        );
    }
    if !has_main {
        return text;
    }
    text + "\n/* Try your functions out here. This is not marked. */\nint main(void)\n{\n    return 0;\n}\n"
}
