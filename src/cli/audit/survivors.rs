//! What an audit finds out about the mutants that keep full marks, and how it says so.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use itertools::Itertools;

use crate::{
    assignments::custom::Custom,
    cli::progress,
    domain::printable,
    marking::Suite,
    mutation::Mutant,
    project::Project,
    report::plural,
    results::{Place, Student},
    rubric::Answers,
    search::{Explorer, Fate, Find, Gaps, Measure, Mutants, NewCase, Survivor},
};

const MAX_INPUT_CHARS: usize = 200;

pub struct Findings<'a> {
    mutants: &'a Mutants,
    survivors: Vec<Survivor>,
    pub cases: Vec<NewCase>,
    /// The lines with a statement that no scenario reaches.
    unreached: BTreeSet<usize>,
    questions: Vec<String>,
}

impl<'a> Findings<'a> {
    pub fn of(suite: &Suite, mutants: &'a Mutants) -> Result<Self> {
        let bar = progress(&format!("Marking {} mutants", mutants.all.len()));
        let measure = mutants.measure(suite, true)?;
        drop(bar);
        let sites = mutants.lines.iter().enumerate().filter(|(site, _)| !measure.coverage.reaches(*site));
        let mut findings = Self {
            mutants,
            survivors: measure
                .survivors
                .iter()
                .map(|&mutant| Survivor { mutant, fate: Fate::Unknown })
                .collect(),
            cases: Vec::new(),
            unreached: sites.filter_map(|(_, line)| *line).collect(),
            questions: Vec::new(),
        };
        if let (Some(custom), Answers::Model { .. }) = (&suite.assignment.custom, &suite.rubric.answers.value)
        {
            findings.search(suite, custom, measure)?;
        }
        Ok(findings)
    }

    fn search(&mut self, suite: &Suite, marked: &Custom, mut measure: Measure) -> Result<()> {
        measure.survivors.retain(|mutant| !self.mutants.all[*mutant].1.is_minor);
        self.survivors.retain(|survivor| !measure.survivors.contains(&survivor.mutant));
        let is_wanted = |function: &str| {
            !suite.rubric.also.is_empty()
                || measure.survivors.iter().any(|mutant| self.mutants.is_reached_by(*mutant, function))
        };
        let rules = suite.rubric.tasks.iter().flat_map(|task| &task.rules).map(|rule| &**rule);
        let rules = rules.filter(|rule| is_wanted(&rule.function.value)).collect_vec();
        if rules.is_empty() {
            return Ok(());
        }
        let bar = progress("Searching for inputs");
        let by_function = rules.iter().copied().into_group_map_by(|rule| &rule.function.value);
        let stand_ins = by_function
            .into_iter()
            .sorted_by_key(|(name, _)| *name)
            .flat_map(|(_, own)| marked.stand_ins(&own));
        let (stand_ins, homes): (Vec<_>, HashMap<_, _>) =
            stand_ins.map(|(rule, home)| (rule.clone(), (rule.id.value, home))).unzip();
        // A guess that is no recipe only leaves its function unsearched.
        let (custom, stand_ins) = match marked.for_search(&stand_ins) {
            Ok(custom) => (custom, stand_ins),
            Err(_) => (marked.for_search(&[])?, Vec::new()),
        };
        let (explorer, families) = (
            Explorer { custom: &custom, mutants: self.mutants },
            custom.families(rules.into_iter().chain(&stand_ins))?,
        );
        bar.set_length(families.len() as u64);
        let mut gaps = Gaps::new(&explorer, marked, measure);
        for exploration in explorer.explore_all(&families, || bar.inc(1))? {
            let home = |find: &Find| {
                let rule = custom.home(&exploration.family, &find.candidate, &find.sound)?;
                Some(homes.get(rule).unwrap_or(rule).clone())
            };
            gaps.close(&exploration, &home)?;
            self.questions.extend(exploration.questions());
        }
        let (cases, survivors) = gaps.survivors();
        self.cases = cases;
        self.survivors.extend(survivors);
        Ok(())
    }

    fn mutant(&self, survivor: &Survivor) -> &Mutant {
        &self.mutants.all[survivor.mutant].1
    }

    /// How many lose marks, and how many count.
    pub fn tally(&self, is_fixed: bool) -> (usize, usize) {
        let is_apart =
            |each: &&Survivor| self.mutant(each).is_minor || matches!(each.fate, Fate::Equivalent(_));
        let mended =
            self.survivors.iter().filter(|each| is_fixed && matches!(each.fate, Fate::Caught(_))).count();
        let all = self.mutants.all.len();
        (all - self.survivors.len() + mended, all - self.survivors.iter().filter(is_apart).count())
    }

    /// Empty if no known input would catch a survivor.
    pub fn advice(&self, is_fixed: bool) -> Vec<String> {
        let count = |test: fn(&Fate) -> bool| self.survivors.iter().filter(|each| test(&each.fate)).count();
        let (caught, catchable) =
            (count(|fate| matches!(fate, Fate::Caught(_))), count(|fate| matches!(fate, Fate::Catchable(_))));
        let fixable = (caught > 0 && !is_fixed).then(|| {
            format!(
                "{} would catch {}. Run this again with --fix to add them.",
                plural(self.cases.len(), "more case"),
                plural(caught, "survivor")
            )
        });
        let others = (catchable > 0).then(|| {
            format!(
                "For {}, the input is too long or too tangled to write as a case.",
                plural(catchable, "survivor")
            )
        });
        fixable.into_iter().chain(others).collect()
    }

    /// `changed` names the files that the cases have been added to, if they have.
    pub fn described(&self, project: &Project, solution: &Student, changed: Option<&[String]>) -> String {
        let place = |line| solution.name_of(&Place::of(project, Some(line))).unwrap_or_default();
        let shown = |survivor: &Survivor, remark: String| {
            let mutant = self.mutant(survivor);
            let changed = project.whole().text().lines().zip(mutant.text.lines()).skip(mutant.line - 1);
            let (old, new): (Vec<_>, Vec<_>) = changed.filter(|(old, new)| old != new).unzip();
            let lines = [('-', old), ('+', new)].into_iter().flat_map(|(sign, lines)| {
                lines
                    .into_iter()
                    .map(move |line| format!("  {sign} {}\n", printable(&line.split_whitespace().join(" "))))
            });
            format!(
                "\n{}, {}{}\n{}",
                mutant.function,
                place(mutant.line),
                printable(&remark),
                lines.collect::<String>()
            )
        };
        let those = |remark: &dyn Fn(&Fate) -> Option<String>| {
            let counted = self.survivors.iter().filter(|each| !self.mutant(each).is_minor);
            counted.filter_map(|each| Some(shown(each, remark(&each.fate)?))).collect::<String>()
        };
        let cases = self.cases.iter().enumerate().map(|(nth, NewCase { rule, text, is_beyond })| {
            let caught = self
                .survivors
                .iter()
                .filter(|each| matches!(each.fate, Fate::Caught(own) if own == nth))
                .collect_vec();
            let more =
                if caught.len() > 1 { format!(", and {} more", caught.len() - 1) } else { String::new() };
            let beyond = if *is_beyond { ", beyond its own inputs" } else { "" };
            format!(
                "\nFor `{rule}`{beyond}:\n  - {}\nIt catches {}",
                printable(text),
                shown(caught[0], more).trim_start()
            )
        });
        let heading = changed.map_or(
            "These cases would catch survivors. If your handout does not cover one, say so with an `assert` in the model.".into(),
            |files| format!("Added to {}. Strike out any that your handout does not cover, and say so with an `assert` in the model.", files.join(" and ")),
        );
        let unreached = self.unreached.iter().map(|line| {
            format!(
                "  {}: {}\n",
                place(*line),
                printable(&project.whole().excerpt(*line).unwrap_or_default())
            )
        });
        let sections = [
            (heading, cases.collect()),
            (
                "An input would catch each of these. Raise its rule's `generate`, or narrow a rule to such inputs.".into(),
                those(&|fate| if let Fate::Catchable(case) = fate { Some(format!(": `{}`, {}", case.rule, short(&case.text))) } else { None }),
            ),
            (
                "These differ from the model only beyond your rules' inputs. Widen those if your handout goes further.".into(),
                those(&|fate| if let Fate::DiffersOutside(input) = fate { Some(format!(": {}", short(input))) } else { None }),
            ),
            (
                "These keep full marks. Each either changes nothing that your handout asks for, or needs a case.".into(),
                those(&|fate| matches!(fate, Fate::Unknown).then(String::new)),
            ),
            (
                "These seem to change nothing, and are not counted.".into(),
                those(&|fate| if let Fate::Equivalent(tries) = fate { Some(format!(": no difference in {}", plural(*tries, "input"))) } else { None }),
            ),
            ("No scenario reaches all of these lines.".into(), unreached.filter(|_| changed.is_none()).collect()),
            ("Such inputs are left out, as your solutions disagree on them.".into(), self.questions.iter().map(|each| format!("  {}\n", printable(each))).collect()),
        ];
        let sections = sections.into_iter().filter(|(_, body): &(String, String)| !body.is_empty());
        sections.map(|(heading, body)| format!("\n{heading}\n{body}")).collect()
    }
}

fn short(input: &str) -> String {
    input
        .char_indices()
        .nth(MAX_INPUT_CHARS)
        .map_or(input.into(), |(end, _)| format!("{} ...", &input[..end]))
}
