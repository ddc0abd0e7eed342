//! A scenario in C's own terms, under one reading. Every assignment writes its scenarios as these,
//! and from here one planner runs them and one printer shows them.

use std::sync::Arc;

use super::{Call, GivenHeap, JUNK, Room, Size, Unset, Variable, VariableId, World};

#[derive(Clone)]
pub struct Driver {
    pub size: Size,
    pub world: World,
    pub variables: Vec<Variable>,
    /// The last is the call that is observed.
    pub statements: Vec<Statement>,
    /// What fills any part of a variable that is not set.
    pub junk: u8,
    /// The parts that get each run's own junk instead, just before the observed call.
    pub unset: Vec<Unset>,
    /// How much data the calls handle, in cells. Step and output budgets grow with it.
    pub scale: u32,
    /// A byte that would mislead a call which strays from its data, such as the one it looks for.
    pub decoy: Option<u8>,
    /// Whether `fflush(stdin)` and `rewind(stdin)` drop the rest of the line, as they do on some systems.
    pub may_discard: bool,
    /// With this, standard error and the files that are left are observed too.
    pub room: Option<Room>,
    /// Whether the observed call finds the world's files, whatever earlier calls did to them.
    pub restores_files: bool,
    pub heap: Option<Arc<GivenHeap>>,
    /// Whether the memory checks let a stray read go on.
    pub forgives_reads: bool,
}

#[derive(Clone)]
pub enum Statement {
    Call(Call),
    /// Gives a variable the right contents, so that no call depends on an earlier one being right.
    Fill(VariableId, Vec<u8>),
    /// The observed call, made once before to see whether it leaves anything behind.
    Rehearsal(Call),
    /// Earlier calls for the same purpose, on variables of their own.
    Apart(Driver),
}

impl Driver {
    pub fn new(size: Size, variables: Vec<Variable>, scale: u32) -> Self {
        let (world, statements, unset) = Default::default();
        Self {
            size,
            world,
            variables,
            statements,
            junk: JUNK[0],
            unset,
            scale,
            decoy: None,
            may_discard: false,
            room: None,
            restores_files: false,
            heap: None,
            forgives_reads: false,
        }
    }

    pub fn call(&mut self, call: Call) {
        self.statements.push(Statement::Call(call));
    }

    pub fn fill(&mut self, variable: VariableId, bytes: Vec<u8>) {
        self.statements.push(Statement::Fill(variable, bytes));
    }

    pub fn observed(&self) -> Option<&Call> {
        if let Some(Statement::Call(call)) = self.statements.last() { Some(call) } else { None }
    }
}
