//! A scenario as a plan for a worker. Each variable is a buffer.

use super::{expression::width, values::UNSET};
use crate::{
    model::{Argument, Call, Interface, Plan, Scenario, Size, Step, Type, Value, Variable},
    worker::protocol::Surroundings,
};

/// What an answer has in memory that is not set.
pub const JUNK: u8 = Surroundings::JUNK[0];

/// What the value does not cover is junk. `None` if it does not fit the type.
pub fn encode(of: &Type, value: &Value) -> Option<Vec<u8>> {
    encode_over(JUNK, of, value)
}

fn encode_over(junk: u8, of: &Type, value: &Value) -> Option<Vec<u8>> {
    let mut bytes = vec![junk; width(of)];
    match (of, value) {
        (Type::Array(element, _), Value::Text(text)) if **element == Type::Char => {
            bytes.get_mut(..=text.len())?.copy_from_slice(&[text.as_bytes(), &[0]].concat());
        }
        (_, Value::List(values)) if values.is_empty() => {}
        (_, Value::List(values)) => {
            let members = of.members(&Size::default()).filter(|members| members.len() >= values.len())?;
            for ((offset, member), value) in
                members.into_iter().zip(values).filter(|(_, value)| **value != UNSET)
            {
                member.store(&encode_over(junk, member, value)?, &mut bytes[offset..]);
            }
        }
        (_, Value::Int(number)) if of.is_real() => return encode(of, &Value::Float(*number as f64)),
        _ => return of.encode(value, &Size::default()),
    }
    Some(bytes)
}

/// In the order of their buffers.
pub fn variables(scenario: &Scenario) -> Vec<&Variable> {
    let mut variables = Vec::<&Variable>::new();
    for argument in scenario.calls.iter().flat_map(|call| &call.arguments) {
        if let Value::Variable(new) = argument
            && !variables.iter().any(|known| known.name == new.name)
        {
            variables.push(new);
        }
    }
    variables
}

/// The buffer that an argument refers to, if it is a variable.
pub fn buffer_of(variables: &[&Variable], given: &Value) -> Option<usize> {
    variables.iter().position(|known| matches!(given, Value::Variable(given) if given.name == known.name))
}

pub fn initial(scenario: &Scenario, junk: u8) -> Vec<Vec<u8>> {
    variables(scenario)
        .iter()
        .map(|variable| encode_over(junk, &variable.of, &variable.initial).unwrap_or_default())
        .collect()
}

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

pub struct Planner<'a> {
    pub interface: &'a Interface,
    pub scenario: &'a Scenario,
    pub scale: u32,
}

impl Planner<'_> {
    /// Only the calls before the judged one.
    pub fn set_up(&self, junk: u8) -> Plan {
        let calls = self.scenario.calls.split_last().map_or(&[][..], |(_, earlier)| earlier);
        self.plan(initial(self.scenario, junk), calls.iter().flat_map(|call| self.steps(call, 0)).collect())
    }

    /// The judged call, on the `state` that the model's set-up left. Code that `keeps_state` makes
    /// its own set-up calls first.
    pub fn judged(&self, state: &[Vec<u8>], keeps_state: bool, earlier: &Earlier) -> Plan {
        let call = self.scenario.calls.last().and_then(|call| self.steps(call, 0).next());
        let mut plan = self.plan(state.into(), Vec::new());
        if keeps_state && self.scenario.calls.len() > 1 {
            plan = self.set_up(JUNK);
            let writes =
                state.iter().enumerate().map(|(buffer, bytes)| Step::Write { buffer, bytes: bytes.clone() });
            plan.steps.extend(writes);
        }
        match earlier {
            Earlier::SameCall => plan.steps.extend(call.clone()),
            Earlier::Apart(scenarios) => {
                for scenario in scenarios.iter().rev() {
                    let (planner, first_buffer) = (Planner { scenario, ..*self }, plan.buffers.len());
                    plan.steps.splice(
                        ..0,
                        scenario.calls.iter().flat_map(|call| planner.steps(call, first_buffer)),
                    );
                    plan.buffers.extend(initial(scenario, JUNK));
                }
            }
        }
        plan.steps.extend(call);
        plan
    }

    fn plan(&self, buffers: Vec<Vec<u8>>, steps: Vec<Step>) -> Plan {
        let typed = self.scenario.typed.clone().map(|text| text.into_bytes());
        Plan {
            constants: self.scenario.size.values().collect(),
            scale: self.scale,
            buffers,
            steps,
            typed,
            is_piped: true,
            ..Plan::default()
        }
    }

    fn steps(&self, call: &Call, first_buffer: usize) -> impl Iterator<Item = Step> + use<> {
        let variables = variables(self.scenario);
        let buffer = |given| buffer_of(&variables, given).map(|buffer| first_buffer + buffer);
        let parameters = &self.interface.functions[call.function].parameters;
        let arguments =
            parameters.iter().zip(&call.arguments).map(|(parameter, given)| match (buffer(given), given) {
                (Some(buffer), _) => Argument::Buffer(buffer),
                (None, Value::Text(_)) => Argument::Null,
                (None, number) => {
                    Argument::by_value(&encode(parameter.of.innermost(), number).unwrap_or_default())
                }
            });
        let keep = call.arguments.get(parameters.len()).and_then(buffer).map(|buffer| Step::Keep { buffer });
        [Step::Call { function: call.function, arguments: arguments.collect() }].into_iter().chain(keep)
    }
}
