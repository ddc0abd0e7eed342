//! Every upload belongs to exactly one student, and no mark or report reaches another. This is tried on
//! generated classes whose names and numbers are as alike as they can be, in every layout and packing.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use roadtest::results::Student;

use crate::support::*;

const CLASSES: usize = 4;
const PEOPLE: usize = 6;
const NAMES: [&str; 9] =
    ["Ann Lee", "Ann Lee", "ann lee", "Lee Ann", "Ann Lee 2", "Zoë O-Wu", "Zoe O-Wu", "A - B", "李 明"];
const LOGINS: [&str; 10] =
    ["ab12", "AB12", "ab_12", "ab.12", "ab12-1", "ab12 (2)", "007", "7", "u_1_20", "u_1_21"];
const NUMBERS: [u32; 8] = [101, 102, 103, 110, 1010, 1011, 2024, 9001];
const FILES: [&str; 8] = [
    "a.c",
    "A.C",
    "part-1.c",
    "2024_03_a.c",
    "102_9002_a.c",
    "a - b.c",
    "a (1).c",
    "x_attempt_2019-01-01-00-00-00_a.c",
];

type Files = Vec<(String, Vec<u8>)>;

struct Person {
    name: &'static str,
    login: &'static str,
    number: u32,
    file: &'static str,
    /// Nobody else has it.
    mark: usize,
}

/// Right for as many bits as make up `mark`.
fn work(mark: usize) -> Vec<u8> {
    format!("/* work{mark} */ int f(int bit) {{ return {mark} & bit; }}").into()
}

fn desk() -> Desk {
    let rule =
        |bit| format!("{{id: r{bit}, title: t, marks: {bit}, again: false, cases: [{{calls: 'f({bit})'}}]}}");
    let desk = Desk::new();
    desk.write("cases/model.c", work(7));
    desk.write(
        "cases/assignment.yaml",
        format!(
            "{{format: 1, title: T, file: t.c, model: model.c, marks: 7, tasks: [{{id: t, title: f, marks: 7, function: f, rules: [{}]}}]}}",
            [1, 2, 4].map(rule).join(", ")
        ),
    );
    desk
}

struct Layout {
    name: &'static str,
    /// What a person's upload looks like. Mark 0 is an earlier attempt.
    entries: fn(&Person) -> Files,
    /// The gradebook's header, and a person's row. Only that holds their `key`.
    header: &'static str,
    row: fn(&Person) -> String,
    /// What shows that an entry of feedback.zip goes to a person.
    address: fn(&Person) -> String,
}

impl Person {
    fn key(&self) -> String {
        format!("key{}", self.mark)
    }

    fn canvas_row(&self) -> String {
        format!("{},{},,{},{},", self.name, self.number + 50_000, self.login, self.key())
    }
}

const CANVAS_HEADER: &str = "Student,ID,SIS User ID,SIS Login ID,Section,T (1)\nPoints Possible,,,,,7";

const CANVAS: Layout = Layout {
    name: "canvas",
    entries: |Person { name, number, file, mark, .. }| {
        let name = name.to_lowercase().replace([' ', '-'], "") + if mark % 3 == 0 { "_LATE" } else { "" };
        let entry =
            |attachment: usize, file| format!("{name}_{number}_{}_{file}", 9000 + mark * 2 + attachment);
        vec![(entry(0, *file), work(*mark)), (entry(1, "report.pdf"), Vec::new())]
    },
    header: CANVAS_HEADER,
    row: |person| format!("{},{},,,{},", person.name, person.number, person.key()),
    address: |person| format!("feedback_{}_", person.number),
};

const MOODLE: Layout = Layout {
    name: "moodle",
    entries: |Person { name, number, file, mark, .. }| {
        vec![(
            format!("{name}_{number}_assignsubmission_file{}{file}", ["/", "_/", "_"][mark % 3]),
            work(*mark),
        )]
    },
    header: "Identifier,Full name,Status,Maximum Grade,Grade",
    row: |person| format!("Participant {},{},{},7,", person.number, person.name, person.key()),
    address: |person| format!("_{}_assignsubmission", person.number),
};

const BLACKBOARD: Layout = Layout {
    name: "blackboard",
    entries: |Person { name, login, file, mark, .. }| {
        let attempt = |day, mark| {
            let start = format!("Lab_2_{login}_attempt_2024-03-0{day}-10-00-00");
            [
                (format!("{start}.txt"), format!("Name: {name} ({login})\n").into()),
                (format!("{start}_{file}"), work(mark)),
            ]
        };
        [attempt(1, 0), attempt(2, *mark)].concat()
    },
    header: "Last Name,First Name,Username,T [Total Pts: 7 Score] |1",
    row: |person| format!("{},{},{},", person.name, person.key(), person.login),
    address: |_| unreachable!("Blackboard takes no files back"),
};

const BRIGHTSPACE: Layout = Layout {
    name: "brightspace",
    entries: |Person { name, number, file, mark, .. }| {
        let entry =
            |time| format!("{number}-7 - {name} - Mar 3, 2024 {time}{}{file}", ["/", " - "][mark % 2]);
        vec![(entry("1159 AM"), work(0)), (entry("105 PM"), work(*mark))]
    },
    header: "Username,First Name,Last Name,T Points Grade <Numeric MaxPoints:7>,End-of-Line Indicator",
    row: |person| format!("#{},{},,#", person.key(), person.name.replacen(' ', ",", 1)),
    address: |person| format!("\n{}-7 - ", person.number),
};

const GRADESCOPE: Layout = Layout {
    name: "gradescope",
    entries: |Person { name, login, number, file, mark }| {
        let about =
            format!("submission_{number}:\n  :submitters:\n  - {{':name': '{name}', ':sid': '{login}'}}\n");
        vec![
            (format!("submission_{number}/{file}"), work(*mark)),
            ("submission_metadata.yml".into(), about.into()),
        ]
    },
    header: CANVAS_HEADER,
    row: Person::canvas_row,
    address: |_| unreachable!("Gradescope takes no files back"),
};

const PLAIN: Layout = Layout {
    name: "plain",
    entries: |Person { login, file, mark, .. }| match mark % 3 {
        0 => vec![(format!("{login}.c"), work(*mark))],
        1 => vec![(format!("{login}/{file}"), work(*mark))],
        _ => vec![(format!("{login}.zip"), zip(&[(file, work(*mark))]))],
    },
    header: CANVAS_HEADER,
    row: Person::canvas_row,
    address: |_| unreachable!("a folder takes no files back"),
};

fn people(random: &mut ChaCha8Rng) -> Vec<Person> {
    let (mut names, mut logins, mut numbers) = (NAMES, LOGINS, NUMBERS);
    names.shuffle(random);
    logins.shuffle(random);
    numbers.shuffle(random);
    // The last hands nothing in.
    let person = |at: usize| Person {
        name: names[at],
        login: logins[at],
        number: numbers[at],
        file: FILES.choose(random).unwrap(),
        mark: at + 1,
    };
    (0..=PEOPLE).map(person).collect()
}

/// Writes one download, zipped or not and inside some folders, and returns its path.
fn pack(desk: &Desk, name: &str, entries: Files, random: &mut ChaCha8Rng) -> String {
    let wrapper = "again/".repeat(random.random_range(0..3));
    let mut files = std::collections::BTreeMap::<_, Vec<u8>>::new();
    for (name, bytes) in entries {
        files.entry(format!("{wrapper}{name}")).or_default().extend(bytes);
    }
    if random.random() {
        desk.write(&format!("{name}.zip"), zip(&Vec::from_iter(files)));
        return format!("{name}.zip");
    }
    files.iter().for_each(|(path, bytes)| desk.write(&format!("{name}/{path}"), bytes));
    name.into()
}

fn nothing_goes_astray(layout: &Layout) {
    let mut random = seeded();
    for _ in 0..CLASSES {
        let (desk, people) = (desk(), people(&mut random));
        let rows: Vec<_> = people.iter().map(layout.row).collect();
        desk.write("export.csv", format!("{}\n{}\n", layout.header, rows.join("\n")));
        let parts = people[..PEOPLE]
            .chunks(*[PEOPLE, PEOPLE / 2].choose(&mut random).unwrap())
            .zip(["first", "second"]);
        let paths: Vec<_> = parts
            .map(|(part, name)| {
                pack(&desk, name, part.iter().flat_map(layout.entries).collect(), &mut random)
            })
            .collect();
        for paths in if random.random() { vec![paths.join(" ")] } else { paths } {
            let said = desk
                .run(&format!("grade {paths} --assignment cases --gradebook export.csv --out out"))
                .exits(0)
                .out;
            says(
                &said.to_lowercase(),
                if layout.name == "plain" { "read as one folder" } else { layout.name },
            );
        }
        check(&desk, layout, &people);
    }
}

fn check(desk: &Desk, layout: &Layout, people: &[Person]) {
    let (results, upload) = (desk.results(), desk.read("out/gradebook.csv").replace('"', ""));
    let story = format!(
        "{}\n{}\n{upload}\n{:#?}",
        desk.read("export.csv"),
        desk.read("out/grades.csv"),
        results.review
    );
    assert_eq!(results.students.len(), PEOPLE, "{story}");
    let (absent, present) = people.split_last().unwrap();
    assert!(!upload.contains(&absent.key()), "{story}");
    for person in present {
        let is_theirs = |each: &&Student| {
            desk.read(&format!("out/sources/{}.c", each.student)).as_bytes() == work(person.mark)
        };
        let own = results.students.iter().find(is_theirs).expect(&story);
        assert_eq!(total(own), Some(person.mark as f64), "{story}");
        match upload.lines().find(|row| row.contains(&person.key())) {
            Some(row) => {
                assert!(row.trim_end_matches(",#").ends_with(&format!(",{}", person.mark)), "{story}")
            }
            // Only Brightspace has to go by names.
            None => assert!(
                layout.name == "brightspace" && results.review.concat().contains(&own.label()),
                "{story}"
            ),
        }
    }
    for (name, bytes) in desk.feedback() {
        let readers: Vec<_> =
            people.iter().filter(|person| format!("\n{name}").contains(&(layout.address)(person))).collect();
        assert_eq!(readers.len(), 1, "{name}");
        says(&String::from_utf8(bytes).unwrap(), &format!("work{}", readers[0].mark));
    }
    let takes_files = ["canvas", "moodle", "brightspace"].contains(&layout.name);
    assert_eq!(desk.feedback().len(), if takes_files { PEOPLE } else { 0 }, "{story}");
}

#[test]
fn nothing_goes_astray_from_canvas() {
    nothing_goes_astray(&CANVAS);
}

#[test]
fn nothing_goes_astray_from_moodle() {
    nothing_goes_astray(&MOODLE);
}

#[test]
fn nothing_goes_astray_from_blackboard() {
    nothing_goes_astray(&BLACKBOARD);
}

#[test]
fn nothing_goes_astray_from_brightspace() {
    nothing_goes_astray(&BRIGHTSPACE);
}

#[test]
fn nothing_goes_astray_from_gradescope() {
    nothing_goes_astray(&GRADESCOPE);
}

#[test]
fn nothing_goes_astray_from_plain_folders() {
    nothing_goes_astray(&PLAIN);
}
