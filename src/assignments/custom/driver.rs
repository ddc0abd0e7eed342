//! A scenario as typed calls.

use crate::domain::{Call, Driver, Scenario, Statement, VariableId};

/// What is called before a scenario, and must make no difference to it.
pub enum Earlier {
    /// The judged call itself, which changes nothing.
    SameCall,
    /// Whole scenarios, each on variables of its own.
    Apart(Vec<Scenario>),
}

impl Earlier {
    pub const NOTHING: Self = Self::Apart(Vec::new());
}

/// Just the scenario's own calls, one after another.
pub fn plain(scenario: &Scenario, scale: u32) -> Driver {
    let statements = scenario.calls.iter().cloned().map(Statement::Call).collect();
    Driver { statements, ..without_calls(scenario, scale) }
}

fn without_calls(scenario: &Scenario, scale: u32) -> Driver {
    Driver {
        world: scenario.world.clone(),
        heap: scenario.heap.clone(),
        ..Driver::new(scenario.size.clone(), scenario.variables.clone(), scale)
    }
}

/// The judged call, on the `state` that the model's set-up left. Only code that `sets_up` makes the
/// set-up calls itself first. With pointers, all code makes them, and nothing is filled in.
pub fn judged(
    scenario: &Scenario,
    scale: u32,
    state: &[Vec<u8>],
    sets_up: bool,
    earlier: &Earlier,
) -> Driver {
    let calls = |calls: &[Call]| Vec::from_iter(calls.iter().cloned().map(Statement::Call));
    let mut driver = without_calls(scenario, scale);
    let judged = scenario.calls.last().cloned().map(Statement::Call);
    let set_up = calls(if sets_up || scenario.builds_itself() { scenario.set_up() } else { &[] });
    let fills = state
        .iter()
        .filter(|_| !scenario.builds_itself())
        .enumerate()
        .map(|(at, bytes)| Statement::Fill(VariableId(at), bytes.clone()));
    let (apart, rehearsal) = match earlier {
        Earlier::SameCall => (&[][..], scenario.calls.last().cloned().map(Statement::Rehearsal)),
        Earlier::Apart(scenarios) => (&scenarios[..], None),
    };
    let apart = apart.iter().map(|other| Statement::Apart(plain(other, scale)));
    driver.statements = match set_up.is_empty() {
        true => fills.chain(apart).collect(),
        false => apart.chain(set_up).chain(fills).collect(),
    };
    driver.statements.extend(rehearsal.into_iter().chain(judged));
    driver
}
