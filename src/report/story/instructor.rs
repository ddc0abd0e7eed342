//! What a person has added to a report: changed marks, marks by hand, and comments. They come first.

use super::{Block, Section};
use crate::results::{Adjustment, Run, Student};

pub fn sections<'a>(run: &'a Run, student: &'a Student) -> Vec<Section<'a>> {
    let by_hand = || run.tasks.iter().zip(&student.tasks).filter(|(task, _)| task.is_by_hand);
    let is_by_hand = |change: &Adjustment| by_hand().any(|(task, _)| change.task.as_ref() == Some(&task.id));
    let change = |change: &Adjustment| {
        let what = change.rule.as_deref().or(change.task.as_deref()).unwrap_or("The total");
        let from = change.before.map(|before| format!(" from {before}")).unwrap_or_default();
        Block::Point(format!("{what} goes{from} to {}: {}", change.after, change.reason))
    };
    let changes =
        student.adjustments.iter().filter(|each| each.rule.is_none() || !is_by_hand(each)).map(change);
    let mut all = vec![("Changed by your instructor".to_owned(), changes.collect::<Vec<_>>())];
    for (task, earned) in by_hand() {
        let points = task.rules.iter().zip(&earned.rules).filter_map(|(rule, own)| {
            let reason = student
                .adjustments
                .iter()
                .find(|each| each.rule.as_ref() == Some(&rule.id) && each.reason != BY_HAND);
            let reason = reason.map(|each| format!(". {}", each.reason)).unwrap_or_default();
            Some(Block::Point(format!("{}: {} of {}{reason}", rule.title, own.awarded?, rule.marks)))
        });
        all.push((format!("{}, marked by hand", task.title), points.collect()));
    }
    let comments = student.comments.iter().flat_map(|comment| {
        let place = student.listed_line(&comment.at).zip(student.name_of(&comment.at));
        let quote = place.map(|(line, place)| Block::Quote {
            line,
            place,
            code: comment.code.as_deref().unwrap_or_default(),
        });
        [Block::Point(comment.message.clone())].into_iter().chain(quote)
    });
    all.push(("Comments from your instructor".into(), comments.collect()));
    let all = all.into_iter().filter(|(_, blocks)| !blocks.is_empty());
    all.map(|(title, blocks)| Section { number: None, title, cost: None, rule: None, blocks }).collect()
}

/// The reason that a criterion's row has if the instructor gives none.
pub const BY_HAND: &str = "Marked by hand";
