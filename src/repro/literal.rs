//! Values as C writes them.

use itertools::Itertools;

use crate::domain::{Type, Value, printable};

pub fn literal(of: &Type, value: &Value) -> String {
    literal_with(of, value, &|_| "(a pointer)".into())
}

/// `pointer` writes an address.
pub fn literal_with(of: &Type, value: &Value, pointer: &dyn Fn(u64) -> String) -> String {
    let literal = |of: &Type, value: &Value| literal_with(of, value, pointer);
    match (of.innermost(), value) {
        (_, Value::Address(address)) => pointer(*address),
        (Type::Callback(callback), Value::Int(choice)) => callback
            .choices
            .get(*choice as usize)
            .map_or("NULL".into(), |(name, _)| super::heap::callback_name(name)),
        (Type::Variadic, Value::List(values)) => values
            .iter()
            .map(|value| {
                literal(if matches!(value, Value::Float(_)) { &Type::Double } else { &Type::Int }, value)
            })
            .join(", "),
        (Type::Char, Value::Int(code @ 32..127)) if ![39, 92].contains(code) => {
            format!("'{}'", char::from(*code as u8))
        }
        (Type::Bits { of, .. }, _) => literal(of, value),
        (Type::Integer { enumerators, .. }, Value::Int(number))
            if let Some((name, _)) = enumerators.iter().find(|(_, own)| own == number) =>
        {
            name.clone()
        }
        (Type::Bool, Value::Int(truth)) => (*truth != 0).to_string(),
        (Type::Integer { is_signed: false, .. }, Value::Int(number)) => number.cast_unsigned().to_string(),
        (_, Value::Int(number)) => number.to_string(),
        (Type::Float, Value::Float(number)) => format!("{:?}", *number as f32),
        (_, Value::Float(number)) => format!("{number:?}"),
        (_, Value::Text(text)) => string(text.as_bytes()),
        _ if value.sets_nothing() => "{0}".into(),
        (Type::Struct { fields, .. }, Value::List(values)) if of.is_union() => {
            // What was read from memory has every field.
            let set = fields.iter().zip(values).filter(|(_, value)| !value.sets_nothing());
            let widest = set.max_by_key(|((_, of), _)| (of.width(), !of.is_real()));
            widest
                .map_or("{0}".into(), |((field, of), value)| format!("{{.{field} = {}}}", literal(of, value)))
        }
        (_, Value::List(values)) => {
            let members = Vec::from_iter(of.members().into_iter().flatten());
            let mut parts = values
                .iter()
                .enumerate()
                .map(|(index, value)| literal(members.get(index).map_or(of, |(_, member)| member), value));
            format!("{{{}}}", parts.join(", "))
        }
        (_, Value::Unset | Value::Null | Value::Variable(_)) => "NULL".into(),
        (_, Value::Stream { file, is_written }) => {
            format!("fopen({}, \"{}\")", string(file.as_bytes()), if *is_written { "w" } else { "r" })
        }
        (_, Value::File { name, .. }) => name.clone(),
    }
}

/// Other bytes than those of plain text are in octal, which takes in no digit that follows.
pub fn string(bytes: &[u8]) -> String {
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let letter = |c: char| match (c, printable(c.encode_utf8(&mut [0; 4]))) {
        ('\\' | '"', _) => format!("\\{c}"),
        (_, shown) if shown.starts_with('\\') && shown.len() > 2 => {
            octal(c.encode_utf8(&mut [0; 4]).as_bytes())
        }
        (_, shown) => shown,
    };
    let chunks = bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().map(letter).collect::<String>() + &octal(chunk.invalid()));
    format!("\"{}\"", chunks.collect::<String>().replace("??", "?\\?"))
}

/// The value in these bytes. An array of `char` that holds text and then only zeros is a string.
pub fn value_in(of: &Type, bytes: &[u8]) -> Value {
    let length = bytes.iter().take_while(|byte| (b' '..=b'~').contains(byte)).count();
    match of.members() {
        _ if of.is_chars() && length < bytes.len() && bytes[length..].iter().all(|byte| *byte == 0) => {
            Value::Text(String::from_utf8_lossy(&bytes[..length]).into())
        }
        Some(members) => Value::List(
            members.into_iter().map(|(at, of)| value_in(of, &bytes[at..][..of.width()])).collect(),
        ),
        None => of.decode(bytes).unwrap_or(Value::Unset),
    }
}
