//! scenarios.json 1, in types of its own that never change, and what it means in today's.

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use super::{
    answer::{self, stretches},
    frozen::{ExportedSet, FORMAT, Frozen},
    manner::Habit,
    scope::Scope,
};
use crate::domain::{self, CompareAs, JUNK, Layout, World};

#[derive(Deserialize)]
struct File {
    interface: Interface,
    prints: Vec<bool>,
    /// Whether the model had any global or static variable.
    keeps_state: bool,
    groups: Vec<(Group, Vec<Answer>)>,
}

#[derive(Deserialize)]
struct Interface {
    functions: Vec<Signature>,
    constants: Vec<String>,
}

#[derive(Deserialize)]
struct Signature {
    name: String,
    returns: Type,
    parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    name: String,
    of: Type,
}

#[derive(Deserialize)]
enum Type {
    Void,
    Bool,
    Char,
    Int,
    Integer { name: String, width: usize, is_signed: bool },
    Float,
    Double,
    Array(Box<Type>, Length),
    Pointer(Box<Type>),
    Const(Box<Type>),
    Struct { name: String, fields: Vec<(String, Type)> },
}

#[derive(Deserialize)]
enum Length {
    Fixed(usize),
    Constant(String),
}

#[derive(Deserialize)]
struct Group {
    rule: String,
    seeded: bool,
    written: usize,
    scenarios: Vec<Scenario>,
}

#[derive(Deserialize)]
struct Scenario {
    size: Vec<(String, i32)>,
    calls: Vec<Call>,
    typed: Option<String>,
}

/// One argument more than the function has parameters is the variable that takes its result.
#[derive(Deserialize)]
struct Call {
    function: usize,
    arguments: Vec<Value>,
}

/// An empty list is unset, and text as an argument is a null pointer.
#[derive(Deserialize)]
enum Value {
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Variable { name: String, of: Type, initial: Box<Value> },
}

#[derive(Deserialize)]
struct Answer {
    state: Option<Vec<Vec<u8>>>,
    returned: Vec<u8>,
    changes: Vec<Change>,
    output: Vec<u8>,
    exited: Option<i32>,
    scale: u32,
    returns: Type,
    looks: Vec<Look>,
}

#[derive(Deserialize)]
struct Change {
    buffer: usize,
    offset: usize,
    bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct Look {
    is_text: Option<bool>,
    count: Option<usize>,
    fields: Vec<(String, usize)>,
}

pub fn read(text: &str) -> Result<Frozen> {
    let File { interface: Interface { functions, constants }, prints, keeps_state, groups } =
        serde_json::from_str(text)?;
    let functions = functions.iter().map(Signature::upgraded).collect_vec();
    let set = |(Group { rule, seeded, written, scenarios }, answers): (Group, Vec<Answer>)| {
        let scenarios = scenarios.into_iter().map(|scenario| scenario.upgraded(&functions)).collect_vec();
        let answers = answers
            .into_iter()
            .zip(&scenarios)
            .map(|(answer, scenario)| answer.upgraded(scenario))
            .collect_vec();
        (ExportedSet { rule, seeded, written, scenarios: Vec::into(scenarios) }, answers)
    };
    let sets = groups.into_iter().map(set).collect_vec();
    // Only the scenarios have each struct with its lengths worked out.
    let answered = sets.iter().flat_map(|(set, answers)| set.scenarios.iter().zip(answers));
    let types = answered.flat_map(|(scenario, answer)| {
        let own = scenario.variables.iter().map(|variable| &variable.of).chain([&answer.returns]);
        own.map(|of| (&scenario.size, of.innermost()))
    });
    let structs = types.filter(|(_, of)| matches!(of, domain::Type::Struct { .. }));
    let structs = structs.unique_by(|(size, of)| (size.to_string(), of.declare("")));
    let structs = structs.map(|(size, of)| (size.clone(), of.clone())).collect();
    let habits = |prints: bool| {
        let all =
            [(Habit::Prints, prints), (Habit::NeedsSetUp, keeps_state), (Habit::Remembers, keeps_state)];
        all.into_iter().filter_map(|(habit, has)| has.then_some(habit)).collect()
    };
    let interface = domain::Interface { functions, constants, structs, globals: Vec::new() };
    Ok(Frozen { format: FORMAT, interface, habits: prints.into_iter().map(habits).collect(), sets })
}

impl Signature {
    fn upgraded(&self) -> domain::Signature {
        let parameters = self.parameters.iter().map(|each| (&*each.name, each.of.upgraded())).collect_vec();
        domain::Signature::new(self.returns.upgraded(), &self.name, &parameters)
    }
}

impl Type {
    fn upgraded(&self) -> domain::Type {
        use domain::Type as New;
        match self {
            Self::Void => New::Void,
            Self::Bool => New::Bool,
            Self::Char => New::Char,
            Self::Int => New::Int,
            Self::Integer { name, width, is_signed } => New::Integer {
                name: name.clone(),
                width: *width,
                is_signed: *is_signed,
                enumerators: Vec::new(),
            },
            Self::Float => New::Float,
            Self::Double => New::Double,
            Self::Array(of, Length::Fixed(length)) => of.upgraded().array(domain::Length::Fixed(*length)),
            Self::Array(of, Length::Constant(text)) => {
                of.upgraded().array(domain::Length::Constant(text.clone()))
            }
            Self::Pointer(to) => to.upgraded().pointer(),
            Self::Const(of) => of.upgraded().constant(),
            Self::Struct { name, fields } => {
                let fields = fields.iter().map(|(name, of)| (name.clone(), of.upgraded())).collect_vec();
                New::Struct { name: name.clone(), layout: natural_layout(&fields), fields }
            }
        }
    }
}

/// It had only plain structs, with each field at its natural alignment.
fn natural_layout(fields: &[(String, domain::Type)]) -> Layout {
    fn alignment(of: &domain::Type) -> usize {
        match of.innermost() {
            domain::Type::Struct { fields, .. } => {
                fields.iter().map(|(_, of)| alignment(of)).max().unwrap_or(1)
            }
            number => number.width().max(1),
        }
    }
    let (mut layout, mut widest) = (Layout::default(), 1);
    for (_, of) in fields {
        let offset = layout.width.next_multiple_of(alignment(of));
        layout.offsets.push(offset);
        (layout.width, widest) = (offset + of.width(), alignment(of).max(widest));
    }
    Layout { width: layout.width.next_multiple_of(widest), ..layout }
}

impl Scenario {
    fn upgraded(self, functions: &[domain::Signature]) -> domain::Scenario {
        let mut scope = Scope::default();
        let mut argument = |given: &Value| match given {
            Value::Text(_) => domain::Value::Null,
            Value::Variable { name, of, initial } => {
                let new = || domain::Variable {
                    name: name.clone(),
                    of: of.upgraded(),
                    initial: initial.upgraded(),
                };
                domain::Value::Variable(scope.find(name).unwrap_or_else(|| scope.add(new())))
            }
            number => number.upgraded(),
        };
        let call = |Call { function, arguments }: &Call| {
            let mut arguments = arguments.iter().map(&mut argument).collect_vec();
            let has_result =
                functions.get(*function).is_some_and(|own| own.parameters.len() < arguments.len());
            let result = arguments.pop_if(|_| has_result).and_then(|kept| kept.variable());
            domain::Call { function: *function, arguments, result }
        };
        let plain =
            domain::Scenario::new(domain::Size::new(self.size), self.calls.iter().map(call).collect());
        domain::Scenario { world: World::piping(self.typed), variables: scope.variables, ..plain }
    }
}

impl Value {
    fn upgraded(&self) -> domain::Value {
        match self {
            Self::Int(number) => domain::Value::Int(*number),
            Self::Float(number) => domain::Value::Float(*number),
            Self::Text(text) => domain::Value::Text(text.clone()),
            Self::List(values) if !values.is_empty() => {
                domain::Value::List(values.iter().map(Self::upgraded).collect())
            }
            Self::List(_) | Self::Variable { .. } => domain::Value::Unset,
        }
    }
}

impl Answer {
    fn upgraded(self, scenario: &domain::Scenario) -> answer::Answer {
        let Self { state, returned, changes, output, exited, scale, returns, looks } = self;
        let change = |Change { buffer, offset, bytes }| domain::Change { buffer, offset, bytes };
        let compare_as =
            |Look { is_text, count, fields }| CompareAs { is_text, count, fields, texts: Vec::new() };
        let mut answer = answer::Answer {
            state,
            returned,
            changes: changes.into_iter().map(change).collect(),
            output: output.into(),
            exited,
            effects: answer::Effects::default(),
            scale,
            returns: returns.upgraded(),
            compare_as: looks.into_iter().map(compare_as).collect(),
            unset_before: Vec::new(),
            unset_after: Vec::new(),
        };
        guess_unset(scenario, &mut answer);
        answer
    }
}

/// It told what was unset by its looks.
fn guess_unset(scenario: &domain::Scenario, answer: &mut answer::Answer) {
    /// The compilers filled an unset local with 0xFE or 0xAA.
    fn mark(of: &domain::Type, bytes: &[u8], is_in_struct: bool, mask: &mut [bool]) {
        let Some(members) = of.members() else {
            let is_all = |junk: u8| bytes.iter().all(|byte| *byte == junk);
            return mask
                .fill(is_all(JUNK[0]) || is_in_struct && bytes.len() > 1 && (is_all(0xFE) || is_all(0xAA)));
        };
        for (offset, member) in members {
            let part = offset..offset + member.width();
            mark(
                member,
                &bytes[part.clone()],
                is_in_struct || matches!(of, domain::Type::Struct { .. }),
                &mut mask[part],
            );
        }
    }
    let before = answer.before(scenario);
    let left = scenario
        .variables
        .iter()
        .zip(&before)
        .enumerate()
        .map(|(at, (each, before))| (&each.of, answer.after(at, before)));
    let unset = |(of, bytes): (&domain::Type, Vec<u8>)| {
        let mut mask = vec![false; bytes.len()];
        if bytes.len() == of.width() {
            mark(of, &bytes, false, &mut mask);
        }
        stretches(mask.into_iter())
    };
    answer.unset_after = left.chain([(&answer.returns, answer.returned.clone())]).map(unset).collect();
}
