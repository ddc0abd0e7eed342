//! What students start from.

use crate::{
    domain::{Signature, Type},
    source::{Edits, Source},
};

/// What each C file of a template starts with.
pub(super) fn heading(title: &str) -> String {
    format!(
        "/*\n * {}\n *\n * Name:\n * Student ID:\n */\n#define _CRT_SECURE_NO_WARNINGS\n",
        title.replace("*/", "")
    )
}

/// A header of the model's, without the functions that it defines.
pub fn header_template(source: &Source) -> String {
    let mut edits = Edits::default();
    source.functions().iter().for_each(|function| edits.replace(source.span(&function.tokens), ""));
    edits.apply(source.text())
}

/// A model file's includes, constants and types, and a stub under the comment of each function.
pub fn template(title: &str, source: &Source, functions: &[&Signature], has_main: bool) -> String {
    let mut text = heading(title);
    // How the model lays out an opaque type is a part of the answer.
    let is_secret = functions.iter().any(|signature| super::handles::handle_of(signature).is_some());
    text.extend(
        source
            .preamble()
            .filter(|part| !is_secret || part.contains("include"))
            .map(|part| format!("{part}\n")),
    );
    if is_secret {
        text += "\n/* Define the struct that the header names here, with whatever fields you need. */\n";
    }
    for (signature, function) in
        functions.iter().filter_map(|signature| Some((signature, source.function(&signature.name)?)))
    {
        let unused: String = signature
            .parameters
            .iter()
            .filter(|parameter| parameter.of != Type::Variadic)
            .map(|parameter| format!("    (void){};\n", parameter.name))
            .collect();
        let result = match &signature.returns {
            Type::Void => String::new(),
            of @ Type::Struct { .. } => {
                format!("    {} = {{0}};\n    return result;\n", of.declare("result"))
            }
            _ => "    return 0;\n".into(),
        };
        text += &format!(
            "\n{}{}\n{{\n{unused}{result}}}\n",
            source.comment_above(function),
            source.header(function)
        );
    }
    if !has_main {
        return text;
    }
    text + "\n/* Try your functions out here. This is not marked. */\nint main(void)\n{\n    return 0;\n}\n"
}
