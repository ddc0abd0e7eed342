//! Opaque types, which are judged through the student's own functions.

use crate::support::*;

const LINKED: &str = include_str!("../../examples/assignments/queue/solution.c");
const RING: &str = include_str!("../solutions/queue/ring.c");

#[test]
fn any_layout_earns_the_marks_and_one_broken_function_is_charged_once() {
    let desk = Desk::with_example("queue");
    let ring = |old, new| edit(RING, &[(old, new)]);
    let walking =
        "struct link *link = malloc(sizeof *link), **end = &queue->front; while (*end) end = &(*end)->next;
        *link = (struct link){value, NULL}; *end = link; queue->size++;";
    costs_with(
        &desk,
        "--assignment cases",
        &[
            ("linked", LINKED.into(), Cost::Rules(&[]), "20 / 20"),
            ("ring", RING.into(), Cost::Rules(&[]), "20 / 20"),
            (
                "growing",
                ring("n < queue->used;", "n < queue->used - 1;"),
                Cost::AllOf(2),
                "which shows what queueAdd has done",
            ),
            (
                "wrapped",
                ring("        queue->first = 0;\n", ""),
                Cost::AllOf(2),
                "which shows what queueAdd has done",
            ),
            (
                "overrun",
                ring("malloc(2 * queue->room * sizeof *slots)", "malloc(queue->room * sizeof *slots)"),
                Cost::AllOf(2),
                "queueAdd wrote past the end",
            ),
            (
                "wrapping",
                ring("(queue->first + 1) % queue->room", "queue->first + 1"),
                Cost::AllOf(3),
                "read past the end",
            ),
            (
                "peek",
                ring("return queue->slots[queue->first];", "return queue->slots[0];"),
                Cost::AllOf(4),
                "queuePeek(queue);",
            ),
            (
                "size",
                ring("return queue->used;", "return queue->used + 1;"),
                Cost::AllOf(5),
                "queueSize(queue);",
            ),
            (
                "old-slots",
                ring("        free(queue->slots);\n", ""),
                Cost::Rules(&["add-leaks"]),
                "One was allocated here",
            ),
            (
                "half-freed",
                ring("    free(queue->slots);\n    free(queue);", "    free(queue);"),
                Cost::AllOf(6),
                "It leaks memory",
            ),
            (
                "walking",
                with_body(LINKED, "queueAdd", walking),
                Cost::Rules(&["add-constant"]),
                "slows down too fast",
            ),
        ],
    );
    says(
        &student(&desk.results(), "growing").review.join(" "),
        "queuePeek keeps its marks, as it fails only together with queueAdd",
    );
    says(&desk.repro("class/peek.c --assignment cases", "peek-front").0, "queue = queueCreate();");
}

#[test]
fn a_struct_that_nothing_makes_is_given_to_students() {
    let desk = Desk::new();
    desk.write("list.h", "typedef struct node *List;\nint sum(List list);\n");
    desk.write("list.c", "#include \"list.h\"\nstruct node { int value; List next; };\nint sum(List list) { return list ? list->value + sum(list->next) : 0; }\n");
    desk.run("new lab --from list.c").exits(0);
    says(&desk.read("lab/assignment.yaml"), "opaque: []");
    says(&desk.read("lab/template.c"), "struct node { int value; List next; };");
    desk.run("check list.c --assignment lab").exits(0);
}

#[test]
fn a_fault_that_several_functions_show_is_charged_to_the_one_that_explains_them_all() {
    let model = r#"#include <stdlib.h>
#include <string.h>
#include "set.h"
struct set { char *words[40]; int count; };
Set *make(void) { return calloc(1, sizeof(Set)); }
static int place(const Set *set, const char *word) { int at = set->count; while (at-- && strcmp(set->words[at], word)) {} return at; }
void add(Set *set, const char *word) { if (place(set, word) < 0) set->words[set->count++] = strdup(word); }
int take(Set *set, const char *word) { int at = place(set, word); if (at < 0) return 0; set->words[at] = set->words[--set->count]; return 1; }
int size(const Set *set) { return set->count; }
"#;
    let desk = Desk::new();
    desk.write("set.h", "typedef struct set Set;\n");
    desk.write("set.c", model);
    desk.run("new cases --from set.c").exits(0);
    costs_with(
        &desk,
        "--assignment cases",
        &[
            (
                "twice",
                edit(model, &[("if (place(set, word) < 0) ", "")]),
                Cost::AllOf(2),
                "which shows what add has done",
            ),
            (
                "borrowed",
                edit(model, &[("strdup(word)", "(char *)word")]),
                Cost::AllOf(2),
                "It keeps a pointer to `word`",
            ),
        ],
    );
}

#[test]
fn a_handle_may_be_stored_through_a_parameter() {
    let model = r#"#include <stdlib.h>
#include "tally.h"
struct tally { int sum, count; };
void create(Tally **out) { *out = calloc(1, sizeof **out); }
void add(Tally *tally, int n) { tally->sum += n; tally->count++; }
void total(const Tally *tally, int *out) { *out = tally->sum * tally->count; }
void destroy(Tally **tally) { free(*tally); *tally = NULL; }
"#;
    let desk = Desk::new();
    desk.write("tally.h", "typedef struct tally Tally;\n");
    desk.write("tally.c", model);
    assert_eq!(desk.run("new cases --from tally.c").exits(0).err, "");
    desk.write("class/other.c", edit(model, &[("int sum, count;", "long count, sum;")]));
    desk.write("class/leaky.c", edit(model, &[("free(*tally);", "")]));
    desk.write("class/starter.c", desk.read("cases/template.c"));
    desk.grade("--assignment cases");
    assert_eq!(desk.totals(), "leaky 38, other 40, starter 0");
}
