//! Downloads as instructors really have them: wrapped, in parts, late, and from other zip programs.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::support::*;

const STARTER: &str = include_str!("../../student_template/traffic-jam/traffic_simulation.c");

fn first() -> Vec<(&'static str, Vec<u8>)> {
    vec![("one_101_9001_a.c", NUMBERS.into()), ("two_102_9002_a.c", wrong().into())]
}

fn graded(desk: &Desk, arguments: &str) -> String {
    desk.run(&format!("grade {arguments} --out out")).exits(0);
    desk.totals()
}

#[test]
fn a_later_download_adds_to_the_class_and_an_older_one_undoes_nothing() {
    let desk = Desk::new();
    desk.write("first.zip", zip(&first()));
    desk.write(
        "late.zip",
        zip(&[("two_LATE_102_9010_a.c", NUMBERS.into()), ("three_LATE_103_9011_a.c", wrong().into())]),
    );
    graded(&desk, "first.zip");
    let all = "101 70, 102 70, 103 68.83";
    assert_eq!(graded(&desk, "late.zip"), all);
    assert_eq!(desk.feedback().len(), 3);
    desk.run("grade late.zip first.zip --out together").exits(0);
    assert_eq!(desk.read("out/grades.csv"), desk.read("together/grades.csv"));

    says(
        &desk.run("grade first.zip --out out").exits(0).out,
        "102 (two): the file from an earlier run is kept",
    );
    assert_eq!(desk.totals(), all);
    // Those who are kept are held to the same cases as the rest.
    desk.copy_cases("traffic-jam");
    desk.edit("cases/add-car.yaml", &[("inputs: add-outside", "@\n  hidden: true")]);
    says(&desk.report("103"), "AddCar(road, 1, 9, 2)");
    assert_eq!(graded(&desk, "first.zip --assignment cases"), all);
    assert!(!desk.report("103").contains("AddCar(road, 1, 9, 2)"));
    assert_eq!(graded(&desk, "first.zip --replace-class"), "101 70, 102 68.83");
}

#[test]
fn a_class_of_another_kind_is_not_mixed_with_the_one_in_the_folder() {
    let desk = Desk::with_class([("101", NUMBERS)]);
    desk.write("first.zip", zip(&first()));
    graded(&desk, "first.zip");
    let before = published(&desk.path("out"));
    desk.run("grade class --out out").refuses("came as a Canvas download");
    desk.run("grade class first.zip --out out").refuses("mark them apart");
    assert!(published(&desk.path("out")) == before);
}

#[test]
fn a_download_is_found_however_it_was_packed_again() {
    let under = |folder: &str| -> Vec<_> {
        first().into_iter().map(|(name, bytes)| (format!("{folder}{name}"), bytes)).collect()
    };
    let export = || vec![("export.csv".to_owned(), b"Student,ID".to_vec())];
    let inner = |name: &str, files: &[(&str, Vec<u8>)]| vec![(name.to_owned(), zip(files))];
    let desk = Desk::new();
    for (n, files) in [
        under("submissions/submissions/"),
        [under("submissions/"), export()].concat(),
        [inner("submissions.zip", &first()), export()].concat(),
        [inner("submissions.zip", &first()), under("")].concat(),
        [inner("submissions.zip", &first()), under("submissions/")].concat(),
        [under(""), inner("feedback.zip", &[("one-feedback_101_9001_feedback.c", NUMBERS.into())])].concat(),
        [inner("a.zip", &first()[..1]), inner("b/b.zip", &first()[1..])].concat(),
    ]
    .iter()
    .enumerate()
    {
        desk.write(&format!("{n}.zip"), zip(files));
        files.iter().for_each(|(name, bytes)| desk.write(&format!("{n}/{name}"), bytes));
        for path in [format!("{n}.zip"), n.to_string()] {
            assert_eq!(graded(&desk, &format!("{path} --replace-class")), "101 70, 102 68.83", "{path}");
            assert!(desk.results().students.iter().all(|student| student.review.is_empty()), "{path}");
        }
    }
}

/// The ids in a class of these files, or the refusal. It must not matter whether the class is zipped.
fn students_in(paths: &str, options: &str) -> String {
    let desk = one_rule("int f(int n) { return n; }", "inputs: {n: 1}, generate: 1");
    let work = |(n, path): (usize, &str)| {
        (path.to_owned(), format!("int f(int n) {{ return n; }} // {n}").into_bytes())
    };
    let files: Vec<_> = paths.split(' ').enumerate().map(work).collect();
    desk.write("class.zip", zip(&files));
    files.iter().for_each(|(path, bytes)| desk.write(&format!("class/{path}"), bytes));
    let [zipped, unpacked] = ["class.zip", "class"].map(|path| {
        let ran = desk.run(&format!("grade {path} --assignment cases --out out --replace-class {options}"));
        if ran.code == Some(0) { desk.ids().join(" ") } else { ran.err.replace("class.zip", "class") }
    });
    assert_eq!(zipped, unpacked, "{paths}");
    zipped
}

#[test]
fn a_section_is_told_from_a_student_by_the_names_in_it() {
    for (paths, students) in [
        ("a/s01/x.c a/s02/x.c b/s03/x.c b/s04/x.c", "s01 s02 s03 s04"),
        ("mon/s01.c mon/s02.c tue/s03.c s04/a.c", "s01 s02 s03 s04"),
        ("secA/ann/x.c secA/bob/x.c secB/cy/x.c", "ann bob cy"),
        ("ann/x.c bob/x.c cy/x.c late/s04/x.c", "ann bob cy s04"),
        ("x/y/s01.c x/y/s02.c", "s01 s02"),
        ("late/ann/x.c", "ann"),
        ("s03/x.c", "s03"),
        ("ann/v1/x.c ann/v2/x.c", "ann"),
        ("s01/draft/x.c s01/final/x.c s02/try/x.c s02/again/x.c", "s01 s02"),
        ("ann/123_a.c ann/123_b.c bob/456_a.c", "ann bob"),
        ("a.c", "class"),
    ] {
        assert_eq!(students_in(paths, ""), students);
    }
}

#[test]
fn where_a_folder_could_be_a_section_or_a_student_the_instructor_is_asked() {
    let paths = "mon/ann/x.c mon/bob/x.c tue/cy/x.c";
    says(
        &students_in(paths, ""),
        "class/mon could be one student's folder, or a section with ann and bob in it",
    );
    assert_eq!(students_in(paths, "--layout sections"), "ann bob cy");
    assert_eq!(students_in(paths, "--layout plain"), "mon tue");
}

#[test]
fn one_id_in_two_folders_is_listed_for_review() {
    let desk = Desk::new();
    desk.write("one/smith/a.c", NUMBERS);
    desk.write("two/smith/a.c", wrong());
    assert_eq!(graded(&desk, "one two"), "smith 68.83");
    says(&desk.results().students[0].review.concat(), "the upload in two was marked, and not the one in one");
}

#[test]
fn an_appeal_keeps_the_later_upload_unless_the_earlier_is_asked_for() {
    let desk = Desk::new();
    desk.write("first.zip", zip(&first()));
    desk.write("late.zip", zip(&[("two_102_9010_a.c", NUMBERS.into())]));
    desk.write("changes.csv", "student,task,marks,reason\n102,final,60,By hand\n");
    graded(&desk, "first.zip --adjustments changes.csv");
    graded(&desk, "late.zip");
    let review = student(&desk.results(), "102").review.concat();
    says(&review, "the adjustments were made for an earlier file");
    says(&review, "the file earns 70, and a `final` adjustment gives 60");
    assert_eq!(graded(&desk, "first.zip --student 102 --no-adjustments"), "101 70, 102 70");
    assert_eq!(graded(&desk, "first.zip --student 102 --this-upload"), "101 70, 102 68.83");
    assert_eq!(graded(&desk, "late.zip --forget 101"), "102 68.83");
    assert_eq!(graded(&desk, "late.zip --student 102 --this-upload"), "102 70");
}

#[test]
fn names_that_moodle_reveals_later_make_no_second_student() {
    let desk = Desk::new();
    for name in ["Participant", "Ann Ash"] {
        desk.write(&format!("{name}/{name}_11_assignsubmission_file/a.c"), NUMBERS);
        Ran::from(desk.command("grade --out out").arg(name).output().unwrap()).exits(0);
        assert_eq!(desk.totals(), "11 70");
    }
}

#[test]
fn names_of_an_instructors_own_that_look_like_canvas_merge_nobody() {
    let desk = Desk::with_class([("lab_2_1001_work", NUMBERS.into()), ("lab_2_1002_work", wrong())]);
    assert_eq!(graded(&desk, "class"), "lab_2_1001_work 70, lab_2_1002_work 68.83");

    let desk = Desk::with_class([("lab_2_1001_ann", NUMBERS.into()), ("lab_2_1002_bob", wrong())]);
    desk.run("grade class --out out").refuses("could be read in two ways");
    assert_eq!(graded(&desk, "class --layout plain"), "lab_2_1001_ann 70, lab_2_1002_bob 68.83");
}

#[test]
fn files_that_came_to_canvas_together_are_all_considered() {
    let desk = Desk::with_class([
        ("one_101_9001_part-1", NUMBERS),
        ("one_101_9002_part-2", "double PercentUsed(int road[8][8]) { return road[0][0]; }"),
        ("gone_999_9003_102_2_project", NUMBERS),
    ]);
    desk.write("export.csv", "Student,ID,Section,P (1)\nPoints Possible,,,7\nOne,101,,\nTwo,102,,\n");
    assert_eq!(graded(&desk, "class --gradebook export.csv"), "101 70, 999 70");
    assert!(desk.read("out/gradebook.csv").ends_with("7\nOne,101,,7\n"));
}

#[test]
fn an_id_that_two_students_share_reaches_neither_by_accident() {
    let desk = Desk::with_class([("AB12", NUMBERS.into()), ("ab12", wrong())]);
    desk.write("changes.csv", "student,task,marks,reason\nab12,final,65,Upheld\n");
    let results = desk.grade("--adjustments changes.csv");
    let rows: Vec<_> = results.students.iter().map(|each| (each.given_id(), total(each))).collect();
    assert_eq!(rows, [("AB12", Some(70.0)), ("ab12", Some(65.0))]);
    says(&desk.run("grade class --out out --student ab12").exits(0).out, "65 / 70");
    desk.run("grade class --out out --student Ab12").refuses("could be AB12~");
}

#[test]
fn work_that_cannot_be_opened_is_a_blank_and_never_the_starters_zero() {
    let desk = Desk::new();
    let whole = zip(&[("a.c", NUMBERS.into())]);
    let utf16: Vec<_> = NUMBERS.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(_, &[u8]); 7] = [
        ("work.tar.gz", b"\x1f\x8b"),
        ("work.7z", b"7z"),
        ("cut.zip", &whole[..200]),
        ("mine.c", &utf16),
        ("code.pdf", b"%PDF"),
        ("a.c.bak", NUMBERS.as_bytes()),
        ("work", b"Rar!\x1a\x07\0\xcf\x90s"),
    ];
    for (n, (name, bytes)) in files.iter().enumerate() {
        desk.write(&format!("class/{n}/traffic_simulation.c"), STARTER);
        desk.write(&format!("class/{n}/{name}"), bytes);
    }
    desk.write("class/idle/traffic_simulation.c", STARTER);
    desk.write("class/idle/program", b"\x7fELF\0\x01");
    desk.write("class/idle/Project.sln", "");
    let results = desk.grade("");
    assert_eq!(desk.totals(), "0 blank, 1 blank, 2 blank, 3 blank, 4 blank, 5 blank, 6 blank, idle 0");
    for ((name, _), student) in files.iter().zip(&results.students) {
        says(&student.review.concat(), name);
    }
}

/// One entry, with the method's number in its two headers changed.
fn relabelled(mut bytes: Vec<u8>, method: u8) -> Vec<u8> {
    let central = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    (bytes[8], bytes[central + 10]) = (method, method);
    bytes
}

#[test]
fn zips_are_read_in_deflate64_and_bzip2() {
    let packed = |method| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a.c", SimpleFileOptions::DEFAULT.compression_method(method)).unwrap();
        zip.write_all(NUMBERS.as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let desk = Desk::new();
    desk.write("class/bzip2.zip", packed(CompressionMethod::Bzip2));
    // Deflate is valid Deflate64 as long as no repeat is 258 bytes long.
    desk.write("class/deflate64.zip", relabelled(packed(CompressionMethod::Deflated), 9));
    desk.write("class/ppmd.zip", relabelled(packed(CompressionMethod::Deflated), 98));
    assert_eq!(graded(&desk, "class"), "bzip2 70, deflate64 70, ppmd blank");
}

#[test]
fn names_in_an_old_code_page_stay_apart() {
    let mut bytes = zip(&[("s-<1>/a.c", NUMBERS.into()), ("s-<2>/a.c", wrong().into())]);
    for at in 0..bytes.len() - 5 {
        if let b"s-<1>" | b"s-<2>" = &bytes[at..at + 5] {
            bytes[at + 3] = if bytes[at + 3] == b'1' { 0x82 } else { 0x8a };
        }
    }
    let desk = Desk::new();
    desk.write("class.zip", bytes);
    assert_eq!(graded(&desk, "class.zip"), "s-<è> 68.83, s-<é> 70");
}
