//! C that sets a scenario's world up.

use itertools::Itertools;

use super::literal::string;
use crate::domain::World;

/// A name of its own, so that no file of the student's is overwritten.
pub const TYPED_FILE: &str = "repro-typed.txt";
/// Where this lies, the scenario's files are an earlier run's, and not the student's own.
const MARKER_FILE: &str = "repro-was-here.txt";

pub fn set_up(world: &World) -> Vec<String> {
    let exists = |name: &str| format!("fopen({}, \"rb\")", string(name.as_bytes()));
    let mut lines = Vec::new();
    if !world.files.is_empty() {
        let any = world.files.iter().map(|file| exists(&file.name)).join(" || ");
        lines.push(format!("if (!{} && ({any}))", exists(MARKER_FILE)));
        lines.push(
            "    return puts(\"This would overwrite a file of yours. Run it in an empty folder.\");".into(),
        );
        lines.push(write_file(MARKER_FILE, b""));
    }
    lines.extend(world.files.iter().map(|file| write_file(&file.name, &file.contents)));
    if let Some(text) = world.stdin.bytes() {
        lines.extend([
            write_file(TYPED_FILE, text),
            format!("if (!freopen(\"{TYPED_FILE}\", \"r\", stdin)) return 1;"),
        ]);
    }
    lines
}

/// Declares `argv`.
pub fn arguments(world: &World) -> String {
    let words =
        world.arguments.iter().map(String::as_str).chain(world.arguments.is_empty().then_some("program"));
    format!(
        "char *repro_argv[] = {{{}, 0}};\n    (void)repro_argv;",
        words.map(|word| format!("(char[]){{{}}}", string(word.as_bytes()))).join(", ")
    )
}

/// For code that drops the rest of a line as it can at a Windows console. Here the input is a file.
pub const DISCARDING: &str = "\
int fflush(FILE *stream)
{
    if (stream == stdin && fseek(stdin, -1, SEEK_CUR) == 0)
        for (int letter = 0; letter != '\\n' && letter != EOF;) letter = getchar();
    return 0;
}

void rewind(FILE *stream) { stream == stdin ? fflush(stdin) : fseek(stream, 0, SEEK_SET); }

";

pub const FAILING_ALLOCATION: &str = "\
/* These make one allocation fail. */
#include <stdlib.h>
#include <string.h>
static int repro_countdown;
#define malloc(size) (--repro_countdown ? malloc(size) : NULL)
#define calloc(count, size) (--repro_countdown ? calloc(count, size) : NULL)
#define realloc(block, size) (--repro_countdown ? realloc(block, size) : NULL)
#define strdup(text) (--repro_countdown ? strdup(text) : NULL)

";

/// Stand-ins for `rand` and `time`, where the world fixes them. The first is `Dice` in the worker.
pub fn functions(world: &World) -> String {
    let random = world.random.as_ref().map(|given| {
        format!(
            "int rand(void)\n{{\n    static const int given[] = {{{}0}};\n    static unsigned long long later, used;\n    \
             if (used < {}) return given[used++];\n    later = later * 6364136223846793005u + 1442695040888963407u;\n    \
             return (int)((later >> 33) % (RAND_MAX + 1u));\n}}\n\n",
            given.iter().map(|number| format!("{number}, ")).join(""),
            given.len()
        )
    });
    let time = world.time.map(|time| {
        format!(
            "#include <time.h>\ntime_t time(time_t *copy) {{ return copy ? *copy = {time} : {time}; }}\n\n"
        )
    });
    random.map(|text| format!("#include <stdlib.h>\n{text}")).unwrap_or_default() + &time.unwrap_or_default()
}

fn write_file(name: &str, contents: &[u8]) -> String {
    let lines = contents.split_inclusive(|byte| *byte == b'\n');
    let writes = lines.map(|line| match line.contains(&0) {
        true => format!("        fwrite({}, 1, {}, file);\n", string(line), line.len()),
        false => format!("        fputs({}, file);\n", string(line)),
    });
    format!(
        "{{\n        FILE *file = fopen({}, \"wb\");\n        if (!file) return 1;\n{}        fclose(file);\n    }}",
        string(name.as_bytes()),
        writes.collect::<String>()
    )
}
