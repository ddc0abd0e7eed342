//! C that prints a variable, without using any function of the student's.

use itertools::Itertools;

use crate::domain::{Length, Type, Variable};

pub fn value(name: &str, of: &Type) -> String {
    format!("printf(\"\\n{name}\"); {}", printing(name, of, 0))
}

/// A grid of `int`, with one character for each cell. A value that `glyphs` lacks is a `?`.
pub fn grid(Variable { name, of, .. }: &Variable, glyphs: &[(i32, char)]) -> Vec<String> {
    let Type::Array(row, _) = of else { return Vec::new() };
    let [cells, columns] = [of, row].map(|part| part.width() / size_of::<i32>());
    let glyphs = glyphs.iter().map(|(value, glyph)| format!("{{{value}, '{glyph}'}}")).collect_vec();
    let mut lines = vec![
        format!("printf(\"\\nThe {name} array afterwards:\\n\");"),
        "static const int repro_glyphs[][2] = {".into(),
    ];
    lines.extend(glyphs.chunks(8).map(|some| format!("    {},", some.join(", "))));
    lines.extend([
        "};".into(),
        format!("for (int i = 0; i < {cells}; i++) {{"),
        "    int glyph = '?';".into(),
        format!("    for (int g = 0; g < {}; g++)", glyphs.len()),
        format!("        if (repro_glyphs[g][0] == {name}[i / {columns}][i % {columns}]) glyph = repro_glyphs[g][1];"),
        format!("    printf((i + 1) % {columns} ? \"%c\" : \"%c\\n\", glyph);"),
        "}".into(),
    ]);
    lines
}

fn printing(name: &str, of: &Type, depth: usize) -> String {
    match of {
        Type::Array(element, Length::Fixed(length)) if **element == Type::Char => {
            format!("printf(\" \\\"%.{length}s\\\"\", {name});")
        }
        Type::Array(element, Length::Fixed(length)) => {
            let (index, gap) = (
                format!("repro_{depth}"),
                if matches!(**element, Type::Array(..)) { "printf(\"\\n\"); " } else { "" },
            );
            format!(
                "for (int {index} = 0; {index} < {length}; {index}++) {{ {gap}{} }}",
                printing(&format!("{name}[{index}]"), element, depth + 1)
            )
        }
        Type::Struct { fields, .. } => {
            let field = |(field, of): &(String, Type)| {
                format!("printf(\" .{field}\"); {}", printing(&format!("{name}.{field}"), of, depth))
            };
            fields.iter().map(field).join("\n    ")
        }
        Type::Bool => format!("printf({name} ? \" true\" : \" false\");"),
        _ if of.is_real() => format!("printf(\" %g\", (double){name});"),
        _ => format!("printf(\" %lld\", (long long){name});"),
    }
}
