//! Other ways to read a file, each of them that of a compiler which students use. They are tried
//! only once the compiler has objected, as they could break a file that builds without them.

use super::Diagnostic;
use crate::source::Source;

#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// Only ever tried, to learn whether a name that clashes is one of ISO C's.
    IsoHeaders(String),
    /// glibc declares names such as `index` and `getline` that are the student's to use in ISO C.
    Hide(String),
    /// C23 has `bool` built in, and Visual Studio's `<stdlib.h>` brings `INT_MAX`.
    Include(&'static str),
    /// clang takes a `const int` for a constant.
    FoldConstants,
    /// An undeclared function is taken to return an `int`, which holds no 64-bit pointer.
    Declare(&'static str, &'static str),
}

/// The words, gcc's or clang's, of the errors that a name of glibc's can cause.
const CLASHES: &[&str] = &[
    "conflicting types",
    "redeclared",
    "redefinition",
    "static declaration",
    "too few arguments",
    "too many arguments",
    "wrong kind of tag",
];

/// With the words of the errors that each may cure.
const REMEDIES: &[(Remedy, &[&str])] = &[
    (Remedy::Include("stdbool.h"), &["'bool'", "'true'", "'false'"]),
    (
        Remedy::Include("limits.h"),
        &["INT_MAX'", "INT_MIN'", "LONG_MAX'", "LONG_MIN'", "CHAR_MAX'", "CHAR_MIN'"],
    ),
    (Remedy::FoldConstants, &["variably modified", "variable-sized", "case label", "isn't constant"]),
];

/// The library's functions that return no `int`, and that gcc or clang does not know without a header.
#[rustfmt::skip]
const RETURN_TYPES: &[(&str, &[&str])] = &[
    ("char *", &[
        "gets", "fgets", "strtok", "strtok_r", "strsep", "strerror", "strcasestr", "strchrnul", "strdup", "strndup", "stpcpy",
        "getenv", "ctime", "asctime", "setlocale", "strptime", "basename", "getcwd", "tmpnam",
    ]),
    ("void *", &["bsearch", "fopen", "freopen", "tmpfile", "fdopen", "fmemopen", "localtime", "gmtime", "memmem", "memrchr", "reallocarray"]),
    ("double", &["atof", "strtod", "difftime", "drand48"]),
    ("float", &["strtof"]),
    ("long double", &["strtold"]),
    ("long", &["atol", "strtol", "time", "clock", "mktime", "ftell"]),
    ("unsigned long", &["strtoul"]),
    ("long long", &["atoll", "strtoll"]),
    ("unsigned long long", &["strtoull"]),
];

impl Remedy {
    pub fn suited_to(error: &Diagnostic, source: &Source) -> Vec<Self> {
        let has = |words: &[&str]| words.iter().any(|word| error.message.contains(word));
        // clang does not name a function that is given too few arguments.
        let on_line = source
            .tokens()
            .iter()
            .filter(|token| Some(token.line) == error.line)
            .map(|token| source.of(token));
        let quoted = error.message.split('\'').nth(1).and_then(|name| name.rsplit(' ').next());
        let clashing = quoted
            .into_iter()
            .chain(on_line.filter(|word| quoted.is_none() && source.function(word).is_some()));
        let is_name = |name: &&str| {
            has(CLASHES) && !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let others = REMEDIES.iter().filter(|(_, words)| has(words)).map(|(remedy, _)| remedy.clone());
        clashing.filter(is_name).map(|name| Self::Hide(name.into())).chain(others).collect()
    }

    pub fn for_warning(warning: &Diagnostic, source: &Source) -> Option<Self> {
        let name = warning
            .message
            .split('\'')
            .nth(1)
            .filter(|name| warning.message.contains("implicit") && !source.defines(name))?;
        RETURN_TYPES
            .iter()
            .find_map(|(of, names)| Some(Self::Declare(of, names.iter().find(|known| **known == name)?)))
    }

    /// For the compiler proper.
    pub fn options(&self) -> Vec<String> {
        match self {
            Self::IsoHeaders(name) => {
                vec![format!("-fno-builtin-{name}"), "-D_ISOC11_SOURCE".into(), "-D__STRICT_ANSI__".into()]
            }
            Self::Hide(name) => vec![format!("-fno-builtin-{name}")],
            _ => Vec::new(),
        }
    }
}

/// What must precede `prepared`, which is the text that the compiler is given.
pub fn prelude(remedies: &[Remedy], prepared: impl Fn() -> Source) -> String {
    let (mut prelude, mut restored) = (String::new(), String::new());
    for remedy in remedies {
        match remedy {
            Remedy::Include(header) => restored += &format!("#include <{header}>\n"),
            Remedy::Declare(of, name) => restored += &format!("{of} {name}();\n"),
            Remedy::Hide(name) => {
                prelude += &format!("#define {name} __roadtest_hidden_{name}\n");
                restored.insert_str(0, &format!("#undef {name}\n"));
            }
            Remedy::IsoHeaders(_) | Remedy::FoldConstants => {}
        }
    }
    // The headers are read while the names are hidden, and their guards keep them from being read again.
    let includes = if prelude.is_empty() { String::new() } else { prepared().includes_alone() };
    prelude + &includes + &restored
}
