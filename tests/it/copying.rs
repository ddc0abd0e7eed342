//! similar.csv. `cargo bench --bench copying` measures the ranking on a large class.

use itertools::Itertools;
use roadtest::source::{Home, Source};

use crate::support::*;

/// With other names, no comments, another layout and its functions in another order.
pub fn disguised(text: &str) -> String {
    let source = Source::new(text.into());
    let (variables, own) = (source.variables(), source.functions());
    let word = |at: usize| {
        variables
            .at(at)
            .filter(|each| each.home != Home::Global)
            .map_or(source.at(at).into(), |_| format!("my_{}", source.at(at).to_uppercase()))
    };
    let function = |tokens: std::ops::Range<usize>| {
        tokens.map(|at| word(at) + if source.at(at) == ";" { "\n" } else { " " }).join("")
    };
    let prototypes = own.iter().map(|each| source.header(each) + ";\n").join("");
    format!(
        "{}{prototypes}{}",
        &text[..source.span(&own[0].tokens).start],
        own.iter().rev().map(|each| function(each.tokens.clone())).join("\n")
    )
}

fn pairs(desk: &Desk) -> Vec<(String, f64)> {
    let text = desk.read("out/similar.csv");
    let rows =
        text.strip_prefix("student,other,score\n").unwrap().lines().map(|row| row.rsplit_once(',').unwrap());
    rows.map(|(pair, score)| (pair.into(), score.parse().unwrap())).collect()
}

#[test]
fn a_disguised_copy_comes_first_and_shows_in_no_mark_or_report() {
    let starter =
        std::fs::read_to_string(in_project("student_template/traffic-jam/traffic_simulation.c")).unwrap();
    let desk = Desk::with_class([
        ("author", LETTERS.into()),
        ("copier", disguised(LETTERS)),
        ("idle1", starter.clone()),
        ("idle2", starter),
        ("own1", NUMBERS.into()),
        ("own2", ORIENTED.into()),
    ]);
    desk.grade("");
    let all = pairs(&desk);
    assert!(all[0].0 == "author,copier" && all[0].1 > 85.0 && all[1].1 < 40.0, "{all:?}");
    assert!(
        all.iter().all(|(pair, _)| !pair.contains("idle")) && all.is_sorted_by(|one, next| one.1 >= next.1),
        "{all:?}"
    );
    says(&desk.totals(), "author 70, copier 70");
    assert!(
        tree(&desk.path("out/students/copier"))
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("author"))
    );
}

#[test]
fn what_most_of_the_class_has_counts_for_nothing_and_earlier_years_are_remembered() {
    let desk = Desk::with_class((0..7).map(|nth| (format!("s{nth}"), NUMBERS)));
    desk.write("class/copier.c", disguised(ORIENTED));
    desk.grade("");
    assert_eq!(pairs(&desk), []);
    desk.write("2026/alum/work/mine.c", ORIENTED);
    desk.write("2026/friend/mine.c", ORIENTED);
    desk.grade("--earlier 2026");
    desk.grade("");
    assert_eq!(
        Vec::from_iter(pairs(&desk).into_iter().map(|(pair, _)| pair)),
        ["copier,2026/alum", "copier,2026/friend"]
    );
    std::fs::remove_dir_all(desk.path("2026")).unwrap();
    desk.run("grade class --out out").refuses("or add --no-earlier");
    desk.grade("--no-earlier");
    desk.run("grade class --out next --earlier out").exits(0);
    says(&desk.read("next/similar.csv"), "copier,out/copier,");
}

#[test]
fn a_wrong_answer_that_only_a_pair_gives_is_noted() {
    let odd = edit(LETTERS, &[("* 100", "* 97")]);
    let desk = Desk::with_class(
        (0..18)
            .map(|nth| (format!("s{nth}"), NUMBERS.into()))
            .chain([("a".into(), disguised(&odd)), ("b".into(), odd)]),
    );
    desk.grade("");
    says(&desk.read("out/index.html"), "a and b, who share a rare wrong answer in percent-");
}
