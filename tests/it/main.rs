//! Tests that run the real binary. They use the compiler that `CC` names, as a user's run would.
#![allow(clippy::unwrap_used)]

mod calling;
mod class;
mod confinement;
mod correct_work;
mod custom;
mod games;
mod gradescope;
mod http;
mod limits;
mod lms;
mod pages;
mod remarking;
mod reports;
mod rubric;
mod rush_hour;
mod serve;
mod source_rules;
mod students;
mod support;
mod wrong_work;
