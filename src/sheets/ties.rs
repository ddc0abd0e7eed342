//! Which of a student's files each adjustment and each time belongs to, so that neither passes unseen to another.

use jiff::tz::TimeZone;

use super::{ledger::Entry, table::plain, times::Time};
use crate::results::{HandedIn, Student};

/// Whether the two results are of one upload, though the instructor may have chosen another file in it.
fn is_same_upload(before: &Student, now: &Student) -> bool {
    let rivals =
        |own: &Student| own.history.rivals.iter().map(|rival| rival.file.clone()).collect::<Vec<_>>();
    before.source_hash == now.source_hash
        || before.file != now.file && !now.history.rivals.is_empty() && rivals(before) == rivals(now)
}

pub fn short_hash(value: &impl serde::Serialize) -> String {
    blake3::hash(serde_json::json!(value).to_string().as_bytes()).to_hex()[..16].into()
}

pub fn is_about(entry: &Entry, subject: &str) -> bool {
    plain(&entry.about) == subject
}

/// Ties each row to the file that it first meets. Gives those that were made for another file than this.
pub fn tie_rows<'a>(rows: &'a [Entry], before: Option<&Student>, now: &mut Student) -> Vec<&'a Entry> {
    let mut foreign = Vec::new();
    // An extension is the student's, whatever they hand in.
    for row in rows.iter().filter(|row| !is_about(row, "extension")) {
        let key = short_hash(&(plain(&row.about), &row.value, &row.words));
        let tied = before.and_then(|before| match before.history.ruled_on.get(&key) {
            tied if is_about(row, "submitted") && tied == before.source_hash.as_ref() => {
                tied.filter(|_| !is_same_upload(before, now))
            }
            // Results of version 1 have only the reasons.
            None if before.history.ruled_on.is_empty() => before
                .source_hash
                .as_ref()
                .filter(|_| before.adjustments.iter().any(|own| own.reason == row.words)),
            tied => tied,
        });
        let Some(file) = tied.or(now.source_hash.as_ref()).cloned() else { continue };
        foreign.extend((Some(&file) != now.source_hash.as_ref()).then_some(row));
        now.history.ruled_on.insert(key, file);
    }
    foreign
}

/// When the file that is marked came.
pub enum Arrival {
    /// As it is written, if anything gives a time.
    At(Option<String>),
    /// The second time is of a later upload, which changed nothing that is marked.
    Before(String, String),
    /// With the reason.
    Unknown(&'static str),
}

/// A gradebook's time, `listed`, is of the student's latest upload, which need not be the one that is marked.
pub fn tie_time(listed: Option<&str>, before: Option<&Student>, now: &mut Student) -> Arrival {
    let written = now.sender.submitted.clone().or(listed.map(String::from));
    let Some(file) = now.source_hash.clone() else { return Arrival::At(written) };
    let instant = |text: &str| Time::read(text).ok()?.in_zone(&TimeZone::UTC).ok();
    let known = before.and_then(|before| Some((before, before.history.handed_in.as_ref()?)));
    let (time, arrival) = match (known, written) {
        (Some((before, known)), written)
            if known.file == file
                || Some(&known.file) == before.source_hash.as_ref() && is_same_upload(before, now) =>
        {
            let first = known.time.clone();
            match (instant(&first), written.as_deref().and_then(instant), written) {
                (Some(then), Some(since), Some(later)) if then < since => {
                    (Some(first.clone()), Arrival::Before(first, later))
                }
                (_, Some(_), written) => (written.clone(), Arrival::At(written)),
                _ => (Some(first.clone()), Arrival::At(Some(first))),
            }
        }
        (Some((_, known)), Some(written))
            if now.sender.submitted.is_none() && instant(&known.time) == instant(&written) =>
        {
            now.history.handed_in = Some(known.clone());
            return Arrival::Unknown(
                "the gradebook's time is that of an earlier upload, and a newer export would have this one's",
            );
        }
        (_, written) => (written.clone(), Arrival::At(written)),
    };
    now.history.handed_in = time.filter(|time| instant(time).is_some()).map(|time| HandedIn { time, file });
    arrival
}
