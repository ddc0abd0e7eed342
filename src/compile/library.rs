//! A built submission, and what its ELF file says about it.

use std::{
    collections::{BTreeMap, HashSet},
    fs::File,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian};
use anyhow::{Context, Result};
use itertools::Itertools;
use object::{
    Object, ObjectSection, ObjectSymbol, elf,
    read::elf::{ElfFile64, ProgramHeader},
};
use serde::{Deserialize, Serialize};

use super::{Symbols, diagnostics::STUDENT_FILE};
use crate::{
    domain::{Address, FunctionSet},
    sandbox,
    source::LoopFacts,
    worker::{
        LibcState,
        protocol::{Checked, Image},
    },
};

/// An [`Address`] counts from here.
const START: u64 = sandbox::LIBRARY_ADDRESS as u64;

pub struct Library {
    pub(super) elf: Vec<u8>,
    /// The compiler's output for each unit, before the linker dropped what nothing calls.
    pub(super) objects: Vec<Vec<u8>>,
    pub file: File,
    pub image: Image,
    /// Its string literals lie here.
    pub constants: Arc<[u8]>,
    /// Why each required function cannot be called, if it cannot.
    pub unavailable: Vec<Option<Unavailable>>,
    /// By number.
    pub missing: BTreeMap<usize, MissingFunction>,
    pub(super) loops: Vec<LoopFacts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unavailable {
    Missing,
    Mismatched {
        found: String,
        line: usize,
    },
    /// It takes or returns a struct that the file defines differently.
    OtherStruct {
        required: String,
    },
    /// The file gives one of the course's global variables another type.
    OtherGlobal {
        required: String,
    },
    Broken {
        line: Option<usize>,
    },
}

/// A function that stops whoever calls it, because it did not compile or was never written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissingFunction {
    pub name: String,
    /// Of its error, or of the first call to it.
    pub line: Option<usize>,
    pub defined: bool,
}

impl Library {
    pub(super) fn new(
        elf: Vec<u8>,
        objects: Vec<Vec<u8>>,
        unavailable: Vec<Option<Unavailable>>,
        missing: BTreeMap<usize, MissingFunction>,
        loops: Vec<LoopFacts>,
        checks_memory: bool,
    ) -> Result<Self> {
        let parsed = parse(&elf)?;
        let constants = parsed.section_by_name(".rodata").and_then(|section| section.data().ok());
        let (image, constants) = (image(&parsed, checks_memory), constants.unwrap_or_default().into());
        Ok(Self {
            file: sandbox::sealed_file(&elf)?,
            elf,
            objects,
            image,
            constants,
            unavailable,
            missing,
            loops,
        })
    }

    /// Whether it has a global or `static` variable, through which one call can affect the next.
    pub fn keeps_state(&self) -> bool {
        !self.image.data.is_empty()
    }

    /// The required functions that cannot be called.
    pub fn absent(&self) -> FunctionSet {
        self.unavailable.iter().positions(Option::is_some).collect()
    }

    /// The loops that hold both of these instructions.
    pub fn loops_round(&self, ends: [Option<Address>; 2]) -> Vec<&LoopFacts> {
        let lines = ends.map(|end| self.line(&[end]));
        let holds =
            |each: &&LoopFacts| lines.iter().all(|line| line.is_some_and(|line| each.lines.contains(&line)));
        self.loops.iter().filter(holds).collect()
    }

    /// The lines of the loops inside the nearest one that holds both of these instructions.
    pub fn loops_inside(&self, ends: [Option<Address>; 2]) -> Vec<RangeInclusive<usize>> {
        let nearest =
            self.loops_round(ends).into_iter().map(|each| &each.lines).max_by_key(|lines| lines.start());
        let is_inside = |own: &RangeInclusive<usize>| {
            nearest.is_some_and(|outer| outer.start() < own.start() && own.end() <= outer.end())
        };
        self.loops.iter().map(|each| each.lines.clone()).filter(is_inside).collect()
    }

    pub fn symbols(&self) -> Result<Symbols> {
        let mut symbols = Symbols::default();
        for object in &self.objects {
            symbols.add(&parse(object)?);
        }
        Ok(symbols)
    }

    /// The line of the instruction at an offset into a function.
    pub fn line_in(&self, function: &str, offset: u64) -> Option<usize> {
        let start = parse(&self.elf).ok()?.symbol_by_name(function)?.address().checked_sub(START)?;
        self.line(&[start.checked_add(offset)?.try_into().ok()])
    }

    /// The earliest line of the student's that any of these instructions came from.
    pub fn line(&self, addresses: &[Option<Address>]) -> Option<usize> {
        let file = parse(&self.elf).ok()?;
        let section = |id: addr2line::gimli::SectionId| {
            let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
            Ok::<_, ()>(EndianSlice::new(data.unwrap_or_default(), RunTimeEndian::default()))
        };
        let context = addr2line::Context::from_dwarf(Dwarf::load(section).ok()?).ok()?;
        let places = addresses
            .iter()
            .filter_map(|address| context.find_location(START + u64::from((*address)?)).ok()?);
        let ours = places.filter(|place| place.file.is_some_and(|file| file.ends_with(STUDENT_FILE)));
        ours.filter_map(|place| place.line).filter(|line| *line > 0).min().map(|line| line as usize)
    }
}

/// Whether some of these object files use a name that none of them defines.
pub(super) fn lack(objects: &[&[u8]], name: &str) -> Result<bool> {
    let mut is_used = false;
    for object in objects {
        match parse(object)?.symbol_by_name(name) {
            Some(symbol) if !symbol.is_undefined() && symbol.is_global() => return Ok(false),
            symbol => is_used |= symbol.is_some_and(|symbol| symbol.is_undefined()),
        }
    }
    Ok(is_used)
}

/// The symbols that a library needs from elsewhere.
pub(super) fn imports(elf: &[u8]) -> Result<Vec<String>> {
    let file = parse(elf)?;
    let needed = file.dynamic_symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak());
    let mut names: Vec<_> = needed
        .filter_map(|symbol| symbol.name().ok())
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect();
    names.sort();
    Ok(names)
}

fn parse(elf: &[u8]) -> Result<ElfFile64<'_>> {
    ElfFile64::parse(elf).context("the linker wrote a library that cannot be read")
}

fn image(file: &ElfFile64, checks_memory: bool) -> Image {
    let endian = file.endian();
    let segment = |flag| {
        let mut loaded =
            file.elf_program_headers().iter().filter(|header| header.p_type(endian) == elf::PT_LOAD);
        let header = loaded.find(|header| header.p_flags(endian).contains(flag))?;
        let start = header.p_vaddr(endian).checked_sub(START)? as usize;
        Some((start..start.saturating_add(header.p_memsz(endian) as usize), header.p_filesz(endian) as usize))
    };
    let code: Range<usize> = segment(elf::PF_X).unwrap_or_default().0;
    let (data, from_file) = segment(elf::PF_W).filter(|_| has_variables(file)).unwrap_or_default();
    // A constructor may have written to what starts as zero.
    let is_of_checks = |name: &&str| name.contains("_sub_I_") || name.starts_with("asan.module_ctor");
    let ours = file.symbols().filter_map(|symbol| symbol.name().ok()).filter(is_of_checks).count();
    let constructs = file
        .section_by_name(".init_array")
        .is_some_and(|all| all.size() as usize > ours * size_of::<usize>());
    let all: HashSet<_> = file.symbols().filter_map(|symbol| symbol.name().ok()).collect();
    let has = |names: &[&str]| names.iter().any(|name| all.contains(name));
    let Range { start, end } = segment(elf::PF_W).unwrap_or_default().0;
    Image {
        checked: checks_memory.then_some(Checked { data: [start, end], constructs }),
        code,
        zero_from: if constructs { data.end } else { data.start + from_file },
        data,
        uses_files: has(&[
            "fopen", "fopen64", "freopen", "tmpfile", "open", "open64", "creat", "access", "stat", "lstat",
            "remove", "unlink", "rename",
        ]),
        draws_at_random: has(&["rand", "random", "drand48", "lrand48", "mrand48", "arc4random"]),
        scans: all.iter().any(|name| name.contains("scanf")),
        libc_state: LibcState::of(has),
    }
}

fn has_variables(file: &ElfFile64) -> bool {
    super::symbols::variables(file).next().is_some()
}
