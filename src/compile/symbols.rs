//! What an object file says about its source. No comment, string or macro can mislead it.

use std::collections::{BTreeSet, HashMap, HashSet};

use object::{
    Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind,
    read::elf::{ElfFile64, ElfSection64},
};

use super::thunks::EXACT;

#[derive(Default)]
pub struct Symbols {
    /// The writable variables at file scope.
    pub globals: BTreeSet<String>,
    /// What each function calls or refers to, in order.
    pub uses: HashMap<String, Vec<Use>>,
    /// The required functions whose types are not exactly the required ones.
    pub inexact: HashSet<String>,
}

pub struct Use {
    pub name: String,
    /// From the start of the function that makes it.
    pub offset: u64,
}

impl Symbols {
    pub(super) fn add(&mut self, file: &ElfFile64) {
        let inexact = file.symbols().filter(|symbol| symbol.size() == 1);
        let uses = |section: ElfSection64| Some((function_in(&section)?, uses_in(file, &section)));
        // Both compilers put a dot in the name of a `static` local.
        self.globals.extend(variables(file).filter(|name| !name.contains('.')).map(String::from));
        for (function, uses) in file.sections().filter_map(uses) {
            self.uses.entry(function).or_insert(uses);
        }
        self.inexact
            .extend(inexact.filter_map(|symbol| Some(symbol.name().ok()?.strip_prefix(EXACT)?.into())));
    }
}

/// The submission's writable variables that outlive a call.
pub(super) fn variables<'a>(file: &'a ElfFile64) -> impl Iterator<Item = &'a str> {
    let writable = file.symbols().filter(|symbol| {
        use SectionKind::{Data, Tls, UninitializedData, UninitializedTls};
        let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
        symbol.is_common()
            || section.is_some_and(|section| {
                matches!(section.kind(), Data | UninitializedData | Tls | UninitializedTls)
                    && !section.name().is_ok_and(|name| name.starts_with(".data.rel.ro"))
            })
    });
    let names = writable.filter(|symbol| symbol.size() > 0).filter_map(|symbol| symbol.name().ok());
    names.filter(|name| {
        !name.contains("__roadtest_")
            && !["__unnamed_", "__odr_asan", ".L"].iter().any(|ours| name.starts_with(ours))
    })
}

/// Each function is compiled into a section of its own.
fn function_in(section: &ElfSection64) -> Option<String> {
    section.name().ok()?.strip_prefix(".text.").map(String::from)
}

fn uses_in(file: &ElfFile64, section: &ElfSection64) -> Vec<Use> {
    let name = |target| {
        let RelocationTarget::Symbol(index) = target else { return None };
        let symbol = file.symbol_by_index(index).ok()?;
        match symbol.kind() {
            // A `static` function is reached through its section.
            SymbolKind::Section => function_in(&file.section_by_index(symbol.section_index()?).ok()?),
            _ => symbol
                .name()
                .ok()
                .filter(|name| {
                    ![".", "__sanitizer", "__asan_", "__fentry__"].iter().any(|ours| name.starts_with(ours))
                })
                .map(String::from),
        }
    };
    let named =
        section.relocations().filter_map(|(offset, to)| Some(Use { name: name(to.target())?, offset }));
    let mut uses: Vec<_> = named.collect();
    uses.sort_by_key(|each| each.offset);
    uses
}
