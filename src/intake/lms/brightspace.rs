//! Brightspace: a folder or a prefix for every upload, such as `12345-678 - Name - Mar 3, 2024 1159 PM`.

use std::collections::BTreeMap;

use super::{digits, is_number};
use crate::intake::{Sender, Upload, item::Item};

/// A list of the uploads, at the top of a download.
pub const INDEX: &str = "index.html";
const BETWEEN: &str = " - ";
/// How each starts in English, French, Spanish, Portuguese, Dutch and German.
#[rustfmt::skip]
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"], &["feb", "fév", "fev"], &["mar", "maa", "mrt", "mär", "mrz"], &["apr", "avr", "abr"],
    &["may", "mai", "mei"], &["jun", "juin"], &["jul", "juil"], &["aug", "aoû", "ago"], &["sep", "set"],
    &["oct", "okt", "out"], &["nov"], &["dec", "déc", "dic", "dez"],
];

pub struct Entry<'a> {
    /// The person's number and the assignment's.
    numbers: &'a str,
    name: &'a str,
    date: &'a str,
    /// All of the above.
    prefix: &'a str,
    /// Empty for a folder.
    file: &'a str,
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.starts_with("20")
}

fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty())
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (numbers, rest) = text.split_once(BETWEEN)?;
        numbers.split_once('-').filter(|(person, assignment)| is_number(person) && is_number(assignment))?;
        rest.match_indices(BETWEEN).find_map(|(at, _)| {
            let after = &rest[at + BETWEEN.len()..];
            let (date, file) = after.split_once(BETWEEN).unwrap_or((after, ""));
            let prefix = &text[..text.len() - after.len() + date.len()];
            let is_date = numbers_in(date).any(is_year) && numbers_in(date).count() > 2;
            is_date.then_some(Self { numbers, name: &rest[..at], date, prefix, file })
        })
    }
}

/// [`time`], for a text that may start with the day of the week, as Moodle's does.
pub fn time_in_words(text: &str) -> Option<String> {
    let first_digit = text.find(|c: char| c.is_ascii_digit())?;
    // The month comes before the day only in English, where a comma follows the day of the week.
    let (lead, rest) = text.split_at(first_digit);
    let month = lead.split_once(',').map_or(
        if rest.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2) { "" } else { lead },
        |(_, month)| month,
    );
    time(&format!("{month}{rest}"))
}

/// As `2024-03-03 23:59`. `None` for an unknown month, or where day and month could change places.
fn time(date: &str) -> Option<String> {
    let lower = date.to_lowercase().replace('.', " ");
    let words: Vec<_> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let named =
        |word: &&str| MONTHS.iter().position(|starts| starts.iter().any(|start| word.starts_with(start)));
    let (year, month, day, clock) =
        match (words.iter().find_map(named), &numbers_in(&lower).collect::<Vec<_>>()[..]) {
            (Some(month), [day, year, clock @ ..]) if is_year(year) => {
                (*year, month + 1, *day, clock.concat())
            }
            (None, [year, month, day, clock @ ..]) if is_year(year) => {
                (*year, month.parse().ok()?, *day, clock.concat())
            }
            _ => return None,
        };
    let (hour, minute) = digits(&clock).filter(|_| clock.len() > 2).map(|both| (both / 100, both % 100))?;
    let hour = match words.concat() {
        letters if letters.ends_with("pm") => hour % 12 + 12,
        letters if letters.ends_with("am") => hour % 12,
        // A word that is not known may be another language's PM.
        _ if words
            .iter()
            .any(|word| named(word).is_none() && !["h", "de", "à", "om", "um", "uhr"].contains(word)) =>
        {
            return None;
        }
        _ => hour,
    };
    (hour < 24 && minute < 60).then(|| format!("{year}-{month:02}-{day:0>2} {hour:02}:{minute:02}"))
}

pub fn read(items: &[Item]) -> Vec<Upload> {
    let mut uploads = BTreeMap::new();
    for (entry, item) in items.iter().filter_map(|item| Some((Entry::parse(&item.name)?, item))) {
        let upload = uploads.entry(entry.prefix).or_insert_with(|| {
            let time = time(entry.date);
            let sender = Sender {
                name: Some(entry.name.into()),
                order: time.as_deref().and_then(digits),
                submitted: time.or(Some(entry.date.into())),
                ..Sender::with_id(entry.numbers)
            };
            let between = if entry.file.is_empty() { "/" } else { BETWEEN };
            Upload {
                return_to: vec![format!("{}{between}feedback.html", entry.prefix)],
                ..Upload::new(sender, Vec::new())
            }
        });
        upload.parts.push(if entry.file.is_empty() {
            item.clone()
        } else {
            item.clone().renamed(entry.file)
        });
    }
    uploads.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_any_known_spelling_and_is_never_guessed() {
        for (date, read) in [
            ("Mar 3, 2024 1205 AM", Some("2024-03-03 00:05")),
            ("Mar 3, 2024 1205 PM", Some("2024-03-03 12:05")),
            ("December 13, 2024 926 PM", Some("2024-12-13 21:26")),
            ("3 juil. 2024 21 h 26", Some("2024-07-03 21:26")),
            ("3 de abr. de 2024 926 p. m.", Some("2024-04-03 21:26")),
            ("2024-03-04 2026", Some("2024-03-04 20:26")),
            ("03-04-2024 926", None),
            ("2024年3月4日 下午 926", None),
        ] {
            assert_eq!(time(date).as_deref(), read, "{date}");
        }
    }
}
