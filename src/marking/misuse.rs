//! Plain words for what the memory checks find.

use crate::{
    domain::{Address, Fault, Misuse, Scenario, Type, Victim, printable},
    source::Source,
};

const MAX_NAME_CHARS: usize = 60;

/// It follows a function's name. `place` gives words such as `line 7`.
pub fn describe(
    misuse: Misuse,
    fault: &Fault,
    scenario: &Scenario,
    source: &Source,
    place: &dyn Fn(Option<Address>) -> Option<String>,
) -> String {
    let Fault { is_write, victim, size, offset } = fault;
    let named =
        |kind: &str, name: &str| match printable(&name.chars().take(MAX_NAME_CHARS).collect::<String>()) {
            name if name.is_empty() => format!("a {kind}"),
            name => format!("`{name}`"),
        };
    let what = match victim {
        Victim::Block { made_at: Some(_), .. } => "a block from malloc".into(),
        Victim::Block { .. } => "a block that it was given".into(),
        Victim::Argument(nth) => {
            named("variable that it was given", scenario.variables.get(*nth).map_or("", |each| &each.name))
        }
        Victim::Local(name) => named("local variable", name),
        Victim::Global(name) => named("string in quotes or a global variable", name),
        Victim::Unknown => "memory that is not its own".into(),
    };
    let (made, freed) = if let Victim::Block { made_at, freed_at } = victim {
        (place(*made_at), place(*freed_at))
    } else {
        (None, None)
    };
    let history = match (made, freed) {
        (Some(made), Some(freed)) => format!(" The block was allocated at {made} and freed at {freed}."),
        (Some(made), None) => format!(" The block was allocated at {made}."),
        (None, Some(freed)) => format!(" The block was freed at {freed}."),
        (None, None) => String::new(),
    };
    let (does, uses) = if *is_write { ("wrote", "wrote to") } else { ("read", "read") };
    let bytes = if *size == 1 { "1 byte".into() } else { format!("{size} bytes") };
    match misuse {
        Misuse::Overrun => {
            let has_strings = may_hold_a_string(victim, scenario, source);
            let advice = match victim {
                Victim::Block { made_at: Some(_), .. } if !has_strings => {
                    "Check the index, and the size that it asks for: malloc counts bytes."
                }
                _ if !has_strings => "Check the index.",
                Victim::Block { made_at: Some(_), .. } if *is_write => {
                    "Check the index, and the size that it asks for: malloc counts bytes, and a string needs one more for its '\\0'."
                }
                Victim::Block { made_at: Some(_), .. } => {
                    "Check the size and the index, and that a string there has been given its '\\0': malloc leaves junk."
                }
                _ => "Check the index, and that a string has room for its '\\0' and ends with one.",
            };
            format!("{does} past the end of {what}, which has {bytes}.{history} {advice}")
        }
        Misuse::Underrun => format!("{does} before the start of {what}.{history} Look for an index below 0."),
        Misuse::UseAfterFree => format!(
            "{uses} memory that had been freed.{history} Take what you need from a block, such as its next pointer, before you free it."
        ),
        Misuse::UseAfterReturn => {
            format!("{uses} {what} after its function had returned. Use malloc for what must last.")
        }
        Misuse::DoubleFree => format!("freed a block that had been freed already.{history}"),
        Misuse::InvalidFree if matches!(victim, Victim::Block { .. }) => {
            format!(
                "gave free or realloc a pointer {offset} bytes into a block. It must be the very pointer that malloc returned.{history}"
            )
        }
        Misuse::InvalidFree => {
            format!("gave free or realloc a pointer to {what}, which did not come from malloc.")
        }
    }
}

fn may_hold_a_string(victim: &Victim, scenario: &Scenario, source: &Source) -> bool {
    let is_of_numbers = match victim {
        Victim::Argument(nth) => scenario.variables.get(*nth).is_some_and(|own| {
            matches!(own.of.innermost(), Type::Int | Type::Bool | Type::Float | Type::Double)
        }),
        Victim::Local(name) | Victim::Global(name) => {
            let variables = source.variables();
            let mut named = variables.named(name).peekable();
            named.peek().is_some()
                && named.all(|own| own.has(source, &["int", "long", "short", "bool", "float", "double"]))
        }
        _ => false,
    };
    !is_of_numbers && source.words().contains("char")
}
