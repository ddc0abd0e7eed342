//! Which test a file belongs to, and what it says, from its path alone.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Input,
    Arguments,
    /// One that the test starts with, by the name that the program opens.
    File(String),
    Output,
    Errors,
    Status,
}

/// What a file's ending, its folder or a word of its name may call each part.
const WORDS: [(Part, &[&str]); 5] = [
    (Part::Input, &["in", "input", "inputs", "stdin", "inp"]),
    (Part::Arguments, &["args", "arguments", "argv"]),
    (
        Part::Output,
        &["out", "output", "outputs", "stdout", "ans", "answer", "answers", "expected", "exp", "sol"],
    ),
    (Part::Errors, &["err", "stderr"]),
    (Part::Status, &["rc", "status"]),
];

/// Each test's files.
pub type Named<'a> = BTreeMap<String, Vec<(Part, &'a str)>>;

/// With the paths that belong to no test.
pub fn sort_out(paths: &[String]) -> (Named<'_>, Vec<&str>) {
    // A folder holds a test's starting files if a file beside it has its name, as `NAME.args` has.
    let stems: HashSet<_> = paths.iter().filter_map(|path| by_ending(path)).map(|(name, _)| name).collect();
    let as_starting_file = |path: &str| {
        let (at, _) = path.match_indices('/').find(|(at, _)| stems.contains(&path[..*at]))?;
        Some((path[..at].to_owned(), Part::File(path[at + 1..].into())))
    };
    let (mut named, mut others) = (Named::new(), Vec::new());
    for path in paths {
        match as_starting_file(path).or_else(|| part_of(path)) {
            Some((name, part)) => named.entry(name).or_default().push((part, path)),
            None => others.push(path.as_str()),
        }
    }
    // With a folder for each test, whatever else lies there is a starting file.
    others.retain(|path| {
        let Some((at, _)) = path.match_indices('/').find(|(at, _)| named.contains_key(&path[..*at])) else {
            return true;
        };
        named.entry(path[..at].into()).or_default().push((Part::File(path[at + 1..].into()), path));
        false
    });
    (named, others)
}

/// Whether a file is plainly a description or a script.
pub fn is_no_data(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let ending = name.rsplit('.').next().unwrap_or_default();
    name.starts_with("readme")
        || matches!(ending, "md" | "desc" | "sh" | "bat" | "py" | "c" | "makefile" | "ini" | "db")
}

fn meaning(word: &str) -> Option<Part> {
    WORDS
        .iter()
        .find(|(_, words)| words.iter().any(|own| word.eq_ignore_ascii_case(own)))
        .map(|(part, _)| part.clone())
}

fn without_txt(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, ending)| ["txt", "dat"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
        .map_or(path, |(stem, _)| stem)
}

fn by_ending(path: &str) -> Option<(&str, Part)> {
    let (stem, ending) = without_txt(path).rsplit_once('.')?;
    Some((stem, meaning(ending)?))
}

/// The ending decides, then a folder such as `in/`, and then a word as in `input1.txt`.
fn part_of(path: &str) -> Option<(String, Part)> {
    let ending = by_ending(path);
    let stem = ending.as_ref().map_or(without_txt(path), |(stem, _)| stem);
    let (folders, file) = stem.rsplit_once('/').unwrap_or(("", stem));
    let is_apart = |c: char| matches!(c, '_' | '-' | '.' | ' ');
    let in_folder = |folder: &str| folder.split(is_apart).map(meaning).collect::<Option<Vec<_>>>()?.pop();
    let by_folder = folders.split('/').find_map(in_folder);
    let mut name = folders
        .split('/')
        .filter(|folder| !folder.is_empty() && in_folder(folder).is_none())
        .map(String::from)
        .collect_vec();
    if ending.is_none() && is_no_data(path) {
        return None;
    }
    // Words and numbers, with the signs between them. `testInput1` has three.
    let pieces = file.as_bytes().chunk_by(|one, other| {
        one.is_ascii_digit() == other.is_ascii_digit()
            && is_apart(char::from(*one)) == is_apart(char::from(*other))
            && !(one.is_ascii_lowercase() && other.is_ascii_uppercase())
    });
    let pieces = pieces.map(|piece| str::from_utf8(piece).unwrap_or_default()).collect_vec();
    let known = ending.map(|(_, part)| part).or(by_folder.clone());
    let part = known.clone().or_else(|| pieces.iter().rev().find_map(|piece| meaning(piece)))?;
    // `bad-input.in` keeps its whole name, and `input1.in` goes with `output1.out`.
    let only_numbers =
        pieces.iter().all(|piece| meaning(piece).is_some() || !piece.contains(char::is_alphabetic));
    let is_label = |piece: &&str| match (meaning(piece), &known) {
        (Some(own), None) => own == part || own == Part::Output && part != Part::Input,
        (Some(own), Some(_)) => own == part && only_numbers,
        (None, _) => false,
    };
    let rest: String = pieces
        .iter()
        .filter(|piece| !is_label(piece))
        .copied()
        .dedup_by(|one, other| one.starts_with(is_apart) && other.starts_with(is_apart))
        .collect();
    name.extend(Some(rest.trim_matches(is_apart).to_owned()).filter(|rest| !rest.is_empty()));
    Some((if name.is_empty() { "test".into() } else { name.join("/") }, part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(paths: &str) -> String {
        let paths = paths.split(' ').map(String::from).collect_vec();
        let (named, others) = sort_out(&paths);
        let test = |(name, parts): (&String, &Vec<(Part, &str)>)| {
            format!("{name}: {}", parts.iter().map(|(part, _)| format!("{part:?}")).join(" "))
        };
        named.iter().map(test).chain(others.into_iter().map(String::from)).join(", ")
    }

    #[test]
    fn each_usual_layout_pairs_an_input_with_its_output() {
        for paths in [
            "1.in 1.out",
            "1.IN 1.Ans",
            "1.in.txt 1.expected.txt",
            "input1.txt output1.txt",
            "Input_1.txt expected_output_1.txt",
            "in/1.txt out/1.txt",
            "in/1.in out/1.out",
            "input/input1.txt expected_output/output1.txt",
            "1/input.txt 1/output.txt",
            "input.1 output.1",
            "input1.in output1.out",
        ] {
            assert_eq!(outline(paths), "1: Input Output", "{paths}");
        }
        assert_eq!(outline("test_in_2.txt test_out_2.txt"), "test_2: Input Output");
        assert_eq!(outline("sample/1.in secret/1.in"), "sample/1: Input, secret/1: Input");
    }

    #[test]
    fn a_name_may_hold_a_word_such_as_input() {
        assert_eq!(
            outline("bad-input.in bad-input.out no-output.args"),
            "bad-input: Input Output, no-output: Arguments"
        );
    }

    #[test]
    fn a_folder_with_a_tests_name_holds_its_starting_files() {
        assert_eq!(
            outline("a.args a/input.txt a/d/1.in words.txt"),
            r#"a: Arguments File("input.txt") File("d/1.in"), words.txt"#
        );
        assert_eq!(outline("a/args a/data.csv"), r#"a: Arguments File("data.csv")"#);
    }
}
