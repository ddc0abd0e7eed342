//! The files that `new` is given, the headers that come along with them, and where each goes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Arguments;
use crate::{
    assignments::custom::draft::{program, template},
    domain::{MAIN, Signature},
    intake::{Candidate, MAX_FILE_MB, decode, read_file},
    project::{Course, Role},
    source::Source,
};

pub struct Given {
    pub model: Vec<Candidate>,
    pub course: Course,
    /// Of the model's files, and then of the provided ones.
    pub paths: Vec<PathBuf>,
    /// Other correct solutions' files, by their places.
    pub also: Vec<(String, Vec<u8>)>,
    is_program: bool,
}

fn read(path: &Path) -> Result<Candidate> {
    Ok(Candidate::new(&path.file_name().unwrap_or_default().to_string_lossy(), read_file(path, MAX_FILE_MB)?))
}

fn source(file: &Candidate) -> Source {
    Source::new(decode(&file.bytes))
}

impl Given {
    pub fn read(
        Arguments { from, also, provide, define, tests, .. }: &Arguments,
        title: &str,
    ) -> Result<Self> {
        let mut paths = [&from[..], provide].concat();
        let mut files = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
        if let Some(twice) = files.iter().map(|file| file.name.to_lowercase()).duplicates().next() {
            anyhow::bail!(
                "two of these files are called {twice}. Students hand in those after --from, and the course supplies those after --provide."
            );
        }
        let mut next = 0;
        while let Some(file) = files.get(next) {
            let (includer, folder) = (source(file), paths[next].parent().unwrap_or("".as_ref()).to_owned());
            let is_code = Role::of(&file.name) != Role::Data;
            for name in includer.includes().filter(|_| is_code).map(|each| each.name) {
                let path = folder.join(name);
                if path.is_file()
                    && !files.iter().any(|known| {
                        path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&known.name))
                    })
                {
                    files.push(read(&path)?);
                    paths.push(path);
                }
            }
            next += 1;
        }
        let provided = files.split_off(from.len());
        ensure!(files.iter().any(|file| Role::of(&file.name) != Role::Header), "--from needs a C file");
        let handed_in = if files.len() == 1 {
            // A program's name is seen in its usage message.
            let is_plain =
                !title.is_empty() && title.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            vec![if tests.is_some() && is_plain { format!("{title}.c") } else { "submission.c".into() }]
        } else {
            files.iter().map(|file| file.name.clone()).collect()
        };
        let folders = also.iter().map(|path| path.parent()).unique().collect_vec();
        let other = |(nth, path): (usize, &PathBuf)| {
            let Candidate { name, bytes, .. } = read(path)?;
            let is_alone = also.iter().filter(|other| other.file_name() == path.file_name()).count() == 1;
            let folder = match files.len() {
                1 if is_alone => String::new(),
                1 => format!("{}/", nth + 1),
                // The files of one folder are one solution.
                _ => {
                    format!("{}/", folders.iter().position(|known| *known == path.parent()).unwrap_or(0) + 1)
                }
            };
            Ok((format!("also/{folder}{name}"), decode(&bytes).into()))
        };
        let also = also.iter().enumerate().map(other).collect::<Result<_>>()?;
        let defines = define.iter().map(|text| text.split_once('=').unwrap_or((text, "1")));
        let defines = defines.map(|(name, value)| (name.into(), value.into())).collect();
        Ok(Self {
            model: files,
            course: Course { handed_in, provided, defines, checks_memory: true, ..Course::default() },
            paths,
            also,
            is_program: tests.is_some(),
        })
    }

    /// Where each file of the model or of the template goes. `alone` is the name if there is only one.
    fn places(&self, folder: &str, alone: &str) -> Vec<String> {
        match &self.model[..] {
            [_] => vec![alone.into()],
            all => all.iter().map(|file| format!("{folder}/{}", file.name)).collect(),
        }
    }

    pub fn model_places(&self) -> Vec<String> {
        self.places("model", "solution.c")
    }

    pub fn template_places(&self) -> Vec<String> {
        self.places("template", "template.c")
    }

    /// The lines of `assignment.yaml` that name the files.
    pub fn keys(&self) -> String {
        let is_plain = |text: &str| {
            text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) && !text.is_empty()
        };
        let scalar = |text: &String| if is_plain(text) { text.clone() } else { format!("{text:?}") };
        let key = |key: &str, names: &[String]| match names {
            [] => String::new(),
            [only] if key != "provide" => format!("{key}: {}\n", scalar(only)),
            all => format!("{key}: [{}]\n", all.iter().map(scalar).join(", ")),
        };
        let provided = self.course.provided.iter().map(|file| file.name.clone()).collect_vec();
        let defines =
            self.course.defines.iter().map(|(name, value)| format!("{}: {value:?}", scalar(name))).join(", ");
        [
            key("file", &self.course.handed_in),
            key("model", &self.model_places()),
            key("also", &self.also.iter().map(|(place, _)| place.clone()).collect_vec()),
            key("template", &self.template_places()),
            key("provide", &provided),
            if defines.is_empty() { defines } else { format!("define: {{ {defines} }}\n") },
            self.course
                .opaque
                .as_ref()
                .map(|names| format!("opaque: [{}]\n", names.join(", ")))
                .unwrap_or_default(),
        ]
        .concat()
    }

    /// The model, the provided files and a template with a stub for each of these functions, by their places.
    pub fn copies(&self, title: &str, functions: &[&Signature]) -> Vec<(String, Vec<u8>)> {
        // One `main` is enough to try things out.
        let mut has_main =
            self.is_program || self.course.provided_as(Role::Source).any(|file| source(file).defines(MAIN));
        let mut template = |file: &Candidate| match Role::of(&file.name) {
            Role::Header => template::header_template(&source(file)),
            _ if self.is_program && source(file).defines(MAIN) => program::template(title, &source(file)),
            _ => template::template(title, &source(file), functions, !std::mem::replace(&mut has_main, true)),
        };
        let templates = self.model.iter().map(|file| template(file).into_bytes()).collect_vec();
        let model =
            self.model_places().into_iter().zip(self.model.iter().map(|file| decode(&file.bytes).into()));
        let provided = self.course.provided.iter().map(|file| (file.name.clone(), file.bytes.clone()));
        model
            .chain(self.also.clone())
            .chain(provided)
            .chain(self.template_places().into_iter().zip(templates))
            .collect()
    }
}
