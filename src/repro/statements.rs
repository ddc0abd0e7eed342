//! A driver's declarations and calls.

use itertools::Itertools;

use super::{
    Painter,
    abridge::{MAX_LINES, MAX_LINES_OF_A_VALUE, abridged},
    literal::{literal, literal_with, string},
};
use crate::domain::{Call, Driver, Interface, MAIN, Statement, Type, Value, Variable};

/// Of a file.
const SHOWN_BYTES: usize = 400;
const LINE_WIDTH: usize = 72;
const EARLIER: &str = "/* An earlier call: global and static variables keep their values. */";

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub interface: &'a Interface,
    pub driver: &'a Driver,
}

/// How the lists, trees and blocks that a call is given are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pointers {
    Drawn,
    Built,
}

impl Printer<'_> {
    /// All that a reader needs to follow the calls.
    pub fn lines(self) -> Vec<String> {
        self.lines_with(Pointers::Drawn)
    }

    fn lines_with(self, pointers: Pointers) -> Vec<String> {
        let Driver { statements, world, .. } = self.driver;
        let declarations = match pointers {
            Pointers::Drawn => self.drawings(),
            Pointers::Built => self.declarations(|variable| self.declaration(variable)),
        };
        let failing = world
            .failing_allocation
            .map(|nth| format!("/* In the last call, allocation number {nth} fails */"));
        let random = world
            .random
            .iter()
            .filter(|given| !given.is_empty())
            .map(|given| format!("/* rand() gives {} */", given.iter().join(", ")));
        let input = world.stdin.bytes().filter(|text| !text.is_empty());
        let input = input.map(|text| format!("/* The input is {} */", string(text)));
        let files = world.files.iter().map(|file| {
            format!(
                "/* {} holds {} */",
                file.name,
                string(&file.contents[..file.contents.len().min(SHOWN_BYTES)])
            )
        });
        let (apart, own): (Vec<_>, Vec<_>) =
            statements.iter().partition(|each| matches!(each, Statement::Apart(_)));
        let [apart, own] = [apart, own]
            .map(|part| part.into_iter().flat_map(|each| self.statement(each, pointers)).collect_vec());
        let cut = |lines| if pointers == Pointers::Drawn { abridged(lines, MAX_LINES) } else { lines };
        let (own, input) = (cut(own), cut(input.into_iter().collect()));
        apart
            .into_iter()
            .chain(declarations)
            .chain(files)
            .chain(input)
            .chain(random)
            .chain(failing)
            .chain(own)
            .collect()
    }

    /// What a pointer leads to is made before it, and the blocks are filled once there is a name for everything.
    pub(super) fn declarations(self, declare: impl Fn(&Variable) -> Vec<String>) -> Vec<String> {
        let variables = self.driver.variables.iter().sorted_by_key(|variable| variable.of.holds_pointer());
        self.allocations().into_iter().chain(variables.flat_map(declare)).chain(self.contents()).collect()
    }

    fn drawings(self) -> Vec<String> {
        let Driver { variables, heap, size, junk, .. } = self.driver;
        let short = |variable: &Variable| abridged(self.declaration(variable), MAX_LINES_OF_A_VALUE);
        let Some(heap) = heap else { return self.declarations(short) };
        let snapshot = heap.snapshot(variables, self.interface, size, *junk);
        let (mut painter, placed) = (
            Painter::new(self.interface, size, &snapshot),
            variables.iter().zip(heap.addresses.iter().copied()),
        );
        painter.names = placed.clone().map(|(variable, address)| (&*variable.name, address)).collect();
        let drawing = |(variable, address): (&Variable, u64)| {
            if !variable.of.holds_pointer() || variable.initial.sets_nothing() {
                return short(variable);
            }
            let declared = variable.of.declare(&variable.name);
            let block = heap.blocks.iter().find(|block| variable.initial == Value::Address(block.address));
            let whole = placed.clone().find(|(other, _)| {
                {
                // The first node of a list has the lowest address.
                let is_earlier = matches!((&other.initial, &variable.initial), (Value::Address(theirs), Value::Address(own)) if (theirs, &other.name) < (own, &variable.name));
                (is_earlier || other.name != variable.name && other.of != variable.of) && heap.leads(&other.initial, &variable.initial)
            }
            });
            let remark = whole
                .filter(|_| block.is_some())
                .map_or(String::new(), |(other, _)| format!(" /* a part of {} */", other.name));
            let lines = match block.filter(|_| variable.of.target() == Some(&Type::Void)) {
                Some(block) if !block.of.holds_pointer() => {
                    vec![format!("({}){}", block.of.declare(""), literal(&block.of, &block.value))]
                }
                _ => painter.lines(&variable.of, address),
            };
            match &lines[..] {
                [only] => vec![format!("{declared} = {only};{remark}")],
                rows => [format!("{declared} ={remark}")]
                    .into_iter()
                    .chain(rows.iter().map(|row| format!("    {row}")))
                    .collect(),
            }
        };
        placed
            .clone()
            .sorted_by_key(|(variable, _)| variable.of.holds_pointer())
            .flat_map(|each| abridged(drawing(each), MAX_LINES))
            .collect()
    }

    /// Without declarations, for a handout that has introduced the variables.
    pub fn calls(self) -> Vec<String> {
        self.driver.statements.iter().flat_map(|each| self.statement(each, Pointers::Drawn)).collect()
    }

    pub(super) fn statement(self, statement: &Statement, pointers: Pointers) -> Vec<String> {
        match statement {
            Statement::Call(call) => vec![self.call("", call, pointers)],
            Statement::Rehearsal(call) => vec![EARLIER.into(), self.call("", call, pointers)],
            Statement::Apart(driver) => block(EARLIER, Printer { driver, ..self }.lines_with(pointers)),
            // What is filled in is what right calls would have left.
            Statement::Fill(..) => Vec::new(),
        }
    }

    /// A global is not declared, only given its value.
    pub(super) fn declaration(self, Variable { name, of, initial }: &Variable) -> Vec<String> {
        let (declared, value) = (declared(of, name), self.in_c(of, initial));
        let text = match (self.interface.global(name).is_some(), of) {
            (true, _) if initial.sets_nothing() => return Vec::new(),
            (true, Type::Array(..)) => format!(
                "memcpy({name}, ({0}){1}, sizeof({0}));",
                of.declare(""),
                if value.starts_with('{') { value } else { format!("{{{value}}}") }
            ),
            (true, Type::Struct { .. }) => format!("{name} = ({}){value};", of.declare("")),
            (true, _) => format!("{name} = {value};"),
            _ if initial.sets_nothing() => format!("{declared};"),
            _ => format!("{declared} = {value};"),
        };
        let mut lines = vec![String::new()];
        // Never inside a string or a character.
        for part in text.split_inclusive(if text.contains(['"', '\'']) { "}, " } else { ", " }) {
            match lines.last_mut().filter(|line| line.is_empty() || line.len() + part.len() <= LINE_WIDTH) {
                Some(line) => line.push_str(part),
                None => lines.push(format!("    {part}")),
            }
        }
        lines.iter().map(|line| line.trim_end().into()).collect()
    }

    /// A string that is passed to a `...`.
    fn text_at(self, address: u64) -> String {
        let mut blocks = self.driver.heap.iter().flat_map(|heap| &heap.blocks);
        blocks
            .find(|block| block.address == address)
            .map_or("NULL".into(), |block| literal(&block.of, &block.value))
    }

    /// `start` begins the statement, unless the call keeps its own result.
    pub(super) fn call(self, start: &str, call: &Call, pointers: Pointers) -> String {
        let (signature, variables) = (&self.interface.functions[call.function], &self.driver.variables);
        let mut arguments = signature
            .true_parameters()
            .iter()
            .zip(&call.arguments)
            .map(|(parameter, given)| match (&parameter.of, given) {
                (Type::Pointer(_), Value::Variable(id))
                    if !parameter.takes_pointer_in(&variables[id.0].of) =>
                {
                    address(&variables[id.0])
                }
                (_, Value::Variable(id)) => variables[id.0].name.clone(),
                (of, given) if pointers == Pointers::Built => self.in_c(of, given),
                (of, given) => literal_with(of, given, &|address| self.text_at(address)),
            })
            .filter(|argument| !argument.is_empty());
        // A later call may give a global a new value, which is then a variable of another name.
        let globals = signature.globals().iter().zip(&call.arguments[signature.true_parameters().len()..]);
        let renamed = globals
            .filter_map(|(global, given)| Some((&global.name, &variables[given.variable()?.0].name)))
            .filter(|(own, other)| own != other);
        let carry = |to: &str, from: &str, copy: &str| format!("memcpy(&{to}, &{from}, sizeof {copy});");
        let (before, after): (String, String) = renamed
            .map(|(own, other)| (carry(own, other, other) + " ", format!(" {}", carry(other, own, other))))
            .unzip();
        let start = call.result.map_or(start.into(), |id| format!("{} = ", variables[id.0].name));
        let name = if signature.name == MAIN { "YourMain" } else { &signature.name };
        format!("{before}{start}{name}({});{after}", arguments.join(", "))
    }
}

/// C has no array of no elements.
fn declared(of: &Type, name: &str) -> String {
    of.declare(name).replacen("[0]", "[1]", 1)
}

pub fn address(Variable { name, of, .. }: &Variable) -> String {
    if matches!(of, Type::Array(..)) { name.clone() } else { format!("&{name}") }
}

pub fn block(comment: &str, lines: Vec<String>) -> Vec<String> {
    let inside = lines.into_iter().map(|line| format!("    {line}"));
    [format!("{{   {comment}").trim_end().into()].into_iter().chain(inside).chain(["}".into()]).collect()
}
