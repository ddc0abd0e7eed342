//! A course's folder of tests for a whole program, in any of the usual layouts.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use alphanumeric_sort::compare_str;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use wildmatch::WildMatch;

use super::test_names::{self, Part};
use crate::{
    domain::{Bytes, StartingFile, is_binary},
    intake::{Candidate, decode, read_file},
};

const MAX_TESTS: usize = 10_000;
const MAX_FILE_MB: u64 = 16;
const MAX_TOTAL_MB: usize = 100;
pub const MAX_STARTING_FILES: usize = 32;

#[derive(Default)]
pub struct Tests {
    /// By name, with any numbers in their order.
    pub all: Vec<Arc<Test>>,
    /// Each file that they were read from, by its path in the folder.
    pub files: Vec<(String, Bytes)>,
    /// The files that belong to no test.
    pub strays: Vec<String>,
}

#[derive(Default)]
pub struct Test {
    pub name: String,
    /// Without the program's name.
    pub arguments: Vec<String>,
    pub stdin: Bytes,
    pub files: Vec<StartingFile>,
    /// What the course expects, each with the path of its file. The model must agree.
    pub expected: Vec<(Part, String, Bytes)>,
}

impl Tests {
    /// Every test starts with each loose file that the `model` names.
    pub fn read(folder: &Path, model: &[Candidate]) -> Result<Self> {
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let paths = list(folder)?;
        let (mut tests, mut total) = (Self::default(), 0);
        let mut read = |path: &str| {
            let bytes = Bytes::from(read_file(&folder.join(path), MAX_FILE_MB)?);
            total += bytes.len();
            ensure!(total <= MAX_TOTAL_MB << 20, "the tests are over the limit of {MAX_TOTAL_MB} MB");
            tests.files.push((path.into(), bytes.clone()));
            Ok(as_on_linux(bytes))
        };
        let (named, mut strays) = test_names::sort_out(&paths);
        ensure!(
            !named.is_empty(),
            "{} has no test. A test is a file such as NAME.in, NAME.args or input1.txt",
            folder.display()
        );
        ensure!(named.len() <= MAX_TESTS, "there are more tests than the limit of {MAX_TESTS}");
        let (is_alone, loose) = (named.len() == 1, strays.clone());
        let texts = model.iter().map(|file| decode(&file.bytes)).collect_vec();
        let in_model = texts
            .iter()
            .flat_map(|text| text.split('"'))
            .filter(|part| loose.iter().any(|path| part.ends_with(path)))
            .map(String::from)
            .collect_vec();
        let mut shared = BTreeMap::<String, Bytes>::new();
        for (name, parts) in named {
            let shown = |path: &str| folder.join(path).display().to_string();
            if let Some(((_, one), (_, other))) =
                parts.iter().sorted().tuple_windows().find(|(one, other)| one.0 == other.0)
            {
                bail!("{} and {} say the same thing about one test. Remove one", shown(one), shown(other));
            }
            let has_input =
                parts.iter().any(|(part, _)| matches!(part, Part::Input | Part::Arguments | Part::File(_)));
            ensure!(
                has_input || is_alone,
                "{} has no input to go with it, such as {name}.in or {name}.args",
                shown(parts[0].1)
            );
            let mut test = Test { name, ..Test::default() };
            for (part, path) in parts {
                match (part, read(path)?) {
                    (Part::Input, bytes) => test.stdin = bytes,
                    (Part::Arguments, bytes) => {
                        test.arguments = words(&decode(&bytes)).with_context(|| shown(path))?
                    }
                    (Part::File(name), contents) => test.files.push(StartingFile { name, contents }),
                    (part, bytes) => test.expected.push((part, shown(path), bytes)),
                }
            }
            // An argument may name a file that lies among the tests, as `words.txt` or `tests/words.txt`.
            for word in test.arguments.iter().chain(&in_model) {
                let is_named = |path: &&str| word == path || word.ends_with(&format!("/{path}"));
                let name = word.trim_start_matches("./");
                if let Some(path) = loose
                    .iter()
                    .copied()
                    .find(is_named)
                    .filter(|_| test.files.iter().all(|file| file.name != name))
                {
                    let contents = shared.get(path).cloned().map_or_else(|| read(path), Ok)?;
                    shared.insert(path.into(), contents.clone());
                    test.files.push(StartingFile { name: name.into(), contents });
                    strays.retain(|other| *other != path);
                }
            }
            ensure!(
                test.files.len() <= MAX_STARTING_FILES,
                "the test {} starts with more files than the limit of {MAX_STARTING_FILES}",
                test.name
            );
            tests.all.push(test.into());
        }
        tests.all.sort_by(|one, other| compare_str(&one.name, &other.name));
        tests.strays =
            strays.into_iter().filter(|path| !test_names::is_no_data(path)).map(String::from).collect();
        Ok(tests)
    }

    pub fn describe_strays(&self, folder: &str) -> String {
        const SHOWN: usize = 5;
        let more = if self.strays.len() > SHOWN {
            format!(" and {} more", self.strays.len() - SHOWN)
        } else {
            String::new()
        };
        format!(
            "these files in {folder} belong to no test: {}{more}",
            self.strays.iter().take(SHOWN).join(", ")
        )
    }

    /// By a name, a pattern such as `edge*`, or a range such as `t1..t20`.
    pub fn select(&self, wanted: &str) -> Vec<Arc<Test>> {
        let position = |name: &str| self.all.iter().position(|test| test.name == name);
        let range =
            wanted.split_once("..").and_then(|(first, last)| Some(position(first)?..=position(last)?));
        match position(wanted).map(|at| at..=at).or(range) {
            Some(range) => self.all.get(range).unwrap_or_default().into(),
            None => {
                let pattern = WildMatch::new(wanted);
                self.all.iter().filter(|test| pattern.matches(&test.name)).cloned().collect()
            }
        }
    }
}

impl Test {
    pub fn byte_count(&self) -> usize {
        self.stdin.len()
            + self.arguments.iter().map(String::len).sum::<usize>()
            + self.files.iter().map(|file| file.contents.len()).sum::<usize>()
    }
}

/// As a shell splits them.
pub fn words(line: &str) -> Result<Vec<String>> {
    let words = shlex::split(line).context("a quote is left open")?;
    let is_for_the_shell =
        |word: &&str| matches!(*word, "<" | ">" | ">>" | "|" | "2>") && words.iter().any(|own| own == word);
    match line.split_whitespace().find(is_for_the_shell) {
        Some(sign) => {
            bail!("no shell reads these arguments, so `{sign}` does nothing. Remove it, or put it in quotes")
        }
        None if line.contains('\0') => bail!("an argument cannot hold a 0 byte"),
        None => Ok(words),
    }
}

/// Each file's path in the folder. Hidden ones are no part of any test.
fn list(folder: &Path) -> Result<Vec<String>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_name().to_string_lossy().starts_with('.') && entry.file_name() != "__MACOSX"
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let paths: Vec<PathBuf> =
        entries.map_ok(walkdir::DirEntry::into_path).take(10 * MAX_TESTS).try_collect()?;
    ensure!(
        paths.len() < 10 * MAX_TESTS,
        "{} holds too many files to be a folder of tests",
        folder.display()
    );
    Ok(paths
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_string_lossy().into()))
        .collect())
}

/// Text that Windows saved, as a program there would read it. Anything else stays as it is.
fn as_on_linux(bytes: Bytes) -> Bytes {
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        let text = decode(&bytes);
        if !is_binary(text.as_bytes()) && !text.contains(char::REPLACEMENT_CHARACTER) {
            return text.into();
        }
    }
    if !bytes.contains(&b'\r') || is_binary(&bytes) {
        return bytes;
    }
    bytes
        .iter()
        .enumerate()
        .filter(|(at, _)| !bytes[*at..].starts_with(b"\r\n"))
        .map(|(_, byte)| *byte)
        .collect_vec()
        .into()
}
