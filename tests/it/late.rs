//! The late policy, for each way in which a download says when work came.

use crate::support::*;

const DUE: [&str; 2] = ["--due", "2027-03-13 23:59"];

fn grade(desk: &Desk, more: &[&str]) -> Ran {
    desk.command("grade class --out out").args(more).output().unwrap().into()
}

fn blackboard(times: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (user, time) in times {
        desk.write(&format!("class/Project_{user}_attempt_{time}_project.c"), NUMBERS);
        desk.write(
            &format!("class/Project_{user}_attempt_{time}.txt"),
            format!("Name: A Student ({user})\n"),
        );
    }
    desk
}

#[test]
fn each_day_begun_costs_its_share_and_the_policy_is_remembered_until_it_is_dropped() {
    let desk = blackboard(&[
        ("a", "2027-03-13-23-59-59"),
        ("b", "2027-03-14-00-00-00"),
        ("c", "2027-03-14-23-59-59"),
        ("d", "2027-03-15-00-30-00"),
        ("e", "2027-03-30-12-00-00"),
    ]);
    // The clocks go forward on the 14th, which is still one day.
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day", "--time-zone", "America/New_York"]).exits(0);
    assert_eq!(desk.totals(), "a 70, b 63, c 63, d 56, e 0");
    says(
        &desk.report("d"),
        "The total goes from 70 to 56: Handed in at 2027-03-15 00:30, and due at 2027-03-13 23:59. 2 days begun at 10% each costs 20% of 70, which is 14",
    );
    grade(&desk, &["--grace", "15 minutes", "--cut-off", "1 day"]).exits(0);
    assert_eq!(desk.totals(), "a 70, b 70, c 63, d 0, e 0");
    desk.write("out/adjustments.csv", "student,task,marks,reason\nd,Extension,1 day,Illness\ne,extension,2027-03-30 12:00,Agreed\nc,bonus,2,Kind\n");
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "a 70, b 70, c 65, d 63, e 70");
    says(&desk.report("d"), "due at 2027-03-14 23:59 with your extension (Illness)");
    grade(&desk, &["--no-late", DUE[0], DUE[1], "--late", "2%/hour", "--time-zone", "America/New_York"])
        .exits(0);
    assert_eq!(desk.totals(), "a 70, b 68.6, c 39.8, d 68.6, e 70");
    grade(&desk, &["--no-late"]).exits(0);
    assert_eq!(desk.totals(), "a 70, b 70, c 70, d 70, e 70");
}

#[test]
fn a_time_that_is_not_known_is_never_guessed() {
    let desk = Desk::with_class([("a", NUMBERS), ("b", NUMBERS)]);
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day"]).refuses("nothing says when this work was handed in");

    let desk = Desk::with_class([("anna_101_7001_project", NUMBERS), ("ben_LATE_102_7002_project", NUMBERS)]);
    says(
        &grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day"]).exits(0).out,
        "it is late, but the download does not say by how much",
    );
    assert_eq!(desk.totals(), "101 70, 102 blank");
    desk.write(
        "out/adjustments.csv",
        "student,task,marks,reason\n102,submitted,2027-03-14 09:00,From Canvas\n",
    );
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "101 70, 102 63");
}

#[test]
fn moodles_times_come_from_its_worksheet_and_gradescopes_need_a_zone() {
    let desk = Desk::new();
    desk.write("class/Ann One_11_assignsubmission_file/a.c", NUMBERS);
    desk.write("class/Ben Two_12_assignsubmission_file/a.c", NUMBERS);
    for (header, word, times) in [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)",
            "Participant",
            ["Saturday, 13 March 2027, 11:59 PM", "Sunday, 14 March 2027, 12:01 AM"],
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            ["Samstag, 13. März 2027, 23:59", "Sonntag, 14. März 2027, 00:01"],
        ),
    ] {
        let [ann, ben] = times;
        desk.write("sheet.csv", format!("{header}\n{word} 11,Ann One,x,,70.00,Yes,\"{ann}\",-\n{word} 12,Ben Two,x,,70.00,Yes,\"{ben}\",-\n"));
        grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day", "--gradebook", "sheet.csv"]).exits(0);
        assert_eq!(desk.totals(), "11 70, 12 63");
    }

    let desk = Desk::new();
    desk.write("class/submission_1/a.c", NUMBERS);
    desk.write(
        "class/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - :sid: '7'\n  :created_at: 2027-03-14 06:30:00.000000000 Z\n",
    );
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day"]).refuses("Add --time-zone");
    for (zone, total) in [("America/Los_Angeles", "7 70"), ("Europe/London", "7 63")] {
        grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day", "--time-zone", zone]).exits(0);
        assert_eq!(desk.totals(), total);
    }
}

#[test]
fn a_policy_that_could_be_read_in_two_ways_is_refused() {
    let desk = blackboard(&[("a", "2027-03-13-23-59-59")]);
    for (options, why) in [
        (&["--due", "01/03/2027 23:59", "--late", "10%/day"][..], "in only one way"),
        (&["--due", "2027-03-01", "--late", "10%/day"], "a date with a time"),
        (&[DUE[0], DUE[1], "--late", "10/day"], "such as 10%/day"),
        (&[DUE[0], DUE[1]], "--due needs --late"),
        (&["--late", "10%/day"], "needs --due"),
        (&[DUE[0], DUE[1], "--cut-off", "2027-03-01 10:00"], "comes before --due"),
        (&[DUE[0], DUE[1], "--late", "10%/day", "--time-zone", "Mars"], "no time zone `Mars`"),
    ] {
        grade(&desk, options).refuses(why);
    }
}

fn worksheet(desk: &Desk, time: &str) {
    let header =
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)";
    desk.write("sheet.csv", format!("{header}\nParticipant 11,Ann One,x,,70.00,Yes,\"{time}\"\n"));
}

#[test]
fn a_worksheets_time_stays_with_the_file_that_it_was_given_for() {
    let (desk, file) = (Desk::new(), "class/Ann One_11_assignsubmission_file/a.c");
    desk.write(file, NUMBERS);
    worksheet(&desk, "Saturday, 13 March 2027, 9:00 AM");
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day", "--gradebook", "sheet.csv"]).exits(0);
    worksheet(&desk, "Sunday, 14 March 2027, 9:00 AM");
    for _ in 0..2 {
        says(&grade(&desk, &[]).exits(0).out, "something was uploaded late");
        assert_eq!(desk.totals(), "11 70");
    }
    desk.write(file, format!("{NUMBERS}// second\n"));
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "11 63");

    desk.write(file, format!("{NUMBERS}// third\n"));
    for _ in 0..2 {
        says(&grade(&desk, &[]).exits(0).out, "that of an earlier upload");
        assert_eq!(desk.totals(), "11 blank");
    }
    worksheet(&desk, "Monday, 15 March 2027, 9:00 AM");
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "11 56");
}

#[test]
fn a_submitted_row_dates_no_later_upload() {
    let desk = Desk::with_class([("ben_LATE_102_7002_project", NUMBERS)]);
    let submitted = |time| {
        desk.write(
            "adjustments.csv",
            format!("student,task,marks,reason\n102,submitted,{time},From Canvas\n"),
        )
    };
    desk.write("class/anna_101_7001_project.c", NUMBERS);
    submitted("2027-03-14 09:00");
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day", "--adjustments", "adjustments.csv"]).exits(0);
    desk.write("class/ben_LATE_102_7009_project-1.c", format!("{NUMBERS}// second\n"));
    for is_first in [true, false] {
        let said = grade(&desk, &[]).exits(0).out;
        says(&said, "the `submitted` time was given for an earlier file");
        assert!(
            !is_first || !said.contains("the rules' marks differ") && said.contains("-> no mark ("),
            "{said}"
        );
        assert_eq!(desk.totals(), "101 70, 102 blank");
    }
    submitted("2027-03-15 09:00");
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "101 70, 102 56");
}

#[test]
fn an_upload_that_the_instructor_chose_outlasts_the_next_run() {
    let desk = blackboard(&[("a", "2027-03-15-09-00-00")]);
    grade(&desk, &[DUE[0], DUE[1], "--late", "10%/day"]).exits(0);
    desk.write("first/Project_a_attempt_2027-03-13-09-00-00_project.c", wrong());
    desk.write("first/Project_a_attempt_2027-03-13-09-00-00.txt", "Name: A Student (a)\n");
    desk.run("grade first --out out --student a --this-upload").exits(0);
    grade(&desk, &[]).exits(0);
    assert_eq!(desk.totals(), "a 68.83");
}
