//! The formats of `printf` and `scanf`, and what Visual Studio makes of them.

use std::ops::Range;

use super::{Edits, Kind, Source};

/// In Visual Studio a `long` is an `int`, so `%d` and `%ld` suit both. `compile/runtime/formats.h` has the functions.
const WIDTHS: &str = "\
void *__roadtest_lend(void *, int, int); int __roadtest_repay(int);
#define __roadtest_wide(a) _Generic((a) + 0, int: (long)(a), unsigned: (long)(int)(long)(a), default: (a))
#define __roadtest_wide_unsigned(a) _Generic((a) + 0, int: (unsigned long)(unsigned)(long)(a), unsigned: (unsigned long)(a), default: (a))
#define __roadtest_lent(a, to, is_signed) (to *)__roadtest_lend((void *)(long)(a), sizeof(to), is_signed)
#define __roadtest_as_long(a) _Generic((a), int *: __roadtest_lent(a, long, 1), unsigned *: __roadtest_lent(a, unsigned long, 0), default: (a))
#define __roadtest_as_int(a) _Generic((a), long *: __roadtest_lent(a, int, 1), unsigned long *: __roadtest_lent(a, unsigned, 0), default: (a))
";

/// One `%` of a format that is written out in its call.
pub struct Conversion {
    /// Such as the `l` of `%ld`.
    pub length: String,
    pub letter: char,
    /// Empty if the call has too few.
    pub argument: Range<usize>,
    /// Whether an `_s` function needs a size after it, and the call has none.
    pub lacks_size: bool,
    /// What `scanf` returns at the least, once it has stored this.
    pub stored: usize,
}

/// Whether a function reads or prints, and which of its arguments is the format.
fn family(name: &str) -> Option<(bool, usize)> {
    Some(match name {
        "scanf" | "scanf_s" => (true, 0),
        "fscanf" | "fscanf_s" | "sscanf" | "sscanf_s" => (true, 1),
        "printf" | "printf_s" => (false, 0),
        "fprintf" | "fprintf_s" | "sprintf" => (false, 1),
        "snprintf" | "_snprintf" | "sprintf_s" => (false, 2),
        _ => return None,
    })
}

impl Source {
    fn is_library_call(&self, call: usize) -> bool {
        self.at(call + 1) == "("
            && !matches!(self.at(call.wrapping_sub(1)), "." | "->")
            && !self.defines(self.at(call))
    }

    /// Those that take an argument, if `call` is the name in a call of `printf`, `scanf` or the like.
    pub fn conversions(&self, call: usize) -> Vec<Conversion> {
        let Some((reads, position)) = family(self.at(call)).filter(|_| self.is_library_call(call)) else {
            return Vec::new();
        };
        let mut arguments = self.listed_after(call).into_iter().skip(position);
        let literal = |at: usize| self.at(at).strip_prefix('"')?.strip_suffix('"');
        let format: Option<String> = arguments.next().and_then(|tokens| tokens.map(literal).collect());
        let (mut rest, mut conversions) = (format.as_deref().unwrap_or_default(), Vec::<Conversion>::new());
        while let Some((_, conversion)) = rest.split_once('%') {
            let (flags, after) = conversion
                .split_at(conversion.find(|c| !"*0123456789-+ #.'".contains(c)).unwrap_or(conversion.len()));
            let (length, after) =
                after.split_at(after.find(|c| !"hlLjztI6432".contains(c)).unwrap_or(after.len()));
            let mut letters = after.chars();
            let letter = letters.next().unwrap_or('%');
            rest = letters.as_str();
            if letter == '[' {
                rest = rest.split_once(']').map_or("", |(_, after)| after);
            }
            if letter == '%' || reads && flags.contains('*') {
                continue;
            }
            // To `printf`, each `*` is a width that comes first.
            let argument = arguments.nth(flags.matches('*').count()).unwrap_or_default();
            let lacks_size = reads
                && self.at(call).ends_with("_s")
                && "cs[".contains(letter)
                && arguments.next().is_none();
            let stored = conversions.last().map_or(0, |last| last.stored) + usize::from(letter != 'n');
            conversions.push(Conversion { length: length.into(), letter, argument, lacks_size, stored });
        }
        conversions
    }

    /// If `call` is the name in a call that writes a string of any length: each array that it is given
    /// by name, and the least that it returns once it has written there. That is `None` for a pointer.
    pub(super) fn strings_written_by(&self, call: usize) -> impl Iterator<Item = (&str, Option<usize>)> {
        let first =
            |least| self.listed_after(call).into_iter().take(1).map(|tokens| (tokens, least)).collect();
        let targets: Vec<_> = match self.at(call) {
            _ if !self.is_library_call(call) => Vec::new(),
            "strcpy" | "strcat" | "fgets" | "gets" => first(None),
            "sprintf" => first(Some(0)),
            name if family(name).is_some_and(|(reads, _)| reads) => {
                let strings = self.conversions(call).into_iter().filter(|each| "s[".contains(each.letter));
                strings.map(|each| (each.argument, Some(each.stored))).collect()
            }
            _ => Vec::new(),
        };
        targets.into_iter().filter_map(|(argument, least)| {
            // `&name` is the same address.
            let array = argument.start + usize::from(self.at(argument.start) == "&");
            (array + 1 == argument.end).then(|| (self.at(array), least))
        })
    }
}

/// Lets `%ld` take an `int`, and `scanf`'s `%d` a `long`. Returns what must precede the text.
pub(super) fn match_widths(source: &Source, edits: &mut Edits) -> &'static str {
    let has_long = (0..source.tokens().len()).any(|at| source.at(at) == "long");
    let mut is_used = false;
    for (call, (reads, _)) in source.bodies().filter_map(|call| Some((call, family(source.at(call))?))) {
        let mut wrapped = Vec::new();
        for each in source
            .conversions(call)
            .into_iter()
            .filter(|each| "diouxX".contains(each.letter) && !each.argument.is_empty())
        {
            let wrapper = match (reads, &*each.length) {
                (true, "l") => "as_long",
                (true, "") if has_long => "as_int",
                (false, "l") if "di".contains(each.letter) => "wide",
                (false, "l") => "wide_unsigned",
                _ => continue,
            };
            wrapped.push((wrapper, each.argument));
        }
        let whole = source.partner(call + 1).filter(|_| reads && !wrapped.is_empty());
        for (wrapper, tokens) in wrapped.into_iter().chain(whole.map(|close| ("repay", call..close + 1))) {
            edits.wrap(source.span(&tokens), format!("__roadtest_{wrapper}("), ")");
            is_used = true;
        }
    }
    if is_used { WIDTHS } else { "" }
}

/// Writes `%I64d` and its kin as C does, in any string, as a format may be kept in a variable.
pub(super) fn standardise_lengths(source: &Source, edits: &mut Edits) {
    for token in source.every_token().filter(|token| token.kind == Kind::Quoted) {
        let text = source.of(token);
        for (at, _) in text.match_indices('I') {
            let lengths = [("I64", "ll"), ("I32", ""), ("I", "z")];
            let found = lengths.into_iter().find(|(theirs, _)| {
                text[at..]
                    .strip_prefix(theirs)
                    .is_some_and(|rest| rest.starts_with(['d', 'i', 'o', 'u', 'x', 'X']))
            });
            let Some((theirs, ours)) = found else { continue };
            // "10% Idle" is no format, and `"%" "I64d"` is one.
            let is_sized = theirs != "I";
            let before =
                text[..at].trim_end_matches(|c| "*0123456789-+#.".contains(c) || is_sized && c == ' ');
            let percents = before.len() - before.trim_end_matches('%').len();
            if percents % 2 == 1 || is_sized && text.len() == theirs.len() + 3 && at == 1 {
                edits.replace(token.span.start + at..token.span.start + at + theirs.len(), ours);
            }
        }
    }
}
