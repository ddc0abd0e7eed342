//! Blackboard: flat entries such as `Title_username_attempt_2019-04-30-23-59-00_project.c`, and a
//! receipt for each attempt. The word `attempt` and the receipt's labels follow the locale, so only
//! their places are relied on.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::digits;
use crate::intake::{Sender, Upload, decode, item::Item};

const STAMP: &str = "_0000-00-00-00-00-00";

pub struct Entry<'a> {
    /// The assignment's title and the username, either of which may hold a `_`.
    prefix: &'a str,
    word: &'a str,
    stamp: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        text.match_indices('_').find_map(|(at, _)| {
            let (stamp, rest) = text[at..].split_at_checked(STAMP.len())?;
            let fits =
                |(byte, model): (u8, u8)| if model == b'0' { byte.is_ascii_digit() } else { byte == model };
            // The download's own name ends in a stamp too.
            if !stamp.bytes().zip(STAMP.bytes()).all(fits) || ["", ".zip"].contains(&rest) {
                return None;
            }
            let (prefix, word) = text[..at].rsplit_once('_')?;
            let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_').unwrap_or(rest)) };
            let is_word = !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit());
            is_word.then_some(Self { prefix, word, stamp: &stamp[1..], file })
        })
    }
}

#[derive(Default)]
struct Attempt<'a> {
    receipt: String,
    files: Vec<(&'a Item, &'a str)>,
}

fn value(line: &str) -> &str {
    line.split_once([':', '：']).map_or("", |(_, value)| value.trim())
}

impl Attempt<'_> {
    /// From the receipt's first line, `Name: Full Name (username)`.
    fn name_and_username(&self, prefix: &str) -> Option<(&str, &str)> {
        let (name, username) = value(self.receipt.trim_start().lines().next()?)
            .strip_suffix([')', '）'])?
            .rsplit_once(['(', '（'])?;
        prefix.strip_suffix(username)?.ends_with('_').then_some((name.trim(), username))
    }

    /// Blackboard mangles some names. A comment can imitate these lines, so the last ones count.
    fn original_name(&self, entry: &str) -> Option<&str> {
        let mut lines = self.receipt.lines().rev().skip_while(|line| value(line) != entry);
        lines.nth(1).map(value).filter(|name| !name.is_empty() && !name.contains('/'))
    }
}

/// `None` if there is no receipt and the word before the stamp varies, as it would if it were a student's name.
pub fn read(items: &[Item], is_certain: bool) -> Option<Vec<Upload>> {
    let entries = items.iter().filter_map(|item| Some((Entry::parse(&item.name)?, item))).collect_vec();
    let mut attempts = BTreeMap::<_, Attempt>::new();
    for (entry, item) in &entries {
        let attempt = attempts.entry((entry.prefix, entry.stamp)).or_default();
        match entry.file {
            Some(file) => attempt.files.push((item, file)),
            None => attempt.receipt = decode(&item.read(1).unwrap_or_default()),
        }
    }
    let named =
        attempts.iter().filter_map(|((prefix, _), own)| Some((*prefix, own.name_and_username(prefix)?)));
    let (named, first) = (named.clone().collect::<HashMap<_, _>>(), named.into_iter().next());
    if !is_certain
        && first.is_none()
        && !entries.iter().map(|(entry, _)| entry.word.to_lowercase()).all_equal()
    {
        return None;
    }
    let title = first.and_then(|(prefix, (_, username))| prefix.strip_suffix(username));
    let title =
        title.unwrap_or_else(|| shared_start(&attempts.keys().map(|(prefix, _)| *prefix).collect_vec()));

    let upload = |((prefix, stamp), attempt): (&(&str, &str), &Attempt)| {
        let known = named.get(prefix);
        let guessed = prefix.strip_prefix(title).unwrap_or(prefix);
        let doubt = "there is no receipt, so the username was taken from the file's name";
        let part = |(item, file): &(&Item, &str)| {
            (*item).clone().renamed(attempt.original_name(&item.name).unwrap_or(file))
        };
        let sender = Sender {
            name: known.map(|(name, _)| (*name).into()),
            submitted: Some(format!("{} {}", &stamp[..10], stamp[11..].replace('-', ":"))),
            order: digits(stamp),
            ..Sender::with_id(known.map_or(guessed, |(_, username)| username))
        };
        Upload {
            doubts: known.is_none().then(|| doubt.into()).into_iter().collect(),
            ..Upload::new(sender, attempt.files.iter().map(part).collect())
        }
    };
    Some(attempts.iter().map(upload).collect())
}

/// The longest start that ends in `_` and that everybody has.
fn shared_start<'a>(prefixes: &[&'a str]) -> &'a str {
    let first = prefixes.first().unwrap_or(&"");
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| prefixes.iter().all(|prefix| prefix.starts_with(start))).unwrap_or("")
}
