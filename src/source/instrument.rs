//! Makes three kinds of undefined behaviour come out the same on every compiler: a function that
//! ends without its value, a write past an array of the submission's own, and a read of one that is unset.

use std::{collections::HashSet, ops::Range};

use super::{
    Edits, Function, Kind, Source,
    tokens::{is_statement_word, is_type_word},
};

/// The functions are in `compile/runtime/`. What lies behind a pointer has no known size, and passes 0.
pub const PRELUDE: &str = "\
int __roadtest_fell_off(void *), __roadtest_junk(void);
void *__roadtest_inside(void *, void *, unsigned long), *__roadtest_unset(void *, unsigned long);
char *__roadtest_filled(char *, void *, unsigned long);
int __roadtest_counted(int, int, void *, unsigned long);
#define __roadtest_room(a) (void *)(a), __roadtest_is_array(a) && sizeof((a)[0]) == 1 ? sizeof(a) : 0
#define __roadtest_is_array(a) !__builtin_types_compatible_p(__typeof__(a), __typeof__(&(a)[0]))
#define __roadtest_checked(a, is_flat, e) (*(__typeof__(e) *)__roadtest_inside((void *)&(e), (void *)(a), is_flat ? sizeof(a) : 0))
";

/// With this, gcc checks a function but makes no code for it. clang forbids it on `main`.
const UNUSED: &str = "\
#ifdef __clang__
#define __roadtest_unused
#else
#define __roadtest_unused extern __inline__
#endif
";

const FELL_OFF: &str = "__roadtest_fell_off(__builtin_frame_address(1))";

/// `constants` are the macros that vary.
pub fn apply(source: &Source, constants: &[String], runs_main: bool, edits: &mut Edits) {
    let globals: HashSet<_> = source
        .declarations()
        .iter()
        .flat_map(|tokens| arrays(source, tokens.clone()))
        .map(|name| source.at(name))
        .collect();
    for function in source.functions().iter().filter(|function| function.balanced) {
        let is_main = source.name(function) == "main";
        if !is_main {
            mark_ends(source, function, edits);
        }
        let body = function.body..function.tokens.end;
        let locals: HashSet<_> = arrays(source, body.clone()).map(|name| source.at(name)).collect();
        arrays(source, body.clone())
            .for_each(|name| fill_with_junk(source, function, name, constants, edits));
        let in_header = |name| (function.name..function.body).any(|index| source.at(index) == name);
        let is_own = |name| locals.contains(name) || globals.contains(name) && !in_header(name);
        for index in body {
            if (runs_main || !is_main) && is_own(source.at(index)) {
                check_write(source, index, edits);
            }
            for (array, least) in source.strings_written_by(index).filter(|(array, _)| is_own(array)) {
                check_string(source, index, array, least, edits);
            }
        }
    }
}

/// Saves a tenth of the compile when nothing calls `main`. Returns what must precede the text.
pub fn skip_main(source: &Source, edits: &mut Edits) -> &'static str {
    let mentions = (0..source.tokens().len()).filter(|index| source.at(*index) == "main").count();
    let main = source.function("main").filter(|main| mentions == 1 && main.tokens.start + 1 == main.name);
    let Some(main) = main else { return "" };
    edits.insert(source.span(&main.tokens).start, "__roadtest_unused ");
    UNUSED
}

fn mark_ends(source: &Source, function: &Function, edits: &mut Edits) {
    let returns: Vec<_> = (function.tokens.start..function.name).map(|index| source.at(index)).collect();
    if returns.contains(&"void") && !returns.contains(&"*") {
        return;
    }
    // The `if` always holds. It keeps the compiler's warning that a return is missing.
    let marker = if returns.iter().all(|word| is_type_word(word) && *word != "*") {
        format!("if ({FELL_OFF}) return __roadtest_junk();")
    } else {
        format!("{FELL_OFF};")
    };
    for index in (function.body..function.tokens.end)
        .filter(|at| source.at(*at) == "return" && source.at(at + 1) == ";")
    {
        edits.replace(source.tokens()[index].span.clone(), format!("do {{ {marker} return; }} while (0)"));
    }
    edits.insert(source.tokens()[function.tokens.end - 1].span.start, marker);
}

/// The names that these tokens seem to declare as arrays. The compiler has the last word.
fn arrays(source: &Source, tokens: Range<usize>) -> impl Iterator<Item = usize> {
    let mut in_declaration = false;
    tokens.filter_map(move |index| {
        let word = source.at(index);
        in_declaration = is_type_word(word) || in_declaration && !matches!(word, ";" | ")");
        let before = index.checked_sub(1).map(|before| (source.tokens()[before].kind, source.at(before)))?;
        let declared =
            before.0 == Kind::Word && !is_statement_word(before.1) || in_declaration && before.1 == ",";
        (declared && source.tokens()[index].kind == Kind::Word && source.at(index + 1) == "[")
            .then_some(index)
    })
}

/// Fills an array whose length may be known only when it runs. Any other is filled with its frame.
fn fill_with_junk(
    source: &Source,
    function: &Function,
    name: usize,
    constants: &[String],
    edits: &mut Edits,
) {
    let (array, mut end) = (source.at(name), name + 1);
    while let ("[", Some(close)) = (source.at(end), source.partner(end)) {
        end = close + 1;
    }
    let words: Vec<_> = (name + 1..end)
        .filter(|at| source.tokens()[*at].kind == Kind::Word)
        .map(|at| source.at(at))
        .collect();
    let behind = source.macros_behind(words.clone());
    let mut words = words.into_iter().chain(
        behind
            .iter()
            .flat_map(|(_, directive)| &directive.tokens[2..])
            .filter(|token| token.kind == Kind::Word)
            .map(|token| source.of(token)),
    );
    if !matches!(source.at(end), ";" | ",")
        || !words.any(|word| !source.defines(word) || constants.iter().any(|each| each == word))
    {
        return;
    }
    let start = (function.body..name).rfind(|at| matches!(source.at(*at), ";" | "{" | "}")).unwrap_or(name);
    let is_outside_frame = (start..name).any(|at| matches!(source.at(at), "static" | "extern" | "typedef"));
    let opener = (function.body..name)
        .rfind(|at| source.partner(*at).is_some_and(|close| close > name))
        .unwrap_or(function.body);
    let is_member = source.at(opener) != "{"
        || (1..=2).any(|back| matches!(source.at(opener.wrapping_sub(back)), "struct" | "union"));
    // One that is never used must still draw its warning.
    let is_used = (end..source.partner(opener).unwrap_or(end)).any(|at| source.at(at) == array);
    if is_used && !is_outside_frame && !is_member {
        let fill = format!(", *__roadtest_{array} = __roadtest_unset((void *){array}, sizeof {array})");
        edits.insert(source.tokens()[end].span.start, fill);
    }
}

/// Wraps the target of a statement such as `seen[row][col] = 1;` or `++count[letter];`.
fn check_write(source: &Source, name: usize, edits: &mut Edits) {
    let (array, mut end, mut levels) = (source.at(name), name + 1, Vec::new());
    while let ("[", Some(close)) = (source.at(end), source.partner(end)) {
        levels.push(format!("__roadtest_is_array({array}{})", "[0]".repeat(levels.len())));
        end = close + 1;
    }
    let starts_statement = matches!(source.at(name - 1), ";" | "{" | "}" | ")" | ":" | "else");
    let writes = matches!(source.at(end), "=" | "+=" | "-=" | "*=" | "/=" | "|=" | "&=" | "++" | "--");
    // A macro may make text of its argument.
    let is_in_macro = || {
        let statement = (1..name).rev().take_while(|at| !matches!(source.at(*at), ";" | "{" | "}"));
        let mut openers = statement.filter(|at| source.partner(*at).is_some_and(|close| close > name));
        openers.any(|open| source.macro_named(source.at(open - 1)).next().is_some())
    };
    let is_stepped = matches!(source.at(name - 1), "++" | "--")
        && !matches!(source.at(end), "." | "->" | "(")
        && !is_in_macro();
    if end > name + 1 && (is_stepped || starts_statement && writes && source.at(end + 1) != "{") {
        edits.wrap(
            source.span(&(name..end)),
            format!("__roadtest_checked({array}, {}, ", levels.join(" && ")),
            ")",
        );
    }
}

/// Wraps a call such as `strcpy(name, text)`, which has filled `array` if it returns at least
/// `least`, or else a pointer that is not null.
fn check_string(source: &Source, call: usize, array: &str, least: Option<usize>, edits: &mut Edits) {
    let Some(close) = source.partner(call + 1) else { return };
    let span = source.span(&(call..close + 1));
    let (before, after) = match least {
        Some(least) => ("__roadtest_counted(", format!(", {least}")),
        None => ("__roadtest_filled((char *)(long)", String::new()),
    };
    edits.wrap(span, before, format!("{after}, __roadtest_room({array}))"));
}
