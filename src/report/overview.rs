//! A class in figures, for the summary and for index.html.

use std::{cmp::Reverse, collections::BTreeMap};

use itertools::Itertools;

use crate::results::{Exhibit, Results, RuleScheme, Student, TaskScheme, Verdict};

/// A rule that this share of a class breaks may itself be wrong.
const NEARLY_EVERYBODY_PERCENT: usize = 80;
/// So may one to which this share gives the very same wrong answer.
const AGREEING_PERCENT: usize = 33;
/// A wrong answer is rare if no more give it than this, or than one student in fifty.
const RARE: usize = 3;
const FEWEST_FOR_RARITY: usize = 20;
const FEWEST_TO_JUDGE_A_RULE: usize = 5;

/// How a remark about the class ends, if it comes before all else.
pub const AGREE: &str = "with the same answer, so the handout or the model may be at fault";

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
    pub evidence: &'a [Exhibit],
    /// Whether the call gave an answer, and did not crash or do nothing.
    pub is_an_answer: bool,
    /// Each with the line of their listing to look at.
    pub students: Vec<(&'a Student, Option<usize>)>,
}

impl<'a> Mistake<'a> {
    fn of(summary: &'a str) -> Self {
        Self { summary, calls: &[], evidence: &[], is_an_answer: false, students: Vec::new() }
    }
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
        let mut tallies: Vec<_> = results.run.rules().map(|_| (0, BTreeMap::<_, Mistake>::new())).collect();
        for student in students {
            let verdicts = results.run.rules().zip(student.verdicts());
            for ((lost, mistakes), ((_, rule), found)) in tallies.iter_mut().zip(verdicts) {
                if matches!(found.verdict, Verdict::Passed | Verdict::Undecided(_) | Verdict::ByHand)
                    || found.is_set_aside(rule.marks)
                {
                    continue;
                }
                *lost += 1;
                let (mistake, at) = match &found.verdict {
                    other if !other.is_own_mistake() || found.awarded.is_some() => continue,
                    Verdict::Failed(failure) if failure.is_unwritten => {
                        (Mistake::of(&failure.summary), failure.nearest_place())
                    }
                    Verdict::Failed(failure) => {
                        let (calls, evidence, is_an_answer) =
                            (&failure.calls[..], &failure.evidence[..], failure.stop.is_none());
                        (
                            Mistake { calls, evidence, is_an_answer, ..Mistake::of(&failure.summary) },
                            failure.nearest_place(),
                        )
                    }
                    _ => (
                        Mistake::of("The source breaks this rule."),
                        found.lines.first().map(|line| line.at.clone()).unwrap_or_default(),
                    ),
                };
                // The same mistake shrinks to the same scenario, and gives the same wrong answer there.
                let key = (mistake.summary, mistake.calls, format!("{:?}", mistake.evidence));
                mistakes.entry(key).or_insert(mistake).students.push((student, student.listed_line(&at)));
            }
        }
        let rules = results.run.rules().zip(tallies).map(|((task, rule), (lost, mistakes))| {
            let mut mistakes: Vec<_> = mistakes.into_values().collect();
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

    /// The rules to which much of the class gives one wrong answer, with that answer.
    pub fn agreements(&self) -> Vec<(&Breakage<'a>, &Mistake<'a>)> {
        let is_common = |mistake: &&Mistake| {
            let count = mistake.students.len();
            mistake.is_an_answer
                && count >= FEWEST_TO_JUDGE_A_RULE
                && count * 100 >= self.judged * AGREEING_PERCENT
        };
        self.rules.iter().filter_map(|rule| Some((rule, rule.mistakes.iter().find(is_common)?))).collect()
    }

    /// For each two students who give a wrong answer that hardly anybody else does, the rules. The lower id comes first.
    pub fn rare_answers(&self) -> BTreeMap<[&'a str; 2], Vec<&'a str>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for rule in self.rules.iter().filter(|_| self.judged >= FEWEST_FOR_RARITY) {
            let rare = rule.mistakes.iter().filter(|each| {
                each.is_an_answer && each.students.len() <= RARE.max(self.judged / 50).min(FEWEST_FOR_RARITY)
            });
            for [(one, _), (other, _)] in rare.flat_map(|each| each.students.iter().array_combinations()) {
                all.entry([&*one.student, &*other.student]).or_default().push(&*rule.rule.id);
            }
        }
        all
    }

    pub fn mean(&self) -> f64 {
        // A sum of nothing is -0.0.
        self.totals.iter().sum::<f64>().abs() / self.totals.len().max(1) as f64
    }

    pub fn median(&self) -> f64 {
        let count = self.totals.len();
        self.totals.get(count / 2).map_or(0.0, |upper| upper.midpoint(self.totals[(count - 1) / 2]))
    }
}

pub fn doubtful_rules(results: &Results) -> Vec<String> {
    let overview = Overview::of(results);
    let (agreements, judged) = (overview.agreements(), overview.judged);
    let agreed = agreements.iter().map(|(each, mistake)| {
        let count = mistake.students.len();
        format!("{count} of {judged} students break the rule `{}` in {} {AGREE}", each.rule.id, each.task.id)
    });
    let is_doubtful = |rule: &&Breakage| {
        agreements.iter().all(|(agreed, _)| !std::ptr::eq(*agreed, *rule))
            && judged >= FEWEST_TO_JUDGE_A_RULE
            && rule.broken() * 100 >= judged * NEARLY_EVERYBODY_PERCENT
    };
    let remark = |each: &Breakage| {
        format!(
            "{} of {judged} students break the rule `{}` in {}, so the rule itself may be wrong",
            each.broken(),
            each.rule.id,
            each.task.id
        )
    };
    agreed.chain(overview.rules.iter().filter(is_doubtful).map(remark)).collect()
}
