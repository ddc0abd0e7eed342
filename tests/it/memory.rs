//! The memory checks: each misuse fails its scenario and is named, and sound code is never accused.

use crate::support::*;

const MODEL: &str = "int f(int n) { return n; }";
const RULE: &str = "inputs: {n: 1..5}, generate: 5, patience: 4";

/// Each file does this first, in lines of its own, and then gives the right answer.
fn judges(right: &[&str], wrong: &[(&str, &'static str)]) -> Desk {
    let file = |body: &str| {
        format!(
            "int table[4]; static int *kept;\nint f(int n) {{\n{}\nreturn n; }}",
            body.replace("; ", ";\n")
        )
    };
    let right: Vec<_> = right.iter().map(|body| file(body)).collect();
    let wrong: Vec<_> = wrong.iter().map(|(body, said)| (file(body), *said)).collect();
    tells_apart(
        MODEL,
        RULE,
        &right.iter().map(String::as_str).collect::<Vec<_>>(),
        &wrong.iter().map(|(text, said)| (text.as_str(), *said)).collect::<Vec<_>>(),
    )
}

#[test]
fn a_block_is_used_only_inside_its_bounds_and_before_it_is_freed() {
    let desk = judges(
        &[
            "int *p = malloc(n * sizeof *p); p[n - 1] = 1; p = realloc(p, 99 * sizeof *p); p[98] = p[n - 1]; free(p); free(NULL);",
            "char *p = calloc(3, 1); if (p[2]) return 0; free(realloc(p, 0)); free(malloc(0)); if (malloc(-1)) return 0;",
            "for (int i = 0;i < 3000;i++) { char *p = malloc(200000); p[199999] = 1; free(p); }",
            "char *p = 0; for (int i = 1;i < 200000;i++) { p = realloc(p, i); p[i - 1] = 1; } free(p);",
        ],
        &[
            (
                "int *p = malloc(8); free(p); *p = 1;",
                "wrote to memory that had been freed. The block was allocated at line 6 and freed at line 7.",
            ),
            ("int *p = malloc(8); int *q = realloc(p, 16); q[0] = *p;", "read memory that had been freed"),
            ("int *p = malloc(8); free(p); free(p);", "freed a block that had been freed already"),
            ("int *p = malloc(8); free(p + 1);", "a pointer 4 bytes into a block"),
            ("int own[2] = {0}; int *p = own; free(p);", "to `own`, which did not come from malloc"),
            (
                "char *p = malloc(5); p[5] = 0;",
                "wrote past the end of a block from malloc, which has 5 bytes. The block was allocated at line 6.",
            ),
            ("int *p = malloc(8); *table = p[-1];", "read before the start of a block"),
            ("int *p = malloc(8); p[100] = 1;", "wrote past the end"),
        ],
    );
    says(&desk.report("w0"), "line 8 | *p = 1;");
}

#[test]
fn a_local_or_a_global_is_used_only_inside_its_bounds_and_is_named() {
    judges(
        &[
            "int own[n]; own[n - 1] = table[3]; { char more[n + 40]; memset(more, 0, sizeof more); } char last[900] = {0}; *table = last[899];",
            "int step[4] = {0}, more = n < 0 ? n : -1, *own = &more; if (*own > -50000) f(*own - 1 + step[3]);",
            "int own[1] = {0};\n#define LENGTH(x) ((x), sizeof #x)\nif (LENGTH(++own[0]) != 9) n = 0;",
            "struct { char a[3]; double b; } one = {\"ab\", 1}, *p = &one, other = *p; *p = other;",
        ],
        &[
            (
                "int own[3] = {0}; *table = own[n > 0 ? 3 : 0];",
                "read past the end of `own`, which has 12 bytes",
            ),
            ("int own[3]; own[n > 0 ? 3 : 0] = 1;", "wrote past the end of `own`"),
            ("int own[3] = {0}; if (++own[n * 300] > 9) n = 0;", "wrote past the end"),
            ("int own[3]; int *p = own; p[-1] = 1;", "wrote before the start of `own`"),
            ("int own[n]; int *p = own; p[n] = 1;", "wrote past the end of a local variable"),
            ("int *p = table; p[4] = 1;", "wrote past the end of `table`, which has 16 bytes"),
            ("static char own[3]; char *p = own; *table = p[3];", "read past the end of `own`"),
            (
                "if (n > 0) { f(0); *table = *kept; } else { int own[99] = {0}; kept = own; }",
                "after its function had returned",
            ),
        ],
    );
}

#[test]
fn the_first_global_of_each_kind_is_guarded_below_as_well() {
    let globals = [
        "int all[9];",
        "static long all[9] = {1};",
        "const int all[9] = {31, 28};",
        "const char *const all[9] = {\"May\"};",
    ];
    let wrong = globals.map(|global| {
        format!("{global}\nint f(int n) {{ volatile long seen = (long)all[n - 2]; return n; }}")
    });
    let right = wrong.each_ref().map(|text| text.replace("n - 2", "n - 1"));
    let said = "read before the start of `all`";
    tells_apart(
        MODEL,
        RULE,
        &right.each_ref().map(String::as_str),
        &wrong.each_ref().map(|text| (&**text, said)),
    );
}

#[test]
fn libc_is_held_to_the_same_bounds() {
    judges(
        &[
            "char a[4]; char b[3] = {'a', 'b', 'c'}; strncpy(a, b, 3); a[3] = 0; snprintf(a, sizeof a, \"%.3s%d\", b, 12345); *table = strncmp(a, b, 3) + (strchr(b, 'b') != 0);",
            "char *p = strdup(\"a b\"); char c; double d; sscanf(\"x 1.5 ab\", \"%c %lf %2s\", &c, &d, p); fprintf(stderr, \"%5.1f %*d %s %%s\", d, 2, n, strtok(p, \" \")); free(p);",
            "FILE *file = fmemopen(\"one\\ntwo\", 7, \"r\"); char *line = 0; size_t room = 0; while (getline(&line, &room, file) > 0) {} free(line); fclose(file);",
        ],
        &[
            (
                "char *s = \"abc\", *p = malloc(strlen(s)); strcpy(p, s);",
                "wrote past the end of a block from malloc, which has 3 bytes",
            ),
            ("char a[3] = {'a', 'b', 'c'}; *table = strlen(a);", "read past the end of `a`"),
            ("char a[3] = {'a', 'b', 'c'}; fprintf(stderr, \"%d %s\", n, a);", "read past the end of `a`"),
            ("char *p = malloc(4); sprintf(p, \"%d\", 1000 + n);", "wrote past the end"),
            ("char *p = malloc(4); memset(p, 0, 4 + n);", "wrote past the end"),
            (
                "char *p = strdup(\"ab\"); free(p); *table = strcmp(p, p + 1);",
                "read memory that had been freed",
            ),
            ("float x; sscanf(\"1.5\", \"%lf\", (double *)&x);", "wrote past the end of `x`"),
            (
                "char *p; asprintf(&p, \"a\"); sscanf(\"abc\", \"%s\", p);",
                "wrote past the end of a block from malloc, which has 2 bytes",
            ),
        ],
    );
}

#[test]
fn a_leak_costs_only_a_rule_about_leaks_and_only_where_the_model_has_none() {
    let (tidy, leaky) = (
        "int f(int n) { free(malloc(4)); return n; }",
        "int f(int n) { int *p = malloc(4); *p = n; return *p; }",
    );
    let desk = tells_apart(tidy, RULE, &[leaky], &[]);
    says(&desk.report("r0"), "f leaks memory: a block that is allocated here is never freed. line 4");
    let (rule, cached) =
        (format!("{RULE}, compare: [leaks]"), "int *all; int f(int n) { all = malloc(4); return n; }");
    tells_apart(
        tidy,
        &format!("{rule}, again: false"),
        &[cached],
        &[(leaky, "never frees a block that it allocated")],
    );
    assert!(!tells_apart(leaky, &rule, &[leaky], &[]).report("r0").contains("leaks memory"));
}

#[test]
fn a_whole_program_is_checked_too() {
    let model = r#"int main(void) { int n; scanf("%d", &n); int *all = calloc(n, sizeof *all); printf("%d\n", all[n - 1]); free(all); }"#;
    let rule = r#"stdin: "{1..9}\n", generate: 9, compare: [output, leaks]"#;
    let wrong = [
        (&*model.replace("free(all);", ""), "It leaks memory"),
        (&*model.replace("free(all);", "free(all); *all = 0;"), "main wrote to memory that had been freed"),
    ];
    programs_differ(model, rule, &[&model.replace("free(all);", "exit(0);")], &wrong);
}

#[test]
fn an_allocation_can_be_made_to_fail() {
    let model = "char *f(const char *s) { char *p = malloc(strlen(s) + 1); return p ? strcpy(p, s) : 0; }";
    let first = "generate: 5, inputs: &text {s: {length: 1..4}}";
    let rule = format!(
        "{first}}}, {{id: failing, title: t, marks: 1, inputs: *text, fail_malloc: 1..2, compare: [value, leaks], requires: [only], generate: 9"
    );
    let desk = one_rule(&format!("#include <stdlib.h>\n#include <string.h>\n{model}"), &rule);
    desk.edit(
        "cases/assignment.yaml",
        &[("marks: 1, tasks", "marks: 2, tasks"), ("marks: 1,\n", "marks: 2,\n")],
    );
    let file =
        |body| format!("#include <stdlib.h>\n#include <string.h>\nchar *f(const char *s) {{ {body} }}");
    costs_with(
        &desk,
        "--assignment cases",
        &[
            (
                "two-blocks",
                file("char *t = strdup(s); char *p = t ? strdup(t) : 0; free(t); return p;"),
                Cost::Rules(&[]),
                "2 / 2",
            ),
            (
                "unchecked",
                file("return strcpy(malloc(strlen(s) + 1), s);"),
                Cost::Rules(&["failing"]),
                "allocation number 1 fails",
            ),
            (
                "leaky",
                file("char *t = strdup(s); char *p = t ? strdup(t) : 0; if (p) free(t); return p;"),
                Cost::Rules(&["failing"]),
                "It leaks",
            ),
        ],
    );
    assert_eq!(desk.repro("class/unchecked.c --assignment cases", "failing").1.code, None, "it crashes");
}

#[test]
fn a_stray_read_is_free_where_the_assignment_says_so_or_its_model_has_one() {
    let straying = "int f(int n) { int own[2] = {0}, *p = own; return n + (p[2] == 123456); }";
    let desk = tells_apart(MODEL, RULE, &[], &[(straying, "read past the end of `own`")]);
    desk.edit("cases/assignment.yaml", &[("format: 1,", "@ forgive_stray_reads: true,")]);
    assert_eq!(total(&desk.grade("--assignment cases").students[0]), Some(1.0));
    let desk = tells_apart(straying, RULE, &[straying], &[]);
    says(&desk.run("grade class --out out --assignment cases").err, "the model's f reads outside an array");
}
