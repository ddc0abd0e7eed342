//! One way to call anything: a few lines of C for each required function, behind one entry point.
//!
//! Thunks are appended to the student's text, so they reach `static` functions, pass structs as
//! the platform does, and have the compiler check each prototype. They are the cases of one
//! `switch`, because the compiler spends half a millisecond on even the smallest function.

use std::ops::Range;

use itertools::Itertools;

use super::diagnostics::THUNK_FILE;
use crate::{
    domain::{Interface, MAIN, Parameter, Signature, Size, Type, VARIADIC_REALS, VARIADIC_WHOLES},
    source::{Function, Source},
};

/// Starts the name of a symbol that has two bytes if a prototype is exact, and otherwise one.
pub const EXACT: &str = "__roadtest_exact_";
/// Follows its name in the error when a global is too small.
pub const ROOM: &str = "roadtest-room";
/// Is in the error when a struct is not the required one.
pub const LAYOUT: &str = "roadtest-layout";

/// Compilers differ on whether the two warnings are errors, and in a thunk they must be.
const OPENING: &str = r#"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
extern __attribute__((visibility("hidden"))) void *__roadtest_thunk_frame;
void __roadtest_pad(void *, unsigned long);
void __roadtest_carry(void *, const void *, unsigned long);
"#;
const PARAMETERS: &str = "(unsigned long __roadtest_function, void **__roadtest_in, void **__roadtest_out)";

/// A struct's copy lies on the stack just below this, so a read past its end finds the surroundings.
const PAD: &str = "__roadtest_pad(__builtin_alloca(256), 256); ";

/// For unit `nth` of `count`, which passes on to the next any call that is not its own. `functions`
/// come with their positions in the interface.
pub fn entry_point<'a>(
    functions: impl Iterator<Item = (usize, &'a Signature)>,
    (interface, size): (&Interface, &Size),
    source: &Source,
    (nth, count): (usize, usize),
) -> String {
    let name = |nth| if nth == 0 { "roadtest_call".into() } else { format!("__roadtest_call_{nth}") };
    let next = name(nth + 1);
    let onward = if nth + 1 < count {
        format!(
            "default: {{ void {next}{PARAMETERS}; {next}(__roadtest_function, __roadtest_in, __roadtest_out); break; }}\n"
        )
    } else {
        String::new()
    };
    let parts = functions.map(|(index, signature)| {
        let place = format!("#line 1 \"{THUNK_FILE}-{index}\"\n");
        let layouts: String =
            signature.structs().map(|of| layout_checks(interface.struct_at(of, size))).collect();
        let globals: Vec<_> =
            signature.globals().iter().filter_map(|each| interface.global_at(&each.name, size)).collect();
        let case = format!(
            "{place}case {index}: {{ {layouts}{} break; }}\n",
            with_globals(&globals, signature, source)
        );
        let exact = if signature.is_main() { String::new() } else { exactness(signature, source) };
        (callbacks(signature, &place), case, place + &exact)
    });
    let (callbacks, cases, exactness): (String, String, String) = parts.collect();
    format!(
        "{OPENING}{callbacks}__attribute__((__no_sanitize_coverage__)) void {}{PARAMETERS} {{\n\
         __roadtest_thunk_frame = __builtin_frame_address(0);\nswitch (__roadtest_function) {{\n{onward}{cases}}} }}\n{exactness}",
        name(nth)
    )
}

fn table_of(signature: &Signature, parameter: usize) -> String {
    format!("__roadtest_{}_{parameter}", signature.name)
}

/// For each parameter that is a function: those that a scenario can pass, in a table that ends with a null pointer.
fn callbacks(signature: &Signature, place: &str) -> String {
    let mut text = String::new();
    for (nth, parameter) in signature.parameters.iter().enumerate() {
        let (Type::Callback(callback), table) = (&parameter.of, table_of(signature, nth)) else { continue };
        let mut names = String::new();
        text += place;
        for (name, expression) in &callback.choices {
            text += &callback.definition(&format!("{table}_{name}"), expression);
            names += &format!("{table}_{name}, ");
        }
        text += &format!("static {} = {{{names}0}};\n", parameter.of.declare(&format!("const {table}[]")));
    }
    text
}

/// Has the compiler say whether a prototype is exactly the required one, as the size of a symbol.
fn exactness(signature: &Signature, source: &Source) -> String {
    let parameter = |of: &Type| match of {
        Type::Array(..) => {
            cast(of, false).trim_start_matches('(').strip_suffix(')').unwrap_or_default().to_owned()
        }
        _ => of.declare(""),
    };
    let parameters: Vec<_> = signature.true_parameters().iter().map(|each| parameter(&each.of)).collect();
    let required = signature.returns.declare(&format!("({})", parameters.join(", ")));
    // A student's own `bool` is as good as the header's.
    let says_bool =
        source.function(&signature.name).is_some_and(|function| source.header(function).contains("bool "));
    let required = required.replace("_Bool", if says_bool { "bool" } else { "_Bool" });
    format!(
        "const char {EXACT}{0}[1 + __builtin_types_compatible_p(__typeof__({0}), {required})] = {{0}};\n",
        signature.name
    )
}

/// What a C compiler lets through although the call could not work.
pub fn is_mismatched(signature: &Signature, source: &Source, function: &Function) -> bool {
    if signature.name == MAIN {
        return false;
    }
    let found = source.parameters(function);
    let declared = |required: Type, word: &str| {
        let mut pairs = signature.parameters.iter().zip(&found);
        pairs.any(|(parameter, tokens)| {
            parameter.of == required && tokens.clone().any(|at| source.at(at) == word)
        })
    };
    found.len() != signature.true_parameters().len()
        || declared(Type::Char, "int") && declared(Type::Int, "char")
}

/// A global's value comes in a buffer, and goes back to it after the call.
fn with_globals(globals: &[&Parameter], signature: &Signature, source: &Source) -> String {
    let around = |(n, global): (usize, &&Parameter)| {
        let (name, width) = (&global.name, global.stored().width());
        let carry = |to: &str, from: &str| format!("__roadtest_carry({to}, {from}, {width}); ");
        let (own, buffer) = (format!("(void *)&{name}"), format!("__roadtest_in[{n}]"));
        let has_length =
            source.declared_names().any(|(at, _)| source.at(at) == name && source.at(at + 2) != "]");
        let room = if has_length {
            format!("_Static_assert(sizeof {name} >= {width}, \"{name} {ROOM}\"); ")
        } else {
            String::new()
        };
        (format!("{} {room}{}", global.declaration(), carry(&own, &buffer)), carry(&buffer, &own))
    };
    let (before, after): (String, String) =
        (signature.true_parameters().len()..).zip(globals).map(around).unzip();
    before + &thunk(signature, source) + &after
}

fn thunk(signature: &Signature, source: &Source) -> String {
    if signature.name == MAIN {
        let is_void = source
            .function(MAIN)
            .is_some_and(|main| (main.tokens.start..main.name).any(|at| source.at(at) == "void"));
        return format!(
            "void __roadtest_run(void *, int); __roadtest_thunk_frame = 0; __roadtest_run((void *)main, {});",
            u8::from(is_void)
        );
    }
    let found =
        source.function(&signature.name).map(|function| source.parameters(function)).unwrap_or_default();
    let mut arguments = signature.true_parameters().iter().enumerate().map(|(n, parameter)| {
        let flat = found.get(n).is_some_and(|tokens| is_flat(source, tokens.clone()));
        let each = |word: &'static str, places: Range<usize>| {
            places.map(move |at| format!("(({word} *)__roadtest_in[{n}])[{at}]"))
        };
        match &parameter.of {
            Type::Callback(_) => format!("{}[*(int *)__roadtest_in[{n}]]", table_of(signature, n)),
            Type::Variadic => each("long", 0..VARIADIC_WHOLES)
                .chain(each("double", VARIADIC_WHOLES..VARIADIC_WHOLES + VARIADIC_REALS))
                .join(", "),
            // C does not let a `const` be added that far in.
            Type::Pointer(to) | Type::Array(to, _)
                if matches!(to.target(), Some(Type::Char))
                    || to.target().is_some() && to.declare("").contains("const ") =>
            {
                format!("__roadtest_in[{n}]")
            }
            // Without its `const`, it suits a parameter that has one or that has lost it.
            of => format!("{}__roadtest_in[{n}]", cast(of, flat).replace("const ", "")),
        }
    });
    // The brackets make an undeclared function an error.
    let call = format!("({})({})", signature.name, arguments.join(", "));
    let body = match &signature.returns {
        Type::Void => format!("__roadtest_thunk_frame = 0; {call};"),
        returns => format!(
            "_Static_assert((__builtin_classify_type({call}) == 8) == {is_real}, \"\"); static {result}; \
             __roadtest_result = {call}; __roadtest_out[0] = &__roadtest_result; __roadtest_out[1] = (void *)sizeof __roadtest_result;",
            is_real = u8::from(returns.is_real()),
            result = returns.declare("__roadtest_result"),
        ),
    };
    let by_value = signature.parameters.iter().any(|each| is_struct(&each.of));
    String::from(if by_value { PAD } else { "" }) + &body
}

fn is_struct(of: &Type) -> bool {
    match of {
        Type::Const(inner) => is_struct(inner),
        _ => matches!(of, Type::Struct { .. }),
    }
}

/// Turns an argument's address into the argument.
fn cast(of: &Type, flat: bool) -> String {
    match of {
        Type::Array(row, _) => match &**row {
            // A row of unstated length suits `[][NUM_COLS]`, `(*)[NUM_COLS]` and `[8][8]` alike.
            Type::Array(cell, _) if !flat => format!("({})", cell.declare("(*)[]")),
            Type::Array(cell, _) => format!("({})", cell.declare("*")),
            element => format!("({})", element.declare("*")),
        },
        Type::Pointer(_) => format!("({})", of.declare("")),
        _ => format!("*({})", of.declare("*")),
    }
}

/// Whether a parameter takes a grid as `int *cells` or `int cells[]`.
fn is_flat(source: &Source, tokens: Range<usize>) -> bool {
    let (mut levels, mut is_plain, mut index) = (0, false, tokens.start);
    while index < tokens.end {
        let word = source.at(index);
        is_plain |= matches!(word, "int" | "char" | "double" | "float");
        levels += usize::from(matches!(word, "*" | "["));
        index = source.partner(index).filter(|_| word == "[").unwrap_or(index) + 1;
    }
    is_plain && levels == 1
}

/// A struct that differs from the required one would be misread, so it must not compile.
fn layout_checks(of: &Type) -> String {
    let Type::Struct { name, fields, layout } = of.innermost() else { return String::new() };
    let mut facts = vec![format!("sizeof({name}) == {}", layout.width)];
    for ((field, of), offset) in fields.iter().zip(&layout.offsets) {
        let member = format!("(({name} *)0)->{field}");
        facts.extend(match of {
            // C has no way to ask where one lies.
            Type::Bits { .. } => vec![format!("sizeof(+{member})")],
            _ => vec![
                format!("__builtin_offsetof({name}, {field}) == {offset}"),
                format!("__builtin_types_compatible_p(__typeof__({member}), {})", of.declare("")),
            ],
        });
    }
    let own = facts.iter().map(|fact| format!("_Static_assert({fact}, \"{LAYOUT}\"); "));
    own.chain(fields.iter().map(|(_, of)| layout_checks(of))).collect()
}
