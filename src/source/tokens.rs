//! C's tokens, read leniently: any text at all gives some tokens.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0B\x0C]+|\\[ \t]*\n")]
pub enum Kind {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][+-])*")]
    Number,
    /// An unclosed quote ends with its line, as it does for the compiler.
    #[regex(r#""([^"\\\n]|\\(.|\n))*"?"#)]
    #[regex(r"'([^'\\\n]|\\(.|\n))*'?")]
    Quoted,
    #[regex(r"->|\+\+|--|<<=?|>>=?|&&|\|\||[-+*/%&|^<>=!]=|\.\.\.")]
    #[regex(r"[-+*/%&|^<>=!~?:;,.(){}\[\]#]")]
    Symbol,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    #[token("\n")]
    Newline,
    Other,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    pub line: usize,
}

/// In Big5, GBK and Shift JIS a character's second byte can be a backslash, and a short comment
/// is too little for any decoder to be sure of. A backslash after such a byte joins no lines.
fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    let joins = |line: &str| {
        let before = line.trim_end_matches([' ', '\t']).strip_suffix('\\');
        before.is_some_and(|text| text.chars().next_back().is_none_or(|last| last.is_ascii()))
    };
    let end = rest.match_indices('\n').map(|(at, _)| at).find(|at| !joins(&rest[..*at]));
    lexer.bump(end.unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
}

pub fn lex(text: &str) -> impl Iterator<Item = Token> {
    let (mut line, mut counted) = (1, 0);
    Kind::lexer(text).spanned().map(move |(kind, span)| {
        line += text.as_bytes()[counted..span.start].iter().filter(|byte| **byte == b'\n').count();
        counted = span.start;
        Token { kind: kind.unwrap_or(Kind::Other), span, line }
    })
}

/// The tokens of a short text, such as an expression.
pub fn spellings(text: &str) -> impl Iterator<Item = (Kind, &str)> {
    let tokens = Kind::lexer(text).spanned().map(|(kind, span)| (kind.unwrap_or(Kind::Other), &text[span]));
    tokens.filter(|(kind, _)| !matches!(kind, Kind::Comment | Kind::Newline))
}

/// The words that can start a declaration without the help of a `typedef`.
pub fn is_type_word(word: &str) -> bool {
    matches!(
        word,
        "int"
            | "char"
            | "double"
            | "float"
            | "long"
            | "short"
            | "unsigned"
            | "signed"
            | "void"
            | "_Bool"
            | "bool"
            | "const"
            | "static"
            | "volatile"
            | "register"
            | "inline"
            | "extern"
            | "size_t"
    )
}

pub fn is_statement_word(word: &str) -> bool {
    matches!(word, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "return" | "sizeof" | "goto")
}
