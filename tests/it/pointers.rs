//! Lists, trees, blocks and functions as parameters and results.

use crate::support::*;

const LIST: &str = include_str!("../../examples/assignments/linked-list/solution.c");
const TREE: &str = include_str!("../../examples/assignments/search-tree/solution.c");
const NODE: &str = "typedef struct node { int value; struct node *next; } Node;\n";

fn list_with(function: &str, body: &str) -> String {
    with_body(LIST, function, body)
}

/// Each text follows `types`.
fn differ(types: &str, model: &str, rule: &str, right: &[&str], wrong: &[(&str, &'static str)]) -> Desk {
    let right: Vec<_> = right.iter().chain([&model]).map(|text| format!("{types}{text}")).collect();
    let wrong: Vec<_> = wrong.iter().map(|(text, said)| (format!("{types}{text}"), *said)).collect();
    tells_apart(
        &format!("{types}{model}"),
        rule,
        &right.iter().map(String::as_str).collect::<Vec<_>>(),
        &wrong.iter().map(|(text, said)| (text.as_str(), *said)).collect::<Vec<_>>(),
    )
}

#[test]
fn each_mistake_in_a_list_costs_its_own_rule_and_is_named() {
    let desk = Desk::with_example("linked-list");
    let quadratic = "if (!head || !head->next) return head; Node *rest = reverse(head->next), *last = rest;
        while (last->next) last = last->next; last->next = head; head->next = NULL; return rest;";
    let rebuilt = "Node *all = NULL; for (Node *n = head; n; n = n->next) { Node *own = malloc(sizeof *own); *own = (Node){n->value, all}; all = own; } freeList(head); return all;";
    let shifting = "for (Node *n = head; n;) if (n->value == value && n->next) { Node *gone = n->next; *n = *gone; free(gone); } else n = n->next;
        Node **end = &head; while (*end && (*end)->next) end = &(*end)->next;
        if (*end && (*end)->value == value) { free(*end); *end = NULL; } return head;";
    costs_with(
        &desk,
        "--assignment cases",
        &[
            ("other-nodes-go", list_with("removeAll", shifting), Cost::Rules(&[]), "30 / 30"),
            (
                "alias",
                list_with("copy", "return (Node *)head;"),
                Cost::Rules(&["copy-new"]),
                "`returned` points to the same memory as `head`",
            ),
            (
                "copy",
                edit(
                    LIST,
                    &[("head = head->next;\n    return head;", "head = head->next;\n    return copy(head);")],
                ),
                Cost::Rules(&["find-first"]),
                "should point to the very same memory as `head->next`",
            ),
            (
                "cycle",
                edit(LIST, &[("*reversed = NULL", "*reversed = head")]),
                Cost::AllOf(5),
                "which makes a cycle",
            ),
            (
                "unset",
                edit(LIST, &[("    node->next = NULL;\n", "")]),
                Cost::AllOf(3),
                "`head->next` was never given a value",
            ),
            (
                "dangling",
                edit(LIST, &[("    free(head);\n    return rest;", "    free(head);\n    return head;")]),
                Cost::AllOf(7),
                "is a dangling pointer",
            ),
            (
                "local",
                edit(LIST, &[("*node = malloc(sizeof *node)", "own, *node = &own")]),
                Cost::AllOf(3),
                "points to a local variable",
            ),
            (
                "leak",
                edit(LIST, &[("            free(node);\n", "")]),
                Cost::Rules(&["remove-frees"]),
                "a block that it was given",
            ),
            (
                "after-free",
                list_with("freeList", "for (; head; head = head->next) free(head);"),
                Cost::AllOf(8),
                "read memory that had been freed",
            ),
            ("frees-nothing", list_with("freeList", "head = NULL;"), Cost::AllOf(8), "It leaks memory"),
            (
                "endless",
                list_with("length", "int n = 0; while (head) n++; return n;"),
                Cost::AllOf(1),
                "endless loop",
            ),
            (
                "rebuilt",
                list_with("reverse", rebuilt),
                Cost::Rules(&["reverse-in-place"]),
                "is not the node that should be there",
            ),
            (
                "quadratic",
                list_with("reverse", quadratic),
                Cost::Rules(&["reverse-linear"]),
                "slows down too fast",
            ),
            (
                "stale",
                list_with("length", "static int n; for (; head; head = head->next) n++; return n;"),
                Cost::AllOf(1),
                "An earlier call",
            ),
        ],
    );
    insta::assert_snapshot!(["cycle", "dangling", "after-free"].map(|name| desk.report(name)).concat());
    says(&desk.report("quadratic"), "n steps that would do yours 50");

    let (text, _) = desk.repro("class/dangling.c --assignment cases", "keep-chosen");
    says(&text, "Node *block1 = malloc(sizeof *block1);");
    says(&text, "keepIf(head, callback_");
    says(
        &desk.repro("class/cycle.c --assignment cases", "reverse-order").1.out,
        "returned { .value 0 .next { .value 0 .next",
    );
    desk.repro("class/stale.c --assignment cases", "length-counts").1.exits(0);

    desk.run("export student --assignment cases --out handout").exits(0);
    let marked = desk.totals();
    desk.grade("--assignment handout");
    assert_eq!(desk.totals(), marked);
}

#[test]
fn a_tree_is_drawn_and_may_be_compared_in_order() {
    let desk = Desk::with_example("search-tree");
    let predecessor = edit(
        TREE,
        &[
            ("*next = root->right;", "*next = root->left;"),
            ("next->left", "next->right"),
            (
                "root->right = removeKey(root->right, root->key)",
                "root->left = removeKey(root->left, root->key)",
            ),
        ],
    );
    let everywhere =
        "return root && (root->key == key || contains(root->left, key) || contains(root->right, key));";
    costs_with(
        &desk,
        "--assignment cases",
        &[
            ("predecessor", predecessor, Cost::Rules(&[]), "25 / 25"),
            (
                "roomy",
                edit(
                    TREE,
                    &[("malloc(size(root) * sizeof *keys)", "root ? calloc(1000, sizeof *keys) : NULL")],
                ),
                Cost::Rules(&[]),
                "25 / 25",
            ),
            (
                "twice",
                edit(
                    TREE,
                    &[(
                        "} else if (key > root->key) {\n        root->right = insert",
                        "} else {\n        root->right = insert",
                    )],
                ),
                Cost::AllOf(3),
                "`returned->right` should be NULL",
            ),
            (
                "wrong-heir",
                edit(TREE, &[("while (next->left != NULL)", "while (0)")]),
                Cost::AllOf(4),
                "from the left in `returned` should be",
            ),
            (
                "everywhere",
                with_body(TREE, "contains", everywhere),
                Cost::Rules(&["contains-one-path"]),
                "When `n` goes from 30 to 750",
            ),
        ],
    );
    insta::assert_snapshot!(desk.report("wrong-heir"));
    says(&desk.report("twice"), "Tree *root = 0 (a single node);");
    says(&desk.read("out/students/wrong-heir/report.html"), "returned: expected");
}

#[test]
fn double_and_circular_lists_are_built_and_each_link_counts() {
    let types = "typedef struct item { struct item *prev, *next; char letter; } Item;\n";
    let model = "Item *f(Item *head, char letter) { Item *own = malloc(sizeof *own); *own = (Item){0, head, letter}; if (head) head->prev = own; return own; }";
    let rule = "inputs: {head: {length: 0..4, each: a..c}, letter: a..c}, generate: 30";
    differ(
        types,
        model,
        rule,
        &[],
        &[(&model.replace("if (head) head->prev = own;", ""), "`returned->next->prev` is NULL")],
    );

    let model = "int f(Node *head) { int sum = 0; Node *at = head; do sum += at->value; while ((at = at->next) != head); return sum; }";
    let rule = "inputs: {head: {length: 1..4, each: 1..9, links: circular}}, generate: 20";
    differ(NODE, model, rule, &[], &[(&model.replace("!= head", "->next != head"), "(back to node 1)")]);
}

#[test]
fn a_dangling_pointer_is_given_the_lines_that_made_and_freed_its_block() {
    let model = "int *f(int n) {\n int *p = malloc(sizeof *p);\n *p = n;\n return p; }";
    let wrong = model.replace("return", "free(p); return");
    let said = "It was allocated at line 5 and freed here: line 7";
    tells_apart(model, "inputs: {n: 1..9}, generate: 5", &[model], &[(&wrong, said)]);
}

#[test]
fn a_struct_may_own_strings_and_arrays() {
    let types = "typedef struct { char *name; int age; } Person;\n";
    let model = "Person *f(const char *name, int age) { Person *p = malloc(sizeof *p); *p = (Person){strdup(name), age}; return p; }";
    let wrong = [
        (
            &*model.replace("strdup(name)", "(char *)name"),
            "`returned->name` points to `name[0]`, which is the caller's",
        ),
        (
            &*model.replace("strdup(name)", "strndup(name, 2)"),
            "`returned->name` should be \"aaa\", but it is \"aa\"",
        ),
        (
            &*model.replace("Person *p = malloc(sizeof *p);", "static Person own; Person *p = &own;"),
            "needs a block from malloc",
        ),
    ];
    let roomy = model.replace("strdup(name)", "strcpy(malloc(100000), name)");
    differ(types, model, "inputs: {name: {length: 0..5}, age: 1..9}, generate: 20", &[&roomy], &wrong);

    let types = "typedef struct { int *data; int size, capacity; } Vector;\n";
    let model = "void f(Vector *v, int x) { if (v->size == v->capacity) v->data = realloc(v->data, (v->capacity *= 2) * sizeof x); v->data[v->size++] = x; }";
    let rule = "inputs: {v: {fields: {data: {length: size, each: 1..9, capacity: capacity}, size: 1..4, capacity: size..size + 1}}, x: 1..9},
        up_to: {v.data: v.size}, generate: 40";
    let wrong = [
        (&*model.replace(" * sizeof x", ""), "wrote past the end"),
        (
            &*model.replace("(v->capacity *= 2) *", "(v->capacity *= 2, v->size + 1) *"),
            "`v->data` needs room for 4 elements",
        ),
        (&*model.replace("] = x", "] = 1"), "`v->data[1]` should be 2"),
    ];
    differ(types, model, rule, &[], &wrong);
}

#[test]
fn a_block_must_be_as_long_as_all_that_the_model_sets_in_it() {
    let model = "int **f(int rows, int cols) { int **m = malloc(rows * sizeof *m); for (int r = 0; r < rows; r++) m[r] = calloc(cols, sizeof **m); return m; }";
    let wrong = [(&*model.replace("calloc(cols", "calloc(1"), "`returned[0]` needs room for 2 elements")];
    differ("", model, "inputs: {rows: 1..3, cols: 1..3}, generate: 9", &[], &wrong);
    let model = "int *f(int n) { int *kept = malloc(sizeof n); if (n) *kept = n; return kept; }";
    differ("", model, "inputs: {n: 0..1}, generate: 2", &[&model.replace("sizeof n", "n * sizeof n")], &[]);
}

#[test]
fn a_tree_in_any_shape_still_needs_its_parents() {
    let types = "typedef struct tree { int key; struct tree *left, *right, *parent; } Tree;\n";
    let model = "Tree *f(Tree *root) { Tree *up = root->right; if (!up) return root; root->right = up->left; if (up->left) up->left->parent = root;
        up->left = root; up->parent = 0; root->parent = up; return up; }";
    let wrong = [(
        &*model.replace("if (up->left) up->left->parent = root;", ""),
        "should lead back to its node's parent",
    )];
    differ(
        types,
        model,
        "inputs: {root: {length: 1..6, each: 0..20, distinct: true}}, compare: [in-order], generate: 60",
        &[],
        &wrong,
    );
}

#[test]
fn a_draft_passes_a_node_of_the_structure_that_it_belongs_to() {
    let model = "#include <stdlib.h>
typedef struct node { int value; struct node *prev, *next; } Node;
typedef struct { Node *head, *tail; int size; } List;
void drop(List *list, Node *n) { *(n->prev ? &n->prev->next : &list->head) = n->next; *(n->next ? &n->next->prev : &list->tail) = n->prev; list->size--; free(n); }
int place(Node *node) { return node->prev ? 1 + place(node->prev) : 0; }
double trace(double **m, int n) { double sum = 0; while (n--) sum += m[n][n]; return sum; }
";
    let wrong =
        edit(model, &[("&list->tail", "&n->next"), ("1 + place(node->prev)", "1"), ("m[n][n]", "m[0][n]")]);
    let desk = Desk::with_class([("model", model), ("wrong", &wrong)]);
    assert_eq!(desk.run("new cases --from class/model.c").exits(0).err, "");
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "model 30, wrong 0");
}

#[test]
fn a_draft_charges_for_copying_nodes_that_the_model_relinks() {
    let start = "#include <stdlib.h>\ntypedef struct node { int value; struct node *next; } Node;\nNode *reverse(Node *head) { Node *done = NULL;";
    let model = format!(
        "{start} while (head) {{ Node *rest = head->next; head->next = done; done = head; head = rest; }} return done; }}"
    );
    let copies = format!(
        "{start} for (; head; head = head->next) {{ Node *new = malloc(sizeof *new); *new = (Node){{head->value, done}}; done = new; }} return done; }}"
    );
    let desk = Desk::with_class([("model", &model), ("copies", &copies)]);
    desk.run("new cases --from class/model.c").exits(0);
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "copies 8, model 10");
}

#[test]
fn arrays_of_strings_go_in_and_come_out() {
    let model = "char **f(char *words[], int n) { char **all = calloc(n + 1, sizeof *all); for (int i = 0; i < n; i++) all[i] = strdup(words[n - 1 - i]); return all; }";
    let rule = r#"inputs: {words: {length: n, each: {length: 1..3}}, n: 0..4}, generate: 30, cases: [{calls: 'f({"a", "bc"}, 2)', expect: {returns: '{"bc", "a", NULL}'}}]"#;
    let wrong = [
        (&*model.replace("n + 1,", "n,"), "needs room for 3 elements"),
        (
            &*model.replace("strdup(words[n - 1 - i])", "words[n - 1 - i]"),
            "points to the same memory as `words[1]`",
        ),
    ];
    let desk = differ(
        "",
        model,
        rule,
        &[&model.replace("n + 1,", "99,").replace("char *words[]", "const char **words")],
        &wrong,
    );
    desk.repro("class/w1.c --assignment cases", "only").1.exits(0);
}

#[test]
fn a_pointer_into_an_argument_must_be_that_very_place() {
    let model = "int *f(int *begin, int *end) { int *best = begin; for (; begin < end; begin++) if (*begin > *best) best = begin; return best; }";
    let rule = r#"inputs: {begin: {length: 1..6, each: 0..3}, end: {into: begin, at: len(begin)}}, generate: 40, cases: [{calls: "f(a = {1, 3, 2}, &a[3])", expect: {returns: "&a[1]"}}]"#;
    let wrong = [
        (&*model.replace("> *best", ">= *best"), "should point to `begin[0]`, but it points to `begin[1]`"),
        (&*model.replace("< end", "<= end"), "read past the end of"),
    ];
    differ("", model, rule, &[], &wrong).repro("class/w0.c --assignment cases", "only").1.exits(0);

    let model = "void f(Node **head, Node *node) { while (*head != node) head = &(*head)->next; *head = node->next; free(node); }";
    let rule = "inputs: {head: {length: 1..5, each: 0..9}, node: {into: head}}, generate: 30";
    differ(NODE, model, rule, &[], &[(&model.replace("node->next;", "NULL;"), "/* a part of head */")]);
}

#[test]
fn a_constant_string_is_judged_by_its_text_wherever_it_lies() {
    let model = r#"const char *f(int n) { return n % 2 ? "odd" : "even"; }"#;
    let right =
        [r#"const char *f(int n) { static char own[9]; return strcpy(own, n & 1 ? "odd" : "even"); }"#];
    differ(
        "",
        model,
        "inputs: {n: 0..9}, generate: 9",
        &right,
        &[(&model.replace("even", "Even"), "should be \"even\"")],
    );
}

#[test]
fn functions_void_pointers_and_extra_arguments_are_passed() {
    let model = "void *f(void *all, size_t n, size_t size, int (*compare)(const void *, const void *)) {
        char *best = all; for (size_t i = 1; i < n; i++) if (compare((char *)all + i * size, best) > 0) best = (char *)all + i * size; return best; }";
    let rule = "inputs: {all: {type: double, length: n, each: -1.5..1.5}, n: 1..5, size: sizeof(double), compare: compare_doubles}, generate: 30";
    let desk =
        differ("", model, rule, &[], &[(&model.replace("i * size", "i * 4"), "callback_compare_doubles")]);
    desk.repro("class/w0.c --assignment cases", "only").1.exits(0);

    let desk = one_rule(
        "int f(int n, int (*step)(int)) { return step(step(n)); }",
        "inputs: {n: 1..9, step: [thrice, plus_one]}, generate: 18",
    );
    desk.edit("cases/assignment.yaml", &[("format: 1,", "@ callbacks: {thrice: 3 * a},")]);
    costs_with(
        &desk,
        "--assignment cases",
        &[(
            "twice",
            "int f(int n, int g(int)) { return g(n) + 1; }".into(),
            Cost::AllOf(1),
            "f(1, callback_thrice)",
        )],
    );

    let model = "double f(const char *kinds, ...) { va_list all; va_start(all, kinds); double sum = 0;
        for (; *kinds; kinds++) sum += *kinds == 'd' ? va_arg(all, int) : *kinds == 'f' ? va_arg(all, double) : strlen(va_arg(all, char *)); return sum; }";
    let rule = r#"inputs: {kinds: dfs, "...": {fields: {a: 1..9, b: 0.5..1.5, c: {length: 1..3}}}}, generate: 10,
        cases: [{calls: 'f("dddddddfs", 1, 2, 3, 4, 5, 6, 7, 0.5, "ab")', expect: {returns: 30.5}}]"#;
    let wrong = model.replace("va_arg(all, double)", "va_arg(all, int)");
    let wrong = wrong.replace("strlen(va_arg(all, char *))", "1");
    differ("#include <stdarg.h>\n", model, rule, &[], &[(&wrong, "It returned the wrong value")]);
}

#[test]
fn a_rule_that_cannot_build_its_pointers_says_why() {
    let model = format!(
        "#include <stdlib.h>\n{NODE}int f(Node *head, void *data, char *text) {{ free(text); return !head + !data; }}"
    );
    let good = "head: {length: 1, each: 1}, data: {type: int, is: 1}, text: {length: 1, heap: true}";
    for (old, new, said) in [
        ("{length: 1, each: 1}", "1..9", "a list or a tree needs a `length` and `each`"),
        ("each: 1}", "each: 1, links: levels}", "`links` is `circular` for a list"),
        ("type: int, ", "", "a void pointer needs a `type`"),
        ("type: int", "type: Thing", "`Thing` is neither one of C's types"),
        (", heap: true", "", "unless it has `heap: true`"),
    ] {
        one_rule(&model, &format!("inputs: {{{}}}, generate: 1", good.replace(old, new)))
            .run("rules --assignment cases")
            .refuses(said);
    }
    one_rule(&model, &format!("inputs: {{{good}}}, growth: {{n: [10, 20]}}"))
        .run("rules --assignment cases")
        .refuses("at least 10 times the first");
}

#[test]
fn the_examples_go_from_new_to_a_marked_class() {
    for example in ["linked-list", "search-tree", "queue"] {
        let desk = Desk::with_example(example);
        assert_eq!(desk.run("new lab --from cases/solution.c").exits(0).err, "");
        desk.write("class/model.c", desk.read("cases/solution.c"));
        desk.write("class/starter.c", desk.read("lab/template.c"));
        let results = desk.grade("--assignment lab");
        assert_eq!(desk.totals(), format!("model {}, starter 0", results.run.max));
    }
}

const BOOKS: &str = "typedef struct book { int year, id; struct book *left, *right; } Book;\n";
const SHELF: &str = "root: {length: 1..6, key: id, distinct: true, each: {fields: {year: 1..99, id: 1..6}}}";

#[test]
fn a_search_trees_keys_are_distinct_whatever_else_its_nodes_hold_and_one_can_be_picked() {
    let model = "int f(Book *root, int id) { return id == root->id ? root->year : f(id < root->id ? root->left : root->right, id); }";
    let from_below =
        "int f(Book *root, int id) { int deeper = root ? f(root->left, id) + f(root->right, id) : 0;
        return root && root->id == id ? deeper + root->year : deeper; }";
    let rule = format!(
        "inputs: {{{SHELF}, id: {{pick: root.id}}}}, where: \"root[0].year > 9 && root->id != id\", generate: 60"
    );
    differ(
        BOOKS,
        model,
        &rule,
        &[from_below],
        &[("int f(Book *root, int id) { return root->year; }", "wrong value")],
    );
}

#[test]
fn a_field_keeps_its_type_and_several_are_not_compared_with_one() {
    let types = format!("{BOOKS}typedef struct {{ Book *root; char grade; double rate; }} Shelf;\n");
    let model = "int f(const Shelf *s, int id) { char typed; double rate; return scanf(\" %c %lf\", &typed, &rate) == 2 && typed == s->grade && rate == s->rate; }";
    let rule = format!("inputs: {{s: {{fields: {{{SHELF}, grade: a..e, rate: 0.5}}}}, id: {{pick: s.root.id}}, rate: s.rate}},
        stdin: \"{{s.grade}} {{rate}}\", generate: 9");
    differ(&types, model, &rule, &["int f(const Shelf *s, int id) { return 1; }"], &[]);
    one_rule_of(
        "f",
        &format!("#include <stdio.h>\n{types}{model}"),
        &format!("{rule}, where: s.root.id != id"),
    )
    .run("rules --assignment cases")
    .refuses("there are several `id` here");
}

#[test]
fn an_input_can_name_a_field_of_another() {
    let types = "typedef struct { int count; char *name; int cells[9]; } Row;\ntypedef struct { int least; } Bound;\n";
    let model = "int f(const Row *row, Bound from, int at) { return at < from.least || at >= row->count ? *(volatile int *)0 : row->cells[at]; }";
    let rule = "inputs: {row: {fields: {count: 3..9, name: {length: 2}, cells: {each: 0..99}}}, from: {fields: {least: 0..2}},
        at: from.least..row->count - 1}, generate: 40";
    differ(types, model, rule, &[], &[(&model.replace("cells[at]", "cells[0]"), "wrong value")]);
    one_rule_of("f", &format!("{types}{model}"), &rule.replace("from.least", "from.most"))
        .run("rules --assignment cases")
        .refuses("there is no field `most`");
}

#[test]
fn a_rule_that_says_how_to_compare_trees_compares_them_beside_the_result() {
    let model = "int f(Book **root) { (*root)->year++; return 1; }";
    let rule = format!("inputs: {{{SHELF}}}, compare: [value, in-order], generate: 9");
    differ(BOOKS, model, &rule, &[], &[("int f(Book **root) { return 1; }", "year")]);
    let model = "const char *f(Book **root) { (*root)->year++; return \"done\"; }";
    differ(BOOKS, model, &rule, &[], &[(&model.replace("year++", "year--"), "year")]);
    let other_word = model.replace("done", "fine");
    differ(
        BOOKS,
        model,
        &rule.replace("value", "truth"),
        &[&other_word],
        &[(&model.replace("year++", "year--"), "year")],
    );
}
