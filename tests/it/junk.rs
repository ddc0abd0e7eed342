//! An answer that counts on memory that was never set is wrong, and one that only looks like junk is judged.

use crate::support::{Cost::*, *};

const UNSET: &str = "never given a value";

#[test]
fn an_unset_variable_fails_whichever_value_would_have_suited_it() {
    let rule = "inputs: {v: {length: n, each: 1..50}, n: 1..6}, generate: 20";
    for (start, step) in
        [("0", "if (v[i] > r) r = v[i];"), ("99", "if (v[i] < r) r = v[i];"), ("0", "r += v[i];")]
    {
        let with = |declared: &str| {
            format!("int f(int v[], int n) {{ {declared}; for (int i = 0; i < n; i++) {step} return r; }}")
        };
        let (set, set_later) = (with(&format!("int r = {start}")), with(&format!("int r; r = {start}")));
        let unset = [
            with("int r"),
            with("int all[3], r = all[1]"),
            with("int all[n], r = all[0]"),
            with("int *block = malloc(8), r = block[1]"),
        ];
        let wrong: Vec<_> = unset.iter().map(|text| (text.as_str(), UNSET)).collect();
        tells_apart(&set, rule, &[&set_later], &wrong);
    }
}

#[test]
fn one_written_case_is_enough_to_find_an_unset_variable() {
    let model = "int f(int n) { int best = 0; if (n > best) best = n; return best; }";
    tells_apart(model, "cases: [{calls: 'f(4)'}]", &[], &[(&model.replace(" = 0", ""), UNSET)]);
}

#[test]
fn a_string_needs_its_terminator_and_what_follows_that_is_not_judged() {
    let model = "void f(char *to, const char *from) { strcpy(to, from); }";
    tells_apart(
        model,
        "inputs: {from: {length: 0..5, alphabet: a-c}, to: {capacity: 12}}, generate: 20",
        &["void f(char *to, const char *from) { memset(to, '!', 12); strcpy(to, from); }"],
        &[
            ("void f(char *to, const char *from) { while (*from) *to++ = *from++; }", "not set"),
            (
                "void f(char *to, const char *from) { char own[12]; memcpy(own, from, strlen(from)); strncpy(to, own, 11); to[11] = 0; }",
                "with no '\\0'",
            ),
        ],
    );
}

#[test]
fn an_answer_that_looks_like_junk_is_still_judged() {
    for byte in ["AA", "CC", "5D", "FE", "00"] {
        let model = format!(
            "struct p {{ short a; unsigned b; }}; void f(struct p *p) {{ p->a = 0x{0}; p->b = 0x{1}; }}",
            byte.repeat(2),
            byte.repeat(4)
        );
        let idle = "struct p { short a; unsigned b; }; void f(struct p *p) { }";
        let other = model.replace("p->b = ", "p->b = 1 + ");
        tells_apart(
            &model,
            "cases: [{calls: 'f(&p)'}]",
            &[&model],
            &[(idle, "Not written yet"), (&other, "p")],
        );
    }
    let model = "unsigned f(int n) { return 0xFEFEFEFE; }";
    tells_apart(model, "cases: [{calls: 'f(1)'}]", &[], &[("unsigned f(int n) { return 7; }", "4278124286")]);
}

#[test]
fn what_the_model_never_sets_is_not_judged() {
    let with = |rest| {
        format!("struct p {{ int a, b; }}; struct p f(int n) {{ struct p p; p.a = n; {rest} return p; }}")
    };
    tells_apart(&with(""), "cases: [{calls: 'f(1)'}]", &[&with("p.b = 5;")], &[(&with("p.a++;"), "2")]);
}

#[test]
fn an_unset_maximum_costs_marks_in_a_built_in_assignment() {
    each_costs_what_it_should(&[("unset", numbers(&[("int last = 0;", "int last;")]), PartOf(4), UNSET)]);
}
