//! A program's answer is marked apart from its prompts and its layout.

use crate::{
    programs::{SUM, TWO_NUMBERS},
    support::*,
};

#[test]
fn a_prompt_is_forgiven_wherever_and_however_it_asks() {
    let reading = |first: &str, second: &str, last: &str| {
        format!(
            "int main(void) {{ int a, b; printf(\"{first}\"); scanf(\"%d\", &a); printf(\"{second}\", a); scanf(\"%d\", &b); printf(\"Sum %d\\n{last}\", a + b); }}"
        )
    };
    let right = [
        reading("First: ", "Second: ", ""),
        reading("This program prints a sum.\\n----\\nNumber 1?\\n", "Now enter what goes with %d\\n", ""),
        reading("Digite um numero\\n", "Digite outro numero\\n", ""),
        reading("> ", "> ", "Press any key to close"),
        reading("请输入：", "请再输入：", ""),
        reading("Type the first number of the sum\\n", "Another part of it\\n", ""),
        reading("1: ", "2: ", "").replace("Sum %d", "Sum %d."),
        reading("Sum part 1: ", "One more? (y/n) ", ""),
    ];
    let wrong = [
        (reading("", "%d\\n", ""), "where `Sum` belongs"),
        (reading("Sum 0\\n", "", ""), "Sum 0"),
        (reading("", "Sum %d Enter more: ", ""), "Sum"),
        (reading("", "The sum could be 4\\n", ""), "could be"),
        (reading("", "", "or maybe 5\\n"), "After the right answer it printed more"),
        (reading("a: ", "b: ", "").replace("a + b", "a + b + 1"), "belongs"),
    ];
    programs_differ(
        SUM,
        &format!("{TWO_NUMBERS}, compare: [answer]"),
        &right.each_ref().map(String::as_str),
        &wrong.each_ref().map(|(text, said)| (text.as_str(), *said)),
    );
}

#[test]
fn an_extra_line_between_reads_is_no_prompt() {
    let filter = |test: &str, otherwise: &str| {
        format!(
            "int main(void) {{ char line[99]; while (fgets(line, 99, stdin)) if ({test}) fputs(line, stdout); else {otherwise}; }}"
        )
    };
    let rule = r#"inputs: {text: {length: 1..6, each: ["keep {a..z}", "please enter {a..z}:", "why?"]}}, stdin: "{lines(text)}", generate: 30, compare: [answer]"#;
    let wrong = [
        filter("1", ""),
        filter("*line == 'k'", "puts(\"keep\")"),
        filter("*line == 'k'", "puts(\"skipped\")"),
    ];
    programs_differ(
        &filter("*line == 'k'", ""),
        rule,
        &[],
        &wrong.each_ref().map(|text| (text.as_str(), "printed")),
    );
}

#[test]
fn the_models_own_prompt_may_differ_and_its_messages_may_not() {
    let model = "int main(void) { int n; for (;;) { printf(\"Height: \"); scanf(\"%d\", &n); if (n > 0) break; puts(\"Invalid input\"); } printf(\"%d\\n\", n * n); }";
    let rule = r#"inputs: {bad: {length: 0..2, each: -3..0}}, stdin: "{lines(bad)}{1..9}\n", generate: 20, compare: [answer]"#;
    let right = [
        model.replace("Height: ", ""),
        model.replace("Height: ", "How high? "),
        model.replace("Height: ", "Height\\n"),
    ];
    programs_differ(
        model,
        rule,
        &right.each_ref().map(String::as_str),
        &[(&model.replace("puts(\"Invalid input\");", ""), "where `Invalid` belongs")],
    );
}

#[test]
fn a_banner_and_a_menu_are_layout_and_what_is_chosen_from_them_is_not() {
    const MENU: &str = r#"puts("1. Double"); puts("2. Units"); puts("3. Quit");"#;
    let model = format!(
        r#"int main(void) {{ int c, n; puts("The Doubler"); puts("-----");
            for (;;) {{ {MENU} printf("Choice: "); scanf("%d", &c); if (c == 3) break;
                if (c > 3) {{ puts("No such choice, please try again"); continue; }}
                if (c == 2) {{ puts("a. Miles"); puts("b. Yards"); }}
                printf("Number: "); scanf("%d", &n); printf("Double: %d\n", 2 * n); }}
            puts("Bye"); }}"#
    );
    let rule = r#"inputs: {moves: {length: 0..3, each: ["{1..2} {1..50}", "4"]}}, stdin: "{lines(moves)}3\n", generate: 20, compare: [answer]"#;
    let right = [
        model.replace(". ", ") "),
        model.replace("Choice: ", "Your choice\\n"),
        model.replace(MENU, r#"puts("[1] Twice as much"); puts("[2] Measures"); puts("[3] Exit");"#),
        model.replace(MENU, r#"puts("Menu"); puts("====="); puts("1 double, 2 units, 3 quit");"#),
        model.replace(MENU, "").replace("The Doubler", "Hello"),
    ];
    let wrong = [
        (model.replace("2 * n", "n * n"), "belongs"),
        (model.replace(r#"printf("Double: %d\n", 2 * n);"#, ""), "Double"),
        (model.replace(r#"puts("Bye");"#, ""), "Bye"),
        (model.replace(r#"puts("b. Yards");"#, ""), "Yards"),
        (model.replace(MENU, r#"puts("Double: 4");"#), "Double: 4"),
        (model.replace("2 * n);", r#"2 * n); puts("That has failed");"#), "That"),
    ];
    programs_differ(
        &model,
        rule,
        &right.each_ref().map(String::as_str),
        &wrong.each_ref().map(|(text, said)| (text.as_str(), *said)),
    );
}

#[test]
fn what_comes_before_the_first_read_is_an_answer_if_it_is_worked_out() {
    let model = r#"int main(int count, char **words) { int n, sum = 0;
        puts(atoi(words[1]) % 2 ? "It is odd" : "It is even");
        for (n = 0; n < 9; n++) sum += n;
        printf("Start at %d\n", sum); scanf("%d", &n); printf("%d\n", n); }"#;
    let rule = r#"args: "{1..9}", stdin: "{1..9}\n", generate: 20, compare: [answer]"#;
    let wrong = [(&*model.replace("% 2", "% 1"), "odd"), (&*model.replace("n < 9", "n < 8"), "36")];
    programs_differ(model, rule, &[], &wrong);
}

#[test]
fn a_polite_message_is_no_prompt() {
    let model = r#"int main(void) { int n; for (;;) { printf("Height: "); scanf("%d", &n); if (n > 0) break; puts("Please enter a positive number."); } printf("%d\n", n * n); }"#;
    let rule = r#"inputs: {bad: {length: 0..2, each: -3..0}}, stdin: "{lines(bad)}{1..9}\n", generate: 20, compare: [answer]"#;
    for model in [model, &model.replace("Height: ", "")] {
        let right =
            [&*model.replace("scanf", r#"printf("> "); scanf"#), &*model.replace("number.", "number")];
        let silent = model.replace(r#"puts("Please enter a positive number.");"#, "");
        programs_differ(model, rule, &right, &[(&silent, "where `Please` belongs")]);
    }
}

#[test]
fn a_message_that_ends_in_a_prompt_is_still_an_answer() {
    let model = "int main(void) { int n; while (scanf(\"%d\", &n), n < 0 || n > 9) printf(n < 0 ? \"Too low, please try again: \" : \"Too high, please try again: \"); printf(\"%d\\n\", n); }";
    let rule = r#"stdin: "{-9..19}\n{0..9}\n", generate: 30, compare: [answer]"#;
    programs_differ(
        model,
        rule,
        &[&model.replace("try again", "enter another")],
        &[(&model.replace("n < 0 ?", "0 ?"), "`high` where `low` belongs")],
    );
}

#[test]
fn a_letter_that_is_read_too_soon_is_blamed_on_the_input_and_not_on_the_prompt() {
    let model = "int main(void) { char more = 'y'; for (int n; more == 'y'; scanf(\" %c\", &more)) { scanf(\"%d\", &n); printf(\"%d\\nAgain (y/n)? \", -n); } }";
    let rule = r#"cases: [{stdin: "1\ny\n2\nn\n"}], compare: [answer]"#;
    programs_differ(
        model,
        rule,
        &[],
        &[(
            &model.replace(" %c", "%c"),
            "`-2` should come next. It ended before it had read all of its input",
        )],
    );
}

#[test]
fn where_spacing_is_the_answer_wrong_spacing_loses_it() {
    let stairs = "int main(void) { int n; scanf(\"%d\", &n); for (int row = 1; row <= n; row++) printf(\"%*.*s\\n\", n, row, \"#########\"); }";
    let asks = stairs.replace("scanf", "puts(\"Height?\"); scanf");
    programs_differ(
        stairs,
        "inputs: {n: 1..8}, stdin: \"{n}\\n\", generate: 8, compare: [answer]",
        &[&asks],
        &[(&stairs.replace("n, row,", "0, row,"), "part of the answer")],
    );
    let squeeze = "int main(void) { int c, last = 0; while ((c = getchar()) != EOF) { if (c != ' ' || last != ' ') putchar(c); last = c; } }";
    let rule = "inputs: {text: {length: 3..9, alphabet: 'a '}}, stdin: \"a{text}b\\n\", generate: 20, compare: [answer]";
    programs_differ(squeeze, rule, &[], &[(&squeeze.replace("last != ' '", "1"), "part of the answer")]);
}

#[test]
fn a_rule_can_forgive_rounding_letter_case_and_order_and_ask_for_a_pattern() {
    let printing = |text: &str| format!("int main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); {text}; }}");
    let model = printing(r#"printf("Third %.4f\nLast %d\n", a / 3.0, b)"#);
    for (keys, right, wrong) in [
        (
            "tolerance: 0.01",
            r#"printf("Third %.2f\nLast %d\n", a / 3.0, b)"#,
            r#"printf("Third %.0f\nLast %d\n", a / 3.0, b)"#,
        ),
        (
            "compare: [any-case]",
            r#"printf("THIRD %.4f\nlast %d\n", a / 3.0, b)"#,
            r#"printf("Thirds %.4f\nLast %d\n", a / 3.0, b)"#,
        ),
        (
            "compare: [answer, any-order]",
            r#"printf("Last %d\nThird %.4f\n", b, a / 3.0)"#,
            r#"printf("Third %d\nLast %.4f\n", b, a / 3.0)"#,
        ),
        (
            "ignore: '^Third.*'",
            r#"printf("Third, roughly\nLast %d\n", b)"#,
            r#"printf("Third\nLast %d\n", a)"#,
        ),
        ("matches: {output: '^Last \\d+$'}", r#"puts("Last 1")"#, r#"puts("Last one")"#),
    ] {
        programs_differ(
            &model,
            &format!("{TWO_NUMBERS}, {keys}"),
            &[&printing(right)],
            &[(&printing(wrong), "print")],
        );
    }
    one_rule_of("main", SUM, &format!("{TWO_NUMBERS}, matches: {{output: Total}}"))
        .run("rules --assignment cases")
        .refuses("prints nothing that matches `Total`");
    one_rule_of("main", SUM, &format!("{TWO_NUMBERS}, ignore: '('"))
        .run("rules --assignment cases")
        .refuses("not a regular expression");
}
