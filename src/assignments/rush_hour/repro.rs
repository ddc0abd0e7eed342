//! A C `main` that plays one scenario, for a student to step through in a debugger.

use super::{
    reference::{Dialect, call},
    script::Script,
};
use crate::assignments::repro;

/// A name of its own, so that no puzzle of the student's is overwritten.
const PUZZLE_FILE: &str = "repro-puzzle.txt";
const SHOW: &str = r#"for (int n = 0; n < 8; n++) printf("%.10s\n", rh.grid[n]);
    printf("totalSteps %d\n", rh.totalSteps);"#;

pub fn main(dialect: &Dialect, script: &Script, path: &str) -> String {
    let rows = script.board().map(|board| board.draw()).unwrap_or_default();
    // The same length as the path that was marked, if that was a long one.
    let padding = path.len().saturating_sub(PUZZLE_FILE.len()) / 2;
    let path = "./".repeat(padding) + PUZZLE_FILE;
    let mut set_up = Vec::new();
    match script {
        Script::Create(_) | Script::Game(..) => {
            set_up.push(repro::write_file(PUZZLE_FILE, &(rows.join("\n") + "\n")))
        }
        Script::CreateMissing | Script::MoveNull(_) => {}
        Script::Print(board) | Script::Find(board, _) | Script::Move(board, _) | Script::Solved(board) => {
            let rows: String = rows.iter().map(|row| format!("        \"{row}\",\n")).collect();
            set_up.push(format!("RushHour rh = {{{{\n{rows}    }}, {}}};", board.total_steps));
        }
    }
    let call = call(script, &path);
    let returned = format!("printf(\"returned %s\\n\", {call} ? \"true\" : \"false\");");
    let judged = match script {
        Script::CreateMissing | Script::Print(_) => format!("{call};"),
        Script::Create(_) => format!("RushHour rh = {call};\n    {SHOW}"),
        Script::Move(..) => format!("{returned}\n    {SHOW}"),
        Script::MoveNull(_) | Script::Solved(_) => returned,
        Script::Find(..) => {
            set_up.push("int row = -858993460, col = -858993460; /* not set yet */".into());
            format!("{returned}\n    printf(\"*row %d, *col %d\\n\", row, col);")
        }
        Script::Game(_, moves) => {
            set_up.extend(repro::type_in(&dialect.typed(&path, moves)));
            format!("{call};")
        }
    };
    repro::program(&["stdio.h"], &set_up, &[judged])
}
