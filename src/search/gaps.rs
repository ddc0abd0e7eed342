//! Holds what a search has found against what a suite lacks, and turns the difference into a few cases.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::{
    explore::{Exploration, Explorer, Find, Standing},
    mutants::{Covered, Measure},
};
use crate::{
    assignments::custom::{Candidate, Custom, Sound},
    domain::{Coverage, Scenario, Value},
    repro::literal,
    worker::protocol::Padding,
};

/// How many inputs of each standing a survivor is run on.
const TRIES: [(Standing, usize); 3] =
    [(Standing::Inside, 1500), (Standing::Named, 300), (Standing::Outside, 150)];
/// So many inputs that reach a mutant and show no difference are a reason to think that none does.
const ENOUGH_TRIES: usize = 30;
const FEWEST_TRIES: usize = 4;
/// An input of no more values is left as it was found.
const FEW_VALUES: usize = 6;
const MAX_LANDMARK_CHARS: usize = 180;
/// Enough for the calls that play a whole game.
const MAX_CASE_CHARS: usize = 4000;
const MAX_LANDMARKS: usize = 5;
const PADDINGS: usize = 3;

pub struct NewCase {
    pub rule: String,
    /// An entry of `cases`.
    pub text: String,
    /// Whether it lies beyond the rule's own inputs.
    pub is_beyond: bool,
}

pub enum Fate {
    /// The new case at this position catches it.
    Caught(usize),
    /// This input catches it, but cannot be written as a case of that rule.
    Catchable(NewCase),
    /// Only an input that the handout may well not cover was seen to catch it.
    DiffersOutside(String),
    /// So many inputs reach it, and none tells it from the model.
    Equivalent(usize),
    Unknown,
}

pub struct Survivor {
    /// Its position among the mutants.
    pub mutant: usize,
    pub fate: Fate,
}

pub struct Gaps<'a> {
    explorer: &'a Explorer<'a>,
    /// The assignment whose rules the cases are for.
    marked: &'a Custom,
    pub cases: Vec<NewCase>,
    fates: BTreeMap<usize, Fate>,
    /// Of the suite and the new cases.
    coverage: Coverage,
}

/// An entry of `cases`, with a plain result beside it for the reader to check.
pub fn written(custom: &Custom, candidate: &Candidate, sound: &Sound) -> String {
    let returns = candidate.scenario.observed_function().map(|function| &custom.signature(function).returns);
    let result = sound
        .result()
        .filter(|value| matches!(value, Value::Int(_)))
        .zip(returns)
        .map(|(value, of)| literal(of, &value));
    let result = result.map(|text| text.trim_matches('\'').to_owned()).filter(|text| {
        !matches!(&**text, "-" | "_") && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    });
    format!(
        "{{ {}{} }}",
        candidate.notes.case,
        result.map(|text| format!(", expect: {{ returns: {text} }}")).unwrap_or_default()
    )
}

impl<'a> Gaps<'a> {
    pub fn new(explorer: &'a Explorer, marked: &'a Custom, measure: Measure) -> Self {
        let fates = measure.survivors.into_iter().map(|mutant| (mutant, Fate::Unknown)).collect();
        Self { explorer, marked, cases: Vec::new(), fates, coverage: measure.coverage }
    }

    pub fn survivors(self) -> (Vec<NewCase>, Vec<Survivor>) {
        (self.cases, self.fates.into_iter().map(|(mutant, fate)| Survivor { mutant, fate }).collect())
    }

    fn open(&self) -> Vec<usize> {
        let is_open = |fate: &Fate| !matches!(fate, Fate::Caught(_) | Fate::Catchable(_));
        self.fates.iter().filter(|(_, fate)| is_open(fate)).map(|(mutant, _)| *mutant).collect()
    }

    /// `home` gives the rule that a find would join, if any would have it.
    pub fn close(
        &mut self,
        exploration: &Exploration,
        home: &(dyn Fn(&Find) -> Option<String> + Sync),
    ) -> Result<()> {
        let mutants = self.explorer.mutants;
        let standing = |find: &Find| home(find).map_or(Standing::Outside, |_| exploration.standing(find));
        let by_standing = exploration
            .finds
            .iter()
            .sorted_by_key(|find| !find.is_new)
            .map(|find| (standing(find), find))
            .collect_vec();
        for (wanted, tries) in TRIES {
            let finds =
                by_standing.iter().filter(|(own, _)| *own == wanted).map(|(_, find)| *find).collect_vec();
            let open = self.open();
            let kills =
                mutants.first_kills(&open, &finds.iter().map(|find| find.witness()).collect_vec(), tries)?;
            for (mutant, find) in
                open.into_iter().zip(kills).filter_map(|(mutant, kill)| Some((mutant, finds[kill?.witness])))
            {
                if !self.open().contains(&mutant) {
                    continue;
                }
                let first_to_kill = |finds: &[Find]| {
                    let homed = finds.iter().positions(|find| standing(find) <= wanted).collect_vec();
                    let kills = mutants.first_kills(
                        &[mutant],
                        &homed.iter().map(|at| finds[*at].witness()).collect_vec(),
                        usize::MAX,
                    )?;
                    Ok(kills[0].map(|kill| homed[kill.witness]))
                };
                let is_long =
                    find.candidate.record.made.len() > 2 * FEW_VALUES && wanted != Standing::Outside;
                let smaller = is_long
                    .then(|| self.explorer.shrink(exploration, find, first_to_kill))
                    .transpose()?
                    .flatten();
                let find = smaller.as_ref().unwrap_or(find);
                match home(find).filter(|_| wanted != Standing::Outside) {
                    Some(rule) => self.catch(mutant, self.case(exploration, find, rule))?,
                    None => drop(self.fates.insert(mutant, Fate::DiffersOutside(find.candidate.shown()))),
                }
            }
        }
        let different = exploration.finds.iter().unique_by(|find| &find.candidate.notes.case).count();
        let takes_nothing = |find: &Find| {
            let Scenario { calls, variables, world, .. } = &find.candidate.scenario;
            let is_unset =
                |given: &Value| given.variable().is_some_and(|id| variables[id.0].initial == Value::Unset);
            calls.iter().flat_map(|call| &call.arguments).all(is_unset) && !world.has_input()
        };
        // Where there are few inputs, as for an enum, they have all been tried.
        let enough = if exploration.finds.iter().all(takes_nothing) {
            1
        } else {
            different.div_ceil(4).clamp(FEWEST_TRIES, ENOUGH_TRIES)
        };
        for (mutant, fate) in &mut self.fates {
            let reaches = |find: &&Find| find.covered.coverage.reaches(mutants.all[*mutant].0);
            let tries = exploration
                .finds
                .iter()
                .filter(reaches)
                .unique_by(|find| &find.candidate.notes.case)
                .take(TRIES[0].1)
                .count();
            match fate {
                Fate::Equivalent(earlier) => *earlier += tries,
                Fate::Unknown if tries >= enough => *fate = Fate::Equivalent(tries),
                _ => {}
            }
        }
        Ok(())
    }

    fn case(&self, exploration: &Exploration, find: &Find, rule: String) -> NewCase {
        let text = written(self.marked, &find.candidate, &find.sound);
        NewCase { rule, text, is_beyond: exploration.standing(find) != Standing::Inside }
    }

    /// What marking would make of a case, in each kind of padding.
    fn as_marked(&self, case: &NewCase) -> Result<Option<(Sound, Vec<Covered>)>> {
        let sound =
            (case.text.len() <= MAX_CASE_CHARS).then(|| self.marked.as_written(&case.rule, &case.text));
        let Some(sound) = sound.transpose()?.flatten() else { return Ok(None) };
        let covered = self
            .explorer
            .mutants
            .cover(&(0..PADDINGS).map(|nth| (&sound.trial, Padding::nth(nth))).collect_vec())?;
        Ok(covered.into_iter().collect::<Option<_>>().map(|covered| (sound, covered)))
    }

    /// Adds a case that should catch this mutant, and sees which others it catches.
    fn catch(&mut self, mutant: usize, case: NewCase) -> Result<()> {
        let (open, marked) = (self.open(), self.as_marked(&case)?);
        let witnesses = marked
            .iter()
            .flat_map(|(sound, all)| all.iter().map(|covered| (&sound.trial, covered)))
            .collect_vec();
        let kills = self.explorer.mutants.first_kills(&open, &witnesses, usize::MAX)?;
        let caught =
            open.into_iter().zip(kills).filter_map(|(mutant, kill)| kill.map(|_| mutant)).collect_vec();
        if caught.contains(&mutant) {
            self.fates.extend(caught.into_iter().map(|mutant| (mutant, Fate::Caught(self.cases.len()))));
            self.coverage.extend(&witnesses[0].1.coverage);
            self.cases.push(case);
        } else {
            self.fates.insert(mutant, Fate::Catchable(case));
        }
        Ok(())
    }

    /// Adds a case for each statement, and each side of a boundary, that only the search has reached.
    pub fn mark_out(
        &mut self,
        exploration: &Exploration,
        home: &(dyn Fn(&Find) -> Option<String> + Sync),
    ) -> Result<()> {
        let allowed = exploration.finds.iter().filter(|find| exploration.standing(find) != Standing::Outside);
        let mut added = 0;
        for find in
            allowed.sorted_by_key(|find| (exploration.standing(find), find.candidate.notes.case.len()))
        {
            let Some(landmark) = find.covered.coverage.landmarks_beyond(&self.coverage).next() else {
                continue;
            };
            let Some(rule) = home(find)
                .filter(|_| added < MAX_LANDMARKS && find.candidate.notes.case.len() <= MAX_LANDMARK_CHARS)
            else {
                continue;
            };
            let case = self.case(exploration, find, rule);
            if self.as_marked(&case)?.is_some_and(|(_, covered)| covered[0].coverage.has(landmark)) {
                self.cases.push(case);
                added += 1;
            }
            self.coverage.extend(&find.covered.coverage);
        }
        Ok(())
    }
}
