//! What an assignment requires a submission to define.

use serde::{Deserialize, Serialize};

use super::Type;

/// An interface that lists this has whole runs of the program judged.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    pub functions: Vec<Signature>,
    /// The constants that a submission defines and the grader varies.
    pub constants: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub returns: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub of: Type,
}

impl Interface {
    /// The functions by which a submission can be told from any other C program.
    pub fn particular(&self) -> impl Iterator<Item = &Signature> {
        self.functions.iter().filter(|function| function.name != MAIN)
    }

    /// Functions are known everywhere else by this position.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name == name)
    }
}

impl Signature {
    pub fn new(returns: Type, name: &str, parameters: &[(&str, Type)]) -> Self {
        let parameter = |(name, of): &(&str, Type)| Parameter { name: (*name).into(), of: of.clone() };
        Self { name: name.into(), returns, parameters: parameters.iter().map(parameter).collect() }
    }

    /// The structs that it takes or returns, by value or by pointer.
    pub fn structs(&self) -> impl Iterator<Item = &Type> {
        let types = self.parameters.iter().map(|parameter| &parameter.of).chain([&self.returns]);
        types.map(Type::innermost).filter(|of| matches!(of, Type::Struct { .. }))
    }

    pub fn prototype(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|p| p.of.declare(&p.name)).collect();
        let list = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        self.returns.declare(&format!("{}({list})", self.name)).replace("_Bool", "bool")
    }
}
