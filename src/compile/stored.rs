//! A build as bytes, so that new cases need no new compile.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use super::{Build, Diagnostic, Library, MissingFunction, Unavailable, Warning};
use crate::{domain::Size, source::LoopFacts};

type LibraryFacts = (Vec<Option<Unavailable>>, BTreeMap<usize, MissingFunction>, Vec<LoopFacts>);

#[derive(Serialize, Deserialize)]
struct Facts {
    libraries: Vec<LibraryFacts>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Warning>,
    doubt: Option<String>,
    checks_memory: bool,
}

impl Build {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut libraries: Vec<_> = self.libraries().collect();
        libraries.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let facts = Facts {
            libraries: libraries
                .iter()
                .map(|library| (library.unavailable.clone(), library.missing.clone(), library.loops.clone()))
                .collect(),
            errors: self.errors.clone(),
            warnings: self.warnings.clone(),
            doubt: self.doubt.clone(),
            checks_memory: libraries.iter().any(|library| library.image.checked.is_some()),
        };
        let files: Vec<_> = libraries
            .iter()
            .map(|library| {
                (
                    Bytes::new(&library.elf),
                    library.objects.iter().map(|object| Bytes::new(object)).collect::<Vec<_>>(),
                )
            })
            .collect();
        Ok(postcard::to_vec(&(facts, files))?)
    }

    /// `sizes` are those that it was built for: it has one library for all, or one for each.
    pub fn from_bytes(bytes: &[u8], sizes: &[Size]) -> Result<Self> {
        let (facts, files): (Facts, Vec<(ByteBuf, Vec<ByteBuf>)>) = postcard::from_bytes(bytes)?;
        let Facts { libraries, errors, warnings, doubt, checks_memory } = facts;
        let libraries =
            files.into_iter().zip(libraries).map(|((elf, objects), (unavailable, missing, loops))| {
                Library::new(
                    elf.into_vec(),
                    objects.into_iter().map(ByteBuf::into_vec).collect(),
                    unavailable,
                    missing,
                    loops,
                    checks_memory,
                )
                .map(Arc::new)
            });
        let libraries: Vec<_> = libraries.collect::<Result<_>>()?;
        Ok(Self {
            libraries: sizes.iter().cloned().zip(libraries.into_iter().cycle()).collect(),
            errors,
            warnings,
            doubt,
        })
    }
}
