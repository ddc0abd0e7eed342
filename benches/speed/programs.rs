//! Whole programs, beside the shell loop with which courses mark them.

use std::{fmt::Write, fs, path::Path, process::Command};

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    ROADTEST,
    races::{ALL_FULL, Field, Race, race},
};

/// It takes any number of days, so that one input can be long.
const PROGRAM: &str = r#"#include <stdio.h>

int main(void)
{
    int days, wettest = 0, most = -1;
    long total = 0;
    scanf("%d", &days);
    for (int day = 1; day <= days; day++) {
        int rain;
        scanf("%d", &rain);
        total += rain;
        if (rain > most) {
            most = rain;
            wettest = day;
        }
    }
    printf("Total %ld mm\nMean %.2f mm\nWettest day %d\n", total, (double)total / days, wettest);
    return 0;
}
"#;
const MISTAKES: [(&str, &str); 5] = [
    ("rain > most", "rain >= most"),
    ("(double)total / days", "(double)(total / days)"),
    ("    scanf(\"%d\", &days)", "    printf(\"Days: \"); scanf(\"%d\", &days)"),
    ("total = 0", "total"),
    ("day <= days", "day < days"),
];
/// Compiles once, and runs each test through `diff`. `$1` is a student's folder, and `$0` the tests'.
const SHELL_LOOP: &str = r#"mkdir -p out/$1 && gcc -w $1/rain.c -o out/$1/rain && for t in $0/*.in; do out/$1/rain < $t | diff - ${t%.in}.out; done > out/$1/report.txt; true"#;

impl Field<'_> {
    pub fn programs(&self) -> Result<Vec<Race>> {
        let few = self.files.div_ceil(20);
        Ok(vec![
            self.program("200 tests", self.files, (200, 31), false)?,
            self.program("200 tests, faulty", self.files, (200, 31), true)?,
            self.program("1 test", self.files, (1, 31), false)?,
            self.program("5,000 tests", few, (5000, 31), false)?,
            self.program("one test of 10 MB", few, (1, 3_500_000), false)?,
        ])
    }

    fn program(
        &self,
        title: &str,
        students: usize,
        (tests, days): (usize, usize),
        is_faulty: bool,
    ) -> Result<Race> {
        let name = format!("rain-{tests}-{days}-{is_faulty}");
        let folder = self.scratch.join(&name);
        write_tests(&folder.join("tests"), tests, days)?;
        fs::write(folder.join("solution.c"), PROGRAM)?;
        let mut new = Command::new(ROADTEST);
        new.args(["new", "rain", "--from", "solution.c", "--tests", "tests"]).current_dir(&folder);
        ensure!(new.output()?.status.success(), "`new` refused the tests");
        for student in 0..students {
            let (right, wrong) = MISTAKES[student % MISTAKES.len()];
            let text = if is_faulty { PROGRAM.replacen(right, wrong, 1) } else { PROGRAM.into() };
            fs::create_dir_all(folder.join(format!("class/{student}")))?;
            fs::write(
                folder.join(format!("class/{student}/rain.c")),
                text.replace("wettest", &format!("wettest{student}")),
            )?;
        }
        let grade = format!(
            "\"$ROADTEST\" grade {name}/class --out out --assignment {name}/rain{}",
            if is_faulty { "" } else { ALL_FULL }
        );
        let shell =
            format!("ls -d {name}/class/* | xargs -n1 -P{} sh -c '{SHELL_LOOP}' {name}/tests", self.jobs);
        let contenders =
            [("`grade`".into(), grade), self.floor(&format!("{name}/class")), ("a shell loop".into(), shell)];
        Ok(race(format!("Program: {students} students, {title}"), 1, contenders))
    }
}

/// A lone test has the most `days`.
fn write_tests(folder: &Path, count: usize, days: usize) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    fs::create_dir_all(folder)?;
    for number in 1..=count {
        let days = if count == 1 { days } else { random.random_range(1..=days) };
        let rain: Vec<u32> = (0..days).map(|_| random.random_range(0..100)).collect();
        let (total, most) = (rain.iter().sum::<u32>(), rain.iter().max());
        let wettest = rain.iter().position(|own| Some(own) == most).unwrap_or(0) + 1;
        let mut input = format!("{days}\n");
        rain.iter().try_for_each(|own| writeln!(input, "{own}"))?;
        fs::write(folder.join(format!("{number}.in")), input)?;
        let mean = f64::from(total) / days as f64;
        fs::write(
            folder.join(format!("{number}.out")),
            format!("Total {total} mm\nMean {mean:.2} mm\nWettest day {wettest}\n"),
        )?;
    }
    Ok(())
}
