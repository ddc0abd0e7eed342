//! One way to call anything: a few lines of C for each required function, behind one entry point.
//!
//! Thunks are appended to the student's text, so they reach `static` functions, pass structs as
//! the platform does, and have the compiler check each prototype. They are the cases of one
//! `switch`, because the compiler spends half a millisecond on even the smallest function.

use std::ops::Range;

use super::diagnostics::THUNK_FILE;
use crate::{
    model::{Signature, Size, Type},
    source::{Function, Source},
};

/// Compilers differ on whether these two are errors. In a thunk they must be.
const OPENING: &str = r#"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
extern __attribute__((visibility("hidden"))) void *__roadtest_thunk_frame;
__attribute__((__no_sanitize_coverage__))
void roadtest_call(unsigned long __roadtest_function, void **__roadtest_in, void **__roadtest_out) {
__roadtest_thunk_frame = __builtin_frame_address(0);
switch (__roadtest_function) {
"#;

/// `functions` come with their positions in the interface.
pub fn entry_point<'a>(functions: impl Iterator<Item = (usize, &'a Signature)>, source: &Source) -> String {
    let cases: String = functions.map(|(index, signature)| thunk(index, signature, source)).collect();
    format!("{OPENING}{cases}}} }}\n")
}

/// What a C compiler lets through although the call could not work.
pub fn is_mismatched(signature: &Signature, source: &Source, function: &Function) -> bool {
    let found = source.parameters(function);
    let declared = |required: Type, word: &str| {
        let mut pairs = signature.parameters.iter().zip(&found);
        pairs.any(|(parameter, tokens)| {
            parameter.of == required && tokens.clone().any(|at| source.at(at) == word)
        })
    };
    found.len() != signature.parameters.len() || declared(Type::Char, "int") && declared(Type::Int, "char")
}

fn thunk(index: usize, signature: &Signature, source: &Source) -> String {
    let found =
        source.function(&signature.name).map(|function| source.parameters(function)).unwrap_or_default();
    let arguments = signature.parameters.iter().enumerate().map(|(n, parameter)| {
        let flat = found.get(n).is_some_and(|tokens| is_flat(source, tokens.clone()));
        format!("{}__roadtest_in[{n}]", cast(&parameter.of, flat))
    });
    // The brackets make an undeclared function an error.
    let call = format!("({})({})", signature.name, arguments.collect::<Vec<_>>().join(", "));
    let types = signature.parameters.iter().map(|parameter| &parameter.of).chain([&signature.returns]);
    let layouts: String = types.map(layout_checks).collect();
    let body = match &signature.returns {
        Type::Void => format!("__roadtest_thunk_frame = 0; {call};"),
        returns => format!(
            "_Static_assert((__builtin_classify_type({call}) == 8) == {is_real}, \"\"); static {result}; \
             __roadtest_result = {call}; __roadtest_out[0] = &__roadtest_result; __roadtest_out[1] = (void *)sizeof __roadtest_result;",
            is_real = u8::from(*returns == Type::Double),
            result = returns.declare("__roadtest_result"),
        ),
    };
    format!("#line 1 \"{THUNK_FILE}-{index}\"\ncase {index}: {{ {layouts}{body} break; }}\n")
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
        is_plain |= matches!(word, "int" | "char" | "double");
        levels += usize::from(matches!(word, "*" | "["));
        index = source.partner(index).filter(|_| word == "[").unwrap_or(index) + 1;
    }
    is_plain && levels == 1
}

/// A struct that differs from the required one would be misread, so it must not compile.
fn layout_checks(of: &Type) -> String {
    let fixed = Size::default();
    match of {
        Type::Array(inner, _) | Type::Pointer(inner) => layout_checks(inner),
        Type::Struct { name, fields } => {
            let mut facts: Vec<_> =
                of.width(&fixed).map(|width| format!("sizeof({name}) == {width}")).into_iter().collect();
            for ((field, field_type), (offset, _)) in
                fields.iter().zip(of.members(&fixed).unwrap_or_default())
            {
                facts.push(format!("__builtin_offsetof({name}, {field}) == {offset}"));
                facts.push(format!(
                    "__builtin_types_compatible_p(__typeof__((({name} *)0)->{field}), {})",
                    field_type.declare("")
                ));
            }
            facts.iter().map(|fact| format!("_Static_assert({fact}, \"\"); ")).collect()
        }
        _ => String::new(),
    }
}
