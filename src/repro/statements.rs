//! A driver's declarations and calls.

use itertools::Itertools;

use super::literal::{literal, string};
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

impl Printer<'_> {
    /// All that a reader needs to follow the calls.
    pub fn lines(self) -> Vec<String> {
        let Driver { variables, statements, world, .. } = self.driver;
        let declarations = variables.iter().flat_map(|variable| self.declaration(variable));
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
        let [apart, own] =
            [apart, own].map(|part| part.into_iter().flat_map(|each| self.statement(each)).collect_vec());
        apart.into_iter().chain(declarations).chain(files).chain(input).chain(random).chain(own).collect()
    }

    /// Without declarations, for a handout that has introduced the variables.
    pub fn calls(self) -> Vec<String> {
        self.driver.statements.iter().flat_map(|each| self.statement(each)).collect()
    }

    pub(super) fn statement(self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Call(call) => vec![self.call("", call)],
            Statement::Rehearsal(call) => vec![EARLIER.into(), self.call("", call)],
            Statement::Apart(driver) => block(EARLIER, Printer { driver, ..self }.lines()),
            // What is filled in is what right calls would have left.
            Statement::Fill(..) => Vec::new(),
        }
    }

    /// A global is not declared, only given its value.
    pub(super) fn declaration(self, Variable { name, of, initial }: &Variable) -> Vec<String> {
        let (declared, value) = (declared(of, name), literal(of, initial));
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

    /// `start` begins the statement, unless the call keeps its own result.
    pub(super) fn call(self, start: &str, call: &Call) -> String {
        let (signature, variables) = (&self.interface.functions[call.function], &self.driver.variables);
        let mut arguments =
            signature.true_parameters().iter().zip(&call.arguments).map(|(parameter, given)| {
                match (&parameter.of, given) {
                    (Type::Pointer(_), Value::Variable(id)) => address(&variables[id.0]),
                    (_, Value::Variable(id)) => variables[id.0].name.clone(),
                    (of, given) => literal(of, given),
                }
            });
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
