//! Two submissions side by side, with what they share marked.

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use super::{Desk, parts};
use crate::{
    copying::Match,
    domain::{printable, printable_code},
    report::overview::Overview,
    results::Likeness,
};

#[derive(Template)]
#[template(path = "pair.html", whitespace = "minimize")]
struct PairPage<'a> {
    desk: &'a Desk<'a>,
    nth: usize,
    pair: &'a Likeness,
    shared_answers: String,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    name: &'a str,
    is_in_class: bool,
    /// Each line's parts, with the other side's line for a part that is shared.
    lines: Vec<Vec<(String, Option<usize>)>>,
}

/// `nth` is the pair's place in the list, and `sides` are each text with its matches.
pub fn pair_page(desk: &Desk, nth: usize, sides: [(&str, Vec<Match>); 2]) -> Result<String> {
    let pair = &desk.results.similar[nth];
    let side = |(at, name): (usize, _)| {
        let ((text, matches), (other, _)): (&(&str, Vec<Match>), _) = (&sides[at], &sides[1 - at]);
        let (mut lines, mut done) = (vec![Vec::new()], 0);
        let mut add = |part: &str, partner: Option<usize>| {
            for (nth, piece) in part.split('\n').enumerate() {
                lines.extend((nth > 0).then(Vec::new));
                lines
                    .last_mut()
                    .into_iter()
                    .for_each(|line| line.push((printable_code(piece), partner.map(|first| first + nth))));
            }
        };
        for (bytes, theirs) in matches {
            add(&text[done..bytes.start], None);
            add(&text[bytes.clone()], Some(other[..*theirs].matches('\n').count() + 1));
            done = bytes.end;
        }
        add(text[done..].trim_end(), None);
        Side {
            name,
            is_in_class: desk.results.students.iter().any(|student| student.student.as_str() == name),
            lines,
        }
    };
    let rare = Overview::of(desk.results).rare_answers();
    let shared_answers = rare.get(&[&*pair.student, &*pair.other]).into_iter().flatten().join(", ");
    Ok(PairPage {
        desk,
        nth,
        pair,
        shared_answers,
        sides: [(0_usize, &*pair.student), (1, &*pair.other)].map(side),
    }
    .render()?)
}
