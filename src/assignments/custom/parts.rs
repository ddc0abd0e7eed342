//! The fields of inputs, as an expression names them. It sees a list or a tree as an array of its nodes' data.

use super::{
    expression::{DrawError, invalid},
    names::Names,
    values::open,
};
use crate::domain::{Type, Value};

/// With its value, if that is set.
type Field = Result<(Type, Option<Value>), DrawError>;

pub fn element_type(of: &Type) -> Option<&Type> {
    if let Type::Array(element, _) | Type::Pointer(element) = of.unqualified() { Some(element) } else { None }
}

/// The element, for an array, a list or a tree.
fn several<'t>(of: &'t Type, names: &Names) -> Option<&'t Type> {
    element_type(of)
        .filter(|element| of.target().is_none() || names.with_fields(element.unqualified()).is_linked())
}

fn parts(value: &Value) -> Result<&[Value], DrawError> {
    match value {
        Value::List(parts) => Ok(parts),
        Value::Address(_) => invalid("only another builder can read what a builder has put behind a pointer"),
        _ => Ok(&[]),
    }
}

/// As with `.`. Of several structs, it is the array of that field in each.
pub fn field(of: &Type, value: &Value, name: &str, names: &Names) -> Field {
    if let Some(element) = several(of, names) {
        let (own, _) = field(element, &Value::Unset, name, names)?;
        let each = parts(value)?.iter().map(|part| field(element, part, name, names).ok()?.1);
        return Ok((open(own), each.collect::<Option<_>>().map(Value::List)));
    }
    let whole = names.with_fields(of.unqualified());
    let Some((at, own)) = whole.field(name) else {
        return invalid(format!("there is no field `{name}` here"));
    };
    let found =
        match whole.node().map(|node| (node.data.iter().position(|each| *each == at), node.data.len())) {
            None => parts(value)?.get(at),
            Some((Some(_), 1)) => Some(value),
            Some((Some(at), _)) => parts(value)?.get(at),
            Some((None, _)) => {
                return invalid(format!("`{name}` is a link. Name a node by its place, as in `head[1]`"));
            }
        };
    Ok((own.clone(), found.filter(|found| **found != Value::Unset).cloned()))
}

/// As with `->`. Of several structs, it is the first one's.
pub fn first_field(of: &Type, value: &Value, name: &str, names: &Names) -> Field {
    match several(of, names) {
        Some(element) => field(element, parts(value)?.first().unwrap_or(&Value::Unset), name, names),
        None => field(of, value, name, names),
    }
}
