//! A scratch folder in which to run roadtest, and submissions made by editing a correct one.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use roadtest::results::{Results, Student, Verdict};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_roadtest");
pub const NUMBERS: &str = include_str!("../solutions/traffic-jam/numbers.c");
pub const LETTERS: &str = include_str!("../solutions/traffic-jam/letters.c");
pub const ORIENTED: &str = include_str!("../solutions/traffic-jam/oriented.c");

pub const STEPWISE: &str = include_str!("../solutions/rush-hour/stepwise.c");
pub const LONGHAND: &str = include_str!("../solutions/rush-hour/longhand.c");

// Lines of numbers.c at which many edits are made.
pub const IN_PERCENT: &str = "    int used = 0;";
pub const IN_ADD: &str = "    int car = NextCar(road);";
pub const IN_FIND: &str = "    int found = 0;";
pub const IN_MOVE: &str = "    int dr = r0 != r1, dc = c0 != c1, car = road[r0][c0];";
pub const BLOCKED: &str = "if (road[r1 + dr][c1 + dc] != SPACE) return 0;";
pub const BOUNDS: &str = "if (r < 0 || c < 0 || r >= NUM_ROWS || c >= NUM_COLS) return;";
pub const SIZES: &str = "#define NUM_ROWS 8\n#define NUM_COLS 8";
pub const INCLUDE: &str = "#include <stdio.h>";

/// Replaces every occurrence of each text. In a replacement, `@` stands for that text.
pub fn edit(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "nothing to edit at `{old}`");
        text.replace(old, &new.replace('@', old))
    })
}

pub fn numbers(edits: &[(&str, &str)]) -> String {
    edit(NUMBERS, edits)
}

/// Scores 68.83 of 70.
pub fn wrong() -> String {
    numbers(&[(BOUNDS, "")])
}

/// numbers.c, with code that may use `malloc` and strings at the start of `PercentUsed`.
pub fn allocating(code: &str) -> String {
    numbers(&[(INCLUDE, "@ \n#include <stdlib.h>\n#include <string.h>"), (IN_PERCENT, &format!("@ {code}"))])
}

pub fn stepwise(edits: &[(&str, &str)]) -> String {
    edit(STEPWISE, edits)
}

/// `text` with another body for one function.
pub fn with_body(text: &str, function: &str, body: &str) -> String {
    let source = roadtest::source::Source::new(text.into());
    let function = source.function(function).unwrap();
    let span = source.span(&(function.body..function.tokens.end));
    format!("{}{{\n    {body}\n}}{}", &text[..span.start], &text[span.end..])
}

/// The number of the first line that holds `part`.
pub fn line_of(text: &str, part: &str) -> usize {
    text.lines().position(|line| line.contains(part)).unwrap() + 1
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Desk(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn refuses(self, with: &str) {
        says(&self.exits(2).err, with);
    }
}

/// However its lines are folded.
#[track_caller]
pub fn says(text: &str, part: &str) {
    let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(flat(text).contains(&flat(part)), "`{part}` is not in:\n{text}");
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
        Self(folder)
    }

    /// With one file a student in `class/`.
    pub fn with_class<T: AsRef<[u8]>>(students: impl IntoIterator<Item = (impl AsRef<str>, T)>) -> Self {
        let desk = Self::new();
        for (student, text) in students {
            desk.write(&format!("class/{}.c", student.as_ref()), text);
        }
        desk
    }

    /// With that example assignment in `cases/`.
    pub fn with_example(example: &str) -> Self {
        let desk = Self::new();
        for (name, bytes) in tree(&in_project("examples/assignments").join(example)) {
            desk.write(&format!("cases/{name}"), bytes);
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn edit(&self, name: &str, edits: &[(&str, &str)]) {
        self.write(name, edit(&self.read(name), edits));
    }

    /// Copies a built-in assignment to `cases/`.
    pub fn copy_cases(&self, assignment: &str) {
        for (name, bytes) in tree(&in_project("cases").join(assignment)) {
            self.write(&format!("cases/{name}"), bytes);
        }
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn grade(&self, options: &str) -> Results {
        self.run(&format!("grade class --out out {options}")).exits(0);
        self.results()
    }

    /// What `--repro` writes for a rule, and what that does when it is compiled and run.
    pub fn repro(&self, arguments: &str, rule: &str) -> (String, Ran) {
        let text = self.run(&format!("check {arguments} --repro {rule}")).exits(0).out;
        self.write("repro.c", &text);
        let shell = |script| {
            Ran::from(Command::new("sh").args(["-c", script]).current_dir(self.path("")).output().unwrap())
        };
        shell("${CC:-cc} -std=c99 -pedantic-errors repro.c -o repro").exits(0);
        (text, shell("exec ./repro"))
    }

    pub fn results(&self) -> Results {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    pub fn ids(&self) -> Vec<String> {
        self.results().students.into_iter().map(|student| student.student).collect()
    }

    /// Each student's id and total, as in `101 70, 102 blank`.
    pub fn totals(&self) -> String {
        let row = |each: &Student| {
            format!("{} {}", each.student, each.total.map_or("blank".into(), |total| total.to_string()))
        };
        self.results().students.iter().map(row).collect::<Vec<_>>().join(", ")
    }

    pub fn feedback(&self) -> BTreeMap<String, Vec<u8>> {
        fs::read(self.path("out/feedback.zip")).map_or(BTreeMap::new(), |bytes| unzip(&bytes))
    }

    pub fn report(&self, student: &str) -> String {
        self.read(&format!("out/students/{student}/report.txt"))
    }
}

/// Acts on a system where one call fails, if its argument has this value.
pub fn where_a_call_fails<T: Send>(
    call: i64,
    only: Option<(u8, i32)>,
    error: i32,
    act: impl FnOnce() -> T + Send,
) -> T {
    let rule = only.map(|(argument, value)| {
        let is = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u64);
        SeccompRule::new(vec![is.unwrap()]).unwrap()
    });
    let (calls, machine) =
        (BTreeMap::from([(call, Vec::from_iter(rule))]), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(error as u32), machine);
    let program = BpfProgram::try_from(filter.unwrap()).unwrap();
    // A filter stays with its thread, and passes to what that starts.
    std::thread::scope(|scope| {
        let run = scope.spawn(|| seccompiler::apply_filter(&program).map(|()| act()));
        run.join().unwrap().unwrap()
    })
}

/// `SEED` chooses other cases for a property.
pub fn seeded() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()))
}

/// Every ordinary file under a folder.
pub fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_string_lossy().into_owned();
        (name, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

/// The results in a folder, without what roadtest keeps for itself.
pub fn published(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    tree(folder).into_iter().filter(|(name, _)| !name.starts_with('.')).collect()
}

pub fn zip(files: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(Cursor::new(bytes)).unwrap().extract(&folder).unwrap();
    tree(folder.path())
}

pub fn student<'a>(results: &'a Results, name: &str) -> &'a Student {
    let found = results.students.iter().find(|student| student.student == name);
    found.unwrap_or_else(|| panic!("no row for {name}"))
}

pub fn marks(student: &Student) -> Vec<f64> {
    student.tasks.iter().map(|task| task.marks.into()).collect()
}

pub fn total(student: &Student) -> Option<f64> {
    student.total.map(f64::from)
}

/// The rules that do not hold, each once.
pub fn broken_rules(student: &Student) -> Vec<&str> {
    let mut rules = Vec::new();
    for rule in student.verdicts().filter(|rule| !matches!(rule.verdict, Verdict::Passed)) {
        rules.extend((!rules.contains(&rule.id.as_str())).then_some(rule.id.as_str()));
    }
    rules
}

/// Grades a class, and fails with the report of everybody who lost a mark.
#[track_caller]
pub fn all_get_full_marks<T: AsRef<[u8]>>(students: Vec<(&str, T)>) -> Desk {
    let count = students.len();
    let desk = Desk::with_class(students);
    let results = desk.grade("");
    assert_eq!(results.students.len(), count);
    let wronged =
        results.students.iter().filter(|each| each.total != Some(results.run.max) || !each.errors.is_empty());
    let reports: String = wronged.map(|each| desk.report(&each.student)).collect();
    assert!(reports.is_empty(), "{reports}");
    desk
}

/// An assignment in `cases/`, of one rule about the model's function `f`.
pub fn one_rule(model: &str, rule: &str) -> Desk {
    one_rule_of("f", model, rule)
}

pub fn one_rule_of(function: &str, model: &str, rule: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cases/model.c", model);
    desk.write(
        "cases/assignment.yaml",
        format!(
            "{{format: 1, title: T, file: a.c, model: model.c, marks: 1, tasks: [{{id: t, title: f, marks: 1,
              function: {function}, rules: [{{id: only, title: t, marks: 1, {rule}}}]}}]}}"
        ),
    );
    desk
}

/// Under one rule, each right file earns the mark, and each wrong one loses it with these words.
#[track_caller]
pub fn tells_apart(model: &str, rule: &str, right: &[&str], wrong: &[(&str, &'static str)]) -> Desk {
    tells_apart_in("f", model, rule, right, wrong)
}

/// The same for whole programs.
#[track_caller]
pub fn programs_differ(model: &str, rule: &str, right: &[&str], wrong: &[(&str, &'static str)]) -> Desk {
    tells_apart_in("main", model, rule, right, wrong)
}

#[track_caller]
fn tells_apart_in(
    function: &str,
    model: &str,
    rule: &str,
    right: &[&str],
    wrong: &[(&str, &'static str)],
) -> Desk {
    const RIGHT: [&str; 8] = ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7"];
    const WRONG: [&str; 8] = ["w0", "w1", "w2", "w3", "w4", "w5", "w6", "w7"];
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
    let desk = one_rule_of(function, &format!("{headers}{model}"), rule);
    let right = right.iter().enumerate().map(|(n, text)| (RIGHT[n], text, Cost::Rules(&[]), "1 / 1"));
    let wrong = wrong.iter().enumerate().map(|(n, (text, said))| (WRONG[n], text, Cost::AllOf(1), *said));
    let files: Vec<_> = right
        .chain(wrong)
        .map(|(name, text, cost, said)| (name, format!("{headers}{text}"), cost, said))
        .collect();
    costs_with(&desk, "--assignment cases", &files);
    desk
}

/// What one fault must cost.
pub enum Cost {
    /// These rules and no others.
    Rules(&'static [&'static str]),
    /// Some of this task, counted from 1, and nothing of another function's.
    PartOf(usize),
    AllOf(usize),
}

/// A name, a file, what it costs, and something that its report says.
pub type Fault = (&'static str, String, Cost, &'static str);

#[track_caller]
pub fn each_costs_what_it_should(faults: &[Fault]) -> Desk {
    let desk = Desk::new();
    costs_with(&desk, "", faults);
    desk
}

#[track_caller]
pub fn costs_with(desk: &Desk, options: &str, faults: &[Fault]) {
    faults.iter().for_each(|(name, text, ..)| desk.write(&format!("class/{name}.c"), text));
    let results = desk.grade(options);
    let mut complaints = String::new();
    for (name, _, cost, message) in faults {
        let student = student(&results, name);
        let own = results
            .run
            .tasks
            .iter()
            .zip(&student.tasks)
            .enumerate()
            .filter(|(_, (task, _))| task.sizes.is_empty());
        let lost: Vec<_> = own
            .filter(|(_, (task, earned))| task.marks != earned.marks)
            .map(|(index, (_, earned))| (index + 1, f64::from(earned.marks) == 0.0))
            .collect();
        let is_right = match cost {
            Cost::Rules(rules) => broken_rules(student) == *rules,
            Cost::PartOf(task) => lost == [(*task, false)],
            Cost::AllOf(task) => lost == [(*task, true)],
        };
        let report = desk.report(name);
        if !is_right || !report.split_whitespace().collect::<Vec<_>>().join(" ").contains(message) {
            complaints += &format!(
                "--- {name} breaks {:?}, and should say `{message}`\n{report}",
                broken_rules(student)
            );
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}
