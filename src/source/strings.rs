//! The calls in which the C library writes a string of any length into an array.

use super::{Kind, Source};

/// If `call` is the name in such a call: each array that it is given by name, and the least that
/// it returns once it has written there. That is `None` if it returns a pointer.
pub fn written_by(source: &Source, call: usize) -> impl Iterator<Item = (&str, Option<usize>)> {
    let name = source.at(call);
    let targets = match name {
        _ if source.at(call + 1) != "(" || matches!(source.at(call - 1), "." | "->") => Vec::new(),
        "strcpy" | "strcat" | "fgets" | "gets" => vec![(0, None)],
        "sprintf" => vec![(0, Some(0))],
        "scanf" | "scanf_s" => scanned(source, call, 0),
        "fscanf" | "fscanf_s" | "sscanf" | "sscanf_s" => scanned(source, call, 1),
        _ => Vec::new(),
    };
    targets.into_iter().filter(move |_| !source.defines(name)).filter_map(move |(position, least)| {
        let argument = source.listed_after(call).get(position)?.clone();
        // `&name` is the same address.
        let array = argument.start + usize::from(source.at(argument.start) == "&");
        (array + 1 == argument.end).then(|| (source.at(array), least))
    })
}

/// The arguments that the `%s` and `%[` of a literal format stand for.
fn scanned(source: &Source, call: usize, format: usize) -> Vec<(usize, Option<usize>)> {
    let arguments = source.listed_after(call);
    let is_literal = |at: &usize| source.tokens()[*at].kind == Kind::Quoted;
    let literal = arguments.get(format).filter(|tokens| tokens.len() == 1).map(|tokens| tokens.start);
    let mut rest = literal.filter(is_literal).map_or("", |at| source.at(at));
    let (mut position, mut stored, mut strings) = (format, 0, Vec::new());
    while let Some((_, conversion)) = rest.split_once('%') {
        let mut letters = conversion.trim_start_matches(|c| "*0123456789hlLjzt".contains(c)).chars();
        let letter = letters.next().unwrap_or('%');
        rest = letters.as_str();
        if letter == '[' {
            rest = rest.split_once(']').map_or("", |(_, after)| after);
        }
        if letter != '%' && !conversion.starts_with('*') {
            (position, stored) = (position + 1, stored + usize::from(letter != 'n'));
            strings.extend("s[".contains(letter).then_some((position, Some(stored))));
            position += usize::from(source.at(call).ends_with("_s") && "cs[".contains(letter));
        }
    }
    strings
}
