//! An autograder for first-year C assignments. docs/design.md has the map and the reasons.
//!
//! The modules are listed along the pipeline, and each imports only those above it.

pub mod domain;

pub mod cache;

pub mod sandbox;

pub mod intake;

pub mod source;

pub mod mutation;

pub mod worker;

pub mod project;

pub mod compile;

pub mod runner;

pub mod tools;

pub mod plan;

pub mod repro;

pub mod compare;

pub mod rubric;

pub mod assignments;

pub mod results;

pub mod tutor;

pub mod marking;

pub mod search;

pub mod grader;

pub mod sheets;

pub mod copying;

pub mod report;

pub mod output;

pub mod server;

pub mod cli;
