//! Commands that are timed side by side. Each runs in the scratch folder, and may write to `out`.

use std::{fs, io::Write, path::Path};

use anyhow::Result;

use crate::classes::{COURSES, CUSTOM, Course, RUSH_HOUR, TRAFFIC_JAM, WORST};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const ALL_FULL: &str = " && awk -F, 'NR > 1 && $3 != $4 { exit 1 }' out/grades.csv";
/// Car 0 can never leave, so every position is searched.
const HOPELESS: &str = "########\n#11.2..#\n#...2.3#\n#00.993.\n#4.5...#\n#4.5.66#\n#77.88.#\n########\n";

pub struct Race {
    pub title: String,
    /// Short commands are run more often.
    pub repeats: usize,
    /// Whether a first round, which is not timed, fills a folder that outlasts the rounds.
    pub is_warm: bool,
    pub contenders: Vec<Contender>,
}

/// A name, and a shell command.
pub type Contender = (String, String);

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub scratch: &'a Path,
    pub files: usize,
    pub jobs: usize,
    pub peers: Option<&'a Path>,
}

pub fn race(
    title: impl Into<String>,
    repeats: usize,
    contenders: impl IntoIterator<Item = Contender>,
) -> Race {
    Race { title: title.into(), repeats, is_warm: false, contenders: contenders.into_iter().collect() }
}

fn roadtest(name: &str, course: &Course, arguments: &str) -> Contender {
    (name.into(), format!("\"$ROADTEST\" {arguments} --assignment '{}'", course.assignment))
}

fn grade(name: &str, course: &Course, class: &str) -> Contender {
    roadtest(name, course, &format!("grade {class} --out out"))
}

/// Fails unless everybody gets full marks, since a failure changes the work that is timed.
fn grade_correct(name: &str, course: &Course, class: &str) -> Contender {
    let (name, script) = grade(name, course, class);
    (name, script + ALL_FULL)
}

impl Field<'_> {
    /// `others` are the peers that join the first race only, as they take minutes.
    pub fn races(&self, others: &[String]) -> Result<Vec<Race>> {
        let (course, files) = (&TRAFFIC_JAM, self.files);
        let correct = course.class(self.scratch, "correct", course.correct().take(files))?;
        let faulty = course.class(self.scratch, "faulty", course.faulty().take(files))?;
        let cold = [
            grade_correct("`grade`", course, &correct),
            grade_correct("`grade`, from a zip", course, &self.zip(&correct)?),
            self.floor(&correct),
        ];
        let peers = ["shell"].into_iter().chain(others.iter().map(String::as_str));
        let mixed =
            [grade("`grade`", course, &faulty), grade_correct("`grade`, all correct", course, &correct)];
        let again =
            roadtest("`grade` with a new seed", course, &format!("grade {correct} --out kept --seed $$"));
        let mut races = vec![
            race(
                format!("Cold: {files} correct Traffic Jam files"),
                1,
                cold.into_iter().chain(peers.filter_map(|name| self.peer(name, &correct))),
            ),
            race(
                format!("Faulty: {files} Traffic Jam files"),
                1,
                mixed.into_iter().chain(self.peer("shell", &faulty)),
            ),
            Race {
                is_warm: true,
                ..race(
                    format!("Re-marking: {files} correct files"),
                    1,
                    [again].into_iter().chain(self.peer("shell", &correct)),
                )
            },
        ];
        for course in [&RUSH_HOUR, &CUSTOM] {
            let correct = course.class(self.scratch, "correct", course.correct().take(files))?;
            let faulty = course.class(self.scratch, "faulty", course.faulty().take(files))?;
            let contenders = [
                self.floor(&correct),
                grade_correct("`grade`", course, &correct),
                grade("`grade`, faulty", course, &faulty),
            ];
            races.push(race(format!("{}: {files} files", course.title), 1, contenders));
        }
        races.push(self.project()?);
        races.extend(self.programs()?);
        races.extend(self.lists()?);
        for course in COURSES {
            races.push(self.long(course)?);
        }
        races.extend([self.check()?, self.explained()?, self.worst()?, self.tools()?]);
        Ok(races)
    }

    /// The floor compiles only the student's own two files.
    fn project(&self) -> Result<Race> {
        let example = format!("{PROJECT}/examples/assignments/stockroom");
        for (student, file) in
            (0..self.files).flat_map(|student| ["stock.c", "report.c"].map(|file| (student, file)))
        {
            let own = self.scratch.join(format!("project/{student}"));
            fs::create_dir_all(&own)?;
            fs::copy(format!("{example}/stock.h"), own.join("stock.h"))?;
            let text = fs::read_to_string(format!("{example}/model/{file}"))?;
            fs::write(own.join(file), text.replace("items", &format!("items{student}")))?;
        }
        let script = format!("\"$ROADTEST\" grade project --out out --assignment '{example}'{ALL_FULL}");
        let title = format!("Project: {} students with two files each", self.files);
        Ok(race(title, 1, [self.floor("project"), ("`grade`".into(), script)]))
    }

    fn long(&self, course: &Course) -> Result<Race> {
        let count = self.files.div_ceil(10);
        let class = course.class(self.scratch, "long", course.long(count))?;
        let contenders = [self.floor(&class), grade_correct("`grade`", course, &class)];
        Ok(race(format!("Long: {count} {} files of 100 to 3,000 lines", course.title), 1, contenders))
    }

    fn check(&self) -> Result<Race> {
        let mut contenders = Vec::new();
        for course in COURSES {
            let one = course.class(self.scratch, "one", course.correct().take(1))?;
            contenders.push(roadtest(
                &format!("`check`, {}", course.title),
                course,
                &format!("check {one}/0/*.c 2>/dev/null"),
            ));
        }
        let long = TRAFFIC_JAM.class(self.scratch, "longest", TRAFFIC_JAM.long(1))?;
        contenders.push(roadtest(
            "`check`, 3,000 lines",
            &TRAFFIC_JAM,
            &format!("check {long}/0/*.c 2>/dev/null"),
        ));
        let one = TRAFFIC_JAM.class(self.scratch, "one", [])?;
        Ok(race("One correct file", 7, contenders.into_iter().chain(self.peer("shell", &one))))
    }

    /// Each of these needs the second build, with probes.
    fn explained(&self) -> Result<Race> {
        let right = fs::read_to_string(format!("{PROJECT}/tests/solutions/traffic-jam/numbers.c"))?;
        let faults = [
            (
                "a stray write",
                "if (r < 0 || c < 0 || r >= NUM_ROWS || c >= NUM_COLS) return;",
                "",
                "wrong, and this line\\|elements",
            ),
            ("an unset variable", "int used = 0;", "int used;", "declared here"),
            ("a wrong cell", "            road[r1][c1] = SPACE;", "", "Car A should move"),
            (
                "an endless loop",
                "r0 += dr; c0 += dc; r1 += dr; c1 += dc;\n        road[r1][c1] = car;",
                "",
                "each time round",
            ),
        ];
        let mut contenders = Vec::new();
        for (nth, (name, old, new, said)) in faults.into_iter().enumerate() {
            let folder = self.scratch.join(format!("fault{nth}"));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("mine.c"), right.replace(old, new))?;
            contenders.push((
                format!("`check`, {name}"),
                format!("\"$ROADTEST\" check fault{nth}/mine.c 2>/dev/null | grep -c '{said}' >/dev/null"),
            ));
        }
        let floor = ("`gcc -c` alone".to_owned(), "gcc -w -c -o /dev/null fault0/mine.c".to_owned());
        Ok(race("One faulty Traffic Jam file, explained", 7, [floor].into_iter().chain(contenders)))
    }

    fn worst(&self) -> Result<Race> {
        let worst = [("works", "")].into_iter().chain(WORST).map(|(name, code)| {
            let class = TRAFFIC_JAM.class(self.scratch, name, [TRAFFIC_JAM.starting_with(code)])?;
            Ok(grade(name, &TRAFFIC_JAM, &class))
        });
        Ok(race("Worst: `grade` of one file whose every function", 1, worst.collect::<Result<Vec<_>>>()?))
    }

    fn tools(&self) -> Result<Race> {
        fs::write(self.scratch.join("hopeless.txt"), HOPELESS)?;
        // No car can reach the exit, and together they have more positions than the limit.
        let rows = (b'A'..=b'Z').map(|car| format!("#{0}{0}    #\n", char::from(car)));
        fs::write(
            self.scratch.join("endless.txt"),
            format!("#O######\n{}########\n", rows.collect::<String>()),
        )?;
        let audit = |course: &Course, solution| {
            let script = format!(
                "\"$ROADTEST\" audit '{}' --solution '{PROJECT}/{solution}' --at-least 0",
                course.assignment
            );
            (format!("`audit`, {}", course.title), script)
        };
        let solve = |name, path: String, answer| {
            (format!("`solve`, {name}"), format!("\"$ROADTEST\" solve '{path}' 2>&1 | grep -q '{answer}'"))
        };
        let contenders = [
            audit(&CUSTOM, "examples/assignments/words/solution.c"),
            audit(&RUSH_HOUR, "tests/solutions/rush-hour/stepwise.c"),
            audit(&TRAFFIC_JAM, "tests/solutions/traffic-jam/numbers.c"),
            solve("a 7x18 road", format!("{PROJECT}/tests/puzzles/road-7x18.txt"), "Shortest"),
            solve("ten cars and no solution", "hopeless.txt".into(), "is no solution"),
            solve("up to its limit of positions", "endless.txt".into(), "gave up"),
        ];
        Ok(race("Tools for instructors", 1, contenders))
    }

    pub fn floor(&self, class: &str) -> Contender {
        (
            "`gcc -c` alone".into(),
            format!("ls {class}/*/*.c | xargs -n1 -P{} gcc -w -c -o /dev/null", self.jobs),
        )
    }

    fn peer(&self, name: &str, class: &str) -> Option<Contender> {
        Some((
            format!("`run-{name}`"),
            format!("JOBS={} '{}/run-{name}' {class} out", self.jobs, self.peers?.display()),
        ))
    }

    fn zip(&self, class: &str) -> Result<String> {
        let (name, folder) = (format!("{class}.zip"), self.scratch.join(class));
        let mut zip = zip::ZipWriter::new(fs::File::create(self.scratch.join(&name))?);
        for entry in walkdir::WalkDir::new(&folder).min_depth(2) {
            let path = entry?.into_path();
            zip.start_file_from_path(path.strip_prefix(&folder)?, zip::write::SimpleFileOptions::DEFAULT)?;
            zip.write_all(&fs::read(path)?)?;
        }
        zip.finish()?;
        Ok(name)
    }
}
