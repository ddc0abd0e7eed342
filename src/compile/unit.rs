//! One submission on its way through the compiler, with whatever has had to be left out.

use std::rc::Rc;

use super::{
    Diagnostic, Gap, Library, Order, Unavailable,
    diagnostics::{Messages, STUDENT_FILE, Warning},
    library,
    remedy::{self, Remedy},
    thunks,
    workshop::{Made, Workshop},
};
use crate::{
    model::MAIN,
    source::{Cause, Constants, Removed, Source, fold_constants},
    worker,
};

/// A file with more errors than this is not worth taking apart.
const MAX_ERRORS: usize = 40;
const MAX_WARNINGS: usize = 20;
const MAX_UNDEFINED: usize = 200;

pub enum Halt {
    DoesNotCompile(Vec<Diagnostic>),
    /// With the reason why it is not known which of its functions compile.
    GaveUp(Vec<Diagnostic>, String),
    Ours(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Ours(error)
    }
}

#[derive(Clone)]
pub struct Unit<'a> {
    order: &'a Order<'a>,
    workshop: &'a Workshop<'a>,
    /// The text without its broken parts, once there are any.
    salvaged: Option<Rc<Source>>,
    unavailable: Vec<Option<Unavailable>>,
    gaps: Vec<Gap>,
    remedies: Vec<Remedy>,
    pub errors: Vec<Diagnostic>,
    /// How many parts have been taken out.
    removals: usize,
    pub warnings: Vec<Warning>,
    /// Why the last attempt failed.
    obstacle: Option<Diagnostic>,
}

impl<'a> Unit<'a> {
    pub fn new(order: &'a Order, workshop: &'a Workshop) -> Result<Self, Halt> {
        let required: Vec<_> = order.interface.functions.iter().map(|each| each.name.as_str()).collect();
        let (line, salvaged) = order.source.without_open_comment(&required).unzip();
        let message = "This comment is left open. End it with */ where it should stop.";
        let errors = Vec::from_iter(line.map(|line| Diagnostic::quoting(order.source, Some(line), message)));
        if !errors.is_empty() && !order.salvage {
            return Err(Halt::DoesNotCompile(errors));
        }
        let source = salvaged.as_ref().unwrap_or(order.source);
        let words = source.words();
        let unavailable =
            order.interface.functions.iter().map(|signature| match source.function(&signature.name) {
                Some(function) if thunks::is_mismatched(signature, source, function) => {
                    Some(mismatch(source, &signature.name))
                }
                None if !words.contains(signature.name.as_str()) => Some(Unavailable::Missing),
                _ => None,
            });
        Ok(Self {
            order,
            workshop,
            unavailable: unavailable.collect(),
            salvaged: salvaged.map(Rc::new),
            gaps: Vec::new(),
            remedies: Vec::new(),
            errors,
            removals: 0,
            warnings: Vec::new(),
            obstacle: None,
        })
    }

    fn source(&self) -> &Source {
        self.salvaged.as_deref().unwrap_or(self.order.source)
    }

    /// `None` if the student's text does not compile in this way.
    pub fn attempt(&mut self, constants: &Constants, instrumented: bool) -> Result<Option<Library>, Halt> {
        loop {
            let said = match self.workshop.compile(&self.text(constants, instrumented), &self.options())? {
                Made::Done(object, said) => {
                    let warnings = Messages::parse(&said).warnings;
                    let declared = self.with_declarations(constants, instrumented, &warnings)?;
                    self.keep_warnings(warnings);
                    return self.link(&declared.unwrap_or(object)).map(Some);
                }
                Made::Refused(said) => said,
                Made::OverLimit(limit) => {
                    return Err(self.give_up(&format!("the compiler ran out of {limit}")));
                }
            };
            let mut messages = Messages::parse(&said);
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
        let made = self.workshop.compile(&declared.text(constants, instrumented), &self.options())?;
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
        warnings.sort_by_key(|warning| !warning.is_pinned);
        let quoted = |warning: Warning| Warning { said: self.quoted(warning.said), ..warning };
        self.warnings = warnings.into_iter().take(MAX_WARNINGS).map(quoted).collect();
    }

    /// Compiles the text as the student wrote it, so that each error is true of it, and takes out
    /// one broken part after another until the rest builds.
    pub fn settle(&mut self, constants: &Constants, salvage: bool) -> Result<Library, Halt> {
        loop {
            if let Some(library) = self.attempt(constants, false)? {
                return Ok(library);
            }
            let Some(error) = self.obstacle.take() else {
                return Err(self.blame("the compiler fails on it without saying why"));
            };
            if self.finds_remedy(constants, &error)? {
                continue;
            }
            // A header that is missing, or that cannot be read, may be this machine's fault.
            if error.message.contains(".h") {
                self.workshop.prove_healthy()?;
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
            let Some(rest) = rest.and_then(|line| self.source().without_line(line, self.gaps.len())) else {
                self.workshop.prove_healthy()?;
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
                let has_twin =
                    still_there.clone().any(|function| rest.source.at(function.body + 1) != "__roadtest_gap");
                if let Some(position) = self.order.interface.position(&name).filter(|_| !has_twin) {
                    self.unavailable[position].get_or_insert(Unavailable::Broken { line: error.line });
                }
                self.gaps.push(Gap { name, line: error.line, defined: true });
            }
            self.salvaged = Some(Rc::new(rest.source));
        }
    }

    /// Adds an error, or what lies behind it.
    fn report(&mut self, error: &Diagnostic) {
        let ours = |line, sentence: String| Diagnostic::new(Some(line), &sentence);
        let all = match error.line.and_then(|line| self.source().cause_of(line, &error.message)) {
            Some(Cause::Certain(line, sentence)) => vec![ours(line, sentence)],
            Some(Cause::Likely(line, sentence)) => vec![error.clone(), ours(line, sentence)],
            None => vec![error.clone()],
        };
        for each in all.into_iter().map(|each| self.quoted(each)).collect::<Vec<_>>() {
            self.errors.extend((!self.errors.contains(&each)).then_some(each));
        }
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
        let (mut prelude, text) =
            self.source().prepare(constants, instrumented, self.order.interface.position(MAIN).is_some());
        let text = if self.remedies.contains(&Remedy::FoldConstants) {
            fold_constants(&self.source().edited(text))
        } else {
            text
        };
        prelude += &remedy::prelude(&self.remedies, || self.source().edited(text.clone()));
        let functions =
            self.order.interface.functions.iter().enumerate().filter(|(n, _)| self.unavailable[*n].is_none());
        let thunks = thunks::entry_point(functions, self.source());
        // The `;` makes an unfinished last line an error there, and not in a thunk.
        format!("void __roadtest_gap(long);\n{prelude}#line 1 \"{STUDENT_FILE}\"\n{text}\n;\n{thunks}")
    }

    fn options(&self) -> Vec<String> {
        let source = self.source();
        let names = source.functions().iter().map(|function| source.name(function));
        // The compiler must not take the student's own `round` or `isdigit` for the library's.
        let like_libc = names.filter(|name| name.len() < 16 && !name.contains(char::is_uppercase)).take(500);
        like_libc
            .map(|name| format!("-fno-builtin-{name}"))
            .chain(self.remedies.iter().flat_map(Remedy::options))
            .collect()
    }

    /// Returns whether any thunk was newly dropped.
    fn drop_thunks(&mut self, errors: &[(usize, String)]) -> bool {
        let mut dropped = false;
        for (function, message) in errors {
            if let Some(slot @ None) = self.unavailable.get_mut(*function) {
                let signature = &self.order.interface.functions[*function];
                let name = &signature.name;
                let undeclared = message.contains("undeclared") && message.contains(&format!("'{name}'"));
                let other_struct = signature.structs().find(|of| {
                    message.contains(thunks::LAYOUT)
                        || message.contains("no member named")
                        || message.contains("undeclared") && message.contains(&of.declare(""))
                });
                *slot = Some(match other_struct {
                    _ if undeclared => Unavailable::Missing,
                    Some(of) => Unavailable::OtherStruct { required: of.definition() },
                    None => mismatch(self.order.source, name),
                });
                dropped = true;
            }
        }
        dropped
    }

    /// Links, and links again with a gap in place of each function that nobody defines.
    fn link(&self, object: &[u8]) -> Result<Library, Halt> {
        let (mut gaps, mut unavailable) = (self.gaps.clone(), self.unavailable.clone());
        let mut elf = self.product(self.workshop.link(&[object])?)?;
        let mut stand_ins = String::new();
        let mut wanted = library::imports(&elf)?;
        // The runtime has a `strcpy`, which must not pass for the one that a student was to write.
        for function in &self.order.interface.functions {
            wanted.extend(
                (!wanted.contains(&function.name) && library::lacks(object, &function.name)?)
                    .then(|| function.name.clone()),
            );
        }
        for name in wanted {
            let required = self.order.interface.position(&name);
            if let Some(position) = required {
                unavailable[position].get_or_insert(Unavailable::Missing);
            }
            let known = gaps.iter().position(|gap| gap.name == name);
            if required.is_some() || known.is_some() || !worker::is_provided(&name)? {
                if gaps.len() > MAX_UNDEFINED
                    || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
                {
                    return Err(self.give_up("it uses too many names that are not defined"));
                }
                let number = known.unwrap_or(gaps.len());
                stand_ins += &format!("void {name}(void) {{ __roadtest_gap({number}); }}\n");
                gaps.extend(known.is_none().then(|| Gap {
                    line: self.first_use(&name),
                    name,
                    defined: false,
                }));
            }
        }
        if !stand_ins.is_empty() {
            let text = format!("void __roadtest_gap(long);\n{stand_ins}");
            let stand_ins = self.product(self.workshop.compile(&text, &["-fno-builtin".into()])?)?;
            elf = self.product(self.workshop.link(&[object, &stand_ins])?)?;
        }
        Ok(Library::new(elf, object.to_vec(), unavailable, gaps, self.source().loop_facts())?)
    }

    fn product(&self, made: Made) -> Result<Vec<u8>, Halt> {
        match made {
            Made::Done(product, _) => Ok(product),
            Made::Refused(_) => Err(self.blame("the linker refused the compiled file")),
            Made::OverLimit(limit) => Err(self.give_up(&format!("the linker ran out of {limit}"))),
        }
    }

    fn first_use(&self, name: &str) -> Option<usize> {
        let source = self.source();
        source.bodies().find(|index| source.at(*index) == name).map(|index| source.tokens()[index].line)
    }

    fn quoted(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic::quoting(self.order.source, diagnostic.line, &diagnostic.message)
    }

    /// For a failure that names no line, and so might be the machine's.
    fn blame(&self, reason: &str) -> Halt {
        self.workshop.prove_healthy().map_or_else(Halt::Ours, |()| self.give_up(reason))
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
