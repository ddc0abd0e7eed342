//! The one planner: a driver becomes what a worker is told to do.

use crate::domain::{
    Action, Argument, Call, Driver, Interface, JUNK, Plan, Statement, Trial, Type, VARIADIC_REALS,
    VARIADIC_WHOLES, Value,
};

pub fn plan(interface: &Interface, driver: &Driver) -> Plan {
    let plan = Plan {
        constants: driver.size.values().collect(),
        scale: driver.scale,
        unset: driver.unset.clone(),
        decoy: driver.decoy,
        world: driver.world.clone(),
        may_discard: driver.may_discard,
        room: driver.room,
        restores_files: driver.restores_files,
        forgives_reads: driver.forgives_reads,
        ..Plan::default()
    };
    let mut planner = Planner { interface, plan };
    planner.add(driver);
    planner.plan
}

/// For calls that are only watched.
pub fn unchecked(interface: &Interface, driver: &Driver) -> Trial {
    Trial { size: driver.size.clone(), plan: plan(interface, driver), checks: Vec::new() }
}

struct Planner<'a> {
    interface: &'a Interface,
    plan: Plan,
}

impl Planner<'_> {
    /// Each variable is a buffer, after any that the plan has already.
    fn add(&mut self, driver: &Driver) {
        let first = self.plan.buffers.len();
        // What is filled in before any call can simply start that way.
        let leading = driver.statements.iter().take_while(|each| matches!(each, Statement::Fill(..))).count();
        let (fills, rest) = driver.statements.split_at(leading);
        self.plan.buffers.extend(driver.variables.iter().enumerate().map(|(at, variable)| {
            let filled = fills.iter().rev().find_map(|fill| match fill {
                Statement::Fill(id, bytes) if id.0 == at => Some(bytes.clone()),
                _ => None,
            });
            filled.unwrap_or_else(|| variable.bytes(driver.junk))
        }));
        if let Some(given) = &driver.heap {
            let heap = self.plan.heap.get_or_insert_default();
            heap.addresses.extend(&given.addresses);
            let blocks = given.blocks.iter();
            heap.blocks.extend(
                blocks.map(|block| (block.address, block.bytes(self.interface, &driver.size, driver.junk))),
            );
        }
        for statement in rest {
            match statement {
                Statement::Call(call) | Statement::Rehearsal(call) => self.call(call, driver, first),
                Statement::Fill(id, bytes) => {
                    self.plan.actions.push(Action::Write { buffer: first + id.0, bytes: bytes.clone() });
                }
                Statement::Apart(earlier) => self.add(earlier),
            }
        }
    }

    fn call(&mut self, Call { function, arguments, result }: &Call, driver: &Driver, first: usize) {
        let Plan { buffers, actions, .. } = &mut self.plan;
        let pairs = self.interface.functions[*function].parameters.iter().zip(arguments);
        let arguments = pairs.map(|(parameter, given)| match given {
            Value::Variable(id) if parameter.takes_pointer_in(&driver.variables[id.0].of) => {
                Argument::Held(first + id.0)
            }
            Value::Int(choice) if matches!(parameter.of, Type::Callback(_)) => Argument::Word(*choice as u64),
            Value::List(values) if parameter.of == Type::Variadic => Argument::Words(words(values)),
            Value::Variable(id) => Argument::Buffer(first + id.0),
            Value::Null => Argument::Null,
            Value::Stream { file, is_written } => {
                Argument::Stream { name: [file.as_bytes(), &[0]].concat(), is_written: *is_written }
            }
            Value::Text(text) => {
                buffers.push([text.as_bytes(), &[0]].concat());
                Argument::Buffer(buffers.len() - 1)
            }
            number => {
                let bytes = parameter.of.innermost().encode(number, 0).unwrap_or_default();
                Argument::Word(bytes.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte)))
            }
        });
        actions.push(Action::Call { function: *function, arguments: arguments.collect() });
        actions.extend(result.map(|id| Action::Keep { buffer: first + id.0 }));
    }
}

/// Each kind has registers of its own, so the order between the kinds does not matter. What is left over is junk.
fn words(values: &[Value]) -> Vec<u64> {
    let (mut wholes, mut reals) = (Vec::new(), Vec::new());
    for value in values {
        match value {
            Value::Float(number) => reals.push(number.to_bits()),
            Value::Int(number) => wholes.push(number.cast_unsigned()),
            Value::Address(address) => wholes.push(*address),
            _ => wholes.push(0),
        }
    }
    let junk = u64::from_ne_bytes([JUNK[1]; 8]);
    wholes.resize(VARIADIC_WHOLES, junk);
    reals.resize(VARIADIC_REALS, junk);
    [wholes, reals].concat()
}
