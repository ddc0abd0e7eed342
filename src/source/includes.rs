//! Puts a student's own headers into the file that includes them, so that the compiler needs no
//! other file and everything that is done to the text is done to them too.

use serde::{Deserialize, Serialize};

use super::Source;
use crate::{
    intake::{Candidate, Found, MAX_FILE_MB, decode},
    model::MAIN,
};

const MAX_DEPTH: usize = 8;
const MAX_BYTES: usize = (2 * MAX_FILE_MB as usize) << 20;
const MAX_INCLUDES: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Included {
    pub name: String,
    /// In the listing.
    pub first_line: usize,
}

/// The student's file, and then each file that it includes.
#[derive(Default)]
pub struct Listing {
    pub text: String,
    pub included: Vec<Included>,
    /// For each line that the compiler is given, its line here. Empty if they are the same.
    lines: Vec<usize>,
}

struct Splicer<'a> {
    upload: &'a [&'a Candidate],
    listing: Listing,
    text: String,
    /// The files that are being read, outermost first.
    open: Vec<&'a str>,
    count: usize,
    /// A header needs no guard to be included by two files, and must not then come twice.
    is_reading_partner: bool,
}

impl Listing {
    pub fn line(&self, compiled: usize) -> usize {
        self.lines.get(compiled.wrapping_sub(1)).or(self.lines.last()).copied().unwrap_or(compiled)
    }
}

/// `name` is the file's own among the `upload`.
pub fn splice(name: &str, source: Source, upload: &[&Candidate]) -> (Source, Listing) {
    let listing = Listing { text: source.text().into(), ..Listing::default() };
    if !source.quoted_includes().any(|(_, wanted)| find(upload, name, wanted).is_some()) {
        return (source, listing);
    }
    let mut splicer = Splicer {
        upload,
        listing,
        text: String::new(),
        open: vec![name],
        count: 0,
        is_reading_partner: false,
    };
    splicer.add(name, &source, 1);
    splicer.add_partners(name);
    (Source::new(splicer.text), splicer.listing)
}

impl<'a> Splicer<'a> {
    fn add(&mut self, name: &str, source: &Source, first_line: usize) {
        let includes: Vec<_> = source.quoted_includes().collect();
        for (index, line) in source.text().lines().enumerate() {
            let wanted = includes.iter().find(|(line, _)| *line == index + 1);
            let has_room =
                self.open.len() <= MAX_DEPTH && self.text.len() < MAX_BYTES && self.count < MAX_INCLUDES;
            match wanted
                .and_then(|(_, wanted)| Some((wanted, find(self.upload, name, wanted)?)))
                .filter(|_| has_room)
            {
                Some((wanted, file)) => {
                    let is_known = self.listing.included.iter().any(|known| known.name == file.name);
                    if !(self.open.contains(&&*file.name) || self.is_reading_partner && is_known) {
                        self.include(file, first_line + index);
                    }
                    // A comment may start after the name.
                    let rest = line.split_once(&format!("{wanted}\"")).map_or("", |(_, rest)| rest);
                    self.push(rest, first_line + index);
                }
                None => self.push(line, first_line + index),
            }
        }
    }

    /// The `util.c` of each `util.h`, unless that is a program of its own.
    fn add_partners(&mut self, name: &str) {
        let last = self.listing.lines.last().copied().unwrap_or(1);
        for header in self.listing.included.clone() {
            let wanted = header.name.rsplit_once('.').map(|(stem, _)| format!("{stem}.c"));
            let is_new =
                |file: &&Candidate| self.listing.included.iter().all(|known| known.name != file.name);
            let partner = self.upload.iter().copied().find(|file| Some(&file.name) == wanted.as_ref());
            let Some(partner) = partner.filter(|file| file.name != name).filter(is_new) else { continue };
            let (own, other) = (Source::new(self.text.clone()), Source::new(decode(&partner.bytes)));
            let names = || other.functions().iter().map(|function| other.name(function));
            if names().all(|name| own.function(name).is_none() && name != MAIN) && self.text.len() < MAX_BYTES
            {
                self.is_reading_partner = true;
                self.include(partner, last);
            }
        }
    }

    fn include(&mut self, file: &'a Candidate, at: usize) {
        let source = Source::new(decode(&file.bytes));
        let Listing { text, included, .. } = &mut self.listing;
        let number = included.iter().position(|known| known.name == file.name).unwrap_or_else(|| {
            text.extend((!text.ends_with('\n')).then_some('\n'));
            *text += &format!("\n/* {} */\n", file.name.replace("*/", "* /").replace('\n', " "));
            included.push(Included { name: file.name.clone(), first_line: text.matches('\n').count() + 1 });
            *text += source.text();
            included.len() - 1
        });
        let first_line = included[number].first_line;
        let is_once =
            source.directives().iter().any(|directive| directive.words(source.text()) == ["pragma", "once"]);
        let guard = format!("ROADTEST_ONCE_{number}");
        if is_once {
            self.push(&format!("#ifndef {guard}"), at);
            self.push(&format!("#define {guard}"), at);
        }
        self.count += 1;
        self.open.push(&file.name);
        self.add(&file.name, &source, first_line);
        self.open.pop();
        if is_once {
            self.push("#endif", at);
        }
    }

    fn push(&mut self, line: &str, number: usize) {
        self.text.extend([line, "\n"]);
        self.listing.lines.push(number);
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

impl Source {
    /// The line and the name of each `#include "name"`.
    pub fn quoted_includes(&self) -> impl Iterator<Item = (usize, &str)> {
        self.directives().iter().filter_map(|directive| match directive.words(self.text())[..] {
            ["include", name] => Some((directive.tokens[1].line, name.strip_prefix('"')?.strip_suffix('"')?)),
            _ => None,
        })
    }
}

impl Listing {
    /// The files that a listing was made of, the first under this name.
    pub fn take_apart(name: &str, text: &str, included: &[Included]) -> Found {
        // An empty line and the file's name come before each.
        const HEADING: usize = 2;
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let mut header = |file: &Included| {
            let own = lines.split_off(file.first_line.saturating_sub(1).min(lines.len()));
            lines.truncate(lines.len().saturating_sub(HEADING));
            Candidate { name: file.name.clone(), bytes: own.concat().into(), named_c: false }
        };
        let headers = included.iter().rev().map(&mut header).collect();
        Found { headers, ..Found::of(name, lines.concat().into()) }
    }
}
