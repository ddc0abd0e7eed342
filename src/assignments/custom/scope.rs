//! The variables of a scenario that is being drawn or read.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    builder::Builder,
    expression::{DrawError, elements, invalid},
};
use crate::{
    domain::{Call, GivenHeap, Interface, StartingFile, Type, Value, Variable, VariableId},
    repro::literal,
};

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Those that a `FILE *` reads.
    pub files: Vec<StartingFile>,
    streams: Vec<String>,
    pub heap: Builder,
    /// Of each variable, if the scenario turns out to have pointers.
    addresses: Vec<u64>,
    /// The inputs that can be pointed into: where each starts, its type and its length.
    places: HashMap<String, (Value, Type, usize)>,
}

impl Scope {
    pub fn add(&mut self, variable: Variable) -> VariableId {
        self.addresses.push(self.heap.reserve(variable.of.width()));
        self.variables.push(variable);
        VariableId(self.variables.len() - 1)
    }

    pub fn find(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|known| known.name == name).map(VariableId)
    }

    pub fn address_of(&self, variable: VariableId) -> u64 {
        self.addresses[variable.0]
    }

    /// The input that a pointer leads into, other than `own`, and the index there.
    pub fn place_of(&self, pointer: &Value, own: &str) -> Option<(&str, usize)> {
        let others =
            self.places.iter().filter(|(whole, _)| self.find(whole) < self.find(own) && *whole != own);
        let places =
            others.flat_map(|(whole, (_, of, length))| (0..=*length).map(move |index| (&**whole, of, index)));
        let found = places.filter(|(whole, of, index)| {
            self.element(whole, *index as i64, of).is_ok_and(|at| at == *pointer)
        });
        found.map(|(whole, _, index)| (whole, index)).min()
    }

    /// Notes an array, a list or a tree, as an argument or as a field.
    pub fn note_place(&mut self, name: &str, of: &Type, given: &Value) {
        let (Type::Pointer(element) | Type::Array(element, _)) = of else { return };
        let (start, value) =
            match given.variable().map(|id| (self.addresses[id.0], &self.variables[id.0].initial)) {
                Some((address, value)) if of.target().is_none() => (Value::Address(address), value),
                Some((_, value)) => (value.clone(), value),
                None if of.target().is_some() => (given.clone(), given),
                None => return,
            };
        let length = match value {
            Value::List(values) => values.len(),
            other => elements(&self.heap.plain(other)).map_or(1, |all| all.len()),
        };
        self.places.insert(name.into(), (start, (**element).clone(), length));
    }

    pub fn length_of(&self, whole: &str) -> Option<usize> {
        self.places.get(whole).map(|(.., length)| *length)
    }

    /// A pointer to an element or a node, or just past the last.
    pub fn element(&self, whole: &str, index: i64, wanted: &Type) -> Result<Value, DrawError> {
        let suits = |of: &Type| {
            *wanted.unqualified() == Type::Void
                || of.unqualified().declare("") == wanted.unqualified().declare("")
        };
        let Some((start, of, length)) = self.places.get(whole).filter(|(_, of, _)| suits(of)) else {
            return invalid(format!("`{whole}` is no array, list or tree of {}", wanted.declare("")));
        };
        let Value::Address(start) = *start else { return Ok(Value::Null) };
        let index = usize::try_from(index).ok().filter(|index| index <= length).ok_or(DrawError::Rejected)?;
        let width = match self.heap.blocks.get(&start).map(|block| &block.of) {
            Some(Type::Array(element, _)) => element.width(),
            _ => of.width(),
        };
        Ok(match self.heap.nodes_from(start) {
            Some(nodes) => nodes.get(index).map_or(Value::Null, |address| Value::Address(*address)),
            None => Value::Address(start + (index * width) as u64),
        })
    }

    /// A name that no variable has.
    pub fn unused(&self, name: &str) -> String {
        let endings: FxHashSet<_> =
            self.variables.iter().filter_map(|known| known.name.strip_prefix(name)).collect();
        let numbers: FxHashSet<usize> = endings
            .iter()
            .filter(|ending| !ending.starts_with('0'))
            .filter_map(|ending| ending.parse().ok())
            .collect();
        let free = (2..).find(|number| !numbers.contains(number)).filter(|_| endings.contains(""));
        free.map_or_else(|| name.into(), |number| format!("{name}{number}"))
    }

    /// A number is passed as it is. Anything else lives in a new variable.
    pub fn argument(
        &mut self,
        name: &str,
        declared: &Type,
        of: Type,
        value: Value,
    ) -> Result<Value, DrawError> {
        let is_number = !matches!(declared, Type::Pointer(_))
            && !matches!(of, Type::Array(..) | Type::Struct { .. } | Type::Pointer(_));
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
            _ if matches!(parameter, Type::Callback(_)) => matches!(given, Value::Int(_)),
            _ if *parameter == Type::Variadic => matches!(given, Value::List(_)),
            Some(_) if parameter.target() == Some(&Type::Void) => true,
            Some(id) => {
                let (own, wanted) = (self.variables[id.0].of.innermost(), parameter.innermost());
                own == wanted || own.declare("") == wanted.declare("")
            }
            None => {
                !matches!(parameter, Type::Pointer(_) | Type::Array(..)) && parameter.innermost().fits(given)
            }
        }
    }

    /// Keeps those that the calls use, numbered in the order of their first use, and what their pointers lead to.
    pub fn used_by(
        mut self,
        calls: &mut [Call],
        interface: &Interface,
    ) -> (Vec<Variable>, Option<Arc<GivenHeap>>) {
        let mut order = Vec::new();
        for Call { arguments, result, .. } in &mut *calls {
            let given = arguments
                .iter_mut()
                .filter_map(|given| if let Value::Variable(id) = given { Some(id) } else { None });
            for VariableId(number) in given.chain(result) {
                order.extend((!order.contains(number)).then_some(*number));
                *number = order.iter().position(|known| known == number).unwrap_or_default();
            }
        }
        let has_pointers = calls.iter().any(|call| interface.functions[call.function].has_pointers())
            || self.variables.iter().any(|variable| variable.of.holds_pointer());
        let heap = has_pointers.then(|| self.reached(calls, &mut order).into());
        let mut all = self.variables.into_iter().map(Some).collect_vec();
        (order.into_iter().filter_map(|at| all[at].take()).collect(), heap)
    }

    /// Adds to `used` any variable that is only pointed into.
    fn reached(&mut self, calls: &mut [Call], used: &mut Vec<usize>) -> GivenHeap {
        let pointers =
            |value: &mut Value| value.addresses().into_iter().map(|address| *address).collect_vec();
        let mut unread =
            calls.iter_mut().flat_map(|call| &mut call.arguments).flat_map(pointers).collect_vec();
        unread.extend(used.iter().flat_map(|at| pointers(&mut self.variables[*at].initial)));
        let (starts, mut blocks) =
            (self.heap.blocks.keys().chain(&self.addresses).copied().sorted().collect_vec(), BTreeMap::new());
        while let Some(address) = unread.pop() {
            let start = starts[starts.partition_point(|start| *start <= address).saturating_sub(1)];
            if let Some(mut block) = self.heap.blocks.remove(&start) {
                unread.extend(pointers(&mut block.value));
                blocks.insert(start, block);
            }
            used.extend(self.addresses.binary_search(&start).ok().filter(|at| !used.contains(at)));
        }
        let addresses = used.iter().map(|at| self.addresses[*at]).collect();
        GivenHeap { addresses, blocks: blocks.into_values().collect(), end: self.heap.end() }
    }
}
