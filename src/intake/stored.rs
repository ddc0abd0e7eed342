//! A student's files as one zip, so that another of them can be marked once the download is gone.

use std::io::{Cursor, Read};

use anyhow::{Context, Result};

use super::{Candidate, Found, MAX_FILE_MB};

const CANDIDATES: &str = "files/";
const COMPANIONS: &str = "beside/";

impl Found {
    /// The entries of that zip.
    pub fn entries(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        let both = [(CANDIDATES, &self.candidates), (COMPANIONS, &self.companions)].into_iter();
        both.flat_map(|(folder, files)| {
            files.iter().map(move |file| (format!("{folder}{}", file.name), file.bytes.clone()))
        })
    }

    pub fn from_entries(zip: Vec<u8>) -> Result<Self> {
        let (mut zip, mut found) = (zip::ZipArchive::new(Cursor::new(zip))?, Self::default());
        for nth in 0..zip.len() {
            let (entry, mut bytes) = (zip.by_index(nth)?, Vec::new());
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            entry.take(MAX_FILE_MB << 20).read_to_end(&mut bytes)?;
            let files =
                if name.starts_with(CANDIDATES) { &mut found.candidates } else { &mut found.companions };
            files.push(Candidate::new(name.split_once('/').context("an entry has no folder")?.1, bytes));
        }
        Ok(found)
    }
}
