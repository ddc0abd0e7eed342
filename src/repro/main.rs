//! A C `main` that replays one scenario.

use itertools::Itertools;

use super::{
    literal::value_in,
    showing,
    statements::{Pointers, Printer, address, block},
    world,
};
use crate::domain::{Driver, Interface, Statement, Type, Value, Variable, VariableId};

const BREAKPOINT: &str = "/* This is the call that goes wrong. Put a breakpoint here and step into it. */";
const FILLED_IN: &str =
    "/* Filled in directly, so that a mistake in another function does not get in the way. */";
/// The elements on each side of an array whose surroundings are watched.
const MARGIN: usize = 32768;

/// A scenario as a student would write it.
pub struct Replay {
    /// Its fills say what the set-up calls should have left.
    pub driver: Driver,
    /// Whether set-up calls can leave something behind in global variables.
    pub keeps_state: bool,
    pub grid: Option<Grid>,
    /// A bit for each variable that cannot be followed after the judged call.
    pub gone: u64,
}

/// A variable that is drawn as a picture.
pub struct Grid {
    pub variable: VariableId,
    pub glyphs: Vec<(i32, char)>,
}

impl Replay {
    /// It makes the calls and prints all that the judged one can change. `is_sound` tells the functions
    /// that can be trusted to set up. `padding` lies beside the grid, or beside the array that was `overrun`.
    pub fn main(
        &self,
        interface: &Interface,
        is_sound: &dyn Fn(usize) -> bool,
        overrun: Option<VariableId>,
        padding: u8,
    ) -> String {
        let (driver, mut lines) = (&self.driver, Vec::new());
        let printer = Printer { interface, driver };
        let is_local_array = |id: &VariableId| {
            driver.variables.get(id.0).is_some_and(|each| {
                matches!(each.of, Type::Array(..)) && interface.global(&each.name).is_none()
            })
        };
        let watched = self.grid.as_ref().map(|grid| grid.variable).or(overrun.filter(is_local_array));
        let judged = driver.observed().map(|call| &interface.functions[call.function]);
        lines.extend(
            judged.iter().flat_map(|signature| signature.globals()).map(|global| global.declaration()),
        );
        lines.extend(judged.filter(|signature| signature.is_main()).map(|_| world::arguments(&driver.world)));
        lines.extend(printer.declarations(|variable| {
            if watched.is_some_and(|id| driver.variables[id.0].name == variable.name) {
                return [
                    with_margins(variable, padding),
                    fill(printer, variable, &variable.bytes(driver.junk), ""),
                ]
                .concat();
            }
            let junk = variable.initial.sets_nothing().then(|| unset(variable, driver.junk));
            printer.declaration(variable).into_iter().chain(junk).collect()
        }));
        lines.extend(world::set_up(&driver.world));
        lines.extend(self.set_up(printer, is_sound));
        lines.extend(driver.world.failing_allocation.map(|nth| format!("repro_countdown = {nth};")));
        let types = judged
            .iter()
            .map(|signature| &signature.returns)
            .chain(driver.variables.iter().map(|variable| &variable.of));
        let helpers = printer.helpers(&types.collect_vec());
        let mut judged = self.judged(printer);
        judged.extend(watched.into_iter().flat_map(|id| check_margins(&driver.variables[id.0], padding)));
        let discarding = if driver.may_discard && driver.world.has_input() { world::DISCARDING } else { "" };
        program(&(world::functions(&driver.world) + discarding + &helpers), &lines, &judged)
    }

    /// What must come before the student's own code.
    pub fn prelude(&self) -> &'static str {
        if self.driver.world.failing_allocation.is_some() { world::FAILING_ALLOCATION } else { "" }
    }

    fn set_up(&self, printer: Printer, is_sound: &dyn Fn(usize) -> bool) -> Vec<String> {
        let Some((_, earlier)) = self.driver.statements.split_last() else { return Vec::new() };
        let called =
            |each: &Statement| if let Statement::Call(call) = each { Some(call.function) } else { None };
        let (has_calls, is_trusted) = (
            earlier.iter().any(|each| called(each).is_some()),
            self.driver.heap.is_some() || earlier.iter().filter_map(called).all(is_sound),
        );
        let judged = self.driver.observed().map(|call| call.function);
        let mut lines = Vec::new();
        for statement in earlier {
            match statement {
                Statement::Fill(id, bytes) => {
                    let variable = &self.driver.variables[id.0];
                    let is_junk = bytes.iter().all(|byte| *byte == self.driver.junk);
                    // Set-up calls may have written to what the judged call should find unset.
                    let is_needed = if has_calls {
                        !is_trusted || is_junk
                    } else {
                        *bytes != variable.bytes(self.driver.junk)
                    };
                    if is_needed {
                        lines.extend(fill(printer, variable, bytes, if has_calls { FILLED_IN } else { "" }));
                    }
                }
                // Calls that would not build the right variables may still keep a count.
                Statement::Call(call)
                    if !is_trusted
                        && !(self.keeps_state
                            && (is_sound(call.function) || Some(call.function) == judged)) => {}
                _ => lines.extend(printer.statement(statement, Pointers::Built)),
            }
        }
        // Each call reads the input from its start.
        let has_read =
            earlier.iter().any(|each| !matches!(each, Statement::Fill(..))) && self.driver.world.has_input();
        lines.extend(has_read.then(|| "fseek(stdin, 0, SEEK_SET);".into()));
        lines
    }

    fn judged(&self, printer: Printer) -> Vec<String> {
        let Some(call) = self.driver.observed() else { return Vec::new() };
        let signature = &printer.interface.functions[call.function];
        let returns = printer.interface.struct_at(&signature.returns, &self.driver.size);
        let has_result = *returns != Type::Void && !signature.is_main();
        let kept = if has_result { returns.declare("returned") + " = " } else { String::new() };
        let mut lines = vec![printer.call(&kept, call, Pointers::Built)];
        lines.extend(has_result.then(|| showing::value("returned", returns)));
        let pairs = signature.parameters.iter().zip(&call.arguments);
        let changeable = pairs
            .filter(|(parameter, _)| parameter.is_by_address())
            .filter_map(|(_, given)| given.variable())
            .filter(|id| self.gone.checked_shr(id.0 as u32).is_none_or(|rest| rest & 1 == 0));
        let grid = self.grid.as_ref();
        for id in changeable.filter(|id| grid.is_none_or(|grid| grid.variable != *id)) {
            let Variable { name, of, .. } = &self.driver.variables[id.0];
            lines.push(showing::value(name, of));
        }
        for given in &call.arguments {
            if let Value::Stream { file, is_written: true } = given {
                lines.push(format!("printf(\"\\nWhat it wrote is in {file}\");"));
            }
        }
        lines.push("printf(\"\\n\");".into());
        lines.extend(
            grid.into_iter()
                .flat_map(|grid| showing::grid(&self.driver.variables[grid.variable.0], &grid.glyphs)),
        );
        lines
    }
}

/// Each of `set_up` and `judged` is a line, or several that are indented already.
fn program(functions: &str, set_up: &[String], judged: &[String]) -> String {
    let [set_up, judged] =
        [set_up, judged].map(|lines| lines.iter().map(|line| format!("    {line}\n")).join(""));
    // A student may have a `bool` of their own.
    let mut words = crate::source::spellings(&set_up).chain(crate::source::spellings(&judged));
    let has_bool = words.any(|(_, word)| matches!(word, "true" | "false"));
    // Visual Studio otherwise refuses `fopen`.
    format!(
        "{}#include <stdio.h>\n{}#include <string.h>\n#ifdef _MSC_VER\n#pragma warning(disable : 4996)\n#endif\n\n\
         {functions}int main(void)\n{{\n{set_up}\n    {BREAKPOINT}\n{judged}    return 0;\n}}\n",
        if has_bool { "#include <stdbool.h>\n" } else { "" },
        if set_up.contains("malloc(") { "#include <stdlib.h>\n" } else { "" }
    )
}

fn unset(variable: &Variable, junk: u8) -> String {
    format!("memset({}, {junk:#X}, {}); /* not set yet */", address(variable), variable.of.width())
}

fn fill(printer: Printer, variable: &Variable, bytes: &[u8], why: &str) -> Vec<String> {
    let junk = printer.driver.junk;
    if bytes.iter().all(|byte| *byte == junk) {
        return vec![unset(variable, junk)];
    }
    let start = Variable {
        name: "repro_start".into(),
        of: variable.of.clone(),
        initial: value_in(&variable.of, bytes),
    };
    let copy = format!("memcpy({}, &repro_start, sizeof repro_start);", address(variable));
    block(why, [printer.declaration(&start), vec![copy]].concat())
}

/// Declares an array as a pointer into the middle of a longer one.
fn with_margins(Variable { name, of, .. }: &Variable, padding: u8) -> Vec<String> {
    let Type::Array(row, _) = of else { return Vec::new() };
    let (cell, pointer) = (of.innermost(), Type::Pointer(row.clone()));
    let cells = of.width() / cell.width().max(1);
    vec![
        format!("/* {name} has room on each side, to show what happens outside it. */"),
        format!("static {};", cell.declare(&format!("repro_memory[{MARGIN} + {cells} + {MARGIN}]"))),
        format!("memset(repro_memory, {padding:#X}, sizeof repro_memory);"),
        format!("{} = ({})(repro_memory + {MARGIN});", pointer.declare(name), pointer.declare("")),
    ]
}

fn check_margins(Variable { name, of, .. }: &Variable, padding: u8) -> Vec<String> {
    let cell = of.innermost();
    let cells = of.width() / cell.width().max(1);
    vec![
        format!("{};", cell.declare("repro_beside")),
        format!("memset(&repro_beside, {padding:#X}, sizeof repro_beside);"),
        format!("for (int i = -{MARGIN}; i < {cells} + {MARGIN}; i++)"),
        format!(
            "    if ((i < 0 || i >= {cells}) && memcmp(&repro_memory[{MARGIN} + i], &repro_beside, sizeof repro_beside))"
        ),
        format!("        printf(\"Written outside {name}: element %d, when it has {cells}.\\n\", i);"),
    ]
}
