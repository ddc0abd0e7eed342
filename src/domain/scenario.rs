//! A scenario as an instructor or a generator states it, whoever's code will run it.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{FIRST_BLOCK, FunctionSet, GivenHeap, Value, Variable, VariableId, World};

/// One value for each of an interface's constants, in the interface's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Size(Arc<[(String, i32)]>);

/// The last call is the one that is judged. The others set it up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// Of the test that it was read from.
    #[serde(default)]
    pub name: Option<String>,
    pub size: Size,
    pub world: World,
    pub variables: Vec<Variable>,
    pub calls: Vec<Call>,
    /// Only a scenario with pointers has one.
    #[serde(default)]
    pub heap: Option<Arc<GivenHeap>>,
    /// The value of the input that grows, under a rule about efficiency.
    #[serde(default)]
    pub grown: Option<i64>,
    #[serde(skip)]
    pub drawn: Option<Arc<Drawn>>,
}

/// The random choices that made a scenario of these inputs, from which a smaller one can be made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    pub inputs: String,
    /// Packed by whoever drew it. Only a scenario that fails needs them again.
    #[serde(with = "serde_bytes")]
    pub choices: Vec<u8>,
    /// What made them out of a larger scenario's, if anything did.
    #[serde(with = "serde_bytes")]
    pub edit: Vec<u8>,
}

impl Scenario {
    pub fn new(size: Size, calls: Vec<Call>) -> Self {
        Self {
            name: None,
            size,
            world: World::default(),
            variables: Vec::new(),
            calls,
            heap: None,
            grown: None,
            drawn: None,
        }
    }

    /// Whether it runs `main` with a command line.
    pub fn is_program(&self) -> bool {
        !self.world.arguments.is_empty()
    }

    /// Whether each submission must make the set-up calls itself, as what they build cannot be filled in.
    pub fn builds_itself(&self) -> bool {
        self.heap.is_some() && self.calls.len() > 1
    }

    /// Whether it has set-up calls whose effect the model's values can stand in for.
    pub fn is_staged(&self) -> bool {
        self.heap.is_none() && self.calls.len() > 1
    }

    pub fn called(&self) -> FunctionSet {
        self.calls.iter().map(|call| call.function).collect()
    }

    /// The function of the last call, which is the one that is observed.
    pub fn observed_function(&self) -> Option<usize> {
        self.calls.last().map(|call| call.function)
    }

    pub fn observed_arguments(&self) -> &[Value] {
        self.calls.last().map_or(&[], |call| &call.arguments)
    }

    /// The same, with its memory from `start` on.
    pub fn moved_to(mut self, start: u64) -> Self {
        if let Some(GivenHeap { addresses, blocks, end }) = self.heap.as_mut().map(Arc::make_mut) {
            let variables = self.variables.iter_mut().map(|each| &mut each.initial);
            let values = variables.chain(self.calls.iter_mut().flat_map(|call| &mut call.arguments));
            let in_blocks = blocks
                .iter_mut()
                .flat_map(|block| block.value.addresses().into_iter().chain([&mut block.address]));
            for address in values.flat_map(Value::addresses).chain(in_blocks).chain(addresses).chain([end]) {
                *address += start - FIRST_BLOCK;
            }
        }
        self
    }

    /// The calls before the judged one.
    pub fn set_up(&self) -> &[Call] {
        self.calls.split_last().map_or(&[], |(_, earlier)| earlier)
    }

    /// The largest of its numbers and lengths, with which the work that it takes may grow.
    pub fn magnitude(&self) -> u64 {
        let arguments = self.calls.iter().flat_map(|call| &call.arguments);
        let values = arguments.chain(self.variables.iter().map(|each| &each.initial)).map(Value::magnitude);
        let World { arguments, stdin, files, .. } = &self.world;
        let texts =
            stdin.bytes().into_iter().chain(files.iter().map(|file| &file.contents)).map(|bytes| &**bytes);
        let texts = texts.chain(arguments.iter().skip(1).map(String::as_bytes));
        let typed = texts.flat_map(|text| text.split(|byte| !byte.is_ascii_digit()));
        let typed = typed
            .filter(|digits| !digits.is_empty())
            .map(|digits| String::from_utf8_lossy(digits).parse().unwrap_or(u64::MAX));
        let blocks = self.heap.iter().map(|heap| heap.blocks.len() as u64);
        // A line of text is as small as one number.
        values.chain(typed).chain(blocks).chain([self.world.byte_count() as u64 / 100]).max().unwrap_or(0)
    }
}

/// In a game's scenario, `arguments` are only those that a person chooses. A driver has them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub function: usize,
    pub arguments: Vec<Value>,
    /// Takes what it returns.
    pub result: Option<VariableId>,
}

impl Call {
    pub fn new(function: usize, arguments: Vec<Value>) -> Self {
        Self { function, arguments, result: None }
    }
}

impl Size {
    pub fn new(constants: impl IntoIterator<Item = (String, i32)>) -> Self {
        Self(constants.into_iter().collect())
    }

    pub fn get(&self, name: &str) -> Option<i32> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| *value)
    }

    pub fn values(&self) -> impl Iterator<Item = i32> {
        self.0.iter().map(|(_, value)| *value)
    }
}

/// As in `7x18`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.values().map(|value| value.to_string()).collect();
        f.write_str(&values.join("x"))
    }
}
