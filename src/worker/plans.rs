//! A file of plans, which a whole class can share and a worker reads in place.
#![allow(unsafe_code)]

use std::fs::File;

use anyhow::Result;
use rkyv::{rancor, util::AlignedVec};

use crate::{
    model::{ArchivedPlan, Plan},
    sandbox,
};

pub struct Pack {
    pub file: File,
    /// Where each plan ends in the file.
    pub ends: Vec<usize>,
}

impl Pack {
    pub fn new<'p>(plans: impl IntoIterator<Item = &'p Plan>) -> Result<Self> {
        let (mut bytes, mut ends) = (AlignedVec::<8>::new(), Vec::new());
        for plan in plans {
            bytes = rkyv::api::high::to_bytes_in::<_, rancor::BoxedError>(plan, bytes)?;
            ends.push(bytes.len());
        }
        Ok(Self { file: sandbox::sealed_file(&bytes)?, ends })
    }
}

/// A worker's view of the pack that it was sent.
pub(super) struct Plans(&'static [u8]);

impl Plans {
    pub fn map(file: &File) -> Result<Self> {
        Ok(Self(sandbox::map_to_read(file)?))
    }

    /// `end` is one of the pack's own.
    pub fn ending_at(&self, end: usize) -> &'static ArchivedPlan {
        // SAFETY: `Pack::new` wrote and sealed the file, and a mapping starts on a page.
        unsafe { rkyv::access_unchecked(&self.0[..end]) }
    }
}
