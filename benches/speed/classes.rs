//! The submissions that are timed. No two in a class are the same file.

use std::{fs, path::Path};

use anyhow::Result;
use roadtest::{assignments::traffic_jam, domain::MAIN, mutation::mutants, source::Source};

pub struct Course {
    pub title: &'static str,
    pub assignment: &'static str,
    file: &'static str,
    solutions: &'static [&'static str],
    /// A name that each student spells differently.
    variable: &'static str,
    /// A condition in the first solution that only some scenarios meet, and the statement after it.
    rarely: (&'static str, &'static str),
}

pub const TRAFFIC_JAM: Course = Course {
    title: "Traffic Jam",
    assignment: "traffic-jam",
    file: "traffic_simulation.c",
    solutions: &[
        include_str!("../../tests/solutions/traffic-jam/numbers.c"),
        include_str!("../../tests/solutions/traffic-jam/letters.c"),
        include_str!("../../tests/solutions/traffic-jam/oriented.c"),
    ],
    variable: "road",
    rarely: ("!= SPACE) ", "return 0;"),
};

pub const RUSH_HOUR: Course = Course {
    title: "Rush Hour",
    assignment: "rush-hour",
    file: "rushhour.c",
    solutions: &[
        include_str!("../../tests/solutions/rush-hour/stepwise.c"),
        include_str!("../../tests/solutions/rush-hour/longhand.c"),
    ],
    variable: "rh",
    rarely: ("distance > 5) ", "return false;"),
};

pub const CUSTOM: Course = Course {
    title: "Custom",
    assignment: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assignments/words"),
    file: "words.c",
    solutions: &[include_str!("../../examples/assignments/words/solution.c")],
    variable: "text",
    rarely: ("word[last - i])) ", "return false;"),
};

pub const COURSES: [&Course; 3] = [&TRAFFIC_JAM, &RUSH_HOUR, &CUSTOM];

const CRASH: &str = "*(volatile int *)0 = 0;";
const LOOP: &str = "for (;;);";
/// What each function does first, in the worst submissions.
pub const WORST: [(&str, &str); 4] = [
    ("crashes", CRASH),
    ("loops", LOOP),
    ("blocks", "while (getchar() != 'q');"),
    ("floods", "for (;;) putchar('x');"),
];

impl Course {
    /// Writes one folder a student, and returns the name of the class's folder.
    pub fn class(
        &self,
        scratch: &Path,
        kind: &str,
        texts: impl IntoIterator<Item = String>,
    ) -> Result<String> {
        let name = format!("{}-{kind}", self.file.trim_end_matches(".c"));
        for (number, text) in texts.into_iter().enumerate() {
            let own = scratch.join(&name).join(number.to_string());
            fs::create_dir_all(&own)?;
            fs::write(
                own.join(self.file),
                text.replace(self.variable, &format!("{}{number}", self.variable)),
            )?;
        }
        Ok(name)
    }

    pub fn correct(&self) -> impl Iterator<Item = String> {
        // Students hand in the starter's `main` with their functions.
        let main =
            traffic_jam::assignment().spec.starter.rsplit_once("\nint main").map_or("", |(_, rest)| rest);
        self.solutions.iter().cycle().map(move |text| {
            match text.contains("main(") || self.file != TRAFFIC_JAM.file {
                true => (*text).to_owned(),
                false => format!("#include <ctype.h>\n{text}\nint main{main}"),
            }
        })
    }

    /// Correct files of 100 to 3,000 lines, longest first.
    pub fn long(&self, count: usize) -> impl Iterator<Item = String> {
        self.correct().take(count).enumerate().map(move |(number, mut text)| {
            let lines = 3000 - 2900 * number / count.saturating_sub(1).max(1);
            for helper in 0..lines.saturating_sub(text.lines().count()) / 10 {
                text += &format!(
                    "\nint helper{helper}(const int *values, int count)\n{{\n    int sum = 0;\n    for (int n = 0; n < count; n++) {{\n        \
                     if (values[n] > {helper})\n            sum += values[n];\n    }}\n    return sum;\n}}\n"
                );
            }
            text
        })
    }

    /// In each twenty: one correct, one that hangs, one that crashes, one that does not compile,
    /// and sixteen mutants.
    pub fn faulty(&self) -> impl Iterator<Item = String> {
        let of = |text: &&str| {
            let source = Source::new((*text).into());
            mutants(
                &source,
                source.functions().iter().map(|each| source.name(each)).filter(|name| *name != MAIN),
            )
        };
        let all: Vec<_> = self.solutions.iter().map(of).collect();
        let (condition, statement) = self.rarely;
        let instead = move |code: &str| {
            self.solutions[0].replace(&format!("{condition}{statement}"), &format!("{condition}{code}"))
        };
        self.correct().enumerate().map(move |(number, correct)| match number % 20 {
            0 => correct,
            1 => instead(LOOP),
            2 => instead(CRASH),
            3 => instead(statement.trim_end_matches(';')),
            _ => {
                let own = &all[number % all.len()];
                own[number * 37 % own.len()].text.clone()
            }
        })
    }

    /// In each forty, one hangs and one crashes. Nearly half of the rest are mutants.
    pub fn varied(&self) -> impl Iterator<Item = String> {
        self.correct().zip(self.faulty()).enumerate().map(|(number, (correct, faulty))| {
            if matches!(number % 40, 1 | 2) || number % 2 == 1 && number % 20 > 3 { faulty } else { correct }
        })
    }

    /// The first solution, with `code` at the top of each function.
    pub fn starting_with(&self, code: &str) -> String {
        self.solutions[0].replace(")\n{", &format!(")\n{{ {code}"))
    }
}
