//! One C file on its way through the compiler, with whatever has had to be left out.

use std::rc::Rc;

use super::{
    BuildRequest, Diagnostic, MissingFunction, Tells, Unavailable,
    diagnostics::{Messages, PROVIDED_FILE, STUDENT_FILE, Warning},
    remedy::{self, Remedy},
    thunks,
    tool_runner::{Halt, Made, ToolRunner},
};
use crate::{
    domain::MAIN,
    mutation::{FIRST_MARKED_LINE, with_marks},
    source::{Constants, Removed, Source, fold_constants},
};

/// A file with more errors than this is not worth taking apart.
const MAX_ERRORS: usize = 40;
const MAX_WARNINGS: usize = 100;

/// Whose file it is.
#[derive(Clone, Copy)]
pub enum Seat {
    /// Its position among the project's units.
    Student(usize),
    Course,
}

/// A unit as it was when it compiled.
#[derive(Clone)]
pub struct Object<'a> {
    pub bytes: Vec<u8>,
    pub unit: Unit<'a>,
}

#[derive(Clone)]
pub struct Unit<'a> {
    request: &'a BuildRequest<'a>,
    tool_runner: &'a ToolRunner<'a>,
    written: &'a Source,
    seat: Seat,
    /// The text without its broken parts, once there are any.
    salvaged: Option<Rc<Source>>,
    /// A required function that is another unit's is missing from this one.
    pub unavailable: Vec<Option<Unavailable>>,
    pub missing: Vec<MissingFunction>,
    remedies: Vec<Remedy>,
    pub errors: Vec<Diagnostic>,
    /// How many parts have been taken out.
    removals: usize,
    pub warnings: Vec<Warning>,
    /// Why the last attempt failed.
    obstacle: Option<Diagnostic>,
}

impl<'a> Unit<'a> {
    pub fn new(
        request: &'a BuildRequest,
        tool_runner: &'a ToolRunner,
        written: &'a Source,
        seat: Seat,
    ) -> Result<Self, Halt> {
        let required: Vec<_> = request.interface.functions.iter().map(|each| each.name.as_str()).collect();
        let (line, salvaged) = written.without_open_comment(&required).unzip();
        let message = "This comment is left open. End it with */ where it should stop.";
        let errors = Vec::from_iter(line.map(|line| Diagnostic::quoting(written, Some(line), message)));
        if !errors.is_empty() && !request.salvage {
            return Err(Halt::DoesNotCompile(errors));
        }
        let source = salvaged.as_ref().unwrap_or(written);
        let words = source.words();
        let unavailable =
            request.interface.functions.iter().map(|signature| match source.function(&signature.name) {
                _ if !matches!(seat, Seat::Student(nth) if nth == request.home_of(&signature.name)) => {
                    Some(Unavailable::Missing)
                }
                Some(function) if thunks::is_mismatched(signature, source, function) => {
                    Some(mismatch(source, &signature.name))
                }
                None if !words.contains(signature.name.as_str()) => Some(Unavailable::Missing),
                _ => None,
            });
        Ok(Self {
            request,
            tool_runner,
            written,
            seat,
            unavailable: unavailable.collect(),
            salvaged: salvaged.map(Rc::new),
            missing: Vec::new(),
            remedies: Vec::new(),
            errors,
            removals: 0,
            warnings: Vec::new(),
            obstacle: None,
        })
    }

    pub fn source(&self) -> &Source {
        self.salvaged.as_deref().unwrap_or(self.written)
    }

    /// Each unit numbers its missing functions apart from the others'.
    pub fn first_missing(&self) -> usize {
        if let Seat::Student(nth) = self.seat { Self::first_missing_of(nth) } else { 0 }
    }

    pub fn first_missing_of(nth: usize) -> usize {
        nth * (MAX_ERRORS + 1)
    }

    /// One object for all sizes, or one for each. The cheapest way is tried first: nearly every file needs one compile.
    pub fn objects(mut self) -> Result<Vec<Object<'a>>, Halt> {
        let BuildRequest { interface, sizes, salvage, .. } = self.request;
        let (names, mut objects) = (&interface.constants, Vec::new());
        // gcc 11 fails on a probe round an array whose length varies.
        let may_share = !interface.has_sized_types() && !matches!(self.request.tells, Tells::Values(_));
        if may_share && let Some(object) = self.attempt(&Constants::Variable(names), true)? {
            return Ok(vec![object]);
        }
        for (position, size) in sizes.iter().enumerate() {
            let literal = Constants::Literal(names, size);
            let mut sized = self.clone();
            if let Some(object) = sized.attempt(&literal, true)? {
                objects.push(object);
                continue;
            }
            // An error that shows only at another size is no reason to lose everything.
            let plain = sized.settle(&literal, *salvage || position > 0)?;
            if position == 0 {
                if may_share && let Some(object) = sized.attempt(&Constants::Variable(names), true)? {
                    return Ok(vec![object]);
                }
                self = sized.clone();
            }
            objects.push(sized.attempt(&literal, true)?.unwrap_or(plain));
        }
        Ok(objects)
    }

    /// Compiles the text as it is written, with `tail` after it, once whatever it needs has been remedied.
    pub fn with_tail(
        &mut self,
        constants: &Constants,
        tail: &str,
        options: &[String],
    ) -> Result<Result<Vec<u8>, Messages>, Halt> {
        for is_settled in [false, true] {
            let (text, options) =
                (self.text(constants, false) + tail, [&self.options()[..], options].concat());
            match self.tool_runner.compile(&text, &options)? {
                Made::Done(object, _) => return Ok(Ok(object)),
                Made::Refused(said) if is_settled || self.messages(&said).errors.is_empty() => {
                    return Ok(Err(self.messages(&said)));
                }
                _ => drop(self.settle(constants, false)?),
            }
        }
        Err(self.give_up("the compiler ran out of time or memory"))
    }

    /// See [`super::refused_lines`].
    pub fn refused_lines(mut self, variant: &'a Source) -> Result<Vec<usize>, Halt> {
        let constants = &Constants::Literal(&self.request.interface.constants, &self.request.sizes[0]);
        let errors = |unit: &Self| {
            let text = Self { written: variant, ..unit.clone() }.text(constants, false);
            let said = unit.tool_runner.check(&with_marks(&text), &unit.options())?;
            anyhow::Ok(Vec::from_iter(unit.messages(&said).errors.iter().filter_map(|error| error.line)))
        };
        let mut lines = errors(&self)?;
        // The unit's own text needs a remedy.
        if lines.iter().any(|line| *line < FIRST_MARKED_LINE) {
            self.settle(constants, false)?;
            lines = errors(&self)?;
        }
        lines.retain(|line| *line >= FIRST_MARKED_LINE);
        Ok(lines)
    }

    /// `None` if the student's text does not compile in this way.
    fn attempt(&mut self, constants: &Constants, instrumented: bool) -> Result<Option<Object<'a>>, Halt> {
        loop {
            let said = match self.tool_runner.compile(&self.text(constants, instrumented), &self.options())? {
                Made::Done(object, said) => {
                    let warnings = self.messages(&said).warnings;
                    let declared = self.with_declarations(constants, instrumented, &warnings)?;
                    self.keep_warnings(warnings);
                    return Ok(Some(Object { bytes: declared.unwrap_or(object), unit: self.clone() }));
                }
                Made::Refused(said) => said,
                Made::OverLimit(limit) => {
                    return Err(self.give_up(&format!("the compiler ran out of {limit}")));
                }
            };
            let mut messages = self.messages(&said);
            // gcc takes all that follows a missing `}` for nested functions, our thunks included.
            if let Some((_, message)) =
                messages.thunk_errors.iter().find(|(_, message)| message.ends_with("end of input"))
            {
                messages.errors.push(Diagnostic::new(None, message));
            }
            if !messages.errors.is_empty() || !self.drop_thunks(&messages.thunk_errors) {
                self.obstacle = messages.errors.into_iter().next();
                return Ok(None);
            }
        }
    }

    fn messages(&self, said: &str) -> Messages {
        match self.seat {
            Seat::Student(_) => Messages::parse(said),
            Seat::Course => Messages::parse(&said.replace(PROVIDED_FILE, STUDENT_FILE)),
        }
    }

    /// The object file again, if a function that the text does not declare needs its return type.
    fn with_declarations(
        &self,
        constants: &Constants,
        instrumented: bool,
        warnings: &[Warning],
    ) -> Result<Option<Vec<u8>>, Halt> {
        let needed: Vec<_> =
            warnings.iter().filter_map(|warning| Remedy::for_warning(&warning.said, self.source())).collect();
        if needed.is_empty() {
            return Ok(None);
        }
        let declared = Self { remedies: [&self.remedies[..], &needed].concat(), ..self.clone() };
        let made = self.tool_runner.compile(&declared.text(constants, instrumented), &self.options())?;
        Ok(if let Made::Done(object, _) = made { Some(object) } else { None })
    }

    fn keep_warnings(&mut self, mut warnings: Vec<Warning>) {
        let source = self.source();
        if source.has_windows_header() {
            let is_own = |message: &str| {
                message.split('\'').nth(1).is_some_and(|name| source.function(name).is_some())
            };
            warnings.retain(|Warning { said, .. }| {
                !said.message.starts_with("implicit") || is_own(&said.message)
            });
        }
        // The compiler has been given their prototypes, and so says nothing.
        warnings.extend(source.early_calls().map(|(call, helper, _)| {
            let message = format!("implicit declaration of function '{}'", source.name(helper));
            Warning { said: Diagnostic::new(Some(source.tokens()[call].line), &message), is_pinned: true }
        }));
        warnings
            .retain(|warning| !warning.said.line.is_some_and(|line| self.request.project.is_provided(line)));
        warnings.sort_by_key(|warning| !warning.is_pinned);
        let quoted = |warning: Warning| Warning { said: self.quoted(warning.said), ..warning };
        self.warnings = warnings.into_iter().take(MAX_WARNINGS).map(quoted).collect();
    }

    /// Compiles the text as the student wrote it, so that each error is true of it, and takes out
    /// one broken part after another until the rest builds.
    fn settle(&mut self, constants: &Constants, salvage: bool) -> Result<Object<'a>, Halt> {
        loop {
            if let Some(object) = self.attempt(constants, false)? {
                return Ok(object);
            }
            let Some(error) = self.obstacle.take() else {
                return Err(self
                    .tool_runner
                    .blame(&self.errors, "the compiler fails on it without saying why"));
            };
            if self.finds_remedy(constants, &error)? {
                continue;
            }
            // A header that is missing, or that cannot be read, may be this machine's fault.
            if error.message.contains(".h") {
                self.tool_runner.prove_healthy()?;
            }
            let error = match self.source().unbalanced_line() {
                Some(line) if error.line.is_none_or(|at| at >= line) => {
                    Diagnostic::new(Some(line), &unpaired(&error))
                }
                _ => error,
            };
            self.report(&error);
            self.removals += 1;
            let rest = error.line.filter(|_| salvage && self.removals <= MAX_ERRORS);
            let Some(rest) = rest
                .and_then(|line| self.source().without_line(line, self.first_missing() + self.missing.len()))
            else {
                self.tool_runner.prove_healthy()?;
                let (errors, why) = (self.errors.clone(), "its errors could not be worked round");
                return Err(if salvage {
                    Halt::GaveUp(errors, why.into())
                } else {
                    Halt::DoesNotCompile(errors)
                });
            };
            if let Removed::Body(name) | Removed::Function(name) = rest.removed {
                let still_there = rest.source.functions().iter().filter(|f| rest.source.name(f) == name);
                // Of two definitions, the first stands when the second goes.
                let has_twin = still_there
                    .clone()
                    .any(|function| rest.source.at(function.body + 1) != "__roadtest_missing");
                if let Some(position) = self.request.interface.position(&name).filter(|_| !has_twin) {
                    self.unavailable[position].get_or_insert(Unavailable::Broken { line: error.line });
                }
                self.missing.push(MissingFunction { name, line: error.line, defined: true });
            }
            self.salvaged = Some(Rc::new(rest.source));
        }
    }

    /// Adds an error, or what lies behind it.
    fn report(&mut self, error: &Diagnostic) {
        let error =
            self.quoted(match error.line.and_then(|line| self.source().cause_of(line, &error.message)) {
                Some((line, sentence)) => Diagnostic::new(Some(line), &sentence),
                None => error.clone(),
            });
        self.errors.extend((!self.errors.contains(&error)).then_some(error));
    }

    /// Keeps a remedy if it gets past this error.
    fn finds_remedy(&mut self, constants: &Constants, error: &Diagnostic) -> Result<bool, Halt> {
        for remedy in Remedy::suited_to(error, self.source()) {
            if self.remedies.contains(&remedy) || self.remedies.len() >= MAX_ERRORS {
                continue;
            }
            self.remedies.push(if let Remedy::Hide(name) = &remedy {
                Remedy::IsoHeaders(name.clone())
            } else {
                remedy.clone()
            });
            let helps = self.attempt(constants, false)?.is_some() || self.obstacle.as_ref() != Some(error);
            self.remedies.pop();
            if helps {
                self.remedies.push(remedy);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn text(&self, constants: &Constants, instrumented: bool) -> String {
        let (runs_main, probed) = (self.request.interface.position(MAIN).is_some(), self.request.probed());
        let (mut prelude, text) =
            self.source().prepare_with_probes(constants, instrumented, runs_main, &probed);
        let text = if self.remedies.contains(&Remedy::FoldConstants) {
            fold_constants(&self.source().edited(text))
        } else {
            text
        };
        prelude += &remedy::prelude(&self.remedies, || self.source().edited(text.clone()));
        let functions = self
            .request
            .interface
            .functions
            .iter()
            .enumerate()
            .filter(|(n, _)| self.unavailable[*n].is_none());
        let size = if let Constants::Literal(_, size) = constants { size } else { &self.request.sizes[0] };
        let (file, thunks) = match self.seat {
            Seat::Student(nth) => (
                STUDENT_FILE,
                thunks::entry_point(
                    functions,
                    (self.request.interface, size),
                    self.source(),
                    (nth, self.request.project.units().len()),
                ),
            ),
            Seat::Course => (PROVIDED_FILE, String::new()),
        };
        // The `;` makes an unfinished last line an error there, and not in a thunk.
        format!("void __roadtest_missing(long);\n{prelude}#line 1 \"{file}\"\n{text}\n;\n{thunks}")
    }

    fn options(&self) -> Vec<String> {
        let source = self.source();
        let names = source.functions().iter().map(|function| source.name(function));
        // The compiler must not take the student's own `round` or `isdigit` for the library's.
        let like_libc = names.filter(|name| name.len() < 16 && !name.contains(char::is_uppercase)).take(500);
        like_libc
            .map(|name| format!("-fno-builtin-{name}"))
            .chain(self.remedies.iter().flat_map(Remedy::options))
            .chain(self.request.options(self.tool_runner.toolchain))
            .collect()
    }

    /// Returns whether any thunk was newly dropped.
    fn drop_thunks(&mut self, errors: &[(usize, String)]) -> bool {
        let mut dropped = false;
        for (function, message) in errors {
            if let Some(slot @ None) = self.unavailable.get_mut(*function) {
                let signature = &self.request.interface.functions[*function];
                let name = &signature.name;
                let undeclared = message.contains("undeclared") && message.contains(&format!("'{name}'"));
                let other_struct = signature.structs().find(|of| {
                    message.contains(thunks::LAYOUT)
                        || message.contains("no member named")
                        || message.contains("undeclared") && message.contains(&of.declare(""))
                });
                let global = signature.globals().iter().find(|each| {
                    message.contains(&format!("'{}'", each.name))
                        || message.contains(&format!("\"{} {}", each.name, thunks::ROOM))
                });
                *slot = Some(match other_struct {
                    _ if let Some(global) = global => {
                        Unavailable::OtherGlobal { required: global.stored().declare(&global.name) + ";" }
                    }
                    _ if undeclared => Unavailable::Missing,
                    Some(of) => Unavailable::OtherStruct { required: of.definition() },
                    None => mismatch(self.written, name),
                });
                dropped = true;
            }
        }
        dropped
    }

    fn quoted(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic::quoting(self.written, diagnostic.line, &diagnostic.message)
    }

    fn give_up(&self, reason: &str) -> Halt {
        Halt::GaveUp(self.errors.clone(), reason.into())
    }
}

fn mismatch(source: &Source, name: &str) -> Unavailable {
    match source.function(name) {
        Some(function) => Unavailable::Mismatched {
            found: source.header(function).chars().take(300).collect(),
            line: source.line(function),
        },
        None => Unavailable::Missing,
    }
}

fn unpaired(error: &Diagnostic) -> String {
    format!("the {{ and }} of the function that starts here do not pair up ({})", error.message)
}
