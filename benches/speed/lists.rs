//! A program about a linked list, beside the shell loops with which courses check its memory.

use std::{fs, process::Command};

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    ROADTEST,
    races::{ALL_FULL, Field, Race, race},
};

const TESTS: usize = 20;
const HEADER: &str = include_str!("../../examples/assignments/linked-list/list.h");
const FUNCTIONS: &str = include_str!("../../examples/assignments/linked-list/solution.c");
const MAIN: &str = include_str!("../../tests/drivers/linked-list.c");

impl Field<'_> {
    /// Valgrind takes so long that it gets a tenth of the class.
    pub fn lists(&self) -> Result<[Race; 2]> {
        let (folder, mut random) = (self.scratch.join("lists"), ChaCha8Rng::seed_from_u64(1));
        let program = FUNCTIONS.replace("#include \"list.h\"", HEADER) + MAIN;
        fs::create_dir_all(folder.join("tests"))?;
        fs::write(folder.join("solution.c"), &program)?;
        for number in 1..=TESTS {
            let line = |_| {
                format!(
                    "{} {}\n",
                    b"aaaaaddfkrc"[random.random_range(0..11)] as char,
                    random.random_range(0..20)
                )
            };
            fs::write(
                folder.join(format!("tests/{number}.in")),
                (0..3 * number).map(line).collect::<String>(),
            )?;
        }
        let script = format!(
            "gcc solution.c -o model && for t in tests/*.in; do ./model < $t > ${{t%.in}}.out; done && '{ROADTEST}' new list --from solution.c --tests tests"
        );
        ensure!(
            Command::new("sh").args(["-c", &script]).current_dir(&folder).output()?.status.success(),
            "`new` refused the tests"
        );

        let against = |tool: &str, students: usize, flags: &str, runner: &str| -> Result<Race> {
            let class = format!("lists/{tool}");
            for student in 0..students {
                fs::create_dir_all(self.scratch.join(format!("{class}/{student}")))?;
                fs::write(
                    self.scratch.join(format!("{class}/{student}/list.c")),
                    program.replace("reversed", &format!("reversed{student}")),
                )?;
            }
            let each = format!(
                "mkdir -p out/$1 && gcc -w -g {flags} $1/list.c -o out/$1/list && for t in $0/*.in; do {runner} out/$1/list < $t 2>&1 | diff - ${{t%.in}}.out || exit 255; done > out/$1/report.txt"
            );
            let contenders = [
                (
                    "`grade`".into(),
                    format!("\"$ROADTEST\" grade {class} --out out --assignment lists/list{ALL_FULL}"),
                ),
                self.floor(&class),
                (
                    format!("a shell loop under {tool}"),
                    format!("ls -d {class}/* | xargs -n1 -P{} sh -c '{each}' lists/tests", self.jobs),
                ),
            ];
            Ok(race(format!("Memory: {students} students, {TESTS} tests, against {tool}"), 1, contenders))
        };
        Ok([
            against("AddressSanitizer", self.files, "-fsanitize=address", "")?,
            against("Valgrind", self.files.div_ceil(10), "", "valgrind -q --leak-check=full")?,
        ])
    }
}
