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

    desk.run("grade download.zip --no-gradebook --no-teams --out out").exits(0);
    assert_eq!(desk.feedback().len(), 2);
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
