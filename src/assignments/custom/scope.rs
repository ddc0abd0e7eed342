//! The variables of a scenario that is being drawn or read.

use itertools::Itertools;

use super::expression::{DrawError, invalid};
use crate::{
    domain::{Call, StartingFile, Type, Value, Variable, VariableId},
    repro::literal,
};

#[derive(Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Those that a `FILE *` reads.
    pub files: Vec<StartingFile>,
    streams: Vec<String>,
}

impl Scope {
    pub fn add(&mut self, variable: Variable) -> VariableId {
        self.variables.push(variable);
        VariableId(self.variables.len() - 1)
    }

    pub fn find(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|known| known.name == name).map(VariableId)
    }

    /// A name that no variable has.
    pub fn unused(&self, name: &str) -> String {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        names.find(|name| self.find(name).is_none()).unwrap_or_default()
    }

    /// A number is passed as it is. Anything else lives in a new variable.
    pub fn argument(
        &mut self,
        name: &str,
        declared: &Type,
        of: Type,
        value: Value,
    ) -> Result<Value, DrawError> {
        let is_number =
            !matches!(declared, Type::Pointer(_)) && !matches!(of, Type::Array(..) | Type::Struct { .. });
        if value.sets_nothing() && is_number {
            invalid("this parameter needs an input")
        } else if !of.fits(&value) {
            invalid(format!("{} does not fit in {}", literal(&of, &value), of.declare(name)))
        } else if is_number {
            Ok(value)
        } else {
            let initial = if value.sets_nothing() { Value::Unset } else { value };
            Ok(Value::Variable(self.add(Variable { name: name.into(), of, initial })))
        }
    }

    /// A `FILE *` that reads this text, or that is written to if there is none.
    pub fn stream(&mut self, name: &str, text: Value) -> Result<Value, DrawError> {
        let earlier = self.streams.iter().filter(|known| *known == name).count();
        let file = if earlier == 0 { format!("{name}.txt") } else { format!("{name}-{}.txt", earlier + 1) };
        self.streams.push(name.into());
        match text {
            Value::Unset => Ok(Value::Stream { file, is_written: true }),
            Value::Text(text) => {
                self.files.push(StartingFile { name: file.clone(), contents: text.into() });
                Ok(Value::Stream { file, is_written: false })
            }
            _ => invalid("a FILE * takes the text that it reads, or `out`"),
        }
    }

    /// Whether something that was made for one parameter can be passed for another.
    pub fn suits(&self, given: &Value, parameter: &Type) -> bool {
        match given.variable() {
            _ if *parameter == Type::Stream => matches!(given, Value::Stream { .. }),
            Some(id) => self.variables[id.0].of.innermost().declare("") == parameter.innermost().declare(""),
            None => {
                !matches!(parameter, Type::Pointer(_) | Type::Array(..)) && parameter.innermost().fits(given)
            }
        }
    }

    /// Keeps those that the calls use, and numbers them in the order of their first use.
    pub fn used_by(self, calls: &mut [Call]) -> Vec<Variable> {
        let mut order = Vec::new();
        for Call { arguments, result, .. } in calls {
            let given = arguments
                .iter_mut()
                .filter_map(|given| if let Value::Variable(id) = given { Some(id) } else { None });
            for VariableId(number) in given.chain(result) {
                order.extend((!order.contains(number)).then_some(*number));
                *number = order.iter().position(|known| known == number).unwrap_or_default();
            }
        }
        let mut all = self.variables.into_iter().map(Some).collect_vec();
        order.into_iter().filter_map(|at| all[at].take()).collect()
    }
}
