//! What the instructor wrote is what is tested.

use crate::support::*;

#[test]
fn output_is_compared_line_by_line_unless_the_rule_asks_for_words() {
    let stairs = |row: &str| format!("void f(int n) {{ for (int i = 1; i <= n; i++) printf({row}); }}");
    let model = stairs(r#""%*.*s\n", n, i, "*****""#);
    let padded = stairs(r#""%*.*s  \n%s", n, i, "*****", i == n ? "\n" : """#);
    let backwards = stairs(r#""%.*s\n", i, "*****""#);
    let one_line = stairs(r#""%*.*s ", n, i, "*****""#);
    let inputs = "inputs: {n: 1..5}, generate: 5";
    tells_apart(&model, inputs, &[&padded], &[(&backwards, "spaces"), (&one_line, "line ends")]);
    tells_apart(&model, &format!("{inputs}, compare: [output]"), &[&padded, &backwards, &one_line], &[]);
}

#[test]
fn text_that_yaml_could_take_for_something_else_stays_as_it_is_written() {
    for text in ["007", "1.50", "1e3", "0x1F", "no", "True", "1_000", "+5"] {
        let model = format!("int f(const char *s) {{ return !strcmp(s, \"{text}\"); }}");
        let rule = format!("inputs: {{s: [{text}]}}, generate: 1");
        tells_apart(&model, &rule, &["int f(const char *s) { return 1; }"], &[]);
    }
}

#[test]
fn a_name_in_braces_stands_for_its_input_and_a_char_is_typed_as_itself() {
    let always = "int f(const char *s, char c) { return 1; }";
    let model = "int f(const char *s, char c) { return s[0] == '{' && s[1] == c && getchar() == c; }";
    tells_apart(model, "inputs: {c: a..z, s: '{{{c}'}, stdin: '{c}', generate: 9", &[always], &[]);
}

#[test]
fn a_constant_has_the_value_that_c_gives_it() {
    let model = "#define TWO 1 + 1\n#define MODE 010\n#define BIT (1 << 4)\nenum { LOW = 'a', HIGH };
        int f(int a, int b, int c, int d) { return a == TWO && b == 8 && c == 16 && d == 98; }";
    let always = "int f(int a, int b, int c, int d) { return 1; }";
    tells_apart(model, "inputs: {a: TWO, b: MODE, c: BIT, d: HIGH}, generate: 1", &[always], &[]);
}

#[test]
fn structs_are_sorted_by_the_field_that_is_named() {
    let item = "struct item { int weight, key; };";
    let model = format!(
        "{item} int f(struct item v[], int n) {{ while (--n) if (v[n].key < v[n - 1].key) return 0; return 1; }}"
    );
    let rule = "inputs: {n: 2..6, v: {length: n, sorted: key, each: {fields: {weight: 0..9, key: 0..9}}}}, generate: 20";
    tells_apart(&model, rule, &[&format!("{item} int f(struct item v[], int n) {{ return 1; }}")], &[]);
}

#[test]
fn a_key_that_would_do_nothing_is_refused() {
    let model = "int f(int n) { return n; }";
    for (rule, complaint) in [
        ("inputs: {n: 1, m: 2}, generate: 1", "`m` is no parameter"),
        ("inputs: {n: 1}, generate: 1, tolerance: 0.5", "`tolerance`"),
        ("where: n > 0, cases: [{calls: 'f(1)'}]", "`where` is only for generated"),
        ("inputs: {n: {length: 3}}, generate: 1", "length"),
        ("inputs: {n: null}, generate: 1", "quote"),
        ("inputs: {n: 1}, generate: 1, wording: hello", "wording"),
    ] {
        one_rule(model, rule).run("rules --assignment cases").refuses(complaint);
    }
}
