//! Which of a student's files are the submission.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Course, Project, Role, helpers};
use crate::{
    domain::Interface,
    intake::{Candidate, Found, Obstacle, Problem, decode},
    source::Source,
};

/// How a compiled program starts on Linux and on a Mac, where its name has no extension.
const PROGRAMS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub struct Chosen {
    pub project: Project,
    /// Of the student's files in it.
    pub hash: String,
    /// Other files that define the same functions as one of them.
    pub passed_over: Vec<String>,
    /// Files that may hold C, and that could not be read.
    pub unread: Vec<String>,
    /// Files that differ from the course's own, which were used in their place.
    pub overruled: Vec<String>,
}

pub enum NoChoice {
    /// With the names of some files of other kinds.
    NoFile(Vec<String>),
    Ambiguous(Vec<String>),
    Problem(Problem),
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

/// A C file that may be a part of the submission.
struct Contender<'a> {
    file: &'a Candidate,
    project: Project,
    /// The required functions that it defines.
    defines: Vec<&'a str>,
    attempted: usize,
    is_latest: bool,
}

impl<'a> Contender<'a> {
    fn new(file: &'a Candidate, upload: &[&Candidate], interface: &'a Interface, course: &Course) -> Self {
        let project = Project::assemble(&[file], upload, course);
        // Its functions may all be in a header, but a C file that it includes stands for itself.
        let includes_c = project.listing.included.iter().any(|(name, _)| Role::of(name) == Role::Source);
        let own = includes_c.then(|| Source::new(decode(&file.bytes)));
        let source = own.as_ref().unwrap_or(project.whole());
        let names = interface.particular().map(|each| each.name.as_str());
        let defines = names.filter(|name| source.function(name).is_some()).collect();
        Self { file, defines, attempted: source.coverage(interface).0, is_latest: true, project }
    }

    /// The most complete comes first. Among equals, the latest copy, and then the one with the handout's name.
    /// Where the handout names several files, an attempt under one of those names comes before all.
    fn rank(&self, course: &Course) -> impl Ord + use<> {
        let is_named = course.asks_for(&self.file.name);
        let leads = course.asks_for_several() && is_named && self.attempted > 0;
        Reverse((leads, self.attempted, self.defines.len(), self.is_latest, is_named, self.file.named_c))
    }

    fn overlaps(&self, functions: &[&str]) -> bool {
        self.defines.iter().any(|name| functions.contains(name))
    }
}

/// Takes the file with the most of the required functions, then each that has others of them, and
/// then those with the helpers that they need. Two files that define the same one are rival versions.
pub fn choose(mut found: Found, interface: &Interface, course: &Course) -> Result<Chosen, NoChoice> {
    let overruled = set_aside_copies(&mut found, course);
    let Found { candidates, companions, mut problems, mut others, mut document, older_copies } = found;
    let upload: Vec<_> = candidates.iter().chain(&companions).collect();
    let mut ranked = Vec::new();
    for file @ Candidate { name, bytes, named_c } in &candidates {
        let contender = Contender::new(file, &upload, interface, course);
        let is_work = *named_c || !contender.defines.is_empty();
        if let Some(why) = not_plain_text(&contender.project.listing.text) {
            let is_program = PROGRAMS.iter().any(|start| bytes.starts_with(start));
            document = document.or((!is_program).then(|| name.clone()));
            let why = format!("is not plain text: {why}");
            problems.extend(is_work.then(|| Problem {
                name: name.clone(),
                obstacle: Obstacle::Unreadable,
                why,
            }));
        } else if is_work {
            let is_latest = !older_copies.iter().any(|copy| name.split('/').next() == Some(copy));
            ranked.push(Contender { is_latest, ..contender });
        } else if others.is_empty() {
            others.push(name.clone());
        }
    }
    ranked.sort_by_key(|each| each.rank(course));
    let required = interface.particular().count();
    if ranked.first().is_some_and(|best| best.defines.len() < required) {
        let beside = companions
            .iter()
            .filter(|file| file.named_c)
            .map(|file| Contender::new(file, &upload, interface, course));
        let best = &ranked[0].defines;
        let parts =
            beside.filter(|each| !each.overlaps(best)).sorted_by_key(|each| each.rank(course)).collect_vec();
        ranked.extend(parts);
    }
    let (parts, mut passed_over, equals) = take_parts(&ranked, course);

    // Unless these files attempt everything, the real work may be in one that cannot be read.
    let attempted: usize = parts.iter().map(|part| part.attempted).sum();
    if let Some(problem) =
        problems.iter().find(|problem| attempted < required || course.asks_for(&problem.name))
    {
        return Err(NoChoice::Problem(problem.clone()));
    }
    let best = *parts.first().ok_or(NoChoice::NoFile(others))?;
    if let Some(name) = document.filter(|_| attempted == 0 && !best.defines.is_empty()) {
        let why = format!("may hold the work, as {} attempts none of the functions", best.file.name);
        return Err(NoChoice::Problem(Problem { name, obstacle: Obstacle::Unreadable, why }));
    } else if !equals.is_empty() {
        return Err(NoChoice::Ambiguous(equals));
    }
    let mut files = parts.iter().map(|part| part.file).collect_vec();
    let project =
        if files.len() == 1 { best.project.clone() } else { Project::assemble(&files, &upload, course) };
    let project = helpers::add(&mut files, project, &mut passed_over, &upload, interface, course);
    let used = upload
        .iter()
        .filter(|file| project.listing.has(&file.name))
        .map(|file| file.hash())
        .sorted()
        .collect_vec();
    let hash = if let [only] = &used[..] {
        only.clone()
    } else {
        blake3::hash(used.concat().as_bytes()).to_string()
    };
    let unread = problems.into_iter().map(|problem| problem.name).collect();
    Ok(Chosen { project, hash, passed_over, unread, overruled })
}

/// The parts of the work, the names of their rivals, and those of any that cannot be told apart.
fn take_parts<'r, 'a>(
    ranked: &'r [Contender<'a>],
    course: &Course,
) -> (Vec<&'r Contender<'a>>, Vec<String>, Vec<String>) {
    let (mut parts, mut passed_over, mut equals) = (Vec::<&Contender>::new(), Vec::new(), Vec::new());
    for each in ranked {
        let name = || each.file.name.clone();
        let is_included = parts.iter().any(|part| part.project.listing.has(&each.file.name));
        // A starter that was left beside the work is no part of it.
        let adds = each.attempted > 0
            || course.asks_for_several() && course.asks_for(&each.file.name) && !each.defines.is_empty();
        match parts.iter().find(|part| each.overlaps(&part.defines)) {
            Some(part) if part.project.whole().text() == each.project.whole().text() => {}
            Some(part) if part.rank(course) == each.rank(course) => {
                equals.extend([part.file.name.clone(), name()])
            }
            None if parts.is_empty() || adds && !is_included => parts.push(each),
            _ => passed_over.extend((!each.defines.is_empty() && !is_included).then(name)),
        }
    }
    (parts, passed_over, equals.into_iter().unique().collect())
}

/// Drops each file that the course provides, and returns the names of those that were changed.
fn set_aside_copies(found: &mut Found, course: &Course) -> Vec<String> {
    let words = |file: &Candidate| decode(&file.bytes).split_whitespace().join(" ");
    let copies = [&mut found.candidates, &mut found.companions]
        .into_iter()
        .flat_map(|files| files.extract_if(.., |file| course.copy_of(&file.name).is_some()));
    let changed = copies.filter(|file| {
        Role::of(&file.name) != Role::Data
            && course.copy_of(&file.name).is_some_and(|own| words(own) != words(file))
    });
    let changed = changed.map(|file| file.name).collect();
    found.problems.retain(|problem| course.copy_of(&problem.name).is_none());
    found.document.take_if(|name| course.copy_of(name).is_some());
    changed
}
