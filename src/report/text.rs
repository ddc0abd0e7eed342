//! A student's report for a terminal or a text file.

use anstyle::Style;
use itertools::Itertools;
use textwrap::core::display_width;

use super::{
    diff::{self, BLANK, Piece, Table, Tone},
    ink::{BAD, FAINT, GOOD, Ink, NOTE, STRONG, WIDTH, paragraph},
    story::{Block, Section, Story},
};
use crate::domain::printable;

const INDENT: &str = "    ";
const GAP: usize = 4;

pub fn text(story: &Story, ink: Ink) -> String {
    let mut text = marks(story, ink);
    if !story.remarks.is_empty() && !story.tasks.is_empty() {
        text.push('\n');
    }
    text.extend(story.remarks.iter().map(|remark| paragraph("  ", "  ", remark)));
    text.extend(story.sections.iter().map(|each| section(each, ink)));

    if story.has_pictures() {
        let legend =
            format!("In the pictures, {BLANK} is a space, ? is junk and < marks a row that differs.");
        text += &format!("\n{}\n", ink.paint(FAINT, &legend));
    }
    text.extend(story.praise.iter().map(|praise| format!("\n{}\n", ink.paint(GOOD, praise))));
    text
}

fn marks(story: &Story, ink: Ink) -> String {
    let (name, total) = (printable(&story.name), &story.total);
    let gap = (WIDTH - 6).saturating_sub(display_width(&name) + total.len()).max(2);
    let heading = ink.paint(STRONG, &format!("{name}{}{total}", " ".repeat(gap)));

    let width = story.tasks.iter().map(|task| printable(&task.label).chars().count()).max().unwrap_or(0);
    let cell = |index: usize| {
        let task = story.tasks.get(index)?;
        let word = if task.holds {
            ink.paint(GOOD, "ok  ")
        } else if task.is_undecided {
            ink.paint(NOTE, "OPEN")
        } else {
            ink.paint(BAD, "FAIL")
        };
        Some(format!("{word}  {:width$} {:>7}", printable(&task.label), task.marks))
    };
    let rows = if width <= 22 { story.tasks.len().div_ceil(2) } else { story.tasks.len() };
    let row = |index| format!("  {}\n", [cell(index), cell(index + rows)].into_iter().flatten().join("    "));
    format!("{heading}\n\n{}", (0..rows).map(row).collect::<String>())
}

pub(super) fn section(section: &Section, ink: Ink) -> String {
    let number = section.number.map(|number| format!("{number}. ")).unwrap_or_default();
    let heading = paragraph(&number, &" ".repeat(number.len()), &section.title);
    let cost =
        section.cost.as_ref().map(|cost| format!("   {}\n", ink.paint(FAINT, cost))).unwrap_or_default();
    let blocks = section.blocks.iter().map(|block| match block {
        Block::Gap => "\n".into(),
        Block::Link { .. } => String::new(),
        Block::Text(text) => paragraph("  ", "  ", text),
        Block::Point(text) => paragraph("  - ", INDENT, text),
        Block::Code(lines) => lines.iter().map(|line| format!("{INDENT}{}\n", printable(line))).collect(),
        Block::Quote { place, code, .. } => {
            format!("{INDENT}{} {}", ink.paint(FAINT, &format!("{} |", printable(place))), printable(code))
                .trim_end()
                .to_owned()
                + "\n"
        }
        Block::Evidence(evidence) => diff::tables(evidence).iter().map(|each| table(each, ink)).join("\n"),
        Block::Aside(text) => ink.paint(FAINT, paragraph(INDENT, INDENT, text).trim_end()) + "\n",
        Block::Command(command, _) => format!("  Debug it: {}\n", ink.paint(NOTE, &printable(command))),
    });
    let gap = if section.blocks.is_empty() { "" } else { "\n" };
    format!("\n{}\n{cost}{gap}{}", ink.paint(STRONG, heading.trim_end()), blocks.collect::<String>())
}

fn table(table: &Table, ink: Ink) -> String {
    let titles = &table.titles;
    let heading = (titles.iter().map(|title| vec![(title.clone(), Tone::Plain)]).collect(), false);
    let rows: Vec<&(Vec<Piece>, bool)> = [&heading].into_iter().chain(&table.rows).collect();
    let width = |piece: &Piece| piece.iter().map(|(text, _)| display_width(text)).sum::<usize>();
    let widest = |column: usize| {
        rows.iter().filter_map(|(pieces, _)| pieces.get(column)).map(width).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..titles.len()).map(widest).collect();
    let style = |tone: &Tone| match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => FAINT,
        Tone::Typed => NOTE,
        Tone::Wanted => GOOD.invert(),
        Tone::Wrong => BAD.invert(),
    };
    let row = |(pieces, differs): &&(Vec<Piece>, bool)| {
        let mut line = INDENT.to_owned();
        for (column, (piece, widest)) in pieces.iter().zip(&widths).enumerate() {
            let gap = if titles[column].is_empty() || column + 1 == titles.len() { 2 } else { GAP };
            line.extend(piece.iter().map(|(text, tone)| ink.paint(style(tone), text)));
            line += &" ".repeat(widest - width(piece) + gap);
        }
        line += &ink.paint(BAD, if *differs { "<" } else { "" });
        line.trim_end().to_owned() + "\n"
    };
    rows.iter().map(row).collect()
}
