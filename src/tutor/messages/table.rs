//! The compiler's messages in plain words. The first row that fits is used, and tests/it/messages.rs has an example of each.

use super::{Bearing, Row, row};
use crate::tutor::braces::Fault::{NeverClosed, NeverOpened, Spare};

const ANY: &[&str] = &["expected", "unknown type name", "use of undeclared identifier", "'*' undeclared"];
const NO_HEADER: &[&str] = &["*: No such file or directory", "'*' file not found"];
const UNPAIRED: &[&str] = &["the { and } of the function"];
const LONE_ELSE: &[&str] =
    &["'else' without a previous 'if'", "expected expression", "expected '}' before 'else'"];
const IMPLICIT: &[&str] = &["implicit declaration of function '*'", "call to undeclared function '*'"];
#[rustfmt::skip]
const UNKNOWN: &[&str] = &[
    "'*' undeclared", "use of undeclared identifier '*'", "unknown type name '*'", "must use 'struct' tag to refer to type '*'",
    "must use 'enum' tag to refer to type '*'", IMPLICIT[0], IMPLICIT[1], "implicitly declaring library function '*'", "call to undeclared library function '*'",
];

#[rustfmt::skip]
pub const TABLE: &[Row] = &[
    // Another language, and headers.
    row("cpp-header", NO_HEADER,
        "`{A}` is a header of C++, and this must be C. Use <stdio.h>, with printf and scanf.")
        .at(|scene| scene.header_of_cpp()).bearing(Bearing::Language),
    row("cpp-word", ANY,
        "`{A}` is C++, and this must be C. C has printf and scanf, malloc and free, struct and NULL.")
        .at(|scene| scene.word_of_cpp()).bearing(Bearing::Language),
    row("cpp-reference", &["expected ';', ',' or ')' before '&'", "expected ')'"],
        "A parameter with & is C++, and this must be C. To change the caller's variable, take a pointer, with a *.")
        .at(|scene| scene.has(&["int|char|double|float|bool|long", "&"])).bearing(Bearing::Language),
    row("string-type", &["unknown type name 'string'", "unknown type name 'String'", "use of undeclared identifier 'string'", "use of undeclared identifier 'String'"],
        "C has no type called string. A string is an array of char, with room for a '\\0' at its end.").bearing(Bearing::Name),
    row("misspelt-header", NO_HEADER,
        "There is no header `{A}`. The one with a name like that is `{B}`.")
        .at(|scene| scene.misspelt_header()),
    row("no-header", NO_HEADER,
        "The header `{1}` was not found. Check its spelling. If it is your own, hand it in too."),
    row("include-brackets", &["#include expects", "missing terminating > character", "expected \"FILENAME\" or <FILENAME>", "expected '>'"],
        "After #include, the header's name goes between < and >, or between double quotes if it is your own."),
    row("misspelt-directive", &["invalid preprocessing directive"],
        "C does not know the word after this #. It should be one such as include or define, in small letters."),
    row("directive-without-hash", ANY,
        "`{A}` needs a # in front of it.")
        .at(|scene| scene.has(&["include|define"]).filter(|(_, [word, _])| scene.text().starts_with(word))),
    row("open-condition", &["unterminated #", "unterminated conditional directive"],
        "This #if or #ifndef has no #endif to end it."),
    // Braces, brackets and quotes.
    row("brace-never-closed", UNPAIRED,
        "A } is missing. By your indentation it belongs after this line, to close `{A}`.")
        .at(|scene| scene.brace(NeverClosed)),
    row("brace-never-opened", UNPAIRED,
        "A { is missing. By your indentation it belongs at the end of this line, as a } further down closes this block.")
        .at(|scene| scene.brace(NeverOpened)),
    row("spare-brace", UNPAIRED,
        "By your indentation, this } is one too many: no { is left for it to close.")
        .at(|scene| scene.brace(Spare)),
    row("unpaired-braces", UNPAIRED,
        "The { and } of the function that starts here do not pair up. Indent each block, and you will see where."),
    row("open-quote", &["missing terminating", "expected", "stray"],
        "This line opens a quotation with {A} and does not close it. It must end on the same line.")
        .at(|scene| scene.open_quote()),
    row("misspelt-keyword", &["expected", "unknown type name", "use of undeclared identifier", "'*' undeclared"],
        "C does not know `{A}`. It is spelt `{B}`, all in small letters.")
        .at(|scene| scene.misspelt_keyword()),
    row("elif", &["expected"],
        "C has no `{A}`. It is two words: else if.")
        .at(|scene| scene.has(&["elif|elseif|elsif", "("])),
    row("word-for-operator", &["expected"],
        "`{A}` is not an operator in C. It has && for and, || for or, and ! for not.")
        .at(|scene| scene.has(&["and|or|not|AND|OR"])),
    row("reversed-comparison", &["expected"],
        "C has no {A}{B}. Its comparisons are <=, >=, == and !=.")
        .at(|scene| scene.has(&["=", ">|<"]).or_else(|| scene.has(&["<", ">"]))),
    row("head-without-brackets", &["expected '('"],
        "What follows `{A}` must be inside ( and ), all of it.")
        .at(|scene| scene.has(&["if|while|for|switch"])),
    row("unclosed-bracket", &["expected"],
        "A {A} on this line has no {B} to close it.")
        .at(|scene| scene.unpaired(&["(", "["])),
    row("spare-bracket", &["expected", "extraneous"],
        "A {A} on this line has no {B} to open it.")
        .at(|scene| scene.unpaired(&[")", "]"])),
    row("condition-outside-brackets", &["expected"],
        "The whole condition must be inside one pair of brackets. Here it goes on after the ).")
        .at(|scene| scene.condition_outside_brackets()),
    // Semicolons, and the shape of a statement.
    row("for-semicolons", &["expected"],
        "The head of a for has three parts with semicolons between them: the start, the test and the step.")
        .at(|scene| scene.short_for()),
    row("else-with-condition", &["expected ';'"],
        "An else takes no condition. For another test, use else if.")
        .at(|scene| scene.has(&["else", "("])),
    row("else-after-semicolon", LONE_ELSE,
        "The ; after this condition ends the if, so the else further down has no if to belong to.")
        .at(|scene| scene.head_before_else(true)),
    row("else-without-braces", LONE_ELSE,
        "Without { and }, this if controls only one statement, so the else further down has no if to belong to.")
        .at(|scene| scene.head_before_else(false)),
    row("lone-else", LONE_ELSE,
        "An else must come straight after the block of its if, with nothing between them, not even a ;.")
        .at(|scene| scene.has(&["else"])),
    row("header-semicolon", &["expected identifier or '('"],
        "The ; after this function's header cuts it off from its body. Only a prototype ends with one.")
        .at(|scene| scene.header_with_semicolon()),
    row("prototype-semicolon", &["expected", "old-style parameter", "declaration for parameter", "storage class specified"],
        "This prototype needs a ; at its end.")
        .at(|scene| scene.after_an_unfinished_prototype()),
    row("type-semicolon", &["expected", "two or more data types", "cannot combine with previous"],
        "The definition of a struct or an enum needs a ; at its end.")
        .at(|scene| scene.after_an_unfinished_type()),
    row("run-on-line", &["invalid operands", "lvalue required", "called object", "expression is not assignable"],
        "This line needs a ; at its end. Without one, the next line is read as a part of it.")
        .at(|scene| scene.after_an_unfinished_line()),
    row("number-in-name", &["invalid suffix", "invalid digit"],
        "A number runs straight into a letter here. A name cannot start with a digit, and multiplying needs a *.")
        .at(|scene| scene.anywhere().filter(|_| !scene.message.contains("octal"))),
    row("octal", &["invalid digit"],
        "A number that starts with 0 is read in base 8, which has no digit 8 or 9. Leave out the 0."),
    row("missing-operator", &["expected"],
        "Something is missing between `{A}` and `{B}`, such as a comma or an operator.")
        .at(|scene| scene.missing_operator()),
    row("case-colon", &["expected ':'"],
        "A `{A}` label ends with a colon.")
        .at(|scene| scene.has(&["case|default"])),
    row("missing-semicolon", &["expected ';'", "expected ',' or ';'", "expected '=', ',', ';'", "expected ':', ',', ';'", "no semicolon at end"],
        "A ; is missing at the end of this statement.")
        .at(|scene| scene.before_the_stumble()),
    row("type-in-call", &["expected expression", "unexpected type name"],
        "A call gives only the values, without their types, so `{A}` does not belong in it.")
        .at(|scene| scene.type_in_a_call()),
    row("empty-index", &["expected expression"],
        "These [ ] need an index. To pass a whole array, give only its name.")
        .at(|scene| scene.has(&["[", "]"])),
    row("late-initialiser", &["expected expression"],
        "A list in { } can only be given where the variable is declared. After that, set one element at a time.")
        .at(|scene| scene.has(&["=", "{"])),
    row("outside-function", &["expected identifier or '('", "expected declaration specifiers", "expected parameter declarator"],
        "This statement is outside every function. Check whether a } above it ends its function too early.")
        .at(|scene| scene.anywhere().filter(|_| scene.function().is_none_or(|own| scene.tokens().end <= own.name))),
    row("keyword-as-name", &["expected identifier"],
        "`{B}` is one of C's own words, so a variable needs another name.")
        .at(|scene| scene.has(&["int|char|double|float", "case|default|break|continue|return|switch|do|if|else|for|while"])),
    row("stray-character", &["stray", "expected expression"],
        "This line has a character that means nothing in C outside quotes. Check that every string is between double quotes.")
        .at(|scene| scene.anywhere().filter(|_| scene.message.starts_with("stray")).or_else(|| scene.has(&["\\|@|`"]))),
    row("empty-character", &["empty character constant", "expected expression"],
        "Single quotes must hold one character. A space is ' ', and the end of a string is '\\0'.")
        .at(|scene| scene.has(&["''"])),
    row("missing-value", &["expected expression"],
        "A value is missing on this line. Look for an operator or a comma with nothing after it."),
    // Names.
    row("gets", &["implicit declaration of function 'gets'", "call to undeclared function 'gets'"],
        "gets has been taken out of C, as it cannot be told how much room there is. fgets can."),
    row("needs-header", UNKNOWN,
        "`{A}` comes from a header. Put #include <{B}> at the top of your file.")
        .at(|scene| scene.needs_header()).bearing(Bearing::Name),
    row("defined-later", UNKNOWN,
        "`{A}` is used here, above its definition. Give it a prototype near the top of your file.")
        .at(|scene| scene.defined_later()).bearing(Bearing::Name),
    row("out-of-scope", UNKNOWN,
        "`{A}` no longer exists here. It is declared in `{B}`, and lasts only to the end of that loop or block.")
        .at(|scene| scene.declared_here(true)).bearing(Bearing::Name),
    row("declared-later", UNKNOWN,
        "`{A}` is used here before it is declared, which is further down, in `{B}`.")
        .at(|scene| scene.declared_here(false)).bearing(Bearing::Name),
    row("tag-without-struct", UNKNOWN,
        "`{A}` alone is not a type. It needs the word {B} in front of it, or a typedef.")
        .at(|scene| scene.tag_without_struct()).bearing(Bearing::Name),
    row("wrong-capital", UNKNOWN,
        "`{A}` is not known, but `{B}` is. Capital letters matter in C.")
        .at(|scene| scene.other_capitals()).bearing(Bearing::Name),
    row("other-function", UNKNOWN,
        "`{A}` is not declared in this function. The one in {B} belongs to that function alone.")
        .at(|scene| scene.declared_elsewhere()).bearing(Bearing::Name),
    row("misspelt-name", UNKNOWN,
        "`{A}` is not known. The nearest name that is known is `{B}`, so check the spelling.")
        .at(|scene| scene.other_spelling()).bearing(Bearing::Name),
    row("untyped-parameter", &["unknown type name '*'", "parameter '*' was not declared"],
        "The parameter `{1}` needs a type of its own, even if it is the same as the last one's.")
        .at(|scene| scene.has(&[",|(", scene.parts.first()?, ",|)"])),
    row("unknown-type", &["unknown type name '*'"],
        "`{1}` is not a type that is known at this point. Check its spelling, and that its typedef comes earlier.").bearing(Bearing::Name),
    row("unknown-function", IMPLICIT,
        "No function called `{1}` has been declared before this call.").bearing(Bearing::Name),
    row("undeclared", UNKNOWN,
        "`{1}` has not been declared. Give it a type before you first use it.").bearing(Bearing::Name),
    row("function-twice", &["redefinition of '*'"],
        "There is already a function called `{1}`. Keep one of them.")
        .at(|scene| scene.source.function(scene.parts.first()?).and(scene.anywhere())),
    row("parameter-again", &["'*' redeclared as different kind", "redefinition of '*'"],
        "`{1}` is a parameter of this function already, and holds what the caller gave. Do not declare it again.")
        .at(|scene| scene.parameter_again()),
    row("declared-twice", &["redefinition of '*'", "redeclaration of '*'", "conflicting types for '*'"],
        "`{1}` has been declared already. To give it a new value, leave out the type.")
        .at(|scene| scene.anywhere().filter(|_| scene.find(&[scene.parts[0], "("]).is_none())),
    row("conflicting-types", &["conflicting types for '*'"],
        "This does not agree with an earlier declaration of `{1}`. A prototype and its function must have the same types."),
    row("no-return-type", &["return type defaults to 'int'", "type specifier missing", "type defaults to 'int'", "type of '*' defaults to"],
        "A type is missing here. Every function, parameter and variable needs one."),
    // Calls and returns.
    row("too-few-arguments", &["too few arguments"],
        "This call gives fewer values than its function has parameters."),
    row("too-many-arguments", &["too many arguments to"],
        "This call gives more values than its function has parameters."),
    row("not-a-function", &["called object"],
        "What comes before a ( on this line is not a function. An array takes [ ], and multiplying needs a *."),
    row("void-value", &["void value not ignored", "invalid use of void expression", "*incompatible type 'void'"],
        "This line uses the result of a function that is void, and so gives none."),
    row("no-return", &["control reaches end of non-void", "non-void function does not return a value"],
        "This function can reach its end without a return. Every path through it must return a value."),
    row("empty-return", &["'return' with no value", "non-void function '*' should return a value"],
        "This return needs a value, as its function is not void."),
    row("value-from-void", &["'return' with a value", "void function '*' should not return"],
        "This function is void, so its return cannot give a value."),
    row("returns-local", &["function returns address of local", "address of stack memory"],
        "This returns the address of a local variable, which is gone once the function ends.").bearing(Bearing::Cause),
    row("loose-break", &["break statement not within", "'break' statement not in", "continue statement not within", "'continue' statement not in"],
        "A break or a continue must be inside a loop, and this one is not. Check the braces, and look for a ; straight after the loop's head."),
    row("case-not-constant", &["case label does not reduce", "expression is not an integer constant"],
        "A case needs one fixed whole number or character. For anything else, use if.")
        .at(|scene| scene.has(&["case"])),
    row("case-twice", &["duplicate case value"],
        "This switch has a case for that value already."),
    row("switch-not-whole", &["switch quantity not an integer", "statement requires expression of integer type"],
        "A switch works only on a whole number or a char. For a string or a double, use if."),
    // Arrays, structs and pointers.
    row("array-assigned", &["assignment to expression with array type", "array type '*' is not assignable"],
        "A whole array cannot be given a value with =. Copy its elements one by one, or use strcpy for a string."),
    row("constant-assigned", &["assignment of read-only", "assignment of member '*' in read-only", "increment of read-only", "decrement of read-only", "cannot assign to variable", "read-only variable is not assignable"],
        "This line changes something that is declared const, which must stay as it is."),
    row("not-assignable", &["lvalue required", "expression is not assignable", "cannot take the address of an rvalue"],
        "Only a variable can be given a value, and this is not one. To compare two values, use ==."),
    row("not-an-array", &["subscripted value is n"],
        "This line uses [ ] on something that is not an array, or uses more of them than the array has."),
    row("index-not-whole", &["array subscript is not an integer"],
        "An index must be a whole number, and this one is not."),
    row("array-without-size", &["array size missing", "definition of variable with array type needs"],
        "This array needs a size between its [ ], or a list of values."),
    row("row-without-size", &["array type has incomplete element type", "array has incomplete element type"],
        "Only the first [ ] of an array may be empty. Each of the others needs its size."),
    row("varying-initialised", &["variable-sized object may not be initialized"],
        "An array whose size is a variable cannot be given a list of values. Fill it with a loop."),
    row("too-many-values", &["excess elements in", "initializer-string for"],
        "There are more values here than there is room for.").bearing(Bearing::Cause),
    row("global-not-constant", &["initializer element is not"],
        "A global or static variable can only start with a fixed value. Work this out inside a function."),
    row("arrow-before-star", &["'*' is a pointer; did you mean", "request for member", "member reference base type"],
        "What comes before the -> is not a pointer to a struct. -> is applied before *, so a pointer to a pointer needs brackets round its *.")
        .at(|scene| scene.has(&["->"]).filter(|_| scene.find(&["."]).is_none())),
    row("dot-for-arrow", &["'*' is a pointer; did you mean", "member reference type '*' is a pointer"],
        "What comes before the dot is a pointer to a struct, so its members are reached with ->."),
    row("arrow-for-dot", &["invalid type argument of '->'", "member reference type '*' is not a pointer"],
        "What comes before the -> is not a pointer. The members of a struct itself are reached with a dot."),
    row("no-member", &["*has no member named", "no member named"],
        "This struct has no member of that name. Check its definition for the spelling and the capital letters.").bearing(Bearing::Name),
    row("not-a-struct", &["request for member", "member reference base type"],
        "A dot reaches a member of a struct, and what comes before this one is not a struct. An array does not know its own length."),
    row("undefined-struct", &["storage size of", "variable has incomplete type", "invalid use of undefined type", "incomplete definition of type", "invalid use of incomplete typedef", "field * has incomplete type", "field has incomplete type"],
        "This line needs the definition of a struct, and none has come before it. Check the name and the order.").bearing(Bearing::Name),
    row("not-a-pointer", &["invalid type argument of unary", "indirection requires pointer operand"],
        "A * in front of a value follows a pointer, and this value is not a pointer."),
    row("remainder-of-real", &["invalid operands to binary % ", "invalid operands to binary expression ('double'", "invalid operands to binary expression ('float'", "invalid operands to binary expression ('int' and 'double'"],
        "% works only on whole numbers. For a double, there is fmod.")
        .at(|scene| scene.has(&["%|%="])),
    row("invalid-operands", &["invalid operands to binary"],
        "An operator on this line does not work on these types. Structs, arrays and strings must be handled a part at a time."),
    row("incompatible-types", &["incompatible type", "*incompatible type"],
        "A value on this line is of a type that cannot be turned into the one that is needed. Check for a missing & or *.")
        .at(|scene| scene.anywhere().filter(|_| !scene.message.contains("pointer type"))),
    row("pointer-for-number", &["*makes integer from pointer", "incompatible pointer to integer"],
        "This line gives a pointer or a string where a number or one char is needed. Check for a missing *, or for double quotes round one character.").bearing(Bearing::Cause),
    row("number-for-pointer", &["*makes pointer from integer", "incompatible integer to pointer"],
        "This line gives a number or one char where a pointer is needed. Check for a missing & or *.").bearing(Bearing::Cause),
    row("other-pointer", &["*incompatible pointer type", "incompatible function pointer"],
        "This line gives a pointer to one type where a pointer to another is needed. Check for an & or a * too many or too few.").bearing(Bearing::Cause),
    row("drops-const", &["*discards 'const' qualifier", "*discards qualifiers"],
        "This line lets something that is const be changed through another pointer. Make that pointer const too."),
    row("pointer-compared", &["comparison between pointer and", "ordered comparison between pointer and"],
        "This compares a pointer or a string with a number or one char. Check for a missing *, or for double quotes round one character.").bearing(Bearing::Cause),
    row("strings-compared", &["comparison with string literal", "result of comparison against a string literal"],
        "== compares where two strings are kept, and not their letters. For that, there is strcmp.").bearing(Bearing::Cause),
    row("size-of-parameter", &["'sizeof' on array function parameter", "sizeof on array function parameter"],
        "An array parameter is only a pointer, so sizeof gives the size of a pointer here, and not that of the array.").bearing(Bearing::Cause),
    // What compiles, and seldom means what it seems to.
    row("assignment-as-test", &["suggest parentheses around assignment", "using the result of an assignment as a condition"],
        "This condition has =, which stores a value. To compare two values, use ==.")
        .at(|scene| scene.assignment_as_test()).bearing(Bearing::Cause),
    row("comparison-as-statement", &["statement with no effect", "value computed is not used", "equality comparison result unused"],
        "This statement has ==, which only compares, so it changes nothing. To store a value, use =.")
        .at(|scene| scene.has(&["=="])).bearing(Bearing::Cause),
    row("star-then-step", &["value computed is not used", "expression result unused"],
        "This moves the pointer, and leaves what it points to alone, as ++ and -- come before *. Brackets change that.")
        .at(|scene| scene.has(&["*", "", "++|--"])).bearing(Bearing::Cause),
    row("no-effect", &["statement with no effect", "value computed is not used", "*operand of comma expression has no effect", "left operand of comma operator has no effect", "expression result unused", "*comparison result unused"],
        "This line works a value out and then does nothing with it.").bearing(Bearing::Cause),
    row("self-comparison", &["self-comparison always"],
        "This compares a value with itself, so the result is always the same.").bearing(Bearing::Cause),
    row("division-by-zero", &["division by zero", "remainder by zero"],
        "This line divides by zero.").bearing(Bearing::Cause),
    row("several-characters", &["multi-character character constant", "character constant too long"],
        "Single quotes hold one character. A string needs double quotes.").bearing(Bearing::Cause),
    row("scanf-without-address", &["format '*' expects argument of type", "format specifies type"],
        "scanf needs the address of each variable that it fills, so a number or a char needs an & in front of it.")
        .at(|scene| scene.scans_into_a_value()).bearing(Bearing::Cause),
    row("format-too-few", &["format '*' expects a matching", "more '%' conversions than"],
        "The format has more % conversions than there are values after it.").bearing(Bearing::Cause),
    row("format-too-many", &["too many arguments for format", "data argument not used by format"],
        "There are more values here than the format has % conversions for, so one is left out.").bearing(Bearing::Cause),
    row("format-type", &["format '*' expects argument of type '*', but argument * has type '*'", "format specifies type '*'*but the argument has type '*'"],
        "The format on this line is for `{A}`, but its argument is `{B}`.")
        .at(|scene| scene.types_of_a_format()).bearing(Bearing::Cause),
    row("format-unknown", &["unknown conversion type", "spurious trailing", "conversion lacks type", "invalid conversion specifier", "incomplete format specifier"],
        "A % in this format starts no conversion that C knows. To print a percent sign, write %%.").bearing(Bearing::Cause),
    row("unset", &["'*' is used uninitialized", "'*' may be used uninitialized", "variable '*' is uninitialized when", "variable '*' is used uninitialized"],
        "`{1}` can be read before it has been given a value, and then holds junk.").bearing(Bearing::Cause),
    row("never-read", &["variable '*' set but not used"],
        "`{1}` is given a value that nothing reads."),
    row("unused", &["unused variable '*'"],
        "`{1}` is declared and never used."),
];
