//! Asks the compiler what a model solution declares: its prototypes, its types and its constants.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use itertools::Itertools;
use object::{Object, ObjectSection, ObjectSymbol};

use super::{
    BuildRequest, Diagnostic, Toolchain,
    diagnostics::THUNK_FILE,
    dwarf::{self, Definition, Read},
    tool_runner::{Halt, ToolRunner},
    unit::{Seat, Unit},
};
use crate::{
    domain::{Length, Parameter, Signature, Size, Type, Value},
    sandbox::Launcher,
    source::{Constants, Source, WrittenParameter},
};

const VALUE: &str = "__roadtest_value_";
/// Starts the name of a pointer to a variable, which is described even if that is only `extern`.
const TYPE: &str = "__roadtest_type_";

/// An error names what is not supported.
#[derive(Default)]
pub struct Declared {
    pub functions: HashMap<String, Result<Signature, String>>,
    pub globals: HashMap<String, Result<Parameter, String>>,
    /// The names that stand for one number, wherever they are put in an expression.
    pub constants: BTreeMap<String, Value>,
}

/// `names` may be macros of the system's headers. The inner error is the model's first, if it does not compile.
pub fn probe(
    request: &BuildRequest,
    size: &Size,
    names: &[&str],
    toolchain: &Toolchain,
    launcher: &Launcher,
) -> Result<Result<Declared, Diagnostic>> {
    let (tool_runner, mut all) = (ToolRunner::new(toolchain, launcher), Declared::default());
    let (constants, options) =
        (Constants::Literal(&request.interface.constants, size), [toolchain.type_option.into()]);
    for (nth, source) in request.project.units().iter().enumerate() {
        let mut questions = questions(source, names);
        let mut ask = || -> Result<Vec<u8>, Halt> {
            let mut unit = Unit::new(request, &tool_runner, source, Seat::Student(nth))?;
            loop {
                let place =
                    |(nth, text): (usize, &String)| format!("#line 1 \"{THUNK_FILE}-{nth}\"\n{text}\n");
                let said = match unit.with_tail(
                    &constants,
                    &questions.iter().enumerate().map(place).join(""),
                    &options,
                )? {
                    Ok(object) => return Ok(object),
                    Err(said) => said,
                };
                // What is no number is left out, and the rest is asked again.
                let failed = said
                    .thunk_errors
                    .iter()
                    .filter_map(|(nth, _)| questions.get_mut(*nth).map(std::mem::take));
                if failed.collect::<String>().is_empty() {
                    return Err(Halt::DoesNotCompile(said.errors));
                }
            }
        };
        match ask() {
            Ok(object) => all.add(source, &object, &|name, line| is_opaque(request, source, name, line))?,
            Err(Halt::DoesNotCompile(errors) | Halt::GaveUp(errors, _)) if !errors.is_empty() => {
                return Ok(Err(errors[0].clone()));
            }
            Err(Halt::Ours(error)) => return Err(error),
            Err(_) => bail!("the compiler fails on the model solution without saying why"),
        }
    }
    Ok(Ok(all))
}

/// Unless the course lists them, a struct is opaque if a provided header names it and leaves its fields to the model.
fn is_opaque(request: &BuildRequest, source: &Source, name: &str, line: Option<usize>) -> bool {
    let is_named_by_course = |at: usize| {
        (source.at(at - 1), source.at(at)) == ("struct", name)
            && request.project.is_provided(source.tokens()[at].line)
    };
    match &request.course.opaque {
        Some(listed) => listed.iter().any(|own| own.trim_start_matches("struct ") == name),
        None => {
            line.is_some_and(|line| !request.project.is_provided(line))
                && (1..source.tokens().len()).any(is_named_by_course)
        }
    }
}

/// C that makes the compiler work out each constant, and describe each function and variable even if it is unused.
fn questions(source: &Source, names: &[&str]) -> Vec<String> {
    // With `#define SIDE 2 + 1`, `SIDE * 2` is not twice its value, so that stays a text.
    let value = |name: &str| {
        format!(
            "const struct {{ long long is_real, is_whole, integer; double real; }} {VALUE}{name} = {{ __builtin_classify_type({name}) == 8, \
             3 * ({name}) == 3 * {name} && ({name}) * 3 == {name} * 3 && ({name}) + 1 == {name} + 1, (long long)({name}), (double)({name}) }};"
        )
    };
    let own = source.constant_names().unique().collect_vec();
    let others = names.iter().filter(|name| !own.contains(name) && !source.defines(name));
    let variables =
        source.declared_names().filter(|(at, _)| source.at(at + 1) != "(").map(|(at, _)| source.at(at));
    let described = source.functions().iter().map(|function| source.name(function)).chain(variables).unique();
    (own.iter().map(|name| value(name)))
        .chain(others.map(|name| format!("#ifdef {name}\n{}\n#endif", value(name))))
        .chain(described.map(|name| format!("const void *const __roadtest_kept_{name} = (const void *)&{name}; __typeof__({name}) *{TYPE}{name};")))
        .collect()
}

impl Declared {
    fn add(
        &mut self,
        source: &Source,
        object: &[u8],
        is_opaque: &dyn Fn(&str, Option<usize>) -> bool,
    ) -> Result<()> {
        let mut definitions = dwarf::definitions(object, is_opaque)?;
        for function in source.functions() {
            let name = source.name(function);
            if let Some(definition) = definitions.remove(name) {
                let written =
                    source.parameters(function).into_iter().map(|tokens| source.written_parameter(tokens));
                self.functions.entry(name.into()).or_insert(signature(name, definition, written));
            }
        }
        for (at, _) in source.declared_names().filter(|(at, _)| source.at(at + 1) != "(") {
            let name = source.at(at);
            if let Some(Definition { of, .. }) = definitions.remove(&format!("{TYPE}{name}")) {
                self.globals.entry(name.into()).or_insert(global(name, of));
            }
        }
        let file = object::File::parse(object)?;
        for symbol in file.symbols() {
            let name = symbol.name().ok().and_then(|name| name.strip_prefix(VALUE));
            let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
            let bytes = section.and_then(|section| section.data().ok()?.get(symbol.address() as usize..));
            if let (Some(name), Some(([is_real, is_whole, integer, real, ..], _))) =
                (name, bytes.map(<[u8]>::as_chunks::<8>))
                && *is_whole != [0; 8]
            {
                let value = if *is_real == [0; 8] {
                    Value::Int(i64::from_ne_bytes(*integer))
                } else {
                    Value::Float(f64::from_ne_bytes(*real))
                };
                self.constants.entry(name.into()).or_insert(value);
            }
        }
        Ok(())
    }
}

/// The parameters as they are `written` keep what the compiler drops: an array's outermost length,
/// and the names of constants and of other parameters.
fn signature(
    name: &str,
    definition: Definition,
    mut written: impl Iterator<Item = WrittenParameter>,
) -> Result<Signature, String> {
    let refuse = |what: &str, why| format!("{name} cannot be marked: {what} is {why}");
    let returns = match definition.of.and_then(plain_data).map_err(|why| refuse("what it returns", why))? {
        Type::Const(of) => *of,
        of => of,
    };
    let parameter = |(name, of): (String, Read)| {
        let WrittenParameter { is_pointer, is_const, lengths } = written.next().unwrap_or_default();
        let target =
            |to: Type| plain_data(if is_const && !lengths.is_empty() { dwarf::constant(to) } else { to });
        let of = of.and_then(|of| match of {
            Type::Pointer(to) if matches!(to.unqualified(), Type::Opaque(_)) => Ok(Type::Pointer(to)),
            Type::Pointer(to) if is_pointer || lengths.is_empty() => {
                Ok(with_lengths(target(*to)?, &lengths).pointer())
            }
            Type::Pointer(to) => Ok(with_lengths(target(*to)?.array(Length::Fixed(0)), &lengths)),
            Type::Stream => Ok(Type::Stream),
            of => plain_data(of),
        });
        Ok(Parameter {
            of: of.map_err(|why| refuse(&format!("its parameter `{name}`"), why))?,
            name,
            is_global: false,
        })
    };
    let parameters = definition.parameters.into_iter().map(parameter).collect::<Result<_, String>>()?;
    Ok(Signature { name: name.into(), returns, parameters })
}

/// `pointer` is the type of its address.
fn global(name: &str, pointer: Read) -> Result<Parameter, String> {
    let of = pointer.and_then(|pointer| match pointer {
        Type::Pointer(of) if !of.holds_pointer() && of.declare("").starts_with("const ") => {
            Err("constant".into())
        }
        Type::Pointer(of) => plain_data(*of),
        _ => Err("of a kind that roadtest does not know".into()),
    });
    let of = match of.map_err(|why| format!("the global `{name}` cannot be set: it is {why}"))? {
        Type::Array(_, Length::Constant(_)) => {
            return Err(format!("the global `{name}` is declared with no length"));
        }
        of @ Type::Array(..) => of,
        of => of.pointer(),
    };
    Ok(Parameter { name: name.into(), of, is_global: true })
}

fn with_lengths(of: Type, lengths: &[String]) -> Type {
    match (of, lengths) {
        (Type::Array(element, _), [outer, inner @ ..]) => {
            with_lengths(*element, inner).array(Length::Constant(outer.clone()))
        }
        (of, _) => of,
    }
}

fn plain_data(of: Type) -> Read {
    match &of {
        Type::Stream => Err("a FILE * that is not one of its own parameters".into()),
        Type::Opaque(name) => Err(format!("a `{name}`, whose fields are not given")),
        Type::Pointer(to) if matches!(to.innermost(), Type::Stream) => plain_data(Type::Stream),
        Type::Array(inner, _) | Type::Const(inner) => plain_data((**inner).clone()).map(|_| of),
        _ => Ok(of),
    }
}
