//! The keys that say what students hand in and what the course provides.

use anyhow::Result;
use itertools::Itertools;

use super::{
    Folder, Form, Located,
    format::{Assignment, Names},
    load::File,
};
use crate::{
    intake::Candidate,
    project::{Course, Role, file_name},
};

const MAX_FILES: usize = 32;
/// Every worker has them.
const LIBRARIES: [&str; 2] = ["c", "m"];

impl File {
    pub(super) fn names(&self, names: Names) -> Located<Vec<String>> {
        self.locate(names).map(|form| match form {
            Form::Text(name) => vec![name.0],
            Form::List(names) => names.into_iter().map(|name| name.0).collect(),
        })
    }
}

/// With the path of each provided file. `file` is the one that `written` was read from.
pub(super) fn read(
    written: &mut Assignment,
    handed_in: Located<Vec<String>>,
    file: &File,
    folder: &Folder,
) -> Result<(Course, Vec<String>)> {
    let names = handed_in.value.iter().map(|name| file_name(name).to_owned()).collect_vec();
    if names.iter().all(|name| Role::of(name) == Role::Header) || names.len() > MAX_FILES {
        return Err(handed_in
            .error(format!("`file` names from 1 to {MAX_FILES} files, and one at least is not a header")));
    }
    let paths = written.provide.take().map_or_else(
        || handed_in.with(loose_headers(written, &names, file, folder)),
        |paths| file.names(paths),
    );
    let all = names.iter().chain(&paths.value).map(|name| file_name(name).to_lowercase());
    if let Some(twice) = all.duplicates().next() {
        return Err(paths.error(format!(
            "`file` and `provide` name {twice} twice. A student's copy could not be told from the course's"
        )));
    } else if paths.value.len() > MAX_FILES {
        return Err(paths.error(format!("the limit is {MAX_FILES} provided files")));
    }
    let provide = |path: &String| {
        let (_, bytes) = folder.read_bytes(path).map_err(|error| paths.error(format!("{error:#}")))?;
        Ok(Candidate::new(file_name(path), bytes))
    };
    let provided = paths.value.iter().map(provide).collect::<Result<_>>()?;
    if let Some(libraries) = written.libraries.take().map(|names| file.names(names))
        && let Some(other) =
            libraries.value.iter().find(|name| !LIBRARIES.contains(&name.trim_start_matches("-l")))
    {
        return Err(libraries.error(format!(
            "only the libraries c and m can be linked. For {other}, `provide` its header and its C file"
        )));
    }
    let mut defines = Vec::new();
    if let Some(written) = written.define.take().map(|all| file.locate(all)) {
        for (name, value) in &written.value {
            let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && name.starts_with(|c: char| !c.is_ascii_digit());
            if !is_name || value.0.contains('\n') {
                return Err(written.error(format!("`{name}` needs a macro's name, and a value on one line")));
            }
            defines.push((name.clone(), value.0.clone()));
        }
    }
    let (checks_memory, opaque) = (written.engine.is_none(), written.opaque.take());
    Ok((
        Course { handed_in: names, provided, defines, standard: written.standard, checks_memory, opaque },
        paths.value,
    ))
}

/// What is provided if nothing says: the folder's headers, but for those that students write themselves.
fn loose_headers(written: &Assignment, handed_in: &[String], file: &File, folder: &Folder) -> Vec<String> {
    let versions = [&written.model, &written.template]
        .into_iter()
        .flatten()
        .flat_map(|names| file.names(names.clone()).value);
    let theirs = versions.chain(handed_in.to_vec()).collect_vec();
    let is_free = |name: &String| !theirs.iter().any(|path| file_name(path).eq_ignore_ascii_case(name));
    // A student's copy shares its folder with their own headers.
    folder.headers().into_iter().filter(|name| written.frozen.is_none() && is_free(name)).collect()
}
