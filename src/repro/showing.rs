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

fn function_name(of: &Type) -> String {
    let name = of.struct_name().map_or("", |name| name).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("repro_show_{name}")
}

pub fn header(of: &Type) -> String {
    format!("void {}(const {})", function_name(of), of.declare("*it"))
}

/// It prints a struct and all that lies onward from it, up to a limit that ends a cycle.
pub fn function(of: &Type) -> String {
    let Type::Struct { fields, .. } = of else { return String::new() };
    let back = of.node().and_then(|node| node.back);
    let onward = fields.iter().enumerate().filter(|(nth, _)| Some(*nth) != back);
    let lines = onward.map(|(_, (field, of))| {
        format!("    printf(\" .{field}\"); {}\n", printing(&format!("it->{field}"), of, 0))
    });
    format!(
        "\n{}\n{{\n    static int shown;\n    if (!it || ++shown > 100) {{ printf(it ? \" ...\" : \" NULL\"); return; }}\n    \
         printf(\" {{\");\n{}    printf(\" }}\");\n}}\n\n",
        header(of),
        lines.collect::<String>()
    )
}

fn printing(name: &str, of: &Type, depth: usize) -> String {
    match of {
        Type::Pointer(to) => match to.unqualified() {
            Type::Char => format!("printf({name} ? \" \\\"%s\\\"\" : \" NULL\", {name});"),
            to if to.struct_name().is_some() => format!("{}({name});", function_name(to)),
            _ => format!("printf({name} ? \" (a pointer)\" : \" NULL\");"),
        },
        Type::Callback(_) => format!("printf({name} ? \" (a function)\" : \" NULL\");"),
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
