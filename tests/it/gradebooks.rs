//! Which column and which rows a mark goes to, and whom a report can reach, in any language.

use crate::support::*;

fn desk(files: &[(&str, Vec<u8>)], export: &str) -> Desk {
    let desk = Desk::new();
    desk.write("download.zip", zip(files));
    desk.write("export.csv", export);
    desk
}

fn grade(desk: &Desk, options: &[&str]) -> Ran {
    desk.command("grade download.zip --gradebook export.csv --out out").args(options).output().unwrap().into()
}

/// The rows of the upload, without its header.
fn upload(desk: &Desk) -> Vec<String> {
    desk.read("out/gradebook.csv").lines().skip(1).map(String::from).collect()
}

#[test]
fn a_column_is_filled_only_if_it_is_named_exactly() {
    let desk = desk(
        &[("one_101_9001_a.c", NUMBERS.into())],
        "Student,ID,Section,Project 1 (255),Project 30 (301),Lab 1.2 (7),Traffic Jam Quiz (8),Project 2 Resubmission (9)\n\
         Points Possible,,,1,2,3,4,5\nOne,101,,1,,,,\n",
    );
    for near_miss in ["Project 12", "Project 3", "Lab 12", "Project 2", "25"] {
        grade(&desk, &["--column", near_miss]).refuses("Give --column one of these: Project 1 (255)");
    }
    grade(&desk, &[]).refuses("it is not clear which column");
    for name in ["project  30", "301", "Project 30 (301)"] {
        grade(&desk, &["--column", name]).exits(0);
        assert_eq!(upload(&desk)[1], "One,101,,2");
    }
    desk.write("export.csv", "Student,ID,Section,Project 1 (255)\nPoints Possible,,,1\nOne,101,,1\n");
    grade(&desk, &[]).refuses("may be another assignment's");
}

fn teams(folders: [&str; 2], rows: &str) -> Desk {
    let names = folders.map(|folder| format!("{folder}_assignsubmission_file/a.c"));
    let header = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed";
    desk(&[(&names[0], NUMBERS.into()), (&names[1], wrong().into())], &format!("{header}\n{rows}"))
}

#[test]
fn a_teams_report_goes_only_where_no_moodle_can_give_it_to_a_stranger() {
    let desk = teams(
        ["Team A_12", "Team B_7"],
        "Participant 13,One,,Team A,,70,Yes\nParticipant 12,Two,,Team B,,70,Yes\nParticipant 7,Three,,Team B,,70,Yes\n",
    );
    says(&desk.run("grade download.zip --out out").exits(0).out, "There is no feedback.zip");
    assert!(desk.feedback().is_empty());
    says(&grade(&desk, &[]).exits(0).out, "the report for Team A, as Moodle could give it to Two (12)");
    assert_eq!(desk.totals(), "Team A 70, Team B 68.83");
    assert_eq!(Vec::from_iter(desk.feedback().keys()), ["Team B_7_assignsubmission_file/feedback.html"]);
    assert_eq!(upload(&desk).len(), 3);

    // Once teams have been seen, nothing but a worksheet will do.
    desk.run("grade download.zip --no-gradebook --no-teams --out out").exits(0);
    assert_eq!((desk.feedback().len(), &*desk.totals()), (0, "Team A 70, Team B 68.83"));
    desk.run("grade download.zip --no-teams --replace-class --out out").exits(0);
    assert_eq!(desk.feedback().len(), 2);
}

#[test]
fn a_worksheet_of_one_section_cannot_vouch_for_a_teams_report() {
    let desk = teams(["Team A_12", "Team B_7"], "Participant 13,One,,Team A,,70,Yes\n");
    says(&grade(&desk, &[]).exits(0).out, "the worksheet lacks some of the class");
    assert!(desk.feedback().is_empty());
}

fn adjusted(desk: &Desk, rows: &str) -> Ran {
    desk.write("changes.csv", format!("student,task,marks,reason\n{rows}"));
    grade(desk, &["--adjustments", "changes.csv"])
}

#[test]
fn a_number_that_is_a_teams_and_a_participants_is_refused_with_a_spelling_for_each() {
    let desk = teams(
        ["1_8", "B_9"],
        "Participant 1,Away,,,,70,Yes\nParticipant 2,Two,,1,,70,Yes\nParticipant 3,Three,,B,,70,Yes\n",
    );
    adjusted(&desk, "1,final,30,Why").refuses("`1` could be 8 or Participant 1");
    adjusted(&desk, "3,final,30,Why").refuses("3 is in B, which is marked and adjusted as one");
    adjusted(&desk, "Participant 1,final,30,Why\nteam 1,final,40,Why").exits(0);
    assert_eq!(upload(&desk)[..2], ["Participant 1,Away,,,30,70,Yes", "Participant 2,Two,,1,40,70,Yes"]);
}

#[test]
fn an_adjustment_may_use_any_id_in_a_students_row_and_may_mark_somebody_who_sent_nothing() {
    let desk = desk(
        &[("aa.c", NUMBERS.into()), ("bb.c", NUMBERS.into())],
        "Student,ID,SIS User ID,SIS Login ID,Section,P (1)\nPoints Possible,,,,,70\nA,1,901,aa,,\nB,2,902,bb,,\nC,3,903,cc,,\n",
    );
    adjusted(&desk, "901,deduction,10%,Late\ncc,final,30,By email").exits(0);
    assert_eq!(upload(&desk)[1..], ["A,1,901,aa,,63", "B,2,902,bb,,70", "C,3,903,cc,,30"]);
    adjusted(&desk, "").exits(0);
    assert_eq!(desk.totals(), "aa 70, bb 70");
}

#[test]
fn another_assignments_download_does_not_join_the_class() {
    let export = "Student,ID,Section,P (1),Resubmission (2)\nPoints Possible,,,70,70\nOne,101,,,\n";
    let desk = desk(&[("one_101_9001_a.c", wrong().into())], export);
    // A column that was chosen by mistake can be put right.
    grade(&desk, &["--column", "2"]).exits(0);
    grade(&desk, &["--column", "1"]).exits(0);
    desk.write("download.zip", zip(&[("one_101_9500_a.c", NUMBERS.into())]));
    grade(&desk, &["--column", "2"]).refuses("went into `P (1)`, and these would go into `Resubmission (2)`");
}

#[test]
fn a_first_name_is_not_taken_for_a_brightspace_username() {
    let desk = desk(
        &[
            ("51-7 - Lee Smith - Mar 3, 2024 105 PM/a.c", NUMBERS.into()),
            ("52-7 - bb Bob Birch - Mar 3, 2024 105 PM/a.c", NUMBERS.into()),
        ],
        "Username,P Points Grade <Numeric MaxPoints:7>,End-of-Line Indicator\n#lee,,#\n#lsmith,,#\n#bb,,#\n",
    );
    grade(&desk, &[]).exits(0);
    assert_eq!(upload(&desk), ["#bb,7,#"]);
}

#[test]
fn a_blackboard_comment_is_replaced_only_if_roadtest_wrote_all_of_it() {
    let comments =
        ["Marks: AddCar 1/10, FindCar 2/10.", "Marks: 5 off for lateness", "Marks: AddCar 1/10. See me"];
    let names = [0, 1, 2].map(|n| format!("P_u{n}_attempt_2024-03-01-10-00-00_a.c"));
    let rows: String = (0..3).map(|n| format!("u{n},,\"{}\"\n", comments[n])).collect();
    let desk = desk(
        &names.each_ref().map(|name| (&**name, NUMBERS.into())),
        &format!("Username,P [Total Pts: 70 Score] |4,Feedback to Learner\n{rows}"),
    );
    grade(&desk, &[]).exits(0);
    let kept: Vec<_> = upload(&desk).iter().zip(comments).map(|(row, old)| row.contains(old)).collect();
    assert_eq!(kept, [false, true, true]);
}

#[test]
fn teams_with_similar_names_are_not_one_team() {
    let rows = ["Team 1-2", "Team 12", "C++", "C"].iter().zip(21..);
    let rows: String = rows.map(|(team, id)| format!("Participant {id},S{id},,{team},,70,Yes\n")).collect();
    let desk = teams(["Team 1-2_7", "C_8"], &rows);
    says(&grade(&desk, &[]).exits(0).out, "S22 (22) has no submission");
    assert_eq!(
        upload(&desk),
        ["Participant 21,S21,,Team 1-2,70,70,Yes", "Participant 24,S24,,C,68.83,70,Yes"]
    );
}

#[test]
fn a_worksheet_is_read_in_any_language_and_with_any_number_of_decimals() {
    let desk = teams(["Team A_7", "Team B_8"], "");
    for (header, person, maximum, [yes, no]) in [
        (
            "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Kann geändert werden",
            "Teilnehmer/in",
            "70,000",
            ["Ja", "Nein"],
        ),
        (
            "Identifiant;Nom complet;Statut;Groupe;Note;Note maximale;Modifiable",
            "Participant ",
            "70",
            ["Oui", "Non"],
        ),
        ("Auðkenni;Fullt nafn;Staða;Hópur;Einkunn;Hámark;Má breyta", "Þátttakandi ", "70,0", ["Já", "Nei"]),
    ] {
        let rows =
            format!("{person}21;One;x;Team A;;{maximum};{yes}\n{person}22;Two;x;Team B;;{maximum};{no}");
        desk.write("export.csv", format!("{header}\n{rows}\n"));
        says(&grade(&desk, &[]).exits(0).out, "Two (22) has a locked grade");
        assert_eq!(upload(&desk), [format!("{person}21;One;x;Team A;70;{maximum};{yes}")]);
    }
}

#[test]
fn what_a_spreadsheet_does_to_a_worksheet_changes_no_mark() {
    let desk = teams(
        ["Team A_7", "Student Two_22"],
        "Participant 21,One,,Team\u{a0}A,#DIV/0!,7.00E+01,Yes\nParticipant 22,Student\u{a0}Two,,,,70,Yes\nTotal,,,,0,140,\n",
    );
    says(&grade(&desk, &[]).exits(0).out, "out of 70, for 2 of 2 students");
    desk.write("changes.csv", "student,task,marks,reason\n2.20E+01,bonus,1,Kind\n");
    grade(&desk, &["--adjustments", "changes.csv"]).refuses("a spreadsheet has rounded an id");
}

#[test]
fn blackboard_is_read_in_any_language() {
    for (word, label, column) in
        [("poging", "Naam:", "Totaal punten: 70 Score"), ("Tentative", "Nom :", "Total des points : 70 Note")]
    {
        let entry =
            |user: &str, day: u8, end: &str| format!("P 2_{user}_{word}_2024-03-0{day}-10-00-00{end}");
        let names = [
            entry("s_1", 1, "_a.c"),
            entry("s_1", 2, "_a.c"),
            entry("s_1", 2, ".txt"),
            entry("s2", 1, "_a.c"),
        ];
        let contents = [wrong(), NUMBERS.into(), format!("{label} One (s_1)\n"), wrong()];
        let files: Vec<_> =
            names.iter().zip(contents).map(|(name, text)| (&**name, text.into_bytes())).collect();
        let desk =
            desk(&files, &format!("Nom,Prénom,Utilisateur,P 2 [{column}] |4\nOne,S,s_1,\nTwo,S,s2,\n"));
        grade(&desk, &[]).exits(0);
        assert_eq!(upload(&desk), [r#""One","S","s_1","70""#, r#""Two","S","s2","68.83""#]);
    }
}

#[test]
fn brightspace_goes_from_zip_and_export_to_uploads() {
    let export = "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
        Traffic Jam Points Grade <Numeric MaxPoints:7 Weight:10 Category:Lab work>,End-of-Line Indicator\n\
        #901,#aa,One,Student,5,,#\n#902,#bb,Lee,Ann,4,,#\n#903,#cc,Lee,Ann,3,,#\n#904,#dd,Lee,Ann,2,,#\n";
    for between in ["/", " - "] {
        let uploads = [
            ("51-7 - Student One - Mar 3, 2024 1159 AM", "a.c", wrong()),
            ("51-7 - Student One - Mar 3, 2024 105 PM", "a - b.c", NUMBERS.into()),
            ("51-7 - Student One - Mar 4, 2024 900 AM", "report.pdf", "%PDF".into()),
            ("52-7 - Ann Lee - Mar 2, 2024 900 AM", "a.c", NUMBERS.into()),
            ("54-7 - dd Ann Lee - Mar 2, 2024 900 AM", "a.c", wrong()),
        ];
        let names = uploads.each_ref().map(|(upload, file, _)| format!("{upload}{between}{file}"));
        let files = names.iter().zip(&uploads).map(|(name, (.., text))| (&**name, text.clone().into_bytes()));
        let desk = desk(&files.chain([("index.html", Vec::new())]).collect::<Vec<_>>(), export);
        let said = grade(&desk, &[]).exits(0).out;
        assert_eq!(desk.totals(), "51-7 70, 52-7 70, 54-7 68.83");
        assert_eq!(
            desk.read("out/gradebook.csv"),
            "OrgDefinedId,Username,Traffic Jam Points Grade <Numeric MaxPoints:7 Weight:10 Category:Lab work>,End-of-Line Indicator\n\
             #901,#aa,7,#\n#904,#dd,6.88,#\n"
        );
        says(&said, "52-7 (Ann Lee) matches nobody for certain, and may be Ann Lee (902) or Ann Lee (903)");
        let returned = &desk.feedback()[&format!("{}{between}feedback.html", uploads[1].0)];
        assert_eq!(returned, desk.read("out/students/51-7/report.html").as_bytes());
    }
}
