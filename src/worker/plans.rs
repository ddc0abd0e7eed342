//! A file of plans, which a whole class can share and a worker reads in place.
#![allow(unsafe_code)]

use std::{collections::HashMap, fs::File};

use anyhow::Result;
use rkyv::{rancor, util::AlignedVec};
use serde::{Deserialize, Serialize};

use crate::{
    domain::{ArchivedPlan, Plan},
    sandbox,
};

pub struct Pack {
    pub file: File,
    pub plans: Vec<PlanId>,
    pub byte_count: usize,
    /// Whether some of them have the same id.
    pub has_repeats: bool,
}

/// Where a plan ends in its pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlanId(usize);

impl Pack {
    pub fn new<'p>(plans: impl IntoIterator<Item = &'p Plan>) -> Result<Self> {
        let (mut bytes, mut ends, mut known) = (AlignedVec::<8>::new(), Vec::new(), HashMap::new());
        for plan in plans {
            let start = bytes.len();
            bytes = rkyv::api::high::to_bytes_in::<_, rancor::BoxedError>(plan, bytes)?;
            let mut id = PlanId(bytes.len());
            // Several rules may judge one run of a program, each in its own way. Its plans get one id.
            if !plan.world.arguments.is_empty() {
                id = *known.entry(blake3::hash(&bytes[start..])).or_insert(id);
                bytes.resize(id.0.max(start), 0);
            }
            ends.push(id);
        }
        Ok(Self {
            file: sandbox::sealed_file(&bytes)?,
            has_repeats: !ends.is_sorted_by(|one, other| one.0 < other.0),
            byte_count: bytes.len(),
            plans: ends,
        })
    }
}

/// A worker's view of the pack that it was sent.
pub(super) struct Plans(&'static [u8]);

impl Plans {
    pub fn map(file: &File) -> Result<Self> {
        Ok(Self(sandbox::map_to_read(file)?))
    }

    /// # Safety
    /// The id must be one of this pack's own.
    pub unsafe fn get(&self, PlanId(end): PlanId) -> &'static ArchivedPlan {
        // SAFETY: `Pack::new` wrote and sealed the file, and a mapping starts on a page.
        unsafe { rkyv::access_unchecked(&self.0[..end]) }
    }
}
