//! Searches one student's upload for the files that might be their work.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::item::{Item, Obstacle, Refusal, Shape};

/// A long submission is a hundredth of this.
pub const MAX_FILE_MB: u64 = 1;
const MAX_ENTRIES: usize = 20_000;
const MAX_CANDIDATES: usize = 100;
const MAX_HEADERS: usize = 200;
const HEADERS: &[&str] = &["h", "hpp", "inc"];
/// What an editor or a compiler leaves beside the work. A file of any other kind may be the work.
#[rustfmt::skip]
const BY_PRODUCTS: &[&str] = &[
    "h", "hpp", "inc", "o", "obj", "exe", "out", "dll", "pdb", "idb", "ilk", "iobj", "ipdb", "log", "tlog", "lastbuildstate",
    "recipe", "sln", "slnx", "vcxproj", "filters", "user", "dev", "cbp", "layout", "depend", "pbxproj", "plist",
    "xcworkspacedata", "xcuserstate", "cmake", "json", "yml", "yaml", "md",
];
const REPRO: &str = "repro.c";
const MAX_DEPTH: usize = 20;
const MAX_ZIPS: usize = 10;
const MAX_ZIP_NESTING: usize = 3;
const MAX_OTHERS: usize = 5;

#[derive(Clone, Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// Headers, and C files that count only if a candidate needs them.
    pub companions: Vec<Candidate>,
    /// Files that may be or hold C, but cannot be taken.
    pub problems: Vec<Problem>,
    /// The first few files of other kinds.
    pub others: Vec<String>,
    /// One of those that could hold the work, as a PDF or a picture could.
    pub document: Option<String>,
    /// Files and zips of which a later copy is here too.
    pub older_copies: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Within the student's upload.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether its name says that it is C. Otherwise only its contents can.
    pub named_c: bool,
}

impl Candidate {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default();
        Self { name: name.into(), bytes, named_c: extension.eq_ignore_ascii_case("c") }
    }

    pub fn hash(&self) -> String {
        blake3::hash(&self.bytes).to_string()
    }
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub obstacle: Obstacle,
    /// Completes "The file ...".
    pub why: String,
}

/// A file that the user named. The error names it too.
pub fn read_file(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    Item::named(path).read(megabytes).map_err(|(_, why)| anyhow!("{} {why}", path.display()))
}

impl Found {
    /// A file that the user named, which may be a link and have any name, with the C files beside it.
    /// If it includes a file of its own, the headers there and one folder below come too.
    pub fn single(path: &Path) -> Result<Self> {
        let mut found = Self::of(&Item::named(path).name, read_file(path, MAX_FILE_MB)?);
        let text = super::decode(&found.candidates[0].bytes);
        let includes = text.lines().any(|line| line.contains("include") && line.contains('"'));
        let folder = Item::named(std::path::absolute(path)?.parent().unwrap_or(path));
        let mut search = Search { home: folder.real_path(), ..Search::default() };
        for item in folder.children().unwrap_or_default() {
            let inner = (includes && item.shape == Shape::Folder).then(|| item.children().ok()).flatten();
            for header in inner.iter().flatten().filter(|file| file.has_extension(HEADERS)) {
                search.visit(header, &format!("{}/{}", item.name, header.name), 1, 0);
            }
            let is_other_c =
                item.has_extension(&["c"]) && ![REPRO, &found.candidates[0].name].contains(&&*item.name);
            if is_other_c || includes && item.has_extension(HEADERS) {
                search.visit(&item, &item.name, 1, 0);
            }
        }
        found.companions = [search.found.companions, search.found.candidates].concat();
        Ok(found)
    }

    /// What was sent to the web page: one file of any name, or several, or zips.
    pub fn of_uploads(mut uploads: Vec<(String, Vec<u8>)>) -> Self {
        match &mut uploads[..] {
            [(name, bytes)] if !name.to_lowercase().ends_with(".zip") => {
                Self::of(name, std::mem::take(bytes))
            }
            _ => gather(
                &uploads.into_iter().map(|(name, bytes)| Item::in_memory(name, bytes)).collect::<Vec<_>>(),
            ),
        }
    }

    /// The same files, of which only this one is sure to be marked.
    pub fn led_by(mut self, name: &str) -> Self {
        self.companions.extend(self.candidates.extract_if(.., |file| file.name != name));
        Self { candidates: self.candidates, companions: self.companions, ..Self::default() }
    }

    /// Visual Studio names a new file `.cpp`.
    pub fn has_c(&self) -> bool {
        self.candidates.iter().any(|file| file.named_c || file.name.ends_with(".cpp"))
    }

    /// What lies in a folder, or only at its top. A repro is a copy of the student's work, and not it.
    pub fn in_folder(path: &Path, at_any_depth: bool) -> Self {
        let folder = Item::named(path);
        let loose = || {
            folder
                .children()
                .into_iter()
                .flatten()
                .filter(|item| item.has_extension(&["c", "cpp", "h"]))
                .collect()
        };
        let mut found = gather(&if at_any_depth { vec![folder.clone()] } else { loose() });
        found.candidates.retain(|file| file.name.rsplit('/').next() != Some(REPRO));
        found
    }

    pub fn of(name: &str, bytes: Vec<u8>) -> Self {
        Self { candidates: vec![Candidate { name: name.into(), bytes, named_c: true }], ..Self::default() }
    }

    fn refuse(&mut self, name: &str, (obstacle, why): Refusal) {
        self.problems.push(Problem { name: name.into(), obstacle, why });
    }
}

#[derive(Default)]
struct Search {
    found: Found,
    /// The folder that a link must stay in.
    home: Option<PathBuf>,
    entries: usize,
    zips: usize,
}

/// `parts` are a student's folders and loose files.
pub(super) fn gather(parts: &[Item]) -> Found {
    let mut search = Search::default();
    for part in parts {
        let is_folder = part.shape == Shape::Folder;
        search.home = part.real_path().filter(|_| is_folder);
        // A folder's name says only whose it is, unless it has been given a place to tell it from another.
        let is_nameless = is_folder && !part.name.contains('/');
        search.visit(part, if is_nameless { "" } else { &part.name }, 0, 0);
    }
    if search.is_over_limit() {
        let why = format!(
            "holds more than {MAX_CANDIDATES} source files, {MAX_ZIPS} zips or {MAX_ENTRIES} files in all"
        );
        search.found = Found::default();
        search.found.refuse("the upload", (Obstacle::TooLarge, why));
    }
    search.found
}

impl Search {
    fn is_over_limit(&self) -> bool {
        self.entries > MAX_ENTRIES || self.found.candidates.len() > MAX_CANDIDATES || self.zips > MAX_ZIPS
    }

    fn visit(&mut self, item: &Item, path: &str, depth: usize, nesting: usize) {
        self.entries += 1;
        let named_c = item.has_extension(&["c"]);
        let shown = if path.is_empty() { &item.name } else { path };
        if self.is_over_limit() {
        } else if item.shape == Shape::Link {
            // A link to a classmate's file would put their code in this student's report.
            let target = item.real_path();
            let stays =
                target.as_ref().zip(self.home.as_ref()).is_some_and(|(to, home)| to.starts_with(home));
            if stays && named_c {
                self.take(item, path, true);
            } else if !stays && (depth == 0 || named_c || target.is_some_and(|to| to.is_dir())) {
                let why = "is a link to something outside this student's own folder";
                self.found.refuse(shown, (Obstacle::NotAFile, why.into()));
            }
        } else if item.is_container() {
            let nesting = nesting + usize::from(item.is_zip());
            self.zips += usize::from(item.is_zip());
            let too_deep = || {
                (
                    Obstacle::TooLarge,
                    format!("is more than {MAX_DEPTH} folders or {MAX_ZIP_NESTING} zips deep"),
                )
            };
            match if depth > MAX_DEPTH || nesting > MAX_ZIP_NESTING {
                Err(too_deep())
            } else {
                item.children()
            } {
                Ok(children) => children.iter().for_each(|child| {
                    self.visit(
                        child,
                        format!("{path}/{}", child.name).trim_start_matches('/'),
                        depth + 1,
                        nesting,
                    )
                }),
                Err(refusal) => self.found.refuse(shown, refusal),
            }
        } else if item.is_other_archive() {
            let why = "is an archive that cannot be opened here. Unpack it, or make a zip of it";
            self.found.refuse(shown, (Obstacle::Unreadable, why.into()));
        // Visual Studio offers `.cpp` for a new file, and Notepad adds `.txt`.
        } else if item.has_extension(&["c", "cpp", "cc", "txt", ""]) {
            self.take(item, path, named_c);
        } else {
            if item.has_extension(HEADERS) && self.found.companions.len() < MAX_HEADERS {
                let read = item.read(MAX_FILE_MB).ok();
                self.found.companions.extend(read.map(|bytes| Candidate::new(path, bytes)));
            }
            if !item.has_extension(BY_PRODUCTS) {
                self.found.document.get_or_insert(path.into());
            }
            self.found.others.extend((self.found.others.len() < MAX_OTHERS).then(|| path.into()));
        }
    }

    fn take(&mut self, item: &Item, name: &str, named_c: bool) {
        match item.read(MAX_FILE_MB) {
            Ok(bytes) => self.found.candidates.push(Candidate { name: name.into(), bytes, named_c }),
            Err(refusal) if named_c => self.found.refuse(name, refusal),
            Err(_) => {}
        }
    }
}
