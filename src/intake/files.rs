//! Reads one student's files, without following them anywhere or waiting on any.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use walkdir::WalkDir;

/// A long submission is a hundredth of this.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_ENTRIES: usize = 20_000;
const MAX_CANDIDATES: usize = 100;
const MAX_DEPTH: usize = 20;

#[derive(Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// Files that look like C but cannot be taken.
    pub problems: Vec<Problem>,
}

pub struct Candidate {
    /// Within the student's folder.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether its name says that it is C. Otherwise only its contents can.
    pub named_c: bool,
}

pub struct Problem {
    pub name: String,
    pub obstacle: Obstacle,
    /// Completes "The file ...".
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    TooLarge,
    NotAFile,
    Unreadable,
}

impl Found {
    /// A file that the user named: it may be a link, and have any name.
    pub fn single(path: &Path) -> Self {
        let mut found = Self::default();
        found.take(path, path.file_name().unwrap_or_default().to_string_lossy().into_owned(), true);
        found
    }

    fn take(&mut self, path: &Path, name: String, named_c: bool) {
        match read(path) {
            Ok(bytes) => self.candidates.push(Candidate { name, bytes, named_c }),
            Err((obstacle, why)) if named_c => self.problems.push(Problem { name, obstacle, why }),
            Err(_) => {}
        }
    }

    fn refuse(&mut self, name: String, obstacle: Obstacle, why: impl Into<String>) {
        self.problems.push(Problem { name, obstacle, why: why.into() });
    }
}

/// `root` is a student's folder or their one file.
pub(super) fn gather(root: &Path) -> Found {
    let mut found = Found::default();
    let name_of = |path: &Path| {
        let inner = path.strip_prefix(root).ok().filter(|inner| !inner.as_os_str().is_empty());
        inner.map_or(path.file_name().unwrap_or_default(), Path::as_os_str).to_string_lossy().into_owned()
    };
    let walk = WalkDir::new(root).follow_root_links(false).max_depth(MAX_DEPTH).sort_by_file_name();
    for (count, entry) in
        walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path())).enumerate()
    {
        if count >= MAX_ENTRIES || found.candidates.len() >= MAX_CANDIDATES {
            found = Found::default();
            found.refuse(
                name_of(root),
                Obstacle::TooLarge,
                format!("holds more than {MAX_CANDIDATES} source files, or {MAX_ENTRIES} of any kind"),
            );
            break;
        }
        match entry {
            Err(error) => {
                let why = error
                    .io_error()
                    .map_or("is a loop".into(), |error| format!("cannot be read: {}", error.kind()));
                found.refuse(name_of(error.path().unwrap_or(root)), Obstacle::Unreadable, why);
            }
            // A link to a classmate's file would put their code in this student's report.
            Ok(entry) if entry.path_is_symlink() => {
                let stays = entry.depth() > 0
                    && fs::canonicalize(entry.path())
                        .ok()
                        .zip(fs::canonicalize(root).ok())
                        .is_some_and(|(to, own)| to.starts_with(own));
                if stays && is_c(entry.path()) {
                    found.take(entry.path(), name_of(entry.path()), true);
                } else if !stays && (entry.depth() == 0 || is_c(entry.path()) || entry.path().is_dir()) {
                    found.refuse(
                        name_of(entry.path()),
                        Obstacle::NotAFile,
                        "is a link to something outside this student's own folder",
                    );
                }
            }
            Ok(entry) if !entry.file_type().is_dir() && may_be_c(entry.path()) => {
                found.take(entry.path(), name_of(entry.path()), is_c(entry.path()));
            }
            Ok(_) => {}
        }
    }
    found
}

fn read(path: &Path) -> Result<Vec<u8>, (Obstacle, String)> {
    let unreadable =
        |error: std::io::Error| (Obstacle::Unreadable, format!("cannot be read: {}", error.kind()));
    // Opening a FIFO would wait for a writer.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err((Obstacle::NotAFile, "is not an ordinary file".into()));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err((Obstacle::TooLarge, "is larger than the limit of 1 MB".into()));
    }
    Ok(bytes)
}

pub(super) fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("c"))
}

/// Visual Studio offers `.cpp` for a new file, and Notepad adds `.txt`.
fn may_be_c(path: &Path) -> bool {
    let known = |extension: &std::ffi::OsStr| {
        ["c", "cpp", "cc", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    path.extension().is_none_or(known)
}

/// What operating systems and editors leave behind.
pub(super) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
