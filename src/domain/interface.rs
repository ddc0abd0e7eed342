//! What an assignment requires a submission to define.

use serde::{Deserialize, Serialize};

use super::{Size, Type};

/// An interface that lists this has whole runs of the program judged.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    pub functions: Vec<Signature>,
    /// The constants that a submission defines and the grader varies.
    pub constants: Vec<String>,
    /// Each struct of the functions' at each size, as a constant may give the length of a field.
    pub structs: Vec<(Size, Type)>,
    /// The same for the course's globals.
    pub globals: Vec<(Size, Parameter)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub returns: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub of: Type,
    /// A global variable of the course's comes after the true parameters, as a pointer or an array.
    pub is_global: bool,
}

impl Parameter {
    /// Whether the call can change what it is given.
    pub fn is_by_address(&self) -> bool {
        matches!(self.of, Type::Pointer(_) | Type::Array(..))
    }

    /// Whether a variable of this type is passed as the pointer that it holds, and not by its address.
    pub fn takes_pointer_in(&self, variable: &Type) -> bool {
        let is_untyped = self.of.target() == Some(&Type::Void);
        variable.target().is_some() && (variable.depth() == self.of.depth() || is_untyped) && !self.is_global
    }

    /// As in `create(Queue **out)`.
    pub fn stores_handle(&self) -> bool {
        self.of.depth() == 2 && matches!(self.of.innermost(), Type::Opaque(_))
    }

    /// A global variable's own type.
    pub fn stored(&self) -> &Type {
        if let Type::Pointer(to) = &self.of { to } else { &self.of }
    }

    /// How C refers to a global variable. An array may be longer than the model's.
    pub fn declaration(&self) -> String {
        match self.stored() {
            Type::Array(element, _) => format!("extern {};", element.declare(&format!("{}[]", self.name))),
            of => format!("extern {};", of.declare(&self.name)),
        }
    }
}

impl Interface {
    /// The functions by which a submission can be told from any other C file. `main` is one only if it is alone.
    pub fn particular(&self) -> impl Iterator<Item = &Signature> {
        self.functions.iter().filter(|function| !function.is_main() || self.functions.len() == 1)
    }

    /// A struct as it is at this size.
    pub fn struct_at<'a>(&'a self, of: &'a Type, size: &Size) -> &'a Type {
        let is_it = |(at, own): &&(Size, Type)| own.struct_name() == of.struct_name() && at == size;
        self.structs.iter().find(is_it).map_or(of, |(_, own)| own)
    }

    /// Whether a value of this type is, holds or points to the node of a list, a tree or the like.
    pub fn leads_to_nodes(&self, of: &Type, size: &Size) -> bool {
        let (mut unread, mut met) = (vec![of], Vec::new());
        while let Some(of) = unread.pop() {
            let whole = self.struct_at(of.innermost(), size);
            let Type::Struct { name, fields, .. } = whole else { continue };
            if whole.is_linked() {
                return true;
            } else if !met.contains(&name) {
                met.push(name);
                unread.extend(fields.iter().map(|(_, of)| of));
            }
        }
        false
    }

    pub fn global_at(&self, name: &str, size: &Size) -> Option<&Parameter> {
        self.globals.iter().find(|(at, global)| at == size && global.name == name).map(|(_, global)| global)
    }

    /// Whether a struct or a global differs from one size to another.
    pub fn has_sized_types(&self) -> bool {
        self.structs.iter().any(|(_, of)| of != self.struct_at(of, &self.structs[0].0))
            || self.globals.iter().any(|(_, global)| Some(global) != self.global(&global.name))
    }

    pub fn global(&self, name: &str) -> Option<&Parameter> {
        self.global_at(name, &self.globals.first()?.0)
    }

    /// Functions are known everywhere else by this position.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name == name)
    }
}

impl Signature {
    pub fn new(returns: Type, name: &str, parameters: &[(&str, Type)]) -> Self {
        let parameter =
            |(name, of): &(&str, Type)| Parameter { name: (*name).into(), of: of.clone(), is_global: false };
        Self { name: name.into(), returns, parameters: parameters.iter().map(parameter).collect() }
    }

    /// Whichever form a submission's has, it is called as the system calls it.
    pub fn main() -> Self {
        Self::new(Type::Int, MAIN, &[])
    }

    pub fn is_main(&self) -> bool {
        self.name == MAIN
    }

    /// Those that C passes.
    pub fn true_parameters(&self) -> &[Parameter] {
        &self.parameters[..self.parameters.partition_point(|each| !each.is_global)]
    }

    pub fn globals(&self) -> &[Parameter] {
        &self.parameters[self.true_parameters().len()..]
    }

    /// The structs that it takes or returns, by value or by pointer.
    pub fn structs(&self) -> impl Iterator<Item = &Type> {
        let types = self.parameters.iter().map(|parameter| &parameter.of).chain([&self.returns]);
        types.map(Type::innermost).filter(|of| matches!(of, Type::Struct { .. }))
    }

    /// Whether a call can only be judged by following pointers.
    pub fn has_pointers(&self) -> bool {
        let leads_on = |parameter: &Parameter| match &parameter.of {
            Type::Pointer(to) | Type::Array(to, _) => {
                to.holds_pointer() || matches!(to.unqualified(), Type::Opaque(_) | Type::Void)
            }
            other => other.holds_pointer() || *other == Type::Variadic,
        };
        self.returns.holds_pointer() || self.parameters.iter().any(leads_on)
    }

    pub fn prototype(&self) -> String {
        let parameters: Vec<_> = self.true_parameters().iter().map(|p| p.of.declare(&p.name)).collect();
        let list = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        self.returns.declare(&format!("{}({list})", self.name)).replace("_Bool", "bool")
    }
}
