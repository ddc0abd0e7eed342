//! Makes one library of a project's objects and the course's.

use std::collections::BTreeMap;

use super::{
    BuildRequest, Diagnostic, Library, MissingFunction, Unavailable, library,
    tool_runner::{Halt, Made, ToolRunner},
    unit::{Object, Unit},
};
use crate::worker;

const MAX_UNDEFINED: usize = 200;
/// As much as a scenario can give one.
const GLOBAL_WORDS: usize = 8 << 10;

pub struct Linker<'a> {
    pub request: &'a BuildRequest<'a>,
    pub tool_runner: &'a ToolRunner<'a>,
    /// Those of the units, in case it has to give up.
    pub errors: &'a [Diagnostic],
}

impl Linker<'_> {
    /// Links, and links again with a stand-in in place of each function that nobody defines.
    pub fn link(&self, own: &[&Object], provided: &[&[u8]]) -> Result<Library, Halt> {
        let (functions, checks_memory) =
            (&self.request.interface.functions, self.request.course.checks_memory);
        let at_home =
            |(at, name): (usize, &String)| own[self.request.home_of(name)].unit.unavailable[at].clone();
        let mut unavailable: Vec<_> =
            functions.iter().map(|each| &each.name).enumerate().map(at_home).collect();
        let numbered =
            own.iter().flat_map(|object| (object.unit.first_missing()..).zip(object.unit.missing.clone()));
        let mut missing: BTreeMap<_, _> = numbered.collect();

        // The course's come first, so that their definitions win.
        let mut objects: Vec<_> =
            provided.iter().copied().chain(own.iter().map(|object| &*object.bytes)).collect();
        let mut elf = self.product(self.tool_runner.link(&objects, checks_memory)?)?;
        let mut wanted = library::imports(&elf)?;
        // The runtime has a `strcpy`, which must not pass for the one that a student was to write.
        for name in functions.iter().map(|each| &each.name) {
            wanted.extend((!wanted.contains(name) && library::lack(&objects, name)?).then(|| name.clone()));
        }
        let mut stand_ins = String::new();
        for name in wanted {
            let required = self.request.interface.position(&name);
            if let Some(position) = required {
                unavailable[position].get_or_insert(Unavailable::Missing);
            }
            let known = missing.iter().find(|(_, absent)| absent.name == name).map(|(number, _)| *number);
            if required.is_some()
                || known.is_some()
                || self.request.interface.global(&name).is_some()
                || !worker::is_provided(&name)?
            {
                if missing.len() > MAX_UNDEFINED
                    || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
                {
                    return Err(self.give_up("it uses too many names that are not defined"));
                }
                let number = known.unwrap_or(Unit::first_missing_of(own.len()) + missing.len());
                if self.request.interface.global(&name).is_some() {
                    // The course's own driver would define it.
                    stand_ins += &format!("long long {name}[{GLOBAL_WORDS}];\n");
                    continue;
                }
                stand_ins += &format!("void {name}(void) {{ __roadtest_missing({number}); }}\n");
                missing.entry(number).or_insert_with(|| MissingFunction {
                    line: first_use(own, &name),
                    name,
                    defined: false,
                });
            }
        }
        if !stand_ins.is_empty() {
            let text = format!("void __roadtest_missing(long);\n{stand_ins}");
            let stand_ins = self.product(self.tool_runner.compile(&text, &["-fno-builtin".into()])?)?;
            objects.push(&stand_ins);
            elf = self.product(self.tool_runner.link(&objects, checks_memory)?)?;
        }
        let loops = own.iter().flat_map(|object| object.unit.source().loop_facts()).collect();
        let objects = own.iter().map(|object| object.bytes.clone()).collect();
        Ok(Library::new(elf, objects, unavailable, missing, loops, checks_memory)?)
    }

    fn product(&self, made: Made) -> Result<Vec<u8>, Halt> {
        match made {
            Made::Done(product, _) => Ok(product),
            Made::Refused(_) => {
                Err(self.tool_runner.blame(self.errors, "the linker refused the compiled file"))
            }
            Made::OverLimit(limit) => Err(self.give_up(&format!("the linker ran out of {limit}"))),
        }
    }

    fn give_up(&self, reason: &str) -> Halt {
        Halt::GaveUp(self.errors.to_vec(), reason.into())
    }
}

fn first_use(own: &[&Object], name: &str) -> Option<usize> {
    own.iter().map(|object| object.unit.source()).find_map(|source| {
        source.bodies().find(|index| source.at(*index) == name).map(|index| source.tokens()[index].line)
    })
}
