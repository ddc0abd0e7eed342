//! Blackboard: flat entries such as `Title_username_attempt_2019-04-30-23-59-00_project.c`, and a
//! receipt for each attempt. Its labels follow the locale, so only its layout is relied on.

use std::collections::BTreeMap;

use crate::intake::{Sender, Submission, decode, item::Item};

const STAMP: &str = "0000-00-00-00-00-00";

pub struct Entry<'a> {
    /// The assignment's title and the username, either of which may hold a `_`.
    prefix: &'a str,
    stamp: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        text.match_indices("_attempt_").find_map(|(at, word)| {
            let (stamp, rest) = text[at + word.len()..].split_at_checked(STAMP.len())?;
            let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_').unwrap_or(rest)) };
            let fits =
                |(byte, model): (u8, u8)| if model == b'0' { byte.is_ascii_digit() } else { byte == model };
            stamp.bytes().zip(STAMP.bytes()).all(fits).then_some(Self { prefix: &text[..at], stamp, file })
        })
    }
}

/// One student's last attempt.
struct Attempt<'a> {
    prefix: &'a str,
    stamp: &'a str,
    count: usize,
    receipt: String,
    files: Vec<(&'a Item, &'a str)>,
}

fn value(line: &str) -> &str {
    line.split_once([':', '：']).map_or("", |(_, value)| value.trim())
}

impl Attempt<'_> {
    /// From the receipt's first line, `Name: Full Name (username)`.
    fn name_and_username(&self) -> Option<(&str, &str)> {
        let (name, username) =
            value(self.receipt.trim_start().lines().next()?).strip_suffix(')')?.rsplit_once('(')?;
        self.prefix.strip_suffix(username)?.ends_with('_').then_some((name.trim(), username))
    }

    /// Blackboard mangles some names. A comment can imitate these lines, so the last ones count.
    fn original_name(&self, entry: &str) -> Option<&str> {
        let mut lines = self.receipt.lines().rev().skip_while(|line| value(line) != entry);
        lines.nth(1).map(value).filter(|name| !name.is_empty() && !name.contains('/'))
    }
}

pub fn read(items: &[Item]) -> Vec<Submission> {
    let mut students = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (entry, item) in items.iter().filter_map(|item| Some((Entry::parse(&item.name)?, item))) {
        students.entry(entry.prefix).or_default().entry(entry.stamp).or_default().push((item, entry.file));
    }
    let last = students.iter().filter_map(|(prefix, attempts)| {
        let (stamp, entries) = attempts.last_key_value()?;
        let receipt = entries.iter().find(|(_, file)| file.is_none()).and_then(|(item, _)| item.read(1).ok());
        let files = entries.iter().filter_map(|(item, file)| Some((*item, (*file)?))).collect();
        Some(Attempt {
            prefix,
            stamp,
            count: attempts.len(),
            receipt: decode(&receipt.unwrap_or_default()),
            files,
        })
    });
    let last: Vec<_> = last.collect();
    let title = last.iter().find_map(|attempt| attempt.prefix.strip_suffix(attempt.name_and_username()?.1));
    let title = title.unwrap_or_else(|| shared_start(&last));

    let submission = |attempt: &Attempt| {
        let (known, stamp) = (attempt.name_and_username(), attempt.stamp);
        let guessed = attempt.prefix.strip_prefix(title).unwrap_or(attempt.prefix);
        let doubt = "there is no receipt, so the username was taken from the file's name";
        let part = |(item, file): &(&Item, &str)| {
            (*item).clone().renamed(attempt.original_name(&item.name).unwrap_or(file))
        };
        Submission {
            student: known.map_or(guessed, |(_, username)| username).into(),
            sender: Sender {
                name: known.map(|(name, _)| name.into()),
                submitted: Some(format!("{} {}", &stamp[..10], stamp[11..].replace('-', ":"))),
                attempts: Some(attempt.count).filter(|count| *count > 1),
                ..Sender::default()
            },
            doubts: known.is_none().then(|| doubt.into()).into_iter().collect(),
            parts: attempt.files.iter().map(part).collect(),
            return_to: Vec::new(),
        }
    };
    last.iter().map(submission).collect()
}

/// The longest start that ends in `_` and that everybody has.
fn shared_start<'a>(attempts: &[Attempt<'a>]) -> &'a str {
    let first = attempts.first().map_or("", |attempt| attempt.prefix);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| attempts.iter().all(|attempt| attempt.prefix.starts_with(start))).unwrap_or("")
}
