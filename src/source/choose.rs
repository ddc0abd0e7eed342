//! Which of a student's files is the submission.

use super::{Listing, Source, includes::splice};
use crate::{
    intake::{Candidate, Found, Obstacle, Problem, decode},
    model::Interface,
};

/// How a compiled program starts on Linux and on a Mac, where its name has no extension.
const PROGRAMS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub struct Chosen {
    pub name: String,
    pub hash: String,
    /// With the student's own headers put in.
    pub source: Source,
    pub listing: Listing,
    /// Other files that define required functions too.
    pub passed_over: Vec<String>,
    /// Files that may hold C, and that could not be read.
    pub unread: Vec<String>,
}

pub enum NoChoice {
    /// With the names of some files of other kinds.
    NoFile(Vec<String>),
    Ambiguous(Vec<String>),
    Problem(Problem),
}

impl Source {
    /// How many required functions it really attempts, and how many it defines at all.
    pub fn coverage(&self, interface: &Interface) -> (usize, usize) {
        let defined: Vec<_> =
            interface.particular().filter_map(|required| self.function(&required.name)).collect();
        (defined.iter().filter(|function| self.is_attempted(function)).count(), defined.len())
    }
}

/// Whether an upload attempts a required function, or may do so in a file that cannot be read.
pub fn holds_work(found: &Found, interface: &Interface) -> bool {
    let attempts = |file: &Candidate| Source::new(decode(&file.bytes)).coverage(interface).0 > 0;
    !found.problems.is_empty() || found.candidates.iter().any(attempts)
}

/// What a file is in its place, and what to do about it.
fn not_plain_text(text: &str) -> Option<&'static str> {
    let start: String = text.trim_start().chars().take(20).flat_map(char::to_lowercase).collect();
    let starts = |marks: &[&str]| marks.iter().any(|mark| start.starts_with(mark));
    if starts(&["{\\rtf"]) {
        Some(
            "it was saved as rich text (RTF). In TextEdit choose Format, Make Plain Text, and in WordPad or Word choose Save As, Plain Text",
        )
    } else if starts(&["<!doctype", "<html", "<?xml", "<head", "<meta", "<!--"]) {
        Some("it is a web page. Copy the code into an editor, and save it from there")
    } else if starts(&["%pdf"]) {
        Some("it is a PDF. Hand in the C file itself")
    } else {
        text.contains('\0')
            .then_some("it may be a Word document, or UTF-16 without a byte-order mark. Save it as UTF-8")
    }
}

/// The file with the most of the required functions. Among equals, the latest copy, and then the one with
/// the handout's name.
pub fn choose(found: Found, interface: &Interface, handout_name: &str) -> Result<Chosen, NoChoice> {
    let Found { candidates, headers, mut problems, mut others, mut document, older_copies } = found;
    let upload: Vec<_> = candidates.iter().chain(&headers).collect();
    let has_handout_name =
        |name: &str| name.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(handout_name));
    let mut ranked = Vec::new();
    for file @ Candidate { name, bytes, named_c } in &candidates {
        let (name, named_c, source) = (name.clone(), *named_c, Source::new(decode(bytes)));
        let coverage = source.coverage(interface);
        if let Some(why) = not_plain_text(source.text()) {
            let is_work = named_c || coverage.1 > 0;
            let is_program = PROGRAMS.iter().any(|start| bytes.starts_with(start));
            document = document.or((!is_program).then(|| name.clone()));
            problems.extend(is_work.then(|| Problem {
                name,
                obstacle: Obstacle::Unreadable,
                why: format!("is not plain text: {why}"),
            }));
        } else if named_c || coverage.1 > 0 {
            let (source, listing) = splice(&name, source, &upload);
            // Its functions may all be in a header, but a C file that it includes stands for itself.
            let is_whole =
                listing.included.iter().all(|file| headers.iter().any(|header| header.name == file.name));
            let coverage = if is_whole { source.coverage(interface) } else { coverage };
            let is_latest = !older_copies.iter().any(|copy| name.split('/').next() == Some(copy));
            let rank = (coverage, is_latest, has_handout_name(&name), named_c);
            ranked.push((
                rank,
                Chosen {
                    name,
                    hash: file.hash(),
                    source,
                    listing,
                    passed_over: Vec::new(),
                    unread: Vec::new(),
                },
            ));
        } else if others.is_empty() {
            others.push(name);
        }
    }
    ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));

    // Unless the best file attempts everything, the real work may be in one that cannot be read.
    let attempted = ranked.first().map(|(((attempted, _), ..), _)| *attempted);
    let is_whole = attempted == Some(interface.particular().count());
    if let Some(problem) = problems.iter().find(|problem| !is_whole || has_handout_name(&problem.name)) {
        return Err(NoChoice::Problem(problem.clone()));
    } else if let (Some(name), Some((((0, 1..), ..), starter))) = (document, ranked.first()) {
        let why = format!("may hold the work, as {} attempts none of the functions", starter.name);
        return Err(NoChoice::Problem(Problem { name, obstacle: Obstacle::Unreadable, why }));
    }
    let mut ranked = ranked.into_iter();
    let (best, mut chosen) = ranked.next().ok_or(NoChoice::NoFile(others))?;
    let rivals: Vec<_> = ranked
        .filter(|(((_, defined), ..), other)| *defined > 0 && other.source.text() != chosen.source.text())
        .collect();
    let equals: Vec<_> =
        rivals.iter().filter(|(rank, _)| *rank == best).map(|(_, other)| other.name.clone()).collect();
    if !equals.is_empty() {
        return Err(NoChoice::Ambiguous([vec![chosen.name], equals].concat()));
    }
    chosen.passed_over = rivals.into_iter().map(|(_, other)| other.name).collect();
    chosen.unread = problems.into_iter().map(|problem| problem.name).collect();
    Ok(chosen)
}
