//! An example of each row in the table of the compiler's messages.

use roadtest::tutor::row_names;

use crate::support::*;

const TOP: &str = "#include <stdio.h>
typedef struct { int x, y; } Point;
struct box { int size; };
int f(int n) { return n; }
void greet(int *times) { printf(\"%d\", *times); }
";
const HEADER: &str = "int g(int n, double d, int v[], const char *s, Point p, Point *q)\n{\n";
/// On the line that has to change, unless that is the example's first.
const HERE: &str = "/*!*/";

/// Each is put at the start of the body of `g`.
#[rustfmt::skip]
const STATEMENTS: &[(&str, &str)] = &[
    ("cpp-word", "cout << n;"),
    ("cpp-word", "int *all = new int[n];"),
    ("string-type", "string name = \"Ada\";"),
    ("brace-never-closed", "if (n) {\n    n++; /*!*/\nn--;"),
    ("brace-never-closed", "while (n) {\n    if (n > 2) {\n        n--; /*!*/\n}"),
    ("brace-never-opened", "if (n)\n    n++;\n    n++;\n}\nn--;"),
    ("spare-brace", "if (n) {\n    n++;\n}\n} /*!*/\nn--;"),
    ("open-quote", "printf(\"Hello);"),
    ("misspelt-keyword", "If (n > 0) n++;"),
    ("misspelt-keyword", "whlie (n > 0) {\n    n--;\n}"),
    ("misspelt-keyword", "retrun n;"),
    ("misspelt-keyword", "Int count = 0;"),
    ("elif", "if (n) { n++; }\nelif (d) { n--; } /*!*/"),
    ("word-for-operator", "if (n > 0 and n < 9) n++;"),
    ("reversed-comparison", "if (n => 0) n++;"),
    ("head-without-brackets", "if n > 0 { n++; }"),
    ("unclosed-bracket", "if (f(n) > 0 {\n    n++;\n}"),
    ("unclosed-bracket", "if (f(n) > 0\n    n++;"),
    ("unclosed-bracket", "n = v[0;"),
    ("spare-bracket", "n = f(n));"),
    ("condition-outside-brackets", "if (n > 0) || (n < 9) n++;"),
    ("for-semicolons", "for (n = 0, n < 9, n++) v[n] = 0;"),
    ("else-with-condition", "if (n) { n++; }\nelse (n < 0) { n--; } /*!*/"),
    ("else-after-semicolon", "if (n);\n{\n    n++;\n}\nelse n--;"),
    ("else-without-braces", "if (n)\n    n++;\n    d++;\nelse n--;"),
    ("lone-else", "if (n) { n++; };\nelse n--; /*!*/"),
    ("run-on-line", "n = 2\n*v = 3;"),
    ("number-in-name", "n = 2n;"),
    ("octal", "n = 09;"),
    ("missing-operator", "printf(\"%d\" n);"),
    ("case-colon", "switch (n) {\ncase 1; break; /*!*/\n}"),
    ("missing-semicolon", "n++\nd++;"),
    ("missing-semicolon", "int count = 0\n\nn = count;"),
    ("missing-semicolon", "int count\nn = 1;"),
    ("missing-semicolon", "if (n) {\n    return 1 /*!*/\n}"),
    ("missing-semicolon", "do {\n    n--;\n} while (n) /*!*/\nn++;"),
    ("type-in-call", "n = f(int n);"),
    ("empty-index", "greet(v[]);"),
    ("late-initialiser", "int w[2];\nw[2] = {1, 2}; /*!*/"),
    ("keyword-as-name", "int case = 1;"),
    ("missing-value", "n = n + ;"),
    ("stray-character", "printf(\\n);"),
    ("gets", "char line[9];\ngets(line); /*!*/"),
    ("needs-header", "n = RAND_MAX;"),
    ("needs-header", "n = strlen(s);"),
    ("out-of-scope", "for (int i = 0; i < n; i++) v[i] = 0;\nn = i; /*!*/"),
    ("declared-later", "total = 0;\nint total;"),
    ("tag-without-struct", "box mine;"),
    ("tag-without-struct", "box *box = NULL;"),
    ("wrong-capital", "int total = 0;\nn = Total; /*!*/"),
    ("wrong-capital", "Printf(\"Hi\");"),
    ("wrong-capital", "q = null;"),
    ("misspelt-name", "int length = 0;\nn = lenght; /*!*/"),
    ("other-function", "n = *times;"),
    ("unknown-function", "n = quadruple(n);"),
    ("undeclared", "for (k = 0; k < n; k++) v[k] = 0;"),
    ("parameter-again", "int n = 3;"),
    ("declared-twice", "int count = 0;\nint count = 1; /*!*/"),
    ("declared-twice", "int count;\ndouble count; /*!*/"),
    ("too-few-arguments", "n = f();"),
    ("too-many-arguments", "n = f(1, 2);"),
    ("not-a-function", "n = v(0);"),
    ("void-value", "n = greet(v);"),
    ("empty-return", "if (n) return;"),
    ("loose-break", "if (n) break;"),
    ("case-not-constant", "switch (n) {\ncase v[0]: break; /*!*/\n}"),
    ("case-twice", "switch (n) {\ncase 1: break;\ncase 1: break; /*!*/\n}"),
    ("switch-not-whole", "switch (d) { default: break; }"),
    ("array-assigned", "char name[9];\nname = \"Ada\"; /*!*/"),
    ("constant-assigned", "s[0] = 'a';"),
    ("not-assignable", "if (n % 2 = 0) n++;"),
    ("not-an-array", "n = v[0][1];"),
    ("index-not-whole", "n = v[d];"),
    ("array-without-size", "int all[];"),
    ("varying-initialised", "int all[n] = {1, 2};"),
    ("too-many-values", "int all[2] = {1, 2, 3};"),
    ("arrow-before-star", "Point **link = &q;\nn = *link->x; /*!*/"),
    ("dot-for-arrow", "n = q.x;"),
    ("arrow-for-dot", "n = p->x;"),
    ("no-member", "n = p.z;"),
    ("not-a-struct", "n = n.length;"),
    ("undefined-struct", "struct crate mine;"),
    ("not-a-pointer", "*n = 1;"),
    ("remainder-of-real", "n = d % 2;"),
    ("invalid-operands", "n = p == *q;"),
    ("incompatible-types", "p = q;"),
    ("pointer-for-number", "char letter = \"a\";"),
    ("number-for-pointer", "greet(n);"),
    ("other-pointer", "greet(&d);"),
    ("drops-const", "char *text = s;"),
    ("pointer-compared", "if (s == 'a') n++;"),
    ("strings-compared", "if (s == \"yes\") n++;"),
    ("size-of-parameter", "n = sizeof v;"),
    ("assignment-as-test", "if (n = 0) n++;"),
    ("comparison-as-statement", "n == 0;"),
    ("star-then-step", "*v++;"),
    ("no-effect", "n + 1;"),
    ("self-comparison", "if (n == n) n++;"),
    ("division-by-zero", "n = n / 0;"),
    ("several-characters", "n = 'no';"),
    ("empty-character", "n = '';"),
    ("scanf-without-address", "scanf(\"%d\", n);"),
    ("format-too-few", "printf(\"%d %d\", n);"),
    ("format-too-many", "printf(\"n\", n);"),
    ("format-type", "printf(\"%d\", d);"),
    ("format-unknown", "printf(\"100%\");"),
    ("unset", "int sum;\nn = sum; /*!*/"),
    ("never-read", "int sum;\nsum = n;"),
    ("unused", "int spare;"),
];

#[rustfmt::skip]
const AT_FILE_SCOPE: &[(&str, &str)] = &[
    ("cpp-header", "#include <iostream>\nusing namespace std;"),
    ("cpp-word", "using namespace std;"),
    ("cpp-reference", "void swap(int &a, int &b) { }"),
    ("misspelt-header", "#include <studio.h>"),
    ("no-header", "#include <graphics.h>"),
    ("include-brackets", "#include stdlib.h"),
    ("misspelt-directive", "#inlcude <stdlib.h>"),
    ("directive-without-hash", "include <stdlib.h>"),
    ("open-condition", "#ifndef GUARD"),
    ("brace-never-closed", "int g(int n)\n{\n    return n; /*!*/\n\nint h(int n)\n{\n    return n;\n}"),
    ("unpaired-braces", "int g(int n) {\nif (n) {\nreturn 1;\nreturn 0;\n}"),
    ("header-semicolon", "int g(int n);\n{\n    return n;\n}"),
    ("prototype-semicolon", "int g(int n)\n\nint h(int n)\n{\n    return n;\n}"),
    ("type-semicolon", "struct pair {\n    int a, b;\n} /*!*/\n\nint g(int n) { return n; }"),
    ("type-semicolon", "typedef struct {\n    int a, b;\n} Pair /*!*/\n\nint g(int n) { return n; }"),
    ("outside-function", "printf(\"Hi\");"),
    ("outside-function", "for (;;) f(1);"),
    ("defined-later", "int g(int n) { return h(n); }\nint h(int n) { return n; }"),
    ("untyped-parameter", "int g(int a, b) { return a; }"),
    ("unknown-type", "Matrix g(int n);"),
    ("function-twice", "int f(int n) { return 0; }"),
    ("conflicting-types", "int g(int n);\ndouble g(int n) { return n; } /*!*/"),
    ("no-return-type", "g(int n) { return n; }"),
    ("no-return", "int g(int n) { if (n) return 1; }"),
    ("value-from-void", "void g(int n) { return n; }"),
    ("returns-local", "int *g(void) { int all[2] = {0}; return all; }"),
    ("row-without-size", "void g(int grid[][]) { }"),
    ("global-not-constant", "int first = f(1);"),
];

/// Whether a text is a row's words, with anything for each `{A}`.
fn is_worded(text: &str, words: &str) -> bool {
    let words =
        ["{1}", "{A}", "{B}"].iter().fold(words.replace('*', "?"), |all, hole| all.replace(hole, "*"));
    wildmatch::WildMatch::new(&words).matches(text)
}

#[test]
fn every_row_explains_its_example_and_marks_the_line_that_has_to_change() {
    let indented = |code: &str| code.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let statements = STATEMENTS
        .iter()
        .map(|(row, code)| (*row, format!("{TOP}{HEADER}"), indented(code) + "    return n;\n}\n"));
    let others = AT_FILE_SCOPE.iter().map(|(row, code)| (*row, TOP.to_owned(), format!("{code}\n")));
    let examples: Vec<_> = statements.chain(others).collect();
    let untried: Vec<_> =
        row_names().filter(|(name, _)| examples.iter().all(|(row, ..)| row != name)).collect();
    assert!(untried.is_empty() && row_names().count() >= 70, "{untried:?}");

    let desk = one_rule("int f(int n) { return n; }", "inputs: { n: 1..9 }, generate: 1");
    for (nth, (_, top, code)) in examples.iter().enumerate() {
        desk.write(&format!("class/s{nth}.c"), format!("{top}{code}"));
    }
    let (results, mut complaints) = (desk.grade("--assignment cases"), String::new());
    for (nth, (row, top, code)) in examples.iter().enumerate() {
        let line = top.lines().count() + code.lines().position(|line| line.contains(HERE)).unwrap_or(0) + 1;
        let (own, (_, words)) =
            (student(&results, &format!("s{nth}")), row_names().find(|(name, _)| name == row).unwrap());
        // clang says the same of any missing type.
        let general = row_names().find(|(name, _)| *row == "untyped-parameter" && *name == "no-return-type");
        let fits = |text| is_worded(text, words) || general.is_some_and(|(_, words)| is_worded(text, words));
        let said = if own.errors.is_empty() { &own.notes } else { &own.errors };
        if own.errors.len() > 1
            || !said.iter().any(|each| each.at.line == Some(line) && fits(each.plain_words()))
        {
            let said: Vec<_> =
                said.iter().map(|each| (each.at.line, &each.message, &each.explanation)).collect();
            complaints += &format!("{row}, line {line}: {said:?}\n");
        }
    }
    assert!(complaints.is_empty(), "\n{complaints}");
}

#[test]
fn the_echoes_of_a_broken_declaration_or_a_missing_header_are_left_out() {
    let desk = one_rule("int f(int n) { return n; }", "inputs: { n: 1..9 }, generate: 1");
    let users = "int g(void) { Pair p = {0}; return p.a; }\nint h(Pair *p) { return p->a; }\nint i(void) { return 1 }";
    desk.write("class/type.c", format!("{TOP}typedef struct {{ int a int b; }} Pair;\n{users}"));
    desk.write("class/header.c", format!("{TOP}#include <pairs.h>\n{users}"));
    for own in desk.grade("--assignment cases").students {
        assert_eq!(
            Vec::from_iter(own.errors.iter().filter_map(|error| error.at.line)),
            [6, 9],
            "{:?}",
            own.errors
        );
    }
}
