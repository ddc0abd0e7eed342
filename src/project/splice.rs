//! Puts headers into the files that include them, so that the compiler needs no other file, and
//! everything that is done to a text is done to its headers too.

use super::{Course, Listing, Origin, Project, listing::heading};
use crate::{
    domain::MAIN,
    intake::{Candidate, MAX_FILE_MB, decode},
    source::{Include, Source},
};

const MAX_DEPTH: usize = 8;
const MAX_BYTES: usize = (2 * MAX_FILE_MB as usize) << 20;
const MAX_INCLUDES: usize = 200;

pub(super) struct Splicer<'a> {
    course: &'a Course,
    upload: &'a [&'a Candidate],
    listing: Listing,
    origins: Vec<Origin>,
    text: String,
    /// The files that are being read, outermost first.
    open: Vec<&'a str>,
    /// Each file that has been put in, as often as it has been.
    read: Vec<&'a str>,
    /// Those of them that an earlier part of the same text has.
    shared: usize,
}

/// How the lines of a file are placed in the listing.
#[derive(Clone, Copy)]
enum Owner {
    /// With its first line.
    Student(usize),
    /// With the student's line that includes it.
    Course(usize),
}

impl Owner {
    fn origin(self, index: usize) -> Origin {
        match self {
            Self::Student(first) => Origin { line: first + index, is_provided: false },
            Self::Course(line) => Origin { line, is_provided: true },
        }
    }
}

impl<'a> Splicer<'a> {
    pub fn new(first: &Candidate, upload: &'a [&'a Candidate], course: &'a Course) -> Self {
        let listing = Listing { name: first.name.clone(), ..Listing::default() };
        Self {
            course,
            upload,
            listing,
            origins: Vec::new(),
            text: String::new(),
            open: Vec::new(),
            read: Vec::new(),
            shared: 0,
        }
    }

    /// Each file becomes one unit.
    pub fn project(mut self, files: &[&'a Candidate]) -> Project {
        let mut units = Vec::new();
        for file in files {
            let source = Source::new(decode(&file.bytes));
            let includes = source.includes().any(|wanted| self.find(&file.name, &wanted).is_some());
            if files.len() == 1 && self.course.defines.is_empty() && !includes {
                self.listing.text = source.text().into();
                units.push(source);
                break;
            }
            (self.text, self.read) = ("\n".repeat(self.origins.len()), Vec::new());
            self.add_unit(file, &source);
            let unit = Source::new(std::mem::take(&mut self.text));
            units.push(self.apart_from(&units, unit));
        }
        let names = files.iter().map(|file| file.name.clone()).collect();
        Project::new(names, units, self.listing, self.origins)
    }

    /// Where two files each have their own helper of one name, the later one's gets a number.
    fn apart_from(&self, earlier: &[Source], unit: Source) -> Source {
        let place = |source: &Source, name: &str| {
            source.function(name).map(|own| self.origins.get(source.line(own) - 1))
        };
        let is_other = |name: &&str| {
            let differs = |theirs: Option<&Origin>| {
                theirs
                    .zip(place(&unit, name).flatten())
                    .is_some_and(|(one, other)| one.line != other.line && !other.is_provided)
            };
            *name != MAIN
                && !unit.is_field(name)
                && earlier.iter().any(|other| place(other, name).is_some_and(differs))
        };
        let names: Vec<_> =
            unit.functions().iter().map(|function| unit.name(function)).filter(is_other).collect();
        if names.is_empty() {
            unit
        } else {
            Source::new(unit.with_renamed(&names, &format!("_{}", earlier.len() + 1)))
        }
    }

    /// All the files as one text that a compiler takes. A header needs no guard to be included by two
    /// files, so it is put in for the first alone. A name that two files define is changed.
    pub fn one_text(mut self, files: &[&'a Candidate]) -> String {
        let sources: Vec<_> = files.iter().map(|file| Source::new(decode(&file.bytes))).collect();
        for (nth, (file, source)) in files.iter().zip(&sources).enumerate() {
            let others = || sources.iter().enumerate().filter(|(other, _)| *other != nth);
            let clashes =
                |name: &str| others().any(|(_, other)| other.own_names().any(|(own, _)| own == name));
            let is_taken = |name: &str| {
                name != MAIN
                    && source.function(name).is_some()
                    && sources[..nth].iter().any(|other| other.function(name).is_some())
            };
            let private =
                source.own_names().filter(|(name, is_static)| *is_static && clashes(name) || is_taken(name));
            if self.read.contains(&&*file.name) {
                continue;
            }
            let private: Vec<_> = private.map(|(name, _)| name).collect();
            self.text += &heading(&file.name);
            self.shared = self.read.len();
            self.add_unit(file, &Source::new(source.with_renamed(&private, &format!("_{}", nth + 1))));
        }
        self.text
    }

    fn add_unit(&mut self, file: &'a Candidate, source: &Source) {
        if self.listing.text.is_empty() {
            self.listing.text = source.text().into();
        }
        let first = self.listing.add(&file.name, source.text());
        for (name, value) in &self.course.defines {
            self.push(&format!("#define {name} {value}"), Owner::Course(first).origin(0));
        }
        self.add(&file.name, source, Owner::Student(first));
    }

    fn add(&mut self, name: &'a str, source: &Source, owner: Owner) {
        let includes: Vec<_> = source.includes().collect();
        self.open.push(name);
        for (index, line) in source.text().lines().enumerate() {
            let wanted = includes.iter().find(|each| each.line == index + 1);
            let has_room =
                self.open.len() <= MAX_DEPTH && self.text.len() < MAX_BYTES && self.read.len() < MAX_INCLUDES;
            match wanted.and_then(|wanted| Some((wanted, self.find(name, wanted)?))).filter(|_| has_room) {
                Some((wanted, (file, is_provided))) => {
                    if !self.open.iter().chain(&self.read[..self.shared]).any(|known| *known == file.name) {
                        self.include(file, is_provided, owner.origin(index));
                    }
                    // A comment may start after the name.
                    let rest = line.split_once(wanted.written).map_or("", |(_, rest)| rest);
                    self.push(rest, owner.origin(index));
                }
                None => self.push(line, owner.origin(index)),
            }
        }
        self.open.pop();
    }

    fn include(&mut self, file: &'a Candidate, is_provided: bool, at: Origin) {
        let mut source = Source::new(decode(&file.bytes));
        let owner = if is_provided {
            // They would pass for the student's own.
            source = Source::new(source.without_comments());
            Owner::Course(at.line)
        } else {
            Owner::Student(self.listing.add(&file.name, source.text()))
        };
        let guard = source.has_pragma_once().then(|| format!("ROADTEST_ONCE_{}", &file.hash()[..8]));
        if let Some(guard) = &guard {
            self.push(&format!("#ifndef {guard}"), at);
            self.push(&format!("#define {guard}"), at);
        }
        self.read.push(&file.name);
        self.add(&file.name, &source, owner);
        if guard.is_some() {
            self.push("#endif", at);
        }
    }

    fn push(&mut self, line: &str, origin: Origin) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }

    /// The course's copy wins. Returns whether it is that.
    fn find(&self, from: &str, wanted: &Include) -> Option<(&'a Candidate, bool)> {
        let provided = self.course.copy_of(&wanted.name.replace('\\', "/")).map(|file| (file, true));
        // A course may have its headers on the include path. Any other in angle brackets is the system's.
        let may_be_own = wanted.is_quoted() || self.course.asks_for(wanted.name);
        provided
            .or_else(|| find(self.upload, from, wanted.name).filter(|_| may_be_own).map(|file| (file, false)))
    }
}

/// The file at that path from the including one, or else the only one of that name. Windows ignores
/// letter case, an LMS flattens folders, and Canvas makes `road-1.h` of a second `road.h`.
fn find<'a>(upload: &[&'a Candidate], from: &str, wanted: &str) -> Option<&'a Candidate> {
    let mut path: Vec<_> = from.split('/').collect();
    path.pop();
    for part in wanted.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." { path.truncate(path.len().saturating_sub(1)) } else { path.push(part) }
    }
    let (whole, last) = (path.join("/").to_lowercase(), path.last()?.to_lowercase());
    let (stem, extension) = last.rsplit_once('.')?;
    let is_numbered = |own: &str| {
        let between = own.strip_prefix(stem).and_then(|rest| rest.strip_suffix(extension)?.strip_suffix('.'));
        between.is_some_and(|text| {
            text.len() > 1 && text.trim_matches(['-', ' ', '(', ')']).parse::<u8>().is_ok()
        })
    };
    type Test<'t> = &'t dyn Fn(&str, &str) -> bool;
    let tests: [Test; 3] = [&|path, _| path == whole, &|_, own| own == last, &|_, own| is_numbered(own)];
    tests.into_iter().find_map(|test| {
        let mut fitting = upload.iter().filter(|file| {
            let path = file.name.to_lowercase();
            file.name != from && test(&path, path.rsplit('/').next().unwrap_or_default())
        });
        fitting.next().filter(|first| fitting.all(|other| other.bytes == first.bytes)).copied()
    })
}
