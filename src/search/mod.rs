//! Measures an assignment's scenarios against mutants of its model, and looks for the inputs that they lack.
//!
//! `new` and `audit` search. Marking never does.

mod explore;
mod gaps;
mod mutants;
mod vary;

pub use self::{
    explore::{Exploration, Explorer, Find, Standing},
    gaps::{Fate, Gaps, NewCase, Survivor, written},
    mutants::{Measure, Mutants},
};
