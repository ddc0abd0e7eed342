//! Traffic Jam's scenarios as trials for one submission.

use anyhow::Result;

use super::{
    INTERFACE, PRINT, aspects,
    driver::{OUTPUT_NAMES, OUTPUTS, ROAD, RoadReading},
    explain,
    script::Played,
};
use crate::{
    assignments::{Reading, RuleTarget},
    domain::{Check, Finding, Observation, Scenario, Trial},
    plan::plan,
    repro::{Grid, Printer, Replay},
};

impl Reading for RoadReading {
    fn key(&self) -> Option<String> {
        self.encoding.placed.is_empty().then(|| format!("{self:?}"))
    }

    fn trials(&self, target: &RuleTarget, scenarios: &[Scenario]) -> Result<Vec<Trial>> {
        let trial = |scenario: &Scenario| {
            let game = Played::of(scenario)?;
            let after = self.paint(&target.inputs, &game, &game.after);
            let plan = plan(&INTERFACE, &self.driver(&target.inputs, &game, &scenario.size)?);
            let printed = self.printed.as_ref().filter(|_| self.prints_first(&target.inputs, &game));
            let checks = target
                .aspects
                .iter()
                .flat_map(|aspect| aspects::checks(aspect, &game, &plan, &after, printed))
                .collect();
            Ok(Trial { size: scenario.size.clone(), plan, checks })
        };
        scenarios.iter().map(trial).collect()
    }

    fn prints(&self, function: usize) -> bool {
        function == PRINT
    }

    fn replay(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Replay> {
        let game = Played::of(scenario)?;
        let glyphs = explain::glyphs(self, &game, &self.paint(&target.inputs, &game, &game.after));
        let driver = self.plain_driver(&target.inputs, &game, &scenario.size)?;
        Ok(Replay {
            driver,
            keeps_state: self.keeps_state,
            grid: Some(Grid { variable: ROAD, glyphs }),
            gone: 0,
        })
    }

    fn calls(&self, target: &RuleTarget, scenario: &Scenario) -> Result<Vec<String>> {
        Ok(Printer { interface: &INTERFACE, driver: &self.replay(target, scenario)?.driver }.calls())
    }

    fn explain(
        &self,
        target: &RuleTarget,
        scenario: &Scenario,
        trial: &Trial,
        seen: &Observation,
        failed: Option<&Check>,
    ) -> Result<Finding> {
        Ok(explain::finding(self, target, &Played::of(scenario)?, trial, seen, failed))
    }

    fn buffer_name(&self, buffer: usize) -> String {
        let output = OUTPUTS.iter().position(|output| output.0 == buffer);
        output.map_or("the road array".into(), |output| {
            format!("the int that {} points to", OUTPUT_NAMES[output])
        })
    }
}
