//! Several rules may judge one run of a program. It is run once for all of them.

use anyhow::Result;
use itertools::Either;
use rustc_hash::FxHashMap;

use crate::{
    domain::{Observation, Trial},
    runner::Runner,
    worker::{Pack, PlanId, protocol::RunOptions},
};

/// As [`Runner::run_packed`]. Each observation comes with how many trials the worker had run before it.
pub fn observe(
    runner: &mut Runner,
    requests: &[(&Trial, RunOptions)],
    pack: &Pack,
    ids: &[PlanId],
) -> Result<impl Iterator<Item = (usize, Observation)> + use<>> {
    if !pack.has_repeats {
        return Ok(Either::Left(runner.run_packed(requests, pack, ids)?.enumerate()));
    }
    let (mut first, mut distinct, mut distinct_ids) = (FxHashMap::default(), Vec::new(), Vec::new());
    let place = |(request, id): (&(_, RunOptions), &PlanId)| {
        *first.entry((*id, request.1.padding)).or_insert_with(|| {
            distinct.push(*request);
            distinct_ids.push(*id);
            distinct.len() - 1
        })
    };
    let places: Vec<_> = requests.iter().zip(ids).map(place).collect();
    let seen: Vec<_> = runner.run_packed(&distinct, pack, &distinct_ids)?.collect();
    Ok(Either::Right(places.into_iter().map_while(move |place| Some((place, seen.get(place)?.clone())))))
}
