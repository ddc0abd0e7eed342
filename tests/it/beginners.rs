//! Forty files, each a correct one with one typical beginner's mistake. The report's first item must name its line and its cause.

use crate::support::*;

/// What is replaced, what takes its place, a part of the line that has to change if that is another, and words that name the cause.
type Mistake = (&'static str, &'static str, Option<&'static str>, &'static str);

fn first_item_names_each(desk: &Desk, options: &str, right: &str, mistakes: &[Mistake]) {
    let wrong = |(old, new, ..): &Mistake| {
        assert!(right.contains(old), "{old}");
        right.replacen(old, new, 1)
    };
    mistakes.iter().enumerate().for_each(|(nth, each)| desk.write(&format!("class/s{nth}.c"), wrong(each)));
    desk.grade(options);
    let mut complaints = String::new();
    for (nth, mistake @ (old, _, part, cause)) in mistakes.iter().enumerate() {
        let line = part.map_or_else(
            || right[..right.find(old).unwrap()].split('\n').count(),
            |part| line_of(&wrong(mistake), part),
        );
        let report = desk.report(&format!("s{nth}"));
        let first = report.split_once("\n1. ").map_or("", |(_, rest)| rest.split("\n2. ").next().unwrap());
        let first = first.split("\nNotes (").next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        if !first.contains(&format!("line {line} |")) || !first.contains(cause) {
            complaints += &format!("--- line {line}, `{cause}`\n{report}");
        }
    }
    assert!(complaints.is_empty(), "\n{complaints}");
}

fn in_example(example: &str, mistakes: &[Mistake]) {
    let desk = Desk::with_example(example);
    first_item_names_each(&desk, "--assignment cases", &desk.read("cases/solution.c"), mistakes);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_traffic_jam_are_named() {
    first_item_names_each(&Desk::new(), "", NUMBERS, &[
        ("int used = 0;", "int used = 0", None, "A ; is missing"),
        ("int used = 0;", "int used;", None, "`used` is declared here, with no value"),
        ("100.0 * used /", "100 * used /", None, "drops the fraction"),
        ("if (side == 'S')", "if (side = 'S')", None, "To compare two values, use =="),
        ("if (road[r][c] != SPACE) used++;", "if (road[r][c] != SPACE); used++;", None, "The ; straight after the brackets ends this if"),
        ("r < NUM_ROWS; r++) {\n        for (int c = 0; c < NUM_COLS; c++) {\n            int border", "r <= NUM_ROWS; r++) {\n        for (int c = 0; c < NUM_COLS; c++) {\n            int border",
            Some("border ? WALL"), "`r` is 8, but `road` has 8 elements"),
        ("*rowEnd = r;", "rowEnd = r;", None, "missing & or *"),
        ("        printf(\"\\n\");\n    }", "        printf(\"\\n\");", None, "A } is missing"),
        ("if (side == 'E') road[pos][NUM_COLS - 1]", "if (side == 'E') road[NUM_COLS - 1][pos]", None, "this line was the last to write"),
        ("return last + 1;", "return Last + 1;", None, "Capital letters matter"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_numbers_and_arrays_are_named() {
    in_example("statistics", &[
        ("i < n; i++) sum", "i <= n; i++) sum", None, "but `values` has"),
        ("double sum = 0;", "int sum = 0;", Some("sum / n"), "`sum / n` divides one whole number by another"),
        ("int kept = 0;", "int kept;", Some("values[kept++]"), "been given a value"),
        ("scanf(\"%lf\", &value)", "scanf(\"%lf\", value)", None, "needs an & in front"),
        ("Sum: %.2f", "Sum: %d", None, "is for `int`, but its argument is `double`"),
        ("int day = 1;", "int day = 0;", None, "`day - 1` is -1"),
        ("for (int i = 1; i < n; i++) {\n        if (values[i] < *low)", "int i = 1; while (i < n) {\n        if (values[i] < *low)", None, "`i` stays 1"),
    ]);
    in_example("four-in-a-row", &[
        ("if (col < 0 || col >= COLS || game->cells[0][col] != EMPTY)", "if (game->cells[0][col] != EMPTY)", None, "has 6 elements"),
        ("game->moves++;", "game.moves++;", None, "reached with ->"),
        ("game.turn = 'X';", "game.turn = \"X\";", None, "double quotes round one character"),
        ("return 1 + run(game, player, row + down, col + right,", "return 1 + run(game, player, row, col,", None, "is called again and again"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_strings_are_named() {
    in_example("words", &[
        ("text[i] != ' ' &&", "text[i] != \" \" &&", None, "double quotes round one character"),
        ("#include <string.h>\n\n", "using namespace std;\n\n", None, "is C++"),
        ("if (islower(*text))", "if ('a' <= *text <= 'z')", None, "Comparisons cannot be chained"),
        ("putchar('\\n');", "printf(\u{201c}\\n\u{201d});", None, "a curly quote"),
        ("return false;\n    return true;", "return false;\n        else return true;\n    return true;", Some("else return true"), "It returned at this line"),
        ("int last = (int)strlen(word) - 1;", "int last = word.length - 1;", None, "does not know its own length"),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_with_pointers_are_named() {
    in_example("linked-list", &[
        ("head != NULL && head->value != value", "head->value != value && head != NULL", None, "`head` is NULL"),
        ("        Node *next = head->next;\n        free(head);\n        head = next;", "        free(head);\n        head = head->next ;", Some("head = head->next ;"), "had been freed"),
        ("malloc(sizeof *node)", "malloc(sizeof(node))", None, "asks for the size of a pointer"),
        ("for (; head != NULL; head = head->next)\n        count++;", "while (head != NULL)\n        count++;", None, "`head` stays the same each time round"),
        ("Node *reversed = NULL;", "Node *reversed;", None, "`reversed` is declared here, with no value"),
    ]);
    in_example("search-tree", &[
        ("    if (root == NULL)\n        return 0;\n    int left", "    int left", None, "`root` is NULL"),
        ("keys[(*count)++] = root->key;", "keys[*count] = root->key; *count++;", None, "This moves the pointer"),
    ]);
    in_example("queue", &[("return calloc(1, sizeof(Queue));", "Queue queue = {0}; return &queue;", None, "address of a local variable")]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_whole_programs_are_named() {
    in_example("rainfall", &[
        ("int total = 0;", "int total;", None, "`total` is declared here, with no value"),
        ("scanf(\"%d\", &days);", "scanf(\"%d\", days);", None, "needs an & in front"),
        ("(double)total / days", "(double)(total / days)", None, "drops the fraction"),
        ("int rain[MAX_DAYS];", "int rain[7];", Some("&rain[day]"), "`day` is 7, but `rain` has 7 elements"),
    ]);
    first_item_names_each(&Desk::new(), "", STEPWISE, &[("#include <stdio.h>", "#include <stdio>", None, "`stdio.h`")]);
}
