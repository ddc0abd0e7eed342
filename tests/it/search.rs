//! Drafts that search the model for their inputs, and audits that find and add what is missing.

use crate::support::*;

const VOWELS: &str = "#include <string.h>
int vowels(const char *text)
{
    int count = 0;
    for (; *text; text++)
        if (strchr(\"aeiou\", *text))
            count++;
    return count;
}
";
const FEE: &str = "int fee(int age)
{
    if (age >= 65)
        return 5;
    return age < 12 ? 0 : 9;
}
";

/// With a draft of `model` in `cases/`.
fn drafted(model: &str) -> Desk {
    let desk = Desk::new();
    desk.write("model.c", model);
    desk.run("new cases --from model.c").exits(0);
    desk
}

/// The total of each of these files.
fn totals(desk: &Desk, files: &[&str]) -> Vec<f64> {
    files.iter().enumerate().for_each(|(nth, text)| desk.write(&format!("class/s{nth}.c"), text));
    desk.grade("--assignment cases").students.iter().map(|each| total(each).unwrap()).collect()
}

fn with_rules(model: &str, function: &str, rules: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cases/solution.c", model);
    let head = model.lines().find(|line| line.contains(&format!(" {function}("))).unwrap();
    desk.write("cases/template.c", format!("{} {{ return -7; }}\n", head.split('{').next().unwrap()));
    desk.write(
        "cases/assignment.yaml",
        format!("# Week 3\nformat: 1\ntitle: Lab\nfile: lab.c\nmodel: solution.c\ntemplate: template.c\nmarks: 4\ntasks:\n  - id: only\n    title: only\n    marks: 4\n    function: {function}\n    rules:{rules}"),
    );
    desk
}

#[test]
fn a_draft_tries_each_character_word_and_boundary_that_the_model_names() {
    assert_eq!(totals(&drafted(VOWELS), &[VOWELS, &VOWELS.replace("aeiou", "aeio")]), [10.0, 0.0]);
    let [right, early, late] =
        totals(&drafted(FEE), &[FEE, &FEE.replace(">= 65", "> 65"), &FEE.replace("< 12", "<= 12")])[..]
    else {
        panic!()
    };
    assert!(right == 10.0 && early < 10.0 && late < 10.0, "{early} {late}");

    let model = "#include <string.h>\nint quits(const char *word) { return strcmp(word, \"quit\") == 0 || strcmp(word, \"exit\") == 0; }";
    let wrong = [
        model.replace("exit", "exot"),
        model.replace("strcmp(word, \"quit\")", "strncmp(word, \"quit\", 4)"),
    ];
    assert!(totals(&drafted(model), &[&wrong[0], &wrong[1]]).iter().all(|total| *total < 10.0));
}

#[test]
fn a_word_that_the_model_looks_for_in_a_part_of_a_string_is_tried_in_other_text() {
    let model = "#include <string.h>
int isGerund(const char *word)
{
    size_t length = strlen(word);
    return length > 3 && strcmp(word + length - 3, \"ing\") == 0;
}
";
    let (alone, anywhere) = (
        model.replace("> 3", ">= 3"),
        model.replace("strcmp(word + length - 3, \"ing\") == 0", "strstr(word, \"ing\")"),
    );
    let all = totals(&drafted(model), &[model, &alone, &anywhere]);
    assert!(all[0] == 10.0 && all[1..].iter().all(|total| *total < 10.0), "{all:?}");
}

#[test]
fn a_draft_finds_related_arguments_and_no_constant_answer_earns_a_mark() {
    let model =
        "/* The sides are positive. */\nint right(int a, int b, int c) { return a * a + b * b == c * c; }";
    let desk = drafted(model);
    let constant = |answer: u8| format!("int right(int a, int b, int c) {{ return {answer}; }}");
    assert_eq!(totals(&desk, &[model, &constant(0), &constant(1)]), [10.0, 0.0, 0.0]);
    says(&desk.read("cases/assignment.yaml"), "when: result == 1");
    desk.run("audit cases").exits(0);
}

#[test]
fn a_draft_gives_partial_credit_by_behaviour_and_is_the_same_each_time() {
    let model = "int find(const int values[], int count, int key)
        { for (int i = 0; i < count; i++) if (values[i] == key) return i; return -1; }";
    let desk = drafted(model);
    let results = totals(&desk, &[model, &model.replace("return -1", "return count")]);
    assert!(results[0] == 10.0 && (5.0..10.0).contains(&results[1]), "{results:?}");
    says(&desk.report("s1"), "it is right where the answer is -1");
    assert_eq!(desk.read("cases/assignment.yaml"), drafted(model).read("cases/assignment.yaml"));
}

#[test]
fn a_draft_knows_lengths_and_outputs_from_the_code_whatever_their_names() {
    let model = "void sums(int k, int *from, int *into, int *largest)
        { *largest = from[0]; for (int i = 0; i < k; i++) { into[i] = from[i] + k; if (from[i] > *largest) *largest = from[i]; } }";
    let draft = drafted(model).read("cases/assignment.yaml");
    for line in
        ["from: { length: k,", "into: { capacity: k } # only written to", "largest: out # only written to"]
    {
        says(&draft, line);
    }
}

#[test]
fn inputs_on_which_the_model_overflows_or_divides_by_zero_are_left_out_and_said_to_be() {
    let model = "int factorial(int n) { int all = 1; for (int i = 2; i <= n; i++) all *= i; return all; }
        int share(int whole, int parts) { return whole / (parts - 3); }";
    let careful = "int factorial(int n) { return n > 12 ? -1 : n < 2 ? 1 : n * factorial(n - 1); }
        int share(int whole, int parts) { return parts != 3 ? whole / (parts - 3) : -1; }";
    let desk = drafted(model);
    assert_eq!(totals(&desk, &[careful, &careful.replace("n > 12", "n > 11")])[0], 20.0);
    assert!(total(&desk.results().students[1]) < Some(20.0));
    let draft = desk.read("cases/assignment.yaml");
    says(&draft, "n: 0..12 # further out, the model overflows");
    says(&draft, "on which the model divides by zero at line 2");
}

#[test]
fn an_input_on_which_correct_solutions_disagree_is_left_out_and_becomes_a_question() {
    let model = "int largest(const int v[], int n) { int at = 0; for (int i = 1; i < n; i++) if (v[i] > v[at]) at = i; return at; }";
    let other = model.replace("> v[at]", ">= v[at]");
    assert!(totals(&drafted(model), &[&other])[0] < 10.0);

    let desk = Desk::new();
    desk.write("model.c", model);
    desk.write("other.c", &other);
    says(
        &desk.run("new cases --from model.c --also other.c").exits(0).err,
        "question: Does the handout settle largest({",
    );
    says(&desk.read("cases/assignment.yaml"), "also/other.c differs from the model there");
    assert_eq!(totals(&desk, &[model, &other, &model.replace("i = 1", "i = 2")])[..2], [10.0, 10.0]);
    assert!(total(&desk.results().students[2]) < Some(10.0));
    says(&desk.run("audit cases").exits(0).out, "ok The other solutions get full marks.");
    desk.run("export student --assignment cases --out given").exits(0);
    assert!(
        tree(&desk.path("given")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("v[at]"))
    );

    desk.edit(
        "cases/assignment.yaml",
        &[("generate: 120", "@\n        hidden: false\n        cases: [{ calls: 'largest({4, 4}, 2)' }]")],
    );
    desk.run("rules --assignment cases").refuses("also/other.c differs from the model on");
    desk.write("other.c", "int largest(");
    desk.run("new again --from model.c --also other.c").refuses("this other solution does not compile");
}

#[test]
fn a_rule_with_when_keeps_to_that_answer_as_it_shrinks() {
    let model = "int f(int a, int b) { return a > b + 20 ? -1 : a; }";
    let desk = tells_apart(
        model,
        "inputs: {a: 0..99, b: 0..99}, when: result == -1, generate: 30",
        &["int f(int a, int b) { return -1; }"],
        &[("int f(int a, int b) { return a; }", "f(21, 0);")],
    );
    desk.edit("cases/assignment.yaml", &[("result ==", "answer ==")]);
    desk.run("rules --assignment cases").refuses("`when`: `answer` is neither");
}

#[test]
fn an_audit_fails_while_it_knows_an_input_and_fix_adds_it_and_keeps_the_rest() {
    let shapes = [
        "\n      # The easy ones.\n      - id: few\n        title: few\n        marks: 4  # agreed\n        inputs: { text: { length: 0..9, alphabet: a-e } }\n        generate: 40\n\n# The end.\n",
        "\n      - id: few\n        title: few\n        marks: 4\n        cases:\n        # Mine.\n        - calls: vowels(\"a\")\n        inputs: { text: { length: 0..9, alphabet: a-e } }\n        generate: 40",
        " [{ id: few, title: few, marks: 4, inputs: { text: { length: 0..9, alphabet: a-e } }, generate: 40 }]\n",
        "\n      - { id: few, title: few, marks: 4, cases: [{ calls: 'vowels(\"bead\")' }] }\n",
    ];
    for (nth, rules) in shapes.into_iter().enumerate() {
        let desk = with_rules(VOWELS, "vowels", rules);
        let line_end = if nth == 0 { "\r\n" } else { "\n" };
        let before = desk.read("cases/assignment.yaml").replace('\n', line_end);
        desk.write("cases/assignment.yaml", &before);
        let said = desk.run("audit cases").exits(1).out;
        says(&said, "FAIL More inputs would catch some survivors.");
        says(&said, "+ if (strchr( \"aeio\" , *text))");
        assert_eq!(desk.read("cases/assignment.yaml"), before);

        says(&desk.run("audit cases --fix").exits(0).out, "Added to assignment.yaml.");
        let after = desk.read("cases/assignment.yaml");
        let mut rest = after.chars();
        assert!(before.chars().all(|old| rest.any(|new| new == old)), "{after}");
        assert_eq!(after.matches('\n').count(), after.matches(line_end).count());
        desk.run("audit cases").exits(0);
        assert_eq!(totals(&desk, &[VOWELS, &VOWELS.replace("aeiou", "aeio")]), [4.0, 0.0]);
    }
}

#[test]
fn an_audit_shows_unreached_lines_and_keeps_to_what_the_model_asserts() {
    let rules = " young.yaml\n";
    let desk = with_rules(FEE, "fee", rules);
    desk.write(
        "cases/young.yaml",
        "- id: young\n  title: young\n  marks: 4\n  inputs: { age: 0..30 }\n  generate: 31\n",
    );
    let said = desk.run("audit cases").exits(1).out;
    says(&said, "No scenario reaches all of these lines. line 4: return 5;");
    says(&said, "For `young`, beyond its own inputs:");

    desk.write(
        "cases/solution.c",
        format!("#include <assert.h>\n{}", FEE.replace("{\n", "{\n    assert(age <= 30);\n")),
    );
    says(&desk.run("audit cases --at-least 10").out, "ok No input is known");
    desk.write("cases/solution.c", FEE);
    says(&desk.run("audit cases --fix").exits(0).out, "Added to young.yaml.");
    assert_eq!(totals(&desk, &[FEE, &FEE.replace(">= 65", "> 65")]), [4.0, 0.0]);
}

#[test]
fn an_audit_varies_the_numbers_in_a_programs_tests() {
    let desk = Desk::new();
    let model = format!(
        "#include <stdio.h>\n{FEE}int main(void) {{ int age; scanf(\"%d\", &age); printf(\"%d\\n\", fee(age)); }}"
    );
    desk.write("model.c", &model);
    for age in [3, 30, 80] {
        desk.write(&format!("tests/t{age}.in"), format!("{age}\n"));
    }
    desk.run("new cases --from model.c --tests tests").exits(0);
    let wrong = model.replace(">= 65", "> 65");
    assert_eq!(totals(&desk, &[&wrong]), [10.0]);
    says(&desk.run("audit cases").exits(1).out, "stdin: \"65\\n\"");
    desk.run("audit cases --fix").exits(0);
    assert!(totals(&desk, &[&wrong])[0] < 10.0);
}

#[test]
fn mutants_are_compiled_together_whatever_statements_the_model_has() {
    let model = "#define EACH(i, n) for (int i = 0; i < (n); i++)
        typedef struct { int x, y; } Pair;
        int mixed(int n) {
            static const int table[] = {3, 5, 8};
            int sum = 0, *at = &sum, row[3] = {1, 2, n};
            Pair pair = {n, 2}, copy = pair;
            EACH(i, 3) { *at += table[i] * row[i]; }
            do { sum++; } while (sum % 7);
            switch (n % 3) { case 0: sum += copy.y; break; case 1: { sum *= 2; } default: sum -= copy.x; }
            for (;;) { if (sum > n) goto done; else if (sum < 0) break; sum += 50; }
        done:
            return sum;
        }";
    let said = drafted(model).run("audit cases").exits(0).out;
    let count: usize =
        said.split(" mutants lose").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(count > 40, "{said}");
}

#[test]
fn a_draft_reaches_the_states_that_a_models_globals_and_structs_go_through() {
    let stack = "static int items[5], top;
        int push(int x) { if (top == 5) return 0; items[top++] = x; return 1; }
        int pop(void) { return top == 0 ? -1 : items[--top]; }";
    let results = totals(
        &drafted(stack),
        &[stack, &stack.replace("--top", "top - 1"), &stack.replace("top == 5", "top == 4")],
    );
    assert!(results[0] == 20.0 && results[1] < 20.0 && results[2] < 20.0, "{results:?}");

    let bank = "typedef struct { int balances[4]; int count; } Bank;
        void initBank(Bank *bank) { bank->count = 0; }
        int openAccount(Bank *bank, int amount) { if (bank->count == 4) return -1; bank->balances[bank->count] = amount; return bank->count++; }
        int total(const Bank *bank) { int sum = 0; for (int i = 0; i < bank->count; i++) sum += bank->balances[i]; return sum; }";
    let results = totals(&drafted(bank), &[bank, &bank.replace("sum +=", "sum =")]);
    assert!(results[0] == 30.0 && results[1] < 30.0, "{results:?}");
}

#[test]
fn a_draft_keeps_to_real_dates_and_ranges_and_ends_what_is_read() {
    let model = "#include <stdio.h>
        typedef struct { int day, month, year; } Date;
        Date nextDay(Date d) {
            int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
            days[1] += d.year % 4 == 0 && (d.year % 100 != 0 || d.year % 400 == 0);
            d.day++;
            if (d.day > days[d.month - 1]) { d.day = 1; d.month++; }
            if (d.month > 12) { d.month = 1; d.year++; }
            return d; }
        int sumRange(const int a[], int from, int to) { int sum = 0; for (int i = from; i <= to; i++) sum += a[i]; return sum; }
        int sumInput(void) { int x, sum = 0; scanf(\"%d\", &x); while (x != -1) { sum += x; scanf(\"%d\", &x); } return sum; }
        void printHours(int seconds) { printf(\"%d\\n\", seconds / 3600); }";
    let right = model.replace("d.day > days[d.month - 1]", "d.day == days[d.month - 1] + 1");
    let wrong = edit(
        model,
        &[
            ("31, 30, 31};", "31, 31, 31};"),
            ("i <= to", "i < to"),
            ("sum += x", "sum = x"),
            ("/ 3600", "/ 3000"),
        ],
    );
    let desk = drafted(model);
    assert_eq!(totals(&desk, &[&right, &wrong])[0], 40.0);
    assert!(marks(&desk.results().students[1]).iter().all(|task| *task < 10.0));
}

#[test]
fn a_task_that_an_empty_function_would_pass_is_left_out_and_said_to_be() {
    let desk = Desk::new();
    desk.write(
        "model.c",
        format!("{FEE}int isMagic(const int *p) {{ return (*p ^ 0x5bd1e995) * 7u == 91; }}"),
    );
    let said = desk.run("new cases --from model.c").exits(0);
    says(
        &said.err,
        "no inputs could be guessed for isMagic, so add its task yourself: an empty function would pass",
    );
    says(&desk.read("cases/template.c"), "int isMagic(");
    desk.run("audit cases").exits(0);
}
