//! A C `main` that plays one scenario, for a student to step through in a debugger.

use anyhow::Result;
use itertools::Itertools;

use super::{
    ADD, INITIALISE, INTERFACE, MOVE,
    encoding::from_bytes,
    explain,
    reference::{Dialect, ROAD, junk},
    script::{Judged, Played},
};
use crate::{
    assignments::{Focus, repro::BREAKPOINT},
    model::Plan,
};

const TEMPLATE: &str = include_str!("repro.c");

pub fn main(
    dialect: &Dialect,
    focus: &Focus,
    game: &Played,
    plan: &Plan,
    fill: u8,
    sound: &dyn Fn(usize) -> bool,
) -> Result<String> {
    let mut set_up = explain::calls(game, dialect.prints_first(&focus.inputs, game))?;
    let judged = set_up.pop().unwrap_or_default();
    let is_usable = |function| sound(function) || function == game.function();
    let moves = game.script.has_earlier_move();
    if game.judged != Judged::Initialise
        && !(sound(INITIALISE) && (sound(ADD) || game.before.cars.is_empty()) && (is_usable(MOVE) || !moves))
    {
        // The student's own calls would not build the right road, but they may keep a count.
        set_up.retain(|call| {
            let function = call.split('(').next().and_then(|name| INTERFACE.position(name));
            dialect.keeps_state && function.is_some_and(is_usable)
        });
        set_up.push("/* The road is filled in directly, so that a mistake in another function does not get in the way. */".into());
        set_up.push("static const int start[REPRO_ROWS][REPRO_COLS] = {".into());
        for row in from_bytes(plan.before(ROAD)).chunks(game.before.cols as usize) {
            set_up.push(format!("    {{{}}},", row.iter().map(|value| format!("{value:3}")).join(",")));
        }
        set_up.push("};".into());
        set_up.push("for (int i = 0; i < REPRO_CELLS; i++) memory[REPRO_MARGIN + i] = start[i / REPRO_COLS][i % REPRO_COLS];".into());
    }
    if set_up.iter().chain([&judged]).any(|call| call.starts_with("FindCar")) {
        set_up.insert(0, "int rowStart, colStart, rowEnd, colEnd;".into());
    }
    let call = judged.trim_end_matches(';');
    let judged = match game.judged {
        Judged::Print => vec![judged],
        Judged::Percent => vec![format!("printf(\"returned %f\\n\", (double){call});")],
        Judged::Move(..) => vec![format!("printf(\"returned %d\\n\", (int){call});")],
        Judged::Find(..) => vec![
            "rowStart = colStart = rowEnd = colEnd = REPRO_JUNK;".into(),
            judged,
            "printf(\"rowStart %d, colStart %d, rowEnd %d, colEnd %d\\n\", rowStart, colStart, rowEnd, colEnd);".into(),
        ],
        Judged::Initialise | Judged::Add(..) => vec![judged],
    };
    let expected = dialect.paint(&focus.inputs, game, &game.after);
    let glyphs = explain::glyphs(dialect, game, &expected)
        .into_iter()
        .map(|(value, glyph)| format!("{{{value}, '{glyph}'}}"));
    let glyphs = glyphs.collect::<Vec<_>>().chunks(8).map(|row| row.join(", ")).join(",\n        ");
    let fields = [
        ("@ROWS@", game.script.rows.to_string()),
        ("@COLS@", game.script.cols.to_string()),
        ("@JUNK@", junk(&game.script).to_string()),
        ("@FILL@", i32::from_ne_bytes([fill; 4]).to_string()),
        ("@GLYPHS@", glyphs),
        ("@SET_UP@", set_up.join("\n    ")),
        ("@BREAKPOINT@", BREAKPOINT.into()),
        ("@JUDGED@", judged.join("\n    ")),
    ];
    Ok(fields.iter().fold(TEMPLATE.into(), |text: String, (field, value)| text.replace(field, value)))
}
