//! Assignments of the size that a course sets as a project, one of each kind. Each folder in `real/` has an
//! `assignment`, a correct `student` and the `faults` that can be put into that.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    ROADTEST,
    desk::{self, Waits},
    http::Server,
    median,
    races::{ALL_FULL, Field, Race, race},
    watch::{self, Files},
};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/real");
pub const PAGE_HEADING: &str = "| Real size: seconds to a report | `serve`, correct | `serve`, six faults | `serve`, one to three | `check --watch`, one to three |\n|---|--:|--:|--:|--:|";
pub const DESK_HEADING: &str = "| Real size: seconds at the desk, with the faulty class | Opening it | A report | An adjustment |\n|---|--:|--:|--:|";
/// The first faults are wrong answers, each in another function.
const SIX: usize = 6;
const UPLOADS: usize = 21;

#[derive(Deserialize)]
struct Fault {
    file: String,
    from: String,
    to: String,
}

pub struct Real {
    name: String,
    assignment: PathBuf,
    /// The options that give `new` the model.
    model: String,
    has_checker: bool,
    files: Files,
    faults: Vec<Fault>,
}

impl Real {
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let folders = fs::read_dir(folder)?
            .map(|entry| Ok(std::path::absolute(entry?.path())?))
            .collect::<Result<Vec<_>>>()?;
        folders.iter().sorted().map(|folder| Self::read(folder)).collect()
    }

    fn read(folder: &Path) -> Result<Self> {
        let yaml = fs::read_to_string(folder.join("assignment/assignment.yaml"))?;
        let rubric: Value = serde_saphyr::from_str(&yaml)?;
        let option = |(key, option): (&str, &str)| {
            let one = rubric.get(key)?;
            let paths = one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice);
            Some(format!("{option} {}", paths.iter().filter_map(Value::as_str).join(" ")))
        };
        let model = [("model", "--from"), ("provide", "--provide"), ("tests", "--tests")]
            .into_iter()
            .filter_map(option)
            .join(" ");
        let file = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().to_string_lossy().into(), fs::read_to_string(entry.path())?))
        };
        Ok(Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
            assignment: folder.join("assignment"),
            has_checker: yaml.contains("checker:"),
            model,
            files: fs::read_dir(folder.join("student"))?.map(file).collect::<Result<_>>()?,
            faults: serde_json::from_slice(&fs::read(folder.join("faults.json"))?)?,
        })
    }

    /// No two students' files are the same, so none is marked from the cache.
    fn student<'a>(&self, number: usize, faults: impl IntoIterator<Item = &'a Fault>) -> Files {
        let mut files = self.files.clone();
        for Fault { file, from, to } in faults {
            files
                .iter_mut()
                .filter(|(name, _)| name == file)
                .for_each(|(_, text)| *text = text.replace(from, to));
        }
        files.iter_mut().for_each(|(_, text)| *text += &format!("\n/* Student {number} */\n"));
        files
    }

    /// Each student has one, two or three faults.
    fn faulty(&self) -> impl Iterator<Item = Files> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        (0..).map(move |number| self.student(number, self.faults.sample(&mut random, 1 + number % 3)))
    }

    /// Writes one folder a student, and returns the name of the class's folder.
    fn class(&self, scratch: &Path, kind: &str, students: impl IntoIterator<Item = Files>) -> Result<String> {
        let class = format!("{}-{kind}", self.name);
        for (number, files) in students.into_iter().enumerate() {
            let own = scratch.join(&class).join(number.to_string());
            fs::create_dir_all(&own)?;
            files.into_iter().try_for_each(|(name, text)| fs::write(own.join(name), text))?;
        }
        Ok(class)
    }

    pub fn races(&self, field: &Field) -> Result<[Race; 3]> {
        let (Self { name, .. }, Field { scratch, files, jobs, .. }) = (self, *field);
        let assignment = self.assignment.display();
        let one = self.class(scratch, "one", [self.student(0, [])])?;
        let six = self.class(scratch, "six", [self.student(0, &self.faults[..SIX])])?;
        let correct = self.class(scratch, "correct", (0..files).map(|number| self.student(number, [])))?;
        let faulty = self.class(scratch, "faulty", self.faulty().take(files))?;
        let floor = |class: &str, jobs| {
            let script =
                format!("ls {class}/*/*.c | xargs -n1 -P{jobs} gcc -w -I'{assignment}' -c -o /dev/null");
            ("`gcc -c` alone".to_owned(), script)
        };
        let quietly =
            |arguments: &str, code| format!("\"$ROADTEST\" {arguments} 2>/dev/null; test $? = {code}");
        let check = |class: &str, code| {
            format!("cd {class}/0; {}", quietly(&format!("check --assignment '{assignment}'"), code))
        };
        let export = format!("export student --assignment '{assignment}' --out");
        // A copy has no checker, so it may leave a rule undecided.
        let worst = u8::from(self.has_checker);
        let copy = format!(
            "test -d {name}-copy || \"$ROADTEST\" {export} {name}-copy; cd {one}/0; \"$ROADTEST\" check --assignment ../../{name}-copy 2>/dev/null; test $? -le {worst}"
        );
        let checks = [
            floor(&one, 1),
            ("`check`, correct".into(), check(&one, 0)),
            ("`check`, six faults".into(), check(&six, 1)),
            ("`check`, correct, in a student's copy".into(), copy),
            (
                "`check`, correct, at first use".into(),
                format!("export XDG_CACHE_HOME=\"$PWD/out\"; {}", check(&one, 0)),
            ),
            ("`rules`".into(), quietly(&format!("rules --assignment '{assignment}'"), 0)),
            ("`init`".into(), format!("mkdir out; cd out; {}", quietly(&format!("init '{assignment}'"), 0))),
            ("`export student`".into(), quietly(&format!("{export} out"), 0)),
            (
                "`export gradescope`".into(),
                format!(
                    "mkdir out; cd out; {}",
                    quietly(&format!("export gradescope --assignment '{assignment}'"), 0)
                ),
            ),
        ];
        let grade =
            |class: &str| format!("\"$ROADTEST\" grade {class} --assignment '{assignment}' --out out");
        let classes = [
            floor(&correct, jobs),
            ("`grade`, correct".into(), grade(&correct) + ALL_FULL),
            ("`grade`, faulty".into(), grade(&faulty)),
        ];
        // It exits with 1 while some mutant survives that could be caught.
        let audit = format!("\"$ROADTEST\" audit '{assignment}' --at-least 0 2>/dev/null; test $? != 2");
        let new = format!(
            "here=$PWD; cd '{assignment}'; {}",
            quietly(&format!("new \"$here/out\" {}", self.model), 0)
        );
        Ok([
            Race { is_warm: true, ..race(format!("Real size: one student, {name}"), 3, checks) },
            race(format!("Real size: {files} students, {name}"), 1, classes),
            race(
                format!("Real size: setting up, {name}"),
                1,
                [floor(&one, 1), ("`new`".into(), new), ("`audit`".into(), audit)],
            ),
        ])
    }

    pub fn page(&self) -> Result<()> {
        let mut serve = Command::new(ROADTEST);
        serve.arg("serve").arg("--assignment").arg(&self.assignment);
        let (server, mut turns) = (Server::start(serve), 0..);
        let mut wait = |students: Vec<Files>| -> Result<f64> {
            let seconds = students.iter().zip(&mut turns).map(|(files, turn)| {
                let names =
                    files.iter().map(|(name, _)| format!("name=\"file\"; filename=\"{name}\"")).collect_vec();
                let fields = names
                    .iter()
                    .zip(files)
                    .map(|(field, (_, text))| (&**field, text.as_bytes()))
                    .collect_vec();
                let start = Instant::now();
                let (status, page) =
                    server.send(&Server::upload(&format!("Cookie: roadtest={turn}\r\n"), &fields));
                ensure!(status == 200, "{page}");
                Ok(start.elapsed().as_secs_f64())
            });
            Ok(median(&mut seconds.collect::<Result<Vec<_>>>()?))
        };
        let correct = wait((0..UPLOADS).map(|number| self.student(number, [])).collect())?;
        // Only once, as the server would remember the examples.
        let six = wait(vec![self.student(0, &self.faults[..SIX])])?;
        let mixed = wait(self.faulty().take(UPLOADS).collect())?;
        let watched = watch::seconds(&self.assignment, self.student(0, []), self.faulty())?;
        println!("| {} | {correct:.3} | {six:.3} | {mixed:.3} | {watched:.3} |", self.name);
        Ok(())
    }

    /// Of the class that [`Real::races`] has written.
    pub fn desk(&self, scratch: &Path) -> Result<()> {
        let (class, out) = (scratch.join(format!("{}-faulty", self.name)), tempfile::tempdir()?);
        let mut grade = Command::new(ROADTEST);
        grade.arg("grade").arg(class).arg("--assignment").arg(&self.assignment).arg("--out").arg(out.path());
        ensure!(grade.stdout(Stdio::null()).status()?.success(), "the class could not be marked");
        let Waits { opening, report, adjustment } = desk::waits(out.path())?;
        println!("| {} | {opening:.3} | {report:.3} | {adjustment:.3} |", self.name);
        Ok(())
    }
}
