//! Which of a student's other C files the required functions need.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Course, Project, Role};
use crate::{
    domain::{Interface, MAIN},
    intake::{Candidate, decode},
    source::{Source, is_statement_word},
    worker,
};

const MAX_UNITS: usize = 32;

/// Adds to `files` each one that defines what they use and lack. A file that defines a required
/// function too is another version of the work, and no helper. `passed_over` gains each
/// rival of a helper that is taken.
pub(super) fn add<'a>(
    files: &mut Vec<&'a Candidate>,
    mut project: Project,
    passed_over: &mut Vec<String>,
    upload: &[&'a Candidate],
    interface: &Interface,
    course: &Course,
) -> Project {
    let spare = |file: &Candidate, project: &Project| file.named_c && !project.listing.has(&file.name);
    if !upload.iter().any(|file| spare(file, &project)) {
        return project;
    }
    let provided =
        course.provided_as(Role::Source).map(|file| Source::new(decode(&file.bytes))).collect_vec();
    while files.len() < MAX_UNITS {
        let wanted = lacking(&project, interface)
            .into_iter()
            .filter(|name| !provided.iter().any(|own| own.exports(name)))
            .collect_vec();
        let offers = |file: &Candidate| {
            let text = decode(&file.bytes);
            let source = wanted.iter().any(|name| text.contains(name)).then(|| Source::new(text));
            let source = source.filter(|source| source.coverage(interface).1 == 0);
            wanted
                .iter()
                .filter(|name| source.as_ref().is_some_and(|source| source.exports(name)))
                .collect_vec()
        };
        let others = upload.iter().copied().filter(|file| !wanted.is_empty() && spare(file, &project));
        let nearest_first =
            others.sorted_by_key(|file| distance(file, &project)).map(|file| (file, offers(file)));
        let mut helpers = nearest_first.filter(|(_, names)| !names.is_empty());
        let Some((helper, names)) = helpers.next() else { break };
        let rivals = helpers.filter(|(other, own)| {
            other.bytes != helper.bytes && own.iter().any(|name| names.contains(name))
        });
        passed_over.extend(rivals.map(|(other, _)| other.name.clone()));
        files.push(helper);
        project = Project::assemble(files, upload, course);
    }
    project
}

/// The `util.c` of a `util.h` that is included comes first, then the nearest folder's, and then the shortest
/// name, as a copy gets a longer one.
fn distance(file: &Candidate, project: &Project) -> (bool, isize, usize, usize) {
    let header = file.name.rsplit_once('.').map(|(stem, _)| format!("{stem}.h"));
    let shared =
        file.name.split('/').zip(project.listing.name.split('/')).take_while(|(one, other)| one == other);
    (
        !header.is_some_and(|header| project.listing.has(&header)),
        -(shared.count() as isize),
        file.name.matches('/').count(),
        file.name.len(),
    )
}

/// The names that the required functions reach, and that no unit defines.
fn lacking<'a>(project: &'a Project, interface: &'a Interface) -> Vec<&'a str> {
    let source = project.whole();
    let defined: HashSet<_> = source
        .own_names()
        .map(|(name, _)| name)
        .filter(|name| !source.expects(name) || source.exports(name) || source.defines(name))
        .collect();
    let required = interface.functions.iter().map(|each| each.name.as_str());
    let reached: HashSet<_> = required.clone().flat_map(|name| source.reach(name)).collect();
    let functions = source.functions().iter().filter(|function| reached.contains(source.name(function)));
    let mentions =
        functions.flat_map(|function| source.mentions(function)).unique_by(|each| (each.word, each.is_call));
    // Another exercise's own `abs` must not take the library's place.
    let is_elsewhere = |word: &str, is_call: bool| {
        source.expects(word) || is_call && !worker::is_provided(word).unwrap_or(true)
    };
    let used = mentions.filter(|each| {
        !defined.contains(each.word)
            && !source.defines(each.word)
            && !is_statement_word(each.word)
            && is_elsewhere(each.word, each.is_call)
    });
    let main = required.filter(|name| *name == MAIN && !source.defines(MAIN));
    used.map(|each| each.word).chain(main).collect()
}
