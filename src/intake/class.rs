//! Who is in some folders or downloads. Nobody is dropped, and no two are merged.

use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{
    Found, Sender, Upload,
    layout::{Hints, Survey},
    lms::Lms,
};

pub struct Class {
    pub lms: Option<Lms>,
    pub submissions: Vec<Submission>,
    /// Loose files that are nobody's submission.
    pub unrecognised: Vec<String>,
    /// Each folder or zip in which students were found.
    pub places: Vec<String>,
}

/// All of one student's uploads. There is at least one, and the latest comes first.
pub struct Submission(Vec<Arrival>);

struct Arrival {
    upload: Upload,
    /// Which of the paths it came from.
    path: usize,
    place: String,
}

impl Class {
    /// Where the downloads do not say which upload is later, one from a later path is.
    pub fn read(paths: &[PathBuf], hints: &Hints) -> Result<Self> {
        let (mut students, mut unrecognised) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let mut places = Vec::<(Option<Lms>, String)>::new();
        for (path, root) in paths.iter().enumerate() {
            let survey = Survey::of(root, hints)?;
            unrecognised.extend(survey.unrecognised);
            for batch in survey.batches {
                if let Some((other, place)) = places.first().filter(|(other, _)| *other != batch.lms) {
                    bail!(
                        "{place} is {}, and {} is {}. Their ids cannot be compared, so mark them apart.",
                        Lms::describe(*other),
                        batch.place,
                        Lms::describe(batch.lms)
                    );
                }
                for upload in batch.uploads {
                    let own = students.entry(upload.sender.identity()).or_default();
                    own.push(Arrival { upload, path, place: batch.place.clone() });
                }
                places.push((batch.lms, batch.place));
            }
        }
        Ok(Self {
            lms: places.first().and_then(|(lms, _)| *lms),
            submissions: students.into_values().map(Submission::new).collect(),
            unrecognised,
            places: places.into_iter().map(|(_, place)| place).unique().collect(),
        })
    }
}

impl Submission {
    fn new(arrivals: Vec<Arrival>) -> Self {
        let is_ordered = arrivals.iter().all(|each| each.upload.sender.order.is_some());
        let by_time = arrivals.into_iter().into_group_map_by(|each| {
            Reverse(each.upload.sender.order.filter(|_| is_ordered).unwrap_or(each.path as u64))
        });
        let mut all: Vec<_> = BTreeMap::from_iter(by_time).into_values().filter_map(together).collect();
        if !is_ordered {
            all.dedup_by(|earlier, later| earlier.upload.is_copy_of(&later.upload));
        }
        Self(all)
    }

    pub fn sender(&self) -> &Sender {
        &self.0[0].upload.sender
    }

    /// The latest upload that holds any work, and its files. A later one may be only a report.
    pub fn latest(&self, holds_work: &dyn Fn(&Found) -> bool) -> (Upload, Found) {
        let mut all = self.0.iter().map(|each| each.upload.files());
        let at = if self.0.len() > 1 { all.position(|found| holds_work(&found)) } else { None }.unwrap_or(0);
        let mut upload = self.0[at].upload.clone();
        upload.sender.attempts = Some(self.0.len() - at).filter(|count| *count > 1);
        if self.0[..at].iter().any(|later| later.upload.files().has_c()) {
            upload.doubts.push("a later upload attempts none of the functions, and was passed over".into());
        }
        if let Some(earlier) = self.0.get(at + 1).filter(|earlier| earlier.upload.sender.order.is_none()) {
            upload.doubts.push(format!(
                "the upload in {} was marked, and not the one in {}. Check that it is the later, and that both are one student's",
                self.0[at].place, earlier.place
            ));
        }
        let found = upload.files();
        (upload, found)
    }
}

/// Uploads of which none is known to be the latest. The best file among them all is marked.
fn together(arrivals: Vec<Arrival>) -> Option<Arrival> {
    let mut distinct = Vec::<Arrival>::new();
    for each in arrivals {
        if !distinct.iter().any(|known| known.upload.is_copy_of(&each.upload)) {
            distinct.push(each);
        }
    }
    if distinct.len() > 1 {
        let parts = distinct.iter().flat_map(|Arrival { upload, place, .. }| {
            upload.parts.iter().map(move |part| part.clone().renamed(&format!("{place}/{}", part.name)))
        });
        let (parts, count) = (parts.collect(), distinct.len());
        let first = &mut distinct[0].upload;
        (first.parts, first.sender.submitted) = (parts, None);
        first
            .doubts
            .push(format!("there are {count} different uploads, and nothing says which is the latest"));
    }
    distinct.into_iter().next()
}
