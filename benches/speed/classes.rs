//! The submissions that are timed. No two are the same file.

use std::{fs, path::Path};

use anyhow::Result;
use roadtest::{
    assignments::{Assignment, traffic_jam::TrafficJam},
    mutation::mutants,
    source::Source,
};

const SOLUTIONS: [&str; 3] = [
    include_str!("../../tests/solutions/traffic-jam/numbers.c"),
    include_str!("../../tests/solutions/traffic-jam/letters.c"),
    include_str!("../../tests/solutions/traffic-jam/oriented.c"),
];

const RUSH_HOUR: [&str; 2] = [
    include_str!("../../tests/solutions/rush-hour/stepwise.c"),
    include_str!("../../tests/solutions/rush-hour/longhand.c"),
];

/// A class of one, and what each of its functions does first.
pub const WORST: [(&str, &str); 4] = [
    ("crashes", "*(volatile int *)0 = 0;"),
    ("loops", "for (;;);"),
    ("blocks", "while (getchar() != 'q');"),
    ("floods", "for (;;) putchar('x');"),
];

pub fn write_all(folder: &Path, count: usize) -> Result<()> {
    let write = |class: &str, texts: &mut dyn Iterator<Item = String>| {
        texts.enumerate().try_for_each(|(number, text)| {
            let own = folder.join(class).join(number.to_string());
            fs::create_dir_all(&own)?;
            let (file, name) =
                if class == "rush-hour" { ("rushhour.c", "rh") } else { ("traffic_simulation.c", "road") };
            fs::write(own.join(file), text.replace(name, &format!("{name}{number}")))
        })
    };
    // Students hand in the starter's `main` with their functions.
    let main = TrafficJam.starter().rsplit_once("\nint main").map_or("", |(_, rest)| rest);
    let whole = |text: &str| match text.contains("main(") {
        true => text.to_owned(),
        false => format!("#include <ctype.h>\n{text}\nint main{main}"),
    };
    let correct = |number: usize| whole(SOLUTIONS[number % SOLUTIONS.len()]);
    write("correct", &mut (0..count).map(correct))?;
    write("rush-hour", &mut (0..count).map(|number| RUSH_HOUR[number % RUSH_HOUR.len()].into()))?;
    let custom = include_str!("../../examples/assignments/words/solution.c");
    write("custom", &mut (0..count).map(|_| custom.replace("text", "road")))?;
    write("thousand", &mut (0..5 * count).map(correct))?;
    write("one", &mut (0..1).map(correct))?;
    for (name, code) in WORST {
        write(name, &mut [SOLUTIONS[0].replace(")\n{", &format!(")\n{{ {code}"))].into_iter())?;
    }

    // In each twenty: one correct, one that hangs, one that crashes, one that does not compile,
    // and sixteen mutants.
    let mutants = SOLUTIONS.map(|text| mutants(&Source::new(text.into()), TrafficJam.interface()));
    let in_move = |code: &str| SOLUTIONS[0].replace("!= SPACE) return 0;", &format!("!= SPACE) {code}"));
    let faulty = |number: usize| match number % 20 {
        0 => correct(number),
        1 => in_move(WORST[1].1),
        2 => in_move(WORST[0].1),
        3 => in_move("return 0"),
        _ => {
            let own = &mutants[number % mutants.len()];
            own[number * 37 % own.len()].text.clone()
        }
    };
    // In each forty, one hangs and one crashes. Half of the rest are mutants.
    let varied = |number: usize| match number % 40 {
        1 | 2 => faulty(number),
        _ if number % 2 == 1 && number % 20 > 3 => faulty(number),
        _ => correct(number),
    };
    write("deadline", &mut (0..5 * count).map(varied))?;
    Ok(write("faulty", &mut (0..count).map(faulty))?)
}
