//! Tests that run the real binary. They use the compiler that `CC` names, as a user's run would.
#![allow(clippy::unwrap_used)]

mod bans;
mod breaking;
mod calling;
mod class;
mod confinement;
mod correct_work;
mod custom;
mod downloads;
mod environment;
mod games;
mod gradebooks;
mod gradescope;
mod http;
mod identity;
mod junk;
mod limits;
mod lms;
mod machines;
mod pages;
mod projects;
mod recipes;
mod remarking;
mod reports;
mod rubric;
mod rush_hour;
mod serve;
mod slowness;
mod source_rules;
mod stored;
mod students;
mod support;
mod types;
mod wrong_work;
mod zeros;
