//! Rush Hour's scenarios as trials for one submission.

use anyhow::Result;

use super::{
    CREATE, GAME, INTERFACE, PRINT, aspects,
    driver::{LONGEST_PATH, driver, needed, path},
    script::{PUZZLE_FILE, Script},
    session::Session,
    typing::{LAST_KEYS, Typing},
};
use crate::{
    assignments::{Reading, RuleTarget},
    compare,
    domain::{Check, Finding, Observation, Scenario, Trial},
    plan::plan,
    repro::{Printer, Replay},
};

pub struct PuzzleReading(pub Typing);

impl Reading for PuzzleReading {
    fn key(&self) -> Option<String> {
        Some(format!("{:?}", self.0))
    }

    fn trials(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let (aspects, wording, path) = (&target.aspects, target.wording.as_deref(), path(target));
        let trial = |scenario: &Scenario| {
            let script = Script::of(scenario)?;
            let plan = plan(&INTERFACE, &driver(self.0, target, &script, &path));
            let checks = if let Script::Game(board, moves) = &script {
                let session = Session::new(board, moves, self.0, wording);
                aspects.iter().filter_map(|aspect| session.check(aspect)).collect()
            } else {
                aspects.iter().flat_map(|aspect| aspects::checks(aspect, &script, &plan, wording)).collect()
            };
            Ok(Trial { size: scenario.size.clone(), plan, checks })
        };
        scenarios.iter().map(trial).collect()
    }

    fn prints(&self, function: usize) -> bool {
        matches!(function, CREATE | PRINT | GAME)
    }

    fn replay(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Replay> {
        Ok(Replay {
            gone: 0,
            driver: driver(self.0, target, &Script::of(scenario)?, &path(target)),
            keeps_state: false,
            grid: None,
        })
    }

    fn calls(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Vec<String>> {
        let script = Script::of(scenario)?;
        let path = if path(target) == PUZZLE_FILE {
            PUZZLE_FILE.into()
        } else {
            format!("./././ ... /{PUZZLE_FILE}")
        };
        let mut lines = Vec::new();
        lines.extend(
            (path != PUZZLE_FILE).then(|| format!("/* The path is {LONGEST_PATH} characters long. */")),
        );
        let Script::Game(board, moves) = &script else {
            lines.extend(
                Printer { interface: &INTERFACE, driver: &driver(self.0, target, &script, &path) }.calls(),
            );
            return Ok(lines);
        };
        let typed = self.0.typed(&path, needed(target, moves));
        let (rows, typed): (_, Vec<_>) = (board.draw(), typed.trim_end_matches(LAST_KEYS).lines().collect());
        lines.push(format!("{PUZZLE_FILE}    what is typed"));
        lines.extend((0..rows.len().max(typed.len())).map(|n| {
            format!("{:18}{}", rows.get(n).map_or("", |row| row), typed.get(n).unwrap_or(&""))
                .trim_end()
                .to_owned()
        }));
        Ok(lines)
    }

    fn explain(
        &self,
        target: &RuleTarget,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        let script = Script::of(scenario)?;
        Ok(match (failed, script.board()) {
            (Some(Check::Returns(..) | Check::Leaves(..)), _) => {
                aspects::explain(&target.aspects, &script, trial, seen)
            }
            (Some(check), _) => compare::explain([check], trial, seen),
            (None, Some(board)) if !matches!(script, Script::Game(..)) => {
                Finding { summary: String::new(), evidence: vec![aspects::picture(Some(board))] }
            }
            _ => Finding::default(),
        })
    }
}
