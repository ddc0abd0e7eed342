//! Links the memory checks in.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use object::{Object, ObjectSymbol};

/// `runtime/checks.c`, as build.rs compiled it.
pub const CHECKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/checks.o"));

/// The linker's options that send calls of libc through the checks. A function that the objects define themselves is left alone.
pub fn wrapping(objects: &[&[u8]]) -> Result<Vec<String>> {
    let (mut wanted, mut defined) = (HashSet::new(), HashSet::new());
    for object in objects {
        for symbol in object::File::parse(*object)?.symbols().filter(ObjectSymbol::is_global) {
            if symbol.is_undefined() { &mut wanted } else { &mut defined }.insert(symbol.name()?);
        }
    }
    let checks = object::File::parse(CHECKS)?;
    let wrapped: BTreeSet<_> =
        checks.symbols().filter_map(|symbol| symbol.name().ok()?.strip_prefix("__wrap_")).collect();
    let needed = wrapped.into_iter().filter(|name| wanted.contains(name) && !defined.contains(name));
    Ok(needed.map(|name| format!("--wrap={name}")).collect())
}
