//! A class in figures, for the summary and for index.html.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::results::{Results, RuleScheme, Student, TaskScheme, Verdict};

/// A rule that this share of a class breaks may itself be wrong.
const NEARLY_EVERYBODY_PERCENT: usize = 80;
const FEWEST_TO_JUDGE_A_RULE: usize = 5;

pub struct Overview<'a> {
    /// From the lowest.
    pub totals: Vec<f64>,
    /// Those that somebody loses, the most broken first.
    pub rules: Vec<Breakage<'a>>,
    /// A blank mark needs the instructor more than a doubtful one, and comes first.
    pub to_review: Vec<&'a Student>,
    /// How many students have verdicts.
    pub judged: usize,
}

pub struct Breakage<'a> {
    pub task: &'a TaskScheme,
    pub rule: &'a RuleScheme,
    /// For whatever reason.
    pub lost: usize,
    /// Those whose own mistake it is, grouped by it. The largest group comes first.
    pub mistakes: Vec<Mistake<'a>>,
}

pub struct Mistake<'a> {
    pub summary: &'a str,
    pub calls: &'a [String],
    pub students: Vec<&'a Student>,
}

impl Breakage<'_> {
    pub fn broken(&self) -> usize {
        self.mistakes.iter().map(|mistake| mistake.students.len()).sum()
    }
}

impl<'a> Overview<'a> {
    pub fn of(results: &'a Results) -> Self {
        let students = &results.students;
        let mut totals: Vec<f64> =
            students.iter().filter_map(|student| student.total).map(f64::from).collect();
        totals.sort_by(f64::total_cmp);
        let mut tallies: Vec<_> = results.run.rules().map(|_| (0, BTreeMap::<_, Vec<_>>::new())).collect();
        for student in students {
            for ((lost, mistakes), found) in tallies.iter_mut().zip(student.verdicts()) {
                *lost += usize::from(!matches!(found.verdict, Verdict::Passed | Verdict::Undecided(_)));
                // The same mistake shrinks to the same scenario, and gives the same wrong answer there.
                let mistake = match &found.verdict {
                    other if !other.is_own_mistake() => continue,
                    Verdict::Failed(failure) => {
                        (&*failure.summary, &failure.calls[..], format!("{:?}", failure.evidence))
                    }
                    _ => ("The source breaks this rule.", &[][..], String::new()),
                };
                mistakes.entry(mistake).or_default().push(student);
            }
        }
        let rules = results.run.rules().zip(tallies).map(|((task, rule), (lost, mistakes))| {
            let mistakes = mistakes.into_iter().map(|((summary, calls, _), students)| Mistake {
                summary,
                calls,
                students,
            });
            let mut mistakes: Vec<_> = mistakes.collect();
            mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
            Breakage { task, rule, lost, mistakes }
        });
        let mut rules: Vec<_> =
            rules.filter(|rule| rule.lost > 0 && (rule.task.sizes.is_empty() || rule.broken() > 0)).collect();
        rules.sort_by_key(|rule| Reverse((rule.broken(), rule.lost)));
        let mut to_review: Vec<_> = students.iter().filter(|student| !student.review.is_empty()).collect();
        to_review.sort_by_key(|student| student.total.is_some());
        Self {
            totals,
            rules,
            to_review,
            judged: students.iter().filter(|student| !student.tasks.is_empty()).count(),
        }
    }

    pub fn mean(&self) -> f64 {
        self.totals.iter().sum::<f64>() / self.totals.len().max(1) as f64
    }

    pub fn median(&self) -> f64 {
        let count = self.totals.len();
        self.totals.get(count / 2).map_or(0.0, |upper| upper.midpoint(self.totals[(count - 1) / 2]))
    }
}

pub fn doubtful_rules(results: &Results) -> Vec<String> {
    let Overview { rules, judged, .. } = Overview::of(results);
    let is_doubtful = |rule: &&Breakage| {
        judged >= FEWEST_TO_JUDGE_A_RULE && rule.broken() * 100 >= judged * NEARLY_EVERYBODY_PERCENT
    };
    let remark = |each: &Breakage| {
        format!(
            "{} of {judged} students break the rule `{}` in {}, so the rule itself may be wrong",
            each.broken(),
            each.rule.id,
            each.task.id
        )
    };
    rules.iter().filter(is_doubtful).map(remark).collect()
}
