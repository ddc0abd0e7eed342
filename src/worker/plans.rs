//! A file of plans, which a whole class can share and a worker reads in place.
#![allow(unsafe_code)]

use std::fs::File;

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
}

/// Where a plan ends in its pack.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlanId(usize);

impl Pack {
    pub fn new<'p>(plans: impl IntoIterator<Item = &'p Plan>) -> Result<Self> {
        let (mut bytes, mut ends) = (AlignedVec::<8>::new(), Vec::new());
        for plan in plans {
            bytes = rkyv::api::high::to_bytes_in::<_, rancor::BoxedError>(plan, bytes)?;
            ends.push(PlanId(bytes.len()));
        }
        Ok(Self { file: sandbox::sealed_file(&bytes)?, plans: ends })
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
