//! `roadtest audit --fix`

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};

use crate::{
    grader::Grader,
    intake::{Saved, replace_file},
    marking::Suite,
    rubric::{Folder, Rubric, with_cases},
    search::NewCase,
};

/// Writes nothing unless the assignment still loads with these cases. Returns the names of the files that it has changed.
pub fn add(folder: &Folder, Grader { suite, tools, .. }: &Grader, cases: &[NewCase]) -> Result<Vec<String>> {
    let Folder::OnDisk(root) = folder else { bail!("a built-in assignment cannot be changed") };
    let edited = with_cases(&suite.rubric, cases.iter().map(|case| (&*case.rule, &*case.text)))?;
    Rubric::load_edited(folder, edited.clone())
        .and_then(|rubric| Suite::new(rubric, suite.seed, &|| Ok(tools.clone())))
        .context("nothing was changed, as the assignment would not load with the new cases")?;
    for (name, text) in &edited {
        let path = root.join(name);
        replace(&path, &suite.rubric.files[name], text)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(edited.into_keys().collect())
}

/// In one step, and with the file's own encoding, line ends and permissions.
fn replace(path: &Path, old: &str, new: &str) -> Result<()> {
    let (now, saved) = Saved::read(&fs::read(path)?);
    anyhow::ensure!(now == old, "it was edited during the audit");
    replace_file(path, &saved.write(new))
}
