//! Reads the instructor's rulings for a class, and marks it under them. `grade` and the desk both do.

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use super::{
    entrant::{Entrant, Marker},
    memory::Memory,
    publish::Publisher,
};
use crate::{
    intake::Lms,
    results::{Run, Student},
    sheets::{Export, Ledger, Rulings, Students},
};

/// Adds to the entrants whoever has an adjustment and no upload.
pub fn rulings(
    entrants: &mut Vec<Entrant>,
    (adjustments, notes): &(Option<Ledger>, Ledger),
    memory: &Memory,
    run: &Run,
    (lms, export): (Option<Lms>, Option<&Export>),
) -> Result<(Rulings, Students)> {
    let present = entrants.iter().map(|each| (&*each.student, &each.sender)).collect_vec();
    let ids = Students::new(&present, lms, export);
    let listed = export.map(|export| export.listed(&present, lms)).unwrap_or_default();
    let rulings =
        Rulings::new((adjustments.as_ref(), notes), memory.late.policy()?, run, (&present, &ids), listed)?;
    entrants.extend(rulings.adjustments.students().filter(|id| ids.is_absent(id)).map(Entrant::absent));
    Ok((rulings, ids))
}

pub fn mark_all(
    marker: &Marker,
    entrants: &[Entrant],
    publisher: &Publisher,
    progress: &ProgressBar,
) -> Result<Vec<Student>> {
    let mark = |entrant: &Entrant| {
        let graded = marker.mark(entrant)?;
        publisher.student(&graded.student, graded.listing())?;
        progress.inc(1);
        Ok(graded.student)
    };
    entrants.par_iter().with_max_len(1).map(mark).collect()
}
