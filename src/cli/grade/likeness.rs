//! Gathers this class's files and those of earlier years, to look for copying.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use super::{glance, publish::source_path};
use crate::{
    copying::{Class, Match},
    intake::{Found, decode},
    marking::Suite,
    output::{RESULTS, SOURCES},
    results::{Likeness, Student},
};

/// Each with its name in similar.csv.
pub type Texts = Vec<(String, String)>;

pub struct Compared {
    /// This year's come first.
    texts: Texts,
    current: usize,
    class: Class,
}

/// Each folder holds an earlier run's results, or anything that `grade` takes.
pub fn earlier_texts(folders: &[PathBuf]) -> Result<Texts> {
    let of_folder = |(nth, folder): (usize, &PathBuf)| {
        let own = if folder.join(RESULTS).exists() { folder.join(SOURCES) } else { folder.clone() };
        let class = glance(&[own], None)
            .with_context(|| format!("cannot read the earlier work in {}", folder.display()))?;
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_shared = folders.iter().filter(|other| name(other) == name(folder)).count() > 1;
        let label = if is_shared { format!("{} ({})", name(folder), nth + 1) } else { name(folder) };
        let text = |found: Found| {
            found.candidates.iter().filter(|file| file.named_c).map(|file| decode(&file.bytes)).join("\n")
        };
        let texts = class.submissions.par_iter().map(|own| {
            (
                format!("{label}/{}", own.sender().id.as_deref().unwrap_or_default()),
                text(own.latest(&Found::has_c).1),
            )
        });
        anyhow::Ok(texts.collect::<Texts>())
    };
    folders.iter().enumerate().map(of_folder).flatten_ok().collect()
}

/// Of the students who have a file. `read` gives a file of the results.
pub fn texts_of(students: &[Student], read: impl Fn(&str) -> Result<Vec<u8>> + Sync) -> Result<Texts> {
    let own = |student: &Student| {
        Ok((student.student.clone(), String::from_utf8(read(&source_path(&student.student))?)?))
    };
    students.par_iter().filter(|student| student.file.is_some()).map(own).collect()
}

impl Compared {
    pub fn new(mut texts: Texts, earlier: Texts, suite: &Suite) -> Self {
        let current = texts.len();
        texts.extend(earlier);
        let given = suite.starter().iter().map(|file| decode(&file.bytes)).collect_vec();
        let class = Class::new(
            &texts.iter().map(|(_, text)| &**text).collect_vec(),
            &given.iter().map(String::as_str).collect_vec(),
        );
        Self { texts, current, class }
    }

    pub fn pairs(&self) -> Vec<Likeness> {
        let name = |file: usize| self.texts[file].0.clone();
        let pairs = self.class.pairs(self.current).into_iter();
        pairs
            .map(|pair| Likeness {
                student: name(pair.files[0]),
                other: name(pair.files[1]),
                score: pair.score,
            })
            .collect()
    }

    /// Each one's text, and its parts that the other has too.
    pub fn sides(&self, pair: &Likeness) -> Option<[(&str, Vec<Match>); 2]> {
        let text =
            |wanted: &String| self.texts.iter().find(|(name, _)| name == wanted).map(|(_, text)| &**text);
        let (one, other) = (text(&pair.student)?, text(&pair.other)?);
        Some([(one, self.class.matches(one, other)), (other, self.class.matches(other, one))])
    }
}
