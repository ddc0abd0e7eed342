//! From each LMS's download and gradebook to the files that are uploaded.

use std::fs;

use roadtest::results::Status;

use crate::support::*;

const CANVAS_EXPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (11),Project 2 (5678),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
\"Alpha, A\",101,0901,aa,L1,4.00,,80
\"Beta, B\",102,0902,bb,L1,3.00,1.00,60
\"Gamma, C\",103,0903,cc,L1,,7.00,0
\"Delta, D\",104,0904,dd,L1,,9.00,0
\"Epsilon, E\",105,0905,ee,L1,,EX,0
";

fn canvas_download() -> Vec<(&'static str, Vec<u8>)> {
    let project = zip(&[
        ("P2/P2/Source.c", wrong().into()),
        ("__MACOSX/._Source.c", vec![0, 5]),
        ("P2/P2.sln", vec![]),
    ]);
    vec![
        ("alphaa_101_7001_project (1)-1.c", wrong().into()),
        ("alphaa_101_7009_project-0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f.c", NUMBERS.into()),
        ("alphaa_101_7010_report.pdf", b"%PDF".into()),
        ("betab_LATE_102_7002_2024_project.zip", project),
        ("gammac_103_text.html", b"<p>sorry".into()),
        ("epsilone_105_7005_linkedlist.c", NUMBERS.into()),
        ("zoë_106_7006_a.c", NUMBERS.into()),
        ("notes.docx", vec![]),
    ]
}

#[test]
fn canvas_goes_from_zip_and_export_to_uploads() {
    let desk = Desk::new();
    desk.write("submissions.zip", zip(&canvas_download()));
    desk.write("export.csv", CANVAS_EXPORT);
    desk.run("grade submissions.zip --gradebook export.csv --out out").refuses("Give --column one of these");
    let said = desk.run("grade submissions.zip --gradebook export.csv --column 5678 --out out").exits(0).out;
    assert_eq!(
        desk.read("out/gradebook.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Project 2 (5678)\n    Points Possible,,,,,20.00\n\
         \"Alpha, A\",101,0901,aa,L1,20\n\"Beta, B\",102,0902,bb,L1,19.67\n"
    );
    for part in [
        "notes.docx was not taken",
        "the submission of 106 (zoë) matches nobody",
        "Gamma, C (103) has no mark yet (no-file)",
        "Delta, D (104) has no submission",
        "Epsilon, E (105) is EX",
        "It replaces a different mark for 1",
    ] {
        says(&said, part);
    }
    says(
        &desk.read("out/grades.csv"),
        "task7,name,late,submitted 101,marked,70,70,10,10,10,10,10,10,10,alphaa,no, 102,",
    );
    says(&desk.read("out/grades.csv"), "betab,yes,");
    says(&desk.report("101"), "project-0a1b2c3d");
    says(&desk.report("102"), "2024_project.zip/P2/P2/Source.c");

    let feedback = desk.feedback();
    let names: Vec<_> = feedback.keys().map(|name| name.split_once('_').unwrap().1).collect();
    assert_eq!(
        names,
        ["101_7009_feedback.c", "102_7002_feedback.zip", "105_7005_feedback.c", "106_7006_feedback.c"]
    );
    let files: Vec<_> = feedback.into_values().collect();
    assert!(unzip(&files[1]).contains_key("report.html"));
    // It is still the student's program.
    desk.write("returned.c", &files[0]);
    says(&desk.read("returned.c"), "70 / 70");
    desk.run("check returned.c").exits(0);
    assert_eq!(desk.read("out/sources/102.c"), wrong());

    desk.write("changes.csv", "student,task,marks,reason\n104,final,35,Came by email\n");
    desk.run("grade submissions.zip --adjustments changes.csv --out out").exits(0);
    says(&desk.read("out/gradebook.csv"), "104,0904,dd,L1,10");
}

#[test]
fn a_download_gives_the_same_results_zipped_unpacked_or_wrapped() {
    let desk = Desk::new();
    desk.write("submissions.zip", zip(&canvas_download()));
    for (name, bytes) in canvas_download() {
        desk.write(&format!("outer/submissions/{name}"), bytes);
    }
    let results = ["submissions.zip", "outer/submissions", "outer"].map(|class| {
        desk.run(&format!("grade {class} --out out")).exits(0);
        desk.read("out/results.json")
    });
    assert!(results.iter().all(|each| *each == results[0]));
}

#[test]
fn canvas_names_that_are_anonymous_or_ambiguous_merge_nobody() {
    let names = [
        "LATE_anon_Ab3xZ_70_a.c",
        "anon_12345_71_a.c",
        "team_1_201_72_a.c",
        "crew_1_202_73_a.c",
        "old_style_late_9_74_a.c",
    ];
    let desk = Desk::with_class(names.map(|name| (name.trim_end_matches(".c"), NUMBERS)));
    let results = desk.grade("");
    assert_eq!(desk.ids(), ["12345", "201", "202", "9", "Ab3xZ"]);
    assert_eq!(results.students.iter().filter(|student| student.sender.late == Some(true)).count(), 2);
    desk.write("export.csv", "Student,ID,Section,P (1)\nPoints Possible,,,7\nTeam,201,,\nCrew,202,,\n");
    desk.grade("--gradebook export.csv");
    says(&desk.read("out/gradebook.csv"), "Team,201,,7 Crew,202,,7");
}

#[test]
fn a_gradebook_keeps_the_separator_decimal_mark_and_encoding_it_was_saved_with() {
    let desk = Desk::with_class([("0901", wrong()), ("BB", NUMBERS.into())]);
    let export = "Grades, week 9\r\n\r\nSTUDENT;id;SIS User ID;SIS Login ID;Section;Traffic Jam (1);Quiz (2)\r\n\
        Points Possible;;;;;7,50;1\r\n;;;;;;\r\nZoë;101;901;aa;;;\r\nBeta;102;902;bb;;;\r\n";
    desk.write("export.csv", format!("\u{feff}{export}"));
    desk.grade("--gradebook export.csv");
    assert_eq!(
        desk.read("out/gradebook.csv"),
        "\u{feff}STUDENT;id;SIS User ID;SIS Login ID;Section;Traffic Jam (1)\r\nPoints Possible;;;;;7,50\r\n\
         Zoë;101;901;aa;;7,37\r\nBeta;102;902;bb;;7,5\r\n"
    );
    desk.write("export.xlsx", b"PK\x03\x04\0\0xl/workbook.xml");
    desk.run("grade class --gradebook export.xlsx").refuses("save it as CSV");
}

#[test]
fn moodle_goes_from_zip_and_worksheet_to_uploads() {
    let desk = Desk::new();
    desk.write(
        "download.zip",
        zip(&[
            ("Student One_4711_assignsubmission_file/src/project.c", wrong().into()),
            ("Student One_4711_assignsubmission_onlinetext/onlinetext.html", vec![]),
            ("Student Two_4712_assignsubmission_file_/project.c", NUMBERS.into()),
            ("Student Three_4713_assignsubmission_file_my_project.c", NUMBERS.into()),
            // A team's number, which is also somebody else's.
            ("Team A_4714_assignsubmission_file/project.c", NUMBERS.into()),
        ]),
    );
    let header = "Identifier,Full name,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments\n";
    let rows = "Participant 4711,Student One,,,10.00,Yes,-,Keep me\nParticipant 4712,Student Two,,3.00,10.00,No,-,\n\
        Participant 4713,Student Three,,,10.00,Yes,-,\nParticipant 4714,Student Four,,,10.00,Yes,-,\n\
        Participant 4715,Student Five,Team A,,10.00,Yes,-,\n";
    desk.write("worksheet.csv", format!("{header}{rows}"));
    let said = desk.run("grade download.zip --gradebook worksheet.csv --out out").exits(0).out;
    assert_eq!(desk.ids(), ["4711", "4712", "4713", "Team A"]);
    let filled = "Participant 4711,Student One,,9.83,10.00,Yes,-,Keep me\nParticipant 4713,Student Three,,10,10.00,Yes,-,\n\
        Participant 4715,Student Five,Team A,10,10.00,Yes,-,\n";
    assert_eq!(desk.read("out/gradebook.csv"), format!("{header}{filled}"));
    says(&said, "Student Four (4714) has no submission");
    says(&said, "Student Two (4712) has a locked grade");
    let feedback = desk.feedback();
    assert_eq!(
        feedback["Student One_4711_assignsubmission_file/feedback.html"],
        desk.read("out/students/4711/report.html").as_bytes()
    );
    assert!(!feedback.keys().any(|name| name.contains("4714") || name.contains("4715")));
    says(&said, "the report for Team A, as Moodle could give it to Student Four (4714)");

    desk.write("worksheet.csv", "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert\nTeilnehmer/in4711,Student One,x,,\"10,00\",-\n");
    desk.run("grade download.zip --out out").exits(0);
    says(&desk.read("out/gradebook.csv"), "Student One,x,\"9,83\",\"10,00\"");
    desk.write("export.csv", CANVAS_EXPORT);
    desk.run("grade download.zip --gradebook export.csv --out out")
        .refuses("from Moodle, but the gradebook is from Canvas");
}

#[test]
fn blackboard_goes_from_zip_and_grade_center_to_an_upload() {
    let receipt = |name: &str, entry: &str| {
        format!("Name: {name}\r\nAssignment: Project_2\r\n\r\nComments:\r\nName: Else (u_2)\r\n\r\nFiles:\r\n\tOriginal filename: 作業.c\r\n\tFilename: {entry}\r\n").into_bytes()
    };
    let mangled = "Project_2_u_1_attempt_2019-04-30-23-59-00_c3a4";
    let desk = Desk::new();
    desk.write(
        "gradebook_C_Project_2.zip",
        zip(&[
            ("Project_2_u_1_attempt_2019-04-29-10-00-00_a.c", NUMBERS.into()),
            ("Project_2_u_1_attempt_2019-04-30-23-59-00.txt", receipt("Student One (u_1)", mangled)),
            (mangled, wrong().into()),
            ("Project_2_u.2_attempt_2019-04-30-08-00-00_a.c", NUMBERS.into()),
            ("Project_2_u.2_attempt_2019-04-30-08-00-00_notes.txt", vec![]),
        ]),
    );
    let utf16 = |rows: &[&str]| -> Vec<u8> {
        let lines = rows.iter().map(|row| format!("\"{}\"\r\n", row.replace(';', "\"\t\"")));
        format!("\u{feff}{}", lines.collect::<String>()).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let column = "Project 2 [Total Pts: 100 Score] |409581;Grading Notes;Notes Format;Feedback to Learner;Feedback Format";
    let header = format!("Last Name;First Name;Username;Total [Total Pts: up to 100 Score] |1;{column}");
    desk.write(
        "gc.xls",
        utf16(&[&header, "One;S;u_1;0;Needs Grading;;;;", "Two;S;u.2;0;;;;Mine;HTML", "Three;S;u3;5;5;;;;"]),
    );
    desk.run("grade gradebook_C_Project_2.zip --gradebook gc.xls --out out").exits(0);
    let comment = "Marks: InitialiseRoad 10/10, PrintRoad 10/10, PercentUsed 10/10, AddCar 9/10, FindCar 10/10, MoveCar 10/10, Other sizes 9.83/10.";
    let rows = [
        &*format!("Last Name;First Name;Username;{column}"),
        &format!("One;S;u_1;98.33;;;{comment};SMART_TEXT"),
        "Two;S;u.2;100;;;Mine;HTML",
    ];
    assert!(fs::read(desk.path("out/gradebook.xls")).unwrap() == utf16(&rows));
    says(&desk.read("out/grades.csv"), "Student One,,2019-04-30 23:59:00");
    says(&desk.report("u_1"), "作業.c");
    says(&desk.report("u_1"), "the latest of your 2 attempts");
    assert!(!desk.path("out/feedback.zip").exists());
}

#[test]
fn gradescope_goes_from_an_export_to_another_lms_gradebook() {
    let about = |folder: u32, people: &[(&str, &str)]| {
        let people = people.iter().map(|(sid, login)| {
            format!("  - :name: Student {login}\n    :sid: '{sid}'\n    :email: {login}@example.org\n")
        });
        format!(
            "submission_{folder}:\n  :submitters:\n{}  :created_at: 2024-03-0{} 12:00:00.5 Z\n  :results:\n    score: 1.0\n",
            people.collect::<String>(),
            folder % 9
        )
    };
    let metadata = format!(
        "---\n{}...\n{}{}",
        about(98, &[("0901", "aa")]),
        about(100, &[("0901", "aa")]),
        about(101, &[("0902", "bb"), ("0903", "cc")])
    );
    let desk = Desk::new();
    desk.write(
        "submissions.zip",
        zip(&[
            ("assignment_1_export/submission_metadata.yml", metadata.into()),
            ("assignment_1_export/submission_98/a.c", NUMBERS.into()),
            ("assignment_1_export/submission_100/a.c", wrong().into()),
            ("assignment_1_export/submission_101/a.c", NUMBERS.into()),
            ("assignment_1_export/submission_102/a.c", NUMBERS.into()),
        ]),
    );
    desk.write("export.csv", CANVAS_EXPORT);
    let said = desk.run("grade submissions.zip --gradebook export.csv --column 5678 --out out").exits(0).out;
    assert_eq!(desk.ids(), ["0901", "0902", "0903", "submission_102"]);
    says(&said, "does not say whose this is");
    says(&desk.read("out/grades.csv"), "Student aa,,2024-03-01 12:00:00.5 Z");
    says(
        &desk.read("out/gradebook.csv"),
        "aa,L1,19.67 \"Beta, B\",102,0902,bb,L1,20 \"Gamma, C\",103,0903,cc,L1,20",
    );
}

#[test]
fn an_archive_is_bounded_and_writes_nowhere() {
    let nested =
        |depth| (0..depth).fold(zip(&[("a.c", NUMBERS.into())]), |inner, _| zip(&[("inner.zip", inner)]));
    let names: Vec<_> = (0..101).map(|n| format!("{n}.c")).collect();
    let desk = Desk::new();
    desk.write("class/nested.zip", nested(2));
    desk.write("class/too-deep.zip", nested(3));
    desk.write("class/bomb.zip", zip(&[("a.c", vec![b' '; 20 << 20])]));
    desk.write("class/crowded.zip", zip(&names.iter().map(|name| (&**name, vec![])).collect::<Vec<_>>()));
    desk.write("class/cut.zip", &nested(0)[..500]);
    desk.write("class/escapes.zip", zip(&[("../../escaped.c", NUMBERS.into())]));
    desk.write("class/other.rar", "Rar!");
    let statuses: Vec<_> = desk.grade("").students.iter().map(|student| student.status).collect();
    use Status::*;
    assert_eq!(statuses, [TooLarge, TooLarge, Unreadable, Marked, Marked, Unreadable, TooLarge]);
    says(&desk.report("other"), "other.rar is an archive that cannot be opened");
    assert!(tree(&desk.path("")).keys().all(|name| !name.ends_with("escaped.c")));
}
