//! The instructor's desk, as its pages talk to it.

use std::fs;

use roadtest::results::Status;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{http::Server, support::*};

pub const STYLE: &str = "  - id: style
    title: Style
    marks: 5
    by_hand:
      - { id: names, title: Names say what they hold, marks: 3 }
      - { id: layout, title: Indentation shows the structure, marks: 2 }
";

/// Traffic Jam in `cases/`, with five more marks that a person gives.
pub fn add_style(desk: &Desk) {
    desk.copy_cases("traffic-jam");
    desk.edit("cases/assignment.yaml", &[("marks: 70", "marks: 75"), ("\ntasks:\n", &format!("@{STYLE}"))]);
}

pub struct Review(pub Server);

/// A student, what it is about, a value and words.
type Row<'a> = [&'a str; 4];

impl Review {
    pub fn start(desk: &Desk) -> Self {
        Self(Server::start_any(desk.command("review out")))
    }

    fn get(&self, path: &str) -> String {
        let (status, page) = self.0.ask("GET", path, "");
        assert_eq!(status, 200, "{page}");
        page
    }

    fn try_change(&self, file: &str, remove: &[Row], add: &[Row]) -> (u16, String) {
        let entries =
            |rows: &[Row]| {
                Value::from_iter(rows.iter().map(
                    |row| json!({ "student": row[0], "about": row[1], "value": row[2], "words": row[3] }),
                ))
            };
        let body = json!({ "file": file, "remove": entries(remove), "add": entries(add) }).to_string();
        self.0.ask("POST", "change", &body)
    }

    /// Returns once the folder has caught up.
    #[track_caller]
    fn change(&self, file: &str, remove: &[Row], add: &[Row]) {
        let (status, said) = self.try_change(file, remove, add);
        assert!(status == 200 && said.ends_with("Saved."), "{said}");
        self.get("files/grades.csv");
    }
}

fn graded() -> Desk {
    let desk = Desk::with_class([("ann", wrong()), ("bob", wrong()), ("cy", NUMBERS.into())]);
    desk.grade("");
    desk
}

#[test]
fn a_ruling_is_saved_shown_and_undone_and_grade_makes_the_same_files_of_it() {
    let desk = graded();
    let (before, review) = (published(&desk.path("out")), Review::start(&desk));
    let appeal = ["ann", "add-outside", "1", "=The handout, \"unclear\"; @é"];
    review.change("adjustments", &[], &[appeal]);
    assert_eq!(desk.totals(), "ann 70, bob 68.83, cy 70");
    says(&desk.report("ann"), appeal[3]);
    says(&desk.read("out/adjustments.csv"), "ann,add-outside,1,\"'=The handout, \"\"unclear\"\";' @é\",1");
    says(&review.get("students/ann/report.html"), "70 / 70");
    says(&review.get(""), "=The handout");

    let from_the_desk = published(&desk.path("out"));
    desk.grade("");
    assert!(from_the_desk == published(&desk.path("out")));
    review.change("adjustments", &[appeal], &[]);
    fs::remove_file(desk.path("out/adjustments.csv")).unwrap();
    assert!(before == published(&desk.path("out")));
}

#[test]
fn a_bad_or_outdated_change_saves_nothing_and_says_why() {
    let desk = graded();
    let (review, first) = (Review::start(&desk), ["ann", "task4", "9.5", "From the first tab"]);
    review.change("adjustments", &[], &[first]);
    let saved = desk.read("out/adjustments.csv");
    for (remove, add, why) in [
        (&[][..], ["ann", "task4", "8", "From the second tab"], "an earlier row already gives ann"),
        (&[["ann", "task4", "7", "Long gone"]], ["ann", "task4", "8", "Again"], "changed elsewhere"),
        (&[], ["ann", "task3", "11", "Too kind"], "from 0 to 10"),
        (&[], ["dee", "bonus", "1", "Nobody"], "no student `dee`"),
        (&[], ["ann", "bonus", "1", &"x".repeat(2001)], "up to 2000 characters"),
    ] {
        let (status, said) =
            review.try_change("adjustments", remove, &[["bob", "bonus", "1", "Fine alone"], add]);
        assert_eq!(status, 409);
        says(&said, why);
        assert_eq!(desk.read("out/adjustments.csv"), saved);
    }
}

#[test]
fn the_instructors_own_file_keeps_its_encoding_its_title_and_its_other_columns() {
    let desk = Desk::with_class([("ann", wrong()), ("bob", wrong())]);
    let own = b"Appeals, caf\xe9 week\r\n\r\nReason;Who told me;Student;Task;Marks\r\n\"D\xe9j\xe0 vu,\r\nagain\";me;ann;Task 4;9,5\r\nTr\xe8s bien pr\xe9sent\xe9;;bob;bonus;1\r\n";
    desk.write("own.csv", own);
    desk.grade("--adjustments own.csv");
    let review = Review::start(&desk);
    review.change(
        "adjustments",
        &[["ann", "Task 4", "9,5", "Déjà vu,\nagain"]],
        &[["ann", "task4", "10", "Réglé"]],
    );
    assert_eq!(
        fs::read(desk.path("own.csv")).unwrap(),
        b"Appeals, caf\xe9 week\r\n\r\nReason;Who told me;Student;Task;Marks\r\nTr\xe8s bien pr\xe9sent\xe9;;bob;bonus;1\r\nR\xe9gl\xe9;;ann;task4;10\r\n"
    );
    review.change("adjustments", &[], &[["ann", "deduction", "1", "Опоздание"]]);
    assert_eq!(desk.totals(), "ann 69, bob 69.83");
    says(&desk.read("own.csv"), "Très bien présenté");
}

#[test]
fn rulings_at_the_desk_are_not_set_aside_by_another_file() {
    let desk = graded();
    Review::start(&desk).change("adjustments", &[], &[["ann", "bonus", "1", "Kind"]]);
    desk.write("other.csv", "student,task,marks,reason\n");
    desk.run("grade class --out out --adjustments other.csv").refuses("Copy its rows into that file");
    desk.grade("--no-adjustments");
    desk.grade("");
    assert_eq!(desk.totals(), "ann 68.83, bob 68.83, cy 70");
    says(
        &Review::start(&desk).try_change("adjustments", &[], &[["bob", "bonus", "1", "Kind"]]).1,
        "--no-adjustments",
    );
}

#[test]
fn a_crash_many_tabs_and_a_running_grade_lose_no_ruling() {
    let desk = graded();
    let mut review = Review::start(&desk);
    std::thread::scope(|scope| {
        for tab in 0..6 {
            let (review, reason) = (&review, format!("From tab {tab}"));
            scope.spawn(move || {
                assert_eq!(
                    review.try_change("adjustments", &[], &[["ann", "deduction", "1", &reason]]).0,
                    200
                )
            });
        }
        scope.spawn(|| desk.run("grade class --out out").exits(0));
    });
    review.change("notes", &[], &[["cy", "comment", "", "Neat"]]);
    assert_eq!(desk.totals(), "ann 62.83, bob 68.83, cy 70");

    // This is the lock that a running `grade` holds.
    let lock = fs::File::open(desk.path("out/.roadtest/lock")).unwrap();
    lock.lock().unwrap();
    says(
        &review.try_change("adjustments", &[], &[["bob", "bonus", "1", "Kind"]]).1,
        "Saved, but not shown yet: `roadtest grade` is running",
    );
    review.0.process.kill().unwrap();
    review.0.process.wait().unwrap();
    drop(lock);
    assert_eq!(desk.totals(), "ann 62.83, bob 68.83, cy 70");
    let mut again = Review::start(&desk);
    assert_eq!(desk.totals(), "ann 62.83, bob 69.83, cy 70");
    kill_process(Pid::from_child(&again.0.process), Signal::TERM).unwrap();
    assert!(again.0.process.wait().unwrap().success());
}

#[test]
fn only_the_desks_own_pages_with_its_token_are_answered() {
    let desk = graded();
    let review = Review::start(&desk);
    let (root, host) = (&review.0.root, format!("Host: {}\r\n", review.0.address));
    assert!(review.0.address.starts_with("127.0.0.1:") && root.len() == 34);
    let change = json!({ "file": "notes", "remove": [], "add": [{ "student": "ann", "about": "comment", "value": "", "words": "x" }] }).to_string();
    let port = review.0.address.rsplit(':').next().unwrap();
    for (start, headers) in [
        ("GET /".to_owned(), host.clone()),
        (format!("GET /{}/", "0".repeat(32)), host.clone()),
        (format!("GET {root}"), format!("Host: elsewhere.example:{port}\r\n")),
        (format!("POST {root}change"), format!("{host}Content-Type: text/plain\r\n")),
        (
            format!("POST {root}change"),
            format!("{host}Content-Type: application/json\r\nOrigin: http://elsewhere.example\r\n"),
        ),
    ] {
        assert_eq!(review.0.request(&start, &headers, &change).0, 403, "{start} {headers}");
    }
    for path in ["files/results.json", "files/..%2Fclass%2Fann.c", "students/../report.html", "pairs/99"] {
        assert_eq!(review.0.request(&format!("GET {root}{path}"), &host, "").0, 404, "{path}");
    }
    assert!(!desk.path("out/notes.csv").exists());
}

#[test]
fn a_total_is_blank_until_each_criterion_is_marked_and_only_grade_counts_them() {
    let desk = Desk::with_class([("ann", wrong()), ("bob", NUMBERS.into())]);
    add_style(&desk);
    says(
        &desk.run("grade class --out out --assignment cases").exits(0).out,
        "Still to be marked by hand: 2 students.",
    );
    says(&desk.report("ann"), "still to be marked by hand");
    let review = Review::start(&desk);
    review.change(
        "adjustments",
        &[],
        &[["ann", "names", "2.5", "dr says little"], ["ann", "deduction", "10%", "Agreed"]],
    );
    assert_eq!(desk.totals(), "ann blank, bob blank");
    review.change("adjustments", &[], &[["ann", "layout", "0", "Marked by hand"]]);
    assert_eq!(desk.totals(), "ann 64.2, bob blank");
    says(
        &desk.report("ann"),
        "Style, marked by hand - Names say what they hold: 2.5 of 3. dr says little - Indentation shows the structure: 0 of 2",
    );
    says(
        &desk.read("out/grades.csv"),
        "task7,style,adjusted ann,marked,64.2,75,10,10,10,9,10,10,9.83,2.5,Agreed",
    );
    says(&review.get(""), "To mark by hand (1)");

    let checked = desk.run("check class/bob.c --assignment cases").exits(0).out;
    says(&checked, "70 / 70");
    says(&checked, "a person marks Style (out of 5), which is not counted here");
    says(
        &desk.run("rules --assignment cases").out,
        "A person marks this. | Marks | Criterion | |--:|---| | 3 | Names say what they hold |",
    );
    desk.run("export student --assignment cases --out given").exits(0);
    says(&desk.run("check class/bob.c --assignment given").exits(0).out, "a person marks Style");
    desk.edit("cases/assignment.yaml", &[("marks: 3 }", "marks: 4 }")]);
    desk.run("rules --assignment cases").refuses("the task's criteria add up to 6");
}

#[test]
fn a_file_is_chosen_an_entry_settled_and_a_line_commented_on_once_the_download_has_gone() {
    let desk = Desk::with_class([("bob", numbers(&[(IN_PERCENT, "@ if (used) fork();")]))]);
    desk.write("class/ann/one.c", wrong());
    desk.write("class/ann/two.c", NUMBERS);
    assert_eq!(student(&desk.grade(""), "ann").status, Status::Ambiguous);
    says(
        &desk.read("out/index.html"),
        &format!("href=\"students/bob/report.html#L{}\"", line_of(NUMBERS, IN_PERCENT)),
    );
    fs::rename(desk.path("class"), desk.path("gone")).unwrap();
    let review = Review::start(&desk);
    says(&review.get("students/ann/report.html"), "<option value=\"two.c\"");
    let [one, two] = ["one.c", "two.c"].map(|name| ["ann", "file", "", name]);
    review.change("notes", &[], &[one]);
    assert_eq!(desk.totals(), "ann 68.83, bob 70");
    review.change("notes", &[one], &[two]);

    let bob = student(&desk.results(), "bob").clone();
    let place = format!("line 5 of {}", &bob.source_hash.unwrap()[..8]);
    review.change(
        "notes",
        &[],
        &[["bob", "settled", "", &bob.review[0]], ["bob", "comment", &place, "<b>Good</b>"]],
    );
    says(&desk.report("bob"), "Comments from your instructor - <b>Good</b> line 5 | #define NUM_ROWS 8");
    assert!(!desk.read("out/students/bob/report.html").contains("<b>Good"));
    says(&review.get(""), "To review (0)");

    fs::rename(desk.path("gone"), desk.path("class")).unwrap();
    desk.write("class/bob.c", NUMBERS);
    desk.grade("");
    assert_eq!(desk.totals(), "ann 70, bob 70");
    says(&desk.report("bob"), "On a line of an earlier file: <b>Good</b>");
}

#[test]
fn a_wrong_answer_that_much_of_the_class_shares_comes_first_and_one_ruling_settles_it() {
    let names = ["s1", "s2", "s3", "s4", "s5", "t1", "t2"];
    let desk = Desk::with_class(
        names.map(|name| (name, if name < "t" { numbers(&[("'O'", "'E'")]) } else { NUMBERS.into() })),
    );
    let said = desk.run("grade class --out out").exits(0).out;
    says(&said.lines().take(3).collect::<Vec<_>>().join(" "), "5 of 7 students break the rule");
    let (review, results) = (Review::start(&desk), desk.results());
    let page = review.get("");
    assert!(
        page.find("give the same answer against the model").unwrap() < page.find("Marks, out of").unwrap()
    );
    says(&page, "Adjust all 5");
    review.change(
        "adjustments",
        &[],
        &names[..5].iter().map(|name| [*name, "task2", "10", "The handout had both"]).collect::<Vec<_>>(),
    );
    assert!(desk.results().students.iter().all(|each| each.total == Some(results.run.max)));
    assert!(!review.get("").contains("against the model"));
}

#[test]
fn rows_that_a_slip_of_the_hand_has_changed_are_refused() {
    let (desk, header) = (graded(), "student,task,marks,reason\n");
    for (file, text, why) in [
        (
            "adjustments",
            format!("{header}ann,deduction,1,\"Late form\nbob,final,0,Copied\n"),
            "is not closed",
        ),
        ("adjustments", format!("{header}ann,bonus,1,\"Kind\nbob,final,0,\"Copied\"\n"), "is not closed"),
        ("adjustments", format!("ann,bonus,1,Kind\n{header}"), "above the header"),
        ("adjustments", format!("{header}ann,task4,7,5,Appeal upheld\n"), "write 7.5 and not 7,5"),
        (
            "notes",
            "student,kind,place,text\nann,comment,,\"Good\nbob,comment,,See me\n".into(),
            "is not closed",
        ),
    ] {
        let path = format!("out/{file}.csv");
        desk.write(&path, text);
        desk.run("grade class --out out").refuses(why);
        fs::remove_file(desk.path(&path)).unwrap();
    }
}

#[test]
fn an_adjustment_for_another_file_is_raised_until_it_is_settled_for_this_one() {
    let (desk, entry) = (graded(), "the adjustments were made for an earlier file");
    desk.write("out/adjustments.csv", "student,task,marks,reason\nann,final,70,Appeal upheld\n");
    desk.grade("");
    for (nth, options) in ["--replace-class", ""].into_iter().enumerate() {
        desk.write("class/ann.c", format!("{}// {nth}\n", wrong()));
        desk.grade(options);
        let ann = desk.grade("").students.remove(0);
        assert!(ann.review.iter().any(|remark| remark == entry), "{:?}", ann.review);
        let place = format!("of {}", &ann.source_hash.unwrap()[..8]);
        Review::start(&desk).change("notes", &[], &[["ann", "settled", &place, entry]]);
        assert!(desk.grade("").students[0].review.iter().all(|remark| remark != entry));
    }
}
