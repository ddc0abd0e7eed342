//! Plants disguised copies in a made-up class, and counts how many of them are ranked first.
//!
//!     cargo bench --bench copying -- [--compare50 PROGRAM] [--seed N]
//!
//! Each honest student writes each function in one of three ways, which are the drafts benchmark's, and adds quirks of their own.
//! That makes honest work far more alike than it is in a real class. Fails if compare50 ranks better.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::Parser;
use itertools::Itertools;
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use roadtest::{copying::Class, source::Source};

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/drafts/tuned");
const FUNCTIONS: usize = 14;
/// Each adds to the one before.
const DISGUISES: [&str; 3] = ["renamed", "reformatted and reordered", "padded, and a quarter rewritten"];
const OF_EACH: usize = 10;
/// Of the places where there could be one, in percent.
const QUIRKS: u32 = 12;

#[derive(Parser)]
struct Options {
    #[arg(long)]
    compare50: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A function's tokens, each with whether it names a variable.
type Function = Vec<(String, bool)>;

struct Maker {
    /// Three ways to write each function.
    ways: Vec<Vec<Function>>,
    random: ChaCha8Rng,
}

fn ways() -> Result<Vec<Vec<Function>>> {
    let mut all = Vec::new();
    for folder in fs::read_dir(MODELS)?.flatten().map(|entry| entry.path()).sorted() {
        let read = |name| fs::read_to_string(folder.join(name)).map(Source::new);
        let files = [read("solution.c")?, read("first.c")?, read("second.c")?];
        let written = |source: &Source, name: &str| {
            let variables = source.variables();
            Some(
                source
                    .function(name)?
                    .tokens
                    .clone()
                    .map(|at| (source.at(at).to_owned(), variables.at(at).is_some()))
                    .collect_vec(),
            )
        };
        let names = files[0].functions().iter().map(|function| files[0].name(function));
        all.extend(
            names.filter_map(|name| files.iter().map(|file| written(file, name)).collect::<Option<Vec<_>>>()),
        );
    }
    all.sort_by_key(|three| std::cmp::Reverse(three.iter().map(Vec::len).min()));
    all.truncate(FUNCTIONS);
    Ok(all)
}

impl Maker {
    fn with_quirks(&mut self, function: &Function) -> Function {
        let variables = function.iter().filter(|(_, is_variable)| *is_variable).cloned().collect_vec();
        let (mut own, mut depth) = (Function::new(), 0);
        for (at, token) in function.iter().enumerate() {
            depth += i32::from(token.0 == "(") - i32::from(token.0 == ")");
            let is_in_body = function[..at].iter().any(|(word, _)| word == "{");
            let choices: &[&str] = match &*token.0 {
                _ if !is_in_body || !self.random.random_ratio(QUIRKS, 100) => &["@"],
                ";" if depth == 0 => &[
                    "; printf ( \"%d\" , $ ) ;",
                    "; if ( $ < 0 ) $ = 0 ;",
                    "; $ = $ ;",
                    "; int spare = $ + $ ;",
                    "; assert ( $ != $ ) ;",
                ],
                "<" => &["+ 1 <=", "<= - 1 +", "!="],
                ">" => &[">= 1 +", "- 1 >="],
                "++" => &["+= 1"],
                "0" | "1" => &["( @ )", "@ + 0", "2"],
                _ => &["@"],
            };
            for word in choices.choose(&mut self.random).unwrap_or(&"@").split(' ') {
                own.push(match word {
                    "@" => token.clone(),
                    "$" => variables.choose(&mut self.random).unwrap_or(token).clone(),
                    _ => (word.into(), false),
                });
            }
        }
        own
    }

    fn own_work(&mut self, function: usize) -> Function {
        let way = self.ways[function][self.random.random_range(0..3)].clone();
        self.with_quirks(&way)
    }

    fn copy_of(&mut self, work: &[Function], disguise: usize) -> Vec<Function> {
        let mut copy = work.to_vec();
        if disguise >= 2 {
            for (nth, function) in copy.iter_mut().enumerate() {
                *function = if self.random.random_ratio(1, 4) {
                    self.own_work(nth)
                } else {
                    self.with_quirks(function)
                };
            }
        }
        if disguise >= 1 {
            copy.shuffle(&mut self.random);
        }
        copy
    }

    /// Everybody has names and a layout of their own.
    fn text(&mut self, work: &[Function]) -> String {
        let (mut names, after_brace) = (HashMap::new(), if self.random.random() { "\n" } else { " " });
        let mut word = |(word, is_variable): &(String, bool)| match &**word {
            _ if *is_variable => names
                .entry(word.clone())
                .or_insert_with(|| format!("v{} ", self.random.random::<u16>()))
                .clone(),
            "{" | "}" => format!("{word}{after_brace}"),
            _ => format!("{word}{}", if word == ";" { "\n" } else { " " }),
        };
        work.iter().map(|function| function.iter().map(&mut word).join("")).join("\n\n")
    }

    /// The texts, and each planted pair under its disguise.
    fn class(&mut self, size: usize) -> (Vec<String>, HashMap<BTreeSet<usize>, usize>) {
        let honest = size - DISGUISES.len() * OF_EACH;
        let mut all = (0..honest)
            .map(|_| (0..self.ways.len()).map(|nth| self.own_work(nth)).collect_vec())
            .collect_vec();
        for nth in 0..size - honest {
            all.push(self.copy_of(&all[nth], nth / OF_EACH));
        }
        // A student's place in the class must give nothing away.
        let mut places = (0..size).collect_vec();
        places.shuffle(&mut self.random);
        let planted = (0..size - honest)
            .map(|nth| ([places[nth], places[honest + nth]].into(), nth / OF_EACH))
            .collect();
        (
            all.iter()
                .zip(&places)
                .sorted_by_key(|(_, place)| **place)
                .map(|(work, _)| self.text(work))
                .collect(),
            planted,
        )
    }
}

fn ours(folder: &Path, size: usize) -> Result<Vec<BTreeSet<usize>>> {
    let texts = (0..size)
        .map(|nth| fs::read_to_string(folder.join(format!("s{nth}.c"))))
        .collect::<Result<Vec<_>, _>>()?;
    let pairs = Class::new(&texts.iter().map(String::as_str).collect_vec(), &[]).pairs(size);
    Ok(pairs.into_iter().map(|pair| pair.files.into()).collect())
}

/// With only the pass that it ranks by, which is its quickest.
fn theirs(program: &Path, folder: &Path, size: usize, count: usize) -> Result<Vec<BTreeSet<usize>>> {
    let mut command = Command::new(program);
    command.current_dir(folder).args((0..size).map(|nth| format!("s{nth}.c"))).args([
        "-p",
        "structure",
        "-o",
        "found",
        "-n",
        &count.to_string(),
    ]);
    ensure!(command.output()?.status.success(), "compare50 failed");
    let name = regex_lite::Regex::new(r"\bs(\d+)\.c\b")?;
    let pair = |nth: usize| {
        let page = fs::read_to_string(folder.join(format!("found/match_{nth}.html")))?;
        name.captures_iter(&page).map(|found| Ok(found[1].parse()?)).collect::<Result<BTreeSet<usize>>>()
    };
    (1..=count).map(pair).collect()
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut maker = Maker { ways: ways()?, random: ChaCha8Rng::seed_from_u64(options.seed) };
    println!("| Students | Tool | {} | Seconds |\n|--:|---|--:|--:|--:|--:|", DISGUISES.join(" | "));
    for size in [200, 1000, 10_000] {
        let ((texts, planted), folder) = (maker.class(size), tempfile::tempdir()?);
        texts
            .iter()
            .enumerate()
            .try_for_each(|(nth, text)| fs::write(folder.path().join(format!("s{nth}.c")), text))?;
        let row = |tool: &str, rank: &dyn Fn() -> Result<Vec<BTreeSet<usize>>>| {
            let (start, ranked) = (Instant::now(), rank()?);
            let (seconds, found) = (
                start.elapsed().as_secs_f64(),
                ranked.iter().take(planted.len()).filter_map(|pair| planted.get(pair)).counts(),
            );
            let cells = (0..DISGUISES.len())
                .map(|nth| format!("{} of {OF_EACH}", found.get(&nth).unwrap_or(&0)))
                .join(" | ");
            println!("| {size} | {tool} | {cells} | {seconds:.2} |");
            anyhow::Ok(found.values().sum::<usize>())
        };
        let found = row("roadtest", &|| ours(folder.path(), size))?;
        if let Some(program) = options.compare50.as_ref().filter(|_| size <= 1000) {
            ensure!(
                row("compare50", &|| theirs(program, folder.path(), size, planted.len()))? <= found,
                "compare50 ranks better"
            );
        }
    }
    Ok(())
}
