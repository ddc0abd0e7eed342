//! A function must be right the second time too: a `static int sum` that is never reset is right once.

use anyhow::{Result, ensure};

use super::{Custom, answer::Answer, answers::key, driver::Earlier, manner::Habit};
use crate::{
    assignments::RuleTarget,
    domain::{JUNK, Scenario, Variable, World},
};

/// A function with no more scenarios than this has them all called first.
const FEW: usize = 3;

/// What earlier calls of one function are taken from.
#[derive(Default)]
pub struct Pool {
    /// Those with no set-up and no input.
    scenarios: Vec<Scenario>,
    /// Whether it always changes something that starts the same, such as an empty board. A program
    /// has one such thing, and may fairly keep count of it in a global.
    pub has_one_object: bool,
}

impl Custom {
    /// Is shown the visible fixed scenarios, from which earlier calls are taken.
    pub fn prepare_second_calls(&self, visible: &[(&RuleTarget, &[Scenario])]) -> Result<()> {
        // A program starts afresh each time.
        let visible: Vec<_> = visible
            .iter()
            .filter(|(target, _)| !self.interface.functions[target.function].is_main())
            .collect();
        let pool = |function| {
            let (mut pool, mut changed) = (Pool::default(), Vec::new());
            for (target, scenarios) in visible.iter().filter(|(target, _)| target.function == function) {
                for (scenario, answer) in scenarios.iter().zip(self.answers_to(&target.inputs, scenarios)?) {
                    if scenario.calls.len() == 1
                        && scenario.grown.is_none()
                        && scenario.world == World::default()
                    {
                        pool.scenarios.push(scenario.clone());
                        changed.extend(
                            answer.iter().flat_map(|answer| &answer.changes).map(|change| change.buffer),
                        );
                    }
                }
            }
            changed.sort_unstable();
            changed.dedup();
            pool.has_one_object = changed.into_iter().any(|buffer| pool.starts_alike(buffer));
            Ok(pool)
        };
        let pools = (0..self.interface.functions.len()).map(pool).collect::<Result<_>>()?;
        self.pools.get_or_init(|| pools);

        if !self.is_recalled && self.oracle.as_ref().is_some_and(|oracle| oracle.keeps_state()) {
            for (function, manner) in self.manners.iter().enumerate() {
                let own: Vec<_> = visible.iter().filter(|(target, _)| target.function == function).collect();
                // With only hidden scenarios, it is not known to forget.
                let mut remembers = own.is_empty();
                for (target, scenarios) in own {
                    let forgets = self.model_holds(target, scenarios, true, |scenario, answer| {
                        self.earlier(target, scenario, answer)
                    })?;
                    ensure!(
                        forgets || !target.again,
                        "`{}` has `again: true`, but the model solution's own answer changes after an earlier call",
                        target.inputs
                    );
                    remembers |= !forgets;
                }
                if remembers {
                    manner.note(Habit::Remembers);
                }
            }
        }
        Ok(())
    }

    /// What is called first when a scenario is tried again. It gets memory of its own.
    pub(super) fn earlier(&self, target: &RuleTarget, scenario: &Scenario, answer: &Answer) -> Earlier {
        match (self.chosen_as_earlier(target, scenario, answer), &scenario.heap) {
            (Earlier::Apart(others), Some(heap)) => {
                let moved = others.into_iter().scan(heap.end, |start, other| {
                    let other = other.moved_to(*start);
                    *start = other.heap.as_ref()?.end;
                    Some(other)
                });
                Earlier::Apart(moved.collect())
            }
            (earlier, _) => earlier,
        }
    }

    fn chosen_as_earlier(&self, target: &RuleTarget, scenario: &Scenario, answer: &Answer) -> Earlier {
        let pool = self.pools.get().map_or(&[][..], |pools| &pools[target.function].scenarios);
        let others: Vec<_> = pool
            .iter()
            .filter(|other| other.size == scenario.size && other.heap.is_some() == scenario.heap.is_some())
            .collect();
        if scenario.calls.len() > 1 && answer.changes.is_empty() && scenario.heap.is_none() {
            Earlier::SameCall
        } else if scenario.calls.len() > 1 {
            // Its set-up builds the program's one object. Only a rule that asks gets a second.
            Earlier::Apart(
                self.rules
                    .get(&target.inputs)
                    .is_some_and(|rule| rule.asks_again)
                    .then(|| scenario.clone())
                    .into_iter()
                    .collect(),
            )
        } else if scenario.world != World::default() || others.is_empty() {
            Earlier::Apart(vec![scenario.clone()])
        } else if others.len() <= FEW {
            Earlier::Apart(others.into_iter().cloned().collect())
        } else {
            let [low, high, ..] = *key("", scenario).as_bytes();
            Earlier::Apart(vec![others[usize::from(u16::from_le_bytes([low, high])) % others.len()].clone()])
        }
    }
}

impl Pool {
    /// With a single scenario to go by, only memory that is all 0 counts.
    fn starts_alike(&self, buffer: usize) -> bool {
        let is_blank = |variable: &Variable| variable.bytes(JUNK[0]).iter().all(|byte| *byte == 0);
        let first =
            self.scenarios.first().and_then(|first| Some((&first.size, first.variables.get(buffer)?)));
        first.is_some_and(|(size, first)| {
            let alike: Vec<_> = self.scenarios.iter().filter(|other| other.size == *size).collect();
            !first.initial.sets_nothing()
                && !first.of.holds_pointer()
                && (alike.len() > 1 || is_blank(first))
                && alike.into_iter().all(|other| other.variables.get(buffer) == Some(first))
        })
    }
}
